//! Recording a battle, and catching a record that was altered.

use serde_json::{Value as Json, json};
use tiltyard::{Answer, Dice, Difference, Outcome, Pack, PlayOptions, Replay, Verdict};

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

/// Its sheets have a total, an average, a label, a bare number among percentages, a formula with no saved value, and
/// Polish names that were read as Windows-1252.
#[test]
fn version_1_keeps_the_rows_that_were_guessed_at_when_it_was_recorded() {
    let replay = Replay::from_json(include_str!("../fixtures/replay-v1-guesses.json")).unwrap();
    let texts: Vec<String> = replay.verify().unwrap().unwrap().events.into_iter().map(|event| event.text).collect();
    assert_eq!(texts, ["£ucznik 11 0.05", "Late game 8 0", "¯o³nierz 31 15", "Hydra 50 0", "Wyrm 7 0.5", "Lich 70 0"]);
}

/// Each hung on one fault: a float's rounding, the order of settings, a `with`, or misread cells in workbooks.
#[test]
fn a_battle_that_hung_on_a_mended_fault_shows_its_own_log_and_says_so() {
    let cases = [
        (include_str!("../fixtures/replay-v1-floats.json"), "30 1 10", "\"round\":10"),
        (include_str!("../fixtures/replay-v1-settings.json"), "30 2 10 0.3", "30 10 20 0.3"),
        (include_str!("../fixtures/replay-v1-with.json"), "30 1 10 0.3", "would leave `hp` behind"),
        (include_str!("../fixtures/replay-v1-cells.json"), "0.4 ImpImp Old_x0020_Oak", "0.004 Imp Old Oak"),
    ];
    for (file, log, now) in cases {
        let verdict = Replay::from_json(file).unwrap().verdict().unwrap();
        let Verdict::Mended(played, difference) = verdict else { panic!("{verdict:?}") };
        assert!(played.events[0].text == log && difference.played.contains(now), "{played:?} {difference:?}");
        let forged = Replay::from_json(&file.replace("\"outcome\": \"win\"", "\"outcome\": \"loss\"")).unwrap();
        assert!(!matches!(forged.verdict(), Ok(Verdict::Verified(_) | Verdict::Mended(..))));
    }
}

#[test]
fn a_stored_pack_keeps_a_with_that_its_author_would_have_to_mend() {
    let replay = Replay::from_json(include_str!("../fixtures/replay-v1-copy.json")).unwrap();
    assert!(matches!(replay.verdict().unwrap(), Verdict::Verified(played) if played.events[0].text == "30 1 10 0.3"));
}

#[test]
fn version_2_still_verifies() {
    let played = Replay::from_json(include_str!("../fixtures/replay-v2.json")).unwrap().verify().unwrap().unwrap();
    assert!(played.events[0].text.contains("Cindercub") && played.outcome.is_some(), "{played:?}");
}

#[test]
fn a_migrated_replay_is_written_as_version_2_and_keeps_its_verdict() {
    for file in
        [VERSION_1, include_str!("../fixtures/replay-v1-floats.json"), include_str!("../fixtures/replay-v1-copy.json")]
    {
        let old = Replay::from_json(file).unwrap();
        let written: Json = serde_json::from_str(&old.to_json()).unwrap();
        assert_eq!((&written["version"], &written["files"]), (&json!(2), &Json::Null));
        assert_eq!(Replay::from_json(&old.to_json()).unwrap().verdict().unwrap(), old.verdict().unwrap());
    }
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
    assert!(refusal(|replay| replay["version"] = json!(3)).contains("needs a newer Tiltyard"));
    assert!(refusal(|replay| replay["events"] = json!(3)).contains("damaged"));
    assert!(refusal(|replay| replay["dice"]["seed"] = json!("x")).contains("damaged"));
    assert!(refusal(|replay| replay["max_steps"] = json!("100000001")).contains("too high for a replay"));
    assert!(Replay::from_json(&"[],".repeat(1_000_000)).unwrap_err().to_string().contains("too large for a replay"));
    assert!(refusal(|replay| *replay = json!([1])).contains("not a replay"));
}
