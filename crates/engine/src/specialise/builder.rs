//! Writes ops and blocks, and folds whatever is constant as it goes.

use std::sync::Arc;

use tiltyard_lang::Span;
use tiltyard_lang::math::{Binary, Comparison, Unary, Word};

use crate::routine::{Block, BlockId, Cause, Exit, Op, Register, Site, SiteId, Slot, Test};

pub struct Builder {
    blocks: Vec<Block>,
    /// `None` where no run can get, such as after a `return`. Nothing is written there.
    current: Option<BlockId>,
    registers: Vec<Known>,
    sites: Vec<Site>,
    room: usize,
    spent: usize,
}

#[derive(Clone, Copy, Default)]
struct Known {
    /// Whether it belongs to a variable, so that it may change while a value that was read from it is still needed.
    is_changeable: bool,
    most: Option<Word>,
}

/// Paths that will meet, each with the block that it ends in and the value that it brings.
#[derive(Default)]
pub struct Join(Vec<(BlockId, Vec<Slot>)>);

impl Builder {
    pub fn new(room: usize) -> Self {
        Builder {
            blocks: vec![Block::default()],
            current: Some(0),
            registers: Vec::new(),
            sites: Vec::new(),
            room,
            spent: 0,
        }
    }

    /// The blocks, the count of registers and the sites, unless the code outgrew its room.
    pub fn finish(self) -> Option<(Vec<Block>, usize, Vec<Site>)> {
        self.has_room().then_some((self.blocks, self.registers.len(), self.sites))
    }

