//! Finds states breadth first, and numbers them in the order in which they are found. This suits any battle.

use tiltyard_lang::math::Word;

use super::explorer::{Explorer, Hashed};
use crate::solve::basics::{Solved, peak_bytes};
use crate::solve::chain::{Chain, START, State, UNEXPLORED};
use crate::solve::symbolic::StepSummary;

impl Explorer<'_, '_> {
    pub fn start_hashing(&mut self, chain: &mut Chain, start: &StepSummary) -> Solved<()> {
        self.region.is_frozen = false;
        self.hashed =
            Hashed { locations: self.summaries.iter().map(|_| Default::default()).collect(), ..Hashed::default() };
        chain.forget_states();
        self.add_hashed_row(chain, START, start, &[])
    }

    /// Explores until there are `most` explored states, and says whether that was all of them.
    pub fn explore_hashed(&mut self, chain: &mut Chain, most: usize) -> Solved<bool> {
        let mut state = Vec::new();
        while let Some(&(location, number)) = self.hashed.places.get(self.hashed.explored) {
            if self.hashed.explored >= most {
                return Ok(false);
            }
            self.hashed.explored += 1;
            state.clear();
            state.extend_from_slice(self.hashed.locations[location as usize].0.get(number as usize));
            let summary = self.summary(chain, location as usize, &state)?;
            self.add_hashed_row(chain, self.hashed.explored as State, &summary, &state)?;
        }
        Ok(true)
    }

    fn add_hashed_row(&mut self, chain: &mut Chain, from: State, summary: &StepSummary, state: &[Word]) -> Solved<()> {
        let per_transition = if self.hashed.places.len() < 50_000 { 40 } else { 80 };
        self.context.meter.work(per_transition * summary.locations.len() + 4 * summary.updates.len())?;
        let mut next = Vec::new();
        for (location, updates) in summary.transitions(&self.region.points) {
            next.clear();
            next.extend(updates.iter().map(|update| update.apply(state)));
            let (states, numbers) = &mut self.hashed.locations[location];
            let (number, is_new) = states.insert(&next);
            if is_new {
                numbers.push(chain.row_of.len() as State);
                chain.row_of.push(UNEXPLORED);
                self.hashed.places.push((location as u32, number as u32));
                self.hashed.bytes += peak_bytes(30 + 8 * next.len());
            }
            chain.offsets.push(numbers[number].wrapping_sub(from));
        }
        chain.row_of[from as usize] = chain.finish_row(summary.branching)?;
        self.pay_for_memory(chain)
    }
}
