//! Passes a few lines side by side, one depth after another.
//!
//! The cells at one depth may lead to one another, as when both sides miss. For as long as no line changes its row,
//! that is the same small cycle, and it is solved once for all of those depths.

use std::array::from_fn;

use super::lanes::{Lanes, Passage, plus, quick_sum, widely};
use super::pass::Pass;
use super::{Group, Run};
use crate::solve::budget::{Meter, Solved};
use crate::solve::chain::{LEAST, State};
use crate::solve::small::{SMALL, Small};
use crate::solve::weight::ULP;

/// The runs that lie side by side over some depths.
#[derive(Default)]
struct Band<'l, const N: usize> {
    runs: Vec<&'l Run>,
    /// Where the first cell of each is in the store.
    firsts: [usize; SMALL],
    /// The edges that keep the depth: from which run, to which, and what they do.
    level: Vec<(usize, usize, Passage<N>)>,
    /// For each run, the share that leaves the depth.
    out: Vec<Lanes<N>>,
    /// From what flows into each cell of a depth to the visits of each.
    visits: Vec<Passage<N>>,
    /// The edges to other depths of the group, by how far they lead in the store: each run's, one after another.
    onward: Vec<(usize, Passage<N>)>,
    onward_ends: [usize; SMALL],
}

impl<const N: usize> Pass<'_, N> {
    pub(super) fn pass_in_step(&mut self, group: &Group, goes_deeper: bool, meter: &mut Meter) -> Solved<()> {
        let (lines, chain) = (self.lines, self.chain);
        let depths = lines.runs_in(&group.positions).map(|run| lines.depths(run));
        let mut cuts: Vec<i64> = depths.flat_map(|depths| [depths.start, depths.end]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let mut band = Band::default();
        for cut in 1..cuts.len() {
            let cut = if goes_deeper { cut } else { cuts.len() - cut };
            let (depth, length) = (cuts[cut - 1], (cuts[cut] - cuts[cut - 1]) as usize);
            // For each line of the group, its place among the runs at these depths, if it has one there.
            let mut places = [None; SMALL];
            band.runs.clear();
            for (place, &line) in places.iter_mut().zip(lines.order.members(&group.positions)) {
                let own = lines.runs_of(line);
                let run = own.get(own.partition_point(|run| lines.depths(run).end <= depth));
                let run = run.filter(|run| lines.depths(run).contains(&depth));
                *place = run.map(|_| band.runs.len());
                band.runs.extend(run);
            }
            band.sort_edges(self, group, depth, &places);
            let (count, edges) = (band.runs.len(), band.runs.iter().map(|run| run.row.edges as usize).sum::<usize>());
            meter
                .work(100 + 5 * edges + 4 * N * count.pow(3) + length * (4 + N + count * count + band.onward.len()))?;
            let rounding = band.solve(self)?.rounding(edges + count);

            // The usual counts get loops of their own, which are twice as quick.
            let cells = &mut self.store.cells[..];
            let (inflow, sums) = widely(
                #[inline(always)]
                || match count {
                    1 => band.pass(1, length, goes_deeper, cells),
                    2 => band.pass(2, length, goes_deeper, cells),
                    _ => band.pass(count, length, goes_deeper, cells),
                },
            );
            let (mut by_visit, mut by_state) = (0.0, 0.0);
            for (run, first) in band.runs.iter().zip(band.firsts) {
                let moves = &chain.moves[run.row.moves as usize];
                by_visit += quick_sum(&cells[first..][..length]) * moves.slack;
                by_state += moves.drift + f64::from(moves.edges) * ULP;
            }
            self.losses.add_cycle(inflow, by_visit, by_state, rounding, length);
            self.losses.slack += ULP * sums;
        }
        Ok(())
    }
}

