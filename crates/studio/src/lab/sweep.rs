//! What one number does, or two.

use maud::{Markup, html};
use tiltyard::tools::model::Type;
use tiltyard_lab::sweep::{Plan, Sweep};
use tiltyard_lab::{Vary, round_step};

use super::dials::{self, Knob};
use super::sides::Sides;
use super::{left_out, remarks};
use crate::job::Job;
use crate::page::Visit;
use crate::problem::Result;
use crate::widgets::{chart, choices, heading, select, text_field};

/// For each axis: its label, and the names in the address of its dial and its ends.
const AXES: [[&str; 4]; 2] = [["Vary", "x", "x0", "x1"], ["And", "y", "y0", "y1"]];
/// How many steps an axis takes at most, alone and as one of two.
const STEPS: [f64; 2] = [200.0, 16.0];
const MOST_LANDMARKS: usize = 20;

fn knobs(visit: &Visit) -> Vec<Knob> {
    let all = dials::groups(visit).0.into_iter().flat_map(|group| group.knobs);
    all.filter(|knob| knob.reach.is_some() || matches!(knob.dial.ty, Type::Enum(_) | Type::Bool)).collect()
}

/// One that belongs to a side which is no longer chosen gives way to the first.
fn chosen<'k>(visit: &Visit, knobs: &'k [Knob], axis: usize) -> Option<&'k Knob> {
    let named = knobs.iter().find(|knob| visit.address.get(AXES[axis][1]) == Some(&knob.dial.name));
    named.or(knobs.iter().find(|knob| axis == 0 && knob.reach.is_some()))
}

/// The ends in the address are for the dial that it names, and no other.
fn end<'v>(visit: &'v Visit, knob: Option<&Knob>, name: &str, end: &str) -> Option<&'v str> {
    visit.address.get(end).filter(|_| visit.address.get(name) == knob.map(|knob| knob.dial.name.as_str()))
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (sides, knobs, address) = (Sides::of(&visit.files.pack, &visit.address)?, knobs(visit), &visit.address);
    Ok(html! {
        (heading("Sweep", "What does this number do?"))
        form.fields data-view { (sides.question_fields(address)) }
        form.fields data-view {
            @for (axis, [label, name, from, to]) in AXES.into_iter().enumerate() {
                @let knob = chosen(visit, &knobs, axis);
                @let names = knobs.iter().map(|knob| (knob.dial.name.as_str(), knob.dial.name.as_str()));
                div data-clears={(from) " " (to)} {
                    (select(name, label, knob.map_or("", |knob| &knob.dial.name), &choices((axis == 1).then_some(("", "nothing else")).into_iter().chain(names))))
                }
                @if let Some(reach) = knob.and_then(|knob| knob.reach) {
                    .short { (text_field(from, "from", end(visit, knob, name, from), &reach.low.to_string())) }
                    .short { (text_field(to, "to", end(visit, knob, name, to), &reach.high.to_string())) }
                }
            }
        }
    })
}

fn varied(visit: &Visit) -> Result<Vec<Vary>> {
    let knobs = knobs(visit);
    let chosen: Vec<_> = (0..AXES.len()).map_while(|axis| chosen(visit, &knobs, axis)).collect();
    if chosen.is_empty() {
        return Err(dials::nothing_to_vary());
    }
    let vary = |(knob, [_, name, from, to]): (&&Knob, [&str; 4])| {
        let Knob { dial, reach, .. } = knob;
        let Some(reach) = reach else { return Ok(Vary::written(&dial.name)) };
        let given = |own| end(visit, Some(knob), name, own).map_or(Ok(None), |_| visit.address.number::<f64>(own));
        let (low, high) = (given(from)?.unwrap_or(reach.low), given(to)?.unwrap_or(reach.high));
        let step = round_step((high - low).abs().max(1e-9) / STEPS[chosen.len() - 1]);
        Ok(Vary::in_steps(&dial.name, low, high, if dial.ty == Type::Int { step.ceil() } else { step }))
    };
    chosen.iter().zip(AXES).map(vary).collect()
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let (pack, lab) = (visit.tried()?, job.lab()?);
    let lineup = Sides::of(&pack, &visit.address)?.question(&visit.address);
    let plans = Plan::all(&pack, &lineup, &varied(visit)?)?;
    let sweeps = plans.iter().map(|plan| Ok(lab.sweep(plan, &mut |_| Ok(()))?)).collect::<Result<Vec<_>>>()?;
    job.show(html! {
        @for sweep in &sweeps { (result(sweep, lab.seed())) }
        (left_out(&sweeps[0].coverage.left_out))
        (remarks(&lab))
    });
    Ok(())
}

fn result(sweep: &Sweep, seed: u64) -> Markup {
    let lists = [
        ("Break-even", format!("Where {}.", sweep.landmarks.meaning), sweep.break_even_lines()),
        ("Breakpoints", "Where one step changes the fight.".into(), sweep.breakpoint_lines()),
    ];
    html! {
        (chart(&[sweep.chart(seed)]))
        @if let Some(words) = sweep.without_break_even() { p.quiet { (words) } }
        @for (title, about, lines) in lists.iter().filter(|(.., lines)| !lines.is_empty()) {
            .card {
                h2 { (title) } p.quiet { (about) }
                ul { @for line in lines.iter().take(MOST_LANDMARKS) { li { (line) } } }
                @if lines.len() > MOST_LANDMARKS { p.quiet { "and " (lines.len() - MOST_LANDMARKS) " more" } }
            }
        }
    }
}
