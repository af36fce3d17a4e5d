//! The lab's way to solve or simulate many battles. It plays them itself, since its comparisons need the same dice on
//! both sides, but whether to solve is decided here, as it is for [`Call::odds`].

use std::sync::Arc;

use tiltyard_engine::game::{BestPlay, Contest, Request};
use tiltyard_engine::intervals::Swings;
use tiltyard_engine::simulate::FailedBattle;
use tiltyard_engine::solve::best::Label;
use tiltyard_lang::{Player, Query};

pub use crate::analysis::{Z, unseen_share, wilson};
use crate::call::Detail;
use crate::cast::Wanted;
use crate::decision::within_budget;
pub use crate::decision::{Decision, HURRIED, Pace, Reason};
pub use crate::simulation::Simulated;
use crate::{Call, Error, OddsOptions, Pack, PlayedBy, Players};

/// One battle or expression that is to be measured.
#[derive(Clone)]
pub struct Subject(Call);

impl Subject {
    /// The players are those of the options, unless the query wishes for others. With no pace, search stands in for any
    /// that would have to be solved.
    pub fn new(pack: &Pack, query: Arc<Query>, options: &OddsOptions, pace: Option<Pace>) -> Result<Subject, Error> {
        Call::new(pack, None, query).cast_as(options, pace.map_or(Wanted::StandIns, Wanted::Odds)).map(Subject)
    }

    /// If search stands in for a player, why.
    pub fn unsolved(&self) -> Option<&Reason> {
        self.0.cast.unsolved.as_ref()
    }

    /// `None` if it has no choices.
    pub fn played_by(&self) -> Option<PlayedBy> {
        self.0.has_choices().then(|| self.0.cast.played_by())
    }

    /// Whether its players are asked at each choice, which makes each battle slow.
    pub fn is_slow(&self) -> bool {
        self.0.cast.contest.is_some()
    }

    /// For each side, whether it follows its ratings.
    pub fn rates(&self) -> [bool; 2] {
        self.0.cast.rates()
    }

    /// Its players, if they are asked at each choice.
    pub fn contest(&self) -> Option<&Contest> {
        self.0.cast.contest.as_ref()
    }

    /// Its players and their goal, as the solver takes them.
    pub fn request(&self) -> Result<Request, Error> {
        self.0.request(&self.0.cast.asked)
    }

    /// The least and the most that the first side gains where an option is banned, if that can be solved.
    pub fn edge_without(&self, ban: &Label, options: &OddsOptions) -> Result<Option<(f64, f64)>, Error> {
        let request = Request { ban: Some(ban.clone()), ..self.request()? };
        let attempt = |budget| BestPlay::solve(&self.0.query, &request, budget, options.cancel.clone());
        let solved = self.0.with_stack(|| within_budget(options.effort, Pace::Again, attempt));
        options.go_on().map(|()| solved.ok().map(|best| best.edge))
    }

    /// With `detail`, each result is followed by the value of that one of its tracks.
    pub fn decide(&self, options: &OddsOptions, pace: Pace, detail: Option<usize>) -> Result<Decision, Error> {
        let detail = detail.map(|track| Detail { track, key: None, text: String::new() });
        self.0.decide(options, pace, detail.as_ref())
    }

    /// For one whose players search. Random players can reach every error that any can, and may be cheap to solve.
    pub fn refuse_errors_of_any_player(&self, options: &OddsOptions) -> Result<(), Error> {
        let at_random = self.is_slow().then(|| self.0.without_thought());
        at_random.iter().try_for_each(|call| call.decide(options, Pace::Unasked, None).map(drop))
    }

    pub fn simulated(&self, options: &OddsOptions) -> Result<Simulated, Error> {
        self.0.simulated(options, None)
    }

    pub fn swings(&self) -> Swings {
        self.0.swings()
    }

    /// The error that a simulated battle met.
    pub fn error_in(&self, failed: FailedBattle, options: &OddsOptions) -> Error {
        self.0.error_in(failed, options)
    }
}

/// A simulation that is cancelled then gives the battles so far.
pub fn keep_what_is_known(options: &mut OddsOptions) {
    options.keeps_what_is_known = true;
}

/// An error if the work has been cancelled.
pub fn go_on(options: &OddsOptions) -> Result<(), Error> {
    options.go_on()
}

/// The players of a query that has choices: these, or those that it wishes for.
pub fn players_of(query: &Query, players: &Players) -> Option<Players> {
    query.has_choices().then(|| players.as_wished(&query.wishes))
}

/// The first side's player, and the second's.
pub fn sides_of(players: &Players) -> [Player; 2] {
    players.sides
}

/// Other players, with the same goal.
pub fn with_sides(players: &Players, sides: [Player; 2]) -> Players {
    Players { sides, ..players.clone() }
}
