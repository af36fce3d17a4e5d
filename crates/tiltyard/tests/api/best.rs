//! Best play, solved exactly.

use tiltyard::{Effort, Method, Odds, OddsOptions, Pack, PlayOptions, Players};

use crate::choices::{bench, played, solved};
use crate::{assert_mean, assert_near, odds, pack, played_by};

#[track_caller]
fn assert_edge(odds: &Odds, edge: f64, rounding: f64) {
    assert!(matches!(odds.method, Method::Exact { .. }) && odds.played_by.stand_in.is_none(), "{:?}", odds.method);
    assert_near(odds.edge.mean.unwrap(), edge, odds.edge.error.unwrap() + rounding);
}

fn for_goal(rules: &Pack, goal: &str) -> Result<Odds, tiltyard::Error> {
    let mut options = OddsOptions::default();
    options.players = Players::default().with_goal(goal);
    rules.battle(None, &[] as &[&str])?.odds(&options)
}

/// The edges come from tables that were written for each game alone. That of Pig to 100 is Neller and Presser's 53.06%.
#[test]
fn the_benchmark_games() {
    for (name, size, players, edge) in [
        ("pig", "20", "best", 0.231117099610),
        ("pig", "20", "best,random", 0.690265914573),
        ("pig", "20", "sloppy:20%,best", 0.023363454758),
        ("pig", "100", "best", 0.061185450547),
        ("boss", "10", "best", 0.098407734854),
        ("boss", "100", "best", 0.412514231428),
        ("standoff", "4", "best", 0.019126451371),
        ("standoff", "4", "best,random", 0.5),
        ("spire", "4", "best", 0.839225589226),
    ] {
        assert_edge(&solved(&bench(name), &[size], players), edge, 1e-12);
    }
}

#[test]
fn one_who_can_win_ends_it_and_one_who_would_lose_waits() {
    let waiting = |side: &str, chance: &str| {
        let rules = format!(
            r#"battle b() {{
              while choose({side}, "wait", [true, false]) {{ track turns += 1 }}
              return if chance({chance}) {{ win }} else {{ loss }}
            }}"#
        );
        solved(&pack(&rules), &[], "best")
    };
    assert_edge(&waiting("first", "70%"), 0.4, 1e-15);
    assert_mean(&waiting("first", "70%"), "turns", 0.0, 0.0);
    assert_eq!([waiting("first", "30%"), waiting("second", "70%")].map(|it| it.outcomes.stalemate), [1.0; 2]);
}

#[test]
fn a_sure_win_is_proved_though_one_could_dawdle_for_ages() {
    let rules = pack(
        r#"battle b() {
      var charge = 0
      while charge < 12 {
        if choose(first, "act", ["charge", "finish"]) == "finish" { return if chance(1%) or charge > 0 { win } else { draw } }
        charge = if chance(3%) { charge + 1 } else { 0 }
      }
      return win
    }"#,
    );
    assert_edge(&solved(&rules, &[], "best"), 1.0, 0.0);
}

#[test]
fn of_equal_options_it_takes_the_sooner() {
    let rules = pack(
        r#"battle b() {
      var foe = 12
      while foe > 0 {
        track rounds += 1
        foe -= choose(first, "blow", [1, 4, 2])
      }
      return win
    }"#,
    );
    assert_mean(&solved(&rules, &[], "best"), "rounds", 3.0, 0.0);
    assert_eq!(played(&rules, &[], 1, "best").choices, ["4"; 3]);
}

/// With `n` in hand, a roll is worth (5n + 20) / 6 less `n`, so it pays to hold at 20. Neller and Presser give 8.1418.
#[test]
fn a_goal_over_endless_states() {
    let rules = pack(
        r#"battle b() {
      var points = 0
      while choose(first, "roll", [true, false]) {
        let face = 1d6
        if face == 1 { return loss }
        points += face
      }
      track banked = points
      return win
    }"#,
    );
    assert_edge(&for_goal(&rules, "banked").unwrap(), 8.1418, 5e-5);
}

