//! Finds the range of every live register at every block, and simplifies the routine by what that proves.
//!
//! Each pass runs through the blocks in order, with a guess at what comes back round each loop. While a guess is too
//! small it is widened, in ever bolder jumps. Once all are large enough, two more passes take back what the loops'
//! own tests rule out.

use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison, Word, word};

use super::liveness::Liveness;
use super::loops::Loops;
use super::range::{FAR, Range};
use super::sums::Sums;
use super::thresholds::Slopes;
use crate::routine::{BlockId, Exit, Op, Pause, Register, Routine, Slot, Test};

/// With more live registers than this, added up over all blocks, the search would cost more than it saves.
const MOST_LIVE: usize = 1_000_000;

/// The ranges of the live registers of a block, or `None` if no run gets there.
type State = Option<Vec<Range>>;

pub struct Ranges {
    at: Vec<State>,
    /// The same, but leaving out what comes back round a loop.
    entering: Vec<State>,
    is_solved: bool,
}

/// The ranges of all registers at one point.
struct Facts {
    ranges: Vec<Range>,
    is_solved: bool,
}

fn merge(state: &mut State, more: impl Iterator<Item = Range>) {
    match state {
        Some(ranges) => ranges.iter_mut().zip(more).for_each(|(range, more)| *range = range.join(more)),
        None => *state = Some(more.collect()),
    }
}

impl Ranges {
    pub fn of(routine: &Routine, live: &Liveness, is_solved: bool) -> Option<Ranges> {
        if live.total > MOST_LIVE {
            return None;
        }
        let (loops, landmarks) = (Loops::of(&routine.blocks), landmarks(routine));
        let mut ranges = Ranges { at: Vec::new(), entering: Vec::new(), is_solved };
        let mut guesses: Vec<State> = vec![None; routine.blocks.len()];
        let mut widenings = vec![0; routine.blocks.len()];
        for pass in 0..100 {
            let returning = ranges.pass(routine, live, &loops, &guesses);
            let mut is_settled = true;
            for head in loops.all.iter().map(|each| each.head) {
                let Some((old, back)) = ranges.at[head].as_ref().zip(returning[head].as_ref()) else { continue };
                if old.iter().zip(back).any(|(old, back)| old.join(*back) != *old) {
                    // Late in the search every loop is bold, so that a long line of loops cannot drag it out.
                    widenings[head] = (widenings[head] + 1).max(pass - 12);
                    let widened =
                        old.iter().zip(back).map(|(old, back)| widen(*old, *back, widenings[head], &landmarks));
                    (guesses[head], is_settled) = (Some(widened.collect()), false);
                }
            }
            if is_settled {
                if !loops.all.is_empty() {
                    let returning = ranges.pass(routine, live, &loops, &returning);
                    ranges.pass(routine, live, &loops, &returning);
                }
                return Some(ranges);
            }
        }
        None
    }

    /// Gives what comes back round each loop.
    fn pass(&mut self, routine: &Routine, live: &Liveness, loops: &Loops, guesses: &[State]) -> Vec<State> {
        let count = routine.blocks.len();
        let mut returning = vec![None; count];
        (self.at, self.entering) = (vec![None; count], vec![None; count]);
        self.at[0] = Some(vec![Range::ANY; live.at(0).len()]);
        let mut facts = Facts { ranges: vec![Range::ANY; routine.registers], is_solved: self.is_solved };
        for (id, block) in routine.blocks.iter().enumerate() {
            let Some(state) = &mut self.at[id] else { continue };
            if let Some(position) = loops.headed_by(id) {
                self.entering[id] = Some(state.clone());
                let guessed = state.iter_mut().zip(live.at(id)).zip(guesses[id].iter().flatten());
                let changed = guessed.filter(|((_, register), _)| loops.all[position].written.contains(register));
                changed.for_each(|((range, _), guess)| *range = range.join(*guess));
            }
            facts.load(live.at(id), state);
            block.ops.iter().for_each(|op| _ = facts.run(op));
            let mut send = |facts: &Facts, next: BlockId| {
                let state = if next > id { &mut self.at[next] } else { &mut returning[next] };
                merge(state, live.at(next).iter().map(|&register| facts.ranges[register as usize]));
            };
            match block.exit {
                Exit::Jump(next) => send(&facts, next),
                Exit::Branch { test, yes, no } => {
                    let before = [test.a, test.b].map(|slot| facts.of(slot));
                    for (test, next) in [(test, yes), (test.negated(), no)] {
                        if facts.assume(test).is_some() {
                            send(&facts, next);
                        }
                        facts.set(test.a, before[0]);
                        facts.set(test.b, before[1]);
                    }
                }
                Exit::Return(_) | Exit::Never => {}
            }
        }
        returning
    }

