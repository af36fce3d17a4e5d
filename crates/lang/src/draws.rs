//! The kinds of draw, what makes each one valid, and where the answers come from.

use crate::math::{Comparison, Word, float, word};
use crate::{decimal, limits};

/// Answers draws: a seeded stream, a script or a host's own dice. An `Err` says why it cannot.
pub trait DiceSource {
    fn roll(&mut self, low: i64, high: i64) -> Result<i64, String>;
    fn chance(&mut self, probability: f64) -> Result<bool, String>;
    /// An index below `count`.
    fn pick(&mut self, count: i64) -> Result<i64, String>;
    /// An index into `weights`, which are valid.
    fn weighted(&mut self, weights: &[f64]) -> Result<usize, String>;
    fn uniform(&mut self, low: f64, high: f64) -> Result<f64, String>;
}

impl<D: DiceSource + ?Sized> DiceSource for &mut D {
    fn roll(&mut self, low: i64, high: i64) -> Result<i64, String> {
        (**self).roll(low, high)
    }

    fn chance(&mut self, probability: f64) -> Result<bool, String> {
        (**self).chance(probability)
    }

    fn pick(&mut self, count: i64) -> Result<i64, String> {
        (**self).pick(count)
    }

    fn weighted(&mut self, weights: &[f64]) -> Result<usize, String> {
        (**self).weighted(weights)
    }

    fn uniform(&mut self, low: f64, high: f64) -> Result<f64, String> {
        (**self).uniform(low, high)
    }
}

/// A draw from two operands. Those that need only one ignore the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Draw {
    Roll,
    Dice,
    Chance,
    Pick,
    Uniform,
}

impl Draw {
    #[inline(always)]
    pub fn is_valid(self, a: Word, b: Word) -> bool {
        match self {
            Draw::Roll => a <= b,
            Draw::Dice => a == 0 || ((1..=limits::DICE).contains(&a) && b >= 1 && a.checked_mul(b).is_some()),
            Draw::Chance => (0.0..=1.0).contains(&probability(a)),
            Draw::Pick => a >= 1,
            Draw::Uniform => {
                Comparison::AtMost.holds_of_floats(float(a), float(b)) && (float(b) - float(a)).is_finite()
            }
        }
    }

    /// Makes a valid draw.
    #[inline(always)]
    pub fn take<D: DiceSource + ?Sized>(self, a: Word, b: Word, dice: &mut D) -> Result<Word, String> {
        match self {
            Draw::Roll => dice.roll(a, b),
            Draw::Dice => (0..a).map(|_| dice.roll(1, b)).sum(),
            Draw::Chance => dice.chance(probability(a)).map(Word::from),
            Draw::Pick => dice.pick(a),
            Draw::Uniform => dice.uniform(float(a), float(if float(b) < float(a) { a } else { b })).map(word),
        }
    }
}

/// What a `chance` makes of its operand: one that is equal to 1 is certain.
#[inline(always)]
pub fn probability(operand: Word) -> f64 {
    if decimal::are_equal(float(operand), 1.0) { 1.0 } else { float(operand) }
}

/// How likely a `chance` is to be false and to be true. Both are as on paper, where 99.99% leaves just 0.01%.
pub fn chances(operand: Word) -> [f64; 2] {
    let yes = probability(operand);
    [if yes > 0.5 && decimal::is_short(yes) { decimal::sum(1.0, -yes) } else { 1.0 - yes }, yes]
}

pub fn are_valid_weights(weights: &[f64]) -> bool {
    let total: f64 = weights.iter().sum();
    total > 0.0 && total.is_finite() && weights.iter().all(|weight| *weight >= 0.0)
}
