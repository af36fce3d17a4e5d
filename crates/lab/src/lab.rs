//! The lab's workbench: its threads, its budgets, and the choice between solving a trial and simulating it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tiltyard::internal::Cluster;
use tiltyard::{Call, Effort, OddsOptions, Pack, internal};
use tiltyard_engine::simulate::{self, MOST_RESULTS, Simulator, Tally};
use tiltyard_engine::solve::{Budget, Solution, Unsolved, solve_unless};
use tiltyard_engine::{Purpose, Routine};
use tiltyard_lang::Query;

use crate::figure::{BATCHES, Confidence};
use crate::reading::{Found, Reading, Sample};
use crate::{Delivery, Error, Order, Result, Showing};

/// How far a piece of work has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'p> {
    /// What is being counted, such as "Matchups".
    pub task: &'p str,
    pub done: usize,
    pub total: usize,
}

type Watcher = Box<dyn Fn(Progress) + Send + Sync>;

/// Answers one question at a time. No answer depends on the number of threads.
pub struct Lab {
    options: OddsOptions,
    watcher: Option<Watcher>,
    pool: rayon::ThreadPool,
    /// Changes only between blocks of work, so that it does not depend on which thread is quicker.
    is_hurried: AtomicBool,
    notes: Mutex<Notes>,
    pub(crate) cluster: Option<Arc<dyn Cluster<Order, Option<Delivery>>>>,
}

/// What the trials so far have shown. It does not depend on their order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    too_large: usize,
    /// Why a trial was not solved. Of several reasons, the first in the alphabet.
    reason: Option<String>,
    /// Of many, the first few in the alphabet.
    remarks: BTreeSet<String>,
}

impl Notes {
    pub fn merge(&mut self, other: Notes) {
        self.too_large += other.too_large;
        self.reason = self.reason.take().into_iter().chain(other.reason).min();
        for remark in other.remarks {
            if self.remarks.insert(remark) && self.remarks.len() > MOST_REMARKS {
                self.remarks.pop_last();
            }
        }
    }
}

/// How a trial is simulated if it comes to that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    pub battles: u64,
    pub seed: u64,
    pub confidence: Confidence,
}

/// Held during a solve with the large budget, since two at once could use up the memory.
static LARGE_SOLVE: Mutex<()> = Mutex::new(());

const USUAL_BATTLES: u64 = 65_536;
/// After this many trials have been too large, the rest get a small budget, since they are likely to be alike.
const PATIENCE: usize = 2;
pub(crate) const HURRIED: Budget = Budget { work: Budget::USUAL.work / 30, ..Budget::USUAL };
const MOST_REMARKS: usize = 10;
/// How often a simulation looks whether it has been cancelled.
const STEPS_BETWEEN_LOOKS: u64 = 10_000_000;
const LARGEST_BLOCK: usize = 512;

