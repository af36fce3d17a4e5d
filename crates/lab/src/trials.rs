//! Solves one trial, or else simulates it.

use std::cell::{LazyCell, OnceCell};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tiltyard::tools::PackTools;
use tiltyard::tools::measure::{self, Decision, HURRIED, Pace, Reason, Subject};
use tiltyard::{Effort, Pack};
use tiltyard_engine::Routine;
use tiltyard_engine::simulate::{self, FailedBattle, MOST_RESULTS, Simulator, Tally};
use tiltyard_engine::solve::{Budget, Solution};
use tiltyard_lang::{Query, Term, Wishes};

use crate::family::{Member, PILOT};
use crate::figure::BATCHES;
use crate::lab::{Manner, Sampling, USUAL_BATTLES};
use crate::notes::{Attempts, Cost, Notes};
use crate::reading::{Found, Reading, Rules, Sample};
use crate::{Error, Lab, Result, Showing};

/// How often a simulation looks whether it has been cancelled.
const STEPS_BETWEEN_LOOKS: u64 = 10_000_000;
const MOST_STEPS: u64 = 1_000_000_000;
/// A shared routine is a little slower, so a trial with more steps to play than this for each op gets its own.
const STEPS_THAT_REPAY_AN_OP: u64 = 200_000;
/// Battles that cost less than this are played before other machines could be asked.
const WORTH_SENDING: u64 = Cost::SECOND / 16;

/// Some numbered battles, which are tallied so many at a time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Batch {
    numbers: Range<u64>,
    piece: u64,
}

impl Batch {
    /// It is cut short if the lab is cancelled.
    pub fn play(&self, lab: &Lab, simulator: &Simulator) -> std::result::Result<Tally, FailedBattle> {
        let (Batch { numbers, piece }, mut tally) = (self, Tally::default());
        for start in numbers.clone().step_by(*piece as usize).take_while(|_| lab.go_on().is_ok()) {
            tally.merge(simulator.play(start..numbers.end.min(start.saturating_add(*piece)))?);
        }
        Ok(tally)
    }
}

impl Lab {
    /// Solves a trial if the budget allows, and otherwise simulates it.
    pub(crate) fn read(&self, pack: &Pack, trial: &Arc<Query>, sampling: Sampling) -> Result<Reading> {
        self.read_at_pace(pack, trial, sampling, if self.tempo().is_hurried { Pace::Hurried } else { Pace::OneOfMany })
    }

    /// Solves a trial if a small budget is enough, and says what that cost.
    pub(crate) fn read_if_cheap(&self, pack: &Pack, trial: &Arc<Query>) -> Result<(Option<Reading>, u64)> {
        self.blamed(pack, trial, Some(Pace::Unasked), |subject| {
            let Decision::Solved(routine, solution) = subject.decide(&self.options, Pace::Unasked, None)? else {
                return subject.refuse_errors_of_any_player(&self.options).map(|()| (None, HURRIED.work));
            };
            let reading = self.solved(subject, trial, &routine, solution);
            let work = reading.work();
            Ok((Some(reading), work))
        })
    }

    /// Goes on from a simulation that was not enough.
    pub(crate) fn read_more(
        &self,
        pack: &Pack,
        trial: &Arc<Query>,
        old: &Sample,
        sampling: Sampling,
    ) -> Result<Reading> {
        if old.was_hurried && sampling.battles > USUAL_BATTLES && sampling.manner == Manner::Usual {
            return self.read_at_pace(pack, trial, sampling, Pace::OneOfMany);
        }
        // The same players must play on.
        let pace = Some(Pace::OneOfMany).filter(|_| !old.has_stand_ins);
        self.blamed(pack, trial, pace, |subject| self.simulate(subject, trial, old.clone(), sampling))
    }

    fn read_at_pace(&self, pack: &Pack, trial: &Arc<Query>, sampling: Sampling, pace: Pace) -> Result<Reading> {
        let for_players = Some(pace).filter(|_| sampling.manner != Manner::Rough { has_stand_ins: true });
        self.blamed(pack, trial, for_players, |subject| self.read_subject(subject, trial, sampling, pace))
    }

