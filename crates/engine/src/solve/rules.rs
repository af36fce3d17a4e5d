//! Remembers each fan as a rule that holds for a whole box of states, and finds the rule for a state.
//!
//! In a fight with 600 HP a side, one rule covers every state in which neither side can fall this round: "take 9 from
//! one with this chance, 8 from the other with that". Only the states near the edges need rules of their own.

use std::rc::Rc;

use tiltyard_lang::math::Word;

use super::keys::Keys;
use super::machine::{DRAWN, FIXED, Origin, Room};
use super::walk::Fan;

pub struct Rule {
    /// The least and the greatest value of each variable for which it holds.
    pub bounds: Vec<(Word, Word)>,
    /// The node that each edge leads to.
    pub nodes: Vec<usize>,
    /// The values at the ends of all the edges, one after another.
    pub shifts: Vec<Shift>,
    /// Its chances, in the chain.
    pub moves: u32,
}

/// A variable of the state plus a constant, or a constant alone.
#[derive(Clone, Copy)]
pub struct Shift {
    pub origin: Origin,
    by: Word,
}

impl Shift {
    #[inline]
    pub fn apply(self, state: &[Word]) -> Word {
        if self.origin == FIXED { self.by } else { self.by.wrapping_add(state[self.origin as usize]) }
    }
}

impl Rule {
    pub fn new(fan: &Fan, state: &[Word], rooms: &[Room], moves: u32) -> Rule {
        let room = |position: usize| if position < DRAWN as usize { rooms[position] } else { Room::NONE };
        let bounds = state.iter().enumerate().map(|(at, value)| room(at).ends(*value));
        let shifts = fan.terms.iter().map(|term| match term.origin {
            FIXED => Shift { origin: FIXED, by: term.value },
            origin => Shift { origin, by: term.value.wrapping_sub(state[origin as usize]) },
        });
        Rule {
            bounds: bounds.collect(),
            nodes: fan.edges.iter().map(|edge| edge.node).collect(),
            shifts: shifts.collect(),
            moves,
        }
    }

    fn covers(&self, state: &[Word]) -> bool {
        self.bounds.iter().zip(state).all(|((low, high), value)| low <= value && value <= high)
    }

    pub fn bytes(&self) -> usize {
        150 + 16 * self.bounds.len() + 8 * self.nodes.len() + 16 * self.shifts.len()
    }
}

/// The rules that pin the same variables, by those variables' values.
struct Family {
    pinned: Vec<usize>,
    values: Keys,
    rules: Vec<Vec<Rc<Rule>>>,
}

/// The rules of one node. Past these sizes, looking would cost more than walking.
#[derive(Default)]
pub struct Rules {
    families: Vec<Family>,
    key: Vec<Word>,
}

const MOST_FAMILIES: usize = 24;
const MOST_ALIKE: usize = 64;

impl Rules {
    /// Adds to `work` what the search cost.
    pub fn find(&mut self, state: &[Word], work: &mut usize) -> Option<Rc<Rule>> {
        self.families.iter().find_map(|family| {
            self.key.clear();
            self.key.extend(family.pinned.iter().map(|&at| state[at]));
            *work += 25 + 2 * self.key.len();
            let alike = &family.rules[family.values.find(&self.key)?];
            alike.iter().rev().take(MOST_ALIKE).inspect(|_| *work += 10).find(|rule| rule.covers(state)).cloned()
        })
    }

    /// Says whether the rule was worth keeping.
    pub fn keep(&mut self, rule: &Rc<Rule>) -> bool {
        let pinned: Vec<usize> = (0..rule.bounds.len()).filter(|&at| rule.bounds[at].0 == rule.bounds[at].1).collect();
        let position = self.families.iter().position(|family| family.pinned == pinned).unwrap_or(self.families.len());
        if pinned.len() == rule.bounds.len() || position == MOST_FAMILIES {
            return false;
        }
        let key: Vec<Word> = pinned.iter().map(|&at| rule.bounds[at].0).collect();
        if position == self.families.len() {
            self.families.push(Family { pinned, values: Keys::default(), rules: Vec::new() });
        }
        let family = &mut self.families[position];
        let (number, is_new) = family.values.insert(&key);
        family.rules.extend(is_new.then(Vec::new));
        family.rules[number].push(rule.clone());
        true
    }
}
