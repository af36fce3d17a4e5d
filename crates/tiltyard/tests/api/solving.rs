//! The solver on battles whose answers are known from elsewhere, or can be worked out on paper.

use tiltyard::{Dice, Distribution, Method, OddsOptions, Pack, Value};

use crate::{assert_mean, assert_near, exact_odds, odds, pack};

fn distribution(source: &str, expression: &str) -> Distribution {
    let distribution = pack(source).expression(expression).unwrap().distribution(&OddsOptions::default()).unwrap();
    assert!(matches!(distribution.method, Method::Exact { error: ..1e-9, .. }), "{:?}", distribution.method);
    distribution
}

fn chance_of(distribution: &Distribution, value: Value) -> f64 {
    distribution
        .values
        .iter()
        .find(|possibility| possibility.value == value)
        .map_or(0.0, |possibility| possibility.probability)
}

#[test]
fn the_benchmark_battles() {
    for (battle, answers) in [
        ("trade", [("1000", 0.415867892778), ("10000", 0.473347097251)]),
        ("brawl", [("200", 0.505901980526), ("600", 0.475050833514)]),
        ("conquest", [("100", 0.824362866125), ("1000", 0.998911323429)]),
        ("venom", [("60", 0.605393027783), ("200", 0.592109987541)]),
    ] {
        let pack = Pack::load(format!("{}/../../bench/battles/{battle}.tilt", env!("CARGO_MANIFEST_DIR"))).unwrap();
        for (size, win) in answers {
            assert_near(exact_odds(&pack, &[size]).outcomes.win, win, 2e-12);
        }
    }
}

#[test]
fn sums_of_dice_and_rolls_against_rolls() {
    let sum = distribution("", "3d6 + 2");
    assert_eq!(sum.values.len(), 16);
    assert_near(chance_of(&sum, Value::Int(12)), 27.0 / 216.0, sum.method.error());
    assert_near(sum.mean.unwrap(), 12.5, sum.mean_error.unwrap());
    let wide = distribution("", "roll(1, 1_000_000_000_000) + 5 > 250_000_000_005");
    assert_near(chance_of(&wide, Value::Bool(true)), 0.75, wide.method.error());
    let contest = distribution("", "roll(1, 20_000) >= roll(1, 20_000)");
    assert_near(chance_of(&contest, Value::Bool(true)), 20_001.0 / 40_000.0, contest.method.error());
}

#[test]
fn what_can_happen_is_never_zero_however_unlikely() {
    assert!(chance_of(&distribution("", "500d6"), Value::Int(3000)) > 0.0);
}

#[test]
fn a_round_that_almost_always_changes_nothing_keeps_its_digits() {
    let odds = exact_odds(
        &pack(
            "battle b() {\nloop {\ntrack rounds += 1\nif chance(1e-18) { return win }\nif chance(3e-18) { return loss }\n}\n}",
        ),
        &[],
    );
    assert_near(odds.outcomes.win, 0.25, odds.method.error() + 1e-16);
    assert_mean(&odds, "rounds", 2.5e17, 100.0);
}

#[test]
fn a_tug_of_war_that_lasts_millions_of_rounds() {
    let rules = "battle b(n: int) {\nvar rope = n\nwhile rope in 1..<4 * n {\ntrack rounds += 1\nrope += pick([-1, 1])\n}\nreturn if rope > 0 { win } else { loss }\n}";
    let odds = exact_odds(&pack(rules), &["2000"]);
    assert_near(odds.outcomes.win, 0.25, odds.method.error());
    assert_mean(&odds, "rounds", 2000.0 * 6000.0, 0.0);
}

#[test]
fn two_healers_who_almost_never_fall() {
    let rules = "battle b(top: int) {
      var a = top
      var b = top
      while a > 0 and b > 0 {
        track rounds += 1
        a = min(a - 1d6 + 1d8, top)
        b = min(b - 1d6 + 1d8, top)
      }
      return if a > 0 { win } else if b > 0 { loss } else { draw }
    }";
    let odds = odds(&pack(rules), &["48"], &OddsOptions::default());
    assert!(matches!(odds.method, Method::Exact { states: 2000.., error: ..1e-9, .. }), "{:?}", odds.method);
    assert_near(odds.outcomes.win, (1.0 - odds.outcomes.draw) / 2.0, odds.method.error());
    assert!(odds.tracks[0].1.overall.mean.unwrap() > 1e5);
}

