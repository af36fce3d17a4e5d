//! The stats that can be weighed, and the pack as it would be with one of them raised.
//!
//! A stat of the first argument changes for that side alone, so that it can be weighed against its own mirror. A
//! param or a cell that is named changes in the whole pack.

use std::sync::Arc;

use tiltyard::{Pack, internal};
use tiltyard_lang::{Dial, Type, Value, suggest};

use crate::lineup::Question;
use crate::vary::number;
use crate::{Error, Result};

/// Which stats to weigh, and by how much.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// Fields of the first argument, params or cells. With none, all that argument's numbers, or else all the params.
    pub names: Vec<String>,
    /// Each as `hp=10`.
    pub steps: Vec<String>,
}

pub(crate) struct Stat {
    pub name: String,
    pub value: f64,
    pub is_whole: bool,
    pub step: f64,
    holder: Holder,
}

enum Holder {
    /// A number inside a first argument that is a table's row.
    Row(Value, Dial),
    /// The same inside any other, by the positions that lead to it.
    Unit(Value, Vec<usize>),
    Pack(Dial),
}

/// A unit's numbers are looked for this deep, as in `units[0].hp`, and up to this many.
const DEEPEST: usize = 3;
const MOST_STATS: usize = 60;
/// Of a smaller whole number, one more is far more than a tenth.
const LEAST_WITH_A_TENTH: f64 = 7.0;

/// Adds each number inside a value, with its name and the positions that lead to it.
fn numbers_in<'v>(
    value: &'v Value,
    ty: &Type,
    name: &str,
    path: &[usize],
    found: &mut Vec<(String, Vec<usize>, &'v Value)>,
) {
    found.extend(value.number().map(|_| (name.trim_start_matches('.').into(), path.to_vec(), value)));
    for (at, part) in value.parts().iter().enumerate().filter(|_| path.len() < DEEPEST && !ty.is_dice()) {
        let (name, ty) = match ty {
            Type::Record(record) => (format!("{name}.{}", record.fields[at].name), &record.fields[at].ty),
            Type::List(list) => (
                format!("{name}[{}]", list.keys.as_ref().map_or(at.to_string(), |keys| keys.values[at].clone())),
                &list.item,
            ),
            _ => continue,
        };
        numbers_in(part, ty, &name, &[path, &[at]].concat(), found);
    }
}

fn replaced(whole: &Value, path: &[usize], new: Value) -> Value {
    let Some((&at, rest)) = path.split_first() else { return new };
    let mut parts = whole.parts().to_vec();
    parts[at] = replaced(&parts[at], rest, new);
    match whole {
        Value::Record(record, _) => Value::Record(record.clone(), Arc::new(parts)),
        _ => Value::list(parts),
    }
}

impl Stat {
    fn new(name: String, value: &Value, holder: Holder) -> Option<Stat> {
        let (is_whole, value) = (matches!(value, Value::Int(_)), value.number()?);
        let step = match value {
            _ if is_whole => 1.0,
            0.0 => 0.01,
            _ => number(10f64.powf(value.abs().log10().floor() - 1.0), false).number()?,
        };
        Some(Stat { name, value, is_whole, step, holder })
    }

    /// The numbers of the first argument, if it is a record that draws nothing.
    pub fn of_unit(pack: &Pack, question: &Question) -> Vec<Stat> {
        let program = internal::program(pack);
        let unit = question.seating.as_ref().and_then(|seating| {
            program.fixed_value("argument 1", seating.arguments.first()?, &seating.parameters[0].ty).ok()
        });
        let Some(unit @ Value::Record(record, _)) = &unit else { return Vec::new() };
        let (is_row, mut found) = (program.tables().iter().any(|table| table.rows.contains(unit)), Vec::new());
        numbers_in(unit, &Type::Record(record.clone()), "", &[], &mut found);
        found.sort_by_key(|(_, path, _)| path.len());
        let stats = found.into_iter().take(MOST_STATS).filter_map(|(name, path, value)| {
            let cell =
                is_row.then(|| program.dials("--stat", &format!("{}.{name}", program.literal(unit))).ok()?.pop());
            let holder =
                cell.flatten().map_or(Holder::Unit(unit.clone(), path), |cell| Holder::Row(unit.clone(), cell));
            Stat::new(name, value, holder)
        });
        stats.collect()
    }

    fn of_dial(dial: Dial) -> Option<Stat> {
        Stat::new(dial.name.clone(), &dial.value.clone(), Holder::Pack(dial))
    }

