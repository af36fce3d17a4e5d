//! Writes random card games. Some moves look at the order of a pile and some do not, so that the solver is tested on
//! keeping just the right piles sorted.

use fastrand::Rng;

const PRELUDE: &str = "
record Card { power: int, suit: int = mod(power, 2) }
record Player { deck: [Card; ..5], hand: [Card; ..5] = [], first: [Card; ..5] = deck }
fn deal(var from: [Card; ..5], var to: [Card; ..5]) { if from.len() > 0 { to.push(from.take_random()) } }
fn same(cards: [Card; ..5]) -> [Card; ..5] { return cards }
fn top(cards: [Card]) -> int { return if cards.len() > 0 { cards[0].power } else { 0 } }
fn note(card: Card) { track noted = card.power }
fn sharpen(var card: Card) { card.power += 2 }
";

/// `X` and `Y` are two piles.
const MOVES: [&str; 29] = [
    "deal(X, Y)",
    "deal(X, Y)",
    "if X.len() > 0 { Y.push(X.take_random()) }",
    "if X.len() > 0 { score += pick(X).power }",
    "for card in X { score += card.power }",
    "for card in X { if card.suit == 1 { track odd += card.power } }",
    "for card in X { score = score * 2 + card.power }",
    "for card in X { if score < 4 { score += card.power } }",
    "for card in X {\nscore += card.power\nbreak\n}",
    "for card in X { note(card) }",
    "Y += X\nX.clear()",
    "X = same(X).filter(card => card.power != 2)",
    "X = X.reversed()",
    "score += X.map(card => card.power).sum()",
    "if X.any(card => card.power > 2) { score += 1 }",
    "if X.any(card => 6 // (card.power - 4) < -2) { score += 1 }",
    "score += top(same(X))",
    "score += top([X, Y][mod(score, 2)])",
    "if X.len() > 1 { score += X.pop().power }",
    "if X.len() > 0 { score += X.max_by(card => card.suit).power }",
    "if X == [Card(power: 3), Card(power: 1)] { score += 5 }",
    "if p == Player(deck: p.first).with(deck: X, hand: Y) { score += 7 }",
    "score += top(Player(deck: X).first)",
    "if Card(power: 3) in X { score += 2 }",
    "if X.len() > 0 { X[0] = Card(power: 6) }\nscore += X.map(card => card.power).sum()",
    "if X.len() > 1 { X[1].power *= 2 }\nscore += X.map(card => card.power).sum()",
    "if X.len() > 0 { sharpen(X[0]) }\nscore += X.map(card => card.power).max()",
    "for at in X.indices() { X[at].power += at }\nfor card in X { score += card.power * card.suit }",
    "for card in X {\nif card.power == 1 {\nscore = 1\nbreak\n} else { track passed += 1 }\n}",
];

const CHOICES: [&str; 7] = [
    "if X.len() > 0 { score += choose(first, \"card\", X).power }",
    "if X.len() > 0 { score += choose(second, \"card\", X, card => card.suit).power }",
    "if X.len() > 0 { Y.push(X.remove(X.index_of(choose(first, \"card\", X)))) }",
    "if X.len() > 0 { Y.push(X.remove(X.index_of(choose(first, \"card\", X, card => card.suit)))) }",
    "if X.len() > 0 { score += choose(first, \"place\", X.indices(), at => X[at].power) }",
    "score += choose(first, \"pile\", [X, Y, X.reversed()]).len()",
    "score += choose(second, \"bid\", 0..1, bid => bid * (top(X) - 2))",
];

pub fn card_game(seed: u64) -> String {
    written(seed, &MOVES)
}

pub fn card_game_with_choices(seed: u64) -> String {
    written(seed, &[&MOVES[..], &CHOICES, &CHOICES, &CHOICES].concat())
}

fn written(seed: u64, all: &[&str]) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut moves = String::from("deal(p.deck, p.hand)\ndeal(p.deck, p.hand)\n");
    for _ in 0..rng.usize(1..6) {
        let mut piles = ["p.deck", "p.hand", "pile"];
        rng.shuffle(&mut piles);
        moves += &(all[rng.usize(..all.len())].replace('X', piles[0]).replace('Y', piles[1]) + "\n");
    }
    let start =
        "var p = Player(deck: [3, 1, 4, 2, 1].map(n => Card(power: n)))\nvar pile: [Card; ..5] = []\nvar score = 0";
    format!(
        "{PRELUDE}battle fight() {{\n{start}\n{moves}track last = score\nreturn [win, loss, draw][mod(score, 3)]\n}}\n"
    )
}
