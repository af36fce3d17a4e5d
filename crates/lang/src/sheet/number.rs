//! Numbers as spreadsheets write them in any country: `12.5%`, `12,5 %`, `1,200.00`, `1.200,00`, `1 200`.
//!
//! A text is tried with a point for its decimal mark, and with a comma. Nearly always only one fits, or both give the same.
//! `1,200` and `1.200` fit both, and are settled by the sheet's [`Habit`] or refused.

use std::ops::RangeInclusive;

use super::Misread;
use crate::Value;

/// What is known of how a cell's numbers are written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habit {
    /// The decimal mark that its column shows.
    pub mark: Option<char>,
    /// The one that the other columns agree on.
    pub elsewhere: Option<char>,
    /// That of the cells, if it is a text file.
    pub separator: Option<u8>,
    /// Whether its heading says that a plain number is a percentage.
    pub is_in_percent: bool,
}

/// A number's parts, for one choice of decimal mark.
#[derive(Debug)]
struct Spelt {
    mark: char,
    is_negative: bool,
    whole: String,
    /// What stands between its thousands.
    group: Option<char>,
    fraction: String,
    exponent: Option<i32>,
    /// Such as `%`, with any blank before it.
    percent: String,
}

const GROUPS: [char; 9] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];

fn spelt(text: &str, mark: char) -> Option<Spelt> {
    let narrow = |letter: char| match letter {
        '！'..='～' => char::from((letter as u32 - '！' as u32) as u8 + b'!'),
        '−' | '–' => '-',
        _ => letter,
    };
    let text: String = text.chars().map(narrow).collect();
    let size = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let (size, percent) = size.split_at(size.strip_suffix('%').map_or(size.len(), |size| size.trim_end().len()));
    let (size, exponent) = match size.split_once(['e', 'E']) {
        Some((size, exponent)) => (size, Some(exponent.parse::<i16>().ok()?.into())),
        None => (size, None),
    };
    let (whole, fraction) = size.split_once(mark).unwrap_or((size, ""));
    let group = whole.chars().find(|letter| !letter.is_ascii_digit());
    if let Some(group) = group.filter(|group| *group != '_') {
        let groups: Vec<&str> = whole.split(group).collect();
        let [first, middle @ .., last] = &groups[..] else { return None };
        // India writes 1,00,000.
        let is_full = |digits: &&str| digits.len() == 3 || (digits.len() == 2 && group == ',');
        let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !(GROUPS.contains(&group) && starts_well && middle.iter().all(is_full) && last.len() == 3) {
            return None;
        }
    }
    let (whole, fraction) = (whole.replace(|letter| Some(letter) == group, ""), fraction.replace('_', ""));
    let is_number =
        whole.len() + fraction.len() > 0 && whole.bytes().chain(fraction.bytes()).all(|it| it.is_ascii_digit());
    (is_number && !size.ends_with(',')).then(|| Spelt {
        mark,
        is_negative: text.starts_with('-'),
        whole,
        group,
        fraction,
        exponent,
        percent: percent.into(),
    })
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && (is_digits(text) || spelt(text, '.').is_some() || spelt(text, ',').is_some())
}

/// The decimal mark that a number proves its writer to use.
pub fn mark_shown(text: &str) -> Option<char> {
    match text.contains(['.', ',']).then(|| (spelt(text, '.'), spelt(text, ',')))? {
        (Some(_), None) => Some('.'),
        (None, Some(_)) => Some(','),
        _ => None,
    }
}

/// Its value with a point for the decimal mark, and with a comma.
pub fn readings(text: &str) -> impl Iterator<Item = f64> {
    ['.', ','].into_iter().filter_map(|mark| spelt(text, mark)?.float())
}

/// Its value with that decimal mark, or with the other if only that fits.
pub fn reading(text: &str, by_comma: bool) -> Option<f64> {
    match is_digits(text) {
        true => text.parse().ok().filter(|number: &f64| number.is_finite()),
        false if by_comma => readings(text).last(),
        false => readings(text).next(),
    }
}

