//! Turns one or two dials through their values, and measures the pack at each point.
//!
//! Points are handed on as they come and only a thinned copy is kept, so memory does not grow with their number.

mod landmarks;
mod words;

use serde::Serialize;
use serde::ser::SerializeMap;
use tiltyard::{Pack, internal};
use tiltyard_lang::Value;
use tiltyard_lang::suggest::{counted, grouped};

use crate::cluster::{Errand, Job};
use crate::lineup::Question;
use crate::vary::{Values, Vary};
use crate::{Bout, Error, Figure, Lab, Lineup, Result, Setting, Sureness};
pub use landmarks::{BreakEven, Breakpoint, Landmarks, Quickest};

/// A sweep that has been checked, and is ready to run.
pub struct Plan<'p> {
    pack: &'p Pack,
    lineup: &'p Lineup,
    question: Question<'p>,
    /// The first changes fastest.
    axes: Vec<(Vary, Values)>,
}

#[derive(Clone, Debug)]
pub struct Point {
    /// One for each thing that is varied.
    pub settings: Vec<Setting>,
    pub bout: Bout,
    /// From the pack as it stands, on the same seeds.
    pub change: Figure,
    quickest: Option<Quickest>,
}

#[derive(Clone, Debug)]
pub struct Sweep {
    pub title: String,
    pub metric: String,
    pub names: Vec<String>,
    /// The pack as it stands.
    pub base: Bout,
    pub count: usize,
    /// Evenly spread points, along the first axis for each value of the second.
    pub shown: Vec<Vec<Point>>,
    pub landmarks: Landmarks,
    pub sureness: Sureness,
}

const MOST_POINTS: usize = 10_000_000;
/// Steps through a range of floats that has none of its own.
const USUAL_STEPS: f64 = 20.0;
/// How many values of an axis are kept, for one axis and for two.
const KEPT: [usize; 2] = [401, 61];
/// Finding the quickest win costs a second solve, which a longer sweep is spared.
const MOST_POINTS_WITH_QUICKEST: usize = 2000;

impl<'p> Plan<'p> {
    pub fn new(pack: &'p Pack, lineup: &'p Lineup, vary: &[String]) -> Result<Plan<'p>> {
        if !(1..=2).contains(&vary.len()) {
            return Err(Error::plain("a sweep varies one thing or two", "as in `--vary Warrior.atk=10..40`"));
        }
        let axes = Vary::read_all(pack, vary)?.into_iter().map(|vary| (vary.values.in_steps(USUAL_STEPS), vary));
        let plan = Plan {
            pack,
            lineup,
            axes: axes.map(|(values, vary)| (vary, values)).collect(),
            question: lineup.question(pack)?,
        };
        if plan.len() > MOST_POINTS {
            let advice =
                format!("the limit is {}; give a larger step, as in `0..1000:50`", grouped(MOST_POINTS as u64));
            return Err(plan.axes[0].0.error(format!("this sweep has {}", counted(plan.len(), "point")), advice));
        }
        Ok(plan)
    }

    fn len(&self) -> usize {
        self.axes.iter().fold(1, |count, (_, values)| count.saturating_mul(values.len()))
    }

    pub fn names(&self) -> Vec<String> {
        self.axes.iter().map(|(vary, _)| vary.name.clone()).collect()
    }

    pub fn metric(&self) -> Option<&str> {
        self.question.metric.map(str::trim)
    }

    fn values(&self, point: usize) -> Vec<Value> {
        let width = self.axes[0].1.len();
        self.axes.iter().zip([point % width, point / width]).map(|((_, values), index)| values.get(index)).collect()
    }

    /// The work of one point.
    pub(crate) fn job(&self, lab: &Lab, point: usize, wants_quickest: bool) -> Result<Job> {
        let pack = self.pack_at(&self.values(point))?;
        let seating = self.question.seating.as_ref().filter(|_| wants_quickest);
        Ok((lab.answer(&pack, &self.question)?, seating.and_then(|seating| Quickest::of(&pack, seating))))
    }

    fn pack_at(&self, values: &[Value]) -> Result<Pack> {
        let turned = self.axes.iter().zip(values).flat_map(|((vary, _), value)| vary.turned(value));
        Ok(internal::with_values(self.pack, &turned.collect::<Vec<_>>())?)
    }
}

