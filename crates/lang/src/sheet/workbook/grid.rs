//! A sheet's cells as they are found, and as text.

use super::{Result, Room, damaged};
use crate::limits;
use crate::sheet::number::without_noise;
use crate::suggest::grouped;

/// Its row and its column, from 0.
pub type Spot = (u32, u32);

/// As many as any spreadsheet has.
const MOST_ROWS: u32 = 1 << 24;

pub enum Content<'c> {
    Text(&'c str),
    Number(&'c str),
    Percentage(&'c str),
    /// A number whose format only puts a `%` after it, so that 5 shows as 5%.
    Percent(&'c str),
    /// A bool, a date, an error's code, or a formula that has no value.
    Other(&'c str),
}

impl Content<'_> {
    /// As it stands in the text, where only a text has quotes.
    pub fn written(self) -> Result<String> {
        let digits = |text: &str, shift: i32| {
            let number: f64 = text
                .trim()
                .parse()
                .ok()
                .filter(|it: &f64| it.is_finite())
                .ok_or_else(|| damaged("a number is not one"))?;
            let rounded = format!("{:e}", without_noise(number));
            let (digits, exponent) = rounded.split_once('e').unwrap_or_default();
            let shifted = format!("{digits}e{}", exponent.parse::<i32>().unwrap_or(0) + shift);
            Ok((shifted.parse().unwrap_or(number) + 0.0).to_string())
        };
        match self {
            Content::Text(text) if text.trim().is_empty() => Ok(String::new()),
            Content::Text(text) => Ok(format!("\"{}\"", text.replace('"', "\"\"").replace(['\r', '\0'], ""))),
            Content::Number(text) if text.parse::<i64>().is_ok() => Ok(text.into()),
            Content::Number(text) => digits(text, 0),
            Content::Percentage(text) => digits(text, 2).map(|digits| digits + "%"),
            Content::Percent(text) => digits(text, 0).map(|digits| digits + "%"),
            Content::Other(text) => Ok(text.replace([',', '"', '\r', '\n', '\0'], " ")),
        }
    }
}

#[derive(Default)]
pub struct Grid {
    cells: Vec<(Spot, Box<str>)>,
    /// The first cell of each merged block, and the last.
    merges: Vec<(Spot, Spot)>,
}

impl Room {
    pub fn take(&mut self, cells: usize, bytes: usize) -> Result<()> {
        let too_large = |limit: String| format!("it is too large: the limit is {limit} in all of a pack's workbooks");
        self.cells = self
            .cells
            .checked_sub(cells)
            .ok_or_else(|| too_large(format!("{} cells", grouped(limits::CELLS as u64))))?;
        self.text =
            self.text.checked_sub(bytes).ok_or_else(|| too_large(format!("{} MB of text", limits::PACK >> 20)))?;
        Ok(())
    }
}

impl Grid {
    pub fn put(&mut self, spot: Spot, written: &str, room: &mut Room) -> Result<()> {
        if written.is_empty() {
            return Ok(());
        } else if spot.0 >= MOST_ROWS || spot.1 as usize >= limits::COLUMNS {
            return Err(damaged("a cell lies outside its sheet"));
        }
        room.take(1, written.len())?;
        self.cells.push((spot, written.into()));
        Ok(())
    }

    pub fn merge(&mut self, first: Spot, last: Spot, room: &mut Room) -> Result<()> {
        self.merges.push((first, last));
        room.take(1, 0)
    }

    /// Every cell of a merged block holds its value. But a blank row or column stays blank, and a text that has its row to
    /// itself is a title, and is not repeated along it.
    pub fn text(mut self, room: &mut Room) -> Result<String> {
        self.cells.sort_by_key(|(spot, _)| *spot);
        let (mut merged, mut rows) = (Grid::default(), self.cells.iter().map(|((row, _), _)| *row).collect::<Vec<_>>());
        rows.dedup();
        let mut columns: Vec<u32> = self.cells.iter().map(|((_, column), _)| *column).collect();
        columns.sort_unstable();
        columns.dedup();
        let between = |all: &[u32], first: u32, last: u32| {
            all.partition_point(|it| *it < first)..all.partition_point(|it| *it <= last.max(first))
        };
        for (first, last) in self.merges {
            let Ok(at) = self.cells.binary_search_by_key(&first, |(spot, _)| *spot) else { continue };
            let written = &self.cells[at].1;
            let shares_row = |other: usize| self.cells.get(other).is_some_and(|((row, _), _)| *row == first.0);
            let is_title = written.starts_with('"') && !shares_row(at.wrapping_sub(1)) && !shares_row(at + 1);
            let columns = &columns[between(&columns, first.1, if is_title { first.1 } else { last.1 })];
            for &row in &rows[between(&rows, first.0, last.0)] {
                columns.iter().try_for_each(|column| merged.put((row, *column), written, room))?;
            }
        }
        merged.cells.append(&mut self.cells);
        merged.cells.sort_by_key(|(spot, _)| *spot);
        merged.cells.dedup_by_key(|(spot, _)| *spot);

        let (mut text, mut at) = (String::new(), (0, 0));
        for ((row, column), written) in merged.cells {
            let (lines, commas) = (row - at.0, if row == at.0 { column - at.1 } else { column });
            room.take(0, (lines + commas) as usize)?;
            text.extend(std::iter::repeat_n('\n', lines as usize).chain(std::iter::repeat_n(',', commas as usize)));
            text.push_str(&written);
            at = (row, column);
        }
        Ok(text)
    }
}