const EXPLODING: &str = "fn exploding() -> int {
  var total = 0
  loop {
    let face = 1d6
    total += face
    if face < 6 { return total }
  }
}
";

#[test]
fn exploding_dice_alone_and_in_a_fight() {
    let die = distribution(EXPLODING, "exploding()");
    assert!(matches!(die.method, Method::Exact { cut_off: true, .. }));
    assert_near(die.mean.unwrap(), 4.2, die.mean_error.unwrap());
    assert_near(chance_of(&die, Value::Int(13)), 1.0 / 216.0, die.method.error());
    assert_eq!(chance_of(&die, Value::Int(12)), 0.0);

    let fight = "battle b() {\nvar a = 100\nvar b = 100\nwhile a > 0 and b > 0 {\ntrack rounds += 1\na -= exploding()\nb -= exploding()\n}\nreturn if a > 0 { win } else if b > 0 { loss } else { draw }\n}";
    let odds = exact_odds(&pack(&format!("{EXPLODING}{fight}")), &[]);
    assert_near(odds.outcomes.win, odds.outcomes.loss, 2.0 * odds.method.error());
}

#[test]
fn stalemates_are_proved_and_means_leave_them_out() {
    let rules = "battle b() {
      var hp = 3
      let healer = chance(25%)
      var round = 0
      while hp > 0 {
        round += 1
        log round \"Round {round}\"
        track rounds += 1
        hp = if healer { 1d3 } else { hp - 1 }
      }
      return win
    }";
    let odds = exact_odds(&pack(rules), &[]);
    assert_near(odds.outcomes.stalemate, 0.25, odds.method.error());
    assert_mean(&odds, "rounds", 3.0, 0.0);
    for endless in
        ["loop {}", "var n = 0\nloop { n += 1d6 }", "var n = 1\nwhile n != 5 { n = mod(n * 2, 7) }\nreturn win"]
    {
        assert_eq!(
            exact_odds(&pack(&format!("battle b() {{\n{endless}\n}}")), &[]).outcomes.stalemate,
            1.0,
            "{endless}"
        );
    }
}

#[test]
fn a_count_of_rounds_that_the_rules_read_is_cut_off_when_nothing_is_left() {
    let odds = exact_odds(
        &pack(
            "battle b() {\nvar n = 1\nwhile chance(50%) { n += 1 }\nreturn if mod(n, 2) == 1 { win } else { loss }\n}",
        ),
        &[],
    );
    assert_near(odds.outcomes.win, 2.0 / 3.0, odds.method.error());
}

#[test]
fn a_guess_at_a_grid_that_turns_out_too_small() {
    // The shield stays put for long enough to be guessed at, and then grows.
    let rules = "battle b() {
      var hp = 3000
      var shield = 0
      while hp > 0 {
        hp -= 1d2
        if hp < 3 { shield += 1 }
      }
      return if shield > 0 { win } else { loss }
    }";
    assert_eq!(exact_odds(&pack(rules), &[]).outcomes.loss, 0.0);
}

#[test]
fn the_bouts_of_a_match_are_solved_apart() {
    let rules = "battle bout(hp: int) {
      var a = hp
      var b = hp
      while a > 0 and b > 0 {
        track blows += 1
        if chance(52%) { b -= 1 } else { a -= 1 }
      }
      track left = a
      return if a > 0 { win } else { loss }
    }
    battle series(hp: int) {
      var wins = 0
      for _ in 1..21 { if bout(hp) == win { wins += 1 } }
      return if wins == 21 { win } else { loss }
    }";
    let (pack, options) = (pack(rules), OddsOptions::default());
    let (bout, series) =
        (exact_odds(&pack, &["60"]), pack.battle(Some("series"), &["60"]).unwrap().odds(&options).unwrap());
    assert!(matches!(series.method, Method::Exact { states: ..4000, .. }), "{:?}", series.method);
    assert_near(series.outcomes.win, bout.outcomes.win.powi(21), 1e-12);
    assert_mean(&series, "blows", 21.0 * bout.tracks[0].1.overall.mean.unwrap(), 1e-9);
    assert_mean(&series, "left", bout.tracks[1].1.overall.mean.unwrap(), 1e-11);
}

