//! Plays a routine slowly, block by block, to see where its time goes. What is learnt decides only the speed.

use tiltyard_lang::draws::{DiceSource, Draw, are_valid_weights};
use tiltyard_lang::math::{Binary, Unary, Word, float};

use crate::alias;
use crate::dice::{Answer, NotedDice, Stream};
use crate::routine::{BlockId, Op, Routine, Slot};
use crate::solve::symbolic::{SymbolicExecutor, Term};

/// What it costs when the processor guesses a branch wrongly, in cycles.
pub const WRONG_GUESS: f64 = 16.0;

/// They have a seed of their own, so that what is learnt does not depend on the simulation's.
pub fn dice_for(battle: u64) -> NotedDice<Stream> {
    NotedDice { dice: Stream::new(u64::MAX, battle), answers: Vec::new() }
}

/// About what an op costs in compiled code.
pub fn cycles(op: &Op) -> f64 {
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
