//! Fills a chart from its sheet, matching rows and columns by their headings.

use std::sync::Arc;

use super::Checker;
use super::constants::Constant;
use crate::sheet::Cell;
use crate::syntax::ast::{Name, SheetName, TypeName};
use crate::{EnumType, Span, Type, Value, suggest};

impl Checker<'_> {
    pub(super) fn chart(&mut self, rows: &Name, columns: &Name, cell: &TypeName, name: &SheetName) -> Option<Constant> {
        let (down, across, ty) = (self.heading_enum(rows), self.heading_enum(columns), self.type_of(cell));
        let (down, across) = down.zip(across).filter(|_| !ty.is_unknown())?;
        let sheet = &self.written.sheets[&name.file.text];
        let corner = sheet.headings[0].span;
        let rows = self.match_headings(&down, "row", sheet.rows.iter().map(|row| &row[0]), corner);
        let columns = self.match_headings(&across, "column", sheet.headings.iter().skip(1), corner)?;

        let mut grid = Vec::new();
        for (row, row_name) in rows?.into_iter().zip(down.names()) {
            let mut values = Vec::new();
            for (column, column_name) in columns.iter().zip(across.names()) {
                let (cell, place) = (&sheet.rows[row][column + 1], format!("[{row_name}, {column_name}]"));
                values.extend(match cell.text.is_empty() && ty.as_list().is_none() {
                    true => self.error(format!("the cell `{place}` is blank"), cell.span, "a chart needs every cell"),
                    false => self.cell(cell, &ty, &place),
                });
            }
            grid.push(Value::list(values));
        }
        let ty = Type::list(Type::list(ty, across.values.len(), true), down.values.len(), true);
        (!self.body.is_broken).then(|| Constant { value: Value::list(grid), ty, is_tunable: true })
    }

    pub(super) fn heading_enum(&mut self, name: &Name) -> Option<Arc<EnumType>> {
        match self.named_type(name)? {
            Type::Enum(of) => Some(of),
            _ => self.error("a chart's rows and columns are named by enums", name.span, "this is not an enum"),
        }
    }

    /// Where each of the enum's values stands among the headings.
    fn match_headings<'c>(
        &mut self,
        of: &Arc<EnumType>,
        line: &str,
        headings: impl Iterator<Item = &'c Cell>,
        corner: Span,
    ) -> Option<Vec<usize>> {
        let mut found: Vec<Option<(usize, Span)>> = vec![None; of.values.len()];
        let mut all_known = true;
        for (position, heading) in headings.enumerate().filter(|(_, heading)| !heading.text.is_empty()) {
            let Some(value) = self.cell(heading, &Type::Enum(of.clone()), &format!("{line} heading")) else {
                all_known = false;
                continue;
            };
            if let Some((_, first)) = found[value.word() as usize].replace((position, heading.span)) {
                self.report_twice(&Name { text: heading.text.clone(), span: heading.span }, first);
            }
        }
        let missing: Vec<&str> =
            of.names().zip(&found).filter(|(_, found)| found.is_none()).map(|(name, _)| name).collect();
        if all_known && !missing.is_empty() {
            let label = format!("it needs a {line} for each value of `{}`", of.name);
            self.complain(format!("this chart has no {line} for {}", suggest::listed(missing)), corner, label);
        }
        found.into_iter().map(|found| found.map(|(position, _)| position)).collect()
    }
}
