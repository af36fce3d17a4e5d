//! The lab's exit statuses, JSON and files.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::commands::{folder_with, json_of, printed};
use crate::run;

#[test]
fn a_failing_claim_is_tuned_written_and_explained() {
    let folder = tempdir().unwrap();
    printed(&folder, "tiltyard new game --from duel");
    let claim = "claim \"close\" { expect odds(duel(Warrior, Wizard)).win in 45%..55% }";
    fs::write(folder.path().join("game/close.tilt"), claim).unwrap();
    let with_status = |line: &str| {
        let ran = run(folder.path(), &format!("{line} --json"));
        (ran.status, serde_json::from_str::<Value>(&ran.out).unwrap())
    };

    let (status, checked) = with_status("tiltyard check game --junit claims.xml");
    let (claim, miss) = (&checked["claims"][0], &checked["claims"][0]["misses"][0]);
    assert_eq!((status, &claim["text"], &claim["verdict"]), (1, &json!("close"), &json!("fails")));
    assert!((miss["measured"][0]["value"].as_f64().unwrap() - 0.000_096).abs() < 5e-7);
    assert_eq!(json_of(&folder, miss["command"].as_str().unwrap())["outcome"], "loss");
    let junit = fs::read_to_string(folder.path().join("claims.xml")).unwrap();
    assert_eq!(
        roxmltree::Document::parse(&junit).unwrap().descendants().filter(|it| it.has_tag_name("failure")).count(),
        1
    );

    let (status, missed) = with_status("tiltyard tune game --vary Warrior.atk=10..40 --write");
    assert_eq!((status, &missed["solved"]), (1, &json!(false)));
    assert_eq!(missed["changes"], json!([{"name": "Warrior.atk", "from": 10, "to": 27}]));

    let (status, tuned) =
        with_status("tiltyard tune game --vary Warrior.atk=10..40 --vary Warrior.evasion=0..600:10 --write");
    assert_eq!((status, &tuned["solved"], &tuned["written"]), (0, &json!(true), &json!(["fighters.csv"])));
    assert_eq!(with_status("tiltyard check game").0, 0);

    let diff = json_of(&folder, "tiltyard diff duel game");
    assert_eq!(diff["numbers"], tuned["changes"]);
    assert_eq!(diff["claims"], json!([{"name": "close", "from": null, "to": "holds"}]));
    assert!(diff["matchups"].as_array().unwrap().iter().all(|moved| moved["row"] == "Warrior"));
}

#[test]
fn an_undecided_claim_fails_only_a_strict_check() {
    let folder = folder_with("claim \"half\" { expect probability(1d2 == 1) >= 50% }");
    let status = |flags: &str| run(folder.path(), &format!("tiltyard check a.tilt {flags}")).status;
    assert_eq!(["--strict", "--simulate 1000", "--simulate 1000 --strict"].map(status), [0, 0, 1]);
}

#[test]
fn an_error_under_a_sweep_comes_with_the_command_that_meets_it_and_no_half_result() {
    let folder = folder_with("param n = 9\nbattle b(x: int) { return if x // (1d6 - n) > 0 { win } else { loss } }");
    let ran = run(folder.path(), "tiltyard sweep a.tilt 5 --vary n=8,7,6 --csv");
    assert_eq!((ran.status, ran.out.as_str()), (2, ""));
    let command = ran.messages.lines().last().unwrap().trim();
    assert_eq!(command, "tiltyard play a.tilt 5 --set n=6 --dice 6");
    assert!(run(folder.path(), command).messages.contains("division by zero"));
}

#[test]
fn json_and_csv_hold_the_same_figures() {
    let folder = tempdir().unwrap();
    let matrix = json_of(&folder, "tiltyard matrix duel");
    let csv = printed(&folder, "tiltyard matrix duel --csv");
    assert_eq!(matrix["names"][1], "Wizard");
    assert!(csv.lines().nth(2).unwrap().starts_with(&format!("Wizard,{},", matrix["win"][1][0])));

    let line = "tiltyard sweep duel Warrior Wizard --vary Warrior.atk=26..27";
    let (sweep, csv) = (json_of(&folder, line), printed(&folder, &format!("{line} --csv")));
    assert_eq!((&sweep["method"], &sweep["break_even"][0]["to"]), (&json!("exact"), &json!(27)));
    assert!(csv.lines().nth(2).unwrap().starts_with(&format!("27,{},", sweep["points"][1]["win"])));
    for line in [
        "weights duel Archer",
        "diff duel duel --set rules=example",
        "check duel",
        "odds duel Archer Rogue",
        "eval 2d6",
    ] {
        let csv = printed(&folder, &format!("tiltyard {line} --csv"));
        assert!(csv.lines().count() > 1, "{line}");
    }
}

#[test]
fn a_chart_cannot_be_written_over_the_rules() {
    let folder = folder_with("battle b() { return win }");
    assert_eq!(run(folder.path(), "tiltyard odds a.tilt --plot a.tilt").status, 2);
    printed(&folder, "tiltyard odds a.tilt --plot a.svg");
    assert!(fs::read_to_string(folder.path().join("a.svg")).unwrap().contains(">100%</text>"));
}
