//! Who wins, how often, and what the tracks come to.

use std::collections::BTreeSet;

use serde::Serialize;
use tiltyard_engine::Routine;
use tiltyard_engine::game::Goal;
use tiltyard_engine::intervals::Swing;
use tiltyard_engine::simulate::Moments;
use tiltyard_engine::solve::Solution;
use tiltyard_lang::ONLY_PLAYS;
use tiltyard_lang::math::Word;
use tiltyard_lang::{Type, Value, suggest};

use crate::analysis::Analysis;
use crate::call::Detail;
use crate::cast::Wanted;
use crate::decision::{Decision, Pace, left_out};
use crate::value::{as_object, by_key};
use crate::{Call, Distribution, Error, Mean, Method, OddsOptions, Outcome, PlayedBy};

/// The odds of a battle.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Odds {
    /// How they were found, and how sure they are.
    #[serde(flatten)]
    pub method: Method,
    /// Who made the choices. In a battle that has none, any players give the same odds.
    #[serde(flatten)]
    pub played_by: PlayedBy,
    /// Whether the players had any say.
    #[serde(skip)]
    pub has_choices: bool,
    /// What the first side plays for: wins less losses, or the mean of the players' goal.
    #[serde(serialize_with = "as_edge", flatten)]
    pub edge: Mean,
    /// The probability of each outcome.
    pub outcomes: Outcomes<f64>,
    /// Where the truth lies for each: surely if they are exact, and with 95% confidence if not. It is just 0 or just 1
    /// only where that is proved.
    pub intervals: Outcomes<(f64, f64)>,
    /// Each track, by name.
    #[serde(serialize_with = "as_object")]
    pub tracks: Vec<(String, TrackOdds)>,
}

/// One thing for each [`Outcome`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct Outcomes<T> {
    pub win: T,
    pub loss: T,
    pub draw: T,
    pub stalemate: T,
    pub unfinished: T,
}

/// What a track comes to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrackOdds {
    /// Over all the battles that finish.
    #[serde(flatten)]
    pub overall: Mean,
    /// Over the wins, the losses and the draws.
    #[serde(serialize_with = "as_object")]
    pub by_outcome: Vec<(String, Mean)>,
    /// If it has keys, the same for each that is ever written. The figures above are then those of their total.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "keys_as_object")]
    pub by_key: Option<Vec<(String, TrackOdds)>>,
    /// If it was asked for in [`OddsOptions::detail`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distribution: Option<Distribution>,
}

impl<T: Copy> Outcomes<T> {
    /// Each outcome with its own, in order.
    pub fn each(&self) -> [(Outcome, T); 5] {
        use Outcome::*;
        [
            (Win, self.win),
            (Loss, self.loss),
            (Draw, self.draw),
            (Stalemate, self.stalemate),
            (Unfinished, self.unfinished),
        ]
    }

    pub(crate) fn from_array([win, loss, draw, stalemate, unfinished]: [T; 5]) -> Self {
        Outcomes { win, loss, draw, stalemate, unfinished }
    }
}

impl Call {
    /// The odds of a battle: exact if that fits the budget, and otherwise simulated.
    pub fn odds(&self, options: &OddsOptions) -> Result<Odds, Error> {
        if ONLY_PLAYS {
            return Err(left_out("odds", "import"));
        }
        self.cast_as(options, Wanted::Odds(Pace::Alone))?.odds_as_cast(options)
    }

    /// Where the truth lies for each outcome, if a small budget is enough to solve it.
    pub(crate) fn intervals_if_cheap(&self, options: &OddsOptions) -> Option<Outcomes<(f64, f64)>> {
        let is_battle = self.query.function.result == Type::outcome();
        let call = is_battle.then(|| self.cast_as(options, Wanted::Odds(Pace::Unasked)).ok())??;
        match call.with_stack(|| call.decide(options, Pace::Unasked, None)).ok()? {
            Decision::Solved(_, solution) => Some(Outcomes::from_array(solved_shares(&solution).map(|it| it.1))),
            Decision::Simulate(_) => None,
        }
    }

    pub(crate) fn odds_as_cast(&self, options: &OddsOptions) -> Result<Odds, Error> {
        self.with_stack(|| self.odds_and_details(options))
    }

