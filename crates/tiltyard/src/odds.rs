//! Who wins, how often, and what the tracks come to.

use std::collections::BTreeSet;

use serde::Serialize;
use tiltyard_engine::Routine;
use tiltyard_lang::math::Word;
use tiltyard_lang::{Type, suggest};

use crate::analysis::Analysis;
use crate::call::Detail;
use crate::value::{as_object, by_key};
use crate::{Call, Distribution, Error, Mean, Method, OddsOptions, Outcome};

/// The odds of a battle.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Odds {
    /// How they were found, and how sure they are.
    #[serde(flatten)]
    pub method: Method,
    /// The probability of each outcome.
    pub outcomes: Outcomes<f64>,
    /// The [`Method::interval`] of each.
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

    fn from_array([win, loss, draw, stalemate, unfinished]: [T; 5]) -> Self {
        Outcomes { win, loss, draw, stalemate, unfinished }
    }
}

impl Call {
    /// The odds of a battle: exact if that fits the budget, and otherwise simulated.
    pub fn odds(&self, options: &OddsOptions) -> Result<Odds, Error> {
        if self.query.function.result != Type::outcome() {
            return Err(Error::plain("only a battle has odds", "ask for this expression's distribution"));
        }
        let detailed = options.detail.iter().map(|name| self.detail(name)).collect::<Result<Vec<_>, _>>()?;
        let (routine, analysis) = self.analyse(options, None)?;
        self.refuse_overflowing_tracks(&routine, &analysis, options)?;
        let (method, shares) = match &analysis {
            Analysis::Solved(solution) => {
                let of = |outcome: Word| {
                    solution
                        .results
                        .iter()
                        .find(|share| share.words == [outcome])
                        .map_or(0.0, |share| share.probability)
                };
                (Method::exact(solution), [of(0), of(1), of(2), solution.stalemate, 0.0])
            }
            Analysis::Simulated(sample) => {
                let of = |outcome: Word| sample.tally.groups.get(&[outcome][..]).map_or(0, |group| group.count);
                let shares = [of(0), of(1), of(2), 0, sample.tally.unfinished].map(|count| sample.share(count));
                (sample.method(shares.into_iter()), shares)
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
            track.distribution = Some(self.track_distribution(options, detail, &method)?);
        }
        let intervals = Outcomes::from_array(shares.map(|share| method.interval(share)));
        Ok(Odds { method, outcomes: Outcomes::from_array(shares), intervals, tracks })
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
        odds_method: &Method,
    ) -> Result<Distribution, Error> {
        let (routine, analysis) = match odds_method {
            Method::Exact { .. } => self.analyse(options, Some(detail))?,
            Method::Simulated { reason, .. } => self.simulate(options, Some(detail), reason.clone())?,
        };
        Ok(Distribution::of(&analysis, |words| routine.value(&words[1..], &routine.tracks[detail.track].ty)))
    }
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
            by_key(words.map(|word| (routine.value(&[word], ty), track_odds(analysis, position, Some(word)))))
        });
        (track.name.clone(), TrackOdds { by_key, ..track_odds(analysis, position, None) })
    });
    tracks.collect()
}

fn track_odds(analysis: &Analysis, track: usize, key: Option<Word>) -> TrackOdds {
    let mean = |outcome: Option<Word>| {
        let is_chosen = |words: &[Word]| outcome.is_none_or(|outcome| words == [outcome]);
        match analysis {
            Analysis::Solved(solution) => Mean::solved(solution.track_mean(track, key, is_chosen)),
            Analysis::Simulated(sample) => {
                let groups = sample.tally.groups.iter().filter(|(words, _)| is_chosen(words));
                Mean::sampled(
                    groups.map(|(_, group)| key.map_or(group.tracks[track], |key| group.of_key((track as u32, key)))),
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
