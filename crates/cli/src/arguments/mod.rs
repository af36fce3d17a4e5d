//! The command line, and its help.

pub mod castle;
pub mod games;
mod lab;
pub mod trainer;
pub mod wild;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use tiltyard::Answer;

use crate::files::Kind;
pub use lab::{Best, Check, Choices, Diff, How, Matrix, Report, Seats, Sweep, Tune, Weights};

/// Write combat rules once, then play them, solve them for exact odds, and balance them.
#[derive(Parser)]
#[command(
    name = "tiltyard",
    version,
    after_help = "\
Examples:
  tiltyard odds duel Warrior Wizard
  tiltyard play duel Warrior Wizard --seed 7
  tiltyard matrix duel
  tiltyard eval '3d6 + 2'
  tiltyard new my-game --from duel"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    Play(Play),
    Replay(Replay),
    #[command(hide = true)]
    Routine(Routine),
    Odds(Odds),
    Eval(Eval),
    Check(Check),
    Matrix(Matrix),
    Sweep(Sweep),
    Best(Best),
    Weights(Weights),
    Choices(Choices),
    Tune(Tune),
    Diff(Diff),
    Report(Report),
    New(New),
    Format(Format),
    Lsp(Lsp),
    Serve(Serve),
    Castle(castle::Castle),
    Trainer(trainer::Trainer),
    Wild(wild::Wild),
}

/// Lay rules out in the usual way. Comments stay, and no meaning changes.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tiltyard format examples/party
  tiltyard format --check examples")]
pub struct Format {
    /// .tilt files, or folders, which are gone through with those inside them
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Change nothing, and end with status 1 if a file would change
    #[arg(long)]
    pub check: bool,
}

/// Serve an editor: errors as you type, help, completion, renaming and formatting.
#[derive(Args)]
#[command(
    after_help = "An editor starts this itself, and speaks the Language Server Protocol on its input and output."
)]
pub struct Lsp {
    /// Many editors add this. It is the only way in any case
    #[arg(long, hide = true)]
    pub stdio: bool,
}

/// Open the studio: balance a pack, and play the games, in a browser.
#[derive(Args)]
#[command(after_help = "\
It runs until you press Ctrl-C. The games' saves are in the folder that you start it from.

For example: `tiltyard serve duel`, or `tiltyard serve my-game --port 8000 --no-open`")]
pub struct Serve {
    /// A .tilt file, a folder of them, or a built-in pack
    pub pack: PathBuf,
    /// The port to listen on, or 0 for any [default: 7117, or the next that is free]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    pub no_open: bool,
    /// Start with this trial change
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    #[command(flatten)]
    pub who: Who,
}

/// What happens in one battle?
#[derive(Args)]
#[command(after_help = "\
Examples:
  tiltyard play duel Warrior Wizard --seed 7
  tiltyard play duel Warrior Wizard --until win
  tiltyard play duel Archer Rogue --until 'rounds > 6' --record long.json
  tiltyard play duel Warrior Wizard --dice 900,900,5,900,900,900,900,900
  tiltyard play examples/pig 50 --players human,search:1000")]
pub struct Play {
    #[command(flatten)]
    pub battle: Battle,
    /// The seed of the dice [default: a new one, which is printed]
    #[arg(long, value_name = "N", value_parser = whole)]
    pub seed: Option<u64>,
    /// Which of the seed's battles to play, or to start searching from
    #[arg(long, value_name = "K", value_parser = whole, default_value = "0")]
    pub number: u64,
    /// Find a battle that goes this way: win, loss, draw, unfinished (or stalemate), or a test of the tracks
    #[arg(long, value_name = "CONDITION")]
    pub until: Option<String>,
    /// Script the draws: a die's face, a chance's true or false, a pick's index. All must be used
    #[arg(long, value_name = "LIST", value_parser = script, conflicts_with_all = ["seed", "number", "until"])]
    pub dice: Option<Script>,
    /// Script the choices, as in strike,guard. All must be used, and they must be enough unless --players go on
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, conflicts_with = "until")]
    pub choices: Option<String>,
    #[command(flatten)]
    pub who: Who,
    /// Write the battle, with its rules, to a file that `replay` can check
    #[arg(long, value_name = "FILE", value_parser = replay)]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub limit: StepLimit,
    #[command(flatten)]
    pub common: Common,
}

