//! Settles how a call's choices are made: in the routine itself, by solving for best play, or by players who stop to search.

use std::sync::{Arc, OnceLock};

use tiltyard_engine::game::{self, BestPlay, Contest, Goal, Request};
use tiltyard_engine::intervals::Swings;
use tiltyard_engine::solve::Unsolved;
use tiltyard_lang::{ONLY_PLAYS, Player, Term, Value, suggest};

use crate::call::Detail;
use crate::decision::{Pace, Reason, Refusal, left_out, within_budget};
use crate::{Call, Effort, Error, OddsOptions, PlayedBy, Players};

#[derive(Clone, Debug, Default)]
pub(crate) struct Cast {
    pub asked: Players,
    /// If the battles must be played choice by choice.
    pub contest: Option<Contest>,
    /// If the game was to be solved and was not, why.
    pub unsolved: Option<Reason>,
    /// The share of the usual work that a simulation gets, as 1 in this many. 0 is as 1.
    pub shared_by: u64,
    pub swings: Arc<OnceLock<Swings>>,
}

/// What the players are wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    /// To be measured. Random and rated players are then written into the routine.
    Odds(Pace),
    /// The same, where the game is already known to be too large.
    StandIns,
    /// To pick. A solution is kept for the next time, and an error that play may never come to does not stop it.
    Picks,
    /// The same, but it is solved for any players who do not search.
    Advice,
}

impl Cast {
    /// For each side, whether it follows its ratings.
    pub fn rates(&self) -> [bool; 2] {
        self.asked.sides.map(|player| player == Player::Rated)
    }

    pub fn played_by(&self) -> PlayedBy {
        let stands_in = |contest: &Contest| contest.best.is_none() && contest.is_searched();
        self.asked.played(self.contest.as_ref().is_some_and(stands_in))
    }
}

fn thinks(player: Player) -> bool {
    !matches!(player, Player::Random | Player::Rated | Player::Sloppy(1.0))
}

impl Call {
    /// The same call, with the players of these options.
    pub(crate) fn cast_as(&self, options: &OddsOptions, wanted: Wanted) -> Result<Call, Error> {
        let asked = options.players.as_wished(&self.query.wishes);
        let is_live = matches!(wanted, Wanted::Picks | Wanted::Advice);
        if !is_live {
            refuse_human(&asked)?;
        }
        let mut call = Call { cast: Arc::new(Cast { asked: asked.clone(), ..Cast::default() }), ..self.clone() };
        if !self.has_choices() || !(is_live || asked.goal.is_some() || asked.sides.into_iter().any(thinks)) {
            return Ok(call);
        }
        let (game, goal) = (self.playable.live()?.game.clone(), self.goal(&asked)?);
        let any =
            |is_such: &dyn Fn(Player) -> bool| (0..2).any(|side| game.choosers()[side] && is_such(asked.sides[side]));
        if goal.is_none() && !game.has_outcome() && any(&thinks) {
            return Err(self.nothing_to_win());
        }
        if !(is_live || any(&thinks)) {
            return Ok(call);
        }
        let is_solved = any(&|player| thinks(player) && matches!(player, Player::Best | Player::Sloppy(_)))
            || (wanted == Wanted::Advice && !any(&|player| matches!(player, Player::Search { .. })));
        if ONLY_PLAYS && is_solved {
            return Err(left_out(
                "the players `best` and `sloppy`",
                "name others, such as `search:1000` or `rated`, or import",
            ));
        }
        let (best, unsolved) = match (!ONLY_PLAYS && is_solved && wanted != Wanted::StandIns)
            .then(|| call.best_play(options, wanted))
            .transpose()?
        {
            Some(Err((Unsolved::Fails(_), _))) if is_live => (None, None),
            Some(Err(refusal)) if !ONLY_PLAYS => (None, Some(call.reason(refusal, options)?)),
            solved => (solved.and_then(Result::ok), None),
        };
        let game = best.as_ref().map_or(game.clone(), |best| best.game().clone());
        let players = game::Players {
            sides: if best.is_some() { asked.sides } else { asked.stood_in_for() },
            goal: goal.map(|(Detail { track, key, .. }, is_turned)| Goal {
                track,
                key: key.map(|key| Goal::word_of(game.routine(), &key)),
                is_turned,
            }),
        };
        let contest = Some(Contest { best, cancel: options.cancel.clone(), ..Contest::new(game, players) });
        call.cast = Arc::new(Cast { asked, contest, unsolved, ..Cast::default() });
        Ok(call)
    }

