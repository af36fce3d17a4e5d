//! How Tiltyard 0.1.0 read what is now read otherwise, for its replays, saves and pickles: the rows that it took for
//! totals, and some cells of workbooks.
//!
//! This decides what stored files mean, so its answers must never change.

use super::columns::{Column, Line};
use super::{Cell, number};
use crate::spelling::simplified;

const SUMMARIES: &str = "total totals grandtotal subtotal sum summe gesamt ergebnis gesamtergebnis somme suma soma totale \
    итого 合計 合计 average averages avg mean median mittelwert durchschnitt moyenne promedio média среднее 平均";
const EXTREMES: [&str; 2] = ["min", "max"];
/// It looked at no more of the last rows than this.
const FOOT: usize = 20;

fn label(line: &Line) -> Option<&Cell> {
    line.cells.iter().find(|cell| !cell.text.is_empty())
}

/// The word that is all of a row's label.
fn only_word(line: &Line) -> Option<&'static str> {
    let label = simplified(&label(line)?.text);
    SUMMARIES.split(' ').chain(EXTREMES).find(|word| *word == label.trim_end_matches(':'))
}

fn is_in_foot(line: &&Line) -> bool {
    let mut words = label(line).into_iter().flat_map(|it| it.text.split(|letter: char| !letter.is_alphabetic()));
    only_word(line).is_some() || words.any(|own| SUMMARIES.split(' ').any(|word| word == simplified(own)))
}

pub fn leave_out_totals(lines: &mut Vec<Line>, columns: &[Column]) {
    let foot = lines.split_off(lines.len() - lines.iter().rev().take(FOOT).take_while(is_in_foot).count());
    let words = foot.iter().filter_map(only_word).count();
    for line in foot {
        let word = only_word(&line).filter(|word| words > 1 || !EXTREMES.contains(word));
        let is_total = word.zip(label(&line)).is_some_and(|(word, label)| {
            let mut numbers = line.numbers(columns).peekable();
            let sums_up = |at: usize| sums_up(word, &line.cells[at].text, lines.iter().map(|it| &*it.cells[at].text));
            lines.len() > 1 && line.has_no_words_but(label, columns) && numbers.peek().is_some() && numbers.all(sums_up)
        });
        lines.extend((!is_total).then_some(line));
    }
}

fn sums_up<'c>(word: &str, text: &str, column: impl Iterator<Item = &'c str> + Clone) -> bool {
    [false, true].into_iter().any(|by_comma| {
        let mut numbers: Vec<f64> = column.clone().filter_map(|text| number::reading(text, by_comma)).collect();
        numbers.sort_by(f64::total_cmp);
        let (sum, count, at) =
            (numbers.iter().sum::<f64>(), numbers.len(), |at: usize| numbers.get(at).copied().unwrap_or(0.0));
        let summaries = match word {
            "min" => vec![at(0)],
            "max" => vec![at(count.saturating_sub(1))],
            "median" => vec![at(count.saturating_sub(1) / 2).midpoint(at(count / 2))],
            _ => vec![sum, sum / count as f64, sum / column.clone().count() as f64],
        };
        summaries.into_iter().any(|summary| number::could_show(text, by_comma, summary..=summary))
    })
}

/// Whether an `.ods` file's number was taken to be shown with a `%` and not multiplied by 100.
pub fn only_adds_sign(number: &str, shown: &str) -> bool {
    let is_near = |share: f64| number.parse().is_ok_and(|number: f64| (0.5..=2.0).contains(&(100.0 * share / number)));
    shown.ends_with('%') && number::readings(shown).all(is_near) && number::is_number(shown)
}

/// An `.xlsx` file's text, with the two escapes that it knew.
pub fn unescaped(text: &str) -> String {
    text.replace("_x000D_", "").replace("_x005F_", "_")
}
