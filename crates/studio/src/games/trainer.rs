//! Bunicorn: the trainer, four enemies, and the two rolls of a fight.

use std::time::{SystemTime, UNIX_EPOCH};

use maud::{Markup, html};
use tiltyard::tools::new_seed;
use tiltyard::{Event, Value};
use tiltyard_games::trainer::{self, Bunicorn, Camp, Offer, Start, Trainer, World, span};
use tiltyard_lab::digits;

use super::moves::{Mark, as_seen};
use super::rules::{Rules, outdated};
use super::{facts, has_save, save};
use crate::address::Address;
use crate::art;
use crate::page::{Action, Visit};
use crate::problem::Result;
use crate::widgets::{button, choices, good_news, heading, meter, method, percent, select};

pub const ACTIONS: &[(&str, Action)] = &[("start", start), ("fight", fight), ("rest", rest), ("buy", buy)];
/// A fight can be looked at again for as long as it is among this many of the latest.
const REMEMBERED: i64 = 1000;

pub fn clock() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs() as i64)
}

fn look<T>(visit: &Visit, look: impl FnOnce(Camp) -> tiltyard_games::Result<T>) -> Result<T> {
    Ok(World::open(&save(visit))?.look(clock(), look)?)
}

fn act<T>(visit: &Visit, action: impl FnOnce(Camp) -> tiltyard_games::Result<T>) -> Result<T> {
    Ok(World::open(&save(visit))?.act(clock(), action)?)
}

fn enemies_mark(camp: Camp, offer: &Offer) -> Mark {
    Mark::of(camp.seed(), (&offer.bunicorn, offer.stamina, Vec::from_iter(offer.enemies.iter().map(|it| &it.enemy))))
}

fn start(visit: &Visit, form: &Address) -> Result<Address> {
    let [name, element] = ["name", "element"].map(|field| form.get(field).unwrap_or_default());
    let start = Start { name, element, seed: new_seed(), clock: clock() };
    World::start(&save(visit), &Rules::of(visit, "bunicorn", trainer::fits)?.pack, start)?;
    Ok(visit.address.at(visit.page.path))
}

fn fight(visit: &Visit, form: &Address) -> Result<Address> {
    let (enemy, with, stamina) = (form.number("enemy")?, form.number("with")?, form.number("stamina")?);
    let fought = act(visit, |camp| {
        as_seen(form, "the enemies have", camp.offer(with, stamina), |offer| enemies_mark(camp, offer))?;
        camp.fight_in_sight(enemy.unwrap_or(0), with, stamina)
    })?;
    if fought.levels_gained > 0 {
        visit.tell(good_news(html! { "Level up! " (fought.trainer.name) " is now level " (fought.trainer.level) "." }));
    }
    Ok(visit.address.with("fight", fought.fight.battle))
}

/// Until there is so much stamina, however much has come back since the page was drawn.
fn rest(visit: &Visit, form: &Address) -> Result<Address> {
    let points = form.number("until")?.unwrap_or(0);
    let (waited, _) = act(visit, |camp| camp.wait(Some(camp.seconds_until(points)?)))?;
    visit.tell(good_news(html! { "You rested for " (span(waited)) "." }));
    Ok(visit.address.without(&["fight"]))
}

fn buy(visit: &Visit, form: &Address) -> Result<Address> {
    let bunicorn = act(visit, |camp| {
        as_seen(form, "your bunicorns have", camp.bunicorns(), |all| Mark::of(camp.seed(), all.len()))?;
        camp.buy_bunicorn()
    })?;
    visit.tell(good_news(html! { "Bunicorn #" (bunicorn.id) " is yours." }));
    Ok(visit.address.without(&["fight"]).with("with", bunicorn.id))
}

