//! A grid's lines in order, with the runs on each and the transitions between them.

use std::ops::Range;

use crate::solve::chain::{Chain, ComponentOrder, GridLine, Row, State};

pub struct OrderedLines {
    /// In the order of their cells.
    pub(super) runs: Vec<Run>,
    pub(super) lines: Vec<GridLine>,
    /// For each line, where its runs start.
    pub(super) first_runs: Vec<u32>,
    /// For each of the chain's offsets, the line that it leads to.
    pub(super) targets: Vec<u32>,
    pub(super) order: ComponentOrder,
    /// From first to last.
    pub(super) components: Vec<Component>,
}

/// Neighbouring cells of one line that have the same row.
pub struct Run {
    pub(super) cells: Range<usize>,
    pub(super) row: Row,
    pub(super) line: u32,
}

/// Lines that lead back to one another, or one line alone.
pub struct Component {
    /// Among the order's states, which are lines.
    pub(super) positions: Range<u32>,
    /// Whether its transitions all raise the coordinate or all lower it, where they do not keep it.
    pub(super) is_ascending: Option<bool>,
    /// If not, its lines in the order in which to sweep them.
    pub(super) sweep_order: Vec<u32>,
}

pub struct LineTransition {
    pub(super) offset: u32,
    pub(super) line: u32,
    /// Among the chain's chances.
    pub(super) entry: usize,
    /// The position in the component of the line that it leads to, and how much it raises the coordinate.
    pub(super) inside: Option<(usize, i64)>,
}

impl OrderedLines {
    pub(super) fn runs_of(&self, line: State) -> &[Run] {
        &self.runs[self.first_runs[line as usize] as usize..self.first_runs[line as usize + 1] as usize]
    }

    pub(super) fn runs_in(&self, positions: &Range<u32>) -> impl Iterator<Item = &Run> {
        self.order.members(positions).iter().flat_map(|&line| self.runs_of(line))
    }

    pub(super) fn transitions(
        &self,
        chain: &Chain,
        run: &Run,
        positions: &Range<u32>,
    ) -> impl Iterator<Item = LineTransition> {
        let targets = &self.targets[run.row.first_offset as usize..];
        let base = |line: u32| self.lines[line as usize].base;
        chain.offsets(&run.row).iter().zip(run.row.chances()).zip(targets).map(move |((&offset, entry), &line)| {
            let position = self.order.position_in(positions, line as usize);
            let inside = position.map(|position| (position, i64::from(offset as i32) + base(run.line) - base(line)));
            LineTransition { offset, line, entry, inside }
        })
    }

    pub(super) fn coordinates(&self, run: &Run) -> Range<i64> {
        let base = self.lines[run.line as usize].base;
        run.cells.start as i64 - base..run.cells.end as i64 - base
    }

    pub(super) fn runs_to_sweep(&self, component: &Component) -> Vec<&Run> {
        component.sweep_order.iter().flat_map(|&line| self.runs_of(line)).collect()
    }
}

/// Past this many sweeps, eliminating the states is likely to be quicker. Its cost grows with the count of lines.
pub(super) fn most_sweeps(component: &Component) -> usize {
    100 + 2 * component.positions.len()
}
