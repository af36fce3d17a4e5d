//! Runs ops for one state, and finds out on the way how far that state could move without anything going differently.
//! This is concolic execution, with an interval for each variable as the path condition.
//!
//! Each value remembers whether it is some variable of the state plus a constant. Take `hp = 500`: after `hp -= 9` the
//! value 491 is still "hp, moved". The test `hp <= 0` then fails, and would for any start down to 10, so hp has a
//! margin of 490 downward. Anything less simple, such as `hp * 2`, pins the variable to its value.
//!
//! A draw's value is treated the same way, so `roll(0, 1000) > 200` is run twice and not 1,001 times.

use tiltyard_lang::math::{Binary, Comparison, Word, float};

use crate::keyed::Key;
use crate::routine::{BlockId, Exit, Op, Register, Slot, Test};
use crate::solve::basics::{Solved, Stop};

/// Which variable of the state a value moves with.
pub type Origin = u8;
pub const FIXED: Origin = 255;
pub const DRAWN: Origin = 254;

/// How far a variable may move down and up. The margins of all the variables are the path condition.
#[derive(Clone, Copy, PartialEq)]
pub struct Margin {
    pub down: u64,
    pub up: u64,
}

impl Margin {
    pub const NONE: Margin = Margin { down: 0, up: 0 };

    /// The least and the greatest that a variable with this value may be.
    pub fn ends(self, value: Word) -> (Word, Word) {
        (value.wrapping_sub(self.down as Word), value.wrapping_add(self.up as Word))
    }

    fn around(value: Word, low: Word, high: Word) -> Margin {
        Margin { down: value.abs_diff(low), up: high.abs_diff(value) }
    }
}

/// A symbolic value: a number, and the variable that it moves with.
#[derive(Clone, Copy)]
pub struct Term {
    pub value: Word,
    pub origin: Origin,
}

impl Term {
    pub fn fixed(value: Word) -> Term {
        Term { value, origin: FIXED }
    }
}

pub struct SymbolicExecutor {
    values: Vec<Word>,
    origins: Vec<Origin>,
    pub margins: Box<[Margin; 256]>,
    /// What the ops have put on tracks since this was last emptied: the track and key, whether it adds, and the amount.
    pub tracked: Vec<(Key, bool, f64)>,
}

impl SymbolicExecutor {
    pub fn new(registers: usize) -> SymbolicExecutor {
        SymbolicExecutor {
            values: vec![0; registers],
            origins: vec![FIXED; registers],
            margins: Box::new([Margin::NONE; 256]),
            tracked: Vec::new(),
        }
    }

    /// A state's values, each free to move. A state with more variables than there are origins has the rest pinned.
    pub fn free(&mut self, state: &[Word]) -> Vec<Term> {
        let terms = state.iter().enumerate().map(|(position, &value)| {
            if position >= DRAWN as usize {
                return Term::fixed(value);
            }
            self.margins[position] = Margin::around(value, Word::MIN, Word::MAX);
            Term { value, origin: position as Origin }
        });
        terms.collect()
    }

    #[inline]
    pub fn set(&mut self, register: Register, term: Term) {
        (self.values[register as usize], self.origins[register as usize]) = (term.value, term.origin);
    }

    #[inline]
    pub fn term(&self, slot: Slot) -> Term {
        let Slot::Register(register) = slot else { return Term::fixed(slot.constant().unwrap_or(0)) };
        let (value, origin) = (self.values[register as usize], self.origins[register as usize]);
        Term { value, origin: if self.margins[origin as usize] == Margin::NONE { FIXED } else { origin } }
    }

    /// A slot's value, which from now on must be exactly that.
    #[inline]
    pub fn pinned(&mut self, slot: Slot) -> Word {
        let term = self.term(slot);
        self.pin(term)
    }

    #[inline]
    fn pin(&mut self, term: Term) -> Word {
        self.margins[term.origin as usize] = Margin::NONE;
        term.value
    }

    /// A draw's value that is still needed is pinned, since the next draw takes its place.
    #[inline]
    pub fn without_draw(&mut self, register: Register) -> Term {
        let term = self.term(Slot::Register(register));
        if term.origin == DRAWN { Term::fixed(self.pin(term)) } else { term }
    }

    /// The block that an exit leads to, unless the battle ends there.
    #[inline]
    pub fn way_on(&mut self, exit: &Exit) -> Option<BlockId> {
        match *exit {
            Exit::Jump(next) => Some(next),
            Exit::Branch { test, yes, no } => Some(if self.holds(test) { yes } else { no }),
            Exit::Return(_) | Exit::Never => None,
        }
    }

