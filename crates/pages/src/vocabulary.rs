//! What the studio calls the things that a user gives it: the labels of its controls.

use tiltyard::tools::words::{Term, Vocabulary};

pub const LABELS: Vocabulary = Vocabulary { name: label, giving };

fn label(term: Term) -> &'static str {
    match term {
        Term::Setting => "trial change",
        Term::Battle => "Battle",
        Term::Metric => "Measure",
        Term::Condition => "Find one that is",
        Term::Vary => "Vary",
        Term::By => "A line for each of",
        Term::Where => "Only where",
        Term::Target => "Target",
        Term::Without | Term::Adding => "Weigh",
        Term::Lists => "In the lists",
        Term::Stat => "stat",
        Term::Step => "step",
        Term::Claim => "claim",
        Term::Rows => "rows",
        Term::Columns => "columns",
        Term::BothSeats => "Seats",
        Term::MaxSteps => "a million steps",
        Term::Players => "players",
        Term::Goal => "its goal",
        Term::Picture => "Picture of",
        Term::At => "Only where",
        Term::Write => "writing to the files",
    }
}

fn giving(term: Term, value: &str) -> String {
    format!("`{value}` as its {}", label(term))
}
