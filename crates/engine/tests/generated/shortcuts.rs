//! On fights too large to write out, the solver's shortcuts give what passing plain states one at a time does.

use tiltyard_engine::solve::{Budget, Shortcuts, Solution, Unsolved, solve, solve_by};
use tiltyard_engine::{Purpose, specialise};

use crate::chains::fight;
use crate::solved::{assert_fails, assert_sums_to_one};
use crate::teams::long_team_game;
use crate::{ShownOnFailure, checked, choosing_by_itself, rates, seeds};

/// Whether lines were passed, which shows in the work done.
fn compare(seed: u64, source: &str) -> bool {
    let _shown = ShownOnFailure(seed, source);
    let program = checked(source);
    let routine = specialise(&program.battle(None, &[]).unwrap(), Purpose::Solve).unwrap();
    let Ok(plain) = solve_by(&routine, Budget::USUAL, Shortcuts::NONE) else { return false };
    let quick = solve(&routine, Budget::USUAL).unwrap();
    assert_eq!(quick.states, plain.states);
    assert_same_odds(&quick, &plain, routine.tracks.len());
    quick.work != plain.work
}

fn assert_same_odds(quick: &Solution, plain: &Solution, tracks: usize) {
    assert_sums_to_one(quick);
    let assert_alike = |ours: f64, theirs: f64| {
        assert!((ours - theirs).abs() <= quick.error_in(ours) + plain.error_in(theirs), "{ours} against {theirs}");
    };
    assert_eq!(quick.stalemate > 0.0, plain.stalemate > 0.0);
    assert_alike(quick.stalemate, plain.stalemate);
    for outcome in 0..3 {
        let share = |solution: &Solution| {
            solution.results.iter().find(|share| share.words == [outcome]).map(|share| share.probability)
        };
        assert_eq!(share(quick).is_some(), share(plain).is_some());
        assert_alike(share(quick).unwrap_or(0.0), share(plain).unwrap_or(0.0));
        for track in 0..tracks {
            let mean = |solution: &Solution| solution.track_mean(track, None, |words| words == [outcome]);
            if let Some((ours, theirs)) = mean(quick).zip(mean(plain)) {
                assert!(
                    (ours.value - theirs.value).abs() <= ours.error() + theirs.error(),
                    "{ours:?} against {theirs:?}"
                );
            }
        }
    }
}

#[test]
fn sorted_teams_and_pages_match_plain_states() {
    let (mut sorted, mut paged, mut all) = (0, 0, 0);
    for seed in seeds(150) {
        let source = long_team_game(seed);
        let _shown = ShownOnFailure(seed, &source);
        let query = checked(&source).battle(None, &[]).unwrap();
        let in_order = source.replace("var round = 0", "var round = 0 * (ours[0].hp + theirs[0].hp)");
        let in_order = checked(&in_order).battle(None, &[]).unwrap();
        let [routine, unsorted] = [&query, &in_order].map(|it| choosing_by_itself(it, Purpose::Solve, rates(seed)));
        let budget = Budget { work: 300_000_000, ..Budget::USUAL };
        let in_pages = Shortcuts { hashed_before_pages: 0, least_page: 0, ..Shortcuts::USUAL };
        let (plain, quick) = match solve_by(&unsorted, budget, Shortcuts::NONE) {
            Err(Unsolved::Fails(_)) => {
                assert_fails(&query, rates(seed), solve_by(&routine, Budget::USUAL, in_pages));
                continue;
            }
            Err(_) => continue,
            Ok(plain) => (plain, solve_by(&routine, Budget::LARGE, in_pages).unwrap()),
        };
        assert_same_odds(&quick, &plain, routine.tracks.len());
        let unpaged = solve_by(&routine, Budget::LARGE, Shortcuts { pages: false, ..Shortcuts::USUAL }).unwrap();
        sorted += usize::from(2 * quick.states < plain.states);
        (paged, all) = (paged + usize::from(quick.work != unpaged.work), all + 1);
    }
    assert!(sorted > all / 3 && paged > all / 3 && all > 0, "of {all}, {sorted} were sorted and {paged} in pages");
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
