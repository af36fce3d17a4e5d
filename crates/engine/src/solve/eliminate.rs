//! Solves a group of states directly, by the method of Grassmann, Taksar and Heyman.
//!
//! States are taken out one at a time: an edge into the state becomes edges to wherever it leads. The chance of
//! leaving a state is found by adding up its edges, never as 1 less the chance of staying, so a way out that is taken
//! once in a trillion rounds keeps all its digits. The order of least degree keeps the new edges few.

use std::ops::Range;

use super::bits::Filled;
use super::budget::{Meter, Solved, Stop};
use super::chain::LEAST;
use super::components::Order;
use super::cycles::split_edges;
use super::flow::Flow;
use super::weight::{Sum, ULP};

/// A group's edges, with the order in which to take its states out.
pub struct Matrix {
    starts: Vec<usize>,
    columns: Vec<usize>,
    shares: Vec<f64>,
    /// For each state, the share that leaves the group.
    out: Vec<f64>,
    order: Vec<usize>,
    turns: Vec<usize>,
    /// What eliminating will cost, at most.
    pub work: u64,
    pub bytes: u64,
}

/// All that is needed to find the visits for any inflow. States are numbered by their turn.
#[derive(Default)]
pub struct Factors {
    order: Vec<usize>,
    steps: Vec<Step>,
    /// Runs of neighbouring states, each with its length. Their shares stand one after another in `onward`.
    runs: Vec<(u32, u32)>,
    onward: Vec<f64>,
    /// Edges to states that were taken out earlier.
    back: Vec<(u32, f64)>,
    /// Bounds the error in the probabilities that come out, as a share of the inflow.
    pub rounding: f64,
}

/// A state as it was when it was taken out.
struct Step {
    runs: Range<usize>,
    first_onward: usize,
    back: Range<usize>,
    leaves: f64,
    /// The share of `leaves` that leaves the group.
    out: f64,
}

impl Matrix {
    pub fn of(flow: &Flow, order: &Order, group: &Range<u32>, meter: &mut Meter) -> Solved<Matrix> {
        let (mut starts, mut columns, mut shares, mut out) = (vec![0], Vec::new(), Vec::new(), Vec::new());
        let mut edges = Vec::new();
        for (row, &state) in order.members(group).iter().enumerate() {
            // The ordering wants sorted rows with a diagonal, and no column twice.
            edges.push((row, 0.0));
            out.push(split_edges(flow, order, group, state, |column, share| edges.push((column, share))));
            edges.sort_unstable_by_key(|(column, _)| *column);
            for same in edges.chunk_by(|a, b| a.0 == b.0) {
                columns.push(same[0].0);
                shares.push(same.iter().map(|(_, share)| share).sum());
            }
            edges.clear();
            starts.push(columns.len());
        }
        meter.work(100 * columns.len())?;
        let (order, turns, info) =
            amd::order(out.len(), &starts, &columns, &amd::Control::default()).map_err(|_| Stop::TooLarge(None))?;
        let (work, bytes) =
            (info.n_mult_subs_lu as u64 * 3 / 4 + 40 * info.lnz as u64, 28 * info.lnz as u64 + 100 * out.len() as u64);
        Ok(Matrix { starts, columns, shares, out, order, turns, work, bytes })
    }

    pub fn eliminate(self) -> Solved<Factors> {
        let count = self.out.len();
        let mut factors = Factors::default();
        let (mut row, mut filled) = (vec![0.0; count], Filled::new(count));
        for (turn, &state) in self.order.iter().enumerate() {
            for edge in self.starts[state]..self.starts[state + 1] {
                let column = self.turns[self.columns[edge]];
                row[column] = self.shares[edge];
                filled.add(column, 1);
            }
            let (first_back, mut out) = (factors.back.len(), self.out[state]);
            while let Some(gone) = filled.take_first().filter(|gone| *gone < turn) {
                let (share, step) = (std::mem::take(&mut row[gone]), &factors.steps[gone]);
                if share >= LEAST {
                    for (first, onward) in runs_of(step, &factors.runs, &factors.onward) {
                        row[first..].iter_mut().zip(onward).for_each(|(sum, onward)| *sum += share * onward);
                        filled.add(first, onward.len());
                    }
                    out += share * step.out;
                    factors.back.push((gone as u32, share));
                }
            }
            // The diagonal has just been taken, and what comes straight back is dropped.
            row[turn] = 0.0;
            let (first_run, first_onward, mut leaves) = (factors.runs.len(), factors.onward.len(), Sum::of(out));
            while let Some(column) = filled.take_first() {
                match factors.runs[first_run..].last_mut().filter(|(first, length)| (first + length) as usize == column)
                {
                    Some((_, length)) => *length += 1,
                    None => factors.runs.push((column as u32, 1)),
                }
                leaves.add(row[column]);
                factors.onward.push(std::mem::take(&mut row[column]));
            }
            let leaves = leaves.value();
            if leaves < LEAST * 1e30 {
                return Err(Stop::TooFine);
            }
            factors.onward[first_onward..].iter_mut().for_each(|share| *share /= leaves);
            factors.steps.push(Step {
                runs: first_run..factors.runs.len(),
                first_onward,
                back: first_back..factors.back.len(),
                leaves,
                out: out / leaves,
            });
        }
        // Each use of a step changes one row by four roundings, which moves no probability by more than two.
        factors.rounding = (2 * factors.back.len() + 10 * count + self.columns.len()) as f64 * ULP;
        Ok(Factors { order: self.order, ..factors })
    }
}

/// Each run's first state and its shares.
fn runs_of<'f>(
    step: &Step,
    runs: &'f [(u32, u32)],
    onward: &'f [f64],
) -> impl Iterator<Item = (usize, &'f [f64])> + use<'f> {
    let mut rest = &onward[step.first_onward..];
    runs[step.runs.clone()].iter().map(move |&(first, length)| {
        let shares;
        (shares, rest) = rest.split_at(length as usize);
        (first as usize, shares)
    })
}

impl Factors {
    /// How much visits each state, for what flows into each.
    pub fn visits(&self, mut amounts: Vec<f64>) -> Vec<f64> {
        let mut sums: Vec<Sum> = self.order.iter().map(|&state| Sum::of(amounts[state])).collect();
        for (turn, step) in self.steps.iter().enumerate() {
            let arrived = sums[turn].value();
            for (first, onward) in runs_of(step, &self.runs, &self.onward) {
                sums[first..].iter_mut().zip(onward).for_each(|(sum, onward)| sum.add(arrived * onward));
            }
        }
        for (turn, step) in self.steps.iter().enumerate().rev() {
            let visits = sums[turn].value() / step.leaves;
            self.back[step.back.clone()]
                .iter()
                .for_each(|&(earlier, share)| sums[earlier as usize].add(visits * share));
            amounts[self.order[turn]] = visits;
        }
        amounts
    }
}
