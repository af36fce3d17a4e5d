//! Three ways to run checked rules: [`play`] one battle, [`solve`] for exact odds, or [`simulate`] many.
//!
//! A battle whose players must stop to think, or to be asked, is a [`game`].
//!
//! All of them run a [`Routine`], which [`specialise`] makes from a query. Nothing here knows a game, or touches a file,
//! a clock or any randomness but its seed.
//!
//! This crate is internal to Tiltyard and may change in any release. Use the `tiltyard` crate.

mod alias;
#[cfg(feature = "compiler")]
pub mod compile;
pub mod dice;
pub mod game;
mod goal;
pub mod intervals;
pub mod keyed;
mod optimise;
pub mod play;
mod routine;
pub mod simulate;
pub mod solve;
mod specialise;

pub use routine::Routine;
pub use specialise::{Inputs, Options, Purpose, Shared, Solving, specialise, specialise_with};

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Only the program knows whether its system lets it have executable memory, so that holds for the whole process.
static MAY_COMPILE: AtomicBool = AtomicBool::new(false);

pub fn allow_machine_code(is_allowed: bool) {
    MAY_COMPILE.store(is_allowed, Relaxed);
}
