//! Translates a [`Hyperblock`]. It draws, counts steps and fails just as its branches would have.

use std::collections::BTreeMap;

use cranelift_codegen::ir::{Block, InstBuilder, Value};
use rustc_hash::FxHashSet;

use super::hyperblocks::Hyperblock;
use super::translate::Translator;
use crate::optimise::liveness::Liveness;
use crate::routine::{BlockId, Exit, Register, Routine};

/// The present block runs whether or not the battle has come to it.
pub struct Predicate {
    pub holds: Value,
    /// The registers that the paths which pass it by will need.
    pub kept: FxHashSet<Register>,
}

impl Translator<'_> {
    /// Takes the place of the exit of `head`.
    pub fn hyperblock(
        &mut self,
        routine: &Routine,
        live: &Liveness,
        head: BlockId,
        own: &Hyperblock,
        blocks: &[Block],
    ) {
        // The blocks that paths lead on to, each with whether the battle's path does.
        let mut waiting: BTreeMap<BlockId, Value> = BTreeMap::new();
        for id in std::iter::once(head).chain(own.members.iter().copied()) {
            let holds = waiting.remove(&id);
            if let Some(holds) = holds {
                let kept = waiting.keys().flat_map(|&later| live.at(later)).copied().collect();
                self.predicate = Some(Predicate { holds, kept });
                let before = self.code.use_var(self.dice);
                routine.blocks[id].ops.iter().for_each(|op| self.op(op));
                let after = self.code.use_var(self.dice);
                let dice = self.if_it_counts(after, before);
                self.code.def_var(self.dice, dice);
                self.predicate = None;
            }
            for (next, is_taken) in self.ways_on(&routine.blocks[id].exit, holds) {
                if next == own.meeting || own.members.contains(&next) {
                    let either = waiting.get(&next).map_or(is_taken, |&other| self.code.ins().bor(other, is_taken));
                    waiting.insert(next, either);
                } else {
                    let stays = self.code.create_block();
                    self.code.ins().brif(is_taken, blocks[next], &[], stays, &[]);
                    self.code.seal_block(stays);
                    self.code.switch_to_block(stays);
                }
            }
        }
        self.code.ins().jump(blocks[own.meeting], &[]);
    }

    /// Where an exit leads, and whether the battle goes that way. Only the head has no predicate.
    fn ways_on(&mut self, exit: &Exit, holds: Option<Value>) -> Vec<(BlockId, Value)> {
        let Exit::Branch { test, yes, no } = *exit else { return exit.successors().zip(holds).collect() };
        let each = [(yes, test), (no, test.negated())].map(|(next, test)| {
            let passes = self.test(test);
            (next, holds.map_or(passes, |holds| self.code.ins().band(holds, passes)))
        });
        each.into()
    }

    pub fn if_it_counts(&mut self, value: Value, otherwise: Value) -> Value {
        self.predicate.as_ref().map_or(value, |predicate| self.code.ins().select(predicate.holds, value, otherwise))
    }

    pub fn keeps(&self, register: Register) -> bool {
        self.predicate.as_ref().is_some_and(|predicate| predicate.kept.contains(&register))
    }

    /// An index below `count`. In a block that does not count, nothing has checked it.
    pub fn within(&mut self, index: Value, count: usize) -> Value {
        if self.predicate.is_none() {
            return index;
        }
        let last = self.constant(count as i64 - 1);
        if count.is_power_of_two() { self.code.ins().band(index, last) } else { self.code.ins().umin(index, last) }
    }
}
