//! `tiltyard odds`

use tiltyard::{Method, Odds, Outcome};
use tiltyard_lab::chart::{Bar, Bars, Chart, Plot, Tone};
use tiltyard_lab::means::{MOST_TRACKS, columns, tracks};
use tiltyard_lab::{Unit, digits, export};

use super::Done;
use crate::failure::Failure;
use crate::show::table::Table;
use crate::show::{self, bold, faint, printable};
use crate::{arguments, files};

pub fn run(arguments: &arguments::Odds) -> Result<Done, Failure> {
    let (battle, common) = (&arguments.battle, &arguments.common);
    let call = battle.call(common)?;
    let mut options = arguments.analysis.options();
    options.detail.clone_from(&arguments.detail);
    let odds = call.odds(&options).map_err(|error| Failure::with_command(error, &battle.play_words(common)))?;
    files::plot(arguments.plot.as_deref(), || charts(&call.to_string(), &odds))?;
    if arguments.csv {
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

/// Those that a battle can return, and any other that happens.
fn shown_outcomes(odds: &Odds) -> impl Iterator<Item = (Outcome, f64)> {
    let is_returned = |outcome| matches!(outcome, Outcome::Win | Outcome::Loss | Outcome::Draw);
    odds.outcomes.each().into_iter().filter(move |(outcome, probability)| *probability > 0.0 || is_returned(*outcome))
}

fn outcomes(odds: &Odds) -> Table {
    let possible = odds.outcomes.each().into_iter().filter(|(_, probability)| *probability > 0.0).count();
    let mut table = Table::aligned("l.ll");
    for (outcome, probability) in shown_outcomes(odds) {
        table.row([
            outcome.name().into(),
            digits::probability(probability, &odds.method, possible == 1),
            faint(&digits::interval(probability, &odds.method)),
            show::painted(show::colour_of(outcome), &digits::bar(probability)),
        ]);
    }
    table
}

/// The outcomes, and then each track whose distribution was asked for.
fn charts(title: &str, odds: &Odds) -> Vec<Chart> {
    let chart = |title: String, names: &str, method: &Method, lines: Vec<(String, f64, Tone)>| {
        let is_alone = lines.iter().filter(|(_, probability, _)| *probability > 0.0).count() == 1;
        let bars = lines.into_iter().map(|(name, value, tone)| {
            let interval = matches!(method, Method::Simulated { .. }).then(|| method.interval(value));
            Bar { name, value, interval, text: digits::probability(value, method, is_alone), tone }
        });
        let bars = Bars { names: names.into(), axis: "probability".into(), unit: Unit::Share, bars: bars.collect() };
        let note = anstream::adapter::strip_str(&show::method(method, "battle", true)).to_string().replace('\n', " ");
        Chart { title, note, plot: Plot::Bars(bars) }
    };
    let tones = [Tone::For, Tone::Against, Tone::Neither, Tone::Other, Tone::Other];
    let outcomes = shown_outcomes(odds).zip(tones).map(|((outcome, share), tone)| (outcome.name().into(), share, tone));
    let details = tracks(odds).into_iter().filter_map(|(name, track)| {
        let distribution = track.distribution.as_ref()?;
        let lines =
            show::distribution::lines(distribution).into_iter().map(|(value, share)| (value, share, Tone::Neither));
        Some(chart(format!("{name} in {title}"), &name, &distribution.method, lines.collect()))
    });
    [chart(title.into(), "outcome", &odds.method, outcomes.collect())].into_iter().chain(details).collect()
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
