//! Calls a pack with the games' own types, by way of their JSON shapes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tiltyard::tools;
use tiltyard::tools::stored::StoredPack;
use tiltyard::{Dice, Function, Method, OddsOptions, Outcome, Pack, PlayOptions, Played, Value};

use crate::Result;
use crate::error::refuse;

pub struct Rules {
    pub pack: Pack,
    functions: BTreeMap<&'static str, Function>,
    constants: RefCell<BTreeMap<&'static str, Value>>,
}

/// Whether two packs have the same rules, sheets and settings.
pub fn are_alike(a: &Pack, b: &Pack) -> Result<bool> {
    Ok(a.settings() == b.settings() && StoredPack::of(a)?.is_like(&StoredPack::of(b)?))
}

/// A tuple of arguments, as the pack takes them.
pub fn arguments(tuple: impl Serialize) -> Vec<Value> {
    match serde_json::to_value(tuple).and_then(serde_json::from_value) {
        Ok(Value::List(arguments)) => arguments,
        _ => Vec::new(),
    }
}

/// A value from the pack as the game's own type. `name` says what gave it.
pub fn read<T: DeserializeOwned>(name: &str, value: &impl Serialize) -> Result<T> {
    serde_json::to_value(value).and_then(serde_json::from_value).or_else(|why| {
        refuse(
            format!("the pack's `{name}` does not give what the game needs"),
            format!("{why}; compare it with the built-in pack's"),
        )
    })
}

impl Rules {
    /// Finds all the functions that a game will call, so that a pack which lacks one is refused at once.
    pub fn new(pack: Pack, functions: &[&'static str]) -> Result<Rules> {
        if functions.iter().all(|name| pack.function(name).is_err()) {
            return refuse(
                "this pack is not one for this game",
                "start from a copy of the game's own: `tiltyard new DIR --from PACK`",
            );
        }
        let functions = functions.iter().map(|name| Ok((*name, pack.function(name)?))).collect::<Result<_>>()?;
        Ok(Rules { pack, functions, constants: RefCell::default() })
    }

    pub fn function(&self, name: &str) -> &Function {
        &self.functions[name]
    }

    /// A param, a const or a table.
    pub fn constant<T: DeserializeOwned>(&self, name: &'static str) -> Result<T> {
        if !self.constants.borrow().contains_key(name) {
            let Ok(constant) = self.pack.expression(name) else {
                return refuse(
                    format!("the pack has no `{name}`, which the game needs"),
                    "copy it from the built-in pack",
                );
            };
            let played = constant.play(&PlayOptions::new(Dice::Scripted(Vec::new())))?;
            self.constants.borrow_mut().extend(played.value.map(|value| (name, value)));
        }
        read(name, &self.constants.borrow().get(name))
    }

    pub fn call<T: DeserializeOwned>(&self, name: &str, tuple: impl Serialize) -> Result<T> {
        read(name, &self.function(name).call(&arguments(tuple))?)
    }

    pub fn play(&self, name: &str, arguments: &[Value], dice: Dice) -> Result<Played> {
        match self.function(name).play(arguments, &PlayOptions::new(dice))? {
            played if played.outcome != Some(Outcome::Unfinished) => Ok(played),
            _ => refuse(
                format!("the pack's `{name}` does not finish"),
                "it met the step limit; mend the rules and start again",
            ),
        }
    }

    /// The value of a function that draws.
    pub fn draw<T: DeserializeOwned>(&self, name: &str, tuple: impl Serialize, dice: Dice) -> Result<T> {
        read(name, &self.play(name, &arguments(tuple), dice)?.value)
    }

    /// The chance of one outcome of a battle. An exact one is 0 or 1 only if that is proved.
    pub fn chance(&self, name: &str, tuple: impl Serialize, outcome: Outcome) -> Result<(f64, Method)> {
        let odds = self.function(name).with_arguments(&arguments(tuple))?.odds(&OddsOptions::default())?;
        Ok((tools::chance_of(&odds, outcome), odds.method))
    }
}
