//! What a cell's text means as a number, a bool, a text, an enum value or dice.

use crate::draws::Draw;
use crate::syntax::{Number, parse_number};
use crate::{Type, Value, suggest};

/// A heading or a name without its case and spacing, so that `Max HP` matches `max_hp`.
pub fn simplified(text: &str) -> String {
    text.chars()
        .filter(|letter| !letter.is_whitespace() && !matches!(letter, '_' | '-'))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The value, or a hint about what the cell should hold.
pub fn plain_value(text: &str, ty: &Type) -> Result<Value, String> {
    match ty {
        Type::Int => whole_number(text).map(Value::Int).ok_or_else(|| match number(text) {
            Some(_) => "write a whole number with digits alone, or make the field a `float`".into(),
            None => "write a whole number, such as 1200".into(),
        }),
        Type::Float => number(text).map(Value::Float).ok_or_else(|| "write a number, such as 0.25 or 25%".into()),
        Type::Bool => match text.to_lowercase().as_str() {
            "true" | "yes" | "1" => Ok(Value::Bool(true)),
            "false" | "no" | "0" => Ok(Value::Bool(false)),
            _ => Err("write `true` or `false`".into()),
        },
        Type::Text => Ok(Value::Text(text.into())),
        Type::Enum(of) => {
            let position =
                of.position(text).or_else(|| of.names().position(|name| simplified(name) == simplified(text)));
            position.map(|position| Value::Enum(of.clone(), position)).ok_or_else(|| suggest::hint(text, of.names()))
        }
        _ if ty.is_dice() => dice(text).ok_or_else(|| "write dice such as `2d6+1`, `d6` or `4`".into()),
        _ => Err("a cell cannot hold a list of lists".into()),
    }
}

fn dice(text: &str) -> Option<Value> {
    let Some((count, rest)) = text.split_once(['d', 'D']) else { return Some(Value::dice(0, 0, whole_number(text)?)) };
    let (sides, bonus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let digits = |text: &str| text.trim().parse::<u32>().ok().map(i64::from);
    let bonus = match bonus.split_at_checked(1) {
        Some((sign, size)) => digits(size)? * if sign == "-" { -1 } else { 1 },
        None => 0,
    };
    let (count, sides) = (if count.is_empty() { 1 } else { digits(count)? }, digits(sides)?);
    Draw::Dice.is_valid(count, sides).then(|| Value::dice(count, sides, bonus))
}

fn whole_number(text: &str) -> Option<i64> {
    // Three zeros could be a thousands group, as in 1.000, so only one or two are dropped.
    let digits = text.strip_suffix(".0").or_else(|| text.strip_suffix(".00")).unwrap_or(text);
    digits.replace('_', "").parse().ok()
}

fn number(text: &str) -> Option<f64> {
    let size = match parse_number(text.strip_prefix(['-', '+']).unwrap_or(text))? {
        Number::Int(whole) => whole as f64,
        Number::Float(fraction) => fraction,
    };
    Some(if text.starts_with('-') { -size } else { size })
}
