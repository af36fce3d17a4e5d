//! Exact odds. A battle is a Markov chain: its states are the values of the live registers at the heads of its loops.
//!
//! 1. [`plan`] splits the routine into regions. One that is independent of the rest, such as a dice pool or one bout
//!    of a match, is solved apart, once for each value of its inputs.
//! 2. [`walk`] follows every draw from one state to the next states. What it finds is a [`rules::Rule`] that holds for a whole
//!    box of states, so most states cost only a look-up.
//! 3. [`explore`] numbers the states, by their place in a [`grid`] where they are dense and by hashing where not.
//! 4. [`tabulate`] pushes the probability through them, round any cycles: whole [`lines`] of a grid at a time where it
//!    can, and otherwise [`by_state`].
//!
//! Probabilities are only ever added, multiplied and divided, never subtracted, which keeps rounding small and lets
//! each step add up a true bound on it.

mod bits;
mod blame;
pub(crate) mod budget;
mod by_state;
mod chain;
mod components;
mod cycles;
mod eliminate;
mod explore;
mod flow;
mod grid;
mod habits;
pub(crate) mod keys;
mod lines;
pub(crate) mod machine;
pub(crate) mod outcomes;
mod plan;
mod reach;
mod region;
mod rules;
mod small;
mod solution;
mod table;
mod tabulate;
mod walk;
mod weight;
mod witness;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tiltyard_lang::Span;

use crate::Routine;
use crate::dice::Answer;
pub use budget::Budget;
use budget::{Meter, Stop};
use plan::Plan;
use region::Region;
pub use solution::{Mean, Share, Solution};

#[derive(Clone, Debug, PartialEq)]
pub enum Unsolved {
    /// The rules can reach an error. These dice lead to it; if there are none, try [`crate::Purpose::Witness`].
    Fails(Option<Vec<Answer>>),
    /// Past the budget, most of all because of this variable or draw.
    TooLarge(Option<Culprit>),
    /// The draw here is a `uniform` whose value matters.
    Continuous(Span),
    /// Past the budget, in a cycle of this many states that drains too slowly.
    SlowCycle(usize),
    /// A cycle lasts so long that its odds cannot be bounded in floats.
    TooFine,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Culprit {
    /// Such as `a.hp`. A draw that is kept in no variable has none.
    pub name: Option<String>,
    pub span: Span,
    /// It takes at least this many values.
    pub values: u64,
}

/// What all the regions of one solve share.
struct Solver<'p> {
    plan: &'p Plan,
    meter: Meter,
    sums_of_dice: outcomes::SumsOfDice,
    /// Numbers each track and key that is met. To the solver, each is a track of its own.
    tracks: keys::Keys,
    amounts: Vec<solution::Amounts>,
    states: usize,
    uses_lines: bool,
}

/// Solves a routine that was specialised for [`crate::Purpose::Solve`] or [`crate::Purpose::Detail`].
pub fn solve(routine: &Routine, budget: Budget) -> Result<Solution, Unsolved> {
    solve_unless(routine, budget, None)
}

/// The same, but once `cancel` is set it gives up as if the battle were too large.
pub fn solve_unless(routine: &Routine, budget: Budget, cancel: Option<Arc<AtomicBool>>) -> Result<Solution, Unsolved> {
    solve_with(routine, budget, cancel, true)
}

/// The plain twin of [`solve`], which passes even the densest chain one state at a time.
pub fn solve_by_state(routine: &Routine, budget: Budget) -> Result<Solution, Unsolved> {
    solve_with(routine, budget, None, false)
}

fn solve_with(
    routine: &Routine,
    budget: Budget,
    cancel: Option<Arc<AtomicBool>>,
    uses_lines: bool,
) -> Result<Solution, Unsolved> {
    let plan = Plan::of(routine).ok_or(Unsolved::TooLarge(None))?;
    let mut solver = Solver {
        plan: &plan,
        meter: Meter { cancel, ..Meter::new(budget) },
        sums_of_dice: Default::default(),
        tracks: Default::default(),
        amounts: Vec::new(),
        states: 0,
        uses_lines,
    };
    let mut whole = Region::whole(&plan);
    let table = match whole.solve(&mut solver, &[]) {
        Ok(table) => table,
        Err(Stop::Fails) if routine.has_bags => return Err(Unsolved::Fails(None)),
        Err(Stop::Fails) => {
            solver.meter = Meter { cancel: solver.meter.cancel.take(), ..Meter::new(Budget::LARGE) };
            return Err(Unsolved::Fails(whole.witness(&mut solver, &[], None).ok()));
        }
        Err(Stop::TooLarge(blame)) => {
            return Err(Unsolved::TooLarge(blame.and_then(|blame| blame.culprit(&plan.routine))));
        }
        Err(Stop::SlowCycle(states)) => return Err(Unsolved::SlowCycle(states)),
        Err(Stop::Continuous(site)) => return Err(Unsolved::Continuous(routine.sites[site as usize].span)),
        Err(Stop::TooFine | Stop::OffGrid) => return Err(Unsolved::TooFine),
    };

    let solution = Solution::of(&table, &solver, budget.work.saturating_sub(solver.meter.work_left));
    Some(solution).filter(|solution| solution.is_within(budget.error)).ok_or(Unsolved::TooFine)
}
