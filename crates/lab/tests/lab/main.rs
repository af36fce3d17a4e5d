//! Asks the lab questions whose answers are known.

mod best;
mod choices;
mod claims;
mod clusters;
mod curves;
mod exports;
mod families;
mod figures;
mod matchups;
mod reach;
mod sweeps;
mod tails;
mod targets;
mod tuning;
mod worths;
mod writing;

use tiltyard::{Effort, OddsOptions, Pack, Players};
use tiltyard_lab::{Figure, Lab, Lineup};

fn lab_with(effort: Effort, seed: u64, threads: usize) -> Lab {
    tiltyard::allow_machine_code(true);
    let mut options = OddsOptions::default();
    (options.effort, options.seed, options.threads) = (effort, seed, threads);
    Lab::new(&options).unwrap()
}

fn lab() -> Lab {
    lab_with(Effort::Usual, 1, 0)
}

fn pack(rules: &str) -> Pack {
    Pack::from_files([("rules.tilt", rules)]).unwrap_or_else(|error| panic!("{error}"))
}

fn duel() -> Pack {
    Pack::load("duel").unwrap()
}

fn party() -> Pack {
    Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/party")).unwrap()
}

/// Its players follow their ratings.
fn rated_lab(effort: Effort, threads: usize) -> Lab {
    tiltyard::allow_machine_code(true);
    let mut options = OddsOptions::default();
    (options.effort, options.threads, options.players) = (effort, threads, Players::named("rated").unwrap());
    Lab::new(&options).unwrap()
}

fn words<'w, T: From<&'w str>>(words: &[&'w str]) -> Vec<T> {
    words.iter().map(|word| T::from(word)).collect()
}

fn lineup(arguments: &[&str], metric: Option<&str>) -> Lineup {
    Lineup { arguments: words(arguments), metric: metric.map(String::from), ..Lineup::default() }
}

#[track_caller]
fn assert_exactly(figure: &Figure, known: f64) {
    assert!(figure.is_exact() && (figure.value - known).abs() < 1e-9, "{figure:?} is not {known}");
}

#[track_caller]
fn assert_refused<T>(result: tiltyard_lab::Result<T>, words: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(words), "{message}");
}
