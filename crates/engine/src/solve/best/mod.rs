//! Best play. Gets a game's routine with its pauses, and gives each position's worth and the option to take there.
//!
//! A chain is solved forwards, by passing probability along it. A choice can only be solved backwards, since the best
//! option is the one that leads to the best positions. Say that the duel's fighter may also lunge, which wins or loses
//! at once with even chances, and so is worth 0:
//!
//! ```text
//! position   by striking                                    by lunging   so
//! hp = 1     x = 1/2 - 1/8 + 3/8 x,        so x = 0.6       0            strike, for 0.6
//! hp = 3     x = 3/8 × 0.6 - 1/4 + 3/8 x,  so x = -0.04     0            lunge, for 0
//! ```
//!
//! | file | job |
//! | --- | --- |
//! | [`walker`], [`menus`] | walk the routine, one option at a time |
//! | [`stencils`], [`counters`], [`pages`] | make a position three numbers, and its neighbours cheap to find |
//! | [`values`] | settle each position after those that it leads to |
//! | [`rule`], [`simplex`] | the worth of one position, and the mix where both choose at once |
//! | [`cycle`] | positions that lead back to one another |
//! | [`windows`] | endless games |
//! | [`frozen`] | the outcomes and the tracks, from the chain of the picks |
//! | [`survey`] | each option's worth, for advice and for the lab |
//!
//! Every worth is a pair of proved bounds. The edge that the frozen chain gives is then held against them, so no error in
//! choosing among ties can go unseen.

mod counters;
mod cycle;
mod frozen;
mod menus;
mod pages;
mod rule;
mod simplex;
mod stencils;
mod survey;
mod values;
mod walker;
mod windows;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use frozen::Forms;
pub use menus::Label;
use stencils::{Position, START, Stencils};
pub use survey::{Decision, Usage, Weighed};
use tiltyard_lang::math::Word;
use values::Values;
use walker::Walker;
use windows::Windows;

use crate::goal::Goal;
use crate::keyed::Key;
use crate::routine::{Register, Routine};
use crate::solve::basics::{Budget, Meter, Solved, Stop, Tolerance};
use crate::solve::results::{Solution, Unsolved};
use crate::solve::symbolic::SolveRegion;

/// Who plays, and for what.
#[derive(Clone, Debug, Default)]
pub struct Aim {
    /// How often each side takes a random option.
    pub slips: [f64; 2],
    /// Whether it follows the rating wherever there is one.
    pub rates: [bool; 2],
    pub goal: Option<Goal>,
    /// Whether the goal is handed over at the end, and not added up on the way.
    pub keeps_goal: bool,
    /// Whether the routine's result is the outcome that is played for.
    pub is_battle: bool,
    /// An option that is not taken wherever there is another.
    pub ban: Option<Label>,
}

impl Aim {
    /// What the first side has of a goal that is added up on the way, if the tracks hold so much.
    pub fn held(&self, so_far: &[(Key, f64)]) -> f64 {
        let Some(goal) = self.goal.filter(|_| !self.keeps_goal) else { return 0.0 };
        goal.sign() * so_far.iter().filter(|(key, _)| goal.counts(*key)).map(|(_, amount)| amount).sum::<f64>()
    }
}

/// A pause, and the words of its [`Solver::registers`].
pub type Place<'p> = (usize, &'p [Word]);

pub struct Solver {
    stencils: Stencils,
    values: Values,
    locations: Vec<Option<usize>>,
    budget: Budget,
    /// Whether wider windows have been tried, and were too large.
    is_widest: bool,
}

/// Windows are widened until the bounds are this near, as a share.
const TIGHT: f64 = 1e-11;
/// Where both choose at once and can wait for ever, there may be no best mix. Bounds this near are then accepted.
const NEAR_ENOUGH: f64 = 0.02;
/// What is left out of a goal's battles could hold 2^64 times any amount.
const NEGLIGIBLE_FOR_A_GOAL: f64 = 1e-40;
const SMALL: f64 = 1e-3;
const SUSPECTS: usize = 20_000;