/// Whether an index is one of about `most` that are spread evenly, the ends among them.
pub fn is_kept(index: usize, count: usize, most: usize) -> bool {
    let least = count.saturating_sub(1).div_ceil(most - 1).max(1);
    let stride = if least <= 2 { least } else { crate::vary::round_step(least as f64).ceil() as usize };
    index.is_multiple_of(stride) || index + 1 == count
}

impl Lab {
    /// `take` is given every point in order.
    pub fn sweep(&self, plan: &Plan, take: &mut dyn FnMut(&Point) -> std::io::Result<()>) -> Result<Sweep> {
        let question = &plan.question;
        let base = self.answer_at_once("Matchups", plan.pack, question)?;
        let (count, width) = (plan.len(), plan.axes[0].1.len());
        let is_one_battle = question.metric.is_none() && question.len() == 1 && plan.axes.len() == 1;
        let wants_quickest = is_one_battle && count <= MOST_POINTS_WITH_QUICKEST && base.figure.is_exact();
        let vary = plan.axes.iter().map(|(vary, _)| vary.text.clone()).collect();
        let errand = Errand::Points { lineup: plan.lineup.clone(), vary, wants_quickest };

        let (mut shown, mut sureness, mut number) = (Vec::<Vec<Point>>::new(), Sureness::default(), 0usize);
        let mut scout = landmarks::Scout::new(plan);
        let job = |number| plan.job(self, number, wants_quickest);
        self.share("Points", count, Some(errand), job, |(bout, quickest)| {
            let settings = plan.axes.iter().zip(plan.values(number)).map(|((vary, _), value)| vary.setting(value));
            let point = Point { settings: settings.collect(), change: bout.figure.minus(&base.figure), bout, quickest };
            take(&point).map_err(|error| Error::plain("cannot write the result", error.to_string()))?;
            sureness.include(&point.bout.figure);
            let (column, most) = (number % width, KEPT[plan.axes.len() - 1]);
            if is_kept(number / width, count / width, most) && is_kept(column, width, most) {
                shown.extend((column == 0).then(Vec::new));
                shown.last_mut().into_iter().for_each(|row| row.push(point.clone()));
            }
            scout.see(point, column + 1 == width);
            number += 1;
            Ok(())
        })?;
        let landmarks = scout.finish(self)?;
        let metric = question.metric.unwrap_or("win").trim().into();
        Ok(Sweep { title: question.title(), metric, names: plan.names(), base, count, shown, landmarks, sureness })
    }
}

impl Serialize for Point {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("at", &self.settings)?;
        self.bout.figure.serialize_into(&mut map)?;
        if let Some(chances) = &self.bout.chances {
            map.serialize_entry("win", &chances.win.value)?;
            map.serialize_entry("loss", &chances.loss.value)?;
            map.serialize_entry("draw", &chances.draw.value)?;
            map.serialize_entry("stalemate", &chances.stalemate.value)?;
            map.serialize_entry("length", &chances.length.as_ref().map(|length| length.value))?;
        }
        map.serialize_entry("change", &self.change)?;
        map.end()
    }
}

/// All but the points, which are handed on one by one.
impl Serialize for Sweep {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.sureness.serialize_into(&mut map)?;
        map.serialize_entry("metric", &self.metric)?;
        map.serialize_entry("names", &self.names)?;
        map.serialize_entry("base", &self.base.figure)?;
        map.serialize_entry("break_even", &self.landmarks.break_even)?;
        map.serialize_entry("breakpoints", &self.landmarks.breakpoints)?;
        map.end()
    }
}
