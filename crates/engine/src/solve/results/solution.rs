//! What a solve gives: each result with its probability, and what may lie in the states that were cut off.

use tiltyard_lang::math::Word;

use super::mean_bounds::MeanBounds;
use crate::keyed::Key;
use crate::solve::basics::{Absorption, Mass, ROUNDOFF, Sink};
use crate::solve::symbolic::Context;

#[derive(Clone, Debug)]
pub struct Solution {
    /// Every result that can happen, and no other. If it is cut off, see [`Solution::may_hide`].
    pub results: Vec<Share>,
    /// Above 0 if a stalemate can happen.
    pub stalemate: f64,
    /// Bounds the error in the probability of any result, and of any set of them.
    pub error: f64,
    /// Whether the states were endless, so that results too unlikely to matter may be missing.
    pub is_cut_off: bool,
    /// Whether what was cut off may hold a stalemate.
    pub may_hide_stalemate: bool,
    pub states: usize,
    /// How much of the budget's work it took.
    pub work: u64,
    /// Under best play, the least and the most that the first side's edge can be.
    pub edge: Option<(f64, f64)>,
    /// Each track and key that can be written. A track with no keys has the key 0.
    pub keys: Vec<Key>,
    /// The results that what was cut off may hold, if each is one word and they can be listed.
    pub(in crate::solve) hidden: Option<Vec<Word>>,
    /// The probability that was cut off or left unconverged.
    pub(in crate::solve) lost: f64,
    /// Bounds the rounding in each path's probability, as a share of it.
    pub(in crate::solve) relative_error: f64,
    pub(in crate::solve) bounds: MeanBounds,
}

#[derive(Clone, Debug)]
pub struct Share {
    pub words: Vec<Word>,
    pub probability: f64,
    /// For each reward, its mean over the battles with this result, times the probability.
    pub(super) reward_sums: Vec<f64>,
}

/// All that a pass can drop because it underflows.
pub(super) const DROPPED: f64 = 1e-280;

impl Solution {
    pub(in crate::solve) fn of(absorption: &Absorption, context: &Context, work: u64) -> Solution {
        let (routine, rewards) = (&context.plan.routine, &context.rewards.all);
        let limits = absorption.sinks.iter().any(|(sink, _)| *sink == Sink::CutOff).then(|| context.plan.limits());
        let is_one_word = routine.result.size() == 1 && routine.detail.is_none();
        let mut keys: Vec<Key> = rewards.iter().map(|reward| reward.key).collect();
        keys.sort_unstable();
        keys.dedup();
        let mut solution = Solution {
            results: Vec::new(),
            stalemate: 0.0,
            error: 0.0,
            is_cut_off: limits.is_some(),
            may_hide_stalemate: limits.is_some_and(|limits| limits.can_stall),
            states: context.states,
            work,
            edge: None,
            keys,
            hidden: limits.map_or(Some(Vec::new()), |limits| limits.words().filter(|_| is_one_word)),
            lost: 0.0,
            relative_error: 0.0,
            bounds: MeanBounds::of(absorption, routine, &context.rewards, limits),
        };
        for (sink, mass) in &absorption.sinks {
            // What can happen must not show as 0, however far it has underflowed.
            let probability = mass.chance().clamp(f64::MIN_POSITIVE, 1.0);
            solution.error += mass.absolute_error;
            solution.relative_error = solution.relative_error.max(mass.relative_error);
            match sink {
                Sink::Return(words) => {
                    let reward_sums = (0..rewards.len()).map(|reward| mass.effect(reward).added).collect();
                    solution.results.push(Share { words: words.clone(), probability, reward_sums });
                }
                Sink::Stalemate => solution.stalemate = probability,
                Sink::CutOff | Sink::Unconverged => solution.lost += probability,
                Sink::Leave(..) => unreachable!("the whole routine has no block outside it"),
            }
        }
        solution.error += solution.lost;
        solution
    }

    /// Of a battle that is always won or lost, and whose edge lies between these.
    pub(in crate::solve) fn decided((least, most): (f64, f64), context: &Context) -> Solution {
        let sinks = [1.0, -1.0].into_iter().zip(0..).map(|(sign, outcome)| {
            let chance = (sign * least.midpoint(most)).midpoint(1.0);
            (Sink::Return(vec![outcome]), Mass::of(chance, ((most - least) / 4.0 + 2.0 * ROUNDOFF) / chance))
        });
        Solution::of(&Absorption { sinks: sinks.collect(), ..Absorption::default() }, context, 0)
    }

    pub(in crate::solve) fn is_within(&self, error: f64) -> bool {
        self.error <= error && self.results.iter().flat_map(|share| &share.reward_sums).all(|sum| sum.is_finite())
    }

    /// Bounds the error in a probability of this size, which for a small one is far less than `error`.
    pub fn error_in(&self, probability: f64) -> f64 {
        self.error.min(4.0 * (self.relative_error + ROUNDOFF) * probability + self.lost + DROPPED)
    }

    /// Whether what was cut off may hold such a result.
    pub fn may_hide(&self, is_chosen: impl Fn(&[Word]) -> bool) -> bool {
        self.hidden.as_ref().is_none_or(|words| words.iter().any(|word| is_chosen(&[*word])))
    }

    /// Whether every battle is proved to give such a result.
    pub fn is_certain(&self, is_chosen: impl Fn(&[Word]) -> bool) -> bool {
        let always_ends = self.stalemate == 0.0 && !self.may_hide_stalemate;
        always_ends
            && self.results.iter().all(|share| is_chosen(&share.words))
            && !self.may_hide(|words| !is_chosen(words))
    }

    /// Whether no battle can end.
    pub fn is_endless(&self) -> bool {
        self.results.is_empty() && !self.may_hide(|_| true)
    }
}
