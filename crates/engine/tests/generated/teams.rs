//! Writes random fights between two teams that start alike. Some moves can tell who stands where and some cannot, so that the
//! solver is tested on sorting just the right teams.

use fastrand::Rng;

const PRELUDE: &str = "
record Unit { hp: int, ward: bool = false, blows: int = 0 }
fn swing(var foes: [Unit; 3]) {
  if foes.all(foe => foe.hp <= 0) { return }
  let target = pick(foes.indices().filter(i => foes[i].hp > 0))
  foes[target].hp -= 1
  foes[target].blows += 1
}
fn fells(var foes: [Unit; 3]) -> bool {
  let target = anyone(foes)
  hurt(foes[target])
  return foes[target].hp == 0
}
fn anyone(foes: [Unit; 3]) -> int { return pick(foes.indices()) }
fn hurt(var unit: Unit) { unit.hp = max(unit.hp - 1, 0) }
fn health(team: [Unit]) -> int { return team.map(unit => unit.hp).sum() }
fn digits(team: [Unit]) -> int {
  var number = 0
  for unit in team { number = number * 3 + unit.hp }
  return mod(number, 5)
}
";

/// `X` and `Y` are the teams, and `K` is a small number.
const ANONYMOUS: [&str; 20] = [
    "swing(X)",
    "if fells(X) { score += 1 }",
    "score += if fells(X) and fells(X) { 2 } else { 0 }",
    "hurt(X[pick(X.indices())])",
    "X[anyone(X)].ward = chance(50%)",
    "if true {\nlet t = anyone(X)\nif X[t].ward { X[t].ward = false } else { hurt(X[t]) }\nscore += X[t].hp\n}",
    "if true {\nlet t = anyone(X)\nhurt(X[t])\nlet u = anyone(X)\nhurt(X[u])\nscore += X[t].hp\n}",
    "if true {\nlet up = X.indices().filter(i => X[i].hp > 0)\nif up.len() > 1 {\nhurt(X[pick(up)])\nhurt(X[pick(up)])\n}\n}",
    "if true {\nlet t = anyone(X)\nlet before = X\nhurt(X[t])\nscore += health(before) - health(X)\n}",
    "for unit in Y { if unit.hp > K { swing(X) } }",
    "for i in 0..<3 {\nif Y[i].hp <= 1 { continue }\nif fells(X) { break }\n}",
    "for var unit in X { if unit.hp == K + 1 and chance(50%) { hurt(unit) } }",
    "for var unit in X { unit.hp = min(unit.hp + 1, FULL) }",
    "for unit in X { track standing += unit.hp }",
    "score += X.count(unit => unit.hp > K)",
    "score += pick(X).hp",
    "score += X.map(unit => unit.hp).sorted()[K]",
    "if X.any(unit => unit.hp == 0) { score += 1 }",
    "score += 4 // X.map(unit => unit.hp).max()",
    "hurt(X[choose(first, \"target\", X.indices())])",
];

const TELLING: [&str; 16] = [
    "hurt(X[K])",
    "score += X[K].hp",
    "score += digits(X)",
    "score += anyone(X)",
    "hurt(X[anyone(Y)])",
    "if X == Y { score += 1 }",
    "for unit in X { track seen = unit.hp }",
    "for unit in X { if unit.hp < FULL { score += 1 } else { break } }",
    "for unit in X { if unit.hp < FULL { score = score * 2 } else { score += 1 } }",
    "for unit in X { if unit.hp > score { score += 1 } }",
    "for i in 0..<2 { hurt(X[i]) }",
    "for i in X.indices() { if X[i].hp < FULL { hurt(Y[i]) } }",
    "for var unit in X { if health(X) > 4 { hurt(unit) } }",
    "if true {\nlet t = anyone(X)\nlet before = X[t].hp\nswing(X)\nscore += before - X[t].hp\n}",
    "if true {\nlet t = anyone(X)\nlet other = X\nscore += X[t].hp * other[t].hp\n}",
    "hurt(X[choose(second, \"target\", X.indices(), i => if X[i].ward { 1 } else { 0 })])",
];

/// Two rounds, so that every path can be listed.
pub fn short_team_game(seed: u64) -> String {
    written(seed, 2, 1..3, "round == 2")
}

/// It goes on until a team has fallen, which may be never.
pub fn long_team_game(seed: u64) -> String {
    written(seed, 2 + seed % 2, 2..5, "health(ours) == 0 or health(theirs) == 0 or chance(1%)")
}

fn written(seed: u64, full: u64, count: std::ops::Range<usize>, is_over: &str) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut moves = vec!["swing(ours)".to_owned()];
    moves.extend((count.end > 3).then(|| "if chance(70%) { swing(theirs) }".into()));
    for _ in 0..rng.usize(count) {
        let written = if rng.u8(..4) == 0 { rng.choice(TELLING) } else { rng.choice(ANONYMOUS) }.unwrap();
        let [x, y] = if rng.u8(..3) == 0 { ["theirs", "ours"] } else { ["ours", "theirs"] };
        moves.push(written.replace('X', x).replace('Y', y).replace('K', &rng.u8(..3).to_string()));
    }
    rng.shuffle(&mut moves);
    let start = "var ours = [Unit(hp: FULL); 3]\nvar theirs = [Unit(hp: FULL); 3]\nvar score = 0\nvar round = 0";
    format!(
        "{PRELUDE}battle fight() {{\n{start}\nloop {{\n{}\nscore = mod(score, 3)\nround = min(round + 1, 2)\n\
         if {is_over} {{ break }}\n}}\ntrack last = health(ours)\nreturn [win, loss, draw][score]\n}}\n",
        moves.join("\n")
    )
    .replace("FULL", &full.to_string())
}

/// `X` is a team of plain numbers, which may go below 0.
const ON_OVERKILL: [&str; 14] = [
    "X[pick(X.indices())] -= 1d3",
    "X[pick(X.indices())] -= K",
    "X[K] -= 2",
    "for var hp in X { hp -= 1 }",
    "score += X.count(hp => hp > 0)",
    "score += X.count(hp => hp >= 1 - K)",
    "score += X.count(K - 1)",
    "if X.max() < K { score += 1 }",
    "if X.min() <= -K { score += 1 }",
    "X[K] = max(X[K], K - 2)",
    "X[pick(X.indices())] -= 1d2 - 2",
    "X[K] += 1",
    "score += X.sum()",
    "if X[0] < X[1] { score += 1 }",
];

pub fn overkill_game(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut moves = vec!["team[pick(team.indices())] -= 2 * 1d2".to_owned()];
    for _ in 0..rng.usize(1..4) {
        moves.push(rng.choice(ON_OVERKILL).unwrap().replace('X', "team").replace('K', &rng.u8(..3).to_string()));
    }
    format!(
        "battle fight() {{\nvar team = [2; 3]\nvar score = 0\nvar round = 0\nwhile round < 2 {{\n{}\nround += 1\n}}\n\
         track last = score\nreturn [win, loss, draw][mod(score + team.count(hp => hp > 0), 3)]\n}}\n",
        moves.join("\n")
    )
}
