//! How far what was left out could move a mean.
//!
//! A mean is missing the battles that were cut off or left unconverged. Their probability is known, so it is enough to
//! know the most that any one of them could come to:
//!
//! - A result, or a track that is only ever set, is at most the largest value that the rules can give it.
//! - A sum of ints is under 2^63, or the battle would have met an error.
//! - A sum of floats is under 2^54 times its largest amount, since adding that then leaves it as it is.
//!
//! Those are huge, but what is left out shrinks by a share with each further round, so twice the rounds outweigh them.

use tiltyard_lang::Type;
use tiltyard_lang::math::INT_END;

use crate::intervals::{Interval, Limits};
use crate::routine::Routine;
use crate::solve::basics::{Absorption, Reward, Rewards, Sink, sum};

/// What it takes to bound the means.
#[derive(Clone, Debug)]
pub struct MeanBounds {
    pub rewards: Vec<RewardBound>,
    /// For each track.
    pub tracks: Vec<Tail>,
    /// If the last word of a result is a number: its type, and what it may be in the battles that were cut off.
    pub returned: Option<(Type, Interval)>,
}

#[derive(Clone, Debug)]
pub struct RewardBound {
    pub reward: Reward,
    /// The mean of the sizes of all that is put on it.
    pub usual: f64,
    /// What it already held in the battles that were left out, times their probability.
    pub lost: f64,
}

/// A battle that was left out may yet gain up to `times` amounts from this interval, which holds 0.
#[derive(Clone, Copy, Debug)]
pub struct Tail {
    pub amounts: Interval,
    pub times: f64,
}

impl MeanBounds {
    /// `limits` are given if states were cut off. Otherwise every amount and every result has been met.
    pub fn of(absorption: &Absorption, routine: &Routine, rewards: &Rewards, limits: Option<&Limits>) -> MeanBounds {
        let bound = rewards.all.iter().enumerate().map(|(at, reward)| {
            let size = |is_counted: fn(&Sink) -> bool| {
                let sinks = absorption.sinks.iter().filter(|(sink, _)| is_counted(sink));
                sum(sinks.map(|(_, mass)| mass.effect(at).added.abs()))
            };
            let usual = size(|_| true).max(absorption.reward_sizes.get(at).copied().unwrap_or(0.0));
            RewardBound {
                reward: reward.clone(),
                usual,
                lost: size(|sink| matches!(sink, Sink::CutOff | Sink::Unconverged)),
            }
        });
        let mut met = vec![Interval::ZERO; routine.tracks.len()];
        for Reward { key, sign, amounts, .. } in &rewards.all {
            let signed = if *sign < 0.0 { Interval::new(-amounts.high, 0.0) } else { *amounts };
            met[key.0 as usize] = met[key.0 as usize].join(signed);
        }
        let tracks = routine.tracks.iter().zip(met).enumerate().map(|(position, (track, met))| {
            let amounts = limits.map_or(met, |limits| limits.amounts(position).join(met));
            match (rewards.is_sum[position] || track.key.is_some(), &track.ty) {
                (false, _) => Tail { amounts, times: 1.0 },
                (true, Type::Float) => Tail { amounts, times: 2.0 * INT_END },
                (true, _) => {
                    Tail { amounts: amounts.meet(Interval::new(-1.0, 1.0)).unwrap_or(amounts), times: 2.0 * INT_END }
                }
            }
        });
        let ty = routine.detail.map_or(&routine.result, |track| &routine.tracks[track].ty);
        let returned =
            ty.is_number().then(|| (ty.clone(), limits.map_or(Interval::ZERO, |limits| limits.returned(ty))));
        MeanBounds { rewards: bound.collect(), tracks: tracks.collect(), returned }
    }
}

impl RewardBound {
    /// The size that the rounding in `part` of its sum, over battles of this probability, is a share of. Setting a
    /// track takes away what it held, which leaves the rounding of that behind.
    pub fn magnitude(&self, part: f64, probability: f64) -> f64 {
        let Reward { amounts, is_added_to, is_set, .. } = self.reward;
        match (is_set, is_added_to) {
            _ if amounts.low < 0.0 && amounts.high > 0.0 => self.usual.max(amounts.size()),
            (true, true) => part.abs() + self.usual.min(probability * self.usual.max(amounts.size())),
            (true, false) => part.abs() + probability * self.usual,
            (false, _) => part.abs(),
        }
    }
}
