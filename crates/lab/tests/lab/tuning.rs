//! The tuner finds answers that are known to be there.

use fastrand::Rng;
use tiltyard::{Effort, Pack};
use tiltyard_lab::{Lab, Lineup, Tuned, Tuning, Verdict};

use crate::{assert_refused, duel, lab, lab_with, pack, words};

fn tune(lab: &Lab, pack: &Pack, vary: &[&str], tries: Option<usize>) -> Tuned {
    lab.tune(pack, &Tuning { vary: &words(vary), tries, ..Tuning::default() }).unwrap()
}

fn settings(tuned: &Tuned) -> Vec<String> {
    tuned.changes.iter().map(|change| format!("{}={}", change.name, change.to)).collect()
}

fn duel_with(claim: &str, sheet: Option<String>) -> Pack {
    let duel = duel();
    let more = [Some(("claim.tilt", claim.into())), sheet.map(|sheet| ("fighters.csv", sheet.into_bytes()))];
    let files = duel.files().map(|(name, bytes)| (name, bytes.to_vec())).chain(more.into_iter().flatten());
    Pack::from_files(files.collect::<std::collections::BTreeMap<_, _>>()).unwrap()
}

const CLOSE: &str = "claim \"close\" { expect odds(duel(Warrior, Wizard)).win in 45%..55% }";
const FAIR: &str =
    "claim \"fair\" { for a in fighters { for b in fighters { expect odds(duel(a, b)).score in 40%..60% } } }";

/// The scores of the worst matchup and the best.
fn score_range(pack: &Pack) -> (f64, f64) {
    let matrix = lab().matrix(pack, &Lineup { metric: Some("score".into()), ..Lineup::default() }, false).unwrap();
    matrix.cells.iter().fold((1.0, 0.0), |(low, high), cell| (cell.figure.value.min(low), cell.figure.value.max(high)))
}

#[test]
fn a_scrambled_roster_of_eight_is_brought_back_to_even() {
    // HP, attack, defence and evasion.
    let known: [[u32; 4]; 8] = [
        [147, 26, 8, 78],
        [131, 29, 6, 120],
        [112, 30, 10, 121],
        [133, 32, 4, 121],
        [88, 36, 7, 300],
        [88, 37, 3, 379],
        [70, 36, 5, 451],
        [48, 45, 2, 548],
    ];
    let roster = |rows: [[u32; 4]; 8]| {
        let rows = (0..).zip(rows).map(|(n, [hp, atk, def, evasion])| format!("C{n},{hp},{atk},{def},{evasion}\n"));
        duel_with(FAIR, Some(format!("name,hp,atk,def,evasion\n{}", rows.collect::<String>())))
    };
    let is_even = |pack: &Pack| matches!(score_range(pack), (0.4.., ..=0.6));
    assert!(is_even(&roster(known)), "{:?}", score_range(&roster(known)));

    let mut random = Rng::with_seed(1);
    let mut scramble = |number: u32| number * random.u32(70..=130) / 100;
    let scrambled = roster(known.map(|[hp, atk, def, evasion]| [scramble(hp), scramble(atk), def, scramble(evasion)]));
    assert!(score_range(&scrambled).0 < 0.05);
    let vary = ["fighters.hp=40..220", "fighters.atk=15..60", "fighters.evasion=0..700"];
    let tuned = tune(&lab(), &scrambled, &vary, None);
    assert!(tuned.solved && is_even(&scrambled.with_settings(&settings(&tuned)).unwrap()), "{:?}", settings(&tuned));
}

#[test]
fn a_lone_float_is_found_to_five_digits() {
    let rules = "param p = 10%
        battle twice() { return if chance(p) and chance(p) { win } else { loss } }
        claim \"even\" { expect abs(odds(twice()).win - 50%) <= 0.000_001 }";
    let tuned = tune(&lab(), &pack(rules), &["p=0..1"], None);
    assert!(tuned.solved && (tuned.changes[0].to.number().unwrap() - 0.5f64.sqrt()).abs() < 1e-6, "{tuned:?}");
    // With room to spare, it goes no further than it must.
    let tuned = tune(&lab(), &pack(&rules.replace("0.000_001", "0.1")), &["p=0..1"], None);
    assert_eq!(settings(&tuned), ["p=0.632456"]);
}

#[test]
fn the_search_comes_near_to_trying_every_setting() {
    let (pack, vary) =
        (duel_with(CLOSE, None), ["Warrior.atk=10..40", "Warrior.hp=60..160:5", "Warrior.evasion=0..500:25"]);
    let size = |tuned: &Tuned| {
        tuned.changes.iter().map(|it| (it.to.number().unwrap() / it.from.number().unwrap() - 1.0).abs()).sum::<f64>()
    };
    let smallest = tune(&lab(), &pack, &vary, None);
    assert!(smallest.solved && smallest.proven);
    for seed in 1..=3 {
        let found = tune(&lab_with(Effort::Usual, seed, 0), &pack, &vary, Some(2000));
        assert!(found.solved && !found.proven);
        assert!(
            (1.0..1.25).contains(&(size(&found) / size(&smallest))),
            "{:?} for {:?}",
            settings(&found),
            settings(&smallest)
        );
    }
}

#[test]
fn a_narrow_window_is_found_across_a_flat_with_no_slope() {
    let rules = "param x = 5\nparam y = 5\nclaim \"far\" { expect (x // 100_000 == 7) == true and y in 2000..2003 }";
    let tuned = tune(&lab(), &pack(rules), &["x=0..1_000_000", "y=0..1_000_000"], None);
    assert_eq!(settings(&tuned), ["x=700000", "y=2000"]);
}

