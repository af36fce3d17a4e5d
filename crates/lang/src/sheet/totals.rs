//! Finds the lines that could sum up the others, by their words, their place and their numbers.
//!
//! `Total` is enough by itself. `Average` must also begin or end a block of rows, or have the numbers of one. `Max` and
//! `Mean Dog` are names more often than not, and need the numbers. A line with no such word needs so many of them to add
//! up that chance is unlikely.

use super::columns::{Column, Line};
use super::{Cell, number};
use crate::spelling::simplified;

#[derive(Clone, Copy, PartialEq)]
enum Summary {
    Total,
    Average,
    Median,
    Least,
    Most,
    /// A total or an average.
    Either,
}

const WORDS: [(Summary, &str); 6] = [
    (
        Summary::Total,
        "total totals grandtotal subtotal subtotals sum sums summe gesamt gesamtsumme zwischensumme ergebnis \
         gesamtergebnis somme totaux soustotal suma soma totale totaal totalt summa razem celkem toplam итого итог всего \
         合計 合计 小計 小计 総計 总计 總計 합계 총계 σ",
    ),
    (
        Summary::Average,
        "average averages avg mean mittelwert durchschnitt moyenne promedio média gemiddelde średnia среднее 平均 平均值 평균",
    ),
    (Summary::Median, "median médiane mediana"),
    (Summary::Least, "min minimum lowest"),
    (Summary::Most, "max maximum highest"),
    (Summary::Either, "all overall combined media ø"),
];

/// No longer text is looked at for a word.
const LONGEST_LABEL: usize = 80;
/// So many additions must come out right in a line that has no such word.
const ADDITIONS_PAST_CHANCE: usize = 4;

fn summary(word: &str) -> Option<Summary> {
    static KNOWN: std::sync::LazyLock<rustc_hash::FxHashMap<&str, Summary>> = std::sync::LazyLock::new(|| {
        WORDS.iter().flat_map(|(summary, words)| words.split(' ').map(|word| (word, *summary))).collect()
    });
    KNOWN.get(simplified(word).trim_matches(|letter: char| !letter.is_alphanumeric())).copied()
}

/// Whether it says `Total`, `Average` or the like, and nothing else.
pub fn is_summary_word(text: &str) -> bool {
    summary(text).is_some()
}

struct Label<'l> {
    cell: &'l Cell,
    summary: Summary,
    /// Whether the word is all that the cell says.
    is_whole: bool,
    /// Whether it is in an enum's column, and so most likely one of its values.
    is_value: bool,
}

/// Only a row's name counts, if it has one.
fn label<'l>(line: &'l Line, columns: &[Column]) -> Option<Label<'l>> {
    let has_words = |cell: &Cell| cell.text.contains(char::is_alphabetic);
    let name = columns.iter().position(Column::is_name).filter(|at| has_words(&line.cells[*at]));
    let own = (0..columns.len()).filter(|at| name.is_none_or(|name| name == *at));
    let own = own.map(|at| (&line.cells[at], columns[at].is_enum()));
    let margin = line.margin.as_deref().filter(|_| name.is_none()).map(|cell| (cell, false));
    let mut cells = own.chain(margin).filter(|(cell, _)| cell.text.len() <= LONGEST_LABEL && has_words(cell));
    let whole = |(cell, is_value): (&'l Cell, bool)| {
        Some(Label { cell, summary: summary(&cell.text)?, is_whole: true, is_value })
    };
    cells.clone().find_map(whole).or_else(|| {
        let (cell, is_value) = cells.next()?;
        let summary = cell.text.split(|letter: char| !letter.is_alphabetic()).find_map(summary)?;
        Some(Label { cell, summary, is_whole: false, is_value })
    })
}

/// A column's numbers in some rows, read with one decimal mark.
#[derive(Clone, Copy, Default)]
struct Tally {
    rows: usize,
    numbers: usize,
    not_zero: usize,
    sum: f64,
    least: f64,
    most: f64,
}

impl Tally {
    fn add(&mut self, number: Option<f64>) {
        self.rows += 1;
        let Some(number) = number else { return };
        let (least, most) = if self.numbers == 0 { (number, number) } else { (self.least, self.most) };
        (self.least, self.most) = (least.min(number), most.max(number));
        self.sum += number;
        self.numbers += 1;
        self.not_zero += usize::from(number != 0.0);
    }

    /// A row of totals often has means in some columns, so those two stand for each other.
    fn gives(&self, summary: Summary, text: &str, by_comma: bool) -> bool {
        let is = |number: f64| number::could_show(text, by_comma, number..=number);
        self.rows > 1
            && match summary {
                Summary::Least => is(self.least),
                Summary::Most => is(self.most),
                Summary::Median => number::could_show(text, by_comma, self.least..=self.most),
                _ => [1, self.numbers, self.rows].into_iter().any(|parts| is(self.sum / parts as f64)),
            }
    }
}

/// The tallies of the rows from some line on. A column is read only as far as it has been asked about, and only once.
struct Block {
    /// The next line to read, and the tallies with a point and with a comma.
    columns: Vec<(usize, [Tally; 2])>,
}

