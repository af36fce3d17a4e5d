//! Writes each stretch as tests of its box, one draw, and look-ups of what the registers become.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiltyard_lang::math::{Binary, Comparison, Word};

use super::spread::Spread;
use super::stretch::Stretch;
use crate::alias;
use crate::optimise::clean;
use crate::optimise::propagate::Ranges;
use crate::optimise::range::Range;
use crate::routine::{Block, Exit, Op, Register, Routine, Slot, Test};
use crate::solve::symbolic::Origin;

/// What finding the ranges costs for each live register of each block, in the solver's units.
const WORK_FOR_A_RANGE: u64 = 200;

/// With enough `work` left, the tests that the registers' ranges make needless are left out.
pub fn routine(spread: &Spread, stretches: &[Stretch], work: u64) -> Option<Routine> {
    let Spread { routine: plain, live, .. } = spread;
    let ranges = (live.total as u64 * WORK_FOR_A_RANGE < work).then(|| Ranges::of(plain, live, false)).flatten();
    let mut routine = Routine { blocks: Vec::new(), ..plain.clone() };
    // Where each plain block's folds start, and the blocks whose exits are still in the plain numbers.
    let (mut starts, mut unplaced) = (Vec::new(), Vec::new());
    for (id, block) in plain.blocks.iter().enumerate() {
        starts.push(routine.blocks.len());
        for (fold, stretch) in stretches.iter().enumerate().filter(|(_, stretch)| stretch.entry == id) {
            let range = |register| ranges.as_ref().map_or(Range::ANY, |ranges| ranges.at(id, register, live));
            let tests = tests(stretch, live.at(id), range);
            let (start, after) = (routine.blocks.len(), routine.blocks.len() + tests.len() + 1);
            for test in tests {
                let exit = Exit::Branch { test, yes: routine.blocks.len() + 1, no: after };
                routine.blocks.push(Block { ops: Vec::new(), exit });
            }
            let ops = Writer::new(&mut routine.registers, stretch, fold).finish(live.at(id), live.at(stretch.exit));
            // After a leap, a longer one is seldom possible, so only the plain code goes back to try them all.
            unplaced.extend((stretch.exit != id).then_some(routine.blocks.len()));
            routine.blocks.push(Block { ops, exit: Exit::Jump(if stretch.exit == id { start } else { stretch.exit }) });
        }
        unplaced.push(routine.blocks.len());
        routine.blocks.push(block.clone());
    }
    unplaced.into_iter().for_each(|id| routine.blocks[id].exit.redirect(|next| starts[next]));
    clean(&mut routine).ok()?;
    Some(routine)
}

fn tests(stretch: &Stretch, inputs: &[Register], range: impl Fn(Register) -> Range) -> Vec<Test> {
    let tests = inputs.iter().zip(&stretch.bounds).flat_map(|(&register, &(low, high))| {
        let range = range(register);
        let test = |comparison, end| Test::new(Slot::Register(register), comparison, Slot::Constant(end));
        match (range.low < low, range.high > high) {
            (true, true) if low == high => [Some(test(Comparison::Equal, low)), None],
            (below, above) => {
                [below.then(|| test(Comparison::AtLeast, low)), above.then(|| test(Comparison::AtMost, high))]
            }
        }
    });
    tests.flatten().collect()
}

struct Writer<'w> {
    registers: &'w mut usize,
    stretch: &'w Stretch,
    ops: Vec<Op>,
    row: Slot,
    /// How many rows the alias table has.
    size: usize,
    columns: FxHashMap<Vec<Word>, Slot>,
}

impl<'w> Writer<'w> {
    fn new(registers: &'w mut usize, stretch: &'w Stretch, fold: usize) -> Self {
        let entries: Arc<[Word]> = alias::table(&stretch.rows.iter().map(|row| row.chance).collect::<Vec<_>>()).into();
        let (size, columns) = (entries.len(), FxHashMap::default());
        let mut writer = Writer { registers, stretch, ops: Vec::new(), row: Slot::ZERO, size, columns };
        writer.row = writer.add(|to| Op::Alias { to, entries, fold: fold as u32 });
        writer
    }

    fn add(&mut self, op: impl FnOnce(Register) -> Op) -> Slot {
        let to = *self.registers as Register;
        *self.registers += 1;
        self.ops.push(op(to));
        Slot::Register(to)
    }

    /// Nothing here can overflow, since the box keeps every sum within range.
    fn binary(&mut self, op: Binary, a: Slot, b: Slot) -> Slot {
        match (op, a, b) {
            (Binary::Add, Slot::ZERO, only) | (Binary::Add, only, Slot::ZERO) | (Binary::Multiply, only, Slot::ONE) => {
                only
            }
            _ => self.add(|to| Op::Binary { op, to, a, b, site: None }),
        }
    }

    fn look_up(&mut self, column: impl Iterator<Item = Word>) -> Slot {
        let mut column: Vec<Word> = column.collect();
        if column.iter().all(|word| *word == column[0]) {
            return Slot::Constant(column[0]);
        }
        column.resize(self.size, column[0]);
        if let Some(known) = self.columns.get(&column) {
            return *known;
        }
        let (index, from) = (self.row, Arc::from(&column[..]));
        let slot = self.add(|to| Op::Fetch { to, index, from });
        self.columns.insert(column, slot);
        slot
    }

    fn finish(mut self, inputs: &[Register], outputs: &[Register]) -> Vec<Op> {
        let stretch = self.stretch;
        let count = self.look_up(stretch.rows.iter().map(|row| row.steps));
        self.ops.extend((count != Slot::ZERO).then_some(Op::Steps { count, in_log: false }));
        let mut moves = Vec::new();
        for (at, &to) in outputs.iter().enumerate() {
            // A register that some rows set and others add to is its old value times 0 or 1, plus the row's number.
            let mut value = Slot::ZERO;
            for origin in stretch.column(at).map(|shift| shift.origin).collect::<BTreeSet<Origin>>() {
                let Some(&input) = inputs.get(origin as usize) else { continue };
                let is_kept = self.look_up(stretch.column(at).map(|shift| (shift.origin == origin).into()));
                let kept = self.binary(Binary::Multiply, Slot::Register(input), is_kept);
                value = self.binary(Binary::Add, value, kept);
            }
            let by = self.look_up(stretch.column(at).map(|shift| shift.by));
            let value = self.binary(Binary::Add, value, by);
            if value != Slot::Register(to) {
                // A copy, in case the value is an input that another move overwrites first.
                moves.push(Op::Move { to, from: self.add(|to| Op::Move { to, from: value }) });
            }
        }
        self.ops.extend(moves);
        self.ops
    }
}