    fn confine(&mut self, term: Term, low: Word, high: Word) {
        let (margin, allowed) = (&mut self.margins[term.origin as usize], Margin::around(term.value, low, high));
        *margin = Margin { down: margin.down.min(allowed.down), up: margin.up.min(allowed.up) };
    }

    #[inline]
    fn holds(&mut self, test: Test) -> bool {
        let (a, b) = (self.term(test.a), self.term(test.b));
        self.compare(a, test.comparison, b)
    }

    fn compare(&mut self, a: Term, comparison: Comparison, b: Term) -> bool {
        if a.origin != b.origin {
            // Where both can move, a draw is left free before a variable is.
            let is_swapped = a.origin == FIXED || b.origin == DRAWN;
            let (free, comparison, bound) =
                if is_swapped { (b, comparison.mirrored(), self.pin(a)) } else { (a, comparison, self.pin(b)) };
            let (below, at, above) = (comparison.holds(-1, 0), comparison.holds(0, 0), comparison.holds(1, 0));
            match free.value.cmp(&bound) {
                std::cmp::Ordering::Less => self.confine(free, Word::MIN, bound - Word::from(below != at)),
                std::cmp::Ordering::Greater => self.confine(free, bound + Word::from(above != at), Word::MAX),
                std::cmp::Ordering::Equal => self.confine(
                    free,
                    if below == at { Word::MIN } else { bound },
                    if above == at { Word::MAX } else { bound },
                ),
            }
        }
        comparison.holds(a.value, b.value)
    }

    fn binary(&mut self, op: Binary, a: Term, b: Term) -> Solved<Term> {
        let value = op.apply(a.value, b.value).ok_or(Stop::Fails)?;
        let (free, pinned) = match op {
            _ if a.origin == FIXED && b.origin == FIXED => return Ok(Term::fixed(value)),
            Binary::Min | Binary::Max => {
                return Ok(if self.compare(a, Comparison::AtMost, b) == (op == Binary::Min) { a } else { b });
            }
            Binary::Compare(comparison) => return Ok(Term::fixed(self.compare(a, comparison, b).into())),
            Binary::Subtract if a.origin == b.origin => return Ok(Term::fixed(value)),
            // A variable's origin is below a draw's, and stays free before it.
            Binary::Add if b.origin < a.origin => (b, a),
            Binary::Add | Binary::Subtract => (a, b),
            _ => (Term::fixed(self.pin(a)), b),
        };
        self.pin(pinned);
        let result = Term { value, origin: free.origin };
        self.confine(result, Word::MIN, Word::MAX);
        Ok(result)
    }

    /// Runs an op that is not a draw.
    #[inline]
    pub fn run(&mut self, op: &Op) -> Solved<()> {
        let (to, term) = match *op {
            Op::Move { to, from } => (to, self.term(from)),
            Op::Unary { op, to, a, .. } => (to, Term::fixed(op.apply(self.pinned(a)).ok_or(Stop::Fails)?)),
            Op::Binary { op, to, a, b, .. } => (to, self.binary(op, self.term(a), self.term(b))?),
            Op::Select { to, test, yes, no } => {
                let chosen = if self.holds(test) { yes } else { no };
                (to, self.term(chosen))
            }
            Op::Load { to, index, ref from } => {
                let chosen = from[self.pinned(index) as usize];
                (to, self.term(chosen))
            }
            Op::Fetch { to, index, ref from } => (to, Term::fixed(from[self.pinned(index) as usize])),
            Op::Store { ref into, index, value } => (into[self.pinned(index) as usize], self.term(value)),
            Op::Require { test, .. } => return if self.holds(test) { Ok(()) } else { Err(Stop::Fails) },
            Op::Track { track, key, adds, value, .. } => {
                let (key, amount) = (self.pinned(key), float(self.pinned(value)));
                self.tracked.push(((track, key), adds, amount));
                return Ok(());
            }
            // The only one that is left for the solver is that it imagines.
            Op::Mode { to, .. } => (to, Term::fixed(1)),
            Op::Draw { .. } | Op::Weighted { .. } | Op::Pause { .. } => unreachable!("the walk makes the forks"),
            Op::Alias { .. } | Op::Steps { .. } | Op::Log { .. } => unreachable!("the solver's routine has none"),
        };
        self.set(to, term);
        Ok(())
    }
}
