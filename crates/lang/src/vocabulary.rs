//! What a front end calls the things that a user gives it, so that each message can use that front end's words.

/// Something that a user can give, and that a message may have to name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Setting,
    Battle,
    Metric,
    /// What a battle that is sought must fit.
    Condition,
    Vary,
    /// What a sweep draws a line for each of.
    By,
    /// What the settings that are searched must fit.
    Where,
    Target,
    /// The table whose rows are taken out of lists, the one whose rows are put in, and those lists.
    Without,
    Adding,
    Lists,
    Stat,
    Step,
    Claim,
    Rows,
    Columns,
    BothSeats,
    MaxSteps,
    Players,
    Goal,
    /// The two numbers that a picture of best play is drawn over, and the values that it fixes.
    Picture,
    At,
    /// The wish to have an answer written into the files.
    Write,
}

#[derive(Clone, Copy, Debug)]
pub struct Vocabulary {
    /// As it stands in a sentence.
    pub name: fn(Term) -> &'static str,
    /// How to give it this value, as it stands in a sentence.
    pub giving: fn(Term, &str) -> String,
}

impl Vocabulary {
    pub fn name(&self, term: Term) -> &'static str {
        (self.name)(term)
    }

    pub fn giving(&self, term: Term, value: &str) -> String {
        (self.giving)(term, value)
    }
}

/// The words of the Rust interface.
impl Default for Vocabulary {
    fn default() -> Vocabulary {
        let name = |term| match term {
            Term::Setting => "setting",
            Term::Battle => "battle",
            Term::Metric => "metric",
            Term::Condition => "condition",
            Term::Vary => "range",
            Term::By => "table",
            Term::Where => "condition",
            Term::Target => "target",
            Term::Without => "taking rows out",
            Term::Adding => "adding rows",
            Term::Lists => "lists",
            Term::Stat => "stat",
            Term::Step => "step",
            Term::Claim => "claim",
            Term::Rows => "rows",
            Term::Columns => "columns",
            Term::BothSeats => "taking both seats",
            Term::MaxSteps => "`max_steps`",
            Term::Players => "`players`",
            Term::Goal => "a goal",
            Term::Picture => "picture",
            Term::At => "values",
            Term::Write => "writing",
        };
        Vocabulary { name, giving: |_, value| format!("`{value}`") }
    }
}
