//! The decimal marks that a sheet's numbers show, and the percent signs that its headings do.

use super::columns::Column;
use super::{Cell, number};
use crate::Diagnostic;

#[derive(Debug, Default)]
pub struct Marks {
    pub by_column: Vec<Option<char>>,
    /// The one that all those agree on.
    pub common: Option<char>,
    /// Whether a number such as `1,200` depends on them.
    pub are_needed: bool,
    /// For each column, whether its heading has the `%` of its numbers.
    pub in_percent: Vec<bool>,
}

impl Marks {
    pub fn of(rows: &[Vec<Cell>], columns: &[Column]) -> Result<Marks, Diagnostic> {
        let (mut by_column, mut are_needed) = (vec![None; columns.len()], false);
        for (at, _) in columns.iter().enumerate().filter(|(_, column)| column.is_number()) {
            let marked =
                rows.iter().map(|row| &row[at]).filter(|cell| !cell.is_typed && cell.text.contains(['.', ',']));
            let mut shown = marked.filter_map(|cell| {
                let mark = number::mark_shown(&cell.text);
                are_needed |= mark.is_none();
                Some((cell, mark?))
            });
            let Some((first, mark)) = shown.next() else { continue };
            if let Some((other, _)) = shown.find(|(_, other)| *other != mark) {
                return Err(Diagnostic::error("this column marks its fractions in two ways")
                    .at(other.span, "write them all alike")
                    .at(first.span, format!("here the decimal mark is `{mark}`")));
            }
            by_column[at] = Some(mark);
        }
        let shown = || by_column.iter().flatten().copied();
        let common = shown().next().filter(|first| shown().all(|mark| mark == *first));
        Ok(Marks { by_column, common, are_needed, in_percent: columns.iter().map(Column::is_in_percent).collect() })
    }
}
