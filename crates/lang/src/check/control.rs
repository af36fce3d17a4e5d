//! Checks blocks, `if`, loops and the ways out of them.

use super::{Checker, nothing, truth};
use crate::syntax::ast::{self, ExprKind, Name, StatementKind};
use crate::tree::{Expr, Kind};
use crate::{Span, Type, Value};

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

    /// A loop's body, and whether it has a `break`.
    fn loop_body(&mut self, body: &ast::Block) -> (Box<Expr>, bool) {
        self.body.loops.push(false);
        let body = self.block(body, Want::Nothing);
        (Box::new(body), self.body.loops.pop() == Some(true))
    }

    pub(super) fn while_loop(&mut self, condition: Option<&ast::Expr>, body: &ast::Block, span: Span) -> Expr {
        let is_endless = condition.is_none_or(|condition| matches!(condition.kind, ExprKind::Bool(true)));
        // A `break` in the condition would belong to neither this loop nor the one around it.
        let outer = std::mem::take(&mut self.body.loops);
        let condition = condition.map_or_else(|| truth(true, span), |condition| self.expr_as(condition, &Type::Bool));
        self.body.loops = outer;
        let (body, breaks) = self.loop_body(body);
        self.body.copies.looped(span);
        self.made(
            Kind::While(Box::new(condition), body),
            if is_endless && !breaks { Type::Never } else { Type::Nothing },
            span,
        )
    }

    pub(super) fn for_loop(&mut self, name: &Name, over: &ast::Expr, body: &ast::Block, span: Span) -> Expr {
        let visible = self.body.visible.len();
        let block = body.span;
        let kind = if let ExprKind::Range { low, high, inclusive } = &over.kind {
            let [low, high] = [low, high].map(|end| Box::new(self.expr_as(end, &Type::Int)));
            let counter = self.add_local(&name.text, Type::Int, false, name.span);
            if let Some(((least, _), (_, most))) = self.plain_range(&low).zip(self.plain_range(&high)) {
                self.body.ranges.insert(counter, (least, most.saturating_sub(i64::from(!inclusive))));
            }
            Kind::ForRange { counter, low, high, inclusive: *inclusive, body: self.loop_body(body).0 }
        } else {
            let list = self.looped_list(over).unwrap_or_else(|| self.stand_in(Type::Unknown, over.span));
            let item = self.add_local(
                &name.text,
                list.ty.as_list().map_or(Type::Unknown, |list| list.item.clone()),
                false,
                name.span,
            );
            Kind::ForList { item, list: Box::new(list), body: self.loop_body(body).0 }
        };
        self.body.visible.truncate(visible);
        self.body.copies.looped(block);
        self.made(kind, Type::Nothing, span)
    }

    fn looped_list(&mut self, over: &ast::Expr) -> Option<Expr> {
        if let Some(ty) = self.enum_named(over) {
            let Type::Enum(of) = &ty else { return None };
            let values = (0..of.values.len()).map(|position| Value::Enum(of.clone(), position)).collect();
            return Some(Expr::constant(Value::list(values), Type::list(ty.clone(), of.values.len(), true), over.span));
        }
        let list = self.value(over, None);
        let hint = match &list.ty {
            Type::List(_) => return Some(list),
            Type::Unknown => return None,
            Type::Int => format!("did you mean `1..{}`?", self.source(over.span)),
            _ => "a loop goes over a list, a range or an enum".into(),
        };
        self.error(format!("cannot loop over {}", list.ty.described()), over.span, hint)
    }

    pub(super) fn leave_loop(&mut self, kind: Kind, span: Span) -> Option<Expr> {
        let Some(breaks) = self.body.loops.last_mut() else {
            self.complain(
                format!("this `{}` is not inside a loop", self.source(span)),
                span,
                "to leave a function, write `return`",
            );
            return Some(self.stand_in(Type::Never, span));
        };
        *breaks |= matches!(kind, Kind::Break);
        Some(self.made(kind, Type::Never, span))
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
