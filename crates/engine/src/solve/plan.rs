//! Decides which parts of a routine are solved apart from the rest.
//!
//! A loop is solved apart if it starts afresh each time: the rerolls of an exploding die, or one bout of a match.
//! Any other loop that draws is part of the chain, and its head is where states are counted.
//!
//! Inside such a loop, a stretch that never touches the loop's state is solved apart too. In a round of Risk, the
//! thousands of rolls of the two pools come to three outcomes, and they are worked out once for each size of pool.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::Binary;

use crate::optimise::liveness::Liveness;
use crate::optimise::loops::Loops;
use crate::optimise::propagate::Ranges;
use crate::optimise::range::Range;
use crate::routine::{Block, BlockId, Exit, Op, Register, Routine};

pub struct Plan {
    /// Here a draw is always the first op of its block, and never in a loop's head.
    pub routine: Routine,
    pub live: Liveness,
    pub loops: Loops,
    /// For each loop, whether it draws.
    pub draws: Vec<bool>,
    /// For each loop, the registers that it carries from one time round to the next.
    pub carried: Vec<Vec<Register>>,
    /// For each loop, those and their near copies.
    state: Vec<OnceCell<FxHashSet<Register>>>,
    ranges: OnceCell<Option<Ranges>>,
}

impl Plan {
    pub fn of(routine: &Routine) -> Option<Plan> {
        let routine = Routine { blocks: split_at_draws(&routine.blocks), ..routine.clone() };
        let (live, loops) = (Liveness::of(&routine).ok()?, Loops::of(&routine.blocks));
        let draws =
            loops.all.iter().map(|each| each.blocks.iter().any(|&id| starts_with_draw(&routine.blocks[id]))).collect();
        let carried = loops.all.iter().map(|each| {
            live.at(each.head).iter().copied().filter(|register| each.written.contains(register)).collect()
        });
        let (carried, state) = (carried.collect(), vec![OnceCell::new(); loops.all.len()]);
        Some(Plan { routine, live, loops, draws, carried, state, ranges: OnceCell::new() })
    }

    fn ranges(&self) -> Option<&Ranges> {
        self.ranges.get_or_init(|| Ranges::of(&self.routine, &self.live, true)).as_ref()
    }

    pub fn range(&self, block: BlockId, register: Register) -> Range {
        self.ranges().map_or(Range::ANY, |ranges| ranges.at(block, register, &self.live))
    }

    fn state(&self, position: usize) -> &FxHashSet<Register> {
        self.state[position].get_or_init(|| {
            let mut state: FxHashSet<Register> = self.carried[position].iter().copied().collect();
            for op in self.loops.all[position].blocks.iter().flat_map(|&id| &self.routine.blocks[id].ops) {
                if let Op::Move { to, .. } | Op::Binary { op: Binary::Add | Binary::Subtract, to, .. } = op {
                    let mut is_copy = false;
                    op.each_read(|register| is_copy |= state.contains(&register));
                    state.extend(is_copy.then_some(*to));
                }
            }
            state
        })
    }

    /// The loop that draws and starts at this block.
    pub fn drawing_loop(&self, block: BlockId) -> Option<usize> {
        self.loops.headed_by(block).filter(|&position| self.draws[position])
    }

    pub fn is_apart(&self, position: usize) -> bool {
        let this = &self.loops.all[position];
        if this.outer.is_some_and(|outer| self.state(outer).is_disjoint(&this.written)) {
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
        has_bystanders && self.ranges().is_some_and(starts_afresh)
    }

    /// The blocks, from `entry` on, that keep clear of the state of the loop around them, if solving them apart pays.
    pub fn stretch(&self, entry: BlockId) -> Option<Vec<BlockId>> {
        let around = self.loops.around(entry)?;
        let (state, around) = (self.state(around), &self.loops.all[around]);
        let is_clear = |&id: &BlockId| {
            let block = &self.routine.blocks[id];
            let mut is_clear = block.writes().all(|register| !state.contains(&register));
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

pub fn starts_with_draw(block: &Block) -> bool {
    block.ops.first().is_some_and(Op::is_draw)
}

fn split_at_draws(blocks: &[Block]) -> Vec<Block> {
    let mut split: Vec<Block> = Vec::new();
    let (mut firsts, mut lasts) = (Vec::new(), Vec::new());
    for block in blocks {
        firsts.push(split.len());
        let mut piece = Block::default();
        for op in &block.ops {
            if op.is_draw() {
                piece.exit = Exit::Jump(split.len() + 1);
                split.push(std::mem::take(&mut piece));
            }
            piece.ops.push(op.clone());
        }
        lasts.push(split.len());
        split.push(Block { exit: block.exit.clone(), ..piece });
    }
    lasts.into_iter().for_each(|last| split[last].exit.redirect(|next| firsts[next]));
    split
}
