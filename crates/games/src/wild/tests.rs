//! Small scenes that are set by hand, to pin what the world does with the pack's numbers.

use super::state::{Swing, Task};
use super::*;

const MIDDLE: Point = Point(600.0, 600.0);
const EAST: Point = Point(1.0, 0.0);

/// A land with no animals and no food, where nobody strolls, thirsts or breeds.
fn empty(settings: &[&str]) -> World {
    let quiet = [
        "species.count=0",
        "plants_a_hectare=0",
        "pickups_a_hectare=0",
        "days_of_water=1000",
        "grazer_day=0",
        "grazer_night=0",
    ];
    let pack = Pack::load("wild")
        .unwrap()
        .with_settings(&[&quiet[..], &["hunter_day=0", "hunter_night=0"], settings].concat());
    World::new(&pack.unwrap(), 1).unwrap()
}

impl World {
    /// A fed adult, facing east. The last one that is put is the player, unless `player` is cleared.
    fn put(&mut self, species: &str, at: Point) -> usize {
        self.join(species).unwrap();
        let place = self.state.animals.len() - 1;
        self.state.animals[place].vitals.level = 6;
        let (body, animal) = (*self.body(place), &mut self.state.animals[place]);
        (animal.at, animal.anchor, animal.heading, animal.born) = (at, at, EAST, None);
        (animal.vitals.food, animal.vitals.exp) = (body.capacity, body.exp);
        self.fill_grids();
        place
    }

    fn hold(&mut self, seconds: f64, input: Input) {
        (0..ticks(seconds)).for_each(|_| self.step(&input).unwrap());
    }

    fn wait(&mut self, seconds: f64) {
        self.hold(seconds, Input::default());
    }

    fn vitals(&mut self, place: usize) -> &mut Vitals {
        &mut self.state.animals[place].vitals
    }

    #[track_caller]
    fn assert_told(&self, words: &str) {
        assert!(self.tidings.iter().any(|tiding| tiding.text.contains(words)), "{:?}", self.tidings);
    }

    fn plant(&mut self, is_harmful: bool) {
        self.state.plants.push(Patch { at: MIDDLE, ready: 0, is_harmful, eaten: 0.0 });
        self.grids.plants.fill(self.state.plants.iter().map(|plant| plant.at).enumerate());
    }
}

#[test]
fn a_day_is_3600_seconds_half_of_them_dark_with_ten_checks() {
    let mut world = empty(&[]);
    let lion = world.put("lion", MIDDLE);
    world.wait(1799.9);
    assert!(!world.is_night() && world.vitals(lion).food == 40.0 - 4.0 * 7.0);
    world.wait(0.1);
    assert!(world.is_night() && world.hour() == 18);
    world.wait(1800.0);
    assert_eq!((world.is_night(), world.hour(), world.census().species[0].alive.len()), (false, 6, 1 + 10));
}

#[test]
fn all_of_an_animal_s_health_returns_in_50_000_seconds() {
    let mut world = empty(&["rabbit.meal_kg=1000"]);
    let rabbit = world.put("rabbit", MIDDLE);
    world.vitals(rabbit).health = 1e-7;
    world.wait(49_990.0);
    assert!((world.vitals(rabbit).health - 0.9998).abs() < 1e-6);
    world.wait(10.0);
    assert_eq!(world.vitals(rabbit).health, 1.0);
}

#[test]
fn a_pickup_speeds_that_greatly_and_is_then_gone() {
    let mut world = empty(&[]);
    let wolf = world.put("wolf", MIDDLE);
    world.state.pickups.push(Patch { at: MIDDLE, ready: 0, is_harmful: false, eaten: 0.0 });
    world.grids.pickups.fill([(0, MIDDLE)].into_iter());
    world.vitals(wolf).health = 0.5;
    world.wait(120.0);
    assert!((world.vitals(wolf).health - 0.8).abs() < 0.006 && world.scene(MIDDLE, 9.0, false).pickups.is_empty());
}

#[test]
fn a_lion_lasts_14_checks_without_food_and_leaves_a_carcass_that_rots() {
    let mut world = empty(&[]);
    let lion = world.put("lion", MIDDLE);
    world.vitals(lion).food = 0.0;
    world.wait(14.0 * 360.0 - 1.0);
    assert!((world.vitals(lion).health - 1.0 / 14.0).abs() < 1e-9);
    world.wait(1.0);
    assert_eq!(world.player().unwrap().death, Some(Cause::Hunger));
    world.wait(1800.0);
    assert!((world.scene(MIDDLE, 9.0, false).carcasses[0].kg - 160.3 / 2.0).abs() < 0.1);
    world.wait(1801.0);
    assert!(world.scene(MIDDLE, 9.0, false).carcasses.is_empty());
}

