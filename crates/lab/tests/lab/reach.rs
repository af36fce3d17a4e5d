//! The lab plays all that a change can reach, and says what it left out.

use std::collections::BTreeSet;

use fastrand::Rng;
use tiltyard::{OddsOptions, Pack};
use tiltyard_lab::sweep::{Plan, Sweep};
use tiltyard_lab::{Diff, FindingKind, Lineup, Omission, Stats};

use crate::{assert_exactly, lab, lineup, pack, words};

const TWO_BATTLES: &str = r#"
record Unit { name: text, hp: int }
table heroes: Unit = [Unit(name: "Knight", hp: 10), Unit(name: "Rogue", hp: 12)]
table foes: Unit = [Unit(name: "Orc", hp: 15), Unit(name: "Rat", hp: 5)]
param blessing = 0
battle brawl(hero: Unit, foe: Unit) { return if 1d20 + hero.hp > 10 + foe.hp { win } else { loss } }
battle trial(hero: Unit) { return if 1d20 + blessing > 20 - hero.hp { win } else { loss } }
"#;

fn diff(old: &Pack, settings: &[&str]) -> Diff {
    lab().diff(old, &old.with_settings(settings).unwrap(), &Lineup::default()).unwrap()
}

#[track_caller]
fn assert_moved(diff: &Diff, call: &str, change: f64) {
    let moved =
        diff.matchups.iter().find(|it| it.call() == call).unwrap_or_else(|| panic!("{call} is not in {diff:?}"));
    assert_exactly(&moved.metric.change, change);
}

fn sweeps(pack: &Pack, vary: &str) -> Vec<Sweep> {
    let (lineup, lab) = (Lineup::default(), lab());
    let plans = Plan::all(pack, &lineup, &words(&[vary])).unwrap();
    plans.iter().map(|plan| lab.sweep(plan, &mut |_| Ok(())).unwrap()).collect()
}

/// The stronger wins more often. The last row is `U500`.
fn roster_of_501() -> Pack {
    let rules = "record Unit { name: text, power: int }
        table units: Unit from \"units.csv\"
        battle fight(a: Unit, b: Unit) { return if chance(a.power / (a.power + b.power)) { win } else { loss } }";
    let rows: String = (0..501).map(|row| format!("U{row},{}\n", 100 + row)).collect();
    Pack::from_files([("rules.tilt", rules.to_owned()), ("units.csv", format!("name,power\n{rows}"))]).unwrap()
}

#[test]
fn a_diff_finds_a_row_of_a_second_table() {
    let diff = diff(&pack(TWO_BATTLES), &["Orc.hp=30"]);
    assert_moved(&diff, "brawl(Knight, Orc)", -0.25);
    assert_moved(&diff, "brawl(Rogue, Orc)", -0.35);
    assert!(diff.matchups.iter().all(|moved| moved.arguments.contains(&"Orc".into())));
}

#[test]
fn a_diff_plays_a_second_battle_and_skips_the_first() {
    let diff = diff(&pack(TWO_BATTLES), &["blessing=5"]);
    assert_moved(&diff, "trial(Knight)", 0.25);
    assert_eq!(diff.coverage.played.iter().map(|it| &it.battle[..]).collect::<Vec<_>>(), ["trial(hero)"]);
    let [skipped] = &diff.coverage.left_out[..] else { panic!("{:?}", diff.coverage) };
    assert_eq!((skipped.kind, &skipped.battle[..], skipped.matchups), (Omission::Unreached, "brawl", Some(16)));
}

#[test]
fn a_diff_sees_a_battle_that_only_grows_longer() {
    let rules = pack("param hp = 3\nbattle dummy() {\nfor blow in 1..hp { track rounds += 1 }\nreturn win\n}");
    let diff = diff(&rules, &["hp=7"]);
    assert!(!diff.matchups[0].metric.moved);
    assert_exactly(&diff.matchups[0].length.as_ref().unwrap().change, 4.0);
}

