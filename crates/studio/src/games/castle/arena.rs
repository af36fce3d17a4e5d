//! A match, played before the eyes.

use maud::{Markup, html};
use tiltyard::Value;
use tiltyard_games::castle::{Realm, Trainer};

use super::PASSING;
use crate::address::Address;
use crate::art;
use crate::problem::{Problem, Result};
use crate::viewer::{Health, Viewer};

/// Whether a team, as the pack takes it, has this battler.
fn has_battler(team: &Value, name: &str) -> bool {
    let Some(Value::List(battlers)) = team.field("battlers") else { return false };
    battlers.iter().any(|battler| battler.field("name").is_some_and(|own| own.to_string() == name))
}

pub fn draw(realm: Realm, address: &Address, player: &Trainer, battle: i64) -> Result<Markup> {
    let record =
        realm.match_of(battle)?.ok_or_else(|| Problem::new("There is no such match", "Ranking lists yours."))?;
    let (replayed, species) = (realm.replay(battle)?, realm.species()?);
    let (winner, loser) =
        if record.held { (&record.owner, &record.challenger) } else { (&record.challenger, &record.owner) };
    let (class, verdict) = match &player.name {
        own if own == winner => ("news", "You take the match.".into()),
        own if own == loser => ("setback", "You lose the match.".into()),
        _ => ("note", format!("{winner} takes the match.")),
    };
    let ending = html! { p.(class) {
        strong { (verdict) }
        @if record.fell { " The castle falls." } @else if !record.held { " The castle loses a brick." }
        @if let Some(prize) = realm.prize(battle, player)? { " You earn " (prize) "." }
    } };
    let draw = |name: &str| {
        let kind = name.rsplit_once(" #").map_or(name, |(kind, _)| kind);
        let mut owners = [&record.owner, &record.challenger].into_iter().zip(&replayed.arguments);
        html! {
            @if let Some((owner, _)) = owners.find(|(_, team)| has_battler(team, name)) {
                p.owner.own[*owner == player.name] { @if *owner == player.name { "Yours" } @else { (owner) "'s" } }
            }
            (art::monster(kind, species.iter().find(|it| it.name == kind).map_or(&[][..], |it| &it.types)))
        }
    };
    let (events, step) = (&replayed.played.events, address.number("step")?);
    Ok(html! { .card {
        .banner.title {
            h1 { (record.challenger) " attacks " (record.owner) "'s castle on hill " (record.hill) }
            a.button href=(address.without(&PASSING)) { "Back to the world" }
        }
        (Viewer { events, health: Health::of(events, &[]), ending, step, show: Some(&draw), scene: Some("bout") })
    } })
}
