//! The way through any chain: state by state, in the order of its components. The first pass finds how often each
//! state is visited, and each load then takes a pass of its own.

use std::ops::Range;

use super::budget::{Meter, Solved};
use super::chain::{Chain, LEAST, START};
use super::components::Order;
use super::cycles::Cycles;
use super::flow::{Flow, Losses};
use super::tabulate::{Carried, Load, Route, collect, is_on_edges};
use super::weight::{Sum, ULP};

pub struct ByState {
    pub order: Order,
    pub cycles: Cycles,
}

impl Route for ByState {
    fn carry(&mut self, chain: &Chain, loads: &[Load], meter: &mut Meter) -> Solved<Carried> {
        let fresh = |shares, resets, start| {
            let mut amounts = vec![0.0; chain.row_of.len()];
            amounts[START as usize] = start;
            Flow { chain, shares, resets, amounts, losses: Losses::default() }
        };
        let mut visits = fresh(&chain.chances, None, 1.0);
        self.pass(&mut visits, meter)?;
        let mut carried = Carried { visits: self.totals(&visits), loads: Vec::new(), losses: visits.losses };
        for load in loads {
            let mut flow = fresh(&chain.chances, is_on_edges(chain, load.resets).then_some(load.resets), load.start);
            let kept: Vec<f64> = (0..load.resets.len()).map(|entry| load.share(chain, entry)).collect();
            for &state in self.order.states.iter().filter(|_| !load.added.is_empty()) {
                let visits = visits.amounts[state as usize];
                if visits >= LEAST {
                    chain.edges(state, load.added).for_each(|(next, added)| flow.amounts[next] += visits * added);
                }
            }
            let mut flow = Flow { shares: if kept.is_empty() { flow.shares } else { &kept }, ..flow };
            self.pass(&mut flow, meter)?;
            let mut ends = Vec::new();
            collect(chain, self.totals(&flow).into_iter(), |entry| flow.shares[entry], &mut ends);
            carried.loads.push(ends);
            // A track may have two loads, and its error has a part from each.
            carried.losses.drift = carried.losses.drift.max(visits.losses.drift + 2.0 * flow.losses.drift);
        }
        Ok(carried)
    }
}

impl ByState {
    fn pass(&mut self, flow: &mut Flow, meter: &mut Meter) -> Solved<()> {
        meter.work(self.order.work)?;
        let mut end = self.order.states.len() as u32;
        for group in self.order.groups.iter().rev() {
            self.pass_singles(flow, group.end..end);
            self.cycles.pass(flow, &self.order, group, meter)?;
            end = group.start;
        }
        self.pass_singles(flow, 0..end);
        Ok(())
    }

    /// For each of the moves, what has visited its states.
    fn totals(&self, flow: &Flow) -> Vec<Option<Sum>> {
        let mut totals: Vec<Option<Sum>> = vec![None; flow.chain.moves.len()];
        for &state in &self.order.states {
            totals[flow.chain.row(state).moves as usize].get_or_insert_default().add(flow.amounts[state as usize]);
        }
        totals
    }

    fn pass_singles(&self, flow: &mut Flow, positions: Range<u32>) {
        let chain = flow.chain;
        for &state in self.order.members(&positions).iter().rev() {
            let (row, inflow) = (chain.row(state), flow.amounts[state as usize]);
            if row.leaves == 0.0 {
                flow.get_stuck(state);
                continue;
            }
            let visits = inflow / flow.leaves(row);
            if visits.abs() >= LEAST {
                flow.push(state, visits, |next| next != state as usize);
            }
            flow.amounts[state as usize] = visits;
            let moves = &chain.moves[row.moves as usize];
            flow.losses.slack += 2.0 * (visits * moves.slack).min(inflow * moves.drift);
            flow.losses.drift += 2.0 * moves.drift + f64::from(row.edges + 4) * ULP;
        }
    }
}
