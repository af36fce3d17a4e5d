//! Takes one region through the stages. Finding states and passing probability take turns, so neither can be in charge.
//!
//! It starts breadth first, by hashing, which finishes most battles. If the states keep coming and fill a fair part of
//! a grid, it starts again in the grid, or in pages if they are teams. If they may be endless, it solves what it has from
//! time to time, and stops once next to no probability gets as far as the states that are left.

use tiltyard_lang::math::Word;

use super::basics::{Absorption, Solved, Stop};
use super::chain::{Chain, ComponentOrder, Grid};
use super::explore::{Explorer, FIRST_STATES};
use super::flow::{ByState, OrderedLines, Traversal, absorb};
use super::symbolic::{Context, Region, Shape, StepSummary, Successors};

/// A grid is used once this share of its cells have turned out to be states.
const GRID_SHARE: u64 = 400;
/// A grid whose lines are shorter than this gains little from them, and pages are tried first.
const SHORT_LINE: u64 = 24;
/// A battle has barely begun while this much probability gets past the states that are known.
const BARELY_BEGUN: f64 = 0.25;
/// How often exploring starts again with more room in the pages.
const PAGE_TRIES: usize = 3;
/// Lines bound their rounding less tightly than single states do, which shows in battles of millions of rounds.
const LOOSE: f64 = 5e-10;

pub fn solve_region(region: &mut Region, context: &mut Context, inputs: &[Word]) -> Solved<Absorption> {
    let first = region.walk_from_entry(context, inputs)?;
    let mut absorption = if first.transitions.is_empty() {
        Absorption { sinks: first.sinks, ..Absorption::default() }
    } else {
        let mut explorer = Explorer::new(region, context);
        let solved = solve_chain(&mut explorer, &first);
        explorer.close(solved)?
    };
    absorption.trim(context.tolerance.negligible);
    Ok(absorption)
}

fn solve_chain(explorer: &mut Explorer, first: &Successors) -> Solved<Absorption> {
    let (mut chain, start) = explorer.start(first)?;
    if explorer.explore_hashed(&mut chain, FIRST_STATES)? {
        return absorb_by_state(explorer, &mut chain);
    }
    let grid = explorer.propose_grid(&mut chain)?;
    // States that are known to end are followed much further, so that no error among them is missed.
    let mut checkpoint = match (&grid, explorer.region.shape) {
        (Some(_), _) => 1 << 18,
        (None, Shape::Whole) => 1 << 14,
        (None, _) => 1 << 9,
    };
    let (is_bounded, bytes_left) = (grid.is_some(), explorer.context.meter.bytes_left);
    let grid = grid.filter(|grid| grid.cells.saturating_mul(32) < bytes_left && grid.cells < 1 << 31);
    explorer.region.is_frozen = grid.is_some();
    let has_long_lines = grid.as_ref().is_some_and(|grid| grid.cells / grid.lines as u64 >= SHORT_LINE);
    if explorer.context.shortcuts.pages && !has_long_lines && (is_bounded || explorer.region.shape == Shape::Whole) {
        if explorer.explore_hashed(&mut chain, explorer.context.shortcuts.hashed_before_pages)? {
            return absorb_by_state(explorer, &mut chain);
        }
        // Pages hold every state, as a grid does. If most battles are over by now, few more may be needed.
        if (grid.is_some() || absorb_by_state(explorer, &mut chain)?.unexplored > BARELY_BEGUN)
            && let Some(order) = explore_in_pages(explorer, &mut chain, &start)?
        {
            return absorb_in_order(explorer, &mut chain, order);
        }
    }
    if let Some(grid) = grid {
        explorer.region.is_frozen = true;
        if explorer.explore_hashed(&mut chain, (grid.cells / GRID_SHARE) as usize)? {
            return absorb_by_state(explorer, &mut chain);
        }
        match solve_in_grid(explorer, &mut chain, &grid, &start) {
            Err(Stop::OffGrid) => explorer.start_hashing(&mut chain, &start)?,
            solved => return solved.map_err(|stop| stop.suspecting(grid.suspects())),
        }
    }
    loop {
        let is_complete = explorer.explore_hashed(&mut chain, checkpoint)?;
        let absorption = absorb_by_state(explorer, &mut chain)?;
        if is_complete || absorption.unexplored < explorer.context.tolerance.unexplored {
            return Ok(absorption);
        }
        checkpoint *= 3;
    }
}

