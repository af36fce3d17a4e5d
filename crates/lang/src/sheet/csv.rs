//! Splits text into rows of cells.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::Cell;
use crate::spelling::tidied;
use crate::suggest::grouped;
use crate::{Diagnostic, Span, limits};

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub separator: u8,
    pub format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Text,
    /// Written out as text, in which every text is in quotes, and nothing else is.
    Workbook,
    Json,
}

impl Dialect {
    pub fn is_workbook(self) -> bool {
        self.format == Format::Workbook
    }
}

pub struct Row {
    pub cells: Vec<Cell>,
    /// As a spreadsheet numbers it.
    pub number: usize,
    /// The first cell whose quotes do not match.
    pub misquoted: Option<Span>,
}

pub struct Rows<'t> {
    text: &'t str,
    span: Span,
    dialect: Dialect,
    reader: Reader,
    content: Vec<u8>,
    at: usize,
    number: usize,
}

/// The separator that Excel's `sep=` line names, and where the line ends.
pub fn declared_separator(text: &str) -> Option<(u8, usize)> {
    let line = text.split_inclusive('\n').next()?;
    let (word, rest) = line.trim_start_matches('"').split_at_checked(4)?;
    let (separator, rest) = rest.as_bytes().split_first()?;
    let is_bare = rest.iter().all(|byte| b"\"\r\n,;".contains(byte));
    let is_fit = separator.is_ascii() && !b"\"\r\n".contains(separator);
    (word.eq_ignore_ascii_case("sep=") && is_bare && is_fit).then_some((*separator, line.len()))
}

impl<'t> Rows<'t> {
    pub fn new(text: &'t str, span: Span, dialect: Dialect) -> Self {
        let reader = ReaderBuilder::new().delimiter(dialect.separator).build();
        let at = declared_separator(text).filter(|_| !dialect.is_workbook()).map_or(0, |(_, end)| end);
        Rows { text, span, dialect, reader, content: vec![0; 256], at, number: 1 }
    }

    /// Reads on to the end of a field. Gives the length of its content, and whether it ends its row.
    fn field(&mut self) -> Option<(usize, bool)> {
        let mut filled = 0;
        loop {
            let (result, read, written) =
                self.reader.read_field(&self.text.as_bytes()[self.at..], &mut self.content[filled..]);
            (self.at, filled) = (self.at + read, filled + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull => self.content.resize(2 * self.content.len(), 0),
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => return Some((filled, record_end)),
            }
        }
    }

    fn row(&mut self) -> Option<Result<Row, Diagnostic>> {
        let mut row = Row { cells: Vec::new(), number: 0, misquoted: None };
        loop {
            let start = self.at;
            let (filled, ends_row) = self.field()?;
            let raw = &self.text[start..self.at - usize::from(!ends_row)];
            // The line ends before a row's first cell are the rest of the last row's, and those of empty rows.
            let breaks = if row.cells.is_empty() { raw.len() - raw.trim_start_matches(['\r', '\n']).len() } else { 0 };
            self.number += raw[..breaks].matches('\n').count();
            let (start, raw) = (start + breaks, &raw[breaks..]);
            let trimmed = raw.trim();
            let lead = if trimmed.is_empty() { 0 } else { raw.len() - raw.trim_start().len() };
            let span = self.span.part(start + lead, start + lead + trimmed.len());
            let is_quoted = trimmed.starts_with('"');
            let inner = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            if is_quoted && inner.is_none_or(|inner| inner.split("\"\"").any(|part| part.contains('"'))) {
                if trimmed.contains('\n') {
                    return Some(Err(misquoted(span)));
                }
                row.misquoted.get_or_insert(span);
            }
            // A ditto mark with no quotes of its own opens a cell that the next one closes, and the rows between vanish.
            let separator = char::from(self.dialect.separator);
            let is_between_dittos = |inner: &str| {
                let (start, end) = (inner.trim_start_matches([' ', '\r']), inner.trim_end_matches(' '));
                start.starts_with([separator, '\n']) && end.ends_with([separator, '\n']) && inner.contains(separator)
            };
            if !self.dialect.is_workbook()
                && inner.is_some_and(|inner| inner.contains('\n') && is_between_dittos(inner))
            {
                return Some(Err(misquoted(span)));
            } else if filled > limits::CELL {
                return Some(Err(too_long(span)));
            }
            // The reader leaves the quotes on a cell that has a blank before them.
            let content = match inner.filter(|_| lead > 0) {
                Some(inner) => inner.replace("\"\"", "\"").into(),
                None => String::from_utf8_lossy(&self.content[..filled]),
            };
            row.cells.push(Cell {
                is_typed: self.dialect.is_workbook() && !is_quoted,
                ..Cell::new(&tidied(&content), span)
            });
            if row.cells.len() > limits::COLUMNS {
                let label = format!("the limit is {} columns", grouped(limits::COLUMNS as u64));
                return Some(Err(Diagnostic::error("this row is too long").at(span, label)));
            }
            if ends_row {
                row.number = self.number;
                self.number += usize::from(raw.ends_with('\n'));
                return Some(Ok(row));
            }
        }
    }
}

/// Leaves out the rows that are all blank.
impl Iterator for Rows<'_> {
    type Item = Result<Row, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        std::iter::from_fn(|| self.row()).find(|row| !row.as_ref().is_ok_and(|row| row.filled().next().is_none()))
    }
}

impl Row {
    pub fn filled(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| !cell.text.is_empty())
    }

    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn span(&self) -> Span {
        self.cells[0].span.to(self.cells[self.cells.len() - 1].span)
    }

    /// A blank stands in for a cell that a short row lacks.
    pub fn cell(&self, column: usize) -> Cell {
        self.cells.get(column).cloned().unwrap_or_else(|| {
            let (whole, beyond) = (self.span(), (column + 1 - self.cells.len()) as u16);
            Cell { beyond, ..Cell::new("", Span { start: whole.end, ..whole }) }
        })
    }
}

pub fn too_long(cell: Span) -> Diagnostic {
    Diagnostic::error("this cell is too long").at(cell, format!("the limit is {} KB", limits::CELL >> 10))
}

pub fn misquoted(span: Span) -> Diagnostic {
    let label = "a quoted cell starts and ends with \", has no blank before it, and has each \" inside it doubled";
    Diagnostic::error("this cell's quotes do not match").at(span, label)
}

/// Where a span starts as a spreadsheet would say it, such as "row 3, column B". One that is not just a cell has only a row.
pub fn position(text: &str, dialect: Dialect, span: Span, beyond: usize) -> Option<String> {
    let mut rows = Rows::new(text, Span::default(), dialect);
    let Some(row) = std::iter::from_fn(|| rows.row()?.ok()).find(|row| row.span().end >= span.start) else {
        return (!text.is_empty()).then(|| format!("row {}", rows.number));
    };
    let column = row.cells.iter().position(|cell| cell.span.start <= span.start && span.end <= cell.span.end);
    let is_past_the_end = |column: &usize| span.start == span.end && !row.cells[*column].text.is_empty();
    Some(match column.filter(|column| beyond > 0 || !is_past_the_end(column)) {
        Some(column) => format!("row {}, column {}", row.number, letters(column + beyond)),
        None => format!("row {}", row.number),
    })
}

pub fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}
