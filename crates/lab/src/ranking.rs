//! A matrix's ranking as people read it: in the terminal, the report and the studio alike.

use maud::{Markup, html};

use crate::{Equilibrium, Figure, Standing, digits, printable};

impl Standing {
    pub const HEADINGS: [&str; 3] = ["wins", "loses", "edge"];

    /// What stands under [`Standing::HEADINGS`].
    pub fn figures(&self) -> [String; 3] {
        [&self.win, &self.loss, &self.edge].map(Figure::with_interval)
    }
}

/// With the share of each that is picked, if there is an equilibrium that is sure enough.
pub fn ranking_table(ranking: &[Standing], equilibrium: Option<Equilibrium>) -> Markup {
    let equilibrium = equilibrium.filter(Equilibrium::is_known);
    let pick = |name: &str| Some(digits::pick(equilibrium.as_ref()?.rows.iter().find(|(own, _)| own == name)?.1));
    html! {
        table {
            tr {
                th {} th {}
                @for heading in Standing::HEADINGS { th.number { (heading) } }
                th.number { @if equilibrium.is_some() { "picked" } }
                th { "dominated by" }
            }
            @for (place, standing) in (1..).zip(ranking) {
                tr {
                    td.number { (place) }
                    th scope="row" { (printable(&standing.name)) }
                    @for figure in standing.figures() { td.number { (figure) } }
                    td.number { (pick(&standing.name).unwrap_or_default()) }
                    td { (printable(standing.dominated_by.as_deref().unwrap_or_default())) }
                }
            }
        }
        p.quiet {
            "A dominated unit has a rival that surely does as well against everyone."
            @if let Some(equilibrium) = &equilibrium {
                " The picks are the mix that a rational player would choose, not knowing the other's choice. "
                (equilibrium.doubt().unwrap_or_default())
            }
        }
    }
}
