//! Plays a routine and reports what happened. A [`crate::Function`] and a [`crate::Call`] are both played here.

use std::sync::{Arc, OnceLock};

use tiltyard_engine::game::Game;
use tiltyard_engine::play::{Ending, Interpreter, Run};
use tiltyard_engine::{Options, Purpose, Routine, specialise_with};
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::order::{self, Hidden};
use tiltyard_lang::{Program, Query, Type, Value as Tilt, stack};

use crate::value::by_key;
use crate::{Error, Event, Outcome, PlayOptions, Played, Value};

/// A query with the routines that play it, each made when it is first needed.
#[derive(Debug)]
pub(crate) struct Playable {
    program: Arc<Program>,
    pub query: Arc<Query>,
    takes_inputs: bool,
    with_log: OnceLock<Result<Interpreter<Routine>, Error>>,
    without_log: OnceLock<Result<Interpreter<Routine>, Error>>,
    live: OnceLock<Result<Arc<Live>, Error>>,
}

/// What a battle that stops at its choices is played with.
#[derive(Debug)]
pub(crate) struct Live {
    pub game: Arc<Game>,
    pub hidden: Hidden,
}

#[derive(Clone, Copy)]
pub(crate) struct Runner<'p> {
    playable: &'p Playable,
    pub interpreter: &'p Interpreter<Routine>,
}

impl Playable {
    /// For a query that holds its own arguments.
    pub fn new(program: Arc<Program>, query: Arc<Query>) -> Playable {
        let (with_log, without_log, live) = Default::default();
        Playable { program, query, takes_inputs: false, with_log, without_log, live }
    }

    /// For one of the pack's functions, which is given its arguments each time.
    pub fn taking_inputs(program: Arc<Program>, function: Query) -> Playable {
        Playable { takes_inputs: true, ..Playable::new(program, Arc::new(function)) }
    }

    pub fn live(&self) -> Result<&Arc<Live>, Error> {
        let make = || {
            Ok(Arc::new(Live { game: Arc::new(Game::of(&self.query)?), hidden: order::hidden(&self.query.function)? }))
        };
        let made = self.live.get_or_init(|| {
            stack::to_run(self.query.function.body.depth, make)
                .map_err(|diagnostic| Error::at(&self.query.sources, diagnostic))
        });
        made.as_ref().map_err(Error::clone)
    }

    /// For a run of any routine that was made of its query.
    pub fn runner_of<'p>(&'p self, interpreter: &'p Interpreter<Routine>) -> Runner<'p> {
        Runner { playable: self, interpreter }
    }

    pub fn routine(&self, purpose: Purpose, options: Options) -> Result<Routine, Error> {
        let options = Options { takes_inputs: self.takes_inputs, ..options };
        stack::to_run(self.query.function.body.depth, || specialise_with(&self.query, purpose, options))
            .map_err(|diagnostic| Error::at(&self.query.sources, diagnostic))
    }

    pub fn with_log(&self) -> Result<Runner<'_>, Error> {
        self.runner(&self.with_log, Purpose::Log)
    }

    pub fn without_log(&self) -> Result<Runner<'_>, Error> {
        self.runner(&self.without_log, Purpose::Run)
    }

    fn runner<'p>(
        &'p self,
        kept: &'p OnceLock<Result<Interpreter<Routine>, Error>>,
        purpose: Purpose,
    ) -> Result<Runner<'p>, Error> {
        let made = kept.get_or_init(|| self.routine(purpose, Options::default()).map(Interpreter::new));
        Ok(self.runner_of(made.as_ref().map_err(Error::clone)?))
    }
}

impl Runner<'_> {
    /// Plays a run on, and says whether it finished within so many operations and its steps.
    pub fn finishes(self, run: &mut Run, dice: &mut dyn DiceSource, operations: u64) -> Result<bool, Error> {
        let ending = self.interpreter.go_on(run, dice, operations);
        self.has_finished(run, ending.unwrap_or(Ending::Unfinished))
    }

    /// Plays a run from its start with other dice, and says whether it finished.
    pub fn play_again(self, run: &mut Run, options: &PlayOptions) -> Result<bool, Error> {
        options.throw(|dice, max_steps| {
            let ending = self.interpreter.play(run, dice, max_steps);
            self.has_finished(run, ending)
        })
    }

    pub fn has_finished(self, run: &Run, ending: Ending) -> Result<bool, Error> {
        match ending {
            Ending::Failed(failure) => {
                Err(Error::met(&self.playable.query.sources, failure.1.at(failure.0), self.events(run)))
            }
            ending => Ok(ending == Ending::Finished),
        }
    }

    /// Plays a run to its end.
    pub fn played(self, mut run: Run, dice: &mut dyn DiceSource, operations: u64) -> Result<Played, Error> {
        let is_finished = self.finishes(&mut run, dice, operations)?;
        Ok(self.report(&run, is_finished))
    }

    /// What happened in a run that is over.
    pub fn report(self, run: &Run, is_finished: bool) -> Played {
        let mut played = Played {
            outcome: self.outcome(run, is_finished),
            value: None,
            changed: Vec::new(),
            tracks: Vec::new(),
            events: self.events(run),
            events_left_out: run.events_left_out(),
            choices: Vec::new(),
            played_by: None,
        };
        if is_finished {
            let result = Some(self.interpreter.result(run)).filter(|result| *result != Tilt::Nothing);
            played.value = result.as_ref().map(Value::from_tilt);
            let changed = self.interpreter.changed(run);
            played.changed = changed.map(|(name, left)| (name.into(), Value::from_tilt(&left))).collect();
            played.tracks = self.tracks(run);
        }
        played
    }

    pub fn outcome(self, run: &Run, is_finished: bool) -> Option<Outcome> {
        match is_finished {
            true => (self.playable.query.function.result == Type::outcome())
                .then(|| Outcome::RETURNED[run.results[0] as usize]),
            false => Some(Outcome::Unfinished),
        }
    }

    fn tracks(self, run: &Run) -> Vec<(String, Value)> {
        let all = (0..).zip(&self.interpreter.routine().tracks).zip(self.interpreter.tracks(run));
        let tracks = all.map(|((position, track), total)| {
            let entries = run.keyed.entries.iter().filter(|((track, _), _)| *track == position);
            let keyed = |ty| {
                Value::Record(by_key(entries.map(|&((_, key), number)| {
                    (self.interpreter.value(run, &[key], ty), Value::from_tilt(&Tilt::from_word(number, &track.ty)))
                })))
            };
            (track.name.clone(), track.key.as_ref().map_or_else(|| Value::from_tilt(&total), keyed))
        });
        tracks.collect()
    }

    pub fn events(self, run: &Run) -> Vec<Event> {
        self.interpreter.events(run).map(|event| Event::of(event, &self.playable.program)).collect()
    }
}
