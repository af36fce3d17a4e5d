//! What the rules could do in the battles that were not looked at, read from the routine alone by interval analysis.
//!
//! The solver cuts off endless states, and a simulation misses what is rare. Either would give a wrong mean if it took
//! the rest to be like what it saw: a drop of a million gold, once in 10,000 raids, makes a mean of 10 into 110.
//!
//! - [`Limits`] is for the solver. It proves how large each amount can be, which results can come, and that every
//!   loop ends.
//! - [`Swings`] is for a simulation. It says how far one battle that was never seen could lie from the mean.
//!
//! The optimiser's [`crate::optimise::range`] will not do for these: it knows nothing of a negative float or a power, and
//! it cannot tell a number that is huge from one that has no limit.

mod facts;
mod flow;
mod interval;
mod turns;

use std::sync::Arc;

use tiltyard_lang::math::{Binary, INT_END, Word};
use tiltyard_lang::tree::ROUND_TRACKS;
use tiltyard_lang::{Track, Type, Value};

use crate::optimise::liveness::Liveness;
use crate::optimise::loops::Loops;
use crate::routine::{BlockId, Exit, Op, Routine};
use facts::{Extent, Facts, Known, OTHER_WORDS};
use flow::{Flow, Watcher};
pub use interval::Interval;

/// One `track` statement, as it is written out in the routine.
#[derive(Clone, Debug)]
struct Entry {
    block: BlockId,
    track: usize,
    keys: Interval,
    adds: bool,
    amount: Extent,
}

/// All that leaves the routine.
#[derive(Clone, Debug, Default)]
struct Outputs {
    entries: Vec<Entry>,
    /// The last word that is returned: the result if that is one word, or the track that is detailed.
    returned: Option<Known>,
    /// Whether a path leads to where no end can be reached.
    gets_stuck: bool,
}

impl Watcher for Outputs {
    fn op(&mut self, block: BlockId, op: &Op, facts: &Facts) -> bool {
        if let Op::Track { track, key, adds, value, .. } = *op {
            let (keys, amount) = (facts.of(key).int.proved, facts.of(value).float);
            self.entries.push(Entry { block, track: track as usize, keys, adds, amount });
        }
        true
    }

    fn exit(&mut self, exit: &Exit, facts: &Facts) {
        match exit {
            Exit::Return(words) => {
                let last = words.last().map_or(Known::ANY, |slot| facts.of(*slot));
                self.returned = Some(self.returned.map_or(last, |so_far| so_far.join(last)));
            }
            Exit::Never => self.gets_stuck = true,
            Exit::Jump(_) | Exit::Branch { .. } => {}
        }
    }
}

impl Outputs {
    fn number(&self, ty: &Type) -> Extent {
        self.returned.map_or(Extent::of(Interval::ZERO), |it| if *ty == Type::Float { it.float } else { it.int })
    }
}

/// What holds of every run of a routine that meets no error.
#[derive(Clone, Debug)]
pub struct Limits {
    outputs: Outputs,
    pub can_stall: bool,
}

impl Limits {
    /// For a routine that was specialised to be solved, unless it is too large to look through.
    pub fn of(routine: &Routine) -> Option<Limits> {
        Some(Limits::with(routine, &Liveness::of(routine).ok()?, &Loops::of(&routine.blocks)))
    }

    pub(crate) fn with(routine: &Routine, live: &Liveness, loops: &Loops) -> Limits {
        let (mut flow, mut outputs) = (Flow::settled(routine, live, loops, INT_END), Outputs::default());
        flow.whole_pass(&mut outputs);
        Limits { can_stall: outputs.gets_stuck || !turns::all_end(&mut flow), outputs }
    }

    /// Holds 0, and each amount that is added to a track or that it is set to.
    pub fn amounts(&self, track: usize) -> Interval {
        let own = self.outputs.entries.iter().filter(|entry| entry.track == track);
        own.fold(Interval::ZERO, |all, entry| all.join(entry.amount.proved))
    }

    /// Holds the last word that is returned, as a number of this type.
    pub fn returned(&self, ty: &Type) -> Interval {
        self.outputs.number(ty).proved
    }

