//! Turns short branches into selects. A branch on the dice cannot be predicted, and each wrong guess costs the
//! processor more than running both arms would.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::Binary;

use super::blocks::{predecessors, tidy};
use crate::routine::{Block, BlockId, Exit, Op, Register, Routine, Slot, Test};

const LONGEST_ARM: usize = 6;

pub fn flattened(routine: &Routine) -> Routine {
    let mut flat = routine.clone();
    // Flattening an inner branch may make the arm around it short and straight.
    for _ in 0..3 {
        let entrances = predecessors(&flat.blocks);
        for id in 0..flat.blocks.len() {
            flatten(&mut flat, id, &entrances);
        }
        if !tidy(&mut flat) {
            break;
        }
    }
    flat
}

fn flatten(routine: &mut Routine, id: BlockId, entrances: &[Vec<BlockId>]) {
    let Exit::Branch { test, yes, no } = routine.blocks[id].exit else { return };
    let after = |arm: BlockId| match &routine.blocks[arm] {
        Block { ops, exit: Exit::Jump(next) }
            if arm > id && entrances[arm] == [id] && ops.len() <= LONGEST_ARM && ops.iter().all(can_run_anyway) =>
        {
            Some(*next)
        }
        _ => None,
    };
    let (arms, meeting) = match (after(yes), after(no)) {
        (Some(a), Some(b)) if a == b => (vec![(yes, true), (no, false)], a),
        (Some(a), _) if a == no => (vec![(yes, true)], a),
        (_, Some(b)) if b == yes => (vec![(no, false)], b),
        _ => return,
    };
    let mut writer = Writer { ops: Vec::new(), registers: &mut routine.registers };
    let test = Test {
        a: writer.add(|to| Op::Move { to, from: test.a }),
        b: writer.add(|to| Op::Move { to, from: test.b }),
        ..test
    };
    for (arm, holds) in arms {
        writer.arm(&routine.blocks[arm].ops, if holds { test } else { test.negated() });
    }
    let block = &mut routine.blocks[id];
    block.ops.extend(writer.ops);
    block.exit = Exit::Jump(meeting);
}

/// Whether an op is cheap, and harmless on values that its branch would have kept from it.
fn can_run_anyway(op: &Op) -> bool {
    match op {
        Op::Binary { op: Binary::Add | Binary::Subtract, .. } => true,
        Op::Binary { op, site: None, .. } => {
            matches!(op, Binary::Multiply | Binary::Min | Binary::Max | Binary::Compare(_))
        }
        _ => matches!(op, Op::Move { .. } | Op::Select { .. } | Op::Steps { .. }),
    }
}

struct Writer<'r> {
    ops: Vec<Op>,
    registers: &'r mut usize,
}

impl Writer<'_> {
    fn add(&mut self, op: impl FnOnce(Register) -> Op) -> Slot {
        let to = *self.registers as Register;
        *self.registers += 1;
        self.ops.push(op(to));
        Slot::Register(to)
    }

    /// Runs an arm in registers of its own, and keeps its results if the test holds.
    fn arm(&mut self, ops: &[Op], test: Test) {
        let mut results: FxHashMap<Register, Slot> = FxHashMap::default();
        for mut op in ops.iter().cloned() {
            op.each_operand(|slot| {
                *slot = slot.register().and_then(|register| results.get(&register)).copied().unwrap_or(*slot)
            });
            // A sum that may overflow adds 0 when its arm is not taken, so that it cannot fail then.
            if let Op::Binary { b, site: Some(_), .. } = &mut op {
                *b = self.add(|to| Op::Select { to, test, yes: *b, no: Slot::ZERO });
            }
            let Some(target) = op.target() else {
                op.each_operand(|steps| *steps = self.add(|to| Op::Select { to, test, yes: *steps, no: Slot::ZERO }));
                self.ops.push(op);
                continue;
            };
            let result = self.add(|to| {
                op.target_mut().into_iter().for_each(|target| *target = to);
                op
            });
            results.insert(target, result);
        }
        self.ops.extend(results.into_iter().map(|(to, yes)| Op::Select { to, test, yes, no: Slot::Register(to) }));
    }
}
