//! A routine with each op in a block of its own, so that a stretch can start and end anywhere.

use crate::optimise::liveness::Liveness;
use crate::optimise::loops::Loops;
use crate::routine::{Block, BlockId, Exit, Routine};

pub struct Spread {
    pub routine: Routine,
    pub live: Liveness,
    pub loops: Loops,
}

impl Spread {
    /// `None` if too many registers are live.
    pub fn of(routine: Routine) -> Option<Spread> {
        let routine = one_op_each(routine);
        Some(Spread { live: Liveness::of(&routine).ok()?, loops: Loops::of(&routine.blocks), routine })
    }
}

fn one_op_each(mut routine: Routine) -> Routine {
    let mut firsts: Vec<BlockId> = vec![0];
    routine.blocks.iter().for_each(|block| firsts.push(firsts[firsts.len() - 1] + block.ops.len() + 1));
    let mut blocks = Vec::new();
    for Block { ops, mut exit } in std::mem::take(&mut routine.blocks) {
        ops.into_iter().for_each(|op| blocks.push(Block { ops: vec![op], exit: Exit::Jump(blocks.len() + 1) }));
        exit.redirect(|next| firsts[next]);
        blocks.push(Block { ops: Vec::new(), exit });
    }
    Routine { blocks, ..routine }
}
