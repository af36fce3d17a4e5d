//! Interns keys, which are lists of words of one width: each gets a number, in the order in which they are first met.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;
use tiltyard_lang::math::Word;

#[derive(Default)]
pub struct Interner {
    width: usize,
    words: Vec<Word>,
    /// Each key's number, with part of its hash, so that growing the table does not read the keys again.
    table: HashTable<(u32, u32)>,
}

fn short_hash(key: &[Word]) -> u32 {
    FxBuildHasher.hash_one(key) as u32
}

fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ (u64::from(hash) << 32)
}

/// Keys are short or empty, and the `memcmp` behind `==` is slow to start, most of all on an empty one.
fn are_same(a: &[Word], b: &[Word]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}

impl Interner {
    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn get(&self, number: usize) -> &[Word] {
        &self.words[number * self.width..][..self.width]
    }

    pub fn find(&self, key: &[Word]) -> Option<usize> {
        let hash = short_hash(key);
        let found =
            self.table.find(spread(hash), |&(number, other)| other == hash && are_same(self.get(number as usize), key));
        found.map(|&(number, _)| number as usize)
    }

    /// The key's number, and whether it is new.
    pub fn insert(&mut self, key: &[Word]) -> (usize, bool) {
        let (hash, next, width) = (short_hash(key), self.len(), key.len());
        self.width = width;
        let is_key = |&(number, other): &(u32, u32)| {
            other == hash && are_same(&self.words[number as usize * width..][..width], key)
        };
        match self.table.entry(spread(hash), is_key, |&(_, hash)| spread(hash)) {
            Entry::Occupied(entry) => (entry.get().0 as usize, false),
            Entry::Vacant(entry) => {
                entry.insert((next as u32, hash));
                self.words.extend_from_slice(key);
                (next, true)
            }
        }
    }

    pub fn clear(&mut self) {
        self.words.clear();
        // Emptying a table costs as much as it is large, so one that is mostly unused is let go.
        if self.table.capacity() > 64 * (self.len() + 1) {
            self.table = HashTable::new();
        }
        self.table.clear();
    }
}
