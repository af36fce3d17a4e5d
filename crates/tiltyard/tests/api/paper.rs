//! Arithmetic agrees with paper.

use tiltyard::{Distribution, Odds, OddsOptions, Pack, Value};

const RULES: &str = "
param share: float in 0..0.3 = 0.1 * 3

battle burn() {
  var hp = 100%
  loop {
    track rounds += 1
    track burnt += if chance(50%) { 0.1 * 3 } else { 0.3 }
    hp -= 10%
    if hp <= 0 { return win }
  }
}

battle dodge() {
  loop { if not chance(70% + 20% + 10%) { return win } }
}

fn pity() -> int {
  var odds = 5%
  var pulls = 1
  while not chance(odds) {
    odds += 5%
    pulls += 1
  }
  return pulls
}

fn tries(fails: float) -> int {
  while chance(fails) { track tries += 1 }
  return 0
}

battle patience() { return [win][tries(99.9999999999%)] }
";

fn pack() -> Pack {
    Pack::from_files([("rules.tilt", RULES)]).unwrap()
}

fn distribution(text: &str) -> Distribution {
    pack().expression(text).unwrap().distribution(&OddsOptions::default()).unwrap()
}

fn odds(battle: &str, detail: &[&str]) -> Odds {
    let mut options = OddsOptions::default();
    options.detail = detail.iter().map(|it| it.to_string()).collect();
    pack().battle(Some(battle), &[""; 0]).unwrap().odds(&options).unwrap()
}

fn values(distribution: &Distribution) -> Vec<Value> {
    distribution.values.iter().map(|it| it.value.clone()).collect()
}

#[test]
fn what_is_true_on_paper_is_true() {
    let truths = [
        "57 <= 100 * 57% and not (57 > 100 * 57%)",
        "0.1 + 0.2 == 0.3",
        "1000.1 - 1000 == 0.1",
        "1 - 1 / 3 == 2 / 3",
        "0.1 * 3 - 0.3 == 0",
        "0.1 * 3 in 0..0.3 and 0.1 * 3 not in 0..<0.3 and 0.1 * 3 in [0.3]",
        "(match 100 * 57% { 0..<57 => 1, 57 => 2, _ => 3 }) == 2",
        "mod(1000.7, 0.2) == 0.1",
        "[0.1 * 3, 0.3].index_of(0.3) == 0",
        "[0.1; 1000].sum() - 100 == 0",
        "uniform(0.1 * 3, 0.3) == 0.3",
        "pick([1, 2], [1, 1 - 0.9 - 0.1]) == 1",
        // What differs on paper still differs, however small or large it is.
        "1e-20 > 0 and 1e-20 < 2e-20 and 1e-30 + 1e-30 == 2e-30",
        "1.000000000001 > 1 and 1 - 0.999999999999 == 1e-12",
        "1e15 + 1 > 1e15 and 1e15 + 1 - 1e15 == 1",
    ];
    for truth in truths {
        assert_eq!(values(&distribution(truth)), [Value::Bool(true)], "{truth}");
    }
}

#[test]
fn percentages_add_up() {
    let burn = odds("burn", &["burnt"]);
    assert_eq!(burn.tracks[0].1.overall.mean, Some(10.0));
    assert_eq!(values(burn.tracks[1].1.distribution.as_ref().unwrap()), [Value::Float(3.0)]);
    assert_eq!(odds("dodge", &[]).outcomes.stalemate, 1.0);
    assert!((distribution("pity()").mean.unwrap() - 5.293584586).abs() < 1e-9);
    assert!((odds("patience", &[]).tracks[0].1.overall.mean.unwrap() - 999_999_999_999.0).abs() < 0.01);
}

#[test]
fn values_that_are_equal_on_paper_are_listed_once() {
    let tenths: Vec<Value> = (2..=12).map(|tenths| Value::Float(f64::from(tenths) / 10.0)).collect();
    assert_eq!(values(&distribution("1d6 * 0.1 + 1d6 * 0.1")), tenths);
    assert_eq!(distribution("1d6 / 7 + 1d6 / 7").values.len(), 11);
    assert_eq!(distribution("[1d6 / 7 + 1d6 / 7, 1d2]").values.len(), 22);
    assert_eq!(values(&distribution("100 * 57%")), [Value::Float(57.0)]);
}
