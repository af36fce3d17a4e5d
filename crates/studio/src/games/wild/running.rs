//! The world that the studio holds. It moves only while some window looks in on it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::Deserialize;
use serde_json::json;
use tiltyard_games::wild::{Input, STEPS_A_SECOND, World};

use super::clock::{Clock, SPEEDS};
use crate::games::save_in;
use crate::problem::Result;
use crate::watch::stamp;
use crate::{Studio, locked};

const BETWEEN_SAVES: Duration = Duration::from_secs(15);
/// A player who has been away for so long comes back to a pause.
const AWAY: Duration = Duration::from_secs(5);
const LOW_HEALTH: f64 = 0.5;
/// In metres.
const FURTHEST: f64 = 500.0;

/// What a window sends each time that it looks in.
#[derive(Deserialize)]
pub struct Step {
    window: u32,
    input: Input,
    range: f64,
    /// With no player, the animal to follow, and the species in which to find another when it dies.
    follow: Option<u64>,
    species: String,
    /// These two only if they have just been chosen.
    speed: Option<u32>,
    paused: Option<bool>,
    /// Whether it is being closed or hidden.
    leaving: bool,
}

pub struct Running {
    pub world: World,
    pub clock: Clock,
    path: PathBuf,
    /// The save's length and time when it last held this world. Any other means that it was played elsewhere.
    stamp: Option<(u64, SystemTime)>,
    /// When the first step was taken that the save lacks.
    unsaved_since: Option<Instant>,
}

impl Running {
    /// The world that is running, unless the save holds another. With no save, `start` makes one.
    pub fn of<'r>(
        held: &'r mut Option<Running>,
        path: &Path,
        start: impl FnOnce() -> Result<World>,
    ) -> Result<&'r mut Running> {
        let kept = held.take().filter(Running::is_current);
        let load = || -> Result<Running> {
            let stamp = stamp(path);
            let world = if path.symlink_metadata().is_ok() { World::resume(path)? } else { start()? };
            Ok(Running { world, clock: Clock::new(true), path: path.into(), stamp, unsaved_since: None })
        };
        Ok(held.insert(kept.map_or_else(load, Ok)?))
    }

    fn is_current(&self) -> bool {
        self.stamp.is_some() && self.stamp == stamp(&self.path)
    }

    pub fn save(&mut self) -> tiltyard_games::Result<()> {
        self.world.save(&self.path).map(|()| (self.stamp, self.unsaved_since) = (stamp(&self.path), None))
    }

    fn go_on(&mut self, step: &Step) -> Result<()> {
        let (Running { world, clock, .. }, now) = (&mut *self, Instant::now());
        let is_living = world.player().is_some_and(|player| player.death.is_none());
        clock.is_paused = step.paused.unwrap_or(clock.is_paused || (is_living && clock.unwatched(now) > AWAY));
        clock.speed = step.speed.filter(|speed| SPEEDS.contains(speed)).unwrap_or(clock.speed);
        let (due, input) = clock.look_in(step.window, step.input, now);
        let is_hurried = clock.speed > 1 && !needs_attention(world);
        for _ in 0..due {
            world.step(&input)?;
            // Nobody could save themselves at that speed.
            if is_hurried && needs_attention(world) {
                clock.speed = 1;
                break;
            }
        }
        self.unsaved_since = self.unsaved_since.or((due > 0).then_some(now));
        if self.unsaved_since.is_some_and(|since| step.leaving || self.clock.is_paused || now - since > BETWEEN_SAVES) {
            self.save()?;
        }
        Ok(())
    }
}

fn needs_attention(world: &World) -> bool {
    world.player().is_some_and(|player| player.beast.health < LOW_HEALTH) || world.danger_to_player().is_some()
}

/// Keeps the play since the last save, as the studio stops.
pub fn save_running(studio: &Studio) -> tiltyard_games::Result<()> {
    let mut running = locked(&studio.wild);
    running.as_mut().filter(|it| it.is_current() && it.unsaved_since.is_some()).map_or(Ok(()), Running::save)
}

pub fn step(studio: &Studio, step: &Step) -> Result<serde_json::Value> {
    let (mut held, path) = (locked(&studio.wild), save_in(studio, "/wild"));
    let running = Running::of(&mut held, &path, || Ok(World::resume(&path)?))?;
    running.go_on(step)?;
    let Running { world, clock, .. } = &*running;
    let own = world.player().map(|player| (player.beast.id, player.beast.at));
    let (followed, middle) = own.or_else(|| world.find(step.follow, &step.species)).unzip();
    let middle = middle.unwrap_or_default();
    let scene = world.scene(middle, step.range.clamp(0.0, FURTHEST), step.input.sense);
    let day = (world.seconds() * STEPS_A_SECOND as f64) as u64 / world.steps_a_day() + 1;
    Ok(
        json!({"scene": scene, "middle": middle, "followed": followed, "day": day, "speed": clock.speed, "paused": clock.is_paused}),
    )
}
