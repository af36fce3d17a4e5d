//! The claims, each with its verdict, and what the solver notices unasked.

use maud::{Markup, html};
use tiltyard_lab::{Checked, Showing, Verdict};

use super::sides::Sides;
use super::{address_of, remarks};
use crate::job::Job;
use crate::page::Visit;
use crate::problem::Result;
use crate::widgets::{heading, sentence};

pub fn draw(_: &Visit) -> Result<Markup> {
    Ok(heading("Claims", "Is what you believe about the balance still true?"))
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let (pack, lab) = (visit.tried()?, job.lab()?);
    let claims = lab.check(&pack, &[])?;
    let holding = claims.iter().filter(|claim| claim.verdict == Verdict::Holds).count();
    job.show(html! {
        .card {
            @if claims.is_empty() {
                (how_to_claim(Sides::of(&pack, &visit.address).ok().map(|sides| sides.in_tilt(&pack))))
            } @else {
                h2 { (holding) " of " (claims.len()) " hold" }
                (list(visit, &claims))
                @if holding < claims.len() { p { a.button href=(visit.address.at("/tuner")) { "Find numbers that make them hold" } } }
            }
        }
        (remarks(&lab))
    });
    let findings = lab.findings(&pack)?;
    job.show_more((!findings.is_empty()).then(|| {
        html! { .card { h2 { "Also noticed" } ul { @for it in &findings { li { (sentence(&it.text)) (link(visit, &it.showing)) } } } } }
    }));
    Ok(())
}

pub fn how_to_claim(battle: Option<String>) -> Markup {
    let battle = battle.as_deref().unwrap_or("fight()");
    html! {
        p { "This pack has no claims yet. Add one like this to its rules:" }
        pre { "claim \"it is a close fight\" {\n  expect odds(" (battle) ").win in 45%..55%\n}" }
    }
}

fn link(visit: &Visit, showing: &Option<Showing>) -> Markup {
    html! { @if let Some(showing) = showing { " " a href=(address_of(visit, showing)) { "Show it" } } }
}

pub fn list(visit: &Visit, claims: &[Checked]) -> Markup {
    html! {
        @for claim in claims {
            @let (misses, more) = claim.worst_misses();
            .claim {
                span.verdict.(claim.verdict.name()) { (claim.verdict.mark()) " " (claim.verdict.name()) }
                div {
                    (claim.text)
                    .quiet { a href={(visit.address.at("/rules")) "#" (claim.place)} data-place=(claim.place) { (claim.place) } " · " (sentence(&claim.summary())) }
                    @for same in misses {
                        code { "expect " (same[0].condition) }
                        ul { @for miss in same { li { (miss.sentence()) (link(visit, &miss.showing)) } } }
                    }
                    @if more > 0 { .quiet { "and " (more) " more" } }
                }
            }
        }
    }
}
