//! How often each block of a routine runs, and how often the processor would guess its branch wrongly.

use crate::rehearsal::{dice_for, play};
use crate::routine::{BlockId, Exit, Routine};
use crate::solve::symbolic::SymbolicExecutor;

/// The rehearsal passes so many blocks for each op, which takes a small part of the time that compiling does.
const BLOCKS_FOR_AN_OP: usize = 24;
/// The share of wrong guesses where nothing is known.
const USUALLY_WRONG: f64 = 0.25;

#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub visits: f64,
    /// How many of them took the `yes` of its branch.
    pub yeses: f64,
    pub wrong_guesses: f64,
}

/// For each block.
pub fn traffic(routine: &Routine) -> Vec<Traffic> {
    // One that is given registers goes on from the middle of a game, and cannot be played by itself.
    if routine.given.is_empty() { rehearsed(routine) } else { guessed(routine) }
}

fn rehearsed(routine: &Routine) -> Vec<Traffic> {
    let mut traffic = vec![Traffic::default(); routine.blocks.len()];
    // The processor is taken to guess with a counter of two bits for each branch.
    let mut leanings = vec![1u8; routine.blocks.len()];
    let (mut executor, mut left) = (SymbolicExecutor::new(routine.registers), BLOCKS_FOR_AN_OP * routine.size());
    for battle in 0.. {
        let mut last: Option<BlockId> = None;
        let note = |id: BlockId, _: &SymbolicExecutor| {
            if let Some(last) = last.replace(id)
                && let Exit::Branch { yes, .. } = routine.blocks[last].exit
            {
                let (leaning, says_yes) = (&mut leanings[last], id == yes);
                traffic[last].yeses += f64::from(says_yes);
                traffic[last].wrong_guesses += f64::from(says_yes != (*leaning >= 2));
                *leaning = if says_yes { (*leaning + 1).min(3) } else { leaning.saturating_sub(1) };
            }
            traffic[id].visits += 1.0;
            left -= 1;
            left > 0
        };
        play(routine, &mut executor, &mut dice_for(battle), u64::MAX, |_, _| Vec::new(), note);
        if left == 0 {
            break;
        }
    }
    traffic
}

fn guessed(routine: &Routine) -> Vec<Traffic> {
    let mut traffic = vec![Traffic::default(); routine.blocks.len()];
    traffic[0].visits = 1.0;
    for (id, block) in routine.blocks.iter().enumerate() {
        let (visits, ways) = (traffic[id].visits, block.exit.successors().count() as f64);
        traffic[id] = Traffic {
            visits,
            yeses: visits / ways.max(1.0),
            wrong_guesses: USUALLY_WRONG * visits * f64::from(ways > 1.0),
        };
        block.exit.successors().filter(|next| *next > id).for_each(|next| traffic[next].visits += visits / ways);
    }
    traffic
}
