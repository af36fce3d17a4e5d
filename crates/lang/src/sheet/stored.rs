//! A sheet made of values that were stored.

use std::collections::BTreeMap;

use super::marks::Marks;
use super::{Cell, Dialect, Left, Sheet};
use crate::Span;
use crate::stored::Datum;

impl Datum {
    fn text(&self) -> String {
        match self {
            Datum::Blank => String::new(),
            Datum::Bool(truth) => truth.to_string(),
            Datum::Int(number) => number.to_string(),
            Datum::Float(number) => number.to_string(),
            Datum::Text(text) => text.clone(),
            Datum::List(items) => format!("[{}]", items.iter().map(Datum::text).collect::<Vec<_>>().join(", ")),
        }
    }
}

impl Sheet {
    /// A message about any of its cells points at `span`.
    pub fn stored(columns: &BTreeMap<String, Vec<Datum>>, span: Span, left: &mut Left) -> Result<Sheet, &'static str> {
        let length = columns.values().next().ok_or("it has no columns")?.len();
        if columns.values().any(|column| column.len() != length) {
            return Err("its columns are not all of one length");
        }
        let room = left.rows.checked_sub(length).zip(left.cells.checked_sub(length * columns.len()));
        (left.rows, left.cells) = room.ok_or("it has more cells than a pack may have")?;
        let cell = |text: String| Cell { text: text.into(), span, beyond: 0, is_typed: false };
        Ok(Sheet {
            headings: columns.keys().cloned().map(cell).collect(),
            rows: (0..length).map(|row| columns.values().map(|column| cell(column[row].text())).collect()).collect(),
            dialect: Dialect { separator: b',', is_workbook: false },
            marks: Marks::default(),
            remarks: Vec::new(),
            stored: Some(columns.values().cloned().collect()),
        })
    }
}
