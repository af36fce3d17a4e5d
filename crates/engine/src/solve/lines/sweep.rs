//! Sweeps a group of lines until it is empty, run by run. Only the part of a run that holds anything is touched.
//!
//! The lanes are swept one after another, since the speed here is that of the processor's cache.

use std::ops::Range;

use super::lanes::{Passage, large_part, quick_sum, send, widely};
use super::pass::Pass;
use super::{Group, Lines, Run};
use crate::solve::budget::{Meter, Solved, Stop};
use crate::solve::chain::{LEAST, State};
use crate::solve::cycles::{FIRST_SWEEPS, SETTLED};
use crate::solve::flow::Losses;
use crate::solve::weight::ULP;

struct Swept {
    /// As in the store.
    cells: Range<usize>,
    /// The visits for a unit of inflow.
    repeats: f64,
    /// Among the sweeper's edges: those that lead further along the run itself, and the others within the group.
    along: Range<usize>,
    across: Range<usize>,
}

/// Sweeps one lane.
#[derive(Default)]
pub struct Sweeper {
    runs: Vec<Swept>,
    /// How far each leads in the store, and its share.
    edges: Vec<(u32, f64)>,
    /// What is still to be moved, for each cell of the store.
    amounts: Vec<[f64; 1]>,
    /// For each cell of each run.
    visits: Vec<[f64; 1]>,
    moving: Vec<[f64; 1]>,
}

/// Past this many sweeps, eliminating the states is likely to be quicker. Its cost grows with the count of lines.
pub(super) fn most_sweeps(group: &Group) -> usize {
    100 + 2 * group.positions.len()
}

impl Lines {
    pub(super) fn sweeping_order(&self, group: &Group) -> Vec<&Run> {
        group.downstream.iter().flat_map(|&line| self.runs_of(line)).collect()
    }
}

fn only(share: f64) -> Passage<1> {
    Passage { share: [share], added: [0.0] }
}

impl<const N: usize> Pass<'_, N> {
    pub(super) fn sweep(&mut self, group: &Group, meter: &mut Meter) -> Solved<()> {
        let (runs, mut sweeper) = (self.lines.sweeping_order(group), std::mem::take(&mut self.sweeper));
        for lane in 0..N {
            self.fill(&mut sweeper, group, &runs, lane, meter)?;
            let inflow: f64 = sweeper.runs.iter().map(|run| quick_sum(&sweeper.amounts[run.cells.clone()])).sum();
            let mut losses = Losses::default();
            if inflow >= LEAST {
                sweeper.empty(inflow, most_sweeps(group), &mut losses, meter)?;
            }

            let (mut visits, mut by_visit, mut by_state) = (&sweeper.visits[..], 0.0, 0.0);
            for (run, Swept { cells, .. }) in runs.iter().zip(&sweeper.runs) {
                let own;
                (own, visits) = visits.split_at(cells.len());
                self.store.cells[cells.clone()].iter_mut().zip(own).for_each(|(cell, [visits])| cell[lane] = *visits);
                self.unsettled[lane] += quick_sum(&sweeper.amounts[cells.clone()]);
                let moves = &self.chain.moves[run.row.moves as usize];
                by_visit += quick_sum(own) * moves.slack;
                by_state += own.len() as f64 * (moves.drift + f64::from(moves.edges) * ULP);
            }
            losses.add_cycle(inflow, by_visit, by_state, 0.0, 1);
            self.losses.slack += if lane == 0 { losses.slack } else { 0.0 };
            self.losses.drift += losses.drift;
        }
        self.sweeper = sweeper;
        Ok(())
    }

    /// Gives the sweeper a lane's edges and inflow. A load's includes all that it gains from the visits, known by now.
    fn fill(
        &mut self,
        sweeper: &mut Sweeper,
        group: &Group,
        runs: &[&Run],
        lane: usize,
        meter: &mut Meter,
    ) -> Solved<()> {
        let places: Vec<Range<usize>> = runs.iter().map(|run| self.places(run)).collect();
        let Sweeper { runs: swept, edges, amounts, visits, moving } = sweeper;
        amounts.resize(self.store.cells.len(), [0.0]);
        places.iter().flat_map(Range::clone).for_each(|cell| amounts[cell] = [self.store.cells[cell][lane]]);
        visits.clear();
        visits.resize(places.iter().map(Range::len).sum(), [0.0]);
        swept.clear();
        edges.clear();
        for (run, cells) in runs.iter().zip(places) {
            meter.work(50 + 2 * cells.len() + run.row.edges as usize * (10 + cells.len() / 3))?;
            moving.clear();
            moving.extend(self.store.cells[cells.clone()].iter().map(|cell| [cell[0]]));
            let first = edges.len();
            for edge in self.lines.edges(self.chain, run, &group.positions).filter(|edge| edge.inside.is_some()) {
                let next = self.store.place(edge.line, (run.cells.start as State).wrapping_add(edge.offset));
                let Passage { share, added } = self.passages[edge.entry];
                edges.extend((edge.offset != 0).then(|| (next.wrapping_sub(cells.start) as u32, share[lane])));
                if added[lane] != 0.0 {
                    send(&mut amounts[next..], moving, &only(added[lane]));
                }
            }
            edges[first..].sort_by_key(|(offset, _)| *offset);
            let along = first + edges[first..].partition_point(|(offset, _)| (*offset as usize) < cells.len());
            let repeats = 1.0 / (run.row.leaves + self.resets(run, |offset| offset == 0)[lane]);
            swept.push(Swept { cells, repeats, along: first..along, across: along..edges.len() });
        }
        Ok(())
    }
}

