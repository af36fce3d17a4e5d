//! Decides which stretches to fold, by what each would have saved in the pilot's battles.

use std::ops::Range;

use super::pilot::Trace;
use super::spread::Spread;
use super::stretch::{Bounds, Stretch, covers};
use super::trails::Trails;
use super::walk::Walker;
use crate::routine::BlockId;
use crate::simulate::rehearsal::WRONG_GUESS;
use crate::solve::basics::Meter;

/// At each entry, so many times, stretches are sought from so many states that no fold covers yet.
const ROUNDS: usize = 2;
const STATES: usize = 3;
/// A walk is judged on so many of the states at its entry, and given up unless its box has a tenth of them.
const SAMPLES: usize = 40;
/// Each leap is this many of the one before.
const LEAP_GROWTH: usize = 4;
/// A fold must save this share of the whole time.
const LEAST_SAVING: f64 = 0.005;
/// All together must save this share, since their tests cut up the code, which then compiles less well.
const LEAST_SAVING_IN_ALL: f64 = 0.1;

struct Chooser<'c> {
    trace: &'c Trace,
    /// For each time in the trace: what it costs with the folds so far, all that came before it, and whether a fold
    /// has taken its place.
    cycles: Vec<f64>,
    cycles_before: Vec<f64>,
    is_folded: Vec<bool>,
    chosen: Vec<Stretch>,
}

/// Those with the same entry are in the order in which to try them.
pub fn stretches(spread: &Spread, trace: &Trace, trails: &mut Trails, meter: &mut Meter) -> Vec<Stretch> {
    let mut chooser = Chooser {
        trace,
        cycles: trace.cycles(spread),
        cycles_before: Vec::new(),
        is_folded: vec![false; trace.blocks.len()],
        chosen: Vec::new(),
    };
    chooser.add_up();
    let plain = chooser.cycles_before[chooser.cycles.len()];
    let mut walker = Walker::new(spread, trails);
    for entry in trace.entries() {
        for round in 0..ROUNDS {
            // One entry whose paths never meet must leave something for the others.
            let mut share = Meter { work_left: meter.work_left / 2, cancel: None, ..*meter };
            meter.work_left -= share.work_left;
            chooser.choose_at(entry, round, &mut walker, &mut share);
            (meter.work_left, meter.bytes_left) = (meter.work_left + share.work_left, share.bytes_left);
        }
    }
    let is_worth_it = chooser.cycles_before[chooser.cycles.len()] < (1.0 - LEAST_SAVING_IN_ALL) * plain;
    if is_worth_it { chooser.chosen } else { Vec::new() }
}

/// What one use of a fold costs, in cycles.
fn cost(stretch: &Stretch) -> f64 {
    let ends = stretch.bounds.iter().flat_map(|(low, high)| [low, high]);
    let tests = ends.filter(|end| end.unsigned_abs() < 1 << 62).count() as f64;
    let look_up = if stretch.rows.len() > 1024 { 2.0 } else { 1.0 };
    3.5 + 0.5 * tests + look_up * (1 + stretch.look_ups()) as f64
}

