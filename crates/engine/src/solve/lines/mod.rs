//! The quick way through a grid: a whole line of cells at a time.
//!
//! Only the lines are put in order, not the states. An edge from a run of cells to another line is then one loop over
//! neighbouring numbers. Lines that lead back to one another form a group, which is passed [`in_step`] if its inner
//! variable only ever moves one way, and by [`sweep`]ing if not.
//!
//! It gives up on a stalemate and on a cycle that drains slowly, which [`super::by_state`] deals with.

mod downstream;
mod in_step;
mod lanes;
mod pass;
mod store;
mod sweep;
mod way_out;

use std::ops::Range;

use super::budget::{Meter, Solved};
use super::chain::{Chain, Row, State};
use super::components::Order;
use super::grid::{Grid, Line};
use super::reach::Reach;
use super::small::SMALL;

/// Lines pay only if runs have this many states on average, and no more than this many cells for each.
const FEWEST_IN_A_RUN: usize = 3;
const MOST_CELLS_FOR_A_STATE: usize = 12;

pub struct Lines {
    /// In the order of their cells.
    runs: Vec<Run>,
    lines: Vec<Line>,
    /// For each line, where its runs start.
    first_runs: Vec<u32>,
    /// For each of the chain's offsets, the line that it leads to.
    targets: Vec<u32>,
    order: Order,
    /// From first to last.
    groups: Vec<Group>,
}

struct Run {
    cells: Range<usize>,
    row: Row,
    line: u32,
}

struct Group {
    /// Among the order's states, which are lines.
    positions: Range<u32>,
    /// Whether its edges all lead deeper or all shallower, where they do not keep the depth.
    goes_deeper: Option<bool>,
    /// If not, its lines in the order in which to sweep them.
    downstream: Vec<u32>,
}

struct Edge {
    offset: u32,
    line: u32,
    /// Among the chain's chances.
    entry: usize,
    /// The position in the group of the line that it leads to, and how much deeper it leads.
    inside: Option<(usize, i64)>,
}

impl Lines {
    /// `None` where it would not pay, or there may be a stalemate.
    pub fn of(chain: &Chain, grid: &Grid, reach: &Reach, states: usize, meter: &mut Meter) -> Solved<Option<Lines>> {
        if states < FEWEST_IN_A_RUN * chain.rows.len() {
            return Ok(None);
        }
        let mut lines = vec![Line::default(); grid.lines];
        let runs = reach.runs.iter().zip(&chain.rows).filter_map(|(cells, &row)| {
            let cells = reach.states.trimmed(cells)?;
            let (line, place) = grid.line(cells.start as State);
            lines[line as usize] = place;
            Some(Run { line, cells, row })
        });
        let mut runs: Vec<Run> = runs.collect();
        if runs.iter().map(|run| run.cells.len()).sum::<usize>() > MOST_CELLS_FOR_A_STATE * states {
            return Ok(None);
        }
        meter.work(60 * runs.len() + 15 * chain.offsets.len() + 5 * grid.lines)?;
        runs.sort_unstable_by_key(|run| run.cells.start);

        // The lines are ordered as the states of a chain of their own.
        let (mut targets, mut first_runs) = (vec![0; chain.offsets.len()], Vec::new());
        let mut graph = Chain { row_of: vec![0; grid.lines], ..Chain::default() };
        let (mut last_seen_from, mut passed) = (vec![u32::MAX; grid.lines], 0);
        for own in runs.chunk_by(|a, b| a.line == b.line) {
            let (line, first_offset) = (own[0].line, graph.offsets.len() as u32);
            first_runs.resize(line as usize + 1, passed);
            passed += own.len() as u32;
            for run in own {
                for (target, offset) in targets[run.row.first_offset as usize..].iter_mut().zip(chain.offsets(&run.row))
                {
                    *target = grid.line((run.cells.start as State).wrapping_add(*offset)).0;
                    if std::mem::replace(&mut last_seen_from[*target as usize], line) != line {
                        graph.offsets.push(target.wrapping_sub(line));
                    }
                }
            }
            graph.row_of[line as usize] = graph.rows.len() as u32;
            graph.rows.push(Row { first_offset, edges: graph.offsets.len() as u32 - first_offset, ..own[0].row });
        }
        first_runs.push(passed);

        let mut lines = Lines { runs, lines, first_runs, targets, order: Order::of(&graph), groups: Vec::new() };
        let (mut cycles, mut end) = (lines.order.groups.clone(), lines.order.states.len() as u32);
        let mut can_leave = None;
        while end > 0 {
            let positions = cycles.pop_if(|cycle| cycle.end == end).unwrap_or(end - 1..end);
            end = positions.start;
            let goes_deeper = lines.direction(chain, &positions);
            let downstream = if goes_deeper.is_none() { lines.downstream(chain, &positions) } else { Vec::new() };
            meter.work(500 * downstream.len())?;
            let group = Group { positions, goes_deeper, downstream };
            if group.goes_deeper.is_none() && !lines.has_way_out(chain, &group, reach, &mut can_leave, meter)? {
                return Ok(None);
            }
            lines.groups.push(group);
        }
        Ok(Some(lines))
    }

    fn runs_of(&self, line: State) -> &[Run] {
        &self.runs[self.first_runs[line as usize] as usize..self.first_runs[line as usize + 1] as usize]
    }

    fn runs_in(&self, positions: &Range<u32>) -> impl Iterator<Item = &Run> {
        self.order.members(positions).iter().flat_map(|&line| self.runs_of(line))
    }

    fn edges(&self, chain: &Chain, run: &Run, positions: &Range<u32>) -> impl Iterator<Item = Edge> {
        let targets = &self.targets[run.row.first_offset as usize..];
        let base = |line: u32| self.lines[line as usize].base;
        chain.offsets(&run.row).iter().zip(run.row.chances()).zip(targets).map(move |((&offset, entry), &line)| {
            let position = self.order.position_in(positions, line as usize);
            let inside = position.map(|position| (position, i64::from(offset as i32) + base(run.line) - base(line)));
            Edge { offset, line, entry, inside }
        })
    }

    fn depths(&self, run: &Run) -> Range<i64> {
        let base = self.lines[run.line as usize].base;
        run.cells.start as i64 - base..run.cells.end as i64 - base
    }

    fn direction(&self, chain: &Chain, positions: &Range<u32>) -> Option<bool> {
        if positions.len() > SMALL {
            return None;
        }
        let edges = self.runs_in(positions).flat_map(|run| self.edges(chain, run, positions));
        let ends = edges.filter_map(|edge| edge.inside).fold((0, 0), |ends, (_, by)| (by.min(ends.0), by.max(ends.1)));
        (ends.0 == 0 || ends.1 == 0).then_some(ends.0 == 0)
    }
}
