//! A track's median and tail, in claims and in metrics.

use tiltyard::{Effort, OddsOptions, Pack};
use tiltyard_lab::{Figure, Lab, Verdict};

use crate::{assert_exactly, assert_refused, duel, lab, lab_with, lineup, pack};

const RULES: &str = r#"
enum Hand { left, right }
battle chase(stop: float) {
  loop {
    track rounds += 1
    track dealt[if chance(50%) { left } else { right }] += 1.5
    track last[left] = 1d2
    if chance(stop) { return if chance(25%) { win } else { loss } }
  }
}
battle stuck() {
  if chance(40%) { return win }
  loop { track rounds += 1 }
}
"#;

fn measured(lab: &Lab, pack: &Pack, arguments: &[&str], metric: &str) -> tiltyard_lab::Result<Figure> {
    Ok(lab.matrix(pack, &lineup(arguments, Some(metric)), false)?.cell(0, 0).figure.clone())
}

#[test]
fn a_metric_reads_the_battle_s_tracks_exactly_and_by_simulation() {
    let (rules, simulating) =
        (pack(&RULES.replace("stop: float", "stop: float, _hand: bool")), lab_with(Effort::Simulate(200_000), 1, 0));
    for (metric, known) in [
        ("probability(rounds > 5)", 0.75f64.powi(5)),
        ("median(rounds)", 3.0),
        ("percentile(rounds, 90%)", 9.0),
        ("probability(outcome == win and rounds == 1)", 1.0 / 16.0),
        ("probability(loss and rounds == 1)", 3.0 / 16.0),
        ("probability(dealt[left] == 0)", 0.2),
        ("probability(dealt > 3 and last[left] == 2)", 0.75 * 0.75 / 2.0),
        ("probability(chase(50%, true), rounds > 2)", 0.25),
        ("probability(1d4 == 1)", 0.25),
    ] {
        assert_exactly(&measured(&lab(), &rules, &["25%", "_"], metric).unwrap(), known);
        let figure = measured(&simulating, &rules, &["25%", "_"], metric).unwrap();
        assert!((figure.value - known).abs() < 0.005, "{metric}: {figure:?}");
    }
    assert_refused(measured(&lab(), &rules, &["25%", "_"], "median(last)"), "no running total");
    assert_refused(
        measured(&lab(), &rules, &["25%", "_"], "median(dealt[pick([left, right])])"),
        "known before the battle",
    );
}

/// The plain twin is the distribution that `odds --detail` gives, which keeps the track in another way.
#[test]
fn a_tail_is_the_end_of_the_track_s_distribution() {
    let (call, mut options) = (duel().battle(None, &["Archer", "Rogue"]).unwrap(), OddsOptions::default());
    options.detail = vec!["rounds".into()];
    let odds = serde_json::json!(call.odds(&options).unwrap());
    let values = odds["tracks"]["rounds"]["distribution"]["values"].as_array().unwrap();
    for least in 2..8 {
        let tail = values
            .iter()
            .filter(|it| it["value"].as_i64().unwrap() > least)
            .map(|it| it["probability"].as_f64().unwrap());
        let mut asked = lineup(&["Archer", "_"], Some(&format!("probability(rounds > {least})")));
        asked.columns = vec!["Rogue".into()];
        assert_exactly(&lab().matrix(&duel(), &asked, false).unwrap().cell(0, 0).figure, tail.sum());
    }
}

#[test]
fn a_claim_names_the_battle_and_one_that_never_ends_is_never_called_short() {
    let verdict = |condition: &str| {
        let mut options = OddsOptions::default();
        options.max_steps = 2000;
        let claim = format!("{RULES}claim \"it\" {{ for hand in Hand {{ expect {condition} }} }}");
        Lab::new(&options).unwrap().check(&pack(&claim), &[]).unwrap().remove(0).verdict
    };
    assert_eq!(verdict("probability(chase(50%), rounds > 2) == 25%"), Verdict::Holds);
    assert_eq!(verdict("percentile(chase(100%), dealt[hand], 75%) == 1.5"), Verdict::Holds);
    assert_eq!(verdict("median(chase(10%), rounds) < 7"), Verdict::Fails);
    assert_eq!(verdict("probability(stuck(), rounds > 5) < 10%"), Verdict::Undecided);
    assert_eq!(verdict("probability(stuck(), rounds > 5) < 61%"), Verdict::Holds);
    assert_ne!(verdict("probability(chase(0%), rounds > 5) < 10%"), Verdict::Holds);
}
