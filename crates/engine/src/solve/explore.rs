//! Finds the states of a region's chain.
//!
//! It starts breadth first, by hashing, which finishes most battles. If the states keep coming and fill a fair part
//! of a grid, it starts again in the grid. If they may be endless, it solves what it has from time to time, and stops
//! once next to no probability gets as far as the states that are left.

use std::rc::Rc;

use tiltyard_lang::math::Word;

use super::Solver;
use super::blame::Blame;
use super::budget::{Solved, Stop, room_for};
use super::by_state::ByState;
use super::chain::{Chain, START, State, UNEXPLORED};
use super::components::Order;
use super::grid::{Grid, guessed};
use super::habits::Habits;
use super::keys::Keys;
use super::lines::Lines;
use super::machine::DRAWN;
use super::reach::Reach;
use super::region::{Region, Shape};
use super::rules::{Rule, Rules};
use super::table::Table;
use super::tabulate::{Route, tabulate};
use super::walk::Fan;

/// After this many states the nodes are settled, and a grid is considered.
const FIRST_STATES: usize = 400;
/// A grid is used once this share of its cells have turned out to be states.
const GRID_SHARE: u64 = 400;
/// The most states that one look-up gives a row to, each way.
const LONGEST_RUN: u64 = 1024;
/// The most memory for rules that may never be used again.
const RULE_BYTES: usize = 48 << 20;
/// Lines bound their rounding less tightly than single states do, which shows in battles of millions of rounds.
const LOOSE: f64 = 5e-10;
/// Exploring stops when less probability than this is cut off.
const CUT_OFF: f64 = 1e-18;

pub struct Explorer<'a, 'p> {
    region: &'a mut Region,
    solver: &'a mut Solver<'p>,
    /// For each point.
    rules: Vec<Rules>,
    rule_bytes: usize,
    hashed: Hashed,
    /// All that has been taken from the meter, to be given back at the end.
    bytes_taken: usize,
}

#[derive(Default)]
struct Hashed {
    /// For each point, its states and their numbers in the chain.
    nodes: Vec<(Keys, Vec<State>)>,
    /// For each state but the start, its node and its number there.
    places: Vec<(u32, u32)>,
    explored: usize,
    bytes: usize,
}

impl<'a, 'p> Explorer<'a, 'p> {
    pub fn new(region: &'a mut Region, solver: &'a mut Solver<'p>) -> Self {
        let rules = region.points.iter().map(|_| Rules::default()).collect();
        Explorer { rules, rule_bytes: 0, hashed: Hashed::default(), bytes_taken: 0, region, solver }
    }

    pub fn solve(mut self, first: Fan) -> Solved<Table> {
        let table = self.solve_by_stages(&first);
        self.solver.meter.give_back(self.bytes_taken);
        self.region.is_frozen = false;
        let nodes = self.hashed.nodes.iter().zip(&self.region.points);
        table
            .map_err(|stop| stop.suspecting(nodes.filter_map(|((states, _), point)| Blame::among(states, &point.kept))))
    }

    fn solve_by_stages(&mut self, first: &Fan) -> Solved<Table> {
        self.solver.meter.work(3000 + 50 * self.rules.len())?;
        let mut chain = Chain::new();
        let start = Rule::new(first, &[], &[], chain.add_moves(first));
        self.start_hashing(&mut chain, &start)?;
        if self.explore_hashed(&mut chain, FIRST_STATES)? {
            return self.finish(&mut chain);
        }
        let habits = self.habits(&mut chain)?;
        let points = &self.region.points;
        let proved = |node: usize, at: usize| self.solver.plan.range(points[node].block, points[node].kept[at]);
        let seen = |states: &Keys, at: usize| (0..states.len()).map(|state| states.get(state)[at]).collect::<Vec<_>>();
        let grid =
            Grid::new(points, &habits, |node, at| guessed(proved(node, at), &seen(&self.hashed.nodes[node].0, at)));
        // States that are known to end are followed much further, so that no error among them is missed.
        let mut checkpoint = match (&grid, self.region.shape) {
            (Some(_), _) => 1 << 18,
            (None, Shape::Whole) => 1 << 14,
            (None, _) => 1 << 9,
        };
        if let Some(grid) =
            grid.filter(|grid| grid.cells.saturating_mul(32) < self.solver.meter.bytes_left && grid.cells < 1 << 31)
        {
            self.region.is_frozen = true;
            if self.explore_hashed(&mut chain, (grid.cells / GRID_SHARE) as usize)? {
                return self.finish(&mut chain);
            }
            match self.solve_in_grid(&mut chain, &grid, &start) {
                Err(Stop::OffGrid) => self.start_hashing(&mut chain, &start)?,
                solved => return solved.map_err(|stop| stop.suspecting(grid.suspects())),
            }
        }
        loop {
            let is_complete = self.explore_hashed(&mut chain, checkpoint)?;
            let table = self.finish(&mut chain)?;
            if is_complete || table.unexplored < CUT_OFF {
                return Ok(table);
            }
            checkpoint *= 3;
        }
    }

