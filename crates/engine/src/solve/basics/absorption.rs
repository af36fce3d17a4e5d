//! What solving a region gives: the ways out of it, and how likely each is.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::Word;

use super::mass::Mass;
use crate::routine::BlockId;

/// An absorbing state of a region's chain: probability that gets there stays there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sink {
    /// To a block outside the region, with the values of the live registers that the region writes.
    Leave(BlockId, Vec<Word>),
    Return(Vec<Word>),
    Stalemate,
    /// Into states that were not explored.
    CutOff,
    /// Still going round a cycle when the iteration stopped.
    Unconverged,
}

/// The absorption probabilities: the mass that ends up in each sink.
#[derive(Default)]
pub struct Absorption {
    pub sinks: Vec<(Sink, Mass)>,
    /// For each reward, the mean of the sizes of all that is put on it.
    pub reward_sizes: Vec<f64>,
    /// The part of [`Sink::CutOff`] that exploring this region further would account for.
    pub unexplored: f64,
    /// For each of the chain's branchings, how often its states are visited.
    pub visits: Vec<f64>,
}

/// Numbers sinks in the order in which they are first met.
#[derive(Default)]
pub struct Sinks {
    pub all: Vec<Sink>,
    numbers: FxHashMap<Sink, u32>,
}

impl Sink {
    /// About how many bytes it takes, with its mass and its place in a map.
    pub fn bytes(&self) -> usize {
        match self {
            Sink::Leave(_, words) | Sink::Return(words) => 200 + 16 * words.len(),
            _ => 200,
        }
    }
}

impl Sinks {
    pub fn number(&mut self, sink: &Sink) -> u32 {
        if let Some(number) = self.numbers.get(sink) {
            return *number;
        }
        self.all.push(sink.clone());
        self.numbers.insert(sink.clone(), self.all.len() as u32 - 1);
        self.all.len() as u32 - 1
    }
}

impl Absorption {
    /// Where something is cut off anyway, a sink that is less likely than `negligible` is not worth carrying further.
    pub fn trim(&mut self, negligible: f64) {
        let Some(cut_off) = self.sinks.iter().position(|(sink, _)| *sink == Sink::CutOff) else { return };
        let (_, mut lost) = self.sinks.remove(cut_off);
        self.sinks.retain(|(sink, mass)| {
            let is_negligible = mass.chance() < negligible && *sink != Sink::Stalemate;
            if is_negligible {
                lost.merge(mass);
            }
            !is_negligible
        });
        self.sinks.push((Sink::CutOff, lost));
    }
}
