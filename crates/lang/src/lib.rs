//! Tilt text and sheets in, a checked program out, and every message about bad input on the way.
//!
//! This crate is internal to Tiltyard and may change in any release. Use the `tiltyard` crate.

mod check;
mod diagnostic;
pub mod draws;
pub mod evaluate;
pub mod fault;
pub mod limits;
pub mod math;
mod program;
mod sheet;
mod source;
pub mod suggest;
mod syntax;
pub mod tree;
mod types;
mod value;

pub use diagnostic::{Diagnostic, Report, Severity};
pub use program::{Battle, Program, Query, Track};
pub use source::{Sources, Span};
pub use types::{EnumType, Field, ListType, RecordType, Type};
pub use value::Value;
