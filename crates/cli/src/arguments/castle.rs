//! The command line of Etheremon Castle, and its help.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use tiltyard_games::{Currency, Money};

use super::games::{Last, Replay, Rules, Season, id};
use super::whole;

/// Play Etheremon Castle.
#[derive(Args)]
#[command(after_help = "\
With no command, it shows how you stand.

Examples:
  tiltyard castle start --seed 1
  tiltyard castle join Ada
  tiltyard castle capture Mushmite
  tiltyard castle hills
  tiltyard castle build --bricks 6
  tiltyard castle wait 3
  tiltyard castle simulate --days 5 --players 10")]
pub struct Castle {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The world's file
    #[arg(long, value_name = "FILE", global = true, default_value = "castle.save")]
    pub save: PathBuf,
    /// Who is playing, if several people have joined
    #[arg(long = "as", value_name = "NAME", global = true)]
    pub player: Option<String>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a new world
    Start {
        #[command(flatten)]
        rules: Rules,
        /// How many computer trainers it has
        #[arg(long, value_name = "N", default_value_t = tiltyard_games::castle::USUAL_COMPUTERS)]
        computers: u16,
        /// The seed of all its dice [default: a new one]
        #[arg(long, value_name = "N", value_parser = whole)]
        seed: Option<u64>,
    },
    /// Join the world as a new trainer
    Join { name: String },
    /// List the species, and what each costs
    Species,
    /// Capture a monster
    Capture {
        species: String,
        #[command(flatten)]
        pay: Pay,
    },
    /// See your monsters, or another trainer's
    Monsters { trainer: Option<String> },
    /// Turn a monster into a new individual of its next form
    Transform {
        #[arg(value_parser = id)]
        monster: i64,
    },
    /// Offer a monster for money, for another monster, or as a gift
    Trade {
        #[arg(value_parser = id)]
        monster: i64,
        /// Such as 0.02ether or 3emon
        #[arg(long, value_name = "AMOUNT")]
        price: Option<Money>,
        /// The monster that you want for it
        #[arg(long = "for", value_name = "MONSTER", value_parser = id)]
        wanted: Option<i64>,
        /// The one trainer who may accept. A computer trainer answers at once
        #[arg(long, value_name = "NAME")]
        to: Option<String>,
    },
    /// List the monsters on offer
    Market,
    /// Accept the offer of a monster
    Accept {
        #[arg(value_parser = id)]
        monster: i64,
    },
    /// Take back the offer of a monster
    Withdraw {
        #[arg(value_parser = id)]
        monster: i64,
    },
    /// List the hills and their castles
    Hills,
    /// Build a castle [default: on the first free hill, with your strongest monsters]
    Build {
        hill: Option<i64>,
        /// None can be added later [default: as few as the rules allow]
        #[arg(long, value_name = "N")]
        bricks: Option<i64>,
        #[command(flatten)]
        pay: Pay,
        #[command(flatten)]
        team: Team,
    },
    /// See the exact odds of an attack; with no --team, find your best one
    #[command(visible_alias = "advise")]
    Odds {
        hill: i64,
        #[command(flatten)]
        team: Team,
    },
    /// Attack a castle [default: with your best team against it]
    Attack {
        hill: i64,
        #[command(flatten)]
        team: Team,
    },
    /// Take your castle down, with no refund
    TakeDown,
    /// Let days go by, in which the computer trainers play
    Wait {
        #[arg(default_value = "1")]
        days: u16,
    },
    /// Read what has happened to you on the others' turns
    News,
    /// Read your payments, and check the world's books
    Ledger {
        /// Everyone's
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        last: Last,
    },
    /// Rank the trainers by matches won
    Ranking,
    /// List your past battles
    Battles {
        /// Everyone's
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        last: Last,
    },
    /// Play a past battle again, and check it
    Replay(Replay),
    /// Let computer trainers play a season, and report on its economy
    Simulate {
        /// How many play
        #[arg(long, value_name = "N", default_value = "40")]
        players: u16,
        /// How many attacks each makes in a day
        #[arg(long, value_name = "N", default_value = "3")]
        attacks: u16,
        #[command(flatten)]
        season: Season,
    },
}

#[derive(Args)]
pub struct Pay {
    /// ether or emon
    #[arg(long = "pay", value_name = "CURRENCY", default_value = "ether")]
    pub currency: Currency,
}

#[derive(Args)]
pub struct Team {
    /// Three battlers in their order, such as 4,9,2
    #[arg(long = "team", value_name = "MONSTERS", value_parser = id, value_delimiter = ',')]
    pub battlers: Vec<i64>,
    /// Up to three supporters
    #[arg(long = "support", value_name = "MONSTERS", value_parser = id, value_delimiter = ',', requires = "battlers")]
    pub supporters: Vec<i64>,
}
