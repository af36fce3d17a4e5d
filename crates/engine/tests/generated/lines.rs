//! On fights too large to write out, passing whole lines of states gives what passing them one at a time does.

use tiltyard_engine::solve::{Budget, Shortcuts, Solution, solve, solve_by};
use tiltyard_engine::{Purpose, specialise};

use crate::chains::fight;
use crate::solved::assert_sums_to_one;
use crate::{ShownOnFailure, checked, seeds};

/// Whether lines were passed, which shows in the work done.
fn compare(seed: u64, source: &str) -> bool {
    let _shown = ShownOnFailure(seed, source);
    let program = checked(source);
    let routine = specialise(&program.battle(None, &[]).unwrap(), Purpose::Solve).unwrap();
    let Ok(plain) = solve_by(&routine, Budget::USUAL, Shortcuts::NONE) else { return false };
    let quick = solve(&routine, Budget::USUAL).unwrap();
    assert_sums_to_one(&quick);
    assert_eq!(quick.states, plain.states);
    let assert_alike = |ours: f64, theirs: f64| {
        assert!((ours - theirs).abs() <= quick.error_in(ours) + plain.error_in(theirs), "{ours} against {theirs}");
    };
    assert_eq!(quick.stalemate > 0.0, plain.stalemate > 0.0);
    assert_alike(quick.stalemate, plain.stalemate);
    for outcome in 0..3 {
        let share = |solution: &Solution| {
            solution.results.iter().find(|share| share.words == [outcome]).map(|share| share.probability)
        };
        assert_eq!(share(&quick).is_some(), share(&plain).is_some());
        assert_alike(share(&quick).unwrap_or(0.0), share(&plain).unwrap_or(0.0));
        for track in 0..routine.tracks.len() {
            let mean = |solution: &Solution| solution.track_mean(track, None, |words| words == [outcome]);
            if let Some((ours, theirs)) = mean(&quick).zip(mean(&plain)) {
                assert!(
                    (ours.value - theirs.value).abs() <= ours.error() + theirs.error(),
                    "{ours:?} against {theirs:?}"
                );
            }
        }
    }
    quick.work != plain.work
}

#[test]
fn generated_fights_match_the_plain_traversal() {
    let by_lines: Vec<bool> = seeds(150).map(|seed| compare(seed, &fight(seed, 70))).collect();
    assert!(by_lines.iter().filter(|by_lines| **by_lines).count() > by_lines.len() / 25, "{by_lines:?}");
}

#[test]
fn each_way_through_a_component_of_lines_matches_the_plain_traversal() {
    let rounds = [
        // Down, up, and both ways along the longest variable.
        "a -= 1d3 - 1\nb -= 1d2 - 1",
        "a = min(a + 1d3 - 1, 301)\nb -= 1d2 - 1\nif a > 300 { return draw }",
        "a = min(a + 1d6 - 4, 300)\nb -= 1d2 - 1",
        // Lines that lead back to one another.
        "a -= 1d3 - 1\nb = min(b + 1d4 - 3, 60)",
        "if chance(50%) { c = 1 - c }\na -= c * 1d3\nb -= (1 - c) * (1d2 - 1)",
        // A corner that is never left.
        "if a > 20 or b > 20 { a -= 1d3 - 1\nb -= 1d2 - 1 } else { a = min(a + 1d3 - 2, 20)\na = max(a, 1) }",
    ];
    let by_lines = rounds.map(|round| {
        let source = format!(
            "battle fight() {{\nvar a = 150\nvar b = 60\nvar c = 0\nloop {{\ntrack rounds += 1\n{round}\n\
             if chance(10%) {{ track lately = 0 }}\ntrack lately += 1\n\
             if b <= 0 {{ return win }}\nif a <= 0 {{ return loss }}\n}}\n}}\n"
        );
        compare(0, &source)
    });
    assert_eq!(by_lines, [true; 6]);
}
