//! The chain's transition matrix, laid out so that states can share their rows.
//!
//! A transition is stored as an *offset*: the difference between two states' numbers. In a grid, a whole run of states
//! has the same offsets and chances, and so one [`Row`] between them: a state then costs four bytes, not a list of
//! transitions.

use std::ops::Range;

use crate::solve::basics::{Mass, ROUNDOFF, Sink, Sinks, Solved, Stop, UNDERFLOW, sum};
use crate::solve::symbolic::Successors;

/// A state's number.
pub type State = u32;

/// The state before the first, which has the transitions that lead in.
pub const START: State = 0;
/// The row of every state that has not been explored. All its probability is cut off.
pub const UNEXPLORED: u32 = 0;

#[derive(Default)]
pub struct Chain {
    pub row_of: Vec<u32>,
    pub rows: Vec<Row>,
    pub offsets: Vec<u32>,
    pub branchings: Vec<Branching>,
    /// For each branching, an *entry* for each of its transitions and then for each of its sinks.
    pub chances: Vec<f64>,
    /// For each reward, and then as `chances`, though the zeros at the end may be missing.
    pub resets: Vec<Vec<f64>>,
    pub added: Vec<Vec<f64>>,
    /// For each sink of each branching, its number among `sinks`.
    pub sink_numbers: Vec<u32>,
    pub sinks: Sinks,
}

/// A row of the transition matrix, relative to the diagonal, so that many states can have the same one.
#[derive(Clone, Copy)]
pub struct Row {
    pub first_offset: u32,
    pub first_chance: u32,
    pub transitions: u32,
    pub branching: u32,
    /// The chance of going anywhere but straight back to the same state. It is 0 only if there is no way to.
    pub leaving: f64,
}

/// The probabilities with which the states of one summary branch: to its transitions, and then to its sinks.
pub struct Branching {
    pub first_chance: u32,
    pub transitions: u32,
    pub first_sink: u32,
    pub sinks: u32,
    /// The chance of going to any of its sinks.
    pub absorbed: f64,
    /// As in [`Mass`], for all of them together.
    pub absolute_error: f64,
    pub relative_error: f64,
}

impl Row {
    #[inline]
    pub fn chances(&self) -> Range<usize> {
        self.first_chance as usize..(self.first_chance + self.transitions) as usize
    }
}

impl Chain {
    pub fn new() -> Chain {
        let mut chain = Chain::default();
        chain.add_branching(&Successors { sinks: vec![(Sink::CutOff, Mass::certain())], ..Successors::default() });
        chain.forget_states();
        chain
    }

    /// Keeps only the branchings.
    pub fn forget_states(&mut self) {
        self.rows = vec![Row { first_offset: 0, first_chance: 0, transitions: 0, branching: 0, leaving: 1.0 }];
        (self.row_of, self.offsets) = (vec![UNEXPLORED], Vec::new());
    }

    /// About how many bytes it takes, with what ordering and solving it will need.
    pub fn bytes(&self) -> usize {
        let effects: usize = self.resets.iter().chain(&self.added).map(Vec::len).sum();
        28 * self.row_of.len()
            + 24 * self.rows.len()
            + 4 * self.offsets.len()
            + 56 * self.branchings.len()
            + 8 * (self.chances.len() + effects)
            + 250 * self.sinks.all.len()
    }

