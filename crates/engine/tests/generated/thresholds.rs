//! A comparison of a scaled number that is turned into a threshold gives what the tree does, for every value.

use fastrand::Rng;
use tiltyard_engine::dice::Stream;
use tiltyard_engine::play::{Ending, Interpreter};
use tiltyard_engine::{Purpose, specialise};
use tiltyard_lang::evaluate::{Evaluator, Halt};

use crate::{ShownOnFailure, checked, seeds};

const STEPS: [&str; 18] = [
    "(X * 0.1 - 0.3)",
    "(X * 1e-13 + 1 / 3 - 1 / 3)",
    "(X * 3)",
    "(-7 * X)",
    "(X // 4)",
    "(X // -3)",
    "(X / 40)",
    "(X * 115%)",
    "(X * -0.1)",
    "(9 - X)",
    "(X + 0.3)",
    "(-X)",
    "floor(X * 1.1)",
    "round(X / 2)",
    "(X * 0)",
    "(X * 400000000000000000)",
    "(X * 1e307)",
    "(60 // X)",
];

#[test]
fn thresholds_match_the_tree() {
    let mut shortened = 0;
    for seed in seeds(500) {
        let mut rng = Rng::with_seed(seed);
        let scaled =
            (0..rng.usize(1..=3)).fold("hp".to_owned(), |x, _| STEPS[rng.usize(..STEPS.len())].replace('X', &x));
        let bound = ["0", "6", "-3", "50%", "11.5", "0.3"][rng.usize(..6)];
        let [a, b] = if rng.bool() { ["scaled", bound] } else { [bound, "scaled"] };
        let comparison = ["<", "<=", ">", ">=", "=="][rng.usize(..5)];
        let between = ["", "", "", "hp += 5"][rng.usize(..4)];
        let source = format!(
            "battle test() {{\nvar hp = roll(-25, 25)\nlet scaled = {scaled}\n{between}\n\
             if {a} {comparison} {b} {{ return win }}\nreturn if hp > 0 {{ loss }} else {{ draw }}\n}}"
        );
        let _shown = ShownOnFailure(seed, &source);
        let query = checked(&source).battle(None, &[]).unwrap();
        let routine = specialise(&query, Purpose::Run).unwrap();
        shortened += usize::from(!format!("{routine:?}").contains("FloatCompare") && bound.contains(['.', '%']));
        let interpreter = Interpreter::new(&routine);
        let mut run = interpreter.start(&[], 0);
        for number in 0..400 {
            let ending = interpreter.play(&mut run, &mut Stream::new(seed, number), 100);
            match Evaluator::new(100, Some(&mut Stream::new(seed, number))).run(&query.function, Vec::new()) {
                Ok(value) => assert_eq!((ending, interpreter.result(&run)), (Ending::Finished, value)),
                Err(Halt::Fault(span, fault)) => assert_eq!(ending, Ending::Failed(Box::new((span, fault)))),
                Err(_) => unreachable!("it takes no steps, and has no referee"),
            }
        }
    }
    assert!(shortened > 50, "{shortened} comparisons of floats became thresholds");
}
