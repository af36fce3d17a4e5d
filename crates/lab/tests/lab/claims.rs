//! Verdicts, and what is said about them.

use tiltyard::Effort;
use tiltyard_lab::{Checked, Lab, Verdict};
use tiltyard_lang::Wording;

use crate::{assert_exactly, assert_refused, lab, lab_with, pack};

const RULES: &str = r#"
record Coin { name: text, heads: float }
table coins: Coin = [Coin(name: "Fair", heads: 50%), Coin(name: "Bent Penny", heads: 30%)]
enum Face { up, down }
battle toss(coin: Coin) {
  track rounds = 1d4
  track seen[if chance(25%) { up } else { down }] += 2
  return if chance(coin.heads) { win } else { loss }
}
battle stuck() {
  loop { track rounds += 1 }
}
fn burst() -> int {
  var total = 1
  while chance(50%) { total += 1 }
  return total
}
fn smooth() -> float { return sqrt(uniform(0, 1)) }
"#;

fn check(lab: &Lab, body: &str) -> Checked {
    lab.check(&pack(&format!("{RULES}claim \"it\" {{\n{body}\n}}")), &[]).unwrap().remove(0)
}

#[track_caller]
fn assert_verdicts(lab: &Lab, verdict: Verdict, conditions: &[&str]) {
    for condition in conditions {
        assert_eq!(check(lab, &format!("expect {condition}")).verdict, verdict, "{condition}");
    }
}

#[test]
fn an_exact_figure_on_its_bound_is_equal_to_it() {
    let on_the_bound = ["probability(3d6 <= 10) >= 50%", "probability(1d3 == 1) in 1 / 3..1", "mean(3d6) == 10.5"];
    assert_verdicts(&lab(), Verdict::Holds, &on_the_bound);
    let past_it = ["probability(3d6 <= 10) > 50%", "mean(3d6) != 10.5", "probability(3d6 <= 10) >= 50.000001%"];
    assert_verdicts(&lab(), Verdict::Fails, &past_it);
}

#[test]
fn what_can_happen_is_never_taken_for_zero() {
    let lab = lab();
    assert_verdicts(
        &lab,
        Verdict::Holds,
        &["probability(40d6 == 40) > 0", "probability(40d6 > 40) < 1", "probability(1d6 == 7) == 0"],
    );
    assert_verdicts(&lab, Verdict::Fails, &["probability(40d6 == 40) == 0", "probability(40d6 > 40) >= 100%"]);
    // This can happen, but only among the states that are cut off.
    assert_verdicts(
        &lab,
        Verdict::Undecided,
        &["probability(burst() == 100_000_000) == 0", "percentile(burst(), 100%) < 1e9"],
    );
}

#[test]
fn tiny_probabilities_keep_their_size_through_arithmetic() {
    let holding = [
        "probability(20d6 == 120) < probability(20d6 >= 119)",
        "round(probability(20d6 >= 119) / probability(20d6 == 120)) == 21",
        "probability(chance(1e-200)) * probability(chance(1e-200)) / 2 > 0",
    ];
    assert_verdicts(&lab(), Verdict::Holds, &holding);
    assert_verdicts(
        &lab(),
        Verdict::Undecided,
        &["1 / probability(burst() > 100_000_000) > 5", "ln(probability(burst() > 100_000_000)) < 0"],
    );
    let rare = "percentile(if chance(1e-15) { 1d100 } else if stuck() == win { 0 } else { 0 }, 90%) == 90";
    assert_verdicts(&lab(), Verdict::Holds, &[rare]);
}

#[test]
fn a_percentile_does_not_hide_the_error_of_what_it_multiplies() {
    let sure = "percentile(if smooth() < 2 { 10 } else { 0 }, 50%)";
    let lab = lab_with(Effort::Simulate(5000), 1, 0);
    assert_verdicts(&lab, Verdict::Undecided, &[&format!("{sure} * mean(uniform(-950, 1050)) in 499..501")]);
}

