//! A sheet made of values that were stored.

use std::collections::BTreeMap;

use super::marks::Marks;
use super::{Cell, Dialect, Format, Left, Shape, Sheet, Wanted};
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
    /// A message about any of its cells points at the name of its file, in the rules.
    pub fn stored(
        columns: &BTreeMap<String, Vec<Datum>>,
        shape: &Shape,
        left: &mut Left,
    ) -> Result<Sheet, &'static str> {
        let length = columns.values().next().ok_or("it has no columns")?.len();
        if columns.values().any(|column| column.len() != length) {
            return Err("its columns are not all of one length");
        }
        let room = left.rows.checked_sub(length).zip(left.cells.checked_sub(length * columns.len()));
        (left.rows, left.cells) = room.ok_or("it has more cells than a pack may have")?;
        let positions: BTreeMap<&str, usize> = columns.keys().map(String::as_str).zip(0..).collect();
        let fields: Vec<_> = shape.columns.iter().map(|wanted| positions.get(wanted.name).copied()).collect();
        let is_missing = |(wanted, at): (&Wanted, &Option<usize>)| wanted.is_required && at.is_none();
        let has_others = fields.iter().flatten().count() + usize::from(shape.rows.is_some()) != columns.len();
        if has_others || shape.columns.iter().zip(&fields).any(is_missing) {
            return Err("its columns are not those that the rules read");
        }
        let span = shape.sheet.file.span;
        let cell = |datum: &Datum| Cell { is_blank: *datum == Datum::Blank, ..Cell::new(&datum.text(), span) };
        Ok(Sheet {
            headings: columns.keys().map(|name| Cell::new(name, span)).collect(),
            rows: (0..length).map(|row| columns.values().map(|column| cell(&column[row])).collect()).collect(),
            fields,
            unused: Vec::new(),
            dialect: Dialect { separator: b',', format: Format::Text },
            marks: Marks::default(),
            remarks: Vec::new(),
            stored: Some(columns.values().cloned().collect()),
        })
    }
}
