//! The arguments that the games share.

use std::path::PathBuf;

use clap::Args;

use super::{svg, whole};

#[derive(Args)]
pub struct Rules {
    /// A changed copy of the game's pack [default: the built-in one]
    #[arg(long, value_name = "PACK")]
    pub pack: Option<PathBuf>,
    /// Change a param or a cell
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
}

#[derive(Args)]
pub struct Season {
    #[command(flatten)]
    pub rules: Rules,
    /// How many days it lasts
    #[arg(long, value_name = "N", default_value = "30")]
    pub days: u16,
    /// The same seed plays the same season
    #[arg(long, value_name = "N", value_parser = whole, default_value = "1")]
    pub seed: u64,
    /// Draw its charts in this .svg file
    #[arg(long, value_name = "FILE", value_parser = svg)]
    pub plot: Option<PathBuf>,
    /// Print each day as CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
}

#[derive(Args)]
pub struct Last {
    /// How many of the latest to show
    #[arg(long = "last", value_name = "N", default_value = "20")]
    pub count: u32,
}

#[derive(Args)]
pub struct Replay {
    /// The battle's number
    pub battle: u32,
    /// Also write it, with its rules, to a file that `tiltyard replay` can check
    #[arg(long, value_name = "FILE", value_parser = super::replay)]
    pub record: Option<PathBuf>,
}

/// The number of a monster or a bunicorn, with or without its `#`.
pub fn id(text: &str) -> Result<i64, String> {
    text.trim().trim_start_matches('#').parse().map_err(|_| "write its number, such as 12".into())
}
