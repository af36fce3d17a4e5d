//! What is known of each register at one point of a routine, and what an op or a test adds to that.

use tiltyard_lang::decimal::SNAP;
use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison, Unary, Word, float};

use super::interval::Interval;
use crate::routine::{Op, Slot, Test};

/// The numbers that a register can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    /// Holds them all.
    pub proved: Interval,
    /// The same, but where that has no end, as far as two turns of each loop take it. Gold that a loop adds to has no
    /// limit, but the drop of a million in it still shows here.
    pub shown: Interval,
}

/// A register has no type, so both readings of its word are kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Known {
    pub int: Extent,
    pub float: Extent,
    /// A bit for each of the words from 0 to 6 that it can be, and the last bit for all others. A battle that returns
    /// only `win` and `draw` cannot be lost, though `loss` lies between them.
    pub words: u8,
}

pub const OTHER_WORDS: u8 = 1 << 7;

/// Which end of its range a draw is made to give.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Least,
    Greatest,
}

pub struct Facts {
    registers: Vec<Known>,
    /// No int is larger than this.
    pub largest_int: f64,
}

impl Extent {
    pub const ALL: Extent = Extent { proved: Interval::ALL, shown: Interval::ZERO };

    pub fn of(proved: Interval) -> Extent {
        Extent::new(proved, Interval::ZERO)
    }

    pub fn new(proved: Interval, shown: Interval) -> Extent {
        let end = |proved: f64, shown: f64| [proved, shown].into_iter().find(|end| end.is_finite()).unwrap_or(0.0);
        let (low, high) = (end(proved.low, shown.low), end(proved.high, shown.high));
        let shown =
            if proved.low.is_finite() { Interval::new(low, high.max(low)) } else { Interval::new(low.min(high), high) };
        Extent { proved, shown }
    }

    pub fn join(self, other: Extent) -> Extent {
        Extent { proved: self.proved.join(other.proved), shown: self.shown.join(other.shown) }
    }

    fn with(self, other: Extent, op: impl Fn(Interval, Interval) -> Interval) -> Extent {
        Extent::new(op(self.proved, other.proved), op(self.shown, other.shown))
    }

    /// Its numbers that can be in this order to one of `other`. Two that are `step` apart are surely not equal.
    fn such_that(self, comparison: Comparison, other: Interval, step: f64) -> Option<Extent> {
        let Interval { low, high } = self.proved;
        let allowed = match comparison {
            Comparison::Equal => other,
            Comparison::Less => Interval::new(low, other.high - step),
            Comparison::AtMost => Interval::new(low, other.high),
            Comparison::Greater => Interval::new(other.low + step, high),
            Comparison::AtLeast => Interval::new(other.low, high),
            Comparison::NotEqual if other == Interval::only(low) => Interval::new(low + step, high),
            Comparison::NotEqual if other == Interval::only(high) => Interval::new(low, high - step),
            Comparison::NotEqual => self.proved,
        };
        Some(Extent::new(self.proved.meet(allowed)?, self.shown))
    }
}

impl Known {
    pub const ANY: Known = Known { int: Extent::ALL, float: Extent::ALL, words: u8::MAX };

    fn constant(word: Word) -> Known {
        let as_float = Some(float(word)).filter(|number| number.is_finite());
        Known {
            int: Extent::of(Interval::only(word as f64).of_ints()),
            float: as_float.map_or(Extent::ALL, |number| Extent::of(Interval::only(number))),
            words: if (0..7).contains(&word) { 1 << word } else { OTHER_WORDS },
        }
    }

    fn of_float(float: Extent) -> Known {
        Known { float, ..Known::ANY }
    }

    pub fn join(self, other: Known) -> Known {
        Known { int: self.int.join(other.int), float: self.float.join(other.float), words: self.words | other.words }
    }

    fn number(self, is_float: bool) -> Extent {
        if is_float { self.float } else { self.int }
    }
}

impl Facts {
    pub fn new(registers: usize, largest_int: f64) -> Facts {
        Facts { registers: vec![Known::ANY; registers], largest_int }
    }

    pub fn of(&self, slot: Slot) -> Known {
        match slot {
            Slot::Register(register) => self.registers[register as usize],
            Slot::Constant(word) => Known::constant(word),
        }
    }

    pub fn set(&mut self, slot: Slot, known: Known) {
        if let Slot::Register(register) = slot {
            self.registers[register as usize] = known;
        }
    }

    fn of_int(&self, Extent { proved, shown }: Extent) -> Known {
        let (proved, most) = (proved.of_ints(), self.largest_int);
        let proved = Interval::new(proved.low.clamp(-most, most), proved.high.clamp(-most, most));
        Known { int: Extent::new(proved, shown), ..Known::ANY }
    }

    /// A test's two sides where it holds, if it can.
    pub fn sides(&self, Test { comparison, a, b }: Test, on_floats: bool) -> Option<[Known; 2]> {
        let narrowed = |known: Known, comparison: Comparison, other: Known| {
            if !on_floats {
                return Some(Known { int: known.int.such_that(comparison, other.int.proved, 1.0)?, ..known });
            }
            let Interval { low, high } = other.float.proved;
            let equals = Interval::new(low - 2.0 * SNAP * low.abs(), high + 2.0 * SNAP * high.abs());
            Some(Known { float: known.float.such_that(comparison, equals, 0.0)?, ..known })
        };
        let first = narrowed(self.of(a), comparison, self.of(b))?;
        Some([first, narrowed(self.of(b), comparison.mirrored(), first)?])
    }

