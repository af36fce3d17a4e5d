//! Saves open as they were left, and what is not a save is left alone.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::{TempDir, tempdir};
use tiltyard::Pack;
use tiltyard_games::{Currency, Error, castle, trainer, wild};

use crate::{assert_refused, pack};

fn copy_of(fixture: &str) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let path = folder.path().join(fixture);
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture), &path).unwrap();
    (folder, path)
}

#[test]
fn a_castle_save_of_version_1_opens_whole_and_plays_on() {
    let (_folder, path) = copy_of("castle-v1.save");
    let played = castle::World::open(&path).unwrap().act(|realm| {
        let ada = realm.player(None)?;
        assert_eq!(
            (realm.day()?, realm.purse(&ada)?[0].to_string(), realm.offers()?.len()),
            (3, "0.142 ether".into(), 1)
        );
        assert!(realm.ledger(None, 0)?.balanced && realm.last_battle()? == 9);
        assert!((1..=9).all(|battle| realm.replay(battle).unwrap().is_verified));
        realm.wait(1)
    });
    played.unwrap();
}

#[test]
fn a_trainer_save_of_version_1_opens_whole_and_plays_on() {
    let (_folder, path) = copy_of("trainer-v1.save");
    let played = trainer::World::open(&path).unwrap().act(0, |camp| {
        assert_eq!((camp.trainer()?.stamina, camp.bunicorns()?.len(), camp.fights(9)?.len()), (64, 2, 3));
        assert!(camp.ledger(0)?.balanced && (1..=3).all(|battle| camp.replay(battle).unwrap().is_verified));
        camp.fight(None, None, None)
    });
    assert_eq!(played.unwrap().fight.battle, 4);
}

/// Its sheet of enemies is in a code page and ends in a total, which was left out with a warning when it was started.
#[test]
fn a_save_of_version_1_keeps_the_rows_that_it_was_started_with() {
    let (_folder, path) = copy_of("trainer-v1-guesses.save");
    let mut world = trainer::World::open(&path).unwrap();
    let replayed = world.act(0, |camp| camp.fight(None, None, None).and_then(|_| camp.replay(1))).unwrap();
    assert!(replayed.is_verified && replayed.replay.verify().unwrap().is_ok());
    let stored = rusqlite::Connection::open(&path).unwrap();
    let contents: String = stored.query_row("SELECT contents FROM pack", (), |row| row.get(0)).unwrap();
    let pack = serde_json::from_str::<tiltyard::tools::stored::StoredPack>(&contents).unwrap().open(&[]);
    let pack = ["enemies[0].power=1", "enemies[1].power=2"]
        .iter()
        .fold(pack.unwrap(), |pack, it| pack.with_settings(&[it]).unwrap());
    assert_eq!(pack.rows().iter().find(|(table, _)| table == "enemies").unwrap().1, ["£ucznik", "¯o³nierz"]);
}

/// It was started with `price=0.1` and `usual_price=price`, and its first fight was paid as if that were 0.05.
#[test]
fn a_stored_battle_that_hung_on_a_mended_fault_says_so() {
    let (_folder, path) = copy_of("trainer-v1-settings.save");
    let mut world = trainer::World::open(&path).unwrap();
    let replayed =
        world.act(0, |camp| camp.fight(None, None, None).and_then(|_| Ok([camp.replay(1)?, camp.replay(2)?])));
    assert_eq!(replayed.unwrap().map(|it| (it.is_verified, it.is_mended)), [(true, true), (true, false)]);
}

#[test]
fn a_save_of_version_1_is_migrated_by_its_first_action_and_by_nothing_less() {
    let (_folder, path) = copy_of("trainer-v1.save");
    let before = fs::read(&path).unwrap();
    let [mut first, mut second] = [(); 2].map(|()| trainer::World::open(&path).unwrap());
    assert!(first.act(0, |camp| camp.replay(99)).is_err() && fs::read(&path).unwrap() == before);
    // The second opened it as version 1, and finds it migrated.
    for world in [&mut first, &mut second, &mut trainer::World::open(&path).unwrap()] {
        assert!(world.act(0, |camp| camp.replay(3)).unwrap().is_verified);
    }
    let shape = |path: &Path| {
        let sql =
            "SELECT (SELECT * FROM pragma_user_version) || group_concat(t.name || '.' || c.name ORDER BY t.name, c.cid)
                   FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'";
        rusqlite::Connection::open(path).unwrap().query_row(sql, (), |row| row.get::<_, String>(0)).unwrap()
    };
    assert_eq!(shape(&path), shape(&copy_of("trainer-v2.save").1));

    let (_folder, path) = copy_of("castle-v1.save");
    let mut world = castle::World::open(&path).unwrap();
    assert!(world.look(|realm| realm.news(&realm.player(None)?)).unwrap().is_empty());
    world.act(|realm| realm.wait(1)).unwrap();
    assert_eq!(shape(&path), shape(&copy_of("castle-v2.save").1));
}

#[test]
fn a_save_of_version_2_opens_whole_and_plays_on() {
    let (_folder, path) = copy_of("trainer-v2.save");
    let played = trainer::World::open(&path).unwrap().act(0, |camp| {
        assert!(camp.ledger(0)?.balanced && camp.replay(1)?.is_verified);
        camp.fight(None, None, None)
    });
    assert_eq!(played.unwrap().fight.battle, 2);

    let (_folder, path) = copy_of("castle-v2.save");
    let played = castle::World::open(&path).unwrap().act(|realm| {
        let news = realm.news(&realm.player(None)?)?;
        assert!(realm.ledger(None, 0)?.balanced && realm.replay(news[0].battle.unwrap())?.is_verified);
        realm.wait(1)
    });
    played.unwrap();
}

