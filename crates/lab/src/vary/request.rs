//! What a user asks to have varied, before any pack has been looked at.

use serde::{Deserialize, Serialize};
use tiltyard_lang::{Argument, Term, split_at_commas, split_setting};

use super::Way;

/// A param, a cell, a column or a battle's argument, and the values to put it through.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vary {
    /// As a message shows it.
    pub(super) text: String,
    pub(super) name: String,
    pub(super) way: Way,
    pub(super) values: Wanted,
    /// Whether its numbers were written as percentages.
    pub(super) is_percent: bool,
    /// Whether a sweep draws a line for each of its values. A name alone may then be a table's.
    pub(crate) is_by: bool,
    /// Whether it means the battle's argument, even where a param has the same name.
    pub(super) is_argument: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Wanted {
    /// None were given.
    Usual,
    Range {
        low: Argument,
        high: Argument,
        step: Option<Argument>,
        is_inclusive: bool,
    },
    List(Vec<Argument>),
    /// A range with a dash for its two dots.
    Dashed(String, String),
    Incomplete,
}

impl Wanted {
    pub fn given(&self) -> Vec<&Argument> {
        match self {
            Wanted::Range { low, high, step, .. } => [low, high].into_iter().chain(step).collect(),
            Wanted::List(items) => items.iter().collect(),
            _ => Vec::new(),
        }
    }
}

impl Vary {
    /// Such as `Warrior.atk=10..40:5`, `rules=stated,example`, or a name alone.
    pub fn written(text: &str) -> Vary {
        let text = text.trim();
        match split_setting(text) {
            Some((name, values)) => Vary { text: text.into(), ..Vary::through(name, values) },
            None => Vary { text: text.into(), ..Vary::new(text, "", Wanted::Usual) },
        }
    }

    /// The same, as what a sweep draws a line for each of.
    pub fn by(text: &str) -> Vary {
        Vary::written(text).in_lines()
    }

    pub fn in_lines(self) -> Vary {
        Vary { is_by: true, ..self }
    }

    pub fn of_argument(self) -> Vary {
        Vary { is_argument: true, ..self }
    }

    /// Here and below, a name may end in `+` or `*`, to add the values or to multiply by them.
    pub fn through(name: &str, values: &str) -> Vary {
        Vary::new(name, values, Wanted::written(values))
    }

    pub fn in_steps(name: &str, low: f64, high: f64, step: f64) -> Vary {
        let [low, high, step] = [low, high, step].map(Argument::number);
        let text = format!("{low}..{high}:{step}");
        Vary::new(name, &text, Wanted::Range { low, high, step: Some(step), is_inclusive: true })
    }

    pub fn listed(name: &str, values: Vec<Argument>) -> Vary {
        Vary::new(name, &values.join(","), if values.is_empty() { Wanted::Incomplete } else { Wanted::List(values) })
    }

    pub(super) fn term(&self) -> Term {
        if self.is_by { Term::By } else { Term::Vary }
    }

    fn new(name: &str, shown: &str, values: Wanted) -> Vary {
        let name = name.trim();
        let (bare, way) = match (name.strip_suffix('+'), name.strip_suffix('*')) {
            (Some(bare), _) => (bare, Way::Add),
            (_, Some(bare)) => (bare, Way::Multiply),
            _ => (name, Way::Set),
        };
        Vary {
            text: format!("{name}={shown}"),
            name: bare.into(),
            way,
            values,
            is_percent: shown.contains('%'),
            is_by: false,
            is_argument: false,
        }
    }
}

impl Wanted {
    fn written(text: &str) -> Wanted {
        let is_digits =
            |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit() || b" .%".contains(&it));
        if let Some((low, high)) =
            text.split_once('-').filter(|(a, b)| is_digits(a) && is_digits(b) && !a.contains(".."))
        {
            return Wanted::Dashed(low.into(), high.into());
        }
        // Two dots in brackets or quotes belong to an expression.
        let count = |text: &str, letters: &[char]| text.matches(letters).count();
        let is_outside = |low: &str| count(low, &['(', '[']) == count(low, &[')', ']']) && count(low, &['"']) % 2 == 0;
        let dots =
            text.match_indices("..").map(|(at, _)| (&text[..at], &text[at + 2..])).find(|(low, _)| is_outside(low));
        match (dots, split_at_commas(text)) {
            (Some((low, rest)), _) if !low.trim().is_empty() && !rest.trim().is_empty() => {
                let (rest, is_inclusive) = rest.strip_prefix('<').map_or((rest, true), |rest| (rest, false));
                let parts = [":", " step ", " by "].into_iter().find_map(|word| rest.split_once(word));
                let (high, step) = parts.map_or((rest, None), |(high, step)| (high, Some(step.into())));
                Wanted::Range { low: low.into(), high: high.into(), step, is_inclusive }
            }
            (None, items) if !items.is_empty() => Wanted::List(items.into_iter().map(Argument::written).collect()),
            _ => Wanted::Incomplete,
        }
    }
}

impl From<&str> for Vary {
    fn from(text: &str) -> Vary {
        Vary::written(text)
    }
}