    fn odds_and_details(&self, options: &OddsOptions) -> Result<Odds, Error> {
        if self.query.function.result != Type::outcome() {
            return Err(Error::plain("only a battle has odds", "ask for this expression's distribution"));
        }
        let detailed = options.detail.iter().map(|name| self.detail(name)).collect::<Result<Vec<_>, _>>()?;
        let goal = self.goal(&self.cast.asked)?;
        let (routine, analysis) = self.analyse(options, None)?;
        self.refuse_overflowing_tracks(&routine, &analysis, options)?;
        let (method, shares) = match &analysis {
            Analysis::Solved(solution) => (Method::exact(solution), solved_shares(solution)),
            Analysis::Simulated(sample) => {
                let of = |outcome: Word| sample.tally.groups.get(&[outcome][..]).map_or(0, |group| group.count);
                let shares = [of(0), of(1), of(2), 0, sample.tally.unfinished].map(|count| sample.share(count));
                let method = sample.method(shares.into_iter());
                (method.clone(), shares.map(|share| (share, method.interval(share))))
            }
        };
        let mut tracks = tracks(&routine, &analysis);
        for detail in &detailed {
            let mut track = &mut tracks[detail.track].1;
            if let Some(key) = detail.key.as_ref().map(ToString::to_string) {
                let keys = track.by_key.get_or_insert_default();
                let Some(position) = keys.iter().position(|(other, _)| *other == key) else {
                    return Err(Error::plain(
                        format!("nothing was put on `{}`", detail.text),
                        suggest::hint(&key, keys.iter().map(|(key, _)| key.as_str())),
                    ));
                };
                track = &mut keys[position].1;
            }
            track.distribution = Some(self.track_distribution(options, detail, &analysis)?);
        }
        let outcomes = Outcomes::from_array(shares.map(|(share, _)| share));
        let edge = match goal {
            Some((goal, is_turned)) => goal_edge(&routine, &analysis, &goal, is_turned),
            None => edge(&analysis, &outcomes),
        };
        let (played_by, intervals) =
            (self.cast.played_by(), Outcomes::from_array(shares.map(|(_, interval)| interval)));
        Ok(Odds { method, played_by, has_choices: self.has_choices(), edge, outcomes, intervals, tracks })
    }

    /// A track that is given huge amounts is solved again with its value in the state, which meets any overflow.
    fn refuse_overflowing_tracks(
        &self,
        routine: &Routine,
        analysis: &Analysis,
        options: &OddsOptions,
    ) -> Result<(), Error> {
        let Analysis::Solved(solution) = analysis else { return Ok(()) };
        for &(track, word) in &solution.keys {
            let (track, declared) = (track as usize, &routine.tracks[track as usize]);
            // Less than this takes millions of additions to overflow.
            if solution.largest_addition(track) > if declared.ty == Type::Int { 1e12 } else { 1e301 } {
                let key = declared.key.as_ref().map(|ty| routine.value(&[word], ty));
                let text = key.as_ref().map_or(declared.name.clone(), |key| format!("{}[{key}]", declared.name));
                self.analyse(options, Some(&Detail { track, key, text }))?;
            }
        }
        Ok(())
    }

    /// A track's value is more state, so odds that were too large to solve are not tried again with it.
    fn track_distribution(
        &self,
        options: &OddsOptions,
        detail: &Detail,
        of_odds: &Analysis,
    ) -> Result<Distribution, Error> {
        let (routine, analysis) = match of_odds {
            Analysis::Solved(_) => self.analyse(options, Some(detail))?,
            Analysis::Simulated(sample) => self.simulate(options, Some(detail), sample.reason.clone())?,
        };
        let read = |words: &[Word]| routine.value(&words[1..], &routine.tracks[detail.track].ty);
        Ok(Distribution::of(&analysis, read, |swings| swings.track(detail.track, detail.key.as_ref())))
    }
}