    /// Those of the states that were explored last, which are the furthest from the start.
    fn habits(&mut self, chain: &mut Chain) -> Solved<Habits> {
        let mut habits = Habits::default();
        for explored in (FIRST_STATES / 2..FIRST_STATES).step_by(5) {
            let (node, number) = self.hashed.places[explored];
            let state = self.hashed.nodes[node as usize].0.get(number as usize).to_vec();
            let rule = self.rule(chain, node as usize, &state)?;
            self.solver.meter.work(state.len() * rule.shifts.len())?;
            habits.note(&self.region.points, node as usize, &state, &rule);
        }
        Ok(habits)
    }

    fn start_hashing(&mut self, chain: &mut Chain, start: &Rule) -> Solved<()> {
        self.region.is_frozen = false;
        self.hashed = Hashed { nodes: self.rules.iter().map(|_| Default::default()).collect(), ..Hashed::default() };
        chain.forget_states();
        self.add_hashed_row(chain, START, start, &[])
    }

    fn finish(&mut self, chain: &mut Chain) -> Solved<Table> {
        let mut route = ByState { order: Order::of(chain), cycles: Default::default() };
        self.solver.states = self.solver.states.max(route.order.states.len() - 1);
        self.solver.meter.work(route.order.work)?;
        let table = self.tabulate(chain, &mut route)?;
        self.solver.meter.give_back(route.cycles.bytes);
        Ok(table)
    }

    fn tabulate(&mut self, chain: &mut Chain, route: &mut impl Route) -> Solved<Table> {
        tabulate(chain, route, self.region.shape != Shape::Whole, &mut self.solver.meter)
    }

    fn pay_for_memory(&mut self, chain: &Chain) -> Solved<()> {
        let more = (chain.bytes() + self.rule_bytes + self.hashed.bytes).saturating_sub(self.bytes_taken);
        self.solver.meter.take(more)?;
        self.bytes_taken += more;
        Ok(())
    }

    fn rule(&mut self, chain: &mut Chain, node: usize, state: &[Word]) -> Solved<Rc<Rule>> {
        let mut work = 30;
        let known = self.rules[node].find(state, &mut work);
        self.solver.meter.work(work)?;
        if let Some(rule) = known {
            return Ok(rule);
        }
        let fan = self.region.walk_from(self.solver, node, state)?;
        let rule = Rc::new(Rule::new(&fan, state, &self.region.machine.rooms[..], chain.add_moves(&fan)));
        self.solver.meter.work(400 + rule.bytes())?;
        if self.rule_bytes < RULE_BYTES && self.rules[node].keep(&rule) {
            self.rule_bytes += rule.bytes();
        }
        Ok(rule)
    }

    /// Explores until there are `most` explored states, and says whether that was all of them.
    fn explore_hashed(&mut self, chain: &mut Chain, most: usize) -> Solved<bool> {
        let mut state = Vec::new();
        while let Some(&(node, number)) = self.hashed.places.get(self.hashed.explored) {
            if self.hashed.explored >= most {
                return Ok(false);
            }
            self.hashed.explored += 1;
            state.clear();
            state.extend_from_slice(self.hashed.nodes[node as usize].0.get(number as usize));
            let rule = self.rule(chain, node as usize, &state)?;
            self.add_hashed_row(chain, self.hashed.explored as State, &rule, &state)?;
        }
        Ok(true)
    }

    fn add_hashed_row(&mut self, chain: &mut Chain, from: State, rule: &Rule, state: &[Word]) -> Solved<()> {
        let per_edge = if self.hashed.places.len() < 50_000 { 40 } else { 80 };
        self.solver.meter.work(per_edge * rule.nodes.len() + 4 * rule.shifts.len())?;
        let (mut shifts, mut next) = (rule.shifts.iter(), Vec::new());
        for &node in &rule.nodes {
            next.clear();
            next.extend(shifts.by_ref().take(self.region.points[node].kept.len()).map(|shift| shift.apply(state)));
            let (states, numbers) = &mut self.hashed.nodes[node];
            let (number, is_new) = states.insert(&next);
            if is_new {
                numbers.push(chain.row_of.len() as State);
                chain.row_of.push(UNEXPLORED);
                self.hashed.places.push((node as u32, number as u32));
                self.hashed.bytes += room_for(30 + 8 * next.len());
            }
            chain.offsets.push(numbers[number].wrapping_sub(from));
        }
        chain.row_of[from as usize] = chain.finish_row(rule.moves)?;
        self.pay_for_memory(chain)
    }

