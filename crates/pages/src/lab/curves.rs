//! A battle at each value of one of its arguments, such as a level, with a line for each opponent.

use maud::{Markup, html};
use tiltyard::tools::PackTools;
use tiltyard::tools::model::{Program, Type};
use tiltyard_lab::Vary;

use super::sides::{Side, Sides};
use super::spelling::in_tilt;
use super::sweep;
use crate::address::Address;
use crate::job::Job;
use crate::page::Visit;
use crate::problem::{Problem, Result};
use crate::widgets::{choices, heading, select, text_field};

/// With no ends given, a curve runs from 1 to twice the argument, in at most so many steps.
const MOST_STEPS: f64 = 30.0;

/// The argument that is varied, and its place.
fn across<'s>(sides: &'s Sides, address: &Address) -> Result<(usize, &'s Side)> {
    let numbers = || sides.all.iter().enumerate().filter(|(_, side)| side.parameter.ty.is_number());
    let chosen = numbers().find(|(_, side)| address.get("along") == Some(&side.parameter.name));
    chosen.or(numbers().next()).ok_or_else(|| {
        let advice = "Give it one, such as `level: int`. For a param or a cell, use the Sweep page.";
        Problem::new(format!("`{}` has no argument that is a number", sides.battle), advice)
    })
}

/// Its ends and its step, where none is typed.
fn usual(program: &Program, Side { parameter, argument, .. }: &Side) -> [f64; 3] {
    let now = program.fixed_value(None, &argument.as_str().into(), &parameter.ty).ok().and_then(|it| it.number());
    let (twice, is_whole) = (2.0 * now.unwrap_or(10.0), parameter.ty == Type::Int);
    let (mut low, mut high) = (twice.min(f64::from(is_whole)), twice.max(1.0));
    if let Some(bounds) = &parameter.bounds {
        let top = bounds.high.number().unwrap_or(high) - f64::from(is_whole && !bounds.inclusive);
        (low, high) = (bounds.low.number().unwrap_or(low), if top - low <= MOST_STEPS { top } else { high.min(top) });
    }
    let step = tiltyard_lab::round_step((high - low).max(1e-9) / MOST_STEPS);
    [low, high, if is_whole { step.ceil() } else { step }]
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (address, program) = (&visit.address, visit.files.pack.program());
    let sides = Sides::of(&visit.files.pack, address)?;
    let (place, side) = across(&sides, address)?;
    let numbers =
        sides.all.iter().map(|side| &side.parameter).filter(|it| it.ty.is_number()).map(|it| (&it.name, &it.name));
    let lines = sides.all.iter().filter(|side| side.choices.len() > 1).map(|side| side.parameter.name.as_str());
    let by = sides.all.iter().position(|side| address.get("by") == Some(&side.parameter.name));
    Ok(html! {
        (heading("Curves", "How does the battle go at each level, and where does it break even?"))
        form.fields data-view {
            (sides.fields(&[place].into_iter().chain(by).collect::<Vec<_>>()))
            (text_field("metric", "Measure", address.get("metric"), "win"))
        }
        form.fields data-view {
            div data-clears="x0 x1 xstep" { (select("along", "Vary", &side.parameter.name, &choices(numbers))) }
            @for ((name, label), usual) in ["x0", "x1", "xstep"].into_iter().zip(["from", "to", "step"]).zip(usual(program, side)) {
                .short data-key=(name) { (text_field(name, label, address.get(name), &usual.to_string())) }
            }
            @let lines = [("", "nothing")].into_iter().chain(lines.map(|name| (name, name)));
            (select("by", "A line for each of", by.map_or("", |at| &sides.all[at].parameter.name), &choices(lines)))
        }
    })
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let (pack, address) = (visit.tried()?, &visit.address);
    let (sides, program) = (Sides::of(&pack, address)?, pack.program());
    let (_, side @ Side { parameter, .. }) = across(&sides, address)?;
    let field =
        |name: &str, usual: f64| address.get(name).map_or(usual.to_string(), |it| in_tilt(program, it, &parameter.ty));
    let [low, high, step] = usual(program, side);
    let values = format!("{}..{}:{}", field("x0", low), field("x1", high), field("xstep", step));
    let by = address.get("by").filter(|by| sides.all.iter().any(|side| side.parameter.name == *by));
    let vary: Vec<Vary> =
        [Vary::through(&parameter.name, &values)].into_iter().chain(by.map(Vary::by)).map(Vary::of_argument).collect();
    sweep::show(job, &pack, &sides.lineup(&[], address.get("metric")), &vary)
}
