//! Players on the command line, and a person in the terminal.

use serde_json::json;
use tempfile::TempDir;

use crate::commands::{folder_with, json_of, printed};
use crate::run;

/// Whoever takes the last stone wins. From 6, the first side wins by taking 2.
fn nim() -> TempDir {
    folder_with(
        r#"param most = 3
        record Heap { name: text, stones: int }
        table heaps: Heap = [Heap(name: "Six", stones: 6), Heap(name: "Four", stones: 4)]
        battle nim(var heap: Heap) {
          loop {
            for side in Side {
              track turns += 1
              heap.stones -= choose(side, "take", 1..min(heap.stones, most), n => n)
              if heap.stones == 0 { return if side == first { win } else { loss } }
            }
          }
        }
        claim "thought pays" {
          expect odds(nim(Six), players: "search:200,rated").win > odds(nim(Six)).win + 50%
        }"#,
    )
}

const AGAINST_SEARCH: &str = "tiltyard play a.tilt Six --players human,search:200 --seed 1";

#[test]
fn a_person_may_slip_ask_for_a_hint_and_take_a_move_back() {
    let shown =
        printed(&nim(), &format!("printf 'undo\\n7\\n\\nhint\\n1\\nu\\n 2 \\n3\\n2\\n1\\n' | {AGAINST_SEARCH}"));
    let mut rest = shown.as_str();
    for expected in [
        "Your choice: take",
        "1) 1   2) 2   3) 3",
        "nothing to take back",
        "`7` is not an option",
        "> \nType a number from 1 to 3",
        "2)  2  edge 1 ",
        "best",
        "heap Six (stones 4)",
        "Taken back",
        "heap Six (stones 6)",
        "The first side chooses 2",
        "You win.",
    ] {
        rest = &rest[rest.find(expected).unwrap_or_else(|| panic!("no {expected:?} in its place in:\n{shown}"))..];
    }
}

#[test]
fn input_that_ends_early_is_an_error_and_what_was_played_is_kept() {
    let folder = nim();
    let ran = run(folder.path(), &format!("printf '1\\n' | {AGAINST_SEARCH} --record so-far.json"));
    assert!(ran.status == 2 && ran.messages.contains("the input ended before the battle did"), "{}", ran.messages);
    assert!(printed(&folder, "tiltyard replay so-far.json").contains("The second side chooses 1"));
    let rest = printed(&folder, &format!("printf '1\\n' | {}", ran.messages.lines().last().unwrap().trim()));
    assert!(rest.contains("You lose."), "{rest}");
}

#[test]
fn with_json_the_prompts_stay_out_of_the_result() {
    let ran = run(nim().path(), &format!("printf '3\\n' | {AGAINST_SEARCH} --json"));
    let played: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((&played["outcome"], &played["choices"]), (&json!("loss"), &json!(["3", "3"])));
    assert!(ran.messages.contains("Your choice: take"));
}

#[test]
fn a_replay_needs_no_player() {
    let folder = nim();
    let searched = json_of(&folder, "tiltyard play a.tilt Six --players search:200,rated --record won.json");
    assert_eq!(searched["choices"], json!(["2", "3"]));
    assert_eq!(json_of(&folder, "tiltyard replay won.json")["outcome"], "win");
    assert_eq!(json_of(&folder, "tiltyard play a.tilt Six --choices 2,3")["events"], searched["events"]);
}

#[test]
fn every_result_names_its_players() {
    let folder = nim();
    for command in [
        "odds a.tilt Six",
        "play a.tilt Six",
        "eval a.tilt 'nim(Six) == win'",
        "check a.tilt",
        "matrix a.tilt",
        "sweep a.tilt Six --vary most=2..3",
        "weights a.tilt Six",
        "tune a.tilt --vary most=2..3",
        "diff a.tilt a.tilt --set most=2",
        "report a.tilt",
    ] {
        let (line, named) = (format!("tiltyard {command} --players rated"), ["rated"; 2]);
        assert!(run(folder.path(), &line).out.contains("Players: rated"), "{line}");
        let result: serde_json::Value = serde_json::from_str(&run(folder.path(), &(line + " --json")).out).unwrap();
        assert_eq!(result["players"], json!(named), "{command}");
    }
}