#[test]
fn a_battle_that_cannot_be_played_is_named_only_if_the_change_reaches_it() {
    let rules = pack(&format!(
        "{TWO_BATTLES}battle climb(floor: int) {{ return if 1d20 + blessing > floor {{ win }} else {{ loss }} }}"
    ));
    let kind =
        |setting| diff(&rules, &[setting]).coverage.left_out.iter().find(|it| it.battle == "climb").unwrap().kind;
    assert_eq!([kind("blessing=1"), kind("Rat.hp=1")], [Omission::NeedsArguments, Omission::Unreached]);
}

/// The plain twin plays every matchup of every battle in both versions.
#[test]
fn a_diff_lists_just_the_matchups_that_move() {
    let rules = pack(
        r#"
        param luck = 1
        param toll = 2
        const lore = 3
        record Gear { name: text, edge: int }
        table gear: Gear = [Gear(name: "Axe", edge: 2), Gear(name: "Pin", edge: 1)]
        record Unit { name: text, level: int, held: Gear = Pin, hp: int = 2 * level + toll, flair: int = 0 }
        table heroes: Unit = [Unit(name: "Ann", level: 2, held: Axe), Unit(name: "Bo", level: 3, hp: 5)]
        table foes: Unit = [Unit(name: "Orc", level: 4), Unit(name: "Rat", level: 1, held: Axe, hp: 1)]
        fn beats(edge: int) -> Outcome { return if 1d100 + edge > 50 { win } else { loss } }
        battle brawl(a: Unit, b: Unit) { return beats(2 * a.hp + a.held.edge - b.hp) }
        battle raid(a: Unit) { return beats(a.level * lore - pick(foes).hp) }
        battle forge(it: Gear) { return beats(it.edge * luck + Bo.level) }"#,
    );
    let units = ["Ann", "Bo", "Orc", "Rat"];
    let brawls = units.iter().flat_map(|a| units.map(|b| ("brawl", vec![*a, b])));
    let others = units.map(|a| ("raid", vec![a])).into_iter().chain(["Axe", "Pin"].map(|it| ("forge", vec![it])));
    let matchups: Vec<_> = brawls.chain(others).collect();
    let wins = |pack: &Pack| -> Vec<f64> {
        let odds =
            |(battle, arguments): &(_, Vec<_>)| pack.battle(Some(*battle), arguments)?.odds(&OddsOptions::default());
        matchups.iter().map(|matchup| odds(matchup).unwrap().outcomes.win).collect()
    };
    let cells = units.iter().flat_map(|unit| ["level", "hp", "flair", "held.edge"].map(|it| format!("{unit}.{it}")));
    let dials: Vec<String> = cells.chain(words(&["luck", "toll", "Axe.edge", "Pin.edge", "foes.level"])).collect();
    let (before, mut random) = (wins(&rules), Rng::with_seed(1));
    for dial in &dials {
        let second = random.choice(&dials).filter(|_| random.bool());
        let settings = [dial].into_iter().chain(second).map(|dial| format!("{dial}={}", random.u8(1..9)));
        let new = rules.with_settings(&settings.collect::<Vec<_>>()).unwrap();
        let moved = matchups.iter().zip(before.iter().zip(wins(&new))).filter(|(_, (a, b))| (*a - b).abs() > 1e-9);
        let plain: BTreeSet<_> = moved.map(|((battle, them), _)| format!("{battle}({})", them.join(", "))).collect();
        let diff = lab().diff(&rules, &new, &Lineup::default()).unwrap();
        assert_eq!(diff.matchups.iter().map(|it| it.call()).collect::<BTreeSet<_>>(), plain, "{:?}", new.settings());
        assert_eq!(diff.compared, matchups.len());
    }
}

