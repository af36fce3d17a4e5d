//! Dice pools, parts of lists, and what is said of a battle that is too large.

use tiltyard::{Method, OddsOptions, PlayOptions};

use crate::language::assert_gives;
use crate::{assert_near, own_pack, pack};

#[test]
fn the_highest_the_lowest_and_a_range() {
    let pack = pack(
        "const faces = [3, 6, 1, 6, 4]
        fn kept(count: int) -> [int; ..5] { return faces.highest(count) }
        fn between(low: int, high: int) -> [int; ..5] { return faces[low..high] }
        fn pair() -> [int; 2] { return faces.lowest(2) }",
    );
    assert_gives(
        &pack,
        "faces.highest(3) => [6,6,4]
        pair() => [1,3]
        [kept(0), kept(1), kept(9)] => [[],[6],[6,6,4,3,1]]
        [0.5, 2, 1].highest(2).sum() => 3.0
        faces.filter(face => face > 4).lowest(3) => [6,6]
        faces[1..3] => [6,1,6]
        faces[0..<2] => [3,6]
        [between(4, 4), between(2, 1), between(9, 0)] => [[4],[],[]]
        [\"a\", \"b\", \"c\"][1..2] => [\"b\",\"c\"]",
    );
    for (expression, message) in [
        ("kept(-1)", "`highest` cannot keep fewer than 0 items"),
        ("between(0, 5)", "index 5 is out of range for a list of 5 items"),
        ("faces[0..99]", "index 5 is out of range for a list of 5 items"),
        ("faces[-1..2]", "index -1 is out of range"),
        ("[\"a\"].highest(1)", "sorted_by(item => ...).reversed()[0..<count]"),
        ("[0; Side][0..1]", "a range takes items by their positions"),
    ] {
        let error = pack.expression(expression).and_then(|call| call.play(&PlayOptions::seeded(1))).err().unwrap();
        assert!(error.to_string().contains(message), "{error}");
    }
}

/// The means are Icepool's, or plain to see.
#[test]
fn large_pools_are_exact_by_default() {
    let pack = own_pack("bench/battles/pools.tilt");
    for (question, mean) in [
        ("successes()", 8.0),
        ("keep()", 26.784524364015),
        ("best_score()", 15.661886272448),
        ("two_aces()", 8.4),
        ("roll_and_keep()", 26.541821955167),
        ("cancel()", 4.769595748870),
        ("pool(12, 10).highest(3).sum()", 26.784524364015),
        ("pool(12, 10).lowest(3).sum()", 33.0 - 26.784524364015),
        ("pool(20, 10).sum()", 110.0),
        ("[0; 30].map(_ => pick([win, loss, draw])).count(loss)", 10.0),
        ("[0; 30].map(_ => roll(1, 10)).count(face => face + 1 > 8)", 9.0),
    ] {
        let found = pack.expression(question).unwrap().distribution(&OddsOptions::default()).unwrap();
        assert!(matches!(found.method, Method::Exact { error: ..1e-9, .. }), "{question}: {:?}", found.method);
        assert_near(found.mean.unwrap(), mean, 1e-10);
    }
}

#[test]
fn a_loop_over_a_copy_of_a_pool_sees_the_order_it_was_rolled_in() {
    let pack = pack(
        "fn copied() -> [int; ..2] {
          var copy: [int; ..2] = []
          for face in [0; 2].map(_ => 1d2) { copy.push(face) }
          return copy
        }
        fn digits() -> int {
          var number = 0
          for face in copied() { number = 10 * number + face }
          return number
        }",
    );
    let found = pack.expression("digits()").unwrap().distribution(&OddsOptions::default()).unwrap();
    assert_near(found.mean.unwrap(), 16.5, 1e-12);
}

