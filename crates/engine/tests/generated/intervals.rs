//! What the interval analysis proves holds of every battle that is played, and the means' bounds hold of endless sums.

use fastrand::Rng;
use tiltyard_engine::dice::Stream;
use tiltyard_engine::intervals::{Limits, Swings};
use tiltyard_engine::play::{Ending, Interpreter};
use tiltyard_engine::solve::{Budget, solve};
use tiltyard_engine::{Purpose, specialise};
use tiltyard_lang::evaluate::{Evaluator, Reported};

use crate::programs::{Flavour, program};
use crate::{ShownOnFailure, checked, seeds};

#[test]
fn played_battles_stay_within_the_limits() {
    let (mut amounts, mut bounded) = (0, 0);
    for seed in seeds(400) {
        let source = program(seed, if seed % 2 == 0 { Flavour::Wild } else { Flavour::Tame });
        let _shown = ShownOnFailure(seed, &source);
        let query = checked(&source).battle(None, &[]).unwrap();
        let (routine, played) =
            (specialise(&query, Purpose::Solve).unwrap(), specialise(&query, Purpose::Run).unwrap());
        let (limits, swings, interpreter) =
            (Limits::of(&routine).unwrap(), Swings::of(&routine), Interpreter::new(&played));
        let mut run = interpreter.start(&[], 0);
        for number in 0..20 {
            if interpreter.play(&mut run, &mut Stream::new(seed, number), 300) != Ending::Finished {
                continue;
            }
            assert!(limits.words().is_none_or(|words| words.contains(&run.results[0])), "battle {number}");
            for (track, value) in interpreter.tracks(&run).enumerate() {
                assert!(
                    swings.track(track, None).within.contains(value.number().unwrap()),
                    "{value} in battle {number}"
                );
            }
            let mut listener = |report| {
                let Reported::Track { track, value, .. } = report else { return };
                let within = limits.amounts(query.function.tracks.iter().position(|own| *own == track).unwrap());
                assert!(within.contains(value.number().unwrap()), "{value} is not in {within:?}, in battle {number}");
                (amounts, bounded) = (amounts + 1, bounded + usize::from(within.size() < 1e6));
            };
            let mut dice = Stream::new(seed, number);
            let mut tree = Evaluator::new(300, Some(&mut dice));
            tree.listener = Some(&mut listener);
            tree.run(&query.function, Vec::new()).unwrap();
        }
    }
    assert!(amounts > 1000 && bounded > amounts / 2, "{bounded} of {amounts} amounts had a close limit");
}

#[test]
fn the_mean_of_a_prize_that_grows_with_a_streak_is_within_its_bound() {
    for seed in seeds(24) {
        let mut rng = Rng::with_seed(seed);
        let (percent, games, sign) = ([25, 50, 80][rng.usize(..3)], rng.i32(1..4), [1.0, -1.0][rng.usize(..2)]);
        let goes_on = f64::from(percent) / 100.0;
        // Near 1, nearly all of the mean comes from streaks that are less likely than 1e-21.
        let growth = [0.5, 0.96, 1.0, 1.2][rng.usize(..4)] / goes_on;
        let cap = (rng.f64() * 150.0 / -goes_on.log10()) as i32;
        let prize = format!("{sign:?} * pow({growth:?}, min(streak, {cap}))");
        let each = match rng.u8(..3) {
            0 => format!("track prize += {prize}"),
            1 => format!("track prize[\"gold\"] += {prize}"),
            _ => format!("if game == 1 {{ track prize = {prize} }} else {{ track prize += {prize} }}"),
        };
        let source = format!(
            "battle season() {{\nfor game in 1..{games} {{\nvar streak = 0\n\
             while chance({percent}%) {{ streak += 1 }}\n{each}\n}}\nreturn win\n}}"
        );
        let _shown = ShownOnFailure(seed, &source);
        let routine = specialise(&checked(&source).battle(None, &[]).unwrap(), Purpose::Solve).unwrap();
        let solution = solve(&routine, Budget::USUAL).unwrap();
        let mean = solution.track_mean(0, None, |_| true).unwrap();
        let term = |streak: i32| (goes_on * growth).powi(streak);
        let truth =
            sign * f64::from(games) * ((0..cap).map(|streak| (1.0 - goes_on) * term(streak)).sum::<f64>() + term(cap));
        // The sum above has its own rounding.
        assert!((mean.value - truth).abs() <= mean.error() + 1e-12 * truth.abs(), "{mean:?} against {truth}");
        assert!(mean.error() < 1e-8 * truth.abs(), "{mean:?}");
        assert!(solution.is_certain(|words| words == [0]));
    }
}
