//! Makes it cheap to find where a position leads.
//!
//! A state may be dozens of words, but most of its neighbours differ from it in only one or two, such as the two sides' HP. So
//! a [`Position`] is two *counters*, and a number for all the rest, its *shape*. A *stencil* is a summary made for one
//! shape: for a box of counters, it lists the next shapes and how far each counter moves.

use std::ops::Range;
use std::sync::Arc;

use tiltyard_lang::math::Word;

use super::counters::{self, FURTHEST};
use super::menus::NO_MENU;
use super::walker::Walker;
use super::windows::Windows;
use crate::routine::Register;
use crate::solve::basics::{Interner, Solved, Stop, Suspect};
use crate::solve::symbolic::{FIXED, StepSummary, Update};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub shape: u32,
    pub counters: [i32; 2],
}

/// The least and the greatest value of each counter.
type Box = [[i32; 2]; 2];

#[derive(Clone)]
pub struct Stencil {
    guard: Box,
    /// The shape's next.
    next: u32,
    pub menu: u32,
    /// One for each of the menu's cells.
    pub arms: Range<u32>,
    /// What passing the position adds to the time, beside any rounds that the rules count.
    pub beat: f32,
}

pub struct Arm {
    pub branching: u32,
    pub edges: Range<u32>,
}

pub struct Edge {
    pub chance: f64,
    shape: u32,
    /// The counter that each moves with, or [`NO_COUNTER`].
    from: [u8; 2],
    by: [i32; 2],
}

struct Shape {
    location: u32,
    /// Among that location's.
    number: u32,
    /// Its stencil that was used last.
    first: u32,
    /// The counters that are within the windows.
    window: Box,
}

struct Location {
    /// The position of each counter in a state.
    counters: [Option<usize>; 2],
    /// States with 0 for their counters, and their numbers among all shapes.
    shapes: Interner,
    numbers: Vec<u32>,
    /// Each variable's window.
    ends: Vec<(Word, Word)>,
}

pub struct Stencils {
    pub walker: Walker,
    pub windows: Windows,
    /// The registers that may be counters, the best first.
    ranked: Vec<Register>,
    way_in: Option<Arc<StepSummary>>,
    locations: Vec<Option<Location>>,
    /// For each of those, how much more often its states have only led on than not.
    luck: Vec<i64>,
    shapes: Vec<Shape>,
    stencils: Vec<Stencil>,
    pub arms: Vec<Arm>,
    pub edges: Vec<Edge>,
    /// How many of those two belong to stencils that are kept.
    kept: (usize, usize),
    state: Vec<Word>,
    next: Vec<Word>,
}

pub const START: Position = Position { shape: 0, counters: [0; 2] };
const NONE: u32 = u32::MAX;
const NO_COUNTER: u8 = 2;
const WHOLE: Box = [[-FURTHEST as i32, FURTHEST as i32]; 2];
/// No more of a shape's stencils than this are looked through.
const MOST_ALIKE: usize = 200;
/// A choice or a turn of a loop is far less than a round.
const BEAT: f32 = 1.0 / 1024.0;

#[inline]
fn holds(ends: &Box, [a, b]: [i32; 2]) -> bool {
    (ends[0][0] <= a) & (a <= ends[0][1]) & (ends[1][0] <= b) & (b <= ends[1][1])
}

fn narrow(ends: &mut [i32; 2], (low, high): (Word, Word)) {
    *ends = [low.clamp(ends[0].into(), FURTHEST) as i32, high.clamp(-FURTHEST, ends[1].into()) as i32];
}

fn small(value: Word) -> Solved<i32> {
    if value.unsigned_abs() <= FURTHEST as u64 { Ok(value as i32) } else { Err(Stop::TooLarge(Vec::new())) }
}

impl Edge {
    #[inline]
    pub fn from(&self, at: Position) -> Position {
        let counters = [at.counters[0], at.counters[1], 0, 0];
        Position { shape: self.shape, counters: [0, 1].map(|it| counters[self.from[it] as usize & 3] + self.by[it]) }
    }
}