    /// Each word that can be returned last, if they are few and small, as outcomes and truths are.
    pub fn words(&self) -> Option<Vec<Word>> {
        let words = self.outputs.returned.map_or(0, |known| known.words);
        (words & OTHER_WORDS == 0).then(|| (0..7).filter(|word| words >> word & 1 == 1).collect())
    }
}

/// How far each track, and the result, can swing in one battle. The default knows nothing.
#[derive(Clone, Debug, Default)]
pub struct Swings {
    entries: Vec<Entry>,
    result: Option<Extent>,
    tracks: Vec<Track>,
    texts: Vec<Arc<str>>,
}

/// The values of one track or result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swing {
    /// Holds them all.
    pub within: Interval,
    /// Where that has no end, the largest amount that the rules are seen to move it by.
    step: Interval,
}

impl Swings {
    /// For a routine that was specialised for [`crate::Purpose::Solve`].
    pub fn of(routine: &Routine) -> Swings {
        let Ok(live) = Liveness::of(routine) else { return Swings::default() };
        let loops = Loops::of(&routine.blocks);
        let (mut flow, mut outputs) = (Flow::settled(routine, &live, &loops, f64::INFINITY), Outputs::default());
        flow.repeats = turns::repeats(&flow);
        flow.narrow();
        flow.takes_second_turn = true;
        flow.whole_pass(&mut outputs);
        for entry in outputs.entries.iter_mut().filter(|entry| entry.adds) {
            entry.amount.shown = entry.amount.shown.times(flow.repeats[entry.block]);
        }
        let (result, tracks, texts) = (outputs.number(&routine.result), routine.tracks.clone(), routine.texts.clone());
        Swings { entries: outputs.entries, result: Some(result), tracks, texts }
    }

    pub fn result(&self) -> Swing {
        let Extent { proved, shown } = self.result.unwrap_or(Extent::ALL);
        Swing { within: proved, step: shown }
    }

    /// With no key, that of the total of all its keys.
    pub fn track(&self, track: usize, key: Option<&Value>) -> Swing {
        let Some(declared) = self.tracks.get(track) else {
            return Swing { within: Interval::ALL, step: Interval::ZERO };
        };
        let word = key.map(|key| match key {
            Value::Text(text) => self.texts.iter().position(|other| other == text).map_or(-1.0, |at| at as f64),
            other => other.word() as f64,
        });
        let is_own = |entry: &&Entry| entry.track == track && word.is_none_or(|word| entry.keys.contains(word));
        let own: Vec<&Entry> = self.entries.iter().filter(is_own).collect();
        let (is_total, counts_rounds) =
            (declared.key.is_some() && key.is_none(), ROUND_TRACKS.contains(&&*declared.name));

        let mut swing = Swing { within: Interval::ZERO, step: Interval::ZERO };
        for block in own.chunk_by(|a, b| a.block == b.block) {
            let mut added = Interval::ZERO;
            for Entry { adds, amount, .. } in block {
                let endless = amount.proved.binary(Binary::Multiply, Interval::new(0.0, f64::INFINITY));
                let (within, step) = match adds {
                    true => (endless, added.binary(Binary::Add, amount.shown.join(Interval::ZERO))),
                    // The limit of a loop that sets the round's number says nothing of how long battles are.
                    false if counts_rounds => (endless, added),
                    false => (if is_total { endless } else { amount.proved }, amount.shown.join(added)),
                };
                added = if *adds { step } else { added };
                swing = Swing { within: swing.within.join(within), step: swing.step.join(step) };
            }
        }
        swing
    }
}

impl Swing {
    /// That of a number that is always from `low` to `high`.
    pub fn between(low: f64, high: f64) -> Swing {
        Swing { within: Interval::new(low, high), step: Interval::ZERO }
    }

    /// How far below and how far above a simulated mean a battle that was not seen may lie.
    pub fn around(self, mean: f64) -> [f64; 2] {
        let distance = |end: f64, step: f64, mean: f64| match step.max(mean.abs()) {
            _ if end.is_finite() => (end - mean).max(0.0),
            0.0 => 1.0,
            size => size,
        };
        [distance(-self.within.low, -self.step.low, -mean), distance(self.within.high, self.step.high, mean)]
    }
}
