//! Wild. The world lives here and moves only when the page asks for steps, so closing the page pauses it.

use std::path::PathBuf;
use std::time::SystemTime;

use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;
use tiltyard_games::wild::{self, Diet, Input, World};

use super::{Rules, has_save, new_seed, save};
use crate::address::Address;
use crate::page::{Action, Visit};
use crate::problem::{Problem, Result};
use crate::watch::stamp;
use crate::widgets::{button, choices, heading, meter, select};
use crate::{Studio, locked};

pub const ACTIONS: &[(&str, Action)] = &[("join", join), ("leave", leave)];
const MOST_STEPS: u64 = 600;
/// In metres.
const FURTHEST: f64 = 400.0;

#[derive(Deserialize)]
pub struct Step {
    input: Input,
    steps: u64,
    range: f64,
    /// With no player, the animal to follow, and the species in which to find another when it dies.
    follow: Option<u64>,
    species: String,
    save: bool,
}

pub struct Running {
    world: World,
    path: PathBuf,
    /// The save's length and time when it last held this world. Any other means that it was played elsewhere.
    stamp: Option<(u64, SystemTime)>,
}

impl Running {
    fn is_current(&self) -> bool {
        self.stamp.is_some() && self.stamp == stamp(&self.path)
    }

    fn save(&mut self) -> tiltyard_games::Result<()> {
        self.world.save(&self.path).map(|()| self.stamp = stamp(&self.path))
    }
}

/// Keeps the play since the last save, as the studio stops.
pub fn save_running(studio: &Studio) -> tiltyard_games::Result<()> {
    locked(&studio.wild).as_mut().filter(|running| running.is_current()).map_or(Ok(()), Running::save)
}

/// Does something to the world: the one that is running, unless the save holds another.
fn with_world<T>(visit: &Visit, action: impl FnOnce(&mut Running) -> Result<T>) -> Result<T> {
    let (mut running, path) = (locked(&visit.studio.wild), save(visit));
    if let Some(running) = running.as_mut().filter(|running| running.is_current()) {
        return action(running);
    }
    let stamp = stamp(&path);
    let world = match has_save(visit) {
        true => World::resume(&path)?,
        false => World::new(&Rules::of(visit, "wild", wild::fits)?.pack, new_seed())?,
    };
    action(running.insert(Running { world, path, stamp }))
}

fn join(visit: &Visit, form: &Address) -> Result<Address> {
    with_world(visit, |running| {
        running.world.join(form.get("species").unwrap_or_default())?;
        Ok(running.save().map(|()| visit.address.clone())?)
    })
}

fn leave(visit: &Visit, _: &Address) -> Result<Address> {
    with_world(visit, |running| {
        running.world.leave();
        Ok(running.save().map(|()| visit.address.clone())?)
    })
}

pub fn step(studio: &Studio, step: &Step) -> Result<serde_json::Value> {
    let mut running = locked(&studio.wild);
    let running = running.as_mut().filter(|running| running.is_current()).ok_or_else(|| {
        Problem::new("The save has changed since this page was loaded", "Load the page again, to go on from the save.")
    })?;
    (0..step.steps.min(MOST_STEPS)).try_for_each(|_| running.world.step(&step.input))?;
    if step.save {
        running.save()?;
    }
    let world = &running.world;
    let own = world.player().map(|player| (player.beast.id, player.beast.at));
    let (followed, middle) = own.or_else(|| world.find(step.follow, &step.species)).unzip();
    let middle = middle.unwrap_or_default();
    let pond = world.ponds().iter().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    let scene = world.scene(middle, step.range.clamp(0.0, FURTHEST), step.input.sense);
    let day = (world.seconds() * wild::STEPS_A_SECOND as f64) as u64 / world.steps_a_day() + 1;
    Ok(json!({"scene": scene, "middle": middle, "followed": followed, "pond": pond, "day": day}))
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let address = &visit.address;
    with_world(visit, |Running { world, .. }| {
        let food = |diet| match diet {
            Diet::Meat => "meat",
            Diet::Plants => "plants",
            _ => "both",
        };
        let species =
            choices(world.species().iter().map(|it| (&it.name, format!("{} (eats {})", it.name, food(it.diet)))));
        let first = species.first().map_or("", |(name, _)| name);
        let (is_playing, own) = (world.player().is_some(), world.player().map_or(first, |player| player.beast.species));
        Ok(html! {
            (heading("Wild", "Live as an animal: eat, drink, grow, and mind who is out at night."))
            @if has_save(visit) { (screen(is_playing, &species)) }
            .card {
                .fields {
                    form.fields method="post" action=(address.action("join")) {
                        (select("species", "Be born as", own, &species))
                        button.primary[!is_playing] { @if is_playing { "Start a new life" } @else { "Play" } }
                    }
                    @if is_playing || !has_save(visit) { (button(&address.action("leave"), "", "Just watch", &[])) }
                }
                @if !has_save(visit) { (Rules::of(visit, "wild", wild::fits)?.note(visit)) }
            }
        })
    })
}

fn screen(is_playing: bool, species: &[(String, String)]) -> Markup {
    let bars = [("health", "Health"), ("stamina", "Stamina"), ("food", "Hunger"), ("water", "Thirst")];
    let keys = [
        ("run", "Run", "Shift"),
        ("attack", "Attack", "Space"),
        ("eat", "Eat", "E"),
        ("drink", "Drink", "R"),
        ("sense", "Sense", "Q"),
    ];
    let speeds = choices([(0, "paused"), (1, "real time"), (5, "5×"), (20, "20×"), (100, "100×")]);
    html! {
        #wild.card {
            .screen {
                canvas tabindex="0" role="application" aria-label="The world. Move with the arrow keys." {}
                .bars hidden[!is_playing] { @for (bar, name) in bars {
                    .level data-bar=(bar) { div { strong { (name) } output {} } (meter(bar, 0.0)) }
                } }
                p.clock {}
                p.death role="status" hidden {}
            }
            .trouble {}
            .fields {
                (select("speed", "Time", "1", &speeds))
                label.field { span { "How far to see" } input name="sight" type="range" min="15" max="300" value="70"; }
                @if is_playing {
                    .buttons { @for (input, name, key) in keys { button type="button" data-hold=(input) { (name) " " kbd { (key) } } } }
                } @else {
                    (select("follow", "Follow", species.first().map_or("", |(name, _)| name), species))
                }
            }
            @if is_playing {
                p.quiet {
                    "Move with the arrows or W, A, S and D, or hold a finger where you want to go. Hold Eat or Drink until you are done. "
                    "Sense lights plants and grazers green, and hunters red. The blue arrow points to water. The world saves itself."
                }
            }
        }
        script type="module" src="/assets/wild.js" {}
    }
}
