//! Runs look-aheads: interpreted at first, and compiled once enough of them have been run. Both give the same results.

#[cfg(feature = "compiler")]
use std::sync::OnceLock;
#[cfg(feature = "compiler")]
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tiltyard_lang::Span;
use tiltyard_lang::math::Word;

use super::resumable::Resumable;
#[cfg(feature = "compiler")]
use crate::compile::{Compiled, Runner, Status};
use crate::dice::Stream;
use crate::keyed::Keyed;
use crate::play::{Ending, Run};
use crate::routine::{Op, Routine};

/// What a routine costs to run, and how much it has been run.
#[derive(Debug)]
pub struct Warmth {
    /// What one of its steps costs, where those of a simple battle cost 1.
    pub step_cost: u64,
    #[cfg(feature = "compiler")]
    steps: AtomicU64,
    #[cfg(feature = "compiler")]
    compiled: OnceLock<Option<Compiled>>,
}

const OPS_IN_A_SIMPLE_STEP: usize = 30;

impl Warmth {
    pub fn of(routine: &Routine) -> Warmth {
        let ops = || routine.blocks.iter().flat_map(|block| &block.ops);
        let steps = ops().filter(|op| matches!(op, Op::Steps { .. })).count();
        Warmth {
            step_cost: (ops().count() / (OPS_IN_A_SIMPLE_STEP * steps.max(1))).clamp(1, 8) as u64,
            #[cfg(feature = "compiler")]
            steps: AtomicU64::new(0),
            #[cfg(feature = "compiler")]
            compiled: OnceLock::new(),
        }
    }
}

pub struct Machine<'r> {
    resumable: &'r Resumable,
    run: Run,
    #[cfg(feature = "compiler")]
    compiled: Option<Runner<'r>>,
}

/// Why it did not come to a pause or to its end.
pub enum Halt {
    Unfinished,
    Failed(Span),
}

impl<'r> Machine<'r> {
    pub fn new(resumable: &'r Resumable) -> Self {
        Machine {
            resumable,
            run: resumable.interpreter.start(&[], 0),
            #[cfg(feature = "compiler")]
            compiled: None,
        }
    }

    /// Between two look-aheads, tells it of so many more steps that have been run.
    #[cfg(feature = "compiler")]
    pub fn warm(&mut self, steps: u64) {
        let (warmth, routine) = (&self.resumable.warmth, self.resumable.routine());
        if self.compiled.is_none() && Compiled::pays(routine, warmth.steps.fetch_add(steps, Relaxed)) {
            self.compiled =
                warmth.compiled.get_or_init(|| Compiled::new(routine)).as_ref().map(|it| it.runner(routine));
        }
    }

    #[cfg(not(feature = "compiler"))]
    pub fn warm(&mut self, _steps: u64) {}

    /// The registers that it is given, followed by others; and its last results.
    #[inline]
    pub fn ports(&mut self) -> (&mut [Word], &[Word]) {
        #[cfg(feature = "compiler")]
        if let Some(compiled) = &mut self.compiled {
            return compiled.ports();
        }
        self.run.ports()
    }

    #[inline]
    pub fn keyed(&mut self) -> &mut Keyed {
        #[cfg(feature = "compiler")]
        if let Some(compiled) = &mut self.compiled {
            return &mut compiled.keyed;
        }
        &mut self.run.keyed
    }

    /// Runs to the next pause, and gives the steps that are then left.
    #[inline]
    pub fn run(&mut self, dice: &mut Stream, steps_left: u64) -> Result<u64, Halt> {
        #[cfg(feature = "compiler")]
        if let Some(compiled) = &mut self.compiled {
            return match compiled.run(dice, steps_left) {
                Status::Finished { steps } => Ok(steps_left - steps),
                Status::Unfinished => Err(Halt::Unfinished),
                Status::Failed(span) => Err(Halt::Failed(span)),
            };
        }
        self.run.again(steps_left);
        match self.resumable.interpreter.finish(&mut self.run, dice) {
            Ending::Finished => Ok(self.run.steps_left()),
            Ending::Unfinished => Err(Halt::Unfinished),
            Ending::Failed(failure) => Err(Halt::Failed(failure.0)),
        }
    }
}
