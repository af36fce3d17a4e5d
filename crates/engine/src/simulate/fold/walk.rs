//! Follows every path from one state, block by block, and notes a stretch wherever they all meet.

use std::collections::{BTreeMap, BTreeSet};

use tiltyard_lang::math::Word;

use super::spread::Spread;
use super::stretch::{Bounds, MOST_ROWS, NEGLIGIBLE, Row, Shift, Stretch};
use super::trails::Trails;
use crate::dice::Answer;
use crate::routine::{BlockId, Op, Slot};
use crate::solve::basics::{Interner, Meter};
use crate::solve::symbolic::{DRAWN, DrawOdds, FIXED, Margin, Origin, SumsOfDice, SymbolicExecutor, Term};

/// A draw with more values than this is taken a range at a time, as far as its value is only compared.
const WIDE_DRAW: u64 = 32;
const MOST_PATHS: usize = 8 * MOST_ROWS;

/// The paths at one block. A key is each live register's value and origin, and then the steps.
#[derive(Default)]
struct Waiting {
    keys: Interner,
    paths: Vec<Row>,
}

pub struct Walker<'w> {
    spread: &'w Spread,
    pub trails: &'w mut Trails,
    executor: SymbolicExecutor,
    sums_of_dice: SumsOfDice,
    entry: BlockId,
    /// By whether they have gone back to the entry or before it, where they stay, and then by block.
    waiting: BTreeMap<(bool, BlockId), Waiting>,
    key: Vec<Word>,
}

impl<'w> Walker<'w> {
    pub fn new(spread: &'w Spread, trails: &'w mut Trails) -> Self {
        Walker {
            spread,
            trails,
            executor: SymbolicExecutor::new(spread.routine.registers),
            sums_of_dice: SumsOfDice::default(),
            entry: 0,
            waiting: BTreeMap::new(),
            key: Vec::new(),
        }
    }

    /// The stretches from a state, shortest first. It gives up once `is_large_enough` says that their box is too small.
    pub fn stretches(
        &mut self,
        entry: BlockId,
        state: &[Word],
        is_large_enough: impl Fn(&Bounds) -> bool,
        meter: &mut Meter,
    ) -> Vec<Stretch> {
        let terms = self.executor.free(state);
        let mut here = Waiting { keys: Interner::default(), paths: vec![Row { chance: 1.0, steps: 0, trail: None }] };
        here.keys
            .insert(&terms.iter().flat_map(|term| [term.value, term.origin.into()]).chain([0]).collect::<Vec<_>>());
        (self.entry, self.waiting) = (entry, BTreeMap::new());
        let (mut block, mut bounds) = (entry, Bounds::new());
        let (mut found, mut passed) = (Vec::<Stretch>::new(), BTreeSet::new());
        while self.pass(block, &here, meter).is_some() {
            let Some(((is_back, next), paths)) = self.waiting.pop_first() else { break };
            (block, here) = (next, paths);
            let now: Bounds =
                state.iter().zip(&self.executor.margins[..]).map(|(value, margin)| margin.ends(*value)).collect();
            if now != bounds && !is_large_enough(&now) {
                break;
            }
            bounds = now;
            if passed.insert(block)
                && self.waiting.is_empty()
                && (block == entry || here.paths[0].trail.is_some())
                && let Some(stretch) = self.stretch(block, &here, state, &bounds)
            {
                found.pop_if(|last| last.bounds == bounds && last.rows.len() >= stretch.rows.len());
                found.push(stretch);
            }
            if is_back {
                break;
            }
        }
        found
    }

    fn stretch(&self, exit: BlockId, here: &Waiting, state: &[Word], bounds: &Bounds) -> Option<Stretch> {
        // A loop must keep its head as its one way in.
        let around = self.spread.loops.around(exit).map(|around| &self.spread.loops.all[around]);
        if here.paths.len() > MOST_ROWS || around.is_some_and(|around| !around.contains(self.entry)) {
            return None;
        }
        let shift = |pair: &[Word]| match state.get(pair[1] as usize) {
            Some(start) => Some(Shift { origin: pair[1] as Origin, by: pair[0].checked_sub(*start)? }),
            None => Some(Shift { origin: FIXED, by: pair[0] }),
        };
        let shifts = (0..here.paths.len()).flat_map(|path| here.keys.get(path).chunks_exact(2).map(shift));
        let (shifts, rows) = (shifts.collect::<Option<_>>()?, here.paths.clone());
        Some(Stretch { entry: self.entry, exit, laps: 1, bounds: bounds.clone(), rows, shifts })
    }

