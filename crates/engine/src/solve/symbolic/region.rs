//! A part of the routine that is solved by itself, and the points in it at which paths stop to be merged.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::executor::SymbolicExecutor;
use super::frontier::Frontier;
use crate::routine::{BlockId, Op, Register};
use crate::solve::basics::{Absorption, Interner, Meter, Solved};
use crate::solve::plan::{Plan, starts_with_draw};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Whole,
    Loop,
    Segment,
}

pub struct Region {
    pub shape: Shape,
    pub entry: BlockId,
    /// The registers whose values on entry matter to it.
    pub inputs: Vec<Register>,
    /// In the order of their blocks.
    pub points: Vec<Point>,
    /// For each block.
    pub point_at: Vec<Option<u32>>,
    /// Whether it is too late for more points to become locations.
    pub is_frozen: bool,
    pub executor: SymbolicExecutor,
    pub frontier: Frontier,
    /// The inputs that it has been solved for, and what came of each.
    pub(super) solved_inputs: Interner,
    pub(super) absorptions: Vec<Arc<Absorption>>,
}

/// A block at which paths may stop to be merged.
pub struct Point {
    pub block: BlockId,
    /// The registers that a path keeps here: those that are live and that the region writes.
    pub kept: Vec<Register>,
    pub action: Action,
    /// Whether the chain has its states here, so that a walk ends on arriving.
    pub is_location: bool,
    /// How many more times it may be considered for a location.
    pub tries: u8,
}

pub enum Action {
    /// The head of a loop, where a path goes straight on unless it is a location.
    GoOn,
    /// Where the operands of a draw are still to be worked out. States are narrower here than at the draw.
    Merge,
    /// A draw or an inner loop that no path has reached yet.
    Undecided,
    Draw,
    Apart(Box<Region>),
    /// A game's, which is always a location.
    Pause,
    /// The block is outside the region.
    Leave,
}

impl Region {
    pub fn whole(plan: &Plan) -> Region {
        Region::new(plan, Shape::Whole, &(0..plan.routine.blocks.len()).collect::<Vec<_>>())
    }

    /// `members` are in ascending order, and the first is the entry.
    fn new(plan: &Plan, shape: Shape, members: &[BlockId]) -> Region {
        let (blocks, entry) = (&plan.routine.blocks, members[0]);
        let written: FxHashSet<Register> = members.iter().flat_map(|&id| blocks[id].writes()).collect();
        let mut touched = written.clone();
        members.iter().for_each(|&id| blocks[id].each_read(|register| _ = touched.insert(register)));
        let live_among = |block: BlockId, among: &FxHashSet<Register>| {
            plan.live.at(block).iter().copied().filter(|register| among.contains(register)).collect()
        };

        let mut stops: Vec<BlockId> =
            members.iter().flat_map(|&id| blocks[id].exit.successors()).chain([entry]).collect();
        stops.sort_unstable();
        stops.dedup();
        let (mut points, mut point_at) = (Vec::new(), vec![None; blocks.len()]);
        for block in stops {
            let (action, is_location) = match plan.loops.headed_by(block) {
                _ if members.binary_search(&block).is_err() => (Action::Leave, false),
                Some(position) if !plan.draws[position] => (Action::GoOn, false),
                Some(position) if (shape == Shape::Loop && block == entry) || !plan.is_apart(position) => {
                    (Action::GoOn, true)
                }
                Some(_) => (Action::Undecided, false),
                None if matches!(blocks[block].ops.first(), Some(Op::Pause { .. })) => (Action::Pause, true),
                None if starts_with_draw(&blocks[block]) => (Action::Undecided, false),
                None if shape != Shape::Segment && plan.prepares_draw(block) => (Action::Merge, false),
                None => continue,
            };
            point_at[block] = Some(points.len() as u32);
            points.push(Point { block, kept: live_among(block, &written), action, is_location, tries: 3 });
        }
        Region {
            shape,
            entry,
            inputs: live_among(entry, &touched),
            frontier: Frontier::new(points.len()),
            points,
            point_at,
            is_frozen: false,
            executor: SymbolicExecutor::new(plan.routine.registers),
            solved_inputs: Interner::default(),
            absorptions: Vec::new(),
        }
    }

    /// Decides what happens at a point, the first time that a path gets there.
    pub fn decide(&mut self, plan: &Plan, meter: &mut Meter, point: usize) -> Solved<()> {
        let Point { block, action, .. } = &mut self.points[point];
        if !matches!(action, Action::Undecided) {
            return Ok(());
        }
        let segment = if self.shape == Shape::Segment { None } else { plan.segment(*block) };
        let apart = match (&segment, plan.drawing_loop(*block)) {
            (Some(members), _) => Region::new(plan, Shape::Segment, members),
            (None, Some(position)) => Region::new(plan, Shape::Loop, &plan.loops.all[position].blocks),
            (None, None) => {
                *action = Action::Draw;
                return Ok(());
            }
        };
        *action = Action::Apart(Box::new(apart));
        let size = 9 * plan.routine.registers + 8 * plan.routine.blocks.len() + 5000;
        meter.work(size)?;
        meter.take(size)
    }
}
