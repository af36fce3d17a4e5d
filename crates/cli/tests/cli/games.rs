//! The games as programs: forbidden moves, several players at once, and sudden death.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::{TempDir, tempdir};
use tiltyard_games::castle::World;

use crate::commands::{json_of, printed};
use crate::run;

fn world(flags: &str, moves: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    printed(&folder, &format!("tiltyard castle start --seed 1 {flags}"));
    moves.iter().for_each(|words| _ = printed(&folder, &format!("tiltyard castle {words}")));
    folder
}

#[track_caller]
fn assert_forbidden(folder: &TempDir, game: &str, words: &str, refusal: &str) {
    let save = folder.path().join(format!("{game}.save"));
    let (before, ran) = (fs::read(&save).unwrap(), run(folder.path(), &format!("tiltyard {game} {words}")));
    assert!(
        ran.status == 2 && ran.out.is_empty() && ran.messages.starts_with(&format!("error: {refusal}")),
        "{}",
        ran.messages
    );
    assert!(fs::read(&save).unwrap() == before, "{words} changed the save");
}

#[test]
fn a_forbidden_move_is_refused_and_changes_nothing() {
    let folder = world("--computers 0", &["join Ada", "join Bo", "build 3 --as Ada"]);
    for (words, refusal) in [
        ("build --as Ada", "Ada has a castle already"),
        ("build 3 --as Bo", "hill 3 has Ada's castle"),
        ("build 31 --as Bo", "there is no hill 31"),
        ("build --bricks 4 --as Bo", "a castle needs at least 5 bricks"),
        ("build --bricks 6 --pay emon --as Bo", "there is too little money"),
        ("build --bricks 9000000000000000000 --as Bo", "that amount cannot be paid"),
        ("capture Vivorin --pay emon --as Bo", "there is too little money"),
        ("capture Puddelune --as Bo", "Puddelune cannot be captured"),
        ("attack 3 --as Ada", "you cannot attack your own castle"),
        ("attack 4 --as Bo", "there is no castle on hill 4"),
        ("attack 3 --team 4,5,1 --as Bo", "Emberkit #1 belongs to Ada"),
        ("attack 3 --team 4,5,4 --as Bo", "Emberkit #4 is in the team twice"),
        ("attack 3 --team 4,5,6 --support 6 --as Bo", "Pudde #6 is in the team twice"),
        ("attack 3 --team 4,5 --as Bo", "a team has 3 battlers"),
        ("trade 1 --price 1emon --as Bo", "Emberkit #1 belongs to Ada"),
        ("trade 4 --for 1 --as Bo", "Emberkit #1 is on guard"),
        ("take-down --as Bo", "Bo has no castle"),
        ("attack 3", "several people play this world"),
        ("join ada", "there is a trainer named Ada already"),
        ("start", "cannot start a game"),
    ] {
        assert_forbidden(&folder, "castle", words, refusal);
    }

    printed(&folder, "tiltyard trainer start --now 0");
    printed(&folder, "tiltyard trainer fight --stamina 200 --now 0");
    assert_forbidden(&folder, "trainer", "fight --now 11999", "there is too little stamina");
    assert_forbidden(&folder, "trainer", "buy --now 0", "there is too little money");
    assert_eq!(json_of(&folder, "tiltyard trainer fight --now 12000")["battle"], 2);
}

#[test]
fn a_thirty_first_castle_has_no_hill() {
    let folder = world("--computers 0", &[]);
    let built = World::open(&folder.path().join("castle.save")).unwrap().act(|realm| {
        (1..=30).try_for_each(|number| {
            let trainer = realm.join(&format!("T{number}"))?;
            realm.build(&trainer, None, &realm.usual_team(&trainer)?, 5, "ether".parse().unwrap()).map(drop)
        })
    });
    built.unwrap();
    printed(&folder, "tiltyard castle join Late");
    assert_forbidden(&folder, "castle", "build --as Late", "all 30 hills are taken");
}

