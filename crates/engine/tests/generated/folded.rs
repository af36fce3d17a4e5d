//! A folded battle is one that the plain rules can play, and folded battles have the solver's odds.

use tiltyard_engine::dice::{Script, Stream};
use tiltyard_engine::play::{Ending, Interpreter};
use tiltyard_engine::simulate::fold::Folded;
use tiltyard_engine::simulate::{Failure, Moments, Options, Simulator, simulate};
use tiltyard_engine::solve::{Budget, solve};
use tiltyard_engine::{Purpose, specialise};

use crate::cards::card_game;
use crate::chains::fight;
use crate::programs::{Flavour, program};
use crate::{ShownOnFailure, checked, seeds};

/// So many that folding may take all the work that it ever does.
const PLENTY: u64 = 1 << 40;

fn options(battles: u64, seed: u64) -> Options {
    Options { battles, seed, max_steps: 5000, threads: 1, work: None, detail: None }
}

#[test]
fn a_folded_battle_is_the_plain_one_that_its_script_plays() {
    let (mut endings, mut leaps) = ([0; 3], 0);
    let sources = |seed| [program(seed, Flavour::Wild), card_game(seed), fight(seed, [6, 30, 150][seed as usize % 3])];
    for (seed, source) in seeds(120).flat_map(|seed| sources(seed).map(|source| (seed, source))) {
        let _shown = ShownOnFailure(seed, &source);
        let plain = specialise(&checked(&source).battle(None, &[]).unwrap(), Purpose::Run).unwrap();
        let Some(folded) = Folded::of(&plain, PLENTY) else { continue };
        leaps += usize::from(folded.longest_leap() > 1);
        let interpreters = [&plain, &folded.routine].map(Interpreter::new);
        let [mut theirs, mut ours] = interpreters.each_ref().map(|it| it.start(&[], 0));
        for number in 0..40 {
            let (dice, limit) = (Stream::new(seed, number), if number < 10 { 1 + number * number } else { 2000 });
            let ending = interpreters[1].play(&mut ours, &mut dice.clone(), limit);
            // The script must reach past the limit, which a fold meets before its draws and the plain code among them.
            let answers = folded.script(&plain, dice, 2 * limit + 1000);
            let mut script = Script::new(&answers);
            assert_eq!(ending, interpreters[0].play(&mut theirs, &mut script, limit), "battle {number}");
            match ending {
                Ending::Finished => {
                    assert_eq!((&ours.results, ours.steps()), (&theirs.results, theirs.steps()), "battle {number}");
                    assert_eq!((&ours.keyed.entries, script.unused()), (&theirs.keyed.entries, &[][..]));
                    endings[0] += 1;
                }
                Ending::Unfinished => endings[1] += 1,
                Ending::Failed(_) => endings[2] += 1,
            }
        }
        let mut simulator = Simulator::new(&folded.routine, options(40, seed));
        let interpreted = simulator.play(0..40);
        simulator.compile_if_it_pays(u64::MAX);
        let counts = |tally: tiltyard_engine::simulate::Tally| (format!("{:?}", tally.groups), tally.unfinished);
        assert_eq!(simulator.play(0..40).map(counts), interpreted.map(counts));
    }
    assert!(endings.iter().all(|count| *count > 100) && leaps > 3, "{endings:?}, and {leaps} that leap");
}

#[test]
fn folded_battles_have_the_solvers_odds() {
    const BATTLES: u64 = 30_000;
    let mut scores = Vec::new();
    let sources = |seed| [program(seed, Flavour::Tame), card_game(seed), fight(seed, [6, 24, 60][seed as usize % 3])];
    for (seed, source) in seeds(90).flat_map(|seed| sources(seed).map(|source| (seed, source))) {
        let _shown = ShownOnFailure(seed, &source);
        let query = checked(&source).battle(None, &[]).unwrap();
        let Ok(solution) = solve(&specialise(&query, Purpose::Solve).unwrap(), Budget::USUAL) else { continue };
        let Some(folded) = Folded::of(&specialise(&query, Purpose::Run).unwrap(), PLENTY) else { continue };
        let mut simulator = Simulator::new(&folded.routine, options(BATTLES, seed));
        simulator.compile_if_it_pays(u64::MAX);
        if solution.stalemate > 0.0 || simulator.play(0..100).unwrap().steps > 100 * 500 {
            continue;
        }
        let tally = simulator.play(0..BATTLES).unwrap();
        assert!(tally.groups.keys().all(|words| solution.results.iter().any(|share| share.words == *words)));
        for share in solution.results.iter().filter(|_| tally.unfinished == 0) {
            let (expected, group) = (share.probability * BATTLES as f64, tally.groups.get(&share.words));
            let (gap, variance) =
                (group.map_or(0.0, |group| group.count as f64) - expected, expected * (1.0 - share.probability));
            assert!(gap.abs() < 5.0 * variance.abs().sqrt() + 5.0, "{:?} is {gap} off {expected}", share.words);
            scores.extend((variance > 50.0).then(|| gap * gap / variance));
            let tracks = group.iter().filter(|group| group.count > 5000).flat_map(|group| group.tracks.iter());
            for (track, &Moments { count, mean, spread }) in tracks.enumerate() {
                let exact = solution.track_mean(track, None, |words| words == share.words).unwrap().value;
                let allowed = 6.0 * spread.sqrt() / count + 0.005 * (1.0 + exact.abs());
                assert!((mean - exact).abs() < allowed, "track {track} has the mean {mean}, not {exact}");
            }
        }
    }
    // A slight bias would pass each test above, but not all of them together.
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    assert!(scores.len() > 100 && mean < 1.4, "{} squared scores with the mean {mean}", scores.len());
}

#[test]
fn an_error_too_rare_to_find_again_comes_with_its_dice() {
    let source = "battle b() {\nvar hp = 1500\nwhile hp > 0 { hp -= 3d6 }\nreturn if 1 // roll(0, 60_000) == 1 { win } else { loss }\n}";
    let plain = specialise(&checked(source).battle(None, &[]).unwrap(), Purpose::Run).unwrap();
    let interpreter = Interpreter::new(&plain);
    let mut found = [0; 2];
    for seed in 0..12 {
        let ending = match simulate(&plain, options(60_000, seed), None, &mut |_, _| true) {
            Ok(_) => continue,
            Err(Failure::Battle(battle)) => {
                found[0] += 1;
                interpreter.play(&mut interpreter.start(&[], 0), &mut Stream::new(seed, battle.0), 5000)
            }
            Err(Failure::Dice(answers)) => {
                found[1] += 1;
                interpreter.play(&mut interpreter.start(&[], 0), &mut Script::new(&answers), 5000)
            }
        };
        assert!(matches!(&ending, Ending::Failed(failure) if failure.1.title.contains("zero")), "{ending:?}");
    }
    assert!(found.iter().all(|count| *count > 0), "{found:?}");
}
