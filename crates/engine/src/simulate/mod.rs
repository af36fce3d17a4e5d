//! Plays many battles and counts what happens.
//!
//! Battles are played in [`waves`] whose sizes depend only on how far the run has got, and these are added up in order.
//! So the result is the same on any number of threads or machines, and whether or not the routine was compiled.
//! A long run is [`fold`]ed first, and its battles are then not the ones that `play` numbers.

#[cfg(feature = "compiler")]
pub mod compile;
mod flatten;
pub mod fold;
mod tally;
mod waves;

use std::ops::Range;

use tiltyard_lang::Type;

use crate::Routine;
use crate::dice::{Answer, Stream};
use crate::play::{Ending, Interpreter};
use fold::Folded;
pub use tally::{Group, Moments, Tally};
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

/// The number of the first battle that met an error in the rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FailedBattle(pub u64);

/// The way to an error in the rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    Battle(FailedBattle),
    /// The error is so rare that no battle's number was found for it.
    Dice(Vec<Answer>),
}

pub const MOST_RESULTS: usize = 100_000;
/// How many jobs a leg makes for other machines.
const MOST_SHARES: usize = 256;
/// Compiling one op costs about as much as interpreting this many steps.
#[cfg(feature = "compiler")]
const STEPS_TO_COMPILE_AN_OP: u64 = 500;

/// Plays numbered battles, interpreted or compiled.
pub struct Simulator<'r> {
    routine: &'r Routine,
    options: Options,
    interpreter: Interpreter<'r>,
    #[cfg(feature = "compiler")]
    compiled: Option<Option<compile::Compiled>>,
}

/// Has other machines do [`play_waves`] for each list of waves, and gives their answers in order. Whatever is missing
/// from them is played here.
pub type Elsewhere<'e> = &'e dyn Fn(&[&[Wave]]) -> Box<dyn Iterator<Item = Vec<Tally>> + 'e>;

/// Simulates a routine that was specialised for [`crate::Purpose::Run`]. `progress` is told how many battles are done,
/// and says whether to go on.
pub fn simulate(
    routine: &Routine,
    options: Options,
    elsewhere: Option<Elsewhere>,
    progress: &mut dyn FnMut(u64) -> bool,
) -> Result<Simulation, Failure> {
    let Some(folded) = Folded::of(routine, options.battles) else {
        return play_in_legs(routine, options, elsewhere, progress).map_err(Failure::Battle);
    };
    play_in_legs(&folded.routine, options, elsewhere, progress).map_err(|FailedBattle(number)| {
        // A battle's number makes a handier command than a script, and the plain battles meet the error as often.
        let battles = number.saturating_add(50).saturating_mul(20).min(options.battles);
        match play_in_legs(routine, Options { battles, ..options }, None, progress) {
            Err(battle) => Failure::Battle(battle),
            Ok(_) => Failure::Dice(folded.script(routine, Stream::new(options.seed, number), options.max_steps)),
        }
    })
}

/// The routine that [`simulate`] plays for so many battles.
pub fn as_played(routine: Routine, battles: u64) -> Routine {
    Folded::of(&routine, battles).map_or(routine, |folded| folded.routine)
}

/// Another machine's share of a simulation of a routine [`as_played`]: each wave's tally, up to one that meets an error.
pub fn play_waves(routine: &Routine, options: Options, waves: &[Wave]) -> Vec<Tally> {
    let (mut simulator, mut workers) = (Simulator::new(routine, options), Workers::new(options.threads));
    waves.iter().map_while(|wave| simulator.play_wave(wave, &mut workers).ok()).collect()
}

fn play_in_legs(
    routine: &Routine,
    options: Options,
    elsewhere: Option<Elsewhere>,
    progress: &mut dyn FnMut(u64) -> bool,
) -> Result<Simulation, FailedBattle> {
    let (mut simulator, mut workers) = (Simulator::new(routine, options), Workers::new(options.threads));
    let mut tally = Tally::default();
    while tally.battles < options.battles {
        let leg = waves::leg(&tally, options.battles);
        let shares: Vec<&[Wave]> = leg.chunks(leg.len().div_ceil(MOST_SHARES)).collect();
        let mut answers = elsewhere.filter(|_| !waves::is_starting(&tally)).map(|elsewhere| elsewhere(&shares));
        for share in shares {
            let mut answer = answers.as_mut().and_then(Iterator::next).into_iter().flatten();
            for wave in share {
                if !progress(tally.battles) {
                    return Ok(Simulation { tally, stopped: None });
                }
                tally.merge(answer.next().map_or_else(|| simulator.play_wave(wave, &mut workers), Ok)?);
                let stopped = reason_to_stop(&tally, routine, &options).filter(|_| tally.battles < options.battles);
                if stopped.is_some() {
                    return Ok(Simulation { tally, stopped });
                }
            }
        }
    }
    progress(tally.battles);
    Ok(Simulation { tally, stopped: None })
}

fn reason_to_stop(tally: &Tally, routine: &Routine, options: &Options) -> Option<Stopped> {
    // A step runs some share of the routine; a few dozen ops is usual, however large it is.
    let stepping = tally.steps.saturating_add(4 * tally.battles).saturating_mul(routine.size().clamp(8, 24) as u64);
    // What makes one far larger than that is long lists, which every battle fills, and which do not fit in the cache.
    let work = stepping.saturating_add(tally.battles.saturating_mul(4 * routine.size().saturating_sub(10_000) as u64));
    if tally.is_wasteful() {
        Some(Stopped::Unfinished)
    } else if tally.groups.len() > MOST_RESULTS
        || tally.groups.values().take(3).any(|group| group.keyed.len() > MOST_RESULTS)
    {
        Some(Stopped::Results)
    } else {
        options.work.filter(|most| work >= *most).map(|_| Stopped::Work)
    }
}

impl<'r> Simulator<'r> {
    pub fn new(routine: &'r Routine, options: Options) -> Self {
        Simulator {
            routine,
            options,
            interpreter: Interpreter::new(routine),
            #[cfg(feature = "compiler")]
            compiled: None,
        }
    }

    #[cfg(feature = "compiler")]
    pub fn compile_if_it_pays(&mut self, steps_to_come: u64) {
        if self.compiled.is_none() && steps_to_come > STEPS_TO_COMPILE_AN_OP * (self.routine.size() as u64 + 50) {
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
        let Options { seed, max_steps, detail, .. } = self.options;
        let is_float: Vec<bool> = self.routine.tracks.iter().map(|track| track.ty == Type::Float).collect();
        let counter = tally::Counter::new(self.routine.result.size(), is_float, detail, max_steps);
        #[cfg(feature = "compiler")]
        if let Some(Some(compiled)) = &self.compiled {
            let mut runner = compiled.runner(self.routine);
            return counter.count(seed, numbers, |counter, dice| match runner.play(dice, max_steps) {
                compile::Status::Finished { steps } => Some(counter.finished(runner.results(), &runner.keyed, steps)),
                compile::Status::Unfinished => Some(counter.unfinished()),
                compile::Status::Failed(_) => None,
            });
        }
        let mut player = self.interpreter.player();
        counter.count(seed, numbers, |counter, dice| match player.play(dice, max_steps) {
            Ending::Finished => Some(counter.finished(&player.results, &player.keyed, player.steps)),
            Ending::Unfinished => Some(counter.unfinished()),
            Ending::Failed(_) => None,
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
