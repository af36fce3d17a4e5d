//! A query with every call written out and every record and list taken apart into numbered registers.
//!
//! Blocks stand in running order: a jump to an earlier block, or to the same one, always goes round a loop.

mod listing;
mod pause;
pub(crate) mod paused;
mod variable;
mod words;

use std::ops::Range;
use std::sync::Arc;

use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison, Unary, Word};
use tiltyard_lang::tree::{Bounds, Local, Log};
use tiltyard_lang::{Span, Track, Type};

pub use pause::{Menu, Mode, Pause, Reason};
pub use variable::Variable;
pub(crate) use words::lay_out;

pub type Register = u32;
pub type BlockId = usize;
pub type SiteId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Register(Register),
    Constant(Word),
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub(crate) blocks: Vec<Block>,
    pub(crate) registers: usize,
    pub(crate) sites: Vec<Site>,
    pub(crate) logs: Vec<LogSite>,
    /// A text's word is its position here.
    pub(crate) texts: Vec<Arc<str>>,
    pub(crate) variables: Vec<Variable>,
    /// The arguments whose values it is given when it starts. Their words fill the first registers, and stay as they are.
    pub inputs: Vec<Local>,
    /// The registers that are filled before it starts.
    pub(crate) given: Range<Register>,
    pub(crate) pauses: Vec<Pause>,
    pub result: Type,
    /// Whether its draws are not those of a played battle: some lists are kept sorted or never shuffled, or rolls merged.
    pub(crate) has_other_draws: bool,
    /// If it fills a pool one face at a time: the routine that rolls die by die. This one's odds then hold only if it
    /// meets no stalemate, since a die that never comes to rest would be rolled too often.
    pub(crate) plain: Option<Arc<Routine>>,
    /// The tracks that this routine can write.
    pub tracks: Vec<Track>,
    /// Which of them follows the result, if it is to be solved for that one's distribution.
    pub(crate) detail: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub ops: Vec<Op>,
    pub exit: Exit,
}

#[derive(Clone, Debug, Default)]
pub enum Exit {
    Jump(BlockId),
    Branch {
        test: Test,
        yes: BlockId,
        no: BlockId,
    },
    /// The result's words, then those of the tracks that are kept in registers, then those of the `var` inputs.
    Return(Vec<Slot>),
    /// No end can be reached from here.
    #[default]
    Never,
}

/// A comparison of whole numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    pub comparison: Comparison,
    pub a: Slot,
    pub b: Slot,
}

/// An op with no `site` cannot fail.
#[derive(Clone, Debug)]
pub enum Op {
    Move {
        to: Register,
        from: Slot,
    },
    Unary {
        op: Unary,
        to: Register,
        a: Slot,
        site: Option<SiteId>,
    },
    Binary {
        op: Binary,
        to: Register,
        a: Slot,
        b: Slot,
        site: Option<SiteId>,
    },
    Select {
        to: Register,
        test: Test,
        yes: Slot,
        no: Slot,
    },
    /// The indices of these three are in range.
    Load {
        to: Register,
        index: Slot,
        from: Vec<Slot>,
    },
    Fetch {
        to: Register,
        index: Slot,
        from: Arc<[Word]>,
    },
    Store {
        into: Vec<Register>,
        index: Slot,
        value: Slot,
    },
    Draw {
        draw: Draw,
        to: Register,
        a: Slot,
        b: Slot,
        site: SiteId,
    },
    /// Draws an index below `count`. The weights past it are 0.
    Weighted {
        to: Register,
        count: Slot,
        weights: Vec<Slot>,
        site: SiteId,
    },
    /// Draws a row of a folded stretch, from an [`crate::alias`] table.
    Alias {
        to: Register,
        entries: Arc<[Word]>,
        fold: u32,
    },
    /// Fails unless the test holds. Its message names the two `shown` values.
    Require {
        test: Test,
        shown: [Slot; 2],
        site: SiteId,
    },
    /// Steps inside a log's values are counted apart, so that reading the log does not change the battle.
    Steps {
        count: Slot,
        in_log: bool,
    },
    Log {
        log: u32,
        round: Slot,
        values: Vec<Slot>,
    },
    /// For a track that is kept in no register: one with keys, and any at all for the solver, which takes floats.
    Track {
        track: u32,
        key: Slot,
        adds: bool,
        value: Slot,
        site: Option<SiteId>,
    },
    /// These two are only in a routine for [`crate::Purpose::Game`]. [`crate::game`] takes them out before it is run.
    Mode {
        to: Register,
        mode: Mode,
    },
    /// Hands over the values that its [`Pause`] describes, and goes on with the players' answer.
    Pause {
        to: Register,
        pause: u32,
        values: Vec<Slot>,
    },
}

