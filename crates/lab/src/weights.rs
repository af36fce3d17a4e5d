//! What one step of each stat is worth.
//!
//! A stat of the first argument changes for that side alone, so that it can be weighed against its own mirror. A
//! param or a cell that is named changes in the whole pack.

use std::sync::Arc;

use serde::Serialize;
use tiltyard::{Pack, internal};
use tiltyard_lang::{Dial, Type, Value, suggest};

use crate::lineup::Question;
use crate::vary::number;
use crate::{Bout, Error, Figure, Lab, Lineup, Result, Setting, Sureness};

#[derive(Clone, Debug, Serialize)]
pub struct Weights {
    #[serde(skip)]
    pub title: String,
    #[serde(flatten)]
    pub sureness: Sureness,
    pub metric: String,
    /// The pack as it stands.
    pub base: Figure,
    pub weights: Vec<Weight>,
}

/// Each change is on the same seeds as the base. It is `None` where the rules do not allow the stat that value.
#[derive(Clone, Debug, Serialize)]
pub struct Weight {
    pub name: String,
    pub value: Setting,
    pub step: Setting,
    pub down: Option<Figure>,
    pub up: Option<Figure>,
    /// A tenth more, which puts stats of different sizes on one scale.
    pub tenth: Option<Figure>,
    /// Where one step up changes nothing: the least rise that does, and its change.
    pub next: Option<Next>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Next {
    pub rise: Setting,
    pub change: Figure,
}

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
    value: f64,
    is_whole: bool,
    step: f64,
    holder: Holder,
}

enum Holder {
    /// A field of the first argument, with its cell if that argument is a table's row.
    Unit {
        unit: Value,
        field: usize,
        cell: Option<Dial>,
    },
    Pack(Dial),
}

/// The search for the next change gives up at this many steps, or at twice the stat if that is more.
const FURTHEST_STEPS: f64 = 100.0;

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
        let Some(unit @ Value::Record(record, fields)) = &unit else { return Vec::new() };
        let is_row = program.tables().iter().any(|table| table.rows.contains(unit));
        let stats = record.names().zip(fields.iter()).enumerate().filter_map(|(field, (name, value))| {
            let cell =
                is_row.then(|| program.dials("--stat", &format!("{}.{name}", program.literal(unit))).ok()?.pop());
            Stat::new(name.into(), value, Holder::Unit { unit: unit.clone(), field, cell: cell.flatten() })
        });
        stats.filter(|_| !record.is_dice()).collect()
    }

    fn of_dial(dial: Dial) -> Option<Stat> {
        Stat::new(dial.name.clone(), &dial.value.clone(), Holder::Pack(dial))
    }

    /// A tenth of it, and for a whole number at least 1.
    pub fn tenth(&self) -> f64 {
        if self.is_whole && self.value != 0.0 {
            (self.value.abs() / 10.0).round().max(1.0)
        } else {
            self.value.abs() / 10.0
        }
    }

    pub fn value(&self) -> f64 {
        self.value
    }

    /// The pack and the question with this stat raised, unless its range forbids that.
    pub fn raised<'q>(&self, pack: &Pack, question: &Question<'q>, rise: f64) -> Option<(Pack, Question<'q>)> {
        let (program, value) = (internal::program(pack), number(self.value + rise, self.is_whole));
        let mut changed = Question { seating: question.seating.clone(), metric: question.metric };
        let unit = match &self.holder {
            Holder::Pack(dial) => return Some((internal::with_values(pack, &[(dial, value)]).ok()?, changed)),
            // The row is worked out afresh, so that the fields whose defaults depend on this one follow it.
            Holder::Unit { unit, cell: Some(cell), .. } => {
                let (edited, _) = program.with_values(&[(cell, value)]).ok()?;
                edited.fixed_value("", &program.literal(unit), &changed.seating.as_ref()?.parameters[0].ty).ok()?
            }
            Holder::Unit { unit: Value::Record(record, fields), field, .. } => {
                let mut fields = fields.to_vec();
                fields[*field] = value;
                Value::Record(record.clone(), Arc::new(fields))
            }
            Holder::Unit { .. } => return None,
        };
        let seating = changed.seating.as_mut()?;
        seating.arguments[0] = program.argument(&unit);
        pack.battle(Some(&seating.battle), &seating.arguments_of(0)).ok()?;
        Some((pack.clone(), changed))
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
            let params = || program.all_dials().into_iter().filter(Dial::is_param).filter_map(Stat::of_dial).collect();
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
                .ok_or_else(|| error("there is no such stat", hint))?;
            let step =
                program.fixed_value("--step", step, if stat.is_whole { &Type::Int } else { &Type::Float })?.number();
            stat.step = step
                .filter(|step| *step > 0.0)
                .ok_or_else(|| error("a step must be above 0", "as in `hp=10`".into()))?;
        }
        Ok(stats)
    }
}

