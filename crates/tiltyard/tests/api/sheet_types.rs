//! The types that follow the sheets: `none`, lists by row, ranges on arguments, computed tables, and namesakes.

use serde_json::json;
use tiltyard::{Effort, Pack, PlayOptions, Value};

use crate::{assert_near, exact_odds, odds, pack, value_of, with_effort, with_sheet};

const RULES: &str = "enum Element { fire, ice }
record Status { name: text, turns: int, resists: [float; statuses] = [1; statuses] }
table statuses: Status = [Status(name: \"Poison\", turns: 3), Status(name: \"Deep Sleep\", turns: 2)]
record Skill { name: text, status: Status?, element: Element?, reach: int? in 1..9, then: Status? = Poison }
table skills: Skill from \"s.csv\"
fn turns(skill: Skill) -> int { return skill.status.turns }
fn same(skill: Skill) -> Skill { return skill }
battle strike(skill: Skill) {
  var timers = [0; statuses]
  var last: Status? = none
  for _ in 1..2 {
    if skill.status != none and chance(50%) {
      timers[skill.status] += 1
      last = skill.status
      last.turns -= 1
    }
  }
  return if last != none and timers[last] == 1 and last.turns == 2 { win } else { loss }
}";

fn skills() -> Pack {
    with_sheet(
        RULES,
        "s.csv",
        "name,status,element,reach,then\nBite,poison,Ice,2,none\nPunch,,-,N/A,\nSing,Deep Sleep,none,,",
    )
    .unwrap()
}

fn refusal(pack: &Pack, expression: &str) -> String {
    pack.expression(expression).and_then(|call| call.play(&PlayOptions::seeded(1))).unwrap_err().to_string()
}

#[test]
fn a_blank_cell_is_none() {
    let pack = skills();
    for (expression, wanted) in [
        ("skills.map(s => s.status == none)", json!([false, true, false])),
        ("skills.map(s => s.element)", json!(["ice", null, null])),
        ("skills.map(s => s.then == Poison)", json!([false, true, true])),
        ("[Bite.reach + 1, Bite.status.turns, max(Bite.reach, 5)]", json!([3, 3, 5])),
        ("skills.map(s => match s.element { fire => 1, ice => 2, none => 3 })", json!([2, 3, 3])),
        ("skills.map(s => match s.reach { 1..2 => 1, none => 2, _ => 3 })", json!([1, 2, 2])),
        ("[if 1 > 2 { 4 } else { none }, 2.5, Bite.reach]", json!([null, 2.5, 2.0])),
        ("[Punch.with(status: Poison).status.name, Skill(name: \"New\").then.name]", json!(["Poison", "Poison"])),
    ] {
        assert_eq!(value_of(&pack, expression), wanted, "{expression}");
    }
}

#[test]
fn using_a_none_is_an_error_in_every_engine_and_names_its_line() {
    let pack = skills();
    let call = pack.expression("turns(pick(skills))").unwrap();
    let errors = [
        refusal(&pack, "turns(Punch)"),
        call.distribution(&with_effort(Effort::Exact)).unwrap_err().to_string(),
        call.distribution(&with_effort(Effort::Simulate(100_000))).unwrap_err().to_string(),
        pack.function("turns").unwrap().call(&["Punch".into()]).unwrap_err().to_string(),
        pack.with_settings(&["Bite.reach=turns(Punch)"]).unwrap_err().to_string(),
    ];
    errors.iter().for_each(|error| assert!(error.contains("is `none`") && error.contains("a.tilt:6"), "{error}"));
}

#[test]
fn what_may_be_none_is_solved_simulated_set_and_stored() {
    let pack = skills();
    assert_eq!(["Bite", "Punch", "Sing"].map(|skill| exact_odds(&pack, &[skill]).outcomes.win), [0.5, 0.0, 0.0]);
    assert_near(odds(&pack, &["Bite"], &with_effort(Effort::Simulate(100_000))).outcomes.win, 0.5, 0.01);
    let set = pack
        .with_settings(&["Punch.status=Poison", "Bite.status=none", "Poison.turns=7", "Sing.status.turns=1"])
        .unwrap();
    assert_eq!(value_of(&set, "[Bite.status == none, turns(Punch) == 7, turns(Sing) == 1]"), json!([true, true, true]));
    for (setting, why) in [("Punch.reach=10", "must be in 1..9"), ("Punch.status.turns=1", "is `none`")] {
        assert!(pack.with_settings(&[setting]).unwrap_err().to_string().contains(why), "{setting}");
    }
    crate::assert_replays(&set.battle(None, &["Punch"]).unwrap());
}

#[test]
fn a_host_s_none_goes_there_and_back() {
    let same = skills().function("same").unwrap();
    let bite = same.call(&["Bite".into()]).unwrap();
    assert_eq!(bite.field("then"), Some(&Value::None));
    let as_json: Value = serde_json::from_value(json!(bite)).unwrap();
    assert_eq!(same.call(&[as_json]).unwrap(), bite);
}

#[test]
fn a_list_by_rows_follows_its_table() {
    let pack = skills();
    for (expression, wanted) in [
        ("Poison.resists", json!([1.0, 1.0])),
        ("[0; statuses].indices().map(status => status.turns)", json!([3, 2])),
        ("Poison.with(resists: [5, 6]).resists.index_of(6).name", json!("Deep Sleep")),
        ("Poison.with(resists: [5, 6]).resists[Sing.status.with(turns: 9)]", json!(6.0)),
    ] {
        assert_eq!(value_of(&pack, expression), wanted, "{expression}");
    }
    assert_eq!(
        value_of(&pack.with_settings(&["Poison.resists[Poison]=0"]).unwrap(), "Poison.resists"),
        json!([0.0, 1.0])
    );
    assert!(refusal(&pack, "Poison.resists[Poison.with(name: \"Burn\")]").contains("no row named \"Burn\""));
}

#[test]
fn rows_may_share_a_name_until_it_is_used() {
    let rules = "record Item { name: text, atk: int }
        table items: Item from \"i.csv\"
        fn counts() -> [int; items] { var all = [0; items]\n for item in items { all[item] += item.atk }\n all }
        fn named(name: text) -> int { return items[name].atk }";
    let pack = with_sheet(rules, "i.csv", "name,atk\nSword,3\nSword,4\nBow,2").unwrap();
    assert_eq!(value_of(&pack, "counts() + [Bow.atk, named(\"Bow\")]"), json!([3, 4, 2, 2, 2]));
    assert_eq!(value_of(&pack.with_settings(&["items[1].atk=9"]).unwrap(), "counts()"), json!([3, 9, 2]));
    for unclear in ["Sword", "items[\"Sword\"]", "named(\"Sword\")"] {
        assert!(refusal(&pack, unclear).contains("`items` has 2 rows named \"Sword\""), "{unclear}");
    }
    assert!(pack.with_settings(&["Sword.atk=1"]).unwrap_err().to_string().contains("`items[1]`"));
}

#[test]
fn a_range_binds_an_argument_that_comes_from_outside() {
    let pack = pack(
        "battle b(level: int in 1..30) { return if f(level + 1) > 30 { win } else { loss } }\nfn f(n: int in 1..30) -> int { n }",
    );
    assert_eq!(exact_odds(&pack, &["30"]).outcomes.win, 1.0);
    let errors = [
        pack.battle(None, &["31"]).unwrap_err(),
        pack.battle(None, &["29 + 1d2"]).unwrap().odds(&Default::default()).unwrap_err(),
        pack.expression("f(0)").unwrap_err(),
        pack.function("f").unwrap().call(&[31.into()]).unwrap_err(),
    ];
    errors.iter().for_each(|error| assert!(error.to_string().contains("it must be in 1..30"), "{error}"));
}

#[test]
fn a_table_may_be_worked_out_and_follows_what_it_is_made_of() {
    let pack = pack(
        "fn lineups() -> [[Unit; 2]; ..9] {
          var all: [[Unit; 2]; ..9] = []
          for other in strong { if other != Ogre { all.push([Ogre, other]) } }
          return all
        }
        table pairs: [Unit; 2] = lineups()
        table strong: Unit = units.filter(u => u.hp > least) + [Ogre.with(name: \"Chief\", hp: 99)]
        param least = 10
        record Unit { name: text, hp: int }
        table units: Unit = [Unit(name: \"Imp\", hp: 5), Unit(name: \"Ogre\", hp: 50), Unit(name: \"Orc\", hp: 20)]",
    );
    let partners = "pairs.map(pair => pair[1].hp) + [Chief.hp, [0; strong].len()]";
    assert_eq!(value_of(&pack, partners), json!([20, 99, 99, 3]));
    let set = pack.with_settings(&["least=0", "Orc.hp=21", "Chief.hp=70"]).unwrap();
    assert_eq!(value_of(&set, partners), json!([5, 21, 70, 70, 4]));
    assert!(pack.with_settings(&["Chief.hp=70", "least=0"]).unwrap_err().to_string().contains("has moved"));
}

#[test]
fn a_new_file_never_changes_which_battle_is_meant() {
    let with = |added: &str| {
        Pack::from_files([("rules.tilt", "battle old(n: int) { return win }"), ("added.tilt", added)]).unwrap()
    };
    let other = with("battle new(a: int, b: int) { return loss }");
    assert_eq!(exact_odds(&other, &["1"]).outcomes.win, 1.0);
    assert!(other.battle(None, &[""; 0]).unwrap_err().to_string().contains("the battles are `new` and `old`"));
    let alike = with("battle new(n: int) { return loss }");
    assert!(alike.battle(None, &["1"]).unwrap_err().to_string().contains("could mean the battle `new`, or `old`"));
}

#[test]
fn a_setting_never_lands_on_another_row_of_a_list_that_a_computed_table_indexes() {
    let pack = pack(
        "record Unit { name: text, tier: int }
        table all: Unit = [Unit(name: \"A\", tier: 1), Unit(name: \"B\", tier: 2), Unit(name: \"C\", tier: 3)]
        param low = 2
        table chosen: Unit = all.filter(u => u.tier >= low)
        param weights: [int; chosen] = [1; chosen]",
    );
    assert_eq!(value_of(&pack.with_settings(&["low=1", "weights[B]=9"]).unwrap(), "weights"), json!([1, 9, 1]));
    for settings in [["weights[B]=9", "low=1"], ["weights=[7, 8]", "low=1"], ["weights=[7, 8]", "low=3"]] {
        assert!(pack.with_settings(&settings).unwrap_err().to_string().contains("has moved"), "{settings:?}");
    }
}

#[test]
fn a_search_that_may_meet_a_none_sees_a_hand_in_its_true_order() {
    let pack = pack(
        "record Card { rank: int, bonus: int? }
        battle b() {
          var deck = [Card(rank: 1, bonus: 5), Card(rank: 2), Card(rank: 3, bonus: 5)]
          var hand: [Card; ..3] = []
          for _ in 1..3 { hand.push(deck.take_random()) }
          return if hand.any(card => card.bonus > 2) { win } else { loss }
        }",
    );
    let error = pack.battle(None, &[""; 0]).unwrap().odds(&with_effort(Effort::Exact)).unwrap_err();
    assert!(error.to_string().contains("is `none`"), "{error}");
}
