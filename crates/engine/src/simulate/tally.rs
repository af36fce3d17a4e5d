//! Counts results, and keeps the mean and the spread of each track.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tiltyard_lang::Type;
use tiltyard_lang::math::{Word, float};

use super::Options;
use crate::Routine;
use crate::dice::Stream;
use crate::keyed::{Key, Keyed};

/// The number of the first battle that met an error in the rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FailedBattle(pub u64);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub battles: u64,
    pub unfinished: u64,
    /// A measure of work: the steps, and one more for every few draws, since one step may roll thousands of dice.
    pub steps: u64,
    /// Those of the unfinished battles.
    pub wasted_steps: u64,
    /// By the result's words, and then the word of the track that is detailed.
    pub groups: BTreeMap<Vec<Word>, Group>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub count: u64,
    pub tracks: Vec<Moments>,
    /// Over the battles that wrote to each key.
    pub keyed: BTreeMap<Key, Moments>,
}

impl Group {
    /// A key's moments over all the group's battles. It is 0 in those that did not write to it.
    pub fn of_key(&self, key: Key) -> Moments {
        let mut moments = self.keyed.get(&key).copied().unwrap_or_default();
        moments.merge(Moments { count: self.count as f64 - moments.count, ..Moments::default() });
        moments
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    pub count: f64,
    pub mean: f64,
    /// The sum of the squared distances from the mean.
    pub spread: f64,
}

impl Moments {
    /// Chan, Golub and LeVeque's update, which loses no digits when the mean is far from 0.
    pub fn merge(&mut self, other: Moments) {
        if other.count > 0.0 {
            let (count, gap) = (self.count + other.count, other.mean - self.mean);
            let share = other.count / count;
            *self = Moments {
                count,
                mean: self.mean + gap * share,
                spread: self.spread + other.spread + gap * (gap * self.count * share),
            };
        }
    }
}

/// A run stops once the battles that met the step limit have taken this many steps, if they are over 1% of all.
const WASTED_STEPS: u64 = 30_000_000;

impl Tally {
    pub fn is_wasteful(&self) -> bool {
        self.wasted_steps >= WASTED_STEPS && self.unfinished > self.battles / 100
    }

    pub fn merge(&mut self, other: Tally) {
        self.battles += other.battles;
        self.unfinished += other.unfinished;
        self.steps = self.steps.saturating_add(other.steps);
        self.wasted_steps = self.wasted_steps.saturating_add(other.wasted_steps);
        for (result, theirs) in other.groups {
            let mine = self.groups.entry(result).or_default();
            mine.count += theirs.count;
            mine.tracks.resize(theirs.tracks.len(), Moments::default());
            mine.tracks.iter_mut().zip(theirs.tracks).for_each(|(mine, theirs)| mine.merge(theirs));
            theirs.keyed.into_iter().for_each(|(key, theirs)| mine.keyed.entry(key).or_default().merge(theirs));
        }
    }
}

/// Results below this, such as outcomes, are counted without a search.
const PLAIN_RESULTS: usize = 4;

const DRAWS_IN_A_STEP: u64 = 8;

/// Counts one chunk.
pub struct Counter {
    result_size: usize,
    is_float: Vec<bool>,
    detail: Option<usize>,
    max_steps: u64,
    tally: Tally,
    plain: [Sums; PLAIN_RESULTS],
    others: rustc_hash::FxHashMap<Vec<Word>, Sums>,
    key: Vec<Word>,
}

/// For each track: its first value, and the sums of the distances from that and of their squares.
#[derive(Default)]
struct Sums {
    count: u64,
    tracks: Vec<[f64; 3]>,
    keyed: rustc_hash::FxHashMap<Key, Moments>,
}

impl Counter {
    pub fn of(routine: &Routine, &Options { detail, max_steps, .. }: &Options) -> Counter {
        Counter {
            result_size: routine.result.size(),
            is_float: routine.tracks.iter().map(|track| track.ty == Type::Float).collect(),
            detail,
            max_steps,
            tally: Tally::default(),
            plain: Default::default(),
            others: Default::default(),
            key: Vec::new(),
        }
    }

    /// `play` plays one battle and counts it, and gives its steps, or `None` if it fails.
    #[inline]
    pub fn count(
        mut self,
        seed: u64,
        numbers: Range<u64>,
        mut play: impl FnMut(&mut Counter, &mut Stream) -> Option<u64>,
    ) -> Result<Tally, FailedBattle> {
        for number in numbers {
            let (start, unfinished) = (Stream::new(seed, number), self.tally.unfinished);
            let mut dice = start.clone();
            let steps = play(&mut self, &mut dice)
                .ok_or(FailedBattle(number))?
                .saturating_add(dice.steps_since(&start) / DRAWS_IN_A_STEP);
            self.tally.battles += 1;
            self.tally.steps = self.tally.steps.saturating_add(steps);
            if self.tally.unfinished > unfinished {
                self.tally.wasted_steps = self.tally.wasted_steps.saturating_add(steps);
            }
        }
        Ok(self.finish())
    }

    pub fn unfinished(&mut self) -> u64 {
        self.tally.unfinished += 1;
        self.max_steps
    }

    #[inline(always)]
    pub fn finished(&mut self, words: &[Word], keyed: &Keyed, steps: u64) -> u64 {
        match (words, self.result_size) {
            (&[word], 1) if (word as usize) < PLAIN_RESULTS => self.plain[word as usize].count += 1,
            _ => self.add(words, keyed),
        }
        steps
    }

    fn add(&mut self, words: &[Word], keyed: &Keyed) {
        let (result, tracks) = words.split_at(self.result_size);
        let sums = match (result, self.detail) {
            (&[word], None) if (word as usize) < PLAIN_RESULTS => &mut self.plain[word as usize],
            _ => {
                self.key.clear();
                self.key.extend(result.iter().chain(self.detail.map(|track| &tracks[track])));
                match self.others.get_mut(&self.key) {
                    Some(sums) => sums,
                    None => self.others.entry(self.key.clone()).or_default(),
                }
            }
        };
        let number = |track: usize, word: Word| if self.is_float[track] { float(word) } else { word as f64 };
        for &(key, word) in &keyed.entries {
            sums.keyed.entry(key).or_default().merge(Moments {
                count: 1.0,
                mean: number(key.0 as usize, word),
                spread: 0.0,
            });
        }
        let values = tracks.iter().enumerate().map(|(track, &word)| number(track, word));
        if sums.count == 0 {
            sums.tracks = values.clone().map(|value| [value, 0.0, 0.0]).collect();
        }
        sums.count += 1;
        for ([first, sum, squares], value) in sums.tracks.iter_mut().zip(values) {
            *sum += value - *first;
            *squares += (value - *first) * (value - *first);
        }
    }

    fn finish(self) -> Tally {
        let plain = (0..).zip(self.plain).map(|(word, sums)| (vec![word], sums));
        let groups = plain.chain(self.others).filter(|(_, sums)| sums.count > 0).map(|(result, sums)| {
            let count = sums.count as f64;
            let moments = |[first, sum, squares]: [f64; 3]| Moments {
                count,
                mean: first + sum / count,
                spread: (squares - sum * sum / count).max(0.0),
            };
            (
                result,
                Group {
                    count: sums.count,
                    tracks: sums.tracks.into_iter().map(moments).collect(),
                    keyed: sums.keyed.into_iter().collect(),
                },
            )
        });
        Tally { groups: groups.collect(), ..self.tally }
    }
}
