//! Any text as a pack, in the form of the message tests: `--- NAME` starts a sheet, and `#> A | B | name=value` a battle.
//! Whatever the checker lets through must then run without a panic.
#![no_main]

use tiltyard::{Error, Pack, PlayOptions, Players};

fn run(text: &str) -> Result<(), Error> {
    let mut parts = text.split("\n--- ");
    let rules = ("rules.tilt", parts.next().unwrap_or_default());
    let pack = Pack::from_files(parts.filter_map(|sheet| sheet.split_once('\n')).chain([rules]))?;
    pack.warnings(false);
    let mut options = PlayOptions::seeded(1);
    (options.max_steps, options.players) = (300, Some(Players::named("search:3,rated")?));
    for line in text.lines().filter_map(|line| line.strip_prefix("#>")).chain([""]).take(4) {
        let words = line.split('|').map(str::trim).filter(|word| !word.is_empty());
        let (settings, arguments): (Vec<&str>, Vec<&str>) = words.partition(|word| word.contains('='));
        let played = pack.with_settings(&settings).and_then(|pack| pack.battle(None, &arguments)?.play(&options));
        let worked_out = pack.expression(line).and_then(|call| call.play(&options));
        played.err().into_iter().chain(worked_out.err()).for_each(|error| drop(error.to_string()));
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(run(text).err().is_none_or(|error| error.to_string().starts_with("error: ")));
});
