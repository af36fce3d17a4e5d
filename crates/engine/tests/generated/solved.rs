//! On programs whose every path can be listed, the solver is within its own error bound of the exact fractions.

use std::collections::BTreeMap;

use num_traits::{Signed, ToPrimitive, Zero};
use tiltyard_engine::dice::Script;
use tiltyard_engine::play::{Ending, Interpreter};
use tiltyard_engine::solve::{Budget, Solution, Unsolved, solve};
use tiltyard_engine::{Purpose, specialise};
use tiltyard_lang::Query;
use tiltyard_lang::math::{Word, word};

use crate::cards::{card_game, card_game_with_choices};
use crate::enumerate::{Fraction, Path, fraction, paths};
use crate::hidden::{is_accepted, shuffled_game};
use crate::pools::{pool_game, pool_game_with_choices};
use crate::programs::{Flavour, game, program};
use crate::rows::row_game;
use crate::teams::{overkill_game, short_team_game};
use crate::{ShownOnFailure, checked, choosing_by_itself, rates, seeds};

#[track_caller]
pub fn assert_within(found: f64, error: f64, exact: &Fraction) {
    assert!(
        (fraction(found) - exact).abs() <= fraction(error),
        "{found} is not within {error} of {}",
        exact.to_f64().unwrap()
    );
}

pub fn assert_sums_to_one(solution: &Solution) {
    let total: f64 = solution.results.iter().map(|share| share.probability).sum::<f64>() + solution.stalemate;
    assert!((total - 1.0).abs() <= solution.error + 1e-15, "{solution:?}");
}

/// The solver must meet the error too, and its dice must lead there.
pub fn assert_fails(query: &Query, rates: [bool; 2], solved: Result<Solution, Unsolved>) {
    let solved = match solved {
        Err(Unsolved::Fails(None)) => solve(&choosing_by_itself(query, Purpose::Witness, rates), Budget::USUAL),
        other => other,
    };
    let Err(Unsolved::Fails(Some(answers))) = solved else { panic!("an error was missed: {solved:?}") };
    let routine = choosing_by_itself(query, Purpose::Run, rates);
    let mut script = Script::new(&answers);
    let interpreter = Interpreter::new(&routine);
    let ending = interpreter.play(&mut interpreter.start(&[], 0), &mut script, u64::MAX);
    assert!(
        matches!(&ending, Ending::Failed(failure) if !failure.1.title.contains("scripted")),
        "{ending:?} with {answers:?}"
    );
    assert_eq!(script.unused(), []);
}

#[test]
fn the_solver_matches_every_path_listed() {
    let (mut solved, mut failed) = (0, 0);
    let scripted = seeds(600).flat_map(|seed| [(seed, program(seed, Flavour::Tame)), (seed, card_game(seed))]);
    let games = seeds(200).flat_map(|seed| [(seed, game(seed, Flavour::Tame)), (seed, card_game_with_choices(seed))]);
    let shuffled = seeds(200).map(|seed| (seed, shuffled_game(seed))).filter(|(_, source)| is_accepted(source));
    let pools =
        seeds(400).map(|seed| (seed, if seed % 4 == 0 { pool_game_with_choices(seed) } else { pool_game(seed) }));
    let rows =
        seeds(200).flat_map(|seed| [row_game(seed), short_team_game(seed), overkill_game(seed)].map(|it| (seed, it)));
    for (seed, source) in rows.chain(pools).chain(scripted).chain(games).chain(shuffled) {
        let _shown = ShownOnFailure(seed, &source);
        let query = checked(&source).battle(None, &[]).unwrap();
        let Some(paths) = paths(&query, rates(seed), 600) else { continue };
        let routine = choosing_by_itself(&query, Purpose::Solve, rates(seed));
        let solution = solve(&routine, Budget::USUAL);
        if paths.iter().any(|path| path.value.is_none()) {
            assert_fails(&query, rates(seed), solution);
            failed += 1;
            continue;
        }
        let solution = solution.unwrap();
        assert!(solution.error < 1e-12 && solution.stalemate == 0.0 && !solution.is_cut_off);
        assert_sums_to_one(&solution);
        for outcome in 0..3 {
            let ours: Vec<&Path> = paths.iter().filter(|path| path.value.as_ref().unwrap().word() == outcome).collect();
            let (share, exact) = (
                solution.results.iter().find(|share| share.words == [outcome]),
                ours.iter().map(|path| &path.probability).sum::<Fraction>(),
            );
            assert_eq!(share.is_none(), exact.is_zero(), "outcome {outcome}");
            let Some(share) = share else { continue };
            assert_within(share.probability, solution.error_in(share.probability), &exact);
            for (position, track) in routine.tracks.iter().enumerate() {
                let words = solution
                    .keys
                    .iter()
                    .filter(|(other, _)| *other as usize == position && track.key.is_some())
                    .map(|(_, word)| Some(*word));
                for word in words.chain([None]) {
                    let key = word.zip(track.key.as_ref()).map(|(word, ty)| routine.value(&[word], ty).to_string());
                    let mean = solution.track_mean(position, word, |words| words == [outcome]).unwrap();
                    let total: Fraction =
                        ours.iter().map(|path| path.track(&track.name, key.as_deref()).1 * &path.probability).sum();
                    assert_within(mean.value, mean.error(), &(total / &exact));
                }
            }
        }
        assert_distribution(&query, rates(seed), routine.tracks.iter().position(|track| track.name == "last"), &paths);
        solved += 1;
    }
    assert!(solved > 2 * failed && failed > solved / 20, "{solved} were solved and {failed} failed");
}

