//! Turns `a + b + c == 0` into a test of each term, where none can be negative.
//!
//! The solver must pin the terms to add them up, but not to compare each with 0. So `team.sum() == 0`, the usual way to
//! ask whether a side is beaten, would make every state a box of its own.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::{Binary, Comparison};

use super::range::Range;
use crate::routine::{Op, Register, Slot, Test};

const MOST_TERMS: usize = 32;

/// The terms of the sums that a block has made so far. None is negative, and none has changed since.
#[derive(Default)]
pub struct Sums(FxHashMap<Register, Vec<Register>>);

impl Sums {
    /// Takes the block's next op, given the ranges of all registers before it.
    pub fn note(&mut self, op: &Op, ranges: &[Range]) {
        let terms = |register: Register| {
            let alone = || (ranges[register as usize].low >= 0).then(|| vec![register]);
            self.0.get(&register).cloned().or_else(alone)
        };
        let sum = match *op {
            Op::Binary { op: Binary::Add, a: Slot::Register(a), b: Slot::Register(b), .. } => {
                terms(a).zip(terms(b)).map(|(a, b)| [a, b].concat())
            }
            Op::Move { from: Slot::Register(from), .. } => terms(from),
            _ => None,
        };
        let written = op.writes();
        // Terms that stayed live past a draw would only add to the solver's states.
        self.0.retain(|sum, terms| !op.is_draw() && !terms.iter().chain([sum]).any(|it| written.contains(it)));
        if self.0.len() > MOST_TERMS {
            self.0.clear();
        }
        let sum = sum.filter(|terms| terms.len() <= MOST_TERMS && !terms.iter().any(|term| written.contains(term)));
        self.0.extend(op.target().zip(sum));
    }

    /// Rewrites the test that ends the block, and gives the ops that it then needs. They use two new registers.
    pub fn rewrite(&self, test: &mut Test, registers: &mut usize) -> Vec<Op> {
        use Comparison::*;
        let asks_for_zero = matches!(
            (test.comparison, test.b),
            (Equal | NotEqual | AtMost | Greater, Slot::ZERO) | (Less | AtLeast, Slot::ONE)
        );
        let Some(terms) =
            test.a.register().and_then(|sum| self.0.get(&sum)).filter(|terms| asks_for_zero && terms.len() > 1)
        else {
            return Vec::new();
        };
        let [any, this] = [0, 1].map(|next| (*registers + next) as Register);
        *registers += 2;
        test.a = Slot::Register(any);
        let ops = terms.iter().flat_map(|&term| {
            [(Binary::Compare(Greater), this, term, Slot::ZERO), (Binary::Max, any, any, Slot::Register(this))]
                .map(|(op, to, a, b)| Op::Binary { op, to, a: Slot::Register(a), b, site: None })
        });
        [Op::Move { to: any, from: Slot::ZERO }].into_iter().chain(ops).collect()
    }
}
