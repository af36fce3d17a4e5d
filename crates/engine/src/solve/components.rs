//! Orders the states so that probability only ever flows forward, but within groups that form cycles.
//!
//! This is Pearce's form of Tarjan's search for strongly connected components, which needs one number for each state.

use std::ops::Range;

use super::chain::{Chain, START, State};

pub struct Order {
    /// Last to first: every edge leads to a state earlier in this list, or in the same group.
    pub states: Vec<State>,
    /// The runs of two or more `states` that can all reach one another, in ascending order.
    pub groups: Vec<Range<u32>>,
    /// For each state, `u32::MAX` less its position in `states`. During the search, the earliest visit that it reaches.
    ranks: Vec<u32>,
    /// What one pass over all the edges costs.
    pub work: usize,
}

struct Visit {
    state: State,
    /// Its edges that are still to be followed, among the chain's offsets.
    next: u32,
    end: u32,
    rank: u32,
}

impl Order {
    pub fn of(chain: &Chain) -> Order {
        let mut ranks = vec![0u32; chain.row_of.len()];
        let (mut states, mut groups, mut work) = (Vec::new(), Vec::new(), 0);
        let (mut path, mut waiting) = (Vec::<Visit>::new(), Vec::<State>::new());
        let (mut visits, mut state) = (0, START);
        'descend: loop {
            let row = chain.row(state);
            (visits, work) = (visits + 1, work + 15 + 2 * row.edges as usize);
            ranks[state as usize] = visits;
            let mut visit = Visit { state, next: row.first_offset, end: row.first_offset + row.edges, rank: visits };
            loop {
                let mut earliest = ranks[visit.state as usize];
                for (count, offset) in chain.offsets[visit.next as usize..visit.end as usize].iter().enumerate() {
                    state = visit.state.wrapping_add(*offset);
                    if ranks[state as usize] == 0 {
                        // The same edge is looked at again on the way back, for what the descent has found.
                        ranks[visit.state as usize] = earliest;
                        path.push(Visit { next: visit.next + count as u32, ..visit });
                        continue 'descend;
                    }
                    earliest = earliest.min(ranks[state as usize]);
                }
                if earliest < visit.rank {
                    ranks[visit.state as usize] = earliest;
                    waiting.push(visit.state);
                } else {
                    let first = states.len() as u32;
                    let mut member = Some(visit.state);
                    while let Some(state) = member {
                        ranks[state as usize] = u32::MAX - states.len() as u32;
                        states.push(state);
                        member = waiting.pop_if(|state| ranks[*state as usize] >= visit.rank);
                    }
                    groups.extend(Some(first..states.len() as u32).filter(|group| group.len() > 1));
                }
                match path.pop() {
                    Some(before) => visit = before,
                    None => return Order { states, groups, ranks, work },
                }
            }
        }
    }

    /// A state's position within a group that it is in, or that leads to it.
    #[inline]
    pub fn position_in(&self, group: &Range<u32>, state: usize) -> Option<usize> {
        (u32::MAX - self.ranks[state]).checked_sub(group.start).map(|position| position as usize)
    }

    pub fn members(&self, group: &Range<u32>) -> &[State] {
        &self.states[group.start as usize..group.end as usize]
    }
}
