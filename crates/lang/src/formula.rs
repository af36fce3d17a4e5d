//! A formula as a value: what a cell such as `2d6 + a.atk - b.def` holds, or `(a, b) => ...` gives.
//!
//! It captures no variables, so its text is all that it is. Two with the same text are equal, a battle's state holds one
//! as it holds any text, and it means the same in every version of a pack. `check/formulas` turns each into a function.

use std::fmt;
use std::sync::Arc;

use crate::syntax::{is_name, number_literal, numbers_in};
use crate::{Span, Value};

/// One `fn(...) -> ...` in the rules. Its arguments' types are looked up only when they are needed, since a `Skill` may
/// have a formula that takes a `Unit`, which has skills.
#[derive(Debug)]
pub struct FormulaType {
    /// Where it is written. The checker follows formulas from one such place to another.
    pub(crate) home: Span,
    pub(crate) written: String,
    /// What a cell calls its arguments.
    pub(crate) names: Vec<String>,
    /// Its types alone. A formula fits any place that has the same.
    pub(crate) shape: Arc<str>,
}

#[derive(Debug)]
pub struct Formula {
    pub ty: Arc<FormulaType>,
    /// `(a, b) => BODY`
    pub text: Arc<str>,
}

const ARROW: &str = ") => ";

impl PartialEq for FormulaType {
    fn eq(&self, other: &Self) -> bool {
        self.home == other.home && self.shape == other.shape
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// The names before the `=>` that a text starts with, and what follows it.
fn split(text: &str) -> Option<(Vec<&str>, &str)> {
    let (names, body) = text.split_once("=>")?;
    let names = names.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(names);
    let names: Vec<&str> = names.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
    names.iter().all(|name| is_name(name.trim_start_matches('_')) || *name == "_").then_some((names, body))
}

impl Formula {
    pub(crate) fn new(ty: &Arc<FormulaType>, names: &[&str], body: &str) -> Formula {
        Formula { ty: ty.clone(), text: format!("({}{ARROW}{}", names.join(", "), body.trim()).into() }
    }

    /// As a cell, a setting or a host gives it: with the type's own names, unless it starts with others.
    pub fn read(ty: &Arc<FormulaType>, text: &str) -> Formula {
        let (names, body) = split(text).unwrap_or_else(|| (ty.names.iter().map(String::as_str).collect(), text));
        Formula::new(ty, &names, body)
    }

    /// Its arguments' names, and its body.
    pub(crate) fn parts(&self) -> (Vec<&str>, &str) {
        let (names, body) = self.text.split_once(ARROW).unwrap_or(("(", ""));
        (names[1..].split(", ").filter(|name| !name.is_empty()).collect(), body)
    }

    /// The same for two only if they have the same text and start in the same place.
    pub fn key(&self) -> Arc<str> {
        format!("{:?} {}", self.ty.home, self.text).into()
    }

    /// The numbers that are written in it, in order.
    pub fn numbers(&self) -> Vec<Value> {
        numbers_in(&self.text).into_iter().map(|(_, number)| number).collect()
    }

    pub(crate) fn with_number(&self, position: usize, new: &Value) -> Option<Formula> {
        let (place, old) = numbers_in(&self.text).into_iter().nth(position)?;
        let mut text = String::from(&*self.text);
        text.replace_range(place.clone(), &number_like(new, (&old, &self.text[place])));
        Some(Formula { ty: self.ty.clone(), text: text.into() })
    }
}

/// A new number as the old one was written: whole if it can be, or as a float or a percentage.
pub(crate) fn number_like(new: &Value, (old, text): (&Value, &str)) -> String {
    match (new, old) {
        (Value::Float(new), Value::Int(_)) if new.fract() == 0.0 && new.abs() < crate::decimal::WHOLE_END => {
            (*new as i64).to_string()
        }
        (Value::Int(new), Value::Float(_)) => number_literal(&Value::Float(*new as f64), text.ends_with('%')),
        _ => number_literal(new, text.ends_with('%')),
    }
}

/// As its cell would hold it.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (names, body) = self.parts();
        f.write_str(if names == self.ty.names { body } else { &self.text })
    }
}

impl From<Formula> for Value {
    fn from(formula: Formula) -> Value {
        Value::Formula(Arc::new(formula))
    }
}
