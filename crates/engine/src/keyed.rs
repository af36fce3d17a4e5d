//! The numbers of one battle's tracks that have keys, such as `dealt[unit.name]`.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::{Binary, Word};

use crate::Routine;

/// A track's position among the routine's, and a key's word.
pub type Key = (u32, Word);

/// Up to this many keys, looking through them all is quicker than hashing.
const FEW: usize = 16;

#[derive(Clone, Debug)]
pub struct Keyed {
    /// In the order first written.
    pub entries: Vec<(Key, Word)>,
    /// Those of the entries past the first few.
    positions: FxHashMap<Key, usize>,
    /// How each track adds.
    additions: Vec<Binary>,
}

impl Keyed {
    pub fn of(routine: &Routine) -> Keyed {
        let additions = routine.tracks.iter().map(|track| Binary::Add.on(&track.ty)).collect();
        Keyed { entries: Vec::new(), positions: FxHashMap::default(), additions }
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.entries.len() > FEW {
            self.positions.clear();
        }
        self.entries.clear();
    }

    /// Takes on the numbers of another of the same routine.
    #[inline]
    pub fn copy_entries(&mut self, other: &Keyed) {
        self.clear();
        self.entries.extend(&other.entries);
        if other.entries.len() > FEW {
            self.positions.clone_from(&other.positions);
        }
    }

    /// If the sum overflows, gives the number that it was added to.
    pub fn record(&mut self, track: u32, key: Word, adds: bool, value: Word) -> Result<(), Word> {
        let (key, count) = ((track, key), self.entries.len());
        let position = match self.entries.iter().take(FEW).position(|(other, _)| *other == key) {
            Some(position) => position,
            None if count < FEW => count,
            None => *self.positions.entry(key).or_insert(count),
        };
        self.entries.extend((position == count).then_some((key, 0)));
        let number = &mut self.entries[position].1;
        *number = if adds { self.additions[track as usize].apply(*number, value).ok_or(*number)? } else { value };
        Ok(())
    }

    /// Adds each key's number to its track's word. A total that would overflow leaves that key out.
    #[inline(always)]
    pub fn add_totals(&self, tracks: &mut [Word]) {
        for &((track, _), number) in &self.entries {
            let total = &mut tracks[track as usize];
            *total = self.additions[track as usize].apply(*total, number).unwrap_or(*total);
        }
    }
}
