//! A pack's tables, and the way back from a value to the row that it is.

use std::sync::Arc;

use crate::tree::RowNames;
use crate::{Argument, Given, Program, Type, Value};

#[derive(Clone, Debug)]
pub struct Table {
    /// With none in it, if its rows have no names.
    pub names: Arc<RowNames>,
    /// The type of a row.
    pub item: Type,
    pub rows: Vec<Value>,
    /// Whether its rows are worked out, often from those of other tables, whose names then come first.
    pub is_computed: bool,
}

impl Table {
    pub fn has_names(&self) -> bool {
        !self.names.names.is_empty()
    }

    /// Whether its rows are records or lists that an argument of this type can take. A list with no room takes any length.
    pub fn can_fill(&self, ty: &Type) -> bool {
        let is_fit = match (self.item.as_list(), ty.as_list()) {
            (Some(own), Some(wanted)) if wanted.capacity == 0 => own.item == wanted.item,
            (Some(own), Some(wanted)) => own.item == wanted.item && self.item.fits(ty),
            _ => self.item == *ty && matches!(ty, Type::Record(record) if record.has_own_fields()),
        };
        is_fit && !self.rows.is_empty()
    }

    /// What a row is called in a result, so that it can be told from the others, and known in another version of the pack.
    pub fn label(&self, row: usize) -> String {
        let (value, place) = (&self.rows[row], format!("{}[{row}]", self.names.table));
        match self.names.names.get(row) {
            Some(name) if self.names.positions.contains_key(name) && !name.is_empty() => name.to_string(),
            Some(name) if !name.is_empty() => format!("{name} ({place})"),
            None if is_line_up(value) || value.parts().is_empty() => value.to_string(),
            _ => place,
        }
    }
}

fn is_line_up(value: &Value) -> bool {
    matches!(value, Value::List(items) if items.iter().all(|item| item.name().is_some()))
}

/// The position among `rows` of this very record, which is looked for by its name.
pub(crate) fn position_of(record: &Value, names: &RowNames, rows: &[Value]) -> Option<usize> {
    names.named(record.name()?).iter().copied().find(|row| rows.get(*row) == Some(record))
}

impl Value {
    /// A record's `name`.
    pub fn name(&self) -> Option<&Arc<str>> {
        let Value::Record(record, fields) = self else { return None };
        if let Value::Text(name) = &fields[record.name_field()?] { Some(name) } else { None }
    }
}

impl Program {
    /// Those whose rows have names.
    pub fn tables(&self) -> &[Table] {
        let all = self.all_tables();
        &all[..all.partition_point(Table::has_names)]
    }

    /// The named row that is this very record.
    pub fn row_equal_to(&self, record: &Value) -> Option<(&Table, usize)> {
        self.tables().iter().find_map(|table| Some((table, position_of(record, &table.names, &table.rows)?)))
    }

    /// The same, as a request.
    pub fn row_of(&self, record: &Value) -> Option<Given> {
        self.row_equal_to(record).map(|(table, position)| Given::Row { table: table.names.table.clone(), position })
    }

    /// A value as a request, in which a row or a list of rows follows whatever a setting does to them.
    pub fn following_argument(&self, value: &Value) -> Argument {
        fn given(program: &Program, value: &Value) -> Given {
            match value {
                Value::List(items) => Given::List(items.iter().map(|item| given(program, item)).collect()),
                _ => value.present().and_then(|row| program.row_of(row)).unwrap_or_else(|| Given::fixed(value)),
            }
        }
        let unnamed = || {
            let mut tables = self.all_tables().iter().filter(|_| matches!(value, Value::Record(..)));
            tables.find_map(|table| Some((table, table.rows.iter().position(|row| row == value)?)))
        };
        match self.row_equal_to(value).or_else(unnamed) {
            Some((table, row)) => self.row_argument(table, row),
            None => Argument::new(self.argument(value), given(self, value)),
        }
    }

    pub fn row_argument(&self, table: &Table, row: usize) -> Argument {
        let value = &table.rows[row];
        let is_of_rows = is_line_up(value) && value.parts().iter().all(|item| self.row_equal_to(item).is_some());
        let is_its_own = self.row_equal_to(value).is_some_and(|(own, at)| std::ptr::eq(own, table) && at == row);
        let text = if is_its_own || is_of_rows { self.argument(value) } else { self.row_literal(table, row) };
        // Where a setting may move a row, it goes by what it is made of, and not by its position.
        match table.is_computed {
            true => Argument::written(&text),
            false => Argument::new(text, Given::Row { table: table.names.table.clone(), position: row }),
        }
    }
}
