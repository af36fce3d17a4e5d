//! Any text as a pack, in the form of the message tests: `--- NAME` starts a sheet, and `#> A | B | name=value` a battle.
//! Whatever the checker lets through must then run without a panic.
#![no_main]

use tiltyard::tools::editor::{Analysis, Position};
use tiltyard::{Error, Pack, PlayOptions, Players};

const RULES: &str = "rules.tilt";

fn files(text: &str) -> Vec<(&str, &str)> {
    let mut parts = text.split("\n--- ");
    let rules = (RULES, parts.next().unwrap_or_default());
    parts.filter_map(|sheet| sheet.split_once('\n')).chain([rules]).collect()
}

fn run(text: &str) -> Result<(), Error> {
    let pack = Pack::from_files(files(text))?;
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

/// An editor must find a mistake in just the packs that have one, and answer at the first `@`.
fn edit(text: &str) {
    let (position, text) =
        (Position::default().after(text.split('@').next().unwrap_or_default()), text.replacen('@', "", 1));
    let files = files(&text);
    let read = |name: &str| files.iter().find(|(own, _)| *own == name).map(|(_, text)| text.as_bytes().to_vec());
    let analysis = Analysis::of(&[RULES.into()], &mut |name| read(name).ok_or_else(String::new));
    let has_mistake = analysis.messages().iter().any(|message| message.is_error);
    assert_eq!(
        has_mistake,
        tiltyard_lang::Program::check(&[RULES], &mut |name| read(name).ok_or_else(String::new)).is_err()
    );
    drop((
        analysis.hover(RULES, position),
        analysis.completions(RULES, position),
        analysis.rename(RULES, position, "a"),
    ));
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if text.contains('@') {
        edit(text);
    }
    assert!(run(text).err().is_none_or(|error| error.to_string().starts_with("error: ")));
});
