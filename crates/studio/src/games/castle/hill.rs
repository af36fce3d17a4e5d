//! The hill that is chosen: attacking its castle, building on it, or taking one's own down.

use maud::{Markup, html};
use tiltyard::tools::words::counted;
use tiltyard_games::Money;
use tiltyard_games::castle::{Castle, Hill, Monster, Prospects, Realm, Tally, Team, Trainer};
use tiltyard_lab::digits;

use super::{PASSING, act, currency, currency_field, done, look, map, paying, player, team};
use crate::address::Address;
use crate::art;
use crate::games::moves::{Mark, as_seen, question};
use crate::games::{facts, has_save};
use crate::job::Job;
use crate::page::Visit;
use crate::problem::Result;
use crate::widgets::{meter, method, text_field};

/// The hill in the address, or else the one with the weakest castle to attack.
pub fn settle(realm: Realm, address: Address, player: &Trainer) -> Result<Address> {
    if address.number("hill").ok().flatten().is_some_and(|hill| realm.castle_on(hill).is_ok()) {
        return Ok(address);
    }
    let power =
        |hill: &Hill| hill.castle.as_ref().filter(|it| it.owner != *player).map_or(i64::MAX, |it| it.team.power());
    Ok(address.with_all("hill", realm.hills()?.into_iter().min_by_key(power).map(|it| it.hill)))
}

fn chosen(realm: Realm, address: &Address) -> Result<Hill> {
    let hill = address.number("hill")?.unwrap_or(1);
    Ok(Hill { hill, castle: realm.castle_on(hill)? })
}

/// Whether the player can attack it or build on it.
fn is_open(realm: Realm, player: &Trainer, hill: &Hill) -> Result<bool> {
    Ok(match &hill.castle {
        Some(castle) => castle.owner != *player,
        None => realm.hill_of(player)?.is_none(),
    })
}

pub fn draw(realm: Realm, address: &Address, player: &Trainer) -> Result<Markup> {
    let hill = &chosen(realm, address)?;
    let panel = match &hill.castle {
        _ if is_open(realm, player, hill)? => html! {
            (team::draw(realm, address, player, hill).unwrap_or_else(|problem| html! { (problem) }))
            @if hill.castle.is_none() {
                form.fields data-view {
                    .short { (text_field("bricks", "Bricks", address.get("bricks"), &realm.least_bricks()?.to_string())) }
                    (currency_field(address, "Pay in"))
                }
            }
            #fault {} #result {}
        },
        Some(castle) => own(realm, address, castle)?,
        None => html! { p.quiet { "A trainer may hold one castle, and you have yours." } },
    };
    Ok(html! { .realm {
        (map::draw(&address.without(&PASSING).without(&team::PLACES), &realm.hills()?, player, hill.hill))
        section.card #hill {
            h2 { "Hill " (hill.hill) ": " @match &hill.castle {
                Some(castle) if castle.owner == *player => "your castle",
                Some(castle) => { (castle.owner.name) "'s castle" },
                None => "free",
            } }
            @if let Some(castle) = &hill.castle { (defences(castle)) }
            (panel)
        }
    } })
}

fn defences(castle: &Castle) -> Markup {
    let (supporters, tally) = (Vec::from_iter(castle.team.supporters.iter().map(Monster::name)), castle.tally);
    let honor = castle.bricks + tally.losses - tally.bought;
    html! {
        (facts(&[
            ("Bricks", castle.bricks.to_string()),
            ("Held", format!("{} of {}", tally.wins, tally.wins + tally.losses)),
            ("Power", castle.team.power().to_string()),
            ("Earned", castle.earned.to_string()),
        ]))
        @if castle.bricks != tally.bought || honor != 0 {
            p.quiet { "Bricks: " (tally.bought) " bought, " @if honor > 0 { (honor) " added in honor of its wins, " } (tally.losses) " lost." }
        }
        .trio { @for guard in &castle.team.battlers {
            div { (art::monster(&guard.species, &guard.card.types)) strong { (guard.name()) } small { "level " (guard.card.level) ", " (guard.card.types.join(", ")) } }
        } }
        @if !supporters.is_empty() { p.quiet { "Supported by " (supporters.join(", ")) "." } }
    }
}

/// What its wins can bring from here on.
fn prospects(realm: Realm, tally: Tally) -> Result<Markup> {
    let Prospects { paid_wins, pay, wins_to_a_brick } = realm.prospects(tally)?;
    Ok(html! { p {
        @match paid_wins {
            0 => "It is paid for no more of the attacks that it holds off.",
            Prospects::FURTHEST => { "The next " (paid_wins) " attacks that it holds off pay " (pay) " in all." },
            _ => { "It is paid for holding off " (counted(paid_wins as usize, "more attack")) ", " (pay) " in all, and for none after that." },
        }
        " " @match wins_to_a_brick {
            Some(wins) => { "It gains an honor brick after " (counted(wins as usize, "more win")) ", and loses a brick with each defeat." },
            None => "It can gain no more honor bricks, and loses a brick with each defeat.",
        }
    } })
}

