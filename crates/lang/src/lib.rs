//! Tilt text and sheets in, a checked program out, and every message about bad input on the way.
//!
//! This crate is internal to Tiltyard and may change in any release. Use the `tiltyard` crate.

mod check;
mod diagnostic;
pub mod draws;
mod encoding;
pub mod evaluate;
pub mod fault;
mod fingerprint;
mod host;
pub mod limits;
mod literal;
pub mod math;
mod program;
mod read;
mod rewrite;
mod sheet;
mod source;
mod spelling;
pub mod suggest;
mod syntax;
pub mod tree;
mod trial;
mod types;
mod value;

pub use check::Dial;
pub use diagnostic::{Diagnostic, Report, Severity};
pub use literal::number_literal;
pub use program::{Battle, Claim, Parameter, Program, Query, Table, Track};
pub use rewrite::{Edit, edited};
pub use source::{Sources, Span};
pub use syntax::{Shade, are_same_rules, highlighted};
pub use trial::{Ask, Trial, Wording};
pub use types::{EnumType, Field, ListType, RecordType, Type};
pub use value::{Measured, Value};
