//! Checks blocks, `if` and `return`.

use super::{Checker, nothing};
use crate::syntax::ast::{self, StatementKind};
use crate::tree::{Expr, Kind};
use crate::{Span, Type};

/// Whether a block, an `if` or a `match` stands as a statement or must give a value, and if so of what likely type.
#[derive(Clone, Copy)]
pub enum Want<'t> {
    Nothing,
    Value(Option<&'t Type>),
}

impl Checker<'_> {
    pub(super) fn block(&mut self, block: &ast::Block, want: Want) -> Expr {
        let visible = self.body.visible.len();
        let mut statements = Vec::new();
        let mut ty = Type::Nothing;
        let mut span = block.span;
        for (count, written) in (1..).zip(&block.statements) {
            let (statement, gives) = match (&written.kind, want) {
                (StatementKind::Expr(last), Want::Value(hint)) if count == block.statements.len() => {
                    (self.expr(last, hint), true)
                }
                _ => (self.statement(written), false),
            };
            if ty != Type::Never && (gives || statement.ty == Type::Never) {
                (ty, span) = (statement.ty.clone(), statement.span);
            }
            statements.push(statement);
        }
        self.body.visible.truncate(visible);
        self.made(Kind::Block(statements), ty, span)
    }

    pub(super) fn branches(
        &mut self,
        branches: &[(ast::Expr, ast::Block)],
        otherwise: Option<&ast::Block>,
        want: Want,
        span: Span,
    ) -> Option<Expr> {
        let (mut conditions, mut blocks) = (Vec::new(), Vec::new());
        for (condition, block) in branches {
            conditions.push(self.expr_as(condition, &Type::Bool));
            blocks.push(self.branch(block, want, &blocks));
        }
        blocks.push(otherwise.map_or_else(|| nothing(span), |block| self.branch(block, want, &blocks)));
        self.choice(conditions, blocks, span)
    }

    /// One more block of a choice. With no better hint, the earlier blocks make its names clear.
    pub(super) fn branch(&mut self, block: &ast::Block, want: Want, earlier: &[Expr]) -> Expr {
        match want {
            Want::Value(None) => {
                self.block(block, Want::Value(earlier.iter().map(|block| &block.ty).find(|ty| **ty != Type::Never)))
            }
            _ => self.block(block, want),
        }
    }

    /// The first block whose condition holds, or else the last, which has none.
    pub(super) fn choice(&mut self, conditions: Vec<Expr>, blocks: Vec<Expr>, span: Span) -> Option<Expr> {
        let (mut blocks, ty) = match blocks.iter().any(|block| block.ty == Type::Nothing) {
            true => (blocks, Type::Nothing),
            false => self.unify(blocks, "the values of the branches")?,
        };
        let otherwise = Box::new(blocks.pop()?);
        Some(self.made(Kind::If(conditions.into_iter().zip(blocks).collect(), otherwise), ty, span))
    }

    pub(super) fn return_value(&mut self, value: Option<&ast::Expr>, span: Span) -> Expr {
        let value = match (self.body.result.clone(), value) {
            (None, _) => self.error("`return` belongs in a function or a battle", span, ""),
            (Some(Type::Nothing), None) => Some(nothing(span)),
            (Some(Type::Nothing), Some(value)) => {
                let value = self.expr(value, None);
                let label = format!("to give this, add `-> {}` after its arguments", value.ty);
                if value.ty.fits(&Type::Nothing) {
                    Some(value)
                } else {
                    self.error("this function gives no value", value.span, label)
                }
            }
            (Some(ty), None) => self.error("this `return` needs a value", span, format!("give {}", ty.described())),
            (Some(ty), Some(value)) => Some(self.expr_as(value, &ty)),
        };
        self.made(Kind::Return(Box::new(value.unwrap_or_else(|| nothing(span)))), Type::Never, span)
    }
}
