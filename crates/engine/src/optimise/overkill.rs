//! Stops the HP of a team's fallen members at 0, where nothing can tell how far below it they are. The battle goes on
//! without them, so each amount of overkill would otherwise multiply the solver's states.
//!
//! Registers that are copied into one another are one *family*. If a family is only ever lowered, and compared with
//! constants, then all its values below the least of those come to the same.

use rustc_hash::FxHashSet;
use tiltyard_lang::math::{Binary, Comparison, Word};

use super::liveness::Liveness;
use super::propagate::Ranges;
use super::range::{FAR, SMALL};
use crate::routine::{Exit, Op, Register, Routine, Slot, Test};

/// The greatest value that nothing tells from those below it, for a family that nothing has looked at yet.
const UNSEEN: Word = Word::MAX;
/// The same where every value may matter.
const NO_FLOOR: Word = Word::MIN;

struct Families {
    parents: Vec<Register>,
    /// For each register, as far as its own uses go.
    floors: Vec<Word>,
}

/// `sorting` are the registers whose tests only put a team in order, which may go either way.
pub fn forget(routine: &mut Routine, sorting: &[Register]) {
    let ops = || routine.blocks.iter().flat_map(|block| &block.ops);
    let items: Vec<Register> =
        ops().filter_map(|op| if let Op::Store { into, .. } = op { into.first().copied() } else { None }).collect();
    if items.is_empty() {
        return;
    }
    let (sorting, count) = (FxHashSet::from_iter(sorting), routine.registers);
    let mut families = Families { parents: (0..count as Register).collect(), floors: vec![UNSEEN; count] };
    ops().filter(|op| !op.target().is_some_and(|to| sorting.contains(&to))).for_each(|op| families.note(op));
    for block in &routine.blocks {
        match block.exit {
            Exit::Branch { test, .. } => families.test(test),
            ref exit => exit.each_read(|register| families.lower(Slot::Register(register), NO_FLOOR)),
        }
    }
    (0..count).for_each(|register| families.gather(register as Register));
    let mut floored: FxHashSet<Register> = items.into_iter().map(|item| families.head(item)).collect();
    floored.retain(|&head| !matches!(families.floors[head as usize], NO_FLOOR | UNSEEN));
    let Some(live) = (!floored.is_empty()).then(|| Liveness::of(routine).ok()).flatten() else { return };
    let Some(ranges) = Ranges::of(routine, &live, true) else { return };
    ranges.each_op(routine, &live, |op, range_of| {
        // A floor must hide neither a gain nor an overflow.
        if let Op::Binary { op: Binary::Subtract, to, a, b, .. } = *op
            && (range_of(b).low < 0 || range_of(b).high > SMALL || range_of(a).low < -FAR)
        {
            floored.remove(&families.head(to));
        }
    });
    for block in &mut routine.blocks {
        for op in std::mem::take(&mut block.ops) {
            let lowered = op.target().filter(|_| matches!(op, Op::Binary { op: Binary::Subtract, .. }));
            block.ops.push(op);
            if let Some((to, head)) =
                lowered.map(|to| (to, families.head(to))).filter(|(_, head)| floored.contains(head))
            {
                let (a, b) = (Slot::Register(to), Slot::Constant(families.floors[head as usize]));
                block.ops.push(Op::Binary { op: Binary::Max, to, a, b, site: None });
            }
        }
    }
}

impl Families {
    fn head(&mut self, mut register: Register) -> Register {
        while self.parents[register as usize] != register {
            self.parents[register as usize] = self.parents[self.parents[register as usize] as usize];
            register = self.parents[register as usize];
        }
        register
    }

    /// Gives a register's floor to the head of its family.
    fn gather(&mut self, register: Register) {
        let head = self.head(register);
        self.lower(Slot::Register(head), self.floors[register as usize]);
    }

    fn lower(&mut self, slot: Slot, floor: Word) {
        if let Slot::Register(register) = slot {
            self.floors[register as usize] = self.floors[register as usize].min(floor);
        }
    }

    fn test(&mut self, Test { a, comparison, b }: Test) {
        for (slot, comparison, other) in [(a, comparison, b), (b, comparison.mirrored(), a)] {
            let is_below = !matches!(comparison, Comparison::AtMost | Comparison::Greater);
            self.lower(slot, other.constant().map_or(NO_FLOOR, |at| at.saturating_sub(is_below.into())));
        }
    }

    fn note(&mut self, op: &Op) {
        let (copied, told) = match *op {
            Op::Move { from, .. } => (vec![from], None),
            Op::Binary { op: Binary::Min | Binary::Max, a, b, .. } => (vec![a, b], None),
            Op::Binary { op: Binary::Subtract, a, b, .. } => (vec![a], Some(b)),
            Op::Binary { op: Binary::Compare(comparison), a, b, .. } => return self.test(Test::new(a, comparison, b)),
            Op::Select { test, yes, no, .. } => {
                self.test(test);
                (vec![yes, no], None)
            }
            Op::Load { index, ref from, .. } => (from.clone(), Some(index)),
            Op::Store { index, value, .. } => (vec![value], Some(index)),
            _ => return op.each_read(|register| self.lower(Slot::Register(register), NO_FLOOR)),
        };
        told.into_iter().for_each(|slot| self.lower(slot, NO_FLOOR));
        let Some(first) = op.writes().first().map(|&to| self.head(to)) else { return };
        for register in copied.into_iter().filter_map(Slot::register).chain(op.writes().iter().copied()) {
            let head = self.head(register);
            self.parents[head as usize] = first;
        }
    }
}
