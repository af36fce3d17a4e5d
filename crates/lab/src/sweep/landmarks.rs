//! Finds, along the first axis of a sweep, where the balance tips and where one step changes the fight.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard::tools::measure::{Decision, Pace, Subject};
use tiltyard_lang::{Type, Value};

use super::{Plan, Point};
use crate::reading::rounds_track;
use crate::seating::Seating;
use crate::vary::{Values, number};
use crate::{Bout, DialValue, Figure, Lab, Result, Unit};

#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    pub break_even: Vec<BreakEven>,
    pub breakpoints: Vec<Breakpoint>,
    /// What breaking even means here, such as "wins equal losses".
    pub meaning: &'static str,
    /// Each line that has no break-even, with whether it is ever surely ahead (1), behind (-1), or neither.
    pub(super) one_sided: Vec<(DialValue, i8)>,
    /// Whether any point is level, or too near to level to tell.
    pub comes_near: bool,
}

/// The balance tips between two values of the first axis. Any points between them are level, or too near to tell.
#[derive(Clone, Debug, Serialize)]
pub struct BreakEven {
    pub from: DialValue,
    pub to: DialValue,
    #[serde(rename = "rising")]
    pub is_rising: bool,
    /// The very place, if a float that was solved exactly could be narrowed down, or one point is level.
    pub at: Option<DialValue>,
    /// The value of the second axis.
    pub when: Option<DialValue>,
}

/// One step that changes the fewest rounds to a win or a loss, or that does far more than the steps beside it.
#[derive(Clone, Debug, Serialize)]
pub struct Breakpoint {
    pub from: DialValue,
    pub to: DialValue,
    pub before: Figure,
    pub after: Figure,
    /// Before and after, if they are known and differ.
    pub quickest: Option<[Quickest; 2]>,
}

/// The fewest rounds in which a battle can be won, and lost. `None` if it cannot, or only too rarely to be sure of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quickest {
    pub win: Option<i64>,
    pub loss: Option<i64>,
}

const MOST_LANDMARKS: usize = 1000;
/// A step is a jump if it is this many times each step beside it, and this share of all that the figure moves.
const JUMP: (f64, f64) = (3.0, 0.02);
const MOST_HALVINGS: usize = 200;
const MOST_NARROWED: usize = 64;

impl Quickest {
    pub(super) fn of(lab: &Lab, pack: &Pack, seating: &Seating) -> Option<Quickest> {
        let query = pack.program().battle(Some(&seating.battle), &seating.arguments_of(0)).ok()?;
        let track = rounds_track(&query).filter(|&own| query.tracks[query.function.tracks[own]].ty == Type::Int)?;
        let decision = Subject::new(pack, Arc::new(query), &lab.options, Some(Pace::Unasked)).ok()?.decide(
            &lab.options,
            Pace::Unasked,
            Some(track),
        );
        let Ok(Decision::Solved(_, solution)) = decision else { return None };
        let fewest = |outcome| {
            let first = solution.results.iter().filter(|it| it.words[0] == outcome).min_by_key(|it| it.words[1])?;
            // Something quicker may have been cut off, if this is itself so rare.
            (!solution.is_cut_off || first.probability > 100.0 * solution.error).then_some(first.words[1])
        };
        Some(Quickest { win: fewest(0), loss: fewest(1) })
    }

    fn differs_from(self, other: Quickest) -> bool {
        let differ = |a: Option<i64>, b: Option<i64>| a.zip(b).is_some_and(|(a, b)| a != b);
        differ(self.win, other.win) || differ(self.loss, other.loss)
    }
}

/// The figure whose sign says which side is ahead, and what it means that neither is.
fn lead(bout: &Bout) -> (Figure, &'static str) {
    match (&bout.chances, bout.figure.unit) {
        (Some(chances), _) => (chances.edge(), "wins equal losses"),
        (None, Unit::Share) => (bout.figure.minus(&Figure::given(0.5)), "it is 50%"),
        (None, _) => (bout.figure.clone(), "it is 0"),
    }
}

pub(super) struct Scout<'s> {
    plan: &'s Plan<'s>,
    found: Landmarks,
    /// The last point that was surely on one side, and whether it was exact.
    last_sure: Option<(DialValue, i8, bool)>,
    /// The points since then, if they are exactly level: the last, and how many.
    level: Option<(DialValue, usize)>,
    /// Which break-evens lie between exact points.
    exact: Vec<usize>,
    /// The last four points.
    window: VecDeque<Point>,
    reach: (f64, f64),
}

impl<'s> Scout<'s> {
    pub fn new(plan: &'s Plan<'s>) -> Self {
        let (found, reach) = (Landmarks::default(), (f64::INFINITY, f64::NEG_INFINITY));
        Scout { plan, found, last_sure: None, level: None, exact: Vec::new(), window: VecDeque::new(), reach }
    }

