//! Orders the lines of a cycle so that as little as possible flows backward, since each step back costs a sweep.
//!
//! The next line is always the one that has the greatest part of its inflow from those before it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::lines::OrderedLines;
use crate::solve::chain::Chain;

impl OrderedLines {
    pub(super) fn sweep_order(&self, chain: &Chain, positions: &Range<u32>) -> Vec<u32> {
        let members = self.order.members(positions);
        // A line's longest run speaks for it.
        let transitions = |from: usize| {
            let run = self.runs_of(members[from]).iter().max_by_key(|run| run.cells.len());
            let transitions = run.into_iter().flat_map(|run| self.transitions(chain, run, positions));
            transitions
                .filter_map(|transition| Some((transition.inside?.0, chain.chances[transition.entry])))
                .filter(move |(to, _)| *to != from)
        };
        let (mut whole, mut known) = (vec![f64::MIN_POSITIVE; members.len()], vec![0.0; members.len()]);
        (0..members.len()).flat_map(transitions).for_each(|(to, share)| whole[to] += share);

        let mut next: BinaryHeap<_> = members.iter().enumerate().map(|(at, &line)| (0, Reverse(line), at)).collect();
        let (mut order, mut is_placed) = (Vec::new(), vec![false; members.len()]);
        while let Some((_, Reverse(line), at)) = next.pop() {
            if std::mem::replace(&mut is_placed[at], true) {
                continue;
            }
            order.push(line);
            for (to, share) in transitions(at).filter(|(to, _)| !is_placed[*to]) {
                known[to] += share;
                next.push(((known[to] / whole[to] * 1e6).round() as u32, Reverse(members[to]), to));
            }
        }
        order
    }
}
