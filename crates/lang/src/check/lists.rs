//! Checks list literals and indexing.

use std::sync::Arc;

use super::{Checker, Id, int};
use crate::syntax::ast::{self, DeclarationKind, ExprKind};
use crate::tree::{Expr, Kind};
use crate::{ListType, Span, Type};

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

    #[inline(never)]
    pub(super) fn list_literal(&mut self, written: &[ast::Expr], hint: Option<&Type>, span: Span) -> Option<Expr> {
        let expected = hint.and_then(Type::as_list).map(|list| &list.item);
        let mut items: Vec<Expr> = Vec::new();
        for item in written {
            let item = self.value(item, expected.or(items.first().map(|first| &first.ty)));
            items.push(self.fit_at_once(item, expected));
        }
        let (items, item) = self.unify(items, "a list's items")?;
        let ty = self.list_type(item, items.len(), true, span)?;
        Some(self.made(Kind::List(items), ty, span))
    }

    #[inline(never)]
    pub(super) fn repeat(
        &mut self,
        item: &ast::Expr,
        count: &ast::Expr,
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expr> {
        let expected = hint.and_then(Type::as_list).map(|list| &list.item);
        let item = self.value(item, expected);
        let item = self.fit_at_once(item, expected);
        let ty = self.sized_list(item.ty.clone(), count, true, span)?;
        Some(self.made(Kind::Repeat(Box::new(item)), ty, span))
    }

    /// A list inside a list takes the expected type at once, since `[]` has none of its own. So do dice, and
    /// what may be `none`.
    fn fit_at_once(&mut self, item: Expr, expected: Option<&Type>) -> Expr {
        let needs_it = |ty: &Type| ty.as_list().is_some() || ty.is_dice() || ty.inside().is_some();
        match expected.filter(|expected| needs_it(expected) && item.ty.present().fits(expected.present())) {
            Some(expected) => self.fit(item, expected),
            None => item,
        }
    }

    #[inline(never)]
    pub(super) fn index(&mut self, base: &ast::Expr, indices: &[ast::Expr], span: Span) -> Option<Expr> {
        let declared = self.declaration_named(base);
        if let Some((id, ast::Declaration { name, kind: DeclarationKind::Chart { rows, columns, .. }, .. })) = declared
        {
            self.mention_declaration(id, base.span);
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
        let (items, list) = self.list(base, None)?;
        let [written] = indices else {
            return self.error("a list takes one index", span, "for a list of lists, write `list[a][b]`");
        };
        if let ExprKind::Range { low, high, inclusive } = &written.kind {
            return self.slice(items, &list, (low, high, *inclusive), span);
        }
        if let Some(table) = self.table_of_keys(&list) {
            let position = self.position_in_table(table, written)?;
            return self.item(items, position, span);
        }
        let index = self.value(written, Some(&list.index_type()));
        let index = self.present(index);
        let index = match declared {
            Some((id, ast::Declaration { kind: DeclarationKind::Table { .. }, .. })) if index.ty == Type::Text => {
                self.row_index(id, written, index)?
            }
            _ => self.fit(index, &list.index_type()),
        };
        self.item(items, index, span)
    }

    pub(super) fn item(&mut self, list: Expr, index: Expr, span: Span) -> Option<Expr> {
        let ty = list.ty.as_list()?.item.clone();
        Some(self.made(Kind::Index(Box::new(list), Box::new(index)), ty, span))
    }

    pub(super) fn row_index(&mut self, table: Id, written: &ast::Expr, name: Expr) -> Option<Expr> {
        let (rows, span) = (self.row_names(table, name.span)?, name.span);
        self.expect_at(if let ExprKind::Text(text) = &written.kind { text } else { "" }, |_| {
            super::Expected::RowOf(table)
        });
        match &written.kind {
            _ if rows.names.is_empty() => self.error(
                format!("the rows of `{}` have no names", rows.table),
                span,
                "give them a field `name: text`",
            ),
            ExprKind::Text(text) => match rows.positions.get(text.as_str()) {
                Some(position) => {
                    self.mention_row((table, *position), text, span);
                    Some(int(*position as i64, span))
                }
                None => self.no_such_row(&rows, text, span),
            },
            _ => Some(self.made(Kind::RowNamed(rows, Box::new(name)), Type::Int, span)),
        }
    }
}
