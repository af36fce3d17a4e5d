//! The moves. Each is one transaction on the save.

use maud::html;
use tiltyard::tools::words::counted;
use tiltyard_games::Currency;
use tiltyard_games::castle::{self, Realm, Trainer, World};

use super::hill::mark;
use super::player;
use crate::address::Address;
use crate::games::{Rules, changed, has_save, new_seed, save};
use crate::page::{Action, Visit};
use crate::problem::Result;
use crate::widgets::good_news;

pub const ACTIONS: &[(&str, Action)] = &[
    ("join", join),
    ("attack", attack),
    ("build", build),
    ("take-down", take_down),
    ("wait", wait),
    ("capture", capture),
    ("transform", transform),
];

fn act<T>(visit: &Visit, action: impl FnOnce(Realm, &Trainer) -> tiltyard_games::Result<T>) -> Result<T> {
    Ok(World::open(&save(visit))?.act(|realm| action(realm, &player(realm, &visit.address)?))?)
}

/// Tells the news, and goes back to the map.
fn done(visit: &Visit, news: String) -> Result<Address> {
    visit.tell(good_news(html! { (news) }));
    Ok(visit.address.without(&["match", "step", "battler", "supporter"]))
}

fn currency(form: &Address) -> Currency {
    if form.get("pay") == Some("emon") { Currency::Emon } else { Currency::Ether }
}

fn join(visit: &Visit, form: &Address) -> Result<Address> {
    let mut world = match has_save(visit) {
        true => World::open(&save(visit))?,
        false => {
            let pack = Rules::of(visit, "etheremon", castle::fits)?.pack;
            World::start(&save(visit), &pack, new_seed(), castle::USUAL_COMPUTERS.into())?
        }
    };
    let trainer = world.act(|realm| realm.join(form.get("name").unwrap_or_default()))?;
    Ok(visit.address.with("as", trainer.name))
}

fn attack(visit: &Visit, form: &Address) -> Result<Address> {
    let (hill, battlers, supporters) =
        (form.number("hill")?.unwrap_or(0), form.numbers("battler")?, form.numbers("supporter")?);
    let attack = act(visit, |realm, player| match form.get("seen") == Some(&mark(&realm.target(player, hill)?)) {
        true => realm.attack(player, hill, &realm.team(player, &battlers, &supporters)?),
        false => Err(changed("the castle has")),
    })?;
    Ok(visit.address.without(&["step"]).with("hill", hill).with("match", attack.battle))
}

fn build(visit: &Visit, form: &Address) -> Result<Address> {
    let (hill, bricks) = (form.number("hill")?, form.number("bricks")?.unwrap_or(0));
    let (battlers, supporters) = (form.numbers("battler")?, form.numbers("supporter")?);
    let (castle, cost) = act(visit, |realm, player| {
        realm.build(player, hill, &realm.team(player, &battlers, &supporters)?, bricks, currency(form))
    })?;
    let news =
        format!("Your castle stands on hill {}, for {cost}. Wait a day, and the others may attack it.", castle.hill);
    Ok(done(visit, news)?.with("hill", castle.hill))
}

fn take_down(visit: &Visit, _: &Address) -> Result<Address> {
    let castle = act(visit, |realm, player| realm.take_down(player))?;
    done(visit, format!("The castle on hill {} is down, and its guards are free.", castle.hill))
}

fn wait(visit: &Visit, _: &Address) -> Result<Address> {
    let (day, attacks) = act(visit, |realm, player| {
        let before = realm.last_battle()?;
        realm.wait(1)?;
        Ok((realm.day()?, realm.matches(Some(player), before, i64::MAX)?))
    })?;
    let held = attacks.iter().filter(|attack| attack.held).count();
    let news = match attacks.last() {
        None => "Nobody attacked a castle of yours.".into(),
        Some(last) => {
            let fate = if last.fell { ", and fell" } else { "" };
            format!("Your castle held off {held} of {}{fate}.", counted(attacks.len(), "attack"))
        }
    };
    done(visit, format!("It is day {day}. {news}"))
}

fn capture(visit: &Visit, form: &Address) -> Result<Address> {
    let species = form.get("species").unwrap_or_default();
    let (monster, price) = act(visit, |realm, player| realm.capture(player, species, currency(form)))?;
    done(visit, format!("Captured {} for {price}.", monster.name()))
}

fn transform(visit: &Visit, form: &Address) -> Result<Address> {
    let id = form.number("monster")?.unwrap_or(0);
    let new = act(visit, |realm, player| realm.transform(player, id))?;
    done(visit, format!("#{id} has transformed into {}.", new.name()))
}
