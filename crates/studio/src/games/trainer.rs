//! Bunicorn: the trainer, four enemies, and the two rolls of a fight.

use std::time::{SystemTime, UNIX_EPOCH};

use maud::{Markup, html};
use tiltyard::{Event, Value};
use tiltyard_games::trainer::{self, Bunicorn, Camp, Enemy, Offer, Start, Trainer, World, span};
use tiltyard_lab::digits;

use super::{Rules, changed, facts, has_save, new_seed, save};
use crate::address::Address;
use crate::art;
use crate::page::{Action, Visit};
use crate::problem::Result;
use crate::widgets::{button, choices, good_news, heading, meter, method, percent, select};

pub const ACTIONS: &[(&str, Action)] = &[("start", start), ("fight", fight), ("wait", wait), ("buy", buy)];
/// A fight can be looked at again for as long as it is among this many of the latest.
const REMEMBERED: i64 = 1000;

fn clock() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs() as i64)
}

fn act<T>(visit: &Visit, action: impl FnOnce(Camp) -> tiltyard_games::Result<T>) -> Result<T> {
    Ok(World::open(&save(visit))?.act(clock(), action)?)
}

fn described(enemy: &Enemy) -> String {
    format!("{}, power {}", enemy.element, enemy.power)
}

fn start(visit: &Visit, form: &Address) -> Result<Address> {
    let [name, element] = ["name", "element"].map(|field| form.get(field).unwrap_or_default());
    let start = Start { name, element, seed: new_seed(), clock: clock() };
    World::start(&save(visit), &Rules::of(visit, "bunicorn", trainer::fits)?.pack, start)?;
    Ok(visit.address.clone())
}

fn fight(visit: &Visit, form: &Address) -> Result<Address> {
    let (enemy, with, stamina) = (form.number("enemy")?, form.number("with")?, form.number("stamina")?);
    let fought = act(visit, |camp| {
        let offer = camp.offer(with, stamina)?;
        let now = enemy.and_then(|number: usize| offer.enemies.get(number.checked_sub(1)?));
        match now.is_some_and(|now| form.get("seen") == Some(&described(&now.enemy))) {
            true => camp.fight(enemy, with, stamina),
            false => Err(changed("the enemies have")),
        }
    })?;
    if fought.levels_gained > 0 {
        visit.tell(good_news(html! { "Level up! " (fought.trainer.name) " is now level " (fought.trainer.level) "." }));
    }
    Ok(visit.address.with("fight", fought.fight.battle))
}

fn wait(visit: &Visit, form: &Address) -> Result<Address> {
    let seconds = form.number("seconds")?;
    let (waited, _) = act(visit, |camp| camp.wait(seconds))?;
    visit.tell(good_news(html! { "Waited " (span(waited)) "." }));
    Ok(visit.address.without(&["fight"]))
}

fn buy(visit: &Visit, _: &Address) -> Result<Address> {
    let bunicorn = act(visit, |camp| camp.buy_bunicorn())?;
    visit.tell(good_news(html! { "Bunicorn #" (bunicorn.id) " is yours." }));
    Ok(visit.address.without(&["fight"]).with("with", bunicorn.id))
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (address, title) =
        (&visit.address, heading("Trainer", "Pick an enemy. Each side rolls once, and the higher roll wins."));
    if !has_save(visit) {
        return Ok(html! { (title) (starting(visit)?) });
    }
    let (with, stamina, battle) = (address.number("with")?, address.number("stamina")?, address.number("fight")?);
    act(visit, |camp| {
        let (trainer, offer) = (camp.trainer()?, camp.look_over(with, stamina)?);
        let last = camp.fights(REMEMBERED)?.into_iter().find(|fight| Some(fight.battle) == battle);
        Ok(html! {
            (title) (standing(address, &trainer, offer.stamina))
            @if let Some(fight) = last {
                .card.rolls {
                    h2 { "Fight " (fight.battle) }
                    (rolls(&camp.replay(fight.battle)?.played.events))
                    p.ending { strong { @if fight.won { "You win " (fight.xp) " XP and " (fight.bur) "." } @else { "You lose." } } }
                }
            }
            (enemies(address, &offer, trainer.stamina >= offer.stamina))
            form data-view data-clears="fight" {
                fieldset.picks { legend { "Your bunicorns" } @for it in camp.bunicorns()? { (bunicorn(&it, offer.bunicorn.id)) } }
                .fields { (select("stamina", "Stamina for a fight", &offer.stamina.to_string(), &choices(camp.all_stakes()?.iter().map(|it| (it, it))))) }
            }
            .buttons { (button(&address.action("buy"), "", format!("Buy a bunicorn for {}", camp.bunicorn_price()?), &[])) }
        })
    })
}

