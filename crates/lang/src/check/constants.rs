//! Works out params and consts, and anything else that must be known before a battle starts.

use super::{Checker, Id, User};
use crate::evaluate::{Evaluator, Halt};
use crate::suggest::grouped;
use crate::syntax::ast::{self, DeclarationKind, ExprKind, TypeName};
use crate::tree::{Effects, Expr};
use crate::{Diagnostic, Span, Type, Value, limits};

/// The value of a param, a const, a table or a chart.
#[derive(Clone, Debug)]
pub struct Constant {
    pub value: Value,
    pub ty: Type,
    pub is_tunable: bool,
}

impl Constant {
    pub fn at(self, span: Span) -> Expr {
        let effects = if self.is_tunable { Effects::TUNABLE } else { Effects::NONE };
        Expr { effects, ..Expr::constant(self.value, self.ty, span) }
    }
}

impl Checker<'_> {
    pub(super) fn constant(&mut self, id: Id, used_at: Span) -> Option<Constant> {
        self.note_use(id, self.body.user);
        self.once(
            |scope| &mut scope.constants,
            (id, id),
            used_at,
            |checker| {
                checker.body.user = User::Declaration(id);
                let mut constant = match &checker.declaration(id).kind {
                    DeclarationKind::Constant { is_param, ty, value, .. } => {
                        checker.scalar(id, *is_param, ty.as_ref(), value)?
                    }
                    DeclarationKind::Table { row, rows } => checker.table(id, row, rows)?,
                    DeclarationKind::Chart { rows, columns, cell, .. } => checker.chart(id, rows, columns, cell)?,
                    _ => return None,
                };
                checker.keep(constant.ty.size(), checker.declaration(id).name.span)?;
                checker.apply_settings(id, &mut constant.value, &constant.ty);
                Some(constant)
            },
        )
    }

    fn scalar(&mut self, id: Id, is_param: bool, ty: Option<&TypeName>, written: &ast::Expr) -> Option<Constant> {
        let expr = self.first_value(ty, written);
        let value = self.work_out(&expr, self.declaration(id).noun())?;
        // A range does not bind what the rules compute, but a plain number outside its own range is a slip.
        let limit = self.limit(id, 0, &expr.ty)?;
        if matches!(written.kind, ExprKind::Int(_) | ExprKind::Float(_)) {
            self.admit(&limit, &value, written.span)?;
        }
        Some(Constant { value, is_tunable: is_param || expr.effects.has(Effects::TUNABLE), ty: expr.ty })
    }

    /// Checks and works out an expression that must be the same in every battle. `what` names it in a message.
    pub(super) fn fixed(&mut self, written: &ast::Expr, ty: &Type, what: &str) -> Option<(Value, Effects)> {
        self.apart(|checker| {
            let expr = checker.expr_as(written, ty);
            if expr.effects.has(Effects::VARIES) {
                return checker.error(
                    format!("{what} cannot depend on a variable"),
                    expr.span,
                    "use a number or a `const`",
                );
            }
            Some((checker.work_out(&expr, what)?, expr.effects))
        })
    }

    /// Does `work` as though the body had no mistake so far, so that its part can still be worked out.
    pub(super) fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_broken = std::mem::take(&mut self.body.is_broken);
        let result = work(self);
        self.body.is_broken |= was_broken;
        result
    }

    /// The value of an expression that reads no variables but its own.
    pub(super) fn work_out(&mut self, expr: &Expr, what: &str) -> Option<Value> {
        if self.body.is_broken {
            return None;
        }
        if expr.effects.has(Effects::LEAVES) {
            return self.error(format!("{what} cannot return or leave a loop"), expr.span, "");
        }
        self.run(expr, self.body.locals.len(), Vec::new(), what)
    }

    pub(super) fn run(&mut self, body: &Expr, locals: usize, arguments: Vec<Value>, what: &str) -> Option<Value> {
        if body.effects.has(Effects::DRAWS) {
            let (noun, verb) = if body.effects.has(Effects::CHOOSES) { ("choice", "choose") } else { ("draw", "draw") };
            let label = format!("{verb} inside a battle or a function");
            return self.error(format!("{what} cannot depend on a {noun}"), body.span, label);
        }
        self.afford(1, body.span)?;
        let mut evaluator = Evaluator::new(self.budget.steps, None);
        evaluator.work_left = self.budget.work;
        let result = evaluator.enter(body, locals, arguments);
        (self.budget.steps, self.budget.work) = (evaluator.steps_left, evaluator.work_left);
        match result {
            Ok((value, _)) => Some(value),
            Err(Halt::Fault(span, fault)) if (body.span.start..body.span.end).contains(&span.start) => {
                self.refuse(fault.at(span))
            }
            Err(Halt::Fault(span, fault)) => self.refuse(fault.at(span).at(body.span, "while working this out")),
            Err(Halt::Stopped) => unreachable!("only a claim has a referee"),
            Err(Halt::Unfinished) if self.budget.work == 0 => self.afford(1, body.span).and(None),
            Err(Halt::Unfinished) => {
                let label =
                    format!("the limit is {} steps for all of a pack's constants", grouped(limits::CONSTANT_STEPS));
                self.refuse(Diagnostic::error("working this out takes too long").at(body.span, label))
            }
        }
    }
}
