//! Any text as a replay.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let verified = tiltyard::Replay::from_json(text).and_then(|replay| replay.verify());
    assert!(verified.err().is_none_or(|error| error.to_string().starts_with("error: ")));
});
