//! Etheremon Castle's moves, its advice and its seasons.

use tiltyard::{Method, OddsOptions, Pack};
use tiltyard_games::castle::{Realm, Season, SeasonPlan, Terms, Trainer, World};
use tiltyard_games::{Currency, Result};

use crate::{assert_refused, pack};

/// Runs a story in a world that Ada and Bo have joined. Their monsters are 1 to 3 and 4 to 6.
fn story(settings: &[&str], story: impl FnOnce(Realm, &Trainer, &Trainer) -> Result<()>) {
    let mut world = World::in_memory(&pack("etheremon", settings), 1, 0).unwrap();
    world.act(|realm| story(realm, &realm.join("Ada")?, &realm.join("Bo")?)).unwrap();
}

fn emon(realm: Realm, trainer: &Trainer) -> f64 {
    realm.purse(trainer).unwrap()[1].coins()
}

#[test]
fn a_match_pays_its_winner_and_trains_its_battlers_alone() {
    story(&[], |realm, ada, bo| {
        let supporter = realm.capture(ada, "Mushmite", Currency::Ether)?.0;
        let (_, cost) = realm.build(ada, Some(7), &realm.team(ada, &[1, 2, 3], &[supporter.id])?, 5, Currency::Emon)?;
        assert_eq!((cost.to_string(), emon(realm, ada)), ("15 EMON".into(), 0.0));
        let attack = realm.attack(bo, 7, &realm.usual_team(bo)?)?;
        assert_eq!([emon(realm, ada), emon(realm, bo)], if attack.won { [0.0, 16.0] } else { [1.0, 15.0] });
        assert_eq!(attack.bricks, if attack.won { 4 } else { 5 });

        let exp =
            |trainer| realm.monsters(trainer).map(|all| all.iter().map(|monster| monster.exp).collect::<Vec<_>>());
        let mut battlers = [&exp(ada)?[..3], &exp(bo)?[..]].concat();
        battlers.sort_unstable();
        assert_eq!((battlers, exp(ada)?[3]), (vec![11, 11, 11, 32, 32, 32], 1));
        assert!(attack.played.events.iter().any(|event| event.text == "Pudde #3 gets +10% defence from a water gason"));
        Ok(())
    });
}

#[test]
fn a_guard_may_attack_but_is_not_traded_or_transformed_until_it_is_free() {
    story(&["Pudde.transforms_at=1"], |realm, ada, bo| {
        for trainer in [ada, bo] {
            realm.build(trainer, None, &realm.usual_team(trainer)?, 5, Currency::Ether)?;
        }
        realm.attack(ada, 2, &realm.team(ada, &[1, 2, 3], &[])?)?;
        assert_refused(realm.transform(ada, 3), "on guard");
        assert_refused(realm.offer(ada, 3, &Terms { buyer: Some("Bo".into()), ..Terms::default() }), "on guard");

        let purse = realm.purse(ada)?;
        realm.take_down(ada)?;
        assert_eq!(realm.purse(ada)?, purse, "there is no refund");
        let new = realm.transform(ada, 3)?;
        assert_eq!((new.species.as_str(), new.id, new.exp), ("Puddelune", 7, 1));
        assert_refused(realm.monster(3), "no monster #3");
        assert_refused(realm.transform(ada, 1), "only level 1");
        assert_refused(realm.transform(ada, 7), "no next form");
        Ok(())
    });
}

#[test]
fn a_trade_needs_both_sides() {
    story(&[], |realm, ada, bo| {
        let swap = Terms { wanted: Some(4), price: Some("2.5emon".parse().unwrap()), buyer: None };
        assert_refused(realm.accept(bo, 1), "not on offer");
        assert!(!realm.offer(ada, 1, &swap)?.1 && realm.monster(1)?.owner == "Ada");
        realm.offer(ada, 2, &swap)?;
        assert_refused(realm.accept(&realm.join("Cy")?, 1), "offered only to Bo");
        realm.accept(bo, 1)?;
        assert_eq!([realm.monster(1)?.owner, realm.monster(4)?.owner], ["Bo", "Ada"]);
        assert_eq!([emon(realm, ada), emon(realm, bo)], [17.5, 12.5]);
        assert_refused(realm.accept(bo, 2), "not on offer");
        Ok(())
    });
}

#[test]
fn a_computer_trainer_pays_what_a_monster_is_worth_and_no_more() {
    let mut world = World::in_memory(&pack("etheremon", &[]), 1, 1).unwrap();
    let mut sell = |price: &str| {
        world.act(|realm| {
            let ada = realm.join("Ada")?;
            let terms = Terms { price: Some(price.parse().unwrap()), buyer: Some("Ashmoor".into()), wanted: None };
            realm.offer(&ada, realm.monsters(&ada)?[0].id, &terms).map(|(_, is_done)| is_done)
        })
    };
    assert_refused(sell("0.020000001ether"), "turns the offer down");
    assert!(sell("0.02ether").unwrap());
}

