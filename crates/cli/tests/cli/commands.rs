//! Exit statuses, files and figures, as the command line promises them.

use std::fs;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::run;

pub fn folder_with(rules: &str) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.tilt"), rules).unwrap();
    folder
}

#[track_caller]
pub fn printed(folder: &TempDir, line: &str) -> String {
    let ran = run(folder.path(), line);
    assert_eq!((ran.status, ran.messages.as_str()), (0, ""), "{line}");
    assert!(!ran.out.contains('\x1b'), "there is no colour off a terminal");
    ran.out
}

pub fn json_of(folder: &TempDir, line: &str) -> Value {
    serde_json::from_str(&printed(folder, &format!("{line} --json"))).unwrap()
}

#[test]
fn bad_input_gives_status_2_and_names_the_place() {
    let folder = folder_with("battle b() { return 1 }");
    for (line, expected) in [
        ("odds a.tilt", "a.tilt:1:21"),
        ("odds dule", "did you mean `duel`?"),
        ("odds duel Warrior", "takes 2 arguments"),
        ("odds duel Warrior Wizrd", "did you mean `Wizard`?"),
        ("odds duel Warrior Wizard --battle dual", "did you mean `duel`?"),
        ("odds duel Warrior Wizard --detail round", "did you mean `rounds`?"),
        ("odds duel Warrior Wizard --set Warrior.evasion=2000", "0..1000"),
        ("odds duel Warrior Wizard --simulate 0", "--simulate"),
        ("odds duel Warrior Wizard --threads 0", "--threads"),
        ("odds duel Warrior Wizard --exact --simulate 5", "--exact"),
        ("odds duel Warrior Wizard --exactt", "--exact"),
        ("play duel Warrior Wizard --seed x", "--seed"),
        ("play duel Warrior Wizard --dice 5,maybe", "`maybe`"),
        ("play duel Warrior Wizard --dice 5", "ran out: draw 2"),
        ("play duel Warrior Wizard --dice 5,1001", "from 0 to 1000"),
        ("play duel Warrior Wizard --dice 0,999,0,999,0,999,0,999,7", "1 scripted draw left"),
        ("play duel Warrior Wizard --until 'round > 3'", "did you mean `rounds`?"),
        ("play duel Warrior Warrior --until win", "no such battle"),
        ("play duel Warrior Wizard --record a.tilt", "not a replay"),
        ("play duel Warrior Wizard --record no/where.json", "no folder"),
        ("replay a.tilt", "not a replay"),
        ("replay missing.json", "no such file"),
        ("eval duel", "needs an expression"),
        ("eval '1 +'", "expression:1:4"),
        ("new .", "something is there already"),
    ] {
        let ran = run(folder.path(), &format!("tiltyard {line}"));
        assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{line}");
        assert!(ran.messages.contains(expected), "{line}: {}", ran.messages);
    }
    assert_eq!(fs::read_to_string(folder.path().join("a.tilt")).unwrap(), "battle b() { return 1 }");
}

#[test]
fn the_command_that_comes_with_an_error_plays_it() {
    let folder = folder_with(
        "param top = 9\nfn risk(n: int) -> int { return 1 // (3d6 + n - top) }\nbattle b(n: int, t: text) { return if risk(n) > 0 { win } else { loss } }",
    );
    for line in [
        "odds a.tilt -2 \"it's\" --set 'top = 16'",
        "odds a.tilt 1 x --simulate 999",
        "play a.tilt 1 x --until draw",
        "eval a.tilt 'risk(1)'",
        "eval a.tilt 'risk(1)' --simulate 999",
    ] {
        let failed = run(folder.path(), &format!("tiltyard {line}"));
        let again = run(folder.path(), failed.messages.lines().last().unwrap());
        assert_eq!((failed.status, again.status), (2, 2));
        assert!(again.messages.contains("division by zero: `1 // 0`"), "{line}: {}", again.messages);
    }
}

