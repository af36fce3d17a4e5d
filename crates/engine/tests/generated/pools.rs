//! Writes random games of dice pools, teams and rows that are found by a key. Some moves can tell a pool's order or its very
//! faces and some cannot, so that the solver is tested on forgetting just the right things.

use fastrand::Rng;

const PRELUDE: &str = "
record Row { id: int, far: int, name: text, prize: int }
table rows: Row = [
  Row(id: 3, far: -900, name: \"a\", prize: 1), Row(id: 1, far: 3000, name: \"b\", prize: 2), Row(id: 0, far: 0, name: \"c\", prize: 7),
  Row(id: 3, far: 1000, name: \"d\", prize: 4), Row(id: 2, far: 2000, name: \"e\", prize: 5), Row(id: 5, far: 1000, name: \"f\", prize: 6),
]
fn pool(count: int, sides: int) -> [int; ROOM] {
  var faces: [int; ROOM] = []
  for _ in 1..count { faces.push(roll(1, sides) - SHIFT) }
  return faces
}
fn other(count: int) -> [int; ..3] {
  var faces: [int; ..3] = []
  for _ in 1..count { faces.push(roll(1, 2) + faces.len()) }
  faces
}
fn copied(faces: [int]) -> [int; ROOM] {
  var copy: [int; ROOM] = []
  for face in faces { copy.push(face + roll(0, 0)) }
  return copy
}
fn add(var faces: [int; ROOM], face: int) { faces.push(face) }
fn spoil(var faces: [int; ROOM], seen: [int], total: int) -> int {
  faces.clear()
  return digits(seen) + total
}
fn digits(faces: [int]) -> int {
  var number = 0
  for face in faces { number = number * 5 + face }
  return number
}
";

/// `X` and `Y` are two pools, and `K` is a small number.
const MOVES: [&str; 53] = [
    "X.push(roll(1, 4))",
    "add(X, roll(1, 3))",
    "X = pool(2, 2)",
    "X = Y",
    "X = X.sorted()",
    "X = X.reversed()",
    "X = [2, 0, 3]",
    "X = X.highest(K)",
    "X = Y.filter(face => face != K)",
    "X = X.map(face => face * K)",
    "X.clear()",
    "X += Y.lowest(1)",
    "if chance(50%) { X.push(K) }",
    "if X.len() > 0 { score += X.take_random() }",
    "if K in X { Y.push(X.remove(X.index_of(K))) }",
    "if X.len() > 0 { score += pick(X) }",
    "score += X.sum()",
    "score += X.max()",
    "if X.len() > 0 { score += X.min() }",
    "score += X.count(K)",
    "score += X.count(face => face > K)",
    "score += X.count(face => face + 1 <= K)",
    "score += X.count(face => K >= min(face, 2) - 1)",
    "score += X.count(face => face > score)",
    "if X.any(face => face == K) { track found += 1 }",
    "if X.len() > 0 and X.max() >= K { score += 1 }",
    "score += digits(X.highest(K))",
    "score += digits(X.lowest(mod(score, 4) - 1))",
    "score += digits(X.sorted().reversed().reversed())",
    "score += digits(X.sorted()[K..<X.len()])",
    "score += digits(X)",
    "if true {\nlet before = X\nX.push(roll(1, 2))\nscore += digits(before.sorted()) + before.sum()\n}",
    "score += spoil(X, X.sorted(), X.sum())",
    "if X.len() > 1 {\nlet s = X.sorted()\nscore += [s[0], s[1], 0].min() + digits([s[0], s[1]].reversed())\n}",
    "score += [0; 2].map(_ => roll(0, 2)).highest(1).sum()",
    "score += [0; 2].map(_ => pick([win, loss, draw])).count(loss)",
    "score += [0; 2].map(_ => pick([\"a\", \"b\", \"c\"])).count(\"b\")",
    "if true {\nvar loot: [Row; ..2] = []\nfor _ in 1..2 { loot.push(rows[roll(0, 2)]) }\nscore += loot.count(row => row.prize > K)\n}",
    "if true {\nvar loot: [Row; ..2] = []\nfor _ in 1..2 { loot.push(rows[roll(1, 2)]) }\nscore += loot[0].prize\n}",
    "if [0; 2].map(_ => chance(25%)).sorted()[mod(K, 2)] { score += 1 }",
    "for face in pool(2, 2) { if face in X { X.remove(X.index_of(face)) } }",
    "if true {\nvar n = 2\nfor face in pool(n, n) {\nn = 1\nscore = score * 2 + face\ntrack seen = face\n}\n}",
    "for face in other(2) { X.push(face) }",
    "for face in copied(X) { score = score * 5 + face }",
    "score += digits(copied(X).filter(face => face != K))",
    "X = X.map(face => if face > 1 { 5000000000000000000 } else { 1 })\nif X.sum() > 0 { score += 1 }\nX.clear()",
    "X = X.map(face => 5000000000000000000 + face)\nif X.len() == 2 {\nX.take_random()\nscore += mod(X.sum(), 7)\n}\nX.clear()",
    "for face in other(2) {\nscore += face\nif face == K { break }\n}",
    "score += pick(X.filter(face => face >= K))",
    "if team.sum() > 0 { team[pick(team.indices().filter(i => team[i] > 0))] -= 1 }\nif team.sum() == 0 { score += 4 }",
    "team[mod(score, 3)] -= K\nif team[0] + team[1] <= 0 { score += 1 }",
    "score += rows.filter(row => row.id == mod(score, 7) - SHIFT)[0].prize",
    "if true {\nlet far = mod(score, 4) * 1000 + SHIFT\nlet name = rows.filter(row => far == row.far)[0].name\nscore += rows.filter(row => row.name == name)[0].prize\n}",
];

const CHOICES: [&str; 3] = [
    "if X.len() > 0 { score += choose(first, \"die\", X) }",
    "if X.len() > 0 { Y.push(X.remove(X.index_of(choose(second, \"die\", X, face => mod(face, 2))))) }",
    "for _ in 1..choose(first, \"dice\", 0..1) { X.push(roll(1, 2)) }",
];

pub fn pool_game(seed: u64) -> String {
    written(seed, &MOVES)
}

pub fn pool_game_with_choices(seed: u64) -> String {
    written(seed, &[&MOVES[..], &CHOICES.repeat(7)].concat())
}

fn written(seed: u64, all: &[&str]) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut moves = String::new();
    for _ in 0..rng.usize(1..6) {
        let (mut pools, number) = (["ours", "theirs"], rng.u8(..4).to_string());
        rng.shuffle(&mut pools);
        moves +=
            &(all[rng.usize(..all.len())].replace('X', pools[0]).replace('Y', pools[1]).replace('K', &number) + "\n");
    }
    let start = "var ours = pool(2, 4)\nvar theirs: [int; ROOM] = []\nfor _ in 1..2 { theirs.push(roll(1, 2)) }";
    let team = "var team = [roll(0, 1), 0, 1]\nvar score = 0";
    format!(
        "{PRELUDE}battle fight() {{\n{start}\n{team}\n{moves}track last = score\nreturn [win, loss, draw][mod(score, 3)]\n}}\n"
    )
    .replace("ROOM", ["..3", "..5", "..12"][rng.usize(..3)])
    .replace("SHIFT", ["0", "0", "2"][rng.usize(..3)])
}
