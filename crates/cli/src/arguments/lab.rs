//! The command line of the balance lab, and its help.

use std::path::PathBuf;

use clap::Args;

use super::{Analysis, Battle, Common, file_of_kind, positive, svg};
use crate::files::Kind;

/// Is the pack well formed, and do its claims hold?
#[derive(Args)]
#[command(after_help = "\
Each claim holds, fails or is undecided. The exit status is 1 if any fails.

Examples:
  tiltyard check duel
  tiltyard check duel --set rules=example --junit claims.xml")]
pub struct Check {
    /// A .tilt file, a folder of them, or a built-in pack
    pub pack: PathBuf,
    /// Run only the claims that have these words in their text
    #[arg(long = "claim", value_name = "WORDS")]
    pub claims: Vec<String>,
    /// Count an undecided claim as a failure
    #[arg(long)]
    pub strict: bool,
    /// Write the verdicts to this .xml file, for a CI server
    #[arg(long, value_name = "FILE", value_parser = |text: &str| file_of_kind(text, Kind::Junit, &["xml"]))]
    pub junit: Option<PathBuf>,
    #[command(flatten)]
    pub how: How,
}

/// Who beats whom?
#[derive(Args)]
#[command(after_help = "\
By default every row of a table meets every other in the pack's first battle.

Examples:
  tiltyard matrix duel
  tiltyard matrix duel --rows Archer,Rogue --metric rounds
  tiltyard matrix duel --both-seats --plot matchups.svg")]
pub struct Matrix {
    /// A .tilt file, a folder of them, or a built-in pack
    pub pack: PathBuf,
    #[command(flatten)]
    pub seats: Seats,
    /// Give the mean of going first and going second
    #[arg(long, conflicts_with = "metric")]
    pub both_seats: bool,
    /// Draw a heat map in this .svg file
    #[arg(long, value_name = "FILE", value_parser = svg)]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub how: How,
}

const VARY: &str = "\
--vary takes a param, a cell, a column or a chart's cell, and its values:
  Warrior.atk=10..40        every whole number; floats take 20 steps, or any value in `tune`
  Warrior.hp=50..200:10     in steps of 10
  rules=stated,example      a list
  fighters.hp*=80%..120%    times what it is now; += adds
  Warrior.atk               from half of it to twice it
  Knight.weapon=gear        a table's rows, or any list that Tilt works out
";

const VARY_ARGUMENTS: &str = "\
  level=1..30               one of the battle's arguments, which may then be left out
  'team=combinations(heroes, 4)'
";

/// What does this number do?
#[derive(Args)]
#[command(after_help = format!("{VARY}  {VARY_ARGUMENTS}
Examples:
  tiltyard sweep duel Warrior Wizard --vary Warrior.atk=10..40
  tiltyard sweep duel Warrior --vary Warrior.atk=10..40:10 --by fighters
  tiltyard sweep duel Warrior Wizard --vary Warrior.atk=10..40:5 --vary Wizard.hp=40..120:20 --plot sweep.svg
  tiltyard sweep duel Rogue --vary Rogue.evasion=0..800:100 --metric score"))]
pub struct Sweep {
    /// A .tilt file, a folder of them, or a built-in pack
    pub pack: PathBuf,
    /// What to vary; give it twice for a grid
    #[arg(long, value_name = "NAME=VALUES", required = true)]
    pub vary: Vec<tiltyard_lab::Vary>,
    /// Draw a line for each row of this table, as the battle's argument; or for each of NAME=VALUES
    #[arg(long, value_name = "TABLE")]
    pub by: Option<String>,
    #[command(flatten)]
    pub seats: Seats,
    /// Draw it in this .svg file
    #[arg(long, value_name = "FILE", value_parser = svg)]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub how: How,
}

/// Which settings or line-ups are the best?
#[derive(Args)]
#[command(after_help = format!("{VARY}  {VARY_ARGUMENTS}
It races every candidate if it can, and otherwise searches. The winners are measured again on fresh dice.

