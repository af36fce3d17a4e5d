//! A game together with its solution, which says what to take wherever a battle of that game stands.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tiltyard_lang::math::Word;
use tiltyard_lang::{Diagnostic, Player, Query, Value};

use super::computer::sloppiness;
use super::{Game, Goal, Table, solvable};
use crate::keyed::Key;
use crate::routine::{Op, Routine};
use crate::solve::best::{Aim, Label, Place, Solver, Weighed};
use crate::solve::{Budget, Solution, Unsolved, solver_of_best_play};
use crate::{Options, Purpose, Solving, specialise_with};

/// What is to be solved. A side that is `search` or `human` is taken to play its best.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub sides: [Player; 2],
    /// A track, perhaps one of its keys, and whether the first side wants it low.
    pub goal: Option<(usize, Option<Value>, bool)>,
    /// A track whose distribution will be asked for, and perhaps one of its keys.
    pub detail: Option<(usize, Option<Value>)>,
    pub ban: Option<Label>,
}

pub struct BestPlay {
    game: Arc<Game>,
    /// The solver's, and the one for the detail.
    routine: Routine,
    detailed: Option<Routine>,
    solver: Mutex<Solver>,
    /// The least and the most that the first side gains.
    pub edge: (f64, f64),
    /// What solving it took of the budget.
    pub work: u64,
}

impl std::fmt::Debug for BestPlay {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("BestPlay").field("edge", &self.edge).finish_non_exhaustive()
    }
}

fn lowered(query: &Query, request: &Request, keeps_goal: bool) -> Result<Routine, Diagnostic> {
    let goal = request.goal.as_ref().map(|(track, key, _)| (*track, key.as_ref()));
    let options = Options {
        solving: Some(Solving { goal, keeps_goal, detail: request.detail.as_ref().map(|(track, _)| *track) }),
        chosen: request.detail.as_ref().and_then(|(track, key)| Some((*track, key.as_ref()?))),
        rates: request.sides.map(|player| player == Player::Rated),
        ..Options::default()
    };
    specialise_with(query, Purpose::Game, options)
}

impl BestPlay {
    pub fn solve(
        query: &Query,
        request: &Request,
        budget: Budget,
        cancel: Option<Arc<AtomicBool>>,
    ) -> Result<BestPlay, Unsolved> {
        let too_large = |_| Unsolved::TooLarge(Vec::new());
        let mut game = lowered(query, request, false).map_err(too_large)?;
        let is_set = |track: usize| {
            let mut ops = game.blocks.iter().flat_map(|block| &block.ops);
            ops.any(|op| matches!(op, Op::Track { track: own, adds: false, .. } if *own as usize == track))
        };
        let kept = request.goal.as_ref().filter(|(track, ..)| is_set(*track));
        if let Some((track, key, _)) = kept {
            if key.is_none() && query.tracks[query.function.tracks[*track]].key.is_some() {
                return Err(Unsolved::KeyedGoal);
            }
            game = lowered(query, request, true).map_err(too_large)?;
        }
        let aim = Aim {
            slips: request
                .sides
                .map(|it| if matches!(it, Player::Random | Player::Rated) { 1.0 } else { sloppiness(it) }),
            rates: request.sides.map(|player| player == Player::Rated),
            goal: request.goal.as_ref().map(|&(track, ref key, is_turned)| Goal {
                track,
                key: key.as_ref().map(|key| Goal::word_of(&game, key)),
                is_turned,
            }),
            keeps_goal: kept.is_some(),
            is_battle: query.is_one_battle(),
            ban: request.ban.clone(),
        };
        let for_solver = |detail| solvable::for_solver(&game, &aim, detail).map_err(|_| Unsolved::TooLarge(Vec::new()));
        let (routine, detailed) =
            (for_solver(None)?, request.detail.as_ref().map(|it| for_solver(Some(it.0))).transpose()?);
        let mut solver = solver_of_best_play(&routine, aim).ok_or(Unsolved::TooLarge(Vec::new()))?;
        let edge = solver.solve(budget, cancel)?;
        solvable::hand_over(&mut game, |pause| solver.registers(pause));
        let game = Arc::new(Game::of_routine(query, game).map_err(too_large)?);
        Ok(BestPlay { game, routine, detailed, work: solver.work(), solver: Mutex::new(solver), edge })
    }

    /// Only this game's battles can be looked up.
    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    /// With a fresh budget of work.
    pub fn solver(&self, cancel: Option<Arc<AtomicBool>>) -> MutexGuard<'_, Solver> {
        let mut solver = self.solver.lock().unwrap_or_else(PoisonError::into_inner);
        solver.allow_more(cancel);
        solver
    }

    /// The odds from the start, with the routine that can read them. They have the detail if one was requested.
    pub fn odds(&self, cancel: Option<Arc<AtomicBool>>) -> Result<(Routine, Solution), Unsolved> {
        let mut solver = self.solver(cancel);
        let mut solution = match &self.detailed {
            Some(routine) => solver.detail(routine)?,
            None => solver.odds()?,
        };
        solution.work += self.work;
        Ok((self.detailed.as_ref().unwrap_or(&self.routine).clone(), solution))
    }

    /// The words of the tracks where a battle waits, and its place.
    fn handed_over<'t>(&'t self, table: &'t Table) -> (&'t [Word], Place<'t>) {
        let paused = table.paused(&self.game);
        let handed = &paused.values[1 + 3 * paused.pause.menus.len()..paused.pause.head];
        let (tracks, state) = handed.split_at(self.routine.tracks.len());
        (tracks, (paused.number, state))
    }

    /// Those of the side that a battle waits for. There are none if it can never end.
    pub fn options(&self, table: &Table, cancel: Option<Arc<AtomicBool>>) -> Result<Vec<Weighed>, Unsolved> {
        let mut options = self.solver(cancel).options(self.handed_over(table).1)?;
        Ok(table.offer().map_or(Vec::new(), |offer| std::mem::take(&mut options[offer.side])))
    }

    /// The same, with each one's bounds as tight as they can be made.
    pub fn advice(&self, table: &Table, cancel: Option<Arc<AtomicBool>>) -> Result<Vec<Weighed>, Unsolved> {
        let mut options = self.solver(cancel).advice(self.handed_over(table).1)?;
        Ok(table.offer().map_or(Vec::new(), |offer| std::mem::take(&mut options[offer.side])))
    }

    /// What the tracks hold where a battle waits.
    fn so_far(&self, table: &Table) -> Vec<(Key, f64)> {
        let tracks = &self.routine.tracks;
        let plain = (0..).zip(self.handed_over(table).0).map(|(track, word)| ((track, 0), *word));
        let all = plain
            .filter(|(key, _)| tracks[key.0 as usize].key.is_none())
            .chain(table.run.keyed.entries.iter().copied());
        all.filter_map(|(key, word)| Some((key, Value::from_word(word, &tracks[key.0 as usize].ty).number()?)))
            .collect()
    }

    /// What the first side has of its goal where a battle waits, unless the options' worths include that.
    pub fn goal_so_far(&self, table: &Table) -> f64 {
        self.solver(None).aim().held(&self.so_far(table))
    }

    /// The odds from where a battle waits, which know nothing of a pick that is held.
    pub fn odds_from(&self, table: &Table, cancel: Option<Arc<AtomicBool>>) -> Result<(Routine, Solution), Unsolved> {
        let solution = self.solver(cancel).odds_from(self.handed_over(table).1, &self.so_far(table))?;
        Ok((self.routine.clone(), solution))
    }
}
