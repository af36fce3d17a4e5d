//! The charts of one battle's odds, and of a distribution.

use tiltyard::{Distribution, Method, Odds};

use super::{Bar, Bars, Chart, Plot, Tone};
use crate::means::{shown_outcomes, tracks};
use crate::{Unit, bins, digits};

/// The outcomes, and then each track whose distribution was asked for.
pub fn of_odds(title: &str, odds: &Odds) -> Vec<Chart> {
    let tones = [Tone::For, Tone::Against, Tone::Neither, Tone::Other, Tone::Other];
    let outcomes = shown_outcomes(odds).zip(tones).map(|((outcome, share), tone)| (outcome.name().into(), share, tone));
    let details = tracks(odds).into_iter().filter_map(|(name, track)| {
        Some(of_distribution(format!("{name} in {title}"), &name, "battle", track.distribution.as_ref()?))
    });
    [of_shares(title.into(), "outcome", "battle", &odds.method, outcomes.collect())]
        .into_iter()
        .chain(details)
        .collect()
}

/// `names` says what its values are, and `run` is the word for one of what was simulated.
pub fn of_distribution(title: String, names: &str, run: &str, distribution: &Distribution) -> Chart {
    let lines = bins::lines(distribution).into_iter().map(|(value, share)| (value, share, Tone::Neither));
    of_shares(title, names, run, &distribution.method, lines.collect())
}

fn of_shares(title: String, names: &str, run: &str, method: &Method, lines: Vec<(String, f64, Tone)>) -> Chart {
    let is_alone = lines.iter().filter(|(_, probability, _)| *probability > 0.0).count() == 1;
    let bars = lines.into_iter().map(|(name, value, tone)| {
        let interval = matches!(method, Method::Simulated { .. }).then(|| method.interval(value));
        Bar { name, value, interval, text: digits::probability(value, method, is_alone), tone }
    });
    let bars = Bars { names: names.into(), axis: "probability".into(), unit: Unit::Share, bars: bars.collect() };
    Chart { title, note: digits::method(method, run).join(" "), plot: Plot::Bars(bars) }
}
