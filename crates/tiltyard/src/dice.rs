//! Where a played battle's draws come from.

use tiltyard_engine::dice::{Hosted, Script, Stream};
use tiltyard_engine::play::MAX_STEPS;
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::suggest::counted;

use crate::{Error, ErrorKind, Players, Value};
pub use tiltyard_engine::dice::Answer;

/// Where a battle's draws come from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Dice {
    /// The dice stream. The same two numbers play the same battle on any platform and in every release.
    Seeded {
        /// Any number.
        seed: u64,
        /// Which of that seed's battles, from 0.
        number: u64,
    },
    /// An answer for each draw. All must be used.
    Scripted(Vec<Answer>),
}

/// How to play a battle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayOptions {
    /// Where the draws come from.
    pub dice: Dice,
    /// A battle with more loop iterations and calls than this is unfinished. It starts as a million.
    pub max_steps: u64,
    /// The first options that are taken, in order. All must be used.
    pub choices: Vec<Value>,
    /// Who makes the choices after those. If none are named that is `best`, but a script must then be whole.
    pub players: Option<Players>,
}

impl PlayOptions {
    /// These dice, with the usual step limit.
    pub fn new(dice: Dice) -> PlayOptions {
        PlayOptions { dice, max_steps: MAX_STEPS, choices: Vec::new(), players: None }
    }

    /// This seed's first battle, which is the one that `tiltyard play --seed` plays.
    pub fn seeded(seed: u64) -> PlayOptions {
        PlayOptions::new(Dice::Seeded { seed, number: 0 })
    }

    /// The seed and the number that the computer's players go by.
    pub(crate) fn seed(&self) -> (u64, u64) {
        match self.dice {
            Dice::Seeded { seed, number } => (seed, number),
            Dice::Scripted(_) => (0, 0),
        }
    }

    /// For something that has no choices.
    pub(crate) fn refuse_choices(&self) -> Result<(), Error> {
        let refusal = |first| Error::plain("there are no choices here to script", format!("leave out `{first}`"));
        self.choices.first().map(refusal).map_or(Ok(()), Err)
    }

    /// Plays with these dice and this step limit, and adds to an error the way to meet it again.
    pub(crate) fn throw<T>(&self, play: impl FnOnce(&mut dyn DiceSource, u64) -> Result<T, Error>) -> Result<T, Error> {
        let answers = match &self.dice {
            Dice::Seeded { seed, number } => {
                let played = play(&mut Stream::new(*seed, *number), self.max_steps);
                return played.map_err(|error| blamed(error, Some(self.clone()), false));
            }
            Dice::Scripted(answers) => answers,
        };
        let mut script = Script::new(answers);
        let played = play(&mut script, self.max_steps);
        let played = played.map_err(|error| blamed(error, Some(self.clone()), script.has_refused))?;
        script
            .unused()
            .first()
            .map_or(Ok(played), |first| Err(left_over(script.unused().len(), "scripted draw", first)))
    }
}

pub(crate) fn left_over(count: usize, what: &str, first: &dyn std::fmt::Display) -> Error {
    let title = format!("it was over with {} left", counted(count, what));
    Error::plain(title, format!("every answer must be used; the first one left is {first}"))
}

/// As [`PlayOptions::throw`], with the host's dice.
pub(crate) fn throw_hosted<T>(
    roll: &mut dyn FnMut(i64, i64) -> i64,
    play: impl FnOnce(&mut dyn DiceSource, u64) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut dice = Hosted::new(roll);
    play(&mut dice, MAX_STEPS).map_err(|error| {
        let script = dice.script.filter(|_| !dice.has_refused);
        let choices = error.reproduction().map(|it| it.choices.clone()).unwrap_or_default();
        let again = script.map(|script| PlayOptions { choices, ..PlayOptions::new(Dice::Scripted(script)) });
        blamed(error, again, dice.has_refused)
    })
}

pub(crate) fn blamed(error: Error, again: Option<PlayOptions>, is_the_dice: bool) -> Error {
    let is_in_the_rules = error.kind() == ErrorKind::Rules;
    let error = error.reproduced_by(again.filter(|_| is_in_the_rules));
    if is_the_dice { error.of_kind(ErrorKind::Input) } else { error }
}
