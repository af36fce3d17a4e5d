//! Passes probability through a cycle: a strongly connected component of two or more states.
//!
//! Most cycles drain quickly, and sweeping them until they are empty is cheapest. Two healers who fight for millions of
//! rounds would never empty, so one that drains slowly is solved by [`super::eliminate`].

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::eliminate::{Factors, SparseMatrix};
use super::pass::{StatePass, split_transitions};
use super::sweep::Sweeper;
use crate::solve::basics::{Meter, ROUNDOFF, Solved, Stop, UNDERFLOW};
use crate::solve::chain::{ComponentOrder, State};
use crate::solve::flow::dense::DenseMatrix;
use crate::solve::flow::traversal::FIRST_SWEEPS;

#[derive(Default)]
pub struct CycleSolver {
    /// By the start of their component, for the rewards' passes to use again.
    factors: FxHashMap<u32, Factors>,
    pub bytes: usize,
}

impl CycleSolver {
    pub fn pass(
        &mut self,
        pass: &mut StatePass,
        order: &ComponentOrder,
        component: &Range<u32>,
        meter: &mut Meter,
    ) -> Solved<()> {
        let chain = pass.chain;
        let members = order.members(component);
        let has_way_out = |&state: &State| {
            chain.branchings[chain.row(state).branching as usize].sinks > 0
                || chain.transitions(state, pass.shares).any(|(next, _)| order.position_in(component, next).is_none())
        };
        if !members.iter().any(has_way_out) {
            members.iter().for_each(|&state| pass.get_stuck(state));
            return Ok(());
        }
        let inflow: f64 = members.iter().map(|&state| pass.amounts[state as usize].abs()).sum();
        if inflow < UNDERFLOW {
            return Ok(());
        }
        let rounding = match members.len() {
            ..=4 => solve_dense::<4>(pass, members)?,
            5..=8 => solve_dense::<8>(pass, members)?,
            9..=16 => solve_dense::<16>(pass, members)?,
            _ => self.solve_large(pass, order, component, inflow, meter).map_err(|stop| {
                if matches!(stop, Stop::TooLarge(_)) { Stop::SlowCycle(members.len()) } else { stop }
            })?,
        };

        let (mut by_visit, mut by_state) = (0.0, 0.0);
        for &state in members {
            let branching = &chain.branchings[chain.row(state).branching as usize];
            by_visit += pass.amounts[state as usize] * branching.absolute_error;
            by_state += branching.relative_error + f64::from(branching.transitions) * ROUNDOFF;
        }
        pass.leakage.add_cycle(inflow, by_visit, by_state, rounding, 1);
        Ok(())
    }

    /// Gives a bound on its rounding, as a share of what came in.
    fn solve_large(
        &mut self,
        pass: &mut StatePass,
        order: &ComponentOrder,
        component: &Range<u32>,
        inflow: f64,
        meter: &mut Meter,
    ) -> Solved<f64> {
        let members = order.members(component);
        let mut sweeper = Sweeper::new(members, inflow, pass.convergence);
        let first_sweeps = FIRST_SWEEPS.min(members.len() / 2) * pass.convergence.effort();
        let known = self.factors.remove(&component.start);
        let (reusable, spare) = if pass.resets.is_none() { (known, None) } else { (None, known) };
        let factors = match reusable {
            Some(factors) => factors,
            None if sweeper.sweep(pass, first_sweeps, u64::MAX, meter)? => {
                return Ok(sweeper.finish(pass));
            }
            None => {
                let matrix = SparseMatrix::of(pass, order, component, meter)?;
                let is_affordable = matrix.work < meter.work_left && matrix.bytes < meter.bytes_left;
                if sweeper.sweep(
                    pass,
                    usize::MAX,
                    if is_affordable { (matrix.work / 4).min((meter.work_left - matrix.work) / 2) } else { u64::MAX },
                    meter,
                )? {
                    return Ok(sweeper.finish(pass));
                }
                meter.work(matrix.work as usize)?;
                meter.take(matrix.bytes as usize)?;
                self.bytes += matrix.bytes as usize;
                matrix.eliminate()?
            }
        };
        let visits = factors.visits(members.iter().map(|&state| pass.amounts[state as usize]).collect());
        leave(pass, members, &visits, |next| order.position_in(component, next).is_none());
        sweeper.add_visits(pass);
        let rounding = factors.rounding;
        self.factors.extend(
            if pass.resets.is_none() { Some(factors) } else { spare }.map(|factors| (component.start, factors)),
        );
        Ok(rounding)
    }
}

/// Sends the members' visits on to the states outside the component.
fn leave(pass: &mut StatePass, members: &[State], visits: &[f64], is_outside: impl Fn(usize) -> bool + Copy) {
    for (&state, &visits) in members.iter().zip(visits).filter(|(_, visits)| visits.abs() >= UNDERFLOW) {
        pass.push(state, visits, is_outside);
    }
    members.iter().zip(visits).for_each(|(&state, &visits)| pass.amounts[state as usize] = visits);
}

/// For a component of at most `N` states. Gives a bound on its rounding.
fn solve_dense<const N: usize>(pass: &mut StatePass, members: &[State]) -> Solved<f64> {
    // Comparing with them all at once is quicker than looking a state up in memory.
    let padded: [State; N] = std::array::from_fn(|at| members[at.min(members.len() - 1)]);
    let is_member = |next: usize| padded.iter().fold(false, |is, &member| is | (member == next as State));
    let position = |next: usize| is_member(next).then(|| padded.iter().position(|&it| it == next as State)).flatten();
    let (mut dense, mut inflow, mut transitions) = (DenseMatrix::<N>::of(members.len()), [0.0; N], 0);
    for (row, &state) in members.iter().enumerate() {
        dense.out[row] = split_transitions(pass, position, state, |column, share| dense.shares[row][column] += share);
        inflow[row] = pass.amounts[state as usize];
        transitions += pass.chain.row(state).transitions as usize;
    }
    dense.eliminate()?;
    leave(pass, members, &dense.visits(inflow)[..members.len()], |next| !is_member(next));
    Ok(dense.rounding(transitions))
}
