//! A cell that holds a formula. A date, a `1,000` or a `1.200` would pass for Tilt, and mean something else there.

use super::number::{self, Habit};
use super::{Cell, Misread, notation};
use crate::syntax::{number_literal, numbers_in};

/// Its text as Tilt. `result` is the type that it gives, as that is written.
pub fn text(cell: &Cell, result: &str, habit: Habit) -> Result<String, Misread> {
    let text = &*cell.text;
    let refuse = |title: String, hint: &str| Err(Misread { title: Some(title), hint: hint.into() });
    let is_bare_date =
        |sign: char| text.split(sign).count() == 3 && text.split(sign).all(|it| it.parse::<u32>().is_ok());
    let is_in_percent = habit.is_in_percent && result == "float";
    if cell.is_date() || is_bare_date('-') || is_bare_date('/') {
        return refuse(
            format!("`{text}` could be a date"),
            "format the cell as text, and put blanks round each sign of a sum",
        );
    } else if number::is_number(text) && (is_in_percent || text.contains([',', '.'])) {
        let is_percent = is_in_percent || text.ends_with('%');
        return Ok(number_literal(&notation::read(text, result == "int", habit)?, is_percent));
    } else if is_in_percent {
        let advice = "take the `%` out of the heading, and have the formula give a share, as in `a.luck * 1%`";
        return refuse("under a heading with a `%`, this formula could give 15 or 0.15 for 15%".into(), advice);
    }
    let has_decimal_commas = habit.mark.or(habit.elsewhere).map_or(habit.separator == Some(b';'), |mark| mark == ',');
    let numbers: Vec<_> = numbers_in(text).into_iter().map(|(place, _)| place).collect();
    let could_be_thousands = |text: &str| number::mark_shown(text).is_none() && number::is_number(text);
    for pair in numbers.windows(2).filter(|pair| &text[pair[0].end..pair[1].start] == ",") {
        let both = &text[pair[0].start..pair[1].end];
        if (could_be_thousands(both) || (has_decimal_commas && number::is_number(both)))
            && takes_any_count(&text[..pair[0].start])
        {
            let advice = "for two, put a blank after the comma; for one, write it as in `1000` or `0.5`";
            return refuse(format!("`{both}` could be one number, or two"), advice);
        }
    }
    let mut spelt = numbers.iter().map(|place| &text[place.clone()]);
    match spelt.find(|it| has_decimal_commas && it.contains('.') && could_be_thousands(it)) {
        Some(number) => {
            let advice = format!("for thousands, write `{}`; for the fraction, `{number}0`", number.replace('.', ""));
            refuse(format!("the `.` in `{number}` could mark thousands or a fraction"), &advice)
        }
        None => Ok(text.into()),
    }
}

/// Whether the bracket that is open at the end of a text is one in which an item too many would go unnoticed.
fn takes_any_count(before: &str) -> bool {
    let mut depth = 0;
    let open = before.rfind(|letter| {
        depth += i32::from(matches!(letter, ')' | ']')) - i32::from(matches!(letter, '(' | '['));
        depth < 0
    });
    open.is_some_and(|at| {
        before[at..].starts_with('[') || ["min", "max"].iter().any(|it| before[..at].trim_end().ends_with(it))
    })
}