#[test]
fn likely_slips_are_remarked_on() {
    let lab = lab();
    let rules = "battle b() {\ntrack dealt[\"Duelist\"] += 5\nreturn win\n}";
    let claim = "claim \"it\" { expect mean(b(), dealt[\"Duelst\"]) < 1 and odds(b()).win < 40 }";
    lab.check(&pack(&format!("{rules}\n{claim}")), &[]).unwrap();
    let remarks = lab.remarks();
    assert!(
        remarks[0].ends_with("Did you mean \"Duelist\"?") && remarks[1].ends_with("Did you mean `40%`?"),
        "{remarks:?}"
    );
}

#[test]
fn each_measure_has_its_known_value() {
    let known = [
        "odds(toss(Fair)).score == 50%",
        "odds(toss(pick(coins))).win == 40%",
        "odds(stuck()).stalemate == 1",
        "mean(toss(Fair), rounds) == 2.5",
        "mean(toss(Fair), seen[up]) == 0.5",
        "mean(toss(Fair), seen) == 2",
        "mean(burst()) == 2",
        "percentile(1d10, 90%) == 9",
        "percentile(1d10, 90.1%) == 10",
        "percentile(1d10, 0%) == 1",
        "percentile(1d10, 100%) == 10",
        "floor(10 * probability(1d10 <= 3)) == 3",
        "[10, 20, 30][percentile(1d4, 50%)] == 30",
        "coins.max_by(coin => odds(toss(coin)).loss).name == \"Bent Penny\"",
        "coins.map(coin => odds(toss(coin)).win).sum() == 80%",
        "coins.map(coin => odds(toss(coin)).win).sorted() == [30%, 50%]",
        "probability(chance(odds_of_two)) == 25%",
    ];
    for condition in known {
        let body = format!("let odds_of_two = probability(1d4 == 2)\nexpect {condition}");
        assert_eq!(check(&lab(), &body).verdict, Verdict::Holds, "{condition}");
    }
    assert_verdicts(&lab(), Verdict::Fails, &["mean(stuck(), rounds) < 5", "mean(stuck(), rounds) >= 5"]);
}

#[test]
fn a_simulation_goes_on_until_it_clears_the_bound() {
    let battles = |checked: Checked| (checked.verdict, checked.sureness.battles.unwrap().1);
    // The root of a uniform number is below a half a quarter of the time.
    assert_eq!(battles(check(&lab(), "expect probability(smooth() < 0.5) < 40%")), (Verdict::Holds, 4096));
    let (verdict, near) = battles(check(&lab(), "expect probability(smooth() < 0.5) < 24.6%"));
    assert!(verdict == Verdict::Fails && near > 16_384, "{near}");
    let capped = lab_with(Effort::Simulate(50_000), 1, 0);
    assert_eq!(battles(check(&capped, "expect probability(smooth() < 0.5) < 25%")), (Verdict::Undecided, 50_000));
}

#[test]
fn a_doubt_matters_only_if_it_could_change_the_verdict() {
    let (lab, doubt) = (lab_with(Effort::Simulate(5000), 1, 0), "odds(toss(Fair)).win > 50%");
    assert_verdicts(&lab, Verdict::Holds, &[&format!("{doubt} or mean(1d6) > 2"), "odds(toss(Fair)).win >= 0"]);
    assert_verdicts(&lab, Verdict::Holds, &["mean(1d6 // 7) == 0"]);
    assert_verdicts(&lab, Verdict::Fails, &[&format!("{doubt} and mean(1d6) > 5")]);
    let unseen = ["probability(1d6 == 7) == 0", "mean(1d6000 // 6000) < 0.0001", "percentile(1d6, 100%) <= 6"];
    assert_verdicts(&lab, Verdict::Undecided, &[&[doubt, &format!("not ({doubt})")], &unseen[..]].concat());
    // Either way round, a branch that was taken on a guess must not decide the claim.
    for test in [doubt.to_owned(), format!("not ({doubt})")] {
        let checked = check(&lab, &format!("if {test} {{ expect false }} else {{ expect true }}"));
        assert_eq!(checked.verdict, Verdict::Undecided);
        assert!(checked.note.unwrap().contains("odds(toss(Fair)).win"));
    }
}