#[test]
fn with_no_answer_it_shows_the_nearest_miss() {
    let tuned = tune(&lab(), &duel_with(CLOSE, None), &["Warrior.atk=10..40"], None);
    assert_eq!((tuned.solved, tuned.proven, settings(&tuned)), (false, true, words::<String>(&["Warrior.atk=27"])));
    assert_eq!(tuned.claims[0].misses[0].measured[0].shown, "62.7953%");
}

#[test]
fn a_simulated_answer_is_confirmed_on_a_fresh_seed() {
    let rules = "param reach = 0.2\nclaim \"often\" { expect probability(sqrt(uniform(0, 1)) < reach) >= 49% }";
    let [one, two] =
        [1, 2].map(|threads| tune(&lab_with(Effort::Usual, 5, threads), &pack(rules), &["reach=0..1:0.01"], None));
    assert_eq!(
        (one.solved, one.proven, &one.seed[..], settings(&one)),
        (true, false, "6", words::<String>(&["reach=0.71"]))
    );
    assert!(one.claims[0].verdict == Verdict::Holds && one.claims[0].sureness.simulated == 1);
    assert_eq!((settings(&two), two.tries), (settings(&one), one.tries));
}

#[test]
fn a_dial_that_only_deals_the_dice_differently_is_not_offered() {
    let rules = pack(
        "param reach = 0.2
        param waste = 1
        fn hits() -> bool {
          var spent = 0.0
          for throw in 1..waste { spent += uniform(0, 1) }
          return sqrt(uniform(0, 1)) < reach and spent >= 0
        }
        claim \"often\" { expect probability(hits()) >= 90% }",
    );
    for seed in 1..=3 {
        let tuned =
            tune(&lab_with(Effort::Simulate(4096), seed, 0), &rules, &["reach=0.1..0.5:0.1", "waste=1..12"], None);
        assert_eq!((tuned.solved, settings(&tuned)), (false, words::<String>(&["reach=0.5"])));
    }
}

#[test]
fn the_ends_of_a_range_are_reached_however_wide_it_is() {
    assert_eq!(
        settings(&tune(&lab(), &pack("param p = 0.5\nclaim \"all\" { expect p >= 1 }"), &["p=0..1"], Some(usize::MAX))),
        ["p=1"]
    );
    let rules = pack("param n = 1_000_000\nclaim \"below\" { expect n < 0 }");
    assert_eq!(settings(&tune(&lab(), &rules, &["n*=-1e13..1e13"], None)), ["n=-1"]);
}

#[test]
fn a_claim_that_was_left_out_and_is_broken_is_named() {
    let rules = pack("param n = 5\nclaim \"small\" { expect n < 3 }\nclaim \"large\" { expect n > 4 }");
    let tuned =
        lab().tune(&rules, &Tuning { vary: &words(&["n=0..9"]), claims: &words(&["small"]), ..Tuning::default() });
    assert_eq!(tuned.unwrap().spoiled, ["large"]);
}

#[test]
fn settings_that_break_the_rules_are_passed_over() {
    let tuned = tune(&lab(), &pack("param n = 2\nclaim \"below\" { expect mean(1d6 / n) < 0 }"), &["n=-5..5"], None);
    assert_eq!((settings(&tuned), tuned.broken), (words::<String>(&["n=-1"]), 1));
}

#[test]
fn a_pack_that_needs_no_tuning_or_has_no_claims_is_told_so() {
    let tuned = tune(&lab(), &duel(), &["Warrior.atk=20..40"], None);
    assert!(tuned.solved && tuned.changes.is_empty());
    assert_refused(
        lab().tune(&pack("param n = 2"), &Tuning { vary: &words(&["n"]), ..Tuning::default() }),
        "no claims",
    );
}

#[test]
fn a_cancelled_search_gives_no_nearest_miss() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    let (cancel, mut options) = (std::sync::Arc::new(AtomicBool::new(false)), tiltyard::OddsOptions::default());
    options.cancel = Some(cancel.clone());
    let lab = tiltyard_lab::Lab::new(&options)
        .unwrap()
        .watched_by(move |it| _ = cancel.fetch_or(it.task.starts_with("Searching"), Relaxed));
    let rules = crate::pack("param sides = 2\nclaim \"never\" { expect mean(roll(1, sides)) > 5000 }");
    let tuning = tiltyard_lab::Tuning { vary: &crate::words(&["sides=1..1000"]), ..Default::default() };
    crate::assert_refused(lab.tune(&rules, &tuning), "cancelled");
}

#[test]
fn a_search_that_is_told_to_stop_gives_its_nearest_miss_and_claims_no_proof() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    struct Impatient(AtomicBool);
    impl tiltyard_lab::Onlooker for Impatient {
        fn has_had_enough(&self) -> bool {
            self.0.load(Relaxed)
        }
        fn see_nearer(&self, _: &[tiltyard_lab::Change]) {
            self.0.store(true, Relaxed);
        }
    }
    let (rules, vary) =
        (pack("param sides = 2\nclaim \"high\" { expect mean(roll(1, sides)) > 400 }"), words(&["sides=1..1000"]));
    let tuning = Tuning { vary: &vary, ..Tuning::default() };
    let tuned = lab().tune_in_sight(&rules, &tuning, &Impatient(AtomicBool::new(false))).unwrap();
    assert_eq!((settings(&tuned), tuned.solved, tuned.proven), (words::<String>(&["sides=3"]), false, false));
    assert_eq!(tuned.heading(), "The best change so far:");
}