impl<const N: usize> Band<'_, N> {
    fn sort_edges(&mut self, pass: &mut Pass<N>, group: &Group, depth: i64, places: &[Option<usize>]) {
        self.level.clear();
        self.out.clear();
        self.onward.clear();
        for (at, run) in self.runs.iter().enumerate() {
            let cell = (pass.lines.lines[run.line as usize].base + depth) as State;
            let (first, ending) = (pass.store.place(run.line, cell), pass.chain.moves[run.row.moves as usize].ending);
            let mut out = plus(pass.resets(run, |_| true), [ending; N]);
            for edge in pass.lines.edges(pass.chain, run, &group.positions) {
                let passage = pass.passages[edge.entry];
                match edge.inside.map(|(position, deeper)| (places[position], deeper)) {
                    Some((Some(other), 0)) => self.level.push((at, other, passage)),
                    None => out = plus(out, passage.share),
                    Some(_) => {
                        out = plus(out, passage.share);
                        let next = pass.store.place(edge.line, cell.wrapping_add(edge.offset));
                        self.onward.push((next.wrapping_sub(first), passage));
                    }
                }
            }
            self.out.push(out);
            (self.firsts[at], self.onward_ends[at]) = (first, self.onward.len());
        }
    }

    /// Works out the `visits`, and gives the probability's own cycle.
    fn solve(&mut self, pass: &Pass<N>) -> Solved<Small> {
        let count = self.runs.len();
        let cycle = |lane: usize| {
            let mut small = Small::of(count);
            small.out.iter_mut().zip(&self.out).for_each(|(own, out)| *own = out[lane]);
            self.level.iter().for_each(|&(from, to, passage)| small.shares[from][to] += passage.share[lane]);
            small.eliminate().map(|()| small)
        };
        let plain = cycle(0)?;
        let unit = |small: &Small, from: usize| small.visits(from_fn(|at| f64::from(at == from)));
        self.visits.clear();
        for from in 0..count {
            let visits = unit(&plain, from);
            self.visits.extend(visits[..count].iter().map(|visits| Passage { share: [*visits; N], ..Passage::NONE }));
        }
        for (lane, load) in pass.loads.iter().enumerate().skip(1) {
            let own = if load.resets.is_empty() { None } else { Some(cycle(lane)?) };
            for (from, visits) in self.visits.chunks_exact_mut(count.max(1)).enumerate() {
                if let Some(own) = &own {
                    visits.iter_mut().zip(unit(own, from)).for_each(|(visits, share)| visits.share[lane] = share);
                }
                let mut gains = [0.0; SMALL];
                self.level.iter().for_each(|&(at, to, passage)| gains[to] += visits[at].share[0] * passage.added[lane]);
                if gains != [0.0; SMALL] {
                    let added = own.as_ref().unwrap_or(&plain).visits(gains);
                    visits.iter_mut().zip(added).for_each(|(visits, added)| visits.added[lane] = added);
                }
            }
        }
        Ok(plain)
    }

    /// Gives all that flowed in, and the total of the sums that were made.
    #[inline(always)]
    fn pass(&self, count: usize, length: usize, goes_deeper: bool, cells: &mut [Lanes<N>]) -> (f64, f64) {
        let (mut all_inflow, mut all_sums, passages) = (0.0, 0.0, &self.visits[..count * count]);
        for depth in 0..length {
            let depth = if goes_deeper { depth } else { length - 1 - depth };
            let (mut inflow, mut size) = ([[0.0; N]; SMALL], 0.0);
            for at in 0..count {
                inflow[at] = cells[self.firsts[at] + depth];
                size += inflow[at][0];
            }
            if size < LEAST {
                self.firsts[..count].iter().for_each(|first| cells[first + depth] = [0.0; N]);
                continue;
            }
            let (mut sums, mut first_edge) = (0.0, 0);
            for at in 0..count {
                let from = |from: usize| passages[from * count + at].of(&inflow[from]);
                let (cell, visits) = (self.firsts[at] + depth, (1..count).map(from).fold(from(0), plus));
                cells[cell] = visits;
                for (offset, passage) in &self.onward[first_edge..self.onward_ends[at]] {
                    let sum = &mut cells[cell.wrapping_add(*offset)];
                    *sum = plus(*sum, passage.of(&visits));
                    sums += sum[0];
                }
                first_edge = self.onward_ends[at];
            }
            (all_inflow, all_sums) = (all_inflow + size, all_sums + sums);
        }
        (all_inflow, all_sums)
    }
}
