//! Writes `xs[1..3]`, `highest` and `lowest` out as plain loops.

use std::sync::Arc;

use super::{Checker, int};
use crate::fault::Fault;
use crate::math::{Binary, Comparison};
use crate::syntax::ast;
use crate::tree::{Effects, Expr, Kind, ListRead};
use crate::{ListType, Span, Type, Value};

/// The indices that are taken from a list.
struct Indices {
    low: Expr,
    high: Expr,
    inclusive: bool,
}

fn fixed(number: &Expr) -> Option<i64> {
    if let Kind::Constant(Value::Int(number)) = number.kind { Some(number) } else { None }
}

impl Checker<'_> {
    pub(super) fn slice(
        &mut self,
        items: Expr,
        list: &ListType,
        (low, high, inclusive): (&ast::Expr, &ast::Expr, bool),
        span: Span,
    ) -> Option<Expr> {
        if list.keys.is_some() {
            let title = format!("a range takes items by their positions, but this is `{}`", items.ty);
            return self.error(title, items.span, "use `filter` on its `indices()`");
        }
        let [low, high] = [low, high].map(|end| self.expr_as(end, &Type::Int));
        let count = fixed(&low).zip(fixed(&high)).map(|(low, high)| high.saturating_sub(low));
        let count = count.map(|count| count.saturating_add(inclusive.into()).clamp(0, list.capacity as i64) as usize);
        let ty = Type::list(list.item.clone(), count.unwrap_or(list.capacity), count.is_some());
        let effects = items.effects | low.effects | high.effects;
        let (keep, items) = self.kept(items);
        self.taken(vec![keep], items, Indices { low, high, inclusive }, ty, effects, span)
    }

    /// The first so many of a list that has been put in order, or all of it if it is shorter.
    pub(super) fn first_few(&mut self, ordered: Expr, count: Expr, method: &str, span: Span) -> Option<Expr> {
        let (list, effects) = (ordered.ty.as_list()?.clone(), ordered.effects | count.effects);
        let room = fixed(&count).map(|count| count.clamp(0, list.capacity as i64) as usize);
        let ty = Type::list(list.item.clone(), room.unwrap_or(list.capacity), list.exact && room.is_some());
        let ((keep_items, items), (keep_count, count)) = (self.kept(ordered), self.kept(count));
        let is_negative = Kind::Binary(Binary::Compare(Comparison::Less), count.clone().into(), int(0, span).into());
        let is_negative = self.made(is_negative, Type::Bool, span);
        let fails = self.made(Kind::Fail(Arc::new(Fault::negative_count(method))), Type::Nothing, count.span);
        let check = self.when(is_negative, fails, span);
        let length = self.made(Kind::Read(ListRead::Len, vec![items.clone()]), Type::Int, span);
        let high = self.made(Kind::Binary(Binary::Min, count.into(), length.into()), Type::Int, span);
        let indices = Indices { low: int(0, span), high, inclusive: false };
        self.taken(vec![keep_items, keep_count, check], items, indices, ty, effects, span)
    }

    /// Runs the statements, and then gathers those items. What that does to its own variables is none of its `effects`.
    fn taken(
        &mut self,
        mut statements: Vec<Expr>,
        items: Expr,
        Indices { low, high, inclusive }: Indices,
        ty: Type,
        effects: Effects,
        span: Span,
    ) -> Option<Expr> {
        let (list, range) = (ty.as_list()?, low.span.to(high.span));
        let (start, gathered) = self.empty_list(&list.item, list.capacity, span);
        let counter = self.add_local("", Type::Int, false, span);
        let index = self.local_at(counter, range);
        let item = self.item(items, index, span)?;
        let body = self.pushed(&gathered, item, span).into();
        let each = Kind::ForRange { counter, low: low.into(), high: high.into(), inclusive, body };
        statements.extend([start, self.made(each, Type::Nothing, span)]);
        Some(Expr { effects, ..self.giving(statements, &gathered, ty, span) })
    }
}
