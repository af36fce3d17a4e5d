//! Numbers and texts as they are written in Tilt.

use super::{Number, parse_number};
use crate::Value;

/// A number with all its digits, and as a percentage if that is wanted and loses none. A float never looks whole.
pub fn number_literal(value: &Value, as_percent: bool) -> String {
    let Value::Float(number) = value else { return value.to_string() };
    let number = number + 0.0;
    let percent = format!("{number}e2").parse::<f64>().ok().map(|percent| format!("{percent}%"));
    let is_same = |text: &String| matches!(parse_number(text.trim_start_matches('-')), Some(Number::Float(size)) if size == number.abs());
    match percent.filter(|text| as_percent && is_same(text)) {
        Some(percent) => percent,
        None if number.fract() == 0.0 => format!("{number}.0"),
        None => number.to_string(),
    }
}

pub(crate) fn text_literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