#[test]
fn a_sweep_plays_the_battles_and_the_seats_that_its_dial_reaches() {
    let rules = pack(TWO_BATTLES);
    for (vary, battle, change) in [("Orc.hp=15,30", "brawl(hero, Orc)", -0.3), ("blessing=0,5", "trial(hero)", 0.25)] {
        let [sweep] = &sweeps(&rules, vary)[..] else { panic!("{vary} reaches one battle") };
        assert_eq!((sweep.battle.as_deref(), sweep.is_idle), (Some(battle), false));
        assert_exactly(&sweep.shown[0][1].change, change);
        assert!(sweep.coverage.left_out.iter().any(|it| it.kind == Omission::Unreached));
    }
    let battles: Vec<_> = sweeps(&rules, "Knight.hp=1,2").into_iter().map(|sweep| sweep.battle.unwrap()).collect();
    assert_eq!(battles, ["brawl(Knight, foe)", "trial(Knight)"]);
}

#[test]
fn a_param_is_weighed_in_the_battle_that_reads_it() {
    let weights = lab().weights(&pack(TWO_BATTLES), &Lineup::default(), &Stats::default()).unwrap();
    assert_eq!((weights.battle.as_deref(), &weights.weights[0].name[..]), (Some("trial(hero)"), "blessing"));
    assert_exactly(weights.weights[0].up.as_ref().unwrap(), 0.05);
}

#[test]
fn a_weighed_card_still_counts_as_that_card() {
    let rules = r#"
        record Card { name: text, damage: int }
        table cards: Card = [Card(name: "Jab", damage: 2), Card(name: "Kick", damage: 5)]
        record Deck { name: text, cards: [Card; 3] }
        table decks: Deck = [Deck(name: "Boxer", cards: [Jab, Jab, Kick])]
        battle bout(deck: Deck) {
          return if 1d100 <= 10 * deck.cards.count(Jab) + deck.cards.map(it => it.damage).sum() { win } else { loss }
        }"#;
    let weights = lab().weights(&pack(rules), &lineup(&["Boxer"], None), &Stats::default()).unwrap().weights;
    let labels: Vec<_> = weights.iter().map(|it| it.label()).collect();
    assert_eq!(labels, ["cards[0].damage (Jab.damage)", "cards[2].damage (Kick.damage)"]);
    assert_exactly(weights[0].up.as_ref().unwrap(), 0.02);
    assert_exactly(weights[0].down.as_ref().unwrap(), -0.02);
}

#[test]
fn the_defaults_of_any_weighed_argument_follow() {
    let rules = pack(
        "record Unit { name: text, level: int, hp: int = 10 * level }
        table units: Unit = [Unit(name: \"Imp\", level: 3)]
        battle test(a: Unit) { return if 1d100 <= a.hp { win } else { loss } }",
    );
    for unit in ["Imp", "Imp.remade(level: 5)", "Unit(name: \"New\", level: 2)"] {
        let weights = lab().weights(&rules, &lineup(&[unit], None), &Stats::default()).unwrap().weights;
        assert_exactly(weights[0].up.as_ref().unwrap(), 0.1);
    }
}

#[test]
fn past_500_rows_a_diff_plays_the_changed_row() {
    let diff = diff(&roster_of_501(), &["U500.power=900"]);
    assert_moved(&diff, "fight(U0, U500)", 0.1 - 1.0 / 7.0);
    assert_eq!((diff.matchups.len(), diff.compared), (500, 501 * 502 / 2));
}

#[test]
fn past_500_rows_check_and_report_take_a_sample_and_say_so() {
    let (roster, words) = (roster_of_501(), "251,001 matchups to play, so this is a sample of 2,500");
    let findings = lab().findings(&roster).unwrap();
    assert!(findings.iter().any(|it| it.kind == FindingKind::NotExamined && it.text.contains(words)), "{findings:?}");
    let report = lab().report(&roster, &Lineup::default()).unwrap();
    assert!(report.left_out[0].text.contains(words), "{:?}", report.left_out);
    let names = report.matrix.unwrap().names;
    assert_eq!((names.len(), &names[0][..], &names[49][..]), (50, "U0", "U500"));
}
