//! The matrix, and what is read from it: rankings, findings, weights and diffs.

use tiltyard::OddsOptions;
use tiltyard_lab::{FindingKind, Lineup, Stats, Verdict};

use crate::{assert_exactly, assert_refused, duel, lab, lineup, pack, words};

/// The first seat wins by the difference in power, plus the hand's advantage and `head_start`.
const HANDS: &str = r#"
param head_start = 0.0
record Hand { name: text, shape: int, power: float = 0, luck: int = 3, reach: float = 2 * power }
table hands: Hand = [
  Hand(name: "Rock", shape: 0), Hand(name: "Paper", shape: 1), Hand(name: "Scissors", shape: 2),
  Hand(name: "Pebble", shape: 0, power: -0.05),
]
battle throw(a: Hand, b: Hand, stake: float) {
  let ahead = [0, 1, -1][mod(a.shape - b.shape, 3)]
  return if chance(0.5 + stake * ahead + a.reach - b.reach + head_start) { win } else { loss }
}
"#;

#[test]
fn every_cell_is_what_odds_gives() {
    let matrix = lab().matrix(&duel(), &Lineup::default(), false).unwrap();
    assert_eq!(matrix.names.len(), 6);
    for (row, a) in matrix.names.iter().enumerate() {
        for (column, b) in matrix.columns.iter().enumerate() {
            let odds = duel().battle(None, &[a, b]).unwrap().odds(&OddsOptions::default()).unwrap().outcomes;
            assert_exactly(&matrix.chances(row, column).win, odds.win);
            assert_exactly(&matrix.chances(row, column).stalemate, odds.stalemate);
        }
    }
}

#[test]
fn a_weaker_twin_is_dominated_and_never_picked() {
    let matrix = lab().matrix(&pack(HANDS), &lineup(&["0.3"], None), false).unwrap();
    let ranking = matrix.ranking();
    let dominated: Vec<_> = ranking.iter().filter_map(|it| Some((&it.name[..], it.dominated_by.as_deref()?))).collect();
    assert_eq!(dominated, [("Pebble", "Rock")]);
    // Paper has 80% against Rock, 20% against Scissors and 90% against Pebble.
    assert_eq!(ranking[0].name, "Paper");
    assert_exactly(&ranking[0].win, 1.9 / 3.0);
    let picks = matrix.equilibrium().unwrap().rows;
    assert!(picks.len() == 3 && picks.iter().all(|(name, share)| name != "Pebble" && (share - 1.0 / 3.0).abs() < 1e-6));
}

#[test]
fn both_seats_take_out_a_head_start() {
    let hands = pack(HANDS).with_settings(&["head_start=5%"]).unwrap();
    let some =
        Lineup { rows: words(&["Paper"]), columns: words(&["Rock, Rock.with(shape: 2)"]), ..lineup(&["0.3"], None) };
    for (has_both_seats, wins) in [(false, [0.85, 0.25]), (true, [0.8, 0.2])] {
        let matrix = lab().matrix(&hands, &some, has_both_seats).unwrap();
        (0..2).for_each(|column| assert_exactly(&matrix.chances(0, column).win, wins[column]));
    }
    assert_exactly(&lab().matrix(&hands, &lineup(&["0.3"], None), true).unwrap().chances(1, 0).win, 0.8);
}

#[test]
fn any_argument_can_be_a_seat() {
    let stakes = Lineup { columns: words(&["0.1,0.4"]), ..lineup(&["Paper", "Rock", "_"], Some("loss + stake")) };
    let matrix = lab().matrix(&pack(HANDS), &stakes, false).unwrap();
    assert_eq!((matrix.names.len(), matrix.columns.len()), (1, 2));
    matrix.cells.iter().for_each(|cell| assert_exactly(&cell.figure, 0.5));
    assert_refused(lab().matrix(&pack(HANDS), &Lineup::default(), false), "`throw` takes 3 arguments");
}

