//! Puts one or two dials or arguments through their values, and measures the pack at each point.
//!
//! Points are handed on as they come and only a thinned copy is kept, so memory does not grow with their number.

mod draft;
mod json;
mod landmarks;
mod words;

use std::sync::Arc;

use tiltyard::Pack;
use tiltyard_lang::suggest::{counted, grouped};

use crate::cluster::{Errand, Job};
use crate::family::Family;
use crate::lineup::{Breadth, Question};
use crate::seating::{Picks, spread};
use crate::vary::{Axes, Values, Vary, point_numbered};
use crate::{Bout, Coverage, DialValue, Error, Figure, Lab, LeftOut, Lineup, Omission, Result, Sureness};
pub use draft::Draft;
pub use landmarks::{BreakEven, Breakpoint, Landmarks, Quickest};

/// A sweep of one battle that has been checked, and is ready to run.
pub struct Plan<'p> {
    lineup: &'p Lineup,
    /// As they were asked for.
    vary: Vec<Vary>,
    question: Question<'p>,
    /// The first changes fastest.
    axes: Axes,
    coverage: Coverage,
}

#[derive(Clone, Debug)]
pub struct Point {
    /// One for each thing that is varied.
    pub settings: Vec<DialValue>,
    pub bout: Bout,
    /// From the pack as it stands, on the same seeds.
    pub change: Figure,
    quickest: Option<Quickest>,
}

#[derive(Clone, Debug)]
pub struct Sweep {
    pub title: String,
    /// Such as `duel(Warrior, b)`, unless the metric needs no battle.
    pub battle: Option<String>,
    pub metric: String,
    pub names: Vec<String>,
    /// The pack as it stands.
    pub base: Bout,
    pub count: usize,
    /// Evenly spread points, along the first axis for each value of the second.
    pub shown: Vec<Vec<Point>>,
    pub landmarks: Landmarks,
    pub sureness: Sureness,
    /// Whether each value of the second axis is a line of its own.
    pub has_lines: bool,
    /// Whether every figure of every point is exactly that of the pack as it stands.
    pub is_idle: bool,
    /// How many matchups each figure is the mean of.
    matchups: usize,
    /// Of all the sweeps that were planned together. Only the first has it.
    pub coverage: Coverage,
}

const MOST_POINTS: usize = 10_000_000;
/// How many values of an axis are kept, for one axis and for two.
const KEPT: [usize; 2] = [401, 61];
/// Finding the quickest win costs a second solve, which a longer sweep is spared.
const MOST_POINTS_WITH_QUICKEST: usize = 2000;
/// What a sweep reaches is looked for at this many of its points at most.
const MOST_PROBES: usize = 1000;

