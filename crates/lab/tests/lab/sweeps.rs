//! Sweeps, and all that `--vary` and `--metric` refuse.

use tiltyard::Pack;
use tiltyard_lab::sweep::{Plan, Point, Sweep};

use crate::{assert_exactly, assert_refused, duel, lab, lineup, pack, words};

fn sweep(pack: &Pack, arguments: &[&str], metric: Option<&str>, vary: &[&str]) -> (Sweep, Vec<Point>) {
    let (lineup, mut points) = (lineup(arguments, metric), Vec::new());
    let sweep = lab().sweep(&Plan::all(pack, &lineup, &words(vary)).unwrap()[0], &mut |point| {
        points.push(point.clone());
        Ok(())
    });
    (sweep.unwrap(), points)
}

fn values(pack: &Pack, metric: &str, vary: &[&str]) -> Vec<f64> {
    sweep(pack, &[], Some(metric), vary).1.iter().map(|point| point.bout.figure.value).collect()
}

#[test]
fn breakpoints_are_where_the_hits_to_kill_change() {
    let (sweep, _) = sweep(&duel(), &["Warrior", "Wizard"], None, &["Warrior.atk=10..40"]);
    let found: Vec<_> = sweep
        .landmarks
        .breakpoints
        .iter()
        .map(|it| (it.to.number().unwrap() as u32, it.quickest.unwrap()[1].win))
        .collect();
    let hits = |attack: u32| 80u32.div_ceil(attack);
    let known =
        (11..=40).filter(|attack| hits(*attack) < hits(attack - 1)).map(|attack| (attack, Some(hits(attack).into())));
    assert_eq!(found, known.collect::<Vec<_>>());
    let [even] = &sweep.landmarks.break_even[..] else { panic!("{:?}", sweep.landmarks) };
    assert_eq!((even.from.number(), even.to.number(), even.is_rising), (Some(26.0), Some(27.0), true));
}

#[test]
fn a_float_breaks_even_to_six_digits_and_a_smooth_curve_has_no_breakpoints() {
    let rules = pack("param p = 0.1\nbattle twice() { return if chance(p) and chance(p) { win } else { loss } }");
    let (sweep, points) = sweep(&rules, &[], None, &["p=0..100%"]);
    assert_eq!((points.len(), sweep.landmarks.breakpoints.len()), (21, 0));
    assert_eq!(sweep.landmarks.break_even[0].at.as_ref().unwrap().to_string(), "70.7107%");
    assert_exactly(&points[10].change, 0.24);
}

#[test]
fn a_jump_in_any_metric_is_a_breakpoint() {
    let (sweep, _) = sweep(&pack("param x = 0"), &[], Some("x + 50 * (x // 7)"), &["x=0..20"]);
    assert_eq!(sweep.landmarks.breakpoints.iter().map(|it| it.to.to_string()).collect::<Vec<_>>(), ["7", "14"]);
}