impl Lab {
    pub fn weights(&self, pack: &Pack, lineup: &Lineup, stats: &Stats) -> Result<Weights> {
        let question = lineup.question(pack)?;
        self.weigh(pack, &question, &stats.find(pack, &question)?)
    }

    pub(crate) fn weigh(&self, pack: &Pack, question: &Question, stats: &[Stat]) -> Result<Weights> {
        let base = self.answer_at_once("Matchups", pack, question)?.figure;
        let rises: Vec<_> = stats.iter().flat_map(|it| [(it, -it.step), (it, it.step), (it, it.tenth())]).collect();
        let changes = self.changes(pack, question, &base, &rises)?;
        let sureness = Sureness::of(changes.iter().flatten().chain([&base]));
        let mut weights = Vec::new();
        for (stat, changes) in stats.iter().zip(changes.chunks(3)) {
            let is_flat = changes[1].as_ref().is_some_and(|up| up.is_tight() && up.side_of(0.0) == 0);
            weights.push(Weight {
                name: stat.name.clone(),
                value: Setting::plain(number(stat.value, stat.is_whole)),
                step: Setting::plain(number(stat.step, stat.is_whole)),
                down: changes[0].clone(),
                up: changes[1].clone(),
                tenth: changes[2].clone(),
                next: if is_flat { self.next_change(pack, question, &base, stat)? } else { None },
            });
        }
        Ok(Weights {
            title: question.title(),
            sureness,
            metric: question.metric.unwrap_or("win").trim().into(),
            base,
            weights,
        })
    }

    /// The change from `base` for each rise of a stat.
    pub(crate) fn changes(
        &self,
        pack: &Pack,
        question: &Question,
        base: &Figure,
        rises: &[(&Stat, f64)],
    ) -> Result<Vec<Option<Figure>>> {
        let raised = rises.iter().map(|(stat, rise)| stat.raised(pack, question, *rise).filter(|_| *rise != 0.0));
        let (raised, cells) = (raised.collect::<Vec<_>>(), question.len());
        let bout = |number: usize| {
            // A value that the designer never gave may well meet an error in the rules, and that spoils only its own figure.
            Ok(raised[number / cells]
                .as_ref()
                .and_then(|(pack, question)| self.bout(pack, question, number % cells, false).ok()))
        };
        let (mut changes, mut bouts) = (Vec::new(), Vec::new());
        self.stream(Some("Stats"), raised.len() * cells, bout, |bout| {
            bouts.push(bout);
            if bouts.len() == cells {
                let all: Option<Vec<Bout>> = bouts.drain(..).collect();
                changes.push(all.map(|all| Bout::mean(&all).figure.minus(base)));
            }
            Ok(true)
        })?;
        Ok(changes)
    }

    /// Doubles the number of steps until something changes, and then halves the gap.
    fn next_change(&self, pack: &Pack, question: &Question, base: &Figure, stat: &Stat) -> Result<Option<Next>> {
        let furthest = (stat.value.abs() / stat.step).ceil().max(FURTHEST_STEPS);
        let (mut flat, mut found) = (1f64, None::<(f64, Figure)>);
        loop {
            let steps =
                found.as_ref().map_or((2.0 * flat).min(furthest), |(steps, _)| f64::midpoint(flat, *steps).floor());
            let change = if steps > flat {
                self.changes(pack, question, base, &[(stat, steps * stat.step)])?.remove(0)
            } else {
                None
            };
            match change.filter(Figure::is_tight) {
                Some(change) if change.side_of(0.0) == 0 => flat = steps,
                Some(change) => found = Some((steps, change)),
                None => {
                    let rise = |steps: f64| Setting::plain(number(steps * stat.step, stat.is_whole));
                    return Ok(found.map(|(steps, change)| Next { rise: rise(steps), change }));
                }
            }
        }
    }
}