/// Whether one of these numbers, rounded to the digits that the text has, is the text's.
pub fn could_show(text: &str, by_comma: bool, numbers: RangeInclusive<f64>) -> bool {
    let decimals = text.rsplit_once(['.', ',']).map_or(0, |(_, fraction)| fraction.matches(char::is_numeric).count());
    let slack = 0.51 / 10f64.powi(decimals as i32 + if text.ends_with('%') { 2 } else { 0 });
    reading(text, by_comma).is_some_and(|own| {
        let slack = slack + 1e-9 * own.abs();
        numbers.start() - own <= slack && own - numbers.end() <= slack
    })
}

/// A spreadsheet works to 15 digits, and hides the noise beyond them that makes 100 * 1.1 no whole number.
pub fn without_noise(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) }
}

impl Spelt {
    fn float(&self) -> Option<f64> {
        // Moving the decimal point in the text makes 5.2% exactly 0.052, which dividing by 100 would not.
        let exponent = self.exponent.unwrap_or(0) - if self.percent.is_empty() { 0 } else { 2 };
        let size: f64 = format!("0{}.{}e{exponent}", self.whole, self.fraction).parse().ok()?;
        size.is_finite().then_some(if self.is_negative { -size } else { size })
    }

    fn int(&self) -> Result<i64, &'static str> {
        let digits = format!("{}{}", self.whole, self.fraction);
        let zeros = i64::from(self.exponent.unwrap_or(0)) - self.fraction.len() as i64;
        let (kept, dropped) = digits.split_at(digits.len().saturating_sub((-zeros).max(0) as usize));
        if !self.percent.is_empty() {
            return Err("take the % away, or make the field a `float`");
        } else if dropped.bytes().any(|digit| digit != b'0') {
            // In a larger number, a true fraction could lie beyond those digits.
            let whole = self.float().map(without_noise).filter(|number| number.fract() == 0.0 && number.abs() < 1e12);
            return whole.map(|whole| whole as i64).ok_or("round it, or make the field a `float`");
        }
        let sign = if self.is_negative { "-" } else { "" };
        let number = format!("{sign}0{kept}{}", "0".repeat(zeros.clamp(0, 20) as usize)).parse::<i64>();
        match number.map_err(|_| "whole numbers reach about 9.2e18")? {
            // Excel shows any number of twelve digits or more like this, and saves what it shows.
            large if zeros > 0 && large.unsigned_abs() >= 100_000_000_000 => {
                Err("the spreadsheet has dropped some of its digits; format the cell as a number, and save again")
            }
            number => Ok(number),
        }
    }
}

fn chosen(text: &str, is_whole: bool, habit: Habit) -> Result<Spelt, Misread> {
    let (by_point, by_comma) = match (spelt(text, '.'), spelt(text, ',')) {
        (Some(by_point), Some(by_comma)) => (by_point, by_comma),
        (Some(only), None) | (None, Some(only)) => return Ok(only),
        (None, None) if is_whole => return Err("write a whole number, such as 1200".into()),
        (None, None) => return Err("write a number, such as 0.25 or 25%".into()),
    };
    // The separator tells which mark is likely, if the type agrees with it.
    let likely = match (by_point.group, by_comma.group, is_whole, habit.separator) {
        (point, comma, ..) if point == comma => {
            return Ok(if habit.mark.or(habit.elsewhere) == Some(',') { by_comma } else { by_point });
        }
        (Some(','), _, true, separator) if separator != Some(b';') => Some('.'),
        (_, Some('.'), true, Some(b';')) => Some(','),
        (_, Some('.'), false, Some(b',')) => Some('.'),
        _ => None,
    };
    let mark = habit.mark.or(if habit.elsewhere == likely { likely } else { habit.elsewhere.xor(likely) });
    let (thousands, decimal) = if by_point.group.is_some() { (&by_point, &by_comma) } else { (&by_comma, &by_point) };
    let doubt = || {
        let (percent, sign) = (&decimal.percent, if decimal.is_negative { "-" } else { "" });
        let large = format!("{sign}{}{percent}", thousands.whole);
        let small = format!("{sign}{}{}{}0{percent}", decimal.whole, decimal.mark, decimal.fraction);
        let small_too =
            if is_whole { "a fraction needs a `float` field".into() } else { format!("for the fraction, `{small}`") };
        let title = format!("the `{}` in `{text}` could mark thousands or a fraction", decimal.mark);
        Misread { title: Some(title), hint: format!("for thousands, write `{large}`; {small_too}") }
    };
    match mark {
        Some(',') => Ok(by_comma),
        Some(_) => Ok(by_point),
        None => Err(doubt()),
    }
}

