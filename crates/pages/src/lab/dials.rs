//! A slider or a field for every param and stat. Those of the chosen sides come first, and any other can be called up.

use std::collections::VecDeque;

use maud::{Markup, html};
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard::tools::model::{Dial, Program, Type, Value, split_setting};
use tiltyard::tools::words::Term;
use tiltyard_lab::round_step;

use super::sides::Sides;
use crate::page::Visit;
use crate::problem::Problem;
use crate::widgets::{choices, select};

/// Of the rows that the sides are made of, this many are shown, and this many unfolded.
const MOST_ROWS: usize = 14;
const UNFOLDED_ROWS: usize = 3;
const MOST_IN_A_GROUP: usize = 400;

/// The params, a table's row or a chart.
pub struct Group {
    pub title: String,
    pub knobs: Vec<Knob>,
    is_open: bool,
}

pub struct Knob {
    /// As the files have it.
    pub dial: Dial,
    pub label: String,
    /// With the trial changes.
    pub value: Value,
    /// That as its field shows it, and the same with all the trial changes but its own. It may follow from another param,
    /// or from a change to its whole column.
    text: String,
    untried: String,
    is_changed: bool,
    /// What its own trial change asks for, if the rules do not take that.
    refused: Option<String>,
    pub reach: Option<Reach>,
    pub is_percent: bool,
}

impl Knob {
    /// As its field shows it.
    pub fn number(&self, number: f64) -> String {
        number_text(number, self.is_percent)
    }
}

fn number_text(number: f64, is_percent: bool) -> String {
    if is_percent { format!("{}%", in_percent(number)) } else { number.to_string() }
}

fn in_percent(share: f64) -> f64 {
    format!("{share}e2").parse().unwrap_or(100.0 * share)
}

/// How its value would be written into the files, if it can be.
pub fn written(program: &Program, dial: &Dial) -> Option<String> {
    Some(program.edits(&[(dial, dial.value.clone())]).ok()?.pop()?.text)
}

/// Whether the files give it as a percentage.
pub fn is_percent(program: &Program, dial: &Dial) -> bool {
    dial.ty == Type::Float && written(program, dial).is_some_and(|text| text.contains('%'))
}

/// Where a slider runs. Its field takes any value that the rules allow.
#[derive(Clone, Copy)]
pub struct Reach {
    pub low: f64,
    pub high: f64,
    pub step: f64,
}

impl Reach {
    /// About twice the number, or enough to take in the rest of its column.
    fn of(dial: &Dial, now: &Value, all: &[Dial]) -> Option<Reach> {
        let (own, now, is_whole) = (dial.value.number()?, now.number()?, dial.ty == Type::Int);
        let column = all.iter().filter(|other| other.shares_column_with(dial)).filter_map(|other| other.value.number());
        let (least, most) = column.fold((own, own), |(least, most), it| (least.min(it), most.max(it)));
        let size = (2.0 * own.abs()).max(most.abs()).max(least.abs());
        let size = if is_whole { round_step(size.max(10.0)) } else { round_step(if size == 0.0 { 1.0 } else { size }) };
        let (mut low, mut high) = (if least < 0.0 { -size } else { 0.0 }, size);
        let step = if is_whole { 1.0 } else { round_step(size / 200.0) };
        if let Some(bounds) = &dial.bounds {
            let (from, to) = (bounds.low.number()?, bounds.high.number()? - if bounds.inclusive { 0.0 } else { step });
            (low, high) = if to - from <= 2.0 * size { (from, to) } else { (low.max(from), high.min(to)) };
        }
        Some(Reach { low: low.min(now), high: high.max(now), step })
    }
}

/// The rows that these values are made of, outermost first.
fn rows_in(program: &Program, values: Vec<Value>) -> Vec<String> {
    let (mut open, mut rows) = (VecDeque::from(values), Vec::new());
    while let Some(value) = open.pop_front().filter(|_| rows.len() < MOST_ROWS) {
        let Some(value) = value.present() else { continue };
        rows.extend(value.name().map(|_| program.literal(value)).filter(|row| !rows.contains(row)));
        open.extend(value.parts().iter().filter(|part| !part.parts().is_empty()).cloned());
    }
    rows
}

/// A list of numbers gives a dial for each. A formula gives itself, and one for each of its numbers.
fn items(program: &Program, dial: &Dial) -> Vec<Dial> {
    let (whole, keys): (_, Vec<String>) = match (dial.value.present(), dial.ty.as_list()) {
        (Some(Value::Formula(formula)), _) => {
            (Some(dial), (0..formula.numbers().len()).map(|at| at.to_string()).collect())
        }
        (_, Some(list)) if list.item.is_number() => {
            let of = list
                .keys
                .as_ref()
                .filter(|keys| !keys.is_table)
                .map_or(String::new(), |keys| format!("{}.", keys.name));
            (None, (0..dial.value.parts().len()).map(|at| format!("{of}{}", list.key(at))).collect())
        }
        _ => (Some(dial), Vec::new()),
    };
    let names = keys.into_iter().take(MOST_IN_A_GROUP).map(|key| format!("{}[{key}]", dial.name));
    whole.cloned().into_iter().chain(names.filter_map(|name| program.dials(Term::Setting, &name).ok()?.pop())).collect()
}

fn value_in(pack: &Pack, dial: &Dial) -> Value {
    let now = (!pack.settings().is_empty()).then(|| pack.program().dials(Term::Setting, &dial.name).ok()?.pop());
    now.flatten().map_or(dial.value.clone(), |now| now.value)
}

