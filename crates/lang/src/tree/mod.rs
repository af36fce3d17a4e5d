//! The checked program: every name resolved, every type known, and every constant worked out.

mod visit;

use std::fmt;
use std::ops::BitOr;
use std::sync::{Arc, OnceLock};

use crate::draws::Draw;
use crate::fault::Fault;
pub use crate::log::{Kept, Log};
use crate::math::{Binary, Comparison, Unary};
pub use crate::spelling::RowNames;
use crate::{Span, Type, Value};

/// A track by one of these names counts a battle's rounds.
pub const ROUND_TRACKS: [&str; 2] = ["rounds", "turns"];

/// A variable's position in [`Function::locals`].
pub type LocalId = usize;
/// A track's position in [`crate::Query::tracks`].
pub type TrackId = usize;

#[derive(Debug)]
pub struct Function {
    pub name: String,
    /// The arguments come first.
    pub locals: Vec<Local>,
    pub arguments: usize,
    pub result: Type,
    pub body: Expr,
    /// The tracks that it or its callees write, in order of first mention.
    pub tracks: Vec<TrackId>,
    pub(crate) memo: Memo,
}

/// What has been worked out about a function.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    pub fingerprint: OnceLock<u128>,
    pub parts: OnceLock<crate::template::Parts>,
}

impl Function {
    pub(crate) fn with_body(&self, body: Expr) -> Function {
        let (name, locals, result) = (self.name.clone(), self.locals.clone(), self.result.clone());
        let (arguments, tracks) = (self.arguments, self.tracks.clone());
        Function { name, locals, arguments, result, body, tracks, memo: Memo::default() }
    }

    /// Whether it reads any of the arguments that `is_among` picks by position. Those of a default are the earlier fields.
    pub fn reads_argument(&self, is_among: impl Fn(usize) -> bool) -> bool {
        let mut reads = false;
        self.body.each_node(&mut |node| {
            reads |= matches!(node.kind, Kind::Local(local) if local < self.arguments && is_among(local));
        });
        reads
    }
}

