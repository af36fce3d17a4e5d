//! A routine as one line of small instructions. Constants get registers of their own, so every operand is an index.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison, Unary, Word};

use crate::routine::{Exit, Op, Routine, SiteId, Slot, Test};

/// A position among the registers, the instructions, or one of the side tables.
pub type At = u32;

/// The commonest operations have instructions of their own, which saves a second dispatch.
#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Move { to: At, from: At },
    Add { to: At, a: At, b: At },
    Subtract { to: At, a: At, b: At },
    Min { to: At, a: At, b: At },
    Max { to: At, a: At, b: At },
    Unary { op: Unary, to: At, a: At },
    Binary { op: Binary, to: At, a: At, b: At },
    Select { comparison: Comparison, to: At, a: At, b: At, yes: At, no: At },
    Load { to: At, index: At, list: At },
    Fetch { to: At, index: At, table: At },
    Store { list: At, index: At, value: At },
    Draw { draw: Draw, to: At, a: At, b: At },
    Weighted { to: At, count: At, list: At },
    Require { comparison: Comparison, a: At, b: At, list: At },
    Track { track: u32, key: At, value: At, adds: bool },
    Steps(At),
    LogSteps(At),
    Alias { to: At, table: At },
    Log { log: u32, round: At, list: At, count: u32 },
    Jump(At),
    JumpIfLess { a: At, b: At, to: At },
    JumpIfAtMost { a: At, b: At, to: At },
    JumpIfEqual { a: At, b: At, to: At },
    JumpIfNotEqual { a: At, b: At, to: At },
    Return { list: At, count: u32 },
    Never,
}

#[derive(Debug, Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// For each instruction.
    pub sites: Vec<Option<SiteId>>,
    /// The registers of every instruction that has many.
    pub lists: Vec<At>,
    pub tables: Vec<Arc<[Word]>>,
    /// What the registers start with. The inputs come first.
    pub registers: Vec<Word>,
    places: FxHashMap<Slot, At>,
}

impl Code {
    pub fn of(routine: &Routine) -> Code {
        let mut code = Code::default();
        let mut starts = Vec::new();
        routine.given.clone().for_each(|input| _ = code.at(Slot::Register(input)));
        for (id, block) in routine.blocks.iter().enumerate() {
            starts.push(code.instructions.len() as At);
            for op in &block.ops {
                let instruction = code.instruction(op);
                code.push(instruction, op.site());
            }
            code.exit(&block.exit, id + 1);
        }
        use Instruction::*;
        for instruction in &mut code.instructions {
            if let Jump(to)
            | JumpIfLess { to, .. }
            | JumpIfAtMost { to, .. }
            | JumpIfEqual { to, .. }
            | JumpIfNotEqual { to, .. } = instruction
            {
                *to = starts[*to as usize];
            }
        }
        code
    }

    fn push(&mut self, instruction: Instruction, site: Option<SiteId>) {
        self.instructions.push(instruction);
        self.sites.push(site);
    }

    fn at(&mut self, slot: Slot) -> At {
        *self.places.entry(slot).or_insert_with(|| {
            self.registers.push(slot.constant().unwrap_or(0));
            self.registers.len() as At - 1
        })
    }

    fn list(&mut self, slots: impl IntoIterator<Item = Slot>) -> At {
        let registers: Vec<At> = slots.into_iter().map(|slot| self.at(slot)).collect();
        self.lists.extend(&registers);
        (self.lists.len() - registers.len()) as At
    }

