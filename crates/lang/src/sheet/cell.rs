//! What a cell's text means as a number, a bool, a text, an enum value or dice.

use super::number::{self, Habit};
use super::{Format, notation};
use crate::draws::Draw;
use crate::spelling::folded;
use crate::types::ListType;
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
const TRUTHS: [[&str; 2]; 18] = [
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
    ["sí", "no"],
    ["sì", "no"],
    ["si", "no"],
    ["sim", "não"],
    ["sim", "nao"],
];

pub fn truth(text: &str) -> Option<bool> {
    let text = folded(without_zeros(text));
    TRUTHS.iter().find_map(|pair| pair.iter().position(|word| *word == text)).map(|side| side == 0)
}

/// Whether it is how a spreadsheet saves a checkbox that is not ticked.
pub fn is_unticked(text: &str) -> bool {
    ["false", "falsch", "faux", "falso"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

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
    const MONTHS: &str = "january february march april may june july august september october november december \
        märz mrz mai oktober dezember janvier février avril juin juillet août décembre enero abril agosto diciembre";
    const OTHER_WORDS: [&str; 8] = ["t", "z", "am", "pm", "de", "年", "月", "日"];
    let text = text.to_lowercase();
    let numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter(|part| !part.is_empty()).count();
    let mut words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    let is_month = |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    // Any other word or sign, or a blank beside one, makes it a sum or a remark.
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "-/.:, ".contains(letter))
        && !text.contains(" -")
        && !text.contains(" /")
        && words.clone().all(|word| is_month(word) || OTHER_WORDS.contains(&word));
    let is_numeric = || match numbers {
        2 => text.contains(['/', ':', '月']),
        _ => numbers > 2 && !text.contains(',') && ['-', '/', '.', ':', '月'].iter().any(|sign| text.contains(*sign)),
    };
    is_plain && numbers > 0 && (words.any(is_month) || is_numeric())
}

/// Such as `=B2*2` or `atk * 1.5 - 2`.
fn is_like_a_formula(text: &str) -> bool {
    text.starts_with('=') || text.contains('*') || [" + ", " - ", " / "].iter().any(|sign| text.contains(sign))
}

/// The items of a list, each as a part of `text`. Semicolons between them leave commas free for numbers.
pub fn items<'t>(text: &'t str, list: &ListType, habit: Habit) -> Result<Vec<&'t str>, Misread> {
    let split = |between| text.split_terminator(between).map(str::trim).collect::<Vec<_>>();
    let mark = habit.mark.or(habit.elsewhere);
    let has_decimal_commas = list.item == Type::Float && mark.map_or(habit.separator == Some(b';'), |mark| mark == ',');
    let is_in_number = |byte: u8| {
        text.as_bytes()
            .windows(3)
            .any(|bytes| bytes[0].is_ascii_digit() && bytes[1] == byte && bytes[2].is_ascii_digit())
    };
    let are_numbers = matches!(list.item, Type::Int | Type::Float);
    let doubt = |what: &str| {
        let title = format!("a {what} in `{}` could be part of a number, or start the next item", shortened(text));
        Err(Misread { title: Some(title), hint: "put `;` after each item, as in `1,5; 2;`".into() })
    };
    if matches!(list.item, Type::Formula(_)) && !text.contains(';') {
        return Ok(crate::split_at_commas(text));
    } else if text.contains(';') {
        return Ok(split(";"));
    } else if are_numbers && !text.contains(',') && is_in_number(b' ') {
        return doubt("blank");
    } else if !are_numbers || !is_in_number(b',') {
        return Ok(split(","));
    } else if has_decimal_commas && text.contains(", ") {
        return Ok(split(", "));
    }
    let items = split(",");
    let is_one_number = match list.item {
        Type::Int => number::mark_shown(text) != Some(',') && number::is_number(text),
        _ => number::is_number(text) || (has_decimal_commas && !text.contains('.')),
    };
    let is_counted = list.exact && list.capacity == items.len();
    let has_thousands = items.iter().any(|item| item.len() == 3 && item.starts_with('0') && !item.contains('.'));
    if text.contains(", ") || has_thousands || (is_one_number && !is_counted) {
        return doubt("comma");
    }
    Ok(items)
}

/// As much of a cell as a message quotes.
pub fn shortened(text: &str) -> String {
    text.chars().take(60).collect()
}

