//! What every stage uses. It knows none of them.
//!
//! The stages hand one another a [`Mass`]: the probability of a set of paths, what they do to the [`Rewards`], and a
//! bound on the rounding error so far. Solving anything gives an [`Absorption`], which is a mass for each [`Sink`]. On
//! the way, work and memory are charged to a [`Meter`], and what is less likely than the [`Tolerance`] is left out.
//!
//! In a round of the duel from `hp = 3`, a hit (1/2) and then a loss (1/4) is a mass of 1/8. So is a miss and then a
//! loss. Both reach the sink `loss`, where they merge into 1/4. Each added 1 to the reward for `rounds`, so the merged
//! mass holds 1 × 1/4 of that.

mod absorption;
mod bits;
mod budget;
mod interner;
mod mass;
mod rewards;
mod rounding;
mod suspect;
mod tolerance;

pub use absorption::{Absorption, Sink, Sinks};
pub use bits::{BitQueue, BitSet, mask, words};
pub use budget::{Budget, Meter, Solved, Stop, peak_bytes};
pub use interner::Interner;
pub use mass::{Mass, RewardEffect};
pub use rewards::{Reward, Rewards};
pub use rounding::{ROUNDOFF, Sum, UNDERFLOW, sum};
pub use suspect::Suspect;
pub use tolerance::{Convergence, Tolerance};
