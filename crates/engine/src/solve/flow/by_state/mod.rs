//! The traversal that suits any chain. Gets its strongly connected components in order, and gives the visits to each
//! state, one component after another.
//!
//! A state that is a component by itself takes one division, as both of the duel's do. If the duel's `hp = 1` could
//! heal back to 3, the two would be a cycle, and [`cycles`] would solve them together. A cycle with no way out keeps
//! all that flows into it, and that is the stalemate.

mod cycles;
mod eliminate;
mod pass;
mod sweep;
mod traverse;

pub use eliminate::SparseMatrix;
pub use traverse::ByState;