#[test]
fn a_replay_outlives_its_pack_and_shows_where_it_was_altered() {
    let folder = tempdir().unwrap();
    printed(&folder, "tiltyard new mine --from duel");
    printed(&folder, "tiltyard play mine Warrior Wizard --seed 7 --record fight.json");
    fs::remove_dir_all(folder.path().join("mine")).unwrap();
    assert!(printed(&folder, "tiltyard replay fight.json").contains("Verified."));
    let path = folder.path().join("fight.json");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("leaving 60 HP", "leaving 6 HP")).unwrap();
    let ran = run(folder.path(), "tiltyard replay fight.json");
    assert!(ran.status == 1 && ran.out.contains("event 3"), "{}", ran.out);
}

#[test]
fn json_has_the_promised_fields() {
    let folder = tempdir().unwrap();
    let odds = json_of(&folder, "tiltyard odds duel Warrior Warrior");
    assert_eq!(odds["outcomes"], json!({"win": 0.0, "loss": 0.0, "draw": 0.0, "stalemate": 1.0, "unfinished": 0.0}));
    assert_eq!((&odds["method"], &odds["tracks"]["rounds"]["mean"]), (&json!("exact"), &Value::Null));
    let eval = json_of(&folder, "tiltyard eval 1d2");
    assert_eq!(
        (&eval["mean"], &eval["values"]),
        (&json!(1.5), &json!([{"value": 1, "probability": 0.5}, {"value": 2, "probability": 0.5}]))
    );
    let play = json_of(&folder, "tiltyard play duel Warrior Wizard --seed 7");
    assert_eq!([&play["seed"], &play["outcome"], &play["tracks"]["rounds"]], [&json!("7"), &json!("loss"), &json!(5)]);
    assert_eq!([&play["events"][3]["kind"], &play["events"][3]["values"]["damage"]], [&json!("hit"), &json!(30)]);
}

#[test]
fn a_seed_that_play_picks_plays_the_same_battle_again() {
    let folder = tempdir().unwrap();
    let first = json_of(&folder, "tiltyard play duel Archer Rogue --until draw");
    assert_eq!(first["outcome"], "draw");
    assert_eq!(
        first,
        json_of(
            &folder,
            &format!("tiltyard play duel Archer Rogue --seed {} --number {}", first["seed"], first["number"])
        )
    );
}

#[test]
fn figures_are_never_0_or_100_for_what_is_not_certain() {
    let folder = folder_with("battle b(p: float) { return if chance(p) { win } else { loss } }");
    let figures = |arguments: &str| -> Vec<String> {
        printed(&folder, &format!("tiltyard odds a.tilt {arguments}"))
            .lines()
            .skip(2)
            .take(3)
            .map(|line| line.split_whitespace().nth(1).unwrap().into())
            .collect()
    };
    assert_eq!(figures("25%"), ["25%", "75%", "0%"]);
    assert_eq!(figures("1"), ["100%", "0%", "0%"]);
    assert_eq!(figures("1/1048576"), ["0.000095%", "99.999905%", "0%"]);
    assert_eq!(figures("1e-40"), ["<0.000000000001%", ">99.999999999999%", "0%"]);
    assert_eq!(figures("1e-9 --simulate 1000"), ["<0.4%", ">99.6%", "<0.4%"]);
}

#[test]
fn a_long_distribution_fits_on_a_screen_and_still_adds_up() {
    let folder = tempdir().unwrap();
    for expression in ["100d6", "roll(-5000, 5000)", "1d1000 / 7", "[1d9, 1d9]"] {
        let text = printed(&folder, &format!("tiltyard eval '{expression}'"));
        let total: f64 = text.split_whitespace().filter_map(|word| word.strip_suffix('%')?.parse::<f64>().ok()).sum();
        assert!(text.lines().count() < 50 && (total - 100.0).abs() < 0.01, "{text}");
    }
}

#[test]
fn a_battle_that_never_ends_is_a_short_result() {
    let text = printed(&tempdir().unwrap(), "tiltyard play duel Warrior Warrior");
    assert!(text.contains("unfinished") && text.lines().count() < 60);
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let folder = folder_with("battle b(name: text) {\nlog note \"{name}\"\nreturn win\n}");
    assert!(printed(&folder, "tiltyard play a.tilt 'a\x07\rb'").contains("a\\u{7}\\rb"));
}

