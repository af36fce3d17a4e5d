//! Plays many battles side by side in the processor's vector registers, each in a *lane* of its own.
//!
//! A team battle is full of branches that the dice decide, and one battle at a time the processor guesses them wrongly
//! again and again. Here every block runs for all the lanes, and counts only for those that have come to it.
//!
//! A lane has whole numbers of 32 bits. A battle that needs more, meets an error or runs very long is *dropped*, and is
//! played by itself afterwards. The others draw just as they would have alone, so this decides only the speed.

mod code;
mod execute;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tiltyard_lang::math::Word;

use crate::Routine;
use crate::dice::Stream;
use code::Code;

/// With fewer battles than this, too many lanes would stand idle at the end.
pub const FEWEST_BATTLES: u64 = 1024;

pub struct Abreast {
    code: Code,
    /// Set once the lanes have turned out to be the slower way.
    has_given_up: AtomicBool,
}

/// What came of some battles.
pub struct Played {
    /// For each, its steps or [`DROPPED`], the state of its dice, and then its results.
    words: Vec<Word>,
    width: usize,
}

const DROPPED: Word = -1;

impl Abreast {
    /// `None` if the routine is too large.
    pub fn of(routine: &Routine) -> Option<Abreast> {
        Some(Abreast { code: Code::of(routine)?, has_given_up: AtomicBool::new(false) })
    }

    /// `slowness` is how many times as long a battle takes by itself as it would in compiled code. Once that would be
    /// quicker, it drops the rest, and does not try again.
    pub fn play(
        &self,
        inputs: &[Word],
        (seed, numbers): (u64, Range<u64>),
        max_steps: u64,
        slowness: f64,
    ) -> Option<Played> {
        if self.has_given_up.load(Relaxed) {
            return None;
        }
        let (mut rows, width) = (self.code.rows.clone(), 2 + self.code.results);
        for &(input, row) in &self.code.inputs {
            rows[row] = i32::try_from(inputs[input]).ok()?;
        }
        let mut played = Played { words: vec![DROPPED; width * (numbers.end - numbers.start) as usize], width };
        if !execute::play((&self.code, &rows), (seed, numbers), max_steps, slowness, &mut played) {
            self.has_given_up.store(true, Relaxed);
        }
        Some(played)
    }
}

impl Played {
    /// For each battle in turn that was not dropped: its steps, its dice at the end, and its results.
    pub fn each(&self) -> impl Iterator<Item = Option<(u64, Stream, &[Word])>> {
        let finished = |own: &'_ [Word]| own[0] != DROPPED;
        self.words
            .chunks_exact(self.width)
            .map(move |own| finished(own).then(|| (own[0] as u64, Stream { state: own[1] as u64 }, &own[2..])))
    }
}