/// Freeing a tree recurses too, on whichever thread lets go of it last.
impl Drop for Function {
    fn drop(&mut self) {
        crate::stack::to_descend(self.body.depth, || (self.body.kind, self.memo) = (Kind::Break, Memo::default()));
    }
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub ty: Type,
    pub changeable: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
    pub effects: Effects,
    /// How deep it nests, counted on through the functions that it calls.
    pub depth: usize,
    /// How many nodes it has with every call written out.
    pub bulk: usize,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Constant(Value),
    /// A constant that differs among the members of a [`crate::template`], by its number. Nothing else has one.
    Open(usize),
    Local(LocalId),
    /// An error if it is the value of something that is `none`.
    Field(Box<Expr>, usize),
    Index(Box<Expr>, Box<Expr>),
    /// The position of the row that has this name.
    RowNamed(Arc<RowNames>, Box<Expr>),
    /// The same value as the type of this node, which it fits. A list that is known to be full fits an exact type.
    Widen(Box<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// Whether two values of one type are the same.
    Equal(Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// The given fields in the order written, then the defaults, each a function of the fields before it.
    Record {
        given: Vec<(usize, Expr)>,
        defaults: Vec<(usize, Arc<Function>)>,
    },
    With(Box<Expr>, Vec<(usize, Expr)>),
    /// A value from outside, checked against its declared range.
    Within(Arc<Bounds>, Box<Expr>),
    List(Vec<Expr>),
    /// A full list of copies of one value.
    Repeat(Box<Expr>),
    /// The list, then the method's arguments.
    Read(ListRead, Vec<Expr>),
    Change(ListChange, Place, Vec<Expr>),
    Draw(Draw, Box<Expr>, Box<Expr>),
    /// The list and, if there are any, its weights as floats.
    Pick(Box<Expr>, Option<Box<Expr>>),
    /// A `shuffled()`.
    Shuffle {
        /// A block whose first statement keeps the list.
        dealt: Box<Expr>,
        /// Only [`crate::order`] sets this.
        is_hidden: bool,
    },
    /// A `choose` by its name, or with two offers a `choose_both`.
    Choose(Arc<str>, Vec<Offer>),
    Call(Arc<Function>, Vec<Argument>),
    /// Gives the value of its last statement, unless its type is `Nothing`.
    Block(Vec<Expr>),
    Let(LocalId, Box<Expr>),
    Assign(Place, Option<Binary>, Box<Expr>),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    While(Box<Expr>, Box<Expr>),
    ForRange {
        counter: LocalId,
        low: Box<Expr>,
        high: Box<Expr>,
        inclusive: bool,
        body: Box<Expr>,
    },
    /// The loops that the checker writes for a list's methods take no steps, unless they nest past [`crate::limits::FREE_TURNS`].
    ForList {
        item: LocalId,
        list: Box<Expr>,
        body: Box<Expr>,
        takes_steps: bool,
    },
    Break,
    Continue,
    Return(Box<Expr>),
    Log(Arc<Log>, Vec<Expr>),
    Track {
        track: TrackId,
        key: Option<Box<Expr>>,
        adds: bool,
        value: Box<Expr>,
    },
    /// Runs `body`, and gives what that put on a track, or on one of its keys. Only a measure has one.
    Watch {
        track: TrackId,
        key: Option<Box<Expr>>,
        body: Box<Expr>,
    },
    Fail(Arc<Fault>),
    Expect(Box<Expr>),
    /// What is measured, then the share for a percentile or the key of a track.
    Measure(Measure, Vec<Expr>),
    /// A measure that names its own players or goal, each as text.
    PlayedBy {
        players: Option<Box<Expr>>,
        goal: Option<Box<Expr>>,
        measure: Box<Expr>,
    },
}

/// What one side may choose from.
#[derive(Clone, Debug)]
pub struct Offer {
    pub side: Expr,
    pub options: Options,
    /// The variable that stands for each option, and what the option is then rated.
    pub rating: Option<(LocalId, Expr)>,
}

#[derive(Clone, Debug)]
pub enum Options {
    List(Expr),
    Range { low: Expr, high: Expr, inclusive: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum ListRead {
    Len,
    Sum,
    Min,
    Max,
    Count,
    Sorted,
    Reversed,
    Indices,
    IndexOf,
    /// The indices, in the order that would sort the items. The first wins a tie.
    Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum ListChange {
    Push,
    Insert,
    Remove,
    Pop,
    TakeRandom,
    /// A `pop`, or given an index a `remove`, from an order that the players cannot know. Only [`crate::order`] writes it.
    TakeUnseen,
    Clear,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Measure {
    Odds,
    Probability,
    /// The same, of what a battle has come to once it is over.
    ProbabilityAfter,
    Mean,
    TrackMean(TrackId),
    Percentile,
}

#[derive(Clone, Debug)]
pub enum Argument {
    Copy(Expr),
    Shared(Place),
}

/// A variable or a part of one, to be changed. Its indices are worked out in their turn, and checked when it is used.
#[derive(Clone, Debug)]
pub struct Place {
    pub local: LocalId,
    pub path: Vec<Step>,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Step {
    Field(usize),
    Index(Expr),
}

/// The `in LOW..HIGH` of a field or a param.
#[derive(Debug)]
pub struct Bounds {
    pub name: String,
    pub low: Value,
    pub high: Value,
    pub inclusive: bool,
}

/// What running an expression can do, besides giving its value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effects(u8);

impl Effects {
    pub const NONE: Effects = Effects(0);
    pub const DRAWS: Effects = Effects(1);
    /// Changes a variable.
    pub const CHANGES: Effects = Effects(2);
    /// Logs, tracks or expects.
    pub const REPORTS: Effects = Effects(4);
    /// Returns, breaks or continues.
    pub const LEAVES: Effects = Effects(8);
    /// Reads a variable.
    pub const VARIES: Effects = Effects(16);
    /// Reads a param or a table.
    pub const TUNABLE: Effects = Effects(32);
    /// Has a player choose. Whatever does also counts as drawing, since no result can be fixed in advance.
    pub const CHOOSES: Effects = Effects(64);
    pub const SHUFFLES: Effects = Effects(128);
    pub const ACTS: Effects = Effects(1 | 2 | 4 | 8);

    pub fn has(self, any: Effects) -> bool {
        self.0 & any.0 != 0
    }

    pub(crate) fn without(self, these: Effects) -> Effects {
        Effects(self.0 & !these.0)
    }
}

impl BitOr for Effects {
    type Output = Effects;
    fn bitor(self, other: Effects) -> Effects {
        Effects(self.0 | other.0)
    }
}

impl Expr {
    pub fn new(kind: Kind, ty: Type, span: Span) -> Expr {
        let mut effects = match &kind {
            Kind::Local(_) => Effects::VARIES,
            Kind::Draw(..) | Kind::Pick(..) => Effects::DRAWS,
            Kind::Shuffle { .. } => Effects::DRAWS | Effects::SHUFFLES,
            Kind::Choose(..) => Effects::DRAWS | Effects::CHOOSES,
            Kind::Change(ListChange::TakeRandom, ..) => Effects::DRAWS | Effects::CHANGES,
            Kind::Assign(..) | Kind::Change(..) => Effects::CHANGES,
            Kind::Call(_, arguments) if arguments.iter().any(|argument| argument.shared().is_some()) => {
                Effects::CHANGES
            }
            Kind::Log(..) | Kind::Track { .. } | Kind::Expect(_) => Effects::REPORTS,
            Kind::Break | Kind::Continue | Kind::Return(_) => Effects::LEAVES,
            _ => Effects::NONE,
        };
        let (mut depth, mut bulk) = (0, 1usize);
        let mut include = |part: &Expr, hidden: Effects| {
            effects = effects | part.effects.without(hidden);
            depth = depth.max(part.depth);
            bulk = bulk.saturating_add(part.bulk);
        };
        // What a measure looks at happens in battles of its own, and a callee's variables are its own.
        let measured = Effects::ACTS | Effects::CHOOSES | Effects::SHUFFLES;
        let hidden = if matches!(kind, Kind::Measure(..)) { measured } else { Effects::NONE };
        kind.each_part(&mut |part| include(part, hidden));
        let private = Effects::CHANGES | Effects::LEAVES | Effects::VARIES;
        match &kind {
            Kind::Call(function, _) => include(&function.body, private),
            Kind::Record { defaults, .. } => defaults.iter().for_each(|(_, default)| include(&default.body, private)),
            Kind::Measure(..) => effects = effects | Effects::VARIES,
            _ => {}
        }
        Expr { kind, ty, span, effects, depth: depth + 1, bulk }
    }

    pub fn constant(value: Value, ty: Type, span: Span) -> Expr {
        Expr::new(Kind::Constant(value), ty, span)
    }

    /// The variable that it is, or is a part of.
    pub fn root(&self) -> Option<LocalId> {
        match &self.kind {
            Kind::Local(local) => Some(*local),
            Kind::Field(base, _) | Kind::Index(base, _) => base.root(),
            _ => None,
        }
    }

    /// Whether it gives the same value whenever it runs, and does nothing else.
    pub fn is_constant(&self) -> bool {
        !self.effects.has(Effects::ACTS | Effects::VARIES)
    }
}

impl Argument {
    pub fn shared(&self) -> Option<&Place> {
        match self {
            Argument::Shared(place) => Some(place),
            Argument::Copy(_) => None,
        }
    }
}

impl Place {
    pub fn indices(&self) -> impl Iterator<Item = &Expr> {
        self.path.iter().filter_map(|step| match step {
            Step::Index(index) => Some(index),
            Step::Field(_) => None,
        })
    }

    /// Whether an expression names this very place, with indices that are written alike and do nothing.
    pub fn is_read_by(&self, mut expr: &Expr) -> bool {
        for step in self.path.iter().rev() {
            expr = match (&expr.kind, step) {
                (Kind::Field(base, field), Step::Field(own)) if field == own => base,
                (Kind::Index(base, index), Step::Index(own))
                    if !index.effects.has(Effects::ACTS) && index.fingerprint() == own.fingerprint() =>
                {
                    base
                }
                _ => return false,
            };
        }
        matches!(expr.kind, Kind::Local(local) if local == self.local)
    }

    /// If the two places are one whenever their first so many indices are equal, that count.
    pub fn overlaps_by_indices(&self, other: &Place) -> Option<usize> {
        let mut indices = 0;
        for steps in self.path.iter().zip(&other.path) {
            match steps {
                (Step::Field(a), Step::Field(b)) if a == b => {}
                (Step::Index(_), Step::Index(_)) => indices += 1,
                _ => return None,
            }
        }
        (self.local == other.local).then_some(indices)
    }
}

impl Offer {
    pub fn option_type(&self) -> &Type {
        match &self.options {
            Options::List(list) => list.ty.as_list().map_or(&Type::Unknown, |list| &list.item),
            Options::Range { .. } => &Type::Int,
        }
    }
}

impl Bounds {
    /// How a value must compare with `high`.
    pub fn top(&self) -> Comparison {
        if self.inclusive { Comparison::AtMost } else { Comparison::Less }
    }

    pub fn contains(&self, value: &Value) -> bool {
        let order = |end: &Value| if value.equals(end) { std::cmp::Ordering::Equal } else { value.compare(end) };
        order(&self.low).is_ge() && self.top().holds(order(&self.high), std::cmp::Ordering::Equal)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.low, if self.inclusive { ".." } else { "..<" }, self.high)
    }
}
