//! Calling a pack's functions with the host's own values.

use serde_json::json;
use tiltyard::{Dice, Pack, PlayOptions, Value};

#[test]
fn a_function_plays_the_same_battle_as_a_call() {
    let example = |name: &str| Pack::load(format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for (pack, arguments) in [
        (Pack::load("duel").unwrap(), ["Archer", "Rogue"]),
        (Pack::load("duel").unwrap(), ["Warrior", "Warrior"]),
        (Pack::load("etheremon").unwrap(), ["Storm", "Scales"]),
        (example("autobattler"), ["Vanguard", "Coven"]),
        (example("monsters"), ["Brookfin", "Cindercub"]),
    ] {
        let (function, call) =
            (pack.function(&pack.battles()[0].name).unwrap(), pack.battle(None, &arguments).unwrap());
        for (number, max_steps) in (0..6).zip([20, 5000].repeat(3)) {
            let mut options = PlayOptions::new(Dice::Seeded { seed: 9, number });
            options.max_steps = max_steps;
            assert_eq!(function.play(&arguments.map(Value::from), &options).unwrap(), call.play(&options).unwrap());
        }
    }
}

const RULES: &str = "enum Side { left, right }
record Unit { name: text = \"?\", hp: int in 1..99, side: Side = left, hit: Dice = 1d4, twice: float = 2 * hp }
table units: Unit = [Unit(name: \"Imp\", hp: 7)]
fn first(units: [Unit; ..2]) -> Unit { return units[0] }
fn any(xs: [int]) -> int { return xs.len() }
fn throw() -> int { return 1d6 }";

fn call(name: &str, arguments: serde_json::Value) -> Result<serde_json::Value, String> {
    let arguments: Vec<Value> = serde_json::from_value(arguments).unwrap();
    let function = Pack::from_files([("a.tilt", RULES)]).unwrap().function(name);
    function.and_then(|function| function.call(&arguments)).map(|value| json!(value)).map_err(|error| error.to_string())
}

#[test]
fn a_record_gets_its_defaults_and_text_names_a_row_an_enum_s_value_or_dice() {
    let unit = call("first", json!([[{"hp": 3, "side": "right", "hit": "2d6+1", "name": null}]]));
    assert_eq!(unit.unwrap(), json!({"name": "?", "hp": 3, "side": "right", "hit": "2d6+1", "twice": 6.0}));
    assert_eq!(call("first", json!([["Imp"]])).unwrap()["hp"], 7);
}

#[test]
fn what_does_not_fit_is_refused_in_plain_words() {
    for (name, arguments, words) in [
        ("frist", json!([]), "did you mean `first`?"),
        ("first", json!([]), "takes 1 argument, but was given 0"),
        ("first", json!([[{"hp": 100}]]), "it must be in 1..99"),
        ("first", json!([[{"hp": 1.5}]]), "expected a whole number, but was given `1.5`"),
        ("first", json!([[{"hp": 1, "sied": "left"}]]), "did you mean `side`?"),
        ("first", json!([[{}]]), "this `Unit` needs `hp`"),
        ("first", json!([["Imp", "Imp", "Imp"]]), "expected a list `[Unit; ..2]`"),
        ("first", json!([["Imq"]]), "did you mean `Imp`?"),
        ("first", json!([[]]), "index 0 is out of range"),
        ("any", json!([[1]]), "takes a list of any length"),
        ("throw", json!([]), "was given no dice"),
    ] {
        let message = call(name, arguments).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}
