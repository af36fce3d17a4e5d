//! The ranking, and a trainer's past matches.

use maud::{Markup, html};
use tiltyard_games::castle::{Realm, Trainer};

use crate::address::Address;
use crate::problem::Result;

/// Of the ranking, people are shown wherever they stand.
const LISTED: usize = 20;

pub fn draw(realm: Realm, address: &Address, player: &Trainer) -> Result<Markup> {
    let (matches, ranking) = (realm.matches(Some(player), 0, LISTED as i64)?, realm.ranking()?);
    Ok(html! { .columns {
        section.card.scrolls {
            h2 { "Ranking" }
            table.ranking {
                tr { th {} th {} @for name in ["attacks won", "defences won", "earned"] { th.number.wraps { (name) } } }
                @for (place, rank) in (1..).zip(&ranking).filter(|(place, rank)| *place <= LISTED || !rank.trainer.computer) {
                    tr.own[rank.trainer == *player] {
                        td.number { (place) } td { (rank.trainer.name) }
                        td.number { (rank.attacks_won) } td.number { (rank.defences_won) } td.number { (rank.earned) }
                    }
                }
            }
        }
        section.card.scrolls {
            h2 { "Your latest matches" }
            @if matches.is_empty() { p.quiet { "There have been none yet." } }
            table { @for it in matches.iter().rev() {
                @let is_own = it.owner == player.name;
                tr data-key=(it.battle) {
                    td { "day " (it.day) }
                    td { @if is_own { "attacked by " (it.challenger) } @else { "against " (it.owner) } }
                    td { @if it.held == is_own { "won" } @else { "lost" } }
                    td { a href=(address.with("match", it.battle)) aria-label={"Watch match " (it.battle)} { "Watch" } }
                }
            } }
        }
    } })
}
