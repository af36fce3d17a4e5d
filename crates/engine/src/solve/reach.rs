//! Finds which cells of a grid can be reached, 64 at a time.
//!
//! The cells of a run have the same edges, so following an edge from all of them is a shift of their bits.

use std::ops::Range;

use super::bits::{Bits, Filled, mask};
use super::budget::Solved;
use super::chain::{Chain, START, State, UNEXPLORED};

pub struct Reach {
    pub states: Bits,
    /// For each of the chain's rows, the neighbouring cells that have it. Not all of them need be states.
    pub runs: Vec<Range<usize>>,
}

/// Gives a row to a state and to the run around it, and says which cells those are. It is told the work done so far.
pub type Explore<'e> = dyn FnMut(&mut Chain, State, usize) -> Solved<Range<usize>> + 'e;

impl Reach {
    /// The start must have the chain's last row. Also gives the work that `explore` was not told of.
    pub fn of(chain: &mut Chain, explore: &mut Explore) -> Solved<(Reach, usize)> {
        let cells = chain.row_of.len();
        let mut reach = Reach { states: Bits::new(cells), runs: vec![0..0; chain.rows.len()] };
        reach.runs[chain.rows.len() - 1] = 0..1;
        // The states whose edges are still to be followed, and the words that have any.
        let (mut new, mut open) = (Bits::new(cells), Filled::new(reach.states.words.len()));
        (reach.states.words[0], new.words[0]) = (1 << START, 1 << START);
        let (mut word, mut work) = (0, 0);
        loop {
            while new.words[word] != 0 {
                let lowest = new.words[word].trailing_zeros();
                let state = 64 * word as State + lowest;
                if chain.row_of[state as usize] == UNEXPLORED {
                    reach.runs.push(explore(chain, state, std::mem::take(&mut work))?);
                }
                let offsets = chain.offsets(chain.row(state));
                let run = mask(&reach.runs[chain.row_of[state as usize] as usize], word);
                let bits = offsets.iter().fold(new.words[word] & run, |bits, offset| along(bits, *offset, run));
                reach.states.words[word] |= bits;
                new.words[word] &= !bits;
                work += 15 + 4 * offsets.len();
                for offset in offsets {
                    let next = state.wrapping_add(*offset) as usize;
                    let shifted = u128::from(bits >> lowest) << (next % 64);
                    for (word, bits) in [(next / 64, shifted as u64), (next / 64 + 1, (shifted >> 64) as u64)] {
                        let fresh = bits & !reach.states.words[word];
                        if fresh != 0 {
                            reach.states.words[word] |= fresh;
                            new.words[word] |= fresh;
                            open.add(word, 1);
                        }
                    }
                }
            }
            match open.take_first() {
                Some(next) => word = next,
                None => return Ok((reach, work)),
            }
        }
    }
}

/// Adds the cells of the run that following one short edge again and again leads to.
#[inline]
fn along(mut bits: u64, mut offset: u32, run: u64) -> u64 {
    while (1..64).contains(&offset) && bits << offset & run & !bits != 0 {
        bits |= bits << offset & run;
        offset *= 2;
    }
    bits
}
