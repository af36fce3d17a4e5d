//! Passes probability through a group of states that can all reach one another.
//!
//! Most such groups leak quickly, and sweeping them until they are empty is cheapest. Two healers who fight for
//! millions of rounds would never empty, so a group that drains slowly is solved by [`super::eliminate`].

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::budget::{Meter, Solved, Stop};
use super::chain::{LEAST, State};
use super::components::Order;
use super::eliminate::{Factors, Matrix};
use super::flow::Flow;
use super::small::{SMALL, Small};
use super::weight::ULP;

/// Sweeping stops when this share of what came in is left.
pub const SETTLED: f64 = 1e-17;
/// A cycle that is not empty after so many sweeps drains slowly.
pub const FIRST_SWEEPS: usize = 300;

#[derive(Default)]
pub struct Cycles {
    /// By the start of their group, for the tracks' passes to use again.
    factors: FxHashMap<u32, Factors>,
    pub bytes: usize,
}

impl Cycles {
    pub fn pass(&mut self, flow: &mut Flow, order: &Order, group: &Range<u32>, meter: &mut Meter) -> Solved<()> {
        let chain = flow.chain;
        let members = order.members(group);
        let has_way_out = |&state: &State| {
            chain.moves[chain.row(state).moves as usize].ends > 0
                || chain.edges(state, flow.shares).any(|(next, _)| order.position_in(group, next).is_none())
        };
        if !members.iter().any(has_way_out) {
            members.iter().for_each(|&state| flow.get_stuck(state));
            return Ok(());
        }
        let inflow: f64 = members.iter().map(|&state| flow.amounts[state as usize].abs()).sum();
        if inflow < LEAST {
            return Ok(());
        }
        let rounding = if members.len() <= SMALL {
            solve_small(flow, order, group)?
        } else {
            self.solve_large(flow, order, group, inflow, meter)
                .map_err(|stop| if matches!(stop, Stop::TooLarge(_)) { Stop::SlowCycle(members.len()) } else { stop })?
        };

        let (mut by_visit, mut by_state) = (0.0, 0.0);
        for &state in members {
            let moves = &chain.moves[chain.row(state).moves as usize];
            by_visit += flow.amounts[state as usize] * moves.slack;
            by_state += moves.drift + f64::from(moves.edges) * ULP;
        }
        flow.losses.add_cycle(inflow, by_visit, by_state, rounding, 1);
        Ok(())
    }

    /// Gives a bound on its rounding, as a share of what came in.
    fn solve_large(
        &mut self,
        flow: &mut Flow,
        order: &Order,
        group: &Range<u32>,
        inflow: f64,
        meter: &mut Meter,
    ) -> Solved<f64> {
        let members = order.members(group);
        let mut sweeper = Sweeper::new(members, inflow);
        let known = self.factors.remove(&group.start);
        let (reusable, spare) = if flow.resets.is_none() { (known, None) } else { (None, known) };
        let factors = match reusable {
            Some(factors) => factors,
            None if sweeper.sweep(flow, FIRST_SWEEPS.min(members.len() / 2), u64::MAX, meter)? => {
                return Ok(sweeper.finish(flow));
            }
            None => {
                let matrix = Matrix::of(flow, order, group, meter)?;
                let is_affordable = matrix.work < meter.work_left && matrix.bytes < meter.bytes_left;
                if sweeper.sweep(
                    flow,
                    usize::MAX,
                    if is_affordable { (matrix.work / 4).min((meter.work_left - matrix.work) / 2) } else { u64::MAX },
                    meter,
                )? {
                    return Ok(sweeper.finish(flow));
                }
                meter.work(matrix.work as usize)?;
                meter.take(matrix.bytes as usize)?;
                self.bytes += matrix.bytes as usize;
                matrix.eliminate()?
            }
        };
        let visits = factors.visits(members.iter().map(|&state| flow.amounts[state as usize]).collect());
        leave(flow, order, group, &visits);
        sweeper.add_visits(flow);
        let rounding = factors.rounding;
        self.factors
            .extend(if flow.resets.is_none() { Some(factors) } else { spare }.map(|factors| (group.start, factors)));
        Ok(rounding)
    }
}

