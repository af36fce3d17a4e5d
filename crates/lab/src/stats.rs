//! The stats that can be weighed, and the pack as it would be with one of them raised.
//!
//! A stat of the first argument changes for that side alone, so that it can be weighed against its own mirror. A
//! param or a cell that is named changes in the whole pack.
//!
//! Rules may know a row by its whole value, as `hand.count(Strike)` does. So a number inside a row is changed in the
//! row itself, and every copy of it follows. The other side is then given its old numbers back, unless the rules
//! compare such rows, to which its copy would be a stranger.

use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::{Argument, Dial, Optional, Parameter, Program, RecordType, Term, Type, Value, limits, suggest};

use crate::lineup::Question;
use crate::seating::Seating;
use crate::vary::number;
use crate::{Error, LeftOut, Omission, Result};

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
    /// A number inside the first argument, by the positions that lead to it, and the row that it lies in, if any.
    Unit(Vec<usize>, Option<Row>),
    Pack(Dial),
}

struct Row {
    name: String,
    cell: Dial,
    /// Whether it is a part of the unit, and not the whole.
    is_inside: bool,
    is_compared: bool,
}

/// A pack and a question with one stat changed.
pub(crate) struct Raised<'q> {
    pub pack: Pack,
    pub question: Question<'q>,
    /// Whether another argument has changed too.
    is_shared: bool,
}

/// The first argument, if it is a record that draws nothing.
struct Unit<'u> {
    program: &'u Program,
    question: &'u Question<'u>,
    value: Value,
    /// The name of each of its numbers and the positions that lead to it, outermost first.
    numbers: Vec<(String, Vec<usize>)>,
}

/// Unasked, a unit's numbers are weighed this deep, as in `units[0].hp`, and up to this many.
const DEEPEST: usize = 3;
const MOST_STATS: usize = 60;
/// Of a smaller whole number, one more is far more than a tenth.
const LEAST_WITH_A_TENTH: f64 = 7.0;

/// Adds each number inside a value, with its name and the positions that lead to it.
fn numbers_in(value: &Value, ty: &Type, name: &str, path: &[usize], found: &mut Vec<(String, Vec<usize>)>) {
    if let Some(inner) = ty.inside() {
        let path = [path, &[Optional::VALUE]].concat();
        return value.present().into_iter().for_each(|value| numbers_in(value, inner, name, &path, found));
    }
    found.extend(value.number().map(|_| (name.trim_start_matches('.').into(), path.to_vec())));
    for (at, part) in value.parts().iter().enumerate().filter(|_| !ty.is_dice()) {
        let (name, ty) = match ty {
            Type::Record(record) => (format!("{name}.{}", record.fields[at].name), &record.fields[at].ty),
            Type::List(list) => (format!("{name}[{}]", list.key(at)), &list.item),
            _ => continue,
        };
        numbers_in(part, ty, &name, &[path, &[at]].concat(), found);
    }
}

fn part_at<'v>(whole: &'v Value, path: &[usize]) -> Option<&'v Value> {
    path.iter().try_fold(whole, |value, at| value.parts().get(*at))
}

/// The value of an argument that draws nothing.
fn value_of(program: &Program, given: &Argument, parameter: &Parameter) -> Option<Value> {
    let open = parameter.ty.as_list().filter(|_| parameter.any_length);
    let ty = open.map_or(parameter.ty.clone(), |list| Type::list(list.item.clone(), limits::LIST_CAPACITY, false));
    program.fixed_value(None, given, &ty).ok()
}

