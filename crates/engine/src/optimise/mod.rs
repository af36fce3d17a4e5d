//! Makes a routine smaller without changing what it does. Every register that goes is one less in the solver's state.

pub mod blocks;
pub mod classes;
mod copies;
mod far_copies;
pub mod flatten;
pub mod liveness;
pub mod loops;
pub mod opposed;
pub mod overkill;
pub mod propagate;
pub mod range;
mod sums;
pub mod telescope;
mod thresholds;

use crate::routine::Routine;
use liveness::{Liveness, TooManyLive};
use propagate::Ranges;

/// `is_solved` allows what only holds for the solver: see [`range::FAR`] and [`blocks::cut_off_endless`].
pub fn optimise(routine: &mut Routine, is_solved: bool) -> Result<(), TooManyLive> {
    let mut live = clean(routine)?;
    // The second pass sees through the branches that the first one decided.
    for _ in 0..2 {
        let changed = Ranges::of(routine, &live, is_solved).is_some_and(|ranges| ranges.simplify(routine, &live));
        if is_solved {
            blocks::cut_off_endless(routine);
        }
        live = clean(routine)?;
        if !changed {
            break;
        }
    }
    Ok(())
}

/// A routine with fewer branches and copies, for machine code or for lanes. It has no pauses in it.
pub fn straightened(routine: &Routine) -> Result<(Routine, Liveness), TooManyLive> {
    let mut routine = routine.clone();
    blocks::thread_jumps(&mut routine);
    let live = clean(&mut routine)?;
    far_copies::forward(&mut routine, &live);
    clean(&mut routine)?;
    let mut routine = flatten::flattened(&routine);
    let live = clean(&mut routine)?;
    Ok((routine, live))
}

pub fn clean(routine: &mut Routine) -> Result<Liveness, TooManyLive> {
    blocks::tidy(routine);
    // Emptying a branch's arms frees its test, which may empty further arms. No dead op may be left at the end,
    // since the solver does not keep what it would read.
    let mut rounds = 0;
    loop {
        copies::forward(routine);
        let live = Liveness::of(routine)?;
        live.remove_dead(routine);
        rounds += 1;
        if rounds == 6 || !blocks::tidy(routine) {
            return Ok(live);
        }
    }
}
