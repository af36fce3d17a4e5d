//! Takes what is known of the registers through the blocks, and round the loops until it settles.
//!
//! As in [`crate::optimise::propagate`], each pass starts from a guess at what comes back round each loop, and a guess
//! that is too small is widened.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::{Binary, Comparison, float};

use super::facts::{End, Extent, Facts, Known};
use super::interval::Interval;
use crate::optimise::liveness::Liveness;
use crate::optimise::loops::Loops;
use crate::routine::{Block, BlockId, Exit, Op, Register, Routine, Slot, Test};

/// By block, what is known of the registers that are live there.
pub type States = FxHashMap<BlockId, Vec<Known>>;

/// Looks on during a pass, and may steer it.
pub trait Watcher {
    /// Says whether the path goes on past this op.
    fn op(&mut self, _block: BlockId, _op: &Op, _facts: &Facts) -> bool {
        true
    }

    fn exit(&mut self, _exit: &Exit, _facts: &Facts) {}

    /// What the draws of this block are made to give.
    fn end(&self, _block: BlockId) -> Option<End> {
        None
    }
}

impl Watcher for () {}

pub struct Flow<'r> {
    pub routine: &'r Routine,
    pub live: &'r Liveness,
    pub loops: &'r Loops,
    /// For each block, how often it is run in a row.
    pub repeats: Vec<f64>,
    /// At the heads of the loops, as the last whole pass found them.
    pub heads: States,
    guesses: States,
    /// Whether the guesses add a second turn to what is shown.
    pub takes_second_turn: bool,
    facts: Facts,
}

/// Where a growing end is likely to stop, in ascending order.
struct Landmarks {
    ints: Vec<f64>,
    floats: Vec<f64>,
}

/// A guess is widened to so many landmarks, before it is given no end.
const TRIES: u32 = 8;

