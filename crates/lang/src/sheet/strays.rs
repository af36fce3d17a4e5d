//! What people put in a sheet besides its rows: titles, comments and totals. None may pass for a row, nor a row for one.

use super::csv::Row;
use super::{Cell, Wanted, number};
use crate::Diagnostic;
use crate::spelling::simplified;

/// A column that has a heading.
pub struct Column<'w> {
    /// Among all the sheet's columns.
    pub position: usize,
    pub heading: Cell,
    pub wanted: Option<&'w Wanted<'w>>,
}

impl Column<'_> {
    pub fn is_number(&self) -> bool {
        self.wanted.is_some_and(|wanted| wanted.is_number)
    }
}

pub fn is_comment(row: &Row) -> bool {
    let rest = row.filled().next().and_then(|first| first.text.strip_prefix('#'));
    rest.is_some_and(|rest| rest.starts_with(' ') || (rest.is_empty() && row.filled().count() == 1))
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
        !is_comment(row) && wanted().all(fits) && if needs_number { has_number } else { filled(row) > 1 }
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

const SUMMARIES: [&str; 22] = [
    "total",
    "totals",
    "grandtotal",
    "subtotal",
    "sum",
    "average",
    "averages",
    "avg",
    "mean",
    "median",
    "min",
    "max",
    "summe",
    "gesamt",
    "mittelwert",
    "somme",
    "moyenne",
    "suma",
    "promedio",
    "totale",
    "итого",
    "合計",
];

/// Leaves out the rows at the foot that are called totals or the like, if their numbers bear that out.
pub fn leave_out_totals(rows: &mut Vec<Vec<Cell>>, columns: &[Column], warnings: &mut Vec<Diagnostic>) {
    let label = |row: &[Cell]| {
        let first = row.iter().find(|cell| !cell.text.is_empty())?;
        SUMMARIES
            .contains(&simplified(&first.text).trim_end_matches(':'))
            .then(|| (first.span, simplified(&first.text)))
    };
    let body = rows.len() - rows.iter().rev().take(SUMMARIES.len()).take_while(|row| label(row).is_some()).count();
    for row in rows.split_off(body) {
        let Some((span, word)) = label(&row) else { continue };
        let mut numbers = (0..columns.len()).filter(|at| columns[*at].is_number() && !row[*at].text.is_empty());
        let sums_up = |at: usize| sums_up(&word, &row[at].text, rows[..body].iter().map(|row| &*row[at].text));
        if body > 1 && numbers.clone().next().is_some() && numbers.all(sums_up) {
            warnings.push(
                Diagnostic::warning("this row sums up the others")
                    .at(span, "it is left out; start it with `# ` to say so"),
            );
        } else {
            // Max is also a name.
            let advice = "it is read as a row like the others; if it is not one, start it with `# `";
            let warning = Diagnostic::warning("this row may be a summary").at(span, advice);
            warnings.extend(Some(warning).filter(|_| word != "max" && word != "min"));
            rows.push(row);
        }
    }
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

/// A `15` among `5%` and `20%` would be 1500%.
pub fn lost_percent_sign<'c>(column: impl Iterator<Item = &'c Cell> + Clone) -> Option<Diagnostic> {
    let size = |cell: &Cell| number::readings(&cell.text).map(f64::abs).reduce(f64::min).unwrap_or(0.0);
    let most = column.clone().filter(|cell| cell.text.ends_with('%')).map(size).reduce(f64::max)?;
    let bare = column.into_iter().find(|cell| !cell.text.ends_with('%') && size(cell) >= 5.0 * most.max(1.0))?;
    let title = format!("`{}` has no %, but others in its column do", bare.text);
    Some(
        Diagnostic::warning(title).at(bare.span, format!("it is read as {}%", crate::Value::Float(100.0 * size(bare)))),
    )
}
