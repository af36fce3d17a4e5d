//! A trainer's monsters: seeing them, transforming them and capturing more.

use maud::{Markup, html};
use tiltyard_games::Money;
use tiltyard_games::castle::{Monster, Realm, STATS, Species, Trainer};

use super::{PASSING, act, currency, currency_field, done, paying};
use crate::address::Address;
use crate::art;
use crate::games::moves::{Mark, as_seen, question};
use crate::page::Visit;
use crate::problem::Result;
use crate::widgets::{choices, select};

/// `more` stands below its figures.
pub fn card(monster: &Monster, title: &str, more: Markup) -> Markup {
    let card = &monster.card;
    html! {
        .monster data-key=(monster.id) {
            (art::monster(&monster.species, &card.types))
            div {
                strong { (title) }
                span { "Level " (card.level) ", with " (monster.exp) @if card.next_level > 0 { " of " (card.next_level) } " EXP" }
                small { (card.types.join(", ")) ", power " (card.power) }
                small { @for (name, value) in STATS.iter().zip(&card.stats) { (name) "\u{a0}" (value) " " } }
                (more)
            }
        }
    }
}

/// What a species does for others, and what it may become.
fn traits(kind: &Species) -> Markup {
    html! {
        @if kind.gason { small { "A gason: it supports battlers of its type." } }
        @if !kind.ancestors.is_empty() { small { "Supported by its ancestors " (kind.ancestors.join(", ")) "." } }
        @if !kind.becomes.is_empty() { small { "Can become " (kind.becomes) " at level " (kind.transforms_at) "." } }
    }
}

pub fn draw(realm: Realm, address: &Address, player: &Trainer) -> Result<Markup> {
    let (own, species) = (realm.monsters(player)?, realm.species()?);
    let kind_of = |monster: &Monster| species.iter().find(|kind| kind.name == monster.species);
    let is_ready = |monster: &Monster| monster.card.can_transform && monster.guards.is_none();
    let asked = address.number("monster")?.filter(|_| address.get("ask") == Some("transform"));
    let asked = own.iter().find(|monster| Some(monster.id) == asked && is_ready(monster));
    Ok(html! {
        @if let Some((monster, kind)) = asked.and_then(|it| Some((it, kind_of(it)?))) { (transforming(realm, address, monster, kind)?) }
        section.card data-key="own" {
            h2 { "Your monsters" }
            .monsters { @for it in &own { (card(it, &it.name(), html! {
                @if let Some(kind) = kind_of(it) { (traits(kind)) }
                @if let Some(hill) = it.guards { span.chip { "guards hill " (hill) } }
                @if is_ready(it) { a.button href=(address.with("ask", "transform").with("monster", it.id)) { "Transform…" } }
            })) } }
        }
        (capturing(realm, address, player, &species, own.len())?)
    })
}

fn transforming(realm: Realm, address: &Address, monster: &Monster, kind: &Species) -> Result<Markup> {
    let (name, next) = (monster.name(), realm.specimen(&kind.becomes)?);
    let about = html! {
        p { (name) " is then gone for good, with its " (monster.exp) " EXP. A new " (next.species) " takes its place, at level " (next.card.level) "." }
        .monsters { (card(monster, "Now", html! {})) (card(&next, &format!("An average new {}", next.species), html! {})) }
    };
    let yes = Mark::of(realm.seed(), monster).button(
        address,
        "transform",
        &[("monster", monster.id.to_string())],
        "danger",
        "Yes, transform it",
    );
    Ok(question(&format!("Transform {name}?"), about, yes, &address.without(&PASSING)))
}

pub fn transform(visit: &Visit, form: &Address) -> Result<Address> {
    let id = form.number("monster")?.unwrap_or(0);
    let (old, new) = act(visit, |realm, player| {
        let old = as_seen(form, "that monster has", realm.monster(id), |monster| Mark::of(realm.seed(), monster))?;
        Ok((old, realm.transform(player, id)?))
    })?;
    done(visit, format!("{} has transformed into {}.", old.name(), new.name()))
}

/// With the number of monsters, so that one click never buys two.
fn capture_mark(realm: Realm, species: &str, price: Money, owned: usize) -> Mark {
    Mark::of(realm.seed(), (species, price, owned))
}

fn capturing(realm: Realm, address: &Address, player: &Trainer, all: &[Species], owned: usize) -> Result<Markup> {
    let priced = all
        .iter()
        .filter(|kind| kind.price > 0.0)
        .map(|kind| Ok((kind, realm.price_in(kind.price, currency(address))?)));
    let priced = priced.collect::<Result<Vec<_>>>()?;
    let Some(&(kind, price)) =
        priced.iter().find(|(kind, _)| address.get("species") == Some(&kind.name)).or(priced.first())
    else {
        return Ok(html! {});
    };
    let label = |kind: &Species, price| {
        format!("{} ({}{}), {price}", kind.name, kind.types.join(", "), if kind.gason { " gason" } else { "" })
    };
    let fields = [("species", kind.name.clone()), ("pay", price.currency.name().to_lowercase())];
    let button = paying(realm, player, price, &format!("Capture {}", kind.name))?;
    Ok(html! { section.card data-key="capture" {
        h2 { "Capture another" }
        form.fields data-view {
            (select("species", "Species", &kind.name, &choices(priced.iter().map(|(kind, price)| (&kind.name, label(kind, price))))))
            (currency_field(address, "Pay in"))
        }
        .monsters { (card(&realm.specimen(&kind.name)?, &format!("An average {}", kind.name), traits(kind))) }
        (capture_mark(realm, &kind.name, price, owned).form(address, "capture", &fields, button))
    } })
}

pub fn capture(visit: &Visit, form: &Address) -> Result<Address> {
    let species = form.get("species").unwrap_or_default();
    let (monster, price) = act(visit, |realm, player| {
        let owned = realm.monsters(player)?.len();
        // A refusal takes the capture back.
        let captured = realm.capture(player, species, currency(form))?;
        as_seen(form, "your monsters have", Ok(captured), |(_, price)| capture_mark(realm, species, *price, owned))
    })?;
    done(visit, format!("Captured {} for {price}.", monster.name()))
}
