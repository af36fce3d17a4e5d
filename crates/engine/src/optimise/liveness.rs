//! Which registers still matter at the start of each block. One that only feeds others that do not matter, such as
//! a count of rounds that only the log shows, does not.

use std::fmt;

use tiltyard_lang::suggest::grouped;

use crate::routine::{Block, BlockId, Op, Register, Routine, Slot};

/// The most registers that may be live, added up over all blocks.
const LIMIT: usize = 20_000_000;

#[derive(Debug)]
pub struct TooManyLive;

impl fmt::Display for TooManyLive {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} for the numbers in play times the branches", grouped(LIMIT as u64))
    }
}

pub struct Liveness {
    /// Each in ascending order.
    blocks: Vec<Vec<Register>>,
    pub total: usize,
}

/// A set of registers that is cheap to empty.
struct Live {
    has: Vec<bool>,
    added: Vec<Register>,
}

impl Live {
    fn add(&mut self, register: Register) {
        if !std::mem::replace(&mut self.has[register as usize], true) {
            self.added.push(register);
        }
    }

    fn has(&self, register: Register) -> bool {
        self.has[register as usize]
    }

    fn drain(&mut self) -> Vec<Register> {
        self.added.drain(..).filter(|&register| std::mem::take(&mut self.has[register as usize])).collect()
    }

    /// Steps back over an op, and says whether it is needed.
    fn pass(&mut self, op: &Op) -> bool {
        let is_idle = matches!(op, Op::Move { to, from } if *from == Slot::Register(*to));
        if is_idle || (op.is_pure() && !op.writes().iter().any(|&register| self.has(register))) {
            return false;
        }
        if let Some(to) = op.target() {
            self.has[to as usize] = false;
        }
        op.each_read(|register| self.add(register));
        true
    }
}

impl Liveness {
    pub fn of(routine: &Routine) -> Result<Liveness, TooManyLive> {
        let count = routine.blocks.len();
        let mut liveness = Liveness { blocks: vec![Vec::new(); count], total: 0 };
        let mut live = Live { has: vec![false; routine.registers], added: Vec::new() };
        let predecessors = super::blocks::predecessors(&routine.blocks);
        let mut is_stale = vec![true; count];
        while is_stale.contains(&true) {
            for (id, block) in routine.blocks.iter().enumerate().rev() {
                if !std::mem::take(&mut is_stale[id]) {
                    continue;
                }
                liveness.at_end(block, &mut live);
                block.ops.iter().rev().for_each(|op| _ = live.pass(op));
                let mut registers = live.drain();
                if registers.len() > liveness.blocks[id].len() {
                    registers.sort_unstable();
                    liveness.total += registers.len() - liveness.blocks[id].len();
                    liveness.blocks[id] = registers;
                    predecessors[id].iter().for_each(|&before| is_stale[before] = true);
                }
                if liveness.total > LIMIT {
                    return Err(TooManyLive);
                }
            }
        }
        Ok(liveness)
    }

    pub fn at(&self, block: BlockId) -> &[Register] {
        &self.blocks[block]
    }

    fn at_end(&self, block: &Block, live: &mut Live) {
        block.exit.successors().flat_map(|next| &self.blocks[next]).for_each(|&register| live.add(register));
        block.exit.each_read(|register| live.add(register));
    }

    /// Drops the ops whose results nothing needs, and lets an op write straight to where its result is then moved.
    pub fn remove_dead(&self, routine: &mut Routine) {
        let mut live = Live { has: vec![false; routine.registers], added: Vec::new() };
        for block in &mut routine.blocks {
            self.at_end(block, &mut live);
            let mut kept = Vec::with_capacity(block.ops.len());
            while let Some(op) = block.ops.pop() {
                if let Op::Move { to, from: Slot::Register(from) } = op
                    && live.has(to)
                    && !live.has(from)
                    && let Some(target) =
                        block.ops.last_mut().and_then(Op::target_mut).filter(|target| **target == from)
                {
                    *target = to;
                } else if live.pass(&op) {
                    kept.push(op);
                }
            }
            kept.reverse();
            block.ops = kept;
            live.drain();
        }
    }
}