    pub fn spend(&mut self, size: usize) {
        self.spent = self.spent.saturating_add(size);
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    pub fn has_room(&self) -> bool {
        self.spent <= self.room
    }

    pub fn is_reachable(&self) -> bool {
        self.current.is_some() && self.has_room()
    }

    pub fn emit(&mut self, op: Op) {
        self.spend(1);
        if let Some(block) = self.current.filter(|_| self.has_room()) {
            self.blocks[block].ops.push(op);
        }
    }

    /// Writes an op that sets a new register.
    pub fn compute(&mut self, op: impl FnOnce(Register) -> Op) -> Slot {
        let to = self.fresh();
        self.emit(op(to));
        Slot::Register(to)
    }

    fn fresh(&mut self) -> Register {
        self.registers.push(Known::default());
        self.registers.len() as Register - 1
    }

    /// A register that is filled before the routine starts.
    pub fn input(&mut self) -> Slot {
        Slot::Register(self.fresh())
    }

    /// How many it has given out.
    pub fn registers(&self) -> Register {
        self.registers.len() as Register
    }

    /// A register that may be assigned to.
    pub fn variable(&mut self, from: Slot) -> Slot {
        let to = self.fresh();
        self.registers[to as usize].is_changeable = true;
        self.emit(Op::Move { to, from });
        Slot::Register(to)
    }

    pub fn assign(&mut self, variable: Slot, from: Slot) {
        if let Some(to) = variable.register().filter(|_| variable != from) {
            self.emit(Op::Move { to, from });
        }
    }

    /// The slot's present value, safe from later assignments.
    pub fn settled(&mut self, from: Slot) -> Slot {
        if !from.register().is_some_and(|register| self.registers[register as usize].is_changeable) {
            return from;
        }
        let copy = self.compute(|to| Op::Move { to, from });
        self.bounded(copy, self.most(from))
    }

    pub fn settle(&mut self, value: &mut [Slot]) {
        value.iter_mut().for_each(|slot| *slot = self.settled(*slot));
    }

    /// The most that a slot can ever hold, where that is easily known. Short loops are unrolled by it.
    pub fn most(&self, slot: Slot) -> Option<Word> {
        slot.register().map_or(slot.constant(), |register| self.registers[register as usize].most)
    }

    pub fn bounded(&mut self, slot: Slot, most: Option<Word>) -> Slot {
        if let Some(register) = slot.register() {
            let known = &mut self.registers[register as usize].most;
            *known = known.iter().copied().chain(most).min();
        }
        slot
    }

    pub fn site(&mut self, span: Span, cause: Cause) -> SiteId {
        self.sites.push(Site { span, cause });
        self.sites.len() as SiteId - 1
    }

    pub fn unary(&mut self, op: Unary, a: Slot, span: Span) -> Slot {
        if let Some(result) = a.constant().and_then(|a| op.apply(a)) {
            return Slot::Constant(result);
        }
        let site = op.can_fail().then(|| self.site(span, Cause::Unary(op)));
        self.compute(|to| Op::Unary { op, to, a, site })
    }

    pub fn binary(&mut self, op: Binary, a: Slot, b: Slot, span: Span) -> Slot {
        let site = op.can_fail().then(|| self.site(span, Cause::Binary(op)));
        self.operate(op, a, b, site)
    }

    /// An operation that is known not to fail.
    pub fn safely(&mut self, op: Binary, a: Slot, b: Slot) -> Slot {
        self.operate(op, a, b, None)
    }

    fn operate(&mut self, op: Binary, a: Slot, b: Slot, site: Option<SiteId>) -> Slot {
        if let Some(result) = a.constant().zip(b.constant()).and_then(|(a, b)| op.apply(a, b)) {
            return Slot::Constant(result);
        }
        let most = match op {
            Binary::Min => self.most(a).into_iter().chain(self.most(b)).min(),
            Binary::Subtract => self.most(a).zip(b.constant()).and_then(|(a, b)| a.checked_sub(b)),
            _ => None,
        };
        let result = self.compute(|to| Op::Binary { op, to, a, b, site });
        self.bounded(result, most)
    }

    pub fn select(&mut self, test: Test, yes: Slot, no: Slot) -> Slot {
        match test.decided() {
            Some(true) => yes,
            Some(false) => no,
            None if yes == no => yes,
            None => self.compute(|to| Op::Select { to, test, yes, no }),
        }
    }

    pub fn load(&mut self, index: Slot, from: Vec<Slot>) -> Slot {
        self.spend(from.len() / 16);
        if from.iter().all(|slot| *slot == from[0]) {
            return from.first().copied().unwrap_or(Slot::ZERO);
        }
        match from.iter().map(|slot| slot.constant()).collect() {
            Some(from) => self.compute(|to| Op::Fetch { to, index, from }),
            None => self.compute(|to| Op::Load { to, index, from }),
        }
    }

    pub fn fetch(&mut self, index: Slot, from: Arc<[Word]>) -> Slot {
        self.spend(from.len() / 16);
        match index.constant().and_then(|index| from.get(index as usize)) {
            Some(word) => Slot::Constant(*word),
            None => self.compute(|to| Op::Fetch { to, index, from }),
        }
    }

    pub fn require(&mut self, test: Test, shown: [Slot; 2], span: Span, cause: Cause) {
        if test.decided() != Some(true) {
            let site = self.site(span, cause);
            self.emit(Op::Require { test, shown, site });
        }
    }

    pub fn require_index(&mut self, index: Slot, length: Slot, span: Span) {
        self.require(Test::new(index, Comparison::AtLeast, Slot::ZERO), [index, length], span, Cause::Index);
        self.require(Test::new(index, Comparison::Less, length), [index, length], span, Cause::Index);
    }

    fn new_block(&mut self) -> BlockId {
        self.spend(1);
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    pub fn end(&mut self, exit: Exit) {
        if let Some(block) = self.current.take() {
            self.blocks[block].exit = exit;
        }
    }

    /// Starts a block that a loop can jump back to.
    pub fn loop_head(&mut self) -> BlockId {
        let (head, was_reachable) = (self.new_block(), self.is_reachable());
        self.end(Exit::Jump(head));
        self.current = was_reachable.then_some(head);
        head
    }

    /// Leaves the present path waiting at `join`.
    pub fn arrive(&mut self, join: &mut Join, value: Vec<Slot>) {
        join.0.extend(self.current.take().map(|block| (block, value)));
    }

    /// Sends the present path to `yes` or to `no`.
    pub fn branch(&mut self, test: Test, yes: &mut Join, no: &mut Join) {
        match test.decided() {
            Some(holds) => self.arrive(if holds { yes } else { no }, Vec::new()),
            None if self.is_reachable() => {
                let blocks = (self.new_block(), self.new_block());
                self.end(Exit::Branch { test, yes: blocks.0, no: blocks.1 });
                yes.0.push((blocks.0, Vec::new()));
                no.0.push((blocks.1, Vec::new()));
            }
            None => {}
        }
    }

    /// Goes on only if the test holds, and otherwise to `otherwise`.
    pub fn guard(&mut self, test: Test, otherwise: &mut Join) {
        let mut passed = Join::default();
        self.branch(test, &mut passed, otherwise);
        self.meet(passed);
    }

    /// Goes on from where the paths meet, with the value that they bring.
    pub fn meet(&mut self, Join(mut paths): Join) -> Vec<Slot> {
        if paths.len() < 2 {
            let only = paths.pop();
            self.current = only.as_ref().map(|(block, _)| *block);
            return only.map(|(_, value)| value).unwrap_or_default();
        }
        let mut merged = paths[0].1.clone();
        let differing: Vec<usize> =
            (0..merged.len()).filter(|&at| paths.iter().any(|(_, value)| value[at] != merged[at])).collect();
        differing.iter().for_each(|&at| merged[at] = Slot::Register(self.fresh()));
        let meeting = self.new_block();
        for (block, value) in paths {
            self.current = Some(block);
            differing.iter().for_each(|&at| self.assign(merged[at], value[at]));
            self.end(Exit::Jump(meeting));
        }
        self.current = Some(meeting);
        merged
    }

    /// Goes on from where the present path and those at `join` meet.
    pub fn rejoin(&mut self, mut join: Join) {
        self.arrive(&mut join, Vec::new());
        self.meet(join);
    }

    pub fn forward(&mut self, from: Join, to: &mut Join) {
        to.0.extend(from.0);
    }
}
