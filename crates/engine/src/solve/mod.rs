//! Exact odds. A battle is a Markov chain: its states are the values of the live registers at the heads of its loops.
//!
//! 1. [`plan`] splits the routine into regions. One that is independent of the rest, such as a dice pool or one bout
//!    of a match, is solved apart, once for each value of its inputs.
//! 2. [`walk`] follows every draw from one state to the next states. What it finds is a [`rules::Rule`] that holds for a whole
//!    box of states, so most states cost only a look-up.
//! 3. [`explore`] numbers the states, by their place in a [`grid`] where they are dense and by hashing where not.
//! 4. [`components`] orders them, and [`flow`] pushes the probability through, round any cycles.
//!
//! Probabilities are only ever added, multiplied and divided, never subtracted, which keeps rounding small and lets
//! each step add up a true bound on it.

mod blame;
mod budget;
mod chain;
mod components;
mod cycles;
mod eliminate;
mod explore;
mod flow;
mod grid;
mod keys;
mod machine;
mod outcomes;
mod plan;
mod region;
mod rules;
mod table;
mod walk;
mod weight;
mod witness;

use tiltyard_lang::Span;
use tiltyard_lang::math::Word;

use crate::Routine;
use crate::dice::Answer;
pub use budget::Budget;
use budget::{Meter, Stop};
use plan::Plan;
use region::Region;
use table::End;
use weight::{ULP, sum};

#[derive(Clone, Debug)]
pub struct Solution {
    /// Every result that can happen, and no other.
    pub results: Vec<Share>,
    /// Above 0 if a stalemate can happen.
    pub stalemate: f64,
    /// Bounds the error in the probability of any result, and of any set of them.
    pub error: f64,
    /// Whether the states were endless, so that results too unlikely to matter may be missing.
    pub is_cut_off: bool,
    pub states: usize,
    /// The probability that was cut off or left unsettled.
    lost: f64,
    /// Bounds the rounding in each path's probability, as a share of it.
    drift: f64,
    /// For each track, its usual size, and whether all that is put on it has one sign.
    track_sizes: Vec<(f64, bool)>,
}

/// A mean, and a bound on its error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub value: f64,
    pub error: f64,
}

impl Solution {
    /// A track's mean over the runs whose result is chosen, if there are any.
    pub fn track_mean(&self, track: usize, is_chosen: impl Fn(&[Word]) -> bool) -> Option<Mean> {
        let chosen = || self.results.iter().filter(|share| is_chosen(&share.words));
        let (total, probability) =
            (sum(chosen().map(|share| share.track_sums[track])), sum(chosen().map(|share| share.probability)));
        let (size, has_one_sign) = self.track_sizes[track];
        self.mean(total, if has_one_sign { total.abs() + probability * size } else { size }, size, probability)
    }

    /// The mean of a number that is read from each result.
    pub fn result_mean(&self, number: impl Fn(&[Word]) -> f64) -> Option<Mean> {
        let terms = || self.results.iter().map(|share| number(&share.words) * share.probability);
        let largest = self.results.iter().map(|share| number(&share.words).abs()).fold(0.0, f64::max);
        self.mean(
            sum(terms()),
            sum(terms().map(f64::abs)),
            largest,
            sum(self.results.iter().map(|share| share.probability)),
        )
    }

    /// `bulk` is what `total` would be if none of its terms cancelled.
    fn mean(&self, total: f64, bulk: f64, size: f64, probability: f64) -> Option<Mean> {
        let value = total / probability;
        let error =
            (4.0 * (self.drift + ULP) * bulk + (self.lost + 1e-280) * (TAIL * size + value.abs())) / probability;
        (probability > 0.0 && value.is_finite()).then_some(Mean { value, error: error.min(f64::MAX) })
    }
}

