//! Tilt's values as a host program sees them.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;
use tiltyard_lang::fault::Fault;
use tiltyard_lang::{Program, Type, Value as Tilt, suggest};

/// A value from the rules. In JSON a record is an object, and an enum's value is its name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(f64),
    /// A `bool`.
    Bool(bool),
    /// A `text`, the name of an enum's value, or unrolled dice such as `2d6+1`.
    Text(String),
    /// A record's fields, in the order declared.
    Record(Vec<(String, Value)>),
    /// A list's items.
    List(Vec<Value>),
}

impl Value {
    pub(crate) fn of(value: &tiltyard_lang::Value) -> Value {
        match value {
            Tilt::Int(number) => Value::Int(*number),
            Tilt::Float(number) => Value::Float(number + 0.0),
            Tilt::Bool(truth) => Value::Bool(*truth),
            Tilt::Record(record, fields) if !record.is_dice() => {
                Value::Record(record.names().map(String::from).zip(fields.iter().map(Value::of)).collect())
            }
            Tilt::List(items) => Value::List(items.iter().map(Value::of).collect()),
            other => Value::Text(other.to_string()),
        }
    }

    pub(crate) fn as_tilt(&self, ty: &Type, program: &Program) -> Result<Tilt, Fault> {
        let fault = |title: String, hint: String| Err(Fault { title, hint });
        match (self, ty) {
            (Value::Int(number), _) if Type::Int.fits(ty) => Ok(Tilt::Int(*number).widened(ty)),
            (Value::Float(number), Type::Float) if number.is_finite() => Ok(Tilt::Float(*number)),
            (Value::Bool(truth), Type::Bool) => Ok(Tilt::Bool(*truth)),
            (Value::Text(text), _) => program.named_value(text, ty),
            (Value::List(items), Type::List(list)) if Type::list(list.item.clone(), items.len(), true).fits(ty) => {
                items.iter().map(|item| item.as_tilt(&list.item, program)).collect::<Result<_, _>>().map(Tilt::list)
            }
            (Value::Record(fields), Type::Record(record)) if !record.is_dice() => {
                let mut given = vec![None; record.fields.len()];
                for (name, value) in fields {
                    let Some(at) = record.position(name) else {
                        return fault(format!("`{ty}` has no field `{name}`"), suggest::hint(name, record.names()));
                    };
                    given[at] = Some(value.as_tilt(&record.fields[at].ty, program)?);
                }
                program.record(record, given)
            }
            _ => {
                let shown: String = self.to_string().chars().take(60).collect();
                fault(
                    format!("expected {}, but was given `{shown}`", ty.described()),
                    "give a value of that type".into(),
                )
            }
        }
    }

    /// A record of these fields.
    pub fn record<'n>(fields: impl IntoIterator<Item = (&'n str, Value)>) -> Value {
        Value::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// A record's field.
    pub fn field(&self, name: &str) -> Option<&Value> {
        let Value::Record(fields) = self else { return None };
        fields.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    fn from_json(json: Json) -> Option<Value> {
        Some(match json {
            Json::Null => return None,
            Json::Bool(truth) => Value::Bool(truth),
            Json::Number(number) => number.as_i64().map(Value::Int).or(number.as_f64().map(Value::Float))?,
            Json::String(text) => Value::Text(text),
            Json::Array(items) => Value::List(items.into_iter().map(Value::from_json).collect::<Option<_>>()?),
            Json::Object(fields) => {
                Value::Record(fields.into_iter().filter_map(|(name, it)| Some((name, Value::from_json(it)?))).collect())
            }
        })
    }

    /// The value, if it is an `int` or a `float`.
    pub fn number(&self) -> Option<f64> {
        match self {
            Value::Int(number) => Some(*number as f64),
            Value::Float(number) => Some(*number),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Int(number) => number.fmt(f),
            Value::Float(number) => tiltyard_lang::Value::Float(*number).fmt(f),
            Value::Bool(truth) => truth.fmt(f),
            Value::Text(text) => text.fmt(f),
            Value::Record(fields) => write!(
                f,
                "({})",
                fields.iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join(", ")
            ),
            Value::List(items) => write!(f, "[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Int(number) => number.serialize(serializer),
            Value::Float(number) => number.serialize(serializer),
            Value::Bool(truth) => truth.serialize(serializer),
            Value::Text(text) => text.serialize(serializer),
            Value::Record(fields) => as_object(fields, serializer),
            Value::List(items) => items.serialize(serializer),
        }
    }
}

/// A field that is null is left out, and so takes its default.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        Value::from_json(Json::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("Tilt has no null"))
    }
}

macro_rules! from {
    ($($kind:ident: $($from:ty),+;)+) => {$($(
        impl From<$from> for Value {
            fn from(value: $from) -> Value {
                Value::$kind(value.into())
            }
        }
    )+)+};
}

from! { Int: i64, i32; Float: f64; Bool: bool; Text: &str, String; List: Vec<Value>; }

/// Things under the texts of their keys, in the keys' own order.
pub(crate) fn by_key<T>(things: impl Iterator<Item = (tiltyard_lang::Value, T)>) -> Vec<(String, T)> {
    let mut things: Vec<_> = things.collect();
    things.sort_by(|(a, _), (b, _)| a.compare(b));
    things.into_iter().map(|(key, thing)| (key.to_string(), thing)).collect()
}

/// Writes named things as an object, in their order.
pub(crate) fn as_object<T: Serialize, S: Serializer>(named: &[(String, T)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(named.iter().map(|(name, thing)| (name, thing)))
}

/// Writes a seed as text, since many JSON readers cannot hold a number of 64 bits.
pub(crate) fn as_text<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(seed)
}