#[test]
fn a_track_has_a_distribution_on_request() {
    let mut options = OddsOptions::default();
    options.detail = vec!["tries".into()];
    let odds =
        odds(&pack("battle b() {\nloop {\ntrack tries += 1\nif chance(25%) { return win }\n}\n}"), &[], &options);
    let tries = odds.tracks[0].1.distribution.as_ref().unwrap();
    assert_near(chance_of(tries, Value::Int(3)), 9.0 / 64.0, tries.method.error());
    assert_near(tries.mean.unwrap(), 4.0, tries.mean_error.unwrap());
}

#[test]
fn an_argument_that_draws_is_drawn_for_each_battle() {
    let odds = exact_odds(&pack("battle b(n: int) { return if n == 1 { win } else { loss } }"), &["1d4"]);
    assert_eq!(odds.outcomes.win, 0.25);
}

#[test]
fn an_error_however_unlikely_fails_the_analysis_with_dice_that_play_it() {
    let call = pack("battle b() {\nvar heads = 0\nfor _ in 1..200 { if chance(50%) { heads += 1 } }\nreturn if 1 // (200 - heads) == 1 { win } else { loss }\n}").battle(None, &[] as &[&str]).unwrap();
    let error = call.odds(&OddsOptions::default()).unwrap_err();
    assert!(matches!(&error.reproduction().unwrap().dice, Dice::Scripted(answers) if answers.len() == 200));
    assert_eq!(call.play(error.reproduction().unwrap()).unwrap_err().to_string(), error.to_string());
    assert!(error.to_string().contains("division by zero: `1 // 0`"));
}

#[test]
fn past_the_budget_it_names_the_variable_and_simulates() {
    let rules = "record Unit { name: text, hp: float }
    battle b() {
      var ogre = Unit(name: \"Ogre\", hp: 1000)
      var knight = 30
      while ogre.hp > 1 and knight > 0 {
        ogre.hp *= 1 - 1d20 / 31
        knight -= 1d4
      }
      return if knight > 0 { win } else { loss }
    }";
    let Method::Simulated { reason: Some(reason), .. } = odds(&pack(rules), &[], &OddsOptions::default()).method else {
        panic!("it was solved")
    };
    assert!(reason.contains("`ogre.hp` (test.tilt:3)"), "{reason}");
}

#[test]
fn uniform_is_simulated_only_if_its_value_matters() {
    let method = |test: &str| {
        odds(
            &pack(&format!("battle b() {{\nlet u = uniform(0, 1)\nreturn if {test} {{ win }} else {{ loss }}\n}}")),
            &[],
            &OddsOptions::default(),
        )
        .method
    };
    assert!(matches!(method("chance(50%)"), Method::Exact { .. }));
    assert!(
        matches!(method("u * u < 0.3"), Method::Simulated { reason: Some(reason), .. } if reason.contains("`uniform` (test.tilt:2)"))
    );
}

#[test]
fn a_track_that_overflows_fails_the_analysis_too() {
    for track in ["gold", "gold[1]"] {
        let call = pack(&format!(
            "battle b() {{\nfor _ in 1..3 {{ track {track} += 9_000_000_000_000_000_000 }}\nreturn win\n}}"
        ))
        .battle(None, &[] as &[&str])
        .unwrap();
        assert!(call.odds(&OddsOptions::default()).unwrap_err().to_string().contains("overflow"));
    }
}

#[test]
fn a_mean_keeps_its_digits_when_rare_amounts_are_huge() {
    for (rules, expected) in [
        ("if chance(1e-18) { track gold += 1e20 }", 100.0),
        ("var n = 0\nwhile 1d6 == 6 { n += 1 }\ntrack gold = pow(5.0, min(n, 300))", 5.0),
    ] {
        let odds = exact_odds(&pack(&format!("battle b() {{\n{rules}\nreturn win\n}}")), &[]);
        assert_mean(&odds, "gold", expected, 1e-13);
        assert!(odds.tracks[0].1.overall.error.unwrap() < 1e-6, "{odds:?}");
    }
}

#[test]
fn a_long_battle_with_no_dice_gathers_no_error() {
    assert_eq!(
        exact_odds(&pack("battle b() {\nvar n = 0\nwhile n < 3_000_000 { n += 1 }\nreturn win\n}"), &[]).outcomes.win,
        1.0
    );
}
