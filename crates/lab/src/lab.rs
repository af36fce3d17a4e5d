//! The lab's workbench: its threads, its pace, and its notes.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tiltyard::tools::cluster::Cluster;
use tiltyard::tools::measure;
use tiltyard::{Effort, OddsOptions};

use crate::figure::{BATCHES, Confidence};
use crate::{AllPlayers, Delivery, Error, Order, Result};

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
    pub(crate) options: OddsOptions,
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
    pub too_large: usize,
    /// Why a trial was not solved. Of several reasons, the first in the alphabet.
    pub reason: Option<String>,
    /// Of many, the first few in the alphabet.
    pub remarks: BTreeSet<String>,
    pub players: AllPlayers,
}

impl Notes {
    pub fn merge(&mut self, other: Notes) {
        self.too_large += other.too_large;
        self.players.0.extend(other.players.0);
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

pub(crate) const USUAL_BATTLES: u64 = 65_536;
/// After this many trials have been too large, the rest get a small budget, since they are likely to be alike.
const PATIENCE: usize = 2;
const MOST_REMARKS: usize = 10;
const LARGEST_BLOCK: usize = 512;

impl Lab {
    /// Of the options it uses the effort, the seed, the step limit, the players, the number of threads and the way to cancel.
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
        Ok(measure::go_on(&self.options)?)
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
}

/// Numbered jobs in blocks, between which the pace may change. `numbers` starts where a block does.
pub(crate) fn blocks(numbers: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let from = move |start: usize| {
        (start < numbers.end).then(|| start..numbers.end.min(start + start.clamp(PATIENCE, LARGEST_BLOCK)))
    };
    std::iter::successors(from(numbers.start), move |last| from(last.end))
}