    pub fn add_branching(&mut self, successors: &Successors) -> u32 {
        let (first_chance, first_sink) = (self.chances.len() as u32, self.sink_numbers.len() as u32);
        // Both allow for the roundings in passing a state: adding up what leaves, dividing by it, and multiplying.
        let (mut absolute_error, mut relative_error) = (4.0 * ROUNDOFF, 0.0_f64);
        let onward = successors.transitions.iter().map(|transition| &transition.mass);
        for mass in onward.chain(successors.sinks.iter().map(|(_, mass)| mass)) {
            (absolute_error, relative_error) =
                (absolute_error + mass.absolute_error, relative_error.max(mass.relative_error + 5.0 * ROUNDOFF));
            let rewards = mass.reward_count().max(self.added.len());
            self.added.resize(rewards, Vec::new());
            self.resets.resize(rewards, Vec::new());
            for reward in 0..mass.reward_count() {
                let effect = mass.effect(reward);
                for (entries, amount) in
                    [(&mut self.resets[reward], effect.reset), (&mut self.added[reward], effect.added)]
                {
                    if amount != 0.0 {
                        entries.resize(self.chances.len(), 0.0);
                        entries.push(amount);
                    }
                }
            }
            self.chances.push(mass.chance());
        }
        // With only one way to go, nothing is rounded.
        if self.chances[first_chance as usize..] == [1.0] {
            (absolute_error, relative_error) = (0.0, if self.added.is_empty() { 0.0 } else { relative_error });
        }
        self.sink_numbers.extend(successors.sinks.iter().map(|(sink, _)| self.sinks.number(sink)));
        let absorbed = sum(successors.sinks.iter().map(|(_, mass)| mass.chance()));
        self.branchings.push(Branching {
            first_chance,
            transitions: successors.transitions.len() as u32,
            first_sink,
            sinks: successors.sinks.len() as u32,
            absorbed,
            absolute_error,
            relative_error,
        });
        self.branchings.len() as u32 - 1
    }

    /// Adds one of another chain's branchings.
    pub fn copy_branching(&mut self, other: &Chain, branching: u32) -> u32 {
        let own = &other.branchings[branching as usize];
        let entries = own.first_chance as usize..(own.first_chance + own.transitions + own.sinks) as usize;
        let (first_chance, first_sink) = (self.chances.len() as u32, self.sink_numbers.len() as u32);
        for (ours, theirs) in [(&mut self.resets, &other.resets), (&mut self.added, &other.added)] {
            ours.resize(ours.len().max(theirs.len()), Vec::new());
            for (ours, theirs) in ours.iter_mut().zip(theirs) {
                let amounts = theirs.get(entries.start..entries.end.min(theirs.len())).unwrap_or_default();
                if amounts.iter().any(|amount| *amount != 0.0) {
                    ours.resize(first_chance as usize, 0.0);
                    ours.extend(amounts);
                }
            }
        }
        self.chances.extend(&other.chances[entries]);
        let sinks = &other.sink_numbers[own.first_sink as usize..][..own.sinks as usize];
        self.sink_numbers.extend(sinks.iter().map(|&sink| self.sinks.number(&other.sinks.all[sink as usize])));
        self.branchings.push(Branching { first_chance, first_sink, ..*own });
        self.branchings.len() as u32 - 1
    }

    /// Makes a row of the offsets that were pushed last, one for each of the branching's transitions.
    pub fn finish_row(&mut self, branching: u32) -> Solved<u32> {
        let &Branching { first_chance, transitions, sinks, absorbed, .. } = &self.branchings[branching as usize];
        let first_offset = self.offsets.len() - transitions as usize;
        let onward = || {
            self.offsets[first_offset..]
                .iter()
                .zip(&self.chances[first_chance as usize..])
                .filter(|(offset, _)| **offset != 0)
        };
        let leaving = sum(onward().map(|(_, chance)| *chance).chain([absorbed]));
        if leaving < UNDERFLOW && (sinks > 0 || onward().next().is_some()) {
            return Err(Stop::TooFine);
        }
        self.rows.push(Row { first_offset: first_offset as u32, first_chance, transitions, branching, leaving });
        Ok(self.rows.len() as u32 - 1)
    }

    #[inline]
    pub fn row(&self, state: State) -> &Row {
        &self.rows[self.row_of[state as usize] as usize]
    }

    #[inline]
    pub fn offsets(&self, row: &Row) -> &[u32] {
        &self.offsets[row.first_offset as usize..][..row.transitions as usize]
    }

    /// Where each of a state's transitions leads, with its entry in a list such as `chances`.
    #[inline]
    pub fn transitions<'c>(&'c self, state: State, entries: &'c [f64]) -> impl Iterator<Item = (usize, f64)> + 'c {
        let row = self.row(state);
        self.offsets(row)
            .iter()
            .zip(&entries[row.chances()])
            .map(move |(offset, entry)| (state.wrapping_add(*offset) as usize, *entry))
    }
}
