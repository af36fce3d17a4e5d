//! What odds and distributions share: their options, and the method by which they were found.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Serialize;
use tiltyard_engine::Routine;
use tiltyard_engine::intervals::{Swing, Swings};
use tiltyard_engine::play::MAX_STEPS;
use tiltyard_engine::simulate::{Moments, Tally};
use tiltyard_engine::solve::Solution;

use crate::call::Detail;
use crate::cluster::{Battles, Cluster, Tallies};
use crate::decision::{Decision, Pace, Reason};
use crate::value::as_text;
use crate::{Call, Error, ErrorKind, Players};

/// How hard to try for an exact answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Effort {
    /// Solve within a budget of a second or two, and otherwise simulate up to a million battles.
    #[default]
    Usual,
    /// The same, with a budget of tens of millions of states.
    Exact,
    /// Simulate this many battles.
    Simulate(u64),
}

/// How to work out odds or a distribution.
///
/// ```
/// use std::sync::Arc;
/// use std::sync::atomic::{AtomicBool, Ordering};
/// use tiltyard::{Effort, ErrorKind, OddsOptions, Pack};
///
/// let duel = Pack::load("duel")?.battle(None, &["Archer", "Rogue"])?;
/// let cancel = Arc::new(AtomicBool::new(false));
/// let mut options = OddsOptions::default();
/// options.effort = Effort::Simulate(u64::MAX);
/// options.cancel = Some(cancel.clone());
///
/// let work = std::thread::spawn(move || duel.odds(&options));
/// cancel.store(true, Ordering::Relaxed);
/// assert_eq!(work.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), tiltyard::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct OddsOptions {
    /// How hard to try for an exact answer.
    pub effort: Effort,
    /// The seed of a simulation. It starts as 1.
    pub seed: u64,
    /// The step limit of a simulated battle. The solver has none.
    pub max_steps: u64,
    /// How many threads simulate, or 0 for one on each core. The result does not depend on it.
    pub threads: usize,
    /// Who makes the choices.
    pub players: Players,
    /// The tracks whose whole distributions are wanted, such as `rounds` or `dealt[Imp]`.
    pub detail: Vec<String>,
    /// Told from time to time how many battles have been simulated, and of how many.
    pub progress: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
    /// Set this from another thread, and the work soon ends with an error.
    pub cancel: Option<Arc<AtomicBool>>,
    pub(crate) cluster: Option<Arc<dyn Cluster<Battles, Tallies>>>,
    /// Whether a simulation that is cancelled gives the battles so far.
    pub(crate) keeps_what_is_known: bool,
}

/// How a figure was found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "method", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Solved.
    #[non_exhaustive]
    Exact {
        /// Bounds the error in every probability.
        error: f64,
        /// How many states the largest chain had.
        states: usize,
        /// Whether the states were endless, so that a result less likely than `error` may be missing.
        cut_off: bool,
    },
    /// Simulated.
    #[non_exhaustive]
    Simulated {
        /// The widest half-width of the 95% Wilson intervals.
        error: f64,
        /// How many battles were played.
        battles: u64,
        /// Their seed.
        #[serde(serialize_with = "as_text")]
        seed: u64,
        /// Why it was not solved, unless a simulation was asked for.
        reason: Option<String>,
        /// Whether it was not solved for want of a larger budget.
        #[serde(skip)]
        needs_more_effort: bool,
        /// Why it played fewer battles than it set out to, if it did.
        stopped_early: Option<String>,
    },
}

/// A mean over the battles that finish.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mean {
    /// `None` if no such battle finishes.
    pub mean: Option<f64>,
    /// If it was solved, a bound; or `None` if the rules set no limit on what the rarest battles could add, so that the
    /// mean is not exact. If it was simulated, the half-width of its 95% interval, which takes two battles.
    pub error: Option<f64>,
}

impl Default for OddsOptions {
    fn default() -> Self {
        OddsOptions {
            effort: Effort::Usual,
            seed: 1,
            max_steps: MAX_STEPS,
            threads: 0,
            players: Players::default(),
            detail: Vec::new(),
            progress: None,
            cancel: None,
            cluster: None,
            keeps_what_is_known: false,
        }
    }
}

impl OddsOptions {
    pub(crate) fn go_on(&self) -> Result<(), Error> {
        match self.cancel.as_ref().is_some_and(|cancel| cancel.load(Relaxed)) {
            true => Err(Error::plain("the work was cancelled", "there is no result").of_kind(ErrorKind::Cancelled)),
            false => Ok(()),
        }
    }
}