#[test]
fn the_best_team_is_as_good_as_any_that_trying_them_all_finds() {
    for (seed, rules) in [(1, "rules=article"), (2, "rules=contract")] {
        let mut world = World::in_memory(&pack("etheremon", &[rules]), seed, 1).unwrap();
        let checked = world.act(|realm| {
            let ada = realm.join("Ada")?;
            ["Polynimo", "Vermillios"]
                .into_iter()
                .try_for_each(|kind| realm.capture(&ada, kind, Currency::Ether).map(drop))?;
            let castle = realm.hills()?.into_iter().find_map(|hill| hill.castle).unwrap();
            let ids: Vec<i64> = realm.monsters(&ada)?.iter().map(|monster| monster.id).collect();
            let mut most = 0f64;
            for number in 0..125 {
                let three = [number % 5, number / 5 % 5, number / 25].map(|at| ids[at]);
                let rest: Vec<i64> = ids.iter().copied().filter(|id| !three.contains(id)).collect();
                // One more supporter never does harm, so it is enough to bring all the rest.
                if let Ok(team) = realm.team(&ada, &three, &rest) {
                    most = most.max(realm.forecast(castle.clone(), team)?.win);
                }
            }
            let best = realm.forecast(castle.clone(), realm.best_team(&ada, &castle)?)?;
            assert!((best.win - most).abs() < 1e-8 && most > 0.0, "{} against {most}", best.win);
            Ok(())
        });
        checked.unwrap();
    }
}

#[test]
fn a_forecast_gives_no_bouts_if_a_changed_match_does_not_follow_from_them() {
    let built_in = pack("etheremon", &[]);
    for (rule, adds_up) in [("bouts >= 2", true), ("bouts >= 1", false)] {
        let files =
            built_in.files().map(|(name, bytes)| (name, String::from_utf8_lossy(bytes).replace("bouts >= 2", rule)));
        let forecast = World::in_memory(&Pack::from_files(files).unwrap(), 1, 12).unwrap().act(|realm| {
            let ada = realm.join("Ada")?;
            let castle = realm.target(&ada, 2)?;
            realm.forecast(castle.clone(), realm.best_team(&ada, &castle)?)
        });
        assert_eq!(forecast.unwrap().bouts.is_some(), adds_up);
    }
}

#[test]
fn a_match_is_solved_as_three_bouts_apart() {
    // With little damage and much HP, each bout has hundreds of states, and the three together would have millions.
    let pack = pack("etheremon", &["monsters.level=40", "critical_tenths=11"]);
    let states =
        |expression: &str| match pack.expression(expression).unwrap().odds(&OddsOptions::default()).unwrap().method {
            Method::Exact { states, .. } => states,
            other => panic!("{other:?}"),
        };
    let battler = |team: &str, place| format!("battler({team}.battlers[{place}], {team}.supporters)");
    let bouts =
        [0, 1, 2].map(|place| states(&format!("bout({}, {})", battler("Storm", place), battler("Tide", place))));
    assert!(states("siege(Storm, Tide)") <= bouts.into_iter().max().unwrap(), "{bouts:?}");
}

#[test]
fn a_pack_of_a_hundred_species_plays() {
    let built_in = pack("etheremon", &[]);
    let files = built_in.files().map(|(name, bytes)| {
        let rows = (0..63).map(|n| {
            format!(
                "New{n},\"fire, leaf\",\"{}, 50, 50, 50, 50, 50\",\"1,2,1,2,1,2\",New{},,,,,0.01,\n",
                40 + n,
                (n + 1) % 63
            )
        });
        (name, [bytes, if name == "species.csv" { rows.collect() } else { String::new() }.as_bytes()].concat())
    });
    let mut world = World::in_memory(&Pack::from_files(files).unwrap(), 1, 4).unwrap();
    let played = world.act(|realm| {
        let ada = realm.join("Ada")?;
        assert_eq!(realm.species()?.len(), 100);
        let [heir, ancestor] = ["New61", "New62"].map(|kind| realm.capture(&ada, kind, Currency::Ether).unwrap().0.id);
        let team = realm.team(&ada, &[heir, heir - 1, heir - 2], &[ancestor])?;
        let castle = realm.hills()?.into_iter().find_map(|hill| hill.castle).unwrap();
        assert!(matches!(realm.forecast(castle.clone(), team.clone())?.method, Method::Exact { .. }));
        Ok(realm.attack(&ada, castle.hill, &team)?.played)
    });
    assert!(played.unwrap().events.iter().any(|event| event.text.ends_with("attack from its ancestor New62")));
}

#[test]
fn a_season_adds_up_and_follows_its_seed_and_its_pack() {
    let play = |seed, settings: &[&str]| {
        Season::play(&pack("etheremon", settings), SeasonPlan { players: 8, days: 6, attacks: 3, seed }, &|| {})
            .unwrap()
    };
    let (season, text) = (play(1, &[]), |season: &Season| serde_json::to_string(season).unwrap());
    assert!(text(&season) == text(&play(1, &[])) && text(&season) != text(&play(2, &[])));
    let matches: i64 = season.days.iter().map(|day| day.matches).sum();
    assert_eq!((matches, season.castles.iter().map(|life| life.matches).sum()), (8 * 6 * 3, matches));
    let kept: f64 = season.days.iter().map(|day| day.emon_made - day.emon_spent).sum();
    assert!((8.0 * 15.0 + kept - season.days[5].emon_held).abs() < 1e-6);

    let repaid = |season: &Season| {
        season.castles.iter().filter(|life| life.earned.units >= life.bought * season.brick.units).count()
    };
    assert!(repaid(&season) == 0 && repaid(&play(1, &["owner_prize=6"])) > 0);
}
