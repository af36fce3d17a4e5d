//! What the rules want of a sheet, and the sheet's columns and lines in the light of that.

use std::rc::Rc;

use super::cell::{is_unticked, truth};
use super::{Cell, notation};
use crate::Span;
use crate::spelling::simplified;
use crate::stored::Origin;
use crate::syntax::ast::{Name, SheetName};

pub struct Shape<'w> {
    /// The name of the record that a table's rows are.
    pub record: &'w str,
    pub columns: Vec<Wanted<'w>>,
    /// The headings of a chart's rows.
    pub rows: Option<Vec<&'w str>>,
    pub sheet: &'w SheetName,
    pub origin: Origin,
}

/// A field, or a value of a chart's enum.
pub struct Wanted<'w> {
    pub name: &'w str,
    pub span: Span,
    /// What its `from` says.
    pub column: Option<&'w Name>,
    pub holds: Holds<'w>,
    /// Whether it has no default.
    pub is_required: bool,
    /// Whether it may be `none`.
    pub is_optional: bool,
}

/// As much of a field's type as helps to tell a row from what is none.
#[derive(Clone, PartialEq)]
pub enum Holds<'w> {
    Int,
    Float,
    Bool,
    /// With its values.
    Enum(Rc<[&'w str]>),
    List(Box<Holds<'w>>),
    Text,
    /// The name of a row, which could be anything.
    Name,
    /// Dice or a formula.
    Other,
}

impl Holds<'_> {
    /// Whether a `-` can be nothing but a blank.
    fn has_no_dash(&self) -> bool {
        match self {
            Holds::List(item) => item.has_no_dash(),
            other => !matches!(other, Holds::Text | Holds::Name),
        }
    }
}

impl Wanted<'_> {
    pub fn heading(&self) -> &str {
        self.column.map_or(self.name, |column| &column.text)
    }

    /// Where it may be `none`, a `-` says so, whatever its default is.
    pub fn drops_dashes(&self) -> bool {
        self.holds.has_no_dash() && !self.is_optional
    }

    /// A blank is a list with no items.
    pub fn refuses_blank(&self) -> bool {
        self.is_required && !matches!(self.holds, Holds::List(_))
    }

    /// Whether a text is of its type, or `None` if nearly any is.
    pub fn takes(&self, text: &str) -> Option<bool> {
        match &self.holds {
            Holds::Int | Holds::Float => Some(notation::is_number(text)),
            Holds::Bool => Some(truth(text).is_some()),
            Holds::Enum(values) => {
                let text = simplified(text);
                Some(values.iter().any(|value| simplified(value) == text))
            }
            _ => None,
        }
    }
}

/// A column that has a heading.
pub struct Column<'w> {
    /// Among all the sheet's columns.
    pub position: usize,
    pub heading: Cell,
    pub wanted: Option<&'w Wanted<'w>>,
    /// Whether it is wanted, or holds the headings of a chart's rows.
    pub is_used: bool,
    /// Whether a `-` or an `N/A` in it is a blank.
    pub drops_dashes: bool,
}

impl Column<'_> {
    /// One of its cells, as the rules take it.
    pub fn read(&self, cell: Cell) -> Cell {
        if self.drops_dashes && cell.is_dash() { cell.blanked() } else { cell }
    }

    pub fn is_number(&self) -> bool {
        self.wanted.is_some_and(|wanted| matches!(wanted.holds, Holds::Int | Holds::Float))
    }

    pub fn may_have_percentages(&self) -> bool {
        self.wanted.is_some_and(|wanted| matches!(wanted.holds, Holds::Float | Holds::Other))
    }

    pub fn is_bool(&self) -> bool {
        self.wanted.is_some_and(|wanted| matches!(wanted.holds, Holds::Bool))
    }

    pub fn is_enum(&self) -> bool {
        self.wanted.is_some_and(|wanted| matches!(wanted.holds, Holds::Enum(_)))
    }

    /// Whether its heading says that its numbers are percentages, as `Crit %` does and `At 50% HP` does not.
    pub fn is_in_percent(&self) -> bool {
        let text = &self.heading.text;
        let is_a_unit = |(at, _)| !text[..at].trim_end().ends_with(|it: char| it.is_ascii_digit());
        self.wanted.is_some() && text.match_indices(['%', '％']).any(is_a_unit)
    }

    pub fn is_name(&self) -> bool {
        self.wanted.is_some_and(|wanted| wanted.name == "name")
    }
}

/// What stands in one line under the headings, which may or may not be one of the table's rows.
pub struct Line {
    /// One for each column that has a heading.
    pub cells: Vec<Cell>,
    /// As a spreadsheet numbers it.
    pub number: usize,
    /// The first thing that it has under no heading.
    pub margin: Option<Box<Cell>>,
    /// Whether a cell that is read holds a `-` or the like, which a label would not.
    pub has_dashes: bool,
}

impl Line {
    /// Its cells that are read and are not blank.
    pub fn filled<'l>(&'l self, columns: &'l [Column]) -> impl Iterator<Item = (&'l Column<'l>, &'l Cell)> {
        columns.iter().zip(&self.cells).filter(|(column, cell)| column.is_used && !cell.text.is_empty())
    }

    /// The places of those that are in columns of numbers.
    pub fn numbers(&self, columns: &[Column]) -> impl Iterator<Item = usize> {
        (0..columns.len()).filter(|at| columns[*at].is_number() && !self.cells[*at].text.is_empty())
    }

    pub fn has_no_words_but(&self, label: &Cell, columns: &[Column]) -> bool {
        self.filled(columns).all(|(_, cell)| cell.span == label.span || !cell.text.contains(char::is_alphabetic))
    }

    pub fn has_only_unticked_boxes(&self, columns: &[Column]) -> bool {
        self.filled(columns).all(|(column, cell)| column.is_bool() && is_unticked(&cell.text))
    }

    /// Whether it lacks a cell that every row needs.
    pub fn is_incomplete(&self, columns: &[Column]) -> bool {
        let mut cells = columns.iter().zip(&self.cells);
        cells.any(|(column, cell)| cell.text.is_empty() && column.wanted.is_some_and(Wanted::refuses_blank))
    }
}
