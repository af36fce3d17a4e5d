//! Sets of numbers, with a bit for each.

use std::ops::Range;

/// Numbers, read and written 64 at a time from any of them on.
#[derive(Clone)]
pub struct BitSet {
    pub words: Vec<u64>,
}

/// The bits of word `word` that stand for these numbers.
#[inline]
pub fn mask(numbers: &Range<usize>, word: usize) -> u64 {
    let below = |number: usize| !u64::MAX.unbounded_shl(number.saturating_sub(64 * word).min(64) as u32);
    below(numbers.end) & !below(numbers.start)
}

/// The words that these numbers lie in.
pub fn words(numbers: &Range<usize>) -> Range<usize> {
    numbers.start / 64..numbers.end.div_ceil(64)
}

impl BitSet {
    pub fn new(count: usize) -> BitSet {
        BitSet { words: vec![0; count / 64 + 2] }
    }

    #[inline]
    pub fn contains(&self, number: usize) -> bool {
        self.words[number / 64] >> (number % 64) & 1 == 1
    }

    /// Says whether it is new.
    #[inline]
    pub fn insert(&mut self, number: usize) -> bool {
        let is_new = !self.contains(number);
        self.words[number / 64] |= 1 << (number % 64);
        is_new
    }

    /// The 64 from `first` on.
    #[inline]
    pub fn from(&self, first: usize) -> u64 {
        let both = u128::from(self.words[first / 64]) | u128::from(self.words[first / 64 + 1]) << 64;
        (both >> (first % 64)) as u64
    }

    pub fn count(&self, numbers: &Range<usize>) -> usize {
        words(numbers).map(|word| (self.words[word] & mask(numbers, word)).count_ones() as usize).sum()
    }

    /// From the least of these numbers that is in the set to the greatest.
    pub fn trimmed(&self, numbers: &Range<usize>) -> Option<Range<usize>> {
        let used =
            || words(numbers).map(|word| (word, self.words[word] & mask(numbers, word))).filter(|(_, bits)| *bits != 0);
        let ((first, low), (last, high)) = used().next().zip(used().next_back())?;
        Some(64 * first + low.trailing_zeros() as usize..64 * (last + 1) - high.leading_zeros() as usize)
    }
}

/// Numbers that are taken out from the least up: a bit for each, and a bit for each word of those.
pub struct BitQueue {
    bits: Vec<u64>,
    words: Vec<u64>,
    /// No word of `words` before this one has a bit set.
    first: usize,
}

impl BitQueue {
    pub fn new(count: usize) -> BitQueue {
        BitQueue { bits: vec![0; count.div_ceil(64)], words: vec![0; count.div_ceil(64 * 64)], first: 0 }
    }

    #[inline]
    pub fn add(&mut self, mut number: usize, mut count: usize) {
        self.first = self.first.min(number / (64 * 64));
        while count > 0 {
            let (word, here) = (number / 64, count.min(64 - number % 64));
            self.bits[word] |= (u64::MAX >> (64 - here)) << (number % 64);
            self.words[word / 64] |= 1 << (word % 64);
            (number, count) = (number + here, count - here);
        }
    }

    #[inline]
    pub fn take_first(&mut self) -> Option<usize> {
        while *self.words.get(self.first)? == 0 {
            self.first += 1;
        }
        let word = self.first * 64 + self.words[self.first].trailing_zeros() as usize;
        let number = word * 64 + self.bits[word].trailing_zeros() as usize;
        self.bits[word] &= self.bits[word] - 1;
        if self.bits[word] == 0 {
            self.words[self.first] &= self.words[self.first] - 1;
        }
        Some(number)
    }
}