impl Location {
    fn window(&self, shape: &[Word]) -> Box {
        let is_counter = |at: &usize| self.counters.contains(&Some(*at));
        let mut window = WHOLE;
        (0..2).for_each(|it| self.counters[it].into_iter().for_each(|at| narrow(&mut window[it], self.ends[at])));
        let mut others = (0..shape.len()).filter(|at| !is_counter(at));
        if others.any(|at| Windows::is_beyond(self.ends[at], shape[at])) { [[1, 0]; 2] } else { window }
    }
}

impl Stencils {
    pub fn new(walker: Walker, windows: Windows) -> Stencils {
        let locations = walker.region.points.iter().map(|_| None).collect();
        let luck = vec![0; walker.region.points.len()];
        let shapes = vec![Shape { location: NONE, number: 0, first: NONE, window: WHOLE }];
        let (ranked, way_in, stencils, arms, edges, kept, state, next) = Default::default();
        Stencils { walker, windows, ranked, way_in, locations, luck, shapes, stencils, arms, edges, kept, state, next }
    }

    /// Must come before all else.
    pub fn choose_counters(&mut self) -> Solved<()> {
        let way_in = self.walker.way_in()?;
        (self.ranked, self.way_in) = (counters::ranked(&mut self.walker, &way_in)?, Some(way_in));
        Ok(())
    }

    fn ends(&self, location: usize) -> Vec<(Word, Word)> {
        let point = &self.walker.region.points[location];
        point.kept.iter().map(|&register| self.windows.ends(&self.walker.plan, point.block, register)).collect()
    }

    fn counters(&mut self, location: usize) -> [Option<usize>; 2] {
        if self.locations[location].is_none() {
            let mut best =
                self.ranked.iter().filter_map(|register| self.walker.kept(location).binary_search(register).ok());
            let (counters, ends) = ([best.next(), best.next()], self.ends(location));
            self.locations[location] =
                Some(Location { counters, shapes: Interner::default(), numbers: Vec::new(), ends });
        }
        self.locations[location].as_ref().map_or([None; 2], |it| it.counters)
    }

    /// The number of the shape that is in `self.next`.
    fn shape(&mut self, location: usize) -> Solved<u32> {
        let own = self.locations[location].as_mut().expect("its counters have been asked for");
        let (number, is_new) = own.shapes.insert(&self.next);
        if is_new {
            own.numbers.push(self.shapes.len() as u32);
            let (location, window) = (location as u32, own.window(&self.next));
            self.shapes.push(Shape { location, number: number as u32, first: NONE, window });
            self.walker.meter.take(50 + 8 * self.next.len())?;
        }
        Ok(own.numbers[number])
    }

    pub fn position(&mut self, location: usize, state: &[Word]) -> Solved<Position> {
        let places = self.counters(location);
        state.clone_into(&mut self.next);
        let [a, b] = places.map(|at| small(at.map_or(0, |at| std::mem::take(&mut self.next[at]))));
        Ok(Position { counters: [a?, b?], shape: self.shape(location)? })
    }

    /// The start has none.
    #[inline]
    pub fn location(&self, shape: u32) -> Option<usize> {
        Some(self.shapes[shape as usize].location).filter(|it| *it != NONE).map(|it| it as usize)
    }

    /// Puts a position's values into `state`, and gives its location.
    pub fn decode(&self, at: Position, state: &mut Vec<Word>) -> Option<usize> {
        state.clear();
        let location = self.location(at.shape)?;
        let own = self.locations[location].as_ref()?;
        state.extend(own.shapes.get(self.shapes[at.shape as usize].number as usize));
        own.counters.iter().zip(at.counters).for_each(|(at, value)| at.iter().for_each(|&at| state[at] = value.into()));
        Some(location)
    }

    /// Whether a position lies beyond the windows. If so, they take note.
    #[inline]
    pub fn is_beyond(&mut self, at: Position) -> bool {
        let is_beyond = !holds(&self.shapes[at.shape as usize].window, at.counters);
        if is_beyond {
            self.note_beyond(at);
        }
        is_beyond
    }

    fn note_beyond(&mut self, at: Position) {
        let mut state = Vec::new();
        let Some(location) = self.decode(at, &mut state) else { return };
        let ends = self.locations[location].iter().flat_map(|it| &it.ends);
        for ((ends, value), register) in ends.zip(state).zip(self.walker.kept(location)) {
            if Windows::is_beyond(*ends, value) {
                self.windows.note_passed(*register, value);
            }
        }
    }