impl<'u> Unit<'u> {
    fn of(pack: &'u Pack, question: &'u Question) -> Option<Unit<'u>> {
        let (program, seating) = (pack.program(), question.seating.as_ref()?);
        let parameter = Some(&seating.parameters[seating.subject?]).filter(|it| matches!(it.ty, Type::Record(_)))?;
        let (value, mut numbers) = (value_of(program, &seating.arguments[seating.subject?], parameter)?, Vec::new());
        numbers_in(&value, &parameter.ty, "", &[], &mut numbers);
        numbers.sort_by_key(|(_, path)| path.len());
        Some(Unit { program, question, value, numbers })
    }

    /// Whether the battle or the metric compares records of this type.
    fn compares(&self, record: &RecordType) -> bool {
        self.question.seating.iter().any(|seating| {
            let (battle, arguments) = (seating.battle.as_str(), seating.arguments_of(0));
            let metric = self.question.metric.map(|metric| self.program.metric(Some((battle, &arguments)), metric));
            let queries = [self.program.battle(Some(battle), &arguments)].into_iter().chain(metric);
            queries.flatten().any(|query| query.function.compares(record))
        })
    }

    fn stat(&self, (name, path): &(String, Vec<usize>)) -> Option<Stat> {
        let row = (0..path.len()).rev().find_map(|depth| {
            let copy @ Value::Record(record, _) = part_at(&self.value, &path[..depth])? else { return None };
            let is_compared = record.has_own_fields().then(|| self.compares(record))?;
            let cell = self.program.dial_in(copy, &path[depth..], is_compared)?;
            let name = record.name_field().map_or(record.name.clone(), |_| copy.to_string());
            Some(Row { name, cell, is_inside: depth > 0, is_compared })
        });
        Stat::new(name.clone(), part_at(&self.value, path)?, Holder::Unit(path.clone(), row))
    }

    /// Those that are weighed unasked, and the name of the first that is not. A row that it holds twice counts once.
    fn usual_stats(&self) -> (Vec<Stat>, Option<&str>) {
        let mut stats: Vec<Stat> = Vec::new();
        for number @ (name, path) in &self.numbers {
            if path.len() > DEEPEST || stats.len() == MOST_STATS {
                return (stats, Some(name));
            }
            let is_new = |new: &Stat| new.cell().is_none() || stats.iter().all(|other| other.cell() != new.cell());
            stats.extend(self.stat(number).filter(is_new));
        }
        (stats, None)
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
        Unit::of(pack, question).map(|unit| unit.usual_stats().0).unwrap_or_default()
    }

    pub fn is_of_the_unit(&self) -> bool {
        matches!(self.holder, Holder::Unit(..))
    }

    /// The name of the row that it lies in.
    pub fn row(&self) -> Option<&str> {
        let Holder::Unit(_, Some(row)) = &self.holder else { return None };
        Some(&row.name)
    }

    /// Such as `Strike.damage`, if it lies in a row that the unit holds.
    pub fn cell(&self) -> Option<String> {
        let Holder::Unit(_, Some(row)) = &self.holder else { return None };
        row.is_inside.then(|| row.cell.name.clone())
    }

    /// Whether it cannot be changed for its own side alone.
    pub fn is_shared(&self, pack: &Pack, question: &Question) -> bool {
        let raised = || self.raised(pack, question, self.step).or_else(|| self.raised(pack, question, -self.step));
        self.row().is_some() && raised().is_some_and(|raised| raised.is_shared)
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

    /// The pack with this stat raised, unless its range forbids that. One that is in no row leaves the pack as it is.
    pub fn changed_pack(&self, pack: &Pack, rise: f64) -> Option<Pack> {
        match &self.holder {
            Holder::Pack(dial) | Holder::Unit(_, Some(Row { cell: dial, .. })) => {
                pack.with_dials(&[(dial, number(self.value + rise, self.is_whole))]).ok()
            }
            Holder::Unit(_, None) => Some(pack.clone()),
        }
    }

    /// The same, with the question to put to it.
    pub fn raised<'q>(&self, pack: &Pack, question: &Question<'q>, rise: f64) -> Option<Raised<'q>> {
        let (edited, value) = (self.changed_pack(pack, rise)?, number(self.value + rise, self.is_whole));
        let (mut question, mut is_shared) = (Question { seating: question.seating.clone(), ..*question }, false);
        if let Holder::Unit(path, row) = &self.holder {
            let (program, seating) = (edited.program(), question.seating.as_mut()?);
            let (given, parameter) = (&seating.arguments[seating.subject?], &seating.parameters[seating.subject?]);
            let unit = value_of(program, given, parameter)?;
            if part_at(&unit, path) != Some(&value) {
                seating.arguments[seating.subject?] = given.remade(path, &value);
            }
            if let Some(row) = row {
                is_shared = !spare_the_others(pack.program(), program, seating, !row.is_compared)?;
            }
            edited.call(Some(&seating.battle), &seating.arguments_of(0)).ok()?;
        }
        Some(Raised { pack: edited, question, is_shared })
    }
}

