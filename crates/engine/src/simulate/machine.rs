//! Plays a routine's numbered battles in the quickest way that it has: abreast, compiled or interpreted.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use tiltyard_lang::math::Word;

use super::abreast::{self, Abreast};
use super::{Counter, FailedBattle, Options, Tally};
use crate::Routine;
#[cfg(feature = "compiler")]
use crate::compile;
use crate::dice::Stream;
use crate::keyed::Keyed;
use crate::play::{Ending, Interpreter};

/// About how many times as long the interpreter takes as compiled code.
const INTERPRETED: f64 = 5.0;

pub struct Machine<'r> {
    interpreter: Interpreter<Cow<'r, Routine>>,
    abreast: OnceLock<Option<Abreast>>,
    /// Once compiling has been tried, what came of it.
    #[cfg(feature = "compiler")]
    compiled: Option<Option<compile::Compiled>>,
}

impl<'r> Machine<'r> {
    fn new(routine: Cow<'r, Routine>) -> Self {
        Machine {
            interpreter: Interpreter::new(routine),
            abreast: OnceLock::new(),
            #[cfg(feature = "compiler")]
            compiled: None,
        }
    }

    pub fn interpreted(routine: &'r Routine) -> Self {
        Machine::new(Cow::Borrowed(routine))
    }

    pub fn compiled(routine: Routine) -> Self {
        let mut machine = Machine::new(Cow::Owned(routine));
        machine.compile_if_it_pays(u64::MAX);
        machine
    }

    pub fn routine(&self) -> &Routine {
        self.interpreter.routine()
    }

    #[cfg(feature = "compiler")]
    pub fn compile_if_it_pays(&mut self, steps_to_come: u64) {
        if self.compiled.is_none() && compile::Compiled::pays(self.routine(), steps_to_come) {
            self.compiled = Some(compile::Compiled::new(self.routine()));
        }
    }

    #[cfg(not(feature = "compiler"))]
    pub fn compile_if_it_pays(&mut self, _steps_to_come: u64) {}

    /// `inputs` has a word for each register that the routine is given.
    pub fn play(&self, inputs: &[Word], options: &Options, numbers: Range<u64>) -> Result<Tally, FailedBattle> {
        let max_steps = options.max_steps;
        #[cfg(feature = "compiler")]
        if let Some(Some(compiled)) = &self.compiled {
            let mut runner = compiled.runner(self.routine());
            runner.ports().0[..inputs.len()].copy_from_slice(inputs);
            return self.count((inputs, options), numbers, 1.0, |counter, dice| match runner.play(dice, max_steps) {
                compile::Status::Finished { steps } => Some(counter.finished(runner.results(), &runner.keyed, steps)),
                compile::Status::Unfinished => Some(counter.unfinished()),
                compile::Status::Failed(_) => None,
            });
        }
        let mut run = self.interpreter.start(&[], max_steps);
        run.ports().0[..inputs.len()].copy_from_slice(inputs);
        self.count((inputs, options), numbers, INTERPRETED, |counter, dice| {
            match self.interpreter.play(&mut run, dice, max_steps) {
                Ending::Finished => Some(counter.finished(&run.results, &run.keyed, run.steps())),
                Ending::Unfinished => Some(counter.unfinished()),
                Ending::Failed(_) => None,
            }
        })
    }

    /// Counts the battles in order. `alone` is as for [`Counter::count`], and plays those that were not played abreast.
    fn count(
        &self,
        (inputs, options): (&[Word], &Options),
        numbers: Range<u64>,
        slowness: f64,
        mut alone: impl FnMut(&mut Counter, &mut Stream) -> Option<u64>,
    ) -> Result<Tally, FailedBattle> {
        let (counter, seed) = (Counter::of(self.routine(), options), options.seed);
        let are_enough = numbers.end - numbers.start >= abreast::FEWEST_BATTLES;
        let abreast = are_enough.then(|| self.abreast.get_or_init(|| Abreast::of(self.routine())).as_ref()).flatten();
        let played = abreast.and_then(|it| it.play(inputs, (seed, numbers.clone()), options.max_steps, slowness));
        let Some(played) = played else { return counter.count(seed, numbers, alone) };
        let (mut played, no_keys) = (played.each(), Keyed::of(self.routine()));
        counter.count(seed, numbers, |counter, dice| {
            let Some((steps, at_end, results)) = played.next().flatten() else { return alone(counter, dice) };
            *dice = at_end;
            Some(counter.finished(results, &no_keys, steps))
        })
    }
}
