//! The best settings or line-ups, any of which can be taken as trial changes.

use maud::{Markup, html};
use tiltyard::tools::PackTools;
use tiltyard::tools::model::{Program, Type, split_setting};
use tiltyard_lab::{Best, Candidate, Quest, Vary};

use super::sides::Sides;
use super::{growing_fields, left_out, remarks, typed};
use crate::address::Address;
use crate::job::Job;
use crate::page::Visit;
use crate::problem::{Problem, Result};
use crate::widgets::{chart, choices, heading, lines, select, text_field};

/// Something that this very pack could vary: a cell of the first side that holds a row, or else an argument.
fn example(program: &Program, sides: &Sides) -> String {
    let table_of = |ty: &Type| program.tables().iter().find(|table| table.can_fill(ty)).map(|it| &it.names.table);
    let dials = program.dials_among(&|_, row| row == 0);
    let cell = dials.iter().filter(|dial| dial.is_tunable).find_map(|dial| Some((&dial.name, table_of(&dial.ty)?)));
    let argument = sides.all.iter().find_map(|side| Some((&side.parameter.name, table_of(&side.parameter.ty)?)));
    cell.or(argument).map_or("NAME=1..10".into(), |(name, table)| format!("{name}={table}"))
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (sides, address) = (Sides::of(&visit.files.pack, &visit.address)?, &visit.address);
    Ok(html! {
        (heading("Best", "Which gear, line-up or settings do best? Name a cell, a param or an argument, and what it may be."))
        form.fields data-view data-clears="run" {
            (sides.question_fields(address))
            (select("lowest", "Look for", address.get("lowest").map_or("", |_| "1"), &choices([("", "the highest"), ("1", "the lowest")])))
            .short { (text_field("top", "Show", address.get("top"), &Quest::USUAL_TOP.to_string())) }
        }
        form.card data-view data-clears="run" {
            .fields { (growing_fields(address, "choose", ["Vary", "And"], &example(visit.files.pack.program(), &sides))) }
            .fields { (growing_fields(address, "where", ["Only where", "And where"], "a condition, such as a budget")) }
            button.primary name="run" value="1" { "Search" }
        }
    })
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let (pack, lab, address) = (visit.tried()?, job.lab()?, &visit.address);
    let (sides, vary) = (Sides::of(&pack, address)?, typed(address, "choose"));
    if address.get("run").is_none() {
        job.show(html! {});
        return Ok(());
    } else if vary.is_empty() {
        let advice = format!("Type something into “Vary”, such as `{}`.", example(pack.program(), &sides));
        return Err(Problem::new("There is nothing to choose among", advice));
    }
    let quest = Quest {
        lineup: sides.question(address),
        vary: vary.iter().map(|text| Vary::written(text)).collect(),
        conditions: typed(address, "where"),
        top: address.number("top")?.unwrap_or(Quest::USUAL_TOP),
        is_lowest: address.get("lowest").is_some(),
        tries: None,
    };
    let best = lab.best_in_sight(&pack, &quest, job)?;
    job.show(
        html! { (table(address, &sides, &best)) (chart(&[best.chart()])) (left_out(&best.left_out)) (remarks(&lab)) },
    );
    Ok(())
}

/// The odds of a candidate, with its settings as trial changes.
fn address_of(address: &Address, sides: &Sides, candidate: &Candidate) -> Address {
    let (mut settings, mut arguments) = (address.all("set"), sides.arguments());
    let name = |setting: &str| split_setting(setting).map(|(name, _)| name.trim().to_owned());
    settings.retain(|old| candidate.settings.iter().all(|new| name(new) != name(old)));
    candidate.arguments.iter().for_each(|(at, argument)| arguments[*at] = argument.clone());
    address.at("/odds").with_all("set", settings.iter().chain(&candidate.settings)).with_all("arg", arguments)
}

fn table(address: &Address, sides: &Sides, best: &Best) -> Markup {
    html! {
        .card.scrolls data-reveal {
            h2 { (best.heading()) }
            table {
                tr { th {} th.number { (best.metric) } th.number { "change" } @for name in &best.names { th { (name) } } th {} }
                @for it in &best.top {
                    tr {
                        th.number scope="row" { (it.place()) }
                        td.number { (it.figure) }
                        td.number { @if let Some(change) = &it.change { (change.signed()) } }
                        @for value in &it.at { td { (value) } }
                        td { a href=(address_of(address, sides, it)) { "Try it" } }
                    }
                }
                @if let Some(base) = &best.base { tr { th.number scope="row" { "now" } td.number { (base) } } }
            }
            (lines(&best.notes()))
        }
    }
}
