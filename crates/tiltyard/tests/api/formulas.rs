//! Formulas in cells and in the rules.

use serde_json::json;
use tiltyard::{Effort, Pack, PlayOptions, Value};

use crate::{assert_near, exact_odds, odds, played_by, value_of, with_sheet};

const RULES: &str = "record Stats { hp: int = 40, atk: int = 5, def: int = 3 }
param bonus = 1
record Skill { name: text, damage: fn(a: Stats, b: Stats) -> int, cost: fn(a: Stats, b: Stats) -> int = (a, b) => 0 }
table skills: Skill from \"s.csv\"
fn twice(n: int) -> int { return 2 * n }
fn hit(skill: Skill) -> int { return skill.damage(Stats(), Stats()) }
battle duel(skill: Skill) {
  var hp = 20
  loop {
    hp -= max(hit(skill), 1)
    log hit \"{skill.damage}\"
    if hp <= 0 { return win }
    if chance(30%) { return loss }
  }
}";
const SKILLS: &str = "name,damage,cost
Slash,a.atk * 2 - b.def,
Fire,2d6 + a.atk,a.atk // 2
Halve,b.hp // 2,
Rite,\"max(twice(a.atk), 3) + bonus\",
Old Trick,\"Slash.damage(a, b) + -1 * Fire.cost(a, b)\",
";

fn skills() -> Pack {
    with_sheet(RULES, "s.csv", SKILLS).unwrap()
}

#[test]
fn a_cell_may_draw_read_params_and_call_functions_and_other_rows() {
    let pack = skills();
    let plain = "[Slash, Halve, Rite, skills[4]].map(skill => hit(skill))";
    assert_eq!(value_of(&pack, plain), json!([7, 20, 11, 5]));
    assert_eq!(value_of(&pack.with_settings(&["bonus=5"]).unwrap(), "hit(Rite)"), json!(15));
    let fire = pack.expression("Fire.damage(Stats(), Stats())").unwrap().distribution(&Default::default()).unwrap();
    assert_near(json!(fire)["mean"].as_f64().unwrap(), 12.0, 1e-12);
}

