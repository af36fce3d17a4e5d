//! On fights with healing, stalemates and inner loops, the solver matches a chain that is written out state by state
//! and solved by textbook elimination: in exact fractions where it is small, and in floats where it is large.

use std::collections::BTreeMap;

use fastrand::Rng;
use num_traits::{Num, ToPrimitive};
use tiltyard_engine::intervals::Limits;
use tiltyard_engine::solve::{Budget, solve};
use tiltyard_engine::{Purpose, specialise};
use tiltyard_lang::Program;

use crate::enumerate::{Fraction, Path, fraction, paths};
use crate::solved::{assert_fails, assert_sums_to_one, assert_within};
use crate::{ShownOnFailure, checked, seeds};

const HELPERS: &str = "
fn swing(bonus: int) -> int {
  if chance(25%) { return 0 }
  track dealt += 1
  return 1d2 + bonus
}
fn flurry(most: int) -> int {
  var hits = 0
  while hits < most and chance(50%) {
    hits += 1
    track last = hits
  }
  return hits
}
fn hurt(var hp: int, by: int) { hp -= by }
";

/// `X` and `Y` are the two sides' HP, either way round, `c` is a small counter, and `TOP` is full HP.
const MOVES: [&str; 20] = [
    "X -= 1d3",
    "X -= swing(c)",
    "if chance(50%) { X -= 2 }",
    "if roll(1, 4) > 1 { hurt(X, 3) }",
    "if chance(25%) { X = min(X + 1d2, TOP) }",
    "X = min(X + 1, TOP)",
    "if X < TOP // 2 and chance(75%) { X += 2 }",
    "if chance(50%) { c = 2 }\nif c > 0 { X -= 1\nc -= 1 }",
    "c = mod(c + 1, 3)",
    "X -= flurry(2)",
    "X -= flurry(c)",
    "for _ in 1..c { if chance(50%) { X -= 1 } }",
    "if X > Y { X -= 1d2 }",
    "if chance(12.5%) { let old = X\nX = Y\nY = old }",
    "if roll(1, 3) < X - Y { Y = TOP }",
    "if X == 2 and chance(50%) { X = X * 2 - 3 }",
    "track dealt += X",
    "if c == 1 { track last = Y }",
    "if X == 1 and Y == 2 { track dealt += 1 // (c - 1) }",
    "if X == 3 and c == 2 { continue }",
];

/// One round is written twice: in the battle's loop, and as a function from a state to the next or to an outcome.
pub fn fight(seed: u64, top: i64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut round = String::from("track rounds += 1\n");
    for _ in 0..rng.usize(2..=4) {
        let (x, y) = if rng.bool() { ("a", "b") } else { ("b", "a") };
        round += &MOVES[rng.usize(..MOVES.len())].replace('X', x).replace('Y', y).replace("TOP", &top.to_string());
        round += if rng.bool() { "\nif b <= 0 { WIN }\nif a <= 0 { LOSS }\n" } else { "\n" };
    }
    round += "if a <= 0 and b <= 0 { DRAW }\nif a <= 0 { LOSS }\nif b <= 0 { WIN }\n";
    let ending =
        |endings: [&str; 3]| round.replace("WIN", endings[0]).replace("LOSS", endings[1]).replace("DRAW", endings[2]);
    let once = ending(["return [0]", "return [1]", "return [2]"]).replace("continue", "return [a, b, c]");
    let looped = ending(["return win", "return loss", "return draw"]);
    format!(
        "{HELPERS}fn once(s: [int; 3]) -> [int; ..3] {{\nvar a = s[0]\nvar b = s[1]\nvar c = s[2]\n{once}return [a, b, c]\n}}\n\
         battle fight() {{\nvar a = {top}\nvar b = {top}\nvar c = 0\nloop {{\n{looped}}}\n}}\n"
    )
}

/// For each state, its paths and the state that each leads to. The three outcomes are states 0 to 2, and the start is 3.
type Chain = Vec<Vec<(usize, Path)>>;

/// `None` if it can reach an error.
fn written_out(program: &Program, top: i64) -> Option<Chain> {
    let mut states = vec![vec![0], vec![1], vec![2], vec![top, top, 0]];
    let mut numbers: BTreeMap<Vec<i64>, usize> = states.iter().cloned().zip(0..).collect();
    let mut chain = vec![Vec::new(), Vec::new(), Vec::new()];
    while let Some(state) = states.get(chain.len()) {
        let mut edges = Vec::new();
        for path in paths(&program.expression(&format!("once({state:?})")).unwrap(), [false; 2], usize::MAX)? {
            let next: Vec<i64> = path.value.as_ref()?.parts().iter().map(|part| part.word()).collect();
            let number = *numbers.entry(next.clone()).or_insert_with(|| {
                states.push(next);
                states.len() - 1
            });
            edges.push((number, path));
        }
        chain.push(edges);
    }
    Some(chain)
}

