//! Write combat rules once, then play them with a log, solve them for exact odds, or simulate them.
//!
//! ```
//! use tiltyard::{Dice, OddsOptions, Pack, PlayOptions};
//!
//! let pack = Pack::load("duel")?;
//! let duel = pack.battle(None, &["Warrior", "Wizard"])?;
//!
//! let odds = duel.odds(&OddsOptions::default())?;
//! assert!((odds.outcomes.loss - 0.999392084169).abs() < 1e-9);
//!
//! let played = duel.play(&PlayOptions::new(Dice::Seeded { seed: 7, number: 0 }))?;
//! assert!(played.events[0].text.starts_with("Warrior"));
//! # Ok::<(), tiltyard::Error>(())
//! ```
#![warn(missing_docs)]

mod analysis;
mod call;
mod distribution;
mod error;
mod files;
mod function;
#[doc(hidden)]
pub mod internal;
mod odds;
mod pack;
mod play;
mod replay;
mod value;

pub use analysis::{Effort, Mean, Method, OddsOptions};
pub use call::Call;
pub use distribution::{Distribution, Possibility};
pub use error::Error;
pub use function::Function;
pub use odds::{Odds, Outcomes, TrackOdds};
pub use pack::{BattleInfo, Pack};
pub use play::{Answer, Dice, Event, Outcome, PlayOptions, Played};
pub use replay::{Difference, Replay};
pub use value::Value;
