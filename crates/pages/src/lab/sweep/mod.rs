//! What one number does, or two.

mod axis;

use axis::{AXES, FIELDS};
use maud::{Markup, html};
use tiltyard::Pack;
use tiltyard::tools::model::Type;
use tiltyard::tools::{self, PackTools};
use tiltyard_lab::sweep::{Draft, Plan, Sweep};
use tiltyard_lab::{Lineup, Vary};

use super::dials::{self, Knob};
use super::sides::Sides;
use super::{left_out, remarks};
use crate::job::Job;
use crate::page::Visit;
use crate::problem::Result;
use crate::widgets::{chart, choices, heading, select, text_field};

/// With no step given, an axis takes at most so many, alone and as one of two. A slow battle gets fewer.
const STEPS: [f64; 2] = [400.0, 30.0];
const STEPS_IF_SLOW: [f64; 2] = [20.0, 6.0];
const MOST_LANDMARKS: usize = 20;

fn knobs(visit: &Visit) -> Vec<Knob> {
    let all = dials::groups(visit).0.into_iter().flat_map(|group| group.knobs);
    all.filter(|knob| knob.reach.is_some() || matches!(knob.dial.ty, Type::Enum(_) | Type::Bool)).collect()
}

/// The one for each axis that has one.
fn chosen<'k>(visit: &Visit, knobs: &'k [Knob]) -> Vec<&'k Knob> {
    AXES.iter()
        .map_while(|axis| knobs.iter().find(|knob| visit.address.get(axis.name) == Some(&knob.dial.name)))
        .collect()
}

/// A number of a side that is no longer chosen gives way to the first, and its ends go with it. The page says which it was.
pub fn settle(visit: &mut Visit) {
    super::settle(visit);
    let knobs = knobs(visit);
    for (count, axis) in AXES.iter().enumerate() {
        if !knobs.is_empty() && chosen(visit, &knobs).len() <= count {
            let first = knobs.iter().find(|knob| count == 0 && knob.reach.is_some());
            let was = visit.address.get(axis.name).or(visit.address.get("was")).map(String::from);
            visit.address = visit.address.with_all("was", was);
            visit.address = visit.address.without(&axis.fields).with_all(axis.name, first.map(|knob| &knob.dial.name));
        }
    }
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (sides, knobs, address) = (Sides::of(&visit.files.pack, &visit.address)?, knobs(visit), &visit.address);
    let chosen = chosen(visit, &knobs);
    Ok(html! {
        (heading("Sweep", "What does this number do?"))
        @if let Some(was) = address.get("was") {
            p.note { code { (was) } " is not among the sliders of these sides, so it is no longer varied." }
        }
        form.fields data-view data-clears="was" { (sides.question_fields(address)) }
        @for (count, axis) in AXES.iter().enumerate() {
            @let names = knobs.iter().map(|knob| (knob.dial.name.as_str(), knob.dial.name.as_str()));
            @let names = choices((count == 1).then_some(("", "nothing else")).into_iter().chain(names));
            form.fields data-view data-clears="was" data-key=(axis.name) {
                div data-clears=(axis.fields.join(" ")) { (select(axis.name, axis.label, address.get(axis.name).unwrap_or_default(), &names)) }
                @if let Some((knob, reach)) = chosen.get(count).and_then(|knob| Some((knob, knob.reach?))) {
                    @let [low, high, _] = axis::usual(knob, reach, None, STEPS[chosen.len() - 1]).map(|it| knob.number(it));
                    @for ((name, label), usual) in axis.fields.into_iter().zip(FIELDS).zip([&low, &high, "to suit"]) {
                        // In an address a bare number is itself, while in such a field it is a percentage.
                        @let given = address.get(name).map(|text| text.parse().map_or(text.into(), |it| knob.number(it)));
                        .short data-key=(name) data-percent[knob.is_percent] { (text_field(name, label, given.as_deref(), usual)) }
                    }
                }
            }
        }
    })
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let (pack, knobs) = (visit.tried()?, knobs(visit));
    let (sides, chosen) = (Sides::of(&pack, &visit.address)?, chosen(visit, &knobs));
    if chosen.is_empty() {
        return Err(dials::nothing_to_vary());
    }
    let is_slow = sides.call(&pack).is_ok_and(|call| tools::intervals_if_cheap(&call, &job.options()).is_none());
    let most_steps = if is_slow { STEPS_IF_SLOW } else { STEPS }[chosen.len() - 1];
    let varied =
        AXES.iter().zip(&chosen).map(|(axis, knob)| axis.vary(&visit.address, pack.program(), knob, most_steps));
    show(job, &pack, &sides.question(&visit.address), &varied.collect::<Result<Vec<_>>>()?)
}

/// Sweeps, and draws the points as they come.
pub fn show(job: &Job, pack: &Pack, lineup: &Lineup, vary: &[Vary]) -> Result<()> {
    let (lab, plans, mut sweeps) = (job.lab()?, Plan::all(pack, lineup, vary)?, Vec::new());
    let results = |sweeps: &[Sweep]| html! { @for sweep in sweeps { (result(sweep, lab.seed())) } };
    for plan in &plans {
        let done = results(&sweeps);
        let watch = |draft: &Draft| {
            job.show_draft(|| {
                Some(html! { (done) p.note { "These are the points so far." } (chart(&[draft.chart(lab.seed())?])) })
            });
        };
        sweeps.push(lab.sweep_in_sight(plan, &watch)?);
    }
    job.show(html! { (results(&sweeps)) (left_out(&sweeps[0].coverage.left_out)) (remarks(&lab)) });
    Ok(())
}

fn result(sweep: &Sweep, seed: u64) -> Markup {
    let list = |title: &str, about: &str, lines: Vec<String>| {
        html! { @if !lines.is_empty() { .card {
            h2 { (title) " " small { (about) } }
            ul { @for line in lines.iter().take(MOST_LANDMARKS) { li { (line) } } }
            @if lines.len() > MOST_LANDMARKS { p.quiet { "and " (lines.len() - MOST_LANDMARKS) " more" } }
        } } }
    };
    let break_even = list("Break-even", &format!("where {}", sweep.landmarks.meaning), sweep.break_even_lines());
    // A grid has one for each row, which would push its chart out of sight.
    let (above, below) = if sweep.names.len() == 1 { (break_even, html! {}) } else { (html! {}, break_even) };
    html! {
        (above) (chart(&[sweep.chart(seed)])) (below)
        @if let Some(words) = sweep.without_break_even() { p.quiet { (words) } }
        (list("Breakpoints", "where one step changes the fight", sweep.breakpoint_lines()))
    }
}
