//! Fills a table from its sheet, or from the rows written in place.

use std::sync::Arc;

use super::constants::Constant;
use super::{Checker, Id};
use crate::sheet::{Cell, Sheet, plain_value, simplified};
use crate::suggest::{self, counted};
use crate::syntax::ast::{self, DeclarationKind, ExprKind, Name, Rows, TypeName};
use crate::tree::{Expr, Kind, RowNames};
use crate::{Diagnostic, RecordType, Span, Type, Value};

impl Checker<'_> {
    pub(super) fn table(&mut self, id: Id, row: &TypeName, rows: &Rows) -> Option<Constant> {
        let ty = self.type_of(row);
        let values = match (rows, &ty) {
            (_, Type::Unknown) => return None,
            (Rows::Sheet(sheet), Type::Record(record)) if !record.is_dice() => {
                self.sheet_rows(id, record, &self.written.sheets[&sheet.file.text])?
            }
            (Rows::Sheet(_), _) => {
                return self.error(
                    "a sheet's rows must be records",
                    row.span(),
                    "declare one with a field for each column",
                );
            }
            (Rows::Written(rows), _) => {
                let values: Vec<_> = (0..)
                    .zip(rows)
                    .map(|(row, written)| self.apart(|c| c.written_row(id, row, written, &ty)))
                    .collect();
                values.into_iter().collect::<Option<_>>()?
            }
        };
        self.row_names(id, row.span())?;
        Some(Constant { ty: Type::list(ty, values.len(), true), value: Value::list(values), is_tunable: true })
    }

    fn written_row(&mut self, id: Id, row: usize, written: &ast::Expr, ty: &Type) -> Option<Value> {
        let mut expr = self.expr_as(written, ty);
        let mut changed = self.changed_cells(id, row);
        if self.has_settings_inside_cells(id) {
            for (field, mut value) in self.work_out(&expr, "a table's row")?.parts().iter().cloned().enumerate() {
                changed.extend(self.change_inside_cell(id, [row, field], &mut value).then_some((field, value)));
            }
        }
        // A changed cell goes in before the defaults are worked out, so that they follow it.
        if let (Kind::Record { given, defaults }, Type::Record(record)) = (&mut expr.kind, ty) {
            for (field, value) in changed {
                defaults.retain(|(defaulted, _)| *defaulted != field);
                given.push((field, Expr::constant(value, record.fields[field].ty.clone(), written.span)));
            }
        }
        self.work_out(&expr, "a table's row")
    }

    fn sheet_rows(&mut self, id: Id, record: &Arc<RecordType>, sheet: &Sheet) -> Option<Vec<Value>> {
        if record.fields.iter().any(|field| field.ty.is_unknown()) {
            return None;
        }
        let columns = self.match_columns(record, sheet)?;
        let rows: Vec<_> =
            (0..).zip(&sheet.rows).map(|(row, cells)| self.sheet_row(record, &columns, cells, (id, row))).collect();
        rows.into_iter().collect()
    }

    /// The column of each field, if it has one.
    fn match_columns(&mut self, record: &RecordType, sheet: &Sheet) -> Option<Vec<Option<usize>>> {
        let columns: Vec<_> = record.names().map(|field| sheet.column(field)).collect();
        let mut missing: Vec<&str> =
            record.names().zip(&columns).filter(|(_, column)| column.is_none()).map(|(name, _)| name).collect();
        for (column, Cell { text, span, .. }) in
            sheet.headings.iter().enumerate().filter(|(column, _)| !columns.contains(&Some(*column)))
        {
            let title = format!("the column `{text}` matches no field of `{}`", record.name);
            let first = sheet.column(text).filter(|first| columns.contains(&Some(*first)));
            if let Some(first) = first {
                self.report_twice(&Name { text: text.clone(), span: *span }, sheet.headings[first].span);
            } else if let Some(meant) = suggest::nearest(text, missing.iter().copied()) {
                self.complain(title, *span, format!("did you mean `{meant}`?"));
                missing.retain(|field| *field != meant);
            } else if text.contains([';', '\t']) {
                return self.error(
                    "this sheet's cells are not separated by commas",
                    *span,
                    "save it with commas, or with tabs as a .tsv file",
                );
            } else if !text.is_empty() {
                self.report(Diagnostic::warning(title).at(*span, "it is left out"));
            } else if sheet.rows.iter().any(|row| !row[column].text.is_empty()) {
                self.report(Diagnostic::warning("this column has no heading").at(*span, "it is left out"));
            }
        }
        for field in record.fields.iter().filter(|field| !field.has_default && missing.contains(&field.name.as_str())) {
            let headings = sheet.headings[0].span.to(sheet.headings[sheet.headings.len() - 1].span);
            let diagnostic = Diagnostic::error(format!("this sheet has no column `{}`", field.name));
            self.report(diagnostic.at(headings, "add the column").at(field.span, "or give this field a default"));
        }
        (!self.body.is_broken).then_some(columns)
    }

    fn sheet_row(
        &mut self,
        record: &Arc<RecordType>,
        columns: &[Option<usize>],
        cells: &[Cell],
        (table, row): (Id, usize),
    ) -> Option<Value> {
        let (id, changed) = (self.written.by_name[&record.name], self.changed_cells(table, row));
        let mut values = Vec::with_capacity(columns.len());
        let mut is_whole = true;
        for (position, field) in record.fields.iter().enumerate() {
            let cell = columns[position]
                .map(|column| &cells[column])
                .filter(|cell| !(cell.text.is_empty() && field.has_default));
            let mut value = match (changed.iter().rfind(|(changed, _)| *changed == position), cell) {
                (Some((_, value)), _) => Some(value.clone()),
                (None, Some(cell)) => self.cell(cell, &field.ty, &field.name).filter(|value| {
                    self.limit(id, position, &field.ty).and_then(|limit| self.admit(&limit, value, cell.span)).is_some()
                }),
                (None, None) if is_whole => self.default(record, position, field.span).and_then(|default| {
                    self.run(&default.body, default.locals.len(), values.clone(), "a default that a table uses")
                }),
                (None, None) => None,
            };
            value.iter_mut().for_each(|value| _ = self.change_inside_cell(table, [row, position], value));
            is_whole &= value.is_some();
            values.push(value.unwrap_or_default());
        }
        is_whole.then(|| Value::Record(record.clone(), Arc::new(values)))
    }

    /// What a cell holds. `column` names it in a message.
    pub(super) fn cell(&mut self, cell: &Cell, ty: &Type, column: &str) -> Option<Value> {
        let Some(list) = ty.as_list() else { return self.cell_item(&cell.text, cell.span, ty, column) };
        let items: Vec<&str> =
            if cell.text.is_empty() { Vec::new() } else { cell.text.split(',').map(str::trim).collect() };
        if !Type::list(list.item.clone(), items.len(), true).fits(ty) {
            let label = format!(
                "it takes {} {}, with commas between them",
                if list.exact { "exactly" } else { "up to" },
                list.capacity
            );
            return self.error(format!("this `{column}` has {}", counted(items.len(), "item")), cell.span, label);
        }
        items
            .into_iter()
            .map(|item| self.cell_item(item, cell.span, &list.item, column))
            .collect::<Option<_>>()
            .map(Value::list)
    }

    fn cell_item(&mut self, text: &str, span: Span, ty: &Type, column: &str) -> Option<Value> {
        if text.is_empty() {
            return self.error(format!("this `{column}` is blank"), span, "fill it in, or give the field a default");
        }
        let hint = match ty {
            Type::Record(record) if !record.is_dice() => match self.loosely_named_row(text, ty, span) {
                Some(row) => return self.row_value(row, span).map(|row| row.value),
                None => suggest::hint(
                    text,
                    self.named_tables(Some(ty), span)
                        .iter()
                        .flat_map(|(_, rows)| rows.names.iter().map(|name| &**name)),
                ),
            },
            _ => match plain_value(text, ty) {
                Ok(value) => return Some(value),
                Err(hint) => hint,
            },
        };
        let text: String = text.chars().take(60).collect();
        self.error(format!("`{column}` must be {}, not `{text}`", ty.described()), span, hint)
    }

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
                    (Type::Record(record), Rows::Sheet(sheet)) if record.name_field().is_some() => {
                        let sheet = &checker.written.sheets[&sheet.file.text];
                        let Some(column) = sheet.column("name") else {
                            return record.fields[record.name_field()?].has_default.then(Arc::default);
                        };
                        sheet
                            .rows
                            .iter()
                            .map(|row| Name { text: row[column].text.clone(), span: row[column].span })
                            .collect()
                    }
                    (Type::Record(record), Rows::Written(rows)) if record.name_field().is_some() => {
                        rows.iter().map(|row| checker.written_name(row, &record)).collect::<Option<_>>()?
                    }
                    _ => Vec::new(),
                };
                checker.report_repeats(names.iter().filter(|name| !name.text.is_empty()));
                let names: Vec<Arc<str>> = names.into_iter().map(|name| name.text.into()).collect();
                let positions = names.iter().cloned().zip(0..).collect();
                Some(Arc::new(RowNames { table: declaration.name.text.clone(), names, positions }))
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
        for (id, declaration) in self.declarations() {
            if let DeclarationKind::Table { row: TypeName::Named(row), .. } = &declaration.kind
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

    /// The one row of type `ty` with this name, or failing that, with this name in another case or spacing.
    pub(super) fn loosely_named_row(&mut self, name: &str, ty: &Type, span: Span) -> Option<(Id, usize)> {
        let tables = self.named_tables(Some(ty), span);
        let mut found: Vec<_> =
            tables.iter().filter_map(|(id, rows)| Some((*id, *rows.positions.get(name)?))).collect();
        if found.is_empty() {
            let name = simplified(name);
            for (id, rows) in &tables {
                found.extend(
                    (0..).zip(&rows.names).filter(|(_, other)| simplified(other) == name).map(|(row, _)| (*id, row)),
                );
            }
        }
        self.only_row(name, &found, span)
    }

    pub(super) fn only_row(&mut self, name: &str, found: &[(Id, usize)], span: Span) -> Option<(Id, usize)> {
        if let [(first, _), (second, _), ..] = found {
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
