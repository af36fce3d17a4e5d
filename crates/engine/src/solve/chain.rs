//! The Markov chain, laid out so that states can share their edges.
//!
//! An edge is stored as the difference between two states' numbers. In a grid, a whole run of states has the same
//! differences and chances, and so one [`Row`] between them: a state then costs four bytes, not a list of edges.

use std::ops::Range;

use super::budget::{Solved, Stop};
use super::table::{End, Ends};
use super::walk::Fan;
use super::weight::{ULP, Weight, sum};

pub type State = u32;

/// The state before the first, which has the edges that lead in.
pub const START: State = 0;
/// The row of every state that has not been explored. All its probability is cut off.
pub const UNEXPLORED: u32 = 0;
/// Below this a float has lost digits.
pub const LEAST: f64 = 1e-290;

#[derive(Default)]
pub struct Chain {
    pub row_of: Vec<u32>,
    pub rows: Vec<Row>,
    pub offsets: Vec<u32>,
    pub moves: Vec<Moves>,
    /// For each of the moves' edges and ends.
    pub chances: Vec<f64>,
    /// For each track, and then as `chances`, though the zeros at the end may be missing.
    pub resets: Vec<Vec<f64>>,
    pub added: Vec<Vec<f64>>,
    /// For each of the moves' ends, its number among `ends`.
    pub end_numbers: Vec<u32>,
    pub ends: Ends,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub first_offset: u32,
    pub first_chance: u32,
    pub edges: u32,
    pub moves: u32,
    /// The chance of going anywhere but straight back to the same state. It is 0 only if there is no way to.
    pub leaves: f64,
}

/// The chances of one rule: its edges', then its ends'.
pub struct Moves {
    pub first_chance: u32,
    pub edges: u32,
    pub first_end: u32,
    pub ends: u32,
    pub ending: f64,
    /// As in [`Weight`], for all of them together.
    pub slack: f64,
    pub drift: f64,
}

impl Row {
    #[inline]
    pub fn chances(&self) -> Range<usize> {
        self.first_chance as usize..(self.first_chance + self.edges) as usize
    }
}

impl Chain {
    pub fn new() -> Chain {
        let mut chain = Chain::default();
        chain.add_moves(&Fan { ends: vec![(End::CutOff, Weight::certain())], ..Fan::default() });
        chain.forget_states();
        chain
    }

    /// Keeps only the moves.
    pub fn forget_states(&mut self) {
        self.rows = vec![Row { first_offset: 0, first_chance: 0, edges: 0, moves: 0, leaves: 1.0 }];
        (self.row_of, self.offsets) = (vec![UNEXPLORED], Vec::new());
    }

    /// About how many bytes it takes, with what ordering and solving it will need.
    pub fn bytes(&self) -> usize {
        let marks: usize = self.resets.iter().chain(&self.added).map(Vec::len).sum();
        28 * self.row_of.len()
            + 24 * self.rows.len()
            + 4 * self.offsets.len()
            + 56 * self.moves.len()
            + 8 * (self.chances.len() + marks)
            + 250 * self.ends.all.len()
    }

    pub fn add_moves(&mut self, fan: &Fan) -> u32 {
        let (first_chance, first_end) = (self.chances.len() as u32, self.end_numbers.len() as u32);
        // Both allow for the roundings in passing the moves: adding up what leaves, dividing by it, and multiplying.
        let (mut slack, mut drift) = (4.0 * ULP, 0.0_f64);
        for weight in fan.edges.iter().map(|edge| &edge.weight).chain(fan.ends.iter().map(|(_, weight)| weight)) {
            (slack, drift) = (slack + weight.slack, drift.max(weight.drift + 5.0 * ULP));
            let tracks = weight.tracks().max(self.added.len());
            self.added.resize(tracks, Vec::new());
            self.resets.resize(tracks, Vec::new());
            for track in 0..weight.tracks() {
                let mark = weight.mark(track);
                for (column, amount) in [(&mut self.resets[track], mark.reset), (&mut self.added[track], mark.added)] {
                    if amount != 0.0 {
                        column.resize(self.chances.len(), 0.0);
                        column.push(amount);
                    }
                }
            }
            self.chances.push(weight.chance());
        }
        // With only one way to go, nothing is rounded.
        if self.chances[first_chance as usize..] == [1.0] {
            (slack, drift) = (0.0, if self.added.is_empty() { 0.0 } else { drift });
        }
        self.end_numbers.extend(fan.ends.iter().map(|(end, _)| self.ends.number(end)));
        let ending = sum(fan.ends.iter().map(|(_, weight)| weight.chance()));
        self.moves.push(Moves {
            first_chance,
            edges: fan.edges.len() as u32,
            first_end,
            ends: fan.ends.len() as u32,
            ending,
            slack,
            drift,
        });
        self.moves.len() as u32 - 1
    }

    /// Makes a row of the offsets that were pushed last, one for each of the moves' edges.
    pub fn finish_row(&mut self, moves: u32) -> Solved<u32> {
        let &Moves { first_chance, edges, ends, ending, .. } = &self.moves[moves as usize];
        let first_offset = self.offsets.len() - edges as usize;
        let onward = || {
            self.offsets[first_offset..]
                .iter()
                .zip(&self.chances[first_chance as usize..])
                .filter(|(offset, _)| **offset != 0)
        };
        let leaves = sum(onward().map(|(_, chance)| *chance).chain([ending]));
        if leaves < LEAST && (ends > 0 || onward().next().is_some()) {
            return Err(Stop::TooFine);
        }
        self.rows.push(Row { first_offset: first_offset as u32, first_chance, edges, moves, leaves });
        Ok(self.rows.len() as u32 - 1)
    }

    #[inline]
    pub fn row(&self, state: State) -> &Row {
        &self.rows[self.row_of[state as usize] as usize]
    }

    #[inline]
    pub fn offsets(&self, row: &Row) -> &[u32] {
        &self.offsets[row.first_offset as usize..][..row.edges as usize]
    }

    /// Where each of a state's edges leads, with its entry in a column such as `chances`.
    #[inline]
    pub fn edges<'c>(&'c self, state: State, column: &'c [f64]) -> impl Iterator<Item = (usize, f64)> + 'c {
        let row = self.row(state);
        self.offsets(row)
            .iter()
            .zip(&column[row.chances()])
            .map(move |(offset, entry)| (state.wrapping_add(*offset) as usize, *entry))
    }
}
