//! The elimination of Grassmann, Taksar and Heyman on a few states, with a full matrix. Both traversals use it.

use crate::solve::basics::{ROUNDOFF, Solved, Stop, UNDERFLOW};

/// A component of up to this many lines is solved on the spot.
pub const MOST_DENSE: usize = 8;

/// `N` is its room.
pub struct DenseMatrix<const N: usize = MOST_DENSE> {
    pub count: usize,
    /// From each state to each other one.
    pub shares: [[f64; N]; N],
    /// For each state, the share that leaves the component.
    pub out: [f64; N],
    leaving: [f64; N],
}

impl<const N: usize> DenseMatrix<N> {
    pub fn of(count: usize) -> Self {
        DenseMatrix { count, shares: [[0.0; N]; N], out: [0.0; N], leaving: [0.0; N] }
    }

    pub fn eliminate(&mut self) -> Solved<()> {
        let DenseMatrix { count, shares, out, leaving } = self;
        for gone in 0..*count {
            leaving[gone] = out[gone] + shares[gone][gone + 1..*count].iter().sum::<f64>();
            if leaving[gone] < UNDERFLOW {
                return Err(Stop::TooFine);
            }
            let (earlier, later) = shares.split_at_mut(gone + 1);
            let (onward, leaves) = (&mut earlier[gone][gone + 1..*count], out[gone] / leaving[gone]);
            onward.iter_mut().for_each(|share| *share /= leaving[gone]);
            // Most cycles are little more than a ring, in which few states lead to any one.
            for (row, out) in later.iter_mut().zip(&mut out[gone + 1..*count]).filter(|(row, _)| row[gone] != 0.0) {
                let share = row[gone];
                *out += share * leaves;
                row[gone + 1..].iter_mut().zip(&*onward).for_each(|(sum, onward)| *sum += share * onward);
            }
        }
        Ok(())
    }

    /// Once eliminated, how much visits each state for what flows into each.
    pub fn visits(&self, mut amounts: [f64; N]) -> [f64; N] {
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
