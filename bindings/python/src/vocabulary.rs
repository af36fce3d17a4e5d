//! What the Python package calls the things that a user gives it: its keywords.

use tiltyard::tools::words::{Term, Vocabulary};

pub const KEYWORDS: Vocabulary =
    Vocabulary { name: keyword, giving: |term, value| format!("`{}={value:?}`", keyword(term).trim_matches('`')) };

fn keyword(term: Term) -> &'static str {
    match term {
        Term::Setting => "`with_settings`",
        Term::Battle => "`battle`",
        Term::Metric => "`metric`",
        Term::Condition => "`until`",
        Term::Vary => "`vary`",
        Term::By => "`by`",
        Term::Where => "`where`",
        Term::Target => "`target`",
        Term::Without => "`without`",
        Term::Adding => "`adding`",
        Term::Lists => "`lists`",
        Term::Stat => "`stats`",
        Term::Step => "`steps`",
        Term::Claim => "`claims`",
        Term::Rows => "`rows`",
        Term::Columns => "`columns`",
        Term::BothSeats => "`both_seats`",
        Term::MaxSteps => "`max_steps`",
        Term::Players => "`players`",
        Term::Goal => "`goal`",
        Term::Picture => "`picture`",
        Term::At => "`at`",
        Term::Write => "`write`",
    }
}
