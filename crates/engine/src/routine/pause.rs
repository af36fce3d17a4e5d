//! The places at which a game stops, and what it hands over there.

use std::sync::Arc;

use tiltyard_lang::math::Word;
use tiltyard_lang::tree::Local;
use tiltyard_lang::{Type, limits};

/// A truth that a game's routine asks for, and that depends on what it is being run for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Logs,
    /// Whether this one of its tracks is kept.
    Tracks(usize),
    /// Whether this is a future that somebody imagines, in which a hidden order must not count.
    Imagines,
    /// Whether it stops at a choice. If not, it chooses by itself.
    Asks,
    /// Whether this side then follows its ratings, or chooses at random.
    Rates(usize),
    /// Whether it is being solved for best play.
    Solves,
}

/// Its values are a *head*, then each menu's options, then the variables that are shown.
#[derive(Clone, Debug)]
pub struct Pause {
    pub reason: Reason,
    /// One for each side that chooses.
    pub menus: Vec<Menu>,
    /// The battle's own variables.
    pub shown: Vec<Local>,
    /// How many words the head has.
    pub head: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// The head is the round, and then for each menu its side, its count of options, and the index of the one that is
    /// rated highest or else -1. In a game that can be solved the tracks follow, and then the solver's state.
    Choice(Arc<str>),
    /// The head of these two is the outcome, the tracks, and any goal that is kept in a register. An expression may hold several battles, or none.
    BattleOver,
    AllOver,
}

#[derive(Clone, Debug)]
pub struct Menu {
    pub option: Type,
    /// The room in its list. A range has none, and hands over only its first number.
    pub capacity: Option<usize>,
    /// Whether no two of its options can be equal.
    pub is_distinct: bool,
}

impl Menu {
    /// How many words its options take.
    pub fn size(&self) -> usize {
        self.capacity.map_or(1, |capacity| capacity * self.option.size())
    }
}

impl Pause {
    /// An answer is the index in the first menu, plus this times the index in the second.
    pub const BASE: Word = limits::OPTIONS;

    pub fn options_size(&self) -> usize {
        self.menus.iter().map(Menu::size).sum()
    }
}
