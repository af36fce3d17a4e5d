//! The built-in games' worlds: who owns what, what has happened, and the saves that keep it.
//!
//! Every formula and number comes from a pack, through the public API alone, so a game can be started on a changed copy.
//!
//! This crate is internal to Tiltyard and may change in any release.

mod battles;
pub mod castle;
mod error;
mod ledger;
mod luck;
mod migration;
mod money;
mod rules;
mod save;
pub mod trainer;
pub mod wild;

pub use battles::Replayed;
pub use error::{Error, Result};
pub use ledger::{Entry, Ledger, Total};
pub use money::{Currency, Money};
pub use rules::are_alike;
