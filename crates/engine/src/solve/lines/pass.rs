//! One pass over the lines, which takes the probability and up to three loads at once.

use std::array::from_fn;
use std::ops::Range;

use super::lanes::{Lanes, Passage, large_part, quick_sum, send, widely};
use super::store::Store;
use super::sweep::Sweeper;
use super::{Group, Lines, Run};
use crate::solve::budget::{Meter, Solved};
use crate::solve::chain::{Chain, LEAST, START, State};
use crate::solve::flow::Losses;
use crate::solve::table::End;
use crate::solve::tabulate::{Carried, Load, Route, collect};
use crate::solve::weight::{Sum, ULP};

pub struct Pass<'a, const N: usize> {
    pub lines: &'a Lines,
    pub chain: &'a Chain,
    /// The first stands for the probability itself.
    pub loads: [Load<'a>; N],
    /// As the chain's `chances`.
    pub passages: Vec<Passage<N>>,
    /// For each cell, what has flowed into it, and once its group is passed, all that has visited it.
    pub store: Store<'a, N>,
    pub losses: Losses,
    /// What was still going round when sweeping stopped.
    pub unsettled: Lanes<N>,
    pub sweeper: Sweeper,
    /// For each of the moves, what has visited its states.
    totals: Vec<Option<[Sum; N]>>,
    moving: Vec<Lanes<N>>,
}

impl Route for Lines {
    fn carry(&mut self, chain: &Chain, loads: &[Load], meter: &mut Meter) -> Solved<Carried> {
        let mut carry = |loads: &[Load]| match loads.len() {
            0 => Pass::<1>::carry(self, chain, loads, meter),
            1 => Pass::<2>::carry(self, chain, loads, meter),
            _ => Pass::<4>::carry(self, chain, loads, meter),
        };
        let mut bundles = loads.chunks(3);
        let mut carried = carry(bundles.next().unwrap_or_default())?;
        for bundle in bundles {
            let more = carry(bundle)?;
            carried.loads.extend(more.loads);
            carried.losses.drift = carried.losses.drift.max(more.losses.drift);
        }
        Ok(carried)
    }
}

impl<'a, const N: usize> Pass<'a, N> {
    fn carry(lines: &'a Lines, chain: &'a Chain, own: &[Load<'a>], meter: &mut Meter) -> Solved<Carried> {
        let probability = Load { start: 1.0, ..Load::default() };
        let loads: [Load; N] =
            from_fn(|at| at.checked_sub(1).map_or(probability, |at| own.get(at).copied().unwrap_or_default()));
        let passage = |entry| Passage {
            share: loads.map(|load| load.share(chain, entry)),
            added: loads.map(|load| load.added.get(entry).copied().unwrap_or(0.0)),
        };
        meter.work(4 * N * chain.chances.len() + 5 * lines.runs.len())?;
        let mut pass = Pass {
            lines,
            chain,
            loads,
            passages: (0..chain.chances.len()).map(passage).collect(),
            store: Store::new(&lines.lines),
            losses: Losses::default(),
            unsettled: [0.0; N],
            totals: vec![None; chain.moves.len()],
            sweeper: Sweeper::default(),
            moving: Vec::new(),
        };
        lines.runs.iter().for_each(|run| pass.totals[run.row.moves as usize] = Some([Sum::default(); N]));
        let start = pass.store.place(0, START);
        pass.store.cells[start] = loads.map(|load| load.start);
        let mut bytes = 0;
        let passed = lines.groups.iter().try_for_each(|group| {
            pass.through(group, meter)?;
            // The chain has paid for the probability's lane.
            let more = 8 * (N - 1) * pass.store.cells.len() - bytes;
            meter.take(more).map(|()| bytes += more)
        });
        meter.give_back(bytes);
        passed.map(|()| pass.finish(own.len()))
    }

    fn through(&mut self, group: &Group, meter: &mut Meter) -> Solved<()> {
        let members = self.lines.order.members(&group.positions);
        if !members.iter().any(|&line| self.store.is_open(line)) {
            return Ok(());
        }
        match group.goes_deeper {
            Some(goes_deeper) => self.pass_in_step(group, goes_deeper, meter)?,
            None => self.sweep(group, meter)?,
        }
        widely(
            #[inline(always)]
            || self.leave(group, meter),
        )?;
        members.iter().for_each(|&line| self.store.close(line));
        Ok(())
    }

    /// Where a run's cells are in the store.
    #[inline(always)]
    pub fn places(&mut self, run: &Run) -> Range<usize> {
        let first = self.store.place(run.line, run.cells.start as State);
        first..first + run.cells.len()
    }

    /// For each lane, the share of what is at a cell that a reset takes, on the edges whose offsets are chosen.
    pub fn resets(&self, run: &Run, is_chosen: impl Fn(u32) -> bool) -> Lanes<N> {
        self.loads.map(|load| {
            let resets =
                load.resets.get(run.row.chances()).unwrap_or_default().iter().zip(self.chain.offsets(&run.row));
            resets.filter(|(_, offset)| is_chosen(**offset)).map(|(reset, _)| reset).sum()
        })
    }

    /// Counts a group's visits, and sends them on to the lines after it.
    #[inline(always)]
    fn leave(&mut self, group: &Group, meter: &mut Meter) -> Solved<()> {
        let (lines, chain) = (self.lines, self.chain);
        for run in lines.runs_in(&group.positions) {
            let places = self.places(run);
            let used = large_part(&self.store.cells[places.clone()], LEAST);
            meter.work(20 + run.cells.len() / 2 + run.row.edges as usize * (5 + used.len() * (N + 1) / 4))?;
            if used.is_empty() {
                continue;
            }
            let first = (run.cells.start + used.start) as State;
            self.moving.clear();
            self.moving.extend_from_slice(&self.store.cells[places][used]);
            let totals = self.totals[run.row.moves as usize].get_or_insert([Sum::default(); N]);
            if chain.moves[run.row.moves as usize].ends > 0 {
                self.moving.iter().for_each(|cell| totals.iter_mut().zip(cell).for_each(|(sum, lane)| sum.add(*lane)));
            } else if N > 1 {
                totals[0].add(quick_sum(&self.moving));
            }
            for edge in lines.edges(chain, run, &group.positions).filter(|edge| edge.inside.is_none()) {
                let next = self.store.place(edge.line, first.wrapping_add(edge.offset));
                self.losses.slack +=
                    ULP * send(&mut self.store.cells[next..], &self.moving, &self.passages[edge.entry]);
            }
        }
        Ok(())
    }

    fn finish(self, loads: usize) -> Carried {
        let lane = |at: usize| self.totals.iter().map(move |totals| totals.map(|totals| totals[at]));
        let unsettled = self.chain.ends.all.iter().position(|end| *end == End::Unsettled);
        let loads = (1..=loads).map(|at| {
            let mut ends = Vec::new();
            collect(self.chain, lane(at), |entry| self.passages[entry].share[at], &mut ends);
            unsettled.into_iter().for_each(|end| ends[end].get_or_insert_default().add(self.unsettled[at]));
            ends
        });
        // A load has the roundings of the probability that it gains with, its own, and those of the gain.
        let drift = self.losses.drift * if N == 1 { 1.0 } else { 3.0 };
        let losses = Losses { drift, unsettled: self.unsettled[0], ..self.losses };
        Carried { visits: lane(0).collect(), loads: loads.collect(), losses }
    }
}
