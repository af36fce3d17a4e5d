//! Decides which parts of a routine are solved apart from the rest.
//!
//! A loop is solved apart if it starts afresh each time: the rerolls of an exploding die, or one bout of a match. Any
//! other loop that draws is part of the chain, and its head is where states are counted.
//!
//! Inside such a loop, a *segment* of code that never touches the loop's state is solved apart too. In a round of Risk,
//! the thousands of rolls of the two pools come to three outcomes, and they are worked out once for each size of pool.

use std::collections::BTreeSet;

use tiltyard_lang::draws::Draw;

use super::analysis::Plan;
use super::split::{concerns_players, starts_with_draw};
use crate::optimise::propagate::Ranges;
use crate::optimise::range::ENDLESS;
use crate::routine::{BlockId, Op, Register};

impl Plan {
    pub fn is_apart(&self, position: usize) -> bool {
        let this = &self.loops.all[position];
        if this.blocks.iter().any(|&id| concerns_players(&self.routine.blocks[id])) {
            return false;
        }
        if this.outer.is_some_and(|outer| self.loop_state(outer).is_disjoint(&this.written)) {
            return true;
        }
        let mut touched = this.written.clone();
        this.blocks.iter().for_each(|&id| self.routine.blocks[id].each_read(|register| _ = touched.insert(register)));
        let has_bystanders = self.live.at(this.head).iter().any(|register| !touched.contains(register));
        let starts_afresh = |ranges: &Ranges| {
            self.carried[position]
                .iter()
                .all(|&register| ranges.entering(this.head, register, &self.live).constant().is_some())
        };
        // Each of its endless ways out would otherwise go through all the draws that follow.
        let is_endless = |&register: &Register| self.range(this.head, register).count() > ENDLESS;
        let is_drawn_after = |id| !this.contains(id) && starts_with_draw(&self.routine.blocks[id]);
        let leads_on = || {
            (this.head..self.routine.blocks.len()).any(is_drawn_after) && self.carried[position].iter().all(is_endless)
        };
        (has_bystanders || leads_on()) && self.ranges().is_some_and(starts_afresh)
    }

    /// The blocks, from `entry` on, that keep clear of the state of the loop around them, if solving them apart pays.
    pub fn segment(&self, entry: BlockId) -> Option<Vec<BlockId>> {
        let around = self.loops.around(entry)?;
        let (state, around) = (self.loop_state(around), &self.loops.all[around]);
        let is_clear = |&id: &BlockId| {
            let block = &self.routine.blocks[id];
            let mut is_clear = !concerns_players(block) && block.writes().all(|register| !state.contains(&register));
            block.each_read(|register| is_clear &= !state.contains(&register));
            is_clear
        };
        let (mut members, mut open) = (BTreeSet::<BlockId>::new(), vec![entry]);
        while let Some(id) = open.pop() {
            if members.contains(&id) || id == around.head || !around.contains(id) {
                continue;
            }
            let part = match self.loops.headed_by(id) {
                Some(inner) if self.draws[inner] && !self.is_apart(inner) => continue,
                Some(inner) => &self.loops.all[inner].blocks[..],
                None => &[id],
            };
            if part.iter().all(is_clear) {
                members.extend(part);
                open.extend(part.iter().flat_map(|&id| self.routine.blocks[id].exit.successors()));
            }
        }
        let ways = |&id: &BlockId| match self.routine.blocks[id].ops.first() {
            Some(Op::Draw { draw: Draw::Chance, .. }) => 1,
            Some(op) if op.is_draw() => 2,
            _ => 0,
        };
        let ops: usize = members.iter().map(|&id| self.routine.blocks[id].ops.len()).sum();
        (members.iter().map(ways).sum::<usize>() >= 2 && ops > 2).then(|| members.into_iter().collect())
    }
}
