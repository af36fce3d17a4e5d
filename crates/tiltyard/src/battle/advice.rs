//! The odds from where a live battle stands, and what each of its options is worth.

use std::sync::Arc;

use serde::Serialize;
use tiltyard_engine::game::Contest;
use tiltyard_lang::ONLY_PLAYS;
use tiltyard_lang::Player;

use super::{Battle, Side, Waiting};
use crate::cast::{Cast, Wanted};
use crate::decision::left_out;
use crate::odds::Outcomes;
use crate::{Call, Effort, Error, Mean, Method, Odds, OddsOptions, Outcome, PlayedBy, Players, TrackOdds, Value};

/// What each option of a choice is worth, if these players go on from there.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// Who must choose.
    pub side: Side,
    /// The choice's name.
    pub name: String,
    /// Whether the game was solved. If not, each option was simulated.
    pub is_exact: bool,
    /// Who goes on.
    #[serde(flatten)]
    pub played_by: PlayedBy,
    /// In the order of [`super::Waiting::options`].
    pub options: Vec<Worth>,
}

/// What one option is worth.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Worth {
    /// The option.
    pub option: Value,
    /// To the side that chooses, so that more is better: its wins less its losses, or what it has of the goal. `None` if
    /// there were too many options to try this one.
    pub worth: Option<f64>,
    /// A bound if it is exact, and otherwise the half-width of its 95% interval.
    pub error: Option<f64>,
    /// That side's chance to win after it. Where it is exact, this is known only if no battle can be drawn or stalled.
    pub win: Option<f64>,
    /// If it is exact, how often the player means to take it. Where both sides choose at once, that may be a mix.
    pub share: Option<f64>,
}

/// All the options together get this share of the work that a battle's odds do, so that a hint comes within a second.
const SHARE_OF_THE_WORK: u64 = 4;
/// Of more options than this, that many are tried, spread evenly.
const MOST_TRIED: usize = 100;

impl Battle {
    /// The odds from here, if these players go on. A `human` is taken to play as `best` does. They are exact if the game can
    /// be solved, and know nothing that the players do not: no hidden order, and no pick that is held.
    pub fn odds(&self, options: &OddsOptions) -> Result<Odds, Error> {
        if ONLY_PLAYS {
            return Err(left_out("odds", "import"));
        }
        match self.outcome() {
            Some(outcome) => self.final_odds(outcome, &options.players),
            None => self.onward(options)?.odds_as_cast(&OddsOptions { cluster: None, ..options.clone() }),
        }
    }

    /// What each option is worth. The game is solved once, if it can be. Otherwise the options are simulated, all with the
    /// same dice, so their order is surer than their intervals suggest.
    pub fn advice(&self, options: &OddsOptions) -> Result<Advice, Error> {
        if ONLY_PLAYS {
            return Err(left_out("advice", "import"));
        }
        let (waiting, here) = (self.course.waited_for()?, self.onward(options)?);
        let solved = solved_worths(waiting, here.contest()).filter(|_| !matches!(options.effort, Effort::Simulate(_)));
        let (is_exact, played_by) = (solved.is_some(), here.cast.played_by());
        let options = solved.map_or_else(|| simulated_worths(waiting, &here, options), Ok)?;
        Ok(Advice { side: waiting.side, name: waiting.name.clone(), is_exact, played_by, options })
    }

    pub(crate) fn onward(&self, options: &OddsOptions) -> Result<Call, Error> {
        let sides = options.players.sides.map(|it| if it == Player::Human { Player::Best } else { it });
        let options = OddsOptions { players: Players { sides, ..options.players.clone() }, ..options.clone() };
        let call = self.call().cast_as(&options, Wanted::Advice)?;
        let contest =
            Some(Contest { from: Some(self.table_in(call.contest()).into_owned()), ..call.contest().clone() });
        Ok(Call { cast: Arc::new(Cast { contest, ..Cast::clone(&call.cast) }), ..call })
    }

