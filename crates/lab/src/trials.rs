//! Solves one trial, or else simulates it.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use tiltyard::tools::PackTools;
use tiltyard::tools::measure::{self, Decision, HURRIED, Pace, Subject};
use tiltyard::{Effort, Pack};
use tiltyard_engine::Routine;
use tiltyard_engine::simulate::{self, MOST_RESULTS, Tally};
use tiltyard_lang::{Query, Term, Wishes};

use crate::figure::BATCHES;
use crate::lab::{Notes, Sampling, USUAL_BATTLES};
use crate::reading::{Found, Reading, Sample};
use crate::{Error, Lab, Result, Showing};

/// How often a simulation looks whether it has been cancelled.
const STEPS_BETWEEN_LOOKS: u64 = 10_000_000;

impl Lab {
    /// Solves a trial if the budget allows, and otherwise simulates it.
    pub(crate) fn read(&self, pack: &Pack, trial: &Arc<Query>, sampling: Sampling) -> Result<Reading> {
        self.read_at_pace(pack, trial, sampling, self.is_hurried())
    }

    /// Solves a trial if a small budget is enough, and says what that cost.
    pub(crate) fn read_if_cheap(&self, pack: &Pack, trial: &Arc<Query>) -> Result<(Option<Reading>, u64)> {
        self.blamed(pack, trial, Some(Pace::Unasked), |subject| {
            let Decision::Solved(routine, solution) = subject.decide(&self.options, Pace::Unasked, None)? else {
                return subject.refuse_errors_of_any_player(&self.options).map(|()| (None, HURRIED.work));
            };
            let reading = self.reading(subject, trial, &routine, Found::Solved(solution));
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
        if old.was_hurried && sampling.battles > USUAL_BATTLES {
            return self.read_at_pace(pack, trial, sampling, false);
        }
        // The same players must play on.
        let pace = Some(Pace::OneOfMany).filter(|_| !old.has_stand_ins);
        self.blamed(pack, trial, pace, |subject| self.simulate(subject, trial, old.clone(), sampling))
    }

    fn read_at_pace(&self, pack: &Pack, trial: &Arc<Query>, sampling: Sampling, is_hurried: bool) -> Result<Reading> {
        let pace = if is_hurried { Pace::Hurried } else { Pace::OneOfMany };
        self.blamed(pack, trial, Some(pace), |subject| self.read_subject(subject, trial, sampling, pace))
    }

    pub(crate) fn read_subject(
        &self,
        subject: &Subject,
        trial: &Query,
        sampling: Sampling,
        pace: Pace,
    ) -> std::result::Result<Reading, tiltyard::Error> {
        let reason = match subject.decide(&self.options, pace, None)? {
            Decision::Solved(routine, solution) => {
                return Ok(self.reading(subject, trial, &routine, Found::Solved(solution)));
            }
            Decision::Simulate(reason) => reason,
        };
        let is_too_large = reason.as_ref().is_some_and(|reason| reason.is_too_large);
        let reason = reason.map(|reason| reason.text);
        self.notes().merge(Notes { too_large: is_too_large.into(), reason, ..Notes::default() });
        let sample = Sample {
            batches: vec![Tally::default(); BATCHES],
            confidence: sampling.confidence,
            swings: Arc::new(subject.swings()),
            was_hurried: pace == Pace::Hurried && is_too_large && self.options.effort != Effort::Exact,
            has_stand_ins: subject.unsolved().is_some(),
            is_spent: false,
            stage: 0..0,
        };
        self.simulate(subject, trial, sample, sampling)
    }

    fn reading(&self, subject: &Subject, trial: &Query, routine: &Routine, found: Found) -> Reading {
        let played_by = subject.played_by().map(|it| (trial.wishes != Wishes::default(), it));
        self.notes().players.0.extend(played_by.clone());
        Reading::new(trial, routine, found, played_by)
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

    /// Plays on in stages, each split evenly among the batches, so that two trials of different sizes still have the
    /// same battles in the same batch.
    fn simulate(
        &self,
        subject: &Subject,
        trial: &Query,
        mut sample: Sample,
        Sampling { battles, seed, .. }: Sampling,
    ) -> std::result::Result<Reading, tiltyard::Error> {
        let simulated = subject.simulated(&self.options)?;
        let mut options = self.options.clone();
        options.seed = seed;
        let max_steps = options.max_steps;
        let mut simulator =
            simulated.simulator(simulate::Options { battles, seed, max_steps, threads: 1, work: None, detail: None });
        let most_steps = battles.saturating_mul(1500).clamp(30_000_000, 1_000_000_000);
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
            let is_dear =
                done > 0 && self.asked_battles().is_none() && steps_each.saturating_mul(part.end) > most_steps;
            if is_dear || so_far.is_wasteful() || sum(|batch| batch.groups.len() as u64) > 2 * MOST_RESULTS as u64 {
                sample.is_spent = !is_dear || most_steps == 1_000_000_000;
                break;
            }
            simulator.compile_if_it_pays(steps_each.saturating_mul(battles - done));
            let piece = (STEPS_BETWEEN_LOOKS / steps_each).max(1);
            let play = |batch: usize| {
                let (numbers, mut tally) = (slice(&stage, &part, batch), Tally::default());
                for start in numbers.clone().step_by(piece as usize).take_while(|_| measure::go_on(&options).is_ok()) {
                    tally.merge(simulator.play(start..numbers.end.min(start.saturating_add(piece)))?);
                }
                Ok(tally)
            };
            let played: Vec<_> = (0..BATCHES).into_par_iter().map(play).collect();
            measure::go_on(&options)?;
            sample.stage = stage;
            for (batch, tally) in sample.batches.iter_mut().zip(played) {
                batch.merge(tally.map_err(|failed| subject.error_in(failed, &options))?);
            }
        }
        if sample.unfinished() > 0 {
            let advice = "They may be stalemates or only long, so their outcomes and any mean are unknown.";
            let limit = trial.sources.vocabulary.name(Term::MaxSteps);
            self.remark(format!("Some simulated battles met the step limit ({limit}). {advice}"));
        }
        Ok(self.reading(subject, trial, simulated.routine(), Found::Sampled(sample)))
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
