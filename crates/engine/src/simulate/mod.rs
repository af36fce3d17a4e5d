//! Plays many battles and counts what happens.
//!
//! Battles are played in chunks whose sizes depend only on how far the run has got, and the chunks are added up in
//! order. So the result is the same on any number of threads, and whether or not the routine was compiled.
//! A long run is [`fold`]ed first, and its battles are then not the ones that `play` numbers.

#[cfg(feature = "compiler")]
pub mod compile;
mod flatten;
pub mod fold;
mod tally;

use std::ops::Range;

use tiltyard_lang::Type;

use crate::Routine;
use crate::dice::{Answer, Stream};
use crate::play::{Ending, Interpreter};
use fold::Folded;
pub use tally::{Group, Moments, Tally};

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
/// Chunks are played in waves, between which the run may stop.
const FEWEST_CHUNKS: u64 = 16;
const MOST_CHUNKS: u64 = 128;
/// A chunk grows until it has about this many steps, which keeps the progress bar moving.
const CHUNK_STEPS: u64 = 2_000_000;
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

/// Simulates a routine that was specialised for [`crate::Purpose::Run`]. `progress` is told how many battles are done,
/// and says whether to go on.
pub fn simulate(
    routine: &Routine,
    options: Options,
    progress: &mut dyn FnMut(u64) -> bool,
) -> Result<Simulation, Failure> {
    let Some(folded) = Folded::of(routine, options.battles) else {
        return play_in_waves(routine, options, progress).map_err(Failure::Battle);
    };
    play_in_waves(&folded.routine, options, progress).map_err(|FailedBattle(number)| {
        // A battle's number makes a handier command than a script, and the plain battles meet the error as often.
        let battles = number.saturating_add(50).saturating_mul(20).min(options.battles);
        match play_in_waves(routine, Options { battles, ..options }, &mut |_| true) {
            Err(battle) => Failure::Battle(battle),
            Ok(_) => Failure::Dice(folded.script(routine, Stream::new(options.seed, number), options.max_steps)),
        }
    })
}

fn play_in_waves(
    routine: &Routine,
    options: Options,
    progress: &mut dyn FnMut(u64) -> bool,
) -> Result<Simulation, FailedBattle> {
    let mut simulator = Simulator::new(routine, options);
    let mut workers = Workers::new(options.threads);
    let mut tally = Tally::default();
    while tally.battles < options.battles {
        let stopped = reason_to_stop(&tally, routine, &options);
        if stopped.is_some() {
            return Ok(Simulation { tally, stopped });
        }
        let steps_each = tally.steps / tally.battles.max(1) + 8;
        simulator.compile_if_it_pays(steps_each.saturating_mul(options.battles - tally.battles));
        let size = (tally.battles / 4).min(CHUNK_STEPS / steps_each).clamp(1, 1 << 15);
        let starts = (0..(tally.battles / 8 / size).clamp(FEWEST_CHUNKS.min(tally.battles + 1), MOST_CHUNKS))
            .map(|chunk| tally.battles.saturating_add(chunk * size))
            .filter(|start| *start < options.battles);
        let chunks: Vec<Range<u64>> =
            starts.map(|start| start..options.battles.min(start.saturating_add(size))).collect();
        for chunk in workers.map(chunks, size * steps_each > 5_000, |numbers| simulator.play(numbers)) {
            tally.merge(chunk?);
        }
        if !progress(tally.battles) {
            break;
        }
    }
    Ok(Simulation { tally, stopped: None })
}

fn reason_to_stop(tally: &Tally, routine: &Routine, options: &Options) -> Option<Stopped> {
    // A step runs some share of the routine; a few dozen ops is usual, however large it is.
    let work = tally.steps.saturating_add(4 * tally.battles).saturating_mul(routine.size().clamp(8, 24) as u64);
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
