//! Which of a battle's outcomes and means are shown.

use tiltyard::{Odds, Outcome, TrackOdds};

use crate::printable;

/// How many rows a table shows.
pub const MOST_TRACKS: usize = 60;

/// Those that a battle can return, and any other that happens.
pub fn shown_outcomes(odds: &Odds) -> impl Iterator<Item = (Outcome, f64)> {
    let is_returned = |outcome| matches!(outcome, Outcome::Win | Outcome::Loss | Outcome::Draw);
    odds.outcomes.each().into_iter().filter(move |(outcome, probability)| *probability > 0.0 || is_returned(*outcome))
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
