//! What a cell's text means as a number, a bool, a text, an enum value or dice.

use super::number::{self, Habit};
use crate::draws::Draw;
use crate::spelling::folded;
use crate::{Type, Value, suggest};

/// Why a cell has no value of its type.
pub struct Misread {
    /// Unless it is enough to say what the cell should have been.
    pub title: Option<String>,
    pub hint: String,
}

impl<T: Into<String>> From<T> for Misread {
    fn from(hint: T) -> Misread {
        Misread { title: None, hint: hint.into() }
    }
}

/// True and false, as people and as spreadsheets in some languages write them.
const TRUTHS: [[&str; 2]; 13] = [
    ["true", "false"],
    ["yes", "no"],
    ["1", "0"],
    ["y", "n"],
    ["t", "f"],
    ["on", "off"],
    ["wahr", "falsch"],
    ["vrai", "faux"],
    ["verdadero", "falso"],
    ["verdadeiro", "falso"],
    ["vero", "falso"],
    ["ja", "nein"],
    ["oui", "non"],
];

/// A bool in the words and the case of `old`.
pub fn truth_like(truth: bool, old: &str) -> String {
    let pair = TRUTHS.iter().find(|pair| pair.contains(&&*folded(old))).unwrap_or(&TRUTHS[0]);
    let word = pair[usize::from(!truth)];
    match old.chars().filter(|letter| letter.is_uppercase()).count() {
        0 => word.into(),
        1 => word[..1].to_uppercase() + &word[1..],
        _ => word.to_uppercase(),
    }
}

/// Whether it is what a spreadsheet shows for a formula that failed, in any language, or for a column that is too narrow.
pub fn error_code(text: &str) -> bool {
    let Some(code) = text.strip_prefix('#') else {
        return text.strip_prefix("Err:").is_some_and(|number| number.parse::<u16>().is_ok());
    };
    let is_shouted =
        code.len() > 2 && code.ends_with(['!', '?']) && !code.contains([' ']) && !code.contains(char::is_lowercase);
    is_shouted
        || ["N/A", "NV", "N/D", "N/B", "Н/Д"].contains(&code)
        || (code.len() > 1 && code.bytes().all(|it| it == b'#'))
}

/// Such as `3-Apr`, `4/3/2026`, `03.04.26` or `1:30`.
fn is_like_a_date(text: &str) -> bool {
    const MONTHS: &str =
        "jan feb mar apr may jun jul aug sep oct nov dec mär mrz mai okt dez fév avr jui aoû déc ene abr ago dic";
    let text = text.to_lowercase();
    let parts: Vec<&str> = text.split(['-', '/', '.', ':', ' ', 't']).filter(|part| !part.is_empty()).collect();
    let numbers = parts.iter().filter(|part| part.parse::<u16>().is_ok()).count();
    let has_month =
        MONTHS.split(' ').any(|month| text.split(|it: char| !it.is_alphabetic()).any(|word| word.starts_with(month)));
    (numbers > 0 && has_month) || numbers > 2 || (numbers == 2 && text.contains(['/', ':']))
}

/// The items of a list, each as a part of `text`. Semicolons between them leave commas free for decimals.
pub fn items<'t>(text: &'t str, item: &Type, habit: Habit) -> Result<Vec<&'t str>, Misread> {
    let has_decimal_commas =
        *item == Type::Float && habit.mark.map_or(habit.separator == Some(b';'), |mark| mark == ',');
    let between = match text {
        "" => return Ok(Vec::new()),
        _ if text.contains(';') => ";",
        _ if has_decimal_commas && text.contains(", ") => ", ",
        _ if has_decimal_commas && text.contains(',') && !text.contains('.') => {
            let title = format!("the comma in `{text}` could mark a fraction or the next item");
            return Err(Misread { title: Some(title), hint: "put `;` after each item, as in `1,5; 2;`".into() });
        }
        _ => ",",
    };
    Ok(text.split_terminator(between).map(str::trim).collect())
}

impl super::Cell {
    /// What is wrong with it whatever its field is.
    pub fn flaw(&self) -> Option<Misread> {
        let (title, hint) = if error_code(&self.text) {
            (
                format!("this cell holds the spreadsheet's error `{}`", self.text),
                "mend it in the spreadsheet, and save again",
            )
        } else if self.is_typed && self.text.starts_with('=') {
            (
                "this formula has no saved value".into(),
                "open the workbook in a spreadsheet program, recalculate it, and save it",
            )
        } else {
            return None;
        };
        Some(Misread { title: Some(title), hint: hint.into() })
    }
}

/// For a host's text, which has no sheet around it.
pub fn plain_value(text: &str, ty: &Type) -> Result<Value, String> {
    value(text, ty, Habit { mark: Some('.'), separator: None }).map_err(|misread| misread.hint)
}

pub fn value(text: &str, ty: &Type, habit: Habit) -> Result<Value, Misread> {
    let value = match ty {
        Type::Int | Type::Float => number::read(text, *ty == Type::Int, habit),
        Type::Bool => {
            let text = folded(text);
            let side = TRUTHS.iter().find_map(|pair| pair.iter().position(|word| *word == text));
            side.map(|side| Value::Bool(side == 0)).ok_or("write `true` or `false`".into())
        }
        Type::Text => Ok(Value::Text(text.into())),
        Type::Enum(of) => {
            let position = of.meant_by(text).ok_or_else(|| suggest::hint(text, of.names()))?;
            Ok(Value::Enum(of.clone(), position))
        }
        _ if ty.is_dice() => dice(text).ok_or("write dice such as `2d6+1`, `d6` or `4`".into()),
        _ => Err("a cell cannot hold a list of lists".into()),
    };
    value.map_err(|misread| match misread.title.is_none() && !number::is_number(text) && is_like_a_date(text) {
        true => {
            "the spreadsheet has turned it into a date or a time; format the cell as a number, and type it again".into()
        }
        false => misread,
    })
}

fn dice(text: &str) -> Option<Value> {
    let Some((count, rest)) = text.split_once(['d', 'D']) else { return Some(Value::dice(0, 0, text.parse().ok()?)) };
    let (sides, bonus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let digits = |text: &str| text.trim().parse::<u32>().ok().map(i64::from);
    let bonus = match bonus.split_at_checked(1) {
        Some((sign, size)) => digits(size)? * if sign == "-" { -1 } else { 1 },
        None => 0,
    };
    let (count, sides) = (if count.is_empty() { 1 } else { digits(count)? }, digits(sides)?);
    Draw::Dice.is_valid(count, sides).then(|| Value::dice(count, sides, bonus))
}
