//! What one step of each stat is worth, or each row of a table.

use maud::{Markup, html};
use tiltyard::tools::PackTools;
use tiltyard::tools::model::Type;
use tiltyard_lab::chart::Plot;
use tiltyard_lab::{Figure, Mark, Rows, Stats, Weights, Worths};

use super::sides::Sides;
use super::{dials, left_out, remarks};
use crate::job::Job;
use crate::page::Visit;
use crate::problem::Result;
use crate::widgets::{chart, choices, heading, select, sentence};

/// What starts the name of a table in the address, and what that means.
const WAYS: [(&str, &str); 2] = [("without:", "taken out"), ("adding:", "put in")];

pub fn draw(visit: &Visit) -> Result<Markup> {
    let sides = Sides::of(&visit.files.pack, &visit.address)?;
    let program = visit.files.pack.program();
    let dials = program.dials_among(&|_, row| row == 0).into_iter().map(|dial| dial.ty);
    let types: Vec<Type> = dials.chain(sides.all.iter().map(|side| side.parameter.ty.clone())).collect();
    let is_held = |item: &Type| types.iter().filter_map(Type::as_list).any(|list| !list.exact && list.item == *item);
    let tables = program.tables().iter().filter(|table| is_held(&table.item)).map(|table| &table.names.table);
    let ways =
        tables.flat_map(|name| WAYS.map(|(sign, words)| (format!("{sign}{name}"), format!("each of {name}, {words}"))));
    let ways = choices([(String::new(), "each stat".into())].into_iter().chain(ways));
    Ok(html! {
        (heading("Weights", "What is one more point of each stat worth to the first side, or each skill or card?"))
        form.fields data-view {
            (sides.question_fields(&visit.address))
            @if ways.len() > 1 || visit.address.get("weigh").is_some() {
                (select("weigh", "Weigh", visit.address.get("weigh").unwrap_or_default(), &ways))
            }
        }
    })
}

fn ranking(worths: &Worths, seed: u64) -> Markup {
    let headings = if worths.adding { ["put in", "with it"] } else { ["taken out of", "without it"] };
    html! {
        .card.scrolls {
            h2 { (worths.title) ": " (worths.base) }
            @for verdict in worths.verdicts() { p { (verdict) } }
            table {
                tr { th {} th { (headings[0]) } th.number { "worth" } th.number { (headings[1]) } th {} }
                @for it in &worths.weights {
                    tr {
                        th scope="row" { (it.name) } td { (it.lists.join(", ")) }
                        td.number { (it.worth.as_ref().map_or("–".into(), Figure::signed)) }
                        td.number { (it.after.as_ref().map_or("–".into(), Figure::with_interval)) }
                        td { (sentence(it.error.as_deref().or(it.mark.map(Mark::name)).unwrap_or_default())) }
                    }
                }
            }
            p.quiet { "Its worth is " (worths.meaning()) "." }
        }
        (chart(&[worths.chart(seed)]))
    }
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let (pack, lab) = (visit.tried()?, job.lab()?);
    let sides = Sides::of(&pack, &visit.address)?;
    if let Some((way, table)) = visit.address.get("weigh").and_then(|weigh| weigh.split_once(':')) {
        let rows = Rows { table: table.into(), adds: way == "adding", lists: Vec::new() };
        let worths = lab.worths(&pack, &sides.question(&visit.address), &rows)?;
        job.show(html! { (ranking(&worths, lab.seed())) (left_out(&worths.left_out)) (remarks(&lab)) });
        return Ok(());
    }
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
