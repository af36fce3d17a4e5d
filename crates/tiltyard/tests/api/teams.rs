//! Teams, decks and dice as data.

use tiltyard::{Dice, Effort, Method, OddsOptions, Pack, PlayOptions, Value};

use crate::language::{assert_gives, played};
use crate::{assert_near, exact_odds, odds, pack, with_effort};

const TEAM: &str = r#"record Unit { name: text, hp: int }
table units: Unit = [Unit(name: "Ant", hp: 2), Unit(name: "Bee", hp: 0), Unit(name: "Cat", hp: 5), Unit(name: "Dog", hp: 2), Unit(name: "Elk", hp: 5)]
"#;

#[test]
fn methods_that_take_a_function() {
    let pack = pack(&format!(
        "{TEAM}fn above(least: int) -> int {{ return units.filter(u => units.any(other => u.hp > other.hp + least)).len() }}"
    ));
    assert_gives(
        &pack,
        r#"units.filter(u => u.hp > 0).map(u => u.name) => ["Ant","Cat","Dog","Elk"]
        [units.any(u => u.hp == 0), units.all(u => u.hp > 0), units.filter(u => false).all(u => false)] => [true,false,true]
        [units.max_by(u => u.hp).name, units.min_by(u => abs(u.hp - 2.1)).name] => ["Cat","Ant"]
        units.sorted_by(u => -u.hp).map(u => u.name) => ["Cat","Elk","Ant","Dog","Bee"]
        [1, 0].any(n => 1 // n == 1) => true
        [units.index_of(Cat), [7, 8, 8].index_of(8), units.count(u => u.hp == 5), above(2)] => [2,1,2,2]
        units.filter(u => u.hp > 2).indices() => [0,1]
        [1, 2] + [] + [2.5].filter(x => true) => [1.0,2.0,2.5]"#,
    );
    assert_eq!(played(&pack, "units.sorted_by(u => u.hp).len()", 1).value, Some(Value::Int(5)), "they take no steps");
}

#[test]
fn changing_lists_in_place() {
    let pack = pack(&format!(
        "{TEAM}fn healed() -> [int; 5] {{
          var team = units
          for var unit in team {{
            if unit.hp == 0 {{ continue }}
            unit.hp += team[0].hp
            if unit.name == \"Dog\" {{ break }}
          }}
          return team.map(u => u.hp)
        }}
        fn row() -> [[int; 2]; 2] {{
          var grid = [[1, 2], [3, 4]]
          var at = 1
          for var cell in grid[at] {{
            at = 0
            cell *= 10
          }}
          return grid
        }}
        fn edited() -> [int; ..12] {{
          var xs: [int; ..12] = [1]
          xs.clear()
          xs += [5, 6, 7]
          xs.insert(1, xs.pop())
          xs.insert(3, 9)
          xs += xs
          return xs
        }}"
    ));
    assert_gives(&pack, "healed() => [4,0,9,6,5]\nrow() => [[1,2],[30,40]]\nedited() => [5,7,6,9,5,7,6,9]");
}

#[test]
fn lists_indexed_by_an_enum() {
    let pack = pack(
        "enum Stat { power, guard, speed }
        fn boosted() -> [int; Stat] {
          var stages = [0; Stat]
          stages[speed] += 2
          for stat in Stat { stages[stat] += 1 }
          for var stage in stages { stage *= 2 }
          return stages
        }
        fn total(xs: [int]) -> int { return xs.sum() }",
    );
    assert_gives(
        &pack,
        "[boosted()[guard], boosted().map(n => n + 1)[speed], total(boosted())] => [2,7,10]\n[boosted().index_of(6), boosted().indices()[0]] => [\"speed\",\"power\"]",
    );
}

#[test]
fn dice_stay_unrolled_where_dice_are_expected() {
    let rules = "record Weapon { name: text, damage: Dice, extra: [Dice; ..2] = [1d4, 2] }
    table weapons: Weapon from \"w.csv\"
    fn sharpened(by: int) -> Dice {
      var damage: Dice = if by > 0 { 1 + dice(by, 8) } else { 3 }
      damage -= 4
      return damage + 1
    }";
    let pack =
        Pack::from_files([("a.tilt", rules), ("w.csv", "name,damage\nSword,2d6+1\nClub,4\nDart,D4 - 1\n")]).unwrap();
    assert_gives(
        &pack,
        "weapons.map(w => w.damage) + Club.extra => [\"2d6+1\",\"4\",\"1d4-1\",\"1d4\",\"2\"]\n[sharpened(2), sharpened(0)] => [\"2d8-2\",\"0\"]\nroll(Club.damage) => 4\nSword.damage == 2d6 + 1 => true",
    );
    let mean = |pack: &Pack| {
        pack.expression("roll(Sword.damage)").unwrap().distribution(&OddsOptions::default()).unwrap().mean.unwrap()
    };
    assert_near(mean(&pack), 8.0, 1e-12);
    assert_near(mean(&pack.with_settings(&["Sword.damage=3d6-2"]).unwrap()), 8.5, 1e-12);
}