#[test]
fn every_kind_of_dial_can_be_swept() {
    let rules = "enum E { x, y }
        param k = 1.0
        param mode: E = x
        param steps = [1, 2]
        record R { name: text, hp: int in 1..25, twice: int = 2 * hp }
        table rs: R = [R(name: \"A\", hp: 10), R(name: \"B b\", hp: 20)]
        chart c[E, E]: float from \"c.csv\"";
    let pack = Pack::from_files([("r.tilt", rules), ("c.csv", ",x,y\nx,1,2\ny,3,4\n")]).unwrap();
    let total = "rs.map(r => r.twice).sum()";
    assert_eq!(values(&pack, total, &["rs.hp=1..3"]), [4.0, 8.0, 12.0]);
    assert_eq!(values(&pack, total, &["rs.hp+=-15..15:15"]), [12.0, 60.0, 100.0], "cells stay inside their range");
    assert_eq!(values(&pack, total, &["rs.hp*=50%,110%"]), [30.0, 66.0]);
    assert_eq!(values(&pack, total, &["B b.hp=1..<3"]), [22.0, 24.0]);
    assert_eq!(values(&pack, "c[mode, y] * k", &["c[y, y]=5,6", "mode"]), [2.0, 2.0, 5.0, 6.0]);
    assert_eq!(values(&pack, "k", &["k=-0.3..0.3:0.1"]), [-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3]);
    assert_eq!(values(&pack, "steps.sum()", &["steps[1]"]), [2.0, 3.0, 4.0, 5.0]);
}

#[test]
fn a_metric_of_probabilities_need_not_be_one() {
    let rules = pack("param p = 0.5\nbattle b() { return if chance(p) { win } else { loss } }");
    assert_exactly(&sweep(&rules, &[], Some("win + win"), &["p=0.9"]).1[0].bout.figure, 1.8);
    let (sweep, points) = sweep(&rules, &[], Some("win - 30%"), &["p=0.9,0.1,0.2"]);
    assert!(points[0].bout.figure.high < 0.0, "a list of numbers is swept in order");
    assert_eq!(sweep.landmarks.break_even.iter().map(|it| it.to.number()).collect::<Vec<_>>(), [Some(0.9)]);
}

#[test]
fn ranges_and_break_evens_keep_their_digits_at_any_scale() {
    let rules = pack("param n = 5\nparam x = 1.0");
    assert_eq!(values(&rules, "n", &["n=1..4000001:2000000"]), [1.0, 2_000_001.0, 4_000_001.0]);
    let (sweep, _) = sweep(&rules, &[], Some("x - 1.23456"), &["x=0..1e9"]);
    assert_eq!(sweep.landmarks.break_even[0].at.as_ref().unwrap().number(), Some(1.23456));
}

#[test]
fn an_item_inside_a_cell_reaches_the_defaults_and_a_keyed_track_has_a_short_name() {
    let rules = "record R { name: text, parts: [int; 2], total: int = parts.sum() }
        table written: R = [R(name: \"A\", parts: [1, 2])]
        table read: R from \"r.csv\"
        battle b() {\n track seen[7] = A.total + B.total\n return win }";
    let pack = Pack::from_files([("r.tilt", rules), ("r.csv", "name,parts\nB,\"10, 20\"")]).unwrap();
    assert_eq!(values(&pack, "seen[7]", &["A.parts[0]=4", "B.parts[1]=50"]), [66.0]);
}

#[test]
fn rows_with_no_names_of_their_own_follow_a_swept_column() {
    let rules = "record Unit { name: text = \"anon\", hp: int }
        table units: Unit from \"u.csv\" keep all
        battle test(unit: Unit) { return if 1d10 <= unit.hp { win } else { loss } }";
    let pack = Pack::from_files([("r.tilt", rules), ("u.csv", "name,hp\nImp,5\n,6\n,7\n")]).unwrap();
    let (_, points) = sweep(&pack, &["_"], None, &["units.hp=1,9"]);
    points.iter().zip([0.1, 0.9]).for_each(|(point, win)| assert_exactly(&point.bout.figure, win));
}

#[test]
fn a_long_sweep_keeps_few_points_and_hands_on_all() {
    let (sweep, points) = sweep(&pack("param x = 0"), &[], Some("x - 4320.5"), &["x=1..5000"]);
    assert!(points.len() == 5000 && sweep.shown[0].len() <= 402);
    assert_eq!(sweep.landmarks.break_even[0].to.number(), Some(4321.0));
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let refuse = |metric: Option<&str>, vary: &[&str], message: &str| {
        assert_refused(Plan::all(&duel(), &lineup(&["Warrior", "Wizard"], metric), &words(vary)), message);
    };
    for (vary, message) in [
        ("Warior.atk=1..2", "did you mean `Warrior`?"),
        ("fighters.atck=1..2", "did you mean `atk`?"),
        ("Warrior.atk=40..10", "this range is empty"),
        ("Warrior.atk=10..<10", "this range is empty"),
        ("Warrior.atk=10..", "not complete"),
        ("Warrior.atk=", "not complete"),
        ("Warrior.atk=10-40", "write `10..40`"),
        ("Warrior.hp=80%..120%", "write `Warrior.hp*=...`"),
        ("a=1..2", "is a `Fighter`, not a number"),
        ("Warrior.atk=1..9:0", "a step must be above 0"),
        ("Warrior.atk=1..2.5", "expected a whole number"),
        ("Warrior.hp=0..9", "it must be in 1..1000000"),
        ("Warrior.matk", "needs a range"),
        ("Warrior.atk+=0..99_999_999", "the limit is 10,000,000"),
        ("rules=1..2", "not a number"),
        ("damage=1..2", "is a function"),
    ] {
        refuse(None, &[vary], message);
    }
    refuse(None, &["fighters.hp=1..2", "Wizard.hp=1..2"], "`Wizard.hp` is varied twice");
    for (metric, message) in [
        ("win > loss", "write `probability(...)`"),
        ("odds(duel(a, b))", "add `.win`"),
        ("a.name", "must be a number, but this is text"),
        ("round", "did you mean `rounds`?"),
        ("1d6", "cannot rest on one throw"),
    ] {
        refuse(Some(metric), &["Warrior.atk=1..2"], message);
    }
}
