//! Playing once, with a seed, a script or Python's own dice.

use pyo3::prelude::*;
use serde_json::json;
use tiltyard::{Answer, Dice, PlayOptions, Played, Value};

use crate::errors::{Failure, Result};
use crate::values::value;
use crate::work::{Stop, wait_for};

/// The keywords that say how to play.
#[derive(FromPyObject)]
pub struct Throw<'py> {
    pub seed: u64,
    pub number: u64,
    /// A function of `low` and `high`, or a script.
    dice: Option<Bound<'py, PyAny>>,
    pub max_steps: u64,
}

type Roll<'r> = &'r mut dyn FnMut(i64, i64) -> i64;

impl Throw<'_> {
    /// Gives what happened as JSON.
    pub fn play<T: Send + Sync + 'static>(
        &self,
        py: Python,
        subject: T,
        play: fn(&T, &PlayOptions) -> std::result::Result<Played, tiltyard::Error>,
        play_with: fn(&T, Roll) -> std::result::Result<Played, tiltyard::Error>,
    ) -> Result<String> {
        let mut options = PlayOptions::new(Dice::Seeded { seed: self.seed, number: self.number });
        let is_long = self.max_steps > std::mem::replace(&mut options.max_steps, self.max_steps);
        let played = match &self.dice {
            Some(roll) if roll.is_callable() => rolled_by(roll, |roll| play_with(&subject, roll))?,
            script => {
                script.iter().try_for_each(|script| scripted(script).map(|dice| options.dice = dice))?;
                // A thread would cost more than most battles do.
                match is_long {
                    true => wait_for(py, move |_| Ok(play(&subject, &options)?))?,
                    false => py.detach(|| play(&subject, &options))?,
                }
            }
        };
        let is_seeded = self.dice.is_none();
        let mut all =
            json!({"seed": is_seeded.then(|| self.seed.to_string()), "number": is_seeded.then_some(self.number)});
        all.as_object_mut().zip(json!(played).as_object_mut()).into_iter().for_each(|(all, played)| all.append(played));
        Ok(json!([all, played.value, Value::Record(played.changed)]).to_string())
    }
}

fn rolled_by(
    roll: &Bound<PyAny>,
    play: impl FnOnce(Roll) -> std::result::Result<Played, tiltyard::Error>,
) -> Result<Played> {
    let stop = Stop::default();
    let played = play(&mut |low, high| {
        let rolled = (!stop.is_raised()).then(|| {
            let rolled = roll.py().check_signals().and_then(|()| roll.call1((low, high)))?;
            let advice = "it must give a whole number, as `random.randint` does";
            let unfit = || Failure::input(format!("`dice` gave {rolled:?} for a roll from {low} to {high}"), advice);
            rolled.extract().map_err(|_| PyErr::from(unfit()))
        });
        // A number that is out of range ends the battle.
        rolled.and_then(|rolled| rolled.map_err(|error| stop.raise(error)).ok()).unwrap_or(low.wrapping_sub(1))
    });
    stop.or(played.map_err(Failure::from))
}

fn scripted(script: &Bound<PyAny>) -> Result<Dice> {
    let unfit = || {
        Failure::input("`dice` is neither a script nor a function".into(), "as in `[5, 900, True]` or `random.randint`")
    };
    let Value::List(answers) = value(script, || "dice".into())? else { return Err(unfit()) };
    let answers = answers.into_iter().map(|answer| match answer {
        Value::Int(number) => Ok(Answer::Whole(number)),
        Value::Bool(truth) => Ok(Answer::Truth(truth)),
        Value::Float(number) => Ok(Answer::Fraction(number)),
        _ => Err(unfit()),
    });
    answers.collect::<Result<_>>().map(Dice::Scripted)
}
