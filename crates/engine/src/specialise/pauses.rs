//! Lowers what only a game's routine has: its pauses, and the code that runs only in some modes.

use std::sync::Arc;

use tiltyard_lang::Type;
use tiltyard_lang::tree::Local;

use super::builder::Join;
use super::{Lowering, Purpose};
use crate::routine::{Menu, Mode, Op, Pause, Reason, Slot, Test};

const DRAW: Slot = Slot::Constant(2);

#[derive(Default)]
pub struct Pauses<'q> {
    pub all: Vec<Pause>,
    /// The battle's variables that are in reach, innermost last.
    pub shown: Vec<(&'q Local, Arc<[Slot]>)>,
    pub is_in_battle: bool,
}

impl Lowering<'_> {
    /// Outside a game, every mode is known already.
    pub(super) fn mode(&mut self, mode: Mode) -> Slot {
        match mode {
            _ if self.purpose == Purpose::Game => self.code.compute(|to| Op::Mode { to, mode }),
            Mode::Logs | Mode::Tracks(_) => Slot::ONE,
            Mode::Imagines | Mode::Asks | Mode::Solves => Slot::ZERO,
            Mode::Rates(side) => Slot::Constant(self.rates[side].into()),
        }
    }

    pub(super) fn in_mode(&mut self, mode: Mode, write: impl FnOnce(&mut Self)) {
        let (is_in, mut skipped) = (self.mode(mode), Join::default());
        self.code.guard(Test::is_true(is_in), &mut skipped);
        write(self);
        self.code.rejoin(skipped);
    }

    /// Gives the players' answer.
    pub(super) fn pause(&mut self, reason: Reason, head: Vec<Slot>, menus: Vec<(Menu, Vec<Slot>)>) -> Slot {
        let all = &self.pauses.shown;
        let is_hidden = |at: usize| all[at + 1..].iter().any(|(later, _)| later.name == all[at].0.name);
        let shown = (0..all.len()).filter(|&at| !matches!(all[at].0.name.as_str(), "" | "_") && !is_hidden(at));
        let shown: Vec<_> = shown.map(|at| &all[at]).collect();
        let options = menus.iter().flat_map(|(_, options)| options);
        let values: Vec<Slot> =
            head.iter().chain(options).chain(shown.iter().flat_map(|(_, slots)| slots.iter())).copied().collect();
        let (menus, shown) =
            (menus.into_iter().map(|it| it.0).collect(), shown.iter().map(|it| it.0.clone()).collect());
        let pause = self.pauses.all.len() as u32;
        self.pauses.all.push(Pause { reason, menus, shown, head: head.len() });
        self.code.spend(values.len() / 4);
        self.code.compute(|to| Op::Pause { to, pause, values })
    }

    /// Whatever gives no outcome counts as a draw.
    pub(super) fn pause_at_end(&mut self, reason: Reason, result: &[Slot], ty: &Type) {
        if self.purpose == Purpose::Game && self.code.is_reachable() {
            let outcome = result.first().copied().filter(|_| *ty == Type::outcome()).unwrap_or(DRAW);
            let tracks = self.tracks.iter().flatten().chain(&self.goal_so_far).copied();
            self.pause(reason, [outcome].into_iter().chain(tracks).collect(), Vec::new());
        }
    }
}
