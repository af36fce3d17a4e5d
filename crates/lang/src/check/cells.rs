//! Reads a sheet's cell as a value of its field's type.

use super::Checker;
use crate::sheet::number::Habit;
use crate::sheet::{self, Misread, Sheet};
use crate::suggest::{self, counted};
use crate::{Diagnostic, Span, Type, Value, limits};

impl Checker<'_> {
    /// `name` is the cell's in a message.
    pub(super) fn cell(
        &mut self,
        sheet: &Sheet,
        (row, column): (usize, usize),
        ty: &Type,
        name: &str,
    ) -> Option<Value> {
        let cell = &sheet.rows[row][column];
        if let Some(stored) = &sheet.stored {
            return self.stored_cell(&stored[column][row], ty, cell.span);
        }
        let habit = sheet.habit(column, cell);
        if name == "name" && cell.is_date() {
            let advice = "if the spreadsheet changed it, format the cell as text, and type it again";
            self.report(Diagnostic::warning("this name is a date").at(cell.span, advice));
        }
        let items = match (cell.flaw(ty), ty.as_list()) {
            (Some(flaw), _) => Err(flaw),
            (None, None) => return self.cell_item(&cell.text, cell.span, (ty, habit), name),
            (None, Some(list)) => sheet::items(&cell.text, list, habit).map(|items| (list, items)),
        };
        let (list, items) = items.map_err(|it| self.complain(it.title.unwrap_or_default(), cell.span, it.hint)).ok()?;
        if !Type::list(list.item.clone(), items.len(), true).fits(ty) {
            let label = format!(
                "it takes {} {}, with commas between them",
                if list.exact { "exactly" } else { "up to" },
                list.capacity
            );
            return self.error(format!("this `{name}` has {}", counted(items.len(), "item")), cell.span, label);
        }
        self.afford(limits::WORK_TO_KEEP * (items.len() + 4), cell.span)?;
        let items = items.into_iter().map(|item| self.cell_item(item, cell.span, (&list.item, habit), name));
        items.collect::<Option<_>>().map(Value::list)
    }

    fn cell_item(&mut self, text: &str, span: Span, (ty, habit): (&Type, Habit), name: &str) -> Option<Value> {
        if text.is_empty() {
            let advice = "fill it in, or give the field a default; if this row is only a remark, start it with `# `";
            return self.error(format!("this `{name}` is blank"), span, advice);
        }
        let Misread { title, hint } = match ty {
            Type::Record(record) if !record.is_dice() => match self.loosely_named_row(text, ty, span) {
                Some(row) => return self.row_value(row, span).map(|row| row.value),
                None => {
                    self.afford(1, span)?;
                    let tables = self.tables_to_guess_from(Some(ty), span);
                    suggest::hint(text, tables.iter().flat_map(|(_, rows)| rows.names.iter().map(|name| &**name)))
                        .into()
                }
            },
            _ => match sheet::value(text, ty, habit) {
                Ok(value) => return Some(value),
                Err(misread) => misread,
            },
        };
        let text = sheet::shortened(text);
        self.error(title.unwrap_or_else(|| format!("`{name}` must be {}, not `{text}`", ty.described())), span, hint)
    }
}
