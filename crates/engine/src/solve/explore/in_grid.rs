//! Finds states in a grid, where one summary gives a row to a whole run of neighbours at once.

use tiltyard_lang::math::Word;

use super::explorer::{Explorer, FIRST_STATES, Hashed};
use super::reachable::Reachable;
use crate::solve::basics::{Interner, Solved, Stop};
use crate::solve::chain::{AxisChooser, Chain, Grid, START, State, UNEXPLORED, guessed};
use crate::solve::symbolic::{DRAWN, StepSummary};

/// The most states that one look-up gives a row to, each way.
const LONGEST_RUN: u64 = 1024;

impl Explorer<'_, '_> {
    /// A grid for the battle, once [`FIRST_STATES`] have been hashed, unless a variable seems to have no end.
    pub fn propose_grid(&mut self, chain: &mut Chain) -> Solved<Option<Grid>> {
        let chooser = self.axis_chooser(chain)?;
        let points = &self.region.points;
        let proved =
            |location: usize, at: usize| self.context.plan.range(points[location].block, points[location].kept[at]);
        let seen =
            |states: &Interner, at: usize| (0..states.len()).map(|state| states.get(state)[at]).collect::<Vec<_>>();
        Ok(Grid::new(points, &chooser, |location, at| {
            guessed(proved(location, at), &seen(&self.hashed.locations[location].0, at))
        }))
    }

    /// It is shown the states that were explored last, which are the furthest from the start.
    fn axis_chooser(&mut self, chain: &mut Chain) -> Solved<AxisChooser> {
        let mut chooser = AxisChooser::default();
        for explored in (FIRST_STATES / 2..FIRST_STATES).step_by(5) {
            let (location, number) = self.hashed.places[explored];
            let state = self.hashed.locations[location as usize].0.get(number as usize).to_vec();
            let summary = self.summary(chain, location as usize, &state)?;
            self.context.meter.work(state.len() * summary.updates.len())?;
            chooser.note(&self.region.points, location as usize, &state, &summary);
        }
        Ok(chooser)
    }

    /// Starts again, with a row for each cell that can be reached. Stops with [`Stop::OffGrid`] if a guess was too
    /// small.
    pub fn explore_grid(&mut self, chain: &mut Chain, grid: &Grid, start: &StepSummary) -> Solved<Reachable> {
        self.hashed = Hashed::default();
        chain.forget_states();
        chain.row_of = vec![UNEXPLORED; grid.cells as usize];
        chain.row_of[START as usize] = self.grid_row(chain, grid, START, start, &[])?;
        let mut state = Vec::new();
        let (reachable, work) = Reachable::of(chain, &mut |chain, number, work| {
            let location = grid.decode(number, &mut state);
            let summary = self.summary(chain, location, &state)?;
            let row = self.grid_row(chain, grid, number, &summary, &state)?;
            let (before, after) = self.shared_run(grid, location, &summary, &state).unwrap_or((0, 0));
            let (earlier, later) = chain.row_of.split_at_mut(number as usize);
            let earlier =
                earlier.iter_mut().rev().take(before.min(LONGEST_RUN) as usize).take_while(|row| **row == UNEXPLORED);
            let later =
                later.iter_mut().take(1 + after.min(LONGEST_RUN) as usize).take_while(|row| **row == UNEXPLORED);
            let run = number as usize - earlier.map(|cell| *cell = row).count()
                ..number as usize + later.map(|cell| *cell = row).count();
            self.context.meter.work(work + run.len())?;
            Ok(run)
        })?;
        self.context.meter.work(work)?;
        Ok(reachable)
    }

    fn grid_row(
        &mut self,
        chain: &mut Chain,
        grid: &Grid,
        from: State,
        summary: &StepSummary,
        state: &[Word],
    ) -> Solved<u32> {
        self.context.meter.work(100 + 10 * summary.updates.len())?;
        for (location, own) in summary.transitions(&self.region.points) {
            let target = grid.number(location, own.iter().map(|update| update.apply(state))).ok_or(Stop::OffGrid)?;
            chain.offsets.push(target.wrapping_sub(from));
        }
        self.pay_for_memory(chain)?;
        chain.finish_row(summary.branching)
    }

    /// How many states before and after this one, along the inner axis, have transitions with the same offsets. That
    /// takes each step along the axis to move the target of every transition by just one step along its own.
    fn shared_run(&self, grid: &Grid, location: usize, summary: &StepSummary, state: &[Word]) -> Option<(u64, u64)> {
        let (inner, step) = grid.inner(location).filter(|(inner, _)| *inner < DRAWN as usize)?;
        let guarded = grid.neighbours(location, state[inner], summary.guard[inner]);
        summary.transitions(&self.region.points).try_fold(guarded, |run, (next, own)| {
            let moving = (0..own.len()).filter(|&at| own[at].origin as usize == inner).map(|at| (at, step));
            let (theirs, _) = grid.inner(next).filter(|theirs| moving.eq([*theirs]))?;
            let their_run = grid.neighbours(next, own[theirs].apply(state), (Word::MIN, Word::MAX));
            Some((run.0.min(their_run.0), run.1.min(their_run.1)))
        })
    }
}
