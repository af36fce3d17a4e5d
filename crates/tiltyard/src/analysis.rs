//! What odds and distributions share: solve if the budget allows, otherwise simulate, and say which and why.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Serialize;
use tiltyard_engine::play::{Interpreter, MAX_STEPS};
use tiltyard_engine::simulate::{self, FailedBattle, Failure, MOST_RESULTS, Moments, Stopped, Tally, Wave};
use tiltyard_engine::solve::{Budget, Culprit, Solution, Unsolved, solve_unless};
use tiltyard_engine::{Purpose, Routine};
use tiltyard_lang::suggest::grouped;

use crate::call::Detail;
use crate::cluster::{Battles, Cluster, Run, Tallies};
use crate::value::as_text;
use crate::{Answer, Call, Dice, Error, ErrorKind, PlayOptions};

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
    /// The tracks whose whole distributions are wanted, such as `rounds` or `dealt[Imp]`.
    pub detail: Vec<String>,
    /// Told from time to time how many battles have been simulated, and of how many.
    pub progress: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
    /// Set this from another thread, and the work soon ends with an error.
    pub cancel: Option<Arc<AtomicBool>>,
    pub(crate) cluster: Option<Arc<dyn Cluster<Battles, Tallies>>>,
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
    /// A bound if it was solved, and the half-width of its 95% interval if it was simulated, which takes two battles.
    pub error: Option<f64>,
}

impl Default for OddsOptions {
    fn default() -> Self {
        OddsOptions {
            effort: Effort::Usual,
            seed: 1,
            max_steps: MAX_STEPS,
            threads: 0,
            detail: Vec::new(),
            progress: None,
            cancel: None,
            cluster: None,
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
const USUAL_BATTLES: u64 = 1_000_000;
/// When nobody has asked for a number of battles, long ones stop at about this much work.
const USUAL_WORK: u64 = 5_000_000_000;
/// A longer script makes a clumsy command, so a seed is sought first.
const SHORT_SCRIPT: usize = 60;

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
        Mean { mean: mean.map(|mean| mean.value), error: mean.map(|mean| mean.error) }
    }

    pub(crate) fn sampled(parts: impl Iterator<Item = Moments>) -> Mean {
        let mut all = Moments::default();
        parts.for_each(|part| all.merge(part));
        let error = student(all.count - 1.0) * (all.spread / (all.count - 1.0) / all.count).sqrt();
        Mean {
            mean: Some(all.mean).filter(|mean| all.count > 0.0 && mean.is_finite()),
            error: Some(error).filter(|error| all.count > 1.0 && error.is_finite()),
        }
    }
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
    seed: u64,
    reason: Option<String>,
    stopped: Option<Stopped>,
}

impl Sample {
    pub fn share(&self, count: u64) -> f64 {
        count as f64 / self.tally.battles as f64
    }

    pub fn method(&self, shares: impl Iterator<Item = f64>) -> Method {
        let battles = self.tally.battles;
        let error =
            shares.map(|share| wilson(share, battles, Z)).map(|(low, high)| (high - low) / 2.0).fold(0.0, f64::max);
        let stopped_early = self.stopped.map(|stopped| match stopped {
            Stopped::Unfinished => "battles keep meeting the step limit (--max-steps)".into(),
            Stopped::Work => "these battles are long".into(),
            Stopped::Results => format!("there are over {} different results", grouped(MOST_RESULTS as u64)),
        });
        Method::Simulated { error, battles, seed: self.seed, reason: self.reason.clone(), stopped_early }
    }
}

impl Call {
    /// With `detail`, each result is followed by the value of that track. Gives the routine that can read the results.
    pub(crate) fn analyse(&self, options: &OddsOptions, detail: Option<&Detail>) -> Result<(Routine, Analysis), Error> {
        options.go_on()?;
        let budget = match options.effort {
            Effort::Simulate(0) => return Err(Error::plain("a simulation needs at least one battle", "try 100000")),
            Effort::Simulate(_) => return self.simulate(options, detail, None),
            Effort::Usual => Budget::USUAL,
            Effort::Exact => Budget::LARGE,
        };
        let routine =
            self.detailed_routine(detail.map_or(Purpose::Solve, |detail| Purpose::Detail(detail.track)), detail)?;
        match solve_unless(&routine, budget, options.cancel.clone()) {
            Ok(solution) => Ok((routine, Analysis::Solved(solution))),
            Err(unsolved) => self.simulate(options, detail, Some(self.reason(unsolved, options)?)),
        }
    }

