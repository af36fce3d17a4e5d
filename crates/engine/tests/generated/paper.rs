//! Sums, products and comparisons of decimals come out as they do in exact fractions, in every way of running them.

use std::collections::BTreeMap;

use fastrand::Rng;
use num_traits::{One, Signed, ToPrimitive, Zero};
use tiltyard_engine::dice::Stream;
use tiltyard_engine::play::{Ending, Interpreter};
use tiltyard_engine::solve::{Budget, solve};
use tiltyard_engine::{Purpose, specialise};
use tiltyard_lang::evaluate::Evaluator;
use tiltyard_lang::math::Word;

use crate::enumerate::Fraction;
use crate::{ShownOnFailure, checked, seeds};

fn ratio(top: i64, bottom: i64) -> Fraction {
    Fraction::new(top.into(), bottom.into())
}

/// As it is written, and what it is.
fn number(rng: &mut Rng) -> (String, Fraction) {
    let most = [10, 100, 10_000][rng.usize(..3)];
    let digits = rng.i64(1..most);
    match rng.u8(..4) {
        0 => (format!("{digits}%"), ratio(digits, 100)),
        1 => (format!("{digits}e-3"), ratio(digits, 1000)),
        _ => (format!("{}.{}", digits / 10, digits % 10), ratio(digits, 10)),
    }
}

/// One run's result for each face of a d6, the same from the tree, the interpreter and the compiled code. The solver
/// must give each result as often as the faces do.
fn results(body: &str) -> [Word; 6] {
    let source = format!(
        "fn run() -> int {{\nlet die = 1d6\nreturn 10 * rules(die) + die\n}}\nfn rules(die: int) -> int {{\n{body}\n}}"
    );
    let _shown = ShownOnFailure(0, &source);
    let query = checked(&source).expression("run()").unwrap();
    let routine = specialise(&query, Purpose::Run).unwrap();
    let interpreter = Interpreter::new(&routine);
    #[cfg(feature = "compiler")]
    let compiled = tiltyard_engine::compile::Compiled::new(&routine).unwrap();
    let mut by_face = BTreeMap::new();
    for number in 0..40 {
        let mut dice = Stream::new(3, number);
        let word = Evaluator::new(100_000, Some(&mut dice)).run(&query.function, Vec::new()).unwrap().word();
        let mut run = interpreter.start(&[], 0);
        assert_eq!(
            (interpreter.play(&mut run, &mut Stream::new(3, number), 100_000), run.results[0]),
            (Ending::Finished, word)
        );
        #[cfg(feature = "compiler")]
        {
            let mut runner = compiled.runner(&routine);
            runner.play(&mut Stream::new(3, number), 100_000);
            assert_eq!(runner.results(), [word]);
        }
        by_face.insert(word % 10, word);
    }
    let solution = solve(&specialise(&query, Purpose::Solve).unwrap(), Budget::USUAL).unwrap();
    let solved: BTreeMap<Word, Word> = solution.results.iter().map(|it| (it.words[0] % 10, it.words[0])).collect();
    assert_eq!((solved, solution.results.len()), (by_face.clone(), 6));
    std::array::from_fn(|at| by_face[&(at as Word + 1)] / 10)
}

#[test]
fn comparisons_of_sums_match_exact_fractions() {
    for seed in seeds(150) {
        let mut rng = Rng::with_seed(seed);
        let (mut lines, mut sums) = (String::from("var sum = 0.0\n"), [0; 6].map(|_| Fraction::zero()));
        for _ in 0..rng.usize(2..12) {
            let ((a, first), (b, second)) = (number(&mut rng), number(&mut rng));
            let (sign, signed) = if rng.bool() { ("+", Fraction::one()) } else { ("-", -Fraction::one()) };
            let kind = rng.u8(..4);
            lines += &format!(
                "sum {sign}= {}\n",
                [a.clone(), format!("die * {a}"), format!("{a} * {b}"), format!("{a} * die / 4")][kind as usize]
            );
            for (sum, face) in sums.iter_mut().zip(1..) {
                *sum += &signed
                    * &first
                    * [Fraction::one(), ratio(face, 1), second.clone(), ratio(face, 4)][kind as usize].clone();
            }
        }
        let bound = sums[rng.usize(..6)].clone();
        let written = format!("{}e-6", (&bound * ratio(1_000_000, 1)).to_i64().unwrap());
        let ways = [
            "return if sum < B { 0 } else if sum == B { 1 } else { 2 }",
            "return if sum - B > 0 { 2 } else if sum - B >= 0 { 1 } else { 0 }",
            "return if sum in [B] { 1 } else if sum in -1e9..B { 0 } else { 2 }",
            "return if [B, sum].indices().min_by(i => [B, sum][i]) == 1 { 0 } else if [sum * 0.7] == [B * 7 / 10] { 1 } else { 2 }",
            "return [[0, 1].sorted_by(i => [sum * 0.7, B * 7 / 10][i])[0], [1, 0].sorted_by(i => [sum * 0.7, B * 7 / 10][i])[0]].sum()",
        ];
        let found = results(&(lines.clone() + &ways[rng.usize(..ways.len())].replace('B', &format!("({written})"))));
        assert_eq!(found, sums.map(|sum| 1 + (sum - &bound).signum().to_i64().unwrap()), "{lines}against {written}");
    }
}

#[test]
fn equal_steps_use_up_what_they_divide() {
    for seed in seeds(60) {
        let mut rng = Rng::with_seed(seed);
        let ((start, _), parts) = (number(&mut rng), rng.i64(1..20));
        let step = ["START / parts", "START * (1 / parts)"][rng.usize(..2)];
        let (from, change, goes_on) = [("START", "-=", "hp > 0"), ("0.0", "+=", "hp < START")][rng.usize(..2)];
        let body = format!(
            "let parts = die * {parts}\nvar hp = {from}\nvar steps = 0\nwhile {goes_on} {{\nhp {change} {step}\nsteps += 1\n}}\nreturn steps"
        );
        assert_eq!(
            results(&body.replace("START", &start)),
            [1, 2, 3, 4, 5, 6].map(|face| face * parts),
            "{start}: {body}"
        );
    }
}

#[test]
fn shares_that_add_up_to_one_leave_nothing_over() {
    for seed in seeds(60) {
        let mut rng = Rng::with_seed(seed);
        let shares: Vec<u32> = (0..rng.usize(1..6)).map(|_| rng.u32(1..20)).collect();
        let (parts, rest) = (shares.iter().map(|it| format!("{it}%")), 100 - shares.iter().sum::<u32>());
        let parts: Vec<String> = parts.chain([format!("{rest}% * die / die")]).collect();
        let (all, left) = (parts.join(" + "), parts.join(" - "));
        let body = format!(
            "return if chance(({all}) * 0.7 * die / 0.7 / die) and not chance(1 - {left}) {{ pick([1, 2], [1, 1 - {left}]) }} else {{ 0 }}"
        );
        assert_eq!(results(&body), [1; 6], "{body}");
    }
}
