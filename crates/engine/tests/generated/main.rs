//! Holds the interpreter, the compiler and the solver against their plain twins, on seeded, generated programs.
//!
//! `TILTYARD_PROGRAMS=100000` runs that many of each kind, and `TILTYARD_FIRST=N` starts from program N.

mod cards;
mod chains;
mod enumerate;
mod folded;
mod lines;
mod played;
mod programs;
mod solved;
mod thresholds;

use std::ops::Range;

use tiltyard_lang::Program;

fn seeds(usual: u64) -> Range<u64> {
    let setting = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let first = setting("TILTYARD_FIRST").unwrap_or(0);
    first..first + setting("TILTYARD_PROGRAMS").unwrap_or(usual)
}

fn checked(source: &str) -> Program {
    Program::check(&["test.tilt"], &mut |_| Ok(source.into()))
        .unwrap_or_else(|report| panic!("{}\n{source}", report.render(false)))
}

/// Shows the program that was being tested if the test fails.
struct ShownOnFailure<'s>(u64, &'s str);

impl Drop for ShownOnFailure<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("program {}:\n{}", self.0, self.1);
        }
    }
}
