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

#[test]
fn a_battle_that_is_too_large_names_the_lists_that_multiply() {
    let pack = own_pack("bench/battles/horde.tilt");
    let odds = pack.battle(None, &["30"]).unwrap().odds(&OddsOptions::default()).unwrap();
    let Method::Simulated { reason: Some(reason), .. } = odds.method else { panic!("{:?}", odds.method) };
    assert!(reason.contains("`a` (horde.tilt:11) has 4 items") && reason.contains("`b` (horde.tilt:12)"), "{reason}");
}