impl Lab {
    /// Of the options it uses the effort, the seed, the step limit, the number of threads and the way to cancel.
    pub fn new(options: &OddsOptions) -> Result<Lab> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(options.threads)
            .stack_size(tiltyard_lang::limits::STACK)
            .build();
        Ok(Lab {
            options: options.clone(),
            watcher: None,
            pool: pool.map_err(|error| Error::plain(format!("cannot start the threads: {error}"), "try fewer"))?,
            is_hurried: AtomicBool::new(false),
            notes: Mutex::default(),
            cluster: None,
        })
    }

    pub fn watched_by(self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Lab {
        Lab { watcher: Some(Box::new(watcher)), ..self }
    }

    pub fn seed(&self) -> u64 {
        self.options.seed
    }

    /// Has its matrices and sweeps worked out there.
    pub fn shared_with(self, cluster: Arc<dyn Cluster<Order, Option<Delivery>>>) -> Lab {
        Lab { cluster: Some(cluster), ..self }
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Why something was simulated, unless nothing was or that was asked for.
    pub fn reason_to_simulate(&self) -> Option<String> {
        self.notes().reason.clone()
    }

    /// What the user should know of the work so far, such as a likely slip in a claim.
    pub fn remarks(&self) -> Vec<String> {
        self.notes().remarks.iter().cloned().collect()
    }

    pub(crate) fn remark(&self, remark: String) {
        self.notes().merge(Notes { remarks: [remark].into(), ..Notes::default() });
    }

    /// The number of battles that was asked for, if any was.
    pub(crate) fn asked_battles(&self) -> Option<u64> {
        match self.options.effort {
            Effort::Simulate(battles) => Some(battles.max(BATCHES as u64)),
            _ => None,
        }
    }

    pub(crate) fn sampling(&self) -> Sampling {
        let battles = self.asked_battles().unwrap_or(USUAL_BATTLES);
        Sampling { battles, seed: self.options.seed, confidence: Confidence::USUAL }
    }

    pub(crate) fn go_on(&self) -> Result<()> {
        Ok(internal::go_on(&self.options)?)
    }

    pub(crate) fn tell(&self, task: &str, done: usize, total: usize) {
        self.watcher.iter().for_each(|watcher| watcher(Progress { task, done, total }));
    }

    /// Runs `work` where it can use the lab's threads.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Gives the next trials their full budget again.
    pub(crate) fn be_patient(&self) {
        self.notes().too_large = 0;
        self.set_pace(false);
    }

    pub(crate) fn review_pace(&self) {
        self.set_pace(self.notes().too_large >= PATIENCE);
    }

    pub(crate) fn set_pace(&self, is_hurried: bool) {
        self.is_hurried.store(is_hurried, Relaxed);
    }

    pub(crate) fn is_hurried(&self) -> bool {
        self.is_hurried.load(Relaxed)
    }

    /// Whether a later trial may get a smaller budget than the next.
    pub(crate) fn may_change_pace(&self) -> bool {
        self.options.effort == Effort::Usual && !self.is_hurried()
    }

    /// Does some numbered jobs on all threads, at one pace.
    pub(crate) fn block<T: Send>(
        &self,
        numbers: Range<usize>,
        job: impl Fn(usize) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let jobs = numbers.into_par_iter().with_max_len(8).map(|number| self.go_on().and_then(|()| job(number)));
        self.run(|| jobs.collect())
    }

    /// Does numbered jobs on all threads, and hands their results to `take` in order until it says to stop. Only a
    /// block of them is held at a time. With no `task`, no progress is reported.
    pub(crate) fn stream<T: Send>(
        &self,
        task: Option<&str>,
        total: usize,
        job: impl Fn(usize) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<bool>,
    ) -> Result<()> {
        let done = AtomicUsize::new(0);
        for block in blocks(0..total) {
            task.iter().for_each(|task| self.tell(task, block.start, total));
            let counted = |number| {
                let result = job(number);
                task.iter().for_each(|task| self.tell(task, done.fetch_add(1, Relaxed) + 1, total));
                result
            };
            let results = self.block(block, counted);
            self.review_pace();
            // Some jobs take an error for an answer, and that of being cancelled is none.
            self.go_on()?;
            for result in results {
                if !take(result?)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    pub(crate) fn all<T: Send>(
        &self,
        task: &str,
        total: usize,
        job: impl Fn(usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut results = Vec::with_capacity(total);
        self.stream(Some(task), total, job, |result| {
            results.push(result);
            Ok(true)
        })?;
        Ok(results)
    }

    /// Solves a trial if the budget allows, and otherwise simulates it.
    pub(crate) fn read(&self, pack: &Pack, trial: &Arc<Query>, sampling: Sampling) -> Result<Reading> {
        self.read_at_pace(pack, trial, sampling, self.is_hurried())
    }

    /// Solves a trial if a small budget is enough, and says what that cost.
    pub(crate) fn read_if_cheap(&self, pack: &Pack, trial: &Arc<Query>) -> Result<(Option<Reading>, u64)> {
        blamed(pack, trial, |call| {
            let routine = internal::routine(call, Purpose::Solve)?;
            let reading = match solve_unless(&routine, HURRIED, self.options.cancel.clone()) {
                Ok(solution) => Reading::new(trial, &routine, Found::Solved(solution)),
                Err(unsolved) => return internal::reason(call, unsolved, &self.options).map(|_| (None, HURRIED.work)),
            };
            let work = reading.work();
            Ok((Some(reading), work))
        })
    }

    /// Goes on from a simulation that was not enough.
    pub(crate) fn read_more(
        &self,
        pack: &Pack,
        trial: &Arc<Query>,
        old: &Sample,
        sampling: Sampling,
    ) -> Result<Reading> {
        if old.was_hurried && sampling.battles > USUAL_BATTLES {
            return self.read_at_pace(pack, trial, sampling, false);
        }
        blamed(pack, trial, |call| self.simulate(call, trial, old.clone(), sampling))
    }

    fn read_at_pace(&self, pack: &Pack, trial: &Arc<Query>, sampling: Sampling, is_hurried: bool) -> Result<Reading> {
        blamed(pack, trial, |call| {
            let mut was_hurried = false;
            if self.asked_battles().is_none() {
                let routine = internal::routine(call, Purpose::Solve)?;
                match self.solve(&routine, is_hurried) {
                    Ok(solution) => return Ok(Reading::new(trial, &routine, Found::Solved(solution))),
                    Err(unsolved) => {
                        let is_too_large = matches!(unsolved, Unsolved::TooLarge(_) | Unsolved::SlowCycle(_));
                        was_hurried = is_hurried && is_too_large && self.options.effort != Effort::Exact;
                        let reason = Some(internal::reason(call, unsolved, &self.options)?);
                        self.notes().merge(Notes { too_large: is_too_large.into(), reason, ..Notes::default() });
                    }
                }
            }
            let batches = vec![Tally::default(); BATCHES];
            self.simulate(
                call,
                trial,
                Sample { batches, confidence: sampling.confidence, was_hurried, is_spent: false },
                sampling,
            )
        })
    }

    fn solve(&self, routine: &Routine, is_hurried: bool) -> std::result::Result<Solution, Unsolved> {
        let is_exact = self.options.effort == Effort::Exact;
        let solve = |budget| solve_unless(routine, budget, self.options.cancel.clone());
        match solve(if is_hurried && !is_exact { HURRIED } else { Budget::USUAL }) {
            Err(Unsolved::TooLarge(_) | Unsolved::SlowCycle(_) | Unsolved::TooFine) if is_exact => {
                let _alone = LARGE_SOLVE.lock();
                solve(Budget::LARGE)
            }
            result => result,
        }
    }

    /// Plays on in stages, each split evenly among the batches, so that two trials of different sizes still have the
    /// same battles in the same batch.
    fn simulate(
        &self,
        call: &Call,
        trial: &Query,
        mut sample: Sample,
        Sampling { battles, seed, .. }: Sampling,
    ) -> std::result::Result<Reading, tiltyard::Error> {
        let routine = internal::routine(call, Purpose::Run)?;
        let mut options = self.options.clone();
        options.seed = seed;
        let max_steps = options.max_steps;
        let mut simulator = Simulator::new(
            &routine,
            simulate::Options { battles, seed, max_steps, threads: 1, work: None, detail: None },
        );
        let most_steps = battles.saturating_mul(1500).clamp(30_000_000, 1_000_000_000);
        while sample.battles() < battles && !sample.is_spent {
            internal::go_on(&options)?;
            let (done, sum) =
                (sample.battles(), |part: fn(&Tally) -> u64| sample.batches.iter().map(part).sum::<u64>());
            let stage = done..stage_end(done).min(battles);
            let (steps, wasted_steps) = (sum(|batch| batch.steps), sum(|batch| batch.wasted_steps));
            let so_far =
                Tally { battles: done, unfinished: sum(|batch| batch.unfinished), wasted_steps, ..Tally::default() };
            let steps_each = steps / done.max(1) + 8;
            let is_dear =
                done > 0 && self.asked_battles().is_none() && steps_each.saturating_mul(stage.end) > most_steps;
            if is_dear || so_far.is_wasteful() || sum(|batch| batch.groups.len() as u64) > 2 * MOST_RESULTS as u64 {
                sample.is_spent = !is_dear || most_steps == 1_000_000_000;
                break;
            }
            simulator.compile_if_it_pays(steps_each.saturating_mul(battles - done));
            let piece = (STEPS_BETWEEN_LOOKS / steps_each).max(1);
            let play = |batch: usize| {
                let (numbers, mut tally) = (slice(&stage, batch), Tally::default());
                for start in numbers.clone().step_by(piece as usize).take_while(|_| internal::go_on(&options).is_ok()) {
                    tally.merge(simulator.play(start..numbers.end.min(start.saturating_add(piece)))?);
                }
                Ok(tally)
            };
            let played: Vec<_> = (0..BATCHES).into_par_iter().map(play).collect();
            internal::go_on(&options)?;
            for (batch, tally) in sample.batches.iter_mut().zip(played) {
                batch.merge(tally.map_err(|failed| internal::error_in(call, failed, &options))?);
            }
        }
        if sample.unfinished() > 0 {
            let advice = "They may be stalemates or only long, so their outcomes and any mean are unknown.";
            self.remark(format!("Some simulated battles met the step limit (--max-steps). {advice}"));
        }
        Ok(Reading::new(trial, &routine, Found::Sampled(sample)))
    }
}

/// Numbered jobs in blocks, between which the pace may change. `numbers` starts where a block does.
pub(crate) fn blocks(numbers: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let from = move |start: usize| {
        (start < numbers.end).then(|| start..numbers.end.min(start + start.clamp(PATIENCE, LARGEST_BLOCK)))
    };
    std::iter::successors(from(numbers.start), move |last| from(last.end))
}

/// Does `work` on a trial, and adds to any error the way to run that trial.
fn blamed<T>(
    pack: &Pack,
    trial: &Arc<Query>,
    work: impl FnOnce(&Call) -> std::result::Result<T, tiltyard::Error>,
) -> Result<T> {
    work(&internal::call(pack, trial.clone()))
        .map_err(|cause| Error { showing: Showing::of(pack, trial).map(Box::new), ..cause.into() })
}

fn stage_end(done: u64) -> u64 {
    match done {
        0 => 32,
        1..512 => 512,
        512..4096 => 4096,
        _ => done.saturating_mul(4),
    }
}

fn slice(stage: &Range<u64>, batch: usize) -> Range<u64> {
    let at =
        |batch: usize| stage.start + (u128::from(stage.end - stage.start) * batch as u128 / BATCHES as u128) as u64;
    at(batch)..at(batch + 1)
}