#[test]
fn a_claim_that_a_rare_drop_makes_false_never_holds() {
    let rules = pack(
        "battle raid() {
          track gold = if chance(0.01%) { 1_000_000 } else { 10 }
          for round in 1..1_000_000 {
            track rounds += 1
            if sqrt(uniform(0, 1)) < 0.5 { return win }
          }
          return loss
        }
        claim \"pays little\" { expect mean(raid(), gold) < 20 }
        claim \"is short\" { expect mean(raid(), rounds) in 3.7..4.3 }",
    );
    for seed in 1..=20 {
        let claims = lab_with(Effort::Simulate(16_384), seed, 0).check(&rules, &[]).unwrap();
        assert!(claims[0].verdict != Verdict::Holds && claims[1].verdict == Verdict::Holds, "{claims:?}");
    }
}

#[test]
fn a_mean_that_nothing_bounds_decides_no_claim_from_above() {
    assert_verdicts(&lab(), Verdict::Undecided, &["mean(pow(1.01, burst())) < 5"]);
    assert_verdicts(
        &lab(),
        Verdict::Holds,
        &["mean(pow(1.01, burst())) > 1", "mean(pow(1.01, min(burst(), 999))) < 5"],
    );
}

#[test]
fn a_claim_s_own_sums_agree_with_paper() {
    let sums = ["0.1 + 0.2 == 0.3", "57 <= 100 * 57%", "probability(1d10 == 1) + 0.2 == 0.3", "1 - 0.9 - 0.1 == 0"];
    assert_verdicts(&lab(), Verdict::Holds, &sums);
    assert_verdicts(&lab(), Verdict::Fails, &["0.1 + 0.2 > 0.3", "probability(1d10 == 1) + 0.2 > 0.3"]);
}

#[test]
fn battles_that_do_not_finish_might_go_either_way() {
    let lab = lab_with(Effort::Simulate(64), 1, 0);
    assert_verdicts(&lab, Verdict::Undecided, &["odds(stuck()).win < 50%", "odds(stuck()).stalemate < 50%"]);
    let sometimes = "if chance(5%) and stuck() == win { 1 } else { 0 }";
    assert_verdicts(&lab, Verdict::Undecided, &[&format!("mean({sometimes}) < 0.5")]);
    assert!(lab.remarks()[0].contains("met the step limit"));
}

#[test]
fn a_failure_has_its_loop_values_its_figure_and_a_battle_to_play() {
    let checked = check(&lab(), "for round in 1..2 { for coin in coins { expect odds(toss(coin)).win in 40%..60% } }");
    assert_eq!((checked.verdict, checked.expects, checked.failed), (Verdict::Fails, 4, 2));
    let miss = &checked.misses[0];
    assert_eq!(miss.sentence(), "with round = 1, coin = Bent Penny: odds(toss(coin)).win is 30%");
    assert_exactly(&miss.measured[0].figure, 0.3);
    let showing = miss.showing.as_ref().unwrap();
    assert_eq!(showing.wording, Wording::Battle { name: None, arguments: vec!["Bent Penny".into()] });
    assert_eq!(showing.until, Some("loss"));

    let checked = check(&lab(), "let x = -3\nexpect mean(-x + 1d6) == 0");
    assert_eq!(checked.misses[0].showing.as_ref().unwrap().wording, Wording::Expression("-(-3) + 1d6".into()));
    let checked = check(&lab(), "for sides in [6] { expect mean(dice(2, sides) + sides) < 13 }");
    assert_eq!(checked.misses[0].showing.as_ref().unwrap().wording, Wording::Expression("dice(2, 6) + 6".into()));
    let checked = check(&lab(), "expect coins.all(coin => odds(toss(coin.with(heads: coin.heads / 2))).win > 20%)");
    let arguments = vec!["coins[\"Bent Penny\"].with(heads: 0.15)".into()];
    assert_eq!(checked.misses[0].showing.as_ref().unwrap().wording, Wording::Battle { name: None, arguments });
}

