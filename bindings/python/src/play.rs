//! Playing once, with a seed, a script or Python's own dice.

use pyo3::prelude::*;
use serde_json::json;
use tiltyard::tools::live;
use tiltyard::{Answer, Call, Dice, PlayOptions, Played, Value};

use crate::errors::{Failure, Result};
use crate::values::value;
use crate::work::{Stop, Who, wait_for};

/// The keywords that say how to play.
#[derive(FromPyObject)]
pub struct Throw<'py> {
    pub seed: u64,
    pub number: u64,
    /// A function of `low` and `high`, or a script.
    pub dice: Option<Bound<'py, PyAny>>,
    pub max_steps: u64,
    pub who: Who,
    /// A list of options, or text as `--choices` takes it.
    choices: Bound<'py, PyAny>,
}

type Roll<'r> = &'r mut dyn FnMut(i64, i64) -> i64;
type Playing = std::result::Result<Played, tiltyard::Error>;

impl Throw<'_> {
    /// Where `dice` is a function, these have the seed.
    pub fn options(&self) -> Result<PlayOptions> {
        let script = self.dice.as_ref().filter(|dice| !dice.is_callable()).map(scripted).transpose()?;
        let mut options = PlayOptions::new(script.unwrap_or(Dice::Seeded { seed: self.seed, number: self.number }));
        (options.max_steps, options.players) = (self.max_steps, self.who.players()?);
        options.choices = match value(&self.choices, || "choices".into())? {
            Value::List(options) => options,
            text => live::split_options(&text.to_string()).into_iter().map(Value::Text).collect(),
        };
        Ok(options)
    }

    pub fn play_call(&self, py: Python, call: Call) -> Result<String> {
        let may_search = call.has_choices();
        self.play(py, call, may_search, Call::play, live::play_with)
    }

    /// Gives what happened as JSON.
    pub fn play<T: Send + Sync + 'static>(
        &self,
        py: Python,
        subject: T,
        may_search: bool,
        play: fn(&T, &PlayOptions) -> Playing,
        play_with: fn(&T, &PlayOptions, Roll) -> Playing,
    ) -> Result<String> {
        let options = self.options()?;
        let played = match &self.dice {
            Some(roll) if roll.is_callable() => rolled_by(roll, |roll| play_with(&subject, &options, roll))?,
            // A thread would cost more than most battles do.
            _ if !may_search && self.max_steps <= PlayOptions::seeded(0).max_steps => {
                py.detach(|| play(&subject, &options))?
            }
            _ => wait_for(py, move |_| Ok(play(&subject, &options)?))?,
        };
        let is_seeded = self.dice.is_none();
        let mut all =
            json!({"seed": is_seeded.then(|| self.seed.to_string()), "number": is_seeded.then_some(self.number)});
        all.as_object_mut().zip(json!(played).as_object_mut()).into_iter().for_each(|(all, played)| all.append(played));
        Ok(json!([all, played.value, Value::Record(played.changed)]).to_string())
    }
}

/// One roll of Python's dice.
pub fn rolled(roll: &Bound<PyAny>, low: i64, high: i64) -> PyResult<i64> {
    let rolled = roll.py().check_signals().and_then(|()| roll.call1((low, high)))?;
    let advice = "it must give a whole number, as `random.randint` does";
    let unfit = || Failure::input(format!("`dice` gave {rolled:?} for a roll from {low} to {high}"), advice);
    rolled.extract().map_err(|_| PyErr::from(unfit()))
}

fn rolled_by(roll: &Bound<PyAny>, play: impl FnOnce(Roll) -> Playing) -> Result<Played> {
    let stop = Stop::default();
    let played = play(&mut |low, high| {
        let rolled = (!stop.is_raised()).then(|| rolled(roll, low, high));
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
