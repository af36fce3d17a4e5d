//! Playing one battle, and what happens in it.

use serde::Serialize;

use crate::dice::throw_hosted;
use crate::value::as_object;
use crate::{Call, Error, Event, PlayOptions, PlayedBy, Value};

/// How a battle ends, for the first side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[expect(missing_docs)]
pub enum Outcome {
    Win,
    Loss,
    Draw,
    /// The solver proved that it never ends.
    Stalemate,
    /// It met the step limit.
    Unfinished,
}

/// What happened in one battle, or in one run of an expression.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Played {
    /// `None` for an expression that finished and is not an `Outcome`, and for a [`crate::Battle`] that still waits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// What it gave, if it finished and gives anything.
    #[serde(skip)]
    pub value: Option<Value>,
    /// Each `var` argument of a [`crate::Function`] or of a battle with choices that finished, by name, as it was left.
    #[serde(skip)]
    pub changed: Vec<(String, Value)>,
    /// The tracks' last values, if it finished. One that has keys is a record of them.
    #[serde(serialize_with = "as_object")]
    pub tracks: Vec<(String, Value)>,
    /// The log, up to 100,000 events or 50 MB.
    pub events: Vec<Event>,
    /// How many events came after those.
    pub events_left_out: u64,
    /// Each option that a player took, in order, as [`PlayOptions::choices`] takes them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// `None` if it has no choices, or if they were all scripted.
    #[serde(flatten)]
    pub played_by: Option<PlayedBy>,
}

impl Outcome {
    /// Those that a battle can return, in the order of Tilt's `Outcome`.
    pub(crate) const RETURNED: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];

    /// Its name in Tilt and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Win => "win",
            Outcome::Loss => "loss",
            Outcome::Draw => "draw",
            Outcome::Stalemate => "stalemate",
            Outcome::Unfinished => "unfinished",
        }
    }
}

impl Call {
    /// Plays it once, with its log.
    pub fn play(&self, options: &PlayOptions) -> Result<Played, Error> {
        if self.has_choices() {
            return options.throw(|dice, _| self.play_with_players(options, dice));
        }
        options.refuse_choices()?;
        let runner = self.playable.with_log()?;
        options.throw(|dice, max_steps| runner.played(runner.interpreter.start(&[], max_steps), dice, u64::MAX))
    }

    /// Plays it once with the host's dice, as [`crate::Function::play_with`] does.
    pub fn play_with(&self, mut roll: impl FnMut(i64, i64) -> i64) -> Result<Played, Error> {
        if self.has_choices() {
            return self.play_hosted(&PlayOptions::seeded(crate::tools::new_seed()), &mut roll);
        }
        let runner = self.playable.with_log()?;
        throw_hosted(&mut roll, |dice, max_steps| {
            runner.played(runner.interpreter.start(&[], max_steps), dice, u64::MAX)
        })
    }
}
