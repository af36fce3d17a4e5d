//! Checks a host's value against the type that the rules want, and says where in it a mistake is.

use tiltyard_lang::fault::Fault;
use tiltyard_lang::suggest::{self, counted};
use tiltyard_lang::{Argument, Diagnostic, Given, Program, Type, Value as Tilt};

use crate::{Error, Value};

pub(crate) struct Misfit {
    /// The way from the whole value to the part that is wrong, such as `[2].hp`.
    path: String,
    fault: Fault,
}

/// A whole float up to this size is surely the number that was meant.
const LARGEST_WHOLE_FLOAT: f64 = (1u64 << 53) as f64;

impl Misfit {
    fn within(self, step: String) -> Misfit {
        Misfit { path: step + &self.path, ..self }
    }

    /// `name` is that of the whole value.
    pub fn diagnostic(self, name: &str) -> Diagnostic {
        Diagnostic::error(format!("in `{name}{}`: {}", self.path, self.fault.title)).note(self.fault.hint)
    }

    pub fn error(self, name: &str) -> Error {
        Error::at(&Default::default(), self.diagnostic(name))
    }
}

impl From<Fault> for Misfit {
    fn from(fault: Fault) -> Misfit {
        Misfit { path: String::new(), fault }
    }
}

impl Value {
    pub(crate) fn as_tilt(&self, ty: &Type, program: &Program) -> Result<Tilt, Misfit> {
        let refuse = |title: String, hint: String| Err(Fault { title, hint }.into());
        let expected = |given: String, hint: &str| {
            refuse(format!("expected {}, but was given {given}", ty.described()), hint.into())
        };
        match (self, ty) {
            (Value::None, _) if let Some(none) = ty.none() => Ok(none),
            _ if let Some(inner) = ty.inside() => match (self.as_tilt(inner, program), ty.none()) {
                (Err(_), Some(none)) if *self == "none".into() => Ok(none),
                (value, _) => value.map(|value| ty.holding(value)),
            },
            (Value::Int(number), _) if Type::Int.fits(ty) => Ok(Tilt::Int(*number).widened(ty)),
            (Value::Float(number), _) if !number.is_finite() => {
                expected(format!("`{number}`"), "Tilt's numbers are finite")
            }
            (Value::Float(number), Type::Float) => Ok(Tilt::Float(*number)),
            // Many hosts keep every number as a float.
            (Value::Float(number), _) if Type::Int.fits(ty) => match number.abs() <= LARGEST_WHOLE_FLOAT {
                true if number.fract() == 0.0 => Ok(Tilt::Int(*number as i64).widened(ty)),
                true => expected(format!("`{number}`"), "round it first"),
                false => expected(format!("`{number:e}`"), "that is too large"),
            },
            (Value::Bool(truth), Type::Bool) => Ok(Tilt::Bool(*truth)),
            (Value::Text(text), _) => Ok(program.named_value(text, ty)?),
            (Value::List(items), Type::List(list)) if Type::list(list.item.clone(), items.len(), true).fits(ty) => {
                let item = |(at, item): (usize, &Value)| {
                    item.as_tilt(&list.item, program).map_err(|misfit| misfit.within(format!("[{at}]")))
                };
                items.iter().enumerate().map(item).collect::<Result<_, _>>().map(Tilt::list)
            }
            (Value::List(items), _) => expected(format!("a list of {}", counted(items.len(), "item")), ADVICE),
            (Value::Record(fields), Type::Record(record)) if !record.is_dice() => {
                let mut given = vec![None; record.fields.len()];
                for (name, value) in fields {
                    let at = record.position(name);
                    if *value == Value::None && at.is_none_or(|at| record.fields[at].ty.inside().is_none()) {
                        continue;
                    }
                    let Some(at) = at else {
                        return refuse(format!("`{ty}` has no field `{name}`"), suggest::hint(name, record.names()));
                    };
                    let value = value.as_tilt(&record.fields[at].ty, program).and_then(|value| {
                        program.fault_in(&record.name, at, &value).map_or(Ok(value), |fault| Err(fault.into()))
                    });
                    if given[at].replace(value.map_err(|misfit| misfit.within(format!(".{name}")))?).is_some() {
                        return refuse(format!("`{name}` is given twice"), "leave one out".into());
                    }
                }
                Ok(program.record(record, given)?)
            }
            (Value::Record(_), _) => expected("a record".into(), ADVICE),
            _ => expected(format!("`{self}`"), ADVICE),
        }
    }

    /// Tilt for it, given the value that it was `fitted` to. Only what the host left to the pack follows a change to the
    /// pack: a row that it named, and a default. A record that merely has a row's name does not.
    pub(crate) fn literal(&self, fitted: &Tilt, program: &Program) -> String {
        match (self, fitted.present().unwrap_or(fitted)) {
            (Value::Record(given), Tilt::Record(record, fields)) => {
                let field = |(name, value): &(String, Value)| {
                    Some(format!("{name}: {}", value.literal(value.own(&fields[record.position(name)?])?, program)))
                };
                format!("{}({})", record.name, given.iter().filter_map(field).collect::<Vec<_>>().join(", "))
            }
            (Value::List(given), Tilt::List(items)) => {
                let items = given.iter().zip(items.iter()).map(|(given, item)| given.literal(item, program));
                format!("[{}]", items.collect::<Vec<_>>().join(", "))
            }
            _ => program.literal(fitted),
        }
    }

    /// The field that it was fitted to, unless it left that to its default.
    fn own<'t>(&self, field: &'t Tilt) -> Option<&'t Tilt> {
        (*self != Value::None || field.is_optional()).then_some(field)
    }

    /// The same as a request, which needs no parsing.
    pub(crate) fn given(&self, fitted: &Tilt, program: &Program) -> Given {
        let fitted = fitted.present().unwrap_or(fitted);
        match (self, fitted) {
            (Value::Record(given), Tilt::Record(record, fields)) => {
                let field = |(name, value): &(String, Value)| {
                    Some((name.clone(), value.given(value.own(&fields[record.position(name)?])?, program)))
                };
                Given::Record(given.iter().filter_map(field).collect())
            }
            (Value::List(given), Tilt::List(items)) => {
                Given::List(given.iter().zip(items.iter()).map(|(given, item)| given.given(item, program)).collect())
            }
            (_, Tilt::Record(..)) => program.row_of(fitted).unwrap_or_else(|| Given::fixed(fitted)),
            _ => Given::fixed(fitted),
        }
    }

    /// As one of a battle's arguments.
    pub(crate) fn argument(&self, fitted: &Tilt, program: &Program) -> Argument {
        let text =
            if matches!(self, Value::Text(_)) { program.argument(fitted) } else { self.literal(fitted, program) };
        Argument::new(text, self.given(fitted, program))
    }

    /// For an argument that takes a list of any length.
    pub(crate) fn length(&self) -> usize {
        if let Value::List(items) = self { items.len() } else { 0 }
    }
}

const ADVICE: &str = "give a value of that type";
