//! Orders the states so that probability only ever flows forward, but within strongly connected components: sets of
//! states that can all reach one another. One with two or more states is a *cycle*.
//!
//! This is Pearce's form of Tarjan's search, which needs one number for each state.

use std::ops::Range;

use super::matrix::{Chain, START, State};

pub struct ComponentOrder {
    /// Last to first: every transition leads to a state earlier in this list, or in the same component.
    pub states: Vec<State>,
    /// The components of two or more states, as positions in `states`, in ascending order.
    pub cycles: Vec<Range<u32>>,
    /// For each state, `u32::MAX` less its position in `states`. During the search, the earliest visit that it reaches.
    ranks: Vec<u32>,
    /// What one pass over all the transitions costs.
    pub work: usize,
}

struct Visit {
    state: State,
    /// Its transitions that are still to be followed, among the chain's offsets.
    next: u32,
    end: u32,
    rank: u32,
}

impl ComponentOrder {
    pub fn of(chain: &Chain) -> ComponentOrder {
        ComponentOrder::from_roots(chain, [])
    }

    /// `roots` are states that can be reached. If they come from last to first, the order stays close to theirs.
    pub fn from_roots(chain: &Chain, roots: impl IntoIterator<Item = State>) -> ComponentOrder {
        let mut ranks = vec![0u32; chain.row_of.len()];
        let (mut states, mut cycles, mut work) = (Vec::new(), Vec::new(), 0);
        let (mut path, mut waiting) = (Vec::<Visit>::new(), Vec::<State>::new());
        let mut roots = roots.into_iter().chain([START]);
        let (mut visits, mut state) = (0, roots.next().unwrap_or(START));
        'descend: loop {
            let row = chain.row(state);
            (visits, work) = (visits + 1, work + 15 + 2 * row.transitions as usize);
            ranks[state as usize] = visits;
            let mut visit =
                Visit { state, next: row.first_offset, end: row.first_offset + row.transitions, rank: visits };
            loop {
                let mut earliest = ranks[visit.state as usize];
                for (count, offset) in chain.offsets[visit.next as usize..visit.end as usize].iter().enumerate() {
                    state = visit.state.wrapping_add(*offset);
                    if ranks[state as usize] == 0 {
                        // The same transition is looked at again on the way back, for what the descent has found.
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
                    cycles.extend(Some(first..states.len() as u32).filter(|component| component.len() > 1));
                }
                if let Some(before) = path.pop() {
                    visit = before;
                } else if let Some(root) = roots.find(|&root| ranks[root as usize] == 0) {
                    state = root;
                    continue 'descend;
                } else {
                    return ComponentOrder { states, cycles, ranks, work };
                }
            }
        }
    }

    /// A state's position within a component that it is in, or that leads to it.
    #[inline]
    pub fn position_in(&self, component: &Range<u32>, state: usize) -> Option<usize> {
        (u32::MAX - self.ranks[state]).checked_sub(component.start).map(|position| position as usize)
    }

    pub fn members(&self, component: &Range<u32>) -> &[State] {
        &self.states[component.start as usize..component.end as usize]
    }
}
