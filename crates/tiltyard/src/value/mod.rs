//! Tilt's values as a host program sees them.

mod fit;
mod from_serde;

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;
use tiltyard_lang::{Program, Value as Tilt};

use crate::Error;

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
    /// A `text`, the name of an enum's value, unrolled dice such as `2d6+1`, or a formula as its cell would hold it.
    Text(String),
    /// A record's fields, in the order declared.
    Record(Vec<(String, Value)>),
    /// A list's items.
    List(Vec<Value>),
    /// `none`, which is null in JSON. For a field that cannot be `none`, it stands for the default.
    None,
}

impl Value {
    pub(crate) fn from_tilt(value: &tiltyard_lang::Value) -> Value {
        match value {
            Tilt::Int(number) => Value::Int(*number),
            Tilt::Float(number) => Value::Float(number + 0.0),
            Tilt::Bool(truth) => Value::Bool(*truth),
            Tilt::Text(text) => Value::Text(String::from(&**text)),
            Tilt::Enum(of, position) => Value::Text(of.values[*position].clone()),
            _ if value.is_optional() => value.present().map_or(Value::None, Value::from_tilt),
            Tilt::Record(record, fields) if !record.is_dice() => {
                Value::Record(record.names().map(String::from).zip(fields.iter().map(Value::from_tilt)).collect())
            }
            Tilt::List(items) => Value::List(items.iter().map(Value::from_tilt).collect()),
            other => Value::Text(other.to_string()),
        }
    }

    /// The same, but a table's row is just its name, unless the rules change records of its kind.
    pub(crate) fn with_rows_named(value: &Tilt, program: &Program) -> Value {
        match value.present() {
            Some(row) if program.is_fixed_row(row) => Value::Text(row.to_string()),
            _ => Value::with_parts_named(value, program),
        }
    }

    /// The same, but only for the rows inside it.
    pub(crate) fn with_parts_named(value: &Tilt, program: &Program) -> Value {
        let Some(value) = value.present() else { return Value::None };
        let parts = value.parts().iter().map(|part| Value::with_rows_named(part, program));
        match value {
            Tilt::Record(record, _) if !record.is_dice() => {
                Value::Record(record.names().map(String::from).zip(parts).collect())
            }
            Tilt::List(_) => Value::List(parts.collect()),
            other => Value::from_tilt(other),
        }
    }

    /// The value of any of the host's own types that can be serialized: a struct or a map is a record, a sequence or a
    /// tuple is a list, and an enum's variant is its name. A field that is `None` is `none`, or if it cannot be, takes its default.
    ///
    /// ```
    /// use tiltyard::{Pack, Value};
    ///
    /// #[derive(serde::Serialize)]
    /// struct Monster {
    ///     name: &'static str,
    ///     hp: u32,
    ///     atk: u32,
    /// }
    ///
    /// let damage = Pack::load("duel")?.function("damage")?;
    /// let ogre = Value::of(&Monster { name: "Ogre", hp: 200, atk: 40 })?;
    /// assert_eq!(damage.call(&[ogre, "Warrior".into()])?.to::<u32>()?, 15);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn of(thing: &(impl Serialize + ?Sized)) -> Result<Value, Error> {
        from_serde::value(thing)
    }

    /// The value as one of the host's own types.
    pub fn to<T: DeserializeOwned>(&self) -> Result<T, Error> {
        serde_path_to_error::deserialize(serde_json::to_value(self).unwrap_or_default())
            .map_err(|why| Error::plain(format!("this value is no `{}`", std::any::type_name::<T>()), why.to_string()))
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

    fn from_json(json: Json) -> Value {
        match json {
            Json::Null => Value::None,
            Json::Bool(truth) => Value::Bool(truth),
            Json::Number(number) => {
                number.as_i64().map_or(Value::Float(number.as_f64().unwrap_or(f64::NAN)), Value::Int)
            }
            Json::String(text) => Value::Text(text),
            Json::Array(items) => Value::List(items.into_iter().map(Value::from_json).collect()),
            Json::Object(fields) => {
                Value::Record(fields.into_iter().map(|(name, it)| (name, Value::from_json(it))).collect())
            }
        }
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
            Value::None => "none".fmt(f),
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
            Value::None => serializer.serialize_none(),
            Value::Record(fields) => as_object(fields, serializer),
            Value::List(items) => items.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        Json::deserialize(deserializer).map(Value::from_json)
    }
}

impl From<&Value> for Value {
    fn from(value: &Value) -> Value {
        value.clone()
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

from! { Int: i64, i32, u32; Float: f64; Bool: bool; Text: &str, String; List: Vec<Value>; }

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