pub fn read(text: &str, is_whole: bool, habit: Habit) -> Result<Value, Misread> {
    match (text.parse().ok().filter(|_| is_digits(text)), is_whole) {
        (Some(number), true) => Ok(Value::Int(number)),
        (Some(number), false) => Ok(Value::Float(number as f64)),
        (None, true) => Ok(Value::Int(chosen(text, true, habit)?.int()?)),
        (None, false) => Ok(Value::Float(chosen(text, false, habit)?.float().ok_or("this number is too large")?)),
    }
}

/// A number in the style of `old`, with what that does not show taken from the rest of its `column`. Where other cells
/// need a mark to be shown, it goes on showing that of `old`.
pub fn write<'c>(
    value: &Value,
    old: &'c str,
    column: impl Iterator<Item = &'c str>,
    habit: Habit,
    needs_mark: bool,
) -> String {
    let is_whole = matches!(value, Value::Int(_));
    let all: Vec<Spelt> =
        [old].into_iter().chain(column).filter_map(|text| chosen(text, is_whole, habit).ok()).collect();
    let own = all.first().filter(|_| !old.is_empty());
    let likely = if habit.separator == Some(b';') { ',' } else { '.' };
    let shown = all.iter().find(|it| !it.fraction.is_empty()).map(|it| it.mark);
    let mark = shown.or(habit.mark).or(habit.elsewhere).unwrap_or(likely);
    let group = all.iter().find(|it| it.whole.len() > 3).and_then(|it| it.group).filter(|group| *group != mark);
    let percent = own.or(all.iter().find(|it| !it.percent.is_empty())).map_or("", |it| &it.percent);

    let plain = crate::number_literal(value, !percent.is_empty());
    let (plain, percent) = plain.strip_suffix('%').map_or((&*plain, ""), |plain| (plain, percent));
    let (sign, size) = plain.split_at(usize::from(plain.starts_with('-')));
    let (whole, fraction) =
        size.strip_suffix(".0").unwrap_or(size).split_once('.').unwrap_or((size.trim_end_matches(".0"), ""));
    // Decimals that end in 0 are a format's, and not the number's own.
    let is_padded = all.iter().any(|it| it.fraction.ends_with('0'));
    let decimals = all.first().filter(|_| is_padded).map_or(0, |it| it.fraction.len());
    let thousands: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let written = |group: Option<char>, decimals: usize| {
        let (whole, fraction) =
            (thousands.join(&group.map(String::from).unwrap_or_default()), format!("{fraction:0<decimals$}"));
        format!("{sign}{whole}{}{fraction}{percent}", if fraction.is_empty() { String::new() } else { mark.into() })
    };
    // It must read back even if it takes the place of the only cell that showed the mark.
    let others =
        all.iter().skip(usize::from(own.is_some())).filter_map(|it| (it.fraction.len() % 3 != 0).then_some(it.mark));
    let habit = Habit { mark: others.into_iter().next(), elsewhere: None, ..habit };
    let to_show = mark_shown(old).filter(|_| needs_mark && habit.mark.is_none());
    let serves = |text: &&String| {
        read(text, is_whole, habit).is_ok_and(|back| back == *value)
            && (to_show.is_none() || mark_shown(text) == to_show)
    };
    let ways = [written(group, decimals), written(None, decimals), written(None, 1), written(None, 4)];
    ways.iter().find(serves).unwrap_or(&ways[3]).clone()
}