    /// About a tenth of it, or 0 if it is too small to have one.
    pub fn tenth(&self) -> f64 {
        match (self.is_whole, self.value.abs()) {
            (true, ..LEAST_WITH_A_TENTH) => 0.0,
            (true, size) => (size / 10.0).round(),
            (false, size) => size / 10.0,
        }
    }

    /// The pack and the question with this stat raised, unless its range forbids that.
    pub fn raised<'q>(&self, pack: &Pack, question: &Question<'q>, rise: f64) -> Option<(Pack, Question<'q>)> {
        let (program, value) = (internal::program(pack), number(self.value + rise, self.is_whole));
        let mut changed = Question { seating: question.seating.clone(), metric: question.metric };
        let (edited, seating) = match &self.holder {
            Holder::Pack(dial) => return Some((internal::with_values(pack, &[(dial, value)]).ok()?, changed)),
            // The row itself changes, so that its defaults follow and rules that compare with it still know it. Where
            // it is also the opponent, it is given its old numbers back.
            Holder::Row(unit, cell) => {
                let (edited, seating) =
                    (internal::with_values(pack, &[(cell, value)]).ok()?, changed.seating.as_mut()?);
                let (ty, name, old) =
                    (&seating.parameters[0].ty, program.argument(unit), internal::program(&edited).argument(unit));
                for (argument, parameter) in seating.arguments.iter_mut().zip(&seating.parameters).skip(1) {
                    if parameter.ty == *ty && program.fixed_value("", argument, ty).is_ok_and(|other| other == *unit) {
                        argument.clone_from(&old);
                    }
                }
                let rivals = seating.seats.iter_mut().filter(|seat| seating.parameters[seat.position].ty == *ty);
                rivals.flat_map(|seat| &mut seat.entrants).filter(|it| **it == name).for_each(|it| it.clone_from(&old));
                (edited, seating)
            }
            Holder::Unit(unit, path) => {
                let seating = changed.seating.as_mut()?;
                seating.arguments[0] = program.argument(&replaced(unit, path, value));
                (pack.clone(), seating)
            }
        };
        edited.battle(Some(&seating.battle), &seating.arguments_of(0)).ok()?;
        Some((edited, changed))
    }
}

impl Stats {
    pub(crate) fn find(&self, pack: &Pack, question: &Question) -> Result<Vec<Stat>> {
        let (program, mut own) = (internal::program(pack), Stat::of_unit(pack, question));
        let mut stats = Vec::new();
        for name in self.names.iter().flat_map(|names| crate::lineup::split_at_commas(names)) {
            if let Some(at) = own.iter().position(|stat| stat.name == name) {
                stats.push(own.remove(at));
                continue;
            }
            let dials = program.dials("--stat", name).map_err(|report| {
                let meant = suggest::nearest(name, own.iter().map(|stat| stat.name.as_str()));
                let error = |meant| {
                    Error::in_flag(
                        "--stat",
                        name,
                        format!("there is no stat `{name}`"),
                        format!("did you mean `{meant}`?"),
                    )
                };
                meant.map_or(report.into(), error)
            })?;
            let numbers: Option<Vec<Stat>> = dials.into_iter().map(Stat::of_dial).collect();
            stats.extend(
                numbers.ok_or_else(|| {
                    Error::in_flag("--stat", name, "this is not a number", "`sweep` can try its values")
                })?,
            );
        }
        if self.names.is_empty() {
            let params = || {
                program
                    .dials_among(&|_, _| false)
                    .into_iter()
                    .filter(Dial::is_param)
                    .filter_map(Stat::of_dial)
                    .collect()
            };
            stats = if own.is_empty() { params() } else { own };
        }
        if stats.is_empty() {
            let advice = "give a unit as the first argument, or name a param or a cell with --stat";
            return Err(Error::plain("there are no stats to weigh", advice));
        }
        for text in &self.steps {
            let error = |title: &str, advice: String| Error::in_flag("--step", text, title, advice);
            let (name, step) =
                text.split_once('=').ok_or_else(|| error("a step needs a stat and a size", "as in `hp=10`".into()))?;
            let hint = suggest::hint(name, stats.iter().map(|stat| stat.name.as_str()));
            let stat = stats
                .iter_mut()
                .find(|stat| stat.name == name.trim())
                .ok_or_else(|| error("that is not among the stats that are weighed", hint))?;
            let step =
                program.fixed_value("--step", step, if stat.is_whole { &Type::Int } else { &Type::Float })?.number();
            stat.step = step
                .filter(|step| *step > 0.0)
                .ok_or_else(|| error("a step must be above 0", "as in `hp=10`".into()))?;
        }
        Ok(stats)
    }
}
