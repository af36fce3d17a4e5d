//! Every value that an expression or a track can take, and how likely each is.

use serde::Serialize;
use tiltyard_engine::simulate::Moments;
use tiltyard_lang::math::Word;

use crate::analysis::Analysis;
use crate::{Call, Error, Mean, Method, OddsOptions, Value};

/// The values of an expression or a track.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Distribution {
    /// How it was found, and how sure it is.
    #[serde(flatten)]
    pub method: Method,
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
}

/// One value of a [`Distribution`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Possibility {
    /// The value.
    pub value: Value,
    /// How likely it is.
    pub probability: f64,
}

impl Call {
    /// The distribution of what it gives.
    pub fn distribution(&self, options: &OddsOptions) -> Result<Distribution, Error> {
        let (routine, analysis) = self.analyse(options, None)?;
        Ok(Distribution::of(&analysis, |words| routine.value(words, &routine.result)))
    }
}

impl Distribution {
    pub(crate) fn of(analysis: &Analysis, read: impl Fn(&[Word]) -> tiltyard_lang::Value) -> Distribution {
        let mut amounts: Vec<(tiltyard_lang::Value, f64)> = match analysis {
            Analysis::Solved(solution) => {
                solution.results.iter().map(|share| (read(&share.words), share.probability)).collect()
            }
            Analysis::Simulated(sample) => {
                sample.tally.groups.iter().map(|(words, group)| (read(words), group.count as f64)).collect()
            }
        };
        amounts.sort_by(|(a, _), (b, _)| a.compare(b));
        let has_mean = amounts.first().is_some_and(|(value, _)| value.number().is_some());
        let values = |total: f64| -> Vec<Possibility> {
            let same = amounts.chunk_by(|(a, _), (b, _)| a == b);
            same.map(|same| Possibility {
                value: Value::from_tilt(&same[0].0),
                probability: (same.iter().map(|(_, amount)| amount).sum::<f64>() / total).min(1.0),
            })
            .collect()
        };
        let (method, values, mean, stalemate, unfinished) = match analysis {
            Analysis::Solved(solution) => {
                let mean = Mean::solved(
                    solution.result_mean(|words| read(words).number().unwrap_or(0.0)).filter(|_| has_mean),
                );
                (Method::exact(solution), values(1.0), mean, solution.stalemate, 0.0)
            }
            Analysis::Simulated(sample) => {
                let (values, unfinished) = (values(sample.tally.battles as f64), sample.share(sample.tally.unfinished));
                let mean =
                    Mean::sampled(amounts.iter().filter_map(|(value, count)| {
                        Some(Moments { count: *count, mean: value.number()?, spread: 0.0 })
                    }));
                (
                    sample.method(values.iter().map(|value| value.probability).chain([unfinished])),
                    values,
                    mean,
                    0.0,
                    unfinished,
                )
            }
        };
        Distribution { method, mean: mean.mean, mean_error: mean.error, values, stalemate, unfinished }
    }
}
