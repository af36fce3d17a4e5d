//! Why a command ends with status 2.

use std::fmt::Display;

use std::path::Path;

use tiltyard::tools::model::Wording;
use tiltyard::tools::words;
use tiltyard::{Dice, PlayOptions, Players};
use tiltyard_lab::choices::Choices;
use tiltyard_lab::{Checked, Finding, Showing, printable};

pub struct Failure {
    pub text: String,
}

impl Failure {
    pub fn new(title: impl Into<String>, advice: impl Display) -> Failure {
        words::error(title, advice.to_string()).into()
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

/// Words the lab's battles as commands, for the pack at one path.
#[derive(Clone, Copy)]
pub struct Commands<'c>(pub &'c Path);

impl Commands<'_> {
    fn words(self, showing: &Showing) -> Vec<String> {
        let pack = self.0.display().to_string();
        let mut words = match &showing.wording {
            Wording::Battle { name, arguments } => {
                let named = name.iter().flat_map(|name| ["--battle".into(), name.clone()]);
                ["play".into(), pack].into_iter().chain(arguments.iter().cloned()).chain(named).collect()
            }
            Wording::Expression(text) => vec!["eval".into(), pack, text.clone()],
        };
        words.extend(showing.settings.iter().flat_map(|setting| ["--set".into(), setting.clone()]));
        words
    }

    fn command(self, showing: &Showing) -> String {
        let mut words = self.words(showing);
        if let Some(dice) = &showing.dice {
            return command(&words, dice);
        }
        words.extend(showing.players.iter().filter(|players| **players != Players::default()).flat_map(players_words));
        if matches!(showing.wording, Wording::Battle { .. }) {
            words.extend(
                showing.until.iter().flat_map(|outcome| ["--until", outcome]).chain(["--seed", "1"]).map(String::from),
            );
        }
        line(&words)
    }

    pub fn failure(self, error: tiltyard_lab::Error) -> Failure {
        match &error.showing {
            Some(showing) => Failure::with_command(*error.cause, &self.words(showing)),
            None => Failure::from(*error.cause),
        }
    }

    pub fn fill_in_mistakes(self, choices: &mut Choices) {
        choices
            .mistakes
            .iter_mut()
            .for_each(|it| it.command = it.showing.as_ref().map(|showing| self.command(showing)));
    }

    pub fn fill_in(self, claims: &mut [Checked], findings: &mut [Finding]) {
        let misses = claims.iter_mut().flat_map(|claim| &mut claim.misses).map(|it| (&it.showing, &mut it.command));
        for (showing, command) in misses.chain(findings.iter_mut().map(|it| (&it.showing, &mut it.command))) {
            *command = showing.as_ref().map(|showing| self.command(showing));
        }
    }
}

impl From<tiltyard_games::Error> for Failure {
    fn from(error: tiltyard_games::Error) -> Failure {
        use tiltyard_games::Error::*;
        match error {
            Refused { title, advice } | Save { title, advice } => Failure::new(printable(&title), printable(&advice)),
            Rules(error) => Failure::from(*error),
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
    if !options.choices.is_empty() {
        flags += &format!(" --choices={}", quoted(&tiltyard::tools::live::joined_options(&options.choices)));
    }
    // With no players named, a script would have to be whole.
    let named = options.players.iter().filter(|players| **players != Players::default() || !options.choices.is_empty());
    line(&words.iter().cloned().chain(named.flat_map(players_words)).collect::<Vec<_>>()) + &flags
}

fn players_words(players: &Players) -> impl Iterator<Item = String> {
    ["--players".into(), players.to_string()].into_iter().chain(players.goal().map(|goal| format!("--goal={goal}")))
}

fn line(words: &[String]) -> String {
    format!("tiltyard {}", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" "))
}

pub fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || "_-./=%".contains(letter));
    if is_plain { word.into() } else { shlex::try_quote(word).map_or_else(|_| word.into(), Into::into) }
}
