//! No player peeks: in any game that is accepted, what the computer makes of a choice depends only on what has been seen.

use std::collections::BTreeMap;

use fastrand::Rng;
use tiltyard::{Effort, OddsOptions, Pack, Players};

use crate::{ShownOnFailure, seeds};

/// Whatever a move learns of a pile's order, it logs with `seen`.
const PRELUDE: &str = r#"
record Player { deck: [int; ..6], hand: [int; ..6] = [] }
fn seen(card: int) -> int {
  log seen "{card}"
  return card
}
fn deal(var from: [int; ..6], var to: [int; ..6]) { if from.len() > 0 and to.len() < 6 { to.push(seen(from.pop())) } }
fn mixed(cards: [int; ..6]) -> [int; ..6] { return cards.shuffled() }
fn top(cards: [int]) -> int { return if cards.len() > 0 { seen(cards[0]) } else { 0 } }
"#;

/// `X` and `Y` are two piles.
const MOVES: [&str; 24] = [
    "deal(X, Y)",
    "deal(X, Y)",
    "if X.len() > 0 { score += seen(X.pop()) }",
    "if X.len() > 0 { score += seen(X.remove(0)) }",
    "if X.len() > 0 { score += seen(X.remove(X.len() - 1)) }",
    "if X.len() > 1 { score += seen(X.remove(1)) }",
    "if X.len() > 0 { score += seen(X.take_random()) }",
    "X = mixed(X)",
    "if X.len() < 3 and Y.len() < 5 {\nX += Y\nY.clear()\nX = X.shuffled()\n}",
    "if X.len() < 3 and Y.len() < 5 { X += Y }",
    "if X.len() < 6 { X.push(5) }",
    "if X.len() < 6 { X.insert(0, 5) }",
    "if X.len() > 0 { X[0] = 5 }\nscore += seen(X.sum())",
    "X = X.reversed()",
    "X = X.sorted()",
    "X = X.filter(card => card != 2)",
    "X = X.map(card => card + 1)",
    "Y = X",
    "score += top(X)",
    "score += seen(X.sum())",
    "for card in X { score = score * 2 + seen(card) }",
    "if X == Y { score += seen(9) }",
    "if X.len() > 0 { score += seen(X.min_by(card => mod(card, 2))) }",
    "if 3 in X { score += seen(X.remove(X.index_of(3))) }",
];

/// `M` is a move.
const TURNS: [&str; 7] = [
    "M",
    "M",
    "score += choose(first, \"bid\", 0..2)\nM",
    "if choose(second, \"go\", [true, false]) {\nM\n}",
    "for _ in 1..2 {\nM\nif choose(first, \"stop\", [true, false]) { break }\n}",
    "if mod(score, 2) == 0 {\nM\n}",
    "if X.len() > 0 { score += choose(first, \"card\", X) }",
];

pub fn shuffled_game(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let turns: String = (0..rng.usize(1..5))
        .map(|_| {
            let mut piles = ["p.deck", "p.hand", "pile"];
            rng.shuffle(&mut piles[usize::from(seed.is_multiple_of(2))..]);
            let turn = rng.choice(TURNS).unwrap().replace('M', rng.choice(MOVES).unwrap());
            turn.replace('X', piles[0]).replace('Y', piles[1]) + "\n"
        })
        .collect();
    format!(
        "{PRELUDE}battle fight() {{
var p = Player(deck: [1, 2, 3, 4].shuffled())\nvar pile: [int; ..6] = [1, 3]\nvar score = 0\n{turns}\
score += choose(first, \"call\", 0..2)\nif p.deck.len() > 0 {{ score += seen(p.deck.pop()) }}
track last = score\nreturn [win, loss, draw][mod(score, 3)]\n}}\n"
    )
}

pub fn is_accepted(source: &str) -> bool {
    let refusal = Pack::from_files([("test.tilt", source)]).err();
    refusal.inspect(|error| assert!(error.title().contains("used after a choice"), "{error}\n{source}")).is_none()
}

#[test]
fn what_has_not_been_seen_moves_no_player() {
    let (mut accepted, mut compared, mut options) = (0, 0, OddsOptions::default());
    (options.effort, options.threads, options.players) = (Effort::Simulate(6), 1, Players::named("search:6").unwrap());
    // What `take_random` gives is as likely in any order, but it is not the same for one seed.
    let games = seeds(150).map(|seed| (seed, shuffled_game(seed).replace("take_random", "pop")));
    for (seed, source) in games.filter(|(_, source)| is_accepted(source)) {
        let _shown = ShownOnFailure(seed, &source);
        let call = Pack::from_files([("test.tilt", source.as_str())]).unwrap().battle(None, &[] as &[&str]).unwrap();
        let mut by_what_is_seen = BTreeMap::new();
        for deal in 0..8 {
            let mut dice = Rng::with_seed(deal);
            let mut battle = call.start_with(move |low, high| dice.i64(low..=high), seed).unwrap();
            while let Some(waiting) = battle.waiting().cloned() {
                let seen = format!("{:?} {waiting:?}", battle.played().events);
                let thought = (battle.suggest(&options.players).unwrap(), battle.odds(&options).unwrap());
                if let Some(before) = by_what_is_seen.insert(seen, thought.clone()) {
                    assert_eq!(thought, before, "deal {deal}, after {} picks", battle.picks());
                    compared += 1;
                }
                battle
                    .choose(waiting.options[(seed as usize + battle.picks()) % waiting.options.len()].clone())
                    .unwrap();
            }
        }
        accepted += 1;
    }
    let count = seeds(150).count();
    assert!(
        accepted > count / 4 && accepted < count && compared > accepted,
        "{accepted} games, {compared} comparisons"
    );
}
