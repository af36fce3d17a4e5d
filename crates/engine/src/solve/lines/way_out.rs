//! Shows that a group of lines holds no stalemate, before it is swept.

use super::sweep::most_sweeps;
use super::{Group, Lines};
use crate::solve::bits::{Bits, mask, words};
use crate::solve::budget::{Meter, Solved};
use crate::solve::chain::{Chain, State};
use crate::solve::reach::Reach;

impl Lines {
    /// Whether every state of a group is seen to lead out of it. `can_leave` is scratch space.
    pub(super) fn has_way_out(
        &self,
        chain: &Chain,
        group: &Group,
        reach: &Reach,
        can_leave: &mut Option<Bits>,
        meter: &mut Meter,
    ) -> Solved<bool> {
        let can_leave = can_leave.get_or_insert_with(|| Bits::new(chain.row_of.len()));
        let mut open = self.sweeping_order(group);
        open.retain(|run| {
            let mut edges = self.edges(chain, run, &group.positions);
            let leaves = chain.moves[run.row.moves as usize].ends > 0 || edges.any(|edge| edge.inside.is_none());
            words(&run.cells).filter(|_| leaves).for_each(|word| can_leave.words[word] |= mask(&run.cells, word));
            !leaves
        });
        open.reverse();
        for _ in 0..most_sweeps(group) {
            let (mut has_grown, mut work) = (false, 0);
            open.retain(|run| {
                let mut is_open = false;
                for word in words(&run.cells).rev() {
                    let states = reach.states.words[word] & mask(&run.cells, word);
                    while let wanted @ 1.. = states & !can_leave.words[word] {
                        let lowest = wanted.trailing_zeros();
                        let nexts =
                            chain.offsets(&run.row).iter().map(|by| (64 * word as State + lowest).wrapping_add(*by));
                        let found =
                            wanted & nexts.fold(0, |found, next| found | can_leave.from(next as usize)) << lowest;
                        can_leave.words[word] |= found;
                        work += 5 + 2 * run.row.edges as usize;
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
