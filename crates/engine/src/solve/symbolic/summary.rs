//! Restates the successors of one state as a summary that holds for a whole box of states: a guard, and for each
//! transition an update to each variable. Model checkers such as PRISM call this a guarded command.
//!
//! In a fight with 600 HP a side, one summary covers every state in which neither side can fall this round: "take 9
//! from one with this chance, 8 from the other with that". Only the states near the end need summaries of their own.

use tiltyard_lang::math::Word;

use super::executor::{DRAWN, FIXED, Margin, Origin};
use super::region::Point;
use super::successors::Successors;

pub struct StepSummary {
    /// The least and the greatest value of each variable for which it holds.
    pub guard: Vec<(Word, Word)>,
    /// The location that each transition leads to.
    pub locations: Vec<usize>,
    /// The variables' new values on all the transitions, one after another.
    pub updates: Vec<Update>,
    /// Its probabilities, by their number in the chain.
    pub branching: u32,
}

/// A variable of the state plus a constant, or a constant alone.
#[derive(Clone, Copy)]
pub struct Update {
    pub origin: Origin,
    pub by: Word,
}

impl Update {
    pub fn is_constant(self) -> bool {
        self.origin == FIXED
    }

    #[inline]
    pub fn apply(self, state: &[Word]) -> Word {
        if self.is_constant() { self.by } else { self.by.wrapping_add(state[self.origin as usize]) }
    }
}

impl StepSummary {
    pub fn new(successors: &Successors, state: &[Word], margins: &[Margin], branching: u32) -> StepSummary {
        let margin = |position: usize| if position < DRAWN as usize { margins[position] } else { Margin::NONE };
        let guard = state.iter().enumerate().map(|(at, value)| margin(at).ends(*value));
        let updates = successors.terms.iter().map(|term| match term.origin {
            FIXED => Update { origin: FIXED, by: term.value },
            origin => Update { origin, by: term.value.wrapping_sub(state[origin as usize]) },
        });
        StepSummary {
            guard: guard.collect(),
            locations: successors.transitions.iter().map(|transition| transition.location).collect(),
            updates: updates.collect(),
            branching,
        }
    }

    /// Each transition's location, and its updates.
    pub fn transitions<'s>(&'s self, points: &'s [Point]) -> impl Iterator<Item = (usize, &'s [Update])> {
        let mut rest = &self.updates[..];
        self.locations.iter().map(move |&location| {
            let own;
            (own, rest) = rest.split_at(points[location].kept.len());
            (location, own)
        })
    }

    pub(super) fn covers(&self, state: &[Word]) -> bool {
        self.guard.iter().zip(state).all(|((low, high), value)| low <= value && value <= high)
    }

    pub fn bytes(&self) -> usize {
        150 + 16 * self.guard.len() + 8 * self.locations.len() + 16 * self.updates.len()
    }
}
