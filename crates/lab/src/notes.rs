//! What the lab has learnt from its trials so far, and how hard it therefore tries to solve the next.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::AllPlayers;

/// It does not depend on the order of the trials.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    pub attempts: Attempts,
    pub cost: Cost,
    /// Why a trial was not solved. Of several reasons, the first in the alphabet.
    pub reason: Option<String>,
    /// Of many, the first few in the alphabet.
    pub remarks: BTreeSet<String>,
    pub players: AllPlayers,
}

/// How the attempts to solve have gone. A trial's *length* is the steps of a few of its battles.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Attempts {
    failed: usize,
    too_large: usize,
    /// How many of those that failed had a known length, and the least of those.
    measured: usize,
    shortest_failed: Option<u64>,
    longest_solved: u64,
}

/// How hard to try to solve a trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tempo {
    /// Whether it gets only a small budget.
    pub is_hurried: bool,
    /// A longer one plainly cannot be solved, and is not tried. With `None`, lengths are not worth measuring.
    pub longest_tried: Option<u64>,
}

/// Counted in steps and never timed, so that it may decide what is done next. Its unit is about a nanosecond.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    /// Checking, compiling and solving.
    pub setup: u64,
    pub playing: u64,
}

/// After this many trials have been too large, the rest get a small budget, since they are likely to be alike.
pub(crate) const PATIENCE: usize = 2;
/// So many more must fail before any is passed over.
const FAILURES_TO_LEARN_FROM: usize = 3;
const MOST_REMARKS: usize = 10;

impl Notes {
    pub fn merge(&mut self, other: Notes) {
        self.attempts.merge(other.attempts);
        self.cost.add(other.cost);
        self.players.0.extend(other.players.0);
        self.reason = self.reason.take().into_iter().chain(other.reason).min();
        for remark in other.remarks {
            if self.remarks.insert(remark) && self.remarks.len() > MOST_REMARKS {
                self.remarks.pop_last();
            }
        }
    }
}

impl Attempts {
    pub fn solved(length: Option<u64>) -> Attempts {
        Attempts { longest_solved: length.unwrap_or(0), ..Attempts::default() }
    }

    pub fn failed(length: Option<u64>, is_too_large: bool) -> Attempts {
        let (too_large, measured) = (is_too_large.into(), length.is_some().into());
        Attempts { failed: 1, too_large, measured, shortest_failed: length, longest_solved: 0 }
    }

    pub fn merge(&mut self, other: Attempts) {
        *self = Attempts {
            failed: self.failed + other.failed,
            too_large: self.too_large + other.too_large,
            measured: self.measured + other.measured,
            shortest_failed: self.shortest_failed.into_iter().chain(other.shortest_failed).min(),
            longest_solved: self.longest_solved.max(other.longest_solved),
        };
    }

    pub fn lose_patience(&mut self) {
        self.too_large *= PATIENCE;
    }

    /// Among battles of the same rules, the longer have more states. So a trial is still tried if it is far shorter than
    /// any that failed, or about as short as one that was solved.
    pub fn tempo(&self) -> Tempo {
        let learnt = self.shortest_failed.filter(|_| self.measured >= FAILURES_TO_LEARN_FROM);
        // A power of two seldom changes, and each change has a cluster do some work again.
        let longest =
            learnt.map(|failed| (failed / 3).max(self.longest_solved + self.longest_solved / 4).next_power_of_two());
        let longest_tried = (self.failed > 0).then(|| longest.unwrap_or(u64::MAX));
        Tempo { is_hurried: self.too_large >= PATIENCE, longest_tried }
    }
}

impl Cost {
    pub const SECOND: u64 = 1_000_000_000;

    pub fn setup(setup: u64) -> Cost {
        Cost { setup, playing: 0 }
    }

    /// Of checking a pack again, and a battle in it.
    pub fn of_checking(program: &tiltyard_lang::Program) -> Cost {
        Cost::setup(100_000 + 6 * program.work)
    }

    pub fn of_routine(routine: &tiltyard_engine::Routine) -> Cost {
        Cost::setup(30_000 * routine.size() as u64)
    }

    pub fn of_battles(battles: u64, steps: u64) -> Cost {
        Cost { setup: 0, playing: steps.saturating_mul(3).saturating_add(battles.saturating_mul(20)) }
    }

    pub fn add(&mut self, more: Cost) {
        *self =
            Cost { setup: self.setup.saturating_add(more.setup), playing: self.playing.saturating_add(more.playing) };
    }

    pub fn since(self, before: Cost) -> Cost {
        Cost { setup: self.setup - before.setup, playing: self.playing - before.playing }
    }

    pub fn total(self) -> u64 {
        self.setup.saturating_add(self.playing)
    }
}

/// The largest power of two, from `least` to `most`, of battles at this price that fit in a budget.
pub(crate) fn affordable(budget: u64, price: f64, (least, most): (u64, u64)) -> u64 {
    (1 << ((budget as f64 / price.max(1.0)) as u64).max(1).ilog2()).max(least).min(most)
}