    /// Says whether any window had been passed.
    pub fn widen(&mut self) -> bool {
        let mut windows = self.windows.clone();
        let has_widened = windows.widen();
        self.set_windows(windows);
        has_widened
    }

    pub fn set_windows(&mut self, windows: Windows) {
        self.windows = windows;
        for location in 0..self.locations.len() {
            let Some(mut own) = self.locations[location].take() else { continue };
            own.ends = self.ends(location);
            for (number, &shape) in own.numbers.iter().enumerate() {
                self.shapes[shape as usize].window = own.window(own.shapes.get(number));
            }
            self.locations[location] = Some(own);
        }
    }

    /// Its arms and its edges may last only until the next is asked for.
    #[inline]
    pub fn of(&mut self, at: Position) -> Solved<Stencil> {
        let first = self.shapes[at.shape as usize].first;
        match self.stencils.get(first as usize) {
            Some(stencil) if holds(&stencil.guard, at.counters) => Ok(stencil.clone()),
            _ => self.of_another(at),
        }
    }

    fn of_another(&mut self, at: Position) -> Solved<Stencil> {
        let first = self.shapes[at.shape as usize].first;
        let (mut before, mut tries) = (first as usize, 0);
        while let Some(next) =
            self.stencils.get(before).map(|it| it.next).filter(|it| *it != NONE && tries < MOST_ALIKE)
        {
            if holds(&self.stencils[next as usize].guard, at.counters) {
                self.stencils[before].next = std::mem::replace(&mut self.stencils[next as usize].next, first);
                self.shapes[at.shape as usize].first = next;
                return self.walker.meter.work(2 * tries).map(|()| self.stencils[next as usize].clone());
            }
            (before, tries) = (next as usize, tries + 1);
        }
        self.arms.truncate(self.kept.0);
        self.edges.truncate(self.kept.1);
        let mut state = std::mem::take(&mut self.state);
        let made = self.make(at, &mut state);
        self.state = state;
        let stencil = Stencil { next: first, ..made? };
        let (arms, edges) = (self.arms.len() - self.kept.0, self.edges.len() - self.kept.1);
        self.walker.meter.work(2 * tries + 100 + (30 + 2 * self.state.len()) * edges)?;
        if stencil.guard.iter().any(|[low, high]| low < high) {
            self.walker.meter.take(size_of::<Stencil>() + arms * size_of::<Arm>() + edges * size_of::<Edge>())?;
            self.kept = (self.arms.len(), self.edges.len());
            self.shapes[at.shape as usize].first = self.stencils.len() as u32;
            self.stencils.push(stencil.clone());
        }
        Ok(stencil)
    }

    fn make(&mut self, at: Position, state: &mut Vec<Word>) -> Solved<Stencil> {
        let first = self.arms.len() as u32;
        let mut stencil = Stencil { guard: WHOLE, next: NONE, menu: NO_MENU, arms: first..first + 1, beat: 0.0 };
        let Some(location) = self.decode(at, state) else {
            let way_in = self.way_in.clone().expect("the counters have been chosen");
            return self.add_arm(&way_in, &[], [0; 2], &mut stencil.guard).map(|()| stencil);
        };
        let (counters, menu) = (self.counters(location), self.walker.menu(location, state)?);
        let own = state.iter().enumerate().map(|(at, &value)| (value, counters.iter().position(|it| *it == Some(at))));
        let (own, start): (Vec<Moving>, _) = (own.collect(), at.counters.map(Word::from));
        let is_head = self.walker.plan.loops.headed_by(self.walker.region.points[location].block).is_some();
        stencil.beat = if is_head || menu.is_some() { BEAT } else { 0.0 };
        if let Some(menu) = menu {
            confine(&mut stencil.guard, &own, start, &menu);
            stencil.menu = menu.branching;
        }
        for cell in 0..self.walker.menus.all[stencil.menu as usize].answers.len() {
            let answer = self.walker.menus.all[stencil.menu as usize].answers[cell];
            let summary = self.walker.summary(location, answer, state)?;
            self.add_arm(&summary, &own, start, &mut stencil.guard)?;
        }
        Ok(Stencil { arms: first..self.arms.len() as u32, ..stencil })
    }