    pub fn at(&self, block: BlockId, register: Register, live: &Liveness) -> Range {
        range_in(&self.at[block], live.at(block), register)
    }

    /// A register's range as the loop that starts at `head` is entered.
    pub fn entering(&self, head: BlockId, register: Register, live: &Liveness) -> Range {
        range_in(&self.entering[head], live.at(head), register)
    }

    /// Visits each op that can be reached, with the ranges that slots have before it.
    pub fn each_op(&self, routine: &Routine, live: &Liveness, mut visit: impl FnMut(&Op, &dyn Fn(Slot) -> Range)) {
        let mut facts = Facts { ranges: vec![Range::ANY; routine.registers], is_solved: self.is_solved };
        for (id, block) in routine.blocks.iter().enumerate() {
            let Some(state) = &self.at[id] else { continue };
            facts.load(live.at(id), state);
            for op in &block.ops {
                visit(op, &|slot| facts.of(slot));
                facts.run(op);
            }
        }
    }

    /// Puts constants in place of registers, drops checks that cannot fail, and decides branches. Says whether it
    /// decided any.
    pub fn simplify(&self, routine: &mut Routine, live: &Liveness) -> bool {
        let mut facts = Facts { ranges: vec![Range::ANY; routine.registers], is_solved: self.is_solved };
        let mut decided_any = false;
        for (id, block) in routine.blocks.iter_mut().enumerate() {
            let Some(state) = &self.at[id] else { continue };
            facts.load(live.at(id), state);
            let (mut slopes, mut sums) = Default::default();
            block.ops.retain_mut(|op| facts.simplify(op, &mut slopes, &mut sums));
            block.exit.each_operand(|slot| facts.fold(slot));
            if let Exit::Branch { test, .. } = &mut block.exit {
                slopes.rewrite_test(test, &facts.ranges);
            }
            if let Exit::Branch { test, yes, no } = block.exit
                && let Some(holds) = facts.decides(test)
            {
                (block.exit, decided_any) = (Exit::Jump(if holds { yes } else { no }), true);
            }
            if let Exit::Branch { test, .. } = &mut block.exit {
                block.ops.extend(sums.rewrite(test, &mut routine.registers));
            }
        }
        decided_any
    }
}

fn range_in(state: &State, registers: &[Register], register: Register) -> Range {
    state.as_ref().zip(registers.binary_search(&register).ok()).map_or(Range::ANY, |(state, position)| state[position])
}

/// The constants at which a growing range is likely to stop, in ascending order.
fn landmarks(routine: &Routine) -> Vec<Word> {
    let mut landmarks = vec![0];
    for block in &routine.blocks {
        for op in &block.ops {
            if let Op::Binary { op: Binary::Min | Binary::Max, a, b, .. } = op {
                landmarks.extend([a, b].into_iter().filter_map(|slot| slot.constant()));
            }
        }
        if let Exit::Branch { test, .. } = block.exit {
            landmarks.extend([test.a, test.b].into_iter().filter_map(Slot::constant));
        }
    }
    landmarks.sort_unstable();
    landmarks.dedup();
    landmarks
}

