//! The hill that is chosen: its castle, the team builder, and the buffs and odds that follow from the team.

use maud::{Markup, html};
use tiltyard_games::Currency;
use tiltyard_games::castle::{Castle, Hill, Monster, Realm, Team, Trainer};
use tiltyard_lab::digits;

use super::{look, player};
use crate::address::Address;
use crate::art;
use crate::games::{facts, has_save};
use crate::job::Job;
use crate::page::Visit;
use crate::problem::{Problem, Result};
use crate::widgets::{button, choices, meter, method, select};

/// The one in the address, or else the weakest castle to attack.
pub fn chosen<'h>(address: &Address, hills: &'h [Hill], player: &Trainer) -> Result<&'h Hill> {
    let power =
        |hill: &&Hill| hill.castle.as_ref().filter(|it| it.owner != *player).map_or(i64::MAX, |it| it.team.power());
    let found = match address.number::<i64>("hill")? {
        Some(number) => hills.iter().find(|hill| hill.hill == number),
        None => hills.iter().min_by_key(power),
    };
    found.ok_or_else(|| Problem::new("There is no such hill", format!("They run from 1 to {}.", hills.len())))
}

/// The battlers and the supporters in the address, or else the best for this hill.
fn picked(realm: Realm, address: &Address, player: &Trainer, hill: &Hill) -> Result<[Vec<i64>; 2]> {
    if address.get("battler").is_some() {
        return Ok([address.numbers("battler")?, address.numbers("supporter")?]);
    }
    let team =
        hill.castle.as_ref().map_or_else(|| realm.usual_team(player), |castle| realm.best_team(player, castle))?;
    Ok([team.battlers, team.supporters].map(|side| side.iter().map(|monster| monster.id).collect()))
}

/// Whether the player can attack it or build on it.
fn is_open(realm: Realm, player: &Trainer, hill: &Hill) -> Result<bool> {
    Ok(match &hill.castle {
        Some(castle) => castle.owner != *player,
        None => realm.hill_of(player)?.is_none(),
    })
}

pub fn draw(realm: Realm, address: &Address, player: &Trainer, hill: &Hill) -> Result<Markup> {
    Ok(html! {
        section.card #hill {
            h2 { "Hill " (hill.hill) ": " @if let Some(castle) = &hill.castle { (castle.owner.name) "'s castle" } @else { "free" } }
            @if let Some(castle) = &hill.castle { (defences(castle)) }
            @if is_open(realm, player, hill)? {
                (builder(realm, address, player, hill).unwrap_or_else(|problem| html! { (problem) }))
            } @else if hill.castle.is_some() {
                (button(&address.action("take-down"), "", "Take it down, with no refund", &[]))
            } @else {
                p.quiet { "A trainer may hold one castle, and you have yours." }
            }
        }
    })
}

fn defences(castle: &Castle) -> Markup {
    let supporters: Vec<String> = castle.team.supporters.iter().map(Monster::name).collect();
    html! {
        (facts(&[
            ("Bricks", castle.bricks.to_string()),
            ("Held", format!("{} of {}", castle.tally.wins, castle.tally.wins + castle.tally.losses)),
            ("Power", castle.team.power().to_string()),
            ("Earned", castle.earned.to_string()),
        ]))
        .trio { @for guard in &castle.team.battlers {
            div { (art::monster(&guard.species, &guard.card.types)) strong { (guard.name()) } small { "level " (guard.card.level) ", " (guard.card.types.join(", ")) } }
        } }
        @if !supporters.is_empty() { p.quiet { "Supported by " (supporters.join(", ")) "." } }
    }
}

fn builder(realm: Realm, address: &Address, player: &Trainer, hill: &Hill) -> Result<Markup> {
    let ([battlers, supporters], monsters) = (picked(realm, address, player, hill)?, realm.monsters(player)?);
    let own = || monsters.iter().map(|it| (it.id.to_string(), it.name()));
    let (anyone, optional) = (choices(own()), choices([("".into(), "nobody".into())].into_iter().chain(own())));
    let id = |ids: &[i64], at: usize| ids.get(at).map(i64::to_string).unwrap_or_default();
    Ok(html! {
        form.trio data-view data-swaps {
            input type="hidden" name="hill" value=(hill.hill);
            @for at in 0..3 { (select("battler", &format!("Battler {}", at + 1), &id(&battlers, at), &anyone)) }
            @for at in 0..3 { (select("supporter", &format!("Supporter {}", at + 1), &id(&supporters, at), &optional)) }
        }
        p.quiet {
            @if address.get("battler").is_some() {
                a href={(address.without(&["battler", "supporter"])) "#hill"} { "Choose my best team" }
            } @else if hill.castle.is_some() { "This is your best team against it." } @else { "These are your strongest." }
        }
        #fault {} #result {}
    })
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let address = &visit.address;
    if !has_save(visit) || address.get("match").is_some() {
        return Ok(());
    }
    look(visit, |realm| {
        let (Ok(player), hills) = (player(realm, address), realm.hills()?) else { return Ok(()) };
        let hill = chosen(address, &hills, &player)?;
        if is_open(realm, &player, hill)? {
            let [battlers, supporters] = picked(realm, address, &player, hill)?;
            let team = realm.team(&player, &battlers, &supporters)?;
            job.show(html! {
                form method="post" action=(address.action(if hill.castle.is_some() { "attack" } else { "build" })) {
                    input type="hidden" name="hill" value=(hill.hill);
                    @for (name, ids) in [("battler", &battlers), ("supporter", &supporters)] {
                        @for id in ids { input type="hidden" name=(name) value=(id); }
                    }
                    @if let Some(castle) = &hill.castle { (attacking(realm, castle, team)?) } @else { (building(realm, &team)?) }
                }
            });
        }
        Ok(())
    })
}

fn buffs(lines: &[String]) -> Markup {
    html! { ul.buffs { @for line in lines { li { (line) } } @if lines.is_empty() { li.quiet { "No buffs apply." } } } }
}

/// Differs for another castle on the same hill, and after any attack on this one.
pub fn mark(castle: &Castle) -> String {
    let guards = castle.team.battlers.iter().chain(&castle.team.supporters).map(|guard| [guard.id, guard.exp]);
    format!("{:?} {}", guards.collect::<Vec<_>>(), castle.tally.wins + castle.tally.losses)
}

fn attacking(realm: Realm, castle: &Castle, team: Team) -> Result<Markup> {
    let lines = realm.buffs(&team, Some(castle))?;
    let forecast = realm.forecast(castle.clone(), team)?;
    let chance = |share: f64| digits::chance(share, &forecast.method);
    Ok(html! {
        input type="hidden" name="seen" value=(mark(castle));
        .trio { @for (bout, share) in (1..).zip(forecast.bouts.iter().flatten()) {
            div { small { "Bout " (bout) } strong { (chance(*share)) } (meter("for", *share)) }
        } }
        (buffs(&lines))
        .banner { button.primary.large { "Attack" } p.chance { strong { (chance(forecast.win)) } " to take the match" } }
        (method(&forecast.method, "battle"))
    })
}

fn building(realm: Realm, team: &Team) -> Result<Markup> {
    let (least, ether, emon) =
        (realm.least_bricks()?, realm.brick_price(Currency::Ether)?, realm.brick_price(Currency::Emon)?);
    Ok(html! {
        (buffs(&realm.buffs(team, None)?))
        .fields {
            label.field.short { span { "Bricks" } input type="number" name="bricks" min=(least) value=(least) required; }
            (select("pay", "Each for", "ether", &choices([("ether", ether), ("emon", emon)])))
            button.primary { "Build" }
        }
    })
}
