//! Plays the games through their worlds, and holds their packs against the originals.

mod castles;
mod random_play;
mod recorded;
mod saves;
mod shared_world;
mod training;
mod wild;
mod wild_by_hand;

use tiltyard::Pack;
use tiltyard_games::{Error, Result};

fn pack(name: &str, settings: &[&str]) -> Pack {
    Pack::load(name).unwrap().with_settings(settings).unwrap()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    match result.err().expect("it should be refused") {
        Error::Refused { title, .. } | Error::Save { title, .. } => assert!(title.contains(words), "{title}"),
        other => panic!("{other}"),
    }
}
