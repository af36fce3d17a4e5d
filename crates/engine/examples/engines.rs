//! Times the interpreter and the compiled code on the same battles, on one thread. The benchmark runs this.
//!
//! Usage: `engines FILE.tilt BATTLES ARG...`. Prints the seconds to compile, to interpret, and to run compiled.
#![expect(
    clippy::disallowed_methods,
    reason = "a benchmark reads files and the clock, which the engine itself may not"
)]

use std::path::Path;
use std::time::Instant;

use tiltyard_engine::dice::Stream;
use tiltyard_engine::play::{Ending, Interpreter, MAX_STEPS};
use tiltyard_engine::simulate::compile::{Compiled, Status};
use tiltyard_engine::{Purpose, specialise};
use tiltyard_lang::Program;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (work(), began.elapsed().as_secs_f64())
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let (path, battles) = (Path::new(&words[0]), words[1].parse().expect("a count of battles"));
    let rules = std::fs::read(path).expect("a .tilt file");
    let program = Program::check(&[(&words[0], &rules)], &mut |sheet| {
        std::fs::read(path.with_file_name(sheet)).map_err(|error| error.to_string())
    });
    let query =
        program.and_then(|program| program.battle(None, &words[2..].iter().map(String::as_str).collect::<Vec<_>>()));
    let query = query.unwrap_or_else(|report| panic!("{}", report.render(false)));

    let (routine, specialising) = timed(|| specialise(&query, Purpose::Run).expect("rules that are not too large"));
    let (compiled, compiling) = timed(|| Compiled::new(&routine).expect("a host that Cranelift knows"));
    let interpreter = Interpreter::new(&routine);
    let (mut player, mut runner) = (interpreter.player(), compiled.runner(&routine));
    let dice = || (0..battles).map(|number| Stream::new(1, number));
    let (played, interpreting) = timed(|| {
        dice()
            .filter(|dice| player.play(&mut dice.clone(), MAX_STEPS) == Ending::Finished && player.results[0] == 0)
            .count()
    });
    let (ran, running) = timed(|| {
        dice()
            .filter(|dice| {
                matches!(runner.play(&mut dice.clone(), MAX_STEPS), Status::Finished { .. }) && runner.results()[0] == 0
            })
            .count()
    });
    assert_eq!(played, ran, "both win the same battles");
    println!("{} {interpreting} {running}", specialising + compiling);
}
