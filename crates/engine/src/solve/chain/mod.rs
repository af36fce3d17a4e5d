//! Stores the Markov chain. Gets the successors of states, and gives a [`Chain`], which is a sparse transition matrix,
//! with the [`ComponentOrder`] in which its states can be passed. Where states are dense, a [`Grid`] numbers them,
//! or for teams, [`Pages`].
//!
//! Memory limits the size of a battle, so a transition is stored as an *offset*, the difference between two states'
//! numbers, and states with the same offsets and probabilities can share a [`Row`].
//!
//! In the duel, the start is state 0, `hp = 3` is state 1 and `hp = 1` is state 2:
//!
//! ```text
//! state 0:   offset +1 with 1
//! state 1:   offset +1 with 3/8,   offset 0 with 3/8,   `loss` with 1/4
//! state 2:   offset  0 with 3/8,   `win` with 1/2,      `loss` with 1/8
//! ```
//!
//! From `hp = 3001`, in a grid, a long run of states would have just the row of state 1, and it would be stored once
//! for them all.

mod components;
mod grid;
mod inner_axis;
mod matrix;
mod pages;

pub use components::ComponentOrder;
pub use grid::{Grid, GridLine, guessed};
pub use inner_axis::AxisChooser;
pub use matrix::{Branching, Chain, Row, START, State, UNEXPLORED};
pub use pages::{Cell, Pages};
