//! What a pack remembers for its live battles.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tiltyard_engine::game::{BestPlay, Request};
use tiltyard_engine::solve::Budget;
use tiltyard_lang::Argument;

use super::save::Identity;
use crate::Error;
use crate::decision::Refusal;
use crate::runner::Playable;

type Key = (Option<String>, Vec<Argument>);

#[derive(Debug, Default)]
pub struct Memo {
    pub(super) identity: OnceLock<Result<Identity, Error>>,
    /// The latest is last.
    recent: Mutex<Vec<(Key, Arc<Playable>)>>,
    solved: Mutex<Vec<Solved>>,
}

#[derive(Debug)]
struct Solved {
    playable: Arc<Playable>,
    request: Request,
    had_large_budget: bool,
    best: Result<Arc<BestPlay>, Refusal>,
    bytes: u64,
}

const MOST_RECENT: usize = 16;

impl Memo {
    /// A game is solved once, and not for each pick or each battle. The latest solutions are kept, in the memory of one
    /// usual budget.
    pub fn best_play(
        &self,
        playable: &Arc<Playable>,
        request: &Request,
        has_large_budget: bool,
        solve: impl FnOnce() -> Result<Result<Arc<BestPlay>, Refusal>, Error>,
    ) -> Result<Result<Arc<BestPlay>, Refusal>, Error> {
        let solved = || self.solved.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |it: &&Solved| {
            Arc::ptr_eq(&it.playable, playable) && it.request == *request && it.had_large_budget == has_large_budget
        };
        if let Some(known) = solved().iter().find(is_it) {
            return Ok(known.best.clone());
        }
        let best = solve()?;
        let (bytes, mut solved) = (best.as_ref().map_or(0, |best| best.solver(None).bytes()), solved());
        while solved.len() >= MOST_RECENT
            || (!solved.is_empty() && bytes + solved.iter().map(|it| it.bytes).sum::<u64>() > Budget::USUAL.bytes)
        {
            solved.remove(0);
        }
        let (playable, request) = (playable.clone(), request.clone());
        solved.push(Solved { playable, request, had_large_budget: has_large_budget, best: best.clone(), bytes });
        Ok(best)
    }

    /// A battle that has choices is likely to be started or loaded again, and its routines take a while to make.
    pub fn playable(
        &self,
        battle: Option<&str>,
        arguments: &[Argument],
        check: impl FnOnce() -> Result<Playable, Error>,
    ) -> Result<Arc<Playable>, Error> {
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |((name, given), _): &&(Key, _)| name.as_deref() == battle && given == arguments;
        if let Some((_, known)) = recent().iter().find(is_it) {
            return Ok(known.clone());
        }
        let playable = Arc::new(check()?);
        if playable.query.has_choices() {
            let mut recent = recent();
            let surplus = recent.len().saturating_sub(MOST_RECENT - 1);
            recent.drain(..surplus);
            recent.push(((battle.map(String::from), arguments.into()), playable.clone()));
        }
        Ok(playable)
    }
}
