//! Plays a few battles slowly, and notes every block that they pass and the states in which they draw.

use tiltyard_lang::draws::{DiceSource, Draw, are_valid_weights};
use tiltyard_lang::math::{Binary, Unary, Word, float};

use super::spread::Spread;
use crate::alias;
use crate::dice::{Answer, NotedDice, Stream};
use crate::routine::{BlockId, Exit, Op, Routine, Slot};
use crate::solve::symbolic::{DRAWN, SymbolicExecutor, Term};

/// Enough blocks for dozens of ordinary battles.
const LONGEST_TRACE: usize = 60_000;
/// What it costs to note a block, in the solver's units of work.
const WORK_FOR_A_BLOCK: u64 = 60;
/// Costs are in cycles of the processor, about this many to a unit of work.
const CYCLES_IN_A_UNIT: f64 = 3.0;
pub const WRONG_GUESS: f64 = 16.0;

pub struct Trace {
    /// The blocks of all the battles, in order. A position in this is a *time*.
    pub blocks: Vec<u32>,
    /// For each block, the times at which it was passed.
    pub visits: Vec<Vec<u32>>,
    /// For each block at which a stretch may start, the values of its live registers on each visit.
    states: Vec<Option<Vec<Word>>>,
    executor: SymbolicExecutor,
    battles: u64,
}

impl Trace {
    pub fn new(spread: &Spread) -> Trace {
        let blocks = &spread.routine.blocks;
        let may_start = |id: BlockId| {
            (blocks[id].ops.iter().any(Op::is_draw) || spread.loops.headed_by(id).is_some())
                && spread.live.at(id).len() <= DRAWN as usize
        };
        Trace {
            blocks: Vec::new(),
            visits: vec![Vec::new(); blocks.len()],
            states: (0..blocks.len()).map(|id| may_start(id).then(Vec::new)).collect(),
            executor: SymbolicExecutor::new(spread.routine.registers),
            battles: 0,
        }
    }

    pub fn play_one(&mut self, spread: &Spread) {
        // Its own seed, so that the folds do not depend on the simulation's.
        let mut dice = NotedDice { dice: Stream::new(u64::MAX, self.battles), answers: Vec::new() };
        self.battles += 1;
        let note = |id: BlockId, executor: &SymbolicExecutor| {
            self.visits[id].push(self.blocks.len() as u32);
            self.blocks.push(id as u32);
            if let Some(states) = &mut self.states[id] {
                states.extend(spread.live.at(id).iter().map(|&live| executor.term(Slot::Register(live)).value));
            }
            self.blocks.len() < LONGEST_TRACE
        };
        play(&spread.routine, &mut self.executor, &mut dice, u64::MAX, |_, _| Vec::new(), note);
    }

    pub fn play_more(&mut self, spread: &Spread, work: u64) {
        // The last battle should not be cut short, or its end would be missing.
        let most = LONGEST_TRACE.min((work / WORK_FOR_A_BLOCK) as usize) / 2;
        while self.blocks.len() < most {
            self.play_one(spread);
        }
    }

    /// The blocks at which a stretch may start, the busiest first.
    pub fn entries(&self) -> Vec<BlockId> {
        let mut entries: Vec<BlockId> =
            (0..self.states.len()).filter(|&id| self.states[id].is_some() && !self.visits[id].is_empty()).collect();
        entries.sort_by_key(|&id| std::cmp::Reverse(self.visits[id].len()));
        entries
    }

    pub fn state(&self, entry: BlockId, visit: usize) -> &[Word] {
        let states = self.states[entry].as_deref().unwrap_or_default();
        let width = states.len() / self.visits[entry].len();
        &states[visit * width..][..width]
    }

