//! What a solve gives, and the error bounds of the means that are read from it.

use tiltyard_lang::math::Word;

use super::Solver;
use super::table::{End, Table};
use super::weight::{Sum, ULP, sum};
use crate::keyed::Key;

#[derive(Clone, Debug)]
pub struct Solution {
    /// Every result that can happen, and no other.
    pub results: Vec<Share>,
    /// Above 0 if a stalemate can happen.
    pub stalemate: f64,
    /// Bounds the error in the probability of any result, and of any set of them.
    pub error: f64,
    /// Whether the states were endless, so that results too unlikely to matter may be missing.
    pub is_cut_off: bool,
    pub states: usize,
    /// How much of the budget's work it took.
    pub work: u64,
    /// Each track and key that can be written. A track with no keys has the key 0.
    pub keys: Vec<Key>,
    /// The probability that was cut off or left unsettled.
    lost: f64,
    /// Bounds the rounding in each path's probability, as a share of it.
    drift: f64,
    /// For each of the keys.
    columns: Vec<Column>,
}

#[derive(Clone, Debug)]
pub struct Share {
    pub words: Vec<Word>,
    pub probability: f64,
    /// For each of the solution's keys, its mean over the runs with this result, times the probability.
    track_sums: Vec<f64>,
}

/// A mean, and a bound on its error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub value: f64,
    pub error: f64,
}

/// What has been put on a track, by any path.
#[derive(Clone, Copy, Debug, Default)]
pub struct Amounts {
    least: f64,
    greatest: f64,
    is_added_to: bool,
    is_set: bool,
}

#[derive(Clone, Debug)]
struct Column {
    amounts: Amounts,
    /// The mean of the sizes of all that is put on it.
    usual: f64,
    /// What it already held in the runs that were lost, times their probability.
    lost: f64,
}

/// What was cut off or left unsettled is taken to grow to no more than this many times what is usual, or what it held.
const TAIL: f64 = 1000.0;
/// All that the flow can drop because it underflows.
const DROPPED: f64 = 1e-280;

impl Amounts {
    pub fn include(&mut self, adds: bool, amount: f64) {
        (self.least, self.greatest) = (self.least.min(amount), self.greatest.max(amount));
        (self.is_added_to, self.is_set) = (self.is_added_to || adds, self.is_set || !adds);
    }

    fn largest(&self) -> f64 {
        self.greatest.max(-self.least)
    }
}

impl Column {
    /// What `part` of the track's sum, over runs of this probability, would be if none of its terms cancelled.
    fn bulk(&self, part: f64, probability: f64) -> f64 {
        match self.amounts {
            Amounts { least: ..0.0, greatest, .. } if greatest > 0.0 => self.usual.max(self.amounts.largest()),
            Amounts { is_added_to: true, is_set: true, .. } => {
                part.abs() + probability * self.usual.max(self.amounts.largest())
            }
            Amounts { is_set: true, .. } => part.abs() + probability * self.usual,
            _ => part.abs(),
        }
    }
}

impl Solution {
    pub(super) fn of(table: &Table, solver: &Solver, work: u64) -> Solution {
        let tracks = 0..solver.tracks.len();
        let keys = tracks.clone().map(|track| solver.tracks.get(track)).map(|key| (key[0] as u32, key[1])).collect();
        let columns = tracks.clone().map(|track| {
            let size = |is_counted: fn(&End) -> bool| {
                sum(table
                    .ends
                    .iter()
                    .filter(|(end, _)| is_counted(end))
                    .map(|(_, weight)| weight.mark(track).added.abs()))
            };
            let usual = size(|_| true).max(table.track_sizes.get(track).copied().unwrap_or(0.0));
            Column {
                amounts: solver.amounts[track],
                usual,
                lost: size(|end| matches!(end, End::CutOff | End::Unsettled)),
            }
        });
        let (states, columns) = (solver.states, columns.collect());
        let mut solution = Solution {
            results: Vec::new(),
            stalemate: 0.0,
            error: 0.0,
            is_cut_off: false,
            states,
            work,
            keys,
            lost: 0.0,
            drift: 0.0,
            columns,
        };
        for (end, weight) in &table.ends {
            // What can happen must not show as 0, however far it has underflowed.
            let probability = weight.chance().clamp(f64::MIN_POSITIVE, 1.0);
            solution.error += weight.slack;
            solution.drift = solution.drift.max(weight.drift);
            match end {
                End::Return(words) => {
                    let track_sums = tracks.clone().map(|track| weight.mark(track).added).collect();
                    solution.results.push(Share { words: words.clone(), probability, track_sums });
                }
                End::Stalemate => solution.stalemate = probability,
                End::CutOff | End::Unsettled => solution.lost += probability,
                End::Leave(..) => unreachable!("the whole routine has no block outside it"),
            }
            solution.is_cut_off |= *end == End::CutOff;
        }
        solution.error += solution.lost;
        solution
    }