#[test]
fn eight_programs_attack_one_castle_at_once() {
    // With no EXP the guards never outgrow their attackers, so the castle is sure to fall.
    let folder = world("--computers 0 --set first_ether=1 --set win_exp=0", &["join Owner", "build 1 --bricks 12"]);
    (0..8).for_each(|number| _ = printed(&folder, &format!("tiltyard castle join P{number}")));
    // They go on until it falls, so they also race for its last brick.
    let besiege = |number: usize| {
        let tries =
            std::iter::repeat_with(|| run(folder.path(), &format!("tiltyard castle attack 1 --as P{number} --json")));
        let attacks = tries.take_while(|ran| !ran.messages.contains("there is no castle on hill 1"));
        attacks
            .map(|ran| serde_json::from_str::<Value>(&ran.out).unwrap_or_else(|_| panic!("{}", ran.messages)))
            .collect::<Vec<_>>()
    };
    let attacks: Vec<Vec<Value>> = std::thread::scope(|scope| {
        let players: Vec<_> = (0..8).map(|number| scope.spawn(move || besiege(number))).collect();
        players.into_iter().map(|player| player.join().unwrap()).collect()
    });

    let all = || attacks.iter().flatten();
    let (count, won) = (all().count(), all().filter(|attack| attack["won"] == true).count());
    assert_eq!(
        all().map(|attack| attack["battle"].as_u64().unwrap()).collect::<BTreeSet<_>>(),
        (1..=count as u64).collect()
    );
    assert_eq!(
        (won, all().filter(|attack| attack["standing"] == false).count()),
        (12 + ((count - won) / 8).min(12), 1)
    );
    let emon = |name: &str| {
        json_of(&folder, &format!("tiltyard castle --as {name}"))["purse"][1]["amount"].as_f64().unwrap() as usize
    };
    for (number, own) in attacks.iter().enumerate() {
        assert_eq!(emon(&format!("P{number}")), 15 + own.iter().filter(|attack| attack["won"] == true).count());
    }
    assert_eq!(emon("Owner"), 15 + (count - won).min(12));
    assert_eq!(json_of(&folder, "tiltyard castle ledger --all")["balanced"], true);
}

/// A program is killed when it writes past its limit on a file's size. So each limit kills it at a later write: first to
/// the journal, and then to the save.
#[cfg(target_os = "linux")]
#[test]
fn a_program_killed_at_any_write_leaves_a_save_that_opens_and_balances() {
    let folder = world("--computers 4 --set first_ether=100", &[]);
    let (save, mut half_written) = (folder.path().join("castle.save"), 0);
    for blocks in (0..).step_by(3) {
        let before = fs::read(&save).unwrap();
        let script = format!("ulimit -c 0 && ulimit -f {blocks} && exec env --default-signal=XFSZ \"$0\" castle wait");
        let mut shell = Command::new("sh");
        let end = shell.args(["-c", &script, env!("CARGO_BIN_EXE_tiltyard")]).current_dir(&folder).output().unwrap();
        if end.status.success() {
            break;
        }
        assert_eq!(end.status.code(), None, "it is killed, and does not end by itself: {end:?}");
        half_written += usize::from(fs::read(&save).unwrap() != before);

        let whole = World::open(&save).unwrap().look(|realm| {
            let (ledger, ranking, day) = (realm.ledger(None, 0)?, realm.ranking()?, realm.day()?);
            let total = |part: fn(&tiltyard_games::castle::Rank) -> i64| ranking.iter().map(part).sum::<i64>();
            let counts = [total(|rank| rank.attacks), total(|rank| rank.defences)];
            let has_half_a_day = realm.matches(None, 0, 1)?.iter().any(|last| last.day >= day);
            Ok(ledger.balanced && counts == [realm.last_battle()?; 2] && !has_half_a_day)
        });
        assert!(whole.unwrap() && fs::read(&save).unwrap() == before, "after a kill at {blocks} blocks");
    }
    assert!(half_written > 0, "no kill landed inside the commit");
}

