//! The tuner meets targets, and follows slopes where battles are simulated.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tiltyard::{Effort, OddsOptions, Pack};
use tiltyard_lab::{Change, Lab, Onlooker, Tuned, Tuning};

use crate::{assert_refused, duel, lab, lab_with, lineup, pack, words};

/// It can be solved, which gives the truth about what a simulation has tuned.
pub const BOSS: &str = "param hp = 60\n param blow = 8\n param colour = 3\n param miss = 25%
    battle boss() {
      var left = hp
      var own = 50
      loop {
        track rounds += 1
        left -= 1d12
        if left <= 0 { return win }
        if not chance(miss) { own -= roll(1, 2 * blow) }
        if own <= 0 { return loss }
      }
    }";

fn tune(lab: &Lab, pack: &Pack, arguments: &[&str], vary: &[&str], targets: &[&str]) -> tiltyard_lab::Result<Tuned> {
    let (vary, targets) = (words(vary), words(targets));
    lab.tune(pack, &Tuning { vary: &vary, targets: &targets, lineup: lineup(arguments, None), ..Tuning::default() })
}

fn truth(tuned: &Tuned) -> tiltyard::Odds {
    let settings: Vec<String> = tuned.changes.iter().map(|it| format!("{}={}", it.name, it.to)).collect();
    let call = pack(BOSS).with_settings(&settings).unwrap().battle(None, &[] as &[&str]).unwrap();
    call.odds(&OddsOptions::default()).unwrap()
}

#[test]
fn an_exact_target_is_met_and_not_just_neared() {
    let tuned = tune(&lab(), &pack(BOSS), &[], &["miss=0..1"], &["win=70%"]).unwrap();
    assert!(tuned.solved && (truth(&tuned).outcomes.win - 0.7).abs() < 2e-4, "{tuned:?}");
    assert_eq!(
        (tuned.claims[0].text.as_str(), tuned.heading().as_str()),
        ("win in 69%..71%", "The smallest change found that meets the target:")
    );
    let against_all = tune(&lab(), &duel(), &["Rogue"], &["Rogue.hp=10..300"], &["score >= 90%"]).unwrap();
    assert!(
        against_all.solved && against_all.proven && (0.9..0.92).contains(&against_all.targets[0].figure.value),
        "{against_all:?}"
    );
}

#[test]
fn slopes_meet_two_simulated_targets_in_few_tries_and_leave_an_idle_number_alone() {
    let vary = words(&["hp=10..200", "blow=1..30", "colour=1..9", "miss=0..1"]);
    let targets = words(&["win=70%", "rounds=10..11"]);
    let tuning = Tuning { vary: &vary, targets: &targets, tries: Some(120), ..Tuning::default() };
    let tuned = lab_with(Effort::Simulate(1 << 17), 1, 0).tune(&pack(BOSS), &tuning).unwrap();
    let odds = truth(&tuned);
    assert!(tuned.solved && (odds.outcomes.win - 0.7).abs() <= 0.01, "{tuned:?}");
    assert!((10.0..=11.0).contains(&odds.tracks[0].1.overall.mean.unwrap()));
    assert!(tuned.changes.iter().all(|change| change.name != "colour"));
}

#[test]
fn a_tuner_that_is_stopped_keeps_its_best() {
    struct Impatient(Arc<AtomicBool>, AtomicBool);
    impl Onlooker for Impatient {
        fn see_nearer(&self, _: &[Change]) {
            self.0.fetch_or(!self.1.swap(true, Relaxed), Relaxed);
        }
    }
    let (mut options, cancel) = (OddsOptions::default(), Arc::new(AtomicBool::new(false)));
    (options.effort, options.cancel) = (Effort::Simulate(65_536), Some(cancel.clone()));
    let (lab, vary, targets) =
        (Lab::new(&options).unwrap().keeping_what_is_known(), words(&["miss=0..1"]), words(&["win=99%"]));
    let tuning = Tuning { vary: &vary, targets: &targets, ..Tuning::default() };
    let tuned = lab.tune_in_sight(&pack(BOSS), &tuning, &Impatient(cancel, AtomicBool::new(false))).unwrap();
    let (win, figure) = (truth(&tuned).outcomes.win, &tuned.targets[0].figure);
    assert!(lab.has_stopped() && !tuned.solved && win > 0.4 && (figure.low..figure.high).contains(&win), "{tuned:?}");
}

#[test]
fn a_slip_in_a_target_is_refused() {
    for (target, words) in [
        ("win", "as in `win=70%`"),
        ("win=70", "write `70%`"),
        ("win=80%..60%", "low end first"),
        ("ruonds=8", "did you mean `rounds`?"),
        ("win=lots", "lots"),
    ] {
        assert_refused(tune(&lab(), &pack(BOSS), &[], &["hp"], &[target]), words);
    }
    assert_refused(tune(&lab(), &duel(), &["Rogue", "Archer"], &["Rogue.hp"], &[]), "only a target needs");
}
