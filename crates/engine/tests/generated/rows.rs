//! Writes random games with rows in piles and in variables. Some moves make or change a row, or can tell two of them apart,
//! so that the engine is tested on numbering just the right ones.

use fastrand::Rng;

const PRELUDE: &str = r#"
record Effect { name: text, power: float, turns: int }
record Card { name: text, suit: int, value: int, weight: float, effect: Effect?, combo: [Effect; ..2] = [], hit: Dice = 1d2 }
record Unit { hp: int, card: Card, worn: Effect? = card.effect }
table effects: Effect = [Effect(name: "burn", power: 0.3, turns: 2), Effect(name: "chill", power: 1.5, turns: 1)]
const cards = [
  Card(name: "ace", suit: 0, value: 3, weight: 0.3, effect: effects[0]),
  Card(name: "ace", suit: SUIT, value: 3, weight: 0.1 * 3, effect: effects[0]),
  Card(name: "two", suit: 1, value: 1, weight: 2, effect: none, combo: [effects[1], effects[0]], hit: 3),
  Card(name: "ace", suit: 0, value: 3, weight: 0.3, effect: effects[0]),
]
fn worth(card: Card) -> int { return card.value + card.combo.len() }
fn bend(var card: Card) { card.value += 1 }
"#;

const MOVES: [&str; 24] = [
    "hand.push(deck.take_random())",
    "unit.card = pick(deck)",
    "unit = Unit(hp: 2, card: pick(hand))",
    "score += worth(unit.card) + hand[0].value",
    "score += hand.map(card => card.suit).sum()",
    "score += round(10 * unit.card.weight)",
    "score += roll(unit.card.hit)",
    "score += hand.count(cards[0]) + deck.count(unit.card)",
    "score += hand.index_of(cards[1])",
    "if unit == Unit(hp: 1, card: cards[0]) { score += 2 }",
    "if unit.worn == none { score += 1 } else { score += unit.worn.turns }",
    "score += hand[0].effect.turns",
    "if unit.card.effect != effects[0] { unit.worn = effects[1] } else { unit.worn = none }",
    "if unit.card.effect == unit.worn { score += 4 }",
    "for card in hand { for effect in card.combo { score = 2 * score + effect.turns } }",
    "for card in hand { track played[card.name] += 1 }",
    "score += hand.max_by(card => card.weight).value",
    "score += hand.filter(card => card.name == unit.card.name).len()",
    "score += cards.filter(card => card.value == unit.hp)[0].suit",
    "score += choose(first, \"card\", deck).suit",
    "score += choose_both(\"cards\", hand, [cards[2], unit.card]).second.value",
    "bend(unit.card)",
    "hand[0] = hand[0].with(value: 5)",
    "for var card in hand { card.combo.clear() }",
];

pub fn row_game(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let moves: String = (0..rng.usize(1..6)).flat_map(|_| [MOVES[rng.usize(..MOVES.len())], "\n"]).collect();
    let start = "var deck: [Card; ..4] = cards\nvar hand: [Card; ..4] = []\nhand.push(deck.take_random())";
    let unit = "var unit = Unit(hp: 1, card: pick(deck))\nvar score = 0\nlog dealt \"{hand} and {unit.card.weight}\"";
    let end = "track last = score + worth(unit.card)\nreturn [win, loss, draw][mod(score, 3)]";
    format!("{PRELUDE}battle fight() {{\n{start}\n{unit}\n{moves}{end}\n}}\n")
        .replace("SUIT", ["0", "2"][rng.usize(..2)])
}