impl Block {
    fn from(start: usize, columns: usize) -> Block {
        Block { columns: vec![(start, Default::default()); columns] }
    }

    /// Up to the end of `are_rows`.
    fn tallies(&mut self, column: usize, lines: &[Line], are_rows: &[bool]) -> [(Tally, bool); 2] {
        let (next, [by_point, by_comma]) = &mut self.columns[column];
        for at in (std::mem::replace(next, are_rows.len())..are_rows.len()).filter(|at| are_rows[*at]) {
            by_point.add(number::reading(&lines[at].cells[column].text, false));
            by_comma.add(number::reading(&lines[at].cells[column].text, true));
        }
        [(*by_point, false), (*by_comma, true)]
    }
}

/// Goes down a table's lines.
pub struct Totals<'l> {
    lines: &'l [Line],
    columns: &'l [Column<'l>],
    /// For each line that has been passed.
    are_rows: Vec<bool>,
    /// The rows so far, and those of them since the last gap, label or subtotal.
    blocks: [Block; 2],
}

impl<'l> Totals<'l> {
    pub fn new(lines: &'l [Line], columns: &'l [Column]) -> Totals<'l> {
        Totals { lines, columns, are_rows: Vec::new(), blocks: [0, 0].map(|start| Block::from(start, columns.len())) }
    }

    pub fn pass(&mut self, at: usize, is_row: bool) {
        if is_row && at > 0 && (!self.are_rows[at - 1] || self.follows_gap(at)) {
            self.blocks[1] = Block::from(at, self.columns.len());
        }
        self.are_rows.push(is_row);
    }

    fn follows_gap(&self, at: usize) -> bool {
        self.lines[at].number > self.lines[at - 1].number + 1
    }

    /// The cell that names the next line, if that could sum up others.
    pub fn label(&mut self, at: usize) -> Option<&'l Cell> {
        let (line, columns) = (&self.lines[at], self.columns);
        let is_last = at + 1 == self.lines.len() || self.follows_gap(at + 1);
        let Some(Label { cell, summary, is_whole, is_value }) = label(line, columns) else {
            return self.unlabelled(at, is_last);
        };
        let is_at_edge = at == 0 || is_last || label(&self.lines[at + 1], columns).is_some();
        let is_bare_edge = is_at_edge && line.has_no_words_but(cell, columns);
        let could_be = match summary {
            _ if is_value => is_bare_edge && self.bears_out(at, summary),
            Summary::Total if is_whole || (is_bare_edge && at > 0) => true,
            Summary::Average | Summary::Median if is_whole && is_bare_edge => true,
            Summary::Total | Summary::Average => self.bears_out(at, summary),
            _ => is_bare_edge && self.bears_out(at, summary),
        };
        if could_be { Some(cell) } else { self.unlabelled(at, is_last) }
    }

    /// Whether every number in a line is that summary of the rows above it, or in the first line, of those below.
    fn bears_out(&mut self, at: usize, summary: Summary) -> bool {
        let (lines, columns) = (self.lines, self.columns);
        let by = |block: &mut Block, are_rows: &[bool]| {
            lines[at].numbers(columns).all(|column| {
                let (tallies, text) = (block.tallies(column, lines, are_rows), &lines[at].cells[column].text);
                tallies.iter().any(|(tally, by_comma)| tally.gives(summary, text, *by_comma))
            })
        };
        match at {
            _ if lines[at].numbers(columns).next().is_none() => false,
            0 => by(&mut Block::from(1, columns.len()), &vec![true; lines.len()]),
            _ => self.blocks.iter_mut().any(|block| by(block, &self.are_rows)),
        }
    }

    /// A total may have no label, or one in a language that is not listed.
    fn unlabelled(&mut self, at: usize, is_last: bool) -> Option<&'l Cell> {
        let (lines, line, columns) = (self.lines, &self.lines[at], self.columns);
        let name = columns.iter().position(Column::is_name);
        let own = name.map(|name| &line.cells[name]).filter(|name| !name.text.is_empty());
        let cell = own.or(line.filled(columns).next().map(|(_, cell)| cell))?;
        if at == 0 || !is_last || !line.has_no_words_but(cell, columns) {
            return None;
        } else if own.is_none() && name.is_some_and(|name| !lines[at - 1].cells[name].text.is_empty()) {
            return self.bears_out(at, Summary::Either).then_some(cell);
        }
        let adds_up = |block: &mut Block| {
            let additions = line.numbers(columns).map(|column| {
                let is_sum = |(tally, by_comma): &(Tally, bool)| {
                    tally.rows > 2 && number::could_show(&line.cells[column].text, *by_comma, tally.sum..=tally.sum)
                };
                let (tally, _) = block.tallies(column, lines, &self.are_rows).into_iter().find(is_sum)?;
                // Small fractions come to 0 or 1 without adding up to it.
                Some(if tally.sum.abs() > 1.5 || line.cells[column].text.len() > 1 {
                    tally.not_zero.saturating_sub(1)
                } else {
                    0
                })
            });
            additions.sum::<Option<usize>>().is_some_and(|additions| additions >= ADDITIONS_PAST_CHANCE)
        };
        self.blocks.iter_mut().any(adds_up).then_some(cell)
    }
}