    fn final_odds(&self, outcome: Outcome, players: &Players) -> Result<Odds, Error> {
        let sure = |mean: Option<f64>| Mean { mean, error: mean.map(|_| 0.0) };
        let tracks = self.course.runner().report(&self.course.table.run, self.course.is_finished()).tracks;
        let tracks: Vec<_> = tracks.into_iter().map(|(name, value)| (name, sure_track(&value, outcome))).collect();
        let outcomes = Outcomes::from_array([0.0; 5]).each().map(|(each, _)| f64::from(each == outcome));
        let edge = match self.call().goal(players)? {
            None => Some(outcomes[0] - outcomes[1]),
            Some((goal, is_turned)) => tracks.get(goal.track).and_then(|(_, track)| {
                let of_key = |key: String| {
                    track.by_key.iter().flatten().find(|(own, _)| *own == key).map_or(Some(0.0), |it| it.1.overall.mean)
                };
                let mean = goal.key.map_or(track.overall.mean, |key| of_key(key.to_string()))?;
                Some(if is_turned { 0.0 - mean } else { mean })
            }),
        };
        Ok(Odds {
            method: Method::Exact { error: 0.0, states: 1, cut_off: false },
            played_by: players.played(false),
            has_choices: self.call().has_choices(),
            edge: sure(edge),
            outcomes: Outcomes::from_array(outcomes),
            intervals: Outcomes::from_array(outcomes.map(|share| (share, share))),
            tracks,
        })
    }
}

/// `None` unless the game was solved with every option open to the side that chooses.
fn solved_worths(waiting: &Waiting, contest: &Contest) -> Option<Vec<Worth>> {
    let (best, table) = contest.best.as_ref().zip(contest.from.as_ref()).filter(|_| !contest.is_searched())?;
    let weighed = best.advice(table, contest.cancel.clone()).ok().filter(|all| all.len() == waiting.options.len())?;
    let held = if waiting.side == Side::First { best.goal_so_far(table) } else { 0.0 - best.goal_so_far(table) };
    let is_decided = contest.players.goal.is_none() && best.solver(None).is_always_decided();
    let each = weighed.iter().map(|it| {
        let worth = held + it.least.midpoint(it.most);
        let worth = if contest.players.goal.is_none() { worth.clamp(-1.0, 1.0) } else { worth };
        Worth {
            option: waiting.options[it.position].clone(),
            worth: Some(worth),
            error: Some(it.most - it.least + f64::EPSILON * worth.abs()),
            win: is_decided.then_some(worth.midpoint(1.0)),
            share: Some(it.share),
        }
    });
    Some(each.collect())
}

fn simulated_worths(waiting: &Waiting, here: &Call, options: &OddsOptions) -> Result<Vec<Worth>, Error> {
    let (apart, options) =
        (waiting.options.len().div_ceil(MOST_TRIED), OddsOptions { cluster: None, progress: None, ..options.clone() });
    let shared_by = SHARE_OF_THE_WORK * waiting.options.len().div_ceil(apart) as u64;
    let after = |position: usize| {
        let contest = Some(Contest { first_pick: Some(position), ..here.contest().clone() });
        Call { cast: Arc::new(Cast { contest, shared_by, ..Cast::clone(&here.cast) }), ..here.clone() }
            .odds_as_cast(&options)
    };
    let each = waiting.options.iter().enumerate().map(|(position, option)| {
        let odds = (position % apart == 0).then(|| after(position)).transpose()?;
        let Mean { mean, error } = odds.as_ref().map(|odds| odds.edge).unwrap_or_default();
        let (worth, win) = match waiting.side {
            Side::First => (mean, odds.map(|odds| odds.outcomes.win)),
            Side::Second => (mean.map(|edge| 0.0 - edge), odds.map(|odds| odds.outcomes.loss)),
        };
        Ok(Worth { option: option.clone(), worth, error, win, share: None })
    });
    each.collect()
}

/// A track of a battle that is over. One that has keys is a record of them.
fn sure_track(value: &Value, outcome: Outcome) -> TrackOdds {
    let keys = if let Value::Record(keys) = value { Some(keys) } else { None };
    let total = keys.map_or(value.number(), |keys| keys.iter().map(|(_, value)| value.number()).sum());
    let overall = Mean { mean: total, error: Some(0.0) };
    let by_outcome =
        Outcome::RETURNED.map(|it| (it.name().into(), if it == outcome { overall } else { Mean::default() }));
    let by_key = keys.map(|keys| keys.iter().map(|(key, value)| (key.clone(), sure_track(value, outcome))).collect());
    TrackOdds { overall, by_outcome: by_outcome.into(), by_key, distribution: None }
}
