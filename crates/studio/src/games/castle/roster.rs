//! The player's monsters and past battles, and the ranking.

use maud::{Markup, html};
use tiltyard_games::castle::{Monster, Realm, STATS, Trainer};

use crate::address::Address;
use crate::art;
use crate::problem::Result;
use crate::widgets::{button, choices, select};

const LATEST: usize = 10;

pub fn draw(realm: Realm, address: &Address, player: &Trainer) -> Result<Markup> {
    let species = realm.species()?.into_iter().filter(|species| species.price > 0.0);
    let species = choices(
        species.map(|it| (it.name.clone(), format!("{} ({}), {} ether", it.name, it.types.join(", "), it.price))),
    );
    let (matches, ranking) = (realm.matches(Some(player), 0, LATEST as i64)?, realm.ranking()?);
    // The result of the match that is being watched is not given away.
    let is_watched = |battle: i64| address.get("match") == Some(&battle.to_string());
    Ok(html! {
        section.card {
            h2 { "Your monsters" }
            .monsters { @for it in realm.monsters(player)? { (monster(address, &it)) } }
            @if let Some((first, _)) = species.first() {
                form.fields method="post" action=(address.action("capture")) {
                    (select("species", "Another", first, &species))
                    (select("pay", "Pay in", "ether", &choices([("ether", "ether"), ("emon", "EMON")])))
                    button { "Capture" }
                }
            }
        }
        .columns {
            section.card.scrolls {
                h2 { "Your latest battles" }
                @if matches.is_empty() { p.quiet { "There have been none yet." } }
                table { @for it in matches.iter().rev().filter(|it| !is_watched(it.battle)) {
                    @let is_own = it.owner == player.name;
                    tr {
                        td { "day " (it.day) }
                        td { @if is_own { "attacked by " (it.challenger) } @else { "against " (it.owner) } }
                        td { @if it.held == is_own { "won" } @else { "lost" } }
                        td { a href=(address.without(&["step"]).with("match", it.battle)) aria-label={"Watch battle " (it.battle)} { "Watch" } }
                    }
                } }
            }
            section.card.scrolls {
                h2 { "Ranking" }
                table {
                    tr { th {} th {} @for name in ["attacks won", "defences won", "earned"] { th.number { (name) } } }
                    @for (place, rank) in (1..).zip(&ranking).filter(|(place, rank)| *place <= LATEST || rank.trainer == *player) {
                        tr.own[rank.trainer == *player] {
                            td.number { (place) } td { (rank.trainer.name) }
                            td.number { (rank.attacks_won) } td.number { (rank.defences_won) } td.number { (rank.earned) }
                        }
                    }
                }
            }
        }
    })
}

fn monster(address: &Address, monster: &Monster) -> Markup {
    let card = &monster.card;
    html! {
        .monster {
            (art::monster(&monster.species, &card.types))
            div {
                strong { (monster.name()) }
                small { "level " (card.level) ", " (card.types.join(", ")) ", power " (card.power) }
                small { @for (name, value) in STATS.iter().zip(&card.stats) { (name) "\u{a0}" (value) " " } }
                @if let Some(hill) = monster.guards {
                    span.chip { "guards hill " (hill) }
                } @else if card.can_transform {
                    (button(&address.action("transform"), "", "Transform", &[("monster", monster.id.to_string())]))
                }
            }
        }
    }
}
