//! Checks arithmetic, comparisons and `in`.

use super::{Checker, int};
use crate::math::{Binary, Comparison, Rounding, Unary};
use crate::syntax::ast::{self, ExprKind, Operator};
use crate::tree::{Expr, Kind, ListRead};
use crate::{Diagnostic, Span, Type};

pub fn arithmetic(op: Operator) -> Binary {
    match op {
        Operator::Subtract => Binary::Subtract,
        Operator::Multiply => Binary::Multiply,
        Operator::Divide => Binary::FloatDivide,
        Operator::FloorDivide => Binary::FloorDivide,
        _ => Binary::Add,
    }
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        op: Operator,
        left: &ast::Expr,
        right: &ast::Expr,
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expr> {
        match op {
            Operator::And | Operator::Or => {
                let [a, b] = [left, right].map(|side| Box::new(self.expr_as(side, &Type::Bool)));
                Some(self.made(if op == Operator::And { Kind::And(a, b) } else { Kind::Or(a, b) }, Type::Bool, span))
            }
            Operator::Compare(comparison) => {
                let (a, b) = self.sides(left, right);
                self.compare(comparison, a, b, span)
            }
            Operator::In => match &right.kind {
                ExprKind::Range { low, high, inclusive } => self.in_range(left, low, high, *inclusive, span),
                _ => self.in_list(left, right, span),
            },
            _ => {
                if op == Operator::FloorDivide {
                    self.doubt_slashes(left, right);
                }
                let is_sum = matches!(op, Operator::Add | Operator::Subtract);
                let hint = hint.filter(|hint| is_sum && (hint.is_dice() || hint.as_list().is_some()));
                let a = self.value(left, hint);
                let a = self.present(a);
                let b = self.value(right, hint.or(Some(&a.ty).filter(|ty| ty.as_list().is_some())));
                let b = self.present(b);
                match op {
                    Operator::Add if a.ty.as_list().is_some() => self.joined_lists(a, b, span),
                    _ if is_sum && (a.ty.is_dice() || b.ty.is_dice()) => self.dice_with_bonus(op, a, b, span),
                    _ => self.calculate(op, a, b, span),
                }
            }
        }
    }

    /// `20 // armour` divides, whatever it was meant to do. It is taken for a comment where it is set out like one.
    fn doubt_slashes(&mut self, left: &ast::Expr, right: &ast::Expr) {
        let is_number = |expr: &ast::Expr| matches!(expr.kind, ExprKind::Int(_) | ExprKind::Float(_));
        let text = self.scope.sources.whole_text(right.span);
        let gap = text.get(left.span.end as usize..right.span.start as usize).unwrap_or_default();
        let Some((before, after)) = gap.rsplit_once("//").filter(|_| !self.body.is_outside && !is_number(right)) else {
            return;
        };
        let rest = text[right.span.end as usize..].trim_start_matches([' ', '\t', '\r']);
        let is_declared_number = self.body.result.is_none() && !self.body.is_claim && is_number(left);
        let is_set_apart = before.len() > after.len().max(1) || before == "\t" || (is_declared_number && before == " ");
        if before.contains('\n') || (is_set_apart && (rest.is_empty() || rest.starts_with('\n'))) {
            let start = left.span.end + before.len() as u32;
            let advice = "a comment starts with `#`; if you mean to divide, write `(a // b)` on one line";
            self.report(Diagnostic::warning("this `//` divides").at(Span { start, ..right.span }, advice));
        }
    }

    /// Checks two sides so that either can make a bare name on the other clear.
    fn sides(&mut self, left: &ast::Expr, right: &ast::Expr) -> (Expr, Expr) {
        let swapped = self.needs_hint(left) && !self.needs_hint(right);
        let (first, second) = if swapped { (right, left) } else { (left, right) };
        let first = self.value(first, None);
        let second = self.value(second, Some(&first.ty));
        if swapped { (second, first) } else { (first, second) }
    }

    fn calculate(&mut self, op: Operator, a: Expr, b: Expr, span: Span) -> Option<Expr> {
        let a = self.as_number(a)?;
        let b = self.as_number(b)?;
        let ty = if op == Operator::Divide { Type::Float } else { a.ty.common(&b.ty)? };
        let [a, b] = [a, b].map(|side| Box::new(self.fit(side, &ty)));
        let result = self.made(Kind::Binary(arithmetic(op).on(&ty), a, b), ty, span);
        Some(match op == Operator::FloorDivide && result.ty == Type::Float {
            true => self.made(Kind::Unary(Unary::ToInt(Rounding::Floor), Box::new(result)), Type::Int, span),
            false => result,
        })
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: Expr, b: Expr, span: Span) -> Option<Expr> {
        let is_none = |side: &Expr| side.ty.inside() == Some(&Type::Never);
        let is_ordered = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let [a, b] = if is_ordered { [a, b].map(|side| self.present(side)) } else { [a, b] };
        if let Some(plain) = [(&a, &b), (&b, &a)]
            .into_iter()
            .find(|(it, other)| is_none(other) && it.ty.inside().is_none() && !it.ty.is_unknown())
        {
            let title = format!("{} is never `none`", plain.0.ty.described());
            return self.error(title, span, "to let it be, put a `?` after its type");
        }
        let Some(ty) = super::optionals::common(&a.ty, &b.ty) else {
            let hint = match (&a.ty, &b.ty) {
                (Type::Enum(_), Type::Text) | (Type::Text, Type::Enum(_)) => {
                    "an enum's value is written without quotes"
                }
                (Type::Record(_), Type::Text) | (Type::Text, Type::Record(_)) => "compare its `.name`",
                _ => "",
            };
            return self.error(format!("cannot compare {} with {}", a.ty.described(), b.ty.described()), span, hint);
        };
        let [a, b] = [a, b].map(|side| Box::new(self.fit(side, &ty)));
        let kind = match (&ty, comparison) {
            (Type::Int | Type::Float | Type::Enum(_) | Type::Unknown, _) => {
                Kind::Binary(Binary::Compare(comparison).on(&ty), a, b)
            }
            (_, Comparison::Equal) => Kind::Equal(a, b),
            (_, Comparison::NotEqual) => Kind::Not(Box::new(self.made(Kind::Equal(a, b), Type::Bool, span))),
            _ => {
                return self.error(
                    format!("{} has no order", ty.described()),
                    span,
                    "only `==` and `!=` can compare these",
                );
            }
        };
        Some(self.made(kind, Type::Bool, span))
    }

    /// Keeps a value in a variable of its own, and gives the statement that does so and an expression that reads it.
    pub(super) fn kept(&mut self, value: Expr) -> (Expr, Expr) {
        let (ty, span) = (value.ty.clone(), value.span);
        let local = self.add_local("", ty.clone(), false, span);
        (self.made(Kind::Let(local, Box::new(value)), Type::Nothing, span), self.made(Kind::Local(local), ty, span))
    }

    /// Whether `value` lies between the other two. All three may be read twice.
    pub(super) fn between(&mut self, value: Expr, low: Expr, high: Expr, inclusive: bool, span: Span) -> Option<Expr> {
        let above = self.compare(Comparison::AtLeast, value.clone(), low, span)?;
        let below = self.compare(if inclusive { Comparison::AtMost } else { Comparison::Less }, value, high, span)?;
        Some(self.made(Kind::And(Box::new(above), Box::new(below)), Type::Bool, span))
    }

    fn in_range(
        &mut self,
        value: &ast::Expr,
        low: &ast::Expr,
        high: &ast::Expr,
        inclusive: bool,
        span: Span,
    ) -> Option<Expr> {
        let value = self.value(value, None);
        let [low, high] = [low, high].map(|end| self.value(end, Some(&value.ty)));
        let [(keep_value, value), (keep_low, low), (keep_high, high)] = [value, low, high].map(|part| self.kept(part));
        let test = self.between(value, low, high, inclusive, span)?;
        Some(self.made(Kind::Block(vec![keep_value, keep_low, keep_high, test]), Type::Bool, span))
    }

    fn in_list(&mut self, item: &ast::Expr, list: &ast::Expr, span: Span) -> Option<Expr> {
        let (item, (items, list)) = if self.needs_hint(item) {
            let list = self.list(list, None)?;
            (self.value(item, Some(&list.1.item)), list)
        } else {
            let item = self.value(item, None);
            let hint = Type::list(item.ty.clone(), 0, false);
            (item, self.list(list, Some(&hint))?)
        };
        let item = if list.item.inside().is_none() { self.present(item) } else { item };
        let ty = item.ty.common(&list.item).unwrap_or(list.item.clone());
        let item = self.fit(item, &ty);
        let items = self.fit(items, &Type::list(ty, list.capacity, list.exact));
        let (keep, item) = self.kept(item);
        let count = self.made(Kind::Read(ListRead::Count, vec![items, item]), Type::Int, span);
        let test = self.compare(Comparison::Greater, count, int(0, span), span)?;
        Some(self.made(Kind::Block(vec![keep, test]), Type::Bool, span))
    }
}
