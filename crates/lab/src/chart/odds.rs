//! The charts of one battle's odds, and of a distribution.

use tiltyard::{Distribution, Method, Odds};

use super::{Bar, Bars, Chart, Lines, Plot, Series, Tone};
use crate::Figure;
use crate::means::{players, players_of, shown_outcomes, tracks};
use crate::{Unit, bins, digits};

/// The outcomes, and then each track whose distribution was asked for.
pub fn of_odds(title: &str, odds: &Odds) -> Vec<Chart> {
    let tones = [Tone::For, Tone::Against, Tone::Neither, Tone::Other, Tone::Other];
    let outcomes = shown_outcomes(odds)
        .zip(tones)
        .map(|((outcome, share, within), tone)| (outcome.name().into(), share, within, tone));
    let details = tracks(odds).into_iter().filter_map(|(name, track)| {
        Some(of_distribution(format!("{name} in {title}"), &name, "battle", track.distribution.as_ref()?))
    });
    [of_shares(title.into(), "outcome", "battle", &odds.method, outcomes.collect())]
        .into_iter()
        .chain(details)
        .map(|chart| chart.noting(&players(odds)))
        .collect()
}

/// `names` says what its values are, and `run` is the word for one of what was simulated.
pub fn of_distribution(title: String, names: &str, run: &str, distribution: &Distribution) -> Chart {
    let lines = bins::lines(distribution)
        .into_iter()
        .map(|(value, share)| (value, share, distribution.interval(share), Tone::Neither));
    of_shares(title, names, run, &distribution.method, lines.collect()).noting(&players_of(distribution))
}

fn of_shares(
    title: String,
    names: &str,
    run: &str,
    method: &Method,
    lines: Vec<(String, f64, (f64, f64), Tone)>,
) -> Chart {
    let bars = lines.into_iter().map(|(name, value, within, tone)| {
        let interval = matches!(method, Method::Simulated { .. }).then_some(within);
        Bar { name, value, interval, text: digits::probability(value, within, method), tone }
    });
    let bars = Bars { names: names.into(), axis: "probability".into(), unit: Unit::Share, bars: bars.collect() };
    Chart { title, note: digits::method(method, run).join(" "), plot: Plot::Bars(bars) }
}

/// The first side's exact edge, or its mean of a goal, before each of a person's picks and after the last.
pub fn of_course(edges: &[f64], goal: Option<&str>) -> Chart {
    let unit = if goal.is_some() { Unit::Plain } else { Unit::Points };
    let points = (0..).zip(edges).map(|(at, edge)| (f64::from(at), Figure { unit, ..Figure::given(*edge) })).collect();
    let lines = Lines {
        across: "picks made".into(),
        across_unit: Unit::Plain,
        up: goal.unwrap_or("wins less losses, in points").into(),
        series: vec![Series { name: String::new(), tone: Tone::For, points }],
        marks: Vec::new(),
        notches: Default::default(),
    };
    let note = "Exact, if the rest were played well from each point.".into();
    Chart { title: "How the first side's prospects have moved".into(), note, plot: Plot::Lines(lines) }
}
