//! Chooses the variable along which a grid's lines run, from what the first states' rules do with each.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::Word;

use super::region::Point;
use super::rules::Rule;
use crate::routine::Register;

#[derive(Clone, Copy, Default)]
struct Habit {
    /// Whether a rule held for more than one of its values.
    has_room: bool,
    rises: bool,
    falls: bool,
}

#[derive(Default)]
pub struct Habits(FxHashMap<Register, Habit>);

impl Habits {
    pub fn note(&mut self, points: &[Point], node: usize, state: &[Word], rule: &Rule) {
        for (at, &register) in points[node].kept.iter().enumerate() {
            let habit = self.0.entry(register).or_default();
            habit.has_room |= rule.bounds[at].0 < rule.bounds[at].1;
            let registers = rule.nodes.iter().flat_map(|&next| &points[next].kept);
            for (_, shift) in registers.zip(&rule.shifts).filter(|(next, _)| **next == register) {
                habit.rises |= shift.apply(state) > state[at];
                habit.falls |= shift.apply(state) < state[at];
            }
        }
    }

    /// Of some registers, each with its count of values. Lines along a pinned one would have no runs. One that goes
    /// both ways keeps its cycles within a line, where they would otherwise join all the lines together.
    pub fn best_inner(&self, axes: &[(Register, u64)]) -> Option<Register> {
        let longest = axes.iter().map(|(_, values)| *values).max()?;
        let worth = |&&(register, values): &&(Register, u64)| {
            let habit = self.0.get(&register).copied().unwrap_or_default();
            (values >= longest / 4, habit.has_room, habit.rises && habit.falls, values)
        };
        axes.iter().max_by_key(worth).map(|(register, _)| *register)
    }
}
