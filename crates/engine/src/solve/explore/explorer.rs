//! What both ways of finding states share: the summaries so far, and the account of their memory.

use std::sync::Arc;

use tiltyard_lang::math::Word;

use crate::solve::basics::{Interner, Solved, Suspect};
use crate::solve::chain::{Chain, State};
use crate::solve::symbolic::{Context, Region, StepSummary, Successors, SummaryCache};

/// After this many states the locations are fixed, and a grid is considered.
pub const FIRST_STATES: usize = 400;
/// The most memory for summaries that may never be used again.
const SUMMARY_BYTES: usize = 48 << 20;

pub struct Explorer<'a, 'p> {
    pub region: &'a mut Region,
    pub context: &'a mut Context<'p>,
    /// For each point.
    pub(super) summaries: Vec<SummaryCache>,
    summary_bytes: usize,
    pub(super) hashed: Hashed,
    /// All that has been taken from the meter, to be given back at the end.
    pub(super) bytes_taken: usize,
}

/// The states that have been found by hashing.
#[derive(Default)]
pub(super) struct Hashed {
    /// For each point, its states and their numbers in the chain.
    pub locations: Vec<(Interner, Vec<State>)>,
    /// For each state but the start, its location and its number there.
    pub places: Vec<(u32, u32)>,
    pub explored: usize,
    pub bytes: usize,
}

impl<'a, 'p> Explorer<'a, 'p> {
    pub fn new(region: &'a mut Region, context: &'a mut Context<'p>) -> Self {
        let summaries = region.points.iter().map(|_| SummaryCache::default()).collect();
        Explorer { summaries, summary_bytes: 0, hashed: Hashed::default(), bytes_taken: 0, region, context }
    }

    /// A chain with the start's row alone, and the summary of the way in, with which to start again.
    pub fn start(&mut self, first: &Successors) -> Solved<(Chain, StepSummary)> {
        self.context.meter.work(3000 + 50 * self.summaries.len())?;
        let mut chain = Chain::new();
        let start = StepSummary::new(first, &[], &[], chain.add_branching(first));
        self.start_hashing(&mut chain, &start)?;
        Ok((chain, start))
    }

    /// Gives back its memory. If the budget ran out, the states that it found say what to suspect.
    pub fn close<T>(self, solved: Solved<T>) -> Solved<T> {
        self.context.meter.give_back(self.bytes_taken);
        self.region.is_frozen = false;
        let locations = self.hashed.locations.iter().zip(&self.region.points);
        solved.map_err(|stop| {
            stop.suspecting(locations.flat_map(|((states, _), point)| Suspect::among(states, &point.kept)))
        })
    }

    /// Does something that may come to nothing, with only one in so many parts of the work that is left.
    pub fn with_share<T>(&mut self, parts: u64, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let kept_back = self.context.meter.work_left - self.context.meter.work_left / parts;
        self.context.meter.work_left -= kept_back;
        let result = attempt(self);
        self.context.meter.work_left += kept_back;
        result
    }

    pub(super) fn pay_for_memory(&mut self, chain: &Chain) -> Solved<()> {
        let more = (chain.bytes() + self.summary_bytes + self.hashed.bytes).saturating_sub(self.bytes_taken);
        self.context.meter.take(more)?;
        self.bytes_taken += more;
        Ok(())
    }

    /// The summary that covers a state: a known one, or else that of a new walk.
    pub(super) fn summary(&mut self, chain: &mut Chain, location: usize, state: &[Word]) -> Solved<Arc<StepSummary>> {
        let mut work = 30;
        let known = self.summaries[location].find(state, &mut work);
        self.context.meter.work(work)?;
        if let Some(summary) = known {
            return Ok(summary);
        }
        let successors = self.region.walk_from(self.context, location, state)?;
        let branching = chain.add_branching(&successors);
        let summary = Arc::new(StepSummary::new(&successors, state, &self.region.executor.margins[..], branching));
        self.context.meter.work(400 + summary.bytes())?;
        if self.summary_bytes < SUMMARY_BYTES && self.summaries[location].keep(&summary) {
            self.summary_bytes += summary.bytes();
        }
        Ok(summary)
    }
}