#[test]
fn a_near_miss_is_shown_with_enough_digits_to_see_it() {
    let checked = check(&lab(), "expect probability(chance(0.4999999)) >= 50%");
    assert_eq!(checked.misses[0].measured[0].shown, "49.99999%");
}

#[test]
fn a_lopsided_interval_is_shown_by_its_ends() {
    let checked = check(&lab(), "expect mean(if smooth() < 0.01 { 1_000_000 } else { 10 }) < 20");
    let measured = &checked.misses[0].measured[0];
    let (low, high) = (measured.figure.low.floor(), measured.figure.high.ceil());
    assert!(low >= 20.0 && measured.shown.ends_with(&format!("({low} to {high})")), "{measured:?}");
}

#[test]
fn of_very_many_misses_the_worst_are_kept() {
    let checked = check(&lab(), "for n in 1..3000 { expect mod(7 * n, 3001) < 10 }");
    assert_eq!((checked.failed, checked.misses.len(), checked.misses[0].measured[0].figure.value), (2991, 100, 3000.0));
}

#[test]
fn a_claim_that_ran_no_expect_fails() {
    assert_eq!(
        check(&lab(), "for coin in coins.filter(coin => coin.heads > 1) { expect true }").verdict,
        Verdict::Fails
    );
}

#[test]
fn errors_in_a_claim_are_errors_and_not_verdicts() {
    let run = |body: &str| lab().check(&pack(&format!("{RULES}claim \"it\" {{\n{body}\n}}")), &[]);
    assert_refused(run("expect mean(6 // (1d6 - 1)) > 0"), "division by zero");
    assert_refused(run("expect 1 / probability(1d6 == 7) > 0"), "division by zero");
    assert_refused(run("expect percentile(1d6, 90) > 0"), "did you mean `90%`?");
    assert_refused(run("var n = 0\nwhile n >= 0 { n = 1 }\nexpect true"), "takes too long");
    assert_refused(run("for n in [2, 0] { expect 1 / n > 0 }"), "with n = 0");
    let changing = tiltyard::Pack::from_files([("r.tilt", "claim \"it\" {\nvar xs = [1]\nexpect xs.pop() == 1\n}")]);
    assert!(changing.unwrap_err().to_string().contains("cannot change the claim's variables"));
    // The measure that would break is behind a test that is false.
    assert_eq!(run("for n in 0..1 { expect n == 0 or mean(1d6 // n) > 0 }").unwrap()[0].verdict, Verdict::Holds);
}

#[test]
fn battles_that_differ_in_anything_are_not_taken_for_one() {
    let rules = "param a = 2\nfn f(n: int) -> int { return dice(a, n) }\nfn g(n: int) -> int { return dice(n, a) }";
    let claim = "claim \"it\" { for n in 3..5 {
        expect mean(f(n)) == n + 1 and mean(g(n)) == 1.5 * n and mean(f(n) + n) == 2 * n + 1 and mean(f(n) - n) == 1
    } }";
    assert_eq!(lab().check(&pack(&format!("{rules}\n{claim}")), &[]).unwrap()[0].verdict, Verdict::Holds);
}

#[test]
fn the_claims_of_every_example_hold() {
    let examples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let paths = [&examples, &examples.join("questions")].map(|folder| std::fs::read_dir(folder).unwrap());
    let packs: Vec<_> = paths.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    for path in packs.iter().filter(|path| !path.ends_with("questions") && !path.ends_with("README.md")) {
        let claims = lab().check(&tiltyard::Pack::load(path).unwrap(), &[]).unwrap();
        assert!(!claims.is_empty() && claims.iter().all(|claim| claim.verdict == Verdict::Holds), "{claims:?}");
    }
}
