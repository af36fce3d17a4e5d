//! Decides whether passing lines pays, and if so sorts them into strongly connected components.

use std::ops::Range;

use super::lines::{Component, OrderedLines, Run};
use crate::solve::basics::{Meter, Solved};
use crate::solve::chain::{Chain, ComponentOrder, Grid, GridLine, Row, State};
use crate::solve::explore::Reachable;
use crate::solve::flow::dense::MOST_DENSE;

/// Lines pay only if runs have this many states on average, and no more than this many cells for each.
const FEWEST_IN_A_RUN: usize = 3;
const MOST_CELLS_FOR_A_STATE: usize = 12;

impl OrderedLines {
    /// `None` where it would not pay, or there may be a stalemate.
    pub fn of(
        chain: &Chain,
        grid: &Grid,
        reachable: &Reachable,
        states: usize,
        meter: &mut Meter,
    ) -> Solved<Option<OrderedLines>> {
        if states < FEWEST_IN_A_RUN * chain.rows.len() {
            return Ok(None);
        }
        let mut lines = vec![GridLine::default(); grid.lines];
        let runs = reachable.runs.iter().zip(&chain.rows).filter_map(|(cells, &row)| {
            let cells = reachable.states.trimmed(cells)?;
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
            graph.rows.push(Row { first_offset, transitions: graph.offsets.len() as u32 - first_offset, ..own[0].row });
        }
        first_runs.push(passed);

        let mut lines = OrderedLines {
            runs,
            lines,
            first_runs,
            targets,
            order: ComponentOrder::of(&graph),
            components: Vec::new(),
        };
        let (mut cycles, mut end) = (lines.order.cycles.clone(), lines.order.states.len() as u32);
        let mut can_leave = None;
        while end > 0 {
            let positions = cycles.pop_if(|cycle| cycle.end == end).unwrap_or(end - 1..end);
            end = positions.start;
            let is_ascending = lines.direction(chain, &positions);
            let sweep_order = if is_ascending.is_none() { lines.sweep_order(chain, &positions) } else { Vec::new() };
            meter.work(500 * sweep_order.len())?;
            let component = Component { positions, is_ascending, sweep_order };
            if component.is_ascending.is_none()
                && !lines.has_way_out(chain, &component, reachable, &mut can_leave, meter)?
            {
                return Ok(None);
            }
            lines.components.push(component);
        }
        Ok(Some(lines))
    }

    fn direction(&self, chain: &Chain, positions: &Range<u32>) -> Option<bool> {
        if positions.len() > MOST_DENSE {
            return None;
        }
        let transitions = self.runs_in(positions).flat_map(|run| self.transitions(chain, run, positions));
        let ends = transitions
            .filter_map(|transition| transition.inside)
            .fold((0, 0), |ends, (_, by)| (by.min(ends.0), by.max(ends.1)));
        (ends.0 == 0 || ends.1 == 0).then_some(ends.0 == 0)
    }
}
