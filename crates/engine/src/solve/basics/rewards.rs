//! Numbers the rewards, in the sense of a Markov reward model: one for each track and key that is met.
//!
//! A track that is added to has one reward for its gains and another for its losses. So nothing in a sum cancels, and
//! the rounding of each is a known share of it.

use tiltyard_lang::math::Word;

use super::interner::Interner;
use super::mass::Mass;
use crate::intervals::Interval;
use crate::keyed::Key;
use crate::routine::{Op, Routine};

#[derive(Default)]
pub struct Rewards {
    pub all: Vec<Reward>,
    /// For each track, whether the battle adds to it anywhere.
    pub is_sum: Vec<bool>,
    numbers: Interner,
}

/// One number that is summed along paths: a track's value under one key, or just its gains or its losses.
#[derive(Clone, Debug)]
pub struct Reward {
    pub key: Key,
    /// -1 if it holds the sizes of the losses, and otherwise 1.
    pub sign: f64,
    /// Holds 0, and all that any path has put on it.
    pub amounts: Interval,
    pub is_added_to: bool,
    pub is_set: bool,
}

impl Rewards {
    pub fn of(routine: &Routine) -> Rewards {
        let mut is_sum = vec![false; routine.tracks.len()];
        for op in routine.blocks.iter().flat_map(|block| &block.ops) {
            if let Op::Track { track, adds: true, .. } = op {
                is_sum[*track as usize] = true;
            }
        }
        Rewards { all: Vec::new(), is_sum, numbers: Interner::default() }
    }

    /// Follows some paths with `track += amount` or `track = amount`.
    pub fn put(&mut self, key: Key, adds: bool, amount: f64, paths: &mut Mass) {
        let is_sum = self.is_sum[key.0 as usize];
        let sign = if is_sum && amount < 0.0 { -1.0 } else { 1.0 };
        self.put_on(key, sign, adds, sign * amount, paths);
        if is_sum && !adds {
            self.put_on(key, -sign, false, 0.0, paths);
        }
    }

    fn put_on(&mut self, key: Key, sign: f64, adds: bool, amount: f64, paths: &mut Mass) {
        let (number, is_new) = self.numbers.insert(&[key.0.into(), key.1, sign as Word]);
        self.all.extend(is_new.then_some(Reward {
            key,
            sign,
            amounts: Interval::ZERO,
            is_added_to: false,
            is_set: false,
        }));
        let reward = &mut self.all[number];
        reward.amounts = reward.amounts.join(Interval::only(amount));
        *if adds { &mut reward.is_added_to } else { &mut reward.is_set } = true;
        paths.put(number, adds, amount);
    }
}
