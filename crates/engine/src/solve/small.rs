//! The same elimination as [`super::eliminate`], on a few states with a full matrix.

use super::budget::{Solved, Stop};
use super::chain::LEAST;
use super::weight::ULP;

/// A group of up to this many states is solved on the spot.
pub const SMALL: usize = 8;

#[derive(Default)]
pub struct Small {
    pub count: usize,
    /// From each state to each other one.
    pub shares: [[f64; SMALL]; SMALL],
    /// For each state, the share that leaves the group.
    pub out: [f64; SMALL],
    leaves: [f64; SMALL],
}

impl Small {
    pub fn of(count: usize) -> Small {
        Small { count, ..Small::default() }
    }

    pub fn eliminate(&mut self) -> Solved<()> {
        let Small { count, shares, out, leaves } = self;
        for gone in 0..*count {
            leaves[gone] = out[gone] + shares[gone][gone + 1..*count].iter().sum::<f64>();
            if leaves[gone] < LEAST {
                return Err(Stop::TooFine);
            }
            for column in gone + 1..*count {
                shares[gone][column] /= leaves[gone];
                out[column] += shares[column][gone] * (out[gone] / leaves[gone]);
                (gone + 1..*count).for_each(|row| shares[row][column] += shares[row][gone] * shares[gone][column]);
            }
        }
        Ok(())
    }

    /// Once eliminated, how much visits each state for what flows into each.
    pub fn visits(&self, mut amounts: [f64; SMALL]) -> [f64; SMALL] {
        for gone in 0..self.count {
            (gone + 1..self.count).for_each(|column| amounts[column] += amounts[gone] * self.shares[gone][column]);
        }
        for gone in (0..self.count).rev() {
            let returning: f64 = (gone + 1..self.count).map(|row| amounts[row] * self.shares[row][gone]).sum();
            amounts[gone] = (amounts[gone] + returning) / self.leaves[gone];
        }
        amounts
    }

    /// Bounds the error in what comes out as a share of what went in, if the states have so many edges in all.
    pub fn rounding(&self, edges: usize) -> f64 {
        (self.count * self.count * (self.count + 4) + edges) as f64 * ULP
    }
}
