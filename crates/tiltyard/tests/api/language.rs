//! What Tilt's expressions and statements mean, with answers worked out from its description.

use tiltyard::{Dice, Outcome, Pack, PlayOptions, Played};

use crate::pack;

pub fn played(pack: &Pack, expression: &str, max_steps: u64) -> Played {
    let mut options = PlayOptions::new(Dice::Scripted(Vec::new()));
    options.max_steps = max_steps;
    pack.expression(expression).and_then(|call| call.play(&options)).unwrap_or_else(|error| panic!("{error}"))
}

/// Each line is `expression => its JSON`.
#[track_caller]
pub fn assert_gives(pack: &Pack, cases: &str) {
    for (expression, expected) in
        cases.lines().filter(|line| !line.trim().is_empty()).map(|line| line.rsplit_once(" => ").unwrap())
    {
        assert_eq!(serde_json::to_string(&played(pack, expression, 1000).value).unwrap(), expected, "{expression}");
    }
}

#[test]
fn arithmetic() {
    assert_gives(
        &pack(""),
        "1 + 2 * 3 - -4 => 11
        1_000 / 8 => 125.0
        [7 // 2, -7 // 2, 7 // -2, 7.5 // 2, 0.3 // 0.1] => [3,-4,-4,3,3]
        [mod(7, 3), mod(-7, 3), mod(7, -3), mod(-9223372036854775807 - 1, -1)] => [1,2,-2,0]
        [mod(-0.5, 2), mod(1.0, 0.1), mod(-0.3, 0.1), mod(1e-20, 1)] => [1.5,0.0,0.0,1e-20]
        [pow(2, 62), pow(0, 0), pow(-1, 9999999999)] => [4611686018427387904,1,-1]
        pow(2, 0.5) == sqrt(2) and exp(0) == 1 and ln(1) == 0 => true
        5.2% == 0.052 => true
        [floor(100 * 115%), ceil(0.1 * 3 * 10), trunc(-2.7), floor(-2.1), floor(0.999999)] => [115,3,-2,-3,0]
        [round(2.5), round(-2.5), round(2.4), round(1.005 * 100)] => [3,-3,2,101]
        [min(3, 1, 2), max(3, 1, 2), abs(-4), clamp(9, 0, 5), clamp(-9, 0, 5)] => [1,3,4,5,0]
        max(1, 0.5) => 1.0
        not 1 > 2 and 2 >= 2 or false => true
        [6 in 1..6, 6 in 1..<6, 0 in 1..0, 0.5 in 0..1, 2 in [1, 2], 3 not in [1, 2]] => [true,false,false,true,true,true]
        false and 1 // 0 == 0 => false
        if true { 1 } else { 1 // 0 } => 1",
    );
}

#[test]
fn lists() {
    let pack = pack(
        "const size = 2 + 1
        fn grown() -> [int; ..4] {
          var xs: [int; ..4] = [5]
          xs.push(7)
          xs.push(9)
          xs.push(xs.remove(0))
          return xs
        }
        fn dealt() -> int {
          var deck = [1, 2, 3]
          return deck.remove(2) + deck.len()
        }
        fn last(xs: [float]) -> float { return xs[xs.len() - 1] }
        fn over_a_copy() -> [int; 3] {
          var xs = [1, 2, 3]
          for x in xs { xs[2] += x }
          return xs
        }",
    );
    assert_gives(
        &pack,
        "[0; size] => [0,0,0]
        grown() => [7,9,5]
        [grown().len(), grown().sum(), grown().min(), grown().max(), grown().count(9)] => [3,21,5,9,1]
        grown().sorted().reversed() => [9,7,5]
        [9, 3, 7, 1, 8, 2, 6, 4, 5, 0].sorted() => [0,1,2,3,4,5,6,7,8,9]
        grown() == [7, 9, 5] => true
        dealt() => 5
        last([1, 2]) + last(grown()) => 7.0
        over_a_copy() => [1,2,9]",
    );
}

#[test]
fn records_enums_and_names() {
    let pack = pack(
        r#"enum Element { fire, water
          draw }
        enum Spell { fire, ice }
        record Unit { name: text, hp: int in 1..9, max_hp: int = hp * 2, match: Element = fire }
        table units: Unit = [Unit(name: "Imp", hp: 2), Unit(name: "Dark Knight", hp: 50, match: water)]
        param exp = 3
        fn round(x: int) -> int { return x + 100 }
        fn beats(e: Element) -> int {
          return match e { fire | draw => 1, water => 2 }
        }
        fn names() -> int {
          var log = 1
          var track = 2
          let table = 3
          log += track * table
          for e in Element { log += beats(e) }
          return log
        }
        fn tie() -> Outcome { return draw }"#,
    );
    assert_gives(
        &pack,
        r#"Imp => {"name":"Imp","hp":2,"max_hp":4,"match":"fire"}
        Imp.remade(hp: 3).max_hp => 6
        units["Dark Knight"].hp => 50
        units[[Imp, units[1]][0].name] == Unit(name: "Imp", hp: 2) => true
        [fire == Imp.match, ice == Spell.fire, water in [draw, water]] => [true,false,true]
        round(exp) => 103
        names() => 11
        tie() == Outcome.draw => true
        match 2 + exp { 1..3 => "low", 4 | 5 => "mid", _ => "high" } => "mid""#,
    );
}

#[test]
fn order_of_evaluation_and_var_arguments() {
    let pack = pack(
        "fn bump(var x: int) -> int {
          x += 10
          return 1
        }
        fn reads_first() -> [int; 3] {
          var x = 5
          x -= bump(x)
          let y = x + bump(x) + x
          return [x, y, bump(x)]
        }
        fn take(seen: int, var changed: int) -> int {
          changed = 0
          return seen
        }
        fn copies() -> [int; 3] {
          var xs = [4, 5]
          return [take(xs[1], xs[1]), xs[0], xs[1]]
        }
        battle spend(var hp: int) {
          hp -= 1
          return if hp == 2 { win } else { loss }
        }",
    );
    assert_gives(&pack, "reads_first() => [14,19,1]\ncopies() => [5,4,0]\nspend(3) => \"win\"");
}

