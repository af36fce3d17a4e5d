//! In small games, a search with many look-aheads takes an option that is as good as any, or nearly.

use num_traits::{Signed, ToPrimitive, Zero};
use tiltyard_engine::dice::Stream;
use tiltyard_engine::game::{Computer, Game, Players};
use tiltyard_lang::Player;

use crate::cards::card_game_with_choices;
use crate::enumerate::{ByWeights, Fraction};
use crate::minimax::Node;
use crate::programs::{Flavour, game};
use crate::{ShownOnFailure, checked, seeds};

#[test]
fn search_loses_next_to_nothing_against_expectiminimax() {
    let players = Players { sides: [Player::Search { look_aheads: 2000, sloppiness: 0.0 }; 2], goal: None };
    let (mut lost, mut at_stake) = (0.0, 0.0);
    for (seed, source) in seeds(150).flat_map(|it| [(it, game(it, Flavour::Tame)), (it, card_game_with_choices(it))]) {
        let _shown = ShownOnFailure(seed, &source);
        let query = checked(&source).battle(None, &[]).unwrap();
        let root = Node::of(&query, None, &mut Vec::new(), &mut 400);
        let Some(root) = root.filter(|_| !source.contains("choose_both")) else { continue };
        let (game, node, mut rng) =
            (Game::of(&query).unwrap(), std::cell::Cell::new(&root), fastrand::Rng::with_seed(seed));
        let mut dice = ByWeights(|weights: Vec<Fraction>| {
            let Node::Draw(outcomes) = node.get() else { panic!("the tree draws nothing here") };
            let at = rng.choice((0..weights.len()).filter(|&at| !weights[at].is_zero()).collect::<Vec<_>>()).unwrap();
            node.set(outcomes[at].1.as_ref().unwrap());
            at
        });
        let mut table = game.start(false, &Stream::new(seed, 0), &mut dice, 10_000);
        while let here @ Node::Choice(_, options) = node.get() {
            let edge = |node: &Node| node.edge([Player::Best; 2], false);
            let loss = |option: &Node| (edge(here) - edge(option)).abs().to_f64().unwrap();
            let position = Computer::new(&game, players, None).pick(&table);
            assert!(loss(&options[position]) < 0.3, "option {position}, after {} picks", table.picks);
            lost += loss(&options[position]);
            at_stake += options.iter().map(loss).sum::<f64>() / options.len() as f64;
            node.set(&options[position]);
            table.pick(&game, position, &mut dice);
        }
        assert!(table.ending.is_some());
    }
    assert!(lost < at_stake / 100.0, "it lost {lost}, and a random player would have lost {at_stake}");
}
