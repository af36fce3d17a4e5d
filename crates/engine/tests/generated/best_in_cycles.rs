//! In games that go round, best play has the twin's worth, its picks secure that worth, and its odds are theirs.

use num_traits::{One, ToPrimitive, Zero};
use tiltyard_engine::game::{BestPlay, Request};
use tiltyard_engine::solve::{Budget, Unsolved};
use tiltyard_lang::Player;

use crate::arenas::Arena;
use crate::best_in_trees::assert_bounds;
use crate::enumerate::{Fraction, fraction};
use crate::matrix_game::{mean, ways_to_play};
use crate::strategies::{Gain, Strategy, strategies, totals, worths};
use crate::{ShownOnFailure, checked, players, seeds};

/// How the solver has each side play, slips and all.
fn picks(arena: &Arena, best: &BestPlay, sides: [Player; 2]) -> [Strategy; 2] {
    let mut picks = [0, 1].map(|side| strategies(arena, side, sides[side]).swap_remove(0));
    let mut solver = best.solver(None);
    let labels = solver.labels().to_vec();
    let visited = solver.each_decision(&mut |decision| {
        for (side, options) in decision.options.iter().enumerate().filter(|(_, options)| !options.is_empty()) {
            let at: usize = labels[options[0].label].choice.parse().unwrap();
            let ways = ways_to_play(sides[side], arena.rooms[at].sizes[side], arena.rooms[at].favourites[side]);
            if ways.len() > 1 {
                let total: Fraction = options.iter().map(|it| fraction(it.share)).sum();
                let meant: Vec<Fraction> = options.iter().map(|it| fraction(it.share) / &total).collect();
                picks[side][at] = (0..ways.len()).map(|own| mean(&meant, ways.iter().map(|way| &way[own]))).collect();
            }
        }
    });
    visited.map(|()| picks).unwrap()
}

#[test]
fn best_play_matches_trying_every_strategy() {
    let (mut stalled, mut mixed, mut loose, mut refused) = (0, 0, 0, 0);
    for seed in seeds(400) {
        let (arena, sides) = (Arena::of(seed), players(seed));
        let source = arena.in_tilt();
        let _shown = ShownOnFailure(seed, &source);
        let sign = [None, None, None, Some(1), Some(-1)][seed as usize % 5];
        let gain: Gain = &|gold, edge| sign.map_or(edge.unwrap_or(0), |sign| sign * gold);
        let request = Request { sides, goal: sign.map(|sign| (0, None, sign < 0)), ..Request::default() };
        let best = match BestPlay::solve(&checked(&source).battle(None, &[]).unwrap(), &request, Budget::USUAL, None) {
            // Such a battle may last millions of rounds, or have no best mix.
            Err(Unsolved::TooFine) => {
                refused += 1;
                continue;
            }
            solved => solved.unwrap(),
        };
        let ((least, most), size) = (best.edge, best.edge.0.abs().max(1.0));
        if arena.is_in_turn() {
            assert_bounds(best.edge, &worths(&arena, sides, gain, arena.lives)[0], 0.0);
        }
        let odds = best.odds(None).map(|(_, odds)| odds);
        refused += usize::from(odds.is_err());
        if arena.lives != [1; 2] {
            continue;
        }

        let [first, second] = picks(&arena, &best, sides);
        let total = |sides: [&Strategy; 2], gain: Gain| totals(&arena, sides, gain, &[None, None])[0].to_f64().unwrap();
        let secured =
            strategies(&arena, 1, sides[1]).iter().map(|it| total([&first, it], gain)).fold(f64::MAX, f64::min);
        let conceded =
            strategies(&arena, 0, sides[0]).iter().map(|it| total([it, &second], gain)).fold(f64::MIN, f64::max);
        let slack = 1e-9 * size;
        assert!(secured >= least - slack && conceded <= most + slack, "{least} to {most}: {secured} to {conceded}");

        let Ok(odds) = odds else { continue };
        for (outcome, edge) in [(0, 1), (1, -1), (2, 0)] {
            let found: f64 = odds.results.iter().filter(|it| it.words == [outcome]).map(|it| it.probability).sum();
            let expected = total([&first, &second], &|_, own| (own == Some(edge)).into());
            assert!((found - expected).abs() <= odds.error + 1e-14, "outcome {outcome}: {found}, and not {expected}");
        }
        stalled += usize::from(odds.stalemate > 0.0);
        let is_mixed = |mix: &Vec<Fraction>| mix.iter().any(|share| !share.is_zero() && !share.is_one());
        mixed += usize::from(sides == [Player::Best; 2] && first.iter().any(is_mixed));
        loose += usize::from(most - least > slack);
    }
    let (all, counts) =
        (seeds(400).count(), format!("{stalled} stalled, {mixed} mixed, {loose} loose, {refused} refused"));
    println!("{counts}");
    assert!(stalled > all / 20 && mixed > all / 200 && loose + refused <= all / 50, "{counts}");
}