impl super::Cell {
    /// Whether it is how a printed table says that there is nothing here.
    pub fn is_dash(&self) -> bool {
        matches!(&*self.text, "-" | "--" | "–" | "—" | "−") || self.text.eq_ignore_ascii_case("n/a")
    }

    pub fn blanked(self) -> Self {
        Self { text: "".into(), is_blank: true, ..self }
    }

    /// Whether a workbook holds it as a date or a time.
    pub fn is_date(&self) -> bool {
        self.is_typed && !number::is_number(&self.text) && is_like_a_date(&self.text)
    }

    /// What the spreadsheet has done wrong to it.
    pub fn flaw(&self, ty: &Type, format: Format) -> Option<Misread> {
        let is_of_a_workbook = self.is_typed && format == Format::Workbook;
        let has_thousands = || self.text.parse::<f64>().is_ok_and(|number| number.abs() >= 1000.0);
        let (title, hint) = if error_code(&self.text) {
            (
                format!("this cell holds the spreadsheet's error `{}`", self.text),
                "mend it in the spreadsheet, and save again",
            )
        } else if is_of_a_workbook && self.text.starts_with('=') {
            (
                "this formula has no saved value".into(),
                "open the workbook in a spreadsheet program, recalculate it, and save it",
            )
        } else if is_of_a_workbook && ty.as_list().is_some_and(|list| list.capacity > 1) && has_thousands() {
            (
                format!("the spreadsheet may have run a list's items together into `{}`", self.text),
                "put `;` after each item, as in `100; 200;` or `1500;`",
            )
        } else {
            return None;
        };
        Some(Misread { title: Some(title), hint: hint.into() })
    }
}

/// For a host's text, which has no sheet around it.
pub fn plain_value(text: &str, ty: &Type) -> Result<Value, String> {
    value(text, ty, Habit { mark: Some('.'), ..Habit::default() }).map_err(|misread| misread.hint)
}

pub fn value(text: &str, ty: &Type, habit: Habit) -> Result<Value, Misread> {
    let value = match ty {
        Type::Int | Type::Float => notation::read(text, *ty == Type::Int, habit),
        Type::Bool => truth(text).map(Value::Bool).ok_or("write `true` or `false`".into()),
        Type::Text => Ok(Value::Text(text.into())),
        Type::Enum(of) => {
            let position = of.meant_by(text).ok_or_else(|| suggest::hint(text, of.names()))?;
            Ok(Value::Enum(of.clone(), position))
        }
        Type::Formula(ty) => Ok(crate::Formula::read(ty, text).into()),
        _ if ty.is_dice() => dice(text).ok_or("write dice such as `2d6+1`, `d6` or `4`".into()),
        _ => Err("a cell cannot hold a list of lists".into()),
    };
    value.map_err(|misread| match text {
        _ if misread.title.is_some() || (ty.is_number() && notation::is_number(text)) || number::is_number(text) => {
            misread
        }
        _ if text.starts_with('=') || (matches!(ty, Type::Int | Type::Float) && is_like_a_formula(text)) => {
            "a formula is not worked out here; write its value, or make it the field's default in the rules".into()
        }
        _ if !is_like_a_date(text) => misread,
        _ if text.matches('/').count() == 1 => {
            "a fraction looks like `1/8`; if this has become a date, format the cell as a number".into()
        }
        _ => {
            "the spreadsheet has turned it into a date or a time; format the cell as a number, and type it again".into()
        }
    })
}

/// A column of small whole numbers may have been saved as floats: `1.0` or `4,00`.
fn without_zeros(text: &str) -> &str {
    text.split_once(['.', ',']).filter(|(_, zeros)| matches!(*zeros, "0" | "00")).map_or(text, |(whole, _)| whole)
}

fn dice(text: &str) -> Option<Value> {
    let text = text.replace(['–', '−'], "-");
    let Some((count, rest)) = text.split_once(['d', 'D']) else {
        return Some(Value::dice(0, 0, without_zeros(&text).parse().ok()?));
    };
    let (sides, bonus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let digits = |text: &str| text.trim().parse::<u32>().ok().map(i64::from);
    let bonus = match bonus.split_at_checked(1) {
        Some((sign, size)) => digits(size)? * if sign == "-" { -1 } else { 1 },
        None => 0,
    };
    let (count, sides) = (if count.is_empty() { 1 } else { digits(count)? }, digits(sides)?);
    Draw::Dice.is_valid(count, sides).then(|| Value::dice(count, sides, bonus))
}
