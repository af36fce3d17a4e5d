//! Tilt's arithmetic, written once for everything that runs it. It gives the same bits on every platform, which is
//! why powers and logarithms come from `libm` and not from the system. [`crate::decimal`] makes its floats agree
//! with paper.

use crate::decimal::{self, SNAP};

/// One number of a battle's state: an int, a float's bits, a bool, or the position of an enum value or a text.
pub type Word = i64;

#[inline(always)]
pub fn float(bits: Word) -> f64 {
    f64::from_bits(bits as u64)
}

#[inline(always)]
pub fn word(number: f64) -> Word {
    number.to_bits() as Word
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Comparison::Equal => a == b,
            Comparison::NotEqual => a != b,
            Comparison::Less => a < b,
            Comparison::AtMost => a <= b,
            Comparison::Greater => a > b,
            Comparison::AtLeast => a >= b,
        }
    }

    #[inline(always)]
    pub fn holds_of_floats(self, a: f64, b: f64) -> bool {
        self.holds(if decimal::are_equal(a, b) { b } else { a }, b)
    }

    /// The comparison that holds when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Comparison::Equal => Comparison::NotEqual,
            Comparison::NotEqual => Comparison::Equal,
            Comparison::Less => Comparison::AtLeast,
            Comparison::AtMost => Comparison::Greater,
            Comparison::Greater => Comparison::AtMost,
            Comparison::AtLeast => Comparison::Less,
        }
    }

    /// The same comparison with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Comparison::Less => Comparison::Greater,
            Comparison::AtMost => Comparison::AtLeast,
            Comparison::Greater => Comparison::Less,
            Comparison::AtLeast => Comparison::AtMost,
            same => same,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Floor,
    Ceil,
    Round,
    Trunc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Abs,
    ToFloat,
    FloatNegate,
    FloatAbs,
    Sqrt,
    Exp,
    Ln,
    ToInt(Rounding),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Mod,
    Pow,
    Min,
    Max,
    Compare(Comparison),
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
    FloatMod,
    FloatPow,
    FloatMin,
    FloatMax,
    FloatCompare(Comparison),
}

/// 2^63, the first float that is too large for an int.
pub const INT_END: f64 = 9_223_372_036_854_775_808.0;

#[inline(always)]
fn finite(number: f64) -> Option<Word> {
    number.is_finite().then_some(word(number))
}

impl Rounding {
    fn apply(self, number: f64) -> Option<Word> {
        let half = (number * 2.0).round_ties_even() * 0.5;
        let snapped = if (number - half).abs() <= SNAP * number.abs().max(1.0) { half } else { number };
        let whole = match self {
            Rounding::Floor => snapped.floor(),
            Rounding::Ceil => snapped.ceil(),
            Rounding::Round => snapped.round(),
            Rounding::Trunc => snapped.trunc(),
        };
        (-INT_END..INT_END).contains(&whole).then_some(whole as Word)
    }
}

impl Unary {
    /// The result, or `None` for an error in the rules.
    #[inline]
    pub fn apply(self, a: Word) -> Option<Word> {
        match self {
            Unary::Negate => a.checked_neg(),
            Unary::Abs => a.checked_abs(),
            Unary::ToFloat => Some(word(a as f64)),
            Unary::FloatNegate => Some(word(-float(a))),
            Unary::FloatAbs => Some(word(float(a).abs())),
            Unary::Sqrt => finite(float(a).sqrt()),
            Unary::Exp => finite(libm::exp(float(a))),
            Unary::Ln => finite(libm::log(float(a))),
            Unary::ToInt(rounding) => rounding.apply(float(a)),
        }
    }

    pub fn can_fail(self) -> bool {
        !matches!(self, Unary::ToFloat | Unary::FloatNegate | Unary::FloatAbs)
    }
}

impl Binary {
    /// The result, or `None` for an error in the rules.
    #[inline(always)]
    pub fn apply(self, a: Word, b: Word) -> Option<Word> {
        let (x, y) = (float(a), float(b));
        match self {
            Binary::Add => a.checked_add(b),
            Binary::Subtract => a.checked_sub(b),
            Binary::Multiply => a.checked_mul(b),
            Binary::FloorDivide => a.checked_div(b).map(|whole| whole - Word::from(a % b != 0 && (a < 0) != (b < 0))),
            Binary::Mod if b == 0 => None,
            Binary::Mod => Some(with_sign_of(a.wrapping_rem(b), b)),
            Binary::Pow => power(a, b),
            Binary::Min => Some(a.min(b)),
            Binary::Max => Some(a.max(b)),
            Binary::Compare(comparison) => Some(Word::from(comparison.holds(a, b))),
            Binary::FloatAdd => finite(decimal::sum(x, y)),
            Binary::FloatSubtract => finite(decimal::sum(x, -y)),
            Binary::FloatMultiply => finite(x * y),
            Binary::FloatDivide => finite(x / y),
            Binary::FloatMod => finite(remainder(x, y)),
            Binary::FloatPow => finite(libm::pow(x, y)),
            Binary::FloatMin => Some(if y < x { b } else { a }),
            Binary::FloatMax => Some(if y > x { b } else { a }),
            Binary::FloatCompare(comparison) => Some(Word::from(comparison.holds_of_floats(x, y))),
        }
    }

    pub fn can_fail(self) -> bool {
        use Binary::*;
        !matches!(self, Min | Max | Compare(_) | FloatMin | FloatMax | FloatCompare(_))
    }

    /// The same operation on floats.
    pub fn on_floats(self) -> Binary {
        match self {
            Binary::Add => Binary::FloatAdd,
            Binary::Subtract => Binary::FloatSubtract,
            Binary::Multiply => Binary::FloatMultiply,
            Binary::FloorDivide => Binary::FloatDivide,
            Binary::Mod => Binary::FloatMod,
            Binary::Pow => Binary::FloatPow,
            Binary::Min => Binary::FloatMin,
            Binary::Max => Binary::FloatMax,
            Binary::Compare(comparison) => Binary::FloatCompare(comparison),
            already => already,
        }
    }

    /// The operation for values of type `ty`.
    pub fn on(self, ty: &crate::Type) -> Binary {
        if *ty == crate::Type::Float { self.on_floats() } else { self }
    }
}

#[inline(always)]
fn with_sign_of<T: Copy + Default + PartialOrd + std::ops::Add<Output = T>>(remainder: T, divisor: T) -> T {
    let zero = T::default();
    if remainder != zero && (remainder < zero) != (divisor < zero) { remainder + divisor } else { remainder }
}

/// It is 0 where `x // y` snaps to a whole quotient, so that `mod(1.0, 0.1)` agrees with that.
fn remainder(x: f64, y: f64) -> f64 {
    let (quotient, remainder) = (x / y, with_sign_of(libm::fmod(x, y), y));
    // A tiny dividend is its own remainder, and of a huge quotient nothing but `fmod` knows the remainder.
    if (0.0..0.5).contains(&quotient) || quotient.abs() >= 1e12 {
        return remainder;
    }
    let is_even = (quotient - quotient.round()).abs() <= SNAP * quotient.abs().max(1.0);
    if is_even { 0.0 } else { decimal::mended(remainder, x.abs().max(y.abs())) }
}

fn power(base: Word, exponent: Word) -> Option<Word> {
    // Past 64 only 0, 1 and -1 have a power, and only whether the exponent is odd matters to them.
    let exponent = if exponent > 64 { 64 + exponent % 2 } else { exponent };
    base.checked_pow(u32::try_from(exponent).ok()?)
}