impl<'r> Flow<'r> {
    pub fn settled(routine: &'r Routine, live: &'r Liveness, loops: &'r Loops, largest_int: f64) -> Flow<'r> {
        let mut flow = Flow {
            routine,
            live,
            loops,
            repeats: vec![1.0; routine.blocks.len()],
            heads: States::default(),
            guesses: States::default(),
            takes_second_turn: false,
            facts: Facts::new(routine.registers, largest_int),
        };
        if loops.all.is_empty() {
            return flow;
        }
        let (landmarks, mut tries) = (Landmarks::of(routine), FxHashMap::<BlockId, u32>::default());
        for pass in 0u32.. {
            let (returning, mut is_settled) = (flow.whole_pass(&mut ()), true);
            for (head, back) in &returning {
                let old = &flow.heads[head];
                if old.iter().zip(back).any(|(old, back)| !covers(*old, *back)) {
                    let tries = tries.entry(*head).or_default();
                    // Late in the search every loop is bold, so that a long line of loops cannot drag it out.
                    *tries = (*tries + 1).max(pass.saturating_sub(2 * TRIES));
                    let widened =
                        old.iter().zip(back).map(|(old, back)| landmarks.widen(*old, *back, *tries, largest_int));
                    flow.guesses.insert(*head, widened.collect());
                    is_settled = false;
                }
            }
            if is_settled {
                flow.guesses = returning;
                break;
            }
        }
        flow.narrow();
        flow
    }

    /// Takes back what the loops' own tests rule out.
    pub fn narrow(&mut self) {
        if !self.loops.all.is_empty() {
            self.guesses = self.whole_pass(&mut ());
        }
    }

    /// Gives what comes back round each loop.
    pub fn whole_pass(&mut self, watcher: &mut impl Watcher) -> States {
        let (heads, returning) =
            self.pass(0..self.routine.blocks.len(), vec![Known::ANY; self.live.at(0).len()], watcher);
        self.heads = heads;
        returning
    }

    /// Runs through some blocks from the first. Gives what is known at the heads of loops, and what comes back to them.
    pub fn pass(
        &mut self,
        blocks: impl Iterator<Item = BlockId>,
        start: Vec<Known>,
        watcher: &mut impl Watcher,
    ) -> (States, States) {
        let (mut heads, mut returning, mut waiting) = (States::default(), States::default(), States::default());
        let mut start = Some(start);
        for id in blocks {
            let Some(mut state) = start.take().or_else(|| waiting.remove(&id)) else { continue };
            if let Some(position) = self.loops.headed_by(id) {
                self.add_guess(position, &mut state);
                heads.insert(id, state.clone());
            }
            let (block, facts) = (&self.routine.blocks[id], &mut self.facts);
            self.live
                .at(id)
                .iter()
                .zip(state)
                .for_each(|(&register, known)| facts.set(Slot::Register(register), known));
            let goes_on = block.ops.iter().all(|op| {
                let goes_on = watcher.op(id, op, facts);
                facts.run(op, self.repeats[id], watcher.end(id));
                goes_on
            });
            if !goes_on {
                continue;
            }
            watcher.exit(&block.exit, facts);
            each_way_on(block, facts, |facts, next| {
                let known = self.live.at(next).iter().map(|&register| facts.of(Slot::Register(register)));
                let states = if next > id { &mut waiting } else { &mut returning };
                match states.get_mut(&next) {
                    Some(state) => state.iter_mut().zip(known).for_each(|(old, more)| *old = old.join(more)),
                    None => _ = states.insert(next, known.collect()),
                }
            });
        }
        (heads, returning)
    }

    fn add_guess(&self, position: usize, state: &mut [Known]) {
        let this = &self.loops.all[position];
        let guessed =
            state.iter_mut().zip(self.live.at(this.head)).zip(self.guesses.get(&this.head).into_iter().flatten());
        for ((known, _), guess) in guessed.filter(|((_, register), _)| this.written.contains(register)) {
            let (first, both) = (*known, known.join(*guess));
            let turned = |first: Extent, both: Extent| {
                Extent::new(both.proved, if self.takes_second_turn { both.shown } else { first.shown })
            };
            *known = Known { int: turned(first.int, both.int), float: turned(first.float, both.float), ..both };
        }
    }

    /// The ints that a register can hold at the head of a loop.
    pub fn at_head(&self, head: BlockId, register: Register) -> Option<Interval> {
        Some(self.heads.get(&head)?[self.live.at(head).binary_search(&register).ok()?].int.proved)
    }
}

/// Calls `send` for each block that can come next, with what is known on the way to it.
fn each_way_on(block: &Block, facts: &mut Facts, mut send: impl FnMut(&Facts, BlockId)) {
    let Exit::Branch { test, yes, no } = block.exit else {
        return block.exit.successors().for_each(|next| send(facts, next));
    };
    // Floats are compared by an op, whose answer the branch then tests.
    let (test, on_floats) = match block.ops.last() {
        Some(&Op::Binary { op: Binary::FloatCompare(comparison), to, a, b, .. })
            if test == Test::is_true(Slot::Register(to)) && a != test.a && b != test.a =>
        {
            (Test::new(a, comparison, b), true)
        }
        _ => (test, false),
    };
    let before = [test.a, test.b].map(|slot| facts.of(slot));
    for (test, next) in [(test, yes), (test.negated(), no)] {
        let Some([a, b]) = facts.sides(test, on_floats) else { continue };
        facts.set(test.a, a);
        facts.set(test.b, b);
        send(facts, next);
        facts.set(test.a, before[0]);
        facts.set(test.b, before[1]);
    }
}

fn covers(old: Known, more: Known) -> bool {
    let both = old.join(more);
    (both.int.proved, both.float.proved, both.words) == (old.int.proved, old.float.proved, old.words)
}

impl Landmarks {
    fn of(routine: &Routine) -> Landmarks {
        let (mut ints, mut floats) = (vec![0.0], vec![0.0]);
        let constants = |a: Slot, b: Slot| [a, b].into_iter().filter_map(Slot::constant);
        for block in &routine.blocks {
            for op in &block.ops {
                match *op {
                    Op::Binary { op: Binary::Min | Binary::Max, a, b, .. } => {
                        ints.extend(constants(a, b).map(|word| word as f64))
                    }
                    Op::Binary { op: Binary::FloatMin | Binary::FloatMax | Binary::FloatCompare(_), a, b, .. } => {
                        floats.extend(constants(a, b).map(float))
                    }
                    _ => {}
                }
            }
            if let Exit::Branch { test, .. } = block.exit {
                let is_strict = matches!(test.comparison, Comparison::Less | Comparison::Greater);
                let marks = constants(test.a, test.b).map(|word| word as f64);
                ints.extend(marks.flat_map(|mark| if is_strict { [mark; 2] } else { [mark, mark + 1.0] }));
            }
        }
        for marks in [&mut ints, &mut floats] {
            marks.sort_by(f64::total_cmp);
            marks.dedup();
        }
        Landmarks { ints, floats }
    }

    fn widen(&self, old: Known, back: Known, tries: u32, largest_int: f64) -> Known {
        // A float stops growing once what is added is below its last digit, so where ints end, its sums end too.
        let largest_float = match tries.saturating_sub(TRIES) {
            tries @ ..4 if largest_int.is_finite() => [1e40, 1e40, 1e80, 1e160][tries as usize],
            _ => f64::INFINITY,
        };
        let both = old.join(back);
        let widened = |old: Interval, both: Extent, marks: &[f64], largest: f64| {
            // Each try passes over more landmarks than the one before.
            let (marks, passed) = (if tries <= TRIES { marks } else { &[] }, (1usize << tries.min(TRIES)) / 8);
            let Interval { low, high } = both.proved;
            let below = marks.iter().rev().filter(|mark| **mark <= low).take(passed + 1).last();
            let above = marks.iter().filter(|mark| **mark >= high).take(passed + 1).last();
            let beyond = |size: f64| if size <= largest { largest } else { f64::INFINITY };
            let low = if low < old.low && tries > 1 { below.copied().unwrap_or(-beyond(-low)) } else { low };
            let high = if high > old.high && tries > 1 { above.copied().unwrap_or(beyond(high)) } else { high };
            Extent::new(Interval::new(low, high), both.shown)
        };
        Known {
            int: widened(old.int.proved, both.int, &self.ints, largest_int),
            float: widened(old.float.proved, both.float, &self.floats, largest_float),
            ..both
        }
    }
}
