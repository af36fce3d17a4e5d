//! Empties a cycle by Gauss-Seidel iteration: each sweep passes on what is at each of its states.

use super::pass::StatePass;
use crate::solve::basics::{Convergence, Meter, ROUNDOFF, Solved, UNDERFLOW};
use crate::solve::chain::State;

/// Pushes what is in a component along its transitions, again and again. What is still in it stays in the pass's
/// amounts.
pub struct Sweeper {
    /// In the order of their numbers, which is that of the memory, and roughly that of time.
    states: Vec<State>,
    visits: Vec<f64>,
    inflow: f64,
    /// It stops when a sweep moves no more than this.
    threshold: f64,
}

impl Sweeper {
    pub fn new(members: &[State], inflow: f64, convergence: Convergence) -> Sweeper {
        let mut states = members.to_vec();
        states.sort_unstable();
        Sweeper { visits: vec![0.0; states.len()], states, inflow, threshold: inflow * convergence.0 }
    }

    /// Sweeps at most so often and for so much work, and says whether the component is as good as empty.
    pub fn sweep(
        &mut self,
        pass: &mut StatePass,
        sweeps: usize,
        mut work_left: u64,
        meter: &mut Meter,
    ) -> Solved<bool> {
        let too_little = (self.threshold / self.states.len() as f64).max(UNDERFLOW);
        for _ in 0..sweeps {
            let (mut moved, mut work) = (0.0, self.states.len());
            for (&state, visits) in self.states.iter().zip(&mut self.visits) {
                let amount = pass.amounts[state as usize];
                if amount.abs() >= too_little {
                    pass.amounts[state as usize] = 0.0;
                    pass.push(state, amount, |_| true);
                    *visits += amount;
                    (moved, work) = (moved + amount.abs(), work + 6 + 2 * pass.chain.row(state).transitions as usize);
                }
            }
            // A sink gets the visits times its chance, so each addition to them may be off by a rounding of that.
            pass.leakage.absolute_error += moved.min(ROUNDOFF * (moved + self.inflow));
            pass.leakage.relative_error += ROUNDOFF * work as f64;
            let work = work.div_ceil(pass.convergence.effort());
            meter.work(work)?;
            work_left = work_left.saturating_sub(work as u64);
            if moved <= self.threshold || work_left == 0 {
                return Ok(moved <= self.threshold);
            }
        }
        Ok(false)
    }

    pub fn finish(self, pass: &mut StatePass) -> f64 {
        pass.leakage.unconverged +=
            self.states.iter().map(|&state| std::mem::take(&mut pass.amounts[state as usize]).abs()).sum::<f64>();
        self.add_visits(pass);
        0.0
    }

    pub fn add_visits(&self, pass: &mut StatePass) {
        self.states.iter().zip(&self.visits).for_each(|(&state, visits)| pass.amounts[state as usize] += visits);
    }
}
