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
mod encoding;
pub mod evaluate;
pub mod fault;
mod fingerprint;
mod host;
mod identity;
pub mod limits;
mod literal;
mod log;
pub mod math;
pub mod order;
mod players;
mod program;
mod read;
mod request;
mod rewrite;
mod sheet;
mod source;
mod spelling;
pub mod stack;
pub mod stored;
pub mod suggest;
mod syntax;
pub mod tree;
mod trial;
mod types;
mod value;
mod vocabulary;

pub use check::Dial;
pub use diagnostic::{Diagnostic, Report, Severity};
pub use players::{Player, Wishes};
pub use program::{Battle, Claim, Parameter, Program, Query, Table, Track};
pub use read::as_first_decoded;
pub use request::{Argument, Given, Setting, split_at_commas, split_setting};
pub use rewrite::{Edit, edited};
pub use source::{Sources, Span};
pub use spelling::folded;
pub use syntax::{Shade, are_same_rules, bare_rules, highlighted, number_literal};
pub use trial::{Ask, Trial, Wording};
pub use types::{EnumType, Field, ListType, RecordType, Type};
pub use value::{Measured, Value};
pub use vocabulary::{Term, Vocabulary};
