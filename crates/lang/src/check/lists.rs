//! Checks list literals, indexing and the methods of lists.

use std::sync::Arc;

use super::calls::usage_of;
use super::{Checker, Id, int};
use crate::syntax::ast::{self, DeclarationKind, ExprKind, Name};
use crate::tree::{Expr, Kind, ListChange, ListRead};
use crate::{ListType, Span, Type, suggest};

const USAGES: [&str; 9] =
    ["len()", "push(item)", "remove(index)", "sum()", "min()", "max()", "count(item)", "sorted()", "reversed()"];

pub fn methods<'a>() -> impl Iterator<Item = &'a str> {
    USAGES.into_iter().filter_map(|usage| usage.split('(').next())
}

pub fn is_method(name: &str) -> bool {
    usage_of(&USAGES, name).is_some()
}

impl Checker<'_> {
    /// An expression that must be a list.
    pub(super) fn list(&mut self, written: &ast::Expr, hint: Option<&Type>) -> Option<(Expr, Arc<ListType>)> {
        let expr = self.value(written, hint);
        match expr.ty.clone() {
            Type::List(list) => Some((expr, list)),
            Type::Unknown => None,
            other => self.error(format!("expected a list, but this is {}", other.described()), expr.span, ""),
        }
    }

    pub(super) fn list_literal(&mut self, written: &[ast::Expr], hint: Option<&Type>, span: Span) -> Option<Expr> {
        let expected = hint.and_then(Type::as_list).map(|list| &list.item);
        let mut items: Vec<Expr> = Vec::new();
        for item in written {
            let item = self.value(item, expected.or(items.first().map(|first| &first.ty)));
            items.push(self.fit_if_list(item, expected));
        }
        let (items, item) = self.unify(items, "a list's items")?;
        let ty = self.list_type(item, items.len(), true, span)?;
        Some(self.made(Kind::List(items), ty, span))
    }

    pub(super) fn repeat(
        &mut self,
        item: &ast::Expr,
        count: &ast::Expr,
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expr> {
        let expected = hint.and_then(Type::as_list).map(|list| &list.item);
        let item = self.value(item, expected);
        let item = self.fit_if_list(item, expected);
        let count = self.capacity(count)?;
        let ty = self.list_type(item.ty.clone(), count, true, span)?;
        Some(self.made(Kind::Repeat(Box::new(item)), ty, span))
    }

    /// A list inside a list takes the expected type at once, since `[]` has none of its own.
    fn fit_if_list(&mut self, item: Expr, expected: Option<&Type>) -> Expr {
        match expected.filter(|expected| expected.as_list().is_some() && item.ty.fits(expected)) {
            Some(expected) => self.fit(item, expected),
            None => item,
        }
    }

    pub(super) fn index(&mut self, base: &ast::Expr, indices: &[ast::Expr], span: Span) -> Option<Expr> {
        let declared = self.declaration_named(base);
        if let Some((id, ast::Declaration { name, kind: DeclarationKind::Chart { rows, columns, .. }, .. })) = declared
        {
            let [row, column] = indices else {
                return self.error(
                    "a chart takes a row and a column",
                    span,
                    format!("write `{}[row, column]`", name.text),
                );
            };
            let mut expr = self.constant(id, base.span)?.at(base.span);
            for (written, heading) in [(row, rows), (column, columns)] {
                let heading = Type::Enum(self.heading_enum(heading)?);
                let index = self.expr_as(written, &heading);
                expr = self.item(expr, index, span)?;
            }
            return Some(expr);
        }
        let (items, _) = self.list(base, None)?;
        let [written] = indices else {
            return self.error("a list takes one index", span, "for a list of lists, write `list[a][b]`");
        };
        let index = self.value(written, None);
        let index = match declared {
            Some((id, ast::Declaration { kind: DeclarationKind::Table { .. }, .. })) if index.ty == Type::Text => {
                self.row_index(id, written, index)?
            }
            _ => self.fit(index, &Type::Int),
        };
        self.item(items, index, span)
    }

    fn item(&mut self, list: Expr, index: Expr, span: Span) -> Option<Expr> {
        let ty = list.ty.as_list()?.item.clone();
        Some(self.made(Kind::Index(Box::new(list), Box::new(index)), ty, span))
    }

    fn row_index(&mut self, table: Id, written: &ast::Expr, name: Expr) -> Option<Expr> {
        let (rows, span) = (self.row_names(table, name.span)?, name.span);
        match &written.kind {
            _ if rows.names.is_empty() => self.error(
                format!("the rows of `{}` have no names", rows.table),
                span,
                "give them a field `name: text`",
            ),
            ExprKind::Text(text) => match rows.positions.get(text.as_str()) {
                Some(position) => Some(int(*position as i64, span)),
                None => self.no_such_row(&rows, text, span),
            },
            _ => Some(self.made(Kind::RowNamed(rows, Box::new(name)), Type::Int, span)),
        }
    }

    pub(super) fn list_method(
        &mut self,
        items: Expr,
        list: &ListType,
        name: &Name,
        arguments: &[ast::Argument],
        span: Span,
    ) -> Option<Expr> {
        let Some(usage) = usage_of(&USAGES, &name.text) else {
            let hint = match name.text.as_str() {
                "length" | "size" => "did you mean `len`?".into(),
                "append" | "add" => "did you mean `push`?".into(),
                "sort" => "did you mean `sorted`?".into(),
                "contains" | "has" | "includes" => "write `item in list`".into(),
                other => suggest::hint(other, methods()),
            };
            return self.error(format!("a list has no method `{}`", name.text), name.span, hint);
        };
        let given = self.plain_arguments(usage, arguments, span)?;
        let (item, same) = (list.item.clone(), items.ty.clone());
        let (method, ty) = match name.text.as_str() {
            "push" => return self.change_list(ListChange::Push, items, &[(given[0], &item)], Type::Nothing, span),
            "remove" => return self.change_list(ListChange::Remove, items, &[(given[0], &Type::Int)], item, span),
            "len" => (ListRead::Len, Type::Int),
            "count" => (ListRead::Count, Type::Int),
            "sum" => (ListRead::Sum, item),
            "min" => (ListRead::Min, item),
            "max" => (ListRead::Max, item),
            "sorted" => (ListRead::Sorted, same),
            _ => (ListRead::Reversed, same),
        };
        let suits = match method {
            ListRead::Sum => list.item.is_number(),
            ListRead::Min | ListRead::Max | ListRead::Sorted => {
                list.item.is_number() || matches!(list.item, Type::Enum(_))
            }
            _ => true,
        };
        if !suits && !list.item.is_unknown() {
            return self.error(
                format!("`{}` needs a list of numbers", name.text),
                items.span,
                format!("this is `{}`", items.ty),
            );
        }
        let parts =
            std::iter::once(items).chain(given.iter().map(|written| self.expr_as(written, &list.item))).collect();
        Some(self.made(Kind::Read(method, parts), ty, span))
    }

    fn change_list(
        &mut self,
        method: ListChange,
        items: Expr,
        given: &[(&ast::Expr, &Type)],
        ty: Type,
        span: Span,
    ) -> Option<Expr> {
        let place = self.place(items, "this changes the list")?;
        let arguments = given.iter().map(|(written, ty)| self.expr_as(written, ty)).collect();
        if let Some(ListType { item, capacity, .. }) = place.ty.as_list().filter(|list| list.exact) {
            let room = capacity + usize::from(method == ListChange::Push);
            let label = format!("to let its length change, declare it as `[{item}; ..{room}]`");
            return self.error(
                format!("this list always holds exactly {}", suggest::counted(*capacity, "item")),
                place.span,
                label,
            );
        }
        if ty == Type::Nothing {
            self.body.copies.changed(&place);
        }
        Some(self.made(Kind::Change(method, place, arguments), ty, span))
    }
}