fn assert_distribution(query: &Query, rates: [bool; 2], track: Option<usize>, paths: &[Path]) {
    let solution = solve(&choosing_by_itself(query, Purpose::Detail(track.unwrap()), rates), Budget::USUAL).unwrap();
    let mut exact: BTreeMap<(i64, Fraction), Fraction> = BTreeMap::new();
    for path in paths {
        *exact.entry((path.value.as_ref().unwrap().word(), path.track("last", None).1)).or_default() +=
            &path.probability;
    }
    assert_eq!(solution.results.len(), exact.len());
    for share in &solution.results {
        assert_within(
            share.probability,
            solution.error_in(share.probability),
            &exact[&(share.words[0], fraction(share.words[1] as f64))],
        );
    }
}

/// The distribution of the track `last`, after these lines have run on a hand that is not in ascending order.
fn last_after(lines: &str) -> Vec<(Word, f64)> {
    let source = format!(
        "record Player {{ cards: [int; ..2] }}
        fn double(var card: int) {{ card *= 2 }}
        battle fight() {{
          var deck: [int; ..2] = [1, 2]
          var hand: [int; ..3] = [30, 20]
          hand.push(deck.take_random())
          {lines}
          return win
        }}"
    );
    let routine = specialise(&checked(&source).battle(None, &[]).unwrap(), Purpose::Detail(0)).unwrap();
    let results = solve(&routine, Budget::USUAL).unwrap().results;
    let mut shares: Vec<_> = results.iter().map(|share| (share.words[1], share.probability)).collect();
    shares.sort_by_key(|(value, _)| *value);
    shares
}

#[test]
fn a_list_that_is_changed_by_index_keeps_its_order() {
    assert_eq!(last_after("hand[0] = 0\ntrack last = hand.sum()"), [(21, 0.5), (22, 0.5)]);
    assert_eq!(last_after("hand[1] -= 20\nhand[0] *= 3\ntrack last = hand.sum()"), [(91, 0.5), (92, 0.5)]);
    assert_eq!(last_after("double(hand[0])\ntrack last = hand.sum()"), [(81, 0.5), (82, 0.5)]);
    let players = "var players: [Player; ..2] = [Player(cards: [9]), Player(cards: [5])]
        players[0].cards.clear()
        var left = 0
        for player in players { left += player.cards.sum() }
        track last = left";
    assert_eq!(last_after(players), [(5, 1.0)]);
}

#[test]
fn a_float_track_is_added_up_in_the_order_of_play() {
    let lines = "var parts: [float; ..3] = [1e17, -1e17, 1]\nfor part in parts { track last += part }";
    assert_eq!(last_after(lines), [(word(1.0), 1.0)]);
}