impl Solver {
    pub(in crate::solve) fn new(routine: &Routine, aim: Aim, solve_region: SolveRegion) -> Option<Solver> {
        let tolerance = aim.goal.map_or(Tolerance::first(routine), |_| Tolerance::down_to(NEGLIGIBLE_FOR_A_GOAL));
        let walker = Walker::new(routine, aim, tolerance, solve_region)?;
        let (locations, windows) = (walker.locations_of_pauses(), Windows::of(&walker.plan));
        Some(Solver {
            stencils: Stencils::new(walker, windows),
            values: Values::default(),
            locations,
            budget: Budget::USUAL,
            is_widest: false,
        })
    }

    /// Those that make up a position at a pause.
    pub(crate) fn registers(&self, pause: usize) -> &[Register] {
        self.locations[pause].map_or(&[], |location| self.stencils.walker.kept(location))
    }

    pub fn aim(&self) -> &Aim {
        &self.stencils.walker.aim
    }

    pub fn bytes(&self) -> u64 {
        self.budget.bytes - self.stencils.walker.meter.bytes_left
    }

    /// Whether each battle is sure to be won or lost, whichever of the best options are taken.
    pub fn is_always_decided(&self) -> bool {
        !self.stencils.walker.may_be_undecided && !self.values.cycle.has_stalled && !self.values.is_cut_off
    }

    /// Whether the battle is endless, so that its furthest positions were not followed.
    pub fn is_cut_off(&self) -> bool {
        self.values.is_cut_off
    }

    /// Whether options that are each as good as the best could, taken again and again, keep the battle from ending.
    pub fn may_wait(&self) -> bool {
        let has_cycles = !self.values.cycle.graph.nodes.is_empty();
        let both_choose = (0..2).all(|side| self.labels().iter().any(|label| label.side == side));
        self.values.cycle.has_stalled || (has_cycles && both_choose)
    }

    /// Solves it from the start. This must come first.
    pub fn solve(&mut self, budget: Budget, cancel: Option<Arc<AtomicBool>>) -> Result<(f64, f64), Unsolved> {
        (self.budget, self.stencils.walker.meter) = (budget, Meter { cancel, ..Meter::new(budget) });
        let edge = self.stencils.choose_counters().and_then(|()| self.edge(START));
        edge.map_err(|stop| self.unsolved(stop))
    }

    /// Gives it a fresh budget of work, for whatever is asked next.
    pub fn allow_more(&mut self, cancel: Option<Arc<AtomicBool>>) {
        let meter = &mut self.stencils.walker.meter;
        (meter.work_left, meter.cancel) = (self.budget.work, cancel);
    }

    fn unsolved(&self, stop: Stop) -> Unsolved {
        let apart = self.values.count().div_ceil(SUSPECTS).max(1);
        let suspects = || self.stencils.suspects(self.values.positions(apart));
        let stop = if matches!(stop, Stop::TooLarge(_)) { stop.suspecting(suspects()) } else { stop };
        Unsolved::of(stop, &self.stencils.walker.plan.routine)
    }

    /// The largest error that still counts as exact, in an edge of this size.
    fn allowed(&self, edge: f64) -> f64 {
        edge.abs().max(1.0) * if self.values.cycle.has_stalled_at_once { NEAR_ENOUGH } else { self.budget.error }
    }

    /// The least and the most that the first side gains from a position.
    fn edge(&mut self, at: Position) -> Solved<(f64, f64)> {
        let (mut before, mut narrower) = (f64::INFINITY, None);
        loop {
            let [most, conceded] = match (self.values.worth(&mut self.stencils, at), narrower.take()) {
                (Err(Stop::TooLarge(_) | Stop::SlowCycle(_)), Some(windows)) => {
                    self.go_back_to(windows);
                    continue;
                }
                (worth, _) => worth?.most,
            };
            let (width, size) = (most + conceded, most.abs().min(conceded.abs()));
            let is_allowed = width <= self.allowed(size);
            let gains = width > TIGHT * size.max(1.0) && (width < before / 2.0 || !is_allowed);
            // If the start itself needs them wider, there is nothing to go back to.
            narrower = (gains && (is_allowed || at != START)).then(|| self.stencils.windows.clone());
            if !(gains && self.widen()) {
                return if is_allowed { Ok((-conceded, most)) } else { Err(Stop::TooFine) };
            }
            before = width;
        }
    }

