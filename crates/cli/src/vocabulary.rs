//! What the command line calls the things that a user gives it.

use std::path::Path;

use tiltyard::tools::PackTools;
use tiltyard::tools::words::{Term, Vocabulary};
use tiltyard::{Error, Pack};

pub const FLAGS: Vocabulary = Vocabulary { name: flag, giving: |term, value| format!("`{} {value}`", flag(term)) };

fn flag(term: Term) -> &'static str {
    match term {
        Term::Setting => "--set",
        Term::Battle => "--battle",
        Term::Metric => "--metric",
        Term::Condition => "--until",
        Term::Vary => "--vary",
        Term::By => "--by",
        Term::Where => "--where",
        Term::Target => "--target",
        Term::Without => "--without",
        Term::Adding => "--adding",
        Term::Lists => "--in",
        Term::Stat => "--stat",
        Term::Step => "--step",
        Term::Claim => "--claim",
        Term::Rows => "--rows",
        Term::Columns => "--columns",
        Term::BothSeats => "--both-seats",
        Term::MaxSteps => "--max-steps",
        Term::Players => "--players",
        Term::Goal => "--goal",
        Term::Picture => "--picture",
        Term::At => "--at",
        Term::Write => "--write",
    }
}

/// A pack whose messages name the flags.
pub fn load(path: &Path) -> Result<Pack, Error> {
    Ok(Pack::load(path)?.worded(FLAGS))
}
