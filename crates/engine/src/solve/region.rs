//! A part of the routine that is solved by itself, and the points in it at which paths stop to be merged.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use tiltyard_lang::math::Word;

use super::Solver;
use super::budget::Solved;
use super::explore::Explorer;
use super::keys::Keys;
use super::machine::Machine;
use super::plan::{Plan, starts_with_draw};
use super::table::Table;
use super::walk::Walk;
use crate::routine::{BlockId, Register};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Whole,
    Loop,
    Stretch,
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
    /// Whether it is too late for more points to become nodes.
    pub is_frozen: bool,
    pub machine: Machine,
    pub walk: Walk,
    solved_inputs: Keys,
    tables: Vec<Rc<Table>>,
}

pub struct Point {
    pub block: BlockId,
    /// The registers that a path keeps here: those that are live and that the region writes.
    pub kept: Vec<Register>,
    pub action: Action,
    /// Whether the chain has its states here, so that a walk ends on arriving.
    pub is_node: bool,
    /// How many more times it may be considered for a node.
    pub tries: u8,
}

pub enum Action {
    /// The head of a loop.
    Pass,
    /// A draw or an inner loop that no path has reached yet.
    Undecided,
    Draw,
    Apart(Box<Region>),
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
            let (action, is_node) = match plan.loops.headed_by(block) {
                _ if members.binary_search(&block).is_err() => (Action::Leave, false),
                Some(position) if !plan.draws[position] => (Action::Pass, false),
                Some(position) if (shape == Shape::Loop && block == entry) || !plan.is_apart(position) => {
                    (Action::Pass, true)
                }
                Some(_) => (Action::Undecided, false),
                None if starts_with_draw(&blocks[block]) => (Action::Undecided, false),
                None => continue,
            };
            point_at[block] = Some(points.len() as u32);
            points.push(Point { block, kept: live_among(block, &written), action, is_node, tries: 3 });
        }
        Region {
            shape,
            entry,
            inputs: live_among(entry, &touched),
            walk: Walk::new(points.len()),
            points,
            point_at,
            is_frozen: false,
            machine: Machine::new(plan.routine.registers),
            solved_inputs: Keys::default(),
            tables: Vec::new(),
        }
    }

    /// Settles what happens at a point, the first time that a path gets there.
    pub fn decide(&mut self, solver: &mut Solver, point: usize) -> Solved<()> {
        let (plan, Point { block, action, .. }) = (solver.plan, &mut self.points[point]);
        if !matches!(action, Action::Undecided) {
            return Ok(());
        }
        let stretch = if self.shape == Shape::Stretch { None } else { plan.stretch(*block) };
        let apart = match (&stretch, plan.drawing_loop(*block)) {
            (Some(members), _) => Region::new(plan, Shape::Stretch, members),
            (None, Some(position)) => Region::new(plan, Shape::Loop, &plan.loops.all[position].blocks),
            (None, None) => {
                *action = Action::Draw;
                return Ok(());
            }
        };
        *action = Action::Apart(Box::new(apart));
        let size = 9 * plan.routine.registers + 8 * plan.routine.blocks.len() + 5000;
        solver.meter.work(size)?;
        solver.meter.take(size)
    }

    /// The ways out of the region for these inputs, worked out at most once.
    pub fn table(&mut self, solver: &mut Solver, inputs: &[Word]) -> Solved<Rc<Table>> {
        if let Some(known) = self.solved_inputs.find(inputs) {
            return Ok(self.tables[known].clone());
        }
        let table = Rc::new(self.solve(solver, inputs)?);
        solver.meter.take(100 + 8 * inputs.len() + table.ends.iter().map(|(end, _)| end.bytes()).sum::<usize>())?;
        self.solved_inputs.insert(inputs);
        self.tables.push(table.clone());
        Ok(table)
    }

    pub fn solve(&mut self, solver: &mut Solver, inputs: &[Word]) -> Solved<Table> {
        let first = self.walk_from_entry(solver, inputs)?;
        let mut table = match first.edges.is_empty() {
            true => Table { ends: first.ends, ..Table::default() },
            false => Explorer::new(self, solver).solve(first)?,
        };
        table.trim();
        Ok(table)
    }
}