/// Did this recorded battle really go this way?
#[derive(Args)]
#[command(after_help = "\
Examples:
  tiltyard play duel Warrior Wizard --record fight.json
  tiltyard replay fight.json")]
pub struct Replay {
    /// A file written by `play --record`
    pub file: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

/// Who wins, and how often?
#[derive(Args)]
#[command(after_help = "\
The odds are exact when that fits the budget, and otherwise simulated. The result says which, and why.

Examples:
  tiltyard odds duel Warrior Wizard
  tiltyard odds duel Warrior Wizard --set Warrior.atk=30 --detail rounds
  tiltyard odds duel Archer 'pick(fighters)'
  tiltyard odds duel Archer 'Rogue.with(hp: 80)' --simulate 100000")]
pub struct Odds {
    #[command(flatten)]
    pub battle: Battle,
    /// Show a track's whole distribution; of one with keys, name a key: 'dealt[Imp]'
    #[arg(long, value_name = "TRACK")]
    pub detail: Vec<String>,
    /// Draw the odds, and each --detail, in this .svg file
    #[arg(long, value_name = "FILE", value_parser = svg)]
    pub plot: Option<PathBuf>,
    /// Print the outcomes as CSV
    #[arg(long, conflicts_with_all = ["json", "detail"])]
    pub csv: bool,
    #[command(flatten)]
    pub analysis: Analysis,
    #[command(flatten)]
    pub common: Common,
}

/// What values can an expression take, and how likely is each?
#[derive(Args)]
#[command(
    override_usage = "tiltyard eval [OPTIONS] [PACK] <EXPRESSION>",
    after_help = "\
Examples:
  tiltyard eval '3d6 + 2'
  tiltyard eval 'max(1d20, 1d20) >= 15'
  tiltyard eval duel 'damage(Wizard, Warrior)'"
)]
pub struct Eval {
    /// The pack whose functions and tables it may use; with no pack, the expression
    #[arg(value_name = "PACK", required = true)]
    first: String,
    /// Any Tilt expression
    #[arg(value_name = "EXPRESSION")]
    second: Option<String>,
    /// Run it once, with these draws
    #[arg(long, value_name = "LIST", value_parser = script, conflicts_with_all = ["number", "exact", "simulate"])]
    pub dice: Option<Script>,
    /// Run it once, with these choices
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, conflicts_with_all = ["exact", "simulate", "csv"])]
    pub choices: Option<String>,
    /// Run it once, with the dice of the seed's battle K
    #[arg(long, value_name = "K", value_parser = whole, conflicts_with_all = ["exact", "simulate"])]
    pub number: Option<u64>,
    /// Print the distribution as CSV
    #[arg(long, conflicts_with_all = ["json", "dice", "number"])]
    pub csv: bool,
    #[command(flatten)]
    pub analysis: Analysis,
    #[command(flatten)]
    pub common: Common,
}

impl Eval {
    pub fn pack(&self) -> Option<&Path> {
        self.second.as_ref().map(|_| Path::new(&self.first))
    }

    pub fn expression(&self) -> &str {
        self.second.as_ref().unwrap_or(&self.first)
    }
}

