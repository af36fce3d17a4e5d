//! Values written back as Tilt, for commands that a user can run and for numbers that go into a file.

use crate::syntax::{is_name, number_literal, text_literal};
use crate::{Program, Table, Type, Value};

impl Program {
    /// An expression that gives this value.
    pub fn literal(&self, value: &Value) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        match value {
            Value::Text(text) => text_literal(text),
            Value::Enum(of, _) => format!("{}.{value}", of.name),
            Value::List(items) => format!("[{}]", joined(items.iter().map(|item| self.literal(item)).collect())),
            Value::Formula(formula) => formula.text.to_string(),
            _ if value.is_optional() => value.present().map_or("none".into(), |value| self.literal(value)),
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
        let value = value.present().unwrap_or(value);
        let name = value.to_string();
        let is_words = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || " _-'".contains(letter));
        let is_named = match self.row_like(value) {
            Some((table, row)) => table.rows[row] == *value && self.is_meant_by(&name, table),
            None => matches!(value, Value::Enum(..)),
        };
        if is_named && is_words && !self.written().by_name.contains_key(&name) { name } else { self.literal(value) }
    }

    /// The row that it is, or else the first that has its name.
    fn row_like(&self, value: &Value) -> Option<(&Table, usize)> {
        let (Value::Record(record, _), name) = (value, value.name()?) else { return None };
        let mut tables = self.tables().iter().filter(|table| matches!(&table.item, Type::Record(own) if own == record));
        self.row_equal_to(value).or_else(|| tables.find_map(|table| Some((table, *table.names.named(name).first()?))))
    }

    /// Whether a bare name means a row of this table, and no other row. A computed table yields to the others.
    fn is_meant_by(&self, name: &str, table: &Table) -> bool {
        let mut rivals =
            self.tables().iter().filter(|it| !std::ptr::eq(*it, table) && it.is_computed <= table.is_computed);
        table.names.positions.contains_key(name) && rivals.all(|rival| rival.names.named(name).is_empty())
    }

    /// An expression that gives a table's row.
    pub(crate) fn row_literal(&self, table: &Table, row: usize) -> String {
        match table.names.names.get(row).filter(|name| table.names.positions.contains_key(*name)) {
            Some(name) if is_name(name) && !self.declares(name) && self.is_meant_by(name, table) => name.to_string(),
            Some(name) => format!("{}[{}]", table.names.table, text_literal(name)),
            None => format!("{}[{row}]", table.names.table),
        }
    }
}