Examples:
  tiltyard best duel --vary a=fighters --top 3
  tiltyard best duel Warrior Wizard --vary Warrior.atk=20..35 --vary Warrior.def=0..15 --where 'Warrior.atk + Warrior.def <= 35'"))]
pub struct Best {
    /// A .tilt file, a folder of them, or a built-in pack
    pub pack: PathBuf,
    /// What to choose; give as many as you like
    #[arg(long, value_name = "NAME=VALUES", required = true)]
    pub vary: Vec<tiltyard_lab::Vary>,
    /// Allow only the candidates of which this is true, such as a budget of points
    #[arg(long = "where", value_name = "CONDITION")]
    pub conditions: Vec<String>,
    /// How many to show
    #[arg(long, value_name = "N", value_parser = positive, default_value_t = tiltyard_lab::Quest::USUAL_TOP as u64)]
    pub top: u64,
    /// Look for the lowest of the metric, and not the highest
    #[arg(long)]
    pub lowest: bool,
    /// Try up to this many candidates, however long that takes [default: about a minute's work]
    #[arg(long, value_name = "N", value_parser = positive)]
    pub tries: Option<u64>,
    #[command(flatten)]
    pub seats: Seats,
    /// Draw them in this .svg file
    #[arg(long, value_name = "FILE", value_parser = svg)]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub how: How,
}

/// What is one point of each stat worth, or each skill or card?
#[derive(Args)]
#[command(after_help = "\
The stats are those of the first ARG. With no opponent, it meets the whole roster.

Examples:
  tiltyard weights duel Archer Rogue
  tiltyard weights duel Archer --step evasion=50 --plot weights.svg
  tiltyard weights duel Archer Rogue --stat dodge_scale --metric rounds
  tiltyard weights examples/party Classic Crypt 8 --without skills --players rated --simulate 200")]
pub struct Weights {
    /// A .tilt file, a folder of them, or a built-in pack
    pub pack: PathBuf,
    #[command(flatten)]
    pub seats: Seats,
    /// Weigh only these: stats of the first ARG, params or cells
    #[arg(long = "stat", value_name = "NAME")]
    pub stats: Vec<String>,
    /// The size of a stat's step [default: 1, or for a float its second digit]
    #[arg(long = "step", value_name = "NAME=SIZE")]
    pub steps: Vec<String>,
    /// Weigh this table's rows instead: take each out of the first ARG's lists that hold it
    #[arg(long, value_name = "TABLE", group = "table", conflicts_with_all = ["stats", "steps"])]
    pub without: Option<String>,
    /// The same, but put each into each of those lists in turn
    #[arg(long, value_name = "TABLE", group = "table", conflicts_with_all = ["stats", "steps"])]
    pub adding: Option<String>,
    /// Change these lists, and not the first ARG's: params, cells or columns
    #[arg(long = "in", value_name = "NAME", requires = "table")]
    pub lists: Vec<String>,
    /// Draw them in this .svg file
    #[arg(long, value_name = "FILE", value_parser = svg)]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub how: How,
}

/// How much does skill matter, and is each option worth taking?
#[derive(Args)]
#[command(after_help = "\
Each side that chooses plays its best, against the other side's player in --players.

Examples:
  tiltyard choices examples/ogre
  tiltyard choices examples/pig 50 --side first --players rated
  tiltyard choices examples/pig 100 --picture 'banked[first],points' --at 'banked[second]=50' --plot pig.svg")]
pub struct Choices {
    #[command(flatten)]
    pub battle: Battle,
    /// Look at only this side
    #[arg(long, value_name = "SIDE", value_parser = ["first", "second"])]
    pub side: Option<String>,
    /// The two numbers to draw the best option over [default: the two that say most]
    #[arg(long, value_name = "ACROSS,UP", value_delimiter = ',')]
    pub picture: Vec<String>,
    /// Draw only the positions at which a variable has this value
    #[arg(long, value_name = "NAME=VALUE")]
    pub at: Vec<String>,
    /// Draw the curve of skill and the pictures in this .svg file
    #[arg(long, value_name = "FILE", value_parser = svg)]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub how: How,
}

