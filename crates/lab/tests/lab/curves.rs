//! Sweeps of a battle's arguments.

use serde_json::json;
use tiltyard_lab::sweep::{Plan, Point, Sweep};
use tiltyard_lab::{Vary, chart};

use crate::{assert_exactly, assert_refused, lab, lineup, pack};

const RULES: &str = "record Foe { name: text, might: int }
    table foes: Foe = [Foe(name: \"Rat\", might: 0), Foe(name: \"Orc\", might: 22), Foe(name: \"Lich\", might: 41)]
    battle fight(bonus: int, foe: Foe, level: int in 1..9) {
      return if 1d100 <= 50 + bonus + 5 * level - foe.might { win } else { loss }
    }";

fn swept(arguments: &[&str], vary: &[Vary]) -> tiltyard_lab::Result<(Sweep, Vec<Point>)> {
    let (pack, lineup, mut points) = (pack(RULES), lineup(arguments, None), Vec::new());
    let sweep = lab().sweep(&Plan::all(&pack, &lineup, vary)?[0], &mut |point| {
        points.push(point.clone());
        Ok(())
    })?;
    Ok((sweep, points))
}

#[test]
fn an_argument_may_be_given_left_out_or_blank() {
    for (arguments, base) in [(&["0", "Orc", "3"][..], 0.43), (&["0", "Orc"], 0.33), (&["0", "Orc", "_"], 0.33)] {
        let (sweep, points) = swept(arguments, &["level".into()]).unwrap();
        assert_eq!((sweep.battle.as_deref(), points.len()), (Some("fight(0, Orc, level)"), 9));
        assert_exactly(&sweep.base.figure, base);
        assert_exactly(&points[8].bout.figure, 0.73);
        assert_eq!(sweep.break_even_lines(), ["level between 4 and 5"]);
    }
    let (against_all, points) = swept(&["0"], &["level=1..2".into()]).unwrap();
    assert_eq!(against_all.title, "win in fight(0, foe, level), the mean of 3 matchups");
    assert_exactly(&points[0].bout.figure, 0.34);
}

#[test]
fn each_row_gets_a_line_and_a_break_even() {
    let (sweep, points) = swept(&["0"], &["level=1..9".into(), Vary::by("foes")]).unwrap();
    assert_eq!(json!(points[26].settings), json!([9, "Lich"]));
    assert_exactly(&points[26].bout.figure, 0.54);
    let lines = [
        "with foe = Orc: level between 4 and 5",
        "with foe = Lich: level between 8 and 9",
        "with foe = Rat: never seen to be behind",
    ];
    assert_eq!(sweep.break_even_lines(), lines);
    assert!(
        matches!(sweep.chart(1).plot, chart::Plot::Lines(lines) if lines.series.len() == 3 && lines.series[2].name == "Lich")
    );
}

#[test]
fn a_row_that_is_an_argument_follows_the_cells_that_are_varied() {
    let (_, points) = swept(&["0", "1"], &["Orc.might=0,10".into(), Vary::by("foe=Orc,Rat")]).unwrap();
    points.iter().zip([0.55, 0.45, 0.55, 0.55]).for_each(|(point, known)| assert_exactly(&point.bout.figure, known));
}

#[test]
fn a_slip_is_refused_before_any_battle() {
    for (arguments, vary, words) in [
        (&["0", "Orc"][..], Vary::written("level=1..30"), "it must be in 1..9"),
        (&["0", "Orc"], Vary::written("levle=1..3"), "did you mean `level`?"),
        (&["0", "Orc"], Vary::written("level+=1..3"), "no value of its own"),
        (&[], Vary::written("level=1..3"), "bonus: int"),
        (&["Orc", "1"], Vary::written("bonus"), "needs a range"),
        (&["0", "1"], Vary::by("fose"), "did you mean `foe"),
    ] {
        assert_refused(swept(arguments, &[vary]), words);
    }
}
