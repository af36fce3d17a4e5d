//! Values as a sheet spells them, for a field that stands in for a cell.

use crate::sheet::number::Habit;
use crate::{Program, Type, Value, sheet};

impl Program {
    /// What this text would be in a cell, if it can mean only one thing with no column around it.
    pub fn cell_value(&self, text: &str, ty: &Type) -> Option<Value> {
        match ty {
            _ if let Some(inner) = ty.inside() => match text.trim() {
                "" | "none" => ty.none(),
                text => self.cell_value(text, inner).map(|value| ty.holding(value)),
            },
            Type::List(list) => {
                let bare = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
                let items = sheet::items(bare.trim(), list, Habit::default()).ok()?;
                let items = items.into_iter().map(|item| self.cell_value(item, &list.item));
                Some(Value::List(items.collect::<Option<Vec<_>>>()?.into()))
            }
            Type::Record(record) if !record.is_dice() => {
                let tables = self.tables().iter().filter(|table| table.item == *ty && !table.is_computed);
                let mut rows = tables.filter_map(|table| Some(table.rows[table.names.meant_by(text.trim())?].clone()));
                rows.next().filter(|_| rows.next().is_none())
            }
            _ => sheet::value(text.trim(), ty, Habit::default()).ok(),
        }
    }

    /// As a cell would hold it, or as Tilt if no cell could.
    pub fn cell_text(&self, value: &Value, ty: &Type) -> String {
        let text = match value {
            Value::List(items) => items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "),
            _ => value.to_string(),
        };
        let is_faithful = !text.is_empty() && self.cell_value(&text, ty).as_ref() == Some(value);
        if is_faithful { text } else { self.argument(value) }
    }
}
