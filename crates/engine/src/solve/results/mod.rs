//! Reads the answer. Gets the mass in each sink of the whole routine, and gives a [`Solution`]: odds and means, each
//! with a bound on its error. If solving stopped, [`Unsolved`] says why, with the variable that had too many values or
//! the dice that lead to an error.
//!
//! The duel's sinks hold 0.48 for `win` and 0.52 for `loss`. Between them they hold 2.56 of the reward for `rounds`,
//! which is its [`Mean`]. Nothing was cut off, so the error is that of rounding alone.

mod culprits;
mod mean_bounds;
mod means;
mod solution;
mod unsolved;
mod witness;

pub use culprits::Culprit;
pub use means::Mean;
pub use solution::{Share, Solution};
pub use unsolved::Unsolved;
