//! What one step of each stat is worth.

use maud::{Markup, html};
use tiltyard_lab::{Figure, Stats};

use super::remarks;
use super::sides::Sides;
use crate::job::Job;
use crate::page::Visit;
use crate::problem::Result;
use crate::widgets::{chart, heading};

pub fn draw(visit: &Visit) -> Result<Markup> {
    let sides = Sides::of(&visit.files.pack, &visit.address)?;
    Ok(html! {
        (heading("Weights", "What is one more point of each stat worth to the first side?"))
        form.fields data-view { (sides.question_fields(&visit.address)) }
    })
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let (pack, lab) = (visit.tried()?, job.lab()?);
    let weights = lab.weights(&pack, &Sides::of(&pack, &visit.address)?.question(&visit.address), &Stats::default())?;
    job.show(html! {
        .card.scrolls {
            h2 { (weights.title) ": " (weights.base) }
            table {
                tr { th {} @for name in ["now", "step", "one down", "one up", "10% up"] { th.number { (name) } } th { "next change" } }
                @for weight in &weights.weights {
                    tr {
                        th scope="row" { (weight.name) } td.number { (weight.value) } td.number { (weight.step) }
                        @for change in [&weight.down, &weight.up, &weight.tenth] {
                            td.number { (change.as_ref().map_or("–".into(), Figure::signed)) }
                        }
                        td { @if let Some(next) = &weight.next { (next.change.signed()) " at +" (next.rise) } }
                    }
                }
            }
            p.quiet { "Each figure is the change in " (weights.change_in()) "." }
        }
        (chart(&weights.charts(lab.seed())))
        (remarks(&lab))
    });
    Ok(())
}
