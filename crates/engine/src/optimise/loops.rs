//! Finds a routine's loops, and what each of them changes.

use rustc_hash::FxHashSet;

use crate::routine::{Block, BlockId, Register};

pub struct Loop {
    pub head: BlockId,
    /// In ascending order, with the head and the blocks of inner loops.
    pub blocks: Vec<BlockId>,
    pub written: FxHashSet<Register>,
    pub outer: Option<usize>,
}

pub struct Loops {
    /// Outer loops come before those inside them.
    pub all: Vec<Loop>,
    /// For each block.
    pub innermost: Vec<Option<usize>>,
}

impl Loops {
    pub fn of(blocks: &[Block]) -> Loops {
        let predecessors = super::blocks::predecessors(blocks);
        let mut loops = Loops { all: Vec::new(), innermost: vec![None; blocks.len()] };
        for head in 0..blocks.len() {
            let mut open: Vec<BlockId> = predecessors[head].iter().copied().filter(|&before| before >= head).collect();
            if open.is_empty() {
                continue;
            }
            let this = Some(loops.all.len());
            let outer = std::mem::replace(&mut loops.innermost[head], this);
            let mut members = vec![head];
            while let Some(id) = open.pop() {
                if std::mem::replace(&mut loops.innermost[id], this) != this {
                    members.push(id);
                    open.extend(&predecessors[id]);
                }
            }
            members.sort_unstable();
            let written = members.iter().flat_map(|&id| blocks[id].writes()).collect();
            loops.all.push(Loop { head, blocks: members, written, outer });
        }
        loops
    }

    /// The loop that this block, or the inner loop that starts at it, is a step of.
    pub fn around(&self, block: BlockId) -> Option<usize> {
        self.headed_by(block).map_or(self.innermost[block], |own| self.all[own].outer)
    }

    /// The loop that starts at this block.
    pub fn headed_by(&self, block: BlockId) -> Option<usize> {
        self.innermost[block].filter(|&position| self.all[position].head == block)
    }
}

impl Loop {
    pub fn contains(&self, block: BlockId) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }
}