    /// The same call with a random player in place of each that thinks. Those can reach every error that any can.
    pub(crate) fn without_thought(&self) -> Call {
        let sides = self.cast.asked.sides.map(|player| if thinks(player) { Player::Random } else { player });
        Call { cast: Arc::new(Cast { asked: Players { sides, goal: None }, ..Cast::default() }), ..self.clone() }
    }

    /// The same call with these players, who are to pick for one battle after another.
    pub(crate) fn picked_by(&self, players: &Players) -> Result<Call, Error> {
        self.cast_as(&OddsOptions { players: players.clone(), ..OddsOptions::default() }, Wanted::Picks)
    }

    /// That of a call which has been cast for picks or for advice.
    pub(crate) fn contest(&self) -> &Contest {
        self.cast.contest.as_ref().expect("whoever picks is asked at each choice")
    }

    pub(crate) fn request(&self, players: &Players) -> Result<Request, Error> {
        let sides = players.as_solved().sides;
        let goal = self.goal(players)?.map(|(Detail { track, key, .. }, is_turned)| (track, key, is_turned));
        Ok(Request { sides, goal, ..Request::default() })
    }

    fn best_play(&self, options: &OddsOptions, wanted: Wanted) -> Result<Result<Arc<BestPlay>, Refusal>, Error> {
        let (request, pace) =
            (self.request(&self.cast.asked)?, if let Wanted::Odds(pace) = wanted { pace } else { Pace::Alone });
        let attempt = |budget| BestPlay::solve(&self.query, &request, budget, options.cancel.clone()).map(Arc::new);
        let solve = || {
            let solved = self.with_stack(|| within_budget(options.effort, pace, attempt));
            options.go_on().map(|()| solved)
        };
        match wanted {
            Wanted::Odds(_) => solve(),
            _ => self.pack.memo.best_play(&self.playable, &request, options.effort == Effort::Exact, solve),
        }
    }

    fn nothing_to_win(&self) -> Error {
        let words = self.pack.program.vocabulary();
        let advice = format!(
            "name a track as {}, or have them choose without a goal, with {}",
            words.name(Term::Goal),
            words.giving(Term::Players, "rated")
        );
        Error::plain("these choices are outside any battle, so the players have nothing to win", advice)
    }

    /// The track that they play for, and whether the first side wants it low.
    pub(crate) fn goal(&self, players: &Players) -> Result<Option<(Detail, bool)>, Error> {
        let Some(goal) = players.goal() else { return Ok(None) };
        let turned = goal.strip_prefix('-');
        let track = self.track(turned.unwrap_or(goal).trim())?;
        if let Some(Value::Text(key)) = track.key.as_ref().filter(|_| self.has_choices()) {
            let texts = self.playable.live()?.game.routine().texts();
            if !texts.contains(key) {
                let advice = suggest::hint(key, texts.iter().map(AsRef::as_ref));
                return Err(Error::plain(format!("nothing can be put on `{}`", track.text), advice));
            }
        }
        Ok(Some((track, turned.is_some())))
    }
}

pub(crate) fn refuse_human(players: &Players) -> Result<(), Error> {
    Player::refuse_human(players.sides).map_err(|fault| Error::plain(fault.title, fault.hint))
}
