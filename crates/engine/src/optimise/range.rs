//! What is known of a register: its least and greatest word, and the step between the words it can hold.
//!
//! HP that starts at 100 and falls by 30 until it is gone is `-20..100` in steps of 30. That is five values, and the
//! solver can give each a place in a grid.
//!
//! A float is known by the range of its bits. Those of floats that are not negative are in the floats' own order,
//! so one kind of range serves for both; of a float that may be negative, nothing is known.

use tiltyard_lang::decimal::{CANCELLED, ROUNDING, WHOLE_END};
use tiltyard_lang::math::{Binary, Comparison, Unary, Word, float, word};

/// Where a range ends that grew with every time round a loop. The solver takes small additions to leave such an end
/// where it is, since a count would need over 10^11 of them to overflow. That is what lets it forget a count that
/// nothing reads. The number is arbitrary so that no constant in the rules is mistaken for it.
pub const FAR: Word = 0x1d3f_5a7c_9e2b_4861;
pub const SMALL: Word = 1 << 24;
/// A range with more values than this has, in effect, no end.
pub const ENDLESS: u64 = 1 << 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: Word,
    pub high: Word,
    /// 0 for a single value.
    pub step: u64,
}

/// A result's range, and whether the operation is sure not to fail.
pub type Outcome = (Range, bool);

const UNSURE: Outcome = (Range::ANY, false);

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 && a != 1 {
        (a, b) = (b, a % b);
    }
    a
}

impl Range {
    pub const ANY: Range = Range { low: Word::MIN, high: Word::MAX, step: 1 };

    pub fn only(value: Word) -> Range {
        Range { low: value, high: value, step: 0 }
    }

    pub fn between(low: Word, high: Word) -> Range {
        Range::ANY.within(low, high).unwrap_or(Range::ANY)
    }

    pub fn constant(self) -> Option<Word> {
        (self.step == 0).then_some(self.low)
    }

    /// How many values it holds, or nearly for the widest.
    pub fn count(self) -> u64 {
        (self.high.abs_diff(self.low) / self.step.max(1)).saturating_add(1)
    }

    pub fn join(self, other: Range) -> Range {
        if self == other {
            return self;
        }
        let step = gcd(gcd(self.step, other.step), self.low.abs_diff(other.low));
        Range { low: self.low.min(other.low), high: self.high.max(other.high), step }
    }

    /// The values from `low` to `high` that are in step with `anchor`.
    fn aligned(anchor: i128, step: u64, low: i128, high: i128) -> Option<Range> {
        let (mut low, mut high) = (low.max(Word::MIN.into()), high.min(Word::MAX.into()));
        if step > 1 {
            low += (anchor - low).rem_euclid(step.into());
            high -= (high - anchor).rem_euclid(step.into());
        }
        (low <= high).then(|| Range {
            low: low as Word,
            high: high as Word,
            step: if low == high { 0 } else { step.max(1) },
        })
    }

    /// The same steps, with other ends.
    pub fn stretched(self, low: Word, high: Word) -> Range {
        Range::aligned(self.low.into(), self.step, low.into(), high.into()).unwrap_or(self)
    }

    pub fn within(self, low: Word, high: Word) -> Option<Range> {
        Range::aligned(self.low.into(), self.step, self.low.max(low).into(), self.high.min(high).into())
    }

    /// The values for which the comparison can hold against some value of `other`.
    pub fn such_that(self, comparison: Comparison, other: Range) -> Option<Range> {
        match (comparison, other.constant()) {
            (Comparison::Equal, _) => self.within(other.low, other.high),
            (Comparison::Less, _) => self.within(Word::MIN, other.high.checked_sub(1)?),
            (Comparison::AtMost, _) => self.within(Word::MIN, other.high),
            (Comparison::Greater, _) => self.within(other.low.checked_add(1)?, Word::MAX),
            (Comparison::AtLeast, _) => self.within(other.low, Word::MAX),
            (Comparison::NotEqual, Some(value)) if value == self.low => self.such_that(Comparison::Greater, other),
            (Comparison::NotEqual, Some(value)) if value == self.high => self.such_that(Comparison::Less, other),
            (Comparison::NotEqual, _) => Some(self),
        }
    }

    /// The comparison's answer, if it is always the same.
    pub fn decides(self, comparison: Comparison, other: Range) -> Option<bool> {
        let (can_hold, can_fail) =
            (self.such_that(comparison, other).is_some(), self.such_that(comparison.negated(), other).is_some());
        (can_hold != can_fail).then_some(can_hold)
    }

    fn wide(low: i128, high: i128, step: u64) -> Outcome {
        let fits = low >= Word::MIN.into() && high <= Word::MAX.into();
        Range::aligned(low, step, low, high).map_or(UNSURE, |range| (range, fits))
    }

    fn ends(self) -> [i128; 2] {
        [self.low.into(), self.high.into()]
    }

    /// The least and the greatest of an operation that moves one way with each operand.
    fn corners(self, other: Range, op: fn(i128, i128) -> i128) -> (i128, i128) {
        let corners = self.ends().map(|a| other.ends().map(|b| op(a, b)));
        corners
            .as_flattened()
            .iter()
            .fold((i128::MAX, i128::MIN), |(low, high), &corner| (low.min(corner), high.max(corner)))
    }

    fn floats(self) -> Option<(f64, f64)> {
        (self.low >= 0).then(|| (float(self.low), float(self.high.min(word(f64::MAX)))))
    }

