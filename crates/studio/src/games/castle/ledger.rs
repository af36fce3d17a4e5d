//! A trainer's payments or everyone's, and whether the books balance.

use maud::{Markup, html};
use tiltyard_games::castle::{Realm, Trainer};

use crate::address::Address;
use crate::problem::Result;
use crate::widgets::{choices, select};

const USUAL_ENTRIES: i64 = 30;
const MOST_ENTRIES: i64 = 10_000;

pub fn draw(realm: Realm, address: &Address, player: &Trainer) -> Result<Markup> {
    let (whose, last) = (
        address.get("of").unwrap_or_default(),
        address.number("last")?.unwrap_or(USUAL_ENTRIES).clamp(1, MOST_ENTRIES),
    );
    let ledger = realm.ledger(whose.is_empty().then_some(player), last)?;
    let is_player = |name: &Option<String>| name.as_ref() == Some(&player.name);
    Ok(html! {
        section.card.scrolls {
            form.fields data-view { (select("of", "The payments of", whose, &choices([("", player.name.as_str()), ("all", "everyone")]))) }
            table.ledger {
                tr { th { "Day" } th { "For" } th { "From" } th { "To" } th.number { "Amount" } }
                @for entry in ledger.entries.iter().rev() { tr data-key=(entry.id) {
                    td { (entry.time) }
                    td { @match entry.battle { Some(battle) => a href=(address.with("match", battle)) { (entry.reason) }, None => (entry.reason) } }
                    @for name in [&entry.from, &entry.to] { td { (name.as_deref().unwrap_or("the game")) } }
                    td.number { @if is_player(&entry.from) { "−" } @else if is_player(&entry.to) { "+" } (entry.money) }
                } }
            }
            @if ledger.earlier > 0 { p.quiet {
                "There are " (ledger.earlier) " earlier. " @if last < MOST_ENTRIES { a href=(address.with("last", 10 * last)) { "Show more" } }
            } }
        }
        section.card.scrolls {
            h2 { "The whole world" }
            table {
                tr { @for name in ["Paid out by the game", "Paid back", "Held by trainers"] { th.number.wraps { (name) } } }
                @for total in &ledger.totals { tr { @for money in [total.made, total.spent, total.held] { td.number { (money) } } } }
            }
            @if ledger.balanced { p.quiet { "The books balance." } } @else { p.setback { "The books do not balance: the save was changed by something else." } }
        }
    })
}