    pub(crate) fn read_subject(
        &self,
        subject: &Subject,
        trial: &Query,
        sampling: Sampling,
        pace: Pace,
    ) -> std::result::Result<Reading, tiltyard::Error> {
        let member = LazyCell::new(|| (!subject.is_slow()).then(|| self.member(trial, subject.rates())).flatten());
        let length = LazyCell::new(|| member.as_ref().and_then(Member::length));
        let is_rough = matches!(sampling.manner, Manner::Rough { .. });
        let longest_tried = self.tempo().longest_tried.filter(|_| self.options.effort == Effort::Usual && !is_rough);
        let known_length = longest_tried.and_then(|_| *length);
        let mut was_hurried = known_length.zip(longest_tried).is_some_and(|(length, longest)| length > longest);
        if !was_hurried && !is_rough {
            match subject.decide(&self.options, pace, None)? {
                Decision::Solved(routine, solution) => {
                    self.notes().attempts.merge(Attempts::solved(known_length));
                    return Ok(self.solved(subject, trial, &routine, solution));
                }
                Decision::Simulate(Some(Reason { text, is_too_large, .. })) => {
                    let budget = if pace == Pace::Hurried { HURRIED.work } else { Budget::USUAL.work };
                    let (attempts, cost) =
                        (Attempts::failed(known_length, is_too_large), Cost::setup(budget * u64::from(is_too_large)));
                    self.notes().merge(Notes { attempts, cost, reason: Some(text), ..Notes::default() });
                    was_hurried = pace == Pace::Hurried && is_too_large && self.options.effort != Effort::Exact;
                }
                Decision::Simulate(None) => {}
            }
        }
        let is_short = |member: &Member| {
            let steps = |length: u64| self.most_steps(sampling).min(sampling.battles.saturating_mul(length / PILOT.0));
            let repays = |length| steps(length) > STEPS_THAT_REPAY_AN_OP * member.shared.routine().size() as u64;
            sampling.battles < USUAL_BATTLES || !length.is_some_and(repays)
        };
        let rules = match member.clone().filter(is_short) {
            Some(member) => Rules::Shared(member, (!is_rough).then(|| subject.clone())),
            None => Rules::Own(Arc::new(subject.swings())),
        };
        let sample = Sample {
            batches: vec![Tally::default(); BATCHES],
            confidence: sampling.confidence,
            rules,
            was_hurried,
            has_stand_ins: subject.unsolved().is_some(),
            is_spent: false,
            stage: 0..0,
        };
        self.simulate(subject, trial, sample, sampling)
    }

    fn solved(&self, subject: &Subject, trial: &Query, routine: &Routine, solution: Solution) -> Reading {
        self.notes().cost.add(Cost::setup(solution.work + Cost::of_routine(routine).setup / 4));
        self.reading(subject, trial, routine, Found::Solved(solution))
    }

    fn reading(&self, subject: &Subject, trial: &Query, routine: &Routine, found: Found) -> Reading {
        let played_by = subject.played_by().map(|it| (trial.wishes != Wishes::default(), it));
        self.notes().players.0.extend(played_by.clone());
        Reading::new(trial, routine, found, played_by)
    }

    /// A simulation stops short of this.
    fn most_steps(&self, Sampling { battles, manner, .. }: Sampling) -> u64 {
        match (self.asked_battles(), manner) {
            (None, Manner::Usual) => battles.saturating_mul(1500).clamp(30_000_000, MOST_STEPS),
            _ => u64::MAX,
        }
    }

    /// Does `work` on a trial, and adds to any error the way to run that trial.
    fn blamed<T>(
        &self,
        pack: &Pack,
        trial: &Arc<Query>,
        pace: Option<Pace>,
        work: impl FnOnce(&Subject) -> std::result::Result<T, tiltyard::Error>,
    ) -> Result<T> {
        work(&self.subject(pack, trial, pace)?).map_err(|cause| self.blame(pack, trial, cause))
    }

    pub(crate) fn subject(&self, pack: &Pack, trial: &Arc<Query>, pace: Option<Pace>) -> Result<Subject> {
        Subject::new(pack, trial.clone(), &self.options, pace).map_err(|cause| self.blame(pack, trial, cause))
    }

    pub(crate) fn blame(&self, pack: &Pack, trial: &Query, cause: tiltyard::Error) -> Error {
        Error { showing: self.showing(pack, trial).map(Box::new), ..cause.into() }
    }

    /// How to run a trial again, if that can be put in words.
    pub(crate) fn showing(&self, pack: &Pack, trial: &Query) -> Option<Showing> {
        let (wording, players) = (pack.program().wording(trial)?, measure::players_of(trial, &self.options.players));
        Some(Showing { wording, settings: pack.settings().to_vec(), players, until: None, dice: None })
    }

    pub(crate) fn simulating(&self, Sampling { battles, seed, .. }: Sampling) -> simulate::Options {
        simulate::Options { battles, seed, max_steps: self.options.max_steps, threads: 1, work: None, detail: None }
    }

