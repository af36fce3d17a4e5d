//! A query with every call written out and every record and list taken apart into numbered registers.
//!
//! Blocks stand in running order: a jump to an earlier block, or to the same one, always goes round a loop.

use std::sync::Arc;

use tiltyard_lang::draws::Draw;
use tiltyard_lang::fault::Fault;
use tiltyard_lang::math::{Binary, Comparison, Unary, Word, float};
use tiltyard_lang::tree::{Bounds, Log};
use tiltyard_lang::{Span, Track, Type, Value};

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
    pub result: Type,
    /// Whether some lists are kept sorted, so that a `pick`'s index here is not its index in a played battle.
    pub(crate) has_bags: bool,
    /// The tracks that this routine can write.
    pub tracks: Vec<Track>,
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
    /// The result's words, then those of the tracks that are kept in registers.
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
    NoRow(String),
    Bounds(Arc<Bounds>, Type),
}

#[derive(Clone, Debug)]
pub struct LogSite {
    pub log: Arc<Log>,
    pub types: Vec<Type>,
}

/// Kept so that the solver can say which variable took too many values.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    pub slots: Arc<[Slot]>,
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
            Op::Alias { .. } => {}
        }
    };
}

/// The register that an op sets whatever happens, for both shared and mutable borrows.
macro_rules! target {
    ($op:expr) => {
        match $op {
            Op::Move { to, .. } | Op::Unary { to, .. } | Op::Binary { to, .. } | Op::Select { to, .. } => Some(to),
            Op::Load { to, .. } | Op::Fetch { to, .. } | Op::Draw { to, .. } | Op::Weighted { to, .. } => Some(to),
            Op::Alias { to, .. } => Some(to),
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
            && !matches!(self, Op::Alias { .. } | Op::Steps { .. } | Op::Log { .. } | Op::Track { .. })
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
    /// How many ops and blocks it has.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.ops.len() + 1).sum()
    }

    /// The value of type `ty` that `words` start with.
    pub fn value(&self, words: &[Word], ty: &Type) -> Value {
        match ty {
            Type::Text => Value::Text(self.texts[words[0] as usize].clone()),
            Type::Record(record) => {
                Value::Record(record.clone(), Arc::new(self.values(words, record.fields.iter().map(|field| &field.ty))))
            }
            Type::List(list) => {
                let (length, items) =
                    if list.exact { (list.capacity, words) } else { (words[0] as usize, &words[1..]) };
                Value::list(self.values(items, std::iter::repeat_n(&list.item, length)))
            }
            Type::Nothing | Type::Never | Type::Unknown => Value::Nothing,
            _ => Value::from_word(words[0], ty),
        }
    }

    /// The values that stand one after another in `words`.
    pub fn values<'t>(&self, mut words: &[Word], types: impl Iterator<Item = &'t Type>) -> Vec<Value> {
        let values = types.map(|ty| {
            let value = self.value(words, ty);
            words = &words[ty.size()..];
            value
        });
        values.collect()
    }

    /// What went wrong at a site, given the values that its op was working on.
    pub(crate) fn fault(&self, site: SiteId, values: &[Word]) -> Fault {
        match &self.sites[site as usize].cause {
            Cause::Unary(op) => Fault::unary(*op, values[0]),
            Cause::Binary(op) => Fault::binary(*op, values[0], values[1]),
            Cause::Draw(draw) => Fault::draw(*draw, values[0], values[1]),
            Cause::Weights => Fault::weights(&values.iter().copied().map(float).collect::<Vec<_>>()),
            Cause::WeightCount => Fault::weight_count(values[0], values[1]),
            Cause::Index => Fault::index(values[0], values[1]),
            Cause::Full => Fault::full(values[0]),
            Cause::Empty(action) => Fault::empty(action),
            Cause::Insertion => Fault::insertion(values[0], values[1]),
            Cause::Absent(ty) => {
                Fault::absent((!matches!(ty, Type::Record(_) | Type::List(_))).then(|| self.value(values, ty)).as_ref())
            }
            Cause::Overlap => Fault::overlap(),
            Cause::NoRow(table) => Fault::no_row(table, &self.texts[values[0] as usize]),
            Cause::Bounds(bounds, ty) => Fault::out_of_bounds(bounds, &Value::from_word(values[0], ty)),
        }
    }
}