#[test]
fn rows_that_are_gathered_and_only_counted_have_no_order() {
    let pack = pack(
        "record Item { name: text, worth: int, weight: int }
        table items: Item = [1, 2, 5, 20].map(worth => Item(name: \"x\", worth: worth, weight: 3))
        fn haul() -> int {
          var sack: [Item; ..16] = []
          for _ in 1..16 { sack.push(pick(items)) }
          return sack.count(item => item.worth > 2)
        }",
    );
    let found = pack.expression("haul()").unwrap().distribution(&OddsOptions::default()).unwrap();
    assert!(matches!(found.method, Method::Exact { .. }), "{:?}", found.method);
    assert_near(found.mean.unwrap(), 8.0, 1e-10);
}

/// The odds are those of tables that were written for each battle alone.
#[test]
fn teams_are_exact_by_default() {
    for (battle, win) in [("melee", 0.541474819909), ("horde", 0.641492946723)] {
        let pack = own_pack(&format!("bench/battles/{battle}.tilt"));
        let odds = pack.battle(None, &["7"]).unwrap().odds(&OddsOptions::default()).unwrap();
        assert!(matches!(odds.method, Method::Exact { error: ..1e-9, .. }), "{battle}: {:?}", odds.method);
        assert_near(odds.outcomes.win, win, 1e-11);
    }
}

#[test]
fn overkill_adds_no_states() {
    let pack = pack(
        "fn swing(var foes: [int; 3]) {
          if chance(60%) { foes[pick(foes.indices().filter(i => foes[i] > 0))] -= 1d4 }
        }
        battle melee() {
          var a = [7; 3]
          var b = [7; 3]
          loop {
            for i in 0..<3 {
              if a[i] > 0 { swing(b) }
              if b.all(hp => hp <= 0) { return win }
              if b[i] > 0 { swing(a) }
              if a.all(hp => hp <= 0) { return loss }
            }
          }
        }",
    );
    let odds = pack.battle(Some("melee"), &[""; 0]).unwrap().odds(&OddsOptions::default()).unwrap();
    assert!(matches!(odds.method, Method::Exact { states: ..2_000_000, .. }), "{:?}", odds.method);
    assert_near(odds.outcomes.win, 0.541474819909, 1e-11);
}

/// The chance to win, and to reach a stalemate.
fn solved(source: &str) -> (f64, f64) {
    let odds = pack(source).battle(Some("b"), &[""; 0]).unwrap().odds(&OddsOptions::default()).unwrap();
    assert!(matches!(odds.method, Method::Exact { .. }), "{:?}", odds.method);
    (odds.outcomes.win, odds.outcomes.stalemate)
}

#[test]
fn a_list_inside_a_team_is_not_taken_for_the_team() {
    for (member, squad) in [("[0; 3]", "unit"), ("Unit(squad: [0; 3])", "unit.squad")] {
        let source = format!(
            "record Unit {{ squad: [int; 3] }}
            fn hit(var squad: [int; 3]) {{ squad[pick(squad.indices())] = 1 }}
            battle b() {{
              var foes = [0; 3]
              var army = [{member}; 3]
              loop {{
                for var unit in army {{ hit({squad}) }}
                if army.count(unit => {squad}.sum() == 0) > 0 {{ return draw }}
                hit(foes)
                if army.count(unit => {squad}.sum() == 3) > 0 {{ return loss }}
                if foes.sum() == 3 {{ return win }}
              }}
            }}"
        );
        // The foes must be the first of four alike lists to fill up, and lose a tie.
        let full_by = |rounds: i32| 1.0 - 3.0 * (2.0f64 / 3.0).powi(rounds) + 3.0 * (1.0f64 / 3.0).powi(rounds);
        let win: f64 =
            (3..200).map(|round| (full_by(round) - full_by(round - 1)) * (1.0 - full_by(round)).powi(3)).sum();
        assert_near(solved(&source).0, win, 1e-12);
    }
}

#[test]
fn a_battle_that_is_nearly_always_short_is_cut_off_and_not_put_in_pages() {
    let (win, _) = solved(
        "battle b() {
          var x = 0
          var y = 0
          loop {
            if chance(50%) { x += 1d2 } else { y += 1d2 }
            if x + y > 3000 { return draw }
            if chance(20%) { return if x > y or x == y and chance(50%) { win } else { loss } }
          }
        }",
    );
    assert_near(win, 0.5, 1e-12);
}

#[test]
fn a_pool_that_cannot_go_by_faces_goes_die_by_die() {
    let battle = |die: &str, then: &str| {
        solved(&format!(
            "fn open() -> int {{\nvar total = 1\nwhile chance(10%) {{ total += 1 }}\nreturn total\n}}
            battle b() {{\nlet best = [0; 3].map(_ => {die}).highest(2).sum()\n{then}\nreturn loss\n}}"
        ))
    };
    assert_near(battle("open()", "if best == 2 { loop {} }").1, 0.729, 1e-12);
    assert_near(
        battle("if chance(10%) { 10_000_000_000_000 } else { 1d6 }", "if best > 12 { return win }").0,
        0.271,
        1e-12,
    );
}

#[test]
fn a_mean_stays_sharp_through_pools_of_exploding_dice() {
    let pack = pack(
        "fn open() -> int {
          var total = 0
          loop {
            let face = 1d4
            total += face
            if face < 4 { return total }
          }
        }
        battle b() {
          var hp = 40
          while hp > 0 {
            track rounds += 1
            hp -= [0; 3].map(_ => open()).highest(2).sum()
          }
          return win
        }",
    );
    let odds = pack.battle(None, &[""; 0]).unwrap().odds(&OddsOptions::default()).unwrap();
    let odds = serde_json::to_value(&odds).unwrap();
    assert!(odds["tracks"]["rounds"]["error"].as_f64().unwrap() < 1e-4, "{odds}");
}

#[test]
fn a_battle_that_is_too_large_names_the_lists_that_multiply() {
    let pack = own_pack("bench/battles/horde.tilt");
    let odds = pack.battle(None, &["30"]).unwrap().odds(&OddsOptions::default()).unwrap();
    let Method::Simulated { reason: Some(reason), .. } = odds.method else { panic!("{:?}", odds.method) };
    assert!(reason.contains("`a` (horde.tilt:11) has 4 items") && reason.contains("`b` (horde.tilt:12)"), "{reason}");
}
