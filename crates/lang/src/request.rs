//! What is asked of a pack from outside: a battle's arguments, and settings.
//!
//! Only what a user wrote in Tilt is kept as text. Whatever a program has as a value stays one, and is never written out
//! to be parsed again. None of it belongs to one version of a pack, so the same request can be put to each point of a
//! sweep, or sent to another machine.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Value;
use crate::syntax::number_literal;

/// A value for a battle or a setting. As a `str`, it is how a message shows it. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument(Arc<(String, Given)>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Given {
    /// The argument's own text, which is Tilt or a row's name.
    Written,
    Int(i64),
    Float(f64),
    Bool(bool),
    /// A text, a formula, or the name of an enum's value.
    Text(Arc<str>),
    None,
    /// As it is in whichever version of the pack is asked.
    Row {
        table: String,
        position: usize,
    },
    List(Vec<Given>),
    /// The fields that it leaves out take their defaults.
    Record(Vec<(String, Given)>),
    /// With the part at `path` changed, and each record on the way to it remade.
    Remade {
        base: Argument,
        path: Vec<usize>,
        part: Box<Given>,
    },
}

/// A new value for a param, a cell or a column.
#[derive(Clone, Debug)]
pub struct Setting {
    /// `NAME=VALUE`
    pub(crate) text: String,
    /// Where its name ends, unless it has no `=`.
    pub(crate) equals: Option<usize>,
    pub(crate) value: Given,
}

impl Given {
    /// This very value, whatever the pack's numbers are.
    pub fn fixed(value: &Value) -> Given {
        match value {
            Value::Int(number) => Given::Int(*number),
            Value::Float(number) => Given::Float(*number),
            Value::Bool(truth) => Given::Bool(*truth),
            Value::List(items) => Given::List(items.iter().map(Given::fixed).collect()),
            Value::Formula(formula) => Given::Text(formula.text.clone()),
            _ if value.is_optional() => value.present().map_or(Given::None, Given::fixed),
            Value::Record(record, fields) => {
                Given::Record(record.names().map(String::from).zip(fields.iter().map(Given::fixed)).collect())
            }
            other => Given::Text(other.to_string().into()),
        }
    }
}

impl Argument {
    /// If the battle is to be recorded, `text` must be Tilt for the same value.
    pub fn new(text: String, given: Given) -> Argument {
        Argument(Arc::new((text, given)))
    }

    pub fn written(text: &str) -> Argument {
        Argument::new(text.trim().into(), Given::Written)
    }

    /// An `int` if it is whole, since that will do for either kind of number.
    pub fn number(number: f64) -> Argument {
        let is_whole = number.fract() == 0.0 && number.abs() <= crate::decimal::WHOLE_END;
        Argument::plain(&if is_whole { Value::Int(number as i64) } else { Value::Float(number) })
    }

    /// A number, a bool or an enum's value.
    pub fn plain(value: &Value) -> Argument {
        Argument::new(number_literal(value, false), Given::fixed(value))
    }

    pub fn remade(&self, path: &[usize], part: &Value) -> Argument {
        let (base, part) = (self.clone(), Box::new(Given::fixed(part)));
        Argument::new(self.to_string(), Given::Remade { base, path: path.into(), part })
    }

    pub fn given(&self) -> &Given {
        &self.0.1
    }

    /// Its text, if that is all that it is.
    pub fn as_written(&self) -> Option<&str> {
        (*self.given() == Given::Written).then_some(self)
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Argument {
        Argument::written(text)
    }
}

impl Deref for Argument {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0.0
    }
}

impl Borrow<str> for Argument {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}

impl Setting {
    pub fn new(name: &str, value: &Argument) -> Setting {
        Setting { text: format!("{name}={value}"), equals: Some(name.len()), value: value.given().clone() }
    }

    /// `NAME=VALUE`, as a user wrote it.
    pub fn written(text: &str) -> Setting {
        Setting { text: text.into(), equals: split_setting(text).map(|(name, _)| name.len()), value: Given::Written }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The name and the value of `NAME=VALUE`. An `=` in brackets is a part of the name, as in `foes["Lv=5"].hp=3`.
pub fn split_setting(text: &str) -> Option<(&str, &str)> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0usize, false, false);
    let is_the_sign = |letter| {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' if is_quoted => is_escaped = true,
            '"' if depth > 0 => is_quoted = !is_quoted,
            '[' if !is_quoted => depth += 1,
            ']' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == '=' && depth == 0
    };
    // A bracket that is never closed is the name's mistake, and is reported as that.
    text.split_once(is_the_sign).or_else(|| text.split_once('=').filter(|_| depth > 0))
}

/// Splits at the commas that are outside brackets and quotes, and drops what is blank.
pub fn split_at_commas(text: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let parts = text.split(|letter| {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && !is_quoted
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}
