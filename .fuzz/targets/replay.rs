//! Any text as a replay, and as a saved battle.
#![no_main]

use std::sync::LazyLock;

use tiltyard::{Error, Pack, Replay};

static PACK: LazyLock<Pack> = LazyLock::new(|| {
    let rules = ("battle-v1.tilt", include_str!("../../crates/tiltyard/tests/fixtures/battle-v1.tilt"));
    let sheet = ("battle-v1.csv", include_str!("../../crates/tiltyard/tests/fixtures/battle-v1.csv"));
    Pack::from_files([rules, sheet]).and_then(|pack| pack.with_settings(&["bonus=2"])).unwrap()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let verified = Replay::from_json(text).and_then(|replay| replay.verify());
    let is_in_our_voice = |error: Error| error.to_string().starts_with("error: ");
    assert!(verified.err().into_iter().chain(PACK.resume(text).err()).all(is_in_our_voice));
});
