//! The names of tables' rows, and finding a row by its name.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::budget::GUESS;
use super::constants::Constant;
use super::{Checker, Id};
use crate::spelling::folded;
use crate::syntax::ast::{self, DeclarationKind, ExprKind, Name, Rows, TypeName};
use crate::tree::RowNames;
use crate::{RecordType, Span, Type};

impl Checker<'_> {
    /// The names of a table's rows, if they have any. They are read without working out the rows where that can be
    /// done, so that a row may name another of its own table.
    pub(super) fn row_names(&mut self, id: Id, used_at: Span) -> Option<Arc<RowNames>> {
        let declaration = self.declaration(id);
        let DeclarationKind::Table { row, rows } = &declaration.kind else { return None };
        self.once(
            |scope| &mut scope.row_names,
            (id, id),
            used_at,
            |checker| {
                let names: Vec<Name> = match (checker.type_of(row), rows) {
                    (Type::Unknown, _) => return None,
                    (Type::Record(record), Rows::Sheet(_)) if record.name_field().is_some() => {
                        let sheet = checker.written.sheets.get(&id)?;
                        let Some(column) = sheet.fields[record.name_field()?] else {
                            return record.fields[record.name_field()?].has_default.then(Arc::default);
                        };
                        sheet
                            .rows
                            .iter()
                            .map(|row| Name { text: row[column].text.to_string(), span: row[column].span })
                            .collect()
                    }
                    (Type::Record(record), Rows::Written(rows)) if record.name_field().is_some() => {
                        rows.iter().map(|row| checker.written_name(row, &record)).collect::<Option<_>>()?
                    }
                    _ => Vec::new(),
                };
                // A sheet's names are matched in any case, so two that differ in nothing else are the same.
                let spelling = if matches!(rows, Rows::Sheet(_)) { folded } else { str::to_owned };
                let mut seen = FxHashMap::default();
                for name in names.iter().filter(|name| !name.text.is_empty()) {
                    if let Some(first) = seen.insert(spelling(&name.text), name.span) {
                        checker.report_twice(name, first);
                    }
                }
                let names = names.into_iter().map(|name| name.text.into()).collect();
                Some(Arc::new(RowNames::new(declaration.name.text.clone(), names)))
            },
        )
    }

    fn written_name(&mut self, row: &ast::Expr, record: &Arc<RecordType>) -> Option<Name> {
        if let ExprKind::Call(_, fields) | ExprKind::Method(_, _, fields) = &row.kind
            && let Some(name) =
                fields.iter().find(|field| field.label.as_ref().is_some_and(|label| label.text == "name"))
            && let ExprKind::Text(text) = &name.value.kind
        {
            return Some(Name { text: text.clone(), span: name.value.span });
        }
        let expr = self.expr_as(row, &Type::Record(record.clone()));
        let value = self.work_out(&expr, "a table's row")?;
        Some(Name { text: value.parts()[record.name_field()?].to_string(), span: row.span })
    }

    /// The tables with named rows, or only those whose rows are of type `ty`.
    pub(super) fn named_tables(&mut self, ty: Option<&Type>, used_at: Span) -> Vec<(Id, Arc<RowNames>)> {
        let mut tables = Vec::new();
        self.spend(2 * self.written.tables.len());
        for &id in &self.written.tables {
            if let DeclarationKind::Table { row: TypeName::Named(row), .. } = &self.declaration(id).kind
                && ty.is_none_or(|ty| matches!(ty, Type::Record(record) if record.name == row.text))
                && !matches!(self.scope.row_names.get(&id), Some(super::Progress::Started))
            {
                let was_broken = self.body.is_broken;
                tables.extend(self.row_names(id, used_at).map(|rows| (id, rows)));
                self.body.is_broken = was_broken;
            }
        }
        tables
    }

    /// The same, for a name that is none of their rows.
    pub(super) fn tables_to_guess_from(&mut self, ty: Option<&Type>, used_at: Span) -> Vec<(Id, Arc<RowNames>)> {
        let tables = self.named_tables(ty, used_at);
        self.spend(tables.iter().map(|(_, rows)| GUESS * rows.names.len()).sum());
        tables
    }

    /// The one row of type `ty` with this name, or failing that, with this name in another case or spacing.
    pub(super) fn loosely_named_row(&mut self, name: &str, ty: &Type, span: Span) -> Option<(Id, usize)> {
        let tables = self.named_tables(Some(ty), span);
        let mut found: Vec<_> =
            tables.iter().filter_map(|(id, rows)| Some((*id, *rows.positions.get(name)?))).collect();
        if found.is_empty() {
            found.extend(tables.iter().flat_map(|(id, rows)| rows.like(name).iter().map(|row| (*id, *row))));
        }
        self.only_row(name, &found, span)
    }

    pub(super) fn only_row(&mut self, name: &str, found: &[(Id, usize)], span: Span) -> Option<(Id, usize)> {
        if let [(first, _), (second, _), ..] = found
            && first == second
        {
            let title = format!("`{name}` is like two rows of `{}`", self.declaration(*first).name.text);
            self.complain(title, span, "spell it just as the one that you mean is spelt");
        } else if let [(first, _), (second, _), ..] = found {
            let [first, second] = [first, second].map(|id| &self.declaration(*id).name.text);
            let title = format!("`{name}` could be a row of `{first}` or of `{second}`");
            self.complain(title, span, format!("rename one, or write `{first}[\"{name}\"]`"));
        }
        found.first().copied()
    }

    pub(super) fn row_value(&mut self, (table, row): (Id, usize), used_at: Span) -> Option<Constant> {
        let table = self.constant(table, used_at)?;
        Some(Constant {
            value: table.value.parts()[row].clone(),
            ty: table.ty.as_list()?.item.clone(),
            is_tunable: true,
        })
    }
}