fn widen(old: Range, back: Range, times: i32, landmarks: &[Word]) -> Range {
    let both = old.join(back);
    let landmarks = match times {
        ..=2 => return both,
        3..=6 => landmarks,
        7..=20 => &[],
        _ => return if both == old { old } else { Range::ANY },
    };
    let below = landmarks.iter().rev().chain(&[-FAR]).copied().find(|mark| *mark <= both.low).unwrap_or(Word::MIN);
    let above = landmarks.iter().chain(&[FAR]).copied().find(|mark| *mark >= both.high).unwrap_or(Word::MAX);
    both.stretched(
        if both.low < old.low { below } else { both.low },
        if both.high > old.high { above } else { both.high },
    )
}

impl Facts {
    fn load(&mut self, registers: &[Register], state: &[Range]) {
        registers.iter().zip(state).for_each(|(&register, range)| self.ranges[register as usize] = *range);
    }

    fn of(&self, slot: Slot) -> Range {
        match slot {
            Slot::Register(register) => self.ranges[register as usize],
            Slot::Constant(value) => Range::only(value),
        }
    }

    fn set(&mut self, slot: Slot, range: Range) {
        if let Slot::Register(register) = slot {
            self.ranges[register as usize] = range;
        }
    }

    fn decides(&self, test: Test) -> Option<bool> {
        let can = |test: Test| self.narrowed(test).is_some();
        (can(test) != can(test.negated())).then(|| can(test))
    }

    /// The ranges of a test's two sides where it holds, if it can.
    fn narrowed(&self, test: Test) -> Option<(Range, Range)> {
        let a = self.of(test.a).such_that(test.comparison, self.of(test.b))?;
        Some((a, self.of(test.b).such_that(test.comparison.mirrored(), a)?))
    }

    fn assume(&mut self, test: Test) -> Option<()> {
        let (a, b) = self.narrowed(test)?;
        self.set(test.a, a);
        self.set(test.b, b);
        Some(())
    }

