//! Finds the states. Gets a region and the successors of its entry, and gives a chain with a row for each state that
//! can be reached, or for as many as were asked for.
//!
//! An [`Explorer`] has three ways. Hashing suits any battle, but costs a look-up for each transition. A grid needs a
//! range for each variable, but finds its [`Reachable`] cells 64 at a time. Pages suit teams, where a step
//! changes one team and is the same for most values of the other.
//!
//! The duel enters its loop with `hp = 3`. That state's summary leads to `hp = 3`, which is known, and to `hp = 1`,
//! which is new. The summary of `hp = 1` leads to nothing new, so hashing ends with two states.

mod explorer;
mod hashed;
mod in_grid;
mod in_pages;
mod reachable;

pub use explorer::{Explorer, FIRST_STATES};
pub use reachable::Reachable;