    /// Takes all the paths at a block on. `None` if one of them fails, ends, or does what a table cannot.
    fn pass(&mut self, block: BlockId, here: &Waiting, meter: &mut Meter) -> Option<()> {
        let spread = self.spread;
        meter.work(300 + 5 * spread.live.at(self.entry).len()).ok()?;
        for (number, &path) in here.paths.iter().enumerate() {
            let key = here.keys.get(number);
            self.restore(block, key);
            match spread.routine.blocks[block].ops.first().filter(|op| op.is_draw()) {
                Some(op) => self.draw(block, op, key, path, meter)?,
                None => {
                    let mut path = path;
                    let next = self.run(block, &mut path.steps)?;
                    self.make_key(next, path.steps);
                    self.deposit(next, path, Vec::new, meter)?;
                }
            }
        }
        Some(())
    }

    fn restore(&mut self, block: BlockId, key: &[Word]) {
        for (&register, pair) in self.spread.live.at(block).iter().zip(key.chunks_exact(2)) {
            self.executor.set(register, Term { value: pair[0], origin: pair[1] as Origin });
        }
    }

    fn draw(&mut self, block: BlockId, op: &Op, key: &[Word], path: Row, meter: &mut Meter) -> Option<()> {
        let odds = DrawOdds::of(op, true, &mut self.executor, &mut self.sums_of_dice, meter).ok()?;
        let is_wide = odds.high.abs_diff(odds.low) > WIDE_DRAW;
        let mut from = Some(odds.low);
        while let Some(value) = from.filter(|value| *value <= odds.high) {
            let mut last = value;
            if odds.can_give(value) {
                self.restore(block, key);
                let up = if is_wide { odds.high.abs_diff(value) } else { 0 };
                self.executor.margins[DRAWN as usize] = Margin { down: 0, up };
                self.executor.set(op.target()?, Term { value, origin: DRAWN });
                let (mut next, mut steps) = (block + 1, path.steps);
                while self.follows_draw(block, next) {
                    meter.work(30).ok()?;
                    next = self.run(next, &mut steps)?;
                }
                self.make_key(next, steps);
                last = value.wrapping_add(self.executor.margins[DRAWN as usize].up as Word);
                let chance = path.chance * odds.mass(value, last).chance();
                self.deposit(next, Row { chance, steps, ..path }, || odds.answers(value), meter)?;
            }
            from = last.checked_add(1);
        }
        Some(())
    }

    /// Whether a path goes straight on through this block, because it has a draw's value that is still a range.
    fn follows_draw(&self, drawn_at: BlockId, block: BlockId) -> bool {
        let is_drawn = |&register: &u32| self.executor.term(Slot::Register(register)).origin == DRAWN;
        block > drawn_at
            && self.spread.loops.headed_by(block).is_none()
            && !self.spread.routine.blocks[block].ops.iter().any(Op::is_draw)
            && self.spread.live.at(block).iter().any(is_drawn)
    }

    /// Runs a block that does not draw, and gives the next.
    fn run(&mut self, block: BlockId, steps: &mut Word) -> Option<BlockId> {
        let block = &self.spread.routine.blocks[block];
        match block.ops.first() {
            Some(Op::Steps { count, .. }) => *steps += self.executor.pinned(*count),
            Some(Op::Track { .. }) => return None,
            Some(op) => self.executor.run(op).ok()?,
            None => {}
        }
        self.executor.way_on(&block.exit)
    }

    fn make_key(&mut self, block: BlockId, steps: Word) {
        self.key.clear();
        for &register in self.spread.live.at(block) {
            let term = self.executor.without_draw(register);
            self.key.extend([term.value, term.origin.into()]);
        }
        self.key.push(steps);
    }

    fn deposit(
        &mut self,
        block: BlockId,
        mut path: Row,
        answers: impl FnOnce() -> Vec<Answer>,
        meter: &mut Meter,
    ) -> Option<()> {
        meter.work(50 + 5 * self.key.len()).ok()?;
        if path.chance < NEGLIGIBLE {
            return Some(());
        }
        let waiting = self.waiting.entry((block <= self.entry, block)).or_default();
        match waiting.keys.insert(&self.key) {
            (known, false) => waiting.paths[known].chance += path.chance,
            (MOST_PATHS, true) => return None,
            (_, true) => {
                let answers = answers();
                meter.work(16 * answers.len()).ok()?;
                if !answers.is_empty() {
                    path.trail = self.trails.extended(path.trail, answers);
                }
                waiting.paths.push(path);
            }
        }
        Some(())
    }
}
