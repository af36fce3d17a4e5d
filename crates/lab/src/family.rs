//! The trials of one job, which mostly differ only in their numbers, and so can share compiled routines.
//!
//! A job names a *family* before it starts. Once a trial is to be simulated, a sample of the family is made and sorted by
//! shape, and each shape gets one [`Shared`] routine. A trial that is no member gets its own, and plays the same battles.
//! The sample depends on nothing but the question, so that every thread and machine has the same.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_engine::simulate::{self, Simulator};
use tiltyard_engine::{Inputs, Shared};
use tiltyard_lang::template::Outline;
use tiltyard_lang::{Query, stack};

use crate::Lab;
use crate::cluster::Errand;
use crate::judge::{Judge, Memory};
use crate::lab::locked;
use crate::lineup::Question;
use crate::notes::Cost;
use crate::seating::Seating;

/// Gives the trials at a point, which has an index for each of the family's sizes.
type Trials = Box<dyn Fn(&Lab, &[usize]) -> Vec<Arc<Query>> + Send + Sync>;

pub(crate) struct Family {
    sizes: Vec<usize>,
    most_points: usize,
    trials: Trials,
    /// How other machines come by it, if its job has so few trials at a time that they are to share each one's battles.
    pub errand: Option<Errand>,
    shapes: OnceLock<FxHashMap<u128, Shape>>,
}

struct Shape {
    first: Arc<Query>,
    members: Vec<Outline>,
    /// How many of the last were drawn at random, to stand for the rest of the family.
    spare: usize,
    /// By whether the first side follows its ratings, and whether the second does.
    shared: [[OnceLock<Option<Arc<Shared>>>; 2]; 2],
}

/// A trial, with the routine that it shares.
#[derive(Clone)]
pub(crate) struct Member {
    pub shared: Arc<Shared>,
    pub inputs: Arc<Inputs>,
    pub name: RoutineName,
}

/// Finds a shared routine in a family, on any machine.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RoutineName {
    shape: u128,
    /// How many members it was made from. A sample that was cancelled has fewer, and its routine takes other inputs.
    sampled: usize,
    rates: [bool; 2],
}

/// While it lasts, the lab's trials are of its family.
pub(crate) struct Among<'l>(&'l Lab);

const MOST_POINTS: usize = 256;
const SPARE_POINTS: usize = 16;
const MOST_TRIALS: usize = 4096;
/// A trial's length is that of this many battles, unless one of them takes more than so many steps.
pub(crate) const PILOT: (u64, u64) = (8, 200_000);

impl Family {
    pub fn new(
        pack: &Pack,
        sizes: Vec<usize>,
        errand: Option<Errand>,
        trials: impl Fn(&Lab, &[usize]) -> Vec<Arc<Query>> + Send + Sync + 'static,
    ) -> Arc<Family> {
        // Each point may hold a copy of the tables.
        let affordable = (2 * Cost::SECOND / Cost::of_checking(pack.program()).setup) as usize;
        let most_points = affordable.clamp(2 * SPARE_POINTS, MOST_POINTS);
        Arc::new(Family { sizes, most_points, trials: Box::new(trials), errand, shapes: OnceLock::new() })
    }

    /// That of a question's cells, in each of some versions of the pack and the seating. `case` gives the one at a point.
    pub fn of_cases(
        (pack, question): (&Pack, &Question),
        sizes: Vec<usize>,
        case: impl Fn(&[usize]) -> Option<(Pack, Option<Seating>)> + Send + Sync + 'static,
    ) -> Arc<Family> {
        let (own, metric) = (sizes.len(), question.metric.map(String::from));
        let seats = question.seating.iter().flat_map(|seating| &seating.seats).map(|seat| seat.entrants.len());
        Family::new(pack, sizes.into_iter().chain(seats).collect(), None, move |lab, point| {
            let Some((pack, seating)) = case(&point[..own]) else { return Vec::new() };
            let arguments = seating.as_ref().map(|seating| seating.arguments_at(&point[own..]));
            let battle = seating.as_ref().map(|seating| seating.battle.as_str()).zip(arguments.as_deref());
            let played = battle.and_then(|(name, arguments)| pack.program().battle(Some(name), arguments).ok());
            let metric = metric.as_ref().and_then(|metric| pack.program().metric(battle, metric).ok());
            played.map(Arc::new).into_iter().chain(metric.iter().flat_map(|it| lab.trials_in(&pack, it))).collect()
        })
    }

    pub fn of_cells(pack: &Pack, question: &Question) -> Arc<Family> {
        let case = (pack.clone(), question.seating.clone());
        Family::of_cases((pack, question), Vec::new(), move |_| Some(case.clone()))
    }

