//! Plays many battles and counts what happens.
//!
//! Battles are played in [`waves`] whose sizes depend only on how far the run has got, and these are added up in order.
//! So the result is the same on any number of threads or machines, and whether or not the routine was compiled.
//! A long run is [`fold`]ed first, and its battles are then not the ones that `play` numbers.

pub mod abreast;
pub mod fold;
mod machine;
mod rehearsal;
mod tally;
mod waves;

use std::ops::Range;

use tiltyard_lang::math::Word;

use crate::Routine;
use crate::dice::{Answer, Stream};
use crate::game::Contest;
use fold::Folded;
pub(crate) use machine::Machine;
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
/// How many jobs a leg makes for other machines.
const MOST_SHARES: usize = 256;

/// Plays numbered battles, interpreted or compiled.
pub struct Simulator<'r> {
    routine: &'r Routine,
    options: Options,
    source: Source<'r>,
}

#[expect(clippy::large_enum_variant, reason = "there is one for a whole simulation")]
enum Source<'r> {
    Own(Machine<'r>),
    /// With the words of its inputs.
    Shared(&'r Machine<'r>, &'r [Word]),
    /// It compiles what it needs by itself.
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
        Simulator { routine, options, source: Source::Own(Machine::interpreted(routine)) }
    }

    pub fn of_contest(contest: &'r Contest, options: Options) -> Self {
        Simulator { routine: contest.game.routine(), options, source: Source::Contest(contest) }
    }

    pub(crate) fn sharing(machine: &'r Machine<'r>, inputs: &'r [Word], options: Options) -> Self {
        Simulator { routine: machine.routine(), options, source: Source::Shared(machine, inputs) }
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

    pub fn compile_if_it_pays(&mut self, steps_to_come: u64) {
        if let Source::Own(machine) = &mut self.source {
            machine.compile_if_it_pays(steps_to_come);
        }
    }

    fn play_wave(&mut self, wave: &Wave, workers: &mut Workers) -> Result<Tally, FailedBattle> {
        self.compile_if_it_pays(wave.steps_each.saturating_mul(self.options.battles - wave.first()));
        let mut tally = Tally::default();
        for chunk in workers.map(wave.chunks(), wave.is_worth_threads(), |numbers| self.play(numbers)) {
            tally.merge(chunk?);
        }
        Ok(tally)
    }

    pub fn play(&self, numbers: Range<u64>) -> Result<Tally, FailedBattle> {
        let contest = match &self.source {
            Source::Own(machine) => return machine.play(&[], &self.options, numbers),
            Source::Shared(machine, inputs) => return machine.play(inputs, &self.options, numbers),
            Source::Contest(contest) => contest,
        };
        let mut computer = contest.computer();
        Counter::of(self.routine, &self.options).count(self.options.seed, numbers, |counter, dice| {
            let (finished, work) = contest.play(&mut computer, dice, self.options.max_steps).ok()?;
            Some(match finished {
                Some((words, keyed)) => counter.finished(&words, &keyed, work),
                None => counter.unfinished().max(work),
            })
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
