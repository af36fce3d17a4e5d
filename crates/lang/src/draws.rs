//! The kinds of draw, what makes each one valid, and where the answers come from.

use crate::limits;
use crate::math::{Word, float, word};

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
            Draw::Chance => (0.0..=1.0).contains(&float(a)),
            Draw::Pick => a >= 1,
            Draw::Uniform => float(a) <= float(b) && (float(b) - float(a)).is_finite(),
        }
    }

    /// Makes a valid draw.
    #[inline(always)]
    pub fn take<D: DiceSource + ?Sized>(self, a: Word, b: Word, dice: &mut D) -> Result<Word, String> {
        match self {
            Draw::Roll => dice.roll(a, b),
            Draw::Dice => (0..a).map(|_| dice.roll(1, b)).sum(),
            Draw::Chance => dice.chance(float(a)).map(Word::from),
            Draw::Pick => dice.pick(a),
            Draw::Uniform => dice.uniform(float(a), float(b)).map(word),
        }
    }
}

pub fn are_valid_weights(weights: &[f64]) -> bool {
    let total: f64 = weights.iter().sum();
    total > 0.0 && total.is_finite() && weights.iter().all(|weight| *weight >= 0.0)
}
