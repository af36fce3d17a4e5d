//! Finds which cells of a grid can be reached, 64 at a time.
//!
//! The cells of a run have the same transitions, so following a transition from all of them is a shift of their bits.

use std::ops::Range;

use crate::solve::basics::{BitQueue, BitSet, Solved, mask};
use crate::solve::chain::{Chain, START, State, UNEXPLORED};

pub struct Reachable {
    pub states: BitSet,
    /// For each of the chain's rows, the neighbouring cells that have it. Not all of them need be states.
    pub runs: Vec<Range<usize>>,
}

/// Gives a row to a state and to the run around it, and says which cells those are. It is told the work done so far.
pub type AddRow<'e> = dyn FnMut(&mut Chain, State, usize) -> Solved<Range<usize>> + 'e;

impl Reachable {
    /// The start must have the chain's last row. Also gives the work that `add_row` was not told of.
    pub fn of(chain: &mut Chain, add_row: &mut AddRow) -> Solved<(Reachable, usize)> {
        let cells = chain.row_of.len();
        let mut reachable = Reachable { states: BitSet::new(cells), runs: vec![0..0; chain.rows.len()] };
        reachable.runs[chain.rows.len() - 1] = 0..1;
        // The states whose transitions are still to be followed, and the words that have any.
        let (mut new, mut open) = (BitSet::new(cells), BitQueue::new(reachable.states.words.len()));
        (reachable.states.words[0], new.words[0]) = (1 << START, 1 << START);
        let (mut word, mut work) = (0, 0);
        loop {
            while new.words[word] != 0 {
                let lowest = new.words[word].trailing_zeros();
                let state = 64 * word as State + lowest;
                if chain.row_of[state as usize] == UNEXPLORED {
                    reachable.runs.push(add_row(chain, state, std::mem::take(&mut work))?);
                }
                let offsets = chain.offsets(chain.row(state));
                let run = mask(&reachable.runs[chain.row_of[state as usize] as usize], word);
                let bits = offsets.iter().fold(new.words[word] & run, |bits, offset| along(bits, *offset, run));
                reachable.states.words[word] |= bits;
                new.words[word] &= !bits;
                work += 15 + 4 * offsets.len();
                for offset in offsets {
                    let next = state.wrapping_add(*offset) as usize;
                    let shifted = u128::from(bits >> lowest) << (next % 64);
                    for (word, bits) in [(next / 64, shifted as u64), (next / 64 + 1, (shifted >> 64) as u64)] {
                        let fresh = bits & !reachable.states.words[word];
                        if fresh != 0 {
                            reachable.states.words[word] |= fresh;
                            new.words[word] |= fresh;
                            open.add(word, 1);
                        }
                    }
                }
            }
            match open.take_first() {
                Some(next) => word = next,
                None => return Ok((reachable, work)),
            }
        }
    }
}

/// Adds the cells of the run that following one short transition again and again leads to.
#[inline]
fn along(mut bits: u64, mut offset: u32, run: u64) -> u64 {
    while (1..64).contains(&offset) && bits << offset & run & !bits != 0 {
        bits |= bits << offset & run;
        offset *= 2;
    }
    bits
}
