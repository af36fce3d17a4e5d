//! Etheremon Castle as a world for several people: their news, and the computer trainers who keep it going.

use rayon::prelude::*;
use tiltyard_games::castle::{Castle, Realm, Tally, Terms, Trainer, World};
use tiltyard_games::{Currency, Result};

use crate::{assert_refused, pack};

fn texts(realm: Realm, reader: &Trainer) -> Vec<String> {
    realm.news(reader).unwrap().into_iter().map(|news| news.text).collect()
}

#[test]
fn news_is_each_trainer_s_own_and_waits_until_it_is_read() {
    let mut world = World::in_memory(&pack("etheremon", &["least_bricks=2", "wins_for_a_brick=3"]), 1, 0).unwrap();
    let story = world.act(|realm| {
        let (ada, bo) = (realm.join("Ada")?, realm.join("Bo")?);
        realm.offer(
            &bo,
            4,
            &Terms { price: Some("2emon".parse().unwrap()), buyer: Some("ada".into()), wanted: None },
        )?;
        realm.accept(&ada, 4)?;
        assert_eq!(texts(realm, &ada), ["Bo offers you Emberkit #4 for 2 EMON."]);
        assert_eq!(texts(realm, &bo), ["Ada has taken Emberkit #4, for 2 EMON."]);

        let (seen, cy) = (realm.news(&ada)?[0].id, realm.join("Cy")?);
        realm.build(&ada, Some(7), &realm.team(&ada, &[1, 2, 3], &[])?, 2, Currency::Ether)?;
        let mut expected = Vec::new();
        while realm.hill_of(&ada)?.is_some() {
            let attack = realm.attack(&cy, 7, &realm.team(&cy, &[8, 9, 7], &[])?)?;
            expected.push((Some(attack.battle), !attack.won));
        }
        realm.read_news(&ada, seen)?;
        let news = realm.news(&ada)?;
        assert_eq!(news.iter().map(|it| (it.battle, it.good)).collect::<Vec<_>>(), expected);
        assert_eq!(news.last().unwrap().text, "Your castle on hill 7 has fallen to Cy, and its guards are free.");
        assert_eq!((texts(realm, &bo).len(), texts(realm, &cy).len()), (1, 0));
        Ok(())
    });
    story.unwrap();
}

#[test]
fn a_person_s_castle_is_attacked_every_day_and_can_hold_in_an_old_world() {
    for computers in [1, 12] {
        let mut world = World::in_memory(&pack("etheremon", &[]), 1, computers).unwrap();
        let matches = world.act(|realm| {
            realm.wait(40)?;
            let ada = realm.join("Ada")?;
            realm.build(&ada, None, &realm.usual_team(&ada)?, 20, Currency::Ether)?;
            realm.wait(12).and_then(|()| realm.matches(Some(&ada), 0, 100))
        });
        let matches = matches.unwrap();
        assert!(
            (41..53).all(|day| matches.iter().any(|it| it.day == day)) && matches.iter().any(|it| it.held),
            "{matches:?}"
        );
    }
}

#[test]
fn a_castle_s_prospects_follow_the_pack() {
    let prospects = |settings: &[&str], wins| {
        let mut world = World::in_memory(&pack("etheremon", settings), 1, 0).unwrap();
        let found = world.look(|realm| realm.prospects(Tally { bought: 5, wins, losses: 1 })).unwrap();
        (found.paid_wins, found.pay.coins(), found.wins_to_a_brick)
    };
    assert_eq!(
        [prospects(&[], 0), prospects(&[], 7), prospects(&[], 40)],
        [(5, 5.0, Some(8)), (0, 0.0, Some(1)), (0, 0.0, None)]
    );
    assert_eq!(prospects(&["owner_prize=2.5", "wins_for_a_brick=2"], 3), (2, 5.0, Some(1)));
}

#[test]
fn names_that_differ_only_in_case_or_form_are_one_name() {
    let mut world = World::in_memory(&pack("etheremon", &[]), 1, 0).unwrap();
    world.act(|realm| realm.join("Émile")).unwrap();
    for name in ["émile", "E\u{301}MILE", "Ｅ\u{301}mile", "Émi\u{200b}le"] {
        assert_refused(world.act(|realm| realm.join(name)), "a trainer named Émile already");
        assert_eq!(world.look(|realm| realm.player(Some(name))).unwrap().name, "Émile");
    }
    assert_refused(world.act(|realm| realm.join("\u{200b}")), "cannot be a trainer's name");
}

/// The castle that a trainer is likeliest to beat, of the weakest few, and the chance.
fn best_target(realm: Realm, trainer: &Trainer) -> Result<(Castle, f64)> {
    let mut castles: Vec<Castle> = realm.hills()?.into_iter().filter_map(|hill| hill.castle).collect();
    castles.sort_by_key(|castle| castle.team.power());
    let chances = castles.into_iter().take(4).map(|castle| {
        let forecast = realm.forecast(castle.clone(), realm.best_team(trainer, &castle)?)?;
        Ok((castle, forecast.win))
    });
    Ok(chances.collect::<Result<Vec<_>>>()?.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap())
}

/// The fewest castles on any of 100 days, the worst of the best chances that an untrained trainer has on every fifth
/// day, and how many computer trainers there are at the end. Another person makes so many attacks a day.
fn hundred_days(seed: u64, attacks: usize) -> (usize, f64, usize) {
    let mut world = World::in_memory(&pack("etheremon", &[]), seed, 12).unwrap();
    let story = world.act(|realm| {
        let (idle, busy, mut fewest, mut worst) = (realm.join("Ada")?, realm.join("Bo")?, usize::MAX, 1f64);
        for day in 1..=100 {
            for _ in 0..attacks {
                let castles = realm.hills()?.into_iter().filter_map(|hill| hill.castle);
                let team = realm.usual_team(&busy)?;
                let equal = castles.min_by_key(|castle| castle.team.power().abs_diff(team.power() * 9 / 10)).unwrap();
                realm.attack(&busy, equal.hill, &team)?;
            }
            realm.wait(1)?;
            fewest = fewest.min(realm.hills()?.iter().filter(|hill| hill.castle.is_some()).count());
            if day % 5 == 0 {
                worst = worst.min(best_target(realm, &idle)?.1);
            }
        }
        let ledger = realm.ledger(None, i64::MAX)?;
        let mut given = ledger.entries.iter().filter(|entry| entry.from.is_none());
        assert!(ledger.balanced && given.all(|entry| entry.battle.is_some() || entry.reason == "a first purse"));
        Ok((fewest, worst, realm.trainers()?.len() - 2))
    });
    story.unwrap()
}

#[test]
fn the_hills_stay_manned_with_a_castle_within_a_newcomer_s_reach() {
    let worlds = [(1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0), (1, 3), (2, 3)];
    let found: Vec<_> = worlds.into_par_iter().map(|(seed, attacks)| hundred_days(seed, attacks)).collect();
    println!("{found:.2?}");
    assert!(
        found.iter().all(|(fewest, worst, computers)| *fewest >= 8 && *worst >= 0.2 && *computers <= 40),
        "{found:?}"
    );
}
