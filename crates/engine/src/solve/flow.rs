//! One pass over a chain, state by state: what is at each state, and how it is sent on.

use super::chain::{Chain, Row, State};
use super::weight::{Sum, ULP};

pub struct Flow<'a> {
    pub chain: &'a Chain,
    /// The share of what is at a state that goes along each edge: its chance, less any chance of a reset.
    pub shares: &'a [f64],
    pub resets: Option<&'a [f64]>,
    /// For each state, what has flowed into it, and once it is passed, all that has visited it.
    pub amounts: Vec<f64>,
    pub losses: Losses,
}

#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub stalemate: Option<Sum>,
    pub unsettled: f64,
    /// As in [`super::weight::Weight`].
    pub slack: f64,
    pub drift: f64,
}

impl Losses {
    /// Allows for so many cycles alike, with this inflow between them. Errors in the chances either add up with each
    /// visit or, by the Markov chain tree theorem, once for each state of a cycle.
    pub fn add_cycle(&mut self, inflow: f64, by_visit: f64, by_state: f64, rounding: f64, cycles: usize) {
        self.slack += 2.0 * by_visit.min(inflow * by_state) + inflow * rounding;
        self.drift += (2.0 * by_state + 4.0 * rounding) * cycles as f64;
    }
}

impl Flow<'_> {
    /// The share of what is at a state that does not come straight back. A round that changes nothing only repeats,
    /// so the visits are the inflow over this. It is a sum, never 1 less the chance of staying.
    #[inline]
    pub fn leaves(&self, row: &Row) -> f64 {
        let reset_in_place = |resets: &[f64]| {
            let edges = self.chain.offsets(row).iter().zip(&resets[row.chances()]);
            edges.filter(|(offset, _)| **offset == 0).map(|(_, reset)| reset).sum()
        };
        row.leaves + self.resets.map_or(0.0, reset_in_place)
    }

    pub fn get_stuck(&mut self, state: State) {
        self.losses.stalemate.get_or_insert_default().add(std::mem::take(&mut self.amounts[state as usize]));
    }

    /// Sends `visits` along those of a state's edges whose ends `is_wanted`.
    #[inline]
    pub fn push(&mut self, state: State, visits: f64, is_wanted: impl Fn(usize) -> bool) {
        let mut sums = 0.0;
        for (next, share) in self.chain.edges(state, self.shares).filter(|(next, _)| is_wanted(*next)) {
            let amount = &mut self.amounts[next];
            *amount += visits * share;
            sums += *amount;
        }
        self.losses.slack += ULP * sums;
    }
}
