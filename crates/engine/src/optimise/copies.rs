//! Within each block, reads the original of a copy, branches on a comparison and not on its stored answer, and adds
//! up steps.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::{Binary, Comparison};

use crate::routine::{Block, Exit, Op, Register, Routine, Slot, Test};

#[derive(Clone, Copy)]
enum Meaning {
    Copy(Slot),
    Answer(Test),
}

#[derive(Default)]
struct Known {
    /// With the time at which each was learnt.
    meanings: FxHashMap<Register, (Meaning, usize)>,
    written: FxHashMap<Register, usize>,
}

impl Known {
    fn meaning(&self, slot: Slot) -> Option<Meaning> {
        let &(meaning, since) = self.meanings.get(&slot.register()?)?;
        let is_unchanged =
            |slot: Slot| slot.register().and_then(|register| self.written.get(&register)).is_none_or(|at| *at < since);
        match meaning {
            Meaning::Copy(from) => is_unchanged(from),
            Meaning::Answer(test) => is_unchanged(test.a) && is_unchanged(test.b),
        }
        .then_some(meaning)
    }

    fn trace(&self, slot: &mut Slot) {
        if let Some(Meaning::Copy(from)) = self.meaning(*slot) {
            *slot = from;
        }
    }

    fn sharpen(&self, test: &mut Test) {
        match (self.meaning(test.a), test.comparison, test.b) {
            (Some(Meaning::Answer(inner)), Comparison::NotEqual, Slot::ZERO) => *test = inner,
            (Some(Meaning::Answer(inner)), Comparison::Equal, Slot::ZERO) => *test = inner.negated(),
            _ => {}
        }
    }

    fn learn(&mut self, op: &mut Op, now: usize) {
        // A game's routine is optimised again for the solver, and a register must hold the same in both at a pause.
        if matches!(op, Op::Pause { .. }) {
            self.meanings.clear();
        }
        op.each_operand(|slot| self.trace(slot));
        let meaning = match op {
            Op::Move { from, .. } => Some(Meaning::Copy(*from)),
            Op::Binary { op: Binary::Compare(comparison), a, b, .. } => {
                let mut test = Test::new(*a, *comparison, *b);
                self.sharpen(&mut test);
                Some(Meaning::Answer(test))
            }
            Op::Select { test, .. } | Op::Require { test, .. } => {
                self.sharpen(test);
                None
            }
            _ => None,
        };
        for register in op.writes() {
            self.written.insert(*register, now);
            self.meanings.remove(register);
        }
        self.meanings.extend(op.target().zip(meaning.map(|meaning| (meaning, now))));
    }
}

pub fn forward(routine: &mut Routine) {
    let mut writes = vec![0u8; routine.registers];
    for register in routine.blocks.iter().flat_map(Block::writes) {
        writes[register as usize] = writes[register as usize].saturating_add(1);
    }
    for block in &mut routine.blocks {
        prefer_variables(&mut block.ops, &writes);
        limit_first(&mut block.ops, &writes);
        let mut known = Known::default();
        block.ops.iter_mut().enumerate().for_each(|(now, op)| known.learn(op, now));
        block.exit.each_operand(|slot| known.trace(slot));
        if let Exit::Branch { test, .. } = &mut block.exit {
            known.sharpen(test);
        }
        add_up_steps(&mut block.ops);
    }
}

/// Turns `t = hp - 9; hp = t` into `hp = hp - 9; t = hp`, so that a later test of `t` tells about `hp` itself.
fn prefer_variables(ops: &mut [Op], writes: &[u8]) {
    for at in 1..ops.len() {
        if let Op::Move { to, from: Slot::Register(from) } = ops[at]
            && (writes[from as usize], writes[to as usize] > 1) == (1, true)
            && let Some(target) = ops[at - 1].target_mut().filter(|target| **target == from)
        {
            *target = to;
            ops[at] = Op::Move { to: from, from: Slot::Register(to) };
        }
    }
}

/// Turns `min(min(a, b), 2)` into `min(min(a, 2), b)`. The solver must pin a variable to compare it with another, but
/// not to compare it with a constant.
fn limit_first(ops: &mut Vec<Op>, writes: &[u8]) {
    for at in (1..ops.len()).rev() {
        if let Op::Binary { op: op @ (Binary::Min | Binary::Max), to, a: inner, b: limit @ Slot::Constant(_), .. } =
            ops[at]
            && let Op::Binary { op: first, to: both, a: a @ Slot::Register(_), b: b @ Slot::Register(_), .. } =
                ops[at - 1]
            && (first, Slot::Register(both), writes[both as usize], writes[to as usize]) == (op, inner, 1, 1)
        {
            ops[at] = Op::Binary { op, to, a: Slot::Register(to), b, site: None };
            ops.insert(at, Op::Binary { op, to, a, b: limit, site: None });
        }
    }
}

/// Steps may be counted early, as long as nothing that shows comes between.
fn add_up_steps(ops: &mut Vec<Op>) {
    let mut open = None;
    for at in 0..ops.len() {
        match (&ops[at], open) {
            (&Op::Steps { count: Slot::Constant(more), in_log: false }, Some(first)) => {
                if let Op::Steps { count: Slot::Constant(count), .. } = &mut ops[first] {
                    *count += more;
                }
                ops[at] = Op::Steps { count: Slot::ZERO, in_log: false };
            }
            (Op::Steps { count: Slot::Constant(_), in_log: false }, None) => open = Some(at),
            (op, _) if !op.is_pure() => open = None,
            _ => {}
        }
    }
    ops.retain(|op| !matches!(op, Op::Steps { count: Slot::ZERO, .. }));
}