impl fmt::Debug for OddsOptions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("OddsOptions").field("effort", &self.effort).field("seed", &self.seed).finish_non_exhaustive()
    }
}

/// The normal distribution's two-sided 95% point.
pub const Z: f64 = 1.959_963_984_540_054;

impl Method {
    /// Bounds every probability if it is exact, and is the widest half-width of their intervals if it is simulated.
    pub fn error(&self) -> f64 {
        match self {
            Method::Exact { error, .. } | Method::Simulated { error, .. } => *error,
        }
    }

    /// Where the truth lies for a probability that was found this way: surely if exact, and with 95% confidence if not.
    pub fn interval(&self, probability: f64) -> (f64, f64) {
        match self {
            Method::Exact { cut_off: false, .. } if probability == 0.0 => (0.0, 0.0),
            Method::Exact { error, .. } => ((probability - error).max(0.0), (probability + error).min(1.0)),
            Method::Simulated { battles, .. } => wilson(probability, *battles, Z),
        }
    }

    pub(crate) fn exact(solution: &Solution) -> Method {
        Method::Exact { error: solution.error, states: solution.states, cut_off: solution.is_cut_off }
    }
}

/// Wilson's interval for a share of so many battles, at the normal distribution's point `z`.
pub fn wilson(share: f64, battles: u64, z: f64) -> (f64, f64) {
    let weight = z * z / battles as f64;
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let half = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
    (if share == 0.0 { 0.0 } else { centre - half }, if share == 1.0 { 1.0 } else { centre + half })
}

impl Mean {
    pub(crate) fn solved(mean: Option<tiltyard_engine::solve::Mean>) -> Mean {
        Mean { mean: mean.map(|mean| mean.value), error: mean.map(|mean| mean.error()).filter(|it| it.is_finite()) }
    }

    pub(crate) fn sampled(parts: impl Iterator<Item = Moments>, swing: Swing) -> Mean {
        let mut all = Moments::default();
        parts.for_each(|part| all.merge(part));
        let [below, above] = swing.around(all.mean);
        let seen = student(all.count - 1.0) * (all.spread / (all.count - 1.0) / all.count).sqrt();
        let error = seen + unseen_share(all.count, Z) * below.max(above);
        Mean {
            mean: Some(all.mean).filter(|mean| all.count > 0.0 && mean.is_finite()),
            error: Some(error).filter(|error| all.count > 1.0 && error.is_finite()),
        }
    }
}

/// The share of all battles that could be of a kind which never came up in so many, at the normal distribution's point `z`.
pub fn unseen_share(battles: f64, z: f64) -> f64 {
    z * z / (battles + z * z)
}

/// Student's two-sided 95% point, since a rare outcome's mean may rest on a handful of battles.
fn student(freedom: f64) -> f64 {
    match freedom as usize {
        few @ 1..=4 => [12.706, 4.303, 3.182, 2.776][few - 1],
        _ => Z + 2.3723 / freedom + 2.8225 / freedom.powi(2) + 2.9 / freedom.powi(3),
    }
}

pub(crate) enum Analysis {
    Solved(Solution),
    Simulated(Sample),
}

pub(crate) struct Sample {
    pub tally: Tally,
    pub swings: Swings,
    pub seed: u64,
    pub reason: Option<Reason>,
    pub stopped_early: Option<String>,
}

impl Sample {
    pub fn share(&self, count: u64) -> f64 {
        count as f64 / self.tally.battles as f64
    }

    pub fn method(&self, shares: impl Iterator<Item = f64>) -> Method {
        let battles = self.tally.battles;
        let error =
            shares.map(|share| wilson(share, battles, Z)).map(|(low, high)| (high - low) / 2.0).fold(0.0, f64::max);
        let (reason, stopped_early) = (self.reason.as_ref().map(|it| it.text.clone()), self.stopped_early.clone());
        let needs_more_effort = self.reason.as_ref().is_some_and(|reason| !reason.is_past_any_budget);
        Method::Simulated { error, battles, seed: self.seed, reason, needs_more_effort, stopped_early }
    }
}

impl Call {
    /// With `detail`, each result is followed by the value of that track. Gives the routine that can read the results.
    pub(crate) fn analyse(&self, options: &OddsOptions, detail: Option<&Detail>) -> Result<(Routine, Analysis), Error> {
        match self.decide(options, Pace::Alone, detail)? {
            Decision::Solved(routine, solution) => Ok((routine, Analysis::Solved(solution))),
            Decision::Simulate(reason) => self.simulate(options, detail, reason),
        }
    }
}
