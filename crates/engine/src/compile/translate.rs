//! Translates blocks, registers and lists into Cranelift's instructions. Errors are branches, never traps.

use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, BlockArg, Function, InstBuilder, MemFlagsData, Signature, Type, Value};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use rustc_hash::FxHashMap;
use tiltyard_lang::math::{Comparison, Word};

use super::abi::{FINISHED, UNFINISHED, record};
use super::frame::{self, Frame, Indexing, Packed, SHORT};
use crate::routine::{BlockId, Exit, Op, Register, Routine, SiteId, Slot, Test};

pub struct Translator<'a> {
    pub code: FunctionBuilder<'a>,
    pub frame: &'a mut Frame,
    /// The frame's address.
    pub base: Value,
    pub dice: Variable,
    steps: Variable,
    registers: FxHashMap<Register, Variable>,
    /// Takes the status, and returns it.
    end: Block,
    convention: CallConv,
}

pub fn translate(routine: &Routine, frame: &mut Frame, function: &mut Function, isa: &dyn TargetIsa) {
    function.signature = signature(1, isa.default_call_conv());
    let mut context = FunctionBuilderContext::new();
    let mut code = FunctionBuilder::new(function, &mut context);
    let (entry, end) = (code.create_block(), code.create_block());
    let blocks: Vec<Block> = routine.blocks.iter().map(|_| code.create_block()).collect();
    code.append_block_params_for_function_params(entry);
    let status = code.append_block_param(end, I64);
    code.switch_to_block(entry);
    let (base, dice, steps) = (code.block_params(entry)[0], code.declare_var(I64), code.declare_var(I64));
    let mut translator = Translator {
        code,
        frame,
        base,
        dice,
        steps,
        registers: FxHashMap::default(),
        end,
        convention: isa.default_call_conv(),
    };

    let kept = [(dice, frame::DICE), (steps, frame::STEPS)];
    for (variable, place) in kept {
        let value = translator.load(base, place);
        translator.code.def_var(variable, value);
    }
    translator.code.ins().jump(blocks[0], &[]);
    let heads: rustc_hash::FxHashSet<BlockId> = routine
        .blocks
        .iter()
        .enumerate()
        .flat_map(|(id, block)| block.exit.successors().filter(move |next| *next <= id))
        .collect();
    for (id, block) in routine.blocks.iter().enumerate() {
        translator.code.switch_to_block(blocks[id]);
        if heads.contains(&id) {
            let left = translator.code.use_var(steps);
            let has_steps = translator.compare_with(IntCC::SignedGreaterThanOrEqual, left, 0);
            translator.end_unless(has_steps, UNFINISHED);
        }
        block.ops.iter().for_each(|op| translator.op(op));
        translator.exit(&block.exit, &blocks);
    }
    translator.code.switch_to_block(end);
    for (variable, place) in kept {
        let value = translator.code.use_var(variable);
        translator.store(value, base, place);
    }
    translator.code.ins().return_(&[status]);
    translator.code.seal_all_blocks();
    translator.code.finalize(isa.frontend_config());
}

fn signature(arguments: usize, convention: CallConv) -> Signature {
    Signature { params: vec![AbiParam::new(I64); arguments], returns: vec![AbiParam::new(I64)], call_conv: convention }
}

pub fn condition(comparison: Comparison) -> IntCC {
    match comparison {
        Comparison::Equal => IntCC::Equal,
        Comparison::NotEqual => IntCC::NotEqual,
        Comparison::Less => IntCC::SignedLessThan,
        Comparison::AtMost => IntCC::SignedLessThanOrEqual,
        Comparison::Greater => IntCC::SignedGreaterThan,
        Comparison::AtLeast => IntCC::SignedGreaterThanOrEqual,
    }
}

