//! `tiltyard odds`

use tiltyard::{Method, Odds};
use tiltyard_lab::means::{self, MOST_TRACKS, columns, shown_outcomes, tracks};
use tiltyard_lab::{chart, digits, export};

use super::Done;
use crate::failure::Failure;
use crate::show::table::Table;
use crate::show::{self, bold, faint, printable};
use crate::{arguments, files};

pub fn run(arguments: &arguments::Odds) -> Result<Done, Failure> {
    let (battle, common) = (&arguments.battle, &arguments.common);
    let call = battle.call(common)?;
    let mut options = arguments.analysis.stoppable_options()?;
    options.detail.clone_from(&arguments.detail);
    let odds = call.odds(&options).map_err(|error| Failure::with_command(error, &battle.play_words(common)))?;
    files::plot(arguments.plot.as_deref(), || chart::of_odds(&call.to_string(), &odds))?;
    if arguments.csv {
        show::note_players(&means::players(&odds));
        return Done::csv(|csv| {
            csv.row(["outcome", "probability", "low", "high"])?;
            odds.outcomes.each().into_iter().zip(odds.intervals.each()).try_for_each(
                |((outcome, share), (_, (low, high)))| {
                    csv.row([outcome.name().into()].into_iter().chain([share, low, high].map(export::number)))
                },
            )
        });
    }
    if common.json {
        return Ok(Done::json(&odds));
    }

    let mut parts = vec![
        format!("{}\n{}", bold(&printable(&call.to_string())), show::players(&means::players(&odds))),
        outcomes(&odds),
    ];
    if odds.tracks.iter().any(|(_, track)| track.overall.mean.is_some()) {
        parts.push(means(&odds).to_string());
    }
    parts.push(show::with_hint(means::method(&odds), &odds.method, arguments.analysis.exact));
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

fn outcomes(odds: &Odds) -> String {
    let mut table = Table::aligned("l.ll");
    for (outcome, probability, within) in shown_outcomes(odds) {
        table.row([
            outcome.name().into(),
            digits::probability(probability, within, &odds.method),
            faint(&digits::interval(probability, &odds.method)),
            show::painted(show::colour_of(outcome), &digits::bar(probability)),
        ]);
    }
    if odds.has_choices && odds.played_by.goal.is_none() {
        let edge = digits::mean(odds.edge.mean, odds.edge.error, &odds.method);
        return format!("{table}\n  edge  {edge}  {}\n", faint("wins less losses"));
    }
    table.to_string()
}

fn means(odds: &Odds) -> Table {
    let shown = columns(odds);
    let mut table = Table::aligned("lrrrr");
    let headings = shown.iter().map(|&position| format!("in a {}", odds.outcomes.each()[position].0.name()));
    table.row([String::new(), "mean".into()].into_iter().chain(headings).map(|heading| faint(&heading)));
    let tracks = tracks(odds);
    for (name, track) in tracks.iter().take(MOST_TRACKS) {
        let means = std::iter::once(&track.overall).chain(shown.iter().map(|&position| &track.by_outcome[position].1));
        table.row(
            std::iter::once(name.clone()).chain(means.map(|mean| digits::mean(mean.mean, mean.error, &odds.method))),
        );
    }
    if tracks.len() > MOST_TRACKS {
        table.row([faint(&format!("{} more in --json", tracks.len() - MOST_TRACKS))]);
    }
    table
}
