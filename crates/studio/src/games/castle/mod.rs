//! Etheremon Castle: the map, the hill that is chosen, and the player's monsters.

mod actions;
mod hill;
mod map;
mod roster;

pub use actions::ACTIONS;
pub use hill::work;
use maud::{Markup, html};
use tiltyard::Outcome;
use tiltyard_games::castle::{self, Realm, Trainer, World};

use super::{Rules, facts, has_save, save};
use crate::address::Address;
use crate::art;
use crate::page::Visit;
use crate::problem::Result;
use crate::viewer::{Health, Viewer};
use crate::widgets::{button, choices, heading, select};

/// A battle's prize is looked for among this many of the player's latest payments.
const PAYMENTS: i64 = 500;

/// Whoever the address names, or else the first who joined.
fn player(realm: Realm, address: &Address) -> tiltyard_games::Result<Trainer> {
    let first = realm.trainers()?.into_iter().find(|trainer| !trainer.computer);
    realm.player(address.get("as").or(first.as_ref().map(|first| first.name.as_str())))
}

fn look<T>(visit: &Visit, look: impl FnOnce(Realm) -> Result<T>) -> Result<T> {
    World::open(&save(visit))?.look(|realm| Ok(look(realm)))?
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let address = &visit.address;
    let title = heading(
        "Castle",
        "Attack another trainer's castle, or build your own and earn from every attack that it holds off.",
    );
    if !has_save(visit) {
        return Ok(html! { (title) (joining(address, Rules::of(visit, "etheremon", castle::fits)?.note(visit))) });
    }
    look(visit, |realm| {
        let people: Vec<String> = realm.trainers()?.into_iter().filter(|it| !it.computer).map(|it| it.name).collect();
        if people.is_empty() {
            return Ok(html! { (title) (joining(address, html! {})) });
        }
        let (player, hills) = (player(realm, address)?, realm.hills()?);
        let [ether, emon] = realm.purse(&player)?.map(|money| money.to_string());
        let chosen = hill::chosen(address, &hills, &player)?;
        Ok(html! {
            (title)
            .card.banner {
                (facts(&[("Trainer", player.name.clone()), ("Day", realm.day()?.to_string()), ("Purse", format!("{ether} and {emon}"))]))
                @if people.len() > 1 {
                    form data-view data-clears="battler supporter match" { (select("as", "Play as", &player.name, &choices(people.iter().map(|it| (it, it))))) }
                }
                (button(&address.action("wait"), "", "Wait a day", &[]))
            }
            @if let Some(battle) = address.number("match")? {
                (bouts(realm, &player, address, battle)?)
            } @else {
                .realm { (map::draw(address, &hills, &player, chosen.hill)) (hill::draw(realm, address, &player, chosen)?) }
            }
            (roster::draw(realm, address, &player)?)
        })
    })
}

fn joining(address: &Address, note: Markup) -> Markup {
    html! {
        form.card method="post" action=(address.action("join")) {
            .parade { @for element in ["water", "leaf", "fire", "mystic"] { (art::monster(element, &[element])) } }
            .fields { label.field { span { "Your name" } input name="name" required maxlength="40"; } button.primary { "Join the world" } }
            (note)
        }
    }
}

fn bouts(realm: Realm, player: &Trainer, address: &Address, battle: i64) -> Result<Markup> {
    let played = realm.replay(battle)?.played;
    let record =
        realm.matches(Some(player), battle.saturating_sub(1), i64::MAX)?.into_iter().find(|it| it.battle == battle);
    let prize = realm.ledger(Some(player), PAYMENTS)?.entries.into_iter().find(|entry| entry.battle == Some(battle));
    let ending = html! {
        strong { "The " (if played.outcome == Some(Outcome::Loss) { "challenger" } else { "castle" }) " takes the match." }
        @if record.as_ref().is_some_and(|record| record.fell) { " The castle falls." }
        @if let Some(prize) = prize { " You earn " (prize.money) "." }
    };
    let all = realm.species()?;
    let draw = |name: &str| {
        let species = name.rsplit_once(" #").map_or(name, |(species, _)| species);
        art::monster(species, all.iter().find(|it| it.name == species).map_or(&[][..], |it| &it.types))
    };
    let (events, step) = (&played.events, address.number("step")?);
    Ok(html! {
        .card {
            @if let Some(it) = record { h2 { (it.challenger) " attacks " (it.owner) " on hill " (it.hill) } }
            (Viewer { events, health: Health::of(events, &[]), ending, step, show: Some(&draw), scene: Some("bout") })
        }
        p.buttons { a.button.primary href=(address.without(&["match", "step"])) { "Back to the map" } }
    })
}
