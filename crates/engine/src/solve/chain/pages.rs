//! Numbers the states of a battle between teams, which would fill a grid thinly or in short lines.
//!
//! Two variables, such as the two teams, are *factors*: each value that one is seen to take gets a number. A *page* has a
//! cell for each pair of those numbers, and there is a page for each location and value of all the other variables.
//! Four archers of 10 HP have 1,001 values once they are sorted, so a page of two such teams has a million cells, where a
//! grid would have 214 million.

use tiltyard_lang::math::Word;

use super::matrix::State;
use crate::routine::Register;
use crate::solve::basics::Interner;
use crate::solve::symbolic::{Point, StepSummary};

pub struct Pages {
    /// For each factor, its values so far.
    pub values: [Interner; 2],
    /// For each factor, how many values a page has room for.
    pub room: [usize; 2],
    /// For each point.
    layouts: Vec<Layout>,
    /// For each page, its location and its number there.
    all: Vec<(usize, usize)>,
    key: Vec<Word>,
}

/// Where the words of one location's states belong.
struct Layout {
    /// For each register of each factor, its position in the state. One that is dead here counts as 0.
    factors: [Vec<Option<usize>>; 2],
    others: Vec<usize>,
    /// The values of the others, and the page of each.
    keys: Interner,
    pages: Vec<usize>,
}

/// A state's page, and the number of each factor's value.
#[derive(Clone, Copy)]
pub struct Cell {
    pub page: usize,
    pub numbers: [usize; 2],
}

impl Pages {
    pub fn new(points: &[Point], factors: &[Vec<Register>; 2]) -> Pages {
        let layout = |Point { kept, .. }: &Point| Layout {
            factors: factors.each_ref().map(|own| own.iter().map(|it| kept.binary_search(it).ok()).collect()),
            others: (0..kept.len()).filter(|&at| !factors.iter().any(|own| own.contains(&kept[at]))).collect(),
            keys: Interner::default(),
            pages: Vec::new(),
        };
        let layouts = points.iter().map(layout).collect();
        Pages { values: Default::default(), room: [0; 2], layouts, all: Vec::new(), key: Vec::new() }
    }

    /// Leaves a little room for values that are still to be found.
    pub fn make_room(&mut self) {
        self.room = self.values.each_ref().map(|values| values.len() + values.len() / 32 + 2);
    }

    /// Doubles the room of a factor that has outgrown it, and says whether one had.
    pub fn widen(&mut self) -> bool {
        let full = (0..2).find(|&factor| self.values[factor].len() > self.room[factor]);
        full.map(|factor| self.room[factor] = 2 * self.values[factor].len()).is_some()
    }

    /// Numbers a factor's values anew, in this order.
    pub fn renumber(&mut self, factor: usize, order: impl Iterator<Item = usize>) {
        let old = std::mem::take(&mut self.values[factor]);
        order.for_each(|number| _ = self.values[factor].insert(old.get(number)));
    }

    /// The cells of every page for the factors' last values, and so on back to their first.
    pub fn last_to_first(&self) -> impl Iterator<Item = State> + use<> {
        let (pages, [lines, width]) = (self.all.len(), self.room);
        let starts =
            (0..lines).rev().flat_map(move |line| (0..pages).map(move |page| 1 + (page * lines + line) * width));
        starts.flat_map(move |start| (start as State..(start + width) as State).rev())
    }

    /// How many numbers are in use, with the start's.
    pub fn cells(&self) -> usize {
        self.all.len().saturating_mul(self.room[0] * self.room[1]).saturating_add(1)
    }

    /// The cell of the state that has these words. Whatever is new in it is given a number.
    pub fn cell(&mut self, location: usize, word: impl Fn(usize) -> Word) -> Cell {
        let Layout { factors, others, keys, pages } = &mut self.layouts[location];
        let numbers = [0, 1].map(|factor| {
            self.key.clear();
            self.key.extend(factors[factor].iter().map(|at| at.map_or(0, &word)));
            self.values[factor].insert(&self.key).0
        });
        self.key.clear();
        self.key.extend(others.iter().copied().map(&word));
        let (number, is_new) = keys.insert(&self.key);
        if is_new {
            pages.push(self.all.len());
            self.all.push((location, number));
        }
        Cell { page: pages[number], numbers }
    }

    /// `None` if a page has no room for one of its values.
    pub fn number(&self, Cell { page, numbers: [outer, inner] }: Cell) -> Option<State> {
        let is_inside = outer < self.room[0] && inner < self.room[1];
        State::try_from(1 + (page * self.room[0] + outer) * self.room[1] + inner).ok().filter(|_| is_inside)
    }

    pub fn numbered(&self, number: State) -> Cell {
        let (line, inner) = ((number as usize - 1) / self.room[1], (number as usize - 1) % self.room[1]);
        Cell { page: line / self.room[0], numbers: [line % self.room[0], inner] }
    }

    /// Puts a cell's values into `state`, and gives its location.
    pub fn decode(&self, cell: Cell, state: &mut Vec<Word>) -> usize {
        let (location, number) = self.all[cell.page];
        let Layout { factors, others, keys, .. } = &self.layouts[location];
        state.resize(others.len() + factors.iter().flatten().flatten().count(), 0);
        others.iter().zip(keys.get(number)).for_each(|(&at, &word)| state[at] = word);
        for ((positions, values), number) in factors.iter().zip(&self.values).zip(cell.numbers) {
            let words = positions.iter().zip(values.get(number));
            words.for_each(|(at, &word)| at.iter().for_each(|&at| state[at] = word));
        }
        location
    }

    /// The guard on each of a factor's words, if the summary leaves the factor as it is, and nothing else hangs on it.
    /// Then all its values within that guard have transitions with the same offsets.
    pub fn bystander(&self, factor: usize, location: usize, summary: &StepSummary) -> Option<Vec<(Word, Word)>> {
        let own: Vec<usize> = self.layouts[location].factors[factor].iter().copied().collect::<Option<_>>()?;
        let is_free = |at: usize| own.contains(&at) && summary.guard[at].0 != summary.guard[at].1;
        let least: Vec<Word> = summary.guard.iter().map(|(low, _)| *low).collect();
        let mut updates = summary.updates.iter();
        for next in summary.locations.iter().map(|&next| &self.layouts[next]) {
            let theirs: Vec<usize> = next.factors[factor].iter().copied().collect::<Option<_>>()?;
            let width = next.others.len() + next.factors.iter().flatten().flatten().count();
            for (at, update) in updates.by_ref().take(width).enumerate() {
                let origin = usize::from(update.origin);
                let is_fixed = summary.guard.get(origin).is_none_or(|(low, high)| low == high) || update.is_constant();
                let is_right = match theirs.iter().position(|other| *other == at).map(|word| own[word]) {
                    Some(before) if is_free(before) => origin == before && update.by == 0,
                    Some(before) => is_fixed && update.apply(&least) == least[before],
                    None => is_fixed || !is_free(origin),
                };
                is_right.then_some(())?;
            }
        }
        own.iter().any(|&at| is_free(at)).then(|| own.iter().map(|&at| summary.guard[at]).collect())
    }
}
