//! Rows that sum up the others.

use super::strays::Column;
use super::{Cell, number};
use crate::spelling::simplified;
use crate::{Diagnostic, Span};

const TOTALS: [&str; 16] = [
    "total",
    "totals",
    "grandtotal",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "ergebnis",
    "gesamtergebnis",
    "somme",
    "suma",
    "soma",
    "totale",
    "итого",
    "合計",
    "合计",
];
/// These can also be the names of rows, as in a table of qualities.
const AVERAGES: [&str; 12] = [
    "average",
    "averages",
    "avg",
    "mean",
    "median",
    "mittelwert",
    "durchschnitt",
    "moyenne",
    "promedio",
    "média",
    "среднее",
    "平均",
];
/// Max is a name more often than not.
const EXTREMES: [&str; 2] = ["min", "max"];
/// Each row of the foot costs a pass over the sheet.
const FOOT: usize = 20;

fn label(row: &[Cell]) -> Option<&Cell> {
    row.iter().find(|cell| !cell.text.is_empty())
}

/// The word that is all of a row's label.
fn only_word(row: &[Cell]) -> Option<&'static str> {
    let label = simplified(&label(row)?.text);
    TOTALS.into_iter().chain(AVERAGES).chain(EXTREMES).find(|word| *word == label.trim_end_matches(':'))
}

/// The word in a label such as `Total HP` or `Party average`.
fn any_word(row: &[Cell]) -> Option<&'static str> {
    let mut words = label(row)?.text.split(|letter: char| !letter.is_alphabetic()).map(simplified);
    words.find_map(|own| TOTALS.into_iter().chain(AVERAGES).find(|word| *word == own))
}

/// Leaves out the rows at the foot that are called totals or the like, if their numbers bear that out, and gives the
/// place of the first. Any other row that may be one is kept, with a warning.
pub fn leave_out(rows: &mut Vec<Vec<Cell>>, columns: &[Column], warnings: &mut Vec<Diagnostic>) -> Option<Span> {
    let in_foot = |row: &&Vec<Cell>| only_word(row).or_else(|| any_word(row)).is_some();
    let body = rows.len() - rows.iter().rev().take(FOOT).take_while(in_foot).count();
    let mut doubtful: Vec<Span> = (rows.iter().take(body))
        .filter(|row| only_word(row).is_some_and(|word| TOTALS.contains(&word)))
        .filter_map(|row| Some(label(row)?.span))
        .take(FOOT)
        .collect();
    let (mut first, labels) = (None, rows[body..].iter().filter_map(|row| only_word(row)).count());
    for row in rows.split_off(body) {
        let (span, only) = (label(&row)?.span, only_word(&row));
        let word = only.or_else(|| any_word(&row))?;
        let mut numbers = (0..columns.len()).filter(|at| columns[*at].is_number() && !row[*at].text.is_empty());
        let sums_up = |at: usize| sums_up(word, &row[at].text, rows.iter().map(|row| &*row[at].text));
        let is_borne_out = rows.len() > 1 && numbers.clone().next().is_some() && numbers.all(sums_up);
        let has_words = |at: &usize| columns[*at].is_used && row[*at].text.contains(char::is_alphabetic);
        let is_bare = (0..columns.len()).filter(has_words).all(|at| row[at].span == span);
        // Average Joe may be meant to be just that, and Max the strongest.
        if is_borne_out && is_bare && only.is_some() && (labels > 1 || !EXTREMES.contains(&word)) {
            let advice = "it is left out; start it with `# ` to say so";
            warnings.push(Diagnostic::warning("this row sums up the others").at(span, advice));
            first.get_or_insert(span);
            continue;
        } else if TOTALS.contains(&word) || (is_bare && (is_borne_out || (only.is_some() && AVERAGES.contains(&word))))
        {
            doubtful.push(span);
        }
        rows.push(row);
    }
    let advice = "it is read as a row like the others; if it is not one, start it with `# `";
    warnings.extend(doubtful.into_iter().map(|span| Diagnostic::warning("this row may be a summary").at(span, advice)));
    first
}

/// Under either decimal mark, and to the digits that it shows.
fn sums_up<'c>(word: &str, text: &str, column: impl Iterator<Item = &'c str> + Clone) -> bool {
    let decimals = text.rsplit_once(['.', ',']).map_or(0, |(_, fraction)| fraction.matches(char::is_numeric).count());
    let slack = 0.51 / 10f64.powi(decimals as i32 + if text.ends_with('%') { 2 } else { 0 });
    [false, true].into_iter().any(|by_comma| {
        let read = |text| if by_comma { number::readings(text).last() } else { number::readings(text).next() };
        let mut numbers: Vec<f64> = column.clone().filter_map(read).collect();
        numbers.sort_by(f64::total_cmp);
        let (sum, count, at) =
            (numbers.iter().sum::<f64>(), numbers.len(), |at: usize| numbers.get(at).copied().unwrap_or(0.0));
        let summaries = match word {
            "min" => vec![at(0)],
            "max" => vec![at(count.saturating_sub(1))],
            "median" => vec![at(count.saturating_sub(1) / 2).midpoint(at(count / 2))],
            _ => vec![sum, sum / count as f64, sum / column.clone().count() as f64],
        };
        let own = number::readings(text).nth(usize::from(by_comma)).or(number::readings(text).next());
        own.is_some_and(|own| summaries.iter().any(|summary| (summary - own).abs() <= slack + 1e-9 * own.abs()))
    })
}
