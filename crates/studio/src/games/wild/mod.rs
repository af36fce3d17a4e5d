//! Wild's page: the screen, and being born or letting an animal go.

mod clock;
mod running;

use clock::{Clock, SPEEDS};
use maud::{Markup, html};
pub use running::{Running, Step, save_running, step};
use tiltyard::tools::new_seed;
use tiltyard_games::wild::{self, Diet, World};

use super::moves::{Mark, as_seen, question};
use super::rules::{Rules, outdated};
use super::{has_save, save};
use crate::address::Address;
use crate::locked;
use crate::page::{Action, Visit};
use crate::problem::Result;
use crate::widgets::{choices, heading, meter, select};

pub const ACTIONS: &[(&str, Action)] = &[("live", live)];
/// Stands in an address or a form for a species, to watch and be none.
const WATCH: &str = "-";

fn with_world<T>(visit: &Visit, action: impl FnOnce(&mut Running) -> Result<T>) -> Result<T> {
    let start = || Ok(World::new(&Rules::of(visit, "wild", wild::fits)?.pack, new_seed())?);
    action(Running::of(&mut locked(&visit.studio.wild), &save(visit), start)?)
}

/// Stands for the living animal that would be given up.
fn mark(world: &World) -> Mark {
    let living = world.player().filter(|player| player.death.is_none());
    Mark::of(if living.is_some() { world.seed() } else { 0 }, living.map(|player| player.beast.id))
}

fn live(visit: &Visit, form: &Address) -> Result<Address> {
    with_world(visit, |running| {
        as_seen(form, "your animal has", Ok(&running.world), |world| mark(world))?;
        match form.get("species").unwrap_or(WATCH) {
            WATCH => running.world.leave(),
            species => running.world.join(species)?,
        }
        running.clock = Clock::new(false);
        Ok(running.save().map(|()| visit.address.without(&["ask"]))?)
    })
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let address = &visit.address;
    with_world(visit, |Running { world, .. }| {
        let (mark, living) = (mark(world), world.player().filter(|player| player.death.is_none()));
        if let Some((own, wish)) = living.as_ref().zip(address.get("ask")) {
            let label = if wish == WATCH { "Yes, just watch".into() } else { format!("Yes, be born as a {wish}") };
            let yes = mark.button(address, "live", &[("species", wish.into())], "danger", label);
            let about = html! { p { "It goes wild, with its " (format!("{:.0}", own.exp)) " EXP, and you cannot have it back." } };
            let title = format!("Give up your {} of level {}?", own.beast.species, own.beast.level);
            return Ok(question(&title, about, yes, &address.without(&["ask"])));
        }
        let offer = |species: &str, label: String| match living {
            Some(_) => html! { a.button href=(address.with("ask", species)) { (label) "…" } },
            None => mark.button(address, "live", &[("species", species.into())], "", label),
        };
        let diets =
            [(Diet::Plants, "Grazers"), (Diet::Both, "Eat anything"), (Diet::Meat, "Hunters, who begin on carrion")];
        Ok(html! {
            @if has_save(visit) {
                (outdated(visit, world.pack(), wild::fits)) (screen(world))
            } @else {
                (heading("Wild", "Live as an animal: eat, drink, mind who is out at night, and grow up."))
            }
            section.card #birth {
                h2 { @if world.player().is_some() { "Start a new life" } @else { "Be born" } }
                @for (diet, about) in diets.iter().filter(|(diet, _)| world.species().iter().any(|it| it.diet == *diet)) {
                    .buttons { span.quiet.diet { (about) } @for it in world.species().iter().filter(|it| it.diet == *diet) { (offer(&it.name, it.name.clone())) } }
                }
                @if world.player().is_some() || !has_save(visit) { .buttons { span.quiet.diet { "Or be nobody" } (offer(WATCH, "Just watch".into())) } }
                @if !has_save(visit) { (Rules::of(visit, "wild", wild::fits)?.note(visit)) }
            }
        })
    })
}

/// `wild.js` fills it in.
fn screen(world: &World) -> Markup {
    let bars = [("health", "Health"), ("stamina", "Stamina"), ("food", "Food"), ("water", "Water"), ("exp", "Level")];
    let keys = [
        ("run", "Run", "Shift"),
        ("attack", "Attack", "Space"),
        ("eat", "Eat", "E"),
        ("drink", "Drink", "R"),
        ("sense", "Sense", "Q"),
    ];
    let (species, player) = (choices(world.species().iter().map(|it| (&it.name, &it.name))), world.player());
    html! {
        wild-screen.card data-whole={(world.seed()) " " (player.as_ref().map_or(0, |it| it.beast.id))} {
            h1.unseen { "Wild" }
            .screen {
                canvas tabindex="0" role="application" aria-label="The world. Move with the arrow keys." {}
                p.clock {}
                p.overlay role="status" hidden {}
                @if player.is_some() {
                    .bars { @for (bar, name) in bars { .level data-bar=(bar) { div { strong { (name) } output {} } (meter(bar, 0.0)) } } }
                    .foot {
                        ul.tidings aria-live="polite" {}
                        p.hint {}
                        .actions { @for (input, name, key) in keys { button type="button" data-hold=(input) { (name) " " kbd { (key) } } } }
                    }
                }
            }
            .trouble {}
            .time {
                button type="button" data-pause { span { "Pause" } " " kbd { "P" } }
                .speeds role="group" aria-label="Speed" { @for (key, speed) in (1..).zip(SPEEDS) {
                    button type="button" data-speed=(speed) data-digit=(key) { (speed) "× " kbd { (key) } }
                } }
                .speeds role="group" aria-label="Zoom" {
                    button type="button" data-zoom="1.5" aria-label="Zoom out" { "−" }
                    button type="button" data-zoom="0.6667" aria-label="Zoom in" { "+" }
                }
                @if player.is_none() { (select("follow", "Follow", species.first().map_or("", |(name, _)| name), &species)) }
            }
            @if player.is_some() {
                p.quiet {
                    "Move with the arrows or W, A, S and D, or hold a finger where you want to go. Attack runs at the ringed animal and strikes. "
                    "Eat and Drink walk to what is near, and go on until you move. The world saves itself, and slows down when you are in danger."
                }
                ul.legend {
                    @for (class, text) in [
                        ("water", "arrow: water"), ("food", "arrow: food"), ("danger", "arrow: danger"),
                        ("plant", "a plant; Sense rings it and grazers in green, and hunters in red"), ("poison", "a poisonous plant, which costs health"),
                        ("carrion", "carrion; Sense rings it in amber"), ("pickup", "a pickup: walk over it when hurt, to heal quickly"),
                    ] { li.(class) { (text) } }
                }
            }
        }
    }
}
