//! Cuts blocks so that each draw starts one. Paths can then be merged before a draw by stopping at its block.

use crate::routine::{Block, Exit, Op};

/// A player's choice forks the paths just as a draw does, and here it counts as one.
fn forks(op: &Op) -> bool {
    op.is_draw() || matches!(op, Op::Pause { .. })
}

pub fn starts_with_draw(block: &Block) -> bool {
    block.ops.first().is_some_and(forks)
}

/// Whether the solver of best play must see what happens here, so that it may not be solved apart: a choice, or an
/// addition to the players' goal that a loop could repeat for ever.
pub fn concerns_players(block: &Block) -> bool {
    block.ops.iter().any(|op| matches!(op, Op::Pause { .. } | Op::Track { site: Some(_), .. }))
}

pub fn split_at_draws(blocks: &[Block]) -> Vec<Block> {
    let mut split: Vec<Block> = Vec::new();
    let (mut firsts, mut lasts) = (Vec::new(), Vec::new());
    for block in blocks {
        firsts.push(split.len());
        let mut piece = Block::default();
        for op in &block.ops {
            if forks(op) {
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
