//! The live battle, and its saves.

use serde_json::{Value as Json, json};
use tiltyard::{Battle, Effort, ErrorKind, Outcome, Pack, PlayOptions, Players, Replay, Side, Value};

use crate::{assert_near, own_pack, pack, played_by};

/// The rules of the fixtures. Neither may ever change.
const RULES: &str = include_str!("../fixtures/battle-v1.tilt");
const SHEET: &str = include_str!("../fixtures/battle-v1.csv");
/// A line for each kind of dice.
const VERSION_1: &str = include_str!("../fixtures/battle-v1.jsonl");

fn loaded(rules: &str, sheet: &str) -> Pack {
    let files = [("battle-v1.tilt", rules), ("battle-v1.csv", sheet)];
    Pack::from_files(files).unwrap().with_settings(&["bonus=2"]).unwrap()
}

fn saved() -> &'static str {
    VERSION_1.lines().next().unwrap()
}

fn started(pack: &Pack, arguments: &[&str]) -> Battle {
    pack.battle(None, arguments).unwrap().start(&PlayOptions::seeded(7)).unwrap()
}

#[test]
fn version_1_still_loads() {
    let (pack, saves) = (loaded(RULES, SHEET), Vec::from_iter(VERSION_1.lines()));
    let all = [pack.resume(saves[0]), pack.resume(saves[1]), pack.resume_with(saves[2], |low, _| low)];
    for (battle, hp) in all.map(Result::unwrap).into_iter().zip([[27, 24], [23, 25], [40, 24]]) {
        let state = json!(battle.state());
        assert_eq!(["a", "b"].map(|side| state[side]["hp"].clone()), hp.map(Json::from));
        assert_eq!((battle.picks(), battle.waiting().unwrap().side), (5, Side::Second));
    }
}

#[test]
fn a_replay_with_choices_still_verifies() {
    let replay = include_str!("../fixtures/replay-v2-choices.json");
    assert_eq!(Replay::from_json(replay).unwrap().verify().unwrap().unwrap().choices, ["high", "low", "1", "Zoë"]);
    let mut forged: Json = serde_json::from_str(replay).unwrap();
    forged["choices"][1] = json!("high");
    assert!(Replay::from_json(&forged.to_string()).unwrap().verify().unwrap().is_err());
}

#[test]
fn a_save_that_is_damaged_anywhere_is_refused() {
    let pack = loaded(RULES, SHEET);
    for at in 0..saved().len() {
        let mut bytes = saved().as_bytes().to_vec();
        bytes[at] ^= 1;
        for text in [&*String::from_utf8_lossy(&bytes), &*String::from_utf8_lossy(&bytes[..at])] {
            assert_eq!(pack.resume(text).unwrap_err().kind(), ErrorKind::Input, "{text}");
        }
    }
    assert!(pack.resume(&saved().replace("\"version\":1", "\"version\":2")).unwrap_err().to_string().contains("newer"));
    let indented = serde_json::to_string_pretty(&serde_json::from_str::<Json>(saved()).unwrap()).unwrap();
    assert!(pack.resume(&format!("\u{feff}{}", indented.replace('\n', "\r\n"))).is_ok());
}

#[test]
fn a_save_is_for_its_own_rules_however_they_are_laid_out() {
    let refusal = |pack: Pack| pack.resume(saved()).unwrap_err().to_string();
    assert!(refusal(loaded(&RULES.replace("1d4", "1d6"), SHEET)).contains("`battle-v1.tilt` differs"));
    assert!(refusal(loaded(RULES, &SHEET.replace("20", "21"))).contains("`units` differs"));
    assert!(refusal(loaded(RULES, SHEET).with_settings(&["bonus=3"]).unwrap()).contains("its settings were `bonus=2`"));
    let rules = format!("# A comment\r\n\r\n{}", RULES.replace("  ", "\t").replace('\n', " # more\r\n"));
    assert!(loaded(&rules, &SHEET.replace(',', ";").replace("; ", ", ").replace('\n', "\r\n")).resume(saved()).is_ok());
}

#[test]
fn a_pick_is_kept_from_the_other_side_until_both_are_in() {
    let standoff = own_pack("bench/battles/standoff.tilt");
    let seen = ["strike", "throw", "guard"].map(|stance| {
        let (mut battle, options) = (started(&standoff, &["4"]), played_by("search:30", Effort::Simulate(30)));
        assert_eq!(battle.choose(stance).unwrap(), []);
        let thought = (battle.suggest(&options.players).unwrap(), battle.advice(&options).unwrap());
        let seen = (battle.waiting().cloned().unwrap(), battle.state(), battle.played(), thought);
        assert_eq!(battle.choose("guard").unwrap()[0].values[2].1, stance.into());
        seen
    });
    assert!(seen[0].0.side == Side::Second && seen.iter().all(|each| *each == seen[0]));
}

#[test]
fn the_state_hides_a_shuffled_order() {
    let rules = pack(
        r#"battle b() {
      var deck = [1, 2, 3, 4, 5, 6].shuffled()
      return if choose(first, "call", 1..6) == deck.pop() { win } else { loss }
    }"#,
    );
    assert_eq!(json!(started(&rules, &[]).state()), json!({"deck": [1, 2, 3, 4, 5, 6]}));
}

#[test]
fn no_error_changes_a_battle() {
    let rules = pack(
        r#"battle b() {
      var total = 0
      while total < 17 { total += 1d2 + 6 // choose(first, "n", 0..2) }
      return win
    }"#,
    );
    let mut battle = started(&rules, &[]);
    battle.choose(2).unwrap();
    let before = battle.save().unwrap();
    assert!(battle.choose(3).unwrap_err().to_string().contains("the options are `0`, `1` and `2`"));
    assert_eq!(battle.choose(0).unwrap_err().kind(), ErrorKind::Rules);
    assert_eq!(battle.save().unwrap(), before);
    battle.choose(1).and_then(|_| battle.choose(1)).unwrap();
    assert_eq!((battle.outcome(), battle.waiting()), (Some(Outcome::Win), None));
    assert!(battle.choose(1).is_err() && battle.suggest(&Players::default()).is_err());
}

#[test]
fn options_that_share_a_name_are_told_apart() {
    let rules = pack(
        r#"record Foe { name: text, hp: int }
    battle b() {
      track hp = choose(first, "target", [3, 5, 3].map(hp => Foe(name: "Imp", hp: hp)) + [Foe(name: "Orc", hp: 9)]).hp
      return win
    }"#,
    );
    let mut battle = started(&rules, &[]);
    assert_eq!(battle.waiting().unwrap().options, ["Imp (hp: 3)", "Imp (hp: 5)", "Orc"].map(Value::from));
    battle.choose("Imp (hp: 5)").unwrap();
    assert_eq!(battle.played().tracks[0].1, 5.into());
}

#[test]
fn advice_is_what_each_option_is_worth_to_the_side_that_chooses() {
    let rules = pack(r#"battle b() { return if choose(second, "n", [2, 7]) >= 1d10 { win } else { loss } }"#);
    let (battle, options) = (started(&rules, &[]), played_by("random", Effort::Simulate(20_000)));
    for (found, worth) in battle.advice(&options).unwrap().options.iter().zip([0.6, -0.4]) {
        assert_near(found.worth.unwrap(), worth, 1.5 * found.error.unwrap());
    }
    assert_near(battle.odds(&options).unwrap().outcomes.win, 0.45, 0.015);
}