    /// Why it was not solved, or the error in the rules that the solver met.
    pub(crate) fn reason(&self, unsolved: Unsolved, options: &OddsOptions) -> Result<String, Error> {
        options.go_on()?;
        let sources = &self.query.sources;
        Ok(match unsolved {
            Unsolved::Fails(answers) => return Err(self.reachable_error(answers, options)),
            Unsolved::TooLarge(Some(Culprit { name, span, values })) => {
                let culprit = name.as_deref().unwrap_or_else(|| sources.text(span).lines().next().unwrap_or_default());
                format!(
                    "there are too many states: `{culprit}` ({}) takes {} values or more",
                    sources.place(span),
                    grouped(values)
                )
            }
            Unsolved::TooLarge(None) => "there are too many states".into(),
            Unsolved::SlowCycle(states) => format!(
                "{} states lead back to one another, and fights among them go on very long",
                grouped(states as u64)
            ),
            Unsolved::Continuous(span) => format!("`uniform` ({}) can give any float", sources.place(span)),
            Unsolved::TooFine => "it can last so long that the error in its odds cannot be bounded".into(),
        })
    }

    pub(crate) fn simulate(
        &self,
        options: &OddsOptions,
        detail: Option<&Detail>,
        reason: Option<String>,
    ) -> Result<(Routine, Analysis), Error> {
        let routine = self.detailed_routine(Purpose::Run, detail)?;
        let &OddsOptions { seed, max_steps, threads, .. } = options;
        let (battles, work) = match options.effort {
            Effort::Simulate(battles) => (battles, None),
            _ => (USUAL_BATTLES, Some(USUAL_WORK)),
        };
        let mut progress = |done| {
            options.progress.iter().for_each(|progress| progress(done, battles));
            options.go_on().is_ok()
        };
        let run = &Run { battles, detail: detail.map(|detail| detail.text.clone()) };
        let elsewhere = options.cluster.as_ref().map(|cluster| {
            move |shares: &[&[Wave]]| {
                cluster.send(shares.iter().map(|waves| Battles { run: run.clone(), waves: waves.to_vec() }).collect())
            }
        });
        let how = simulate::Options { battles, seed, max_steps, threads, work, detail: detail.map(|it| it.track) };
        let simulated = simulate::simulate(&routine, how, elsewhere.as_ref().map(|it| it as _), &mut progress);
        options.go_on()?;
        match simulated {
            Ok(simulate::Simulation { tally, stopped }) => {
                Ok((routine, Analysis::Simulated(Sample { tally, seed, reason, stopped })))
            }
            Err(Failure::Battle(failed)) => Err(self.error_in(failed, options)),
            Err(Failure::Dice(answers)) => {
                Err(self.first_error([PlayOptions { dice: Dice::Scripted(answers), max_steps }].into_iter()))
            }
        }
    }

    pub(crate) fn error_in(&self, FailedBattle(number): FailedBattle, options: &OddsOptions) -> Error {
        let &OddsOptions { seed, max_steps, .. } = options;
        self.first_error([PlayOptions { dice: Dice::Seeded { seed, number }, max_steps }].into_iter())
    }

    /// The error that the solver met, with the handiest way to play it.
    fn reachable_error(&self, answers: Option<Vec<Answer>>, options: &OddsOptions) -> Error {
        let &OddsOptions { seed, max_steps, .. } = options;
        let seeds = if answers.as_ref().is_some_and(|answers| answers.len() <= SHORT_SCRIPT) { 0 } else { 2000 };
        // A battle that meets the error within a few steps meets it under any higher limit too.
        let seeded = (0..seeds)
            .map(|number| PlayOptions { dice: Dice::Seeded { seed, number }, max_steps: max_steps.min(100_000) });
        // The solver has no step limit, so its way to the error may need a higher one.
        let limits = std::iter::successors(Some(max_steps.max(1)), |limit| limit.checked_mul(10));
        let answers = std::cell::LazyCell::new(|| {
            answers.or_else(|| {
                match solve_unless(&self.routine(Purpose::Witness).ok()?, Budget::LARGE, options.cancel.clone()) {
                    Err(Unsolved::Fails(answers)) => answers,
                    _ => None,
                }
            })
        });
        let scripted =
            limits.filter_map(|max_steps| Some(PlayOptions { dice: Dice::Scripted(answers.clone()?), max_steps }));
        let error = self.first_error(seeded.chain(scripted));
        match error.reproduction().cloned() {
            Some(found) => {
                error.reproduced_by(Some(PlayOptions { max_steps: found.max_steps.max(max_steps), ..found }))
            }
            None => error,
        }
    }

    fn first_error(&self, tries: impl Iterator<Item = PlayOptions>) -> Error {
        let found = self.routine(Purpose::Run).and_then(|routine| {
            let interpreter = Interpreter::new(&routine);
            let mut player = interpreter.player();
            let mut errors = tries.filter_map(|options| self.run(&mut player, &options).err());
            errors.find(|error| error.reproduction().is_some()).map_or(Ok(()), Err)
        });
        found.err().unwrap_or_else(|| {
            Error::plain(
                "the rules can reach an error, but the dice that lead to it were not found",
                "try smaller numbers, so that it comes sooner",
            )
            .of_kind(ErrorKind::Rules)
        })
    }
}