#[test]
fn a_stand_in_is_named_on_the_first_lines_and_in_the_json() {
    let folder =
        folder_with(r#"battle b() { return if uniform(0, 2) < choose(first, "n", 1..2) { win } else { loss } }"#);
    let line = "tiltyard odds a.tilt --simulate 20";
    assert!(printed(&folder, line).lines().take(3).any(|line| line.contains("not best play")));
    let odds = json_of(&folder, line);
    assert_eq!((&odds["players"], &odds["edge"]), (&json!(["search:300", "search:300"]), &json!(1.0)));
}

#[test]
fn the_whole_lab_works_under_best_play() {
    let folder = nim();
    assert_eq!(json_of(&folder, "tiltyard matrix a.tilt")["win"], json!([[1.0], [0.0]]));
    for command in ["sweep a.tilt Six --vary most=2..3", "weights a.tilt Six", "diff a.tilt a.tilt --set most=2"] {
        let result: serde_json::Value =
            serde_json::from_str(&run(folder.path(), &format!("tiltyard {command} --json")).out).unwrap();
        assert_eq!([&result["players"][0], &result["method"]], ["best", "exact"], "{command}");
    }
    assert!(run(folder.path(), "tiltyard sweep a.tilt Six --vary most=2..3 --csv").out.contains("\n2,0,"));
}

#[test]
fn choices_gives_a_command_that_plays_to_a_mistake_and_is_in_the_report() {
    let folder = nim();
    let mistake = json_of(&folder, "tiltyard choices a.tilt Six --side first")["mistakes"][0].clone();
    assert_eq!([&mistake["rated"], &mistake["better"], &mistake["state"]["heap"]], ["3", "2", "Six (stones 6)"]);
    let shown = printed(&folder, &format!("printf 'quit\\n' | {}", mistake["command"].as_str().unwrap()));
    assert!(shown.contains("heap Six (stones 6)   side first\nYour choice: take"), "{shown}");
    assert!(run(folder.path(), "tiltyard choices a.tilt Six --csv").out.contains("\nfirst,take,2,"));
    printed(&folder, "tiltyard report a.tilt --out page.html");
    let page = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("Choices in nim(Six)") && page.contains(mistake["command"].as_str().unwrap()));
}

#[test]
fn a_claim_compares_two_players() {
    let folder = nim();
    assert_eq!(run(folder.path(), "tiltyard check a.tilt --players rated").status, 0);
    assert_eq!(run(folder.path(), "tiltyard check a.tilt --players search:200").status, 1);
}

#[test]
fn a_wrong_player_goal_or_script_is_named() {
    let folder = nim();
    for (flags, expected) in [
        ("odds a.tilt Six --players humn", "did you mean `human`?"),
        ("odds a.tilt Six --players human", "only in a terminal"),
        ("odds a.tilt Six --players sloppy:20", "`sloppy:20%`"),
        ("odds a.tilt Six --players search", "`search:1000`"),
        ("odds a.tilt Six --players best,best,best", "two sides"),
        ("odds a.tilt Six --goal=-turn", "did you mean `turns`?"),
        ("play a.tilt Six --choices 4", "the options are `1`, `2` and `3`"),
        ("play a.tilt Six --choices 1", "choices ran out"),
        ("choices duel Warrior Wizard", "nobody has a choice to make in duel(Warrior, Wizard)"),
        ("choices a.tilt Six --picture heap.stones", "--picture takes two different numbers"),
        ("choices a.tilt Six --at heap.stones=many", "it needs a whole number"),
        ("play duel Warrior Wizard --choices 1", "no choices"),
    ] {
        let ran = run(folder.path(), &format!("tiltyard {flags}"));
        assert!(ran.status == 2 && ran.messages.contains(expected), "{flags}: {}", ran.messages);
    }
}
