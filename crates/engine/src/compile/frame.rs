//! The memory that compiled code works in. Only lists that are indexed at run time live here; the other registers
//! are left to Cranelift.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiltyard_lang::math::Word;

use crate::routine::{Exit, Op, Routine, Slot};

pub const DICE: usize = 0;
pub const STEPS: usize = 1;
/// The address of the runner's tracks that have keys.
pub const KEYED: usize = 2;
pub const RESULTS: usize = 3;

/// A list of up to this many slots is indexed by comparing, and can stay in the processor's registers.
pub const SHORT: usize = 4;

pub struct Frame {
    /// What the memory starts with.
    pub words: Vec<Word>,
    /// The most words that it returns. The registers that are given come after them.
    pub results: usize,
    places: FxHashMap<Slot, usize>,
    /// The constant tables whose addresses are in the code.
    tables: FxHashMap<Arc<[Word]>, Box<[u8]>>,
}

/// A table in as few bytes a word as will hold it, so that more of it stays in the cache. It is padded to a power
/// of two.
pub struct Packed {
    /// It stays good as long as the frame lasts.
    pub address: i64,
    pub bytes: usize,
}

/// How an index leads to a word of the frame.
pub enum Indexing {
    Evenly {
        first: usize,
        apart: usize,
    },
    /// By a table of their positions.
    Listed(Arc<[Word]>),
}

impl Frame {
    pub fn of(routine: &Routine) -> Frame {
        let returned =
            routine.blocks.iter().map(|block| if let Exit::Return(words) = &block.exit { words.len() } else { 0 });
        let results = returned.fold(routine.result.size() + routine.tracks.len(), usize::max);
        let mut frame = Frame {
            words: vec![0; RESULTS + results + routine.given.len()],
            results,
            places: routine.given.clone().map(Slot::Register).zip(RESULTS + results..).collect(),
            tables: FxHashMap::default(),
        };
        for op in routine.blocks.iter().flat_map(|block| &block.ops) {
            match op {
                Op::Load { from, .. } if from.len() > SHORT => from.iter().for_each(|slot| frame.house(*slot)),
                Op::Store { into, .. } if into.len() > SHORT => {
                    into.iter().for_each(|register| frame.house(Slot::Register(*register)))
                }
                _ => {}
            }
        }
        frame
    }

    fn house(&mut self, slot: Slot) {
        self.places.entry(slot).or_insert_with(|| {
            self.words.push(slot.constant().unwrap_or(0));
            self.words.len() - 1
        });
    }

    pub fn place(&self, slot: Slot) -> Option<usize> {
        self.places.get(&slot).copied()
    }

    /// Room for this many more words.
    pub fn spare(&mut self, count: usize) -> usize {
        self.words.resize(self.words.len() + count, 0);
        self.words.len() - count
    }

    pub fn indexing(&self, slots: impl Iterator<Item = Slot>) -> Indexing {
        let places: Vec<usize> = slots.map(|slot| self.places[&slot]).collect();
        let apart = places[1].saturating_sub(places[0]);
        match places.windows(2).all(|pair| pair[0] + apart == pair[1]) {
            true => Indexing::Evenly { first: places[0], apart },
            false => Indexing::Listed(places.into_iter().map(|place| place as Word).collect()),
        }
    }

    pub fn packed(&mut self, table: &Arc<[Word]>) -> Packed {
        let length = table.len().next_power_of_two();
        let packed = self.tables.entry(table.clone()).or_insert_with(|| {
            let fits = |bytes: &usize| table.iter().all(|word| matches!(word >> (8 * bytes - 1), 0 | -1));
            let bytes = [1, 2, 4].into_iter().find(fits).unwrap_or(8);
            let high_ones_first = if cfg!(target_endian = "big") { 8 - bytes } else { 0 };
            let padded = table.iter().chain(std::iter::repeat(&0)).take(length);
            padded.flat_map(|word| word.to_ne_bytes().into_iter().skip(high_ones_first).take(bytes)).collect()
        });
        Packed { address: packed.as_ptr().expose_provenance() as i64, bytes: packed.len() / length }
    }
}
