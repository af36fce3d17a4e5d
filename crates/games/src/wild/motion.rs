//! How an animal's task moves it in one step.

use super::state::{Swing, Task, Who};
use super::{Point, STEP, World};

/// Prey that is this near an edge of the map veers along it.
const EDGE: f64 = 30.0;

impl World {
    /// How far it can go in this step.
    fn stride(&self, place: usize, wants_to_run: bool) -> f64 {
        let (animal, body) = (&self.state.animals[place], self.body(place));
        STEP * if wants_to_run && !animal.is_winded {
            (body.speed * self.nature.pace(animal.look())).max(body.walk)
        } else {
            body.walk
        }
    }

    /// Goes up to `most` metres this way. Running spends stamina, and during an attack it can go only straight on.
    pub(super) fn go(&mut self, place: usize, way: Option<Point>, most: f64, wants_to_run: bool) {
        let (stride, body, side) = (self.stride(place, wants_to_run), self.body(place), self.side);
        let (walk, stamina, animal) = (body.walk * STEP, body.stamina, &mut self.state.animals[place]);
        let Some(way) = way else {
            animal.moved = Point::default();
            return;
        };
        if animal.swing.is_none() {
            animal.heading = way;
        }
        let length = (most.min(stride) * way.dot(animal.heading)).max(0.0);
        animal.moved = (animal.at + animal.heading * length).inside(side) - animal.at;
        if length > 1.01 * walk {
            animal.stamina = (animal.stamina - STEP / stamina * length / stride).max(0.0);
            animal.is_winded |= animal.stamina == 0.0;
        }
    }

    pub(super) fn steer(&mut self, place: usize) {
        let animal = &mut self.state.animals[place];
        match animal.task {
            Task::Rest | Task::Graze(_) | Task::Drink | Task::Feed(..) => animal.moved = Point::default(),
            Task::Walk(goal) => {
                let line = goal - animal.at;
                self.go(place, line.direction(), line.length(), false);
            }
            Task::Stalk(prey) => self.close_in(place, prey, false),
            Task::Chase(prey) => self.close_in(place, prey, true),
            Task::Fight(foe) => self.close_in(place, foe, false),
            Task::Flee(foe) => {
                let at = animal.at;
                let away = self.state.living(foe).map(|foe| (at - foe.at).direction().unwrap_or(foe.heading));
                let push = |metres: f64| ((EDGE - metres).max(0.0) - (metres - self.side + EDGE).max(0.0)) / EDGE;
                self.go(
                    place,
                    away.and_then(|away| (away + Point(push(at.0), push(at.1))).direction()),
                    f64::INFINITY,
                    true,
                );
            }
        }
    }

    /// Makes for where its paw will meet the other, and attacks when it gets there.
    pub(super) fn close_in(&mut self, place: usize, who: Who, wants_to_run: bool) {
        let Some(other) = self.state.living(who) else { return self.go(place, None, 0.0, false) };
        let (own, (body, theirs)) = (&self.state.animals[place], (self.body(place), self.body(who.0)));
        let line = other.at + other.moved - own.at;
        let (gap, leeway) = (line.length() - body.reach - theirs.size / 2.0, body.paw + theirs.size / 2.0);
        let is_in_reach = gap <= self.stride(place, wants_to_run) + leeway && own.swing.is_none();
        self.go(place, line.direction(), gap, wants_to_run);
        if is_in_reach {
            self.state.animals[place].swing = Some(Swing { began: self.state.tick, target: Some(who) });
        }
    }
}
