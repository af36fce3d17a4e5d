//! One pass over a chain, state by state: what is at each state, and how it is sent on.

use crate::solve::basics::{Convergence, ROUNDOFF};
use crate::solve::chain::{Chain, Row, State};
use crate::solve::flow::leakage::Leakage;

pub struct StatePass<'a> {
    pub chain: &'a Chain,
    /// The share of what is at a state that goes along each transition: its chance, less any chance of a reset.
    pub shares: &'a [f64],
    pub resets: Option<&'a [f64]>,
    /// For each state, what has flowed into it, and once it is passed, all that has visited it.
    pub amounts: Vec<f64>,
    pub leakage: Leakage,
    pub convergence: Convergence,
}

impl StatePass<'_> {
    /// The share of what is at a state that does not come straight back. A round that changes nothing only repeats,
    /// so the visits are the inflow over this. It is a sum, never 1 less the chance of staying.
    #[inline]
    pub fn leaving(&self, row: &Row) -> f64 {
        let reset_in_place = |resets: &[f64]| {
            let transitions = self.chain.offsets(row).iter().zip(&resets[row.chances()]);
            transitions.filter(|(offset, _)| **offset == 0).map(|(_, reset)| reset).sum()
        };
        row.leaving + self.resets.map_or(0.0, reset_in_place)
    }

    pub fn get_stuck(&mut self, state: State) {
        self.leakage.stalemate.get_or_insert_default().add(std::mem::take(&mut self.amounts[state as usize]));
    }

    /// Sends `visits` along those of a state's transitions whose target `is_wanted`.
    #[inline]
    pub fn push(&mut self, state: State, visits: f64, is_wanted: impl Fn(usize) -> bool) {
        let mut sums = 0.0;
        for (next, share) in self.chain.transitions(state, self.shares).filter(|(next, _)| is_wanted(*next)) {
            let amount = &mut self.amounts[next];
            *amount += visits * share;
            sums += *amount;
        }
        self.leakage.absolute_error += ROUNDOFF * sums;
    }
}

/// Where a state's share goes: calls `inside` for each transition to another member, and gives all that goes elsewhere.
#[inline]
pub fn split_transitions(
    pass: &StatePass,
    position: impl Fn(usize) -> Option<usize>,
    state: State,
    mut inside: impl FnMut(usize, f64),
) -> f64 {
    let (chain, row) = (pass.chain, pass.chain.row(state));
    let mut elsewhere = chain.branchings[row.branching as usize].absorbed;
    for (next, share) in chain.transitions(state, pass.shares) {
        match position(next) {
            None => elsewhere += share,
            Some(_) if next == state as usize => {}
            Some(position) => inside(position, share),
        }
    }
    elsewhere + pass.resets.map_or(0.0, |resets| resets[row.chances()].iter().sum())
}