/// The groups to show, and the titles of all that could be.
pub fn groups(visit: &Visit) -> (Vec<Group>, Vec<String>) {
    let files = &visit.files.pack;
    let (program, (tried, refused)) = (files.program(), visit.tried_in_part());
    let mut all = program.all_dials();
    all.retain(|dial| dial.is_tunable);
    let mut holders: Vec<String> = all.iter().filter_map(|dial| dial.holder.clone()).collect();
    holders.dedup();

    let rows = Sides::of(files, &visit.address)
        .map(|sides| rows_in(tried.program(), sides.values(&tried)))
        .unwrap_or_default();
    let called_up = visit.address.get("show").filter(|holder| rows.iter().all(|row| row != holder));
    let shown = called_up.map(|holder| (Some(holder), true)).into_iter();
    let shown = shown.chain(rows.iter().enumerate().map(|(at, row)| (Some(row.as_str()), at < UNFOLDED_ROWS)));
    let groups = shown.chain([(None, true)]).map(|(holder, is_open)| {
        let own = all.iter().filter(|dial| dial.holder.as_deref() == holder).flat_map(|dial| items(program, dial));
        // A formula that is on trial may have fewer numbers than the files' has.
        let own = own.filter(|dial| !dial.is_in_formula() || tried.program().dials(Term::Setting, &dial.name).is_ok());
        let knobs = own.take(MOST_IN_A_GROUP).map(|dial| {
            let value = value_in(&tried, &dial);
            let is_percent = is_percent(program, &dial);
            let is_own = |setting: &&String| split_setting(setting).is_some_and(|(name, _)| name.trim() == dial.name);
            let others: Vec<&String> = tried.settings().iter().filter(|setting| !is_own(setting)).collect();
            let without = (others.len() < tried.settings().len()).then(|| files.with_settings(&others).ok()).flatten();
            // Each pack spells its own rows by their names alone, whatever trial changes they have.
            let text_in = |pack: &Pack, value: &Value| match value {
                Value::Float(number) => number_text(*number, is_percent),
                _ => pack.program().cell_text(value, &dial.ty),
            };
            let text = text_in(&tried, &value);
            let untried = without.map_or(text.clone(), |pack| text_in(&pack, &value_in(&pack, &dial)));
            let is_changed = value != dial.value && text != text_in(files, &dial.value);
            let refused = refused.iter().rfind(is_own).and_then(|setting| Some(split_setting(setting)?.1.into()));
            let label =
                dial.name.strip_prefix(holder.unwrap_or_default()).unwrap_or(&dial.name).trim_start_matches('.');
            let (label, reach) = (label.into(), Reach::of(&dial, &value, &all));
            Knob { label, reach, value, text, untried, is_changed, refused, is_percent, dial }
        });
        Group { title: holder.map_or("Params".into(), title), knobs: knobs.collect(), is_open }
    });
    (groups.filter(|group| !group.knobs.is_empty()).collect(), holders)
}

/// `Old Oak` for `monsters["Old Oak"]`.
fn title(holder: &str) -> String {
    holder.split_once("[\"").and_then(|(_, name)| name.strip_suffix("\"]")).unwrap_or(holder).into()
}

pub fn nothing_to_vary() -> Problem {
    Problem::new(
        "There is no param or cell to vary here",
        "Declare a number with `param` or put it in a table, or call up a row beside the sliders.",
    )
}

pub fn draw(visit: &Visit) -> Markup {
    let (groups, holders) = groups(visit);
    let others = [("".into(), "Choose…".into())].into_iter().chain(holders.iter().map(|it| (it.clone(), title(it))));
    html! {
        @if groups.is_empty() && holders.is_empty() {
            p.quiet { "Each " code { "param" } " of the rules and each cell of a sheet gets a slider here. This pack has none yet." }
        }
        @for group in &groups {
            details.group open[group.is_open] data-name=(group.title) {
                summary { (group.title) }
                @for knob in &group.knobs { (control(knob)) }
            }
        }
        @if !holders.is_empty() {
            form data-view { (select("show", "Another row or chart", visit.address.get("show").unwrap_or_default(), &choices(others))) }
        }
    }
}

fn control(knob: &Knob) -> Markup {
    let Knob { dial, label, text, untried, is_changed, refused, reach, is_percent, .. } = knob;
    let scaled = |number: f64| if *is_percent { in_percent(number) } else { number };
    let (name, typed, is_invalid) = (&dial.name, refused.as_ref().unwrap_or(text), refused.as_ref().map(|_| "true"));
    let options: Vec<&str> = match &dial.ty {
        Type::Enum(of) => of.names().collect(),
        Type::Bool => vec!["false", "true"],
        _ => Vec::new(),
    };
    html! {
        .dial.changed[*is_changed] data-dial=(name) data-untried=(untried) data-percent[*is_percent] {
            span title=(name) { (label) }
            @if let Some(Reach { low, high, step }) = reach {
                input type="range" aria-label=(name) min=(scaled(*low)) max=(scaled(*high)) step=(scaled(*step)) value=(text.trim_end_matches('%')) autocomplete="off";
                // Not `type="number"`, which would drop the comma of `1,5` without a word.
                input aria-label={(name) ", typed"} value=(typed) aria-invalid=[is_invalid] spellcheck="false" autocomplete="off";
            } @else if options.is_empty() {
                input aria-label=(name) value=(typed) aria-invalid=[is_invalid] spellcheck="false" autocomplete="off";
            } @else {
                select aria-label=(name) autocomplete="off" { @for option in options { option value=(option) selected[option == text] { (option) } } }
            }
        }
    }
}
