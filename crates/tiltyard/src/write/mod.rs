//! Writes files whole, whatever else is running and whenever the program is killed.
//!
//! A [`Draft`] does that for one file, and [`replace_together`] for several of a pack's. Both work through hidden files
//! whose names start with `.tiltyard-`. The names are always the same, so what a kill leaves is found and taken away.

mod draft;
mod journal;
mod lock;

pub use draft::{Draft, folder_of};
pub(crate) use journal::settle;
pub use journal::{Replacement, Unwritten, replace_together};
