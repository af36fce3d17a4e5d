//! The means that are read from a solution, each with its error.

use tiltyard_lang::Value;
use tiltyard_lang::math::Word;

use super::mean_bounds::{RewardBound, Tail};
use super::solution::{DROPPED, Solution};
use crate::intervals::Interval;
use crate::solve::basics::{ROUNDOFF, Sum, Tolerance, sum};

/// A mean, and how far below and above it the truth may lie. A distance is infinite where nothing bounds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub value: f64,
    pub below: f64,
    pub above: f64,
}

/// A solve is repeated if what it left out could move a mean by this share of it, and then aims at the second.
const TOO_LOOSE: f64 = 1e-10;
const TIGHT: f64 = 1e-14;
/// A mean that is smaller than this is held to the same bound as this one.
const SMALL_MEAN: f64 = 0.01;

impl Mean {
    pub fn error(&self) -> f64 {
        self.below.max(self.above)
    }
}

impl Solution {
    fn rewards_of(&self, track: usize, key: Option<Word>) -> impl Iterator<Item = (usize, &RewardBound)> {
        let is_own = move |(own, word): (u32, Word)| own as usize == track && key.is_none_or(|key| key == word);
        self.bounds.rewards.iter().enumerate().filter(move |(_, bound)| is_own(bound.reward.key))
    }

    /// The largest amount that is ever added to a track. The solver keeps only a track's mean, so it would not see
    /// such amounts overflow.
    pub fn largest_addition(&self, track: usize) -> f64 {
        let rewards = self.rewards_of(track, None).map(|(_, bound)| &bound.reward);
        rewards.filter(|reward| reward.is_added_to).map(|reward| reward.amounts.size()).fold(0.0, f64::max)
    }

    /// A track's mean over the battles whose result is chosen, if there are any. With no key, it is that of all its
    /// keys' total.
    pub fn track_mean(&self, track: usize, key: Option<Word>, is_chosen: impl Fn(&[Word]) -> bool) -> Option<Mean> {
        let chosen = || self.results.iter().filter(|share| is_chosen(&share.words));
        let probability = sum(chosen().map(|share| share.probability));
        let (mut total, mut magnitude, mut held) = (Sum::default(), 0.0, 0.0);
        for (at, bound) in self.rewards_of(track, key) {
            let part = sum(chosen().map(|share| share.reward_sums[at]));
            total.add(bound.reward.sign * part);
            (magnitude, held) = (magnitude + bound.magnitude(part, probability), held + bound.lost);
        }
        self.mean(total.value(), magnitude, held, self.bounds.tracks[track], probability)
    }

    /// The mean of the result if that is a number, or of the track that is detailed.
    pub fn result_mean(&self) -> Option<Mean> {
        let (total, magnitude, tail) = self.result_sums()?;
        // The relative error grows with the states. Where they are many, the absolute one is the sharper.
        let largest = self.result_numbers()?.fold(0.0, |largest: f64, (number, _)| largest.max(number.abs()));
        let share = (self.error * largest + 2.0 * ROUNDOFF * magnitude) / (self.relative_error + ROUNDOFF);
        let magnitude = magnitude.min(share);
        self.mean(total, magnitude, 0.0, tail, sum(self.results.iter().map(|share| share.probability)))
    }

    /// Each result's number, with its probability.
    fn result_numbers(&self) -> Option<impl Iterator<Item = (f64, f64)> + Clone> {
        let (ty, _) = self.bounds.returned.as_ref()?;
        let number = |words: &[Word]| Value::from_word(words[words.len() - 1], ty).number().unwrap_or(0.0);
        Some(self.results.iter().map(move |share| (number(&share.words), share.probability)))
    }

    fn result_sums(&self) -> Option<(f64, f64, Tail)> {
        let ((_, hidden), numbers) = (self.bounds.returned.as_ref()?, self.result_numbers()?);
        let addends = numbers.clone().map(|(number, probability)| number * probability);
        let amounts =
            numbers.map(|(number, _)| Interval::only(number)).fold(hidden.join(Interval::ZERO), Interval::join);
        Some((sum(addends.clone()), sum(addends.map(f64::abs)), Tail { amounts, times: 1.0 }))
    }

    /// `magnitude` is the size that the rounding in `total` is a share of, and `held` is that of what the battles that
    /// were left out held.
    fn mean(&self, total: f64, magnitude: f64, held: f64, tail: Tail, probability: f64) -> Option<Mean> {
        let (value, lost) = (total / probability, self.lost + DROPPED);
        let either_way = 4.0 * (self.relative_error + ROUNDOFF) * magnitude + held + lost * value.abs();
        let [below, above] = [-tail.amounts.low, tail.amounts.high]
            .map(|amount| (either_way + lost * tail.times * amount) / probability);
        (probability > 0.0 && value.is_finite()).then_some(Mean { value, below, above })
    }

    /// The tolerance at which what a solve leaves out cannot matter to any mean, unless this one's was tight enough.
    pub(in crate::solve) fn tolerance_for_means(&self) -> Option<Tolerance> {
        if self.lost == 0.0 || self.results.is_empty() {
            return None;
        }
        let mut sizes = vec![0.0; self.bounds.tracks.len()];
        self.bounds.rewards.iter().for_each(|bound| sizes[bound.reward.key.0 as usize] += bound.usual);
        let means = sizes.into_iter().zip(self.bounds.tracks.iter().copied());
        let means = means.chain(self.result_sums().map(|(_, magnitude, tail)| (magnitude, tail)));
        // The probability that could move each mean by its own size.
        let telling = means.map(|(size, tail)| size.max(SMALL_MEAN) / tail.times / tail.amounts.size());
        let least = telling.fold(f64::INFINITY, f64::min);
        (self.lost > TOO_LOOSE * least).then(|| Tolerance::down_to(TIGHT * least))
    }
}
