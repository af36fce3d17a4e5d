//! Tilt's values as a host program sees them.

use std::fmt;

use serde::{Serialize, Serializer};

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
        use tiltyard_lang::Value as Tilt;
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
