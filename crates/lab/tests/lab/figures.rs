//! Simulated intervals hold the exact figure as often as they say.

use tiltyard::Effort;
use tiltyard_lab::sweep::Plan;
use tiltyard_lab::{Figure, Lab};

use crate::{duel, lab, lab_with, lineup, words};

/// A metric after a small buff, and its change.
fn buffed(lab: &Lab, metric: &str) -> [Figure; 2] {
    let (duel, lineup) = (duel(), lineup(&["Archer", "Rogue"], Some(metric)));
    let sweep =
        lab.sweep(&Plan::all(&duel, &lineup, &words(&["Archer.evasion=320"])).unwrap()[0], &mut |_| Ok(())).unwrap();
    [sweep.shown[0][0].bout.figure.clone(), sweep.shown[0][0].change.clone()]
}

#[test]
fn intervals_hold_the_exact_figure_nineteen_times_in_twenty() {
    let metrics =
        ["win", "score", "rounds", "win - loss", "hp_left / rounds", "max(draw, loss / 2)", "abs(win - 0.72)"];
    for metric in metrics.into_iter().chain(["percentile(3d6 + a.evasion // 20, 70%)", "floor(20 * win)"]) {
        let (exact, mut held) = (buffed(&lab(), metric), [0, 0]);
        for seed in 0..100 {
            let simulated = buffed(&lab_with(Effort::Simulate(1000), seed, 1), metric);
            for at in 0..2 {
                assert_eq!(simulated[at].battles(), Some(1000));
                held[at] += i32::from(simulated[at].low <= exact[at].value && exact[at].value <= simulated[at].high);
            }
        }
        // Fewer than 88 of 100 would happen once in 700 to true 95% intervals.
        assert!(held[0] >= 88 && held[1] >= 88, "{metric}: {held:?}");
    }
}

#[test]
fn a_change_on_the_same_seeds_is_surer_than_either_figure() {
    let [win, change] = buffed(&lab_with(Effort::Simulate(20_000), 1, 0), "win");
    assert!(change.error() < win.error() / 2.0, "{change:?} beside {win:?}");
    assert_eq!(change.side_of(0.0), 1);
}

#[test]
fn no_figure_depends_on_the_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let matrix =
            lab_with(Effort::Simulate(3000), 7, threads).matrix(&duel(), &lineup(&["Archer"], Some("rounds")), false);
        serde_json::to_string(&matrix.unwrap()).unwrap()
    });
    assert_eq!(one, three);
}

#[test]
fn what_a_simulation_did_not_see_is_not_shown_as_impossible() {
    let matrix =
        lab_with(Effort::Simulate(500), 1, 0).matrix(&duel(), &lineup(&["_", "Paladin"], None), false).unwrap();
    let warrior = matrix.chances(0, 0);
    assert_eq!([warrior.win.brief(), warrior.loss.brief(), warrior.win.to_string()], ["~<0.8%", "~>99.2%", "<0.8%"]);
}
