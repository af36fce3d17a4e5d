//! Finds states in [`Pages`], where a blow at one team gives a row to all the values of the other at once.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tiltyard_lang::math::Word;

use super::explorer::Explorer;
use crate::routine::{Register, Slot};
use crate::solve::basics::{BitSet, Interner, Solved, Stop};
use crate::solve::chain::{Cell, Chain, Pages, START, State, UNEXPLORED};
use crate::solve::symbolic::StepSummary;

/// The survey may use up this share of the work that is left.
const SURVEY_SHARE: u64 = 6;
/// About what a cell takes by the time that the chain is solved, with room left for the rows.
const BYTES_FOR_A_CELL: u64 = 40;
/// Looking for the cells that can share a row pays if one in so many does.
const LOOKS_FOR_A_CELL: usize = 64;

impl Explorer<'_, '_> {
    /// The registers of the two variables that have taken the most values in the states that were hashed, the widest
    /// last. `None` if they are too narrow to be worth pages.
    pub fn widest_variables(&mut self) -> Solved<Option<[Vec<Register>; 2]>> {
        let used = || self.hashed.locations.iter().zip(&self.region.points).filter(|((states, _), _)| states.len() > 0);
        let is_everywhere = |register: &Register| used().all(|(_, point)| point.kept.binary_search(register).is_ok());
        let Some(((states, _), point)) = used().max_by_key(|((states, _), _)| states.len()) else { return Ok(None) };
        let mut unclaimed: FxHashMap<Slot, usize> = (0..point.kept.len())
            .filter(|&at| is_everywhere(&point.kept[at]))
            .map(|at| (Slot::Register(point.kept[at]), at))
            .collect();
        self.context.meter.work(30 * states.len() * unclaimed.len())?;
        let mut widest = BTreeSet::new();
        for variable in &self.context.plan.routine.variables {
            let own: Vec<usize> = variable.slots.iter().filter_map(|slot| unclaimed.remove(slot)).collect();
            let (mut values, mut value) = (Interner::default(), Vec::new());
            for state in (0..states.len()).filter(|_| !own.is_empty()).map(|number| states.get(number)) {
                value.clear();
                value.extend(own.iter().map(|&at| state[at]));
                values.insert(&value);
            }
            widest.insert((Reverse(values.len()), own.iter().map(|&at| point.kept[at]).collect()));
        }
        let Some(((Reverse(most), first), (Reverse(fewer), second))) = widest.pop_first().zip(widest.pop_first())
        else {
            return Ok(None);
        };
        Ok((fewer > 1 && most * fewer >= self.context.shortcuts.least_page).then_some([second, first]))
    }

    /// Pages with room for the values that these factors take. `None` if they would not fit, or were too dear to find.
    pub fn propose_pages(
        &mut self,
        chain: &mut Chain,
        factors: &[Vec<Register>; 2],
        start: &StepSummary,
    ) -> Option<Pages> {
        let mut pages = Pages::new(&self.region.points, factors);
        // An error may lie so far out that it is never reached. If it does not, it is met again.
        self.with_share(SURVEY_SHARE, |explorer| explorer.survey(chain, &mut pages, start)).ok().map(|()| pages)
    }

    /// Follows only the states that bring a new value of a factor to their page. That finds all the values, or nearly, for
    /// the cost of a page's two edges.
    fn survey(&mut self, chain: &mut Chain, pages: &mut Pages, start: &StepSummary) -> Solved<()> {
        let (mut seen, mut open, mut state) = (FxHashSet::default(), VecDeque::new(), Vec::new());
        let (mut last, mut steps): (Option<(Cell, Arc<StepSummary>)>, [FxHashSet<_>; 2]) = Default::default();
        loop {
            let summary = last.as_ref().map_or(start, |(_, summary)| summary);
            self.context.meter.work(60 * summary.locations.len() + 4 * summary.updates.len())?;
            for (location, updates) in summary.transitions(&self.region.points) {
                let cell = pages.cell(location, |at| updates[at].apply(&state));
                let are_new = [0, 1].map(|factor| seen.insert((cell.page, factor, cell.numbers[factor])));
                if let Some((from, _)) = last {
                    (0..2).for_each(|factor| _ = steps[factor].insert((from.numbers[factor], cell.numbers[factor])));
                }
                open.extend(are_new.contains(&true).then_some(cell));
            }
            pages.make_room();
            self.check_room(pages)?;
            let Some(cell) = open.pop_front() else { break };
            let location = pages.decode(cell, &mut state);
            last = Some((cell, self.summary(chain, location, &state)?));
        }
        for (factor, steps) in steps.into_iter().enumerate() {
            pages.renumber(factor, last_to_first(pages.values[factor].len(), steps).into_iter().rev());
        }
        Ok(())
    }

