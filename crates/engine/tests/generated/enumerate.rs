//! The solver's plain twin: runs the tree once for every possible sequence of draws, in exact fractions.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::{One, Zero};
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::evaluate::{Evaluator, Reported};
use tiltyard_lang::{Query, Value};

pub type Fraction = BigRational;

pub fn fraction(number: f64) -> Fraction {
    Fraction::from_float(number).unwrap()
}

/// One way that a run can go.
pub struct Path {
    pub probability: Fraction,
    /// `None` if it meets an error.
    pub value: Option<Value>,
    /// By name and key, whether the track is ever set, and what it gains after that.
    pub tracks: BTreeMap<(String, Option<String>), (bool, Fraction)>,
}

/// Dice that are handed the weights of each draw's outcomes, and say which it is.
pub struct ByWeights<F>(pub F);

/// Counts through the sequences of draws as an odometer does.
struct Odometer {
    /// For each draw so far, which of its possible outcomes is taken, and how many there are.
    digits: Vec<(usize, usize)>,
    used: usize,
    probability: Fraction,
}

impl Odometer {
    fn choose(&mut self, weights: Vec<Fraction>) -> usize {
        let possible: Vec<usize> = (0..weights.len()).filter(|&at| !weights[at].is_zero()).collect();
        if self.used == self.digits.len() {
            self.digits.push((0, possible.len()));
        }
        let chosen = possible[self.digits[self.used].0];
        self.used += 1;
        self.probability *= &weights[chosen] / weights.iter().sum::<Fraction>();
        chosen
    }
}

impl<F: FnMut(Vec<Fraction>) -> usize> DiceSource for ByWeights<F> {
    fn roll(&mut self, low: i64, high: i64) -> Result<i64, String> {
        Ok(low + self.pick(high - low + 1)?)
    }

    fn chance(&mut self, probability: f64) -> Result<bool, String> {
        // One that is written in a few digits is that decimal.
        let places = (probability * 1e12).round();
        let yes = if places / 1e12 == probability { fraction(places) / fraction(1e12) } else { fraction(probability) };
        Ok(self.0(vec![Fraction::one() - &yes, yes]) == 1)
    }

    fn pick(&mut self, count: i64) -> Result<i64, String> {
        Ok(self.0(vec![Fraction::one(); count as usize]) as i64)
    }

    fn weighted(&mut self, weights: &[f64]) -> Result<usize, String> {
        Ok(self.0(weights.iter().copied().map(fraction).collect()))
    }

    fn uniform(&mut self, _: f64, _: f64) -> Result<f64, String> {
        unreachable!("a float's outcomes cannot be listed")
    }
}

/// Every path, unless there are more than `most`.
pub fn paths(query: &Query, rates: [bool; 2], most: usize) -> Option<Vec<Path>> {
    let (mut paths, mut digits) = (Vec::new(), Vec::new());
    while paths.len() < most {
        let mut odometer = Odometer { digits, used: 0, probability: Fraction::one() };
        let mut reported = Vec::new();
        let mut listener = |report| reported.push(report);
        let mut chooser = crate::rated_or_random(rates);
        let mut dice = ByWeights(|weights| odometer.choose(weights));
        let mut tree = Evaluator::new(u64::MAX, Some(&mut dice));
        tree.chooser = Some(&mut chooser);
        tree.listener = Some(&mut listener);
        let value = tree.run(&query.function, Vec::new()).ok();
        let mut tracks = BTreeMap::<_, (bool, Fraction)>::new();
        for report in &reported {
            if let Reported::Track { track, key, adds, value } = report {
                let (is_set, gain) =
                    tracks.entry((query.tracks[*track].name.clone(), key.as_ref().map(Value::to_string))).or_default();
                *gain = fraction(value.number().unwrap()) + if *adds { gain.clone() } else { Fraction::zero() };
                *is_set |= !adds;
            }
        }
        paths.push(Path { probability: odometer.probability, value, tracks });
        digits = odometer.digits;
        while digits.pop_if(|(taken, count)| *taken + 1 == *count).is_some() {}
        let Some((taken, _)) = digits.last_mut() else { return Some(paths) };
        *taken += 1;
    }
    None
}

impl Path {
    /// With no key, all the track's keys together.
    pub fn track(&self, name: &str, key: Option<&str>) -> (bool, Fraction) {
        let own = self
            .tracks
            .iter()
            .filter(|((other, other_key), _)| other == name && (key.is_none() || other_key.as_deref() == key));
        own.fold((false, Fraction::zero()), |(was_set, total), (_, (is_set, gain))| (was_set || *is_set, total + gain))
    }
}
