//! Takes one step of the chain, by symbolic execution. Gets a [`Region`] of the routine and a state, and gives the
//! state's [`Successors`], and from them a [`StepSummary`] that holds for a whole box of states.
//!
//! A state is a *location*, usually the head of a loop, and the values that are live there. A *walk* follows every path
//! from a state until it comes to a location or a sink. Walking is slow, so the [`SymbolicExecutor`] notes how far each
//! variable could move without any path going differently, and the other states in that box cost only a look-up.
//!
//! The walk from `hp = 3` in the duel tests `hp - 2 <= 0`, which fails for any `hp` from 3 up. So its summary is:
//!
//! ```text
//! if hp >= 3:   3/8 to hp - 2,   3/8 to hp,   1/4 to the sink `loss`
//! ```

mod context;
mod draws;
mod executor;
mod frontier;
mod region;
mod successors;
mod summary;
mod summary_cache;
mod trail;
mod walk;

pub use context::{Context, Shortcuts, SolveRegion};
pub use draws::{DrawOdds, SumsOfDice};
pub use executor::{DRAWN, FIXED, Margin, Origin, SymbolicExecutor, Term};
pub use region::{Action, Point, Region, Shape};
pub use successors::{Successors, Transition};
pub use summary::{StepSummary, Update};
pub use summary_cache::SummaryCache;
pub use trail::Fork;