    /// Otherwise one battle that has wandered far would have every later look-up try again, and fail.
    fn go_back_to(&mut self, windows: Windows) {
        self.stencils.set_windows(windows);
        self.values.clear(&mut self.stencils.walker);
        let meter = &mut self.stencils.walker.meter;
        meter.work_left = self.budget.work;
        self.is_widest = meter.cancel.as_ref().is_none_or(|cancel| !cancel.load(Relaxed));
    }

    /// Says whether there was a window to widen. If so, every worth is forgotten.
    fn widen(&mut self) -> bool {
        let has_widened = self.values.is_cut_off && !self.is_widest && self.stencils.widen();
        if has_widened {
            self.values.clear(&mut self.stencils.walker);
        }
        has_widened
    }

    /// `None` if no battle can end from there.
    fn position(&mut self, (pause, state): Place) -> Solved<Option<Position>> {
        self.locations[pause].map(|location| self.stencils.position(location, state)).transpose()
    }

    /// Each side's options at a place. There are none if no battle can end from there.
    pub fn options(&mut self, place: Place) -> Result<[Vec<Weighed>; 2], Unsolved> {
        let weighed = |solver: &mut Solver| match solver.position(place)? {
            Some(at) => solver.edge(at).and_then(|_| solver.weigh(at)),
            None => Ok(Default::default()),
        };
        weighed(self).map_err(|stop| self.unsolved(stop))
    }

    /// The same, but it follows an endless battle further if only the worth of a poor option hangs on that.
    pub fn advice(&mut self, place: Place) -> Result<[Vec<Weighed>; 2], Unsolved> {
        loop {
            let (options, narrower) = (self.options(place)?, self.stencils.windows.clone());
            let is_loose = |it: &Weighed| it.most - it.least > self.allowed(it.least.abs().min(it.most.abs()));
            if !(options.iter().flatten().any(is_loose) && self.widen()) {
                return Ok(options);
            } else if self.options(place).is_err() {
                self.go_back_to(narrower);
            }
        }
    }

    pub fn each_decision(&mut self, visit: &mut dyn FnMut(&Decision)) -> Result<(), Unsolved> {
        self.visit_decisions(visit).map_err(|stop| self.unsolved(stop))
    }

    pub fn odds(&mut self) -> Result<Solution, Unsolved> {
        self.odds_at(START, &[]).map_err(|stop| self.unsolved(stop))
    }

    /// For each of [`Solver::labels`], how it is used in a battle.
    pub fn usage(&mut self) -> Result<Vec<Usage>, Unsolved> {
        let forms = Forms { solved: &mut self.stencils, values: &mut self.values, finer: None };
        forms.solve(START, &[]).map(|(_, taken)| self.by_label(&taken)).map_err(|stop| self.unsolved(stop))
    }

    /// The odds from a place at which the tracks hold so much.
    pub fn odds_from(&mut self, place: Place, so_far: &[(Key, f64)]) -> Result<Solution, Unsolved> {
        let solved = self.position(place).and_then(|at| self.odds_at(at.ok_or(Stop::TooFine)?, so_far));
        solved.map_err(|stop| self.unsolved(stop))
    }

    /// The odds of the same game in a routine that also returns a track.
    pub fn detail(&mut self, routine: &Routine) -> Result<Solution, Unsolved> {
        let solved = self.finer(routine, self.stencils.walker.tolerance, None, &[]);
        let solved = solved.map(|first| self.with_tight_means(first, routine, None, &[]));
        solved.and_then(|solution| self.checked(solution, START, &[])).map_err(|stop| Unsolved::of(stop, routine))
    }

    fn odds_at(&mut self, from: Position, so_far: &[(Key, f64)]) -> Solved<Solution> {
        let edge = self.edge(from)?;
        let routine = self.stencils.walker.plan.routine.clone();
        // Then the edge says it all. But a small chance has more digits than the edge does, and may be just 0.
        if self.aim().is_battle
            && routine.tracks.is_empty()
            && self.is_always_decided()
            && edge.1.max(-edge.0) < 1.0 - SMALL
        {
            let solution = self.stencils.walker.with_context(|_, context| Solution::decided(edge, context));
            return self.checked(solution, from, so_far);
        }
        let forms = Forms { solved: &mut self.stencils, values: &mut self.values, finer: None };
        let (first, _) = forms.solve(from, so_far)?;
        let solution = self.with_tight_means(first, &routine, Some(from), so_far);
        self.checked(solution, from, so_far)
    }

