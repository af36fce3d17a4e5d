//! Bunicorn over time.

use tiltyard::Method;
use tiltyard_games::trainer::{Enemy, Season, SeasonPlan, Start, World};

use crate::{assert_refused, pack};

const NOON: i64 = 1_700_000_123;

fn world(settings: &[&str]) -> World {
    World::in_memory(&pack("bunicorn", settings), Start { name: "Ada", element: "Fire", seed: 1, clock: NOON }).unwrap()
}

fn enemies(world: &mut World, clock: i64) -> Vec<Enemy> {
    world.look(clock, |camp| camp.offer(None, None)).unwrap().enemies.into_iter().map(|choice| choice.enemy).collect()
}

#[test]
fn the_enemies_change_after_a_fight_and_each_hour_but_not_on_a_look() {
    let mut world = world(&[]);
    let first = enemies(&mut world, NOON);
    let base = world.look(NOON, |camp| camp.bunicorn(None)).unwrap().base_power;
    assert!(first.len() == 4 && first.iter().all(|enemy| (enemy.power as f64 / base - 1.0).abs() <= 0.1));
    assert_eq!(enemies(&mut world, NOON + 3599), first);
    assert_ne!(enemies(&mut world, NOON + 3600), first);
    assert_eq!(world.act(NOON + 60, |camp| camp.fight(Some(3), None, None)).unwrap().fight.enemy, first[2]);
    assert_ne!(enemies(&mut world, NOON + 60), first);
}

#[test]
fn a_fight_by_number_is_refused_if_the_enemies_have_changed_since_they_were_seen() {
    let mut world = world(&[]);
    world.act(NOON + 3590, |camp| camp.look_over(None, None)).unwrap();
    assert_refused(world.act(NOON + 3600, |camp| camp.fight(Some(1), None, None)), "changed since you looked");
    let seen = world.act(NOON + 3600, |camp| camp.look_over(None, None)).unwrap();
    assert_eq!(
        world.act(NOON + 7199, |camp| camp.fight(Some(1), None, None)).unwrap().fight.enemy,
        seen.enemies[0].enemy
    );
}

#[test]
fn another_screen_s_moves_do_not_pass_for_a_look() {
    let mut world = world(&[]);
    world.act(NOON, |camp| camp.look_over(None, None)).unwrap();
    world.act(NOON, |camp| camp.fight_in_sight(1, None, None)).unwrap();
    assert_refused(world.act(NOON, |camp| camp.fight(Some(1), None, None)), "changed since you looked");
    world.act(NOON, |camp| camp.fight(None, None, None)).unwrap();
    world.act(NOON, |camp| camp.fight(Some(1), None, None)).unwrap();
}

#[test]
fn stamina_comes_back_a_point_every_five_minutes_and_loses_no_seconds() {
    let mut world = world(&[]);
    let stamina = |world: &mut World, after: i64| world.act(NOON + after, |camp| camp.trainer()).unwrap().stamina;
    world.act(NOON + 1000, |camp| camp.fight(None, None, Some(200))).unwrap();
    assert_eq!([1299, 1450, 1600, 12_999].map(|after| stamina(&mut world, after)), [0, 1, 2, 39]);
    assert_refused(world.act(NOON + 12_999, |camp| camp.fight(None, None, None)), "too little stamina");
    let (waited, trainer) = world.act(NOON + 12_999, |camp| camp.wait(None)).unwrap();
    assert_eq!((waited, trainer.stamina, stamina(&mut world, 1_000_000)), (1, 40, 200));
    assert_refused(world.act(NOON, |camp| camp.fight(None, None, Some(60))), "cannot take 60 stamina");
}

#[test]
fn a_win_pays_what_was_offered_and_levels_follow() {
    // Enemies roll no higher than the player's lowest, so every fight is won.
    let mut world = world(&["roll_spread=0", "enemy_spread=0", "element_step=0", "rules=game"]);
    let offer = |world: &mut World, stamina| {
        world.look(NOON, |camp| camp.offer(None, Some(stamina))).unwrap().enemies.remove(0)
    };
    let (single, triple) = (offer(&mut world, 40), offer(&mut world, 120));
    assert!(triple.win == 1.0 && triple.xp == 3 * single.xp && (triple.bur.units - 3 * single.bur.units).abs() <= 2);
    let fought = world.act(NOON, |camp| camp.fight(Some(1), None, Some(120))).unwrap();
    assert_eq!((fought.fight.xp, fought.trainer.bur, fought.trainer.stamina), (triple.xp, triple.bur, 80));
    // Levels 1 to 5 cost 16 + 17 + 18 + 19 + 20.
    assert_eq!((fought.trainer.level, fought.trainer.xp, fought.trainer.power), (6, triple.xp - 90, 1050));
}

#[test]
fn the_best_pick_pays_most_on_average_and_is_exact_at_the_last_level() {
    let mut world = world(&["even_xp=100_000"]);
    for visit in 0..60 {
        world.act(NOON + 60_000 * visit, |camp| camp.fight(None, None, Some(200))).unwrap();
        if world.look(NOON, |camp| camp.trainer()).unwrap().level == 255 {
            break;
        }
    }
    let (trainer, offer) = world.look(NOON, |camp| Ok((camp.trainer()?, camp.offer(None, None)?))).unwrap();
    assert_eq!((trainer.level, trainer.power, trainer.next_level), (255, 92_040, 0));
    let expected = |number: usize| offer.enemies[number - 1].win * offer.enemies[number - 1].bur.coins();
    assert!((1..=4).all(|number| expected(number) <= expected(offer.best_for_bur)));
    assert!(offer.enemies.iter().all(|choice| matches!(choice.method, Method::Exact { .. })));
}

#[test]
fn a_season_spends_all_its_stamina_and_follows_the_price() {
    let play = |settings: &[&str]| {
        Season::play(&pack("bunicorn", settings), SeasonPlan { players: 3, days: 2, visits: 2, seed: 1 }, &|| {})
            .unwrap()
    };
    let (usual, dear) = (play(&["bunicorn_bur=1e6"]), play(&["bunicorn_bur=1e6", "price=0.2"]));
    // A player starts with 200, and gets 144 back between visits.
    assert_eq!(usual.days.iter().map(|day| day.fights).sum::<i64>(), 3 * ((200 + 3 * 144) / 40));
    assert!((usual.days[1].bur_made / dear.days[1].bur_made - 2.0).abs() < 1e-6);
}