    /// Plays on in stages, each split evenly among the batches, so that two trials of different sizes still have the
    /// same battles in the same batch.
    fn simulate(
        &self,
        subject: &Subject,
        trial: &Query,
        mut sample: Sample,
        sampling @ Sampling { battles, seed, .. }: Sampling,
    ) -> std::result::Result<Reading, tiltyard::Error> {
        let mut options = self.options.clone();
        options.seed = seed;
        let (how, own, rules) = (self.simulating(sampling), OnceCell::new(), sample.rules.clone());
        let (mut simulator, routine, mut cost) = match &rules {
            Rules::Shared(member, _) => (member.simulator(how), member.shared.routine(), Cost::default()),
            Rules::Own(_) => {
                let simulated = subject.simulated(&self.options).map(|simulated| own.get_or_init(|| simulated))?;
                (simulated.simulator(how), simulated.routine(), Cost::of_routine(simulated.routine()))
            }
        };
        let most_steps = self.most_steps(sampling);
        while sample.battles() < battles && !sample.is_spent {
            measure::go_on(&options)?;
            let (done, sum) =
                (sample.battles(), |part: fn(&Tally) -> u64| sample.batches.iter().map(part).sum::<u64>());
            let stage = if done < sample.stage.end { sample.stage.clone() } else { done..stage_end(done).min(battles) };
            // Battles of players who search are so slow that a stage is played a part at a time.
            let part = done..if subject.is_slow() { doubled(&stage, done) } else { stage.end };
            let (steps, wasted_steps) = (sum(|batch| batch.steps), sum(|batch| batch.wasted_steps));
            let so_far =
                Tally { battles: done, unfinished: sum(|batch| batch.unfinished), wasted_steps, ..Tally::default() };
            let steps_each = steps / done.max(1) + 8;
            let is_dear = done > 0 && steps_each.saturating_mul(part.end) > most_steps;
            if is_dear || so_far.is_wasteful() || sum(|batch| batch.groups.len() as u64) > 2 * MOST_RESULTS as u64 {
                sample.is_spent = !is_dear || most_steps == MOST_STEPS;
                break;
            }
            simulator.compile_if_it_pays(steps_each.saturating_mul(battles - done));
            let piece = (STEPS_BETWEEN_LOOKS / steps_each).max(1);
            let batches =
                Vec::from_iter((0..BATCHES).map(|batch| Batch { numbers: slice(&stage, &part, batch), piece }));
            let work = Cost::of_battles(0, steps_each.saturating_mul(part.end - part.start)).playing;
            let sent = match &rules {
                Rules::Shared(member, _) if work >= WORTH_SENDING => self.played_elsewhere(member, sampling, &batches),
                _ => Vec::new(),
            };
            // A few short battles are not worth sharing out.
            let least = if part.end <= 64 && !subject.is_slow() { BATCHES } else { 1 };
            let rest = batches[sent.len()..].par_iter().with_min_len(least).map(|batch| batch.play(self, &simulator));
            let played = sent.into_iter().map(Ok).chain(rest.collect::<Vec<_>>());
            measure::go_on(&options)?;
            sample.stage = stage;
            for (batch, tally) in sample.batches.iter_mut().zip(played) {
                let tally = tally.map_err(|failed| subject.error_in(failed, &options))?;
                cost.add(Cost::of_battles(tally.battles, tally.steps));
                batch.merge(tally);
            }
        }
        self.notes().cost.add(cost);
        if sample.unfinished() > 0 {
            let advice = "They may be stalemates or only long, so their outcomes and any mean are unknown.";
            let limit = trial.sources.vocabulary.name(Term::MaxSteps);
            self.remark(format!("Some simulated battles met the step limit ({limit}). {advice}"));
        }
        Ok(self.reading(subject, trial, routine, Found::Sampled(sample)))
    }
}

fn stage_end(done: u64) -> u64 {
    match done {
        0 => 32,
        1..512 => 512,
        512..4096 => 4096,
        _ => done.saturating_mul(4),
    }
}

/// About twice the battles that are done, with as many of the stage's in each batch; or else the stage's end.
fn doubled(stage: &Range<u64>, done: u64) -> u64 {
    let each = (done.saturating_mul(2) - stage.start) / BATCHES as u64;
    stage.end.min(stage.start + each.max(1) * BATCHES as u64)
}

/// A batch's battles in a part of a stage.
fn slice(stage: &Range<u64>, part: &Range<u64>, batch: usize) -> Range<u64> {
    let at =
        |batch: usize| stage.start + (u128::from(stage.end - stage.start) * batch as u128 / BATCHES as u128) as u64;
    let within =
        |done: u64| if done == stage.end { at(batch + 1) } else { at(batch) + (done - stage.start) / BATCHES as u64 };
    within(part.start)..within(part.end)
}
