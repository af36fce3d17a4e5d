//! The elimination of Grassmann, Taksar and Heyman on a few states, with a full matrix. Both traversals use it.

use crate::solve::basics::{ROUNDOFF, Solved, Stop, UNDERFLOW};

/// A component of up to this many states is solved on the spot.
pub const MOST_DENSE: usize = 8;

#[derive(Default)]
pub struct DenseMatrix {
    pub count: usize,
    /// From each state to each other one.
    pub shares: [[f64; MOST_DENSE]; MOST_DENSE],
    /// For each state, the share that leaves the component.
    pub out: [f64; MOST_DENSE],
    leaving: [f64; MOST_DENSE],
}

impl DenseMatrix {
    pub fn of(count: usize) -> DenseMatrix {
        DenseMatrix { count, ..DenseMatrix::default() }
    }

    pub fn eliminate(&mut self) -> Solved<()> {
        let DenseMatrix { count, shares, out, leaving } = self;
        for gone in 0..*count {
            leaving[gone] = out[gone] + shares[gone][gone + 1..*count].iter().sum::<f64>();
            if leaving[gone] < UNDERFLOW {
                return Err(Stop::TooFine);
            }
            for column in gone + 1..*count {
                shares[gone][column] /= leaving[gone];
                out[column] += shares[column][gone] * (out[gone] / leaving[gone]);
                (gone + 1..*count).for_each(|row| shares[row][column] += shares[row][gone] * shares[gone][column]);
            }
        }
        Ok(())
    }

    /// Once eliminated, how much visits each state for what flows into each.
    pub fn visits(&self, mut amounts: [f64; MOST_DENSE]) -> [f64; MOST_DENSE] {
        for gone in 0..self.count {
            (gone + 1..self.count).for_each(|column| amounts[column] += amounts[gone] * self.shares[gone][column]);
        }
        for gone in (0..self.count).rev() {
            let returning: f64 = (gone + 1..self.count).map(|row| amounts[row] * self.shares[row][gone]).sum();
            amounts[gone] = (amounts[gone] + returning) / self.leaving[gone];
        }
        amounts
    }

    /// Bounds the error in what comes out as a share of what went in, if the states have so many transitions in all.
    pub fn rounding(&self, transitions: usize) -> f64 {
        (self.count * self.count * (self.count + 4) + transitions) as f64 * ROUNDOFF
    }
}
