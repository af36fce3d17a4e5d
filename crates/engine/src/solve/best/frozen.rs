//! The odds once the players' picks are fixed. The game is then a chain, through which `flow` passes the probability.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::Word;

use super::pages::Pages;
use super::stencils::{Position, Stencils};
use super::values::Values;
use crate::keyed::Key;
use crate::solve::basics::{Absorption, Mass, Solved, Stop};
use crate::solve::chain::{self, Chain, ComponentOrder, State, UNEXPLORED};
use crate::solve::flow::{ByState, absorb};
use crate::solve::results::Solution;
use crate::solve::symbolic::{Successors, Transition};

/// The solved game, and perhaps another form of it whose states are the ones to follow: one that has a track's value in
/// them, or a tighter tolerance.
pub struct Forms<'a> {
    pub solved: &'a mut Stencils,
    pub values: &'a mut Values,
    pub finer: Option<Stencils>,
}

/// How often a cell of a menu is taken in a battle.
pub struct Taken {
    pub menu: u32,
    pub cell: usize,
    pub times: f64,
}

/// For each of the finer form's locations that is a pause: the solved form's, and where its variables are.
type Places = Vec<Option<(usize, Vec<usize>)>>;

struct Freezer<'a> {
    forms: Forms<'a>,
    places: Places,
    chain: Chain,
    pages: Pages<State>,
    queue: std::collections::VecDeque<(Position, State)>,
    /// The chain's copy of each branching, which is apart for each menu and cell so that they can be counted.
    copies: FxHashMap<(u32, u32, usize), u32>,
    /// Those of a player who slips, by their menu and the cell that is meant.
    slips: FxHashMap<(u32, Vec<u64>), u32>,
    mix: Vec<f64>,
    weights: Vec<f64>,
    bytes_taken: usize,
}

/// A finer form may be endless, so it is solved after so many states and then ever more, until the rest cannot matter.
const FIRST_CHECKPOINT: usize = 1 << 14;

impl Forms<'_> {
    fn followed(&mut self) -> &mut Stencils {
        self.finer.as_mut().unwrap_or(self.solved)
    }

    fn places(&self) -> Solved<Places> {
        let (Some(Stencils { walker, .. }), locations) = (&self.finer, self.solved.walker.locations_of_pauses()) else {
            return Ok(Vec::new());
        };
        let each = (0..walker.region.points.len()).map(|own| {
            let Some(location) = walker.pause_at(own).and_then(|pause| locations[pause]) else { return Ok(None) };
            let places =
                self.solved.walker.kept(location).iter().map(|register| walker.kept(own).binary_search(register));
            Ok(Some((location, places.collect::<Result<_, _>>().map_err(|_| Stop::TooLarge(Vec::new()))?)))
        });
        each.collect()
    }

    /// `so_far` is what the tracks hold at `from`.
    pub fn solve(self, from: Position, so_far: &[(Key, f64)]) -> Solved<(Solution, Vec<Taken>)> {
        let (places, chain) = (self.places()?, Chain::new());
        let (pages, queue, copies, slips, mix, weights) = Default::default();
        let mut freezer =
            Freezer { forms: self, places, chain, pages, queue, copies, slips, mix, weights, bytes_taken: 0 };
        let absorption = freezer.absorption(from, so_far);
        let Freezer { mut forms, copies, bytes_taken, .. } = freezer;
        forms.followed().walker.meter.give_back(bytes_taken);
        let absorption = absorption?;
        let solution = forms.followed().walker.with_context(|_, context| Solution::of(&absorption, context, 0));
        let taken = copies.into_iter().map(|((_, menu, cell), copy)| Taken {
            menu,
            cell,
            times: absorption.visits[copy as usize],
        });
        Ok((solution, taken.collect()))
    }
}

fn leading_to(masses: impl Iterator<Item = Mass>) -> Successors {
    Successors { transitions: masses.map(|mass| Transition { location: 0, mass }).collect(), ..Successors::default() }
}

