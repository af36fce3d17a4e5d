//! A designer's spreadsheet as rows of cells, each of which knows where it stands in its file.
//!
//! A workbook's sheet is first written out as comma-separated text, so that one reader serves every format and a message
//! has a line to show. A JSON file's objects become rows too.

mod cell;
mod columns;
mod csv;
mod doubts;
mod first_release;
pub mod formula;
mod headings;
pub mod json;
mod layout;
mod lettered;
mod marks;
pub mod notation;
pub mod number;
mod stored;
mod strays;
mod totals;
mod unused;
pub mod workbook;

pub use cell::{Misread, error_code, items, plain_value, shortened, truth_like, value};
pub use columns::{Holds, Shape, Wanted};
pub use csv::{Dialect, Format};
pub use layout::{Left, lay_out};
pub use unused::unused_columns;

use self::marks::Marks;
use crate::stored::Datum;
use crate::{Diagnostic, Span};

/// Just the columns that have headings. A chart's first column holds its rows' headings.
#[derive(Debug)]
pub struct Sheet {
    pub headings: Vec<Cell>,
    /// Each has one cell for each heading.
    pub rows: Vec<Vec<Cell>>,
    /// For each field of a table's record, the position of its heading, if it has one.
    pub fields: Vec<Option<usize>>,
    /// The headings that no field takes, that the rules do not say are meant, and that no remark is about.
    unused: Vec<Box<str>>,
    pub dialect: Dialect,
    pub marks: Marks,
    /// Errors and warnings for the checker to report.
    pub remarks: Vec<Diagnostic>,
    /// If it was stored, each column's values, which stand in for its cells' text.
    pub stored: Option<Vec<Vec<Datum>>>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// Without the blanks at its ends.
    pub text: Box<str>,
    pub span: Span,
    /// How many places it lies past the last cell of a row that was written short, or 0.
    pub beyond: u16,
    /// Whether a workbook or a JSON file holds it as a number, a date, a list or the like, and not as text.
    pub is_typed: bool,
    /// Whether it has no value. JSON tells that from an empty text.
    pub is_blank: bool,
}

impl Cell {
    pub fn new(text: &str, span: Span) -> Cell {
        Cell { text: text.into(), span, beyond: 0, is_typed: false, is_blank: text.is_empty() }
    }
}

impl Sheet {
    /// How to read the numbers in one of a column's cells.
    pub fn habit(&self, column: usize, cell: &Cell) -> number::Habit {
        let separator = (self.dialect.format == Format::Text).then_some(self.dialect.separator);
        let mark = if cell.is_typed { Some('.') } else { self.marks.by_column[column] };
        let is_in_percent = self.marks.in_percent[column];
        number::Habit { mark, elsewhere: self.marks.common, separator, is_in_percent }
    }
}

/// Where a span starts in a sheet, such as "row 3, column B". The cell may lie `beyond` the end of a short row.
pub fn position(text: &str, dialect: Dialect, span: Span, beyond: usize) -> Option<String> {
    match dialect.format {
        Format::Json => json::position(text, span),
        _ => csv::position(text, dialect, span, beyond),
    }
}
