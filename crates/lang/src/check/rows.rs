//! The names of tables' rows, and finding a row by its name.

use std::sync::Arc;

use super::budget::GUESS;
use super::constants::Constant;
use super::{Checker, Id, Progress};
use crate::fault::Fault;
use crate::syntax::ast::{self, DeclarationKind, Name, Rows, TypeName};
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
                            let none = Arc::new(RowNames::new(declaration.name.text.clone(), Vec::new()));
                            return record.fields[record.name_field()?].has_default.then_some(none);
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
                    (Type::Record(record), Rows::Computed(written)) if record.name_field().is_some() => {
                        let rows = checker.constant(id, used_at)?.value;
                        rows.parts().iter().map(|row| Name { text: row.to_string(), span: written.span }).collect()
                    }
                    _ => Vec::new(),
                };
                let names = names.into_iter().map(|name| name.text.into()).collect();
                Some(Arc::new(RowNames::new(declaration.name.text.clone(), names)))
            },
        )
    }

    fn written_name(&mut self, row: &ast::Expr, record: &Arc<RecordType>) -> Option<Name> {
        if let Some((name, span)) = super::remade::name_given(row) {
            return Some(Name { text: name.into(), span });
        }
        let expr = self.expr_as(row, &Type::Record(record.clone()));
        let value = self.work_out(&expr, "a table's row")?;
        Some(Name { text: value.parts()[record.name_field()?].to_string(), span: row.span })
    }

    /// The tables with named rows, or only those whose rows are of type `ty`. A computed one is not worked out for this.
    pub(super) fn named_tables(&mut self, ty: Option<&Type>, used_at: Span) -> Vec<(Id, Arc<RowNames>)> {
        self.tables_among(ty, used_at, &|checker, id| {
            !checker.written.is_computed(id) || checker.scope.row_names(id).is_some()
        })
    }

    fn tables_among(
        &mut self,
        ty: Option<&Type>,
        used_at: Span,
        is_wanted: &dyn Fn(&Self, Id) -> bool,
    ) -> Vec<(Id, Arc<RowNames>)> {
        let mut tables = Vec::new();
        self.spend(2 * self.written.tables.len());
        for &id in &self.written.tables {
            let is_open = matches!(self.scope.row_names.get(&id), Some(Progress::Started))
                || (self.written.is_computed(id) && matches!(self.scope.constants.get(&id), Some(Progress::Started)));
            if let DeclarationKind::Table { row: TypeName::Named(row), .. } = &self.declaration(id).kind
                && ty.is_none_or(|ty| matches!(ty, Type::Record(record) if record.name == row.text))
                && !is_open
                && is_wanted(self, id)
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

    /// The one row with this name, of type `ty` if that is known.
    pub(super) fn row_named(&mut self, name: &str, ty: Option<&Type>, span: Span) -> Option<(Id, usize)> {
        self.only_row(name, ty, span, &[RowNames::named])
    }

    /// The same, or failing that, the one with this name in another case or spacing.
    pub(super) fn loosely_named_row(&mut self, name: &str, ty: &Type, span: Span) -> Option<(Id, usize)> {
        self.only_row(name, Some(ty), span, &[RowNames::named, RowNames::like])
    }

    /// A computed table mostly repeats the rows of others, so it counts only for a name that they lack.
    fn only_row(&mut self, name: &str, ty: Option<&Type>, span: Span, searches: &[Search]) -> Option<(Id, usize)> {
        let found = [false, true].into_iter().find_map(|is_computed| {
            let tables = self.tables_among(ty, span, &|checker, id| checker.written.is_computed(id) == is_computed);
            let by = |search: &Search| {
                let rows = tables
                    .iter()
                    .flat_map(|(id, rows)| search(rows, name).iter().map(move |row| (*id, rows.clone(), *row)));
                Some(rows.take(2).collect::<Vec<_>>()).filter(|found| !found.is_empty())
            };
            searches.iter().find_map(by)
        })?;
        match &found[..] {
            [(first, rows, a), (second, _, b)] if first == second && rows.names[*a] == rows.names[*b] => {
                self.report(Fault::no_row(rows, &rows.names[*a]).at(span))
            }
            [(first, rows, _), (second, ..)] if first == second => {
                let title = format!("`{name}` is like two rows of `{}`", rows.table);
                self.complain(title, span, "spell it just as the one that you mean is spelt");
            }
            [(_, first, _), (_, second, _)] => {
                let title = format!("`{name}` could be a row of `{}` or of `{}`", first.table, second.table);
                self.complain(title, span, format!("rename one, or write `{}[\"{name}\"]`", first.table));
            }
            _ => {}
        }
        let row = found.first().map(|(id, _, row)| (*id, *row));
        row.inspect(|row| self.mention_row(*row, name, span))
    }

    pub(super) fn row_value(&mut self, (id, row): (Id, usize), used_at: Span) -> Option<Constant> {
        let table = self.constant(id, used_at)?;
        let Some(value) = table.value.parts().get(row).cloned() else {
            let title = format!("`{}` has no such row", self.declaration(id).name.text);
            return self.error(title, used_at, "this is a row of another pack, or one that a setting has taken away");
        };
        Some(Constant { value, ty: table.ty.as_list()?.item.clone(), is_tunable: true })
    }
}

/// Finds the rows that a name could mean.
type Search = for<'r> fn(&'r RowNames, &str) -> &'r [usize];
