//! Writes `filter`, `map` and their kin out as plain loops, so that nothing after the checker needs to know them.

use super::methods::has_order;
use super::{Checker, nothing, truth};
use crate::syntax::ast::{self, Name};
use crate::tree::{Effects, Expr, Kind, ListChange, ListRead, LocalId, Place};
use crate::{ListType, Span, Type, Value, limits};

/// `item => body`, checked.
struct Lambda {
    item: LocalId,
    body: Expr,
}

impl Checker<'_> {
    pub(super) fn for_each_item(
        &mut self,
        items: Expr,
        list: &ListType,
        (name, usage): (&Name, &str),
        written: &ast::Expr,
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expr> {
        let Some((item, body)) = written.as_lambda() else {
            return self.error(
                format!("`{}` needs to know what to do with each item", name.text),
                written.span,
                format!("write `{usage}`"),
            );
        };
        let method = name.text.as_str();
        let is_test = matches!(method, "filter" | "any" | "all" | "count");
        let around = self.body.method_turns;
        self.body.method_turns = around.max(1).saturating_mul(list.capacity);
        let lambda = self.lambda(
            item,
            body,
            &list.item,
            is_test,
            hint.and_then(Type::as_list).filter(|_| method == "map").map(|list| &list.item),
        );
        self.body.method_turns = around;
        let lambda = lambda?;
        let effects = items.effects | lambda.body.effects;
        let whole = match method {
            "filter" => self.filtered(items, list, lambda, span),
            "count" => {
                let passed = self.filtered(items, list, lambda, span);
                self.made(Kind::Read(ListRead::Len, vec![passed]), Type::Int, span)
            }
            "map" => self.mapped(items, list, lambda, span)?,
            "any" | "all" => self.searched(items, lambda, method == "any", span),
            _ if !has_order(lambda.body.ty.present()) => {
                return self.error(
                    format!("`{method}` compares numbers, but this is {}", lambda.body.ty.described()),
                    lambda.body.span,
                    "give a number for each item",
                );
            }
            _ => {
                let lambda = Lambda { body: self.present(lambda.body), ..lambda };
                self.ranked(items, list, lambda, method, span)?
            }
        };
        // What the loop does to its own variables is nobody else's business.
        Some(Expr { effects, ..whole })
    }

    fn lambda(
        &mut self,
        name: &Name,
        written: &ast::Expr,
        item: &Type,
        is_test: bool,
        hint: Option<&Type>,
    ) -> Option<Lambda> {
        let visible = self.body.visible.len();
        let item = self.add_local(&name.text, item.clone(), false, name.span);
        let body = if is_test { self.expr_as(written, &Type::Bool) } else { self.value(written, hint) };
        self.body.visible.truncate(visible);
        if body.effects.has(Effects::CHANGES | Effects::LEAVES) {
            return self.error(
                "what follows `=>` can read variables, but not change them or leave",
                body.span,
                "use a `for` loop",
            );
        }
        Some(Lambda { item, body })
    }

    pub(super) fn local_at(&mut self, local: LocalId, span: Span) -> Expr {
        self.made(Kind::Local(local), self.body.locals[local].ty.clone(), span)
    }

    /// A variable with no name, and the statement that starts it.
    fn hidden_variable(&mut self, first: Expr) -> (Expr, Place) {
        let (ty, span) = (first.ty.clone(), first.span);
        let local = self.add_local("", ty.clone(), true, span);
        (self.made(Kind::Let(local, Box::new(first)), Type::Nothing, span), Place { local, path: Vec::new(), ty, span })
    }

    pub(super) fn empty_list(&mut self, item: &Type, capacity: usize, span: Span) -> (Expr, Place) {
        self.hidden_variable(Expr::constant(Value::list(Vec::new()), Type::list(item.clone(), capacity, false), span))
    }

    pub(super) fn pushed(&mut self, list: &Place, item: Expr, span: Span) -> Expr {
        self.made(Kind::Change(ListChange::Push, list.clone(), vec![item]), Type::Nothing, span)
    }

    pub(super) fn when(&mut self, test: Expr, then: Expr, span: Span) -> Expr {
        self.made(Kind::If(vec![(test, then)], Box::new(nothing(span))), Type::Nothing, span)
    }

    pub(super) fn each(&mut self, item: LocalId, items: Expr, body: Expr, span: Span) -> Expr {
        let capacity = items.ty.as_list().map_or(0, |list| list.capacity);
        let takes_steps = self.body.method_turns.saturating_mul(capacity) > limits::FREE_TURNS;
        self.made(Kind::ForList { item, list: Box::new(items), body: Box::new(body), takes_steps }, Type::Nothing, span)
    }

    /// Runs the statements, and gives the variable that they have filled, as a value of type `ty`.
    pub(super) fn giving(&mut self, mut statements: Vec<Expr>, filled: &Place, ty: Type, span: Span) -> Expr {
        let value = self.local_at(filled.local, span);
        statements.push(if value.ty == ty { value } else { self.made(Kind::Widen(Box::new(value)), ty.clone(), span) });
        self.made(Kind::Block(statements), ty, span)
    }

    fn filtered(&mut self, items: Expr, list: &ListType, Lambda { item, body }: Lambda, span: Span) -> Expr {
        let ((start, passed), value) = (self.empty_list(&list.item, list.capacity, span), self.local_at(item, span));
        let push = self.pushed(&passed, value, span);
        let step = self.when(body, push, span);
        let each = self.each(item, items, step, span);
        self.giving(vec![start, each], &passed, passed.ty.clone(), span)
    }

    fn mapped(&mut self, items: Expr, list: &ListType, Lambda { item, body }: Lambda, span: Span) -> Option<Expr> {
        let plain = self.list_type(body.ty.clone(), list.capacity, list.exact, span)?;
        let ty = list.keys.clone().map_or(plain, |keys| Type::keyed_list(body.ty.clone(), keys));
        let (start, values) = self.empty_list(&body.ty, list.capacity, span);
        let push = self.pushed(&values, body, span);
        let each = self.each(item, items, push, span);
        Some(self.giving(vec![start, each], &values, ty, span))
    }

    /// `any` stops at the first item that passes, and `all` at the first that does not.
    fn searched(&mut self, items: Expr, Lambda { item, body }: Lambda, is_any: bool, span: Span) -> Expr {
        let (start, answer) = self.hidden_variable(truth(!is_any, span));
        let test = if is_any { body } else { self.made(Kind::Not(Box::new(body)), Type::Bool, span) };
        let found = [Kind::Assign(answer.clone(), None, Box::new(truth(is_any, span))), Kind::Break]
            .map(|kind| self.made(kind, Type::Nothing, span));
        let found = self.made(Kind::Block(found.into()), Type::Nothing, span);
        let step = self.when(test, found, span);
        let each = self.each(item, items, step, span);
        self.giving(vec![start, each], &answer, Type::Bool, span)
    }

    /// `min_by`, `max_by` and `sorted_by`, which work out each item's key once, in order.
    fn ranked(&mut self, items: Expr, list: &ListType, lambda: Lambda, method: &str, span: Span) -> Option<Expr> {
        let (key, plain) = (lambda.body.ty.clone(), ListType { keys: None, ..list.clone() });
        let (keep_items, items) = self.kept(items);
        let keys = self.mapped(items.clone(), &plain, lambda, span)?;
        let (keep_keys, keys) = self.kept(keys);
        let result = if method == "sorted_by" {
            let order = self.made(
                Kind::Read(ListRead::Order, vec![keys]),
                Type::list(Type::Int, list.capacity, list.exact),
                span,
            );
            let item = self.add_local("", Type::Int, false, span);
            let index = self.local_at(item, span);
            let body = self.item(items, index, span)?;
            self.mapped(order, &plain, Lambda { item, body }, span)?
        } else {
            let best = self.made(
                Kind::Read(if method == "min_by" { ListRead::Min } else { ListRead::Max }, vec![keys.clone()]),
                key,
                span,
            );
            let index = self.made(Kind::Read(ListRead::IndexOf, vec![keys, best]), Type::Int, span);
            self.item(items, index, span)?
        };
        let ty = result.ty.clone();
        Some(self.made(Kind::Block(vec![keep_items, keep_keys, result]), ty, span))
    }

    pub(super) fn shuffled(&mut self, items: Expr, list: &ListType, span: Span) -> Option<Expr> {
        let effects = items.effects | Effects::DRAWS | Effects::SHUFFLES;
        let loose = self.fit(items, &Type::list(list.item.clone(), list.capacity, false));
        let ((start_rest, rest), (start, shuffled)) =
            (self.hidden_variable(loose), self.empty_list(&list.item, list.capacity, span));
        let taken = self.made(Kind::Change(ListChange::TakeRandom, rest.clone(), Vec::new()), list.item.clone(), span);
        let (push, all, turn) = (
            self.pushed(&shuffled, taken, span),
            self.local_at(rest.local, span),
            self.add_local("", Type::Int, false, span),
        );
        let turns =
            self.made(Kind::Read(ListRead::Indices, vec![all]), Type::list(Type::Int, list.capacity, false), span);
        let each = self.each(turn, turns, push, span);
        let ty = Type::list(list.item.clone(), list.capacity, list.exact);
        let dealt = self.giving(vec![start_rest, start, each], &shuffled, ty.clone(), span);
        let (depth, bulk) = (dealt.depth, dealt.bulk);
        Some(Expr {
            effects,
            depth,
            bulk,
            ..Expr::new(Kind::Shuffle { dealt: Box::new(dealt), is_hidden: false }, ty, span)
        })
    }

    /// `xs + ys`
    pub(super) fn joined_lists(&mut self, first: Expr, second: Expr, span: Span) -> Option<Expr> {
        let (a, effects) = (first.ty.as_list()?.clone(), first.effects | second.effects);
        let Some((b, item)) = second.ty.as_list().and_then(|b| Some((b.clone(), a.item.common(&b.item)?))) else {
            let label = if second.ty.fits(&a.item) {
                "to add one item, write `list + [item]` or `list.push(item)`"
            } else {
                ""
            };
            let title = format!("cannot add {} to {}", second.ty.described(), first.ty.described());
            return if second.ty.is_unknown() { None } else { self.error(title, second.span, label) };
        };
        let ty = self.list_type(item.clone(), a.capacity + b.capacity, a.exact && b.exact, span)?;
        let first = self.fit(first, &Type::list(item.clone(), a.capacity + b.capacity, false));
        let (start, both) = self.hidden_variable(first);
        let each = self.pushed_each(&both, second, &item, span)?;
        Some(Expr { effects, ..self.giving(vec![start, each], &both, ty, span) })
    }

    /// `xs += ys` pushes each item, where `xs = xs + ys` would need a type with more room.
    pub(super) fn push_all(&mut self, target: Expr, written: &ast::Expr, span: Span) -> Option<Expr> {
        let (item, mut statements) = (target.ty.as_list()?.item.clone(), Vec::new());
        let (more, list) = self.list(written, Some(&target.ty))?;
        let target = self.with_kept_indices(target, &mut statements);
        let place = self.resizable(target, list.capacity)?;
        statements.push(self.pushed_each(&place, more, &item, span)?);
        Some(self.made(Kind::Block(statements), Type::Nothing, span))
    }

    fn pushed_each(&mut self, list: &Place, more: Expr, item: &Type, span: Span) -> Option<Expr> {
        let &ListType { capacity, exact, .. } = more.ty.as_list()?;
        let (more, local) =
            (self.fit(more, &Type::list(item.clone(), capacity, exact)), self.add_local("", item.clone(), false, span));
        let value = self.local_at(local, span);
        let push = self.pushed(list, value, span);
        Some(self.each(local, more, push, span))
    }
}
