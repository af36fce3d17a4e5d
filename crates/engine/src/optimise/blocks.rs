//! Tidies the graph of blocks, keeping them in running order.

use crate::routine::{Block, BlockId, Exit, Op, Routine, Slot};

/// Skips empty blocks, joins those that always follow one another, and drops those that nothing reaches. Says
/// whether any went.
pub fn tidy(routine: &mut Routine) -> bool {
    let blocks = &mut routine.blocks;
    let count = blocks.len();
    let mut leads_to: Vec<BlockId> = (0..count).collect();
    let mut is_head = vec![false; count];
    for (id, block) in blocks.iter_mut().enumerate().rev() {
        block.exit.successors().filter(|next| *next <= id).for_each(|head| is_head[head] = true);
        block.exit.redirect(|next| leads_to[next]);
        if let Exit::Branch { yes, no, .. } = block.exit
            && yes == no
        {
            block.exit = Exit::Jump(yes);
        }
        // A loop keeps its head, even an empty one, so that it has one way in.
        if let Exit::Jump(next) = block.exit
            && block.ops.is_empty()
            && !is_head[id]
        {
            leads_to[id] = next;
        }
    }

    let mut entrances = vec![0; count];
    entrances[0] = 1;
    for id in 0..count {
        if entrances[id] > 0 {
            blocks[id].exit.successors().for_each(|next| entrances[next] += 1);
        }
    }
    for id in 0..count {
        while let Exit::Jump(next) = blocks[id].exit {
            if entrances[id] == 0 || next <= id || entrances[next] != 1 {
                break;
            }
            let Block { ops, exit } = std::mem::take(&mut blocks[next]);
            blocks[id].ops.extend(ops);
            (blocks[id].exit, entrances[next]) = (exit, 0);
        }
    }

    let positions: Vec<BlockId> = entrances
        .iter()
        .scan(0, |kept, &entrances| Some(std::mem::replace(kept, *kept + usize::from(entrances > 0))))
        .collect();
    let mut entrances = entrances.into_iter();
    blocks.retain(|_| entrances.next() > Some(0));
    blocks.iter_mut().for_each(|block| block.exit.redirect(|next| positions[next]));
    blocks.len() < count
}

pub fn predecessors(blocks: &[Block]) -> Vec<Vec<BlockId>> {
    let mut predecessors = vec![Vec::new(); blocks.len()];
    for (id, block) in blocks.iter().enumerate() {
        block.exit.successors().for_each(|next| predecessors[next].push(id));
    }
    predecessors
}

/// Ends every block from which neither a `return` nor an error can be reached. That proves a stalemate even where
/// the states are endless, as when two fighters who cannot hurt each other count their rounds.
pub fn cut_off_endless(routine: &mut Routine) {
    let may_fail = |op: &Op| match op {
        Op::Draw { draw, a: Slot::Constant(a), b: Slot::Constant(b), .. } => !draw.is_valid(*a, *b),
        _ => op.site().is_some(),
    };
    let blocks = &mut routine.blocks;
    let mut ends: Vec<bool> =
        blocks.iter().map(|block| matches!(block.exit, Exit::Return(_)) || block.ops.iter().any(may_fail)).collect();
    let mut open: Vec<BlockId> = (0..blocks.len()).filter(|&id| ends[id]).collect();
    let predecessors = predecessors(blocks);
    while let Some(id) = open.pop() {
        open.extend(predecessors[id].iter().filter(|&&before| !std::mem::replace(&mut ends[before], true)));
    }
    blocks.iter_mut().zip(ends).filter(|(_, ends)| !ends).for_each(|(block, _)| *block = Block::default());
}

/// Sends a block straight on past an empty one, if it has just set the register that this one tests.
pub fn thread_jumps(routine: &mut Routine) {
    let blocks = &mut routine.blocks;
    let entrances = predecessors(blocks);
    for id in 0..blocks.len() {
        let Exit::Jump(next) = blocks[id].exit else { continue };
        let Block { ref ops, exit: Exit::Branch { mut test, yes, no } } = blocks[next] else { continue };
        for slot in [&mut test.a, &mut test.b] {
            let last = slot.register().and_then(|own| blocks[id].ops.iter().rfind(|op| op.writes().contains(&own)));
            if let Some(Op::Move { from: constant @ Slot::Constant(_), .. }) = last {
                *slot = *constant;
            }
        }
        // A loop keeps its head as its one way in.
        let is_head = entrances[next].iter().any(|&before| before >= next);
        if let Some(holds) = test.decided().filter(|_| ops.is_empty() && !is_head && yes > next && no > next) {
            blocks[id].exit = Exit::Jump(if holds { yes } else { no });
        }
    }
}
