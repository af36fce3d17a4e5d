//! The balance lab: claims, matchups, sweeps, the best build, weights, a tuner, patch reports and their charts.
//!
//! Every number that it gives is a [`Figure`], which knows whether it is exact or simulated, and how sure it is.
//!
//! This crate is internal to Tiltyard and may change in any release.

mod best;
pub mod bins;
pub mod chart;
pub mod choices;
mod claims;
mod cluster;
mod coverage;
mod diff;
pub mod digits;
mod equilibrium;
mod error;
pub mod export;
mod family;
mod figure;
mod findings;
mod judge;
mod lab;
mod linear;
mod lineup;
mod matrix;
pub mod means;
mod notes;
mod parts;
mod players;
mod ranking;
mod reach;
mod reading;
mod report;
mod rivalry;
mod seating;
mod shown;
mod stats;
mod sureness;
pub mod sweep;
mod trials;
mod tune;
mod vary;
mod weights;
mod worth;

pub use best::{Best, Candidate, Quest};
pub use claims::{Checked, Measurement, Miss};
pub use cluster::{Delivery, Order, Workshop};
pub use coverage::{Coverage, LeftOut, Omission, Played};
pub use diff::{Changed, Diff, DiffError, Moved, Shift};
pub use error::{Error, Result, Showing};
pub use figure::{Figure, Unit};
pub use findings::{Finding, FindingKind};
pub use judge::Verdict;
pub use lab::{Lab, Progress};
pub use lineup::{Bout, Lineup};
pub use matrix::{Equilibrium, Matrix, Standing};
pub use players::AllPlayers;
pub use ranking::ranking_table;
pub use reading::Chances;
pub use report::{Report, with_code};
pub use rivalry::Rivalry;
pub use stats::Stats;
pub use sureness::Sureness;
pub use tune::{BY_HAND, Change, Onlooker, Reached, Tuned, Tuning, files_with_settings, write_settings};
pub use vary::{DialValue, Vary, round_step};
pub use weights::{Next, Weight, Weights};
pub use worth::{Mark, Rows, Worth, Worths};

/// A designer's text with its control characters spelt out, so that a name in a sheet can neither steer a terminal nor
/// break an XML file.
pub fn printable(text: &str) -> String {
    let is_control = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.chars()
        .map(|letter| if is_control(letter) { letter.escape_debug().to_string() } else { letter.into() })
        .collect()
}

/// Writes named things as an object, in their order.
fn as_object<T: serde::Serialize, S: serde::Serializer>(
    named: &[(String, T)],
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(named.iter().map(|(name, thing)| (name, thing)))
}
