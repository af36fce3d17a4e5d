//! Passes a few lines side by side, one coordinate after another.
//!
//! The cells at one coordinate may lead to one another, as when both sides miss. For as long as no line changes its
//! row, that is the same small cycle, and it is solved once for all of those coordinates.

use std::array::from_fn;

use super::lanes::{Lanes, Transfer, plus, quick_sum, with_wide_vectors};
use super::lines::{Component, Run};
use super::pass::LinePass;
use crate::solve::basics::{Meter, ROUNDOFF, Solved, UNDERFLOW};
use crate::solve::chain::State;
use crate::solve::flow::dense::{DenseMatrix, MOST_DENSE};

/// The runs that lie side by side over some coordinates.
#[derive(Default)]
struct Band<'l, const N: usize> {
    runs: Vec<&'l Run>,
    /// Where the first cell of each is in the store.
    firsts: [usize; MOST_DENSE],
    /// The transitions that keep the coordinate: from which run, to which, and what they do.
    level: Vec<(usize, usize, Transfer<N>)>,
    /// For each run, the share that leaves the coordinate.
    out: Vec<Lanes<N>>,
    /// From what flows into each cell of a coordinate to the visits of each.
    visits: Vec<Transfer<N>>,
    /// The transitions to other coordinates of the component, by how far they lead in the store: each run's, one after
    /// another.
    onward: Vec<(usize, Transfer<N>)>,
    onward_ends: [usize; MOST_DENSE],
}

impl<const N: usize> LinePass<'_, N> {
    pub(super) fn pass_in_lockstep(
        &mut self,
        component: &Component,
        is_ascending: bool,
        meter: &mut Meter,
    ) -> Solved<()> {
        let (lines, chain) = (self.lines, self.chain);
        let coordinates = lines.runs_in(&component.positions).map(|run| lines.coordinates(run));
        let mut cuts: Vec<i64> = coordinates.flat_map(|coordinates| [coordinates.start, coordinates.end]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let mut band = Band::default();
        for cut in 1..cuts.len() {
            let cut = if is_ascending { cut } else { cuts.len() - cut };
            let (coordinate, length) = (cuts[cut - 1], (cuts[cut] - cuts[cut - 1]) as usize);
            // For each line of the component, its place among the runs at these coordinates, if it has one there.
            let mut places = [None; MOST_DENSE];
            band.runs.clear();
            for (place, &line) in places.iter_mut().zip(lines.order.members(&component.positions)) {
                let own = lines.runs_of(line);
                let run = own.get(own.partition_point(|run| lines.coordinates(run).end <= coordinate));
                let run = run.filter(|run| lines.coordinates(run).contains(&coordinate));
                *place = run.map(|_| band.runs.len());
                band.runs.extend(run);
            }
            band.sort_transitions(self, component, coordinate, &places);
            let (count, transitions) =
                (band.runs.len(), band.runs.iter().map(|run| run.row.transitions as usize).sum::<usize>());
            meter.work(
                100 + 5 * transitions + 4 * N * count.pow(3) + length * (4 + N + count * count + band.onward.len()),
            )?;
            let rounding = band.solve(self)?.rounding(transitions + count);

            // The usual counts get loops of their own, which are twice as quick.
            let cells = &mut self.store.cells[..];
            let (inflow, sums) = with_wide_vectors(
                #[inline(always)]
                || match count {
                    1 => band.pass(1, length, is_ascending, cells),
                    2 => band.pass(2, length, is_ascending, cells),
                    _ => band.pass(count, length, is_ascending, cells),
                },
            );
            let (mut by_visit, mut by_state) = (0.0, 0.0);
            for (run, first) in band.runs.iter().zip(band.firsts) {
                let branching = &chain.branchings[run.row.branching as usize];
                by_visit += quick_sum(&cells[first..][..length]) * branching.absolute_error;
                by_state += branching.relative_error + f64::from(branching.transitions) * ROUNDOFF;
            }
            self.leakage.add_cycle(inflow, by_visit, by_state, rounding, length);
            self.leakage.absolute_error += ROUNDOFF * sums;
        }
        Ok(())
    }
}