#[test]
fn a_lion_must_kill_first_and_then_eats_40_kg_at_once() {
    let (mut world, eat) = (empty(&[]), Input { eat: true, ..Input::default() });
    let (zebra, lion) = (world.put("zebra", MIDDLE), world.put("lion", MIDDLE));
    world.plant(false);
    world.vitals(lion).food = 0.0;
    world.hold(0.1, eat);
    assert_eq!(world.player().unwrap().beast.doing, "resting");
    world.die(zebra, Cause::Killed);
    world.hold(100.0, eat);
    assert!((world.vitals(lion).food - 40.0).abs() < 1e-9);
    assert!((world.state.carcasses[0].kg - (311.0 * (1.0 - 100.0 / 3600.0) - 40.0)).abs() < 0.1);
}

#[test]
fn a_starving_animal_is_saved_by_the_meal_that_it_is_in_the_middle_of() {
    for (species, seconds) in [("lion", 30.0), ("rabbit", 20.0)] {
        let mut world = empty(&[]);
        let (zebra, own) = (world.put("zebra", MIDDLE), world.put(species, MIDDLE));
        world.plant(false);
        world.die(zebra, Cause::Killed);
        world.wait(360.0 - seconds);
        (world.vitals(own).food, world.vitals(own).health) = (0.0, 0.01);
        world.hold(seconds + 1.0, Input { eat: true, ..Input::default() });
        assert!(world.player().unwrap().death.is_none() && world.progress(own).is_some(), "{species}");
    }
}

#[test]
fn an_attack_that_closes_in_lands_from_any_side_and_each_blow_is_told() {
    let attack = |hunter: &str, level: u8, prey: &str, from: Point, close_in: bool| {
        let mut world = empty(&["species.day_sight=1"]);
        let (_, own) = (world.put(prey, MIDDLE), world.put(hunter, MIDDLE + from));
        world.vitals(own).level = level;
        world.hold(1.0, Input { attack: true, close_in, ..Input::default() });
        world
    };
    for turn in 0..16 {
        attack("lion", 0, "rabbit", EAST.turned(f64::from(turn)) * (0.2 * f64::from(turn) + 0.1), true)
            .assert_told("You hit the rabbit");
    }
    attack("lion", 0, "rabbit", EAST * -2.0, false).assert_told("You miss the rabbit");
    attack("fox", 6, "zebra", EAST * 3.0, true).assert_told("the zebra is too tough for you");
    attack("fox", 6, "zebra", EAST * 30.0, true).assert_told("You swing at nothing");
    attack("fox", 0, "fox", EAST * -0.2, true).assert_told("You swing at nothing");
}

#[test]
fn a_death_names_the_killer_and_a_save_keeps_it() {
    let mut world = empty(&["day_hunger=100%"]);
    let (wolf, _) = (world.put("wolf", MIDDLE), world.put("rabbit", MIDDLE + EAST * 30.0));
    (world.vitals(wolf).food, world.vitals(wolf).level) = (0.0, 2);
    world.wait(2.0);
    assert_eq!(world.danger_to_player(), Some(world.state.animals[wolf].at));
    world.wait(60.0);
    let folder = tempfile::tempdir().unwrap();
    world.save(&folder.path().join("w")).unwrap();
    let killer = World::resume(&folder.path().join("w")).unwrap().state.killer.unwrap();
    assert_eq!((killer.species.as_str(), killer.level), ("wolf", 2));
}

#[test]
fn a_plant_weighs_2_kg_takes_time_and_regrows_and_a_harmful_one_still_gives_exp() {
    let eat = Input { eat: true, ..Input::default() };
    let [good, bad] = [false, true].map(|is_harmful| {
        let mut world = empty(&[]);
        let deer = world.put("deer", MIDDLE);
        (world.vitals(deer).food, world.vitals(deer).health) = (0.0, 0.5);
        world.plant(is_harmful);
        world.hold(27.0, eat);
        world.wait(5.0);
        let so_far = *world.vitals(deer);
        assert!((so_far.food - if is_harmful { 0.0 } else { 1.2 }).abs() < 1e-9 && so_far.exp == 32.0, "{so_far:?}");
        world.hold(19.0, eat);
        world.assert_told(if is_harmful { "The poison costs you 10% of your health" } else { "a meal of 2.0 kg" });
        let (vitals, is_gone) = (*world.vitals(deer), world.scene(MIDDLE, 9.0, false).plants.is_empty());
        world.wait(600.0);
        assert!((vitals.food - 2.0).abs() < 1e-9 && is_gone && world.scene(MIDDLE, 9.0, false).plants.len() == 1);
        vitals
    });
    assert!(good.health > 0.51 && bad.health < 0.41 && good.exp == bad.exp && good.exp > 32.0);
}

