//! Rounds a die as it goes into a pool, so that faces which the rules never tell apart are one.
//!
//! If all that is ever asked of twenty d10 is how many show 7 or more, each might as well be a 6 or a 7, and ten million
//! pools become 21. Such a class of faces survives being copied and sorted, since rounding keeps their order.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use tiltyard_lang::math::{Binary, Comparison, Word};

use crate::routine::{Exit, Op, Register, Routine, Slot, Test};

const MOST_CUTS: usize = 16;

/// The words at which a new class starts. There are none for a register that nothing reads, and `None` says that
/// every word is a class of its own.
type Cuts = Option<BTreeSet<Word>>;

struct Search {
    cuts: Vec<Cuts>,
    /// The registers whose cuts have yet to be passed back to what they are made from.
    open: Vec<Register>,
}

/// `entries` are each written by one move.
pub fn round(routine: &mut Routine, entries: &[Register]) {
    if entries.is_empty() {
        return;
    }
    let (cuts, entries) = (cuts_of(routine), FxHashSet::from_iter(entries));
    for block in &mut routine.blocks {
        for op in std::mem::take(&mut block.ops) {
            if let Op::Move { to, from } = op
                && let Some(cuts) = cuts[to as usize].as_ref().filter(|_| entries.contains(&to))
                && let Some(below) = cuts.first().and_then(|first| first.checked_sub(1))
            {
                block.ops.push(Op::Move { to, from: Slot::Constant(below) });
                block.ops.extend(cuts.iter().map(|&cut| Slot::Constant(cut)).map(|cut| Op::Select {
                    to,
                    test: Test::new(from, Comparison::AtLeast, cut),
                    yes: cut,
                    no: Slot::Register(to),
                }));
            } else {
                block.ops.push(op);
            }
        }
    }
}

fn cuts_of(routine: &Routine) -> Vec<Cuts> {
    let mut search = Search { cuts: vec![Some(BTreeSet::new()); routine.registers], open: Vec::new() };
    let mut writers: Vec<Vec<&Op>> = vec![Vec::new(); routine.registers];
    for block in &routine.blocks {
        for op in &block.ops {
            op.writes().iter().for_each(|&register| writers[register as usize].push(op));
            if !op.is_pure() {
                search.pass_back(op, Some(BTreeSet::new()));
            }
        }
        match block.exit {
            Exit::Branch { test, .. } => search.test(test),
            ref exit => exit.each_read(|register| search.add(Slot::Register(register), None)),
        }
    }
    while let Some(register) = search.open.pop() {
        writers[register as usize].iter().for_each(|op| search.pass_back(op, search.cuts[register as usize].clone()));
    }
    search.cuts
}

impl Search {
    fn add(&mut self, slot: Slot, more: Cuts) {
        let Some(register) = slot.register() else { return };
        let Some(own) = &mut self.cuts[register as usize] else { return };
        let before = own.len();
        own.extend(more.iter().flatten());
        if more.is_none() || own.len() > MOST_CUTS {
            self.cuts[register as usize] = None;
        } else if own.len() == before {
            return;
        }
        self.open.push(register);
    }

    fn test(&mut self, Test { a, comparison, b }: Test) {
        for (slot, comparison, other) in [(a, comparison, b), (b, comparison.mirrored(), a)] {
            let cuts = other.constant().and_then(|at| match comparison {
                Comparison::Less | Comparison::AtLeast => Some([at].into()),
                Comparison::AtMost | Comparison::Greater => Some([at.checked_add(1)?].into()),
                Comparison::Equal | Comparison::NotEqual => Some([at, at.checked_add(1)?].into()),
            });
            self.add(slot, cuts);
        }
    }

    /// Notes what must be told apart in an op's operands, for its result to have these cuts.
    fn pass_back(&mut self, op: &Op, cuts: Cuts) {
        let copied = match *op {
            Op::Move { from, .. } => vec![from],
            Op::Binary { op: Binary::Min | Binary::Max, a, b, .. } => vec![a, b],
            Op::Binary { op: Binary::Compare(comparison), a, b, .. } => return self.test(Test::new(a, comparison, b)),
            Op::Binary { op: op @ (Binary::Add | Binary::Subtract), a, b: Slot::Constant(b), .. } => {
                return self.add(a, before_adding(if op == Binary::Add { Some(b) } else { b.checked_neg() }, cuts));
            }
            Op::Select { test, yes, no, .. } => {
                self.test(test);
                vec![yes, no]
            }
            Op::Load { index, ref from, .. } => {
                self.add(index, None);
                from.clone()
            }
            Op::Store { index, value, .. } => {
                self.add(index, None);
                vec![value]
            }
            _ => return op.each_read(|register| self.add(Slot::Register(register), None)),
        };
        copied.into_iter().for_each(|slot| self.add(slot, cuts.clone()));
    }
}

/// The cuts of a number whose sum with `amount` has these. One more lies where that sum overflows.
fn before_adding(amount: Option<Word>, cuts: Cuts) -> Cuts {
    let amount = amount?;
    let overflow = match amount {
        0 => return cuts,
        1.. => Word::MAX - amount + 1,
        _ => Word::MIN.checked_sub(amount)?,
    };
    cuts?.into_iter().map(|cut| cut.checked_sub(amount)).chain([Some(overflow)]).collect()
}
