//! Plays many battles and counts what happens.
//!
//! Battles are played in [`waves`] whose sizes depend only on how far the run has got, and these are added up in order.
//! So the result is the same on any number of threads or machines, and whether or not the routine was compiled.
//! A long run is [`fold`]ed first, and its battles are then not the ones that `play` numbers.

pub mod abreast;
pub mod fold;
mod rehearsal;
mod tally;
mod waves;

use std::ops::Range;
use std::sync::OnceLock;

use tiltyard_lang::Type;

use crate::Routine;
#[cfg(feature = "compiler")]
use crate::compile;
use crate::dice::{Answer, Stream};
use crate::game::Contest;
use crate::keyed::Keyed;
use crate::play::{Ending, Interpreter};
use abreast::Abreast;
use fold::Folded;
use tally::Counter;
pub use tally::{FailedBattle, Group, Moments, Tally};
pub use waves::Wave;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub battles: u64,
    pub seed: u64,
    pub max_steps: u64,
    /// 0 for one on each core.
    pub threads: usize,
    /// Stops early once it has done about this much work, in the solver's units.
    pub work: Option<u64>,
    /// Counts results apart by the value of this track too.
    pub detail: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Simulation {
    pub tally: Tally,
    pub stopped: Option<Stopped>,
}

/// Why fewer battles were played than were asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stopped {
    /// Battles kept meeting the step limit.
    Unfinished,
    Work,
    /// There were more different results than [`MOST_RESULTS`].
    Results,
}

/// The way to an error in the rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    Battle(FailedBattle),
    /// The error is so rare that no battle's number was found for it.
    Dice(Vec<Answer>),
}

pub const MOST_RESULTS: usize = 100_000;
/// About how many times as long the interpreter takes as compiled code.
const INTERPRETED: f64 = 5.0;
/// How many jobs a leg makes for other machines.
const MOST_SHARES: usize = 256;

/// Plays numbered battles, interpreted or compiled.
pub struct Simulator<'r> {
    routine: &'r Routine,
    options: Options,
    source: Source<'r>,
    abreast: OnceLock<Option<Abreast>>,
    #[cfg(feature = "compiler")]
    compiled: Option<Option<compile::Compiled>>,
}

