//! Values written back as Tilt, for commands that a user can run and for numbers that go into a file.

use crate::syntax::{is_name, number_literal, text_literal};
use crate::{Program, Table, Value};

impl Program {
    /// An expression that gives this value.
    pub fn literal(&self, value: &Value) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        match value {
            Value::Text(text) => text_literal(text),
            Value::Enum(of, _) => format!("{}.{value}", of.name),
            Value::List(items) => format!("[{}]", joined(items.iter().map(|item| self.literal(item)).collect())),
            Value::Record(record, fields) if !record.is_dice() => {
                let row = self.row_like(value);
                let differs = |at: usize| row.is_none_or(|(table, row)| table.rows[row].parts()[at] != fields[at]);
                // A `with` must also name each field that it would otherwise leave behind.
                let default = |at| self.scope().default_of(*self.written().by_name.get(&record.name)?, at);
                let is_named = |at: usize| differs(at) || default(at).is_some_and(|it| it.reads_argument(differs));
                let changed = record.names().zip(fields.iter()).enumerate().filter(|(at, _)| is_named(*at));
                let changed =
                    joined(changed.map(|(_, (name, field))| format!("{name}: {}", self.literal(field))).collect());
                match row {
                    Some((table, row)) if changed.is_empty() => self.row_literal(table, row),
                    Some((table, row)) => format!("{}.with({changed})", self.row_literal(table, row)),
                    None => format!("{}({changed})", record.name),
                }
            }
            _ => number_literal(value, false),
        }
    }

    /// The same as a battle's argument, whose type is known, so that a row or an enum's value needs only its name.
    pub fn argument(&self, value: &Value) -> String {
        let name = value.to_string();
        let is_words = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || " _-'".contains(letter));
        let is_named = match self.row_like(value) {
            Some((table, row)) => table.rows[row] == *value && self.tables_with_row(&name) == 1,
            None => matches!(value, Value::Enum(..)),
        };
        if is_named && is_words && !self.written().by_name.contains_key(&name) { name } else { self.literal(value) }
    }

    /// The row that has this record's name.
    fn row_like(&self, value: &Value) -> Option<(&Table, usize)> {
        let Value::Record(record, fields) = value else { return None };
        let Value::Text(name) = &fields[record.name_field()?] else { return None };
        let tables = self.tables().iter().filter(|table| table.record == *record);
        let rows: Vec<_> = tables.filter_map(|table| Some((table, *table.names.positions.get(name)?))).collect();
        rows.iter().find(|(table, row)| table.rows[*row] == *value).or(rows.first()).copied()
    }

    fn tables_with_row(&self, name: &str) -> usize {
        self.tables().iter().filter(|table| table.names.positions.contains_key(name)).count()
    }

    /// An expression that gives a table's row.
    pub(crate) fn row_literal(&self, table: &Table, row: usize) -> String {
        let name = &table.names.names[row];
        if is_name(name) && self.tables_with_row(name) == 1 && !self.declares(name) {
            name.to_string()
        } else {
            format!("{}[{}]", table.names.table, text_literal(name))
        }
    }
}