/// A place in the source that can fail, and why it would.
#[derive(Clone, Debug)]
pub struct Site {
    pub span: Span,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub enum Cause {
    Unary(Unary),
    Binary(Binary),
    Draw(Draw),
    Weights,
    WeightCount,
    Index,
    Full,
    Empty(&'static str),
    Insertion,
    /// The first shown value is the one that was sought, unless that is a record or a list.
    Absent(Type),
    Overlap,
    NoOptions(Arc<str>),
    ManyOptions(Arc<str>),
    NoRow(Arc<tiltyard_lang::tree::RowNames>),
    /// One that shows no values.
    Fixed(Arc<tiltyard_lang::fault::Fault>),
    Bounds(Arc<Bounds>, Type),
}

#[derive(Clone, Debug)]
pub struct LogSite {
    pub log: Arc<Log>,
    pub types: Vec<Type>,
    /// For each value, whether a host gets it.
    pub are_given: Vec<bool>,
    /// Its [`Log::size`].
    pub size: usize,
    /// A guess at the length of its text.
    pub length: usize,
}

impl LogSite {
    pub fn new(log: &Arc<Log>, types: Vec<Type>) -> LogSite {
        let mut are_given = vec![false; types.len()];
        log.given().for_each(|at| are_given[at] = true);
        let length = log.words.iter().map(String::len).sum::<usize>() + 8 * types.len();
        LogSite { log: log.clone(), types, are_given, size: log.size(), length }
    }
}

impl Slot {
    pub const ZERO: Slot = Slot::Constant(0);
    pub const ONE: Slot = Slot::Constant(1);

    pub fn count(count: usize) -> Slot {
        Slot::Constant(count as Word)
    }

    pub fn register(self) -> Option<Register> {
        match self {
            Slot::Register(register) => Some(register),
            Slot::Constant(_) => None,
        }
    }

    pub fn constant(self) -> Option<Word> {
        match self {
            Slot::Constant(word) => Some(word),
            Slot::Register(_) => None,
        }
    }
}

impl Test {
    pub fn new(a: Slot, comparison: Comparison, b: Slot) -> Test {
        Test { comparison, a, b }
    }

    pub fn is_true(value: Slot) -> Test {
        Test::new(value, Comparison::NotEqual, Slot::ZERO)
    }

    pub fn negated(self) -> Test {
        Test { comparison: self.comparison.negated(), ..self }
    }

    /// The answer, if both sides are constants.
    pub fn decided(self) -> Option<bool> {
        Some(self.comparison.holds(self.a.constant()?, self.b.constant()?))
    }
}

/// Visits an op's operands, for both shared and mutable borrows.
macro_rules! each_operand {
    ($op:expr, $visit:ident) => {
        match $op {
            Op::Move { from: a, .. }
            | Op::Unary { a, .. }
            | Op::Fetch { index: a, .. }
            | Op::Steps { count: a, .. } => $visit(a),
            Op::Binary { a, b, .. }
            | Op::Draw { a, b, .. }
            | Op::Store { index: a, value: b, .. }
            | Op::Track { key: a, value: b, .. } => [a, b].into_iter().for_each($visit),
            Op::Select { test: Test { a, b, .. }, yes: c, no: d, .. }
            | Op::Require { test: Test { a, b, .. }, shown: [c, d], .. } => [a, b, c, d].into_iter().for_each($visit),
            Op::Load { index: a, from: more, .. }
            | Op::Weighted { count: a, weights: more, .. }
            | Op::Log { round: a, values: more, .. } => std::iter::once(a).chain(more).for_each($visit),
            Op::Pause { values, .. } => values.into_iter().for_each($visit),
            Op::Alias { .. } | Op::Mode { .. } => {}
        }
    };
}

/// The register that an op sets whatever happens, for both shared and mutable borrows.
macro_rules! target {
    ($op:expr) => {
        match $op {
            Op::Move { to, .. } | Op::Unary { to, .. } | Op::Binary { to, .. } | Op::Select { to, .. } => Some(to),
            Op::Load { to, .. } | Op::Fetch { to, .. } | Op::Draw { to, .. } | Op::Weighted { to, .. } => Some(to),
            Op::Alias { to, .. } | Op::Mode { to, .. } | Op::Pause { to, .. } => Some(to),
            Op::Store { .. } | Op::Require { .. } | Op::Steps { .. } | Op::Log { .. } | Op::Track { .. } => None,
        }
    };
}

impl Op {
    pub fn each_read(&self, mut read: impl FnMut(Register)) {
        let mut visit = |slot: &Slot| slot.register().into_iter().for_each(&mut read);
        each_operand!(self, visit)
    }

    pub fn each_operand(&mut self, mut visit: impl FnMut(&mut Slot)) {
        each_operand!(self, visit)
    }

    pub fn target(&self) -> Option<Register> {
        target!(self).copied()
    }

    pub fn target_mut(&mut self) -> Option<&mut Register> {
        target!(self)
    }

    /// The registers that it may change.
    pub fn writes(&self) -> &[Register] {
        match self {
            Op::Store { into, .. } => into,
            _ => target!(self).map_or(&[], std::slice::from_ref),
        }
    }

    pub fn is_draw(&self) -> bool {
        matches!(self, Op::Draw { .. } | Op::Weighted { .. })
    }

    /// Where it fails, if it can.
    pub fn site(&self) -> Option<SiteId> {
        match self {
            Op::Unary { site, .. } | Op::Binary { site, .. } | Op::Track { site, .. } => *site,
            Op::Draw { site, .. } | Op::Weighted { site, .. } | Op::Require { site, .. } => Some(*site),
            _ => None,
        }
    }

    /// Whether it does nothing but change registers.
    pub fn is_pure(&self) -> bool {
        self.site().is_none()
            && !matches!(
                self,
                Op::Alias { .. } | Op::Steps { .. } | Op::Log { .. } | Op::Track { .. } | Op::Pause { .. }
            )
    }
}

impl Exit {
    pub fn successors(&self) -> impl Iterator<Item = BlockId> + use<> {
        let pair = match *self {
            Exit::Jump(next) => [Some(next), None],
            Exit::Branch { yes, no, .. } => [Some(yes), Some(no)],
            Exit::Return(_) | Exit::Never => [None, None],
        };
        pair.into_iter().flatten()
    }

    pub fn redirect(&mut self, to: impl Fn(BlockId) -> BlockId) {
        match self {
            Exit::Jump(next) => *next = to(*next),
            Exit::Branch { yes, no, .. } => (*yes, *no) = (to(*yes), to(*no)),
            Exit::Return(_) | Exit::Never => {}
        }
    }

    pub fn each_read(&self, read: impl FnMut(Register)) {
        match self {
            Exit::Branch { test, .. } => [test.a, test.b].into_iter().filter_map(Slot::register).for_each(read),
            Exit::Return(values) => values.iter().copied().filter_map(Slot::register).for_each(read),
            Exit::Jump(_) | Exit::Never => {}
        }
    }

    pub fn each_operand(&mut self, visit: impl FnMut(&mut Slot)) {
        match self {
            Exit::Branch { test, .. } => [&mut test.a, &mut test.b].into_iter().for_each(visit),
            Exit::Return(values) => values.iter_mut().for_each(visit),
            Exit::Jump(_) | Exit::Never => {}
        }
    }
}

impl Block {
    pub fn each_read(&self, mut read: impl FnMut(Register)) {
        self.ops.iter().for_each(|op| op.each_read(&mut read));
        self.exit.each_read(read);
    }

    pub fn writes(&self) -> impl Iterator<Item = Register> {
        self.ops.iter().flat_map(Op::writes).copied()
    }
}

impl Routine {
    /// Every text that it can give.
    pub fn texts(&self) -> &[Arc<str>] {
        &self.texts
    }

    /// How many ops and blocks it has.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.ops.len() + 1).sum()
    }
}
