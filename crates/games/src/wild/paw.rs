//! An attack: a paw that swings through an arc in front of the body, and hits if it touches its target on the way.
//!
//! In one step a paw and a running animal can each move many times their own size. So the paw's path is followed as the
//! target sees it, in short straight pieces, and each whole piece is tested. No blow passes through, however fast.

use super::state::{Animal, Killer, Swing, Task, Tick};
use super::tidings::{Topic, of_health, percent};
use super::{Cause, Point, STEP, World};
use crate::Result;

/// The paw turns at most this many radians in one piece, which keeps the piece within 0.2% of its reach from the arc.
const PIECE: f64 = 0.125;

/// How near the line from `from` to `to` comes to the origin.
fn least_distance(from: Point, to: Point) -> f64 {
    let along = to - from;
    let share = if along == Point::default() { 0.0 } else { (-from.dot(along) / along.dot(along)).clamp(0.0, 1.0) };
    (from + along * share).length()
}

/// Whether a path that turns through so many radians comes this near the origin. `path` takes a share from 0 to 1.
pub(super) fn touches(path: impl Fn(f64) -> Point, radians: f64, distance: f64) -> bool {
    let pieces = (radians / PIECE).ceil().clamp(1.0, 1000.0);
    (0..pieces as u32)
        .map(f64::from)
        .any(|piece| least_distance(path(piece / pieces), path((piece + 1.0) / pieces)) <= distance)
}

impl World {
    /// How far through its swing a paw is, so many seconds into an attack: below 0 as it winds up, and above 1 after.
    fn swung(&self, seconds: f64) -> f64 {
        (seconds - self.nature.numbers.windup_seconds) / self.nature.numbers.swing_seconds
    }

    fn seconds_since(&self, began: Tick) -> f64 {
        self.state.tick.saturating_sub(began) as f64 * STEP
    }

    /// Where a paw is, from the middle of the body.
    fn paw_at(&self, animal: &Animal, swung: f64) -> Point {
        let reach = self.nature.body(animal.species, animal.vitals.level).reach;
        animal.heading.turned((swung.clamp(0.0, 1.0) - 0.5) * self.nature.numbers.swing_degrees.to_radians()) * reach
    }

    /// Where it is on the map, during an attack.
    pub(super) fn paw(&self, animal: &Animal) -> Option<Point> {
        Some(animal.at + self.paw_at(animal, self.swung(self.seconds_since(animal.swing?.began))))
    }

    /// One step of an attack, once everyone's move is known.
    pub(super) fn sweep(&mut self, place: usize) -> Result<()> {
        let (own, numbers) = (&self.state.animals[place], &self.nature.numbers);
        let Some(Swing { began, target }) = own.swing else { return Ok(()) };
        let seconds = self.seconds_since(began);
        let is_over = seconds + 1.5 * STEP > numbers.windup_seconds + numbers.swing_seconds + numbers.recover_seconds
            && self.swung(seconds + STEP) >= 1.0;
        let (start, end) = (self.swung(seconds), self.swung(seconds + STEP));
        let (first, last) = (start.max(0.0), end.min(1.0));
        let hit = target.filter(|_| last - first > 1e-9).filter(|who| {
            self.state.living(*who).is_some_and(|other| {
                let path = |share: f64| {
                    let swung = first + (last - first) * share;
                    own.at - other.at
                        + (own.moved - other.moved) * ((swung - start) / (end - start))
                        + self.paw_at(own, swung)
                };
                touches(
                    path,
                    (last - first) * numbers.swing_degrees.to_radians(),
                    self.body(place).paw + self.body(who.0).size,
                )
            })
        });
        self.state.animals[place].swing =
            (!is_over).then_some(Swing { began, target: target.filter(|_| hit.is_none()) });
        if let Some(missed) = target.filter(|_| hit.is_none() && start < 1.0 && end >= 1.0) {
            self.tell(place, Topic::Miss, |world| format!("You miss the {}.", world.name_of(missed.0)));
        }
        hit.map_or(Ok(()), |who| self.strike(place, who.0))
    }

    fn strike(&mut self, place: usize, target: usize) -> Result<()> {
        let wound = self.nature.judge(self.state.animals[place].look(), self.state.animals[target].look())?.wound;
        self.state.animals[target].vitals.health -= wound;
        self.tell(target, Topic::Harm, |world| {
            format!("The {} strikes you, for {}.", world.name_of(place), of_health(wound))
        });
        if self.state.animals[target].vitals.health > 1e-9 {
            self.tell(place, if wound > 0.0 { Topic::Hit } else { Topic::Miss }, |world| match world.name_of(target) {
                name if wound > 0.0 => format!("You hit the {name}, for {} of its health.", percent(wound)),
                name => format!("Your blow does nothing: the {name} is too tough for you."),
            });
            return if self.state.is_player(target) { Ok(()) } else { self.face(target, self.state.who(place)) };
        }
        self.die(target, Cause::Killed);
        self.tell(place, Topic::Kill, |world| format!("You kill the {}.", world.name_of(target)));
        if self.state.is_player(target) {
            let level = self.state.animals[place].vitals.level;
            self.state.killer = Some(Killer { species: self.name_of(place).into(), level });
        }
        if !self.state.is_player(place) && matches!(self.state.animals[place].task, Task::Stalk(_) | Task::Chase(_)) {
            // It waits until the carcass can be found, so that it does not go off after another.
            self.set_task(place, Task::Rest, 2.0);
        }
        Ok(())
    }
}
