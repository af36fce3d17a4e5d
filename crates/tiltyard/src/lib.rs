//! Write combat rules once, then play them with a log, solve them for exact odds, or simulate them.
//!
//! ```
//! use tiltyard::{OddsOptions, Pack, PlayOptions};
//!
//! let pack = Pack::load("duel")?;
//! let duel = pack.battle(None, &["Warrior", "Wizard"])?;
//!
//! let odds = duel.odds(&OddsOptions::default())?;
//! assert!((odds.outcomes.loss - 0.999392084169).abs() < 1e-9);
//!
//! let played = duel.play(&PlayOptions::seeded(7))?;
//! assert!(played.events[0].text.starts_with("Warrior"));
//! # Ok::<(), tiltyard::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | load rules from a folder or from memory, and change their numbers | [`Pack`] |
//! | run them each frame with the game's own values and dice | [`Function`], [`Value`] |
//! | get the odds of one battle, or the distribution of an expression | [`Call`], [`OddsOptions`] |
//! | have a battle wait for its players, and let the computer play one side | [`Battle`], [`Players`] |
//! | record a battle and check it later | [`Replay`] |
//!
//! # Features
//!
//! All are on by default, and none changes any result. Without them the crate needs no Cranelift and starts no thread.
//!
//! - `compiler` can simulate with machine code, once [`allow_machine_code`] has asked for it.
//! - `memory` cuts the solver's budget to the memory that the system can spare.
//! - `threads` simulates on all cores.
#![warn(missing_docs)]

mod analysis;
mod battle;
mod call;
mod cast;
mod cluster;
mod decision;
mod dice;
mod distribution;
mod error;
mod events;
mod files;
mod find;
mod function;
mod memory;
mod odds;
mod pack;
mod play;
mod players;
mod replay;
mod reproduce;
mod runner;
mod simulation;
mod stored;
#[doc(hidden)]
pub mod tools;
mod value;
mod write;

pub use analysis::{Effort, Mean, Method, OddsOptions};
pub use battle::{Advice, Battle, Side, Waiting, Worth};
pub use call::Call;
pub use dice::{Answer, Dice, PlayOptions};
pub use distribution::{Distribution, Possibility};
pub use error::{Error, ErrorKind, Place};
pub use events::Event;
pub use function::Function;
pub use odds::{Odds, Outcomes, TrackOdds};
pub use pack::{BattleInfo, Pack};
pub use play::{Outcome, Played};
pub use players::{PlayedBy, Players};
pub use replay::{Difference, Replay, Verdict};
pub use value::Value;

/// Lets long simulations and searches run as machine code, which is several times as fast and changes no result.
///
/// It holds for the whole process, and starts as `false`. Machine code needs executable memory, which consoles and iOS
/// refuse, and for which macOS's hardened runtime is reported to kill a program. It also needs the feature `compiler`.
pub fn allow_machine_code(is_allowed: bool) {
    tiltyard_engine::allow_machine_code(is_allowed);
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Guide;