    fn add_arm(&mut self, summary: &StepSummary, own: &[Moving], start: [Word; 2], guard: &mut Box) -> Solved<()> {
        let first_chance = self.walker.chain.branchings[summary.branching as usize].first_chance as usize;
        let (first_edge, mut updates) = (self.edges.len() as u32, &summary.updates[..]);
        confine(guard, own, start, summary);
        for (transition, &(mut location)) in summary.locations.iter().enumerate() {
            let mut next = moved(own, updates.split_off(..self.walker.kept(location).len()).unwrap_or_default());
            if let Some(onward) = self.only_way_on(location, &next)? {
                confine(guard, &next, start, &onward);
                (location, next) = (onward.locations[0], moved(&next, &onward.updates));
            }
            let (theirs, mut from, mut by) = (self.counters(location), [NO_COUNTER; 2], [0; 2]);
            self.next.clear();
            for (at, (value, ours)) in next.into_iter().enumerate() {
                let its = theirs.iter().position(|it| *it == Some(at));
                match (its, ours) {
                    (Some(its), Some(ours)) => {
                        (from[its], by[its]) = (ours as u8, small(value.saturating_sub(start[ours]))?)
                    }
                    (Some(its), None) => by[its] = small(value)?,
                    (None, Some(ours)) => narrow(&mut guard[ours], (start[ours], start[ours])),
                    (None, None) => {}
                }
                self.next.push(if its.is_some() { 0 } else { value });
            }
            let chance = self.walker.chain.chances[first_chance + transition].max(f64::MIN_POSITIVE);
            let shape = self.shape(location)?;
            self.edges.push(Edge { chance, shape, from, by });
        }
        self.arms.push(Arm { branching: summary.branching, edges: first_edge..self.edges.len() as u32 });
        Ok(())
    }

    /// A state that only leads straight to another, as the head of a loop often does to a choice, need not be a position.
    /// A location is given up once most of its states have turned out to do more.
    fn only_way_on(&mut self, location: usize, state: &[Moving]) -> Solved<Option<Arc<StepSummary>>> {
        if self.luck[location] < -20 || self.walker.pause_at(location).is_some() {
            return Ok(None);
        }
        let state: Vec<Word> = state.iter().map(|(value, _)| *value).collect();
        let summary = self.walker.summary(location, 0, &state)?;
        let is_only = self.walker.only_leads_on(&summary);
        self.luck[location] += if is_only { 1 } else { -1 };
        Ok(Some(summary).filter(|_| is_only))
    }

    /// The variable that takes the most values at each location, among some positions.
    pub fn suspects(&self, positions: impl Iterator<Item = Position>) -> Vec<Suspect> {
        let (mut states, mut state) = (Vec::from_iter(self.locations.iter().map(|_| Interner::default())), Vec::new());
        positions.for_each(|at| self.decode(at, &mut state).into_iter().for_each(|it| _ = states[it].insert(&state)));
        let each = states.iter().enumerate().filter(|(_, states)| states.len() > 0);
        each.flat_map(|(location, states)| Suspect::among(states, self.walker.kept(location))).collect()
    }
}

/// A value, and the counter that it moves with.
type Moving = (Word, Option<usize>);

fn moved(state: &[Moving], updates: &[Update]) -> Vec<Moving> {
    let each =
        updates.iter().map(|update| match state.get(update.origin as usize).filter(|_| update.origin != FIXED) {
            Some((value, counter)) => (value.wrapping_add(update.by), *counter),
            None => (update.by, None),
        });
    each.collect()
}

/// Narrows a box of counters, which stand at `start`, to where a summary holds for a state that moves with them.
fn confine(guard: &mut Box, state: &[Moving], start: [Word; 2], summary: &StepSummary) {
    for (&(value, counter), &(low, high)) in state.iter().zip(&summary.guard) {
        let Some(counter) = counter else { continue };
        let ends = [low, high].map(|end| end.saturating_sub(value).saturating_add(start[counter]));
        narrow(&mut guard[counter], ends.into());
    }
}
