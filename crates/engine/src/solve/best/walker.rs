//! Walks a game's routine, and keeps the summaries: one for each option of a choice, and one for its menu.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiltyard_lang::Type;
use tiltyard_lang::math::{INT_END, Word};
use tiltyard_lang::tree::ROUND_TRACKS;

use super::Aim;
use super::menus::Menus;
use crate::routine::{Op, Register, Routine};
use crate::solve::basics::{Meter, ROUNDOFF, Rewards, Sink, Solved, Tolerance, UNDERFLOW};
use crate::solve::chain::Chain;
use crate::solve::plan::Plan;
use crate::solve::symbolic::{
    Context, Region, Shortcuts, SolveRegion, StepSummary, Successors, SummaryCache, SumsOfDice,
};

/// What one option, or one draw, comes to by those of its ways that are known so far.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// For each side, the sum of the chances times the most that it gains.
    pub most: [f64; 2],
    /// The same sums of the sizes, which their rounding is a share of.
    pub sizes: [f64; 2],
    /// About how much longer the battle lasts. It only breaks ties.
    pub time: f64,
    /// The chance of those ways.
    pub known: f64,
    /// That share, which allows for the error in the chances too.
    pub rounding: f64,
}

/// The time of a battle that never ends.
pub const NEVER: f64 = 1e9;

impl Tally {
    #[inline]
    pub fn add(&mut self, chance: f64, most: [f64; 2], time: f64) {
        self.most = [self.most[0] + chance * most[0], self.most[1] + chance * most[1]];
        self.sizes = [self.sizes[0] + chance * most[0].abs(), self.sizes[1] + chance * most[1].abs()];
        (self.time, self.known) = (self.time + chance * time, self.known + chance);
    }

    /// With its rounding allowed for. It is just 0 if nothing is known and nothing has been gained.
    #[inline]
    pub fn bounds(&self) -> [f64; 2] {
        let underflow = if self.known > 0.0 { UNDERFLOW } else { 0.0 };
        [0, 1].map(|side| self.most[side] + (self.rounding * self.sizes[side] + underflow))
    }
}

pub struct Walker {
    pub plan: Plan,
    pub region: Region,
    pub aim: Aim,
    pub meter: Meter,
    pub rewards: Rewards,
    pub tolerance: Tolerance,
    pub solve_region: SolveRegion,
    sums_of_dice: SumsOfDice,
    /// It has no states, and only holds the branchings.
    pub chain: Chain,
    /// For each of those, with its sinks and its rewards.
    pub tallies: Vec<Tally>,
    pub menus: Menus,
    /// By location and answer. A menu's has [`ASKING`] for an answer, and its number for a branching.
    summaries: FxHashMap<(usize, Word), SummaryCache>,
    /// The track that counts the rounds.
    clock: Option<usize>,
    /// Whether a battle may end with no winner, or not be followed to its end.
    pub may_be_undecided: bool,
}

const ASKING: Word = -1;

impl Walker {
    pub fn new(routine: &Routine, aim: Aim, tolerance: Tolerance, solve_region: SolveRegion) -> Option<Walker> {
        let plan = Plan::of(routine)?;
        let counts = |name: &&str| routine.tracks.iter().position(|track| track.name == *name);
        Some(Walker {
            region: Region::whole(&plan),
            plan,
            aim,
            meter: Meter::default(),
            rewards: Rewards::of(routine),
            tolerance,
            solve_region,
            sums_of_dice: Default::default(),
            chain: Chain::new(),
            tallies: vec![Tally::default()],
            menus: Menus::new(),
            summaries: Default::default(),
            clock: ROUND_TRACKS.iter().find_map(counts),
            may_be_undecided: false,
        })
    }

    pub fn with_context<T>(&mut self, work: impl FnOnce(&mut Region, &mut Context) -> T) -> T {
        let mut context = Context {
            plan: &self.plan,
            meter: std::mem::take(&mut self.meter),
            sums_of_dice: std::mem::take(&mut self.sums_of_dice),
            rewards: std::mem::take(&mut self.rewards),
            tolerance: self.tolerance,
            states: 0,
            shortcuts: Shortcuts::USUAL,
            solve_region: self.solve_region,
        };
        let done = work(&mut self.region, &mut context);
        Context { meter: self.meter, sums_of_dice: self.sums_of_dice, rewards: self.rewards, .. } = context;
        done
    }

    /// The registers that make up a state at a location.
    pub fn kept(&self, location: usize) -> &[Register] {
        &self.region.points[location].kept
    }

    /// The number of the pause that a location is, if it is one.
    pub fn pause_at(&self, location: usize) -> Option<usize> {
        match self.plan.routine.blocks[self.region.points[location].block].ops.first() {
            Some(Op::Pause { pause, .. }) => Some(*pause as usize),
            _ => None,
        }
    }

    /// For each pause, its location. One from which no end can be reached has none.
    pub fn locations_of_pauses(&self) -> Vec<Option<usize>> {
        let mut locations = vec![None; self.plan.routine.pauses.len()];
        for location in 0..self.region.points.len() {
            self.pause_at(location).into_iter().for_each(|pause| locations[pause] = Some(location));
        }
        locations
    }

    pub fn way_in(&mut self) -> Solved<Arc<StepSummary>> {
        let successors = self.with_context(|region, context| region.walk_from_entry(context, &[]))?;
        Ok(Arc::new(StepSummary::new(&successors, &[], &[], self.add_branching(&successors)?)))
    }

