//! Sweeps one lane of a component until it is empty, run by run. Only the part of a run that holds anything is touched.

use std::ops::Range;

use super::lanes::{Transfer, large_part, quick_sum, send, with_wide_vectors};
use crate::solve::basics::{Convergence, Meter, ROUNDOFF, Solved, Stop, UNDERFLOW};
use crate::solve::flow::leakage::Leakage;
use crate::solve::flow::traversal::FIRST_SWEEPS;

pub struct SweptRun {
    /// As in the store.
    pub cells: Range<usize>,
    /// The visits for a unit of inflow.
    pub repeats: f64,
    /// Among the sweeper's transitions: those that lead further along the run itself, and the others within the
    /// component.
    pub along: Range<usize>,
    pub across: Range<usize>,
}

/// Sweeps one lane.
#[derive(Default)]
pub struct LaneSweeper {
    pub runs: Vec<SweptRun>,
    /// How far each leads in the store, and its share.
    pub transitions: Vec<(u32, f64)>,
    /// What is still to be moved, for each cell of the store.
    pub amounts: Vec<[f64; 1]>,
    /// For each cell of each run.
    pub visits: Vec<[f64; 1]>,
    pub moving: Vec<[f64; 1]>,
}

pub fn only(share: f64) -> Transfer<1> {
    Transfer { share: [share], added: [0.0] }
}

impl LaneSweeper {
    pub fn empty(
        &mut self,
        inflow: f64,
        convergence: Convergence,
        most_sweeps: usize,
        leakage: &mut Leakage,
        meter: &mut Meter,
    ) -> Solved<()> {
        let too_little = (inflow * convergence.0 / self.visits.len() as f64).max(UNDERFLOW);
        // A cycle that drains slowly leaves half of the work for the traversal by state.
        let kept = meter.work_left / 2;
        let effort = convergence.effort();
        for sweeps in 0..most_sweeps * effort {
            let (moved, work) = with_wide_vectors(
                #[inline(always)]
                || self.sweep(too_little, leakage),
            );
            meter.work(work.div_ceil(effort))?;
            // A sink gets the visits times its chance, so each addition to them may be off by a rounding of that.
            leakage.absolute_error += 3.0 * ROUNDOFF * moved + moved.min(ROUNDOFF * inflow);
            if moved <= inflow * convergence.0 {
                return Ok(());
            } else if sweeps >= FIRST_SWEEPS * effort && meter.work_left < kept {
                break;
            }
        }
        Err(Stop::SlowCycle(self.visits.len()))
    }

    /// An amount that is too little stays where it is. Gives how much it moved, and the work.
    #[inline(always)]
    fn sweep(&mut self, too_little: f64, leakage: &mut Leakage) -> (f64, usize) {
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
                let (along, mut end) = (&self.transitions[run.along.clone()], first + used.len());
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
            for &(offset, share) in &self.transitions[run.across.clone()] {
                sums += send(&mut amounts[(first as u32).wrapping_add(offset) as usize..], &self.moving, &only(share));
            }
            send(&mut visits[used.start..], &self.moving, &only(1.0));
            moved += quick_sum(&self.moving) / run.repeats;
            roundings += run.across.len() + 4;
            work += (run.across.len() + 3) * (4 + self.moving.len() / 3);
        }
        leakage.absolute_error += ROUNDOFF * sums;
        leakage.relative_error += ROUNDOFF * roundings as f64;
        (moved, work)
    }
}