#[test]
fn where_a_line_ends_a_statement() {
    let pack = pack(
        "\u{feff}fn f() -> int {\r\n\tlet a = 1 +\r\n 2 # three\r\n let b = max(a,\n 7\n)\n let c = [1, 2]\n .reversed()\n  .sum()
        if a > b and\n true { return 0 }\n\n else { return a + b + c }\n}",
    );
    assert_gives(&pack, "f() => 13");
    assert_gives(&crate::pack("# Lone returns.\rconst a = 1\rconst b = a + 1\r"), "b => 2");
}

#[test]
fn steps_are_loop_iterations_and_calls_but_not_those_in_a_log() {
    let pack = pack(
        "fn one() -> int { return 1 }\nfn run() -> int {\n for _ in 1..3 { log note \"{one()}\" }\n return one()\n}",
    );
    assert_eq!(played(&pack, "run()", 5).outcome, None);
    assert_eq!(played(&pack, "run()", 4).outcome, Some(Outcome::Unfinished));
}

#[test]
fn an_event_has_its_kind_its_text_and_its_values() {
    let pack = pack(
        r#"record Unit { name: text, hp: int }
        fn run(unit: Unit) -> int {
          track rounds += 1
          log hit "{unit} {{takes}} { unit.hp * 0.1 } \"{if unit.hp > 1 { "hard" } else { "soft" }}\""
          return 0
        }"#,
    );
    let event = &played(&pack, "run(Unit(name: \"Imp\", hp: 3))", 9).events[0];
    assert_eq!((event.kind.as_str(), event.text.as_str(), event.round), ("hit", "Imp {takes} 0.3 \"hard\"", Some(1)));
    assert_eq!(serde_json::to_value(event).unwrap()["values"]["unit.hp * 0.1"], 3.0 * 0.1);
}

fn monsters() -> Pack {
    let rules = r#"enum Element { fire, deep_water }
        record Move { name: text, power: int }
        record Monster {
          name: text
          hp: int in 1..cap
          max_hp: int = hp + bonus
          crit: float = 0
          flies: bool = false
          types: [Element; ..2]
          move: Move
          kin: [text; ..2] in monsters
        }
        param cap = 100
        param bonus = 1
        const doubled = bonus * 2
        table monsters: Monster from "monsters.csv"
        chart effect[Element, Element]: float from "effect.tsv"
        table moves: Move = [Move(name: "Big Bite", power: bonus + 4)]"#;
    let sheet = "\u{feff}Name,HP,Max HP,crit,flies,types,move,kin\r\n Imp ,5,,12.5%,yes,\"fire, Deep Water\",Big Bite,\"Old, Imp\"\r\n,,,,,,,\r\nOld,9.0,20,-1,,,big bite\r\n";
    Pack::from_files([
        ("a.tilt", rules),
        ("monsters.csv", sheet),
        ("effect.tsv", "\tdeep_water\tfire\nfire\t50%\t1\ndeep_water\t1\t2"),
    ])
    .unwrap()
}

#[test]
fn tables_and_charts_come_from_sheets() {
    assert_gives(
        &monsters(),
        r#"Imp => {"name":"Imp","hp":5,"max_hp":6,"crit":0.125,"flies":true,"types":["fire","deep_water"],"move":{"name":"Big Bite","power":5},"kin":["Old","Imp"]}
        [Old.hp, Old.max_hp, Old.types.len(), monsters[Imp.kin[0]].hp] => [9,20,0,9]
        [effect[fire, deep_water], effect[deep_water, fire]] => [0.5,2.0]"#,
    );
}

#[test]
fn what_is_derived_follows_a_setting() {
    let settings = [
        "Imp.hp=150",
        "cap=200",
        "bonus = 10",
        "effect[fire, fire]=25%",
        "Big Bite.power=Old.hp",
        "monsters[\"Old\"].flies=true",
        "Imp.types[0]=deep_water",
    ];
    let pack = monsters().with_settings(&settings[..3]).unwrap().with_settings(&settings[3..]).unwrap();
    assert_gives(
        &pack,
        "[Imp.max_hp, doubled, Imp.move.power] => [160,20,9]\neffect[fire, fire] => 0.25\nOld.flies and Imp.types[0] == deep_water => true",
    );
}
