//! Trading: the offers that stand, and making one.

use maud::{Markup, html};
use tiltyard_games::castle::{BATTLERS, Monster, Offer, Realm, Terms, Trainer};

use super::monsters::card;
use super::{act, currency, currency_field, done, paying};
use crate::address::Address;
use crate::games::moves::{Mark, as_seen};
use crate::page::Visit;
use crate::problem::{Problem, Result};
use crate::widgets::{choices, select, text_field};

/// The fields of an offer that is being made.
const TERMS: [&str; 5] = ["sell", "price", "pay", "to", "for"];

pub fn draw(realm: Realm, address: &Address, player: &Trainer) -> Result<Markup> {
    let is_own = |offer: &Offer| offer.monster.owner == player.name;
    let mut offers = realm.offers()?;
    offers.retain(|offer| is_own(offer) || offer.buyer.as_ref().is_none_or(|buyer| *buyer == player.name));
    Ok(html! {
        section.card data-key="offers" {
            h2 { "On offer" }
            @if offers.is_empty() { p.quiet { "Nothing is on offer to you. The computer trainers sell a spare monster now and then." } }
            .monsters { @for offer in &offers {
                @let (mark, fields) = (Mark::of(realm.seed(), offer), [("monster", offer.monster.id.to_string())]);
                (card(&offer.monster, &offer.monster.name(), html! {
                    @if is_own(offer) {
                        p { "You offer it to " (offer.buyer.as_deref().unwrap_or("anyone")) " for " (offer.terms()) "." }
                        (mark.button(address, "withdraw", &fields, "", "Withdraw"))
                    } @else {
                        p { (offer.monster.owner) " offers it for " (offer.terms()) "." }
                        (mark.form(address, "accept", &fields, accepting(realm, player, offer)?))
                    }
                }))
            } }
        }
        section.card data-key="offering" { h2 { "Offer one of yours" } (offering(realm, address, player)?) }
    })
}

fn accepting(realm: Realm, player: &Trainer, offer: &Offer) -> Result<Markup> {
    let label = offer.wanted.as_ref().map_or("Take it".into(), |own| format!("Give {} and take it", own.name()));
    offer.price.map_or(Ok(html! { button.primary { (label) } }), |price| paying(realm, player, price, &label))
}

/// Those that are not on guard, after a first choice of none.
fn tradable(monsters: &[Monster], none: &str) -> Vec<(String, String)> {
    let free = monsters.iter().filter(|monster| monster.guards.is_none());
    let free = free.map(|it| (it.id.to_string(), format!("{}, level {}", it.name(), it.card.level)));
    choices([("".into(), none.into())].into_iter().chain(free))
}

fn offering(realm: Realm, address: &Address, player: &Trainer) -> Result<Markup> {
    let others: Vec<Trainer> = realm.trainers()?.into_iter().filter(|trainer| trainer != player).collect();
    let buyers = others
        .iter()
        .map(|it| (it.name.as_str(), format!("{}{}", it.name, if it.computer { " (computer)" } else { "" })));
    let theirs =
        others.iter().find(|it| address.get("to") == Some(&it.name)).map(|it| realm.monsters(it)).transpose()?;
    let chosen = |name| address.get(name).unwrap_or_default();
    Ok(html! {
        form.fields data-view {
            (select("sell", "Monster", chosen("sell"), &tradable(&realm.monsters(player)?, "Choose…")))
            div data-clears="for" { (select("to", "To", chosen("to"), &choices([("", "anyone".into())].into_iter().chain(buyers)))) }
            .short { (text_field("price", "Price", address.get("price"), "none")) }
            (currency_field(address, "In"))
            @if let Some(theirs) = theirs { (select("for", "And in return", chosen("for"), &tradable(&theirs, "no monster"))) }
        }
        @if let Some(id) = address.number("sell")? { (proposal(realm, address, player, id).unwrap_or_else(|problem| html! { (problem) })) }
    })
}

fn terms(fields: &Address) -> Result<Terms> {
    let price = fields.get("price").map(|text| {
        let advice = format!(
            "Write just a number such as 2.5, up to a million and with up to {} decimals.",
            currency(fields).decimals()
        );
        let price = format!("{text} {}", currency(fields).name()).parse();
        price.map_err(|_| Problem::new(format!("A price cannot be `{text}`"), advice))
    });
    Ok(Terms { price: price.transpose()?, wanted: fields.number("for")?, buyer: fields.get("to").map(String::from) })
}

fn proposal(realm: Realm, address: &Address, player: &Trainer, id: i64) -> Result<Markup> {
    let terms = terms(address)?;
    if terms.price.is_none() && terms.buyer.is_none() {
        let worth = realm.price_in(realm.monster(id)?.card.worth, currency(address))?;
        return Ok(
            html! { p.quiet { "Give it a price, or say whom it is for. A computer trainer would pay up to " (worth) "." } },
        );
    }
    let (offer, buyer) = realm.propose(player, id, &terms)?;
    let (name, asked, is_at_once) = (offer.monster.name(), offer.terms(), buyer.as_ref().is_some_and(|it| it.computer));
    let label = if is_at_once { format!("Trade {name} for {asked}") } else { format!("Offer {name} for {asked}") };
    let fields: Vec<_> = TERMS.iter().filter_map(|name| Some((*name, address.get(name)?.to_owned()))).collect();
    Ok(html! {
        p { @match buyer {
            Some(computer) if is_at_once => { (computer.name) " will take it at once, and that cannot be undone." },
            _ => { (offer.buyer.as_deref().unwrap_or("Anyone")) " can then take it at any time, until you withdraw it." },
        } }
        @if offer.wanted.is_none() && realm.monsters(player)?.len() <= BATTLERS {
            p.warning { "A team needs " (BATTLERS) " battlers, so you could neither attack nor build until you have another." }
        }
        (Mark::of(realm.seed(), &offer).button(address, "offer", &fields, "primary", label))
    })
}

pub fn offer(visit: &Visit, form: &Address) -> Result<Address> {
    let (id, terms) = (form.number("sell")?.unwrap_or(0), terms(form)?);
    let (offer, is_done) = act(visit, |realm, player| {
        as_seen(form, "this trade has", realm.propose(player, id, &terms), |(offer, _)| Mark::of(realm.seed(), offer))?;
        realm.offer(player, id, &terms)
    })?;
    done(
        visit,
        format!("{} {} for {}.", if is_done { "Traded" } else { "Offered" }, offer.monster.name(), offer.terms()),
    )
}

/// Does something to an offer, if it still stands as it was shown.
fn answer(
    visit: &Visit,
    form: &Address,
    action: fn(Realm, &Trainer, i64) -> tiltyard_games::Result<Offer>,
) -> Result<Offer> {
    let id = form.number("monster")?.unwrap_or(0);
    act(visit, |realm, player| {
        as_seen(form, "that offer has", realm.offer_of(id), |offer| Mark::of(realm.seed(), offer))?;
        action(realm, player, id)
    })
}

pub fn accept(visit: &Visit, form: &Address) -> Result<Address> {
    let offer = answer(visit, form, |realm, player, id| realm.accept(player, id))?;
    done(visit, format!("{} is yours, for {}.", offer.monster.name(), offer.terms()))
}

pub fn withdraw(visit: &Visit, form: &Address) -> Result<Address> {
    let offer = answer(visit, form, |realm, player, id| realm.withdraw(player, id))?;
    done(visit, format!("{} is no longer on offer.", offer.monster.name()))
}
