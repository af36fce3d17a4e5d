//! Fills a table from its sheet, or from the rows written in place.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::constants::Constant;
use super::{Checker, Id};
use crate::sheet::{Cell, Sheet};
use crate::spelling::{folded, simplified};
use crate::suggest;
use crate::syntax::ast::{self, Name, Rows, TypeName};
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
        let columns = self.match_columns(record, sheet)?;
        self.report_remarks(sheet)?;
        if sheet.rows.is_empty() {
            self.report(
                Diagnostic::warning("this sheet has no rows")
                    .at(sheet.headings[0].span, "they go under these headings"),
            );
        }
        let mut rows = Vec::with_capacity(sheet.rows.len());
        while let Some(cells) = sheet.rows.get(rows.len()) {
            self.afford(limits::WORK_TO_KEEP * columns.len(), cells[0].span)?;
            rows.push(self.sheet_row(record, &columns, sheet, (id, rows.len())));
        }
        rows.into_iter().collect()
    }

    /// Fails if any is an error, since it is then not known what the sheet's rows are.
    pub(super) fn report_remarks(&mut self, sheet: &Sheet) -> Option<()> {
        sheet.remarks.iter().for_each(|remark| self.report(remark.clone()));
        sheet.remarks.iter().all(|remark| remark.severity == Severity::Warning).then_some(())
    }

    /// The column of each field, if it has one.
    fn match_columns(&mut self, record: &RecordType, sheet: &Sheet) -> Option<Vec<Option<usize>>> {
        let columns = sheet.columns(record.names());
        let mut missing: Vec<&str> =
            record.names().zip(&columns).filter(|(_, column)| column.is_none()).map(|(name, _)| name).collect();
        let taken: FxHashMap<String, usize> =
            columns.iter().flatten().map(|at| (simplified(&sheet.headings[*at].text), *at)).collect();
        let unmatched = sheet.headings.iter().enumerate().filter(|(column, _)| !columns.contains(&Some(*column)));
        for (_, Cell { text, span, .. }) in unmatched {
            let title = format!("the column `{text}` matches no field of `{}`", record.name);
            if self.has_had_enough() {
                return None;
            } else if let Some(&first) = taken.get(&simplified(text)) {
                self.report_twice(&Name { text: text.to_string(), span: *span }, sheet.headings[first].span);
            } else if text.starts_with("# ") || &**text == "#" {
                // The designer has said that it is not for the rules.
            } else if let Some(meant) = meant_by(text, &missing) {
                self.complain(title, *span, format!("did you mean `{meant}`? If not, start it with `# `"));
                missing.retain(|field| *field != meant);
            } else {
                let warning = Diagnostic::warning(title).at(*span, "it is left out; start it with `# ` to say so");
                let defaulted = format!("the sheet has no column for {}", suggest::listed(missing.iter().copied()));
                self.report(if missing.is_empty() { warning } else { warning.note(defaulted) });
            }
        }
        for field in record.fields.iter().filter(|field| !field.has_default && missing.contains(&field.name.as_str())) {
            let headings = sheet.headings[0].span.to(sheet.headings[sheet.headings.len() - 1].span);
            let diagnostic = Diagnostic::error(format!("this sheet has no column `{}`", field.name));
            let is_its = |heading: &&Cell| simplified(heading.text.trim_start_matches('#')) == simplified(&field.name);
            let diagnostic = match sheet.headings.iter().find(is_its) {
                Some(heading) => diagnostic.at(heading.span, "take the `#` away, which leaves this column out"),
                None => diagnostic.at(headings, "add the column"),
            };
            self.report(diagnostic.at(field.span, "or give this field a default"));
        }
        (!self.body.is_broken).then_some(columns)
    }

    fn sheet_row(
        &mut self,
        record: &Arc<RecordType>,
        columns: &[Option<usize>],
        sheet: &Sheet,
        (table, row): (Id, usize),
    ) -> Option<Value> {
        let (id, changed) = (self.written.by_name[&record.name], self.changed_cells(table, row));
        let mut values = Vec::with_capacity(columns.len());
        let mut is_whole = true;
        for (position, field) in record.fields.iter().enumerate() {
            let cell =
                columns[position].filter(|column| !(sheet.rows[row][*column].text.is_empty() && field.has_default));
            let mut value = match (changed.iter().rfind(|(changed, _)| *changed == position), cell) {
                (Some((_, value)), _) => Some(value.clone()),
                (None, Some(column)) => self.cell(sheet, (row, column), &field.ty, &field.name).and_then(|value| {
                    let limit = self.limit(id, position, &field.ty)?;
                    let value = limit.respelt(value);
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

/// The field that a heading is a slip for, or that it names along with a unit or the like, as `HP (max)` does.
fn meant_by<'f>(heading: &str, fields: &[&'f str]) -> Option<&'f str> {
    let simple: Vec<String> = fields.iter().map(|field| simplified(field)).collect();
    let bare = folded(heading.split(['(', '[', '/']).next().unwrap_or_default());
    let bare: String = bare.chars().filter(|letter| letter.is_alphanumeric()).collect();
    let near = suggest::nearest(&simplified(heading), simple.iter().map(String::as_str)).unwrap_or(&bare);
    simple.iter().position(|field| field == near).map(|at| fields[at])
}
