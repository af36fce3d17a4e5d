//! A target such as `win=70%`, which the tuner treats as a claim about one battle.

use serde::Serialize;
use tiltyard_lang::{Argument, Claim, Program, Term, Type, number_literal};

use crate::vary::number;
use crate::{Error, Figure, Result};

pub struct Target {
    text: String,
    pub metric: String,
    wanted: Wanted,
}

enum Wanted {
    Near {
        value: f64,
        tolerance: f64,
        is_percent: bool,
    },
    /// What follows the metric in a condition, such as `<= 8` or `in 60%..80%`.
    Written(String),
}

/// What a target's metric comes to, with the tuner's answer.
#[derive(Clone, Debug, Serialize)]
pub struct Reached {
    pub target: String,
    pub metric: String,
    #[serde(flatten)]
    pub figure: Figure,
}

pub type Battle<'b> = Option<(&'b str, &'b [Argument])>;

/// The metric, the sign and the value. The sign is the last that is outside any brackets.
fn parts(text: &str) -> Option<(&str, &str, &str)> {
    let depth = |before: &str| before.matches(['(', '[']).count().abs_diff(before.matches([')', ']']).count());
    let starts = text.char_indices().map(|(at, _)| at).filter(|at| !text[..*at].ends_with(['<', '>', '=', '!']));
    let mut signs = starts.rev().filter_map(|at| {
        let sign = ["<=", ">=", "==", "<", ">", "=", " in "].into_iter().find(|sign| text[at..].starts_with(sign))?;
        Some((text[..at].trim(), sign.trim(), text[at + sign.len()..].trim()))
    });
    signs.find(|(metric, _, value)| depth(metric) == 0 && !metric.is_empty() && !value.is_empty())
}

impl Target {
    pub fn read(program: &Program, text: &str) -> Result<Target> {
        let error =
            |title: &str, advice: String| Error::in_given(program.vocabulary(), (Term::Target, text), title, advice);
        let Some((metric, sign, value)) = parts(text) else {
            return Err(error(
                "a target needs a metric and a value",
                "as in `win=70%`, `rounds=8..10` or `deaths<=1`".into(),
            ));
        };
        let is_share = ["win", "loss", "draw", "stalemate", "score"].contains(&metric);
        let numbers = value
            .split("..")
            .map(|end| program.fixed_value(Some(Term::Target), &end.trim_start_matches('<').into(), &Type::Float));
        let numbers: Vec<f64> =
            numbers.map(|it| it.map(|it| it.number().unwrap_or_default())).collect::<std::result::Result<_, _>>()?;
        if let Some(odd) = numbers.iter().find(|number| is_share && !(0.0..=1.0).contains(*number)) {
            return Err(error(
                "a chance is from 0% to 100%",
                format!("for a percentage, write `{}%`", odd.abs().min(100.0)),
            ));
        }
        let wanted = match (sign, &numbers[..]) {
            ("=" | "==" | "in", [low, high]) if low <= high => Wanted::Written(format!("in {value}")),
            ("<" | ">" | "<=" | ">=", [_]) => Wanted::Written(format!("{sign} {value}")),
            ("=" | "==", &[near]) => {
                let is_percent = is_share || value.contains('%');
                // Within a point, or less for a chance that is nearly certain either way.
                let points = if near > 0.0 && near < 1.0 { (near.min(1.0 - near) / 5.0).min(0.01) } else { 0.01 };
                Wanted::Near { value: near, tolerance: if is_percent { points } else { near.abs() / 50.0 }, is_percent }
            }
            _ => {
                return Err(error(
                    "this is neither a number nor a range",
                    "a range has its low end first, as in `win=60%..80%`".into(),
                ));
            }
        };
        Ok(Target { text: text.trim().into(), metric: metric.into(), wanted })
    }

    /// Whether it asks for one value, which it is near enough to within some tolerance.
    pub fn is_one_value(&self) -> bool {
        matches!(self.wanted, Wanted::Near { .. })
    }

    /// With this share of its tolerance.
    pub fn claim(&self, program: &Program, battle: Battle, share: f64) -> Result<Claim> {
        let is_word = self.metric.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let metric = if is_word { self.metric.clone() } else { format!("({})", self.metric) };
        let condition = match self.wanted {
            Wanted::Written(ref rest) => format!("{metric} {rest}"),
            Wanted::Near { value, tolerance, is_percent } => {
                let [low, high] =
                    [-share, share].map(|by| number_literal(&number(value + by * tolerance, false), is_percent));
                format!("{metric} in {low}..{high}")
            }
        };
        Ok(program.target(battle, &condition, &condition)?)
    }

    pub fn reached(&self, figure: Figure) -> Reached {
        Reached { target: self.text.clone(), metric: self.metric.clone(), figure }
    }
}