#[test]
fn a_call_chooses_only_among_the_formulas_that_can_reach_it() {
    // A rating may not draw, and no `cost` does. A damage that calls a cost is no circle, though their types are alike.
    let rules = format!(
        "{RULES}
        fn price(skill: Skill) -> int {{ return skill.cost(Stats(), Stats()) }}
        battle pick_one() {{
          return if choose(first, \"s\", [Slash, Fire], skill => price(skill)) == Fire {{ win }} else {{ loss }}
        }}"
    );
    let pack = with_sheet(&rules, "s.csv", &format!("{SKILLS}Tax,price(Fire) * 10,")).unwrap();
    assert_eq!(value_of(&pack, "hit(Tax)"), json!(20));
    let call = pack.battle(Some("pick_one"), &[""; 0]).unwrap();
    assert_eq!(call.odds(&played_by("rated", Effort::Exact)).unwrap().outcomes.win, 1.0);
}

#[test]
fn a_formula_goes_wherever_a_value_does_even_to_a_call_that_was_checked_before_it() {
    let pack = crate::pack(
        "fn apply(f: fn(x: int) -> int, n: int) -> int { return f(n) }
        fn swap(var f: fn(y: int) -> int) { f = y => y - 100 }
        record Unit { hp: int, moves: [Move; ..2] = [] }
        record Move { power: fn(user: Unit) -> int, extra: (fn() -> int)? }
        const triple: fn(n: int) -> int = n => 3 * n
        fn all() -> [int; 6] {
          var f: fn(z: int) -> int = z => z + 1
          let before = apply(f, 1)
          swap(f)
          let listed: [fn(n: int) -> int; 2] = [triple, (m) => m * m]
          let unit = Unit(hp: 7, moves: [Move(power: u => u.hp + u.moves.len(), extra: () => 9)])
          return [before, f(1), triple(2), listed[before - 1](5), unit.moves[0].power(unit), unit.moves[0].extra()]
        }",
    );
    assert_eq!(value_of(&pack, "all()"), json!([2, -99, 6, 25, 8, 9]));
    assert_eq!(value_of(&pack, "apply(k => k * 7, 6)"), json!(42));
}

#[test]
fn a_default_may_call_its_own_row_s_formula() {
    let rules = "record Skill { name: text, power: fn(n: int) -> int, at_ten: int = power(10) }
        table skills: Skill from \"s.csv\"";
    let pack = with_sheet(rules, "s.csv", "name,power\nA,n + 1\nB,n * 2\nC,n - 4").unwrap();
    assert_eq!(value_of(&pack, "skills.map(s => s.at_ten)"), json!([11, 20, 6]));
    let changed = pack.with_settings(&["A.power=n * n", "B.power[0]=5"]).unwrap();
    assert_eq!(value_of(&changed, "skills.map(s => s.at_ten)"), json!([100, 50, 6]));
}

#[test]
fn a_setting_replaces_a_formula_or_one_of_its_numbers() {
    let after = |settings: &[&str], row: &str| {
        let pack = skills().with_settings(settings).unwrap();
        (value_of(&pack, &format!("{row}.damage")), value_of(&pack, &format!("hit({row})")))
    };
    assert_eq!(after(&["Fire.damage=a.atk * 3"], "Fire"), (json!("a.atk * 3"), json!(15)));
    assert_eq!(after(&["Fire.damage=(x, y) => y.def"], "Fire"), (json!("(x, y) => y.def"), json!(3)));
    assert_eq!(after(&["Slash.damage[0]=-4"], "Slash"), (json!("a.atk * -4 - b.def"), json!(-23)));
    assert_eq!(after(&["Slash.damage=1 + 2 * 3", "Slash.damage[2]=10"], "Slash"), (json!("1 + 2 * 10"), json!(21)));
    assert_eq!(after(&["Old Trick.damage[0]=3"], "skills[4]").1, json!(13));
    assert_eq!(after(&["Slash.damage[0]=3"], "skills[4]").1, json!(10));
    assert_eq!(after(&["skills.damage=4"], "Rite").1, json!(4));
    assert_eq!(after(&["Halve.damage[0]=2.5"], "Halve").1, json!(16));
}

/// The plain twin of a column of formulas is a `match` on the rows' names.
#[test]
fn formulas_play_and_solve_as_a_match_does() {
    const TERMS: [&str; 9] = ["a", "b", "2", "1d3", "a // 2", "mod(b, 3)", "bonus", "half(a)", "roll(0, mod(b, 2))"];
    const BATTLE: &str = "param bonus = 1
        fn half(n: int) -> int { track halved += 1\n return if chance(50%) { n // 2 } else { n } }
        battle fight(hand: [Skill; ..4]) {
          var hp = 12
          for turn in 1..4 {
            hp -= clamp(power(pick(hand), turn, hp), -1, 6)
            if hp <= 0 { return win }
          }
          return loss
        }
        table skills: Skill from \"s.csv\"";
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let term = |rng: &mut fastrand::Rng| TERMS[rng.usize(..TERMS.len())];
        let formulas: Vec<String> = (0..4)
            .map(|_| format!("{} {} {}", term(&mut rng), ["+", "-", "*"][rng.usize(..3)], term(&mut rng)))
            .collect();
        let rows: String = formulas.iter().enumerate().map(|(at, it)| format!("S{at},\"{it}\"\n")).collect();
        let arms: String = formulas.iter().enumerate().map(|(at, it)| format!("\"S{at}\" => {it}\n")).collect();
        let [with_cells, with_match] = [
            ("fn(a: int, b: int) -> int", "s.power(a, b)".into()),
            ("text", format!("match s.name {{ {arms} _ => 0 }}")),
        ]
        .map(|(ty, body): (&str, String)| {
            let own = format!(
                "record Skill {{ name: text, power: {ty} }}\nfn power(s: Skill, a: int, b: int) -> int {{ {body} }}"
            );
            with_sheet(&format!("{own}\n{BATTLE}"), "s.csv", &format!("name,power\n{rows}")).unwrap()
        });
        let hand = format!("[S{}, S{}, S{}]", rng.usize(..4), rng.usize(..4), rng.usize(..4));
        let [found, wanted] = [&with_cells, &with_match].map(|pack| exact_odds(pack, &[&hand]));
        assert_near(found.outcomes.win, wanted.outcomes.win, 1e-12);
        let simulated = |pack| odds(pack, &[&hand], &crate::with_effort(Effort::Simulate(500)));
        let [found, wanted] = [&with_cells, &with_match].map(simulated);
        assert_eq!((found.outcomes.win, json!(found.tracks)), (wanted.outcomes.win, json!(wanted.tracks)), "{rows}");
    }
}

#[test]
fn a_host_sees_a_formula_as_its_text_and_may_give_its_own() {
    let (pack, own) = (skills(), |text: &str| [Value::record([("name", "Own".into()), ("damage", text.into())])]);
    let hit = |skill: &[Value]| pack.function("hit").unwrap().play(skill, &PlayOptions::seeded(1)).map(|it| it.value);
    assert_eq!(hit(&["Slash".into()]).unwrap(), Some(7.into()));
    assert_eq!(hit(&own("b.hp // 2")).unwrap(), Some(20.into()));
    assert_eq!(hit(&own("a.hp + bonus")).unwrap(), Some(41.into()));
    assert!(hit(&own("a.hq")).unwrap_err().to_string().contains("did you mean `hp`?"));
    let duel = pack.function("duel").unwrap().with_arguments(&own("10")).unwrap();
    assert_near(duel.odds(&Default::default()).unwrap().outcomes.win, 0.7, 1e-12);
}

#[test]
fn a_replay_keeps_formulas_and_their_settings() {
    let pack = skills().with_settings(&["Slash.damage[0]=3", "Rite.damage=1d4"]).unwrap();
    for skill in ["Slash", "Rite", "Old Trick", "Fire.with(damage: (a, b) => 1d20)"] {
        crate::assert_replays(&pack.battle(None, &[skill]).unwrap());
    }
}