/// Solves `x = inflow + x * shares`, where `share` gives each path's. States that cannot end pass nothing on.
fn visits<T: Num + Clone>(chain: &Chain, can_end: &[bool], mut amounts: Vec<T>, share: impl Fn(&Path) -> T) -> Vec<T> {
    let count = chain.len();
    let mut rows: Vec<Vec<T>> = (0..count)
        .map(|row| (0..count).map(|column| if row == column { T::one() } else { T::zero() }).collect())
        .collect();
    for (from, edges) in chain.iter().enumerate().filter(|(from, _)| can_end[*from]) {
        edges.iter().for_each(|(to, path)| rows[*to][from] = rows[*to][from].clone() - share(path));
    }
    for pivot in 0..count {
        let used: Vec<usize> = (pivot..count).filter(|&column| !rows[pivot][column].is_zero()).collect();
        for row in (pivot + 1..count).collect::<Vec<_>>() {
            if !rows[row][pivot].is_zero() {
                let times = rows[row][pivot].clone() / rows[pivot][pivot].clone();
                used.iter().for_each(|&column| {
                    rows[row][column] = rows[row][column].clone() - times.clone() * rows[pivot][column].clone()
                });
                amounts[row] = amounts[row].clone() - times * amounts[pivot].clone();
            }
        }
    }
    for row in (0..count).rev() {
        let known = (row + 1..count).filter(|&column| !rows[row][column].is_zero());
        let rest =
            known.fold(amounts[row].clone(), |rest, column| rest - rows[row][column].clone() * amounts[column].clone());
        amounts[row] = rest / rows[row][row].clone();
    }
    amounts
}

/// `slack` is the twin's own error, which is 0 in fractions. Gives the count of the solver's states.
fn compare<T: Num + Clone>(seed: u64, top: i64, of: fn(&Fraction) -> T, exact: fn(T) -> Fraction, slack: f64) -> usize {
    let source = fight(seed, top);
    let _shown = ShownOnFailure(seed, &source);
    let program = checked(&source);
    let query = program.battle(None, &[]).unwrap();
    let routine = specialise(&query, Purpose::Solve).unwrap();
    let Some(chain) = written_out(&program, top) else {
        assert_fails(&query, [false; 2], solve(&routine, Budget::USUAL));
        return 0;
    };
    let solution = solve(&routine, Budget::USUAL).unwrap();
    assert_sums_to_one(&solution);
    let mut can_end: Vec<bool> = (0..chain.len()).map(|state| state < 3).collect();
    while let Some(state) =
        (0..chain.len()).rfind(|&state| !can_end[state] && chain[state].iter().any(|(to, _)| can_end[*to]))
    {
        can_end[state] = true;
    }
    assert_eq!(solution.stalemate > 0.0, can_end.contains(&false));
    assert!(Limits::of(&routine).unwrap().can_stall || !can_end.contains(&false));

    let start = (0..chain.len()).map(|state| if state == 3 { T::one() } else { T::zero() }).collect();
    let visited = visits(&chain, &can_end, start, |path| of(&path.probability));
    // Floats lose a digit for each digit in the length of the fight, which the solver does not.
    let slack = slack * exact(visited.iter().cloned().fold(T::zero(), |a, b| a + b)).to_f64().unwrap().abs();
    if slack > 1e-7 {
        return 0;
    }
    for (outcome, visits) in visited[..3].iter().enumerate() {
        let share = solution.results.iter().find(|share| share.words == [outcome as i64]);
        assert_eq!(share.is_some(), chain.iter().flatten().any(|(to, _)| *to == outcome));
        let probability = share.map_or(0.0, |share| share.probability);
        assert_within(probability, solution.error_in(probability) + slack, &exact(visits.clone()));
    }
    for (position, track) in routine.tracks.iter().enumerate() {
        let mut gains = vec![T::zero(); chain.len()];
        for (from, edges) in chain.iter().enumerate().filter(|(from, _)| can_end[*from]) {
            edges.iter().for_each(|(to, path)| {
                gains[*to] = gains[*to].clone()
                    + visited[from].clone() * of(&(path.track(&track.name, None).1 * &path.probability))
            });
        }
        let sums = visits(&chain, &can_end, gains, |path| {
            if path.track(&track.name, None).0 { T::zero() } else { of(&path.probability) }
        });
        for outcome in (0..3).filter(|&outcome| exact(visited[outcome].clone()) > fraction(slack * 1e6)) {
            let mean = solution.track_mean(position, None, |words| words == [outcome as i64]).unwrap();
            assert_within(
                mean.value,
                mean.error() + 1e3 * slack * (1.0 + mean.value.abs()),
                &exact(sums[outcome].clone() / visited[outcome].clone()),
            );
        }
    }
    solution.states
}

#[test]
fn small_fights_match_exact_fractions() {
    let states: Vec<usize> = seeds(200).map(|seed| compare(seed, 4, Fraction::clone, |exact| exact, 0.0)).collect();
    assert!(states.iter().filter(|states| **states > 10).count() > states.len() / 10);
}

#[test]
fn large_fights_match_plain_elimination() {
    let of = |exact: &Fraction| exact.to_f64().unwrap();
    let states: Vec<usize> = seeds(120)
        .map(|seed| compare(seed, 24, of, |float| Fraction::from_float(float).unwrap_or(fraction(1e30)), 1e-14))
        .collect();
    assert!(
        states.iter().filter(|states| **states > 400).count() > states.len() / 20,
        "some are large enough for a grid: {states:?}"
    );
}
