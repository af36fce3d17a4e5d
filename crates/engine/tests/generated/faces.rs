//! A pool that is filled one face at a time has the odds of one that is rolled die by die.

use fastrand::Rng;
use tiltyard_engine::solve::{Budget, Solution, Unsolved, solve};
use tiltyard_engine::{Purpose, specialise};

use crate::solved::assert_sums_to_one;
use crate::{ShownOnFailure, checked, seeds};

const DICE: [&str; 10] = [
    "1d12",
    "2d6 - 9",
    "5 * 1d11 + 2",
    "1d10 + bonus",
    "roll(1, 9 + bonus)",
    "pick([1, 2, 4, 8, 16], [5, 0, 2, 1, 0.001])",
    "max(1d12, 1d12)",
    "twice(8)",
    "[0; 2].map(_ => 1d7).highest(1).sum() * 2 - 1d2",
    "12 // roll(bonus, 4)",
];
const FILLS: [&str; 5] = ["1..5", "0..<6", "1..(5 + bonus)", "0..1d5", "[0; 5].indices()"];
const READS: [&str; 9] = [
    "pool.highest(K).sum()",
    "pool.lowest(K).sum()",
    "best_of(pool, K)",
    "bonus + best_of(pool, K) * 2",
    "pool.sorted()[0]",
    "pool.sorted()[1]",
    "pool.highest(K).sum() - pool.min()",
    "pool.sorted().sum() + pool.len()",
    "pool.highest(bonus + 1).sum()",
];

/// `DIE` is still to be filled in.
fn game(rng: &mut Rng) -> String {
    let (fill, read) = (rng.choice(FILLS).unwrap(), rng.choice(READS).unwrap().replace('K', &rng.u8(1..4).to_string()));
    format!(
        "fn twice(sides: int) -> int {{\nlet face = roll(1, sides)\nreturn if face == sides {{ face + 1d4 }} else {{ face }}\n}}
        fn best_of(faces: [int], kept: int) -> int {{
          let best = faces.sorted().reversed()
          var total = 0
          for i in 0..<kept {{ total += best[i] }}
          return total
        }}
        battle fight() {{
          let bonus = roll({}, 1)
          var pool: [int; ..{}] = []
          for turn in {fill} {{ pool.push(DIE) }}
          track last = {read}
          return win
        }}",
        rng.u8(..2),
        rng.u8(5..9),
    )
}

fn solved(source: &str) -> Result<Solution, Unsolved> {
    solve(&specialise(&checked(source).battle(None, &[]).unwrap(), Purpose::Detail(0)).unwrap(), Budget::USUAL)
}

#[test]
fn one_face_at_a_time_matches_one_die_at_a_time() {
    let (mut by_faces, mut all) = (0, 0);
    for seed in seeds(120) {
        let mut rng = Rng::with_seed(seed);
        let (game, die) = (game(&mut rng), rng.choice(DICE).unwrap());
        let source = game.replace("DIE", die);
        let _shown = ShownOnFailure(seed, &source);
        // Dice that know their turn need not be alike.
        let (quick, plain) = match (solved(&source), solved(&game.replace("DIE", &format!("0 * turn + {die}")))) {
            (Ok(quick), Ok(plain)) => (quick, plain),
            (Err(Unsolved::Fails(_)), Err(Unsolved::Fails(_))) | (_, Err(Unsolved::TooLarge(_))) => continue,
            both => panic!("{both:?}"),
        };
        assert_sums_to_one(&quick);
        assert_eq!((quick.results.len(), quick.stalemate), (plain.results.len(), 0.0));
        for ours in &quick.results {
            let (ours, theirs) =
                (ours.probability, plain.results.iter().find(|it| it.words == ours.words).unwrap().probability);
            assert!((ours - theirs).abs() <= quick.error_in(ours) + plain.error_in(theirs), "{ours} against {theirs}");
        }
        (by_faces, all) = (by_faces + usize::from(quick.states != plain.states), all + 1);
    }
    assert!(by_faces > all / 5, "{by_faces} of {all}");
}

#[test]
fn a_die_that_may_never_come_to_rest_is_not_given_wrong_odds() {
    let source = "fn die() -> int {\nif chance(1%) { while true {} }\nreturn 1d20\n}
        battle fight() {\ntrack last = [0; 4].map(_ => die()).highest(2).sum()\nreturn win\n}";
    assert!((solved(source).unwrap().stalemate - (1.0 - 0.99f64.powi(4))).abs() < 1e-12);
}
