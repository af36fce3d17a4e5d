//! Simulates a call.

use tiltyard_engine::game::{Contest, Goal};
use tiltyard_engine::intervals::Swings;
use tiltyard_engine::simulate::{self, Failure, MOST_RESULTS, Simulator, Stopped, Wave};
use tiltyard_engine::{Purpose, Routine};
use tiltyard_lang::Term;
use tiltyard_lang::suggest::grouped;

use crate::analysis::{Analysis, Sample};
use crate::call::Detail;
use crate::cluster::{Battles, Run};
use crate::decision::Reason;
use crate::{Call, Effort, Error, OddsOptions};

const USUAL_BATTLES: u64 = 1_000_000;
/// When nobody has asked for a number of battles, long ones stop at about this much work.
const USUAL_WORK: u64 = 5_000_000_000;

/// Battles that are ready to be simulated.
#[expect(clippy::large_enum_variant, reason = "there is one for a whole simulation")]
pub enum Simulated {
    /// One that makes its own choices, if it has any.
    Routine(Routine),
    /// Battles whose players stop to search.
    Contest(Contest),
}

impl Simulated {
    /// It can read their results.
    pub fn routine(&self) -> &Routine {
        match self {
            Simulated::Routine(routine) => routine,
            Simulated::Contest(contest) => contest.game.routine(),
        }
    }

    fn into_routine(self) -> Routine {
        if let Simulated::Routine(routine) = self { routine } else { self.routine().clone() }
    }

    /// Plays them by their numbers.
    pub fn simulator(&self, options: simulate::Options) -> Simulator<'_> {
        match self {
            Simulated::Routine(routine) => Simulator::new(routine, options),
            Simulated::Contest(contest) => Simulator::of_contest(contest, options),
        }
    }
}

impl Call {
    /// How far its tracks and its result can swing in one battle.
    pub(crate) fn swings(&self) -> Swings {
        let has_means = self.query.function.result.is_number() || !self.query.function.tracks.is_empty();
        // A side that searches could take any option, just as one that chooses at random could.
        let routine = || has_means.then(|| self.routine(Purpose::Solve, None).ok()).flatten();
        self.cast.swings.get_or_init(|| routine().map_or_else(Swings::default, |routine| Swings::of(&routine))).clone()
    }

    /// What is to be simulated.
    pub(crate) fn simulated(&self, options: &OddsOptions, detail: Option<&Detail>) -> Result<Simulated, Error> {
        let Some(contest) = &self.cast.contest else {
            return self.routine(Purpose::Run, detail).map(Simulated::Routine);
        };
        let word = |key| Goal::word_of(contest.game.routine(), key);
        let chosen = detail.and_then(|detail| Some((detail.track as u32, word(detail.key.as_ref()?))));
        Ok(Simulated::Contest(Contest { chosen, cancel: options.cancel.clone(), ..contest.clone() }))
    }

    fn why_stopped(&self, stopped: Stopped) -> String {
        match stopped {
            Stopped::Unfinished => {
                format!("battles keep meeting the step limit ({})", self.pack.program.vocabulary().name(Term::MaxSteps))
            }
            Stopped::Work => "these battles are long".into(),
            Stopped::Results => format!("there are over {} different results", grouped(MOST_RESULTS as u64)),
        }
    }

    pub(crate) fn simulate(
        &self,
        options: &OddsOptions,
        detail: Option<&Detail>,
        reason: Option<Reason>,
    ) -> Result<(Routine, Analysis), Error> {
        let simulated = self.simulated(options, detail)?;
        let &OddsOptions { seed, max_steps, threads, .. } = options;
        let (battles, work) = match options.effort {
            Effort::Simulate(battles) => (battles, None),
            _ => (USUAL_BATTLES, Some(USUAL_WORK / self.cast.shared_by.max(1))),
        };
        let mut progress = |done, likely| {
            options.progress.iter().for_each(|progress| progress(done, likely));
            options.go_on().is_ok()
        };
        let run = &Run {
            battles,
            detail: detail.map(|detail| detail.text.clone()),
            has_stand_ins: self.cast.unsolved.is_some(),
        };
        let elsewhere = options.cluster.as_ref().map(|cluster| {
            move |shares: &[&[Wave]]| {
                cluster.send(shares.iter().map(|waves| Battles { run: run.clone(), waves: waves.to_vec() }).collect())
            }
        });
        let how = simulate::Options { battles, seed, max_steps, threads, work, detail: detail.map(|it| it.track) };
        let elsewhere = elsewhere.as_ref().map(|it| it as _);
        let result = match &simulated {
            Simulated::Routine(routine) => simulate::simulate(routine, how, elsewhere, &mut progress),
            Simulated::Contest(_) => {
                simulated.simulator(how).play_all(elsewhere, &mut progress).map_err(Failure::Battle)
            }
        };
        let is_any_known = options.keeps_what_is_known && result.as_ref().is_ok_and(|it| it.tally.battles > 0);
        // A search that is cancelled leaves its battle unfinished.
        let is_cut_short = options
            .go_on()
            .map(|()| false)
            .or_else(|error| (is_any_known && self.cast.contest.is_none()).then_some(true).ok_or(error))?;
        match result {
            Ok(simulate::Simulation { tally, stopped }) => {
                // Nobody expects a million battles of a search.
                let stopped = stopped.filter(|stopped| *stopped != Stopped::Work || self.cast.contest.is_none());
                let cut_short = (is_cut_short && tally.battles < battles).then(|| "it was interrupted".into());
                let (swings, stopped_early) = (self.swings(), stopped.map(|it| self.why_stopped(it)).or(cut_short));
                Ok((
                    simulated.into_routine(),
                    Analysis::Simulated(Sample { tally, swings, seed, reason, stopped_early }),
                ))
            }
            Err(Failure::Battle(failed)) => Err(self.error_in(failed, options)),
            Err(Failure::Dice(answers)) => Err(self.error_after(answers, max_steps)),
        }
    }
}
