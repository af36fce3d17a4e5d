//! Battles that stop at each choice, so that a person can be asked or a computer player can look ahead.
//!
//! The specialiser writes one routine for a game, with a [`Pause`] at each choice, and with everything that only some
//! runs want behind a [`Mode`]. For each use, [`resumable`] settles the modes and turns that into a plain routine that
//! runs from one pause to the next: it is given the registers that are live at a pause, and returns those of the next.
//! So the interpreter and the compiler need to know nothing of choices. And since every use has the same registers, a
//! look-ahead can start from wherever the real battle stands.
//!
//! [`Mode`]: crate::routine::Mode

mod best_play;
mod computer;
mod contest;
mod machine;
mod resumable;
mod search;
mod solvable;
mod table;

use std::sync::OnceLock;

use tiltyard_lang::math::Word;
use tiltyard_lang::{Diagnostic, Query};

pub use crate::goal::Goal;
use crate::optimise::liveness::Liveness;
pub use crate::routine::paused::Offer;
use crate::routine::{Exit, Op, Pause, Reason, Slot};
use crate::{Purpose, Routine, specialise};
pub use best_play::{BestPlay, Request};
pub use computer::{Computer, Players, STAND_IN};
pub use contest::{Contest, Finished};
use resumable::{Resumable, Use};
pub use table::Table;

/// A query that is ready to be played choice by choice. It never changes, so threads share it.
#[derive(Debug)]
pub struct Game {
    routine: Routine,
    /// For each [`Use`].
    resumables: Vec<OnceLock<Resumable>>,
}

impl Game {
    pub fn of(query: &Query) -> Result<Game, Diagnostic> {
        Game::of_routine(query, specialise(query, Purpose::Game)?)
    }

    fn of_routine(query: &Query, routine: Routine) -> Result<Game, Diagnostic> {
        // Each pause returns all that is live there, and takes it in again.
        let live = Liveness::of(&resumable::split_at_pauses(&routine));
        if live.is_err() {
            let diagnostic = Diagnostic::error("these rules are too large to stop at their choices");
            return Err(diagnostic.at(query.function.body.span, "choose in fewer places, or use smaller lists"));
        }
        Ok(Game { resumables: (0..Use::count(&routine)).map(|_| OnceLock::new()).collect(), routine })
    }

    /// It can read values and name tracks, but it cannot be run.
    pub fn routine(&self) -> &Routine {
        &self.routine
    }

    fn resumable(&self, using: Use) -> &Resumable {
        self.resumables[using.position()].get_or_init(|| Resumable::of(&self.routine, using))
    }

    fn pauses(&self) -> impl Iterator<Item = (&Pause, &[Slot])> {
        self.routine.blocks.iter().flat_map(|block| &block.ops).filter_map(|op| match op {
            Op::Pause { pause, values, .. } => Some((&self.routine.pauses[*pause as usize], &values[..])),
            _ => None,
        })
    }

    /// For each side, whether it may ever have to choose.
    pub fn choosers(&self) -> [bool; 2] {
        [0, 1].map(|side| self.menus_of(side).next().is_some())
    }

    /// For each side, whether any of its choices has a rating.
    pub fn raters(&self) -> [bool; 2] {
        [0, 1].map(|side| self.menus_of(side).any(|menu| menu[2] != Slot::Constant(-1)))
    }

    /// The side, the count of options and the favourite of each menu that may be this side's.
    fn menus_of(&self, side: Word) -> impl Iterator<Item = &[Slot]> {
        let menus = self.pauses().flat_map(|(pause, values)| values[1..].chunks(3).take(pause.menus.len()));
        menus.filter(move |menu| menu[0].constant().is_none_or(|own| own == side) && menu[1] != Slot::ONE)
    }

    /// Whether it has a battle in it, so that its players have something to play for without being given a goal.
    pub fn has_outcome(&self) -> bool {
        let ends = self.routine.blocks.iter().any(|block| matches!(block.exit, Exit::Return(_)));
        let has_battle = self.routine.pauses.iter().any(|pause| pause.reason == Reason::BattleOver);
        has_battle || !ends || self.routine.result == tiltyard_lang::Type::outcome()
    }
}