    /// The items of a list that an index can reach.
    fn reached<'l, T>(&self, index: Slot, list: &'l [T]) -> &'l [T] {
        let within = self.of(index).int.proved.meet(Interval::new(0.0, list.len() as f64 - 1.0));
        within.map_or(list, |within| &list[within.low as usize..=within.high as usize])
    }

    /// `repeats` is how often the op is run in a row, and `end` is what a draw is made to give.
    pub fn run(&mut self, op: &Op, repeats: f64, end: Option<End>) {
        let any_of = |all: &mut dyn Iterator<Item = Known>| all.reduce(Known::join).unwrap_or(Known::ANY);
        let known = match *op {
            Op::Move { from, .. } => self.of(from),
            Op::Unary { op, a, .. } => {
                let a = self.of(a).number(!matches!(op, Unary::Negate | Unary::Abs | Unary::ToFloat));
                let result = a.with(a, |a, _| a.unary(op));
                match op {
                    Unary::Negate | Unary::Abs | Unary::ToInt(_) => self.of_int(result),
                    _ => Known::of_float(result),
                }
            }
            Op::Binary { op, to, a, b, .. } => self.binary(op, [a, b], Slot::Register(to), repeats),
            Op::Select { test, yes, no, .. } => {
                let chosen = [(test, yes), (test.negated(), no)].into_iter();
                any_of(&mut chosen.filter(|(test, _)| self.sides(*test, false).is_some()).map(|(_, it)| self.of(it)))
            }
            Op::Load { index, ref from, .. } => any_of(&mut self.reached(index, from).iter().map(|it| self.of(*it))),
            Op::Fetch { index, ref from, .. } => {
                any_of(&mut self.reached(index, from).iter().copied().map(Known::constant))
            }
            Op::Store { ref into, index, value } => {
                let (reached, value) = (self.reached(index, into), self.of(value));
                for slot in reached.iter().copied().map(Slot::Register) {
                    self.set(slot, if reached.len() == 1 { value } else { self.of(slot).join(value) });
                }
                return;
            }
            Op::Draw { draw, a, b, .. } => self.drawn(draw, self.of(a), self.of(b), end),
            Op::Weighted { ref weights, .. } => self.of_int(Extent::of(Interval::new(0.0, weights.len() as f64 - 1.0))),
            Op::Require { test, .. } => {
                let sides = self.sides(test, false).into_iter().flatten();
                return [test.a, test.b].into_iter().zip(sides).for_each(|(slot, known)| self.set(slot, known));
            }
            Op::Mode { .. } | Op::Pause { .. } => Known::ANY,
            Op::Alias { .. } | Op::Steps { .. } | Op::Log { .. } | Op::Track { .. } => Known::ANY,
        };
        op.target().into_iter().for_each(|to| self.set(Slot::Register(to), known));
    }

    fn binary(&self, op: Binary, operands: [Slot; 2], to: Slot, repeats: f64) -> Known {
        let on_floats = op == op.on_floats();
        if let Binary::Compare(comparison) | Binary::FloatCompare(comparison) = op {
            let test = Test::new(operands[0], comparison, operands[1]);
            let answers = [(test.negated(), 0), (test, 1)].into_iter();
            let possible = answers.filter(|(test, _)| self.sides(*test, on_floats).is_some());
            return possible.map(|(_, answer)| Known::constant(answer)).reduce(Known::join).unwrap_or(Known::ANY);
        }
        let is_running_sum =
            operands.contains(&to) && matches!(op.on_floats(), Binary::FloatAdd | Binary::FloatSubtract);
        let [a, b] = operands.map(|slot| {
            let extent = self.of(slot).number(on_floats);
            if is_running_sum && slot != to { Extent { shown: extent.shown.times(repeats), ..extent } } else { extent }
        });
        let result = a.with(b, |a, b| a.binary(op, b));
        if on_floats { Known::of_float(result) } else { self.of_int(result) }
    }

    fn drawn(&self, draw: Draw, a: Known, b: Known, end: Option<End>) -> Known {
        let (least, greatest) = match draw {
            Draw::Uniform => return Known::of_float(a.float.join(b.float)),
            Draw::Chance => {
                let Interval { low, high } = a.float.proved;
                let is_surely_possible =
                    |end: &End| if *end == End::Least { high < 1.0 - 2.0 * SNAP } else { low > 0.0 };
                let [no, yes] = [0, 1].map(Known::constant);
                return match end.filter(is_surely_possible) {
                    Some(End::Greatest) => yes,
                    _ if low >= 1.0 => yes,
                    Some(End::Least) => no,
                    _ if high <= 0.0 => no,
                    None => no.join(yes),
                };
            }
            Draw::Roll => (a.int, b.int),
            Draw::Dice => (a.int, a.int.with(b.int, |count, sides| count.binary(Binary::Multiply, sides))),
            Draw::Pick => {
                (Known::constant(0).int, a.int.with(a.int, |count, _| count.binary(Binary::Add, Interval::only(-1.0))))
            }
        };
        self.of_int(match end {
            Some(End::Least) => least,
            Some(End::Greatest) => greatest,
            None => least.with(greatest, |least, greatest| Interval::new(least.low, greatest.high.max(least.low))),
        })
    }
}
