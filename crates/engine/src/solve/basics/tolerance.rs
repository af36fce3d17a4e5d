//! How unlikely something must be for the solver to leave it out.

use crate::routine::{Op, Routine};

#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// Endless states are explored until less probability than this goes further.
    pub unexplored: f64,
    /// Of endless states, a way out that is less likely than this is dropped.
    pub negligible: f64,
    pub convergence: Convergence,
}

/// A cycle is swept until this share of what came in is left.
#[derive(Clone, Copy, Debug)]
pub struct Convergence(pub f64);

/// A float has lost no digits here, even when it is shared among a cycle's many states.
const TIGHTEST: f64 = 1e-270;

impl Convergence {
    pub const USUAL: Convergence = Convergence(1e-17);
    /// What is left then cannot move a mean, even if it goes on to add as much as a track can hold.
    const FOR_SUMS: Convergence = Convergence(1e-33);

    /// About how many times the usual number of sweeps it takes. They are charged as that many times fewer, so that
    /// adding a track does not put a battle past the budget.
    pub fn effort(self) -> usize {
        let exponent = |share: f64| 1023 - (share.to_bits() >> 52) as usize;
        exponent(self.0).div_ceil(exponent(Convergence::USUAL.0))
    }
}

impl Tolerance {
    /// Enough for the odds. A track that is added to is sure to need more in a cycle, so it gets that at once.
    pub fn first(routine: &Routine) -> Tolerance {
        let mut ops = routine.blocks.iter().flat_map(|block| &block.ops);
        let has_sums = ops.any(|op| matches!(op, Op::Track { adds: true, .. }));
        Tolerance {
            unexplored: 1e-18,
            negligible: 1e-21,
            convergence: if has_sums { Convergence::FOR_SUMS } else { Convergence::USUAL },
        }
    }

    /// Leaves out only what is less likely than this.
    pub fn down_to(probability: f64) -> Tolerance {
        let least = probability.clamp(TIGHTEST, 1e-21);
        Tolerance { unexplored: least, negligible: least, convergence: Convergence(least) }
    }
}
