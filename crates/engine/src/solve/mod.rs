//! Exact odds. A battle is an absorbing Markov chain: its states are the values of the live registers at the heads of
//! its loops, and its results absorb the probability.
//!
//! Each stage is a folder, which imports only from those above it in this list:
//!
//! 1. [`basics`] has what they all use: the budget, probability mass, rewards and bounds on rounding error.
//! 2. [`plan`] finds the parts of the routine that can be solved apart, such as a dice pool or one bout of a match.
//! 3. [`symbolic`] follows every draw from one state to the next states, and sums that up for a whole box of states.
//! 4. [`chain`] stores the transition matrix.
//! 5. [`explore`] finds the states that can be reached, and fills in their rows.
//! 6. [`flow`] passes the probability through them, round any cycles.
//! 7. [`results`] reads the odds and the means from what comes out, or says why there are none.
//! 8. [`best`] is for players who think. It works out what each choice is worth, and makes a chain of the best picks.
//!
//! [`stages`] takes one region through them. Each folder's lesson follows this duel:
//!
//! ```text
//! battle duel() {
//!   var hp = 3
//!   loop {
//!     track rounds += 1
//!     if chance(50%) { hp -= 2 }
//!     if hp <= 0 { return win }
//!     if chance(25%) { return loss }
//!   }
//! }
//! ```
//!
//! Probabilities are only ever added, multiplied and divided, never subtracted, which keeps rounding small and lets
//! each step add up a true bound on it. What is too unlikely to matter to the odds is left out, down to some
//! [`Tolerance`]. If it could still matter to a [`Mean`], the battle is solved again with a tighter one.

pub(crate) mod basics;
pub mod best;
mod chain;
mod explore;
mod flow;
#[cfg(test)]
mod layers;
mod plan;
mod results;
mod stages;
pub(crate) mod symbolic;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::routine::Routine;
pub use basics::Budget;
use basics::{Meter, Rewards, Stop, Tolerance};
use plan::Plan;
pub use results::{Culprit, Mean, Share, Solution, Unsolved};
use stages::solve_region;
pub use symbolic::Shortcuts;
use symbolic::{Context, Region};

/// Solves a routine that was specialised for [`crate::Purpose::Solve`] or [`crate::Purpose::Detail`].
pub fn solve(routine: &Routine, budget: Budget) -> Result<Solution, Unsolved> {
    solve_unless(routine, budget, None)
}

/// The same, but once `cancel` is set it gives up as if the battle were too large.
pub fn solve_unless(routine: &Routine, budget: Budget, cancel: Option<Arc<AtomicBool>>) -> Result<Solution, Unsolved> {
    solve_with(routine, budget, cancel, Shortcuts::USUAL)
}

/// For a routine that has a game's pauses in it. `None` if it is too large even to plan.
pub(crate) fn solver_of_best_play(routine: &Routine, aim: best::Aim) -> Option<best::Solver> {
    best::Solver::new(routine, aim, solve_region)
}

/// With [`Shortcuts::NONE`] this is the plain twin of [`solve`], which takes even the densest chain one state at a time.
pub fn solve_by(routine: &Routine, budget: Budget, shortcuts: Shortcuts) -> Result<Solution, Unsolved> {
    solve_with(routine, budget, None, shortcuts)
}

fn solve_with(
    routine: &Routine,
    budget: Budget,
    cancel: Option<Arc<AtomicBool>>,
    shortcuts: Shortcuts,
) -> Result<Solution, Unsolved> {
    let Some(plain) = &routine.plain else { return solve_as_written(routine, budget, cancel, shortcuts) };
    // Going one face at a time is slow for a die whose faces lie far apart, which its range need not show.
    let half = Budget { work: budget.work / 2, ..budget };
    match solve_as_written(routine, half, cancel.clone(), shortcuts) {
        Ok(solution) if solution.stalemate == 0.0 => Ok(solution),
        _ => solve_as_written(plain, budget, cancel, shortcuts),
    }
}

fn solve_as_written(
    routine: &Routine,
    budget: Budget,
    cancel: Option<Arc<AtomicBool>>,
    shortcuts: Shortcuts,
) -> Result<Solution, Unsolved> {
    let plan = Plan::of(routine).ok_or(Unsolved::TooLarge(Vec::new()))?;
    let solve = |budget, tolerance| solve_to_tolerance(&plan, budget, tolerance, cancel.clone(), shortcuts);
    let first = solve(budget, Tolerance::first(&plan.routine))?;
    let Some(tolerance) = first.tolerance_for_means() else { return Ok(first) };
    // The odds are known by now. If a tighter tolerance costs too much or meets an error, the means keep their wide
    // bounds.
    let work = first.work.saturating_mul(100).max(Budget::USUAL.work / 10).min(budget.work.saturating_mul(3));
    match solve(Budget { work, ..budget }, tolerance) {
        Ok(tighter) => Ok(Solution { work: first.work + tighter.work, ..tighter }),
        Err(unsolved) if cancel.as_ref().is_some_and(|cancel| cancel.load(Relaxed)) => Err(unsolved),
        Err(_) => Ok(Solution { work: first.work + work, ..first }),
    }
}

fn solve_to_tolerance(
    plan: &Plan,
    budget: Budget,
    tolerance: Tolerance,
    cancel: Option<Arc<AtomicBool>>,
    shortcuts: Shortcuts,
) -> Result<Solution, Unsolved> {
    let routine = &plan.routine;
    let mut context = Context {
        plan,
        meter: Meter { cancel, ..Meter::new(budget) },
        sums_of_dice: Default::default(),
        rewards: Rewards::of(routine),
        tolerance,
        states: 0,
        shortcuts,
        solve_region,
    };
    let mut whole = Region::whole(plan);
    let absorption = match solve_region(&mut whole, &mut context, &[]) {
        Ok(absorption) => absorption,
        Err(Stop::Fails) if !routine.has_other_draws => {
            context.meter = Meter {
                cancel: context.meter.cancel.take(),
                ..Meter::new(Budget { bytes: budget.bytes, ..Budget::LARGE })
            };
            return Err(Unsolved::Fails(whole.witness(&mut context, &[], None).ok()));
        }
        Err(stop) => return Err(Unsolved::of(stop, routine)),
    };

    let solution = Solution::of(&absorption, &context, budget.work.saturating_sub(context.meter.work_left));
    Some(solution).filter(|solution| solution.is_within(budget.error)).ok_or(Unsolved::TooFine)
}