    /// If what a solution left out could matter, solves it again more closely, unless that costs too much.
    fn with_tight_means(
        &mut self,
        first: Solution,
        routine: &Routine,
        from: Option<Position>,
        so_far: &[(Key, f64)],
    ) -> Solution {
        let for_odds = Some(self.stencils.walker.tolerance).filter(|_| first.lost > TIGHT);
        let Some(tolerance) = first.tolerance_for_means().or(for_odds) else { return first };
        let (work_left, spent) = (self.stencils.walker.meter.work_left, self.work());
        let allowed =
            spent.saturating_mul(100).clamp(Budget::USUAL.work / 10, self.budget.work.max(Budget::USUAL.work / 10));
        let mut best = first;
        self.stencils.walker.meter.work_left = allowed;
        while let Ok(tighter) = self.finer(routine, tolerance, from, so_far) {
            best = if tighter.lost < best.lost { tighter } else { best };
            if (best.lost <= TIGHT && best.tolerance_for_means().is_none()) || !self.widen() {
                break;
            }
        }
        // Whatever has been forgotten must be solved again.
        self.stencils.walker.meter.work_left =
            if self.values.count() == 0 { self.budget.work } else { work_left.max(allowed) };
        best
    }

    fn finer(
        &mut self,
        routine: &Routine,
        tolerance: Tolerance,
        from: Option<Position>,
        so_far: &[(Key, f64)],
    ) -> Solved<Solution> {
        let own = &mut self.stencils.walker;
        let mut walker =
            Walker::new(routine, own.aim.clone(), tolerance, own.solve_region).ok_or(Stop::TooLarge(Vec::new()))?;
        own.meter.work_left /= 2;
        walker.meter = Meter { cancel: own.meter.cancel.clone(), ..own.meter };
        let (mut finer, mut state) = (Stencils::new(walker, Windows::NONE()), Vec::new());
        finer.choose_counters()?;
        let pause = from.and_then(|from| self.stencils.decode(from, &mut state));
        let from = pause.map_or(Ok(START), |location| finer.position(location, &state))?;
        let forms = Forms { solved: &mut self.stencils, values: &mut self.values, finer: Some(finer) };
        forms.solve(from, so_far).map(|(solution, _)| solution)
    }

    /// What it has used of its latest budget.
    pub fn work(&self) -> u64 {
        self.budget.work.saturating_sub(self.stencils.walker.meter.work_left)
    }

    /// Makes a solution's error also bound how far its edge lies from the game's true worth.
    fn checked(&mut self, mut solution: Solution, from: Position, so_far: &[(Key, f64)]) -> Solved<Solution> {
        let (work, (mut least, mut most)) = (self.work(), self.edge(from)?);
        let aim = &self.stencils.walker.aim;
        let share = |outcome: Word| {
            solution.results.iter().filter(|it| it.words[0] == outcome).map(|it| it.probability).sum::<f64>()
        };
        let played = match aim.goal {
            None => aim.is_battle.then(|| share(0) - share(1)),
            Some(goal) => {
                let held = aim.held(so_far);
                (least, most) = ((least + held).next_down(), (most + held).next_up());
                // A track has no mean in a battle that never ends.
                let mean = solution.track_mean(goal.track, goal.key, |_| true).filter(|_| solution.stalemate == 0.0);
                mean.map(|mean| goal.sign() * mean.value)
            }
        };
        let is_within = solution.is_within(self.budget.error);
        let off = played.map_or(most - least, |edge| (edge - least).abs().max((most - edge).abs()));
        (solution.error, solution.edge) = (solution.error.max(off), Some((least, most)));
        (solution.states, solution.work) = (self.values.count(), work);
        if is_within && off <= self.allowed(most) { Ok(solution) } else { Err(Stop::TooFine) }
    }
}
