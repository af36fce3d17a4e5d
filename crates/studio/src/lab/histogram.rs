//! A distribution: as columns if it is one of numbers, and otherwise as a list.

use maud::{Markup, html};
use tiltyard::{Distribution, Possibility, Value};
use tiltyard_lab::{digits, round_step};

use crate::widgets::{meter, method, percent};

const MOST_COLUMNS: f64 = 36.0;
const MOST_LINES: usize = 30;
/// Each tail that is less likely than this is left off the chart.
const TAIL: f64 = 1e-4;

/// Evenly wide, each with its first value and its probability.
fn bins(values: &[Possibility]) -> Option<(f64, Vec<(f64, f64)>)> {
    let numbers: Vec<(f64, f64)> =
        values.iter().map(|it| Some((it.value.number()?, it.probability))).collect::<Option<_>>()?;
    let total: f64 = numbers.iter().map(|(_, share)| share).sum();
    let past_tail = |numbers: &mut dyn Iterator<Item = &(f64, f64)>| {
        let mut tail = 0.0;
        numbers
            .filter(|(_, share)| {
                tail += share;
                tail >= TAIL * total
            })
            .map(|(value, _)| *value)
            .next()
    };
    let (low, high) = (past_tail(&mut numbers.iter())?, past_tail(&mut numbers.iter().rev())?);
    let mut width = round_step((high - low) / MOST_COLUMNS);
    if matches!(values[0].value, Value::Int(_)) {
        width = width.ceil();
    }
    if high <= low || !width.is_finite() || low.abs().max(high.abs()) / width > 1e12 {
        return None;
    }
    let place = |value: f64| (value / width + 1e-9).floor();
    let mut bins: Vec<_> =
        (0..=(place(high) - place(low)) as usize).map(|at| ((place(low) + at as f64) * width, 0.0)).collect();
    for (value, share) in numbers.iter().filter(|(value, _)| place(*value) >= place(low)) {
        bins.get_mut((place(*value) - place(low)) as usize).into_iter().for_each(|bin| bin.1 += share);
    }
    Some((width, bins))
}

pub fn histogram(distribution: &Distribution, run: &str) -> Markup {
    let Distribution { method: found, values, stalemate, unfinished, .. } = distribution;
    let text = |share: f64| digits::probability(share, found, values.len() == 1 && stalemate + unfinished == 0.0);
    let number = |value: f64| format!("{value:.11e}").parse::<f64>().unwrap_or(value) + 0.0;
    let mut likeliest: Vec<usize> = (0..values.len()).collect();
    likeliest.sort_by(|a, b| values[*b].probability.total_cmp(&values[*a].probability));
    likeliest.truncate(MOST_LINES);
    likeliest.sort_unstable();
    let list = html! {
        table.shares {
            @for Possibility { value, probability, .. } in likeliest.iter().map(|at| &values[*at]) {
                tr { th scope="row" { (value) } td.number { (text(*probability)) } td { (meter("for", *probability)) } }
            }
        }
        @if values.len() > MOST_LINES { p.quiet { "These are the " (MOST_LINES) " likeliest of " (values.len()) " values." } }
    };
    html! {
        @if let Some((width, bins)) = bins(values) {
            @let tallest = bins.iter().map(|(_, share)| *share).fold(0.0, f64::max);
            @let is_single = width == 1.0 && matches!(values[0].value, Value::Int(_));
            .histogram aria-hidden="true" data-top=(digits::chance(tallest, found)) {
                @for (count, &(from, share)) in bins.iter().enumerate() {
                    @let until = if is_single { String::new() } else { format!(" to under {}", number(from + width)) };
                    div title={(number(from)) (until) ": " (text(share))} {
                        i style={"height:" (percent(share / tallest))} {}
                        @if count % bins.len().div_ceil(8) == 0 { span { (number(from)) } }
                    }
                }
            }
            details.values { summary { "Each value" } (list) }
        } @else {
            (list)
        }
        @if let Some(mean) = distribution.mean.filter(|_| values.len() > 1) {
            p { "The mean is " strong { (digits::mean(Some(mean), distribution.mean_error, found)) } "." }
        }
        @if *stalemate > 0.0 { p { "It never ends " (text(*stalemate)) " of the time." } }
        @if *unfinished > 0.0 { p { "It met the step limit " (text(*unfinished)) " of the time." } }
        (method(found, run))
    }
}
