//! Looking inside a pack, and putting typed requests to it.

use std::sync::Arc;

use tiltyard_engine::{Options, Purpose};
use tiltyard_lang::{Argument, Dial, Parameter, Program, Setting, Type, Value, Vocabulary};

use crate::runner::Playable;
use crate::{Call, Error, Function, Pack};

pub trait PackTools: Sized {
    /// Its tables, dials, battles and claims.
    fn program(&self) -> &Program;

    /// The same pack, whose messages name things as this front end does.
    fn worded(self, vocabulary: Vocabulary) -> Self;

    /// As [`Pack::with_settings`].
    fn with(&self, settings: &[Setting]) -> Result<Self, Error>;

    /// The same for dials that have been found already, which is quicker.
    fn with_dials(&self, values: &[(&Dial, Value)]) -> Result<Self, Error>;

    /// A host's value for the param or the cell of this name.
    fn setting(&self, name: &str, value: &crate::Value) -> Result<Setting, Error>;

    /// A host's value for one of a battle's arguments. `name` is its name in a message.
    fn argument(&self, parameter: &Parameter, name: &str, value: &crate::Value) -> Result<Argument, Error>;

    /// As [`Pack::battle`].
    fn call(&self, battle: Option<&str>, arguments: &[Argument]) -> Result<Call, Error>;

    /// The routine that the engine makes of a battle, as text: to be solved, or else to be played with its log.
    fn listing(call: &Call, is_solved: bool, is_unoptimised: bool) -> Result<String, Error> {
        let purpose = if is_solved { Purpose::Solve } else { Purpose::Log };
        Ok(call.playable.routine(purpose, Options { is_unoptimised, ..Options::default() })?.to_string())
    }
}

impl PackTools for Pack {
    fn program(&self) -> &Program {
        &self.program
    }

    fn worded(mut self, vocabulary: Vocabulary) -> Pack {
        Arc::make_mut(&mut self.program).set_vocabulary(vocabulary);
        self.memo = Arc::default();
        self
    }

    fn with(&self, settings: &[Setting]) -> Result<Pack, Error> {
        match settings {
            [] => Ok(self.clone()),
            _ => Ok(self.changed(self.program.with_settings(settings)?, settings.iter().map(Setting::to_string))),
        }
    }

    fn with_dials(&self, values: &[(&Dial, Value)]) -> Result<Pack, Error> {
        let (program, settings) = self.program.with_values(values)?;
        Ok(self.changed(program, settings))
    }

    fn setting(&self, name: &str, value: &crate::Value) -> Result<Setting, Error> {
        let ty = self.program.type_of_setting(name)?;
        let fitted = value.as_tilt(&ty, &self.program).map_err(|misfit| misfit.error(name))?;
        let (text, given) = (value.literal(&fitted, &self.program), value.given(&fitted, &self.program));
        Ok(Setting::new(name, &Argument::new(text, given)))
    }

    fn argument(&self, parameter: &Parameter, name: &str, value: &crate::Value) -> Result<Argument, Error> {
        let ty = match parameter.ty.as_list().filter(|_| parameter.any_length) {
            Some(list) => Type::list(list.item.clone(), value.length(), true),
            None => parameter.ty.clone(),
        };
        let fitted = value.as_tilt(&ty, &self.program).map_err(|misfit| misfit.error(name))?;
        Ok(value.argument(&fitted, &self.program))
    }

    fn call(&self, battle: Option<&str>, arguments: &[Argument]) -> Result<Call, Error> {
        let check = || Ok(Playable::new(self.program.clone(), self.program.battle(battle, arguments)?.into()));
        Ok(Call::of(self, Some(arguments.into()), self.memo.playable(battle, arguments, check)?))
    }
}

/// A call of a function as a Tilt expression.
pub fn written_call(function: &Function, arguments: &[crate::Value]) -> Result<String, Error> {
    function.written(arguments)
}

/// Its name and its arguments, unless it is an expression.
pub fn as_battle(call: &Call) -> Option<(&str, &[Argument])> {
    Some((&call.query.function.name, call.arguments.as_ref()?))
}
