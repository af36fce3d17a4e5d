//! Tests of the public API, and through it of the language, the solver and the simulator.

mod best;
mod choices;
mod dice;
mod editing;
mod examples;
mod formatting;
mod formulas;
mod functions;
mod language;
mod limits;
mod live;
mod means;
mod messages;
mod packs;
mod paper;
mod pools;
mod published;
mod remade;
mod renaming;
mod replays;
mod rows;
mod sheet_types;
mod sheets;
mod simulating;
mod solving;
mod stacks;
mod stored;
mod teams;
mod workbooks;

use tiltyard::{Effort, Method, Odds, OddsOptions, Pack, Players};

fn pack(source: &str) -> Pack {
    Pack::from_files([("test.tilt", source)]).unwrap_or_else(|error| panic!("{error}"))
}

fn with_sheet(rules: &str, name: &str, sheet: &str) -> Result<Pack, tiltyard::Error> {
    Pack::from_files([("a.tilt", rules), (name, sheet)])
}

#[track_caller]
fn value_of(pack: &Pack, expression: &str) -> serde_json::Value {
    let played = pack.expression(expression).and_then(|call| call.play(&tiltyard::PlayOptions::seeded(1)));
    serde_json::json!(played.unwrap_or_else(|error| panic!("{error}")).value)
}

/// A battle's record, which holds its pack, opens and plays the same.
#[track_caller]
fn assert_replays(call: &tiltyard::Call) {
    let (replay, _) = tiltyard::Replay::record(call, &tiltyard::PlayOptions::seeded(3)).unwrap();
    tiltyard::Replay::from_json(&replay.to_json()).unwrap().verify().unwrap().unwrap();
}

fn with_effort(effort: Effort) -> OddsOptions {
    tiltyard::allow_machine_code(true);
    let mut options = OddsOptions::default();
    options.effort = effort;
    options
}

fn played_by(players: &str, effort: Effort) -> OddsOptions {
    let mut options = with_effort(effort);
    options.players = Players::named(players).unwrap();
    options
}

/// A pack in this repository.
fn own_pack(path: &str) -> Pack {
    Pack::load(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap_or_else(|error| panic!("{error}"))
}

fn odds(pack: &Pack, arguments: &[&str], options: &OddsOptions) -> Odds {
    pack.battle(None, arguments).and_then(|call| call.odds(options)).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn exact_odds(pack: &Pack, arguments: &[&str]) -> Odds {
    let odds = odds(pack, arguments, &with_effort(Effort::Exact));
    assert!(matches!(odds.method, Method::Exact { error: ..1e-9, .. }), "{:?}", odds.method);
    assert_near(
        odds.outcomes.each().iter().map(|(_, probability)| probability).sum(),
        1.0,
        odds.method.error() + 1e-15,
    );
    odds
}

#[track_caller]
fn assert_near(found: f64, expected: f64, error: f64) {
    assert!((found - expected).abs() <= error, "{found} is not within {error} of {expected}");
}

/// Checks a track's mean against its own error bound. `rounding` allows for the digits that `expected` lacks.
#[track_caller]
fn assert_mean(odds: &Odds, track: &str, expected: f64, rounding: f64) {
    let mean = odds.tracks.iter().find(|(name, _)| name == track).unwrap().1.overall;
    assert_near(mean.mean.unwrap(), expected, mean.error.unwrap() + rounding);
}
