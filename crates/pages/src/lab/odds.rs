//! Two sides: who wins, how long it takes, and what is left.

use maud::{Markup, html};
use tiltyard::tools::model::ROUND_TRACKS;
use tiltyard::{Odds, Outcome};
use tiltyard_lab::digits;
use tiltyard_lab::means::{self, MOST_TRACKS, columns, tracks};

use super::histogram::histogram;
use super::sides::Sides;
use crate::job::Job;
use crate::page::Visit;
use crate::problem::Result;
use crate::viewer::is_health;
use crate::widgets::{heading, lines, percent};

const MOST_CHARTS: usize = 3;

pub fn draw(visit: &Visit) -> Result<Markup> {
    let sides = Sides::of(&visit.files.pack, &visit.address)?;
    Ok(html! {
        (heading("Odds", "Who wins, and how often? Move a slider, and the answer follows."))
        form.fields data-view { (sides.fields(&[])) }
    })
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let pack = visit.tried()?;
    let (sides, mut options) = (Sides::of(&pack, &visit.address)?, job.options());
    let call = sides.call(&pack)?;
    let odds = call.odds(&options).map_err(|error| sides.blame(&pack, error))?;
    job.show(html! {
        .card { (lines(&means::players(&odds))) (outcomes(Some(visit), &sides, &odds)) (lines(&means::method(&odds))) }
        @if visit.address.get("seats").is_some() && sides.can_change_seats() { (other_seat(visit, &sides)) }
        (means(&odds))
    });

    let is_charted = |name: &str| ROUND_TRACKS.contains(&name) || name.split('_').any(is_health);
    let charted = odds.tracks.iter().filter(|(name, track)| track.by_key.is_none() && is_charted(name));
    options.detail = charted.map(|(name, _)| name.clone()).take(MOST_CHARTS).collect();
    let detailed = (!options.detail.is_empty()).then(|| call.odds(&options)).transpose()?;
    job.show_more(detailed.map(|odds| {
        html! {
            .columns {
                @for (name, track) in &odds.tracks {
                    @if let Some(distribution) = track.distribution.as_ref().filter(|it| !it.values.is_empty()) {
                        .card { h2 { (name) } (histogram(distribution, "battle")) }
                    }
                }
            }
        }
    }));
    Ok(())
}

/// For whoever has come from a cell that is the mean of both seats.
fn other_seat(visit: &Visit, sides: &Sides) -> Markup {
    let (seats, mut arguments) = (sides.seats(), sides.arguments());
    let [first, second] = [0, 1].map(|seat| sides.all[seats[seat]].name());
    arguments.swap(seats[0], seats[1]);
    html! {
        p.note {
            "These odds are for one seating, with " (first) " first. The cell in Matchups is the mean of this and "
            a href=(visit.address.with_all("arg", arguments)) { "the other, with " (second) " first" } "."
        }
    }
}

/// With a visit, each has a link to such a battle.
pub fn outcomes(visit: Option<&Visit>, sides: &Sides, odds: &Odds) -> Markup {
    // The two sides stand at the two ends.
    let all = [0, 2, 3, 4, 1].map(|at| odds.outcomes.each()[at]);
    let within = |outcome: Outcome| {
        odds.intervals.each().into_iter().find(|(it, _)| *it == outcome).map_or((0.0, 1.0), |it| it.1)
    };
    let label = |outcome: Outcome| match (outcome, sides.rivals()) {
        (Outcome::Win, Some([name, _])) | (Outcome::Loss, Some([_, name])) => format!("{name} wins"),
        _ => outcome.name().into(),
    };
    let shown = all.iter().filter(|(outcome, share)| *share > 0.0 || matches!(outcome, Outcome::Win | Outcome::Loss));
    html! {
        .outcomes {
            @for &(outcome, share) in shown {
                .outcome.(outcome.name()) {
                    span { (label(outcome)) }
                    strong { (digits::probability(share, within(outcome), &odds.method)) }
                    small { (digits::interval(share, &odds.method)) }
                    @if let Some(visit) = visit.filter(|_| share > 1e-6) {
                        a href=(visit.address.at("/battle").with_players(visit.players().ok().flatten().as_ref()).with("until", outcome.name())) { "Watch one" }
                    }
                }
            }
        }
        .split aria-hidden="true" {
            @for (outcome, share) in all { i.(outcome.name()) style={"width:" (percent(share))} {} }
        }
    }
}

fn means(odds: &Odds) -> Markup {
    let (tracks, columns) = (tracks(odds), &columns(odds));
    html! {
        @if tracks.is_empty() {
            p.quiet { "To see the fight's length and the HP left, add " code { "track rounds += 1" } " and " code { "track hp_left = …" } " to the battle." }
        } @else {
            .card.scrolls { table {
                tr {
                    th { "Track" } th.number { "mean" }
                    @for &at in columns { th.number { "in a " (odds.outcomes.each()[at].0.name()) } }
                }
                @for (name, track) in tracks.iter().take(MOST_TRACKS) {
                    tr {
                        th scope="row" { (name) }
                        @for mean in std::iter::once(&track.overall).chain(columns.iter().map(|&at| &track.by_outcome[at].1)) {
                            td.number { (digits::mean(mean.mean, mean.error, &odds.method)) }
                        }
                    }
                }
                @if tracks.len() > MOST_TRACKS { tr { td.quiet { "and " (tracks.len() - MOST_TRACKS) " more" } } }
            } }
        }
    }
}
