//! Shows that a component of lines holds no stalemate, before it is swept.

use super::lines::{Component, OrderedLines, most_sweeps};
use crate::solve::basics::{BitSet, Meter, Solved, mask, words};
use crate::solve::chain::{Chain, State};
use crate::solve::explore::Reachable;

impl OrderedLines {
    /// Whether every state of a component is seen to lead out of it. `can_leave` is scratch space.
    pub(super) fn has_way_out(
        &self,
        chain: &Chain,
        component: &Component,
        reachable: &Reachable,
        can_leave: &mut Option<BitSet>,
        meter: &mut Meter,
    ) -> Solved<bool> {
        let can_leave = can_leave.get_or_insert_with(|| BitSet::new(chain.row_of.len()));
        let mut open = self.runs_to_sweep(component);
        open.retain(|run| {
            let mut transitions = self.transitions(chain, run, &component.positions);
            let leaving = chain.branchings[run.row.branching as usize].sinks > 0
                || transitions.any(|transition| transition.inside.is_none());
            words(&run.cells).filter(|_| leaving).for_each(|word| can_leave.words[word] |= mask(&run.cells, word));
            !leaving
        });
        open.reverse();
        for _ in 0..most_sweeps(component) {
            let (mut has_grown, mut work) = (false, 0);
            open.retain(|run| {
                let mut is_open = false;
                for word in words(&run.cells).rev() {
                    let states = reachable.states.words[word] & mask(&run.cells, word);
                    while let wanted @ 1.. = states & !can_leave.words[word] {
                        let lowest = wanted.trailing_zeros();
                        let nexts =
                            chain.offsets(&run.row).iter().map(|by| (64 * word as State + lowest).wrapping_add(*by));
                        let found =
                            wanted & nexts.fold(0, |found, next| found | can_leave.from(next as usize)) << lowest;
                        can_leave.words[word] |= found;
                        work += 5 + 2 * run.row.transitions as usize;
                        if found == 0 {
                            is_open = true;
                            break;
                        }
                        has_grown = true;
                    }
                }
                is_open
            });
            meter.work(work)?;
            if open.is_empty() || !has_grown {
                break;
            }
        }
        Ok(open.is_empty())
    }
}
