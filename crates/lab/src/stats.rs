//! The stats that can be weighed, and the pack as it would be with one of them raised.

use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::{Dial, Term, Type, Value, suggest};

use crate::lineup::Question;
use crate::parts::{self, Changed, Part, Place, Unit};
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
    pub part: Part,
}

/// Unasked, a unit's numbers are weighed this deep, as in `units[0].hp`, and up to this many.
const DEEPEST: usize = 3;
const MOST_STATS: usize = 60;
/// Of a smaller whole number, one more is far more than a tenth.
const LEAST_WITH_A_TENTH: f64 = 7.0;

/// The first argument and the place of each of its numbers, if it is a record that draws nothing.
fn numbers_of<'u>(pack: &'u Pack, question: &'u Question) -> Option<(Unit<'u>, Vec<Place>)> {
    let unit = Unit::of(pack, question).filter(|unit| matches!(unit.parameter.ty, Type::Record(_)))?;
    let numbers = unit.places(&|value, _| value.number().is_some());
    Some((unit, numbers))
}

/// Those that are weighed unasked, and the name of the first that is not. A row that the unit holds twice counts once.
fn usual_stats<'n>((unit, numbers): &'n (Unit, Vec<Place>)) -> (Vec<Stat>, Option<&'n str>) {
    let mut stats: Vec<Stat> = Vec::new();
    for place in numbers {
        if place.path.len() > DEEPEST || stats.len() == MOST_STATS {
            return (stats, Some(&place.name));
        }
        let is_new = |new: &Part| new.cell().is_none() || stats.iter().all(|other| other.part.cell() != new.cell());
        stats.extend(unit.part(place).filter(is_new).and_then(Stat::new));
    }
    (stats, None)
}

impl Stat {
    fn new(part: Part) -> Option<Stat> {
        let (is_whole, value) = (matches!(part.value, Value::Int(_)), part.value.number()?);
        let step = match value {
            _ if is_whole => 1.0,
            0.0 => 0.01,
            _ => number(10f64.powf(value.abs().log10().floor() - 1.0), false).number()?,
        };
        Some(Stat { name: part.name.clone(), value, is_whole, step, part })
    }

    /// The numbers of the first argument, if it is a record that draws nothing.
    pub fn of_unit(pack: &Pack, question: &Question) -> Vec<Stat> {
        numbers_of(pack, question).map(|numbers| usual_stats(&numbers).0).unwrap_or_default()
    }

    /// Whether it cannot be changed for its own side alone.
    pub fn is_shared(&self, pack: &Pack, question: &Question) -> bool {
        let raised = || self.raised(pack, question, self.step).or_else(|| self.raised(pack, question, -self.step));
        self.part.row().is_some() && raised().is_some_and(|raised| raised.is_shared)
    }

    fn of_dial(dial: Dial) -> Option<Stat> {
        Stat::new(Part::of_dial(dial))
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
        parts::changed_pack(pack, &[(&self.part, number(self.value + rise, self.is_whole))]).ok()
    }

    /// The same, with the question to put to it.
    pub fn raised<'q>(&self, pack: &Pack, question: &Question<'q>, rise: f64) -> Option<Changed<'q>> {
        parts::changed(pack, question, &[(&self.part, number(self.value + rise, self.is_whole))]).ok()
    }
}

impl Stats {
    /// With a word on any numbers of the first argument that are not weighed unasked.
    pub(crate) fn find(&self, pack: &Pack, question: &Question) -> Result<(Vec<Stat>, Option<LeftOut>)> {
        let (program, unit, words) = (pack.program(), numbers_of(pack, question), pack.program().vocabulary());
        let (own, mut stats, mut left_out) = (unit.as_ref().map_or(&[][..], |(_, numbers)| numbers), Vec::new(), None);
        for name in self.names.iter().flat_map(|names| tiltyard_lang::split_at_commas(names)) {
            if let Some(((unit, _), place)) = unit.as_ref().zip(own.iter().find(|own| own.name == name)) {
                stats.extend(unit.part(place).and_then(Stat::new));
                continue;
            }
            let dials = program.dials(Term::Stat, name).map_err(|report| {
                let meant = suggest::nearest(name, own.iter().map(|own| own.name.as_str()));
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
            let (own, next) = unit.as_ref().map(usual_stats).unwrap_or_default();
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
