//! A measured number that knows how sure it is, and stays honest through arithmetic.
//!
//! Every figure has an interval. For an exact one it is a true bound, and arithmetic is done on its ends. For a
//! simulated one it is a confidence interval, and the same works as long as only one side of a sum is simulated.
//!
//! Two simulated figures come from the same seeds, so their errors are mostly the same error, and their difference is
//! far surer than either. To see that, each simulation is split into 32 batches, and a figure carries the 32 values that
//! it would have had without each batch in turn. Arithmetic is done on those too, and their spread gives the interval
//! of the result (Quenouille and Tukey's jackknife). What never happened in a simulation has no spread, so a small
//! allowance for it, the *core* interval, is carried along and added.

use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};
use tiltyard_lang::decimal::{self, SNAP};
use tiltyard_lang::math::{Binary, Comparison, Unary, float, word};

pub(crate) const BATCHES: usize = 32;
pub(crate) type Replicates = [f64; BATCHES];

#[derive(Clone, Debug)]
pub struct Figure {
    /// Not a number if there is none, as for the mean length of a fight that never ends.
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub unit: Unit,
    pub(crate) basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unit {
    Plain,
    /// A probability.
    Share,
    /// A difference of probabilities.
    Points,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Basis {
    /// Written in the claim, or worked out from what is.
    Given,
    /// Solved, so that a number which it cannot be told from counts as equal to it.
    Exact,
    /// Solved, but what was cut off may hold the very thing that is asked about.
    Open,
    Simulated(Arc<Sampled>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Sampled {
    pub battles: u64,
    pub confidence: Confidence,
    pub core: Interval,
    pub replicates: Replicates,
}

/// The two-sided points of the normal distribution, and of Student's for 32 batches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Confidence {
    pub normal: f64,
    pub student: f64,
}

impl Confidence {
    pub const USUAL: Confidence = Confidence { normal: tiltyard::tools::measure::Z, student: 2.04 };
    /// 99.9%, since a claim looks at its interval again each time that it has simulated more.
    pub const CLAIMS: Confidence = Confidence { normal: 3.2906, student: 3.634 };
}

pub(crate) type Interval = (f64, f64);
const ANYTHING: Interval = (f64::NEG_INFINITY, f64::INFINITY);
/// An exact interval that is wider than this, for its size, does not make two numbers equal.
const TIGHT: f64 = 1e-6;

/// How a comparison comes out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Answer {
    pub is_true: bool,
    /// If not, `is_true` is only the likelier answer.
    pub is_clear: bool,
    /// How far the figures would have to move for the other answer to be clear, and for this one to be.
    pub to_flip: f64,
    pub to_clear: f64,
}

impl Figure {
    pub fn given(value: f64) -> Figure {
        Figure { value, low: value, high: value, unit: Unit::Plain, basis: Basis::Given }
    }

    pub(crate) fn exact(value: f64, error: f64, unit: Unit) -> Figure {
        let (low, high) = outward((value - error, value + error));
        Figure { value, low, high, unit, basis: Basis::Exact }
    }

    pub(crate) fn unknown(value: f64, basis: Basis) -> Figure {
        Figure { value, low: ANYTHING.0, high: ANYTHING.1, unit: Unit::Plain, basis }
    }

    /// How many battles it rests on, if it was simulated.
    pub fn battles(&self) -> Option<u64> {
        self.sampled().map(|sampled| sampled.battles)
    }

    pub fn is_exact(&self) -> bool {
        self.sampled().is_none()
    }

    pub fn is_missing(&self) -> bool {
        self.value.is_nan()
    }

    /// How far the truth may be from the value.
    pub fn error(&self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// Which side of `level` it surely lies on: 1, -1, or 0 if it is on it or too near to tell.
    pub fn side_of(&self, level: f64) -> i8 {
        i8::from(self.low > level) - i8::from(self.high < level)
    }

    /// Which side of 0 it lies on, with room to spare, for a verdict that is one of many. That makes 95% about 99.9%.
    pub(crate) fn sure_side(&self) -> i8 {
        let room = if self.is_exact() { 1.0 } else { Confidence::CLAIMS.student / Confidence::USUAL.student };
        let [low, high] = [self.low, self.high].map(|end| end + (room - 1.0) * (end - self.value));
        i8::from(low > 0.0) - i8::from(high < 0.0)
    }

    pub fn plus(&self, other: &Figure) -> Figure {
        self.binary(Binary::FloatAdd, other)
    }

    pub fn minus(&self, other: &Figure) -> Figure {
        self.binary(Binary::FloatSubtract, other)
    }

    /// Missing if there are none.
    pub fn mean<'f>(figures: impl IntoIterator<Item = &'f Figure>) -> Figure {
        let mut figures = figures.into_iter();
        let Some(first) = figures.next() else { return Figure::given(f64::NAN) };
        let (mut total, mut count, mut reach) = (first.clone(), 1.0, first.interval());
        for next in figures {
            (total, count, reach) = (total.plus(next), count + 1.0, (reach.0.min(next.low), reach.1.max(next.high)));
        }
        let mean = if count == 1.0 { total } else { total.binary(Binary::FloatDivide, &Figure::given(count)) };
        // Rounding must not take a mean outside its parts, as from 100% to a little more.
        let (low, high) = (mean.low.max(reach.0), mean.high.min(reach.1));
        Figure { low, high, unit: first.unit, ..mean }.tidied()
    }

    /// With its value inside its interval.
    fn tidied(self) -> Figure {
        if self.is_missing() { self } else { Figure { value: self.value.max(self.low).min(self.high), ..self } }
    }

    /// Whether it is known to have no value, as against having none at a guess.
    pub(crate) fn is_surely_missing(&self) -> bool {
        self.is_missing() && matches!(self.basis, Basis::Given | Basis::Exact)
    }

    fn sampled(&self) -> Option<&Sampled> {
        match &self.basis {
            Basis::Simulated(sampled) => Some(sampled),
            _ => None,
        }
    }

    fn interval(&self) -> Interval {
        (self.low, self.high)
    }

    fn core(&self) -> Interval {
        self.sampled().map_or(self.interval(), |sampled| sampled.core)
    }

    fn replicate(&self, batch: usize) -> f64 {
        self.sampled().map_or(self.value, |sampled| sampled.replicates[batch])
    }

    /// How far a number with no interval may be from what it is on paper, as `100 * 57%` is from 57.
    fn rounding(&self) -> f64 {
        if self.low == self.high && !decimal::is_short(self.value) { SNAP * self.value.abs() } else { 0.0 }
    }

    pub(crate) fn is_tight(&self) -> bool {
        matches!(self.basis, Basis::Given | Basis::Exact) && self.high - self.low <= TIGHT * self.value.abs().max(1.0)
    }

    /// The number with the fewest digits that an exact figure cannot be told from, since 0.25 is likelier than
    /// 0.25000000000000006.
    pub(crate) fn simplest(&self) -> f64 {
        if !self.is_tight() {
            return self.value;
        }
        let rounded = (0..17).filter_map(|digits| format!("{:.digits$e}", self.value).parse().ok());
        [0.0].into_iter().chain(rounded).find(|it| (self.low..=self.high).contains(it)).unwrap_or(self.value)
    }

    /// A result with no value, such as the root of a negative number, is missing.
    pub(crate) fn unary(&self, op: Unary) -> Figure {
        let apply = |number: f64| unary(op, number);
        let over = |(low, high): Interval| {
            let ends = [apply(low), apply(high)];
            match op {
                Unary::Negate | Unary::FloatNegate => (-high, -low),
                Unary::Abs | Unary::FloatAbs => (low.max(-high).max(0.0), high.max(-low)),
                Unary::ToFloat => (low, high),
                Unary::Sqrt if low < 0.0 => (0.0, high.max(0.0).sqrt()),
                Unary::ToInt(_) => hull(&ends),
                _ => outward(hull(&ends)),
            }
        };
        let is_rounding = matches!(op, Unary::ToInt(_));
        let keeps_unit = !is_rounding && !matches!(op, Unary::Sqrt | Unary::Exp | Unary::Ln);
        let unit = match (op, self.unit) {
            (Unary::FloatNegate, Unit::Share) => Unit::Points,
            _ if keeps_unit => self.unit,
            _ => Unit::Plain,
        };
        if is_rounding && self.is_tight() {
            let value = apply(self.simplest());
            return Figure { value, low: value, high: value, unit, basis: self.basis.clone() };
        }
        let (low, high) = over(self.interval());
        let is_guess = apply(self.value).is_nan() && !self.is_surely_missing();
        let basis = self.sampled().map_or(if is_guess { Basis::Open } else { self.basis.clone() }, |sampled| {
            // Steps have no slope for the jackknife to find, so all of their doubt goes into the core.
            let (core, replicates) = match is_rounding {
                true => ((low, high), [apply(self.value); BATCHES]),
                false => (over(sampled.core), sampled.replicates.map(apply)),
            };
            Basis::Simulated(Arc::new(Sampled { core, replicates, ..*sampled }))
        });
        Figure { value: apply(self.value), low, high, unit, basis }
    }

    pub(crate) fn binary(&self, op: Binary, other: &Figure) -> Figure {
        let is_stepped = matches!(op, Binary::FloorDivide | Binary::Mod | Binary::FloatMod);
        if is_stepped && self.is_tight() && other.is_tight() {
            return Figure::exact(binary(op, self.simplest(), other.simplest()), 0.0, Unit::Plain);
        }
        let value = binary(op, self.value, other.value);
        let (mut low, mut high) = over(op, self.interval(), other.interval());
        let basis = match (self.sampled(), other.sampled(), &self.basis, &other.basis) {
            (None, None, ..) if value.is_nan() && !self.is_surely_missing() && !other.is_surely_missing() => {
                Basis::Open
            }
            (None, None, Basis::Given, Basis::Given) => Basis::Given,
            (None, None, Basis::Open, _) | (None, None, _, Basis::Open) => Basis::Open,
            (None, None, ..) => Basis::Exact,
            (mine, theirs, ..) => {
                let both = || mine.into_iter().chain(theirs);
                let battles = both().map(|sampled| sampled.battles).min().unwrap_or(0);
                let confidence = both().next().map_or(Confidence::USUAL, |sampled| sampled.confidence);
                // A corner or a step within reach makes the replicates' spread no guide.
                let is_corner = matches!(op.on_floats(), Binary::FloatMin | Binary::FloatMax)
                    && self.low < other.high
                    && other.low < self.high;
                let sampled = if is_stepped || is_corner {
                    Sampled { battles, confidence, core: (low, high), replicates: [value; BATCHES] }
                } else {
                    let replicates = std::array::from_fn(|at| binary(op, self.replicate(at), other.replicate(at)));
                    Sampled { battles, confidence, core: over(op, self.core(), other.core()), replicates }
                };
                if both().count() == 2 {
                    let (from, to) = sampled.interval();
                    (low, high) = (low.max(from), high.min(to));
                }
                Basis::Simulated(Arc::new(sampled))
            }
        };
        Figure { value, low, high, unit: unit_of(op, self, other), basis }.tidied()
    }

    pub(crate) fn compare(&self, comparison: Comparison, other: &Figure) -> Answer {
        if self.is_missing() || other.is_missing() {
            let (is_true, is_clear) =
                (comparison == Comparison::NotEqual, self.is_surely_missing() || other.is_surely_missing());
            return Answer { is_true, is_clear, to_flip: 1.0, to_clear: if is_clear { 0.0 } else { 1.0 } };
        }
        let (low, high) = match self.sampled().and(other.sampled()) {
            Some(_) => self.minus(other).interval(),
            None => (self.low - other.high, self.high - other.low),
        };
        let rounding = self.rounding() + other.rounding();
        let (low, high, gap) = (low - rounding, high + rounding, self.value - other.value);
        // Two tiny figures may differ many times over within their error, which does not make them equal.
        let is_blurred = |it: &Figure| it.low > 0.0 && it.high - it.low > TIGHT * it.value;
        let is_level = low <= 0.0 && 0.0 <= high && [self, other].iter().all(|it| it.is_tight() && !is_blurred(it));
        let is_true = comparison.holds(if is_level { 0.0 } else { gap }, 0.0);
        let is_clear = is_level
            || [low, high, 0f64.clamp(low.min(high), high.max(low))]
                .iter()
                .all(|it| comparison.holds(*it, 0.0) == is_true);
        // Probabilities are compared by their log odds, which keep a slope where they themselves are all but 0 or 1.
        let is_share = |figure: &Figure| figure.unit == Unit::Share;
        let distance = match is_share(self) || is_share(other) {
            true if [self, other].iter().all(|it| (0.0..=1.0).contains(&it.value)) => {
                (log_odds(self.value) - log_odds(other.value)).abs() / 4.0
            }
            _ if self.unit != Unit::Plain || other.unit != Unit::Plain => gap.abs(),
            _ => gap.abs() / (other.value.abs().min(self.value.abs()) + other.value.abs().max(1e-9)).max(1e-9),
        };
        let doubt = if is_level { 0.0 } else { ((high - low) / 2.0).min(1.0) };
        let to_clear = if is_clear { 0.0 } else { (doubt - gap.abs()).max(1e-9) };
        Answer { is_true, is_clear, to_flip: distance + if self.is_exact() { 0.0 } else { doubt } + 1e-15, to_clear }
    }
}

impl Sampled {
    pub fn interval(&self) -> Interval {
        let mean = self.replicates.iter().sum::<f64>() / BATCHES as f64;
        let spread: f64 = self.replicates.iter().map(|replicate| (replicate - mean).powi(2)).sum();
        let half = self.confidence.student * (spread * (BATCHES - 1) as f64 / BATCHES as f64).sqrt();
        if half.is_nan() { ANYTHING } else { (self.core.0 - half, self.core.1 + half) }
    }
}

fn log_odds(share: f64) -> f64 {
    // Below a millionth the slope goes on, but gently, so that one hopeless matchup does not drown out the rest.
    let log =
        |share: f64| if share >= 1e-6 { share.ln() } else { 1e-6f64.ln() + (share.max(1e-300) / 1e-6).ln() / 200.0 };
    log(share) - log(1.0 - share)
}

fn unit_of(op: Binary, a: &Figure, b: &Figure) -> Unit {
    let is_given = |figure: &Figure| matches!(figure.basis, Basis::Given);
    let measured = if is_given(a) { b.unit } else { a.unit };
    match op.on_floats() {
        Binary::FloatSubtract if a.unit == Unit::Share && (b.unit != Unit::Plain || is_given(b)) => Unit::Points,
        Binary::FloatAdd | Binary::FloatSubtract | Binary::FloatMin | Binary::FloatMax
            if a.unit == b.unit || is_given(a) || is_given(b) =>
        {
            measured
        }
        Binary::FloatDivide if is_given(b) && b.value >= 1.0 => a.unit,
        Binary::FloatMultiply if [a, b].iter().any(|it| is_given(it) && it.value.abs() <= 1.0) => measured,
        Binary::FloatMultiply if a.unit == Unit::Share && b.unit == Unit::Share => Unit::Share,
        _ => Unit::Plain,
    }
}

fn unary(op: Unary, number: f64) -> f64 {
    match op {
        Unary::Negate => -number,
        Unary::Abs => number.abs(),
        Unary::ToFloat => number,
        Unary::ToInt(_) => op.apply(word(number)).map_or(f64::NAN, |whole| whole as f64),
        _ => op.apply(word(number)).map_or(f64::NAN, float),
    }
}

fn binary(op: Binary, a: f64, b: f64) -> f64 {
    let result = match op.on_floats() {
        // A measured number is no decimal, and mending a sum could take it out of its interval.
        Binary::FloatAdd => Some(a + b).filter(|sum| sum.is_finite()),
        Binary::FloatSubtract => Some(a - b).filter(|sum| sum.is_finite()),
        op => op.apply(word(a), word(b)).filter(|_| !a.is_nan() && !b.is_nan()).map(float),
    };
    result.map_or(f64::NAN, |result| if op == Binary::FloorDivide { result.floor() } else { result })
}

/// All that an operation can give for numbers in these intervals.
fn over(op: Binary, a: Interval, b: Interval) -> Interval {
    let corners = || hull(&[binary(op, a.0, b.0), binary(op, a.0, b.1), binary(op, a.1, b.0), binary(op, a.1, b.1)]);
    let holds_zero = |(low, high): Interval| low <= 0.0 && 0.0 <= high;
    let is_endless = [a.0, a.1, b.0, b.1].iter().any(|end| end.is_infinite());
    match op.on_floats() {
        // A figure that has no bound on one side keeps its bound on the other.
        Binary::FloatAdd if is_endless => outward((a.0 + b.0, a.1 + b.1)),
        Binary::FloatSubtract if is_endless => outward((a.0 - b.1, a.1 - b.0)),
        Binary::FloatMin => (a.0.min(b.0), a.1.min(b.1)),
        Binary::FloatMax => (a.0.max(b.0), a.1.max(b.1)),
        Binary::FloatDivide | Binary::FloatMod if holds_zero(b) => ANYTHING,
        Binary::FloatDivide if op == Binary::FloorDivide => corners(),
        Binary::FloatMod => match over(Binary::FloorDivide, a, b) {
            (least, most) if least == most => outward(corners()),
            _ => (b.0.min(0.0), b.1.max(0.0)),
        },
        Binary::FloatPow if a.0 < 0.0 && b.0 != b.1 || holds_zero(a) && b.0 < 0.0 => ANYTHING,
        Binary::FloatPow if holds_zero(a) => outward((corners().0.min(0.0), corners().1)),
        // What is not 0 must not become 0 by underflowing.
        Binary::FloatMultiply | Binary::FloatDivide | Binary::FloatPow
            if !holds_zero(a) && !holds_zero(b) && holds_zero(corners()) && corners() != ANYTHING =>
        {
            let ((low, high), least) = (outward(corners()), f64::from_bits(1));
            let is_positive = if op.on_floats() == Binary::FloatPow { a.0 > 0.0 } else { (a.0 > 0.0) == (b.0 > 0.0) };
            match is_positive {
                true => (least, high.max(f64::MIN_POSITIVE)),
                false if op.on_floats() == Binary::FloatPow => {
                    (low.min(-f64::MIN_POSITIVE), high.max(f64::MIN_POSITIVE))
                }
                false => (low.min(-f64::MIN_POSITIVE), -least),
            }
        }
        _ if a.0 == a.1 && b.0 == b.1 && corners().0.fract() == 0.0 => corners(),
        _ => outward(corners()),
    }
}

fn hull(numbers: &[f64]) -> Interval {
    if numbers.iter().any(|number| number.is_nan()) {
        return ANYTHING;
    }
    numbers.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| (low.min(*it), high.max(*it)))
}

/// Allows for the rounding of one operation. A 0 stays as it is.
fn outward((low, high): Interval) -> Interval {
    (low - low.abs() * f64::EPSILON, high + high.abs() * f64::EPSILON)
}

impl Serialize for Figure {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.serialize_into(&mut map)?;
        map.end()
    }
}

impl Figure {
    pub(crate) fn serialize_into<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry("value", &self.value)?;
        map.serialize_entry("low", &self.low)?;
        map.serialize_entry("high", &self.high)?;
        let solved = if self.is_missing() || self.error().is_finite() { "exact" } else { "unbounded" };
        map.serialize_entry("method", if self.is_exact() { solved } else { "simulated" })?;
        self.battles().map_or(Ok(()), |battles| map.serialize_entry("battles", &battles))
    }
}