#[test]
fn shuffled_is_take_random_until_none_is_left() {
    let pack = pack(
        "fn dealt() -> [int; 3] {\nvar deck = [10, 20, 30]\nreturn [deck.take_random(), deck.take_random(), deck.take_random()]\n}",
    );
    for expression in ["dealt()", "[10, 20, 30].shuffled()"] {
        let script = Dice::Scripted(["1", "1", "0"].map(|answer| answer.parse().unwrap()).into());
        assert_eq!(
            pack.expression(expression).unwrap().play(&PlayOptions::new(script)).unwrap().value.unwrap().to_string(),
            "[20, 30, 10]"
        );
    }
}

const DEAL: &str = "battle deal(bad: int) {
  var deck = [20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]
  var hand: [int; ..5] = []
  for _ in 1..5 { hand.push(deck.take_random()) }
  track risk = 1 // (hand.sum() - bad)
  return if hand.max() == 20 and hand.count(card => card <= 10) == 2 { win } else { loss }
}";

#[test]
fn five_cards_from_twenty_different_ones_are_solved_within_the_usual_budget() {
    let odds = odds(&pack(DEAL), &["0"], &OddsOptions::default());
    assert!(matches!(odds.method, Method::Exact { .. }), "{:?}", odds.method);
    assert_near(odds.outcomes.win, 45.0 * 36.0 / 15504.0, odds.method.error());
}

#[test]
fn an_error_that_only_one_hand_meets_can_be_played() {
    let call = pack(&DEAL.replace("20, 19, 18, 17, 16, ", "")).battle(None, &["15"]).unwrap();
    let error = call.odds(&OddsOptions::default()).unwrap_err();
    assert!(call.play(error.reproduction().unwrap()).unwrap_err().to_string().contains("division by zero"));
}

#[test]
fn a_track_keeps_a_number_for_each_key() {
    let pack = pack(&format!(
        "{TEAM}battle b() {{\nfor _ in 1..2 {{\nlet u = pick([Cat, Ant], [1, 3])\ntrack dealt[u.name] += u.hp\n}}\nreturn win\n}}"
    ));
    for (effort, error) in [(Effort::Usual, 1e-12), (Effort::Simulate(200_000), 0.04)] {
        let mut options = with_effort(effort);
        options.detail = vec!["dealt[Cat]".into()];
        let json = serde_json::to_value(odds(&pack, &[], &options)).unwrap();
        let dealt = &json["tracks"]["dealt"];
        let cat = &dealt["by_key"]["Cat"];
        for (found, expected) in [
            (&dealt["mean"], 5.5),
            (&dealt["by_key"]["Ant"]["mean"], 3.0),
            (&cat["mean"], 2.5),
            (&cat["distribution"]["values"][2]["probability"], 0.0625),
        ] {
            assert_near(found.as_f64().unwrap(), expected, error);
        }
    }
    let script = Dice::Scripted(["0", "1"].map(|answer| answer.parse().unwrap()).into());
    let played = pack.battle(None, &[] as &[&str]).unwrap().play(&PlayOptions::new(script)).unwrap();
    assert_eq!(serde_json::to_string(&played.tracks[0].1).unwrap(), r#"{"Ant":2,"Cat":5}"#);
}

#[test]
fn many_keys() {
    let pack = pack("battle b() {\nfor n in 1..100 { track by_turn[mod(n, 40)] += 1 }\nreturn win\n}");
    for odds in [exact_odds(&pack, &[]), odds(&pack, &[], &with_effort(Effort::Simulate(5000)))] {
        let means: Vec<f64> =
            odds.tracks[0].1.by_key.iter().flatten().map(|(_, key)| key.overall.mean.unwrap()).collect();
        assert_eq!(means, (0..40).map(|key| if (1..=20).contains(&key) { 3.0 } else { 2.0 }).collect::<Vec<_>>());
    }
}