impl Translator<'_> {
    pub fn constant(&mut self, word: Word) -> Value {
        self.code.ins().iconst(I64, word)
    }

    pub fn compare_with(&mut self, condition: IntCC, value: Value, word: Word) -> Value {
        self.code.ins().icmp_imm_s(condition, value, word)
    }

    fn load(&mut self, address: Value, place: usize) -> Value {
        self.code.ins().load(I64, MemFlagsData::trusted(), address, 8 * place as i32)
    }

    pub fn store(&mut self, value: Value, address: Value, place: usize) {
        self.code.ins().store(MemFlagsData::trusted(), value, address, 8 * place as i32);
    }

    fn variable(&mut self, register: Register) -> Variable {
        *self.registers.entry(register).or_insert_with(|| self.code.declare_var(I64))
    }

    pub fn get(&mut self, slot: Slot) -> Value {
        match (slot, self.frame.place(slot)) {
            (Slot::Constant(word), _) => self.constant(word),
            (_, Some(place)) => self.load(self.base, place),
            (Slot::Register(register), None) => {
                let variable = self.variable(register);
                self.code.use_var(variable)
            }
        }
    }

    fn set(&mut self, register: Register, value: Value) {
        match self.frame.place(Slot::Register(register)) {
            Some(place) => self.store(value, self.base, place),
            None => {
                let variable = self.variable(register);
                self.code.def_var(variable, value);
            }
        }
    }

    fn test(&mut self, test: Test) -> Value {
        let (a, b) = (self.get(test.a), self.get(test.b));
        self.code.ins().icmp(condition(test.comparison), a, b)
    }

    fn end_with(&mut self, status: i64) {
        let status = self.constant(status);
        self.code.ins().jump(self.end, &[BlockArg::Value(status)]);
    }

    fn end_when(&mut self, value: Value, is: bool, status: i64) {
        let (goes_on, ends) = (self.code.create_block(), self.code.create_block());
        let (yes, no) = if is { (ends, goes_on) } else { (goes_on, ends) };
        self.code.ins().brif(value, yes, &[], no, &[]);
        self.code.set_cold_block(ends);
        self.code.seal_block(ends);
        self.code.seal_block(goes_on);
        self.code.switch_to_block(ends);
        self.end_with(status);
        self.code.switch_to_block(goes_on);
    }

    fn end_unless(&mut self, holds: Value, status: i64) {
        self.end_when(holds, false, status);
    }

    pub fn require(&mut self, holds: Value, site: Option<SiteId>) {
        site.into_iter().for_each(|site| self.end_unless(holds, site.into()));
    }

    pub fn forbid(&mut self, holds: Value, site: Option<SiteId>) {
        site.into_iter().for_each(|site| self.end_when(holds, true, site.into()));
    }

    /// Calls a function of ours that takes and gives words.
    pub fn call(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let signature = self.code.import_signature(signature(arguments.len(), self.convention));
        let address = self.constant(function.expose_provenance() as Word);
        let call = self.code.ins().call_indirect(signature, address, arguments);
        self.code.inst_results(call)[0]
    }

    /// The address of the word that lies `index * apart` words after `start`.
    pub fn stepped(&mut self, start: Value, index: Value, apart: usize) -> Value {
        let bytes = self.constant(8 * apart as Word);
        let offset = self.code.ins().imul(index, bytes);
        self.code.ins().iadd(start, offset)
    }

    pub fn fetch(&mut self, table: &Arc<[Word]>, index: Value) -> Value {
        let Packed { address, bytes } = self.frame.packed(table);
        let (start, size) = (self.constant(address), self.constant(bytes as Word));
        // No index can then miss the table, so the look-up may be moved, or merged with its like.
        let last = self.constant(table.len().next_power_of_two() as Word - 1);
        let index = self.code.ins().band(index, last);
        let offset = self.code.ins().imul(index, size);
        let flags = MemFlagsData::new().with_notrap().with_readonly().with_can_move();
        let address = self.code.ins().iadd(start, offset);
        match bytes {
            1 | 2 | 4 => {
                let narrow = self.code.ins().load(Type::int(8 * bytes as u16).unwrap_or(I64), flags, address, 0);
                self.code.ins().sextend(I64, narrow)
            }
            _ => self.code.ins().load(I64, flags, address, 0),
        }
    }

    /// An address, and a place after it, at which the indexed slot lives.
    fn locate(&mut self, slots: impl Iterator<Item = Slot>, index: Value) -> (Value, usize) {
        match self.frame.indexing(slots) {
            Indexing::Evenly { first, apart } => (self.stepped(self.base, index, apart), first),
            Indexing::Listed(places) => {
                let place = self.fetch(&places, index);
                (self.stepped(self.base, place, 1), 0)
            }
        }
    }

    fn if_index_is(&mut self, index: Value, position: usize, then: Value, otherwise: Value) -> Value {
        let is_it = self.compare_with(IntCC::Equal, index, position as Word);
        self.code.ins().select(is_it, then, otherwise)
    }

    fn load_item(&mut self, from: &[Slot], index: Value) -> Value {
        if from.len() > SHORT {
            let (address, place) = self.locate(from.iter().copied(), index);
            return self.load(address, place);
        }
        let first = self.get(from[0]);
        (1..from.len()).fold(first, |chosen, position| {
            let item = self.get(from[position]);
            self.if_index_is(index, position, item, chosen)
        })
    }

    fn store_item(&mut self, into: &[Register], index: Value, value: Value) {
        if into.len() > SHORT {
            let (address, place) = self.locate(into.iter().copied().map(Slot::Register), index);
            return self.store(value, address, place);
        }
        for (position, &register) in into.iter().enumerate() {
            let old = self.get(Slot::Register(register));
            let new = self.if_index_is(index, position, value, old);
            self.set(register, new);
        }
    }

    fn op(&mut self, op: &Op) {
        let value = match *op {
            Op::Move { from, .. } => self.get(from),
            Op::Unary { op, a, site, .. } => self.unary(op, a, site),
            Op::Binary { op, a, b, site, .. } => self.binary(op, a, b, site),
            Op::Select { test, yes, no, .. } => {
                let (holds, yes, no) = (self.test(test), self.get(yes), self.get(no));
                self.code.ins().select(holds, yes, no)
            }
            Op::Load { index, ref from, .. } => {
                let index = self.get(index);
                self.load_item(from, index)
            }
            Op::Fetch { index, ref from, .. } => {
                let index = self.get(index);
                self.fetch(from, index)
            }
            Op::Store { ref into, index, value } => {
                let (index, value) = (self.get(index), self.get(value));
                return self.store_item(into, index, value);
            }
            Op::Draw { draw, a, b, site, .. } => self.draw(draw, a, b, site),
            Op::Weighted { count, ref weights, site, .. } => self.weighted(count, weights, site),
            Op::Alias { ref entries, .. } => self.alias(entries),
            Op::Require { test, site, .. } => {
                let holds = self.test(test);
                return self.require(holds, Some(site));
            }
            Op::Steps { count, .. } => {
                let (left, count) = (self.code.use_var(self.steps), self.get(count));
                let left = self.code.ins().isub(left, count);
                return self.code.def_var(self.steps, left);
            }
            Op::Track { track, key, adds, value, site } => {
                let arguments = [
                    self.load(self.base, frame::KEYED),
                    self.constant(track.into()),
                    self.get(key),
                    self.constant(adds.into()),
                    self.get(value),
                ];
                let went_well = self.call(record as *const (), &arguments);
                return self.require(went_well, site);
            }
            Op::Log { .. } => unreachable!("a routine that is simulated has no log"),
            Op::Mode { .. } | Op::Pause { .. } => unreachable!("a game takes these out before it runs"),
        };
        op.target().into_iter().for_each(|to| self.set(to, value));
    }

    fn exit(&mut self, exit: &Exit, blocks: &[Block]) {
        match *exit {
            Exit::Jump(next) => _ = self.code.ins().jump(blocks[next], &[]),
            Exit::Branch { test, yes, no } => {
                let holds = self.test(test);
                self.code.ins().brif(holds, blocks[yes], &[], blocks[no], &[]);
            }
            Exit::Return(ref values) => {
                for (position, slot) in values.iter().enumerate() {
                    let value = self.get(*slot);
                    self.store(value, self.base, frame::RESULTS + position);
                }
                self.end_with(FINISHED);
            }
            Exit::Never => self.end_with(UNFINISHED),
        }
    }
}