#[test]
fn an_animal_finds_water_and_drinks_its_fill_or_dies_of_thirst() {
    let mut world = empty(&["days_of_water=8", "zebra.meal_kg=1000"]);
    let (wild, player) = (world.put("zebra", MIDDLE), world.put("zebra", MIDDLE));
    (world.vitals(wild).water, world.vitals(player).water) = (0.0, 0.0);
    world.wait(300.0);
    assert_eq!(world.state.animals[wild].vitals.water, world.body(wild).water);
    world.wait(6.0 * 360.0);
    assert_eq!([wild, player].map(|place| world.state.animals[place].death), [None, Some(Cause::Thirst)]);
}

#[test]
fn the_player_drinks_by_holding_on_at_a_pond_and_is_left_out_of_the_census() {
    let (mut world, drink) = (empty(&[]), Input { drink: true, ..Input::default() });
    let wolf = world.put("wolf", world.state.ponds[0]);
    world.vitals(wolf).water = 0.0;
    world.hold(6.1, drink);
    assert!((world.player().unwrap().water - 0.4).abs() < 1e-9);
    world.hold(10.0, drink);
    world.assert_told("drunk your fill");
    assert_eq!(world.player().unwrap().water, 1.0);
    world.die(wolf, Cause::Killed);
    assert!(world.census().species.iter().all(|record| record.deaths == [0; 4]));
}

#[test]
fn a_player_who_charges_is_seen_from_further_than_one_who_creeps() {
    let flees = |run: bool| {
        let mut world = empty(&[]);
        let (gazelle, _) = (world.put("gazelle", MIDDLE), world.put("lion", MIDDLE + EAST * 85.0));
        world.hold(1.1, Input { way: EAST * -1.0, run, ..Input::default() });
        matches!(world.state.animals[gazelle].task, Task::Flee(_))
    };
    assert_eq!([flees(true), flees(false)], [true, false]);
}

#[test]
fn running_spends_stamina_and_rest_restores_it() {
    let (mut world, run) = (empty(&[]), Input { way: EAST, run: true, ..Input::default() });
    let lion = world.put("lion", MIDDLE);
    world.hold(8.0, run);
    assert!((world.state.animals[lion].at.0 - 600.0 - 8.0 * 59.0 / 3.6).abs() < 1e-6);
    world.hold(2.0, run);
    assert!((world.state.animals[lion].moved.length() - world.body(lion).walk * STEP).abs() < 1e-9, "it has tired");
    world.wait(30.0);
    assert!((world.player().unwrap().stamina - 0.5).abs() < 0.02);
}

#[test]
fn prey_flees_a_hunter_that_it_sees_or_that_strikes_it_and_the_stronger_fights() {
    let task = |prey: &str, offset: f64, attack: bool| {
        let mut world = empty(&[]);
        let (prey, _) = (world.put(prey, MIDDLE), world.put("lion", MIDDLE + EAST * offset));
        world.hold(1.0, Input { attack, ..Input::default() });
        world.state.animals[prey].task
    };
    assert!(matches!(task("gazelle", 20.0, false), Task::Flee(_)));
    assert_eq!([task("gazelle", -20.0, false), task("gazelle", 60.0, false)], [Task::Rest; 2], "behind it, or far off");
    assert!(matches!(task("zebra", -1.5, true), Task::Flee(_)));
    assert!(matches!(task("buffalo", -1.5, true), Task::Fight(_)));
}

/// The health that a zebra loses to one attack, if it starts here and moves so far in each step.
fn blow(settings: &[&str], start: Point, moves: Point) -> f64 {
    let mut world = empty(settings);
    let (lion, zebra) = (world.put("lion", MIDDLE), world.put("zebra", MIDDLE + start));
    world.state.animals[lion].swing = Some(Swing { began: 0, target: Some(world.state.who(zebra)) });
    while world.state.animals[lion].swing.is_some() {
        world.state.animals[zebra].moved = moves;
        world.sweep(lion).unwrap();
        world.state.animals[zebra].at = world.state.animals[zebra].at + moves;
        world.state.tick += 1;
    }
    1.0 - world.vitals(zebra).health
}

