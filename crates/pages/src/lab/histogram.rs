//! A distribution: as columns if it is one of numbers, and otherwise as a list.

use maud::{Markup, html};
use tiltyard::{Distribution, Possibility, Value};
use tiltyard_lab::{bins, digits, means};

use crate::widgets::{lines, meter, percent};

const MOST_LINES: usize = 30;

pub fn histogram(distribution: &Distribution, run: &str) -> Markup {
    let Distribution { method: found, values, stalemate, unfinished, .. } = distribution;
    let text = |share: f64| digits::with_interval(share, distribution.interval(share), found);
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
        @if let Some((width, bins)) = bins::columns(values) {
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
        (lines(&means::players_of(distribution)))
        (lines(&means::method_of(distribution, run)))
    }
}
