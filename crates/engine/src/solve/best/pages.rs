//! A slot for each position, with neighbours side by side, so that most look-ups touch memory that is already at hand.
//!
//! A shape's positions are cut into *tiles*, which are hashed. A tile lists its *pages*, each of which is a short row of
//! slots. A page takes memory only once something is put in it.

use hashbrown::HashTable;

use super::stencils::Position;

const PAGE_BITS: u32 = 3;
const PAGE: usize = 1 << PAGE_BITS;
/// A tile is 2 pages wide, and 8 high.
const WIDTH_BITS: u32 = PAGE_BITS + 1;
const HEIGHT_BITS: u32 = 3;
const TILE: usize = 2 << HEIGHT_BITS;
const RECENT_BITS: u32 = 11;
const RECENT: usize = 1 << RECENT_BITS;

pub struct Pages<T> {
    /// Each tile by its corner, in tiles, with where its pages are listed.
    tiles: HashTable<(Position, u32)>,
    /// Some of those, by their hash. Unlike the table, this gives the processor no branch to guess wrong.
    recent: Box<[(Position, u32); RECENT]>,
    /// Each page's first slot. The first tile stands for all that have not been made, and the first page likewise.
    pages: Vec<u32>,
    pub slots: Vec<T>,
    /// How many tiles have not been among the recent ones. Such a look-up waits for memory several times.
    pub misses: usize,
}

#[inline]
fn hash(tile: &Position) -> u64 {
    let counters = (tile.counters[0] as u32 as u64) << 32 | tile.counters[1] as u32 as u64;
    let mixed = counters ^ u64::from(tile.shape).wrapping_mul(crate::dice::STEP);
    let wide = u128::from(mixed) * u128::from(crate::dice::FLIP);
    wide as u64 ^ (wide >> 64) as u64
}

/// A quicker and poorer hash.
#[inline]
fn recent_place(tile: &Position) -> usize {
    let [a, b] = tile.counters.map(|counter| counter as u32);
    let mixed = tile.shape.wrapping_mul(0x9e37_79b9).wrapping_add(a.wrapping_mul(0xc13f_a9a9));
    (mixed.wrapping_add(b.wrapping_mul(0x91e1_0da5)) >> (u32::BITS - RECENT_BITS)) as usize
}

/// A position's tile, its page there, and its slot in that.
#[inline]
fn split(at: Position) -> (Position, usize, usize) {
    let [a, b] = at.counters;
    let page = (b as usize % (1 << HEIGHT_BITS)) * 2 + (a >> PAGE_BITS) as usize % 2;
    (Position { counters: [a >> WIDTH_BITS, b >> HEIGHT_BITS], ..at }, page, a as usize % PAGE)
}

impl<T: Copy + Default> Default for Pages<T> {
    fn default() -> Self {
        let recent = Box::new([(Position { shape: u32::MAX, counters: [0; 2] }, 0); RECENT]);
        Pages { tiles: HashTable::new(), recent, pages: vec![0; TILE], slots: vec![T::default(); PAGE], misses: 0 }
    }
}

impl<T: Copy + Default> Pages<T> {
    /// A slot that holds what the position's does, and that may be shared if that is nothing.
    #[inline]
    pub fn find(&mut self, at: Position) -> usize {
        let (tile, page, slot) = split(at);
        let (other, first) = self.recent[recent_place(&tile)];
        let is_it = (other.shape == tile.shape)
            & (other.counters[0] == tile.counters[0])
            & (other.counters[1] == tile.counters[1]);
        let first = if is_it { first } else { self.look_up(tile) };
        self.pages[first as usize + page] as usize + slot
    }

    #[inline(never)]
    fn look_up(&mut self, tile: Position) -> u32 {
        let first = self.tiles.find(hash(&tile), |(other, _)| *other == tile).map_or(0, |(_, first)| *first);
        (self.recent[recent_place(&tile)], self.misses) = ((tile, first), self.misses + 1);
        first
    }

    /// The position's own slot.
    #[inline]
    pub fn slot(&mut self, at: Position) -> usize {
        Some(self.find(at)).filter(|slot| *slot >= PAGE).unwrap_or_else(|| self.add(at))
    }

    fn add(&mut self, at: Position) -> usize {
        let (tile, page, slot) = split(at);
        let recent = &mut self.recent[recent_place(&tile)];
        if recent.1 == 0 {
            recent.1 = self.pages.len() as u32;
            self.pages.extend([0; TILE]);
            self.tiles.insert_unique(hash(&tile), *recent, |(tile, _)| hash(tile));
        }
        self.pages[recent.1 as usize + page] = self.slots.len() as u32;
        self.slots.extend([T::default(); PAGE]);
        self.slots.len() - PAGE + slot
    }

    /// The table is held twice while it grows.
    pub fn bytes(&self) -> usize {
        size_of::<T>() * self.slots.len() + 4 * self.pages.len() + 30 * self.tiles.capacity()
    }

    /// For each tile, the positions that have slots of their own, with what is in them.
    pub fn by_tile(&self) -> impl Iterator<Item = impl Iterator<Item = (Position, &T)>> {
        self.tiles.iter().map(move |&(tile, first)| {
            let pages = (0..).zip(&self.pages[first as usize..][..TILE]).filter(|(_, first)| **first != 0);
            pages.flat_map(move |(page, &first)| {
                let (a, b) = (
                    (tile.counters[0] << WIDTH_BITS) + ((page % 2) << PAGE_BITS),
                    (tile.counters[1] << HEIGHT_BITS) + page / 2,
                );
                (a..)
                    .zip(&self.slots[first as usize..][..PAGE])
                    .map(move |(a, slot)| (Position { counters: [a, b], ..tile }, slot))
            })
        })
    }
}
