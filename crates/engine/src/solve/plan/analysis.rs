//! What is known of a routine before any state is looked at. What is dear to find out is found on first use.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use tiltyard_lang::math::Binary;

use super::split::{concerns_players, split_at_draws, starts_with_draw};
use crate::intervals::Limits;
use crate::optimise::liveness::Liveness;
use crate::optimise::loops::Loops;
use crate::optimise::propagate::Ranges;
use crate::optimise::range::Range;
use crate::routine::{BlockId, Exit, Op, Register, Routine};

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
    loop_state: Vec<OnceCell<FxHashSet<Register>>>,
    ranges: OnceCell<Option<Ranges>>,
    limits: OnceCell<Limits>,
}

impl Plan {
    pub fn of(routine: &Routine) -> Option<Plan> {
        let routine = Routine { blocks: split_at_draws(&routine.blocks), ..routine.clone() };
        let (live, loops) = (Liveness::of(&routine).ok()?, Loops::of(&routine.blocks));
        let forks = |&id: &BlockId| starts_with_draw(&routine.blocks[id]) || concerns_players(&routine.blocks[id]);
        let draws = loops.all.iter().map(|each| each.blocks.iter().any(forks)).collect();
        let carried = loops.all.iter().map(|each| {
            live.at(each.head).iter().copied().filter(|register| each.written.contains(register)).collect()
        });
        let (carried, loop_state) = (carried.collect(), vec![OnceCell::new(); loops.all.len()]);
        Some(Plan {
            routine,
            live,
            loops,
            draws,
            carried,
            loop_state,
            ranges: OnceCell::new(),
            limits: OnceCell::new(),
        })
    }

    pub fn limits(&self) -> &Limits {
        // The plain routine has the same limits, and shows them better.
        let of_plain = || Limits::of(self.routine.plain.as_ref()?);
        self.limits.get_or_init(|| of_plain().unwrap_or_else(|| Limits::with(&self.routine, &self.live, &self.loops)))
    }

    pub(super) fn ranges(&self) -> Option<&Ranges> {
        self.ranges.get_or_init(|| Ranges::of(&self.routine, &self.live, true)).as_ref()
    }

    pub fn range(&self, block: BlockId, register: Register) -> Range {
        self.ranges().map_or(Range::ANY, |ranges| ranges.at(block, register, &self.live))
    }

    pub(super) fn loop_state(&self, position: usize) -> &FxHashSet<Register> {
        self.loop_state[position].get_or_init(|| {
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

    /// Whether a block in a loop only adds to the live registers, and then leads to a draw.
    pub fn prepares_draw(&self, block: BlockId) -> bool {
        let Exit::Jump(next) = self.routine.blocks[block].exit else { return false };
        let (before, after) = (self.live.at(block), self.live.at(next));
        self.loops.around(block).is_some()
            && self.routine.blocks[next].ops.first().is_some_and(Op::is_draw)
            && before.len() < after.len()
            && before.iter().all(|register| after.binary_search(register).is_ok())
    }

    /// The loop that draws and starts at this block.
    pub fn drawing_loop(&self, block: BlockId) -> Option<usize> {
        self.loops.headed_by(block).filter(|&position| self.draws[position])
    }
}
