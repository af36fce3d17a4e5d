//! A player who knows only what the screen shows, has eight ways to go, and reacts in 0.4 s, can grow up in Wild.

use rayon::prelude::*;
use tiltyard_games::wild::{Cause, Diet, Input, Point, Scene, World};

use crate::pack;

/// The screen shows at least this many metres each way, and an action key works from as far.
const IN_SIGHT: f64 = 25.0;
const REACTION_STEPS: u64 = 4;
const MOST_DAYS: u64 = 4;

/// As arrow keys give it.
fn keys_for(line: Point) -> Point {
    let key = |along: f64| if along.abs() > 0.38 * line.length() { along.signum() } else { 0.0 };
    Point(key(line.0), key(line.1))
}

/// Does what the screen's arrows and hints say. `roaming` is the way to go with nothing in sight.
fn press(scene: &Scene, roaming: &mut Point) -> Input {
    let (own, senses) = (scene.player.as_ref().unwrap(), scene.senses.as_ref().unwrap());
    let (at, idle) = (own.beast.at, Input { close_in: true, ..Input::default() });
    let walk = |goal: Point| Input { way: keys_for(goal - at), ..idle };
    let is_near = |goal: Point| goal.distance(at) < IN_SIGHT - 5.0;
    let is_prey = |species: &str, level: u8| senses.prey.iter().any(|it| it.species == species && level <= it.level);
    let prey = scene.animals.iter().find(|it| is_prey(it.species, it.level) && Some(it.id) == senses.quarry);
    let is_eating = ["grazing", "feeding"].contains(&own.beast.doing);
    // A hunter's EXP comes from large meals, so it waits until it is hungry.
    let wants_food = if senses.diet == Diet::Meat { senses.is_hungry } else { own.food < 0.9 };
    match (senses.danger, senses.water, senses.food) {
        (Some(danger), ..) => Input { way: keys_for(at - danger), run: true, ..idle },
        _ if is_eating => Input { eat: true, ..idle },
        (_, Some(water), _) if senses.is_thirsty || own.beast.doing == "drinking" => {
            if is_near(water) {
                Input { drink: true, ..idle }
            } else {
                walk(water)
            }
        }
        _ if !wants_food => idle,
        (.., Some(food)) if is_near(food) => Input { eat: true, ..idle },
        _ if prey.is_some() && !senses.is_winded => Input { attack: true, ..idle },
        (.., Some(food)) => walk(food),
        _ => {
            let is_outside = |metres: f64| !(0.0..scene.side).contains(&metres);
            let ahead = at + *roaming * IN_SIGHT;
            roaming.0 *= if is_outside(ahead.0) { -1.0 } else { 1.0 };
            roaming.1 *= if is_outside(ahead.1) { -1.0 } else { 1.0 };
            Input { way: *roaming, ..idle }
        }
    }
}

#[derive(Debug, PartialEq)]
enum Life {
    GrewUp { minutes: u64 },
    Died(Cause),
    StillYoung,
}

fn live(species: &str, seed: u64, is_idle: bool) -> Life {
    let (mut world, mut roaming) = (World::new(&pack("wild", &[]), seed).unwrap(), Point(1.0, 1.0));
    world.join(species).unwrap();
    let mut input = Input::default();
    for _ in 0..MOST_DAYS * world.steps_a_day() / REACTION_STEPS {
        let scene = world.scene(world.player().unwrap().beast.at, IN_SIGHT, false);
        match (scene.player.as_ref().unwrap(), &scene.senses) {
            (own, None) => return Life::Died(own.death.unwrap()),
            (own, Some(senses)) if own.beast.level >= senses.adult => {
                return Life::GrewUp { minutes: scene.seconds as u64 / 60 };
            }
            _ => {}
        }
        let next = if is_idle { Input::default() } else { press(&scene, &mut roaming) };
        (0..REACTION_STEPS).for_each(|_| world.step(&input).unwrap());
        input = next;
    }
    Life::StillYoung
}

#[test]
fn a_person_can_grow_up_as_a_grazer_and_as_a_hunter_but_not_by_doing_nothing() {
    for species in ["deer", "gazelle", "lion", "wolf", "fox"] {
        let lives: Vec<Life> = (1..=6).into_par_iter().map(|seed| live(species, seed, false)).collect();
        println!("{species}: {lives:?}");
        assert!(lives.iter().filter(|life| matches!(life, Life::GrewUp { .. })).count() >= 3, "{species}: {lives:?}");
    }
    assert!(["deer", "lion"].iter().all(|species| matches!(live(species, 1, true), Life::Died(_))));
}
