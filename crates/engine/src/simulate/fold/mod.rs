//! Folds a stretch of draws and branches into one draw from its exact distribution: an attack, a dice pool, a round,
//! or many rounds at once.
//!
//! 1. [`pilot`] plays a few battles, to see where the time goes and which states are usual.
//! 2. [`walk`] follows every path from such a state. Wherever they all meet again there is a [`Stretch`], which holds
//!    for a whole box of states, as a summary of the solver's does. One that goes round a loop can be repeated.
//! 3. [`choose`] keeps those that would have saved the pilot's battles the most.
//! 4. [`emit`] puts each in front of the plain code, which still plays every state outside the box.
//!
//! So the pilot decides only the speed, never the odds. A stretch in which any path fails is not folded. Work is
//! counted and not timed, so the same rules and number of battles give the same folds on any machine.

mod choose;
mod emit;
mod pilot;
mod spread;
mod stretch;
mod trails;
mod walk;

use crate::Routine;
use crate::dice::{Answer, NotedDice, Script, Stream};
use crate::optimise::clean;
use crate::optimise::flatten::flattened;
use crate::play::Interpreter;
use crate::solve::basics::Meter;
use crate::solve::symbolic::SymbolicExecutor;
use spread::Spread;
use stretch::Stretch;
use trails::Trails;

/// A larger routine would cost more to look through than it could save.
const LARGEST: usize = 20_000;
/// Folding may cost this share of what the plain battles would.
const SHARE_OF_THE_RUN: f64 = 1.0 / 16.0;
/// In the solver's units of work. With less than the least to spend, nothing is folded.
const LEAST_WORK: u64 = 1_000_000;
const MOST_WORK: u64 = 150_000_000;

/// A routine with the same odds as a plain one, which draws differently.
pub struct Folded {
    pub routine: Routine,
    /// By the numbers in the routine's [`crate::routine::Op::Alias`].
    stretches: Vec<Stretch>,
    trails: Trails,
}

impl Folded {
    /// `None` if nothing is worth folding for so many battles.
    pub fn of(plain: &Routine, battles: u64) -> Option<Folded> {
        if plain.size() > LARGEST || battles < 1000 {
            return None;
        }
        let mut flat = flattened(plain);
        clean(&mut flat).ok()?;
        let spread = Spread::of(flat)?;
        let mut trace = pilot::Trace::new(&spread);
        trace.play_one(&spread);
        let work = (trace.work_each(&spread) * battles as f64 * SHARE_OF_THE_RUN) as u64;
        if work < LEAST_WORK {
            return None;
        }
        let mut meter = Meter { work_left: work.min(MOST_WORK), bytes_left: 64 << 20, cancel: None };
        trace.play_more(&spread, meter.work_left / 4);
        let mut trails = Trails::default();
        let stretches = choose::stretches(&spread, &trace, &mut trails, &mut meter);
        if stretches.is_empty() {
            return None;
        }
        Some(Folded { routine: emit::routine(&spread, &stretches, meter.work_left)?, stretches, trails })
    }

    /// The most times that one draw goes round a loop.
    pub fn longest_leap(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.laps).max().unwrap_or(0)
    }

    /// The dice that take the plain routine wherever this stream takes the folded one.
    pub fn script(&self, plain: &Routine, dice: Stream, max_steps: u64) -> Vec<Answer> {
        let mut noted = NotedDice { dice, answers: Vec::new() };
        let answers_of = |fold: u32, row: usize| self.trails.answers(self.stretches[fold as usize].trail(row));
        let mut executor = SymbolicExecutor::new(self.routine.registers);
        crate::simulate::rehearsal::play(&self.routine, &mut executor, &mut noted, max_steps, answers_of, |_, _| true);
        // A rehearsal does not add up tracks that have keys, so it plays on where one of them overflows.
        let mut script = Script::new(&noted.answers);
        let interpreter = Interpreter::new(plain);
        interpreter.play(&mut interpreter.start(&[], max_steps), &mut script, max_steps);
        let used = noted.answers.len() - script.unused().len();
        noted.answers[..used].to_vec()
    }
}
