//! Interval arithmetic. An end is infinite where nothing limits it, and ints are held as floats too.

use tiltyard_lang::decimal::{self, WHOLE_END};
use tiltyard_lang::math::{Binary, Unary, float, word};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const ALL: Interval = Interval::new(f64::NEG_INFINITY, f64::INFINITY);
    pub const ZERO: Interval = Interval::only(0.0);

    pub const fn new(low: f64, high: f64) -> Interval {
        Interval { low, high }
    }

    pub const fn only(number: f64) -> Interval {
        Interval::new(number, number)
    }

    pub fn join(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn meet(self, other: Interval) -> Option<Interval> {
        Some(Interval::new(self.low.max(other.low), self.high.min(other.high))).filter(|both| both.low <= both.high)
    }

    pub fn contains(self, number: f64) -> bool {
        (self.low..=self.high).contains(&number)
    }

    pub fn times(self, factor: f64) -> Interval {
        Interval::new(self.low * factor, self.high * factor)
    }

    /// The furthest that it goes from 0.
    pub fn size(self) -> f64 {
        self.high.max(-self.low)
    }

    /// Allows for the ints that a float cannot hold.
    pub fn of_ints(self) -> Interval {
        let slip = |end: f64| if end.abs() < WHOLE_END || end.is_infinite() { 0.0 } else { end.abs() * f64::EPSILON };
        Interval::new(self.low - slip(self.low), self.high + slip(self.high))
    }

    fn negated(self) -> Interval {
        Interval::new(-self.high, -self.low)
    }

    fn abs(self) -> Interval {
        Interval::new(self.low.max(-self.high).max(0.0), self.size())
    }

    fn either_sign(self) -> Interval {
        self.join(self.negated())
    }

    /// For an operation that moves one way with each operand. A corner with no value, as ∞/∞, lies between the others.
    fn corners(self, other: Interval, op: impl Fn(f64, f64) -> f64) -> Interval {
        let corners = [self.low, self.high].into_iter().flat_map(|a| [op(a, other.low), op(a, other.high)]);
        corners.filter(|corner| !corner.is_nan()).map(Interval::only).reduce(Interval::join).unwrap_or(Interval::ALL)
    }

    pub fn unary(self, op: Unary) -> Interval {
        // Each of these rises with its operand, and an end with no value is past every number.
        let rising = |read: fn(i64) -> f64| {
            let [low, high] = [self.low, self.high].map(|end| op.apply(word(end)).map(read));
            Interval::new(low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY))
        };
        match op {
            Unary::Negate | Unary::FloatNegate => self.negated(),
            Unary::Abs | Unary::FloatAbs => self.abs(),
            Unary::ToFloat => self,
            Unary::Sqrt => Interval::new(self.low.max(0.0).sqrt(), self.high.max(0.0).sqrt()),
            Unary::Exp | Unary::Ln => rising(float),
            Unary::ToInt(_) => rising(|whole| whole as f64),
        }
    }

    pub fn binary(self, op: Binary, other: Interval) -> Interval {
        let power = |a: f64, b: f64| Binary::FloatPow.apply(word(a), word(b)).map_or(f64::INFINITY, float);
        let sum = |a: f64, b: f64| if (a + b).is_finite() { decimal::sum(a, b) } else { a + b };
        match op {
            Binary::Add => self.corners(other, |a, b| a + b),
            Binary::Subtract => self.corners(other, |a, b| a - b),
            Binary::FloatAdd => self.corners(other, sum),
            Binary::FloatSubtract => self.corners(other.negated(), sum),
            Binary::Multiply | Binary::FloatMultiply => {
                self.corners(other, |a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b })
            }
            // A divisor of 0 is an error, so a whole one is at least 1 in size.
            Binary::FloorDivide if other.low >= 0.0 => {
                self.corners(Interval::new(other.low.max(1.0), other.high.max(1.0)), |a, b| {
                    if b.is_infinite() && a < 0.0 { -1.0 } else { (a / b).floor() }
                })
            }
            Binary::FloorDivide => self.either_sign(),
            Binary::FloatDivide if other.contains(0.0) => Interval::ALL,
            Binary::FloatDivide => self.corners(other, |a, b| a / b),
            Binary::Mod if other.low > 0.0 => Interval::new(0.0, other.high - 1.0),
            Binary::Mod | Binary::FloatMod => other.join(Interval::ZERO),
            Binary::Pow | Binary::FloatPow => {
                let exponent = if op == Binary::Pow { other.binary(Binary::Max, Interval::ZERO) } else { other };
                let sizes = self.abs().corners(exponent, power);
                if self.low >= 0.0 { sizes } else { sizes.either_sign() }
            }
            Binary::Min | Binary::FloatMin => self.corners(other, f64::min),
            Binary::Max | Binary::FloatMax => self.corners(other, f64::max),
            Binary::Compare(_) | Binary::FloatCompare(_) => Interval::new(0.0, 1.0),
        }
    }
}