/// Start a pack of your own, as a copy of another.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tiltyard new my-duel --from duel")]
pub struct New {
    /// The folder to make. If it is there already, it must be empty
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// The pack to copy
    #[arg(long, value_name = "PACK", default_value = "duel")]
    pub from: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Battle {
    /// A .tilt file, a folder of them, or a built-in pack
    pub pack: PathBuf,
    /// The battle's arguments, each a row's name or a Tilt expression
    #[arg(value_name = "ARG")]
    pub arguments: Vec<String>,
    /// Which battle [default: the pack's first]
    #[arg(long = "battle", value_name = "NAME")]
    pub name: Option<String>,
}

/// Print the routine that the engine makes of a battle
#[derive(Args)]
pub struct Routine {
    #[command(flatten)]
    pub battle: Battle,
    /// The one that is solved, and not the one that is played
    #[arg(long)]
    pub solve: bool,
    /// As it is before it is optimised
    #[arg(long)]
    pub unoptimised: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Analysis {
    /// Try far harder for an exact answer: tens of millions of states
    #[arg(long, conflicts_with = "simulate")]
    pub exact: bool,
    /// Simulate this many battles instead of solving
    #[arg(long, value_name = "N", value_parser = positive)]
    pub simulate: Option<u64>,
    /// The seed of a simulation
    #[arg(long, value_name = "N", value_parser = whole, default_value = "1")]
    pub seed: u64,
    /// How many threads to use; the result is the same [default: one on each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[command(flatten)]
    pub who: Who,
    #[command(flatten)]
    pub limit: StepLimit,
}

#[derive(Args)]
pub struct Who {
    /// Who chooses for each side, or for both: best, random, sloppy:20%, rated, search:1000, or in `play` human [default: best]
    #[arg(long, value_name = "A,B")]
    pub players: Option<String>,
    /// The first side plays for the highest mean of this track, or with a - before it the lowest [default: to win]
    #[arg(long, value_name = "TRACK", allow_hyphen_values = true)]
    pub goal: Option<String>,
}

#[derive(Args)]
pub struct StepLimit {
    /// A battle played past this many loop iterations and calls is unfinished
    #[arg(long, value_name = "N", value_parser = positive, default_value = "1000000")]
    pub max_steps: u64,
}

#[derive(Args)]
pub struct Common {
    /// Change a param, a cell or a column for this run, as in crit_chance=10% or Warrior.atk=30
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone)]
pub struct Script(pub Vec<Answer>);

/// An argument such as `-7 // 2` gets a blank before it, so that it is not taken for flags.
pub fn unflagged(word: OsString) -> OsString {
    match word.to_str().and_then(|text| text.strip_prefix('-')) {
        Some(rest) if !rest.starts_with('-') && !rest.chars().all(char::is_alphabetic) => format!(" -{rest}").into(),
        _ => word,
    }
}

fn script(text: &str) -> Result<Script, String> {
    let answers = text.split(',').map(str::trim).filter(|_| !text.trim().is_empty());
    let answers =
        answers.map(|answer| answer.parse().map_err(|()| format!("`{answer}` is not a number, `true` or `false`")));
    answers.collect::<Result<_, _>>().map(Script)
}

fn svg(text: &str) -> Result<PathBuf, String> {
    file_of_kind(text, Kind::Chart, &["svg"])
}

fn replay(text: &str) -> Result<PathBuf, String> {
    Kind::Replay.admit(Path::new(text)).map(|()| text.into())
}

/// A file's name must say what is written to it. Whatever stands in its way is found now, before any work is done.
fn file_of_kind(text: &str, kind: Kind, endings: &[&str]) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    if !path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending))) {
        return Err(format!("the file's name must end in .{}", endings[0]));
    }
    kind.admit(&path).map(|()| path)
}

fn whole(text: &str) -> Result<u64, String> {
    text.replace('_', "").parse().map_err(|_| format!("write a whole number from 0 to {}", u64::MAX))
}

fn positive(text: &str) -> Result<u64, String> {
    whole(text)
        .ok()
        .filter(|number| *number > 0)
        .ok_or_else(|| "write a whole number above 0, such as 100000 or 100_000".into())
}
