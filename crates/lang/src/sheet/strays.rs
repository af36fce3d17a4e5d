//! Comments, rows that have strayed above the headings, and numbers that have lost their `%`.

use super::columns::{Column, Holds, Line};
use super::csv::Row;
use super::{Cell, notation, totals};
use crate::{Diagnostic, Value};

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
        (Some(_), Some(first)) if totals::is_summary_word(&first.text) => Ok(true),
        (Some((column, _)), Some(first)) if is_whole() => {
            Err(Diagnostic::error("this `#` could start a note, or leave out its whole row")
                .at(first.span, "to keep the row, take the `#` away")
                .at(row.cells[column.position].span, "to leave it out, start this cell with `# `"))
        }
        _ => Ok(true),
    }
}

/// Sorting a sheet together with its headings leaves some of its rows above them.
pub fn above(above: &[Row], columns: &[Column]) -> Vec<Diagnostic> {
    let wanted = || columns.iter().filter_map(|column| Some((column.position, column.wanted?)));
    let has_numbers = columns.iter().any(Column::is_number);
    let is_like_a_row = |row: &&Row| {
        let filled = || wanted().filter(|(at, _)| !row.text(*at).is_empty());
        let fits = wanted().all(|(at, wanted)| match row.text(at) {
            "" => !wanted.refuses_blank(),
            _ if row.cell(at).is_dash() => !wanted.is_required,
            text => !matches!(wanted.holds, Holds::Int | Holds::Float) || wanted.takes(text) == Some(true),
        });
        // A title is a text, and fits any column of texts.
        let has_value = filled().any(|(at, wanted)| wanted.takes(row.text(at)) == Some(true));
        matches!(is_comment(row, columns), Ok(false)) && fits && (has_value || (!has_numbers && filled().count() > 1))
    };
    let (title, advice) =
        ("this looks like a row, but it is above the headings", "move it below them, or start it with `# `");
    above.iter().filter(is_like_a_row).map(|row| Diagnostic::error(title).at(row.span(), advice)).collect()
}

/// A table's cells are held against their column, and a chart's against all the others.
pub fn lost_percent_signs(lines: &[Line], columns: &[Column], is_table: bool) -> Vec<Diagnostic> {
    let numbers = (0..columns.len()).filter(|at| columns[*at].may_have_percentages());
    let in_column = |at: usize| {
        let cells = lines.iter().map(move |line| &line.cells[at]);
        match columns[at].is_in_percent() {
            true => shares_under_a_percent_sign(&columns[at].heading, cells).into_iter().collect(),
            false => bare_among_percentages(cells),
        }
    };
    match is_table {
        true => numbers.flat_map(in_column).collect(),
        false => bare_among_percentages(lines.iter().flat_map(|line| numbers.clone().map(|at| &line.cells[at]))),
    }
}

/// Under `Crit %`, a `0.15` is 0.15% beside a `20`. With nothing over 1 in its column, it could as well be 15%.
fn shares_under_a_percent_sign<'c>(
    heading: &Cell,
    cells: impl Iterator<Item = &'c Cell> + Clone,
) -> Option<Diagnostic> {
    let plain = cells.filter(|cell| !cell.text.ends_with(['%', '％']));
    let mut plain = plain.filter_map(|it| Some((it, notation::least_size(&it.text)?)));
    let is_unsettled = plain.clone().all(|(_, size)| size <= 1.0);
    // Nobody writes an eighth of a percent as `1/8`, so that is in doubt whatever stands beside it.
    let is_doubtful =
        |(cell, size): &(&Cell, f64)| *size > 0.0 && *size < 1.0 && (is_unsettled || notation::is_fraction(&cell.text));
    let (cell, size) = plain.find(is_doubtful)?;
    let [small, large] = [size / 100.0, size].map(|share| format!("{}%", Value::Float(100.0 * share)));
    let title = format!("under `{}`, `{}` could be {small} or {large}", heading.text, cell.text);
    let advice =
        "write each number of this column with its `%`, or if they are shares, take the `%` out of the heading";
    Some(Diagnostic::error(title).at(cell.span, advice))
}

/// A `15` among `5%` and `20%` could be 15% or 1500%. A `2` among `50%` and `150%` can hardly be 2%.
fn bare_among_percentages<'c>(cells: impl Iterator<Item = &'c Cell> + Clone) -> Vec<Diagnostic> {
    let cells = cells.filter(|cell| notation::is_number(&cell.text));
    let size = |cell: &Cell| notation::least_size(&cell.text).unwrap_or(0.0);
    let is_negative = |cell: &Cell| cell.text.starts_with(['-', '−', '–']);
    let is_percentage = |cell: &&Cell| cell.text.ends_with(['%', '％']);
    let percentages = cells.clone().filter(is_percentage).map(size);
    let Some(most) = percentages.clone().reduce(f64::max) else { return Vec::new() };
    let least = percentages.filter(|size| *size > 0.0).fold(f64::INFINITY, f64::min);
    let is_doubtful = |size: f64| size >= 1.0 && (size >= 5.0 * most || (size > most && size / 100.0 >= least));
    let refusal = |cell: &Cell| {
        let (text, sign) = (super::shortened(&cell.text), if is_negative(cell) { "-" } else { "" });
        let scaled = crate::number_literal(&Value::Float(size(cell)), true);
        Diagnostic::error(format!("`{text}` has no %, but others like it do"))
            .at(cell.span, format!("write `{text}%` or `{sign}{scaled}`, whichever you mean"))
    };
    // Among percentages that are never negative, a -1 stands for "none", and is no percentage at all.
    let has_negatives = cells.clone().filter(is_percentage).any(is_negative);
    let bare =
        cells.filter(|cell| !is_percentage(cell) && (has_negatives || !is_negative(cell)) && is_doubtful(size(cell)));
    bare.take(crate::limits::MESSAGES).map(refusal).collect()
}
