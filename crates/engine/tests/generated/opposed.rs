//! Two rolls that are merged into one draw have the odds that counting every pair of faces gives.

use fastrand::Rng;
use tiltyard_engine::solve::{Budget, solve};
use tiltyard_engine::{Purpose, specialise};

use crate::solved::assert_fails;
use crate::{ShownOnFailure, checked, seeds};

type Holds = fn(&i64, &i64) -> bool;
const COMPARISONS: [(&str, Holds); 6] =
    [("<", i64::lt), ("<=", i64::le), (">", i64::gt), (">=", i64::ge), ("==", i64::eq), ("!=", i64::ne)];

#[test]
fn merged_rolls_match_every_pair_counted() {
    let mut merged = 0;
    for seed in seeds(300) {
        let mut rng = Rng::with_seed(seed);
        let [ours, theirs] = [(); 2].map(|()| rng.i64(-60..60)).map(|low| low..=low + rng.i64(25..90));
        let ((sign, holds), is_read_later) = (COMPARISONS[rng.usize(..6)], rng.usize(..4) == 0);
        let source = format!(
            "battle test() {{\nlet a = roll({}, {})\nlet b = roll({}, {})\n\
             if a {sign} b {{\ntrack hits += 1\nreturn if {} {{ win }} else {{ draw }}\n}}\nreturn loss\n}}",
            ours.start(),
            ours.end(),
            theirs.start(),
            theirs.end(),
            if is_read_later { "b > 0" } else { "true" }
        );
        let _shown = ShownOnFailure(seed, &source);
        let routine = specialise(&checked(&source).battle(None, &[]).unwrap(), Purpose::Solve).unwrap();
        merged += usize::from(format!("{routine:?}").contains("Weighted"));
        let pairs: Vec<_> = ours.flat_map(|a| theirs.clone().map(move |b| (a, b))).collect();
        let wins = pairs.iter().filter(|(a, b)| holds(a, b) && (!is_read_later || *b > 0)).count();
        let solution = solve(&routine, Budget::USUAL).unwrap();
        let found: f64 = solution.results.iter().filter(|it| it.words[0] == 0).map(|it| it.probability).sum();
        assert!((found - wins as f64 / pairs.len() as f64).abs() <= solution.error + 1e-16, "{found}");
    }
    assert!(merged > 100, "{merged}");
}

#[test]
fn an_error_behind_merged_rolls_still_has_its_dice() {
    let source = "battle test() {\nif roll(1, 500) > roll(1, 900) { track share = 6 // (1d6 - 3) }\nreturn win\n}";
    let query = checked(source).battle(None, &[]).unwrap();
    assert_fails(&query, [false; 2], solve(&specialise(&query, Purpose::Solve).unwrap(), Budget::USUAL));
}
