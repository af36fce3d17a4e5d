//! Plays a few battles slowly, and notes every block that they pass and the states in which they draw.

use tiltyard_lang::math::Word;

use super::spread::Spread;
use crate::routine::{BlockId, Exit, Op, Slot};
use crate::simulate::rehearsal::{WRONG_GUESS, cycles, dice_for, play};
use crate::solve::symbolic::{DRAWN, SymbolicExecutor};

/// Enough blocks for dozens of ordinary battles.
const LONGEST_TRACE: usize = 60_000;
/// What it costs to note a block, in the solver's units of work.
const WORK_FOR_A_BLOCK: u64 = 60;
/// Costs are in cycles of the processor, about this many to a unit of work.
const CYCLES_IN_A_UNIT: f64 = 3.0;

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
        let mut dice = dice_for(self.battles);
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
