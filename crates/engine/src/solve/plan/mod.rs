//! Splits the problem. Gets a routine, and gives a [`Plan`]: the same routine cut at its draws, and the means to tell
//! which of its parts are solved apart from the rest.
//!
//! A part that is solved apart is a chain of its own, solved once for each value of its inputs. Its variables then add
//! to the number of states, where they would otherwise multiply it.
//!
//! The duel has one loop, which carries `hp` from round to round, and nothing in it is solved apart. If its damage were
//! an exploding die, the loop of rerolls would start afresh each round. It would be solved once, and from then on be
//! one draw with known odds.

mod analysis;
mod apart;
mod split;

pub use analysis::Plan;
pub use split::starts_with_draw;