impl Sweeper {
    fn empty(&mut self, inflow: f64, most_sweeps: usize, losses: &mut Losses, meter: &mut Meter) -> Solved<()> {
        let too_little = (inflow * SETTLED / self.visits.len() as f64).max(LEAST);
        // A cycle that drains slowly leaves half of the work for the other way through.
        let kept = meter.work_left / 2;
        for sweeps in 0..most_sweeps {
            let (moved, work) = widely(
                #[inline(always)]
                || self.sweep(too_little, losses),
            );
            meter.work(work)?;
            // An end gets the visits times its chance, so each addition to them may be off by a rounding of that.
            losses.slack += ULP * (3.0 * moved + inflow);
            if moved <= inflow * SETTLED {
                return Ok(());
            } else if sweeps >= FIRST_SWEEPS && meter.work_left < kept {
                break;
            }
        }
        Err(Stop::SlowCycle(self.visits.len()))
    }

    /// An amount that is too little stays where it is. Gives how much it moved, and the work.
    #[inline(always)]
    fn sweep(&mut self, too_little: f64, losses: &mut Losses) -> (f64, usize) {
        let (mut moved, mut sums, mut work, mut roundings) = (0.0, 0.0, 0, 0);
        let (amounts, mut all_visits) = (&mut self.amounts[..], &mut self.visits[..]);
        for run in &self.runs {
            let visits;
            (visits, all_visits) = all_visits.split_at_mut(run.cells.len());
            let used = large_part(&amounts[run.cells.clone()], too_little);
            work += 4 + run.cells.len() / 4;
            if used.is_empty() {
                continue;
            }
            let first = run.cells.start + used.start;
            let take = |[amount]: &mut [f64; 1]| {
                let taken = if amount.abs() >= too_little { *amount } else { 0.0 };
                *amount -= taken;
                [taken * run.repeats]
            };
            self.moving.clear();
            if run.along.is_empty() {
                self.moving.extend(amounts[first..][..used.len()].iter_mut().map(take));
            } else {
                // What moves along the run is taken on in the same sweep, as far as it goes.
                let (along, mut end) = (&self.edges[run.along.clone()], first + used.len());
                let furthest = along[along.len() - 1].0 as usize;
                for cell in first..run.cells.end {
                    let [taken] = take(&mut amounts[cell]);
                    self.moving.push([taken]);
                    if taken != 0.0 {
                        end = end.max(cell + furthest + 1);
                        sums += along.iter().fold(0.0, |sums, &(offset, share)| {
                            let [sum] = &mut amounts[cell + offset as usize];
                            *sum += taken * share;
                            sums + *sum
                        });
                    } else if cell >= end {
                        break;
                    }
                }
                roundings += self.moving.len() * (along.len() + 3);
                work += self.moving.len() * (along.len() + 4);
            }
            for &(offset, share) in &self.edges[run.across.clone()] {
                sums += send(&mut amounts[(first as u32).wrapping_add(offset) as usize..], &self.moving, &only(share));
            }
            send(&mut visits[used.start..], &self.moving, &only(1.0));
            moved += quick_sum(&self.moving) / run.repeats;
            roundings += run.across.len() + 4;
            work += (run.across.len() + 3) * (4 + self.moving.len() / 3);
        }
        losses.slack += ULP * sums;
        losses.drift += ULP * roundings as f64;
        (moved, work)
    }
}
