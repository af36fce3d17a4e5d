//! Which of a battle's outcomes and means are shown.

use tiltyard::{Distribution, Odds, Outcome, PlayedBy, TrackOdds};

use crate::{digits, printable};

/// How many rows a table shows.
pub const MOST_TRACKS: usize = 60;

/// Those that a battle can return, and any other that happens. Each has its probability and its interval.
pub fn shown_outcomes(odds: &Odds) -> impl Iterator<Item = (Outcome, f64, (f64, f64))> {
    let is_returned = |outcome| matches!(outcome, Outcome::Win | Outcome::Loss | Outcome::Draw);
    let all = odds.outcomes.each().into_iter().zip(odds.intervals.each());
    all.map(|((outcome, share), (_, interval))| (outcome, share, interval))
        .filter(move |(outcome, share, _)| *share > 0.0 || is_returned(*outcome))
}

/// Names the players, if they had any say.
pub fn players(odds: &Odds) -> Vec<String> {
    if odds.has_choices { odds.played_by.lines() } else { Vec::new() }
}

/// The same for a distribution.
pub fn players_of(distribution: &Distribution) -> Vec<String> {
    distribution.played_by.iter().flat_map(PlayedBy::lines).collect()
}

/// Says how the odds were found, and which of their means are not exact though they are.
pub fn method(odds: &Odds) -> Vec<String> {
    let shown = columns(odds);
    let means = tracks(odds).into_iter().flat_map(|(name, track)| {
        let by_outcome = shown.iter().map(|&at| &track.by_outcome[at]);
        let named = by_outcome.map(|(outcome, mean)| (format!(" of `{name}` in a {outcome}"), *mean));
        std::iter::once((format!(" of `{name}`"), track.overall)).chain(named).collect::<Vec<_>>()
    });
    let errors = means.filter(|(_, mean)| mean.mean.is_some()).map(|(name, mean)| (name, mean.error));
    digits::method_with_means(&odds.method, "battle", errors)
}

/// The same for a distribution. `run` is the word for one of what was simulated.
pub fn method_of(distribution: &Distribution, run: &str) -> Vec<String> {
    let error = distribution.mean.map(|_| (String::new(), distribution.mean_error));
    digits::method_with_means(&distribution.method, run, error.into_iter())
}

/// Each track, followed by its keys.
pub fn tracks(odds: &Odds) -> Vec<(String, &TrackOdds)> {
    let with_keys = odds.tracks.iter().flat_map(|(name, track)| {
        let keys =
            track.by_key.iter().flatten().map(move |(key, track)| (format!("{name}[{}]", printable(key)), track));
        std::iter::once((name.clone(), track)).chain(keys)
    });
    with_keys.collect()
}

/// The positions of the outcomes that get a column. With one outcome, its means are the overall ones.
pub fn columns(odds: &Odds) -> Vec<usize> {
    let happening: Vec<usize> = (0..3).filter(|&position| odds.outcomes.each()[position].1 > 0.0).collect();
    if happening.len() > 1 { happening } else { Vec::new() }
}
