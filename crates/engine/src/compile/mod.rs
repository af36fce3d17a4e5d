//! Compiles a routine to machine code with Cranelift. It draws exactly as the interpreter does, so that a battle's
//! number means the same battle in both.
#![allow(unsafe_code)]

mod abi;
mod arithmetic;
mod decimal;
mod draws;
mod frame;
mod translate;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use tiltyard_lang::Span;
use tiltyard_lang::math::Word;

use crate::Routine;
use crate::dice::Stream;
use crate::keyed::Keyed;
use abi::{Entry, FINISHED, UNFINISHED};
use frame::Frame;

/// Compiling a larger routine would take longer than anyone would wait.
const LARGEST: usize = 100_000;
/// Compiling one op costs about as much as interpreting this many steps.
const STEPS_TO_COMPILE_AN_OP: u64 = 500;

pub struct Compiled {
    /// Owns the machine code. It is `None` only while being dropped.
    module: Option<JITModule>,
    entry: Entry,
    frame: Frame,
    spans: Vec<Span>,
}

// SAFETY: the module is not touched between `new` and `drop`, and the code writes only to the frame that it is given.
unsafe impl Sync for Compiled {}

impl std::fmt::Debug for Compiled {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Compiled").finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Finished { steps: u64 },
    Unfinished,
    Failed(Span),
}

/// Plays battles one after another.
pub struct Runner<'c> {
    compiled: &'c Compiled,
    words: Vec<Word>,
    pub keyed: Keyed,
    first_track: usize,
}

impl Compiled {
    /// Whether compiling is allowed, and costs less than interpreting so many steps.
    pub fn pays(routine: &Routine, steps: u64) -> bool {
        crate::MAY_COMPILE.load(std::sync::atomic::Ordering::Relaxed)
            && steps > STEPS_TO_COMPILE_AN_OP * (routine.size() as u64 + 50)
    }

    /// `None` where machine code cannot be made, and the interpreter must do.
    pub fn new(routine: &Routine) -> Option<Compiled> {
        if routine.size() > LARGEST {
            return None;
        }
        let mut flags = settings::builder();
        let checks = if cfg!(debug_assertions) { "true" } else { "false" };
        let wanted = [
            ("opt_level", "speed"),
            ("enable_verifier", checks),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ];
        wanted.into_iter().try_for_each(|(name, value)| flags.set(name, value)).ok()?;
        let isa = cranelift_native::builder()
            .ok()?
            .finish(settings::Flags::new(flags))
            .ok()
            .filter(|isa| isa.pointer_bits() == 64)?;
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));

        let flat = crate::optimise::straightened(routine).ok()?.0;
        let mut frame = Frame::of(&flat);
        let mut context = module.make_context();
        translate::translate(&flat, &mut frame, &mut context.func, module.isa());
        let id = module.declare_anonymous_function(&context.func.signature).ok();
        let code =
            id.filter(|&id| module.define_function(id, &mut context).is_ok() && module.finalize_definitions().is_ok());
        let Some(code) = code.map(|id| module.get_finalized_function(id)) else {
            // SAFETY: none of its code has been handed out.
            unsafe { module.free_memory() };
            return None;
        };
        // SAFETY: `translate` gave the function this signature, in the platform's own calling convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(code) };
        Some(Compiled {
            module: Some(module),
            entry,
            frame,
            spans: routine.sites.iter().map(|site| site.span).collect(),
        })
    }

    /// `routine` is the one that was compiled.
    pub fn runner(&self, routine: &Routine) -> Runner<'_> {
        Runner {
            compiled: self,
            words: self.frame.words.clone(),
            keyed: Keyed::of(routine),
            first_track: frame::RESULTS + routine.result.size(),
        }
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: every runner borrows `self`, so none is left to call the code.
            unsafe { module.free_memory() };
        }
    }
}

impl Runner<'_> {
    #[inline]
    pub fn play(&mut self, dice: &mut Stream, max_steps: u64) -> Status {
        self.keyed.clear();
        self.run(dice, max_steps)
    }

    /// The registers that are given, followed by others; and the last results. What is given must be what a run of the
    /// same routine could hold, since the code trusts its indices.
    #[inline]
    pub(crate) fn ports(&mut self) -> (&mut [Word], &[Word]) {
        let (results, given) = self.words[frame::RESULTS..].split_at_mut(self.compiled.frame.results);
        (given, results)
    }

    /// Plays from the first block, and keeps the tracks that have keys.
    #[inline]
    pub(crate) fn run(&mut self, dice: &mut Stream, max_steps: u64) -> Status {
        let max_steps = max_steps.min(Word::MAX as u64) as Word;
        (self.words[frame::DICE], self.words[frame::STEPS]) = (dice.state as Word, max_steps);
        self.words[frame::KEYED] = (&raw mut self.keyed).expose_provenance() as Word;
        // SAFETY: the words are a copy of the frame that the code was compiled for, and it stays within them: fixed
        // places come from the frame's own layout, and the specialiser checks every index before it is used.
        let status = unsafe { (self.compiled.entry)(self.words.as_mut_ptr()) };
        dice.state = self.words[frame::DICE] as u64;
        self.keyed.add_totals(&mut self.words[self.first_track..]);
        // The code looks at its steps only on going round a loop, so whatever came after the last one does not count.
        match (self.words[frame::STEPS], status) {
            (..0, _) | (_, UNFINISHED) => Status::Unfinished,
            (left, FINISHED) => Status::Finished { steps: (max_steps - left) as u64 },
            (_, site) => Status::Failed(self.compiled.spans[site as usize]),
        }
    }

    /// The result's words and then the tracks', if the last battle finished.
    #[inline]
    pub fn results(&self) -> &[Word] {
        &self.words[frame::RESULTS..][..self.compiled.frame.results]
    }
}
