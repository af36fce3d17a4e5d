//! Finds the variables that made a battle too large to solve.

use rustc_hash::FxHashSet;

use super::interner::Interner;
use crate::routine::Register;

/// A register, and how many values it was seen to take.
#[derive(Clone, Copy, Debug)]
pub struct Suspect {
    pub register: Register,
    pub values: u64,
}

/// No more words than this are looked at.
const SAMPLE: usize = 1_000_000;

impl Suspect {
    /// The registers of some states.
    pub fn among(states: &Interner, registers: &[Register]) -> Vec<Suspect> {
        let step = states.len() * registers.len() / SAMPLE + 1;
        let count = |position: usize| {
            (0..states.len()).step_by(step).map(|state| states.get(state)[position]).collect::<FxHashSet<_>>().len()
        };
        registers.iter().enumerate().map(|(at, &register)| Suspect { register, values: count(at) as u64 }).collect()
    }
}