fn starting(visit: &Visit) -> Result<Markup> {
    let rules = Rules::of(visit, "bunicorn", trainer::fits)?;
    Ok(html! {
        form.card method="post" action=(visit.address.action("start")) {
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

fn standing(address: &Address, trainer: &Trainer, wanted: i64) -> Markup {
    let Trainer { level, xp, next_level, stamina, most_stamina, .. } = *trainer;
    html! {
        .card.banner {
            (facts(&[(&trainer.element, trainer.name.clone()), ("Power", trainer.power.to_string()), ("Purse", trainer.bur.to_string())]))
            .level {
                div { strong { "Level " (level) } span { @if next_level > 0 { (xp) " / " (next_level) " XP" } } }
                (meter("for", if next_level > 0 { xp as f64 / next_level as f64 } else { 1.0 }))
            }
            .level {
                div { strong { "Stamina" } span { (stamina) " / " (most_stamina) } }
                (meter("stamina", stamina as f64 / most_stamina as f64))
            }
            @if trainer.full_in > 0 {
                @let label = format!("Rest for {}", span(trainer.full_in));
                (button(&address.action("wait"), if stamina < wanted { "primary" } else { "" }, label, &[("seconds", trainer.full_in.to_string())]))
            }
        }
    }
}

fn enemies(address: &Address, offer: &Offer, is_rested: bool) -> Markup {
    html! {
        .enemies {
            @for (number, choice) in (1..).zip(&offer.enemies) {
                @let (enemy, is_best) = (&choice.enemy, number == offer.best_for_bur);
                form.card.enemy.best[is_best] method="post" action=(address.action("fight")) {
                    span.badge { @match (is_best, number == offer.best_for_xp) {
                        (true, true) => "Best pick", (true, false) => "Best for BUR", (false, true) => "Best for XP", _ => {},
                    } }
                    (art::monster(&enemy.power.to_string(), &[&enemy.element]))
                    p { (described(enemy)) }
                    p.chance { strong { (digits::chance(choice.win, &choice.method)) } " to win" }
                    (meter("for", choice.win))
                    p { (choice.xp) " XP · " (format!("{:.2}", choice.bur.coins())) " BUR" }
                    input type="hidden" name="seen" value=(described(enemy));
                    input type="hidden" name="with" value=(offer.bunicorn.id);
                    input type="hidden" name="stamina" value=(offer.stamina);
                    button.primary[is_best] name="enemy" value=(number) disabled[!is_rested] aria-label={"Fight enemy " (number)} {
                        @if is_rested { "Fight" } @else { "Too tired" }
                    }
                }
            }
        }
        p.quiet { "They change after a fight, or in " (span(offer.changes_in)) "." }
        @if let Some(least_sure) = offer.enemies.iter().map(|it| &it.method).max_by(|a, b| a.error().total_cmp(&b.error())) {
            (method(least_sure, "fight"))
        }
    }
}

fn bunicorn(own @ Bunicorn { id, traits, .. }: &Bunicorn, chosen: i64) -> Markup {
    html! {
        label.pick {
            input type="radio" name="with" value=(id) aria-label={"Bunicorn " (id)} checked[*id == chosen];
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
