//! Checks values that may be `none`. One is used as its plain value wherever that is needed, which fails if it has none.

use super::{Checker, truth};
use crate::syntax::ast::TypeName;
use crate::tree::{Expr, Kind};
use crate::{Optional, Span, Type, Value};

/// The narrowest type that both fit, as whole values. Inside a list they must agree on the `?`.
pub(super) fn common(a: &Type, b: &Type) -> Option<Type> {
    match a.present().common(b.present())? {
        inner if inner != Type::Unknown && a.inside().or(b.inside()).is_some() => Some(Type::optional(inner)),
        plain => Some(plain),
    }
}

/// Of the type that is expected, if that has one.
pub(super) fn none(hint: Option<&Type>, span: Span) -> Expr {
    let ty = hint.filter(|ty| ty.inside().is_some()).cloned().unwrap_or_else(|| Type::optional(Type::Never));
    Expr::constant(ty.none().unwrap_or_default(), ty, span)
}

impl Checker<'_> {
    pub(super) fn optional_type(&mut self, inner: &TypeName, span: Span) -> Option<Type> {
        match self.type_of(inner) {
            Type::Unknown => None,
            Type::List(_) => self.error("a list cannot be `none`", span, "let it be empty, as `[int; ..3]` may be"),
            Type::Enum(of) if of.position("none").is_some() => {
                let title = format!("`{}` has a `none` of its own", of.name);
                self.error(title, span, "take the `?` away, and write `= none` for the default")
            }
            inner => self.within_limits(Type::optional(inner.present().clone()), span),
        }
    }

    /// Without any `?`.
    pub(super) fn present(&mut self, expr: Expr) -> Expr {
        let span = expr.span;
        match expr.ty.inside().cloned() {
            Some(Type::Never) => {
                self.complain("this cannot be `none`", span, "to let something be `none`, put a `?` after its type");
                self.stand_in(Type::Unknown, span)
            }
            Some(inner) => self.made(Kind::Field(Box::new(expr), Optional::VALUE), inner, span),
            None => expr,
        }
    }

    /// As a value of `wanted`, which may be `none`. What it holds must fit.
    pub(super) fn as_optional(&mut self, expr: Expr, wanted: &Type) -> Expr {
        let span = expr.span;
        match expr.ty.inside() {
            Some(Type::Never) if matches!(expr.kind, Kind::Constant(_)) => none(Some(wanted), span),
            Some(inner) => {
                let (is_always_none, effects, (keep, expr)) = (*inner == Type::Never, expr.effects, self.kept(expr));
                let mut value = none(Some(wanted), span);
                if !is_always_none {
                    let is_there = self.made(Kind::Field(Box::new(expr.clone()), Optional::IS_THERE), Type::Bool, span);
                    let plain = self.present(expr);
                    let branches = vec![(is_there, self.as_optional(plain, wanted))];
                    value = self.made(Kind::If(branches, Box::new(value)), wanted.clone(), span);
                }
                Expr { effects, ..self.made(Kind::Block(vec![keep, value]), wanted.clone(), span) }
            }
            None => match self.fit(expr, wanted.present()) {
                Expr { kind: Kind::Constant(value), effects, .. } if value != Value::Nothing => {
                    Expr { effects, ..Expr::constant(wanted.holding(value), wanted.clone(), span) }
                }
                value => {
                    let given = vec![(Optional::IS_THERE, truth(true, span)), (Optional::VALUE, value)];
                    self.made(Kind::Record { given, defaults: Vec::new() }, wanted.clone(), span)
                }
            },
        }
    }
}
