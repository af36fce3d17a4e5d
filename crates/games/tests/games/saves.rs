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
    let newer = [&good[..63], &[2], &good[64..]].concat();
    for (bytes, words) in [
        (Vec::new(), "not a Tiltyard save"),
        (b"Dear diary\n".repeat(50), "not a Tiltyard save"),
        (fs::read(&stranger).unwrap(), "not a Tiltyard save"),
        (newer, "a save of version 2"),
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