/// Gives the order of all the states. If it gives none, they are still being hashed.
fn explore_in_pages(explorer: &mut Explorer, chain: &mut Chain, start: &StepSummary) -> Solved<Option<ComponentOrder>> {
    let pages = explorer.widest_variables()?.and_then(|factors| explorer.propose_pages(chain, &factors, start));
    let Some(mut pages) = pages else { return Ok(None) };
    if explorer.explore_hashed(chain, pages.cells() / GRID_SHARE as usize)? {
        return Ok(Some(ComponentOrder::of(chain)));
    }
    for _ in 0..PAGE_TRIES {
        match explorer.with_share(2, |explorer| explorer.explore_pages(chain, &mut pages, start)) {
            Ok(reached) => {
                let roots = pages.last_to_first().filter(|&cell| reached.contains(cell as usize));
                return Ok(Some(ComponentOrder::from_roots(chain, roots)));
            }
            Err(Stop::OffGrid) if pages.widen() => {}
            Err(Stop::OffGrid | Stop::TooLarge(_)) => break,
            Err(stop) => return Err(stop),
        }
    }
    explorer.start_hashing(chain, start).map(|()| None)
}

fn solve_in_grid(explorer: &mut Explorer, chain: &mut Chain, grid: &Grid, start: &StepSummary) -> Solved<Absorption> {
    let reachable = explorer.explore_grid(chain, grid, start)?;
    let counts = || {
        reachable.runs.iter().zip(&chain.rows).map(|(run, row)| (reachable.states.count(run), row.transitions as usize))
    };
    let states: usize = counts().map(|(states, _)| states).sum();
    let transitions: usize = counts().map(|(states, transitions)| states * transitions).sum();
    explorer.context.states = explorer.context.states.max(states - 1);
    if explorer.context.shortcuts.lines
        && let Some(mut lines) = OrderedLines::of(chain, grid, &reachable, states, &mut explorer.context.meter)?
    {
        match absorb_by(explorer, chain, &mut lines) {
            Err(Stop::TooFine | Stop::SlowCycle(_)) => {}
            Ok(absorption) if absorption.sinks.iter().map(|(_, mass)| mass.absolute_error).sum::<f64>() > LOOSE => {}
            solved => return solved,
        }
    }
    // Ordering is paid for when it is done; this keeps it from running far past the budget first.
    explorer.context.meter.work(states + transitions / 2)?;
    absorb_by_state(explorer, chain)
}

fn absorb_by_state(explorer: &mut Explorer, chain: &mut Chain) -> Solved<Absorption> {
    let order = ComponentOrder::of(chain);
    absorb_in_order(explorer, chain, order)
}

fn absorb_in_order(explorer: &mut Explorer, chain: &mut Chain, order: ComponentOrder) -> Solved<Absorption> {
    let mut traversal = ByState { order, cycle_solver: Default::default() };
    explorer.context.states = explorer.context.states.max(traversal.order.states.len() - 1);
    explorer.context.meter.work(traversal.order.work)?;
    let absorption = absorb_by(explorer, chain, &mut traversal)?;
    explorer.context.meter.give_back(traversal.cycle_solver.bytes);
    Ok(absorption)
}

fn absorb_by(explorer: &mut Explorer, chain: &mut Chain, traversal: &mut impl Traversal) -> Solved<Absorption> {
    let Explorer { region, context, .. } = explorer;
    absorb(chain, traversal, region.shape != Shape::Whole, context.tolerance.convergence, &mut context.meter)
}
