//! One pass over the lines: what is at each cell, and what has been counted so far.

use std::ops::Range;

use super::lanes::{Lanes, Transfer};
use super::lines::{OrderedLines, Run};
use super::store::LineStore;
use super::sweeper::LaneSweeper;
use crate::solve::basics::{Convergence, Sum};
use crate::solve::chain::{Chain, State};
use crate::solve::flow::leakage::Leakage;
use crate::solve::flow::traversal::Quantity;

pub struct LinePass<'a, const N: usize> {
    pub lines: &'a OrderedLines,
    pub chain: &'a Chain,
    /// The first stands for the probability itself.
    pub quantities: [Quantity<'a>; N],
    /// As the chain's `chances`.
    pub transfers: Vec<Transfer<N>>,
    /// For each cell, what has flowed into it, and once its component is passed, all that has visited it.
    pub store: LineStore<'a, N>,
    pub leakage: Leakage,
    /// What was still going round when sweeping stopped.
    pub unconverged: Lanes<N>,
    pub convergence: Convergence,
    pub sweeper: LaneSweeper,
    /// For each branching, what has visited its states.
    pub totals: Vec<Option<[Sum; N]>>,
    pub moving: Vec<Lanes<N>>,
}

impl<const N: usize> LinePass<'_, N> {
    /// Where a run's cells are in the store.
    #[inline(always)]
    pub fn places(&mut self, run: &Run) -> Range<usize> {
        let first = self.store.place(run.line, run.cells.start as State);
        first..first + run.cells.len()
    }

    /// For each lane, the share of what is at a cell that a reset takes, on the transitions whose offsets are chosen.
    pub fn resets(&self, run: &Run, is_chosen: impl Fn(u32) -> bool) -> Lanes<N> {
        self.quantities.map(|quantity| {
            let resets =
                quantity.resets.get(run.row.chances()).unwrap_or_default().iter().zip(self.chain.offsets(&run.row));
            resets.filter(|(_, offset)| is_chosen(**offset)).map(|(reset, _)| reset).sum()
        })
    }
}