/// Where a state's share goes: calls `inside` for each edge to another member, and gives all that goes elsewhere.
#[inline]
pub fn split_edges(
    flow: &Flow,
    order: &Order,
    group: &Range<u32>,
    state: State,
    mut inside: impl FnMut(usize, f64),
) -> f64 {
    let (chain, row) = (flow.chain, flow.chain.row(state));
    let mut elsewhere = chain.moves[row.moves as usize].ending;
    for (next, share) in chain.edges(state, flow.shares) {
        match order.position_in(group, next) {
            None => elsewhere += share,
            Some(_) if next == state as usize => {}
            Some(position) => inside(position, share),
        }
    }
    elsewhere + flow.resets.map_or(0.0, |resets| resets[row.chances()].iter().sum())
}

/// Sends the members' visits on to the states outside the group.
fn leave(flow: &mut Flow, order: &Order, group: &Range<u32>, visits: &[f64]) {
    let members = order.members(group);
    for (&state, &visits) in members.iter().zip(visits).filter(|(_, visits)| visits.abs() >= LEAST) {
        flow.push(state, visits, |next| order.position_in(group, next).is_none());
    }
    members.iter().zip(visits).for_each(|(&state, &visits)| flow.amounts[state as usize] = visits);
}

/// Gives a bound on its rounding.
fn solve_small(flow: &mut Flow, order: &Order, group: &Range<u32>) -> Solved<f64> {
    let members = order.members(group);
    let (mut small, mut inflow, mut edges) = (Small::of(members.len()), [0.0; SMALL], 0);
    for (row, &state) in members.iter().enumerate() {
        small.out[row] = split_edges(flow, order, group, state, |column, share| small.shares[row][column] += share);
        inflow[row] = flow.amounts[state as usize];
        edges += flow.chain.row(state).edges as usize;
    }
    small.eliminate()?;
    leave(flow, order, group, &small.visits(inflow)[..members.len()]);
    Ok(small.rounding(edges))
}

/// Pushes what is in a group along its edges, again and again. What is still in it stays in the flow's amounts.
struct Sweeper {
    /// In the order of their numbers, which is that of the memory, and roughly that of time.
    states: Vec<State>,
    visits: Vec<f64>,
    settled: f64,
}

impl Sweeper {
    fn new(members: &[State], inflow: f64) -> Sweeper {
        let mut states = members.to_vec();
        states.sort_unstable();
        Sweeper { visits: vec![0.0; states.len()], states, settled: inflow * SETTLED }
    }

    /// Sweeps at most so often and for so much work, and says whether the group is as good as empty.
    fn sweep(&mut self, flow: &mut Flow, sweeps: usize, mut work_left: u64, meter: &mut Meter) -> Solved<bool> {
        let too_little = (self.settled / self.states.len() as f64).max(LEAST);
        for _ in 0..sweeps {
            let (mut moved, mut work) = (0.0, self.states.len());
            for (&state, visits) in self.states.iter().zip(&mut self.visits) {
                let amount = flow.amounts[state as usize];
                if amount.abs() >= too_little {
                    flow.amounts[state as usize] = 0.0;
                    flow.push(state, amount, |_| true);
                    *visits += amount;
                    (moved, work) = (moved + amount.abs(), work + 6 + 2 * flow.chain.row(state).edges as usize);
                }
            }
            meter.work(work)?;
            // An end gets the visits times its chance, so each addition to them may be off by a rounding of that.
            flow.losses.slack += ULP * (moved + self.settled / SETTLED);
            flow.losses.drift += ULP * work as f64;
            work_left = work_left.saturating_sub(work as u64);
            if moved <= self.settled || work_left == 0 {
                return Ok(moved <= self.settled);
            }
        }
        Ok(false)
    }

    fn finish(self, flow: &mut Flow) -> f64 {
        flow.losses.unsettled +=
            self.states.iter().map(|&state| std::mem::take(&mut flow.amounts[state as usize]).abs()).sum::<f64>();
        self.add_visits(flow);
        0.0
    }

    fn add_visits(&self, flow: &mut Flow) {
        self.states.iter().zip(&self.visits).for_each(|(&state, visits)| flow.amounts[state as usize] += visits);
    }
}
