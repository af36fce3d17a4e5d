//! What solving a region gives: the ways out of it, and how likely each is.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::Word;

use super::weight::Weight;
use crate::routine::BlockId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// To a block outside the region, with the values of the live registers that the region writes.
    Leave(BlockId, Vec<Word>),
    Return(Vec<Word>),
    Stalemate,
    /// Into states that were not explored.
    CutOff,
    /// Still going round a cycle when the iteration stopped.
    Unsettled,
}

#[derive(Default)]
pub struct Table {
    pub ends: Vec<(End, Weight)>,
    /// For each track, the mean of the sizes of all that is put on it.
    pub track_sizes: Vec<f64>,
    /// The part of [`End::CutOff`] that exploring this region further would settle.
    pub unexplored: f64,
}

/// Numbers ends in the order in which they are first met.
#[derive(Default)]
pub struct Ends {
    pub all: Vec<End>,
    numbers: FxHashMap<End, u32>,
}

impl End {
    /// About how many bytes it takes, with its weight and its place in a map.
    pub fn bytes(&self) -> usize {
        match self {
            End::Leave(_, words) | End::Return(words) => 200 + 16 * words.len(),
            _ => 200,
        }
    }
}

impl Ends {
    pub fn number(&mut self, end: &End) -> u32 {
        if let Some(number) = self.numbers.get(end) {
            return *number;
        }
        self.all.push(end.clone());
        self.numbers.insert(end.clone(), self.all.len() as u32 - 1);
        self.all.len() as u32 - 1
    }
}

/// In a table that is cut off anyway, an end that is less likely than this is not worth carrying further.
const NEGLIGIBLE: f64 = 1e-21;

impl Table {
    pub fn trim(&mut self) {
        let Some(cut_off) = self.ends.iter().position(|(end, _)| *end == End::CutOff) else { return };
        let (_, mut lost) = self.ends.remove(cut_off);
        self.ends.retain(|(end, weight)| {
            let is_negligible = weight.chance() < NEGLIGIBLE && *end != End::Stalemate;
            if is_negligible {
                lost.merge(weight);
            }
            !is_negligible
        });
        self.ends.push((End::CutOff, lost));
    }
}
