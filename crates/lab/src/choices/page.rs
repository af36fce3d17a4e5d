//! A battle's choices in a page, for the report and the studio.

use maud::{Markup, html};

use super::{Choices, Mistake, Section};
use crate::{printable, with_code};

impl Section {
    fn in_page(&self) -> Markup {
        let is_figure = |at: usize| at >= self.names && at + 1 < self.rows[0].len();
        html! {
            h3 { (printable(&self.heading)) }
            .table.scrolls { table {
                tr { @for (at, heading) in self.rows[0].iter().enumerate() { th.number[is_figure(at)] { (printable(heading)) } } }
                @for row in &self.rows[1..] {
                    tr { @for (at, cell) in row.iter().enumerate() { td.number[is_figure(at)] { (printable(cell)) } } }
                }
            } }
            p.quiet { (with_code(&self.note)) }
        }
    }
}

impl Choices {
    /// All but its charts. `way_to` shows how to get to a mistake.
    pub fn in_page(&self, way_to: impl Fn(&Mistake) -> Markup) -> Markup {
        html! {
            @if !self.findings.is_empty() { ul { @for finding in &self.findings { li { (with_code(&finding.text)) } } } }
            @for side in self.sides() { (self.skill_table(side).in_page()) (self.options_table(side).in_page()) }
            h3 { "Where the rating goes wrong" }
            @if !self.mistakes.is_empty() {
                ul {
                    @for mistake in &self.mistakes {
                        @let [what, state] = self.mistake_lines(mistake);
                        li { (with_code(&what)) br; span.quiet { (printable(&state)) } " " (way_to(mistake)) }
                    }
                }
            }
            p.quiet { (with_code(&self.about_ratings.join(" "))) }
            p.quiet { (with_code(&self.last_lines().join(" "))) }
        }
    }
}
