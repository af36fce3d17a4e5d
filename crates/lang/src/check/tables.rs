//! Fills a table from its sheet, from the rows written in place, or from an expression that gives them.

use std::sync::Arc;

use super::constants::Constant;
use super::{Checker, Id};
use crate::sheet::Sheet;
use crate::syntax::ast::{self, Rows, TypeName};
use crate::tree::{Expr, Kind};
use crate::{Diagnostic, RecordType, Severity, Type, Value, limits};

impl Checker<'_> {
    pub(super) fn table(&mut self, id: Id, row: &TypeName, rows: &Rows) -> Option<Constant> {
        let ty = self.type_of(row);
        let values = match (rows, &ty) {
            (_, Type::Unknown) => return None,
            (Rows::Sheet(_), Type::Record(record)) if self.written.sheets.contains_key(&id) => {
                self.sheet_rows(id, record, &self.written.sheets[&id])?
            }
            (Rows::Sheet(_), _) if self.declaration(id).is_damaged => return None,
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
            (Rows::Computed(written), _) => self.computed_rows(written, &ty)?,
        };
        if !self.written.is_computed(id) {
            self.row_names(id, row.span())?;
        }
        Some(Constant { ty: Type::list(ty, values.len(), true), value: Value::list(values), is_tunable: true })
    }

    fn computed_rows(&mut self, written: &ast::Expr, row: &Type) -> Option<Vec<Value>> {
        let (rows, list) = self.list(written, Some(&Type::list(row.clone(), 0, false)))?;
        let rows = self.fit(rows, &Type::list(row.clone(), list.capacity, list.exact));
        Some(self.work_out(&rows, "a table")?.parts().to_vec())
    }

    fn written_row(&mut self, id: Id, row: usize, written: &ast::Expr, ty: &Type) -> Option<Value> {
        let mut expr = self.expr_as(written, ty);
        let mut changed = self.changed_cells(id, row);
        if self.has_settings_inside_cells(id, row) {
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
        self.report_remarks(sheet)?;
        if sheet.rows.is_empty() {
            self.report(
                Diagnostic::warning("this sheet has no rows")
                    .at(sheet.headings[0].span, "they go under these headings"),
            );
        }
        // A default may call its row's formula, and that call should know the whole column the first time.
        for (position, field) in
            record.fields.iter().enumerate().filter(|(_, it)| matches!(it.ty.present(), Type::Formula(_)))
        {
            let has_later_default = record.fields[position + 1..].iter().any(|later| later.has_default);
            let Some(column) = sheet.fields[position].filter(|_| has_later_default) else { continue };
            for row in 0..sheet.rows.len() {
                if !sheet.rows[row][column].is_blank && !self.is_set(id, [row, position]) && !self.has_had_enough() {
                    self.cell(sheet, (row, column), &field.ty, &field.name);
                }
            }
        }
        let mut rows = Vec::with_capacity(sheet.rows.len());
        while let Some(cells) = sheet.rows.get(rows.len()) {
            self.afford(limits::WORK_TO_KEEP * sheet.fields.len(), cells[0].span)?;
            rows.push(self.sheet_row(record, sheet, (id, rows.len())));
        }
        rows.into_iter().collect()
    }

    /// Fails if any is an error, since it is then not known what the sheet's rows are.
    pub(super) fn report_remarks(&mut self, sheet: &Sheet) -> Option<()> {
        sheet.remarks.iter().for_each(|remark| self.report(remark.clone()));
        sheet.remarks.iter().all(|remark| remark.severity == Severity::Warning).then_some(())
    }

    fn sheet_row(&mut self, record: &Arc<RecordType>, sheet: &Sheet, (table, row): (Id, usize)) -> Option<Value> {
        let (id, changed) = (self.written.by_name[&record.name], self.changed_cells(table, row));
        let mut values = Vec::with_capacity(record.fields.len());
        let mut is_whole = true;
        for (position, field) in record.fields.iter().enumerate() {
            let is_blank =
                sheet.fields[position].is_none_or(|at| self.is_blank(&sheet.rows[row][at], record, position));
            let cell = sheet.fields[position].filter(|_| !(is_blank && field.has_default));
            let mut value = match (changed.iter().rfind(|(changed, _)| *changed == position), cell) {
                (Some((_, value)), _) => Some(value.clone()),
                (None, Some(column)) => self.field_cell(sheet, (row, column), field, is_blank).and_then(|value| {
                    let limit = self.limit(id, position, &field.ty)?;
                    let value = limit.respelt(value);
                    self.mention_named_rows(&limit, &value, sheet.rows[row][column].span);
                    self.admit(&limit, &value, sheet.rows[row][column].span).map(|()| value)
                }),
                (None, None) if is_whole => {
                    self.default(record, position, field.span).and_then(|default| match &default.body.kind {
                        Kind::Constant(value) => Some(value.clone()),
                        _ => {
                            self.run(&default.body, default.locals.len(), values.clone(), "a default that a table uses")
                        }
                    })
                }
                (None, None) => None,
            };
            value.iter_mut().for_each(|value| _ = self.change_inside_cell(table, [row, position], value));
            is_whole &= value.is_some();
            values.push(value.unwrap_or_default());
        }
        is_whole.then(|| Value::Record(record.clone(), Arc::new(values)))
    }
}
