//! `tiltyard odds`

use tiltyard::{Method, Odds, Outcome, TrackOdds};

use super::Done;
use crate::arguments;
use crate::failure::Failure;
use crate::show::table::Table;
use crate::show::{self, bold, faint, figures, printable};

pub fn run(arguments: &arguments::Odds) -> Result<Done, Failure> {
    let (battle, common) = (&arguments.battle, &arguments.common);
    let call = battle.call(common)?;
    let mut options = arguments.analysis.options();
    options.detail.clone_from(&arguments.detail);
    let odds = call.odds(&options).map_err(|error| Failure::with_command(error, &battle.play_words(common)))?;
    if common.json {
        return Ok(Done::json(&odds));
    }

    let mut parts = vec![format!("{}\n", bold(&printable(&call.to_string()))), outcomes(&odds).to_string()];
    if odds.tracks.iter().any(|(_, track)| track.overall.mean.is_some()) {
        let means = means(&odds).to_string();
        let is_unsure = matches!(odds.method, Method::Exact { .. }) && means.contains(['±', '?']);
        let advice =
            "A mean with ± or ? rests on huge amounts or very rare battles; --detail shows the track's values.";
        parts.push(if is_unsure { format!("{means}{}\n", faint(advice)) } else { means });
    }
    parts.push(show::method(&odds.method, "battle", arguments.analysis.exact));
    for (name, track) in &tracks(&odds) {
        let Some(distribution) = &track.distribution else { continue };
        parts.push(format!("{}\n{}", bold(name), show::distribution::chart(distribution)));
        if matches!((&odds.method, &distribution.method), (Method::Exact { .. }, Method::Simulated { .. })) {
            parts.push(format!(
                "`{name}` was not solved. {}",
                show::method(&distribution.method, "battle", arguments.analysis.exact)
            ));
        }
    }
    Ok(Done::text(parts.join("\n")))
}

fn outcomes(odds: &Odds) -> Table {
    let possible = odds.outcomes.each().into_iter().filter(|(_, probability)| *probability > 0.0).count();
    let mut table = Table::aligned("l.ll");
    for (outcome, probability) in odds.outcomes.each() {
        if probability > 0.0 || matches!(outcome, Outcome::Win | Outcome::Loss | Outcome::Draw) {
            let (figure, interval) = (
                figures::probability(probability, &odds.method, possible == 1),
                figures::interval(probability, &odds.method),
            );
            table.row([
                outcome.name().into(),
                figure,
                faint(&interval),
                show::painted(show::colour_of(outcome), &figures::bar(probability)),
            ]);
        }
    }
    table
}

const MOST_TRACKS: usize = 60;

/// Each track, followed by its keys.
fn tracks(odds: &Odds) -> Vec<(String, &TrackOdds)> {
    let with_keys = odds.tracks.iter().flat_map(|(name, track)| {
        let keys =
            track.by_key.iter().flatten().map(move |(key, track)| (format!("{name}[{}]", printable(key)), track));
        std::iter::once((name.clone(), track)).chain(keys)
    });
    with_keys.collect()
}

fn means(odds: &Odds) -> Table {
    let happens = |position: usize| odds.outcomes.each()[position].1 > 0.0;
    // With one outcome, its means are the overall ones.
    let shown: Vec<usize> = (0..3)
        .filter(|&position| happens(position) && (0..3).any(|other| other != position && happens(other)))
        .collect();
    let mut table = Table::aligned("lrrrr");
    let headings = shown.iter().map(|&position| format!("in a {}", odds.outcomes.each()[position].0.name()));
    table.row([String::new(), "mean".into()].into_iter().chain(headings).map(|heading| faint(&heading)));
    let tracks = tracks(odds);
    for (name, track) in tracks.iter().take(MOST_TRACKS) {
        let means = std::iter::once(&track.overall).chain(shown.iter().map(|&position| &track.by_outcome[position].1));
        table.row(
            std::iter::once(name.clone()).chain(means.map(|mean| figures::mean(mean.mean, mean.error, &odds.method))),
        );
    }
    if tracks.len() > MOST_TRACKS {
        table.row([faint(&format!("{} more in --json", tracks.len() - MOST_TRACKS))]);
    }
    table
}
