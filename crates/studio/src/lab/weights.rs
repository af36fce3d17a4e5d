//! What one step of each stat is worth.

use maud::{Markup, html};
use tiltyard::tools::model::Type;
use tiltyard_lab::chart::Plot;
use tiltyard_lab::{Figure, Stats, Weights};

use super::sides::Sides;
use super::{dials, left_out, remarks};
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
    let sides = Sides::of(&pack, &visit.address)?;
    let has_stats = sides.all.first().is_some_and(|side| matches!(side.parameter.ty, Type::Record(_) | Type::List(_)));
    if !has_stats && dials::groups(visit).0.is_empty() {
        return Err(dials::nothing_to_vary());
    }
    let weights = lab.weights(&pack, &sides.question(&visit.address), &Stats::default())?;
    job.show(html! {
        @for weights in weights.all() { (result(weights, lab.seed())) }
        (left_out(&weights.coverage.left_out))
        (remarks(&lab))
    });
    Ok(())
}

fn result(weights: &Weights, seed: u64) -> Markup {
    let mut charts = Vec::from(weights.charts(seed));
    charts.retain(|chart| !matches!(&chart.plot, Plot::Bars(bars) if bars.bars.is_empty()));
    html! {
        .card.scrolls {
            h2 { (weights.title) ": " (weights.base) }
            table {
                tr { th {} @for name in ["now", "step", "one down", "one up", "10% up"] { th.number { (name) } } th { "next change" } }
                @for weight in &weights.weights {
                    tr {
                        th scope="row" { (weight.label()) } td.number { (weight.value) } td.number { (weight.step) }
                        @for change in [&weight.down, &weight.up, &weight.tenth] {
                            td.number { (change.as_ref().map_or("–".into(), Figure::signed)) }
                        }
                        td { @if let Some(next) = &weight.next { (next.change.signed()) " at +" (next.rise) } }
                    }
                }
            }
            p.quiet { "Each figure is the change in " (weights.change_in()) "." }
        }
        (chart(&charts))
    }
}
