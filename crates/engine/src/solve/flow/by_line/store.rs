//! Holds the cells of only those lines that probability has reached and not yet left.

use std::ops::Range;

use super::lanes::Lanes;
use crate::solve::chain::{GridLine, State};

pub struct LineStore<'l, const N: usize> {
    pub cells: Vec<Lanes<N>>,
    lines: &'l [GridLine],
    /// For each line, where its cells are.
    places: Vec<Option<u32>>,
    /// Those of closed lines, which are all 0 again.
    spare: Vec<Range<u32>>,
}

impl<'l, const N: usize> LineStore<'l, N> {
    pub fn new(lines: &'l [GridLine]) -> Self {
        LineStore { cells: Vec::new(), lines, places: vec![None; lines.len()], spare: Vec::new() }
    }

    pub fn is_open(&self, line: u32) -> bool {
        self.places[line as usize].is_some()
    }

    /// Where a cell of the grid is held. This opens its line.
    #[inline(always)]
    pub fn place(&mut self, line: u32, cell: State) -> usize {
        let first = self.places[line as usize].unwrap_or_else(|| self.open(line));
        (first + (cell - self.lines[line as usize].first_cell)) as usize
    }

    fn open(&mut self, line: u32) -> u32 {
        /// Lines of one length are usual, so it does not pay to look far for one that fits.
        const LOOKED_AT: usize = 8;
        let length = self.lines[line as usize].cells as usize;
        let first = match self.spare.iter().rev().take(LOOKED_AT).position(|spare| spare.len() == length) {
            Some(from_end) => self.spare.swap_remove(self.spare.len() - 1 - from_end).start,
            None => {
                self.cells.resize(self.cells.len() + length, [0.0; N]);
                (self.cells.len() - length) as u32
            }
        };
        *self.places[line as usize].insert(first)
    }

    pub fn close(&mut self, line: u32) {
        if let Some(first) = self.places[line as usize].take() {
            let length = self.lines[line as usize].cells;
            self.cells[first as usize..][..length as usize].fill([0.0; N]);
            self.spare.push(first..first + length);
        }
    }
}
