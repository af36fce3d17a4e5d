//! Fills a chart from its sheet, matching rows and columns by their headings.

use std::sync::Arc;

use super::constants::Constant;
use super::{Checker, Id};
use crate::sheet::{Cell, plain_value};
use crate::syntax::ast::{Name, TypeName};
use crate::{Diagnostic, EnumType, Span, Type, Value, suggest};

impl Checker<'_> {
    pub(super) fn chart(&mut self, id: Id, rows: &Name, columns: &Name, cell: &TypeName) -> Option<Constant> {
        let (down, across, ty) = (self.heading_enum(rows), self.heading_enum(columns), self.type_of(cell));
        let (down, across) = down.zip(across).filter(|_| !ty.is_unknown())?;
        let sheet = self.written.sheets.get(&id)?;
        self.report_remarks(sheet)?;
        let corner = sheet.headings[0].span;
        let rows = self.match_headings(&down, "row", sheet.rows.iter().map(|row| &row[0]), corner);
        let columns = self.match_headings(&across, "column", sheet.headings.iter().skip(1), corner)?;

        let mut grid = Vec::new();
        for (row, row_name) in rows?.into_iter().zip(down.names()) {
            let mut values = Vec::new();
            for (column, column_name) in columns.iter().zip(across.names()) {
                if self.has_had_enough() {
                    return None;
                }
                let (cell, place) = (&sheet.rows[row][column + 1], format!("[{row_name}, {column_name}]"));
                values.extend(match cell.text.is_empty() && ty.as_list().is_none() && ty.inside().is_none() {
                    true => self.error(format!("the cell `{place}` is blank"), cell.span, "a chart needs every cell"),
                    false => self.cell(sheet, (row, column + 1), &ty, &place),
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
        let mut unknown = Vec::new();
        for (position, heading) in
            headings.enumerate().filter(|(_, it)| !it.text.is_empty() && !it.text.starts_with("# "))
        {
            if self.has_had_enough() || unknown.len() > crate::limits::MISTAKES {
                break;
            }
            match plain_value(&heading.text, &Type::Enum(of.clone())) {
                Ok(value) => {
                    self.mention_cell(heading, &value);
                    if let Some((_, first)) = found[value.word() as usize].replace((position, heading.span)) {
                        self.report_twice(&Name { text: heading.text.to_string(), span: heading.span }, first);
                    }
                }
                Err(hint) => unknown.push((heading, hint)),
            }
        }
        let missing: Vec<&str> =
            of.names().zip(&found).filter(|(_, found)| found.is_none()).map(|(name, _)| name).collect();
        for (heading, hint) in &unknown {
            let title = format!("the {line} `{}` is no value of `{}`", heading.text, of.name);
            self.report(match missing.is_empty() {
                true => Diagnostic::warning(title).at(heading.span, "it is left out; start it with `# ` to say so"),
                false => Diagnostic::error(title).at(heading.span, hint),
            });
        }
        if unknown.is_empty() && !missing.is_empty() {
            let label = format!("it needs a {line} for each value of `{}`", of.name);
            self.complain(format!("this chart has no {line} for {}", suggest::listed(missing)), corner, label);
        }
        found.into_iter().map(|found| found.map(|(position, _)| position)).collect()
    }
}