    /// The part of a list that an index can reach.
    fn reached<'l, T>(&self, index: Slot, list: &'l [T]) -> &'l [T] {
        let range = self.of(index).within(0, list.len() as Word - 1);
        range.map_or(list, |range| &list[range.low as usize..=range.high as usize])
    }

    /// Takes in what an op does, and says whether it is sure not to fail.
    fn run(&mut self, op: &Op) -> bool {
        let any_of = |ranges: &mut dyn Iterator<Item = Range>| (ranges.reduce(Range::join).unwrap_or(Range::ANY), true);
        let (range, is_safe) = match op {
            Op::Move { from, .. } => (self.of(*from), true),
            Op::Unary { op, a, .. } => Range::unary(*op, self.of(*a)),
            Op::Binary { op, a, b, .. } => Range::binary(*op, self.of(*a), self.of(*b), self.is_solved),
            Op::Select { test, yes, no, .. } => match self.decides(*test) {
                Some(holds) => (self.of(if holds { *yes } else { *no }), true),
                None => (self.of(*yes).join(self.of(*no)), true),
            },
            Op::Load { index, from, .. } => any_of(&mut self.reached(*index, from).iter().map(|slot| self.of(*slot))),
            Op::Fetch { index, from, .. } => any_of(&mut self.reached(*index, from).iter().copied().map(Range::only)),
            Op::Store { into, index, value } => {
                let (reached, value) = (self.reached(*index, into), self.of(*value));
                for &register in reached {
                    let old = &mut self.ranges[register as usize];
                    *old = if reached.len() == 1 { value } else { old.join(value) };
                }
                return true;
            }
            Op::Draw { draw, a, b, .. } => (drawn(*draw, self.of(*a), self.of(*b)), false),
            Op::Weighted { weights, .. } => (Range::between(0, weights.len() as Word - 1), false),
            Op::Alias { entries, .. } => (Range::between(0, entries.len() as Word - 1), true),
            Op::Mode { .. } => (Range::between(0, 1), true),
            Op::Pause { .. } => (Range::between(0, Pause::BASE * Pause::BASE), true),
            Op::Require { test, .. } => {
                let always_holds = self.decides(*test) == Some(true);
                self.assume(*test);
                return always_holds;
            }
            Op::Steps { .. } | Op::Log { .. } | Op::Track { .. } => return true,
        };
        op.target().into_iter().for_each(|to| self.ranges[to as usize] = range);
        is_safe
    }

    fn fold(&self, slot: &mut Slot) {
        if let Some(value) = self.of(*slot).constant() {
            *slot = Slot::Constant(value);
        }
    }

    /// Rewrites an op, and says whether it is still needed.
    fn simplify(&mut self, op: &mut Op, slopes: &mut Slopes, sums: &mut Sums) -> bool {
        op.each_operand(|slot| self.fold(slot));
        if let Some(plainer) = self.plainer(op) {
            *op = plainer;
        }
        slopes.rewrite(op, &self.ranges);
        if self.is_solved {
            sums.note(op, &self.ranges);
            // The items that an index cannot reach need not be in the state.
            if let Op::Load { index, from, .. } = op {
                from.truncate((self.of(*index).high.max(0) as usize).saturating_add(1));
            }
        }
        let is_safe = self.run(op);
        match op {
            Op::Require { .. } => return !is_safe,
            Op::Unary { site, .. } | Op::Binary { site, .. } if is_safe => *site = None,
            _ => {}
        }
        if let Some(to) = op.target().filter(|_| op.is_pure())
            && let Some(value) = self.ranges[to as usize].constant()
        {
            *op = Op::Move { to, from: Slot::Constant(value) };
        }
        true
    }

    fn plainer(&self, op: &Op) -> Option<Op> {
        let (to, from) = match *op {
            Op::Binary { op: Binary::Add | Binary::Subtract, to, a, b: Slot::ZERO, .. } => (to, a),
            Op::Binary { op: Binary::Multiply | Binary::FloorDivide, to, a, b: Slot::ONE, .. } => (to, a),
            Op::Binary { op: Binary::FloatMultiply, to, a, b: Slot::Constant(b), .. } if b == word(1.0) => (to, a),
            Op::Fetch { to, index, ref from } if (0..).zip(from.iter()).all(|(at, word)| at == *word) => (to, index),
            Op::Binary { op: Binary::Add, to, a: Slot::ZERO, b, .. } => (to, b),
            Op::Binary { op: op @ (Binary::Min | Binary::Max), to, a, b, .. } => {
                let is_less = self.decides(Test::new(a, Comparison::AtMost, b)).filter(|holds| *holds);
                let is_less =
                    is_less.or_else(|| self.decides(Test::new(a, Comparison::Less, b)).filter(|holds| !holds))?;
                (to, if is_less == (op == Binary::Min) { a } else { b })
            }
            Op::Select { to, test, yes, no } => (to, if yes == no || self.decides(test)? { yes } else { no }),
            Op::Load { to, index, ref from } => match self.reached(index, from) {
                [only] => (to, *only),
                _ => {
                    return from.iter().map(|slot| slot.constant()).collect::<Option<_>>().map(|from| Op::Fetch {
                        to,
                        index,
                        from,
                    });
                }
            },
            Op::Store { ref into, index, value } => match self.reached(index, into) {
                [only] => (*only, value),
                _ => return None,
            },
            _ => return None,
        };
        Some(Op::Move { to, from })
    }
}

fn drawn(draw: Draw, a: Range, b: Range) -> Range {
    match draw {
        Draw::Roll => Range::between(a.low, b.high),
        Draw::Dice => {
            Range::between(a.low.max(0), a.high.clamp(0, tiltyard_lang::limits::DICE).saturating_mul(b.high.max(0)))
        }
        Draw::Chance => Range::between(0, 1),
        Draw::Pick => Range::between(0, a.high.saturating_sub(1)),
        Draw::Uniform => Range::ANY,
    }
}