impl Chooser<'_> {
    fn add_up(&mut self) {
        let mut total = 0.0;
        self.cycles_before.clear();
        for cycles in self.cycles.iter().chain([&0.0]) {
            self.cycles_before.push(total);
            total += cycles;
        }
    }

    /// The visits to an entry that no fold has taken the place of.
    fn open_visits(&self, entry: BlockId) -> Vec<usize> {
        let times = &self.trace.visits[entry];
        (0..times.len()).filter(|&visit| !self.is_folded[times[visit] as usize]).collect()
    }

    fn choose_at(&mut self, entry: BlockId, round: usize, walker: &mut Walker, meter: &mut Meter) {
        let (trace, open) = (self.trace, self.open_visits(entry));
        if open.len() * 20 < trace.visits[entry].len() {
            return;
        }
        // Steps of the golden ratio spread the samples evenly, and never fall into step with the battles.
        let sample = |number: usize| {
            trace.state(entry, open[((number as f64 * 0.618_034 + 0.3).fract() * open.len() as f64) as usize])
        };
        let is_large_enough =
            |bounds: &Bounds| (0..SAMPLES).filter(|&at| covers(bounds, sample(at))).count() * 10 >= SAMPLES;
        let mut found: Vec<Stretch> = Vec::new();
        for state in (0..STATES).map(|number| sample(SAMPLES + round * STATES + number)) {
            if !found.last().is_some_and(|longest| covers(&longest.bounds, state)) {
                found.extend(walker.stretches(entry, state, is_large_enough, meter));
            }
        }
        if meter.work(found.len() * open.len() * (20 + sample(0).len())).is_err() {
            return;
        }

        let laps = found.iter().filter(|stretch| stretch.exit == entry);
        if let Some(lap) = laps.max_by_key(|lap| self.uses(lap).0.len()) {
            for leap in self.leaps(lap, walker.trails, meter).into_iter().rev() {
                if self.saving(&leap) > 0.0 {
                    self.take(leap);
                }
            }
        }
        loop {
            let savings = found.iter().map(|stretch| self.saving(stretch)).enumerate();
            match savings.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((best, saving)) if saving > 0.0 => self.take(found.swap_remove(best)),
                _ => return,
            }
        }
    }

    /// Ever more laps in one, as long as battles stay in the lap's box for several such leaps on end.
    fn leaps(&self, lap: &Stretch, trails: &mut Trails, meter: &mut Meter) -> Vec<Stretch> {
        let (uses, changes) = self.uses(lap);
        let on_end = uses.len() / changes.div_ceil(2).max(1);
        let mut leaps: Vec<Stretch> = Vec::new();
        loop {
            let last = leaps.last().unwrap_or(lap);
            let wanted = last.laps * LEAP_GROWTH;
            if on_end < 3 * wanted {
                return leaps;
            }
            let mut leap = last.clone();
            while leap.laps < wanted
                && let Some(longer) = leap.then(lap, trails, meter)
            {
                leap = longer;
            }
            let (is_worth_it, is_whole) = (leap.laps >= 2 * last.laps, leap.laps == wanted);
            leaps.extend(is_worth_it.then_some(leap));
            if !is_whole {
                return leaps;
            }
        }
    }

    /// The times that a stretch would take the place of, and how often its box would go from holding to not or back.
    fn uses(&self, stretch: &Stretch) -> (Vec<Range<usize>>, usize) {
        let (times, exits) = (&self.trace.visits[stretch.entry], &self.trace.visits[stretch.exit]);
        let (mut uses, mut changes, mut held) = (Vec::<Range<usize>>::new(), 0, None);
        let mut next_exit = 0;
        for (visit, &time) in times.iter().enumerate() {
            if self.is_folded[time as usize] || uses.last().is_some_and(|last| last.end > time as usize) {
                continue;
            }
            let holds = covers(&stretch.bounds, self.trace.state(stretch.entry, visit));
            changes += usize::from(held.replace(holds) == Some(!holds));
            next_exit += exits[next_exit..].iter().take_while(|exit| **exit <= time).count();
            let end = exits.get(next_exit + stretch.laps - 1).filter(|_| holds);
            uses.extend(end.map(|&end| time as usize..end as usize));
        }
        (uses, changes)
    }

    /// In cycles, beyond the least that makes a fold worth having.
    fn saving(&self, stretch: &Stretch) -> f64 {
        let (uses, changes) = self.uses(stretch);
        let plain: f64 = uses.iter().map(|times| self.cycles_before[times.end] - self.cycles_before[times.start]).sum();
        let least = LEAST_SAVING * self.cycles_before[self.cycles.len()];
        plain - uses.len() as f64 * cost(stretch) - changes as f64 * WRONG_GUESS / 2.0 - least
    }

    fn take(&mut self, stretch: Stretch) {
        let cost = cost(&stretch);
        for times in self.uses(&stretch).0 {
            self.is_folded[times.clone()].fill(true);
            self.cycles[times.clone()].fill(0.0);
            self.cycles[times.start] = cost;
        }
        self.add_up();
        self.chosen.push(stretch);
    }
}
