//! Whatever is tried, the books balance, the brick rules hold, and a refusal changes nothing.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::json;
use tiltyard_games::castle::{Realm, Terms, World};
use tiltyard_games::trainer::{self, Start};
use tiltyard_games::{Currency, Error, Result};

use crate::pack;

/// A castle by the page's own words: bricks bought, bricks left, and wins.
type Model = BTreeMap<i64, (i64, i64, i64)>;

fn everything(realm: Realm) -> Result<String> {
    let monsters = realm.trainers()?.iter().map(|trainer| realm.monsters(trainer)).collect::<Result<Vec<_>>>()?;
    Ok(json!([realm.hills()?, monsters, realm.offers()?, realm.ledger(None, 5)?, realm.last_battle()?]).to_string())
}

/// Often allowed, and often not. Gives the kind of move.
fn any_move(realm: Realm, random: &mut Rng, model: &mut Model) -> Result<u8> {
    let trainer = random.choice(realm.trainers()?).unwrap();
    let mut ids: Vec<i64> = realm.monsters(&trainer)?.iter().map(|monster| monster.id).collect();
    random.shuffle(&mut ids);
    ids.insert(random.usize(..=ids.len().max(30)).min(ids.len()), random.i64(0..30));
    ids.resize(ids.len().max(6), 0);
    let (hill, currency) = (random.i64(0..=4), random.choice([Currency::Ether, Currency::Emon]).unwrap());
    let (team, kind) = (realm.team(&trainer, &ids[..3], &ids[3..3 + random.usize(..2)]), random.u8(..40));
    match kind {
        0 => _ = realm.capture(&trainer, &random.choice(realm.species()?).unwrap().name, currency)?,
        1 => _ = realm.transform(&trainer, ids[0])?,
        2 => {
            let wanted = random.bool().then(|| random.i64(1..20));
            realm.offer(
                &trainer,
                ids[0],
                &Terms { price: Some(currency.units(random.i64(0..900_000_000))), wanted, buyer: None },
            )?;
        }
        3 => _ = realm.accept(&trainer, random.choice(realm.offers()?).map_or(1, |offer| offer.monster.id))?,
        4 if random.u8(..4) == 0 => _ = model.remove(&realm.take_down(&trainer)?.hill),
        4..10 => {
            let bricks = random.i64(3..8);
            realm.build(&trainer, Some(hill), &team?, bricks, currency)?;
            assert!(bricks >= 5 && model.insert(hill, (bricks, bricks, 0)).is_none());
        }
        _ => {
            let attack = realm.attack(&trainer, hill, &team?)?;
            let (bought, left, wins) = model.get_mut(&hill).unwrap();
            *wins += i64::from(!attack.won);
            *left += i64::from(!attack.won && *wins % 8 == 0 && *wins <= 8 * *bought) - i64::from(attack.won);
            let paid = [attack.owner_prize.coins(), attack.challenger_prize.coins()];
            assert_eq!(paid, [!attack.won && wins <= bought, attack.won].map(f64::from));
            assert_eq!((attack.bricks, attack.standing), (*left, *left > 0));
            model.retain(|_, (_, left, _)| *left > 0);
        }
    }
    Ok(kind.min(10))
}

#[test]
fn castles_keep_their_books_and_their_bricks() {
    let mut allowed = std::collections::BTreeSet::new();
    for (seed, rules) in [(1, "rules=article"), (2, "rules=contract")] {
        let settings = [rules, "hills=3", "first_emon=60", "Pudde.transforms_at=2", "Emberkit.transforms_at=3"];
        let (mut world, mut random) =
            (World::in_memory(&pack("etheremon", &settings), seed, 0).unwrap(), Rng::with_seed(seed));
        world.act(|realm| ["A", "B", "C", "D"].into_iter().try_for_each(|name| realm.join(name).map(drop))).unwrap();
        let (mut model, mut before) = (Model::new(), world.look(everything).unwrap());
        for _ in 0..1200 {
            let result = world.act(|realm| any_move(realm, &mut random, &mut model));
            let after = world.look(everything).unwrap();
            match result {
                Ok(kind) => _ = allowed.insert(kind),
                Err(Error::Refused { .. }) => assert_eq!(after, before),
                Err(other) => panic!("{other}"),
            }
            before = after;
            let (hills, ledger) = world.look(|realm| Ok((realm.hills()?, realm.ledger(None, 0)?))).unwrap();
            assert!(ledger.balanced && ledger.totals.iter().all(|it| it.made.units - it.spent.units == it.held.units));
            let castles: Vec<_> = hills.iter().filter_map(|hill| hill.castle.as_ref()).collect();
            assert_eq!(
                castles.iter().map(|it| (it.hill, (it.tally.bought, it.bricks, it.tally.wins))).collect::<Model>(),
                model
            );
            for castle in &castles {
                assert_eq!(castles.iter().filter(|other| other.owner == castle.owner).count(), 1);
                assert!(
                    castle.team.battlers.iter().chain(&castle.team.supporters).all(|it| it.owner == castle.owner.name)
                );
            }
        }
        let battles = world.look(|realm| realm.last_battle()).unwrap();
        assert!(
            battles > 100
                && (1..=battles).step_by(5).all(|battle| world.look(|realm| realm.replay(battle)).unwrap().is_verified)
        );
    }
    assert_eq!(allowed.len(), 11, "every kind of move was made: {allowed:?}");
}

#[test]
fn a_trainer_keeps_the_books_and_never_outspends_the_clock() {
    let start = Start { name: "Ada", element: "air", seed: 3, clock: 1000 };
    let (mut world, mut random) =
        (trainer::World::in_memory(&pack("bunicorn", &[]), start).unwrap(), Rng::with_seed(3));
    let (mut clock, mut latest, mut spent, mut bur) = (1000, 1000, 0, 0);
    for _ in 0..400 {
        // The clock sometimes goes back, as a computer's can.
        clock += random.i64(-3000..9000);
        latest = latest.max(clock);
        let (enemy, bunicorn, stamina) = (random.usize(0..6), random.i64(0..3), 20 * random.i64(0..12));
        let result = world.act(clock, |camp| match random.u8(..10) {
            0 => camp.buy_bunicorn().map(|_| (0, -200_000_000)),
            _ => camp.fight(Some(enemy), Some(bunicorn), Some(stamina)).map(|it| (stamina, it.fight.bur.units)),
        });
        match result {
            Ok((stamina, units)) => (spent, bur) = (spent + stamina, bur + units),
            Err(error) => assert!(matches!(error, Error::Refused { .. }), "{error}"),
        }
        let (trainer, ledger) = world.look(clock, |camp| Ok((camp.trainer()?, camp.ledger(0)?))).unwrap();
        assert!(ledger.balanced && trainer.bur.units == bur && (0..=200).contains(&trainer.stamina));
        assert!(spent + trainer.stamina <= 200 + (latest - 1000) / 300);
    }
    assert!(spent > 1000 && world.look(clock, |camp| camp.bunicorns()).unwrap().len() > 1);
}
