//! The dice of a live battle, which can be copied and wound back.

use std::sync::{Arc, Mutex, PoisonError};

use tiltyard_engine::dice::{Hosted, Script, Stream};
use tiltyard_lang::draws::DiceSource;

use crate::dice::blamed;
use crate::{Answer, Dice, Error, PlayOptions, Value};

pub type Roll = Arc<Mutex<dyn FnMut(i64, i64) -> i64 + Send>>;

#[derive(Clone)]
pub struct BattleDice {
    /// Those of the stream, or else for the computer's players alone.
    pub seed: u64,
    pub number: u64,
    pub source: Source,
}

#[derive(Clone)]
pub enum Source {
    Stream(Stream),
    /// A script, or with `roll` all that the host's dice have given.
    Listed {
        answers: Vec<Answer>,
        used: usize,
        roll: Option<Roll>,
    },
}

/// An error, and whether the dice were at fault and not the rules.
pub type Failure = (Error, bool);

impl BattleDice {
    pub fn of(options: &PlayOptions) -> BattleDice {
        let (seed, number) = options.seed();
        let source = match &options.dice {
            Dice::Seeded { .. } => Source::Stream(Stream::new(seed, number)),
            Dice::Scripted(answers) => Source::Listed { answers: answers.clone(), used: 0, roll: None },
        };
        BattleDice { seed, number, source }
    }

    /// As it is at the start.
    pub fn stream(&self) -> Stream {
        Stream::new(self.seed, self.number)
    }

    pub fn throw<T>(&mut self, play: impl FnOnce(&mut dyn DiceSource) -> Result<T, Error>) -> Result<T, Failure> {
        let (played, is_the_dice) = match &mut self.source {
            Source::Stream(stream) => (play(stream), false),
            Source::Listed { answers, used, roll: None } => {
                let mut script = Script::after(answers, *used);
                let played = play(&mut script);
                *used = answers.len() - script.unused().len();
                (played, script.has_refused)
            }
            Source::Listed { answers, used, roll: Some(roll) } => {
                let mut roll = |low, high| roll.lock().unwrap_or_else(PoisonError::into_inner)(low, high);
                let mut hosted = Hosted::new(&mut roll);
                let played = play(&mut hosted);
                let Some(script) = hosted.script else {
                    let title = "the host's dice were rolled over a million times between two choices";
                    return Err((Error::plain(title, "a live battle keeps every roll; give it a seed instead"), true));
                };
                answers.extend(script);
                *used = answers.len();
                (played, hosted.has_refused)
            }
        };
        played.map_err(|error| (error, is_the_dice))
    }

    /// Dice that give again what these have given, and ask no host.
    pub fn rewound(&self) -> BattleDice {
        let source = match &self.source {
            Source::Stream(_) => Source::Stream(self.stream()),
            Source::Listed { answers, .. } => Source::Listed { answers: answers.clone(), used: 0, roll: None },
        };
        BattleDice { source, ..*self }
    }

    /// Dice that were [`BattleDice::rewound`], with the host's roll again for whatever comes next.
    pub fn carried_on_from(mut self, before: &BattleDice) -> BattleDice {
        if let Source::Listed { roll: Some(roll), .. } = &before.source {
            self.hand_to(roll.clone());
        }
        self
    }

    pub fn hand_to(&mut self, host: Roll) {
        if let Source::Listed { answers, used, roll } = &mut self.source {
            answers.truncate(*used);
            *roll = Some(host);
        }
    }

    /// Those that play the battle up to where it stands.
    pub fn so_far(&self) -> Dice {
        match &self.source {
            Source::Stream(_) => Dice::Seeded { seed: self.seed, number: self.number },
            Source::Listed { answers, used, .. } => Dice::Scripted(answers[..*used].into()),
        }
    }

    /// Adds to an error the way to meet it again.
    pub fn blamed(&self, (error, is_the_dice): Failure, choices: Vec<String>, max_steps: u64) -> Error {
        let choices = choices.into_iter().map(Value::Text).collect();
        let again = PlayOptions { choices, max_steps, ..PlayOptions::new(self.so_far()) };
        blamed(error, Some(again).filter(|_| !is_the_dice), is_the_dice)
    }
}
