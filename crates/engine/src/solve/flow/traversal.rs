//! What the two ways through a chain have in common.
//!
//! A reward goes with the probability as a [`Quantity`]: what flows is then its value times the probability.

use super::leakage::Leakage;
use crate::solve::basics::{Convergence, Meter, Solved, Sum};
use crate::solve::chain::{Branching, Chain};

/// A cycle that is not empty after so many sweeps drains slowly.
pub const FIRST_SWEEPS: usize = 300;

/// An order in which to pass the states of a chain.
pub trait Traversal {
    fn pass_all(
        &mut self,
        chain: &Chain,
        quantities: &[Quantity],
        convergence: Convergence,
        meter: &mut Meter,
    ) -> Solved<Passed>;
}

/// What flows through a chain: probability, or a reward's value times the probability. Its lists are as the chain's
/// `chances`, or empty where all is 0.
#[derive(Clone, Copy, Default)]
pub struct Quantity<'c> {
    /// What it is at the start.
    pub start: f64,
    pub resets: &'c [f64],
    pub added: &'c [f64],
}

/// What a traversal gives.
pub struct Passed {
    /// For each branching, how often its states are visited. `None` if they cannot be reached.
    pub visits: Vec<Option<Sum>>,
    /// For each quantity and each sink, what comes out there, but for what is added on the last step.
    pub quantities: Vec<Vec<Option<Sum>>>,
    /// For each quantity, the size of what was still going round when sweeping stopped.
    pub left: Vec<f64>,
    pub leakage: Leakage,
}

impl Quantity<'_> {
    pub const PROBABILITY: Quantity<'static> = Quantity { start: 1.0, resets: &[], added: &[] };

    /// How far it is swept, where probability is swept that far. What is left of a reward can only shrink, but what is
    /// left of a probability could yet gain any amount.
    pub fn convergence(&self, of_probability: Convergence) -> Convergence {
        if self.start > 0.0 { of_probability } else { Convergence::USUAL }
    }

    /// The share of it that goes along a transition or to a sink: the chance, less any chance of a reset.
    #[inline]
    pub fn share(&self, chain: &Chain, entry: usize) -> f64 {
        self.resets.get(entry).map_or(chain.chances[entry], |reset| (chain.chances[entry] - reset).max(0.0))
    }
}

pub fn on_transitions<'c>(branching: &Branching, entries: &'c [f64]) -> &'c [f64] {
    entries
        .get(branching.first_chance as usize..(branching.first_chance + branching.transitions) as usize)
        .unwrap_or_default()
}

pub fn is_on_transitions(chain: &Chain, entries: &[f64]) -> bool {
    !entries.is_empty()
        && chain.branchings.iter().flat_map(|branching| on_transitions(branching, entries)).any(|entry| *entry != 0.0)
}

/// Adds to each sink what leaves for it, given the total at the states of each branching.
pub fn add_to_sinks(
    chain: &Chain,
    totals: impl Iterator<Item = Option<Sum>>,
    share: impl Fn(usize) -> f64,
    sinks: &mut Vec<Option<Sum>>,
) {
    sinks.resize(chain.sinks.all.len(), None);
    for (branching, total) in chain.branchings.iter().zip(totals) {
        let Some(total) = total else { continue };
        let numbers = &chain.sink_numbers[branching.first_sink as usize..][..branching.sinks as usize];
        for (&number, entry) in numbers.iter().zip((branching.first_chance + branching.transitions) as usize..) {
            sinks[number as usize].get_or_insert_default().add(total.value() * share(entry));
        }
    }
}