enum Source<'r> {
    Interpreter(Interpreter<&'r Routine>),
    Contest(&'r Contest),
}

/// Is told how many battles are done and how many there are likely to be, and says whether to go on.
pub type Progress<'p> = &'p mut dyn FnMut(u64, u64) -> bool;

/// Has other machines do [`Simulator::play_waves`] for each list of waves, and gives their answers in order. Whatever is missing
/// from them is played here.
pub type Elsewhere<'e> = &'e dyn Fn(&[&[Wave]]) -> Box<dyn Iterator<Item = Vec<Tally>> + 'e>;

/// Simulates a routine that was specialised for [`crate::Purpose::Run`].
pub fn simulate(
    routine: &Routine,
    options: Options,
    elsewhere: Option<Elsewhere>,
    progress: Progress,
) -> Result<Simulation, Failure> {
    let Some(folded) = Folded::of(routine, options.battles) else {
        return Simulator::new(routine, options).play_all(elsewhere, progress).map_err(Failure::Battle);
    };
    Simulator::new(&folded.routine, options).play_all(elsewhere, progress).map_err(|FailedBattle(number)| {
        // A battle's number makes a handier command than a script, and the plain battles meet the error as often.
        let battles = number.saturating_add(50).saturating_mul(20).min(options.battles);
        match Simulator::new(routine, Options { battles, ..options }).play_all(None, progress) {
            Err(battle) => Failure::Battle(battle),
            Ok(_) => Failure::Dice(folded.script(routine, Stream::new(options.seed, number), options.max_steps)),
        }
    })
}

/// The routine that [`simulate`] plays for so many battles.
pub fn as_played(routine: Routine, battles: u64) -> Routine {
    Folded::of(&routine, battles).map_or(routine, |folded| folded.routine)
}

/// In the solver's units.
fn work_of(tally: &Tally, routine: &Routine) -> u64 {
    // A step runs some share of the routine; a few dozen ops is usual, however large it is.
    let stepping = tally.steps.saturating_add(4 * tally.battles).saturating_mul(routine.size().clamp(8, 24) as u64);
    // What makes one far larger than that is long lists, which every battle fills, and which do not fit in the cache.
    stepping.saturating_add(tally.battles.saturating_mul(4 * routine.size().saturating_sub(10_000) as u64))
}

fn reason_to_stop(tally: &Tally, routine: &Routine, options: &Options) -> Option<Stopped> {
    if tally.is_wasteful() {
        Some(Stopped::Unfinished)
    } else if tally.groups.len() > MOST_RESULTS
        || tally.groups.values().take(3).any(|group| group.keyed.len() > MOST_RESULTS)
    {
        Some(Stopped::Results)
    } else {
        options.work.filter(|most| work_of(tally, routine) >= *most).map(|_| Stopped::Work)
    }
}

impl<'r> Simulator<'r> {
    pub fn new(routine: &'r Routine, options: Options) -> Self {
        Simulator::of(routine, Source::Interpreter(Interpreter::new(routine)), options)
    }

    pub fn of_contest(contest: &'r Contest, options: Options) -> Self {
        Simulator::of(contest.game.routine(), Source::Contest(contest), options)
    }

    fn of(routine: &'r Routine, source: Source<'r>, options: Options) -> Self {
        Simulator {
            routine,
            options,
            // A contest compiles what it needs by itself.
            #[cfg(feature = "compiler")]
            compiled: matches!(source, Source::Contest(_)).then_some(None),
            abreast: OnceLock::new(),
            source,
        }
    }

    /// Plays all the battles of its options, unless there is a reason to stop.
    pub fn play_all(mut self, elsewhere: Option<Elsewhere>, progress: Progress) -> Result<Simulation, FailedBattle> {
        let (routine, options) = (self.routine, self.options);
        let (mut tally, mut workers) = (Tally::default(), Workers::new(options.threads));
        while tally.battles < options.battles {
            let leg = waves::leg(&tally, options.battles);
            let shares: Vec<&[Wave]> = leg.chunks(leg.len().div_ceil(MOST_SHARES)).collect();
            let mut answers = elsewhere.filter(|_| !waves::is_starting(&tally)).map(|elsewhere| elsewhere(&shares));
            for share in shares {
                let mut answer = answers.as_mut().and_then(Iterator::next).into_iter().flatten();
                for wave in share {
                    if !progress(tally.battles, self.likely_battles(&tally)) {
                        return Ok(Simulation { tally, stopped: None });
                    }
                    tally.merge(answer.next().map_or_else(|| self.play_wave(wave, &mut workers), Ok)?);
                    let stopped = reason_to_stop(&tally, routine, &options).filter(|_| tally.battles < options.battles);
                    if stopped.is_some() {
                        return Ok(Simulation { tally, stopped });
                    }
                }
            }
        }
        progress(tally.battles, tally.battles);
        Ok(Simulation { tally, stopped: None })
    }

    /// How many it will have played when it stops, to two digits if that is a guess, so that a progress bar keeps still.
    fn likely_battles(&self, tally: &Tally) -> u64 {
        let each = work_of(tally, self.routine).checked_div(tally.battles);
        let affordable = self.options.work.zip(each).and_then(|(work, each)| work.checked_div(each));
        let rounded = affordable.map(|battles| (battles + 1).next_multiple_of(10u64.pow(battles.max(10).ilog10() - 1)));
        rounded.map_or(self.options.battles, |battles| battles.clamp(tally.battles, self.options.battles))
    }

    /// Another machine's share of a simulation: each wave's tally, up to one that meets an error.
    pub fn play_waves(mut self, waves: &[Wave]) -> Vec<Tally> {
        let mut workers = Workers::new(self.options.threads);
        waves.iter().map_while(|wave| self.play_wave(wave, &mut workers).ok()).collect()
    }

    #[cfg(feature = "compiler")]
    pub fn compile_if_it_pays(&mut self, steps_to_come: u64) {
        if self.compiled.is_none() && compile::Compiled::pays(self.routine, steps_to_come) {
            self.compiled = Some(compile::Compiled::new(self.routine));
        }
    }

    #[cfg(not(feature = "compiler"))]
    pub fn compile_if_it_pays(&mut self, _steps_to_come: u64) {}

    fn play_wave(&mut self, wave: &Wave, workers: &mut Workers) -> Result<Tally, FailedBattle> {
        self.compile_if_it_pays(wave.steps_each.saturating_mul(self.options.battles - wave.first()));
        let mut tally = Tally::default();
        for chunk in workers.map(wave.chunks(), wave.is_worth_threads(), |numbers| self.play(numbers)) {
            tally.merge(chunk?);
        }
        Ok(tally)
    }

    pub fn play(&self, numbers: Range<u64>) -> Result<Tally, FailedBattle> {
        let max_steps = self.options.max_steps;
        #[cfg(feature = "compiler")]
        if let Some(Some(compiled)) = &self.compiled {
            let mut runner = compiled.runner(self.routine);
            return self.count(numbers, Some(1.0), |counter, dice| match runner.play(dice, max_steps) {
                compile::Status::Finished { steps } => Some(counter.finished(runner.results(), &runner.keyed, steps)),
                compile::Status::Unfinished => Some(counter.unfinished()),
                compile::Status::Failed(_) => None,
            });
        }
        let interpreter = match &self.source {
            Source::Interpreter(interpreter) => interpreter,
            Source::Contest(contest) => {
                let mut computer = contest.computer();
                return self.count(numbers, None, |counter, dice| {
                    let (finished, work) = contest.play(&mut computer, dice, max_steps).ok()?;
                    Some(match finished {
                        Some((words, keyed)) => counter.finished(&words, &keyed, work),
                        None => counter.unfinished().max(work),
                    })
                });
            }
        };
        let mut run = interpreter.start(&[], max_steps);
        self.count(numbers, Some(INTERPRETED), |counter, dice| match interpreter.play(&mut run, dice, max_steps) {
            Ending::Finished => Some(counter.finished(&run.results, &run.keyed, run.steps())),
            Ending::Unfinished => Some(counter.unfinished()),
            Ending::Failed(_) => None,
        })
    }

    /// Counts the battles in order. `alone` is as for [`Counter::count`], and plays those that were not played abreast.
    /// With no `slowness`, none is.
    fn count(
        &self,
        numbers: Range<u64>,
        slowness: Option<f64>,
        mut alone: impl FnMut(&mut Counter, &mut Stream) -> Option<u64>,
    ) -> Result<Tally, FailedBattle> {
        let Options { seed, max_steps, detail, .. } = self.options;
        let is_float: Vec<bool> = self.routine.tracks.iter().map(|track| track.ty == Type::Float).collect();
        let counter = Counter::new(self.routine.result.size(), is_float, detail, max_steps);
        let played = slowness.filter(|_| numbers.end - numbers.start >= abreast::FEWEST_BATTLES).and_then(|slowness| {
            let abreast = self.abreast.get_or_init(|| Abreast::of(self.routine)).as_ref()?;
            abreast.play(seed, numbers.clone(), max_steps, slowness)
        });
        let Some(played) = played else { return counter.count(seed, numbers, alone) };
        let (mut played, no_keys) = (played.each(), Keyed::of(self.routine));
        counter.count(seed, numbers, |counter, dice| {
            let Some((steps, at_end, results)) = played.next().flatten() else { return alone(counter, dice) };
            *dice = at_end;
            Some(counter.finished(results, &no_keys, steps))
        })
    }
}

/// Threads, started only when there is first enough work for them.
#[cfg_attr(not(feature = "threads"), expect(dead_code))]
struct Workers {
    threads: usize,
    #[cfg(feature = "threads")]
    pool: Option<Option<rayon::ThreadPool>>,
}

impl Workers {
    fn new(threads: usize) -> Workers {
        Workers {
            threads,
            #[cfg(feature = "threads")]
            pool: None,
        }
    }

    #[cfg_attr(not(feature = "threads"), expect(unused_variables))]
    fn map<T: Send>(
        &mut self,
        chunks: Vec<Range<u64>>,
        is_worth_sharing: bool,
        play: impl Fn(Range<u64>) -> T + Sync,
    ) -> Vec<T> {
        #[cfg(feature = "threads")]
        if is_worth_sharing && self.threads != 1 {
            use rayon::prelude::*;
            let start = || rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
            if let Some(pool) = self.pool.get_or_insert_with(start) {
                return pool.install(|| chunks.into_par_iter().with_max_len(1).map(&play).collect());
            }
        }
        chunks.into_iter().map(play).collect()
    }
}