#[test]
fn exploding_dice() {
    let rules = pack(
        r#"fn exploding(sides: int) -> int {
      var total = 0
      loop {
        let face = roll(1, sides)
        total += face
        if face < sides { return total }
      }
    }
    battle b() { return if exploding(choose(first, "die", [4, 6])) >= 6 { win } else { loss } }"#,
    );
    // The smaller die is the better one here: 1/4 × 3/4, against 1/6.
    assert_edge(&solved(&rules, &[], "best"), 2.0 * 3.0 / 16.0 - 1.0, 1e-15);
}

#[test]
fn a_goal_that_can_be_run_up_names_its_loop() {
    let rules =
        pack("battle b() {\n  while choose(first, \"dig\", [true, false]) { track gold += 1d2 }\n  return win\n}");
    let error = for_goal(&rules, "gold").unwrap_err().to_string();
    assert!(error.contains("`gold` can be run up without end") && error.contains("test.tilt:2:3"), "{error}");
    assert_edge(&for_goal(&rules, "-gold").unwrap(), 0.0, 0.0);
}

/// As in Everett's games, the first side wins as surely as it likes by acting seldom enough, but has no best mix.
#[test]
fn a_game_with_no_best_mix_gives_the_bound_that_it_reached() {
    let rules = pack(
        r#"battle b() {
      loop {
        let acts = choose_both("act", [false, true], [false, true])
        if acts.first or acts.second { return if acts.first and acts.second { loss } else { win } }
      }
    }"#,
    );
    let odds = odds(&rules, &[], &OddsOptions::default());
    assert_edge(&odds, 1.0, 0.0);
}

#[test]
fn simulated_best_play_has_the_solved_odds() {
    for (name, size, players) in [("standoff", "4", "best"), ("boss", "10", "sloppy:30%"), ("spire", "4", "best")] {
        let [exact, sampled] =
            [Effort::Usual, Effort::Simulate(4000)].map(|it| odds(&bench(name), &[size], &played_by(players, it)));
        assert_eq!(sampled.played_by, exact.played_by);
        assert_near(sampled.edge.mean.unwrap(), exact.edge.mean.unwrap(), 2.0 * sampled.edge.error.unwrap());
    }
}

#[test]
fn a_distribution_under_best_play_has_the_mean_of_the_odds() {
    let (pig, mut options) = (crate::own_pack("examples/pig"), OddsOptions::default());
    let mean = odds(&pig, &["12"], &options).tracks[0].1.overall.mean.unwrap();
    options.detail = vec!["turns".into()];
    let detailed = odds(&pig, &["12"], &options).tracks.remove(0).1.distribution.unwrap();
    assert!(matches!(detailed.method, Method::Exact { .. }));
    assert_near(detailed.values.iter().map(|it| it.value.number().unwrap() * it.probability).sum(), mean, 1e-9);
}

#[test]
fn a_live_battle_looks_its_advice_and_its_odds_up() {
    let (call, options) = (bench("boss").battle(None, &["10"]).unwrap(), OddsOptions::default());
    for seed in 0..20 {
        let mut battle = call.start(&PlayOptions::seeded(seed)).unwrap();
        while battle.waiting().is_some() {
            let (advice, suggested) = (battle.advice(&options).unwrap(), battle.suggest(&options.players).unwrap());
            let most = advice.options.iter().map(|it| it.worth.unwrap()).fold(-1.0, f64::max);
            let taken = advice.options.iter().find(|it| it.option == suggested).unwrap();
            assert!(advice.is_exact && taken.share == Some(1.0));
            assert_near(taken.worth.unwrap(), most, 1e-11);
            assert_edge(&battle.odds(&options).unwrap(), most, 1e-11);
            battle.choose(advice.options[seed as usize % 2].option.clone()).unwrap();
        }
    }
}
