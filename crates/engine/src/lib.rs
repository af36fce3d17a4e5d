//! Three ways to run checked rules: [`play`] one battle, [`solve`] for exact odds, or [`simulate`] many.
//!
//! All three run a [`Routine`], which [`specialise`] makes from a query. Nothing here knows a game, or touches a file,
//! a clock or any randomness but its seed.
//!
//! This crate is internal to Tiltyard and may change in any release. Use the `tiltyard` crate.

mod alias;
pub mod dice;
pub mod keyed;
mod optimise;
pub mod play;
mod routine;
pub mod simulate;
pub mod solve;
mod specialise;

pub use routine::Routine;
pub use specialise::{Purpose, specialise, specialise_for_key};
