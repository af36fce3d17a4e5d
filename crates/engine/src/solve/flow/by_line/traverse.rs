//! Passes the components of lines one after another, with the probability and up to three quantities at once.

use std::array::from_fn;

use super::lanes::{Transfer, large_part, quick_sum, send, with_wide_vectors};
use super::lines::{Component, OrderedLines};
use super::pass::LinePass;
use super::store::LineStore;
use super::sweeper::LaneSweeper;
use crate::solve::basics::{Convergence, Meter, ROUNDOFF, Solved, Sum, UNDERFLOW};
use crate::solve::chain::{Chain, START, State};
use crate::solve::flow::leakage::Leakage;
use crate::solve::flow::traversal::{Passed, Quantity, Traversal, add_to_sinks};

impl Traversal for OrderedLines {
    fn pass_all(
        &mut self,
        chain: &Chain,
        quantities: &[Quantity],
        convergence: Convergence,
        meter: &mut Meter,
    ) -> Solved<Passed> {
        let mut pass_all = |quantities: &[Quantity]| match quantities.len() {
            0 => LinePass::<1>::pass_all(self, chain, quantities, convergence, meter),
            1 => LinePass::<2>::pass_all(self, chain, quantities, convergence, meter),
            _ => LinePass::<4>::pass_all(self, chain, quantities, convergence, meter),
        };
        let mut bundles = quantities.chunks(3);
        let mut passed = pass_all(bundles.next().unwrap_or_default())?;
        for bundle in bundles {
            let more = pass_all(bundle)?;
            passed.quantities.extend(more.quantities);
            passed.left.extend(more.left);
            passed.leakage.relative_error = passed.leakage.relative_error.max(more.leakage.relative_error);
        }
        Ok(passed)
    }
}

impl<'a, const N: usize> LinePass<'a, N> {
    fn pass_all(
        lines: &'a OrderedLines,
        chain: &'a Chain,
        own: &[Quantity<'a>],
        convergence: Convergence,
        meter: &mut Meter,
    ) -> Solved<Passed> {
        let quantities: [Quantity; N] = from_fn(|at| {
            at.checked_sub(1).map_or(Quantity::PROBABILITY, |at| own.get(at).copied().unwrap_or_default())
        });
        let transfer = |entry| Transfer {
            share: quantities.map(|quantity| quantity.share(chain, entry)),
            added: quantities.map(|quantity| quantity.added.get(entry).copied().unwrap_or(0.0)),
        };
        meter.work(4 * N * chain.chances.len() + 5 * lines.runs.len())?;
        let mut pass = LinePass {
            lines,
            chain,
            quantities,
            transfers: (0..chain.chances.len()).map(transfer).collect(),
            store: LineStore::new(&lines.lines),
            leakage: Leakage::default(),
            unconverged: [0.0; N],
            convergence,
            totals: vec![None; chain.branchings.len()],
            sweeper: LaneSweeper::default(),
            moving: Vec::new(),
        };
        lines.runs.iter().for_each(|run| pass.totals[run.row.branching as usize] = Some([Sum::default(); N]));
        let start = pass.store.place(0, START);
        pass.store.cells[start] = quantities.map(|quantity| quantity.start);
        let mut bytes = 0;
        let passed = lines.components.iter().try_for_each(|component| {
            pass.through(component, meter)?;
            // The chain has paid for the probability's lane.
            let more = 8 * (N - 1) * pass.store.cells.len() - bytes;
            meter.take(more).map(|()| bytes += more)
        });
        meter.give_back(bytes);
        passed.map(|()| pass.finish(own.len()))
    }

    fn through(&mut self, component: &Component, meter: &mut Meter) -> Solved<()> {
        let members = self.lines.order.members(&component.positions);
        if !members.iter().any(|&line| self.store.is_open(line)) {
            return Ok(());
        }
        match component.is_ascending {
            Some(is_ascending) => self.pass_in_lockstep(component, is_ascending, meter)?,
            None => self.sweep(component, meter)?,
        }
        with_wide_vectors(
            #[inline(always)]
            || self.leave(component, meter),
        )?;
        members.iter().for_each(|&line| self.store.close(line));
        Ok(())
    }

    /// Counts a component's visits, and sends them on to the lines after it.
    #[inline(always)]
    fn leave(&mut self, component: &Component, meter: &mut Meter) -> Solved<()> {
        let (lines, chain) = (self.lines, self.chain);
        for run in lines.runs_in(&component.positions) {
            let places = self.places(run);
            let used = large_part(&self.store.cells[places.clone()], UNDERFLOW);
            meter.work(20 + run.cells.len() / 2 + run.row.transitions as usize * (5 + used.len() * (N + 1) / 4))?;
            if used.is_empty() {
                continue;
            }
            let first = (run.cells.start + used.start) as State;
            self.moving.clear();
            self.moving.extend_from_slice(&self.store.cells[places][used]);
            let totals = self.totals[run.row.branching as usize].get_or_insert([Sum::default(); N]);
            if chain.branchings[run.row.branching as usize].sinks > 0 {
                self.moving.iter().for_each(|cell| totals.iter_mut().zip(cell).for_each(|(sum, lane)| sum.add(*lane)));
            } else if N > 1 {
                totals[0].add(quick_sum(&self.moving));
            }
            for transition in
                lines.transitions(chain, run, &component.positions).filter(|transition| transition.inside.is_none())
            {
                let next = self.store.place(transition.line, first.wrapping_add(transition.offset));
                self.leakage.absolute_error +=
                    ROUNDOFF * send(&mut self.store.cells[next..], &self.moving, &self.transfers[transition.entry]);
            }
        }
        Ok(())
    }

    fn finish(self, quantities: usize) -> Passed {
        let lane = |at: usize| self.totals.iter().map(move |totals| totals.map(|totals| totals[at]));
        let left = self.unconverged[1..][..quantities].to_vec();
        let quantities = (1..=quantities).map(|at| {
            let mut sinks = Vec::new();
            add_to_sinks(self.chain, lane(at), |entry| self.transfers[entry].share[at], &mut sinks);
            sinks
        });
        // A quantity has the roundings of the probability that it gains with, its own, and those of the gain.
        let relative_error = self.leakage.relative_error * if N == 1 { 1.0 } else { 3.0 };
        let leakage = Leakage { relative_error, unconverged: self.unconverged[0], ..self.leakage };
        Passed { visits: lane(0).collect(), quantities: quantities.collect(), left, leakage }
    }
}
