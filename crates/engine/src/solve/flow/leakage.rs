//! The account that a pass keeps beside its amounts.

use crate::solve::basics::Sum;

/// The probability that a pass does not deliver to a sink, and the bounds on its rounding error.
#[derive(Clone, Copy, Default)]
pub struct Leakage {
    pub stalemate: Option<Sum>,
    pub unconverged: f64,
    /// As in [`crate::solve::basics::Mass`].
    pub absolute_error: f64,
    pub relative_error: f64,
}

impl Leakage {
    /// Allows for so many cycles alike, with this inflow between them. Errors in the chances either add up with each
    /// visit or, by the Markov chain tree theorem, once for each state of a cycle.
    pub fn add_cycle(&mut self, inflow: f64, by_visit: f64, by_state: f64, rounding: f64, cycles: usize) {
        self.absolute_error += 2.0 * by_visit.min(inflow * by_state) + inflow * rounding;
        self.relative_error += (2.0 * by_state + 4.0 * rounding) * cycles as f64;
    }
}
