//! What all the regions of one solve share.

use std::sync::Arc;

use tiltyard_lang::math::Word;

use super::draws::SumsOfDice;
use super::region::Region;
use crate::solve::basics::{Absorption, Meter, Rewards, Solved, Tolerance};
use crate::solve::plan::Plan;

/// Takes a region through all the stages, for some inputs.
pub type SolveRegion = fn(&mut Region, &mut Context, &[Word]) -> Solved<Absorption>;

/// Which of the quicker ways through many states may be taken. Tests hold each against the plain one.
#[derive(Clone, Copy)]
pub struct Shortcuts {
    /// Passing a grid a line at a time.
    pub lines: bool,
    pub pages: bool,
    /// Pages are only for a battle with more states than this, and whose page has been seen to need so many cells.
    pub hashed_before_pages: usize,
    pub least_page: usize,
}

impl Shortcuts {
    pub const USUAL: Shortcuts = Shortcuts { lines: true, pages: true, hashed_before_pages: 1 << 13, least_page: 600 };
    pub const NONE: Shortcuts = Shortcuts { lines: false, pages: false, ..Shortcuts::USUAL };
}

pub struct Context<'p> {
    pub plan: &'p Plan,
    pub meter: Meter,
    pub sums_of_dice: SumsOfDice,
    pub rewards: Rewards,
    pub tolerance: Tolerance,
    /// The most states that any one chain has had.
    pub states: usize,
    pub shortcuts: Shortcuts,
    /// A walk that meets an inner region needs it solved, which takes the later stages. They are handed in here, so
    /// that this stage need not know them.
    pub solve_region: SolveRegion,
}

impl Context<'_> {
    /// The ways out of an inner region for these inputs, worked out at most once.
    pub(super) fn solve_apart(&mut self, region: &mut Region, inputs: &[Word]) -> Solved<Arc<Absorption>> {
        if let Some(known) = region.solved_inputs.find(inputs) {
            return Ok(region.absorptions[known].clone());
        }
        let absorption = Arc::new((self.solve_region)(region, self, inputs)?);
        self.meter
            .take(100 + 8 * inputs.len() + absorption.sinks.iter().map(|(sink, _)| sink.bytes()).sum::<usize>())?;
        region.solved_inputs.insert(inputs);
        region.absorptions.push(absorption.clone());
        Ok(absorption)
    }
}