/// Drops what the address names and the save does not have, as when the game has been started again.
pub fn settle(visit: &mut Visit) {
    let number = |name| visit.address.number::<i64>(name).ok().flatten();
    let known = look(visit, |camp| {
        let last_fight = camp.fights(1)?.pop().map_or(0, |fight| fight.battle);
        let stakes = camp.all_stakes()?;
        Ok([
            ("with", number("with").filter(|id| camp.bunicorn(Some(*id)).is_ok())),
            ("stamina", number("stamina").filter(|stake| stakes.contains(stake))),
            ("fight", number("fight").filter(|battle| (1..=last_fight).contains(battle))),
        ])
    });
    if known.is_ok() || !has_save(visit) {
        for (name, value) in known.unwrap_or(["with", "stamina", "fight"].map(|name| (name, None))) {
            visit.address = visit.address.with_all(name, value);
        }
    }
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (address, title) =
        (&visit.address, heading("Trainer", "Pick an enemy. Each side rolls once, and the higher roll wins."));
    if !has_save(visit) {
        return Ok(html! { (title) (starting(visit)?) });
    }
    let (with, wanted, battle) = (address.number("with")?, address.number::<i64>("stamina")?, address.number("fight")?);
    look(visit, |camp| {
        let (trainer, stakes, all) = (camp.trainer()?, camp.all_stakes()?, camp.bunicorns()?);
        let wanted = wanted.or(stakes.first().copied()).unwrap_or(0);
        let within_means = stakes.iter().copied().rfind(|stake| *stake <= wanted.min(trainer.stamina));
        let offer = camp.offer(with, within_means.or(stakes.first().copied()))?;
        let last = camp.fights(REMEMBERED)?.into_iter().find(|fight| Some(fight.battle) == battle);
        let (price, until_wanted) = (camp.bunicorn_price()?, span(camp.seconds_until(wanted)?));
        Ok(html! {
            @if last.is_none() { (title) (outdated(visit, camp.pack(), trainer::fits)) } (standing(address, &trainer))
            @if let Some(fight) = last {
                .card.rolls data-key=(fight.battle) {
                    h2.ending { "Fight " (fight.battle) ": " @if fight.won { "you win " (fight.xp) " XP and " (fight.bur) "." } @else { "you lose." } }
                    (rolls(&camp.replay(fight.battle)?.played.events))
                }
            }
            @if trainer.stamina < wanted {
                .note.banner {
                    p {
                        "A fight for " (wanted) " stamina must wait " (until_wanted) ", since you have " (trainer.stamina) "."
                        @if let Some(stake) = within_means { " Until then, these are for " (stake) "." }
                    }
                    (button(&address.action("rest"), "primary", format!("Rest until you have {wanted}"), &[("until", wanted.to_string())]))
                }
            }
            (enemies(address, &offer, within_means.is_some(), enemies_mark(camp, &offer)))
            form data-view data-clears="fight" {
                .fields { (select("stamina", "Stamina for a fight", &wanted.to_string(), &choices(stakes.iter().map(|it| (it, it))))) }
                fieldset.picks { legend { "Your bunicorns" } @for it in &all { (bunicorn(it, offer.bunicorn.id)) } }
            }
            .buttons {
                (Mark::of(camp.seed(), all.len()).form(address, "buy", &[], html! { button disabled[trainer.bur.units < price.units] { "Buy a bunicorn for " (price) } }))
                span.quiet { "Its stars and its element are drawn by chance." }
            }
        })
    })
}

fn starting(visit: &Visit) -> Result<Markup> {
    let rules = Rules::of(visit, "bunicorn", trainer::fits)?;
    Ok(html! {
        form.card.starting method="post" action=(visit.address.action("start")) {
            .fields { label.field { span { "Your name" } input name="name" required maxlength="40"; } }
            fieldset.picks {
                legend { "Your element" }
                @for (count, element) in trainer::elements(&rules.pack)?.iter().enumerate() {
                    label.pick { input type="radio" name="element" value=(element) checked[count == 0]; (art::bunicorn(element)) strong { (element) } }
                }
            }
            button.primary { "Start training" }
            (rules.note(visit))
        }
    })
}