#[test]
fn only_rivals_are_ranked() {
    let rules = pack(
        r#"
        record Hero { name: text, power: int }
        record Lair { name: text, danger: int }
        table heroes: Hero = [Hero(name: "Ann", power: 10), Hero(name: "Bo", power: 30), Hero(name: "Cy", power: 20)]
        table lairs: Lair = [Lair(name: "Den", danger: 5), Lair(name: "Keep", danger: 20)]
        fn beats(edge: int) -> Outcome { return if 1d100 <= 40 + edge { win } else { loss } }
        battle delve(hero: Hero, lair: Lair, level: int) { return beats(hero.power - lair.danger + level) }
        battle pair(a: Hero, b: Hero) { return beats(a.power + b.power) }
        battle duel(a: Hero, b: Hero) { return beats(a.power - b.power) }"#,
    );
    let seen = |battle: &str, arguments: &[&str], columns: &[&str]| {
        let lineup = Lineup { battle: Some(battle.into()), columns: words(columns), ..lineup(arguments, None) };
        let matrix = lab().matrix(&rules, &lineup, false).unwrap();
        (matrix.side.clone(), matrix.ranking().first().map(|it| it.name.clone()), matrix.equilibrium().is_some())
    };
    assert_eq!(seen("delve", &["Ann", "_", "_"], &["1,5"]), ("Ann".into(), None, false));
    assert_eq!(seen("delve", &["_", "Den", "_"], &["1,5"]), ("the row".into(), None, false));
    assert_eq!(seen("delve", &["1"], &[]), ("the row".into(), Some("Bo".into()), false));
    assert_eq!(seen("pair", &[], &[]), ("the row".into(), None, false));
    assert_eq!(seen("duel", &[], &[]), ("the row".into(), Some("Bo".into()), true));
}

#[test]
fn the_roster_is_looked_over_unasked() {
    let rules = r#"
        record Unit { name: text, hp: int in 1..99, hit: int in 0..99, charm: int = 4, crit: float = 10% }
        table units: Unit = [Unit(name: "Knight", hp: 5, hit: 2), Unit(name: "Thief", hp: 4, hit: 3), Unit(name: "Monk", hp: 9, hit: 0)]
        battle fight(var a: Unit, var b: Unit) {
          loop {
            if chance(0.5 + a.crit / 100) { b.hp -= a.hit }
            if b.hp <= 0 { return win }
            if chance(0.5 + b.crit / 100) { a.hp -= b.hit }
            if a.hp <= 0 { return loss }
          }
        }"#;
    let findings = lab().findings(&pack(rules)).unwrap();
    let kinds = [FindingKind::NeverEnds, FindingKind::NeverWins, FindingKind::IdleStat, FindingKind::FirstMove];
    assert_eq!(findings.iter().map(|finding| finding.kind).collect::<Vec<_>>(), kinds);
    let words = ["1 matchup never ends: Monk against Monk.", "Monk can never win", "raising `charm` changes", "by +"];
    findings.iter().zip(words).for_each(|(finding, words)| assert!(finding.text.contains(words), "{}", finding.text));

    let broken = lab().findings(&pack(&rules.replace("b.hp -= a.hit", "b.hp -= 6 // a.hit"))).unwrap();
    assert!(broken[0].kind == FindingKind::Error && broken[0].text.contains("Monk against Knight"), "{broken:?}");
    assert_eq!(lab().findings(&duel().with_settings(&["Warrior.atk=30"]).unwrap()).unwrap().len(), 0);
}

#[test]
fn a_stat_is_weighed_for_one_side_and_its_defaults_follow() {
    let stats = Stats { names: words(&["power,luck", "head_start"]), steps: words(&["power=2%"]) };
    let weights = lab().weights(&pack(HANDS), &lineup(&["Rock", "Rock", "0.3"], None), &stats).unwrap().weights;
    for (weight, change) in weights.iter().zip([0.04, 0.0, 0.01]) {
        assert_exactly(weight.up.as_ref().unwrap(), change);
        assert_exactly(weight.down.as_ref().unwrap(), -change);
    }
}

