//! Calling a pack's functions with the host's own values.

use serde_json::json;
use tiltyard::{Dice, ErrorKind, Pack, PlayOptions, Value};

#[test]
fn a_function_plays_the_same_battle_as_a_call() {
    let example = |name: &str| crate::own_pack(&format!("examples/{name}"));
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
            let mut both =
                [function.play(&arguments.map(Value::from), &options), call.play(&options)].map(Result::unwrap);
            both.iter_mut().for_each(|played| played.changed.clear());
            assert_eq!(both[0], both[1]);
        }
    }
}

const RULES: &str = "enum Side { left, right }
record Unit { name: text = \"?\", hp: int in 1..99, side: Side = left, hit: Dice = 1d4, twice: float = 2 * hp }
table units: Unit = [Unit(name: \"Imp\", hp: 7)]
fn first(units: [Unit; ..2]) -> Unit { return units[0] }
fn any(xs: [int]) -> int { return xs.len() }
fn throw() -> int { return 1d6 }
fn heal(var unit: Unit) { unit.hp += 1 }
fn mix() -> [float; 4] { return [1d6, uniform(0, 2), pick([1, 2], [1, 3]), if chance(30%) { 1 } else { 0 }] }
fn risk() -> int { let face = 1d6\n log thrown \"{face}\"\n return 1 // (face - 4) }";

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
        ("first", json!([[{"hp": 100}]]), "in `units[0].hp`: `hp` cannot be 100"),
        ("first", json!([[{"hp": 1.5}]]), "in `units[0].hp`: expected a whole number, but was given `1.5`"),
        ("first", json!([[{"hp": 1, "sied": "left"}]]), "did you mean `side`?"),
        ("first", json!([[{}]]), "this `Unit` needs `hp`"),
        ("first", json!([["Imp", "Imp", "Imp"]]), "expected a list `[Unit; ..2]`"),
        ("first", json!([["Imq"]]), "did you mean `Imp`?"),
        ("first", json!([[]]), "index 0 is out of range"),
        ("any", json!([[1, true]]), "in `xs[1]`"),
        ("any", json!([vec![0; 10_001]]), "is too long"),
        ("heal", json!(["Imp"]), "gives no value"),
        ("throw", json!([]), "was given no dice"),
    ] {
        let message = call(name, arguments).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

fn function(name: &str) -> tiltyard::Function {
    Pack::from_files([("a.tilt", RULES)]).unwrap().function(name).unwrap()
}

#[test]
fn threads_share_a_function_that_takes_a_list_of_any_length() {
    let any = &function("any");
    std::thread::scope(|scope| {
        for first in 0..2 {
            scope.spawn(move || {
                for length in first..300 {
                    assert_eq!(any.call(&[vec![Value::Int(1); length].into()]).unwrap(), Value::Int(length as i64));
                }
            });
        }
    });
}

#[test]
fn a_function_that_takes_few_steps_but_much_work_is_ended() {
    let rules = "fn hoard() -> int {\nvar total = 0\nfor _ in 1..30_000 { total = dice(10_000, 6) }\nreturn total\n}";
    let mut options = PlayOptions::seeded(1);
    options.max_steps = 100_000;
    let hoard = Pack::from_files([("a.tilt", rules)]).unwrap().function("hoard").unwrap();
    assert_eq!(hoard.play(&[], &options).unwrap().outcome, Some(tiltyard::Outcome::Unfinished));
}

#[test]
fn a_host_s_values_reach_a_battle_without_being_parsed() {
    let rules = "record Unit { name: text, hp: int, top: int = hp + bonus }\nparam bonus = 1\nparam boss = Unit(name: \"B\", hp: 1)
                 battle show(units: [Unit]) {\nlog x \"{units[0].name} {units[0].top} {boss.top}\"\nreturn win\n}";
    let unit = Value::record([("name", "a\r\"{b}\\".into()), ("hp", i64::MIN.into())]);
    let pack =
        Pack::from_files([("a.tilt", rules)]).unwrap().with_values([("bonus", 2.into()), ("boss", unit.clone())]);
    let call = pack.unwrap().function("show").unwrap().with_arguments(&[vec![unit].into()]).unwrap();
    let top = i64::MIN + 2;
    assert_eq!(call.play(&PlayOptions::seeded(1)).unwrap().events[0].text, format!("a\r\"{{b}}\\ {top} {top}"));
}

#[test]
fn the_host_s_own_types_go_in_and_come_back_changed() {
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Side {
        Left,
        Right,
    }
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Unit {
        hp: u64,
        side: Side,
        twice: Option<f32>,
    }
    let heal = |hp, twice| {
        let unit = Value::of(&Unit { hp, side: Side::Right, twice })?;
        function("heal").play(&[unit], &PlayOptions::seeded(1))?.changed[0].1.to::<Unit>()
    };
    assert_eq!(heal(3, None).unwrap(), Unit { hp: 4, side: Side::Right, twice: Some(6.0) });
    assert_eq!(Value::of(&0.1f32).unwrap(), Value::Float(0.1));
    assert!(heal(3, Some(f32::NAN)).unwrap_err().title().starts_with("in `unit.twice`"));
    assert!(heal(u64::MAX, None).unwrap_err().title().starts_with("in `unit.hp`"));
    assert_eq!(Value::of(&[Some(1), None]).unwrap(), Value::List(vec![1.into(), Value::None]));
    assert!(
        Value::record([("hp", Value::Int(-1))]).to::<Unit>().unwrap_err().to_string().contains("hp: invalid value")
    );
}

#[test]
fn the_host_s_dice_give_every_kind_of_draw_its_true_odds() {
    let (mix, mut dice, mut sums) = (function("mix"), fastrand::Rng::with_seed(3), [0.0; 4]);
    for _ in 0..40_000 {
        let played = mix.play_with(&[], |low, high| dice.i32(low as i32..=high as i32).into()).unwrap();
        sums.iter_mut().zip(played.value.unwrap().to::<[f64; 4]>().unwrap()).for_each(|(sum, drawn)| *sum += drawn);
    }
    for (sum, mean) in sums.into_iter().zip([3.5, 1.0, 1.75, 0.3]) {
        assert!((sum / 40_000.0 / mean - 1.0).abs() < 0.02, "{sums:?}");
    }
    let [mut one, mut other] = [7, 7].map(fastrand::Rng::with_seed);
    assert_eq!(
        mix.play_with(&[], |low, high| one.i64(low..=high)).unwrap(),
        mix.with_arguments(&[]).unwrap().play_with(|low, high| other.i64(low..=high)).unwrap()
    );
}

#[test]
fn an_error_says_whose_fault_it_is_and_how_to_meet_it_again() {
    let risk = function("risk");
    let error = risk.play_with(&[], |_, _| 4).unwrap_err();
    assert_eq!((error.kind(), error.place().unwrap().line, &*error.events()[0].text), (ErrorKind::Rules, 11, "4"));
    assert_eq!(risk.play(&[], error.reproduction().unwrap()).unwrap_err().title(), error.title());
    assert_eq!(risk.play_with(&[], |_, _| 7).unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(risk.play(&[], &PlayOptions::new(Dice::Scripted(Vec::new()))).unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(Pack::from_files([("a.tilt", "fn")]).unwrap_err().kind(), ErrorKind::Pack);
    let misfit = Pack::load("duel").unwrap().with_values([("Rogue.hp", 0.5)]).unwrap_err();
    assert!(misfit.kind() == ErrorKind::Input && misfit.title().starts_with("in `Rogue.hp`"));
}
