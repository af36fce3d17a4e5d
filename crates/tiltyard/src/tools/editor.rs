//! What an editor asks about a pack. The language answers, but for the odds of dice, which take the solver.

pub use tiltyard_lang::editor::*;
pub use tiltyard_lang::formatted;

use crate::{Method, OddsOptions, Pack};

/// Dice whose highest roll is greater would keep a designer waiting.
const HIGHEST_SOLVED: i64 = 1000;
const MOST_TOTALS: usize = 20;

/// What some dice can roll.
#[derive(Debug, serde::Serialize)]
pub struct DiceOdds {
    pub summary: String,
    /// A total, its chance, and the chance of at least that much. Where there are many totals, only some are here.
    pub rows: Vec<[String; 3]>,
}

fn percent(share: f64) -> String {
    match format!("{:.2}%", 100.0 * share) {
        text if text == "0.00%" => "<0.01%".into(),
        text if text == "100.00%" => ">99.99%".into(),
        text => text,
    }
}

/// `None` for dice that cannot be rolled.
pub fn dice_odds([count, sides, bonus]: [i64; 3]) -> Option<DiceOdds> {
    let (low, high) = (count.checked_add(bonus)?, count.checked_mul(sides)?.checked_add(bonus)?);
    if count < 1 || sides < 2 {
        return None;
    }
    let summary = format!("From {low} to {high}, and {} on average.", (low as f64).midpoint(high as f64));
    let solve = || {
        let call = Pack::from_files::<&str, &str>([]).ok()?.expression(&format!("{count}d{sides}")).ok()?;
        call.distribution(&OddsOptions::default()).ok().filter(|it| matches!(it.method, Method::Exact { .. }))
    };
    let values = (count * sides <= HIGHEST_SOLVED).then(solve).flatten().map(|it| it.values).unwrap_or_default();
    let rows = values.iter().enumerate().step_by(values.len().div_ceil(MOST_TOTALS).max(1)).filter_map(|(at, it)| {
        let total = it.value.number()? as i64 + bonus;
        let at_least = values[at..].iter().map(|it| it.probability).sum();
        Some([total.to_string(), percent(it.probability), if total == low { "100%".into() } else { percent(at_least) }])
    });
    Some(DiceOdds { summary, rows: rows.collect() })
}
