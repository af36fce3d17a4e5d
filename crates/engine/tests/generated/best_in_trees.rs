//! Best play is what expectiminimax gives, from the start and wherever a live battle stands.

use std::cell::Cell;

use num_traits::{One, ToPrimitive, Zero};
use tiltyard_engine::dice::Stream;
use tiltyard_engine::game::{BestPlay, Request};
use tiltyard_engine::solve::{Budget, Unsolved};

use crate::cards::card_game_with_choices;
use crate::enumerate::{ByWeights, Fraction, fraction};
use crate::hidden::{is_accepted, shuffled_game};
use crate::minimax::Node;
use crate::pools::pool_game_with_choices;
use crate::programs::{Flavour, game};
use crate::{ShownOnFailure, checked, players, seeds};

/// The twin adds a track's amounts up in floats, as a battle does, so its totals have their own rounding.
const ROUNDING_OF_A_TRACK: f64 = 1e-12;

/// The bounds must hold the worth, and be tight.
#[track_caller]
pub fn assert_bounds((least, most): (f64, f64), worth: &Fraction, slack: f64) {
    let near = worth.to_f64().unwrap();
    let size = near.abs().max(1.0);
    let holds = fraction(least - slack * size) <= *worth && *worth <= fraction(most + slack * size);
    assert!(holds && most - least < 1e-9 * size, "{least} to {most}, and the twin has {near}");
}

#[test]
fn best_play_matches_expectiminimax() {
    let (mut games, mut with_goals, mut looked_up) = (0, 0, 0);
    let sources = seeds(200).flat_map(|it| [(it, game(it, Flavour::Tame)), (it, card_game_with_choices(it))]);
    for (seed, source) in sources.chain(seeds(60).map(|it| (it, pool_game_with_choices(it)))) {
        let _shown = ShownOnFailure(seed, &source);
        let query = checked(&source).battle(None, &[]).unwrap();
        let (sides, tracks, is_turned) = (players(seed), query.function.tracks.len(), seed % 6 == 3);
        let goal = (seed % 3 == 0 && tracks > 0).then(|| seed as usize / 6 % tracks);
        let (is_turned, slack) = goal.map_or((false, 0.0), |_| (is_turned, ROUNDING_OF_A_TRACK));
        let root = query.has_choices().then(|| Node::of(&query, goal, &mut Vec::new(), &mut 300));
        let Some(root) = root.flatten() else { continue };
        let request = Request { sides, goal: goal.map(|track| (track, None, is_turned)), ..Request::default() };
        let best = match BestPlay::solve(&query, &request, Budget::USUAL, None) {
            Err(Unsolved::KeyedGoal) => continue,
            solved => solved.unwrap(),
        };
        let edge = |node: &Node| node.edge(sides, is_turned);
        assert_bounds(best.edge, &edge(&root), slack);
        // This holds the frozen chain's edge against those bounds.
        assert!(best.odds(None).unwrap().1.error < 1e-9 * best.edge.0.abs().max(1.0));

        let (node, mut rng) = (Cell::new(&root), fastrand::Rng::with_seed(seed));
        let mut dice = ByWeights(|weights: Vec<Fraction>| {
            let Node::Draw(outcomes) = node.get() else { panic!("the tree draws nothing here") };
            let at = rng.choice((0..weights.len()).filter(|&at| !weights[at].is_zero()).collect::<Vec<_>>()).unwrap();
            node.set(outcomes[at].1.as_ref().unwrap());
            at
        });
        let mut table = best.game().start(false, &Stream::new(seed, 0), &mut dice, 10_000);
        while let here @ Node::Choice(asked, options) = node.get() {
            let (weighed, held) = (best.advice(&table, None).unwrap(), best.goal_so_far(&table));
            let is_in_turn = table.offers().0.iter().any(|offer| offer.indices.len() < 2);
            for it in weighed.iter().filter(|_| is_in_turn) {
                let (least, most) = if asked.side == 0 { (it.least, it.most) } else { (-it.most, -it.least) };
                assert_bounds((least + held, most + held), &edge(&options[it.position]), slack);
                looked_up += 1;
            }
            if is_in_turn || asked.is_held {
                assert_bounds(best.odds_from(&table, None).unwrap().1.edge.unwrap(), &edge(here), slack);
            }
            let position = weighed[(seed as usize + table.picks as usize) % weighed.len()].position;
            node.set(&options[position]);
            table.pick(best.game(), position, &mut dice);
        }
        (games, with_goals) = (games + 1, with_goals + usize::from(goal.is_some()));
    }
    println!("{games} games, {with_goals} with goals, {looked_up} options");
    assert!(games > seeds(200).count() / 3 && with_goals > games / 10 && looked_up > games, "{games} games");
}

#[test]
fn best_play_knows_only_what_has_been_seen() {
    let (mut games, mut worth_a_peek) = (0, 0);
    for (seed, source) in seeds(80).map(|it| (it, shuffled_game(it))).filter(|(_, source)| is_accepted(source)) {
        let _shown = ShownOnFailure(seed, &source);
        let (query, sides) = (checked(&source).battle(None, &[]).unwrap(), players(seed));
        let Some(root) = Node::of(&query, None, &mut Vec::new(), &mut 3000) else { continue };
        let edge = Node::edge_by_what_is_seen(vec![(Fraction::one(), &root)], sides);
        let best = BestPlay::solve(&query, &Request { sides, ..Request::default() }, Budget::USUAL, None).unwrap();
        assert_bounds(best.edge, &edge, 0.0);
        (games, worth_a_peek) = (games + 1, worth_a_peek + usize::from(root.edge(sides, false) != edge));
    }
    println!("{games} games, {worth_a_peek} in which a peek would pay");
    assert!(worth_a_peek > games / 4 && games > 10, "{games} games, {worth_a_peek} in which a peek would pay");
}
