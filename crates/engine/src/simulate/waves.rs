//! Splits a simulation's battles in a way that depends on nothing but the battles themselves.
//!
//! A *chunk* is one thread's job. A *wave* is some chunks, added up in order and then added to the total, after which
//! the run may stop. A *leg* is the waves that are planned at once from the total so far, so other machines can play
//! them side by side.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::tally::Tally;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wave {
    numbers: Range<u64>,
    chunk: u64,
    /// A guess at the steps of one battle.
    pub(super) steps_each: u64,
}

const FEWEST_CHUNKS: u64 = 16;
const MOST_CHUNKS: u64 = 128;
/// A chunk grows until it has about this many steps, which keeps the progress bar moving.
const CHUNK_STEPS: u64 = 2_000_000;
/// A leg ends at about this many times the battles before it, so that its guess at their steps rests on enough of them.
const GROWTH: u64 = 16;
/// A leg's tallies may all be held at once, so there is a limit on them and on all their entries.
const MOST_WAVES: usize = 4096;
const MOST_ENTRIES: usize = 4_000_000;

/// Whether too little is known yet to plan ahead, or to be worth another machine's while.
pub(super) fn is_starting(tally: &Tally) -> bool {
    tally.battles < 4096 && tally.steps < 2 * CHUNK_STEPS
}

/// The waves that come after this tally, in a run of so many battles.
pub(super) fn leg(tally: &Tally, battles: u64) -> Vec<Wave> {
    let steps_each = tally.steps / tally.battles.max(1) + 8;
    let wave = |done: u64| {
        let chunk = (done / 4).min(CHUNK_STEPS / steps_each).clamp(1, 1 << 15);
        let chunks = (done / 8 / chunk).clamp(FEWEST_CHUNKS.min(done + 1), MOST_CHUNKS);
        Wave { numbers: done..battles.min(done.saturating_add(chunks * chunk)), chunk, steps_each }
    };
    let entries: usize = tally.groups.values().map(|group| 1 + group.keyed.len()).sum();
    let most = if is_starting(tally) { 1 } else { (MOST_ENTRIES / entries.max(1)).clamp(1, MOST_WAVES) };
    let end = battles.min(tally.battles.saturating_mul(GROWTH));
    let next = |last: &Wave| (last.numbers.end < end).then(|| wave(last.numbers.end));
    std::iter::successors(Some(wave(tally.battles)), next).take(most).collect()
}

impl Wave {
    pub(super) fn first(&self) -> u64 {
        self.numbers.start
    }

    pub(super) fn chunks(&self) -> Vec<Range<u64>> {
        let starts = self.numbers.clone().step_by(self.chunk as usize);
        starts.map(|start| start..self.numbers.end.min(start.saturating_add(self.chunk))).collect()
    }

    pub(super) fn is_worth_threads(&self) -> bool {
        self.chunk.saturating_mul(self.steps_each) > 5_000
    }
}
