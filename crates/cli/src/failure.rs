//! Why a command ends with status 2.

use std::fmt::Display;

use tiltyard::{Dice, PlayOptions};
use tiltyard_lang::{Diagnostic, Report, Sources};

pub struct Failure {
    pub text: String,
}

impl Failure {
    pub fn new(title: impl Into<String>, advice: impl Display) -> Failure {
        Failure {
            text: Report::new(&Sources::default(), vec![Diagnostic::error(title).note(advice.to_string())])
                .render(true),
        }
    }

    /// The error, and if the rules met it while they ran, the command that plays it: `words` and then its dice.
    pub fn with_command(error: tiltyard::Error, words: &[String]) -> Failure {
        match error.reproduction() {
            Some(options) => {
                Failure { text: format!("{}\n\nThis plays it:\n  {}", error.render(true), command(words, options)) }
            }
            None => error.into(),
        }
    }
}

impl From<tiltyard::Error> for Failure {
    fn from(error: tiltyard::Error) -> Failure {
        Failure { text: error.render(true) }
    }
}

/// A command line that a shell will read back as these words, with these dice.
pub fn command(words: &[String], options: &PlayOptions) -> String {
    let mut flags = match &options.dice {
        Dice::Scripted(answers) if answers.is_empty() => " --dice ''".into(),
        Dice::Scripted(answers) => {
            format!(" --dice {}", answers.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
        }
        Dice::Seeded { seed, number } => format!(" --seed {seed} --number {number}"),
        _ => String::new(),
    };
    if options.max_steps != PlayOptions::new(Dice::Scripted(Vec::new())).max_steps {
        flags += &format!(" --max-steps {}", options.max_steps);
    }
    format!("tiltyard {}{flags}", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" "))
}

pub fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || "_-./=%".contains(letter));
    if is_plain { word.into() } else { shlex::try_quote(word).map_or_else(|_| word.into(), Into::into) }
}