#[test]
fn a_stored_battle_becomes_a_replay_that_stands_alone() {
    let folder =
        world("--computers 0 --set rules=contract", &["join Ada", "build 1", "join \"Bo 'the' \\\"Bold\\\"\""]);
    let attack = json_of(&folder, "tiltyard castle attack 1 --as \"Bo 'the' \\\"Bold\\\"\"");
    assert_eq!(json_of(&folder, "tiltyard castle replay 1 --record one.json")["played"], attack["played"]);
    fs::remove_file(folder.path().join("castle.save")).unwrap();
    assert_eq!(json_of(&folder, "tiltyard replay one.json")["verified"], true);
}

#[test]
fn the_claims_of_each_game_hold_in_each_reading() {
    let folder = tempdir().unwrap();
    for pack in ["etheremon", "etheremon --set rules=contract", "bunicorn", "bunicorn --set rules=game", "wild"] {
        let claims = json_of(&folder, &format!("tiltyard check {pack} --strict"))["claims"].clone();
        assert!(claims.as_array().unwrap().len() >= 10, "{pack}");
    }
}

#[test]
fn a_season_is_written_as_csv_and_drawn() {
    let folder = tempdir().unwrap();
    for game in ["castle", "trainer"] {
        let csv = printed(&folder, &format!("tiltyard {game} simulate --players 3 --days 2 --csv --plot season.svg"));
        assert!(csv.starts_with("day,") && csv.lines().count() == 3, "{csv}");
        let picture = fs::read_to_string(folder.path().join("season.svg")).unwrap();
        assert!(roxmltree::Document::parse(&picture).is_ok() && !picture.contains("NaN"));
    }
}

#[test]
fn a_wild_run_follows_its_seed_and_its_inputs() {
    let folder = tempdir().unwrap();
    let line = |flags: &str| format!("tiltyard wild run --days 0.2 --set scale=0.2 {flags}");
    let [one, again, other] =
        ["--seed 1", "--seed 1", "--seed 2"].map(|flags| printed(&folder, &line(&format!("{flags} --json"))));
    assert!(one == again && one != other);

    let inputs = |text: &str| fs::write(folder.path().join("keys.jsonl"), text).unwrap();
    let start = json_of(&folder, &line("--player wolf"))["player"]["at"].clone();
    inputs("\u{feff}{\"second\": 1, \"move\": [0, 5]}\r\n\r\n{\"second\": 11}\r\n");
    let player = json_of(&folder, &line("--player wolf --inputs keys.jsonl"))["player"].clone();
    let moved = player["at"][1].as_f64().unwrap() - start[1].as_f64().unwrap();
    assert!((moved - 10.0 * player["body"]["walk"].as_f64().unwrap()).abs() < 1e-6 && player["at"][0] == start[0]);
    for (text, words) in
        [("{\"second\": 1, \"atack\": true}", "did you mean `attack`?"), ("{\"second\": 2}\n{\"second\": 1}", "line 2")]
    {
        inputs(text);
        assert!(run(folder.path(), &line("--player wolf --inputs keys.jsonl")).messages.contains(words));
    }

    assert!(printed(&folder, &line("--seeds 2 --csv --plot wild.svg")).starts_with("measure,of,at,value\n"));
    let picture = fs::read_to_string(folder.path().join("wild.svg")).unwrap();
    assert!(roxmltree::Document::parse(&picture).is_ok() && !picture.contains("NaN"));
}

#[test]
fn a_game_shows_its_pack_s_warnings_when_it_starts() {
    let folder = tempfile::tempdir().unwrap();
    crate::run(folder.path(), "tiltyard new mine --from etheremon");
    std::fs::write(folder.path().join("mine/more.tilt"), "const two = 2\nconst four = 4 // two\n").unwrap();
    let ran = crate::run(folder.path(), "tiltyard castle start --pack mine --seed 1");
    assert!(ran.status == 0 && ran.messages.contains("this `//` divides"), "{}", ran.messages);
}
