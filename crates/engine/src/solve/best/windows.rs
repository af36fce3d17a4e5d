//! Keeps endless games finite. A variable that the rules set no limit on is followed only within a window around 0.
//!
//! Whatever lies beyond could be worth anything, and the bounds allow for that. If they come out too wide, the windows
//! that were passed are widened and the game is solved again.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::{Binary, Word};

use crate::routine::{BlockId, Exit, Op, Register};
use crate::solve::plan::Plan;

#[derive(Clone)]
pub struct Windows {
    usual: Word,
    sizes: FxHashMap<Register, Word>,
    /// For each register whose window has been passed, a size that would have been enough.
    wanted: FxHashMap<Register, Word>,
}

/// An end of a range that lies further out than this is none.
const OPEN: u64 = 1 << 28;
/// A word that lies further out than this is taken for a float.
const FLOAT: u64 = 1 << 52;
/// A limit that is higher than this is more likely a safeguard than something that a battle comes to.
const LIKELY_LIMIT: u64 = 500;

impl Windows {
    pub const NONE: fn() -> Windows = || Windows::of_size(Word::MAX);

    fn of_size(usual: Word) -> Windows {
        Windows { usual, sizes: Default::default(), wanted: Default::default() }
    }

    /// They start with room for the numbers that the rules compare things with.
    pub fn of(plan: &Plan) -> Windows {
        let limits = plan.routine.blocks.iter().flat_map(|block| {
            let in_ops = block.ops.iter().filter_map(|op| match op {
                Op::Binary { op: Binary::Min | Binary::Max | Binary::Compare(_), a, b, .. } => Some([*a, *b]),
                _ => None,
            });
            in_ops.chain(if let Exit::Branch { test, .. } = block.exit { Some([test.a, test.b]) } else { None })
        });
        let sizes = limits.flatten().filter_map(|slot| slot.constant()).map(Word::unsigned_abs);
        Windows::of_size(64 + 2 * sizes.filter(|size| *size <= LIKELY_LIMIT).max().unwrap_or(0) as Word)
    }

    /// The least and the greatest value that is followed.
    pub fn ends(&self, plan: &Plan, block: BlockId, register: Register) -> (Word, Word) {
        let (range, size) = (plan.range(block, register), self.sizes.get(&register).copied().unwrap_or(self.usual));
        let end = |proved: Word, guessed: Word| if proved.unsigned_abs() > OPEN { guessed } else { proved };
        (end(range.low, -size), end(range.high, size))
    }

    pub fn is_beyond((low, high): (Word, Word), value: Word) -> bool {
        !(low..=high).contains(&value) && value.unsigned_abs() < FLOAT
    }

    pub fn note_passed(&mut self, register: Register, value: Word) {
        let wanted = self.wanted.entry(register).or_insert(Word::MAX);
        *wanted = value.abs().min(*wanted);
    }

    /// Says whether any had been passed.
    pub fn widen(&mut self) -> bool {
        let has_any = !self.wanted.is_empty();
        for (register, wanted) in self.wanted.drain() {
            let size = self.sizes.entry(register).or_insert(self.usual);
            *size = wanted.max(*size).saturating_mul(2);
        }
        has_any
    }
}
