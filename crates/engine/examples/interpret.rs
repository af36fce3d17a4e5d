//! Times the interpreter, which games ship, on one thread. The benchmark runs this.
//!
//! Usage: `interpret PACK BATTLES ARG...`. Any players are `rated`. Prints P(win) and seconds.
#![expect(
    clippy::disallowed_methods,
    reason = "a benchmark reads files and the clock, which the engine itself may not"
)]

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use tiltyard_engine::dice::Stream;
use tiltyard_engine::play::{Ending, Interpreter, MAX_STEPS};
use tiltyard_engine::{Options, Purpose, specialise_with};
use tiltyard_lang::Program;

fn rules_of(pack: &Path) -> Vec<PathBuf> {
    let Ok(folder) = fs::read_dir(pack) else { return vec![pack.to_owned()] };
    let mut paths: Vec<PathBuf> = folder.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "tilt"));
    paths.sort();
    paths
}

fn main() {
    let began = Instant::now();
    let words: Vec<String> = std::env::args().skip(1).collect();
    let (paths, battles) = (rules_of(Path::new(&words[0])), words[1].parse().expect("a count of battles"));
    let names: Vec<&str> = paths.iter().filter_map(|path| path.file_name()?.to_str()).collect();
    let program =
        Program::check(&names, &mut |name| fs::read(paths[0].with_file_name(name)).map_err(|error| error.to_string()));
    let query = program
        .and_then(|program| program.battle(None, &words[2..].iter().map(|it| it.as_str().into()).collect::<Vec<_>>()));
    let query = query.unwrap_or_else(|report| panic!("{}", report.render(false)));

    let rated = Options { rates: [true; 2], ..Options::default() };
    let routine = specialise_with(&query, Purpose::Run, rated).expect("rules that are not too large");
    let interpreter = Interpreter::new(&routine);
    let mut run = interpreter.start(&[], 0);
    let wins = (0..battles)
        .filter(|&number| {
            interpreter.play(&mut run, &mut Stream::new(1, number), MAX_STEPS) == Ending::Finished
                && run.results[0] == 0
        })
        .count();
    println!("{} {}", wins as f64 / battles as f64, began.elapsed().as_secs_f64());
}