fn own(realm: Realm, address: &Address, castle: &Castle) -> Result<Markup> {
    let about = html! { p { "You lose its " (counted(castle.bricks as usize, "brick")) ", and nothing is paid back. Its guards go free." } };
    let yes = Mark::of(realm.seed(), castle).button(address, "take-down", &[], "danger", "Yes, take it down");
    Ok(html! {
        (prospects(realm, castle.tally)?)
        @if address.get("ask") == Some("take-down") {
            (question(&format!("Take down your castle on hill {}?", castle.hill), about, yes, &address.without(&PASSING)))
        } @else {
            a.button href=(address.with("ask", "take-down")) { "Take it down…" }
        }
    })
}

pub fn take_down(visit: &Visit, form: &Address) -> Result<Address> {
    let castle = act(visit, |realm, player| {
        let own = realm.hill_of(player).and_then(|hill| hill.map_or(Ok(None), |hill| realm.castle_on(hill)));
        as_seen(form, "your castle has", own, |castle| Mark::of(realm.seed(), castle))?;
        realm.take_down(player)
    })?;
    done(visit, format!("Your castle on hill {} is down, and its guards are free.", castle.hill))
}

/// The odds or the cost, with the button that goes ahead.
pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let address = &visit.address;
    if !has_save(visit) || address.get("match").is_some() || address.get("tab").is_some_and(|tab| tab != "hills") {
        return Ok(());
    }
    look(visit, |realm| {
        let Ok(player) = player(realm, address) else { return Ok(()) };
        let hill = chosen(realm, address)?;
        if is_open(realm, &player, &hill)? {
            // If there is no team to be had, the page has said why.
            let Ok([battlers, supporters]) = team::picked(realm, address, &player, &hill) else { return Ok(()) };
            let team = realm.team(&player, &battlers, &supporters)?;
            let mut fields = team::fields(&team);
            fields.push(("hill", hill.hill.to_string()));
            job.show(match &hill.castle {
                Some(castle) => attacking(realm, address, castle, team, fields)?,
                None => building(realm, address, &player, &team, fields)?,
            });
        }
        Ok(())
    })
}

fn buffs(lines: &[String]) -> Markup {
    html! { @if !lines.is_empty() { ul.buffs { @for line in lines { li { (line) } } } } }
}

fn attacking(
    realm: Realm,
    address: &Address,
    castle: &Castle,
    team: Team,
    fields: Vec<(&str, String)>,
) -> Result<Markup> {
    let (lines, mark) = (realm.buffs(&team, Some(castle))?, Mark::of(realm.seed(), (castle, &team)));
    let forecast = realm.forecast(castle.clone(), team)?;
    let chance = |share: f64| digits::chance(share, &forecast.method);
    Ok(html! {
        (mark.form(address, "attack", &fields, html! {
            .banner { button.primary.large { "Attack" } p.chance { strong { (chance(forecast.win)) } " to take the match" } }
        }))
        .trio { @for (bout, share) in (1..).zip(forecast.bouts.iter().flatten()) {
            div { small { "Bout " (bout) } strong { (chance(*share)) } (meter("for", *share)) }
        } }
        (buffs(&lines))
        (method(&forecast.method, "battle"))
    })
}

pub fn attack(visit: &Visit, form: &Address) -> Result<Address> {
    let (hill, [battlers, supporters]) = (form.number("hill")?.unwrap_or(0), team::named(form)?);
    let attack = act(visit, |realm, player| {
        let now =
            realm.target(player, hill).and_then(|castle| Ok((castle, realm.team(player, &battlers, &supporters)?)));
        let (_, team) = as_seen(form, "the castle or your team has", now, |both| Mark::of(realm.seed(), both))?;
        realm.attack(player, hill, &team)
    })?;
    Ok(visit.address.without(&PASSING).with("hill", hill).with("match", attack.battle))
}

fn building_mark(realm: Realm, team: &Team, price: Money) -> Mark {
    Mark::of(realm.seed(), (team::fields(team), price))
}

fn building(
    realm: Realm,
    address: &Address,
    player: &Trainer,
    team: &Team,
    mut fields: Vec<(&str, String)>,
) -> Result<Markup> {
    let (bricks, currency) = (address.number("bricks")?.map_or_else(|| realm.least_bricks(), Ok)?, currency(address));
    let price = realm.castle_price(bricks, currency)?;
    fields.extend([("bricks", bricks.to_string()), ("pay", currency.name().to_lowercase())]);
    let button = paying(realm, player, price, &format!("Build with {}", counted(bricks as usize, "brick")))?;
    Ok(html! {
        (building_mark(realm, team, price).form(address, "build", &fields, button))
        (prospects(realm, Tally { bought: bricks, wins: 0, losses: 0 })?)
        p.quiet { "No bricks can be bought later, and none is paid back. Guards cannot be traded or transformed." }
        (buffs(&realm.buffs(team, None)?))
    })
}

pub fn build(visit: &Visit, form: &Address) -> Result<Address> {
    let (hill, [battlers, supporters]) = (form.number("hill")?, team::named(form)?);
    let (bricks, currency) = (form.number("bricks")?.unwrap_or(0), currency(form));
    let (castle, cost) = act(visit, |realm, player| {
        let price = realm.castle_price(bricks, currency)?;
        let team = as_seen(form, "your team has", realm.team(player, &battlers, &supporters), |it| {
            building_mark(realm, it, price)
        })?;
        realm.build(player, hill, &team, bricks, currency)
    })?;
    let news =
        format!("Your castle stands on hill {}, for {cost}. Wait a day, and the others may attack it.", castle.hill);
    Ok(done(visit, news)?.without(&["bricks"]))
}