impl<'p> Plan<'p> {
    /// One for each battle that the dials reach, and for each seat that they reach it by. There is always one.
    pub fn all(pack: &'p Pack, lineup: &'p Lineup, vary: &[Vary]) -> Result<Vec<Plan<'p>>> {
        let mut bare = Plan::new(pack, lineup, vary)?;
        if let Some(seating) = &bare.axes.seating {
            bare.coverage.play(seating);
            return Ok(vec![bare]);
        }
        let pack_at = |number| bare.axes.pack_at(&bare.axes.values(&bare.point_numbered(number))).ok();
        let probes = spread(bare.len(), MOST_PROBES).into_iter().filter_map(pack_at);
        let (questions, mut coverage) = lineup.questions(pack, false, probes)?;
        if let Some(unreached) = coverage.left_out.iter().find(|it| it.kind == Omission::Unreached)
            && bare.len() > MOST_PROBES
        {
            let text = format!("What it reaches was looked for at {} of its points.", grouped(MOST_PROBES as u64));
            coverage.left_out.push(LeftOut::new(Omission::Sample, &unreached.battle, None, text));
        }
        let plan = |question| {
            let coverage = std::mem::take(&mut coverage);
            Plan { lineup, vary: vary.into(), question, axes: bare.axes.clone(), coverage }
        };
        Ok(questions.into_iter().map(plan).collect())
    }

    /// One that another machine has planned: for this battle, with these of its entrants.
    pub(crate) fn again(
        pack: &'p Pack,
        lineup: &'p Lineup,
        vary: &[Vary],
        chosen: Option<&(String, Picks)>,
    ) -> Result<Plan<'p>> {
        let mut plan = Plan::new(pack, lineup, vary)?;
        if let Some((battle, picks)) = chosen.filter(|_| plan.axes.seating.is_none()) {
            plan.question.seating = Some(lineup.seating_of(pack, Some(battle), Breadth::Fitting)?.narrowed(picks));
        }
        Ok(plan)
    }

    /// With no battle yet, unless an argument is varied.
    fn new(pack: &'p Pack, lineup: &'p Lineup, vary: &[Vary]) -> Result<Plan<'p>> {
        if !(1..=2).contains(&vary.len()) {
            let advice = if vary.is_empty() { crate::vary::example(pack) } else { "`best` searches any number".into() };
            return Err(Error::plain("a sweep varies one thing or two", advice));
        }
        let axes = Axes::new(pack, lineup, vary)?;
        let question = Question { seating: axes.seating.clone(), metric: lineup.metric.as_deref() };
        let plan = Plan { lineup, vary: vary.into(), question, axes, coverage: Coverage::default() };
        if plan.len() > MOST_POINTS {
            let advice =
                format!("the limit is {}; give a larger step, as in `0..1000:50`", grouped(MOST_POINTS as u64));
            return Err(plan.axes.all[0].error(format!("this sweep has {}", counted(plan.len(), "point")), advice));
        }
        Ok(plan)
    }

    fn len(&self) -> usize {
        self.axes.sizes().into_iter().fold(1, usize::saturating_mul)
    }

    pub fn names(&self) -> Vec<String> {
        self.axes.names()
    }

    pub fn battle(&self) -> Option<String> {
        self.question.battle()
    }

    pub fn metric(&self) -> Option<&str> {
        self.question.metric.map(str::trim)
    }

    /// Whether all the text that its points can have is.
    pub fn is_ascii(&self) -> bool {
        let values = self.axes.all.iter().flat_map(|vary| match &vary.values {
            Values::List(values) | Values::Taken(values, _) => &values[..],
            Values::Range { .. } => &[],
        });
        values.map(ToString::to_string).chain(self.names()).chain([self.question.title()]).all(|text| text.is_ascii())
    }

    /// The values of the first axis.
    fn across(&self) -> &Values {
        &self.axes.all[0].values
    }

    fn is_grid(&self) -> bool {
        self.axes.all.len() > 1
    }

    fn has_lines(&self) -> bool {
        self.vary.get(1).is_some_and(|vary| vary.is_by)
    }

    fn point_numbered(&self, number: usize) -> Vec<usize> {
        point_numbered(number, &self.axes.sizes())
    }

    /// Whether a point is one of those that a chart has.
    fn shows(&self, point: usize) -> bool {
        let (width, most) = (self.across().len(), KEPT[usize::from(self.is_grid())]);
        is_kept(point / width, self.len() / width, most) && is_kept(point % width, width, most)
    }

    fn point(&self, number: usize, job: Job, base: &Bout) -> Point {
        let Job::Measured(bout, quickest) = job else { unreachable!("a point is measured, or is an error") };
        let (settings, change) = (self.axes.settings(&self.point_numbered(number)), bout.figure.minus(&base.figure));
        Point { settings, change, bout: *bout, quickest }
    }

    pub(crate) fn family(&self) -> Arc<Family> {
        self.axes.family(&self.question)
    }

    /// With no points yet.
    fn sweep_from(&self, base: Bout) -> Sweep {
        Sweep {
            title: self.question.title(),
            battle: self.question.battle(),
            metric: self.metric().unwrap_or("win").into(),
            names: self.names(),
            base,
            count: self.len(),
            shown: Vec::new(),
            landmarks: Landmarks::default(),
            sureness: Sureness::default(),
            has_lines: self.has_lines(),
            is_idle: false,
            matchups: self.question.len(),
            coverage: self.coverage.clone(),
        }
    }

    /// The work of one point.
    pub(crate) fn job(&self, lab: &Lab, point: usize, wants_quickest: bool) -> Result<Job> {
        let (pack, question) = self.axes.case(&self.question, &self.axes.values(&self.point_numbered(point)))?;
        let (bout, seating) = (lab.answer(&pack, &question)?, question.seating.filter(|_| wants_quickest));
        Ok(Job::Measured(bout.into(), seating.and_then(|seating| Quickest::of(lab, &pack, &seating))))
    }
}

