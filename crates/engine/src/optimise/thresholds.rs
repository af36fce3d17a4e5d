//! Turns `hp / 400 < 50%` into `hp < 200`.
//!
//! The solver and the folds must pin a variable to multiply or divide it, but not to compare it with a constant.
//! A value that only rises, or only falls, with one whole number passes a constant at just one point, which is found
//! by running the very same arithmetic. So the answer is the same to the last bit.

use rustc_hash::FxHashMap;
use tiltyard_lang::decimal::CANCELLED;
use tiltyard_lang::math::{Binary, Comparison, Unary, Word, float};

use super::range::Range;
use crate::routine::{Op, Register, Slot, Test};

const MOST_STEPS: usize = 8;

#[derive(Clone, Copy)]
enum Step {
    Unary(Unary),
    /// With this constant on its right, or on its left.
    Right(Binary, Word),
    Left(Binary, Word),
}

/// How a register follows from a whole number.
#[derive(Clone)]
struct Slope {
    source: Register,
    since: usize,
    steps: Vec<Step>,
}

/// What is known part way through a block.
#[derive(Default)]
pub struct Slopes {
    known: FxHashMap<Register, Slope>,
    written: FxHashMap<Register, usize>,
    now: usize,
}

impl Step {
    fn apply(self, value: Word) -> Option<Word> {
        match self {
            Step::Unary(op) => op.apply(value),
            Step::Right(op, constant) => op.apply(value, constant),
            Step::Left(op, constant) => op.apply(constant, value),
        }
    }

    fn is_float_sum(self) -> bool {
        use Binary::{FloatAdd, FloatSubtract};
        matches!(self, Step::Right(FloatAdd | FloatSubtract, _) | Step::Left(FloatAdd | FloatSubtract, _))
    }

    /// The register that an op rises or falls with, and whether that is a whole number.
    fn of(op: &Op) -> Option<(Register, Step, bool)> {
        use Binary::*;
        let (register, step) = match *op {
            Op::Unary { op, a: Slot::Register(a), .. } => (a, Step::Unary(op)),
            Op::Binary { op, a: Slot::Register(a), b: Slot::Constant(b), .. } => (a, Step::Right(op, b)),
            Op::Binary { op, a: Slot::Constant(a), b: Slot::Register(b), .. } => (b, Step::Left(op, a)),
            _ => return None,
        };
        let is_whole = match step {
            Step::Unary(Unary::Negate | Unary::ToFloat) | Step::Right(FloorDivide, _) => true,
            Step::Unary(Unary::FloatNegate | Unary::ToInt(_)) | Step::Right(FloatDivide, _) => false,
            Step::Right(op, _) | Step::Left(op, _) if matches!(op, Add | Subtract | Multiply) => true,
            Step::Right(op, _) | Step::Left(op, _) if matches!(op, FloatAdd | FloatSubtract | FloatMultiply) => false,
            _ => return None,
        };
        Some((register, step, is_whole))
    }
}

impl Slope {
    fn at(&self, source: Word) -> Option<Word> {
        self.steps.iter().try_fold(source, |value, step| step.apply(value))
    }

    /// Whether its sums for `source` and the next number are well apart. Closer ones may be mended out of their order.
    fn is_steep_at(&self, source: Word) -> bool {
        let pairs = self.steps.iter().try_fold([source, source + 1], |[a, b], step| {
            let results = [step.apply(a)?, step.apply(b)?];
            let size = [a, results[0]].map(|it| float(it).abs()).into_iter().fold(0.0, f64::max);
            (!step.is_float_sum() || (float(a) - float(b)).abs() > 10.0 * CANCELLED * size).then_some(results)
        });
        pairs.is_some()
    }

    fn is_only_moved(&self) -> bool {
        self.steps
            .iter()
            .all(|step| matches!(step, Step::Right(Binary::Add | Binary::Subtract, _) | Step::Left(Binary::Add, _)))
    }

    /// The test of the source that says the same as `holds` does of this value.
    fn test(&self, range: Range, holds: impl Fn(Word) -> Option<Word>) -> Option<Test> {
        let holds = |source: Word| holds(self.at(source)?);
        let (mut low, mut high, at_first) = (range.low, range.high, holds(range.low)?);
        let source = Slot::Register(self.source);
        let while_alike = if holds(high)? == at_first {
            Test::new(source, Comparison::AtMost, Slot::Constant(high))
        } else {
            while low + 1 < high {
                let middle = low.midpoint(high);
                *if holds(middle)? == at_first { &mut low } else { &mut high } = middle;
            }
            self.is_steep_at(low).then(|| Test::new(source, Comparison::Less, Slot::Constant(high)))?
        };
        Some(if at_first == 1 { while_alike } else { while_alike.negated() })
    }
}

impl Slopes {
    fn of(&self, register: Register) -> Option<&Slope> {
        self.known.get(&register).filter(|slope| self.written.get(&slope.source).is_none_or(|at| *at < slope.since))
    }

    fn threshold(&self, op: Binary, a: Slot, b: Slot, ranges: &[Range]) -> Option<Test> {
        let (Binary::Compare(comparison) | Binary::FloatCompare(comparison)) = op else { return None };
        let ((Slot::Register(register), Slot::Constant(_)) | (Slot::Constant(_), Slot::Register(register))) = (a, b)
        else {
            return None;
        };
        let is_ordering = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let slope = self.of(register).filter(|slope| is_ordering && !slope.is_only_moved())?;
        let holds = |value: Word| op.apply(a.constant().unwrap_or(value), b.constant().unwrap_or(value));
        slope.test(ranges[slope.source as usize], holds)
    }

    pub fn rewrite_test(&self, test: &mut Test, ranges: &[Range]) {
        *test = self.threshold(Binary::Compare(test.comparison), test.a, test.b, ranges).unwrap_or(*test);
    }

    /// Takes the block's next op, given the ranges of all registers before it.
    pub fn rewrite(&mut self, op: &mut Op, ranges: &[Range]) {
        if let Op::Select { test, .. } = op {
            self.rewrite_test(test, ranges);
        } else if let Op::Binary { op, a, b, .. } = op
            && let Some(test) = self.threshold(*op, *a, *b, ranges)
        {
            (*op, *a, *b) = (Binary::Compare(test.comparison), test.a, test.b);
        }

        self.now += 1;
        let slope = Step::of(op).and_then(|(register, step, is_whole)| {
            let fresh = is_whole.then(|| Slope { source: register, since: self.now, steps: Vec::new() });
            let mut slope = self.of(register).filter(|slope| slope.steps.len() < MOST_STEPS).cloned().or(fresh)?;
            slope.steps.push(step);
            // What fails at neither end fails nowhere between them.
            let range = ranges[slope.source as usize];
            slope.at(range.low).and(slope.at(range.high)).map(|_| slope)
        });
        if let (Some(_), Op::Unary { site, .. } | Op::Binary { site, .. }) = (&slope, &mut *op) {
            *site = None;
        }
        // A source that stayed live past a draw would only add to the solver's states.
        if op.is_draw() {
            self.known.clear();
        }
        for &register in op.writes() {
            self.written.insert(register, self.now);
            self.known.remove(&register);
        }
        self.known.extend(op.target().zip(slope));
    }
}
