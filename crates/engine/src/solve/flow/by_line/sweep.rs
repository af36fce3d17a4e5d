//! Passes a component of lines by sweeping it, which is Gauss-Seidel iteration a run at a time.
//!
//! The lanes are swept one after another, since the speed here is that of the processor's cache.

use std::ops::Range;

use super::lanes::{Transfer, quick_sum, send};
use super::lines::{Component, Run, most_sweeps};
use super::pass::LinePass;
use super::sweeper::{LaneSweeper, SweptRun, only};
use crate::solve::basics::{Meter, ROUNDOFF, Solved, UNDERFLOW};
use crate::solve::chain::State;
use crate::solve::flow::leakage::Leakage;

impl<const N: usize> LinePass<'_, N> {
    pub(super) fn sweep(&mut self, component: &Component, meter: &mut Meter) -> Solved<()> {
        let (runs, mut sweeper) = (self.lines.runs_to_sweep(component), std::mem::take(&mut self.sweeper));
        for lane in 0..N {
            self.fill(&mut sweeper, component, &runs, lane, meter)?;
            let inflow: f64 = sweeper.runs.iter().map(|run| quick_sum(&sweeper.amounts[run.cells.clone()])).sum();
            let mut leakage = Leakage::default();
            if inflow >= UNDERFLOW {
                sweeper.empty(
                    inflow,
                    self.quantities[lane].convergence(self.convergence),
                    most_sweeps(component),
                    &mut leakage,
                    meter,
                )?;
            }

            let (mut visits, mut by_visit, mut by_state) = (&sweeper.visits[..], 0.0, 0.0);
            for (run, SweptRun { cells, .. }) in runs.iter().zip(&sweeper.runs) {
                let own;
                (own, visits) = visits.split_at(cells.len());
                self.store.cells[cells.clone()].iter_mut().zip(own).for_each(|(cell, [visits])| cell[lane] = *visits);
                self.unconverged[lane] += quick_sum(&sweeper.amounts[cells.clone()]);
                let branching = &self.chain.branchings[run.row.branching as usize];
                by_visit += quick_sum(own) * branching.absolute_error;
                by_state += own.len() as f64 * (branching.relative_error + f64::from(branching.transitions) * ROUNDOFF);
            }
            leakage.add_cycle(inflow, by_visit, by_state, 0.0, 1);
            self.leakage.absolute_error += if lane == 0 { leakage.absolute_error } else { 0.0 };
            self.leakage.relative_error += leakage.relative_error;
        }
        self.sweeper = sweeper;
        Ok(())
    }

    /// Gives the sweeper a lane's transitions and inflow. A quantity's includes all that it gains from the visits,
    /// known by now.
    fn fill(
        &mut self,
        sweeper: &mut LaneSweeper,
        component: &Component,
        runs: &[&Run],
        lane: usize,
        meter: &mut Meter,
    ) -> Solved<()> {
        let places: Vec<Range<usize>> = runs.iter().map(|run| self.places(run)).collect();
        let LaneSweeper { runs: swept, transitions, amounts, visits, moving } = sweeper;
        amounts.resize(self.store.cells.len(), [0.0]);
        places.iter().flat_map(Range::clone).for_each(|cell| amounts[cell] = [self.store.cells[cell][lane]]);
        visits.clear();
        visits.resize(places.iter().map(Range::len).sum(), [0.0]);
        swept.clear();
        transitions.clear();
        for (run, cells) in runs.iter().zip(places) {
            meter.work(50 + 2 * cells.len() + run.row.transitions as usize * (10 + cells.len() / 3))?;
            moving.clear();
            moving.extend(self.store.cells[cells.clone()].iter().map(|cell| [cell[0]]));
            let first = transitions.len();
            for transition in self
                .lines
                .transitions(self.chain, run, &component.positions)
                .filter(|transition| transition.inside.is_some())
            {
                let next =
                    self.store.place(transition.line, (run.cells.start as State).wrapping_add(transition.offset));
                let Transfer { share, added } = self.transfers[transition.entry];
                transitions
                    .extend((transition.offset != 0).then(|| (next.wrapping_sub(cells.start) as u32, share[lane])));
                if added[lane] != 0.0 {
                    send(&mut amounts[next..], moving, &only(added[lane]));
                }
            }
            transitions[first..].sort_by_key(|(offset, _)| *offset);
            let along = first + transitions[first..].partition_point(|(offset, _)| (*offset as usize) < cells.len());
            let repeats = 1.0 / (run.row.leaving + self.resets(run, |offset| offset == 0)[lane]);
            swept.push(SweptRun { cells, repeats, along: first..along, across: along..transitions.len() });
        }
        Ok(())
    }
}