/// Whether an index is one of about `most` that are spread evenly, the ends among them.
pub fn is_kept(index: usize, count: usize, most: usize) -> bool {
    let least = count.saturating_sub(1).div_ceil(most - 1).max(1);
    let stride = if least <= 2 { least } else { crate::vary::round_step(least as f64).ceil() as usize };
    index.is_multiple_of(stride) || index + 1 == count
}

impl Lab {
    /// `take` is given every point in order, as they come.
    pub fn sweep(&self, plan: &Plan, take: &mut dyn FnMut(&Point) -> std::io::Result<()>) -> Result<Sweep> {
        self.sweep_with(plan, take, None)
    }

    /// `watch` is called from any thread, as soon as there is one more point to draw.
    pub fn sweep_in_sight(&self, plan: &Plan, watch: &(dyn Fn(&Draft) + Sync)) -> Result<Sweep> {
        self.sweep_with(plan, &mut |_| Ok(()), Some(watch))
    }

    fn sweep_with(
        &self,
        plan: &Plan,
        take: &mut dyn FnMut(&Point) -> std::io::Result<()>,
        watch: Option<&(dyn Fn(&Draft) + Sync)>,
    ) -> Result<Sweep> {
        let question = &plan.question;
        self.be_patient();
        let _among = self.among(plan.family());
        let base = self.answer_at_once("Matchups", &plan.axes.pack, question)?;
        let (count, width) = (plan.len(), plan.across().len());
        let is_one_battle = question.metric.is_none() && question.len() == 1 && !plan.is_grid();
        let wants_quickest = is_one_battle && count <= MOST_POINTS_WITH_QUICKEST && base.figure.is_exact();
        let chosen = question
            .seating
            .as_ref()
            .map(|seating| (seating.battle.clone(), seating.seats.iter().map(|seat| seat.numbers.clone()).collect()));
        let errand = Errand::Points { lineup: plan.lineup.clone(), vary: plan.vary.clone(), chosen, wants_quickest };

        let (mut shown, mut sureness, mut number) = (Vec::<Vec<Point>>::new(), Sureness::default(), 0usize);
        let (mut scout, mut is_idle) = (landmarks::Scout::new(plan), count > 1);
        let draft = Draft::new(plan, &base);
        let job = |number| {
            let job = plan.job(self, number, wants_quickest)?;
            if let Some(watch) = watch.filter(|_| plan.shows(number)) {
                draft.add(number, job.clone());
                watch(&draft);
            }
            Ok(job)
        };
        let shared = self.share(self.numbered("Points", count, Some(errand)), job, |job| {
            let point = plan.point(number, job, &base);
            take(&point).map_err(json::unwritten)?;
            sureness.include(&point.bout.figure);
            is_idle = is_idle && point.is_as(&base);
            let column = number % width;
            if plan.shows(number) {
                shown.extend((column == 0).then(Vec::new));
                shown.last_mut().into_iter().for_each(|row| row.push(point.clone()));
            }
            scout.see(point, column + 1 == width);
            number += 1;
            Ok(true)
        });
        self.keep(number > 0, shared)?;
        let (landmarks, is_idle) = (scout.finish(self)?, is_idle && number == count);
        Ok(Sweep { shown, landmarks, sureness, is_idle, count: number, ..plan.sweep_from(base.clone()) })
    }
}

impl Point {
    fn is_as(&self, base: &Bout) -> bool {
        let chances = self.bout.chances.as_ref().zip(base.chances.as_ref());
        self.change.is_tight() && self.change.side_of(0.0) == 0 && chances.is_none_or(|(own, base)| own.is_like(base))
    }
}