fn edge(analysis: &Analysis, outcomes: &Outcomes<f64>) -> Mean {
    let mean = Some(outcomes.win - outcomes.loss);
    let sample = match analysis {
        Analysis::Solved(solution) => return Mean { mean, error: Some(2.0 * solution.error) },
        Analysis::Simulated(sample) => sample,
    };
    let shares = [(outcomes.win, 1.0), (outcomes.loss, -1.0), (outcomes.draw + outcomes.unfinished, 0.0)];
    let part =
        |(share, mean): (f64, f64)| Moments { count: (share * sample.tally.battles as f64).round(), mean, spread: 0.0 };
    let error = Mean::sampled(shares.into_iter().map(part), Swing::between(-1.0, 1.0)).error;
    // A battle that met the step limit might have gone either way.
    Mean { mean, error: error.map(|error| error + outcomes.unfinished) }
}

fn goal_edge(routine: &Routine, analysis: &Analysis, goal: &Detail, is_turned: bool) -> Mean {
    if let Analysis::Solved(Solution { edge: Some((least, most)), .. }) = analysis {
        return Mean { mean: Some(least.midpoint(*most)), error: Some(most - least) };
    }
    let key = goal.key.as_ref().map(|key| (Goal::word_of(routine, key), key));
    let Mean { mean, error } = track_odds(analysis, goal.track, key).overall;
    Mean { mean: mean.map(|mean| if is_turned { 0.0 - mean } else { mean }), error }
}

fn as_edge<S: serde::Serializer>(edge: &Mean, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("edge", edge.mean), ("edge_error", edge.error)])
}

/// Each outcome's probability, with its interval.
fn solved_shares(solution: &Solution) -> [(f64, (f64, f64)); 5] {
    let share = |probability: f64, is_certain: bool, may_be_hidden: bool| match probability {
        _ if is_certain => (1.0, (1.0, 1.0)),
        0.0 if !may_be_hidden => (0.0, (0.0, 0.0)),
        _ => (probability, Method::exact(solution).interval(probability)),
    };
    let of = |outcome: Word| {
        let is_it = |words: &[Word]| words == [outcome];
        let probability = solution.results.iter().find(|it| is_it(&it.words)).map_or(0.0, |it| it.probability);
        share(probability, solution.is_certain(is_it), solution.may_hide(is_it))
    };
    let stalemate = share(solution.stalemate, solution.is_endless(), solution.may_hide_stalemate);
    [of(0), of(1), of(2), stalemate, share(0.0, false, false)]
}

fn tracks(routine: &Routine, analysis: &Analysis) -> Vec<(String, TrackOdds)> {
    let written: BTreeSet<(u32, Word)> = match analysis {
        Analysis::Solved(solution) => solution.keys.iter().copied().collect(),
        Analysis::Simulated(sample) => {
            sample.tally.groups.values().flat_map(|group| group.keyed.keys().copied()).collect()
        }
    };
    let tracks = routine.tracks.iter().enumerate().map(|(position, track)| {
        let by_key = track.key.as_ref().map(|ty| {
            let words = written.iter().filter(|(track, _)| *track as usize == position).map(|(_, word)| *word);
            let keys = words.map(|word| (word, routine.value(&[word], ty)));
            by_key(keys.map(|(word, key)| (key.clone(), track_odds(analysis, position, Some((word, &key))))))
        });
        (track.name.clone(), TrackOdds { by_key, ..track_odds(analysis, position, None) })
    });
    tracks.collect()
}

fn track_odds(analysis: &Analysis, track: usize, key: Option<(Word, &Value)>) -> TrackOdds {
    let (key, key_value) = key.unzip();
    let mean = |outcome: Option<Word>| {
        let is_chosen = |words: &[Word]| outcome.is_none_or(|outcome| words == [outcome]);
        match analysis {
            Analysis::Solved(solution) => Mean::solved(solution.track_mean(track, key, is_chosen)),
            Analysis::Simulated(sample) => {
                let groups = sample.tally.groups.iter().filter(|(words, _)| is_chosen(words));
                Mean::sampled(
                    groups.map(|(_, group)| key.map_or(group.tracks[track], |key| group.of_key((track as u32, key)))),
                    sample.swings.track(track, key_value),
                )
            }
        }
    };
    let by_outcome =
        (0..).zip(Outcome::RETURNED).map(|(word, outcome)| (outcome.name().into(), mean(Some(word)))).collect();
    TrackOdds { overall: mean(None), by_outcome, by_key: None, distribution: None }
}

fn keys_as_object<S: serde::Serializer>(
    keys: &Option<Vec<(String, TrackOdds)>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    as_object(keys.as_deref().unwrap_or_default(), serializer)
}
