//! Chooses the branches that compiled code does without. A branch on the dice cannot be predicted, and a wrong guess costs
//! more than running a whole attack for nothing. So such blocks are joined into a *hyperblock*, in which every block runs,
//! and has an effect only if the branches would have led to it. This is if-conversion.

use std::collections::BTreeMap;

use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Unary};

use super::draws::FEW_DICE;
use super::traffic::{Traffic, traffic};
use crate::optimise::blocks::predecessors;
use crate::optimise::loops::Loops;
use crate::rehearsal::{WRONG_GUESS, cycles};
use crate::routine::{BlockId, Exit, Op, Routine, Slot};

const MOST_MEMBERS: usize = 48;
/// A block that fewer than this share of the paths get to stays behind a branch.
const RARE: f64 = 0.03;
/// What it costs to work out whether a block counts, and to keep what each of its ops would overwrite, in cycles.
const FOR_A_MEMBER: f64 = 0.7;
const FOR_AN_OP: f64 = 0.1;

/// The blocks after a branch. Any way that leads neither to a member nor to the meeting stays a branch.
pub struct Hyperblock {
    /// In ascending order, and without the block that has the branch.
    pub members: Vec<BlockId>,
    pub meeting: BlockId,
    /// In cycles, over all the traffic.
    saving: f64,
}

struct Chooser<'r> {
    routine: &'r Routine,
    traffic: Vec<Traffic>,
    entrances: Vec<Vec<BlockId>>,
    loops: Loops,
}

/// For each block, the hyperblock that follows it.
pub fn hyperblocks(routine: &Routine) -> Vec<Option<Hyperblock>> {
    let (entrances, loops) = (predecessors(&routine.blocks), Loops::of(&routine.blocks));
    let chooser = Chooser { routine, traffic: traffic(routine), entrances, loops };
    let mut chosen: Vec<Option<Hyperblock>> = routine.blocks.iter().map(|_| None).collect();
    for head in (0..chosen.len()).rev() {
        let Some(found) = chooser.after(head) else { continue };
        let inner: f64 = found.members.iter().flat_map(|&member| &chosen[member]).map(|inner| inner.saving).sum();
        if found.saving > inner {
            found.members.iter().for_each(|&member| chosen[member] = None);
            chosen[head] = Some(found);
        }
    }
    chosen
}

/// Whether an op has no branch or call in it, and is harmless on values that it was never meant for.
fn can_run_anyway(op: &Op) -> bool {
    use Binary::{FloatAdd, FloatMod, FloatPow, FloatSubtract, FloorDivide, Mod, Pow};
    match *op {
        Op::Unary { op, .. } => !matches!(op, Unary::Exp | Unary::Ln),
        Op::Binary { op: FloorDivide | Mod, b, .. } => b.constant().is_some_and(|divisor| divisor > 0),
        Op::Binary { op, .. } => !matches!(op, Pow | FloatPow | FloatMod | FloatAdd | FloatSubtract),
        Op::Draw { draw: Draw::Dice, a: Slot::Constant(a), b: Slot::Constant(b), .. } => {
            a <= FEW_DICE && Draw::Dice.is_valid(a, b)
        }
        Op::Draw { draw, .. } => draw != Draw::Dice,
        Op::Weighted { .. } | Op::Track { .. } | Op::Log { .. } | Op::Mode { .. } | Op::Pause { .. } => false,
        _ => true,
    }
}

impl Chooser<'_> {
    /// The smallest one, which ends as soon as all its paths meet.
    fn after(&self, head: BlockId) -> Option<Hyperblock> {
        let (blocks, entries) = (&self.routine.blocks, self.traffic[head].visits);
        matches!(blocks[head].exit, Exit::Branch { .. }).then_some(())?;
        let around = self.loops.innermost[head].map(|around| &self.loops.all[around]);
        let (mut members, mut saving, mut last) = (Vec::new(), 0.0, head);
        // The blocks that paths lead on to, with how often.
        let mut waiting: BTreeMap<BlockId, f64> = BTreeMap::new();
        let leaving = |paths: f64| WRONG_GUESS * paths.min(entries - paths);
        while members.len() <= MOST_MEMBERS {
            let Traffic { visits, yeses, wrong_guesses } = self.traffic[last];
            saving += WRONG_GUESS * wrong_guesses;
            let ways = if matches!(blocks[last].exit, Exit::Jump(_)) { [visits; 2] } else { [yeses, visits - yeses] };
            for (next, paths) in blocks[last].exit.successors().zip(ways) {
                match next > last && around.is_none_or(|around| around.contains(next)) {
                    true => *waiting.entry(next).or_default() += paths,
                    false => saving -= leaving(paths),
                }
            }
            last = loop {
                let (next, paths) = waiting.pop_first()?;
                if waiting.is_empty() {
                    return (!members.is_empty()).then_some(Hyperblock { members, meeting: next, saving });
                }
                let is_inside = |before: &BlockId| *before == head || members.contains(before);
                if paths > RARE * entries
                    && self.entrances[next].iter().all(is_inside)
                    && blocks[next].exit.successors().next().is_some()
                    && blocks[next].ops.iter().all(can_run_anyway)
                {
                    break next;
                }
                saving -= leaving(paths);
            };
            let (ops, idle) = (&blocks[last].ops, entries - self.traffic[last].visits);
            saving -=
                idle * ops.iter().map(cycles).sum::<f64>() + entries * (FOR_A_MEMBER + FOR_AN_OP * ops.len() as f64);
            members.push(last);
        }
        None
    }
}
