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

    /// What a row is called in a result: its name, or else what it holds if that is short, or else its position.
    pub fn label(&self, row: usize) -> String {
        const LONGEST: usize = 60;
        let text = self.rows[row].to_string();
        let is_clear = !text.is_empty() && (self.has_names() || text.chars().count() <= LONGEST);
        if is_clear { text } else { format!("{}[{row}]", self.names.table) }
    }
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

    pub fn row_argument(&self, table: &Table, row: usize) -> Argument {
        let value = &table.rows[row];
        let is_line_up = matches!(value, Value::List(items) if items.iter().all(|it| self.row_equal_to(it).is_some()));
        let text = if table.has_names() || is_line_up { self.argument(value) } else { self.row_literal(table, row) };
        // Where a setting may move a row, it goes by what it is made of, and not by its position.
        match table.is_computed {
            true => Argument::written(&text),
            false => Argument::new(text, Given::Row { table: table.names.table.clone(), position: row }),
        }
    }
}
