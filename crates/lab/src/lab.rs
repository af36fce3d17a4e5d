//! The lab's workbench: its threads, and the way that it gets through many jobs.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tiltyard::tools::cluster::Cluster;
use tiltyard::tools::measure;
use tiltyard::{Effort, ErrorKind, OddsOptions};

use crate::family::Family;
use crate::figure::{BATCHES, Confidence};
use crate::notes::{Notes, PATIENCE, Tempo};
use crate::{Delivery, Error, Order, Result};

/// How far a piece of work has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'p> {
    /// What is being counted, such as "Matchups".
    pub task: &'p str,
    pub done: usize,
    pub total: usize,
    /// The best answer that a search has found so far, if it has one.
    pub so_far: &'p str,
}

type Watcher = Box<dyn Fn(Progress) + Send + Sync>;

/// Answers one question at a time. No answer depends on the number of threads.
pub struct Lab {
    pub(crate) options: OddsOptions,
    watcher: Option<Watcher>,
    /// With none, rayon works on the caller's thread.
    pool: Option<rayon::ThreadPool>,
    /// Changes only between blocks of work, so that it does not depend on which thread is quicker.
    tempo: Mutex<Tempo>,
    notes: Mutex<Notes>,
    /// That of the trials that are being read, if they have one.
    pub(crate) family: Mutex<Option<Arc<Family>>>,
    pub(crate) cluster: Option<Arc<dyn Cluster<Order, Option<Delivery>>>>,
    so_far: Mutex<String>,
    /// If cancelled work is to give what is known: whether it has been cancelled.
    has_stopped: Option<AtomicBool>,
}

/// How a trial is simulated if it comes to that.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Sampling {
    pub battles: u64,
    pub seed: u64,
    pub confidence: Confidence,
    pub manner: Manner,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Manner {
    /// Long battles are fewer, unless their number was asked for.
    Usual,
    /// All the battles are played, since the caller has counted their cost.
    Whole,
    /// The same, for a figure that is only compared and never shown. It is not solved, and a mean's interval may be wide.
    Rough { has_stand_ins: bool },
}

