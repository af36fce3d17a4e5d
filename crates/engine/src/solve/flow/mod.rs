//! Passes probability through a chain. Gets the chain, and gives the mass that each sink absorbs, with its rewards and
//! a bound on its rounding error.
//!
//! It finds the expected number of *visits* to each state, in an order in which all that flows into a state is known
//! before the state is passed. A sink then gets the visits times the probability of going there. [`absorb()`] does this
//! with either of two traversals: [`by_state`] for any chain, and [`by_line`], which is quicker, for a grid.
//!
//! In the duel, a round changes nothing with probability 3/8, so 5/8 of each visit leaves:
//!
//! ```text
//! state    inflow             visits              to `win`            to `loss`
//! hp = 3   1                  1 / (5/8) = 1.6                         1.6 × 1/4 = 0.4
//! hp = 1   1.6 × 3/8 = 0.6    0.6 / (5/8) = 0.96  0.96 × 1/2 = 0.48   0.96 × 1/8 = 0.12
//! ```

mod absorb;
mod by_line;
mod by_state;
mod dense;
mod leakage;
mod traversal;

pub use absorb::absorb;
pub use by_line::OrderedLines;
pub use by_state::{ByState, SparseMatrix};
pub use traversal::Traversal;