/// What is the smallest change that makes the claims hold, or meets a target?
#[derive(Args)]
#[command(after_help = format!("{VARY}
Each cell of a column moves on its own. The exit status is 1 if no answer is found.

Examples:
  tiltyard tune duel --vary Warrior.atk=10..40
  tiltyard tune duel Archer Rogue --vary Archer.evasion=0..900 --target win=70%
  tiltyard tune duel --vary fighters.hp=50..150 --vary fighters.evasion=0..600:10 --claim mirror"))]
pub struct Tune {
    /// A .tilt file, a folder of them, or a built-in pack
    pub pack: PathBuf,
    /// What may change; give as many as you like
    #[arg(long, value_name = "NAME=VALUES", required = true)]
    pub vary: Vec<tiltyard_lab::Vary>,
    /// Tune for this, and not for the claims: win=70%, rounds=8..10, 'deaths<=1'
    #[arg(long = "target", value_name = "METRIC=VALUE")]
    pub targets: Vec<String>,
    /// The arguments of the targets' battle. It is the mean over a table's rows for each that is left out or is `_`
    #[arg(value_name = "ARG")]
    pub arguments: Vec<String>,
    /// The targets' battle [default: the pack's first]
    #[arg(long, value_name = "NAME")]
    pub battle: Option<String>,
    /// Tune only for the claims that have these words in their text
    #[arg(long = "claim", value_name = "WORDS")]
    pub claims: Vec<String>,
    /// Give up after about this many settings [default: 20000, or some minutes' work]
    #[arg(long, value_name = "N", value_parser = positive)]
    pub tries: Option<u64>,
    /// Put the answer into the pack's files
    #[arg(long)]
    pub write: bool,
    #[command(flatten)]
    pub how: How,
}

/// What does this patch do to the balance?
#[derive(Args)]
#[command(after_help = "\
It plays the matchups that the patch can reach, in every battle and every table.
--set changes NEW alone, so a patch can be tried before it is made.

Examples:
  tiltyard diff duel duel --set Warrior.atk=27
  tiltyard diff duel duel --set rules=example --metric rounds")]
pub struct Diff {
    /// The pack as it was
    pub old: PathBuf,
    /// The pack as it is
    pub new: PathBuf,
    #[command(flatten)]
    pub seats: Seats,
    #[command(flatten)]
    pub how: How,
}

/// The claims, matchups, rankings, fight lengths and weights, as one HTML file.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tiltyard report duel
  tiltyard report duel --set Warrior.atk=27 --out buffed.html")]
pub struct Report {
    /// A .tilt file, a folder of them, or a built-in pack
    pub pack: PathBuf,
    #[command(flatten)]
    pub seats: Seats,
    /// The file to write [default: the pack's name and -report.html]
    #[arg(long, short, value_name = "FILE", value_parser = |text: &str| file_of_kind(text, Kind::Report, &["html", "htm"]))]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub analysis: Analysis,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args, Clone)]
pub struct Seats {
    /// The battle's arguments. A table's rows take the place of each that is left out or is `_`
    #[arg(value_name = "ARG")]
    pub arguments: Vec<String>,
    /// Which battle [default: the pack's first; for sweep, weights and diff, each that the change can reach]
    #[arg(long, value_name = "NAME")]
    pub battle: Option<String>,
    /// Who takes the first `_`: a table, or rows or expressions with commas between them
    #[arg(long, value_name = "LIST")]
    pub rows: Vec<String>,
    /// Who takes the second
    #[arg(long, value_name = "LIST")]
    pub columns: Vec<String>,
    /// What to measure: win, loss, draw, score, a track, or any number that a claim could use [default: win]
    #[arg(long, value_name = "EXPRESSION")]
    pub metric: Option<String>,
}

#[derive(Args)]
pub struct How {
    #[command(flatten)]
    pub analysis: Analysis,
    #[command(flatten)]
    pub common: Common,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
}