    /// For each time, about what its block costs in compiled code. A branch is guessed to go its usual way.
    pub fn cycles(&self, spread: &Spread) -> Vec<f64> {
        let blocks = &spread.routine.blocks;
        let moves = || self.blocks.iter().zip(self.blocks.iter().skip(1).chain([&0]));
        let says_yes = |id: u32, next: u32| match blocks[id as usize].exit {
            Exit::Branch { yes, .. } => Some(next as usize == yes),
            _ => None,
        };
        let mut leanings = vec![0i32; blocks.len()];
        for (&id, &next) in moves() {
            leanings[id as usize] += says_yes(id, next).map_or(0, |yes| if yes { 1 } else { -1 });
        }
        let cost = |(&id, &next): (&u32, &u32)| match says_yes(id, next) {
            Some(yes) if yes != (leanings[id as usize] > 0) => WRONG_GUESS,
            Some(_) => 0.5,
            None => blocks[id as usize].ops.iter().map(cycles).sum(),
        };
        moves().map(cost).collect()
    }

    /// About what one plain battle costs, in the solver's units of work.
    pub fn work_each(&self, spread: &Spread) -> f64 {
        self.cycles(spread).iter().sum::<f64>() / CYCLES_IN_A_UNIT / self.battles as f64
    }
}

fn cycles(op: &Op) -> f64 {
    match *op {
        Op::Move { .. } => 0.0,
        Op::Draw { draw: Draw::Dice, a: Slot::Constant(count), .. } => 3.0 * count.clamp(0, 10_000) as f64,
        Op::Draw { draw: Draw::Dice, .. } => 10.0 + WRONG_GUESS,
        Op::Draw { .. } => 3.0,
        Op::Weighted { .. } | Op::Track { .. } | Op::Unary { op: Unary::Exp | Unary::Ln, .. } => 30.0,
        Op::Binary { op: Binary::Pow | Binary::FloatPow | Binary::FloatMod, .. } => 60.0,
        Op::Unary { op: Unary::ToInt(_) | Unary::Sqrt, .. }
        | Op::Binary { op: Binary::FloorDivide | Binary::Mod | Binary::FloatDivide, .. } => 8.0,
        Op::Load { .. } | Op::Store { .. } | Op::Fetch { .. } => 1.5,
        _ => 0.6,
    }
}

/// Plays until the battle ends in any way, or `goes_on` says no to a block. `answers_of` gives a fold's row as dice.
pub fn play(
    routine: &Routine,
    executor: &mut SymbolicExecutor,
    dice: &mut NotedDice<Stream>,
    mut steps_left: u64,
    answers_of: impl Fn(u32, usize) -> Vec<Answer>,
    mut goes_on: impl FnMut(BlockId, &SymbolicExecutor) -> bool,
) -> Option<()> {
    let mut id = 0;
    while goes_on(id, executor) {
        for op in &routine.blocks[id].ops {
            let drawn = match *op {
                Op::Draw { draw, a, b, .. } => {
                    let (a, b) = (executor.pinned(a), executor.pinned(b));
                    draw.is_valid(a, b).then(|| draw.take(a, b, dice))?.ok()?
                }
                Op::Weighted { count, ref weights, .. } => {
                    let count = executor.pinned(count) as usize;
                    let weights: Vec<f64> = weights[..count].iter().map(|slot| float(executor.pinned(*slot))).collect();
                    are_valid_weights(&weights).then(|| dice.weighted(&weights))?.ok()? as Word
                }
                Op::Alias { ref entries, fold, .. } => {
                    let row = alias::pick(entries, dice.dice.step());
                    dice.answers.extend(answers_of(fold, row));
                    row as Word
                }
                Op::Steps { count, .. } => {
                    steps_left = steps_left.checked_sub(executor.pinned(count) as u64)?;
                    continue;
                }
                Op::Track { .. } => continue,
                _ => {
                    executor.run(op).ok()?;
                    continue;
                }
            };
            executor.set(op.target()?, Term::fixed(drawn));
        }
        id = executor.way_on(&routine.blocks[id].exit)?;
    }
    None
}