pub(crate) const USUAL_BATTLES: u64 = 65_536;
const HAS_THREADS_AND_CLOCK: bool = !cfg!(target_family = "wasm");
const LARGEST_BLOCK: usize = 512;
/// Results are handed on about this often.
const BETWEEN_RESULTS: Duration = Duration::from_millis(250);

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Lab {
    /// Of the options it uses the effort, the seed, the step limit, the players, the number of threads and the way to cancel.
    pub fn new(options: &OddsOptions) -> Result<Lab> {
        let start = || {
            rayon::ThreadPoolBuilder::new()
                .num_threads(options.threads)
                .stack_size(tiltyard_lang::limits::STACK)
                .build()
        };
        let pool = HAS_THREADS_AND_CLOCK.then(start).transpose();
        Ok(Lab {
            options: options.clone(),
            watcher: None,
            pool: pool.map_err(|error| Error::plain(format!("cannot start the threads: {error}"), "try fewer"))?,
            tempo: Mutex::default(),
            notes: Mutex::default(),
            family: Mutex::default(),
            cluster: None,
            so_far: Mutex::default(),
            has_stopped: None,
        })
    }

    pub fn watched_by(self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Lab {
        Lab { watcher: Some(Box::new(watcher)), ..self }
    }

    /// Work that is cancelled then gives what is known by then, if anything is.
    pub fn keeping_what_is_known(self) -> Lab {
        Lab { has_stopped: Some(AtomicBool::new(false)), ..self }
    }

    /// Whether its result is only what was known when it was cancelled.
    pub fn has_stopped(&self) -> bool {
        self.has_stopped.as_ref().is_some_and(|it| it.load(Relaxed))
    }

    /// `None` if the work was cancelled, and what is known is wanted. The caller may then do a moment's more, to finish.
    pub fn unless_stopped<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match (result, &self.has_stopped) {
            (Err(error), Some(has_stopped)) if error.cause.kind() == ErrorKind::Cancelled => {
                has_stopped.store(true, Relaxed);
                self.options.cancel.iter().for_each(|cancel| cancel.store(false, Relaxed));
                Ok(None)
            }
            (result, _) => result.map(Some),
        }
    }

    /// The same, but it stays cancelled if nothing is known.
    pub(crate) fn keep(&self, is_any_known: bool, result: Result<()>) -> Result<()> {
        if is_any_known { self.unless_stopped(result).map(drop) } else { result }
    }

    pub fn seed(&self) -> u64 {
        self.options.seed
    }

    /// Has its long jobs worked out there.
    pub fn shared_with(self, cluster: Arc<dyn Cluster<Order, Option<Delivery>>>) -> Lab {
        Lab { cluster: Some(cluster), ..self }
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        locked(&self.notes)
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
        Sampling { battles, seed: self.options.seed, confidence: Confidence::USUAL, manner: Manner::Usual }
    }

    pub(crate) fn go_on(&self) -> Result<()> {
        Ok(measure::go_on(&self.options)?)
    }

    pub(crate) fn tell(&self, task: &str, done: usize, total: usize) {
        self.watcher.iter().for_each(|watcher| watcher(Progress { task, done, total, so_far: &locked(&self.so_far) }));
    }

    pub(crate) fn tell_so_far(&self, best: String) {
        *locked(&self.so_far) = best;
    }

    /// Runs `work` where it can use the lab's threads.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Gives the next trials their full budget again.
    pub(crate) fn be_patient(&self) {
        self.notes().attempts = Default::default();
        self.set_tempo(Tempo::default());
    }

    /// Gives them only a small one, if any has been too large.
    pub(crate) fn lose_patience(&self) {
        self.notes().attempts.lose_patience();
        self.review_tempo();
    }

    pub(crate) fn review_tempo(&self) {
        let tempo = self.notes().attempts.tempo();
        self.set_tempo(tempo);
    }

    pub(crate) fn set_tempo(&self, tempo: Tempo) {
        *locked(&self.tempo) = tempo;
    }

    pub(crate) fn tempo(&self) -> Tempo {
        *locked(&self.tempo)
    }

    /// Does some numbered jobs on all threads, at one tempo.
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
        let threads = self.pool.as_ref().map_or(1, rayon::ThreadPool::current_num_threads);
        let (done, mut size) = (AtomicUsize::new(0), threads);
        let counted = |number| {
            let result = job(number);
            task.iter().for_each(|task| self.tell(task, done.fetch_add(1, Relaxed) + 1, total));
            result
        };
        for block in blocks(0..total) {
            task.iter().for_each(|task| self.tell(task, block.start, total));
            // A block is done whole, so that the notes do not depend on the clock, which only cuts it into pieces.
            let (mut start, mut is_wanted) = (block.start, true);
            while start < block.end {
                let (began, piece) = (HAS_THREADS_AND_CLOCK.then(Instant::now), start..block.end.min(start + size));
                let results = self.block(piece.clone(), counted);
                size = match began.is_some_and(|began| began.elapsed() < BETWEEN_RESULTS) {
                    true => size.max(2 * piece.len()),
                    false => threads.max(piece.len() * 3 / 4),
                };
                // Some jobs take an error for an answer, and that of being cancelled is none.
                self.go_on()?;
                for result in results {
                    is_wanted = is_wanted && take(result?)?;
                }
                start = piece.end;
            }
            self.review_tempo();
            if !is_wanted {
                break;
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
}

/// Numbered jobs in blocks, between which the tempo may change. `numbers` starts where a block does.
pub(crate) fn blocks(numbers: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let from = move |start: usize| {
        (start < numbers.end).then(|| start..numbers.end.min(start + start.clamp(PATIENCE, LARGEST_BLOCK)))
    };
    std::iter::successors(from(numbers.start), move |last| from(last.end))
}
