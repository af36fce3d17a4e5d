//! How often a loop goes round: a fixed number of times, or at least not for ever.

use rustc_hash::FxHashMap;
use tiltyard_lang::decimal::WHOLE_END;
use tiltyard_lang::math::Binary;

use super::facts::{End, Facts};
use super::flow::{Flow, Watcher};
use super::interval::Interval;
use crate::optimise::loops::Loop;
use crate::routine::{BlockId, Op, Register, Slot};

/// For `x += step` or `x -= step` on ints: the register, the step, and -1 if it is taken away.
fn as_step(op: &Op) -> Option<(Register, Slot, f64)> {
    match *op {
        Op::Binary { op: Binary::Add, to, a, b, .. } if a == Slot::Register(to) => Some((to, b, 1.0)),
        Op::Binary { op: Binary::Subtract, to, a, b, .. } if a == Slot::Register(to) => Some((to, b, -1.0)),
        _ => None,
    }
}

/// How far an op moves its register, if it is a step.
fn moved_by(op: &Op, facts: &Facts) -> Option<(Register, Interval)> {
    as_step(op).map(|(to, step, sign)| (to, facts.of(step).int.proved.binary(Binary::Multiply, Interval::only(sign))))
}

/// For each block, the turns of the loops around it that run their whole course, as a `for` with no `break` does. A loop
/// that can end early counts once, since its limit may be far beyond any real battle.
pub fn repeats(flow: &Flow) -> Vec<f64> {
    let mut turns: Vec<f64> = Vec::new();
    for this in &flow.loops.all {
        turns.push(this.outer.map_or(1.0, |outer| turns[outer]) * fixed_turns(flow, this).unwrap_or(1.0));
    }
    flow.loops.innermost.iter().map(|position| position.map_or(1.0, |position| turns[position])).collect()
}

fn fixed_turns(flow: &Flow, this: &Loop) -> Option<f64> {
    let blocks = || this.blocks.iter().map(|&id| &flow.routine.blocks[id]);
    let ways_out = blocks().flat_map(|block| block.exit.successors()).filter(|next| !this.contains(*next)).count();
    let counts = blocks().flat_map(|block| &block.ops).filter_map(as_step).filter_map(|(counter, step, _)| {
        let (step, values) = (step.constant().filter(|step| *step != 0)?, flow.at_head(this.head, counter)?);
        let turns = ((values.high - values.low) / (step as f64).abs()).floor() + 1.0;
        (turns < WHOLE_END).then_some(turns)
    });
    counts.reduce(f64::min).filter(|_| ways_out == 1)
}

/// Whether every loop is sure to end. One is if a single turn of it can always either leave it, or move an int that
/// only ever moves that way and cannot go on for ever. The dice tried for that are all the lowest, and all the highest.
pub fn all_end(flow: &mut Flow) -> bool {
    let loops = flow.loops;
    (0..loops.all.len()).all(|position| {
        let this = &loops.all[position];
        let Some(start) = flow.heads.get(&this.head).cloned() else { return true };
        let mut moves = Moves::default();
        flow.pass(this.blocks.iter().copied(), start.clone(), &mut moves);
        moves.0.retain(|_, Move { by, from }| {
            (by.low >= 0.0 && from.high < WHOLE_END) || (by.high <= 0.0 && from.low > -WHOLE_END)
        });
        [End::Least, End::Greatest].into_iter().any(|end| {
            let is_own = |block: BlockId| loops.innermost[block] == Some(position);
            let mut turn = Turn { countdowns: &moves, is_own: &is_own, end };
            !flow.pass(this.blocks.iter().copied(), start.clone(), &mut turn).1.contains_key(&this.head)
        })
    })
}

/// How each register is moved in a loop.
#[derive(Default)]
struct Moves(FxHashMap<Register, Move>);

#[derive(Clone, Copy)]
struct Move {
    by: Interval,
    /// What it holds just before. After its last move it may lie anywhere, as the HP of one who has been overkilled.
    from: Interval,
}

impl Watcher for Moves {
    fn op(&mut self, _: BlockId, op: &Op, facts: &Facts) -> bool {
        let by = moved_by(op, facts).map_or(Interval::ALL, |(_, moved)| moved);
        for &register in op.writes() {
            let from = facts.of(Slot::Register(register)).int.proved;
            let all = self.0.entry(register).or_insert(Move { by, from });
            *all = Move { by: all.by.join(by), from: all.from.join(from) };
        }
        true
    }
}

/// Follows the paths of one turn on which no countdown is sure to move.
struct Turn<'t> {
    countdowns: &'t Moves,
    /// An inner loop's draws are left free, since the same dice for ever might keep it going.
    is_own: &'t dyn Fn(BlockId) -> bool,
    end: End,
}

impl Watcher for Turn<'_> {
    fn op(&mut self, _: BlockId, op: &Op, facts: &Facts) -> bool {
        moved_by(op, facts).is_none_or(|(to, moved)| moved.contains(0.0) || !self.countdowns.0.contains_key(&to))
    }

    fn end(&self, block: BlockId) -> Option<End> {
        (self.is_own)(block).then_some(self.end)
    }
}
