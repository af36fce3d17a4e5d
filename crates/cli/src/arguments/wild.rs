//! The command line of Wild, and its help.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::games::Rules;
use super::{svg, whole};

/// Run Wild, the animal survival world.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tiltyard wild run --days 1 --seed 7
  tiltyard wild run --days 1 --seeds 2 --set lion.count=12 --plot wild.svg
  tiltyard wild run --days 0.5 --save wild.save
  tiltyard wild run --days 0.5 --resume wild.save --save wild.save")]
pub struct Wild {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run it without a screen, and say whether it is balanced
    Run(Run),
}

#[derive(Args)]
pub struct Run {
    /// How many days to run; each is an hour of play
    #[arg(long, value_name = "N", value_parser = days, default_value = "10")]
    pub days: f64,
    /// The same seed gives the same run
    #[arg(long, value_name = "N", value_parser = whole, default_value = "1")]
    pub seed: u64,
    /// Run so many seeds, from --seed on, and report on them together
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..), conflicts_with_all = ["save", "resume", "player"])]
    pub seeds: u16,
    #[command(flatten)]
    pub rules: Rules,
    /// Put the player in a newborn of this species
    #[arg(long, value_name = "SPECIES")]
    pub player: Option<String>,
    /// What the player presses: a JSON object to a line, as in {"second": 2, "move": [1, 0], "run": true}
    #[arg(long, value_name = "FILE")]
    pub inputs: Option<PathBuf>,
    /// Go on from this save
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "pack", "set"])]
    pub resume: Option<PathBuf>,
    /// Save the world here when the run ends
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Draw the charts in this .svg file
    #[arg(long, value_name = "FILE", value_parser = svg)]
    pub plot: Option<PathBuf>,
    /// Print every figure as CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

fn days(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|days| (0.0..=10_000.0).contains(days))
        .ok_or_else(|| "write a number from 0 to 10000, such as 10 or 0.5".into())
}
