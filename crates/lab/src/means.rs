//! The rows and the columns of a table of a battle's means.

use tiltyard::{Odds, TrackOdds};

use crate::printable;

/// How many rows a table shows.
pub const MOST_TRACKS: usize = 60;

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