    /// Every point; or else a diagonal, which has each value of each axis in the fewest points, and then some spare ones.
    fn points(&self) -> [Vec<Vec<usize>>; 2] {
        let count = self.sizes.iter().fold(1, |count: usize, size| count.saturating_mul(*size));
        if count <= self.most_points {
            return [(0..count).map(|number| crate::vary::point_numbered(number, &self.sizes)).collect(), Vec::new()];
        }
        let steps = self.sizes.iter().copied().max().unwrap_or(1).min(self.most_points - 2 * SPARE_POINTS).max(2);
        let diagonal = (0..steps).map(|step| {
            let spread = |size: usize| (step as u128 * (size as u128 - 1) / (steps as u128 - 1)) as usize;
            self.sizes.iter().map(|&size| if size <= steps { step % size } else { spread(size) }).collect()
        });
        let mut random = Rng::with_seed(1);
        let mut drawn = || {
            (0..SPARE_POINTS)
                .map(|_| self.sizes.iter().map(|&size| random.u64(..size as u64) as usize).collect())
                .collect::<Vec<_>>()
        };
        [diagonal.chain(drawn()).collect(), drawn()]
    }

    fn sorted_by_shape(&self, lab: &Lab) -> FxHashMap<u128, Shape> {
        let mut shapes = FxHashMap::<u128, Shape>::default();
        for (points, are_spare) in self.points().into_iter().zip([false, true]) {
            let points = points.iter().take_while(|_| lab.go_on().is_ok());
            for trial in points.flat_map(|point| (self.trials)(lab, point)).take(MOST_TRIALS) {
                let outline = Outline::of(&trial);
                let new = || Shape { first: trial, members: Vec::new(), spare: 0, shared: Default::default() };
                let shape = shapes.entry(outline.shape).or_insert_with(new);
                shape.spare += usize::from(are_spare && !shape.members.is_empty());
                shape.members.push(outline);
            }
        }
        shapes.retain(|_, shape| shape.members.len() > 1);
        shapes
    }

    fn shape(&self, lab: &Lab, shape: u128) -> Option<&Shape> {
        self.shapes.get_or_init(|| self.sorted_by_shape(lab)).get(&shape)
    }

    pub fn routine(&self, lab: &Lab, RoutineName { shape, sampled, rates }: RoutineName) -> Option<Arc<Shared>> {
        let shape = self.shape(lab, shape).filter(|shape| shape.members.len() == sampled)?;
        let make = || Shared::of(&shape.first, &shape.members, shape.spare, rates).map(Arc::new);
        let shared = &shape.shared[usize::from(rates[0])][usize::from(rates[1])];
        shared.get_or_init(|| stack::to_run(shape.first.function.body.depth, make)).clone()
    }

    fn member(&self, lab: &Lab, trial: &Query, rates: [bool; 2]) -> Option<Member> {
        let outline = Outline::of(trial);
        let name = RoutineName { shape: outline.shape, sampled: self.shape(lab, outline.shape)?.members.len(), rates };
        stack::to_run(trial.function.body.depth, || {
            // What is wrong with a shuffled list is found only on the way to a routine of its own.
            tiltyard_lang::order::hidden(&trial.function).ok()?;
            let shared = self.routine(lab, name)?;
            Some(Member { inputs: Arc::new(shared.inputs(&outline)?), shared, name })
        })
    }
}

impl Member {
    pub fn simulator(&self, options: simulate::Options) -> Simulator<'_> {
        self.shared.simulator(&self.inputs, options)
    }

    /// The steps of its [`PILOT`] battles, if they all finish.
    pub fn length(&self) -> Option<u64> {
        let (battles, max_steps) = PILOT;
        let options = simulate::Options { battles, seed: 0, max_steps, threads: 1, work: None, detail: None };
        self.simulator(options).play(0..battles).ok().filter(|tally| tally.unfinished == 0).map(|tally| tally.steps)
    }
}

impl Lab {
    pub(crate) fn among(&self, family: Arc<Family>) -> Among<'_> {
        *locked(&self.family) = Some(family);
        Among(self)
    }

    pub(crate) fn member(&self, trial: &Query, rates: [bool; 2]) -> Option<Member> {
        let family = locked(&self.family).clone()?;
        family.member(self, trial, rates)
    }

    /// Those that a claim or a metric meets whatever their results are.
    pub(crate) fn trials_in(&self, pack: &Pack, query: &Query) -> Vec<Arc<Query>> {
        let mut memory = Memory::default();
        let mut judge = Judge::new(self, pack, query, self.sampling(), &mut memory);
        judge.is_gathering = true;
        // Any error will be met again, if it is real.
        _ = judge.run();
        judge.trials
    }
}

impl Drop for Among<'_> {
    fn drop(&mut self) {
        *locked(&self.0.family) = None;
    }
}
