//! Reads the original of a copy in later blocks too. Each `let`, argument and result is a copy, which for a list is dear.

use rustc_hash::FxHashMap;

use super::liveness::Liveness;
use crate::routine::{BlockId, Op, Register, Routine, Slot};

/// A block, and one of its ops or its exit.
type Position = (BlockId, usize);

/// Blocks are in running order, so all that can come between a copy and its last use stands between them too.
pub fn forward(routine: &mut Routine, live: &Liveness) {
    let (mut writes, mut last_needed) =
        (vec![Vec::<Position>::new(); routine.registers], vec![(0, 0); routine.registers]);
    for (id, block) in routine.blocks.iter().enumerate() {
        for (at, op) in block.ops.iter().enumerate() {
            op.each_read(|register| last_needed[register as usize] = (id, at));
            op.writes().iter().for_each(|&register| writes[register as usize].push((id, at)));
        }
        let mut at_end = |register: Register| last_needed[register as usize] = (id, block.ops.len());
        block.exit.each_read(&mut at_end);
        block.exit.successors().flat_map(|next| live.at(next)).copied().for_each(at_end);
    }
    let mut originals: FxHashMap<Slot, Slot> = FxHashMap::default();
    for (id, block) in routine.blocks.iter_mut().enumerate() {
        for (at, op) in block.ops.iter_mut().enumerate() {
            op.each_operand(|slot| *slot = *originals.get(slot).unwrap_or(slot));
            let Op::Move { to, from: Slot::Register(from) } = *op else { continue };
            let changes = &writes[from as usize];
            let next_change = changes.get(changes.partition_point(|&write| write < (id, at)));
            let is_only_copy = writes[to as usize].len() == 1 && live.at(0).binary_search(&to).is_err();
            if is_only_copy && next_change.is_none_or(|&change| change >= last_needed[to as usize]) {
                originals.insert(Slot::Register(to), Slot::Register(from));
            }
        }
        block.exit.each_operand(|slot| *slot = *originals.get(slot).unwrap_or(slot));
    }
}
