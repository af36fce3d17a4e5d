//! Every value that an expression or a track can take, and how likely each is.

use serde::Serialize;
use tiltyard_engine::intervals::{Swing, Swings};
use tiltyard_engine::simulate::Moments;
use tiltyard_lang::ONLY_PLAYS;
use tiltyard_lang::decimal;
use tiltyard_lang::math::Word;

use crate::analysis::Analysis;
use crate::cast::Wanted;
use crate::decision::{Pace, left_out};
use crate::{Call, Error, Mean, Method, OddsOptions, PlayedBy, Value};

/// The values of an expression or a track.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Distribution {
    /// How it was found, and how sure it is.
    #[serde(flatten)]
    pub method: Method,
    /// For an expression that has choices.
    #[serde(flatten)]
    pub played_by: Option<PlayedBy>,
    /// Over the runs that finish. `None` if none do, or if the values are not numbers.
    pub mean: Option<f64>,
    /// As in [`Mean::error`].
    pub mean_error: Option<f64>,
    /// In ascending order. With the two below, their probabilities add up to 1.
    pub values: Vec<Possibility>,
    /// The probability that it is proved never to end.
    pub stalemate: f64,
    /// The share of simulated runs that met the step limit.
    pub unfinished: f64,
    /// Whether one value, or a stalemate, is proved to be all that can happen.
    #[serde(skip)]
    is_certain: bool,
}

/// One value of a [`Distribution`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Possibility {
    /// The value.
    pub value: Value,
    /// How likely it is.
    pub probability: f64,
    /// The 95% interval of that, if it was simulated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<(f64, f64)>,
}

impl Call {
    /// The distribution of what it gives.
    pub fn distribution(&self, options: &OddsOptions) -> Result<Distribution, Error> {
        if ONLY_PLAYS {
            return Err(left_out("odds", "import"));
        }
        let call = self.cast_as(options, Wanted::Odds(Pace::Alone))?;
        let (routine, analysis) = self.with_stack(|| call.analyse(options, None))?;
        let distribution = Distribution::of(&analysis, |words| routine.value(words, &routine.result), Swings::result);
        Ok(Distribution { played_by: self.has_choices().then(|| call.cast.played_by()), ..distribution })
    }
}

impl Distribution {
    /// Where the truth lies for one of its probabilities, or a sum of them: surely if it is exact, and with 95%
    /// confidence if not. It is just 1 only where that is proved.
    pub fn interval(&self, probability: f64) -> (f64, f64) {
        if self.is_certain && probability > 0.0 { (1.0, 1.0) } else { self.method.interval(probability) }
    }

    pub(crate) fn of(
        analysis: &Analysis,
        read: impl Fn(&[Word]) -> tiltyard_lang::Value,
        swing: impl FnOnce(&Swings) -> Swing,
    ) -> Distribution {
        let possibility = |value: &tiltyard_lang::Value, probability: f64| Possibility {
            value: Value::from_tilt(value),
            probability: probability.min(1.0),
            interval: None,
        };
        match analysis {
            Analysis::Solved(solution) => {
                let amounts = merged(solution.results.iter().map(|share| (read(&share.words), share.probability)));
                let is_only = |words: &[Word]| amounts.len() == 1 && read(words).equals(&amounts[0].0);
                let is_certain = solution.is_certain(is_only) || solution.is_endless();
                let share = |probability: f64| if is_certain && probability > 0.0 { 1.0 } else { probability };
                let Mean { mean, error: mean_error } = Mean::solved(solution.result_mean());
                let values =
                    amounts.iter().map(|(value, probability)| possibility(value, share(*probability))).collect();
                let (method, stalemate) = (Method::exact(solution), share(solution.stalemate));
                Distribution {
                    method,
                    played_by: None,
                    mean,
                    mean_error,
                    values,
                    stalemate,
                    unfinished: 0.0,
                    is_certain,
                }
            }
            Analysis::Simulated(sample) => {
                let counts = merged(sample.tally.groups.iter().map(|(words, group)| (read(words), group.count as f64)));
                let shares = || counts.iter().map(|(_, count)| sample.share(*count as u64));
                let unfinished = sample.share(sample.tally.unfinished);
                let method = sample.method(shares().chain([unfinished]));
                let values = counts.iter().zip(shares()).map(|((value, _), share)| Possibility {
                    interval: Some(method.interval(share)),
                    ..possibility(value, share)
                });
                let moments = counts
                    .iter()
                    .filter_map(|(value, count)| Some(Moments { count: *count, mean: value.number()?, spread: 0.0 }));
                let (values, Mean { mean, error }) = (values.collect(), Mean::sampled(moments, swing(&sample.swings)));
                Distribution {
                    method,
                    played_by: None,
                    mean,
                    mean_error: error,
                    values,
                    stalemate: 0.0,
                    unfinished,
                    is_certain: false,
                }
            }
        }
    }
}

/// The values in ascending order, each with its amount. Those that are equal on paper are one.
fn merged(amounts: impl Iterator<Item = (tiltyard_lang::Value, f64)>) -> Vec<(tiltyard_lang::Value, f64)> {
    let (mut amounts, mut floats): (Vec<_>, _) = (amounts.collect(), Vec::new());
    amounts.iter_mut().for_each(|(value, _)| value.each_float(&mut |number| floats.push(*number)));
    let mut plainest = decimal::least_equals(&floats).into_iter().map(decimal::plainest);
    for (value, _) in &mut amounts {
        value.each_float(&mut |number| *number = plainest.next().unwrap_or(*number));
    }
    amounts.sort_by(|(a, _), (b, _)| a.compare(b));
    let same = amounts.chunk_by(|(a, _), (b, _)| a == b);
    same.map(|same| (same[0].0.clone(), same.iter().map(|(_, amount)| amount).sum())).collect()
}