fn standing(address: &Address, trainer: &Trainer) -> Markup {
    let Trainer { xp, next_level, stamina, most_stamina, .. } = *trainer;
    html! {
        .card.banner {
            (facts(&[(&trainer.element, trainer.name.clone()), ("Power", trainer.power.to_string()), ("Purse", trainer.bur.to_string())]))
            .level {
                div { strong { "Level " (trainer.level) } span { @if next_level > 0 { (xp) " / " (next_level) " XP" } } }
                (meter("for", if next_level > 0 { xp as f64 / next_level as f64 } else { 1.0 }))
            }
            .level {
                div { strong { "Stamina" } span { (stamina) " / " (most_stamina) } }
                (meter("stamina", stamina as f64 / most_stamina as f64))
            }
            @if trainer.full_in > 0 {
                (button(&address.action("rest"), "", format!("Rest for {}", span(trainer.full_in)), &[("until", most_stamina.to_string())]))
            }
        }
    }
}

fn enemies(address: &Address, offer: &Offer, is_rested: bool, mark: Mark) -> Markup {
    let cards = html! {
        .enemies { @for (number, choice) in (1..).zip(&offer.enemies) {
            @let (enemy, is_best) = (&choice.enemy, number == offer.best_for_bur);
            .card.enemy.best[is_best] {
                span.badge { @match (is_best, number == offer.best_for_xp) {
                    (true, true) => "Best pick", (true, false) => "Best for BUR", (false, true) => "Best for XP", _ => {},
                } }
                (art::monster(&enemy.power.to_string(), &[&enemy.element]))
                p { (enemy.element) ", power " (enemy.power) }
                p.chance { strong { (digits::chance(choice.win, &choice.method)) } " to win" }
                (meter("for", choice.win))
                p { (choice.xp) " XP · " (format!("{:.2}", choice.bur.coins())) " BUR" }
                button.primary[is_best] name="enemy" value=(number) disabled[!is_rested] aria-label={"Fight enemy " (number)} {
                    @if is_rested { "Fight for " (offer.stamina) " stamina" } @else { "Too tired" }
                }
            }
        } }
    };
    html! {
        (mark.form(address, "fight", &[("with", offer.bunicorn.id.to_string()), ("stamina", offer.stamina.to_string())], cards))
        p.quiet { "They change after a fight, or in " (span(offer.changes_in)) "." }
        @if let Some(least_sure) = offer.enemies.iter().map(|it| &it.method).max_by(|a, b| a.error().total_cmp(&b.error())) {
            (method(least_sure, "fight"))
        }
    }
}

fn bunicorn(own @ Bunicorn { id, traits, .. }: &Bunicorn, chosen: i64) -> Markup {
    html! {
        label.pick {
            input type="radio" name="with" value=(id) aria-label={"Bunicorn " (id)} checked[*id == chosen] autocomplete="off";
            (art::bunicorn(&traits.element))
            strong { "#" (id) " " ("★".repeat(traits.stars.clamp(0, 10) as usize)) }
            small { (traits.element) ", base power " (own.whole_power()) @for it in &traits.attributes { br; (it.element) " " (it.value) } }
        }
    }
}

/// A `roll` line ends with the roll and the two ends of its range. All are drawn on one scale.
fn rolls(events: &[Event]) -> Markup {
    let roll = |event: &Event| {
        let numbers: Vec<f64> = event.values.iter().map(|(_, value)| value).filter_map(Value::number).collect();
        numbers.last_chunk::<3>().copied().filter(|_| event.kind == "roll")
    };
    let ends = || events.iter().filter_map(roll).flatten();
    let (least, most) = (ends().fold(f64::INFINITY, f64::min), ends().fold(f64::NEG_INFINITY, f64::max));
    let along = |length: f64| percent(length / (most - least));
    html! {
        @for event in events {
            @if let Some([roll, low, high]) = roll(event) {
                .roll {
                    p { (event.text) }
                    .range aria-hidden="true" {
                        i style={"left:" (along(low - least)) ";width:" (along(high - low))} {}
                        b style={"--from:" (along(low - least)) ";left:" (along(roll - least))} { (roll) }
                    }
                }
            } @else {
                p.quiet { (event.text) }
            }
        }
    }
}
