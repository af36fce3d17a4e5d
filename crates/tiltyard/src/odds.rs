//! Who wins, how often, and what the tracks come to.

use serde::Serialize;
use tiltyard_lang::Type;
use tiltyard_lang::math::Word;

use crate::analysis::Analysis;
use crate::value::as_object;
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
        let detailed = options.detail.iter().map(|name| self.track(name)).collect::<Result<Vec<_>, _>>()?;
        let (routine, analysis) = self.analyse(options, None)?;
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
        let mut tracks = Vec::new();
        for (position, track) in routine.tracks.iter().enumerate() {
            let mean = |outcome: Option<Word>| {
                track_mean(&analysis, position, |words| outcome.is_none_or(|outcome| words == [outcome]))
            };
            let by_outcome =
                (0..).zip(Outcome::RETURNED).map(|(word, outcome)| (outcome.name().into(), mean(Some(word)))).collect();
            let distribution = detailed
                .contains(&position)
                .then(|| self.track_distribution(options, position, &method))
                .transpose()?;
            tracks.push((track.name.clone(), TrackOdds { overall: mean(None), by_outcome, distribution }));
        }
        let intervals = Outcomes::from_array(shares.map(|share| method.interval(share)));
        Ok(Odds { method, outcomes: Outcomes::from_array(shares), intervals, tracks })
    }

    /// A track's value is more state, so odds that were too large to solve are not tried again with it.
    fn track_distribution(
        &self,
        options: &OddsOptions,
        track: usize,
        odds_method: &Method,
    ) -> Result<Distribution, Error> {
        let (routine, analysis) = match odds_method {
            Method::Exact { .. } => self.analyse(options, Some(track))?,
            Method::Simulated { reason, .. } => self.simulate(options, Some(track), reason.clone())?,
        };
        Ok(Distribution::of(&analysis, |words| routine.value(&words[1..], &routine.tracks[track].ty)))
    }
}

fn track_mean(analysis: &Analysis, track: usize, is_chosen: impl Fn(&[Word]) -> bool) -> Mean {
    match analysis {
        Analysis::Solved(solution) => Mean::solved(solution.track_mean(track, is_chosen)),
        Analysis::Simulated(sample) => Mean::sampled(
            sample.tally.groups.iter().filter(|(words, _)| is_chosen(words)).map(|(_, group)| group.tracks[track]),
        ),
    }
}