#[test]
fn every_example_in_the_help_works() {
    let folder = tempdir().unwrap();
    let commands =
        "play replay odds eval check matrix sweep best weights tune diff report new castle trainer wild".split(' ');
    for help in ["", "--help"].map(String::from).into_iter().chain(commands.map(|name| format!("{name} --help"))) {
        let text = printed(&folder, &format!("tiltyard {help}"));
        let examples: Vec<&str> = text
            .lines()
            // The studio runs until it is stopped, and has tests of its own.
            .filter(|line| line.starts_with("  tiltyard ") && !line.starts_with("  tiltyard serve"))
            .map(|line| line.trim().split("  ").next().unwrap())
            .collect();
        let folder = tempdir().unwrap();
        assert!(!examples.is_empty());
        crate::copy_examples(folder.path());
        examples.into_iter().for_each(|example| _ = printed(&folder, &format!("printf quit | {example}")));
    }
}

#[test]
fn a_flag_may_stand_between_the_pack_and_the_expression() {
    assert_eq!(printed(&tempdir().unwrap(), "tiltyard eval duel --set Wizard.matk=7 Wizard.matk"), "7\n");
}

#[test]
fn an_expression_may_start_with_a_minus() {
    let folder = tempdir().unwrap();
    assert_eq!(printed(&folder, "tiltyard eval '-7 // 2'"), "-4\n");
    assert_eq!(printed(&folder, "tiltyard eval '-roll(-3, 3)' --dice -2"), "2\n");
}

#[test]
fn every_example_runs_as_its_first_lines_say_and_can_be_played() {
    let examples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let files = fs::read_dir(&examples)
        .unwrap()
        .filter_map(|folder| fs::read_dir(folder.unwrap().path()).ok())
        .flatten()
        .map(|file| file.unwrap().path());
    let mut tried = 0;
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "tilt")) {
        let text = fs::read_to_string(&file).unwrap();
        let lines: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("#   ")).collect();
        let Some(first) = lines.first() else { continue };
        // The full auto-battler is slow to give up on and to simulate, and the API's tests do that.
        let play = first.replace("tiltyard odds", "tiltyard play");
        for line in lines.into_iter().filter(|line| !line.contains("Vanguard")).chain([play.as_str()]) {
            let ran = run(&examples, &format!("printf quit | {line}"));
            assert_eq!((ran.status, ran.messages.as_str()), (0, ""), "{line}");
        }
        tried += 1;
    }
    assert_eq!(tried, 14);
}

#[test]
fn a_seed_gives_the_command_and_the_library_the_same_events() {
    let printed = run(std::path::Path::new("."), "tiltyard play duel Warrior Wizard --seed 7 --json").out;
    let duel = tiltyard::Pack::load("duel").unwrap().function("duel").unwrap();
    let played = duel.play(&["Warrior".into(), "Wizard".into()], &tiltyard::PlayOptions::seeded(7)).unwrap();
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&printed).unwrap()["events"],
        serde_json::json!(played.events)
    );
}

#[test]
fn csv_with_accents_starts_with_the_mark_that_excel_needs() {
    let folder = folder_with("");
    assert!(printed(&folder, "tiltyard eval '\"Zoë\"' --csv").starts_with("\u{feff}value,"));
    assert!(printed(&folder, "tiltyard eval 1d2 --csv").starts_with("value,"));
}

#[test]
fn a_simulated_value_shows_its_interval() {
    let (folder, line) = (folder_with(""), "tiltyard eval '1d6 >= 4' --simulate 100");
    assert!(printed(&folder, line).contains("true  52%  42% to 62%"));
    let interval = &json_of(&folder, line)["values"][1]["interval"];
    assert_eq!([0, 1].map(|end| (1000.0 * interval[end].as_f64().unwrap()).round()), [423.0, 615.0]);
}