#[test]
fn a_paw_hits_once_cannot_pass_through_and_can_be_dodged() {
    let (still, wound) = (Point::default(), (160.3 * 20.0 - 311.0 * 0.35 * 10.0) / (50.0 * 311.0));
    assert!((blow(&[], EAST, still) - wound).abs() < 1e-12);
    assert_eq!(blow(&[], Point(-1.5, 0.0), still), 0.0);
    // The whole swing falls inside one step, and at neither end of that step is the paw near the zebra.
    assert!(blow(&["swing_seconds=0.01", "swing_degrees=300", "paw_reach=6"], Point(3.9, 0.0), still) > 0.0);
    // The zebra is 5 m to one side when the swing's first step begins, and 5 m to the other when it ends.
    assert!(blow(&[], Point(1.0, -25.0), Point(0.0, 10.0)) > 0.0);
    assert_eq!(blow(&[], EAST, Point(0.0, 1.2)), 0.0, "it ran aside during the windup");
}

#[test]
fn the_swept_paw_agrees_with_testing_many_moments() {
    let mut luck = Luck::of(&[2]);
    for _ in 0..2000 {
        let [start, drift] = [4.0, 8.0].map(|size| Point::anywhere(size, &mut luck) - Point(size, size) * 0.5);
        let (heading, radians, distance) = (Point::any_direction(&mut luck), 6.0 * luck.share(), luck.share());
        let path = |share: f64| start + drift * share + heading.turned(radians * share);
        let nearest = (0..=2000).map(|moment| path(f64::from(moment) / 2000.0).length()).fold(f64::INFINITY, f64::min);
        assert!((nearest - distance).abs() < 0.01 || paw::touches(path, radians, distance) == (nearest < distance));
    }
}

#[test]
fn a_hungry_hunter_waits_for_the_dark_and_then_stalks_chases_kills_and_feeds() {
    let mut world = empty(&["rabbit.night_sight=1", "rabbit.meal_kg=1000", "fox.meal_kg=20", "fox.daily_kg=0.1"]);
    let (fox, rabbit) = (world.put("fox", MIDDLE), world.put("rabbit", MIDDLE + EAST * 60.0));
    (world.state.player, world.vitals(fox).food) = (None, 8.0);
    world.wait(1799.0);
    assert!(world.state.animals[rabbit].is_alive() && world.state.animals[fox].at == MIDDLE);
    let mut seen = Vec::new();
    for _ in 0..ticks(120.0) {
        world.wait(STEP);
        seen.extend(
            world.scene(MIDDLE, 999.0, false).animals.first().map(|fox| fox.doing).filter(|it| seen.last() != Some(it)),
        );
    }
    assert_eq!(seen[..5], ["resting", "stalking", "chasing", "resting", "feeding"]);
    assert!(world.vitals(fox).food > 9.0 && world.census().night_kills == 1);
}

#[test]
fn q_shows_herbivores_green_and_carnivores_red_and_poison_purple() {
    let mut world = empty(&[]);
    for (species, metres) in [("zebra", 100.0), ("wolf", 100.0), ("wolf", 200.0), ("lion", 0.0)] {
        world.put(species, MIDDLE + EAST * metres);
    }
    world.plant(true);
    let glows = |is_sensing| {
        let scene = world.scene(MIDDLE, 500.0, is_sensing);
        scene.animals.iter().map(|animal| animal.glow).chain([scene.plants[0].glow]).collect::<Vec<_>>()
    };
    assert_eq!(glows(true), [Some(Glow::Green), Some(Glow::Red), None, None, Some(Glow::Purple)]);
    assert_eq!(glows(false), [None; 5]);
}

#[test]
fn a_world_saved_at_any_step_goes_on_as_if_it_never_stopped() {
    let pack =
        Pack::load("wild").unwrap().with_settings(&["scale=0.2", "light_share=10%", "hungry_below=90%"]).unwrap();
    let cue = |second: f64, way: Point| Cue {
        second,
        input: Input { way, run: true, attack: true, eat: true, ..Input::default() },
    };
    let cues = [cue(0.0, EAST), cue(30.5, Point::default()), cue(400.0, Point(-1.0, 2.0))];
    let start = || World::new(&pack, 3).and_then(|mut world| world.join("wolf").map(|()| world)).unwrap();
    let (mut whole, mut broken, folder) = (start(), start(), tempfile::tempdir().unwrap());
    whole.run(40 * 337, &cues).unwrap();
    for _ in 0..40 {
        broken.run(337, &cues).unwrap();
        broken.save(&folder.path().join("w")).unwrap();
        broken = World::resume(&folder.path().join("w")).unwrap();
    }
    assert!(to_json(&whole.state) == to_json(&broken.state) && whole.census().night_kills > 0);
    let mut idle = start();
    idle.run(40 * 337, &[]).unwrap();
    assert_ne!(idle.player().unwrap().beast.at, whole.player().unwrap().beast.at);
}