#[derive(Clone, Debug)]
pub struct Share {
    pub words: Vec<Word>,
    pub probability: f64,
    /// Each track's mean over the runs with this result, times the probability.
    pub track_sums: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unsolved {
    /// The rules can reach an error. These dice lead to it, if they could be found.
    Fails(Option<Vec<Answer>>),
    /// Past the budget, most of all because of this variable or draw.
    TooLarge(Option<Culprit>),
    /// The draw here is a `uniform` whose value matters.
    Continuous(Span),
    /// A cycle lasts so long that its odds cannot be bounded in floats.
    TooFine,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Culprit {
    /// Such as `a.hp`. A draw that is kept in no variable has none.
    pub name: Option<String>,
    pub span: Span,
    /// It takes at least this many values.
    pub values: u64,
}

/// What all the regions of one solve share.
struct Solver<'p> {
    plan: &'p Plan,
    meter: Meter,
    sums_of_dice: outcomes::SumsOfDice,
    /// The least and the greatest amounts that have been put on each track.
    track_peaks: Vec<(f64, f64)>,
    states: usize,
}

/// What was cut off or left unsettled is taken to be no more than this many times the usual size of a track.
const TAIL: f64 = 1000.0;

/// Solves a routine that was specialised for [`crate::Purpose::Solve`] or [`crate::Purpose::Detail`].
pub fn solve(routine: &Routine, budget: Budget) -> Result<Solution, Unsolved> {
    let plan = Plan::of(routine).ok_or(Unsolved::TooLarge(None))?;
    let tracks = routine.tracks.len();
    let mut solver = Solver {
        plan: &plan,
        meter: Meter::new(budget),
        sums_of_dice: Default::default(),
        track_peaks: vec![(0.0, 0.0); tracks],
        states: 0,
    };
    let mut whole = Region::whole(&plan);
    let table = match whole.solve(&mut solver, &[]) {
        Ok(table) => table,
        Err(Stop::Fails) => {
            solver.meter = Meter::new(Budget::LARGE);
            return Err(Unsolved::Fails(whole.witness(&mut solver, &[], None).ok()));
        }
        Err(Stop::TooLarge(blame)) => {
            return Err(Unsolved::TooLarge(blame.and_then(|blame| blame.culprit(&plan.routine))));
        }
        Err(Stop::Continuous(site)) => return Err(Unsolved::Continuous(routine.sites[site as usize].span)),
        Err(Stop::TooFine | Stop::OffGrid) => return Err(Unsolved::TooFine),
    };

    let sizes = solver.track_peaks.iter().enumerate().map(|(track, &(least, greatest))| {
        (
            greatest.max(-least).max(table.track_sizes.get(track).copied().unwrap_or(0.0)),
            least == 0.0 || greatest == 0.0,
        )
    });
    let (track_sizes, states) = (sizes.collect(), solver.states);
    let mut solution = Solution {
        results: Vec::new(),
        stalemate: 0.0,
        error: 0.0,
        is_cut_off: false,
        states,
        lost: 0.0,
        drift: 0.0,
        track_sizes,
    };
    for (end, weight) in &table.ends {
        // What can happen must not show as 0, however far it has underflowed.
        let probability = weight.chance().clamp(f64::MIN_POSITIVE, 1.0);
        solution.error += weight.slack;
        solution.drift = solution.drift.max(weight.drift);
        match end {
            End::Return(words) => {
                let track_sums = (0..tracks).map(|track| weight.mark(track).added).collect();
                solution.results.push(Share { words: words.clone(), probability, track_sums });
            }
            End::Stalemate => solution.stalemate = probability,
            End::CutOff | End::Unsettled => solution.lost += probability,
            End::Leave(..) => unreachable!("the whole routine has no block outside it"),
        }
        solution.is_cut_off |= *end == End::CutOff;
    }
    solution.error += solution.lost;
    let is_finite = solution.results.iter().flat_map(|share| &share.track_sums).all(|sum| sum.is_finite());
    if solution.error <= budget.error && is_finite { Ok(solution) } else { Err(Unsolved::TooFine) }
}
