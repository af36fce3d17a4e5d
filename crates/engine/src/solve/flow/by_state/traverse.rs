//! Passes the components one after another. The first pass finds how often each state is visited, and each quantity
//! then takes a pass of its own.

use std::ops::Range;

use super::cycles::CycleSolver;
use super::pass::StatePass;
use crate::solve::basics::{Convergence, Meter, ROUNDOFF, Solved, Sum, UNDERFLOW};
use crate::solve::chain::{Chain, ComponentOrder, START, State};
use crate::solve::flow::leakage::Leakage;
use crate::solve::flow::traversal::{Passed, Quantity, Traversal, add_to_sinks, is_on_transitions};

/// In states.
const MOST_SEARCHED: usize = 500_000;

pub struct ByState {
    pub order: ComponentOrder,
    pub cycle_solver: CycleSolver,
}

impl Traversal for ByState {
    fn pass_all(
        &mut self,
        chain: &Chain,
        quantities: &[Quantity],
        convergence: Convergence,
        meter: &mut Meter,
    ) -> Solved<Passed> {
        let fresh = |shares, resets, quantity: &Quantity| {
            let mut amounts = vec![0.0; chain.row_of.len()];
            amounts[START as usize] = quantity.start;
            StatePass {
                chain,
                shares,
                resets,
                amounts,
                leakage: Leakage::default(),
                convergence: quantity.convergence(convergence),
            }
        };
        let rounding = self.rounding_of_singles(chain);
        let mut visits = fresh(&chain.chances, None, &Quantity::PROBABILITY);
        self.pass(&mut visits, rounding, meter)?;
        let mut passed =
            Passed { visits: self.totals(&visits), quantities: Vec::new(), left: Vec::new(), leakage: visits.leakage };
        for quantity in quantities {
            let mut pass =
                fresh(&chain.chances, is_on_transitions(chain, quantity.resets).then_some(quantity.resets), quantity);
            let kept: Vec<f64> = (0..quantity.resets.len()).map(|entry| quantity.share(chain, entry)).collect();
            for &state in self.order.states.iter().filter(|_| !quantity.added.is_empty()) {
                let visits = visits.amounts[state as usize];
                if visits >= UNDERFLOW {
                    chain
                        .transitions(state, quantity.added)
                        .for_each(|(next, added)| pass.amounts[next] += visits * added);
                }
            }
            let mut pass = StatePass { shares: if kept.is_empty() { pass.shares } else { &kept }, ..pass };
            self.pass(&mut pass, rounding, meter)?;
            let mut sinks = Vec::new();
            add_to_sinks(chain, self.totals(&pass).into_iter(), |entry| pass.shares[entry], &mut sinks);
            passed.quantities.push(sinks);
            passed.left.push(pass.leakage.unconverged);
            // A reward may have two quantities, and its error has a part from each.
            passed.leakage.relative_error =
                passed.leakage.relative_error.max(visits.leakage.relative_error + 2.0 * pass.leakage.relative_error);
        }
        Ok(passed)
    }
}

impl ByState {
    /// Bounds the relative error from the states that are in no cycle. It adds up along a path and not across paths,
    /// which matters most where a chain is one step of another. A large chain is spared the search for its worst path.
    fn rounding_of_singles(&self, chain: &Chain) -> f64 {
        let own =
            |state: State| 2.0 * chain.branchings[chain.row(state).branching as usize].relative_error + 4.0 * ROUNDOFF;
        let (mut cycles, mut end) = (self.order.cycles.iter().rev().peekable(), self.order.states.len() as u32);
        let components = std::iter::from_fn(|| {
            let component = cycles.next_if(|cycle| cycle.end == end).cloned().unwrap_or(end.checked_sub(1)?..end);
            end = component.start;
            Some(self.order.members(&component))
        });
        if chain.row_of.len() > MOST_SEARCHED {
            let singles = components.filter(|members| members.len() == 1).flatten();
            return singles.map(|&state| own(state) + f64::from(chain.row(state).transitions) * ROUNDOFF).sum();
        }
        let (mut errors, mut worst) = (vec![0.0; chain.row_of.len()], 0.0);
        for members in components {
            let entering = members.iter().map(|&state| errors[state as usize]).fold(0.0, f64::max);
            let leaving = entering + if let [single] = *members { own(single) } else { 0.0 };
            for (next, _) in members.iter().flat_map(|&state| chain.transitions(state, &chain.chances)) {
                errors[next] = leaving.max(errors[next]) + ROUNDOFF;
            }
            worst = leaving.max(worst);
        }
        worst
    }

    fn pass(&mut self, pass: &mut StatePass, rounding: f64, meter: &mut Meter) -> Solved<()> {
        pass.leakage.relative_error += rounding;
        meter.work(self.order.work)?;
        let mut end = self.order.states.len() as u32;
        for component in self.order.cycles.iter().rev() {
            self.pass_singles(pass, component.end..end);
            self.cycle_solver.pass(pass, &self.order, component, meter)?;
            end = component.start;
        }
        self.pass_singles(pass, 0..end);
        Ok(())
    }

    /// For each branching, what has visited its states.
    fn totals(&self, pass: &StatePass) -> Vec<Option<Sum>> {
        let mut totals: Vec<Option<Sum>> = vec![None; pass.chain.branchings.len()];
        for &state in &self.order.states {
            totals[pass.chain.row(state).branching as usize].get_or_insert_default().add(pass.amounts[state as usize]);
        }
        totals
    }

    fn pass_singles(&self, pass: &mut StatePass, positions: Range<u32>) {
        let chain = pass.chain;
        for &state in self.order.members(&positions).iter().rev() {
            let (row, inflow) = (chain.row(state), pass.amounts[state as usize]);
            if row.leaving == 0.0 {
                pass.get_stuck(state);
                continue;
            }
            let visits = inflow / pass.leaving(row);
            if visits.abs() >= UNDERFLOW {
                pass.push(state, visits, |next| next != state as usize);
            }
            pass.amounts[state as usize] = visits;
            let branching = &chain.branchings[row.branching as usize];
            pass.leakage.absolute_error +=
                2.0 * (visits * branching.absolute_error).min(inflow * branching.relative_error);
        }
    }
}
