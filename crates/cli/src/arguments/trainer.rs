//! The command line of Bunicorn, and its help.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::games::{Last, Replay, Rules, Season, id};
use super::whole;

/// Play Bunicorn.
#[derive(Args)]
#[command(after_help = "\
With no command, it shows how you stand.

Examples:
  tiltyard trainer start Ada --element fire
  tiltyard trainer enemies
  tiltyard trainer fight 2 --stamina 80
  tiltyard trainer wait 2h
  tiltyard trainer simulate --days 5 --players 4")]
pub struct Trainer {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The trainer's file
    #[arg(long, value_name = "FILE", global = true, default_value = "trainer.save")]
    pub save: PathBuf,
    /// The time in seconds since 1970, in place of the computer's clock
    #[arg(long, value_name = "SECONDS", global = true, value_parser = clap::value_parser!(i64).range(0..=tiltyard_games::trainer::LAST_SECOND))]
    pub now: Option<i64>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a new trainer, with a first bunicorn
    Start {
        #[arg(default_value = "Trainer")]
        name: String,
        /// fire, earth, air or water
        #[arg(long, default_value = "fire")]
        element: String,
        #[command(flatten)]
        rules: Rules,
        /// The seed of all its dice [default: a new one]
        #[arg(long, value_name = "N", value_parser = whole)]
        seed: Option<u64>,
    },
    /// Buy a new bunicorn
    Buy,
    /// See the four enemies, with the exact chance to beat each
    Enemies(Stakes),
    /// Fight an enemy [default: the one that can be expected to pay the most BUR]
    Fight {
        /// From 1 to 4
        enemy: Option<usize>,
        #[command(flatten)]
        stakes: Stakes,
    },
    /// Move the game's clock on [default: until there is stamina for a fight]
    Wait {
        /// Such as 90m, 2h or 1d
        #[arg(value_parser = seconds)]
        time: Option<i64>,
    },
    /// Read your payments, and check the books
    Ledger(Last),
    /// List your past fights
    Battles(Last),
    /// Play a past fight again, and check it
    Replay(Replay),
    /// Let computer trainers play a season, and report on its economy
    Simulate {
        /// How many play
        #[arg(long, value_name = "N", default_value = "12")]
        players: u16,
        /// How often each comes to play in a day
        #[arg(long, value_name = "N", default_value = "2")]
        visits: u16,
        #[command(flatten)]
        season: Season,
    },
}

#[derive(Args)]
pub struct Stakes {
    /// Which bunicorn [default: the one with the most stars]
    #[arg(long = "with", value_name = "BUNICORN", value_parser = id)]
    pub bunicorn: Option<i64>,
    /// 40, or up to 200 for as many times the XP and the BUR
    #[arg(long, value_name = "N")]
    pub stamina: Option<i64>,
}

fn seconds(text: &str) -> Result<i64, String> {
    let units = [("s", 1), ("m", 60), ("min", 60), ("h", 3600), ("d", 86_400)];
    let mut read = units
        .into_iter()
        .filter_map(|(unit, size)| Some(i64::from(text.strip_suffix(unit)?.trim().parse::<u32>().ok()?) * size));
    read.next().ok_or_else(|| "write a whole number of up to nine digits and s, m, h or d, such as 90m".into())
}
