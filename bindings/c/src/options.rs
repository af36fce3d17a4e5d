//! Options, which a host gives as a record.

use serde_json::Value as Json;
use tiltyard::{Dice, Effort, OddsOptions, PlayOptions, Players, Value, tools};

use crate::function::TiltyardCancel;
use crate::status::Failure;
use crate::value::TiltyardValue;

/// It has none but the known options.
struct Given<'g>(Option<&'g Json>);

impl<'g> Given<'g> {
    fn new(given: Option<&'g TiltyardValue>, known: &[&str]) -> Result<Given<'g>, Failure> {
        let Some(json) = given.map(|given| &given.json) else { return Ok(Given(None)) };
        let fields = json.as_object().ok_or_else(|| Failure::input("`options` must be a record".into()))?;
        match fields.keys().find(|name| !known.contains(&name.as_str())) {
            Some(name) => {
                let hint = tools::words::hint(name, known.iter().copied());
                Err(Failure::input(format!("there is no option `{name}`; {hint}")))
            }
            None => Ok(Given(Some(json))),
        }
    }

    fn get<T>(&self, name: &str, read: impl FnOnce(&'g Json) -> Option<T>) -> Result<Option<T>, Failure> {
        let unfit = |value| Failure::input(format!("the option `{name}` cannot be {value}"));
        self.0.and_then(|json| json.get(name)).map(|value| read(value).ok_or_else(|| unfit(value))).transpose()
    }

    fn whole(&self, name: &str) -> Result<Option<u64>, Failure> {
        let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..9e15).contains(number);
        // Results give a seed as text, since not every host can hold it as a number.
        let as_text = |value: &Json| value.as_str()?.parse().ok();
        let as_float = |value: &Json| value.as_f64().filter(is_whole).map(|number| number as u64);
        self.get(name, |value| value.as_u64().or(as_float(value)).or(as_text(value)))
    }

    fn list<T: serde::de::DeserializeOwned>(&self, name: &str) -> Result<Vec<T>, Failure> {
        Ok(self.get(name, |value| serde_json::from_value(value.clone()).ok())?.unwrap_or_default())
    }

    fn players(&self) -> Result<Option<Players>, Failure> {
        Ok(tools::live::players(self.get("players", Json::as_str)?, self.get("goal", Json::as_str)?)?)
    }
}

pub fn odds_options(given: Option<&TiltyardValue>, cancel: Option<&TiltyardCancel>) -> Result<OddsOptions, Failure> {
    let given = Given::new(given, &["exact", "simulate", "seed", "max_steps", "threads", "players", "goal", "detail"])?;
    let mut options = OddsOptions::default();
    let solving = if given.get("exact", Json::as_bool)? == Some(true) { Effort::Exact } else { Effort::Usual };
    options.effort = given.whole("simulate")?.map_or(solving, Effort::Simulate);
    options.seed = given.whole("seed")?.unwrap_or(options.seed);
    options.max_steps = given.whole("max_steps")?.unwrap_or(options.max_steps);
    options.threads = given.whole("threads")?.unwrap_or(0).min(1024) as usize;
    options.players = given.players()?.unwrap_or_default();
    options.detail = given.list("detail")?;
    options.cancel = cancel.map(|cancel| cancel.0.clone());
    Ok(options)
}

pub fn play_options(given: Option<&TiltyardValue>, has_own_dice: bool) -> Result<PlayOptions, Failure> {
    let given = Given::new(given, &["seed", "number", "max_steps", "players", "goal", "choices"])?;
    let (seed, number) = (given.whole("seed")?.unwrap_or(0), given.whole("number")?.unwrap_or(0));
    if has_own_dice && number != 0 {
        return Err(Failure::input("`number` picks one of a seed's battles, so it takes no dice of the game's".into()));
    }
    let mut options = PlayOptions::new(Dice::Seeded { seed, number });
    if let Some(max_steps) = given.whole("max_steps")? {
        if has_own_dice {
            return Err(Failure::input("a battle with the game's own dice has the usual step limit".into()));
        }
        options.max_steps = max_steps;
    }
    (options.players, options.choices) = (given.players()?, given.list::<Value>("choices")?);
    Ok(options)
}
