//! Recording a battle, and catching a record that was altered.

use serde_json::{Value as Json, json};
use tiltyard::{Answer, Dice, Difference, Outcome, Pack, PlayOptions, Replay};

/// Written by `play --record` in version 1 of the format. It must verify in every later release.
const VERSION_1: &str = include_str!("../fixtures/replay-v1.json");

fn altered(change: impl Fn(&mut Json)) -> Result<Replay, tiltyard::Error> {
    let mut replay: Json = serde_json::from_str(VERSION_1).unwrap();
    change(&mut replay);
    Replay::from_json(&replay.to_string())
}

fn difference(change: impl Fn(&mut Json)) -> Difference {
    altered(change).unwrap().verify().unwrap().unwrap_err()
}

#[test]
fn version_1_still_verifies() {
    let played = Replay::from_json(VERSION_1).unwrap().verify().unwrap().unwrap();
    assert_eq!((played.outcome, played.events.len()), (Some(Outcome::Win), 6));
}

#[test]
fn version_1_keeps_a_file_that_is_not_utf_8() {
    let replay = Replay::from_json(include_str!("../fixtures/replay-v1-bytes.json")).unwrap();
    assert_eq!(replay.verify().unwrap().unwrap().events[0].text, "Zoë has 1200");
}

#[test]
fn a_record_carries_its_rules_settings_and_scripted_dice() {
    let pack =
        Pack::from_files([("a.tilt", "param p = 1\nbattle b(n: int) {\nlog x \"{n * p * 1.0}\"\nreturn win\n}")])
            .unwrap();
    let call = pack.with_settings(&["p=3"]).unwrap().battle(None, &["1d6"]).unwrap();
    let (replay, played) = Replay::record(&call, &PlayOptions::new(Dice::Scripted(vec![Answer::Whole(4)]))).unwrap();
    assert_eq!(played.events[0].text, "12");
    assert_eq!(Replay::from_json(&replay.to_json().replace("12.0", "12")).unwrap().verify().unwrap(), Ok(played));
}

#[test]
fn the_first_thing_that_differs_is_named() {
    assert_eq!(difference(|replay| replay["events"][2]["text"] = json!("a lie")).recorded, "a lie");
    assert_eq!(difference(|replay| replay["events"][3]["values"]["defender.hp"] = json!(1)).event, Some(4));
    assert_eq!(difference(|replay| _ = replay["events"].as_array_mut().unwrap().pop()).event, Some(6));
    assert_eq!(difference(|replay| replay["settings"] = json!([])).event, Some(1));
    assert_eq!(difference(|replay| replay["outcome"] = json!("loss")).what, "the outcome");
    assert_eq!(difference(|replay| replay["tracks"]["rounds"] = json!(1)).what, "the tracks");
}

#[test]
fn a_newer_damaged_or_foreign_file_is_refused() {
    let refusal = |change: fn(&mut Json)| altered(change).and_then(|replay| replay.verify()).unwrap_err().to_string();
    assert!(refusal(|replay| replay["version"] = json!(2)).contains("needs a newer Tiltyard"));
    assert!(refusal(|replay| replay["events"] = json!(3)).contains("damaged"));
    assert!(refusal(|replay| replay["dice"]["seed"] = json!("x")).contains("damaged"));
    assert!(refusal(|replay| replay["max_steps"] = json!("100000001")).contains("too high for a replay"));
    assert!(Replay::from_json(&"[],".repeat(1_000_000)).unwrap_err().to_string().contains("too large for a replay"));
    assert!(refusal(|replay| *replay = json!([1])).contains("not a replay"));
}
