//! A designer's spreadsheet as rows of cells, each of which knows where it stands in its file.
//!
//! A workbook's sheet is first written out as comma-separated text, so that one reader serves every format and a message
//! has a line to show.

mod cell;
mod columns;
mod csv;
mod doubts;
mod first_release;
mod layout;
mod marks;
pub mod number;
mod stored;
mod strays;
mod totals;
#[cfg(feature = "workbooks")]
pub mod workbook;

pub use cell::{Misread, error_code, items, plain_value, shortened, truth_like, value};
pub use columns::{Holds, Shape, Wanted};
pub use csv::{Dialect, position};
pub use layout::{Left, lay_out};

use rustc_hash::FxHashMap;

use self::marks::Marks;
use crate::spelling::simplified;
use crate::stored::Datum;
use crate::{Diagnostic, Span};

/// Just the columns that have headings. A chart's first column holds its rows' headings.
#[derive(Debug)]
pub struct Sheet {
    pub headings: Vec<Cell>,
    /// Each has one cell for each heading.
    pub rows: Vec<Vec<Cell>>,
    pub dialect: Dialect,
    pub marks: Marks,
    /// Errors and warnings for the checker to report, once it has found the columns to be right.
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
    /// Whether a workbook holds it as a number, a date or the like, and not as text.
    pub is_typed: bool,
}

impl Sheet {
    pub fn column(&self, field: &str) -> Option<usize> {
        self.columns([field])[0]
    }

    /// The first column that has each of these headings, as it is spelt or else in any case or spacing.
    pub fn columns<'f>(&self, fields: impl IntoIterator<Item = &'f str>) -> Vec<Option<usize>> {
        let headings = || self.headings.iter().enumerate().rev();
        let exact: FxHashMap<&str, usize> = headings().map(|(at, heading)| (&*heading.text, at)).collect();
        let alike: FxHashMap<String, usize> = headings().map(|(at, heading)| (simplified(&heading.text), at)).collect();
        fields.into_iter().map(|field| exact.get(field).or_else(|| alike.get(&simplified(field))).copied()).collect()
    }

    /// How to read the numbers in one of a column's cells.
    pub fn habit(&self, column: usize, cell: &Cell) -> number::Habit {
        let separator = (!self.dialect.is_workbook).then_some(self.dialect.separator);
        let mark = if cell.is_typed { Some('.') } else { self.marks.by_column[column] };
        number::Habit { mark, elsewhere: self.marks.common, separator }
    }
}
