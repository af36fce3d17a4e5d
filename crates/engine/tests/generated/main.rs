//! Holds the interpreter, the compiler and the solver against their plain twins, on seeded, generated programs.
//!
//! `TILTYARD_PROGRAMS=100000` runs that many of each kind, and `TILTYARD_FIRST=N` starts from program N.

mod arenas;
mod best_in_cycles;
mod best_in_trees;
mod cards;
mod chains;
mod enumerate;
mod faces;
mod folded;
mod games;
mod hidden;
mod inputs;
mod intervals;
mod live;
mod matrix_game;
mod minimax;
mod opposed;
mod paper;
mod played;
mod pools;
mod programs;
mod rows;
mod searched;
mod shortcuts;
mod solved;
mod strategies;
mod teams;
mod templates;
mod thresholds;

use std::ops::Range;

use tiltyard_engine::{Options, Purpose, Routine, specialise_with};
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::evaluate::Offered;
use tiltyard_lang::{Player, Program, Query};

fn seeds(usual: u64) -> Range<u64> {
    let setting = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let first = setting("TILTYARD_FIRST").unwrap_or(0);
    first..first + setting("TILTYARD_PROGRAMS").unwrap_or(usual)
}

fn checked(source: &str) -> Program {
    tiltyard::allow_machine_code(true);
    Program::check(&["test.tilt"], &mut |_| Ok(source.into()))
        .unwrap_or_else(|report| panic!("{}\n{source}", report.render(false)))
}

/// For each side, whether it follows its ratings.
fn rates(seed: u64) -> [bool; 2] {
    [seed & 2 != 0, seed & 4 != 0]
}

/// Every pair of players that can be solved, with best play on both sides most often.
fn players(seed: u64) -> [Player; 2] {
    let mut rng = fastrand::Rng::with_seed(!seed);
    let others = [Player::Best, Player::Best, Player::Random, Player::Rated, Player::Sloppy(0.25), Player::Sloppy(0.9)];
    if rng.bool() { [Player::Best; 2] } else { [(); 2].map(|()| rng.choice(others).unwrap()) }
}

fn choosing_by_itself(query: &Query, purpose: Purpose, rates: [bool; 2]) -> Routine {
    specialise_with(query, purpose, Options { rates, ..Options::default() }).unwrap()
}

/// What such a routine is to do at a choice.
fn rated_or_random(rates: [bool; 2]) -> impl FnMut(&str, &Offered, &mut dyn DiceSource) -> usize {
    move |_, offered, dice| {
        let favourite = offered.favourite.filter(|_| rates[offered.side]);
        favourite.unwrap_or_else(|| dice.pick(offered.options.len() as i64).unwrap() as usize)
    }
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

fn values_of(event: tiltyard_engine::play::Event) -> Vec<tiltyard_lang::Value> {
    event.values().map(|(value, _)| value.into()).collect()
}