    fn solve_in_grid(&mut self, chain: &mut Chain, grid: &Grid, start: &Rule) -> Solved<Table> {
        self.hashed = Hashed::default();
        chain.forget_states();
        chain.row_of = vec![UNEXPLORED; grid.cells as usize];
        chain.row_of[START as usize] = self.grid_row(chain, grid, START, start, &[])?;
        let mut state = Vec::new();
        let (reach, work) = Reach::of(chain, &mut |chain, number, work| {
            let node = grid.decode(number, &mut state);
            let rule = self.rule(chain, node, &state)?;
            let row = self.grid_row(chain, grid, number, &rule, &state)?;
            let (before, after) = self.run_in_step(grid, node, &rule, &state).unwrap_or((0, 0));
            let (earlier, later) = chain.row_of.split_at_mut(number as usize);
            let earlier =
                earlier.iter_mut().rev().take(before.min(LONGEST_RUN) as usize).take_while(|row| **row == UNEXPLORED);
            let later =
                later.iter_mut().take(1 + after.min(LONGEST_RUN) as usize).take_while(|row| **row == UNEXPLORED);
            let run = number as usize - earlier.map(|cell| *cell = row).count()
                ..number as usize + later.map(|cell| *cell = row).count();
            self.solver.meter.work(work + run.len())?;
            Ok(run)
        })?;
        self.solver.meter.work(work)?;
        let counts =
            || reach.runs.iter().zip(&chain.rows).map(|(run, row)| (reach.states.count(run), row.edges as usize));
        let states: usize = counts().map(|(states, _)| states).sum();
        let edges: usize = counts().map(|(states, edges)| states * edges).sum();
        self.solver.states = self.solver.states.max(states - 1);
        if self.solver.uses_lines
            && let Some(mut lines) = Lines::of(chain, grid, &reach, states, &mut self.solver.meter)?
        {
            match self.tabulate(chain, &mut lines) {
                Err(Stop::TooFine | Stop::SlowCycle(_)) => {}
                Ok(table) if table.ends.iter().map(|(_, weight)| weight.slack).sum::<f64>() > LOOSE => {}
                solved => return solved,
            }
        }
        // Ordering is paid for when it is done; this keeps it from running far past the budget first.
        self.solver.meter.work(states + edges / 2)?;
        self.finish(chain)
    }

    fn grid_row(&mut self, chain: &mut Chain, grid: &Grid, from: State, rule: &Rule, state: &[Word]) -> Solved<u32> {
        self.solver.meter.work(100 + 10 * rule.shifts.len())?;
        let mut shifts = &rule.shifts[..];
        for &node in &rule.nodes {
            let (own, rest) = shifts.split_at(self.region.points[node].kept.len());
            chain.offsets.push(
                grid.number(node, own.iter().map(|shift| shift.apply(state))).ok_or(Stop::OffGrid)?.wrapping_sub(from),
            );
            shifts = rest;
        }
        self.pay_for_memory(chain)?;
        chain.finish_row(rule.moves)
    }

    /// How many states before and after this one, along the inner axis, have edges with the same offsets. That takes
    /// each step along the axis to move the end of every edge by just one step along its own.
    fn run_in_step(&self, grid: &Grid, node: usize, rule: &Rule, state: &[Word]) -> Option<(u64, u64)> {
        let (inner, step) = grid.inner(node).filter(|(inner, _)| *inner < DRAWN as usize)?;
        let mut shifts = &rule.shifts[..];
        rule.nodes.iter().try_fold(grid.neighbours(node, state[inner], rule.bounds[inner]), |run, &next| {
            let own;
            (own, shifts) = shifts.split_at(self.region.points[next].kept.len());
            let moving = (0..own.len()).filter(|&at| own[at].origin as usize == inner).map(|at| (at, step));
            let (theirs, _) = grid.inner(next).filter(|theirs| moving.eq([*theirs]))?;
            let room = grid.neighbours(next, own[theirs].apply(state), (Word::MIN, Word::MAX));
            Some((run.0.min(room.0), run.1.min(room.1)))
        })
    }
}
