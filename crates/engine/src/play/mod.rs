//! The interpreter: plays one battle, with its log. It needs no executable memory, so any game can ship it.
//!
//! An [`Interpreter`] is the code, and never changes. A [`Run`] is all of one battle's state, as a plain value: whoever
//! holds it can keep it, copy it, and have it played on later.

mod code;
mod execute;
mod log;

use std::borrow::Borrow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::fault::Fault;
use tiltyard_lang::math::Word;
use tiltyard_lang::{Span, Type, Value, limits};

use crate::Routine;
use crate::keyed::Keyed;
use crate::routine::lay_out;
use code::Code;
use log::RunLog;
pub use log::{Event, Logged};

/// The step limit, unless another is asked for.
pub const MAX_STEPS: u64 = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Finished,
    Unfinished,
    Failed(Box<(Span, Fault)>),
}

/// A routine made ready to be played. It may own the routine or borrow it, and many runs can share it.
#[derive(Debug)]
pub struct Interpreter<R> {
    routine: R,
    code: Code,
    /// The word of each of the routine's texts, if it has inputs.
    words: FxHashMap<Arc<str>, Word>,
}

/// A battle that is about to begin, is under way, or is over.
#[derive(Clone, Debug)]
pub struct Run {
    /// The instruction that comes next.
    next: usize,
    registers: Vec<Word>,
    /// The texts that came with the inputs and that the routine does not have. Their words follow those of its own.
    texts: Vec<Arc<str>>,
    max_steps: u64,
    steps_left: u64,
    log_steps_left: u64,
    log: RunLog,
    /// Once it has finished: the result's words, one for each track, and those of the `var` arguments.
    pub results: Vec<Word>,
    pub keyed: Keyed,
}

impl Run {
    pub fn steps(&self) -> u64 {
        self.max_steps - self.steps_left
    }

    /// How many events came after those that there was room for.
    pub fn events_left_out(&self) -> u64 {
        self.log.left_out
    }

    /// Drops the events so far. With `makes_room`, they no longer count towards the limit on a log.
    pub fn forget_events(&mut self, makes_room: bool) {
        if makes_room { self.log.clear() } else { self.log.forget() }
    }

    /// The registers that are given, followed by others; and the last results.
    pub(crate) fn ports(&mut self) -> (&mut [Word], &[Word]) {
        (&mut self.registers, &self.results)
    }

    /// Goes back to the first instruction with so many steps left, and keeps all else.
    pub(crate) fn again(&mut self, steps_left: u64) {
        (self.next, self.steps_left) = (0, steps_left);
    }

    pub(crate) fn steps_left(&self) -> u64 {
        self.steps_left
    }

    /// Goes back to the start. The inputs are still there, since nothing writes to them.
    fn rewind(&mut self, max_steps: u64) {
        (self.next, self.max_steps, self.steps_left) = (0, max_steps, max_steps);
        self.log_steps_left = max_steps.saturating_add(limits::CONSTANT_STEPS);
        self.log.clear();
        self.keyed.clear();
    }
}

impl<R: Borrow<Routine>> Interpreter<R> {
    pub fn new(routine: R) -> Self {
        let Routine { texts, inputs, .. } = routine.borrow();
        let words = texts.iter().cloned().zip(0..).filter(|_| !inputs.is_empty()).collect();
        Interpreter { code: Code::of(routine.borrow()), routine, words }
    }

    pub fn routine(&self) -> &Routine {
        self.routine.borrow()
    }

    /// A run that has not begun. It needs a value of the right type for each of the routine's inputs.
    pub fn start(&self, inputs: &[Value], max_steps: u64) -> Run {
        let (routine, mut registers, mut texts) = (self.routine(), self.code.registers.clone(), Vec::new());
        assert_eq!(inputs.len(), routine.inputs.len(), "each input needs a value");
        let mut given = FxHashMap::default();
        let mut word_of = |text: &Arc<str>| match self.words.get(text) {
            Some(word) => *word,
            None => *given.entry(text.clone()).or_insert_with(|| {
                texts.push(text.clone());
                (routine.texts.len() + texts.len() - 1) as Word
            }),
        };
        let mut free = &mut registers[..];
        for (value, input) in inputs.iter().zip(&routine.inputs) {
            lay_out(value, &input.ty, free, &mut word_of);
            free = &mut free[input.ty.size()..];
        }
        let mut run = Run {
            next: 0,
            registers,
            texts,
            max_steps,
            steps_left: 0,
            log_steps_left: 0,
            log: RunLog::default(),
            results: Vec::new(),
            keyed: Keyed::of(routine),
        };
        run.rewind(max_steps);
        run
    }

    /// Plays on from where the run stands. It stops and gives `None` at the first jump after so many operations, and can
    /// then be played on again. Once it has given an ending, it cannot.
    pub fn go_on<D: DiceSource + ?Sized>(&self, run: &mut Run, dice: &mut D, operations: u64) -> Option<Ending> {
        execute::execute::<D, true>(self.routine(), &self.code, run, dice, operations)
    }

    /// Plays the run from its start to its end, whatever it has done before.
    pub fn play<D: DiceSource + ?Sized>(&self, run: &mut Run, dice: &mut D, max_steps: u64) -> Ending {
        run.rewind(max_steps);
        self.finish(run, dice)
    }

    pub(crate) fn finish<D: DiceSource + ?Sized>(&self, run: &mut Run, dice: &mut D) -> Ending {
        execute::execute::<D, false>(self.routine(), &self.code, run, dice, 0).unwrap_or(Ending::Unfinished)
    }

    /// The value of type `ty` that some of a run's words start with.
    pub fn value(&self, run: &Run, words: &[Word], ty: &Type) -> Value {
        self.routine().value_with(&run.texts, words, ty)
    }

    /// What a run that has finished gave.
    pub fn result(&self, run: &Run) -> Value {
        self.value(run, &run.results, &self.routine().result)
    }

    /// The tracks of a run that has finished. One that has keys gives their total.
    pub fn tracks(&self, run: &Run) -> impl Iterator<Item = Value> {
        let Routine { result, tracks, .. } = self.routine();
        run.results[result.size()..].iter().zip(tracks).map(|(word, track)| Value::from_word(*word, &track.ty))
    }

    /// Each `var` argument of a run that has finished, by name, as it was left.
    pub fn changed(&self, run: &Run) -> impl Iterator<Item = (&str, Value)> {
        let Routine { result, tracks, inputs, .. } = self.routine();
        let mut words = &run.results[result.size() + tracks.len()..];
        inputs.iter().filter(|input| input.changeable).map(move |input| {
            let value = self.value(run, words, &input.ty);
            words = &words[input.ty.size()..];
            (input.name.as_str(), value)
        })
    }

    /// The log so far.
    pub fn events<'r>(&'r self, run: &'r Run) -> impl ExactSizeIterator<Item = Event<'r>> {
        run.log.events(self.routine(), &run.texts)
    }
}