    fn of_floats(low: f64, high: f64) -> Outcome {
        let is_known = low.is_finite() && word(low) >= 0;
        (
            if is_known { Range::between(word(low), word(high.min(f64::MAX))) } else { Range::ANY },
            high.is_finite() && low.is_finite(),
        )
    }

    /// Allows for a sum being mended: the least by `fall` but never past 0, and the greatest by a rounding of `term`.
    fn of_sums(low: f64, high: f64, fall: f64, term: f64) -> Outcome {
        let least = if low < 0.0 { low } else { (low - 2.0 * fall).max(0.0) };
        Range::of_floats(least, if high < WHOLE_END { high + 2.0 * ROUNDING * term } else { high })
    }

    pub fn unary(op: Unary, a: Range) -> Outcome {
        let [low, high] = a.ends();
        match (op, a.constant(), a.floats()) {
            (_, Some(a), _) => op.apply(a).map_or(UNSURE, |result| (Range::only(result), true)),
            (Unary::Negate, ..) => Range::wide(-high, -low, a.step),
            (Unary::Abs, ..) => Range::wide(low.max(-high).max(0), high.max(-low), 1),
            (Unary::ToFloat, ..) => Range::of_floats(a.low as f64, a.high as f64),
            (Unary::Sqrt, _, Some((low, high))) => Range::of_floats(low.sqrt(), high.sqrt()),
            (Unary::ToInt(_), _, Some((low, high))) => match (op.apply(word(low)), op.apply(word(high))) {
                (Some(low), high) => (Range::between(low, high.unwrap_or(Word::MAX)), high.is_some()),
                _ => UNSURE,
            },
            _ => (Range::ANY, !op.can_fail()),
        }
    }

    pub fn binary(op: Binary, a: Range, b: Range, is_solved: bool) -> Outcome {
        if let Some((a, b)) = a.constant().zip(b.constant()) {
            return op.apply(a, b).map_or(UNSURE, |result| (Range::only(result), true));
        }
        match op {
            Binary::Add | Binary::Subtract => {
                let (low, high) = a.corners(b, if op == Binary::Add { |a, b| a + b } else { |a, b| a - b });
                let (sum, fits) = Range::wide(low, high, gcd(a.step, b.step));
                (if is_solved { sum.still_far(a, b) } else { sum }, fits)
            }
            Binary::Multiply => {
                let (low, high) = a.corners(b, |a, b| a * b);
                let scaled = |by: Range, range: Range| range.step.checked_mul(by.constant()?.unsigned_abs());
                Range::wide(low, high, scaled(a, b).or(scaled(b, a)).unwrap_or(1))
            }
            Binary::FloorDivide if b.low > 0 => {
                let (low, high) = a.corners(b, i128::div_euclid);
                Range::wide(low, high, 1)
            }
            Binary::Mod if b.low > 0 => (Range::between(0, b.high - 1), true),
            Binary::Min => (a.join(b).stretched(a.low.min(b.low), a.high.min(b.high)), true),
            Binary::Max => (a.join(b).stretched(a.low.max(b.low), a.high.max(b.high)), true),
            Binary::Compare(comparison) => {
                (a.decides(comparison, b).map_or(Range::between(0, 1), |holds| Range::only(holds.into())), true)
            }
            Binary::FloatCompare(_) => (Range::between(0, 1), true),
            _ => Range::of_float_op(op, a, b),
        }
    }

    fn still_far(self, a: Range, b: Range) -> Range {
        let is_far = |end: Word| (FAR - (1 << 40)..=FAR).contains(&end);
        if b.low < -SMALL || b.high > SMALL {
            return self;
        }
        self.stretched(
            if is_far(a.low.saturating_neg()) { -FAR } else { self.low },
            if is_far(a.high) { FAR } else { self.high },
        )
    }

    fn of_float_op(op: Binary, a: Range, b: Range) -> Outcome {
        // Adding this much to the largest float still rounds to the largest float.
        let is_modest = |range: Range| {
            range
                .constant()
                .map(|only| float(only).abs())
                .or(range.floats().map(|(_, high)| high))
                .is_some_and(|size| size < 1e290)
        };
        match (op, a.floats(), b.floats()) {
            (Binary::FloatAdd, Some(a), Some(b)) => {
                Range::of_sums(a.0 + b.0, a.1 + b.1, ROUNDING * (a.0 + b.0), a.1 + b.1)
            }
            (Binary::FloatSubtract, Some(a), Some(b)) => Range::of_sums(a.0 - b.1, a.1 - b.0, CANCELLED * a.1, a.1),
            (Binary::FloatMultiply, Some(a), Some(b)) => Range::of_floats(a.0 * b.0, a.1 * b.1),
            (Binary::FloatDivide, Some(a), Some(b)) if b.0 > 0.0 => Range::of_floats(a.0 / b.1, a.1 / b.0),
            (Binary::FloatMin, Some(a), Some(b)) => Range::of_floats(a.0.min(b.0), a.1.min(b.1)),
            (Binary::FloatMax, Some(a), Some(b)) => Range::of_floats(a.0.max(b.0), a.1.max(b.1)),
            (Binary::FloatAdd | Binary::FloatSubtract, ..) => (Range::ANY, is_modest(a) || is_modest(b)),
            _ => (Range::ANY, !op.can_fail()),
        }
    }
}