impl<const N: usize> Band<'_, N> {
    fn sort_transitions(
        &mut self,
        pass: &mut LinePass<N>,
        component: &Component,
        coordinate: i64,
        places: &[Option<usize>],
    ) {
        self.level.clear();
        self.out.clear();
        self.onward.clear();
        for (at, run) in self.runs.iter().enumerate() {
            let cell = (pass.lines.lines[run.line as usize].base + coordinate) as State;
            let (first, absorbed) =
                (pass.store.place(run.line, cell), pass.chain.branchings[run.row.branching as usize].absorbed);
            let mut out = plus(pass.resets(run, |_| true), [absorbed; N]);
            for transition in pass.lines.transitions(pass.chain, run, &component.positions) {
                let transfer = pass.transfers[transition.entry];
                match transition.inside.map(|(position, by)| (places[position], by)) {
                    Some((Some(other), 0)) => self.level.push((at, other, transfer)),
                    None => out = plus(out, transfer.share),
                    Some(_) => {
                        out = plus(out, transfer.share);
                        let next = pass.store.place(transition.line, cell.wrapping_add(transition.offset));
                        self.onward.push((next.wrapping_sub(first), transfer));
                    }
                }
            }
            self.out.push(out);
            (self.firsts[at], self.onward_ends[at]) = (first, self.onward.len());
        }
    }

    /// Works out the `visits`, and gives the probability's own cycle.
    fn solve(&mut self, pass: &LinePass<N>) -> Solved<DenseMatrix> {
        let count = self.runs.len();
        let cycle = |lane: usize| {
            let mut dense = DenseMatrix::of(count);
            dense.out.iter_mut().zip(&self.out).for_each(|(own, out)| *own = out[lane]);
            self.level.iter().for_each(|&(from, to, transfer)| dense.shares[from][to] += transfer.share[lane]);
            dense.eliminate().map(|()| dense)
        };
        let plain = cycle(0)?;
        let unit = |dense: &DenseMatrix, from: usize| dense.visits(from_fn(|at| f64::from(at == from)));
        self.visits.clear();
        for from in 0..count {
            let visits = unit(&plain, from);
            self.visits.extend(visits[..count].iter().map(|visits| Transfer { share: [*visits; N], ..Transfer::NONE }));
        }
        for (lane, quantity) in pass.quantities.iter().enumerate().skip(1) {
            let own = if quantity.resets.is_empty() { None } else { Some(cycle(lane)?) };
            for (from, visits) in self.visits.chunks_exact_mut(count.max(1)).enumerate() {
                if let Some(own) = &own {
                    visits.iter_mut().zip(unit(own, from)).for_each(|(visits, share)| visits.share[lane] = share);
                }
                let mut gains = [0.0; MOST_DENSE];
                self.level
                    .iter()
                    .for_each(|&(at, to, transfer)| gains[to] += visits[at].share[0] * transfer.added[lane]);
                if gains != [0.0; MOST_DENSE] {
                    let added = own.as_ref().unwrap_or(&plain).visits(gains);
                    visits.iter_mut().zip(added).for_each(|(visits, added)| visits.added[lane] = added);
                }
            }
        }
        Ok(plain)
    }

    /// Gives all that flowed in, and the total of the sums that were made.
    #[inline(always)]
    fn pass(&self, count: usize, length: usize, is_ascending: bool, cells: &mut [Lanes<N>]) -> (f64, f64) {
        let (mut all_inflow, mut all_sums, transfers) = (0.0, 0.0, &self.visits[..count * count]);
        for coordinate in 0..length {
            let coordinate = if is_ascending { coordinate } else { length - 1 - coordinate };
            let (mut inflow, mut size) = ([[0.0; N]; MOST_DENSE], 0.0);
            for at in 0..count {
                inflow[at] = cells[self.firsts[at] + coordinate];
                size += inflow[at][0];
            }
            if size < UNDERFLOW {
                self.firsts[..count].iter().for_each(|first| cells[first + coordinate] = [0.0; N]);
                continue;
            }
            let (mut sums, mut first_transition) = (0.0, 0);
            for at in 0..count {
                let from = |from: usize| transfers[from * count + at].of(&inflow[from]);
                let (cell, visits) = (self.firsts[at] + coordinate, (1..count).map(from).fold(from(0), plus));
                cells[cell] = visits;
                for (offset, transfer) in &self.onward[first_transition..self.onward_ends[at]] {
                    let sum = &mut cells[cell.wrapping_add(*offset)];
                    *sum = plus(*sum, transfer.of(&visits));
                    sums += sum[0];
                }
                first_transition = self.onward_ends[at];
            }
            (all_inflow, all_sums) = (all_inflow + size, all_sums + sums);
        }
        (all_inflow, all_sums)
    }
}
