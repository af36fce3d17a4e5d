//! Tilt text and sheets in, a checked program out, and every message about bad input on the way.
//!
//! This crate is internal to Tiltyard and may change in any release. Use the `tiltyard` crate.

mod as_cell;
mod changes;
mod check;
pub mod decimal;
mod diagnostic;
mod distinct;
pub mod draws;
pub mod editor;
mod encoding;
pub mod evaluate;
pub mod fault;
mod fingerprint;
mod formula;
mod host;
mod identity;
pub mod limits;
mod literal;
mod log;
pub mod math;
pub mod numbering;
mod optional;
pub mod order;
mod players;
mod program;
mod read;
mod request;
mod rewrite;
pub mod shapes;
mod sheet;
mod source;
mod spelling;
pub mod stack;
pub mod stored;
pub mod suggest;
mod syntax;
mod table;
pub mod template;
pub mod tree;
mod trial;
mod types;
mod value;
mod vocabulary;

pub use check::{Combinations, Dial};
pub use diagnostic::{Diagnostic, Report, Severity};
pub use formula::{Formula, FormulaType};
pub use optional::Optional;
pub use players::{Player, Wishes};
pub use program::{Battle, Claim, Parameter, Program, Query, Track};
pub use read::{as_first_decoded, sheets_named};
pub use request::{Argument, Given, Setting, split_at_commas, split_setting};
pub use rewrite::{Edit, edited};
pub use source::{Sources, Span};
pub use spelling::folded;
pub use syntax::{Shade, are_same_rules, bare_rules, formatted, highlighted, number_literal};
pub use table::Table;
pub use trial::{Ask, Trial, Wording};
pub use types::{EnumType, Field, ListType, RecordType, Type};
pub use value::{Measured, Value};
pub use vocabulary::{Term, Vocabulary};

/// Set for the JavaScript package's `tiltyard/play`, which must be small. What stands behind it is left out when that is
/// linked: the solver, the simulator, and every encoding but UTF-8.
pub const ONLY_PLAYS: bool = cfg!(tiltyard_only_plays);