    /// If the location is a pause: a summary with no transitions, whose branching is the number of its menu.
    pub fn menu(&mut self, location: usize, state: &[Word]) -> Solved<Option<Arc<StepSummary>>> {
        let Some(pause) = self.pause_at(location) else { return Ok(None) };
        let read = |walker: &mut Walker| {
            let Walker { plan, region, menus, aim, meter, .. } = walker;
            let Op::Pause { values, .. } = &plan.routine.blocks[region.points[location].block].ops[0] else {
                unreachable!("it is a pause")
            };
            let values = region.read(location, state, values);
            Ok((Successors::default(), menus.number(&plan.routine, aim, (pause, values), meter)?))
        };
        self.known_or(location, ASKING, state, read).map(Some)
    }

    /// Where a state leads. At a pause, that is with this answer.
    pub fn summary(&mut self, location: usize, answer: Word, state: &[Word]) -> Solved<Arc<StepSummary>> {
        self.known_or(location, answer, state, |walker| {
            let is_pause = walker.pause_at(location).is_some();
            let successors = walker.with_context(|region, context| match is_pause {
                true => region.walk_after(context, location, state, answer),
                false => region.walk_from(context, location, state),
            })?;
            walker.add_branching(&successors).map(|branching| (successors, branching))
        })
    }

    /// Whether a summary is sure to lead to one state, and touches no track.
    pub fn only_leads_on(&self, summary: &StepSummary) -> bool {
        let (chain, branching) = (&self.chain, &self.chain.branchings[summary.branching as usize]);
        let is_untouched =
            |amounts: &Vec<f64>| amounts.get(branching.first_chance as usize).is_none_or(|it| *it == 0.0);
        (branching.transitions, branching.sinks) == (1, 0) && chain.added.iter().chain(&chain.resets).all(is_untouched)
    }

    fn known_or(
        &mut self,
        location: usize,
        answer: Word,
        state: &[Word],
        find: impl FnOnce(&mut Walker) -> Solved<(Successors, u32)>,
    ) -> Solved<Arc<StepSummary>> {
        let mut work = 30;
        let known = self.summaries.entry((location, answer)).or_default().find(state, &mut work);
        self.meter.work(work)?;
        if let Some(summary) = known {
            return Ok(summary);
        }
        let (successors, branching) = find(self)?;
        let summary = Arc::new(StepSummary::new(&successors, state, &self.region.executor.margins[..], branching));
        self.meter.work(400 + summary.bytes() / 4)?;
        if self.summaries.entry((location, answer)).or_default().keep(&summary) {
            self.meter.take(summary.bytes() + 8 * state.len())?;
        }
        Ok(summary)
    }

    fn add_branching(&mut self, successors: &Successors) -> Solved<u32> {
        let before = self.chain.bytes();
        let number = self.chain.add_branching(successors);
        self.meter.take(self.chain.bytes() - before + size_of::<Tally>())?;
        let branching = &self.chain.branchings[number as usize];
        let ways = (branching.transitions + branching.sinks) as usize;
        let rounding = branching.relative_error + (ways + 3) as f64 * ROUNDOFF;
        let mut tally = Tally { rounding, ..Tally::default() };
        for (sink, mass) in &successors.sinks {
            self.may_be_undecided |= !matches!(sink, Sink::Return(_));
            let (most, time) = match sink {
                Sink::CutOff | Sink::Unconverged => (self.most_in_unknown(), 0.0),
                _ => ([0.0; 2], NEVER),
            };
            tally.add(mass.chance().max(f64::MIN_POSITIVE), most, time);
        }
        let masses = || successors.transitions.iter().map(|it| &it.mass).chain(successors.sinks.iter().map(|it| &it.1));
        let goal = self.aim.goal.filter(|_| !self.aim.keeps_goal);
        for (at, reward) in self.rewards.all.iter().enumerate() {
            let added = || masses().map(|mass| mass.effect(at).added).sum::<f64>();
            if let Some(goal) = goal.filter(|goal| goal.counts(reward.key)) {
                let (size, sign) = (added(), goal.sign() * reward.sign);
                tally.most = [tally.most[0] + sign * size, tally.most[1] - sign * size];
                (tally.sizes, tally.rounding) = (tally.sizes.map(|sum| sum + size), tally.rounding + ROUNDOFF);
            }
            if self.clock == Some(reward.key.0 as usize) && reward.sign > 0.0 && !reward.is_set {
                tally.time += added();
            }
        }
        self.tallies.push(tally);
        Ok(number)
    }

    /// The most that each side could gain in a battle that is not followed to its end, as in `results/mean_bounds`.
    pub fn most_in_unknown(&self) -> [f64; 2] {
        let Some(goal) = self.aim.goal else { return [1.0; 2] };
        let (amounts, is_int) =
            (self.plan.limits().amounts(goal.track), self.plan.routine.tracks[goal.track].ty == Type::Int);
        let [up, down] = [amounts.high, -amounts.low].map(|amount| match is_int {
            true => 2.0 * INT_END * amount.min(1.0),
            // Far enough from overflowing, and too much for any bound that rests on it to be accepted.
            false => (2.0 * INT_END * amount).min(1e290),
        });
        if goal.is_turned { [down, up] } else { [up, down] }
    }
}
