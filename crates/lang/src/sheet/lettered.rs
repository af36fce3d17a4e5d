//! A sheet with no headings, whose fields name their columns by letter.

use super::Cell;
use super::columns::{Holds, Shape, Wanted};
use super::csv::{Row, letters};
use crate::spelling::unpunctuated;
use crate::{Diagnostic, Span};

impl Wanted<'_> {
    /// The position of the column that its `from` names, if that could be a letter, from `A` to `ZZ`.
    pub fn letter(&self) -> Option<usize> {
        let text = &self.column?.text;
        let are_letters = (1..=2).contains(&text.len()) && text.bytes().all(|letter| letter.is_ascii_uppercase());
        are_letters.then(|| text.bytes().fold(0, |so_far, letter| 26 * so_far + usize::from(letter - b'A' + 1)) - 1)
    }
}

impl Shape<'_> {
    fn lettered(&self) -> impl Iterator<Item = (usize, &Wanted<'_>)> + Clone {
        self.columns.iter().filter_map(|wanted| Some((wanted.letter()?, wanted)))
    }

    /// Whether its letters are all that it needs to find its columns.
    pub fn may_go_by_letters(&self) -> bool {
        let needs_heading = |it: &Wanted| it.letter().is_none() && (it.is_required || it.column.is_some());
        self.lettered().next().is_some() && !self.columns.iter().any(needs_heading)
    }

    /// Whether one of these rows names a field that has no letter. Or its letters may be headings after all, as `M`, `T` and
    /// `HP` can be, though one alone could well be a row's own.
    pub fn has_headings(&self, top: &[Row]) -> bool {
        let spellings = self.spellings();
        let is_named =
            |cell: &Cell| spellings.fields_for(&cell.text).iter().any(|(at, _)| self.columns[*at].letter().is_none());
        if top.iter().any(|row| row.filled().any(is_named)) {
            return true;
        }
        let has_all = |row: &Row| {
            self.lettered().all(|(_, it)| row.filled().any(|cell| cell.text.eq_ignore_ascii_case(it.heading())))
        };
        top.iter().take(if self.lettered().count() > 1 { top.len() } else { 1 }).any(has_all)
    }

    /// How many of these rows' cells are of their fields' types, which tells the separator. So does splitting all rows alike.
    pub fn cells_that_fit(&self, top: &[Row]) -> usize {
        let fits = |text: &str, wanted: &Wanted| !text.is_empty() && wanted.takes(text) != Some(false);
        let is_split = |row: &Row| usize::from(row.cells.len() > 1 && row.cells.len() == top[0].cells.len());
        let points =
            |row: &Row| self.lettered().filter(|(at, wanted)| fits(row.text(*at), wanted)).count() + 2 * is_split(row);
        top.iter().map(points).sum()
    }

    /// Whether a row has the fields' own names in their columns.
    pub fn is_row_of_names(&self, row: &Row) -> bool {
        self.lettered().all(|(at, wanted)| unpunctuated(row.text(at)) == unpunctuated(wanted.name))
    }

    /// Its first row, if that has words in every column of numbers.
    pub fn doubtful_first_row(&self, row: &Row) -> Option<Diagnostic> {
        let mut numbers = self.lettered().filter(|(_, it)| matches!(it.holds, Holds::Int | Holds::Float)).peekable();
        let has_words = |(at, it): (usize, &Wanted)| {
            row.text(at).starts_with(char::is_alphabetic)
                && !row.cell(at).is_dash()
                && it.takes(row.text(at)) == Some(false)
        };
        let advice = "start it with `# `, or name the columns by these headings and not by letter";
        (numbers.peek().is_some() && numbers.all(has_words))
            .then(|| Diagnostic::error("this looks like a row of headings").at(row.span(), advice))
    }
}

/// A row of letters to stand in for the headings. It is as wide as most rows are, so that one that has slipped shows.
pub fn row_of_letters(top: &[Row], sheet: Span) -> Row {
    let widths = || top.iter().map(|row| row.cells.len());
    let width = widths().rev().max_by_key(|width| widths().filter(|other| other == width).count()).unwrap_or(0);
    let model = top.iter().find(|row| row.cells.len() == width);
    let cell = |at: usize| Cell::new(&letters(at), model.map_or(sheet.part(0, 0), |row| row.cells[at].span));
    Row { cells: (0..width).map(cell).collect(), number: 0, misquoted: None }
}