#[test]
fn a_weighed_row_is_still_that_row_to_the_rules() {
    let rules = "record Item { name: text, weight: int in 0..12, sizes: [int; 2] = [1, 1] }
        table items: Item = [Item(name: \"Sword\", weight: 1), Item(name: \"Stick\", weight: 9)]
        battle drop(wanted: Item) { return if pick(items, items.map(it => it.weight * it.sizes[1])) == wanted { win } else { loss } }";
    let weights = lab().weights(&pack(rules), &lineup(&["Sword"], None), &Stats::default()).unwrap().weights;
    assert_eq!(weights.iter().map(|it| &it.name[..]).collect::<Vec<_>>(), ["weight", "sizes[0]", "sizes[1]"]);
    [0, 2].into_iter().for_each(|at| assert_exactly(weights[at].up.as_ref().unwrap(), 2.0 / 11.0 - 0.1));
    assert!(weights[0].tenth.is_none(), "one more is not a tenth of 1");
    let stepped =
        lab().weights(&pack(rules), &lineup(&["Sword"], Some("wanted.weight // 11")), &Stats::default()).unwrap();
    assert_eq!(
        stepped.weights[0].next.as_ref().unwrap().rise.to_string(),
        "10",
        "the last steps of a range are tried too"
    );
}

#[test]
fn a_diff_looks_inside_records_that_have_names() {
    let version =
        |hp: u8| pack(&format!("record U {{ name: text, hp: int }}\nparam team = [U(name: \"A\", hp: {hp})]"));
    let diff = lab().diff(&version(5), &version(9), &Lineup::default()).unwrap();
    assert_eq!(diff.numbers[0].to.as_ref().unwrap().to_string(), "[U(name: \"A\", hp: 9)]");
}

#[test]
fn a_flat_stat_names_its_next_change() {
    let weights = lab().weights(&duel(), &lineup(&["Archer", "Rogue"], None), &Stats::default()).unwrap().weights;
    // The Rogue hits for 26 and has 60 HP and 4 defence; the Archer has 85 HP and 36 attack.
    let rises: Vec<_> = weights.iter().map(|weight| weight.next.as_ref().map(|next| next.rise.to_string())).collect();
    assert_eq!(rises[..2], [Some("20".into()), Some("28".into())]);
    assert!(weights[3].name == "matk" && weights[3].down.is_none(), "a stat cannot leave its range");
}

#[test]
fn a_diff_names_what_changed_and_what_followed() {
    let claim = "claim \"paper wraps rock\" { expect odds(throw(Paper, Rock, 0.3)).win > 75% }";
    let old = format!("{HANDS}fn spare() {{ }}\n{claim}");
    let new = old.replace("shape: 0), Hand(name: \"Paper\"", "shape: 0, power: 0.03), Hand(name: \"Paper\"");
    let new =
        new.replace("fn spare() { }", "fn other() { }").replace("  let ahead =", "  # Who is ahead?\n  let ahead   =");
    let diff = lab().diff(&pack(&old), &pack(&new), &lineup(&["0.3"], None)).unwrap();
    assert_eq!(diff.numbers.iter().map(|it| &it.name[..]).collect::<Vec<_>>(), ["Rock.power", "Rock.reach"]);
    assert_eq!(
        diff.rules.iter().map(|it| (&it.name[..], it.to.is_some())).collect::<Vec<_>>(),
        [("other", true), ("spare", false)]
    );
    assert_eq!((diff.claims[0].from, diff.claims[0].to), (Some(Verdict::Holds), Some(Verdict::Fails)));
    assert_eq!((diff.compared, diff.matchups.len()), (10, 3));
    diff.matchups.iter().for_each(|moved| assert_exactly(&moved.metric.change, 0.06));
}

#[test]
fn rows_with_no_names_and_the_values_of_a_range_fill_seats() {
    let rules = pack(
        "record Unit { name: text, hp: int }
        record Ground { slope: int }
        table units: Unit = [Unit(name: \"Imp\", hp: 1), Unit(name: \"Ogre\", hp: 5), Unit(name: \"Ogre\", hp: 7)]
        table pairs: [Unit; 2] = units.map(unit => [Imp, unit])
        table grounds: Ground = [Ground(slope: 0), Ground(slope: 2)]
        battle climb(team: [Unit], ground: Ground) { return if chance((team[1].hp + ground.slope) / 10) { win } else { loss } }
        battle grow(unit: Unit, level: int in 1..3) { return if chance((unit.hp + level) / 10) { win } else { loss } }",
    );
    let matrix = lab().matrix(&rules, &Lineup::default(), false).unwrap();
    assert_eq!(matrix.names, ["[Imp, Imp]", "[Imp, Ogre]", "[Imp, Ogre] (2)"]);
    assert_eq!(matrix.columns, ["grounds[0]", "grounds[1]"]);
    assert_exactly(&matrix.chances(2, 1).win, 0.9);
    let levels = Lineup { battle: Some("grow".into()), ..lineup(&["_", "_"], None) };
    let matrix = lab().matrix(&rules, &levels, false).unwrap();
    assert_eq!(matrix.columns, ["1", "2", "3"]);
    assert_exactly(&matrix.chances(1, 2).win, 0.8);
}

#[test]
fn a_computed_table_fills_a_seat_with_its_own_rows_and_a_sweep_may_not_change_which() {
    let rules = pack(
        "record Unit { name: text, hp: int }
        param least = 0
        table units: Unit = [Unit(name: \"Imp\", hp: 10), Unit(name: \"Orc\", hp: 20)]
        table elites: Unit = units.filter(u => u.hp > least).map(u => u.with(hp: 2 * u.hp))
        battle b(unit: Unit) { return if chance(unit.hp / 100) { win } else { loss } }",
    );
    let elites = Lineup { rows: words(&["elites"]), ..Lineup::default() };
    let matrix = lab().matrix(&rules, &elites, false).unwrap();
    matrix.cells.iter().zip([0.2, 0.4]).for_each(|(cell, known)| assert_exactly(&cell.figure, known));
    let plans = tiltyard_lab::sweep::Plan::all(&rules, &elites, &words(&["least=0,15"])).unwrap();
    assert_refused(lab().sweep(&plans[0], &mut |_| Ok(())), "changes which rows `elites` has");
}