/// Gives all arguments but the first their old values back, if it may, and says whether they all have them.
fn spare_the_others(old: &Program, new: &Program, seating: &mut Seating, may_spare: bool) -> Option<bool> {
    let (mut are_spared, subject) = (true, seating.subject);
    for position in (0..seating.arguments.len()).filter(|position| Some(*position) != subject) {
        let [before, after] =
            [old, new].map(|it| it.argument_fingerprints(&seating.battle, position, seating.values_at(position)).ok());
        let (parameter, pairs) = (seating.parameters[position].clone(), before?.into_iter().zip(after?));
        for (given, _) in seating.values_at_mut(position).iter_mut().zip(pairs).filter(|(_, (a, b))| a != b) {
            match may_spare.then(|| value_of(old, given, &parameter)).flatten() {
                Some(value) => *given = new.fixed_argument(&value),
                None => are_spared = false,
            }
        }
    }
    Some(are_spared)
}

impl Stats {
    /// With a word on any numbers of the first argument that are not weighed unasked.
    pub(crate) fn find(&self, pack: &Pack, question: &Question) -> Result<(Vec<Stat>, Option<LeftOut>)> {
        let (program, unit, words) = (pack.program(), Unit::of(pack, question), pack.program().vocabulary());
        let (own, mut stats, mut left_out) = (unit.as_ref().map_or(&[][..], |unit| &unit.numbers), Vec::new(), None);
        for name in self.names.iter().flat_map(|names| tiltyard_lang::split_at_commas(names)) {
            if let Some((unit, number)) = unit.as_ref().zip(own.iter().find(|(own, _)| own == name)) {
                stats.extend(unit.stat(number));
                continue;
            }
            let dials = program.dials(Term::Stat, name).map_err(|report| {
                let meant = suggest::nearest(name, own.iter().map(|(name, _)| name.as_str()));
                let error = |meant| {
                    Error::in_given(
                        words,
                        (Term::Stat, name),
                        format!("there is no stat `{name}`"),
                        format!("did you mean `{meant}`?"),
                    )
                };
                meant.map_or(report.into(), error)
            })?;
            let numbers: Option<Vec<Stat>> = dials.into_iter().map(Stat::of_dial).collect();
            stats.extend(numbers.ok_or_else(|| {
                Error::in_given(words, (Term::Stat, name), "this is not a number", "`sweep` can try its values")
            })?);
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
            let (own, next) = unit.as_ref().map(Unit::usual_stats).unwrap_or_default();
            stats = if own.is_empty() { params() } else { own };
            left_out = next.zip(question.seating.as_ref()).map(|(next, seating)| {
                let text = format!("The numbers from `{next}` on, which lie deeper or later, were not weighed.");
                LeftOut::new(Omission::NotAsked, &seating.battle, None, text)
                    .advising(format!("{} weighs any of them.", words.name(Term::Stat)))
            });
        }
        if stats.is_empty() {
            let advice =
                format!("give a unit as the first argument, or name a param or a cell with {}", words.name(Term::Stat));
            return Err(Error::plain("there are no stats to weigh", advice));
        }
        for text in &self.steps {
            let error = |title: &str, advice: String| Error::in_given(words, (Term::Step, text), title, advice);
            let (name, step) = tiltyard_lang::split_setting(text)
                .ok_or_else(|| error("a step needs a stat and a size", "as in `hp=10`".into()))?;
            let hint = suggest::hint(name, stats.iter().map(|stat| stat.name.as_str()));
            let stat = stats
                .iter_mut()
                .find(|stat| stat.name == name.trim())
                .ok_or_else(|| error("that is not among the stats that are weighed", hint))?;
            let step = program
                .fixed_value(Some(Term::Step), &step.into(), if stat.is_whole { &Type::Int } else { &Type::Float })?
                .number();
            stat.step = step
                .filter(|step| *step > 0.0)
                .ok_or_else(|| error("a step must be above 0", "as in `hp=10`".into()))?;
        }
        Ok((stats, left_out))
    }
}
