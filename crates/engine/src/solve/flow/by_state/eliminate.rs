//! Solves a cycle directly, by the method of Grassmann, Taksar and Heyman (GTH).
//!
//! States are taken out one at a time: a transition into the state becomes transitions to wherever it leads. The chance
//! of leaving a state is found by adding up its transitions, never as 1 less the chance of staying, so a way out that
//! is taken once in a trillion rounds keeps all its digits. The minimum degree ordering keeps the new transitions few.

use std::ops::Range;

use super::pass::{StatePass, split_transitions};
use crate::solve::basics::{BitQueue, Meter, ROUNDOFF, Solved, Stop, Sum, UNDERFLOW};
use crate::solve::chain::ComponentOrder;

/// A component's transitions, with the order in which to take its states out.
pub struct SparseMatrix {
    starts: Vec<usize>,
    columns: Vec<usize>,
    shares: Vec<f64>,
    /// For each state, the share that leaves the component.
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
    pivots: Vec<Pivot>,
    /// Runs of neighbouring states, each with its length. Their shares stand one after another in `onward`.
    runs: Vec<(u32, u32)>,
    onward: Vec<f64>,
    /// Transitions to states that were taken out earlier.
    back: Vec<(u32, f64)>,
    /// Bounds the error in the probabilities that come out, as a share of the inflow.
    pub rounding: f64,
}

/// A state as it was when it was taken out.
struct Pivot {
    runs: Range<usize>,
    first_onward: usize,
    back: Range<usize>,
    leaving: f64,
    /// The share of `leaving` that leaves the component.
    out: f64,
}

impl SparseMatrix {
    pub fn of(
        pass: &StatePass,
        order: &ComponentOrder,
        component: &Range<u32>,
        meter: &mut Meter,
    ) -> Solved<SparseMatrix> {
        let members = order.members(component);
        SparseMatrix::by_rows(members.len(), meter, |row, transitions| {
            split_transitions(
                pass,
                |next| order.position_in(component, next),
                members[row],
                |column, share| transitions.push((column, share)),
            )
        })
    }

    /// `fill` pushes a row's columns with their shares, and gives the share that leaves.
    pub fn by_rows(
        count: usize,
        meter: &mut Meter,
        mut fill: impl FnMut(usize, &mut Vec<(usize, f64)>) -> f64,
    ) -> Solved<SparseMatrix> {
        let (mut starts, mut columns, mut shares, mut out) = (vec![0], Vec::new(), Vec::new(), Vec::new());
        let mut transitions = Vec::new();
        for row in 0..count {
            // The ordering wants sorted rows with a diagonal, and no column twice.
            transitions.push((row, 0.0));
            out.push(fill(row, &mut transitions));
            transitions.sort_unstable_by_key(|(column, _)| *column);
            for same in transitions.chunk_by(|a, b| a.0 == b.0) {
                columns.push(same[0].0);
                shares.push(same.iter().map(|(_, share)| share).sum());
            }
            transitions.clear();
            starts.push(columns.len());
        }
        meter.work(100 * columns.len())?;
        let (order, turns, info) = amd::order(out.len(), &starts, &columns, &amd::Control::default())
            .map_err(|_| Stop::TooLarge(Vec::new()))?;
        let (work, bytes) =
            (info.n_mult_subs_lu as u64 * 3 / 4 + 40 * info.lnz as u64, 28 * info.lnz as u64 + 100 * out.len() as u64);
        Ok(SparseMatrix { starts, columns, shares, out, order, turns, work, bytes })
    }

