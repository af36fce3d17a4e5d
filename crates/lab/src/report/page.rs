//! The report as one HTML file, which needs no network and runs no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use tiltyard_lang::suggest::counted;

use super::Report;
use crate::chart::{Chart, svg};
use crate::{Checked, Matrix, Standing, Verdict, printable};

const MOST_BARS: usize = 40;

impl Report {
    /// `name` is the pack's.
    pub fn page(&self, name: &str) -> String {
        let ranking = self.matrix.as_ref().map(Matrix::ranking).unwrap_or_default();
        let ranked = self.matrix.as_ref().filter(|_| ranking.len() > 1);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="generator" content="Tiltyard";
                    title { "Balance report: " (name) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body { main {
                    h1 { "Balance report: " (name) }
                    @if !self.settings.is_empty() {
                        p.quiet { "With " code { (self.settings.join(", ")) } }
                    }
                    @for line in &self.players { p.quiet { (with_code(line)) } }
                    (self.tiles(&ranking))
                    (self.claims_section())
                    @if let Some(matrix) = &self.matrix {
                        @let about = matrix.why_unranked().unwrap_or("Read along a row to see how it does against each column.".into());
                        (section("Matchups", &about, &[matrix.chart(self.seed)]))
                    }
                    @if !self.left_out.is_empty() {
                        section { h2 { "Left out" } ul { @for it in &self.left_out { li { (with_code(&it.advised())) } } } }
                    }
                    @if let Some(matrix) = ranked {
                        (self.ranking_section(matrix, &ranking))
                    }
                    @if let Some(chart) = self.matrix.as_ref().and_then(|matrix| matrix.lengths_chart(self.seed)) {
                        (section("Fight lengths", "A dash marks a fight that never ends.", &[chart]))
                    }
                    @if !self.weights.is_empty() {
                        @let about = "What a buff would do. A 0 is a flat stretch: the buff is too small to change the fight. A dash marks a stat that cannot rise, or is too small to have a tenth.";
                        (section("Stat weights", about, &self.weights))
                    }
                    @if let Some(choices) = &self.choices {
                        section {
                            h2 { "Choices in " (printable(&choices.battle)) }
                            (choices.in_page(|mistake| command(&mistake.command)))
                            .wide { (svg(&choices.charts())) }
                        }
                    }
                    footer {
                        "Made by Tiltyard " (env!("CARGO_PKG_VERSION")) ". A figure marked ~ is simulated, and any other is exact."
                        @if let Some(reason) = &self.reason_to_simulate { " Some battles were not solved, because " (with_code(reason)) "." }
                        @for remark in &self.remarks { " " (with_code(remark)) }
                    }
                } }
            }
        };
        page.into_string()
    }

    fn tiles(&self, ranking: &[Standing]) -> Markup {
        let holding = self.claims.iter().filter(|claim| claim.verdict == Verdict::Holds).count();
        let tile =
            |figure: String, words: String| html! { .tile { strong { (printable(&figure)) } span.quiet { (words) } } };
        html! {
            .tiles {
                @if !self.claims.is_empty() { (tile(format!("{holding} of {}", self.claims.len()), "claims hold".into())) }
                @if let Some(matrix) = &self.matrix { (tile(counted(matrix.cells.len(), "matchup"), matrix.title.clone())) }
                @if let [best, .., worst] = ranking {
                    (tile(best.name.clone(), format!("ranks first, and wins {}", best.win.with_interval())))
                    (tile(worst.name.clone(), format!("ranks last, and wins {}", worst.win.with_interval())))
                }
            }
        }
    }

    fn claims_section(&self) -> Markup {
        html! {
            section {
                h2 { "Claims" }
                @if self.claims.is_empty() {
                    p.quiet { "This pack has none. A " code { "claim" } " says what should be true of its balance." }
                }
                @for claim in &self.claims { (claim_row(claim)) }
                @if !self.findings.is_empty() {
                    h3 { "Also noticed" }
                    ul { @for finding in &self.findings { li { (with_code(&finding.text)) (command(&finding.command)) } } }
                }
            }
        }
    }

    fn ranking_section(&self, matrix: &Matrix, ranking: &[Standing]) -> Markup {
        html! {
            section {
                h2 { "Ranking" }
                @if ranking.len() <= MOST_BARS { .wide { (svg(&[matrix.ranking_chart(ranking, self.seed)])) } }
                .table { (crate::ranking_table(ranking, matrix.equilibrium())) }
            }
        }
    }
}

fn section(heading: &str, about: &str, charts: &[Chart]) -> Markup {
    html! { section { h2 { (heading) } p.quiet { (with_code(about)) } .wide { (svg(charts)) } } }
}

fn claim_row(claim: &Checked) -> Markup {
    let (misses, more) = claim.worst_misses();
    html! {
        .claim {
            span class={"verdict " (claim.verdict.name())} { (claim.verdict.mark()) " " (claim.verdict.name()) }
            div {
                (printable(&claim.text))
                .quiet { (with_code(&claim.summary())) }
                @for same in misses {
                    code { "expect " (printable(&same[0].condition)) }
                    ul { @for miss in same { li { (printable(&miss.sentence())) (command(&miss.command)) } } }
                }
                @if more > 0 { .quiet { "and " (more) " more" } }
            }
        }
    }
}

fn command(command: &Option<String>) -> Markup {
    html! { @if let Some(command) = command { code.command { (printable(command)) } } }
}

/// A sentence whose `names` are set as code.
pub fn with_code(sentence: &str) -> Markup {
    html! { @for (count, part) in printable(sentence).split('`').enumerate() { @if count % 2 == 1 { code { (part) } } @else { (part) } } }
}
