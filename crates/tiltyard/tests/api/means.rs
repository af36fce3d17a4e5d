//! A mean's bound is a bound, and a simulated mean allows for what was too rare to be seen.

use tiltyard::{Effort, Mean, Method, Odds, OddsOptions, Pack};

fn odds_with(body: &str, options: &OddsOptions) -> Odds {
    let pack = Pack::from_files([("rules.tilt", format!("battle test() {{\n{body}\n}}"))]).unwrap();
    pack.battle(None, &[""; 0]).unwrap().odds(options).unwrap()
}

fn solved(body: &str) -> Odds {
    let odds = odds_with(body, &OddsOptions::default());
    assert!(matches!(odds.method, Method::Exact { .. }), "{:?}", odds.method);
    odds
}

fn simulated(body: &str, battles: u64, seed: u64) -> (f64, f64) {
    let mut options = OddsOptions::default();
    (options.effort, options.seed) = (Effort::Simulate(battles), seed);
    let Mean { mean, error, .. } = odds_with(body, &options).tracks[0].1.overall;
    (mean.unwrap(), error.unwrap())
}

#[track_caller]
fn assert_mean(body: &str, truth: f64) {
    let Mean { mean, error, .. } = solved(body).tracks[0].1.overall;
    let (mean, error) = (mean.unwrap(), error.unwrap());
    assert!((mean - truth).abs() <= error && error < 1e-7 * truth.abs().max(1.0), "{mean} ± {error}, against {truth}");
}

const STREAK: &str = "var streak = 0\nwhile chance(90%) { streak += 1 }";

#[test]
fn a_prize_that_comes_mostly_from_the_rarest_streaks() {
    let season = format!("for game in 1..40 {{\n{STREAK}\ntrack prize += pow(1.1, min(streak, 5000))\n}}\nreturn win");
    assert_mean(&season, 400.0);
    let odds = solved(&season);
    assert_eq!((odds.outcomes.win, odds.intervals.win), (1.0, (1.0, 1.0)));
    assert_eq!([odds.intervals.loss, odds.intervals.draw, odds.intervals.stalemate], [(0.0, 0.0); 3]);
}

#[test]
fn a_prize_that_only_a_cut_off_streak_pays() {
    assert_mean(&format!("{STREAK}\nif streak >= 700 {{ track prize = 1e35 }}\nreturn win"), 1e35 * 0.9f64.powi(700));
    assert_mean(
        &format!("{STREAK}\ntrack gold += if streak >= 470 {{ 1_000_000_000_000 }} else {{ 1 }}\nreturn win"),
        1.0 + 1e12 * 0.9f64.powi(470),
    );
}

#[test]
fn a_prize_with_no_limit_has_no_exact_mean() {
    let odds =
        solved("var streak = 0\nwhile chance(10%) { streak += 1 }\ntrack prize += pow(1.01, streak)\nreturn win");
    assert_eq!((odds.tracks[0].1.overall.error, odds.outcomes.win), (None, 1.0));
}

#[test]
fn the_mean_of_an_expression_has_the_same_bound() {
    let pack =
        Pack::from_files([("rules.tilt", format!("fn streak() -> int {{\n{STREAK}\nreturn streak\n}}"))]).unwrap();
    let mean = |text: &str| {
        let distribution = pack.expression(text).unwrap().distribution(&OddsOptions::default()).unwrap();
        (distribution.mean.unwrap(), distribution.mean_error)
    };
    let (capped, error) = mean("pow(1.1, min(streak(), 5000))");
    assert!((capped - 10.0).abs() <= error.unwrap() && error.unwrap() < 1e-8, "{capped} ± {error:?}");
    assert_eq!(mean("pow(1.01, streak())").1, None);
}

#[test]
fn a_jackpot_beyond_where_a_cycle_is_as_good_as_empty() {
    // The chance of getting from 1 up to 60 before 0 is 2 / (3^60 - 1).
    let walk = "var at = 1\nwhile at in 1..59 { at += if chance(25%) { 1 } else { -1 } }";
    let truth = 2e30 / (3f64.powi(60) - 1.0);
    assert_mean(&format!("{walk}\nif at == 60 {{ track prize += 1e30 }}\nreturn win"), truth);
    assert_mean(&format!("{walk}\nif at == 60 {{ track prize = 1e30 }}\nreturn win"), truth);
}

#[test]
fn gains_and_losses_that_cancel_keep_their_rounding() {
    let body = "while chance(99.9999%) { track gold += if chance(30%) { 7 } else { -3 } }\nreturn win";
    let Mean { mean, error, .. } = solved(body).tracks[0].1.overall;
    assert!(mean.unwrap().abs() <= error.unwrap() && error.unwrap() < 1e-3, "{mean:?} ± {error:?}");
}

#[test]
fn only_what_is_proved_is_0_or_100_percent() {
    let rare = |then: &str| solved(&format!("{STREAK}\nif streak > 900 {{ {then} }}\nreturn win")).intervals;
    let (lost, stuck) = (rare("return draw"), rare("loop {}"));
    assert!(lost.win.0 < 1.0 && lost.draw.1 > 0.0 && lost.loss == (0.0, 0.0) && lost.stalemate == (0.0, 0.0));
    assert!(stuck.win.0 < 1.0 && stuck.stalemate.1 > 0.0 && stuck.draw == (0.0, 0.0));
    assert!(rare("var hp = 5\nwhile hp > 0 { hp = max(1, hp - 1d2 + mod(streak, 2)) }").win.0 < 1.0);

    let dummy = "var hp = 40\nwhile hp > 0 {\nif chance(60%) {\nvar total = 0\nloop {\nlet die = 1d6\ntotal += die\n\
                 if die < 6 { break }\n}\nhp -= total\n}\n}\nreturn win";
    assert_eq!(solved(dummy).intervals.win, (1.0, 1.0));
}

#[test]
fn a_simulated_mean_allows_for_a_drop_that_it_has_not_seen() {
    let drops = [
        ("track gold = if chance(0.01%) { 1_000_000 } else { 10 }", 110.0),
        ("if chance(0.01%) { track gold -= 1e6 }", -100.0),
        ("if chance(0.01%) { track gold[\"rare\"] += 1_000_000 }", 100.0),
        ("if chance(0.01%) { for chest in 1..1000 { track gold += 1000 } }", 100.0),
        ("var purse = 0\nwhile chance(50%) { if chance(0.01%) { purse += 1_000_000 } }\ntrack gold = purse // 2", 50.0),
        ("var n = 0\nwhile n < 20 and chance(50%) { n += 1 }\ntrack gold += pow(2, n)", 11.0),
    ];
    for ((body, truth), seed) in drops.into_iter().flat_map(|drop| (1..=10).map(move |seed| (drop, seed))) {
        let (mean, error) = simulated(&format!("{body}\nreturn win"), 3000, seed);
        assert!((mean - truth).abs() <= error && error < 5000.0, "{mean} ± {error} for {body}");
    }
}

#[test]
fn a_loop_s_far_limit_does_not_widen_a_simulated_length() {
    for count in ["track rounds += 1", "track rounds = round"] {
        let body = format!("for round in 1..100_000_000 {{\n{count}\nif chance(25%) {{ return win }}\n}}\nreturn draw");
        let (mean, error) = simulated(&body, 10_000, 1);
        assert!((mean - 4.0).abs() < 0.15 && error < 0.08, "{mean} ± {error}");
    }
}