    pub(super) fn is_within(&self, error: f64) -> bool {
        self.error <= error && self.results.iter().flat_map(|share| &share.track_sums).all(|sum| sum.is_finite())
    }

    /// Bounds the error in a probability of this size, which for a small one is far less than `error`.
    pub fn error_in(&self, probability: f64) -> f64 {
        self.error.min(4.0 * (self.drift + ULP) * probability + self.lost + DROPPED)
    }

    fn columns_of(&self, track: usize, key: Option<Word>) -> impl Iterator<Item = (usize, &Column)> {
        let is_own = move |(own, word): Key| own as usize == track && key.is_none_or(|key| key == word);
        self.columns.iter().enumerate().filter(move |(at, _)| is_own(self.keys[*at]))
    }

    /// The largest amount that is ever added to a track. The solver keeps only a track's mean, so it would not see
    /// such amounts overflow.
    pub fn largest_addition(&self, track: usize) -> f64 {
        self.columns_of(track, None)
            .filter(|(_, column)| column.amounts.is_added_to)
            .map(|(_, column)| column.amounts.largest())
            .fold(0.0, f64::max)
    }

    /// A track's mean over the runs whose result is chosen, if there are any. With no key, it is that of all its keys' total.
    pub fn track_mean(&self, track: usize, key: Option<Word>, is_chosen: impl Fn(&[Word]) -> bool) -> Option<Mean> {
        let chosen = || self.results.iter().filter(|share| is_chosen(&share.words));
        let probability = sum(chosen().map(|share| share.probability));
        let (mut total, mut bulk, mut lost) = (Sum::default(), 0.0, 0.0);
        for (at, column) in self.columns_of(track, key) {
            let part = sum(chosen().map(|share| share.track_sums[at]));
            total.add(part);
            bulk += column.bulk(part, probability);
            lost += column.lost + self.lost * column.usual + DROPPED * column.amounts.largest();
        }
        self.mean(total.value(), bulk, lost, probability)
    }

    /// The mean of a number that is read from each result.
    pub fn result_mean(&self, number: impl Fn(&[Word]) -> f64) -> Option<Mean> {
        let terms = || self.results.iter().map(|share| number(&share.words) * share.probability);
        let largest = self.results.iter().map(|share| number(&share.words).abs()).fold(0.0, f64::max);
        self.mean(
            sum(terms()),
            sum(terms().map(f64::abs)),
            (self.lost + DROPPED) * largest,
            sum(self.results.iter().map(|share| share.probability)),
        )
    }

    /// `bulk` is what `total` would be if none of its terms cancelled, and `lost` is the likely part of it that is missing.
    fn mean(&self, total: f64, bulk: f64, lost: f64, probability: f64) -> Option<Mean> {
        let value = total / probability;
        let error = (4.0 * (self.drift + ULP) * bulk + TAIL * lost + (self.lost + DROPPED) * value.abs()) / probability;
        (probability > 0.0 && value.is_finite()).then_some(Mean { value, error: error.min(f64::MAX) })
    }
}
