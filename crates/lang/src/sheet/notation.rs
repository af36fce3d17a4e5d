//! Numbers as rule books print them: a save of `4+`, a rating of `1/8`, and a plain `15` under the heading `Crit %`.

use super::Misread;
use super::number::{self, Habit};
use crate::Value;

const FRACTIONS: [(char, &str); 9] = [
    ('½', "1/2"),
    ('⅓', "1/3"),
    ('⅔', "2/3"),
    ('¼', "1/4"),
    ('¾', "3/4"),
    ('⅛', "1/8"),
    ('⅜', "3/8"),
    ('⅝', "5/8"),
    ('⅞', "7/8"),
];
/// A new number is written as a fraction if it is one with a denominator up to this.
const LARGEST_DENOMINATOR: u32 = 1000;

/// The 4 of `4+`.
fn without_plus(text: &str) -> &str {
    text.strip_suffix('+').filter(|size| size.starts_with(|it: char| it.is_ascii_digit())).unwrap_or(text)
}

/// The numerator and the denominator of `1/8`, `1 1/2` or `½`. A date such as `01/08` is none.
fn fraction(text: &str) -> Option<(f64, f64)> {
    if let Some((sign, spelt)) = FRACTIONS.iter().find(|(sign, _)| text.ends_with(*sign)) {
        return fraction(&format!("{} {spelt}", text.strip_suffix(*sign).filter(|whole| whole.is_ascii())?));
    }
    let digits = |text: &str| {
        let is_plain = text.bytes().all(|it| it.is_ascii_digit()) && (text == "0" || !text.starts_with('0'));
        text.parse::<u32>().ok().filter(|_| is_plain).map(f64::from)
    };
    let (above, below) = text.split_once(['/', '⁄'])?;
    let size = above.strip_prefix(['-', '−', '+']).unwrap_or(above).trim();
    let below = digits(below.trim()).filter(|below| *below > 0.0)?;
    let size = match size.split_once(' ') {
        Some((whole, part)) => digits(whole)? * below + digits(part.trim()).filter(|part| *part < below)?,
        None => digits(size)?,
    };
    Some((if above.starts_with(['-', '−']) { -size } else { size }, below))
}

fn has_percent_sign(text: &str) -> bool {
    text.ends_with(['%', '％'])
}

pub fn is_fraction(text: &str) -> bool {
    fraction(text).is_some()
}

/// Its size, or the lesser if it could be read in two ways.
pub fn least_size(text: &str) -> Option<f64> {
    let as_fraction = fraction(text).map(|(above, below)| above / below);
    number::readings(without_plus(text)).chain(as_fraction).map(f64::abs).reduce(f64::min)
}

pub fn is_number(text: &str) -> bool {
    number::is_number(without_plus(text)) || is_fraction(text)
}

pub fn read(text: &str, is_whole: bool, habit: Habit) -> Result<Value, Misread> {
    let text = without_plus(text);
    let is_in_percent = habit.is_in_percent && !is_whole && !has_percent_sign(text);
    match fraction(text) {
        // Even `4/2` is more likely two numbers, or a date, than a way to write 2.
        Some(_) if is_whole => Err("for a fraction, make the field a `float`".into()),
        Some((above, below)) => Ok(Value::Float(above / if is_in_percent { 100.0 * below } else { below })),
        None if is_in_percent => number::read(&format!("{text}%"), false, habit),
        None => number::read(text, is_whole, habit),
    }
}

/// A number in the notation of `old`, or if that is blank, of its `column`. The rest is as for [`number::write`].
pub fn write(value: &Value, old: &str, column: &[&str], habit: Habit, needs_mark: bool) -> String {
    let model = [old].iter().chain(column).copied().find(|text| !text.is_empty()).unwrap_or_default();
    let (size, is_whole) = (value.number().unwrap_or_default(), matches!(value, Value::Int(_)));
    let reads_back = |text: &String| read(text, is_whole, habit).is_ok_and(|back| back == *value);
    if is_fraction(model) && !habit.is_in_percent && size.fract() != 0.0 {
        let mut fractions = (2..=LARGEST_DENOMINATOR).map(|it| format!("{}/{it}", (size * f64::from(it)).round()));
        if let Some(text) = fractions.find(reads_back) {
            return text;
        }
    }
    let is_in_percent = habit.is_in_percent && !is_whole;
    let plain = |text: &str| match without_plus(text) {
        text if !number::is_number(text) => String::new(),
        text if is_in_percent && !has_percent_sign(text) => format!("{text}%"),
        text => text.into(),
    };
    let mut others: Vec<String> = column.iter().map(|text| plain(text)).collect();
    others.extend(is_in_percent.then(|| "1%".into()));
    let text = number::write(value, &plain(old), others.iter().map(String::as_str), habit, needs_mark);
    // A plain 0.5 under such a heading could be taken for a share, so it keeps its sign.
    let drops_sign = is_in_percent && !has_percent_sign(model) && (size == 0.0 || size.abs() >= 0.01);
    let text = if drops_sign { text.trim_end_matches('%').trim_end().into() } else { text };
    match () {
        _ if size >= 0.0 && without_plus(model) != model => format!("{text}+"),
        _ if size > 0.0 && model.starts_with('+') => format!("+{text}"),
        _ => text,
    }
}