    fn instruction(&mut self, op: &Op) -> Instruction {
        let to = op.target().map_or(0, |to| self.at(Slot::Register(to)));
        match *op {
            Op::Move { from, .. } => Instruction::Move { to, from: self.at(from) },
            Op::Unary { op, a, .. } => Instruction::Unary { op, to, a: self.at(a) },
            Op::Binary { op, a, b, .. } => match (op, self.at(a), self.at(b)) {
                (Binary::Add, a, b) => Instruction::Add { to, a, b },
                (Binary::Subtract, a, b) => Instruction::Subtract { to, a, b },
                (Binary::Min, a, b) => Instruction::Min { to, a, b },
                (Binary::Max, a, b) => Instruction::Max { to, a, b },
                (op, a, b) => Instruction::Binary { op, to, a, b },
            },
            Op::Select { test: Test { comparison, a, b }, yes, no, .. } => {
                Instruction::Select { comparison, to, a: self.at(a), b: self.at(b), yes: self.at(yes), no: self.at(no) }
            }
            Op::Load { index, ref from, .. } => {
                Instruction::Load { to, index: self.at(index), list: self.list(from.iter().copied()) }
            }
            Op::Fetch { index, ref from, .. } => {
                self.tables.push(from.clone());
                Instruction::Fetch { to, index: self.at(index), table: self.tables.len() as At - 1 }
            }
            Op::Store { ref into, index, value } => Instruction::Store {
                list: self.list(into.iter().copied().map(Slot::Register)),
                index: self.at(index),
                value: self.at(value),
            },
            Op::Draw { draw: Draw::Dice, a: Slot::ONE, b: b @ Slot::Constant(1..), .. } => {
                Instruction::Draw { draw: Draw::Roll, to, a: self.at(Slot::ONE), b: self.at(b) }
            }
            Op::Draw { draw, a, b, .. } => Instruction::Draw { draw, to, a: self.at(a), b: self.at(b) },
            Op::Weighted { count, ref weights, .. } => {
                Instruction::Weighted { to, count: self.at(count), list: self.list(weights.iter().copied()) }
            }
            Op::Require { test: Test { comparison, a, b }, shown, .. } => {
                Instruction::Require { comparison, a: self.at(a), b: self.at(b), list: self.list(shown) }
            }
            Op::Steps { count, in_log: false } => Instruction::Steps(self.at(count)),
            Op::Steps { count, in_log: true } => Instruction::LogSteps(self.at(count)),
            Op::Alias { ref entries, .. } => {
                self.tables.push(entries.clone());
                Instruction::Alias { to, table: self.tables.len() as At - 1 }
            }
            Op::Log { log, round, ref values } => Instruction::Log {
                log,
                round: self.at(round),
                list: self.list(values.iter().copied()),
                count: values.len() as u32,
            },
            Op::Track { track, key, adds, value, .. } => {
                Instruction::Track { track, key: self.at(key), value: self.at(value), adds }
            }
            Op::Mode { .. } | Op::Pause { .. } => unreachable!("a game takes these out before it runs"),
        }
    }

    fn exit(&mut self, exit: &Exit, next: usize) {
        let last = match *exit {
            Exit::Jump(to) if to == next => return,
            Exit::Jump(to) => Instruction::Jump(to as At),
            Exit::Branch { test, yes, no } => {
                let (test, to, otherwise) =
                    if yes == next { (test.negated(), no as At, yes) } else { (test, yes as At, no) };
                let (a, b) = (self.at(test.a), self.at(test.b));
                let jump = match test.comparison {
                    Comparison::Less => Instruction::JumpIfLess { a, b, to },
                    Comparison::Greater => Instruction::JumpIfLess { a: b, b: a, to },
                    Comparison::AtMost => Instruction::JumpIfAtMost { a, b, to },
                    Comparison::AtLeast => Instruction::JumpIfAtMost { a: b, b: a, to },
                    Comparison::Equal => Instruction::JumpIfEqual { a, b, to },
                    Comparison::NotEqual => Instruction::JumpIfNotEqual { a, b, to },
                };
                self.push(jump, None);
                return self.exit(&Exit::Jump(otherwise), next);
            }
            Exit::Return(ref values) => {
                Instruction::Return { list: self.list(values.iter().copied()), count: values.len() as u32 }
            }
            Exit::Never => Instruction::Never,
        };
        self.push(last, None);
    }
}
