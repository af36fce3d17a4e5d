//! Checks the methods of lists. Those that take `item => ...` are written out by [`super::each`].

use super::Checker;
use super::calls::usage_of;
use crate::syntax::ast::{self, Name};
use crate::tree::{Expr, Kind, ListChange, ListRead};
use crate::{ListType, Span, Type, suggest};

pub const USAGES: [&str; 25] = [
    "len()",
    "sum()",
    "min()",
    "max()",
    "count(item)",
    "sorted()",
    "reversed()",
    "highest(count)",
    "lowest(count)",
    "shuffled()",
    "indices()",
    "index_of(item)",
    "push(item)",
    "insert(index, item)",
    "remove(index)",
    "pop()",
    "take_random()",
    "clear()",
    "filter(item => test)",
    "map(item => value)",
    "any(item => test)",
    "all(item => test)",
    "min_by(item => number)",
    "max_by(item => number)",
    "sorted_by(item => number)",
];

pub fn is_method(name: &str) -> bool {
    usage_of(&USAGES, name).is_some()
}

fn advice(name: &str) -> String {
    let habits = [
        ("length", "did you mean `len`?"),
        ("size", "did you mean `len`?"),
        ("append", "did you mean `push`?"),
        ("add", "did you mean `push`?"),
        ("sort", "did you mean `sorted`?"),
        ("contains", "write `item in list`"),
        ("includes", "write `item in list`"),
        ("is_empty", "write `list.len() == 0`"),
        ("find", "write `list.filter(item => ...)[0]`"),
        ("first", "write `list[0]`"),
        ("last", "write `list[list.len() - 1]`"),
        ("slice", "write `list[low..high]`"),
        ("take", "write `list[0..<count]`"),
        ("extend", "write `list += others`"),
        ("draw", "did you mean `take_random`?"),
    ];
    let methods = || USAGES.into_iter().filter_map(|usage| usage.split('(').next());
    let meant = suggest::nearest(name, habits.iter().map(|(habit, _)| *habit).chain(methods()));
    habits
        .iter()
        .find(|(habit, _)| Some(*habit) == meant)
        .map_or_else(|| suggest::hint(name, methods()), |(_, advice)| (*advice).into())
}

pub fn has_order(ty: &Type) -> bool {
    ty.is_number() || matches!(ty, Type::Enum(_) | Type::Bool | Type::Unknown)
}

impl Checker<'_> {
    pub(super) fn list_method(
        &mut self,
        items: Expr,
        list: &ListType,
        name: &Name,
        arguments: &[ast::Argument],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expr> {
        let Some(usage) = usage_of(&USAGES, &name.text) else {
            return self.error(format!("a list has no method `{}`", name.text), name.span, advice(&name.text));
        };
        self.mention_built_in(name);
        let given = self.plain_arguments(usage, arguments, span)?;
        if usage.contains("=>") || (name.text == "count" && matches!(given[0].kind, ast::ExprKind::Lambda(..))) {
            return self.for_each_item(items, list, (name, usage), given[0], hint, span);
        }
        let (item, alike) = (list.item.clone(), |item: Type| Type::list(item, list.capacity, list.exact));
        let rows = self.table_of_keys(list).filter(|_| matches!(name.text.as_str(), "indices" | "index_of"));
        let rows = match rows {
            Some(table) => Some(self.constant(table, span)?.at(span)),
            None => None,
        };
        let (method, ty) = match name.text.as_str() {
            "indices" if let Some(rows) = rows => {
                let ty = rows.ty.clone();
                return Some(self.made(Kind::Block(vec![items, rows]), ty, span));
            }
            "push" => return self.change_list(ListChange::Push, items, &[(given[0], &item)], Type::Nothing, span),
            "insert" => {
                return self.change_list(
                    ListChange::Insert,
                    items,
                    &[(given[0], &Type::Int), (given[1], &item)],
                    Type::Nothing,
                    span,
                );
            }
            "remove" => return self.change_list(ListChange::Remove, items, &[(given[0], &Type::Int)], item, span),
            "pop" => return self.change_list(ListChange::Pop, items, &[], item, span),
            "take_random" => return self.change_list(ListChange::TakeRandom, items, &[], item, span),
            "clear" => return self.change_list(ListChange::Clear, items, &[], Type::Nothing, span),
            "shuffled" => return self.shuffled(items, list, span),
            "len" => (ListRead::Len, Type::Int),
            "count" => (ListRead::Count, Type::Int),
            "index_of" => (ListRead::IndexOf, list.index_type()),
            "indices" => (ListRead::Indices, alike(list.index_type())),
            "sum" => (ListRead::Sum, item),
            "min" => (ListRead::Min, item),
            "max" => (ListRead::Max, item),
            "sorted" | "highest" | "lowest" => (ListRead::Sorted, alike(item)),
            _ => (ListRead::Reversed, alike(item)),
        };
        let instead = match method {
            ListRead::Sum if !list.item.is_number() && !list.item.is_unknown() => Some("map(item => ...).sum()".into()),
            ListRead::Min | ListRead::Max | ListRead::Sorted if !has_order(&list.item) => {
                Some(match name.text.as_str() {
                    "highest" => "sorted_by(item => ...).reversed()[0..<count]".into(),
                    "lowest" => "sorted_by(item => ...)[0..<count]".into(),
                    method => format!("{method}_by(item => ...)"),
                })
            }
            _ => None,
        };
        if let Some(instead) = instead {
            return self.error(
                format!("`{}` needs a list of numbers, but this is `{}`", name.text, items.ty),
                items.span,
                format!("try `.{instead}`"),
            );
        }
        if let (ListRead::Sorted, [count]) = (method, &given[..]) {
            let mut ordered = self.made(Kind::Read(method, vec![items]), ty.clone(), span);
            if name.text == "highest" {
                ordered = self.made(Kind::Read(ListRead::Reversed, vec![ordered]), ty, span);
            }
            let count = self.expr_as(count, &Type::Int);
            return self.first_few(ordered, count, &name.text, span);
        }
        let parts =
            std::iter::once(items).chain(given.iter().map(|written| self.expr_as(written, &list.item))).collect();
        let read = self.made(Kind::Read(method, parts), ty, span);
        match rows {
            Some(rows) => self.item(rows, read, span),
            None => Some(read),
        }
    }

    fn change_list(
        &mut self,
        method: ListChange,
        items: Expr,
        given: &[(&ast::Expr, &Type)],
        ty: Type,
        span: Span,
    ) -> Option<Expr> {
        let place = self.resizable(items, usize::from(matches!(method, ListChange::Push | ListChange::Insert)));
        let arguments = given.iter().map(|(written, ty)| self.expr_as(written, ty)).collect();
        if ty == Type::Nothing {
            self.body.copies.changed(place.as_ref()?);
        }
        Some(self.made(Kind::Change(method, place?, arguments), ty, span))
    }

    /// A list whose length is to change, and perhaps to grow by `more`.
    pub(super) fn resizable(&mut self, items: Expr, more: usize) -> Option<crate::tree::Place> {
        let place = self.place(items, "this changes the list")?;
        let Some(ListType { item, capacity, .. }) = place.ty.as_list().filter(|list| list.exact) else {
            return Some(place);
        };
        let label = format!("to let its length change, declare it as `[{item}; ..{}]`", capacity + more);
        self.error(format!("this list always holds exactly {}", suggest::counted(*capacity, "item")), place.span, label)
    }
}
