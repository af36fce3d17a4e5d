//! A designer's spreadsheet as rows of cells, each of which knows where it stands in its file.

mod cell;
mod csv;

pub use cell::{plain_value, simplified};
pub use csv::read_csv;

use crate::Span;

#[derive(Debug)]
pub struct Sheet {
    pub headings: Vec<Cell>,
    /// No row is all blank, and each has one cell for each heading.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// Without the blanks at its ends.
    pub text: String,
    pub span: Span,
    /// How many places it lies past the last cell of a row that was written short, or 0.
    pub beyond: usize,
}

impl Sheet {
    pub fn column(&self, field: &str) -> Option<usize> {
        let field = simplified(field);
        self.headings.iter().position(|heading| simplified(&heading.text) == field)
    }
}