    fn check_room(&self, pages: &Pages) -> Solved<()> {
        let most = ((self.context.meter.bytes_left + self.bytes_taken as u64) / BYTES_FOR_A_CELL).min(1 << 31);
        if pages.cells() as u64 > most { Err(Stop::OffGrid) } else { Ok(()) }
    }

    /// Starts again, and gives the cells that can be reached, each with a row. Stops with [`Stop::OffGrid`] if a page is
    /// too small.
    pub fn explore_pages(&mut self, chain: &mut Chain, pages: &mut Pages, start: &StepSummary) -> Solved<BitSet> {
        chain.forget_states();
        self.add_paged_row(chain, pages, START, start, &[])?;
        let (mut reached, mut open, mut state) = (BitSet::new(0), vec![START], Vec::new());
        let mut looks_left = pages.cells();
        while let Some(number) = open.pop() {
            if chain.row_of[number as usize] == UNEXPLORED {
                let cell = pages.numbered(number);
                let location = pages.decode(cell, &mut state);
                let summary = self.summary(chain, location, &state)?;
                let row = self.add_paged_row(chain, pages, number, &summary, &state)?;
                let bystanders =
                    (0..2).filter_map(|factor| Some((factor, pages.bystander(factor, location, &summary)?)));
                let widest = bystanders.max_by_key(|(factor, _)| pages.room[*factor]);
                looks_left += LOOKS_FOR_A_CELL;
                if let Some((factor, guard)) = widest.filter(|(factor, _)| pages.room[*factor] <= looks_left) {
                    looks_left += LOOKS_FOR_A_CELL * share(chain, pages, row, (cell, factor), &guard);
                    looks_left -= pages.room[factor];
                    self.context.meter.work(4 * pages.room[factor])?;
                }
            }
            reached.words.resize(chain.row_of.len().div_ceil(64), 0);
            let offsets = chain.offsets(chain.row(number));
            self.context.meter.work(10 + offsets.len())?;
            for next in offsets.iter().map(|offset| number.wrapping_add(*offset)) {
                if reached.insert(next as usize) {
                    open.push(next);
                }
            }
        }
        Ok(reached)
    }

    fn add_paged_row(
        &mut self,
        chain: &mut Chain,
        pages: &mut Pages,
        from: State,
        summary: &StepSummary,
        state: &[Word],
    ) -> Solved<u32> {
        self.context.meter.work(100 + 50 * summary.locations.len() + 6 * summary.updates.len())?;
        for (location, updates) in summary.transitions(&self.region.points) {
            let cell = pages.cell(location, |at| updates[at].apply(state));
            chain.offsets.push(pages.number(cell).ok_or(Stop::OffGrid)?.wrapping_sub(from));
        }
        self.check_room(pages)?;
        chain.row_of.resize(pages.cells(), UNEXPLORED);
        self.pay_for_memory(chain)?;
        chain.row_of[from as usize] = chain.finish_row(summary.branching)?;
        Ok(chain.row_of[from as usize])
    }
}

/// A factor's values, each after those that it has steps to, as far as cycles allow. Pages that are numbered so are passed
/// nearly in the order of their memory, which is several times quicker.
fn last_to_first(count: usize, steps: FxHashSet<(usize, usize)>) -> Vec<usize> {
    let mut steps: Vec<(usize, usize)> = steps.into_iter().collect();
    steps.sort_unstable();
    let mut onward = vec![Vec::new(); count];
    steps.into_iter().for_each(|(from, to)| onward[from].push(to));
    let (mut order, mut entered, mut path) = (Vec::new(), BitSet::new(count), Vec::new());
    for root in 0..count {
        path.extend(entered.insert(root).then_some(root));
        while let Some(&value) = path.last() {
            match onward[value].pop() {
                Some(next) => path.extend(entered.insert(next).then_some(next)),
                None => order.extend(path.pop()),
            }
        }
    }
    order
}

/// Gives a cell's row to those that differ from it only in one factor, within the guard. Says how many took it.
fn share(
    chain: &mut Chain,
    pages: &Pages,
    row: u32,
    (mut cell, factor): (Cell, usize),
    guard: &[(Word, Word)],
) -> usize {
    let (values, mut shared) = (&pages.values[factor], 0);
    for number in 0..values.len() {
        cell.numbers[factor] = number;
        let is_within = values
            .get(number)
            .iter()
            .zip(guard)
            .fold(true, |is, (word, (low, high))| is & (low <= word) & (word <= high));
        if let Some(other) = pages.number(cell).filter(|&other| is_within && chain.row_of[other as usize] == UNEXPLORED)
        {
            chain.row_of[other as usize] = row;
            shared += 1;
        }
    }
    shared
}
