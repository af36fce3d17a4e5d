//! Turns `a + (b - a) + (c - b)` into `c`, within each block. A pool that is filled one face at a time has its dice as such
//! differences, and adding up the best of them then needs only the one sum.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::Binary;

use crate::routine::{Op, Register, Routine, Slot};

/// What each register holds, as one slot less another, and when that was learnt.
#[derive(Default)]
struct Differences {
    known: FxHashMap<Register, ([Slot; 2], usize)>,
    written: FxHashMap<Slot, usize>,
}

impl Differences {
    fn of(&self, slot: Slot) -> [Slot; 2] {
        let is_unchanged = |slot: &Slot, since: usize| self.written.get(slot).is_none_or(|at| *at < since);
        let known = slot.register().and_then(|register| self.known.get(&register));
        let known = known.filter(|(parts, since)| parts.iter().all(|part| is_unchanged(part, *since)));
        known.map_or([slot, Slot::ZERO], |(parts, _)| *parts)
    }
}

pub fn collapse(routine: &mut Routine) {
    for block in &mut routine.blocks {
        let mut differences = Differences::default();
        for (now, op) in block.ops.iter_mut().enumerate() {
            let parts = match *op {
                Op::Move { from, .. } => Some(differences.of(from)),
                Op::Binary { op: Binary::Subtract, a, b, .. } => Some([a, b]),
                Op::Binary { op: Binary::Add, to, a, b, .. } => {
                    let ([a, less_a], [b, less_b]) = (differences.of(a), differences.of(b));
                    let only = [(less_b == a, b, less_a), (less_a == b, a, less_b)];
                    let only = only.into_iter().find(|&(cancels, _, less)| cancels && less == Slot::ZERO);
                    only.map(|(_, from, _)| {
                        *op = Op::Move { to, from };
                        [from, Slot::ZERO]
                    })
                }
                _ => None,
            };
            for &register in op.writes() {
                differences.written.insert(Slot::Register(register), now);
                differences.known.remove(&register);
            }
            differences.known.extend(op.target().zip(parts.map(|parts| (parts, now))));
        }
    }
}
