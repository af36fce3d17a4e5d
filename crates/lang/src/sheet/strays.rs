//! What people put in a sheet besides its rows: titles, comments and labels. None may pass for a row, nor a row for one.

use super::csv::Row;
use super::{Cell, Wanted, number};
use crate::Diagnostic;

/// A column that has a heading.
pub struct Column<'w> {
    /// Among all the sheet's columns.
    pub position: usize,
    pub heading: Cell,
    pub wanted: Option<&'w Wanted<'w>>,
    /// Whether it is wanted, or holds the headings of a chart's rows.
    pub is_used: bool,
}

impl Column<'_> {
    pub fn is_number(&self) -> bool {
        self.wanted.is_some_and(|wanted| wanted.is_number)
    }
}

/// Fails for a whole row whose `#` stands in a column that is not read, where it may as well start a note.
pub fn is_comment(row: &Row, columns: &[Column]) -> Result<bool, Diagnostic> {
    let used = || columns.iter().filter(|column| column.is_used);
    let own = used().map(|column| (column, row.text(column.position))).find(|(_, text)| !text.is_empty());
    let first = row.filled().next().filter(|first| first.text.starts_with("# ") || &*first.text == "#");
    let is_whole = || {
        let is_required = |column: &&Column| column.wanted.is_none_or(|wanted| wanted.is_required);
        used().filter(is_required).all(|column| !row.text(column.position).is_empty())
    };
    match (own, first) {
        (Some((_, text)), _) if text.starts_with("# ") => Ok(true),
        (_, None) => Ok(false),
        (Some((column, _)), Some(first)) if row.cells[column.position].span == first.span => {
            Ok(row.filled().count() == 1)
        }
        (Some((column, _)), Some(first)) if is_whole() => {
            Err(Diagnostic::error("this `#` could start a note, or leave out its whole row")
                .at(first.span, "to keep the row, take the `#` away")
                .at(row.cells[column.position].span, "to leave it out, start this cell with `# `"))
        }
        _ => Ok(true),
    }
}

/// Sorting a sheet together with its headings leaves some of its rows above them.
pub fn above(
    above: &[Row],
    below: &[Row],
    columns: &[Column],
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let wanted = || columns.iter().filter_map(|column| Some((column.position, column.wanted?)));
    let filled = |row: &Row| wanted().filter(|(at, _)| !row.text(*at).is_empty()).count();
    let is_like_a_row = |row: &&Row| {
        let fits = |(at, wanted): (usize, &Wanted)| match row.text(at) {
            "" => !wanted.is_required,
            text => !wanted.is_number || number::is_number(text),
        };
        let has_number = wanted().any(|(at, wanted)| wanted.is_number && !row.text(at).is_empty());
        let needs_number = wanted().any(|(_, wanted)| wanted.is_number);
        matches!(is_comment(row, columns), Ok(false))
            && wanted().all(fits)
            && if needs_number { has_number } else { filled(row) > 1 }
    };
    let fewest = below.iter().map(filled).min().unwrap_or(0);
    for row in above.iter().filter(is_like_a_row) {
        let (title, advice) =
            ("this looks like a row, but it is above the headings", "move it below them, or start it with `# `");
        if filled(row) >= fewest {
            return Err(Diagnostic::error(title).at(row.span(), advice));
        }
        warnings.push(Diagnostic::warning(title).at(row.span(), format!("it is left out; {advice}")));
    }
    Ok(())
}

/// A row with just one cell can be a section's label or a footnote, and pass for a row whose other cells have defaults.
pub fn label_among_rows(rows: &[Vec<Cell>], columns: &[Column]) -> Option<Diagnostic> {
    let used = || (0..columns.len()).filter(|at| columns[*at].is_used);
    let filled = |row: &Vec<Cell>| used().filter(|at| !row[*at].text.is_empty()).count();
    let lone = rows.iter().find(|row| filled(row) == 1).filter(|_| rows.iter().any(|row| filled(row) > 2))?;
    let advice = "it is read as a row; if it is one, fill in another cell, and if not, start it with `# `";
    let cell = used().map(|at| &lone[at]).find(|cell| !cell.text.is_empty())?;
    Some(Diagnostic::warning("this row may be a label or a remark").at(cell.span, advice))
}

/// A `15` among `5%` and `20%` would be 1500%.
pub fn lost_percent_sign<'c>(column: impl Iterator<Item = &'c Cell> + Clone) -> Option<Diagnostic> {
    let size = |cell: &Cell| number::readings(&cell.text).map(f64::abs).reduce(f64::min).unwrap_or(0.0);
    let most = column.clone().filter(|cell| cell.text.ends_with('%')).map(size).reduce(f64::max)?;
    let bare = column.into_iter().find(|cell| !cell.text.ends_with('%') && size(cell) >= (5.0 * most).max(1.0))?;
    let title = format!("`{}` has no %, but others like it do", bare.text);
    Some(
        Diagnostic::warning(title).at(bare.span, format!("it is read as {}%", crate::Value::Float(100.0 * size(bare)))),
    )
}