#[test]
fn the_journal_of_a_deleted_save_does_not_reach_a_new_world() {
    let (folder, path) = copy_of("castle-v1.save");
    let (journal, old) = (folder.path().join("castle-v1.save-journal"), rusqlite::Connection::open(&path).unwrap());
    old.execute_batch("BEGIN; UPDATE world SET seed = '7'; UPDATE trainers SET name = name || '!'").unwrap();
    old.cache_flush().unwrap();
    let mid_commit = fs::read(&journal).unwrap();
    drop(old);
    type Start = fn(&Path) -> Result<(), Error>;
    let starts: [Start; 3] = [
        |path| castle::World::start(path, &pack("etheremon", &[]), 99, 0).map(drop),
        |path| {
            let start = trainer::Start { name: "Ada", element: "fire", seed: 99, clock: 0 };
            trainer::World::start(path, &pack("bunicorn", &[]), start).map(drop)
        },
        |path| wild::World::new(&pack("wild", &[]), 99)?.save(path),
    ];
    for start in starts {
        fs::remove_file(&path).and_then(|()| fs::write(&journal, "Dear diary")).unwrap();
        assert_refused(start(&path), "cannot start a game");
        assert_eq!(fs::read_to_string(&journal).unwrap(), "Dear diary");
        fs::write(&journal, &mid_commit).unwrap();
        start(&path).unwrap();
        let new = rusqlite::Connection::open(&path).unwrap();
        let text = |sql: &str| new.query_row(sql, (), |row| row.get::<_, String>(0)).unwrap();
        assert_eq!([text("SELECT seed FROM world"), text("PRAGMA integrity_check")], ["99", "ok"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_wild_save_of_version_1_opens_whole_and_plays_on_and_no_other_world_replaces_it() {
    let (_folder, path) = copy_of("wild-v1.save");
    let mut world = wild::World::resume(&path).unwrap();
    assert_eq!(
        (world.seconds(), world.player().unwrap().beast.species, world.census().species[0].alive.len()),
        (2160.0, "fox", 7)
    );
    assert_refused(wild::World::new(&pack("wild", &[]), 1).unwrap().save(&path), "holds another world");
    world.run(600, &[]).and_then(|()| world.save(&path)).unwrap();
    assert_eq!(wild::World::resume(&path).unwrap().seconds(), 2220.0);

    let sql = "UPDATE wild SET state = json_set(state, '$.animals[0].species', 99)";
    rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
    assert_refused(wild::World::resume(&path), "damaged");
}

#[test]
fn a_save_keeps_the_rules_that_it_was_started_with() {
    let folder = tempdir().unwrap();
    let (built_in, path) = (pack("etheremon", &[]), folder.path().join("w"));
    let changed =
        built_in.files().map(|(name, bytes)| (name, String::from_utf8_lossy(bytes).replace("1000 = 30", "1000 = 4")));
    drop(
        castle::World::start(
            &path,
            &Pack::from_files(changed).unwrap().with_settings(&["brick_emon=7"]).unwrap(),
            1,
            0,
        )
        .unwrap(),
    );
    let seen = castle::World::open(&path)
        .unwrap()
        .look(|realm| Ok((realm.hills()?.len(), realm.brick_price(Currency::Emon)?.coins())));
    assert_eq!(seen.unwrap(), (4, 7.0));
}

#[test]
fn what_is_not_this_game_s_save_is_refused_and_left_untouched() {
    let (folder, path) = copy_of("castle-v1.save");
    let good = fs::read(&path).unwrap();
    let stranger = folder.path().join("stranger.db");
    rusqlite::Connection::open(&stranger)
        .unwrap()
        .execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE world (game)")
        .unwrap();
    let (_elsewhere, other_game) = copy_of("trainer-v1.save");
    let newer = [&good[..63], &[3], &good[64..]].concat();
    for (bytes, words) in [
        (Vec::new(), "not a Tiltyard save"),
        (b"Dear diary\n".repeat(50), "not a Tiltyard save"),
        (fs::read(&stranger).unwrap(), "not a Tiltyard save"),
        (newer, "a save of version 3"),
        (good[..5000].to_vec(), "damaged"),
        (fs::read(&other_game).unwrap(), "another game"),
    ] {
        fs::write(&path, &bytes).unwrap();
        assert_refused(castle::World::open(&path), words);
        assert_refused(castle::World::start(&path, &pack("etheremon", &[]), 1, 0), "cannot start a game");
        assert!(fs::read(&path).unwrap() == bytes && fs::read_dir(folder.path()).unwrap().count() == 2, "{words}");
    }
}

#[test]
fn a_pack_that_does_not_fit_the_game_starts_nothing() {
    let folder = tempdir().unwrap();
    let start = |pack: &Pack| castle::World::start(&folder.path().join("w"), pack, 1, 0);
    assert_refused(start(&pack("duel", &[])), "not one for this game");
    let built_in = pack("etheremon", &[]);
    let renamed = built_in
        .files()
        .map(|(name, bytes)| (name, String::from_utf8_lossy(bytes).replace("fresh_rolls", "new_rolls")));
    let Err(Error::Rules(error)) = start(&Pack::from_files(renamed).unwrap()) else { panic!() };
    assert!(error.to_string().contains("no function `fresh_rolls`"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn books_and_battles_that_were_altered_are_found_out() {
    let (_folder, path) = copy_of("castle-v1.save");
    let sql = "UPDATE balances SET units = units + 1 WHERE account = 1; UPDATE battles SET tracks = '{}' WHERE id = 2";
    rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
    let seen = castle::World::open(&path)
        .unwrap()
        .look(|realm| Ok((realm.ledger(None, 0)?.balanced, realm.replay(2)?.is_verified)));
    assert_eq!(seen.unwrap(), (false, false));
}