    pub fn eliminate(self) -> Solved<Factors> {
        let count = self.out.len();
        let mut factors = Factors::default();
        let (mut row, mut filled) = (vec![0.0; count], BitQueue::new(count));
        for (turn, &state) in self.order.iter().enumerate() {
            for transition in self.starts[state]..self.starts[state + 1] {
                let column = self.turns[self.columns[transition]];
                row[column] = self.shares[transition];
                filled.add(column, 1);
            }
            let (first_back, mut out) = (factors.back.len(), self.out[state]);
            while let Some(gone) = filled.take_first().filter(|gone| *gone < turn) {
                let (share, pivot) = (std::mem::take(&mut row[gone]), &factors.pivots[gone]);
                if share >= UNDERFLOW {
                    for (first, onward) in runs_of(pivot, &factors.runs, &factors.onward) {
                        row[first..].iter_mut().zip(onward).for_each(|(sum, onward)| *sum += share * onward);
                        filled.add(first, onward.len());
                    }
                    out += share * pivot.out;
                    factors.back.push((gone as u32, share));
                }
            }
            // The diagonal has just been taken, and what comes straight back is dropped.
            row[turn] = 0.0;
            let (first_run, first_onward, mut leaving) = (factors.runs.len(), factors.onward.len(), Sum::of(out));
            while let Some(column) = filled.take_first() {
                match factors.runs[first_run..].last_mut().filter(|(first, length)| (first + length) as usize == column)
                {
                    Some((_, length)) => *length += 1,
                    None => factors.runs.push((column as u32, 1)),
                }
                leaving.add(row[column]);
                factors.onward.push(std::mem::take(&mut row[column]));
            }
            let leaving = leaving.value();
            if leaving < UNDERFLOW * 1e30 {
                return Err(Stop::TooFine);
            }
            factors.onward[first_onward..].iter_mut().for_each(|share| *share /= leaving);
            factors.pivots.push(Pivot {
                runs: first_run..factors.runs.len(),
                first_onward,
                back: first_back..factors.back.len(),
                leaving,
                out: out / leaving,
            });
        }
        // Each use of a pivot changes one row by four roundings, which moves no probability by more than two.
        factors.rounding = (2 * factors.back.len() + 10 * count + self.columns.len()) as f64 * ROUNDOFF;
        Ok(Factors { order: self.order, ..factors })
    }
}

/// Each run's first state and its shares.
fn runs_of<'f>(
    pivot: &Pivot,
    runs: &'f [(u32, u32)],
    onward: &'f [f64],
) -> impl Iterator<Item = (usize, &'f [f64])> + use<'f> {
    let mut rest = &onward[pivot.first_onward..];
    runs[pivot.runs.clone()].iter().map(move |&(first, length)| {
        let shares;
        (shares, rest) = rest.split_at(length as usize);
        (first as usize, shares)
    })
}

impl Factors {
    /// What each state comes to in all before the component is left, if each visit to a state gains its amount.
    pub fn totals(&self, amounts: &mut [f64]) {
        let mut totals: Vec<f64> = self.order.iter().map(|&state| amounts[state]).collect();
        for (turn, pivot) in self.pivots.iter().enumerate() {
            let back = self.back[pivot.back.clone()].iter().map(|&(earlier, share)| share * totals[earlier as usize]);
            totals[turn] = (totals[turn] + back.sum::<f64>()) / pivot.leaving;
        }
        for (turn, pivot) in self.pivots.iter().enumerate().rev() {
            for (first, onward) in runs_of(pivot, &self.runs, &self.onward) {
                totals[turn] += totals[first..].iter().zip(onward).map(|(total, share)| total * share).sum::<f64>();
            }
            amounts[self.order[turn]] = totals[turn];
        }
    }

    /// How much visits each state, for what flows into each.
    pub fn visits(&self, mut amounts: Vec<f64>) -> Vec<f64> {
        let mut sums: Vec<Sum> = self.order.iter().map(|&state| Sum::of(amounts[state])).collect();
        for (turn, pivot) in self.pivots.iter().enumerate() {
            let arrived = sums[turn].value();
            for (first, onward) in runs_of(pivot, &self.runs, &self.onward) {
                sums[first..].iter_mut().zip(onward).for_each(|(sum, onward)| sum.add(arrived * onward));
            }
        }
        for (turn, pivot) in self.pivots.iter().enumerate().rev() {
            let visits = sums[turn].value() / pivot.leaving;
            self.back[pivot.back.clone()]
                .iter()
                .for_each(|&(earlier, share)| sums[earlier as usize].add(visits * share));
            amounts[self.order[turn]] = visits;
        }
        amounts
    }
}
