//! Chooses the variable along which a grid's lines run, from what the first states' summaries do with each.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::Word;

use crate::routine::Register;
use crate::solve::symbolic::{Point, StepSummary};

#[derive(Clone, Copy, Default)]
struct Movement {
    /// Whether a summary held for more than one of its values.
    has_margin: bool,
    rises: bool,
    falls: bool,
}

#[derive(Default)]
pub struct AxisChooser(FxHashMap<Register, Movement>);

impl AxisChooser {
    pub fn note(&mut self, points: &[Point], location: usize, state: &[Word], summary: &StepSummary) {
        for (at, &register) in points[location].kept.iter().enumerate() {
            let movement = self.0.entry(register).or_default();
            movement.has_margin |= summary.guard[at].0 < summary.guard[at].1;
            let registers = summary.locations.iter().flat_map(|&next| &points[next].kept);
            for (_, update) in registers.zip(&summary.updates).filter(|(next, _)| **next == register) {
                movement.rises |= update.apply(state) > state[at];
                movement.falls |= update.apply(state) < state[at];
            }
        }
    }

    /// Of some registers, each with its count of values. Lines along a pinned one would have no runs. One that goes
    /// both ways keeps its cycles within a line, where they would otherwise join all the lines together.
    pub fn best_inner(&self, axes: &[(Register, u64)]) -> Option<Register> {
        let longest = axes.iter().map(|(_, values)| *values).max()?;
        let worth = |&&(register, values): &&(Register, u64)| {
            let movement = self.0.get(&register).copied().unwrap_or_default();
            (values >= longest / 4, movement.has_margin, movement.rises && movement.falls, values)
        };
        axes.iter().max_by_key(worth).map(|(register, _)| *register)
    }
}