    pub fn see(&mut self, point: Point, ends_row: bool) {
        if point.settings[0].number().is_none() {
            return;
        }
        self.look_for_break_even(&point);
        if ends_row {
            let is_one_sided =
                self.found.break_even.last().is_none_or(|last| last.when.as_ref() != point.settings.get(1));
            let side = self.last_sure.as_ref().map_or(0, |(_, side, _)| *side);
            let line = point.settings.get(1).filter(|_| is_one_sided && self.plan.has_lines());
            self.found
                .one_sided
                .extend(line.filter(|_| self.found.one_sided.len() < MOST_LANDMARKS).map(|it| (it.clone(), side)));
            (self.last_sure, self.level) = (None, None);
        }
        if self.plan.is_grid() {
            return;
        }
        self.reach = (self.reach.0.min(point.bout.figure.value), self.reach.1.max(point.bout.figure.value));
        self.window.push_back(point);
        if self.window.len() > 4 {
            self.window.pop_front();
        }
        // A step is judged once the step after it is known, and the last one at once.
        let last = self.window.len() - 1;
        last.checked_sub(2)
            .into_iter()
            .chain(last.checked_sub(1).filter(|_| ends_row))
            .for_each(|at| self.judge_step(at));
    }

    fn look_for_break_even(&mut self, point: &Point) {
        let ((lead, meaning), here) = (lead(&point.bout), point.settings[0].clone());
        self.found.meaning = meaning;
        let side = lead.side_of(0.0);
        if side == 0 {
            self.found.comes_near = true;
            let count = self.level.take().map_or(0, |(_, count)| count) + if lead.is_tight() { 1 } else { 2 };
            self.level = Some((here, count));
            return;
        }
        let (level, last) = (self.level.take(), self.last_sure.replace((here.clone(), side, lead.is_tight())));
        if let Some((from, _, was_exact)) = last.filter(|(_, was, _)| *was != side)
            && self.found.break_even.len() < MOST_LANDMARKS
        {
            self.exact.extend((was_exact && lead.is_tight() && level.is_none()).then_some(self.found.break_even.len()));
            let (at, when) = (level.filter(|(_, count)| *count == 1).map(|(at, _)| at), point.settings.get(1).cloned());
            self.found.break_even.push(BreakEven { from, to: here, is_rising: side > 0, at, when });
        }
    }

    fn judge_step(&mut self, at: usize) {
        let step = |at: usize| Some(self.window.get(at + 1)?.bout.figure.minus(&self.window[at].bout.figure));
        let (before, after, Some(own)) = (&self.window[at], &self.window[at + 1], step(at)) else { return };
        let beside: Vec<Figure> = [at.checked_sub(1), Some(at + 1)].into_iter().flatten().filter_map(step).collect();
        let least = own.low.max(-own.high);
        let is_even = matches!(self.plan.across(), Values::Range { .. });
        // At either end a steep slope looks like a jump, unless it is flat beside it.
        let times = if beside.len() == 2 { JUMP.0 } else { 100.0 };
        let is_jump = is_even && !beside.is_empty() && beside.iter().all(|other| least > times * other.value.abs());
        let quickest = before.quickest.zip(after.quickest).filter(|(a, b)| a.differs_from(*b)).map(<[_; 2]>::from);
        if (is_jump || quickest.is_some()) && self.found.breakpoints.len() < MOST_LANDMARKS {
            let [(from, before), (to, after)] =
                [before, after].map(|it| (it.settings[0].clone(), it.bout.figure.clone()));
            self.found.breakpoints.push(Breakpoint { from, to, before, after, quickest });
        }
    }

    pub fn finish(mut self, lab: &Lab) -> Result<Landmarks> {
        let least = JUMP.1 * (self.reach.1 - self.reach.0);
        self.found.breakpoints.retain(|it| it.quickest.is_some() || (it.after.value - it.before.value).abs() >= least);
        let has_floats = matches!(self.plan.across(), Values::Range { is_whole: false, .. });
        if has_floats && self.exact.len() <= MOST_NARROWED && !lab.has_stopped() {
            let narrow = |number: usize| self.narrow(lab, &self.found.break_even[self.exact[number]]);
            for (at, &number) in lab.all("Break-even points", self.exact.len(), narrow)?.into_iter().zip(&self.exact) {
                self.found.break_even[number].at = at;
            }
        }
        Ok(self.found)
    }

    /// Halves the gap until six digits are known.
    fn narrow(&self, lab: &Lab, found: &BreakEven) -> Result<Option<DialValue>> {
        let [mut from, mut to] = [&found.from, &found.to].map(|end| end.number().unwrap_or_default());
        for _ in 0..MOST_HALVINGS {
            if (to - from).abs() <= 1e-8 * to.abs() {
                break;
            }
            let middle = number(from.midpoint(to), false);
            let values: Vec<Value> = [middle].into_iter().chain(found.when.clone().map(|when| when.value)).collect();
            let case = self.plan.axes.case(&self.plan.question, &values);
            // The rules may have no meaning between two of the values that were asked for.
            let Ok(bout) = case.and_then(|(pack, question)| lab.answer(&pack, &question)) else {
                return lab.go_on().map(|()| None);
            };
            let (lead, _) = lead(&bout);
            if !lead.is_tight() {
                return Ok(None);
            }
            if lead.side_of(0.0) == 0 {
                (from, to) = (from.midpoint(to), from.midpoint(to));
                break;
            }
            *if (lead.value > 0.0) == found.is_rising { &mut to } else { &mut from } = from.midpoint(to);
        }
        let at = if from <= 0.0 && 0.0 <= to { Some(0.0) } else { format!("{to:.5e}").parse().ok() };
        Ok(at.map(|at| self.plan.axes.all[0].setting(Value::Float(at))))
    }
}
