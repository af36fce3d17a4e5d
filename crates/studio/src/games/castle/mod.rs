//! Etheremon Castle, for several people at once. Each part of the page has its own file, with the moves that it offers.

mod arena;
mod hill;
mod ledger;
mod map;
mod market;
mod monsters;
mod news;
mod ranking;
mod team;
mod trainers;

pub use hill::work;
use maud::{Markup, html};
use tiltyard_games::castle::{self, Realm, Trainer, World};
use tiltyard_games::{Currency, Error, Money};

use super::rules::outdated;
use super::{facts, has_save, save};
use crate::address::Address;
use crate::page::{Action, Visit};
use crate::problem::Result;
use crate::widgets::{choices, good_news, select};

pub const ACTIONS: &[(&str, Action)] = &[
    ("join", trainers::join),
    ("play-as", trainers::play_as),
    ("wait", news::wait),
    ("read", news::read),
    ("attack", hill::attack),
    ("build", hill::build),
    ("take-down", hill::take_down),
    ("capture", monsters::capture),
    ("transform", monsters::transform),
    ("offer", market::offer),
    ("accept", market::accept),
    ("withdraw", market::withdraw),
];

type Tab = fn(Realm, &Address, &Trainer) -> Result<Markup>;

/// Each with its name in the address. The first is the usual one.
const TABS: [(&str, &str, Tab); 6] = [
    ("hills", "Hills", hill::draw),
    ("monsters", "Monsters", monsters::draw),
    ("market", "Market", market::draw),
    ("ledger", "Ledger", ledger::draw),
    ("ranking", "Ranking", ranking::draw),
    ("trainers", "Change trainer", |realm, address, _| trainers::draw(realm, address)),
];
/// What is in the address only until a move is made, or another part of the page is opened.
const PASSING: [&str; 9] = ["match", "step", "ask", "monster", "sell", "price", "to", "for", "last"];

/// Whoever the address names. Nobody is ever taken for granted, since it would spend that one's money.
fn player(realm: Realm, address: &Address) -> tiltyard_games::Result<Trainer> {
    let named = address.get("as").and_then(|name| realm.player(Some(name)).ok());
    named.ok_or_else(|| Error::Refused {
        title: "this tab is none of this world's trainers, so nothing was done".into(),
        advice: "join the world, or say which trainer you are".into(),
    })
}

fn look<T>(visit: &Visit, look: impl FnOnce(Realm) -> Result<T>) -> Result<T> {
    World::open(&save(visit))?.look(|realm| Ok(look(realm)))?
}

/// One move, which is one transaction on the save.
fn act<T>(visit: &Visit, action: impl FnOnce(Realm, &Trainer) -> tiltyard_games::Result<T>) -> Result<T> {
    Ok(World::open(&save(visit))?.act(|realm| action(realm, &player(realm, &visit.address)?))?)
}

/// Says what a move has done, and goes back to where it was made.
fn done(visit: &Visit, news: String) -> Result<Address> {
    visit.tell(good_news(html! { (news) }));
    Ok(visit.address.without(&PASSING))
}

fn currency(fields: &Address) -> Currency {
    if fields.get("pay") == Some("emon") { Currency::Emon } else { Currency::Ether }
}

fn currency_field(address: &Address, label: &str) -> Markup {
    let chosen = currency(address).name().to_lowercase();
    select("pay", label, &chosen, &choices([("ether", "ether"), ("emon", "EMON")]))
}

/// A button that spends money, with what would be left.
fn paying(realm: Realm, player: &Trainer, price: Money, label: &str) -> Result<Markup> {
    let held =
        realm.purse(player)?.into_iter().find(|it| it.currency == price.currency).unwrap_or(price.currency.units(0));
    let left = price.currency.units(held.units - price.units);
    Ok(html! { .banner {
        button.primary disabled[left.units < 0] { (label) " for " (price) }
        p.quiet { @if left.units < 0 { "You have only " (held) "." } @else { "That leaves you " (left) "." } }
    } })
}

/// Names the trainer and the hill, and drops what the world no longer has.
pub fn settle(visit: &mut Visit) {
    let settled = look(visit, |realm| {
        let named = visit.address.get("as").or(visit.trainer.get().map(String::as_str));
        let player = player(realm, &visit.address.with_all("as", named))?;
        let battle =
            visit.address.number("match").ok().flatten().filter(|it| realm.match_of(*it).is_ok_and(|it| it.is_some()));
        let address = visit.address.with("as", &player.name).with_all("match", battle);
        hill::settle(realm, team::settle(realm, address, &player)?, &player)
    });
    visit.address = settled.unwrap_or_else(|_| visit.address.clone());
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let address = &visit.address;
    if !has_save(visit) {
        return trainers::first(visit);
    }
    look(visit, |realm| {
        let Ok(player) = player(realm, address) else {
            return Ok(html! { (trainers::title()) (trainers::draw(realm, address)?) });
        };
        // The purse, the news and the monsters' EXP would give its result away.
        if let Some(battle) = address.number("match")? {
            return arena::draw(realm, address, &player, battle);
        }
        let [ether, emon] = realm.purse(&player)?;
        let (open, _, tab) = TABS.iter().find(|(name, ..)| address.get("tab") == Some(name)).unwrap_or(&TABS[0]);
        Ok(html! {
            (outdated(visit, realm.pack(), castle::fits))
            .card.banner.standing {
                h1 { "Castle" }
                (facts(&[("Trainer", player.name.clone()), ("Day", realm.day()?.to_string()), ("Purse", format!("{ether} and {emon}"))]))
                (news::waiting(realm, address)?)
            }
            (news::draw(realm, address, &player)?)
            nav.tabs aria-label="Castle" { @for (name, label, _) in TABS {
                a href=(address.without(&PASSING).with("tab", name)) aria-current=[(name == *open).then_some("page")] { (label) }
            } }
            div data-key=(open) { (tab(realm, address, &player)?) }
        })
    })
}
