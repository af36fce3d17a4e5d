//! How likely a set of paths is, and what they do to the rewards.
//!
//! A reward stays out of the state because only its mean is wanted. If it holds `t` before a set of paths with
//! probability `p`, then its mean after them, times `p`, is `(p - reset) * t + added`. That form is kept by following
//! one set of paths with another, and by merging two.

use super::rounding::{ROUNDOFF, Sum};

/// What a set of paths does to one reward.
#[derive(Clone, Copy, Debug, Default)]
pub struct RewardEffect {
    /// The probability of the paths that set the reward, and so forget what it held.
    pub reset: f64,
    pub added: f64,
}

/// The probability mass of a set of paths.
#[derive(Clone, Debug, Default)]
pub struct Mass {
    chance: Sum,
    /// By reward. Those past the end are untouched.
    effects: Vec<[Sum; 2]>,
    /// Bounds the error in the chance.
    pub absolute_error: f64,
    /// Bounds the same error as a share of the chance. In a long cycle this is the sharper of the two.
    pub relative_error: f64,
}

impl Mass {
    pub fn certain() -> Mass {
        Mass::of(1.0, 0.0)
    }

    pub fn of(chance: f64, relative_error: f64) -> Mass {
        Mass { chance: Sum::of(chance), effects: Vec::new(), absolute_error: chance * relative_error, relative_error }
    }

    pub fn chance(&self) -> f64 {
        self.chance.value()
    }

    pub fn reward_count(&self) -> usize {
        self.effects.len()
    }

    pub fn effect(&self, reward: usize) -> RewardEffect {
        self.effects.get(reward).map_or(RewardEffect::default(), |[reset, added]| RewardEffect {
            reset: reset.value(),
            added: added.value(),
        })
    }

    pub fn set_effect(&mut self, reward: usize, effect: RewardEffect) {
        if self.effects.len() <= reward {
            self.effects.resize(reward + 1, Default::default());
        }
        self.effects[reward] = [Sum::of(effect.reset), Sum::of(effect.added)];
    }

    /// Follows the paths with adding `value` to a reward, or setting it to that.
    pub fn put(&mut self, reward: usize, adds: bool, value: f64) {
        let (chance, old) = (self.chance(), self.effect(reward));
        let new = if adds {
            RewardEffect { added: old.added + chance * value, ..old }
        } else {
            RewardEffect { reset: chance, added: chance * value }
        };
        self.set_effect(reward, new);
        self.relative_error += 3.0 * ROUNDOFF;
    }

    /// These paths, each followed by each of `next`.
    pub fn then(&self, next: &Mass) -> Mass {
        let (p, q) = (self.chance(), next.chance());
        let effects = (0..self.reward_count().max(next.reward_count())).map(|reward| {
            let (first, second) = (self.effect(reward), next.effect(reward));
            let kept = q - second.reset;
            [Sum::of(first.reset * kept + p * second.reset), Sum::of(first.added * kept + p * second.added)]
        });
        let absolute_error = self.absolute_error * q + p * next.absolute_error + 3.0 * ROUNDOFF * p * q;
        Mass {
            chance: Sum::of(p * q),
            effects: effects.collect(),
            absolute_error,
            relative_error: self.relative_error + next.relative_error + 5.0 * ROUNDOFF,
        }
    }

    pub fn merge(&mut self, other: &Mass) {
        self.chance.add(other.chance());
        self.absolute_error += other.absolute_error + ROUNDOFF * other.chance();
        self.relative_error = self.relative_error.max(other.relative_error + ROUNDOFF);
        if self.reward_count() < other.reward_count() {
            self.effects.resize(other.reward_count(), Default::default());
        }
        for (mine, theirs) in self.effects.iter_mut().flatten().zip(other.effects.iter().flatten()) {
            mine.add(theirs.value());
        }
    }
}