impl Freezer<'_> {
    fn absorption(&mut self, from: Position, so_far: &[(Key, f64)]) -> Solved<Absorption> {
        let (mut start, rewards) = (Mass::certain(), &mut self.forms.followed().walker.rewards);
        so_far.iter().for_each(|&(key, amount)| rewards.put(key, rewards.is_sum[key.0 as usize], amount, &mut start));
        let (branching, first) = (self.chain.add_branching(&leading_to([start].into_iter())), self.state(from));
        self.chain.offsets.push(first);
        self.chain.row_of[chain::START as usize] = self.chain.finish_row(branching)?;
        let mut checkpoint = if self.forms.finer.is_some() { FIRST_CHECKPOINT } else { usize::MAX };
        loop {
            while let Some((at, state)) = self.queue.pop_front_if(|(_, state)| (*state as usize) < checkpoint) {
                self.explore(at, state)?;
                if state % 256 == 0 {
                    self.pay()?;
                }
            }
            let walker = &mut self.forms.followed().walker;
            let mut traversal = ByState { order: ComponentOrder::of(&self.chain), cycle_solver: Default::default() };
            walker.meter.work(traversal.order.work)?;
            let absorption =
                absorb(&mut self.chain, &mut traversal, false, walker.tolerance.convergence, &mut walker.meter)?;
            walker.meter.give_back(traversal.cycle_solver.bytes);
            if self.queue.is_empty() || absorption.unexplored < walker.tolerance.unexplored {
                return Ok(absorption);
            }
            checkpoint *= 3;
        }
    }

    fn pay(&mut self) -> Solved<()> {
        let bytes = self.chain.bytes() + self.pages.bytes() + 16 * self.queue.len() + 40 * self.copies.len();
        let more = bytes.saturating_sub(self.bytes_taken);
        self.forms.followed().walker.meter.take(more)?;
        self.bytes_taken += more;
        Ok(())
    }

    fn new_state(&mut self) -> State {
        self.chain.row_of.push(UNEXPLORED);
        self.chain.row_of.len() as State - 1
    }

    #[inline]
    fn state(&mut self, at: Position) -> State {
        let slot = self.pages.slot(at);
        if self.pages.slots[slot] == 0 {
            self.pages.slots[slot] = self.new_state();
            self.queue.push_back((at, self.pages.slots[slot]));
        }
        self.pages.slots[slot]
    }

    /// Fills in the mix at a position that has a choice, unless it lies beyond what was solved.
    fn read_mix(&mut self, at: Position, menu: u32) -> Solved<bool> {
        let Forms { solved, values, finer } = &mut self.forms;
        let rule = finer.as_ref().unwrap_or(solved).walker.menus.all[menu as usize].rule;
        let mut state = Vec::new();
        let at = match finer.as_ref().and_then(|finer| finer.decode(at, &mut state)).map(|own| &self.places[own]) {
            None => at,
            Some(Some((location, places))) => {
                solved.position(*location, &Vec::<Word>::from_iter(places.iter().map(|&at| state[at])))?
            }
            Some(None) => return Ok(false),
        };
        let worth = values.worth(solved, at)?;
        Ok(values.read_mix(&worth, &rule, &mut self.mix))
    }

    fn explore(&mut self, at: Position, state: State) -> Solved<()> {
        if self.forms.followed().is_beyond(at) {
            return Ok(());
        }
        let mut stencil = self.forms.followed().of(at)?;
        let (menu, first) = (stencil.menu, stencil.arms.start);
        if stencil.arms.len() == 1 {
            return self.add_row(at, state, first, (menu, 0));
        }
        let known = self.forms.values.count();
        if !self.read_mix(at, menu)? {
            return Ok(());
        }
        if self.forms.values.count() > known {
            stencil = self.forms.followed().of(at)?;
        }
        let rule = self.forms.followed().walker.menus.all[menu as usize].rule;
        self.weights.resize(rule.cells(), 0.0);
        rule.spread(&self.mix, &mut self.weights);
        let taken = || (0..rule.cells()).filter(|&cell| self.weights[cell] > 0.0);
        if let (Some(cell), 1) = (taken().next(), taken().count()) {
            return self.add_row(at, state, stencil.arms.start + cell as u32, (menu, cell));
        }
        // Each cell that may be taken gets a state of its own.
        let cells: Vec<usize> = taken().collect();
        let masses = cells.iter().map(|&cell| Mass::of(self.weights[cell], rule.rounding()));
        let add = || self.chain.add_branching(&leading_to(masses));
        let branching = match self.mix.iter().all(|share| share.fract() == 0.0) {
            true => {
                *self.slips.entry((menu, self.mix.iter().map(|share| share.to_bits()).collect())).or_insert_with(add)
            }
            false => add(),
        };
        let first = self.chain.row_of.len() as State;
        for _ in &cells {
            let own = self.new_state();
            self.chain.offsets.push(own - state);
        }
        self.chain.row_of[state as usize] = self.chain.finish_row(branching)?;
        (first..)
            .zip(cells)
            .try_for_each(|(own, cell)| self.add_row(at, own, stencil.arms.start + cell as u32, (menu, cell)))
    }

    fn add_row(&mut self, at: Position, state: State, arm: u32, (menu, cell): (u32, usize)) -> Solved<()> {
        let stencils = self.forms.followed();
        let (branching, edges) = (stencils.arms[arm as usize].branching, stencils.arms[arm as usize].edges.clone());
        stencils.walker.meter.work(50 + 8 * edges.len())?;
        let copy = || self.chain.copy_branching(&stencils.walker.chain, branching);
        let copy = *self.copies.entry((branching, menu, cell)).or_insert_with(copy);
        for edge in edges {
            let to = self.forms.followed().edges[edge as usize].from(at);
            let to = self.state(to);
            self.chain.offsets.push(to.wrapping_sub(state));
        }
        self.chain.row_of[state as usize] = self.chain.finish_row(copy)?;
        Ok(())
    }
}
