//! Small pieces that many pages use.

use std::fmt::Display;

use maud::{Markup, html};
use tiltyard::tools::words::counted;
use tiltyard::{Method, Pack};
use tiltyard_lab::chart::{Chart, Plot, svg};
use tiltyard_lab::digits;
pub use tiltyard_lab::with_code as sentence;

use crate::problem::marked;

/// A choice among values, each with its label. One that is chosen but not among them is added.
pub fn select(name: &str, label: &str, chosen: &str, choices: &[(String, String)]) -> Markup {
    html! {
        label.field data-key=(label) {
            span { (label) }
            select name=(name) autocomplete="off" {
                @for (value, text) in choices { option value=(value) selected[value == chosen] { (text) } }
                @if choices.iter().all(|(value, _)| value != chosen) { option value=(chosen) selected { (chosen) } }
            }
        }
    }
}

pub fn choices<V: Display, L: Display>(pairs: impl IntoIterator<Item = (V, L)>) -> Vec<(String, String)> {
    pairs.into_iter().map(|(value, label)| (value.to_string(), label.to_string())).collect()
}

pub fn text_field(name: &str, label: &str, value: Option<&str>, example: &str) -> Markup {
    html! {
        label.field data-key=(label) {
            span { (label) }
            input name=(name) value=[value] placeholder=(example) autocomplete="off" autocapitalize="off" spellcheck="false";
        }
    }
}

pub fn heading(title: &str, about: &str) -> Markup {
    html! { hgroup { h1 { (title) } p { (sentence(about)) } } }
}

pub fn chart(charts: &[Chart]) -> Markup {
    // On a narrow screen a heat map scrolls, but bars or lines that were cut off would mislead.
    let is_grid = charts.iter().any(|chart| matches!(chart.plot, Plot::Heat(_)));
    html! { .card.chart.grid[is_grid] tabindex="0" role="group" aria-label="Chart" { (svg(charts)) } }
}

pub fn method(method: &Method, run: &str) -> Markup {
    lines(&digits::method(method, run))
}

/// Sentences that say how sure a result is.
pub fn lines(lines: &[String]) -> Markup {
    html! { @if !lines.is_empty() { p.quiet { (sentence(&lines.join(" "))) } } }
}

/// A bar that is filled by a share from 0 to 1. The figure must be given beside it.
pub fn meter(tone: &str, share: f64) -> Markup {
    html! { .meter.(tone) aria-hidden="true" { i style={"width:" (percent(share))} {} } }
}

pub fn percent(share: f64) -> String {
    format!("{:.2}%", if share.is_nan() { 0.0 } else { 100.0 * share.clamp(0.0, 1.0) })
}

pub fn good_news(news: Markup) -> Markup {
    html! { .news { (news) } }
}

/// Those about a pack's files, to stand above any figure that is worked out from them.
pub fn warnings(pack: &Pack) -> Markup {
    html! { @if let Some(text) = pack.warnings(false) {
        @let count = text.lines().filter(|line| line.starts_with("warning")).count();
        details.warning open {
            summary { (counted(count, "warning")) " about the files. The figures here may not be for the rules that you meant." }
            (marked(&text))
        }
    } }
}

/// A button that sends these fields.
pub fn button(action: &str, class: &str, label: impl Display, fields: &[(&str, String)]) -> Markup {
    html! {
        form method="post" action=(action) {
            @for (name, value) in fields { input type="hidden" name=(name) value=(value); }
            button class=(class) { (label.to_string()) }
        }
    }
}
