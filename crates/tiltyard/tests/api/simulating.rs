//! The simulator's counts, intervals and early stops.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tiltyard::{Dice, Effort, Method, Outcome, Pack, PlayOptions};

use crate::{assert_mean, assert_near, exact_odds, odds, pack, with_effort};

const FIGHTERS: [&str; 2] = ["Archer", "pick([Rogue, Warlock])"];

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let duel = Pack::load("duel").unwrap();
    let results = [1, 2, 5].map(|threads| {
        let mut options = with_effort(Effort::Simulate(300_001));
        options.threads = threads;
        odds(&duel, &FIGHTERS, &options)
    });
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn it_counts_the_very_battles_that_play_numbers() {
    let duel = Pack::load("duel").unwrap();
    let call = duel.battle(None, &FIGHTERS).unwrap();
    let battles: Vec<_> =
        (0..300).map(|number| call.play(&PlayOptions::new(Dice::Seeded { seed: 1, number })).unwrap()).collect();
    let simulated = odds(&duel, &FIGHTERS, &with_effort(Effort::Simulate(300)));
    assert_eq!(
        simulated.outcomes.win,
        battles.iter().filter(|battle| battle.outcome == Some(Outcome::Win)).count() as f64 / 300.0
    );

    let rounds: Vec<f64> = battles.iter().map(|battle| battle.tracks[0].1.number().unwrap()).collect();
    let mean = rounds.iter().sum::<f64>() / 300.0;
    let deviation = (rounds.iter().map(|rounds| (rounds - mean).powi(2)).sum::<f64>() / 299.0).sqrt();
    assert_near(simulated.tracks[0].1.overall.mean.unwrap(), mean, 1e-12);
    let unseen = 1.959964f64.powi(2) / (300.0 + 1.959964f64.powi(2)) * mean;
    assert_near(simulated.tracks[0].1.overall.error.unwrap(), 1.96793 * deviation / 300f64.sqrt() + unseen, 1e-6);
}

#[test]
fn it_agrees_with_the_solver() {
    let duel = Pack::load("duel").unwrap();
    let (exact, simulated) =
        (exact_odds(&duel, &FIGHTERS), odds(&duel, &FIGHTERS, &with_effort(Effort::Simulate(400_000))));
    assert_near(simulated.outcomes.win, exact.outcomes.win, 2.0 * simulated.method.error());
    assert_mean(
        &simulated,
        "hp_left",
        exact.tracks[1].1.overall.mean.unwrap(),
        simulated.tracks[1].1.overall.error.unwrap(),
    );
}

#[test]
fn the_intervals_are_wilsons() {
    let odds = odds(&pack("battle b() { return win }"), &[], &with_effort(Effort::Simulate(100)));
    assert_near(odds.intervals.loss.1, 0.036993, 1e-6);
    assert_near(odds.method.error(), 0.036993 / 2.0, 1e-6);
    let (low, high) = odds.method.interval(0.5);
    assert_near(low, 0.403832, 1e-6);
    assert_near(high, 0.596168, 1e-6);
}

#[test]
fn it_stops_early_if_battles_keep_meeting_the_step_limit() {
    let odds =
        odds(&Pack::load("duel").unwrap(), &["Warrior", "Warrior"], &with_effort(Effort::Simulate(1_000_000_000)));
    assert!(
        matches!(odds.method, Method::Simulated { battles: ..100, stopped_early: Some(_), .. }),
        "{:?}",
        odds.method
    );
    assert_eq!((odds.outcomes.unfinished, odds.tracks[0].1.overall.mean), (1.0, None));
}

#[test]
fn an_error_names_the_first_battle_that_meets_it() {
    let call = pack("battle b() { return if 1 // roll(0, 200_000) == 1 { win } else { loss } }")
        .battle(None, &[] as &[&str])
        .unwrap();
    let first =
        (0..).find(|&number| tiltyard_engine::dice::Stream::new(1, number).step() <= u64::MAX / 200_001).unwrap();
    let error = call.odds(&with_effort(Effort::Simulate(10_000_000))).unwrap_err();
    assert_eq!(error.reproduction().unwrap().dice, Dice::Seeded { seed: 1, number: first });
}

#[test]
fn dice_count_towards_stopping_early_though_they_are_not_steps() {
    let mut options = with_effort(Effort::Simulate(1000));
    options.max_steps = 3000;
    let odds = odds(&pack("battle b() { loop { if 10000d6 > 59000 { return win } } }"), &[], &options);
    assert!(
        matches!(odds.method, Method::Simulated { battles: ..20, stopped_early: Some(_), .. }),
        "{:?}",
        odds.method
    );
}

#[test]
fn work_that_is_cancelled_gives_no_answer() {
    let call = Pack::load("duel").unwrap().battle(None, &FIGHTERS).unwrap();
    let (mut solving, mut simulating) = (with_effort(Effort::Exact), with_effort(Effort::Simulate(1 << 60)));
    solving.cancel = Some(Arc::new(AtomicBool::new(true)));
    let cancel = Arc::new(AtomicBool::new(false));
    simulating.cancel = Some(cancel.clone());
    simulating.progress = Some(Arc::new(move |done, _| cancel.store(done > 1000, Relaxed)));
    for options in [solving, simulating] {
        assert!(call.odds(&options).unwrap_err().to_string().contains("cancelled"));
    }
}
