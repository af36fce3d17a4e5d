//! Battle by battle, the interpreter matches the tree evaluator, and the compiled code matches the interpreter.

use tiltyard_engine::dice::Stream;
use tiltyard_engine::play::{Ending, Interpreter};
use tiltyard_engine::simulate::abreast::Abreast;
use tiltyard_engine::simulate::fold::Folded;
use tiltyard_engine::{Purpose, Routine, specialise};
use tiltyard_lang::evaluate::{Evaluator, Halt, Reported};
use tiltyard_lang::math::Binary;
use tiltyard_lang::{Query, Value};

use crate::chains::fight;
use crate::pools::pool_game;
use crate::programs::{Flavour, game, program};
use crate::rows::row_game;
use crate::teams::long_team_game;
use crate::{ShownOnFailure, checked, choosing_by_itself, rated_or_random, rates, seeds};

const BATTLES: u64 = 12;

/// Small limits fall on every kind of step, and the last is for battles that are merely long.
fn step_limit(number: u64) -> u64 {
    if number < 5 { 1 + number * number } else { 300 }
}

/// `None` if a track overflowed, which the evaluator leaves to whoever adds them up.
pub fn final_tracks(query: &Query, reported: &[Reported]) -> Option<Vec<Value>> {
    let mut numbers: Vec<(usize, &Option<Value>, i64)> = Vec::new();
    for report in reported {
        if let Reported::Track { track, key, adds, value } = report {
            let ty = &query.tracks[*track].ty;
            let known = numbers
                .iter()
                .position(|(other, other_key, _)| (other, *other_key) == (track, key))
                .unwrap_or(numbers.len());
            numbers.extend((known == numbers.len()).then_some((*track, key, 0)));
            let value = value.clone().widened(ty).word();
            numbers[known].2 = if *adds { Binary::Add.on(ty).apply(numbers[known].2, value)? } else { value };
        }
    }
    let totals = query.function.tracks.iter().map(|&track| {
        let (own, ty) = (numbers.iter().filter(|(other, ..)| *other == track), &query.tracks[track].ty);
        let mut numbers = own.map(|(.., number)| *number);
        // Even adding a float to 0 may round it, and only a track with keys is added up.
        let first = if query.tracks[track].key.is_some() { 0 } else { numbers.next().unwrap_or(0) };
        Value::from_word(
            numbers.fold(first, |total, number| Binary::Add.on(ty).apply(total, number).unwrap_or(total)),
            ty,
        )
    });
    Some(totals.collect())
}

#[test]
fn the_interpreter_matches_the_tree() {
    let mut endings = [0; 3];
    let games = seeds(150).flat_map(|seed| {
        [pool_game(seed), row_game(seed), long_team_game(seed), game(seed, Flavour::Wild)].map(|it| (seed, it))
    });
    for (seed, source) in seeds(600).map(|seed| (seed, program(seed, Flavour::Wild))).chain(games) {
        let _shown = ShownOnFailure(seed, &source);
        let query = checked(&source).battle(None, &[]).unwrap();
        let reads_log = seed % 2 == 0;
        let routine = choosing_by_itself(&query, if reads_log { Purpose::Log } else { Purpose::Run }, rates(seed));
        let interpreter = Interpreter::new(&routine);
        let mut run = interpreter.start(&[], 0);
        for number in 0..BATTLES {
            let (mut theirs, mut ours) = (Stream::new(seed, number), Stream::new(seed, number));
            let mut reported = Vec::new();
            let mut listener = |report| reported.push(report);
            let mut chooser = rated_or_random(rates(seed));
            let mut tree = Evaluator::new(step_limit(number), Some(&mut theirs));
            tree.chooser = Some(&mut chooser);
            tree.listener = Some(&mut listener);
            tree.reads_log = reads_log;
            let (expected, ending) =
                (tree.run(&query.function, Vec::new()), interpreter.play(&mut run, &mut ours, step_limit(number)));
            let steps_left = tree.steps_left;
            let Some(tracks) = final_tracks(&query, &reported) else {
                assert!(matches!(&ending, Ending::Failed(failure) if failure.1.title.starts_with("overflow")));
                continue;
            };
            let logged = reported.iter().filter_map(|report| match report {
                Reported::Log(_, values) => Some(values.clone()),
                Reported::Track { .. } => None,
            });
            assert_eq!(interpreter.events(&run).map(crate::values_of).collect::<Vec<_>>(), logged.collect::<Vec<_>>());
            match expected {
                Ok(value) => {
                    assert_eq!(ending, Ending::Finished, "battle {number}");
                    assert_eq!(
                        (interpreter.result(&run), interpreter.tracks(&run).collect(), run.steps()),
                        (value, tracks, step_limit(number) - steps_left)
                    );
                    assert_eq!(ours.step(), theirs.step(), "both made the same number of draws");
                    endings[0] += 1;
                }
                Err(Halt::Stopped) => unreachable!("there is no referee"),
                Err(Halt::Unfinished) => {
                    assert_eq!(ending, Ending::Unfinished, "battle {number}");
                    endings[1] += 1;
                }
                Err(Halt::Fault(span, fault)) => {
                    assert_eq!(ending, Ending::Failed(Box::new((span, fault))), "battle {number}");
                    endings[2] += 1;
                }
            }
        }
    }
    assert!(
        endings.iter().all(|count| *count > endings.iter().sum::<u32>() / 20),
        "every ending is common: {endings:?}"
    );
}

fn simulated_programs() -> impl Iterator<Item = (u64, String)> {
    let shapes =
        seeds(100).flat_map(|seed| [pool_game(seed), long_team_game(seed), fight(seed, 20)].map(|it| (seed, it)));
    seeds(400).map(|seed| (seed, program(seed, Flavour::Wild))).chain(shapes)
}

/// How many of 300 battles were finished abreast.
fn assert_same_abreast(routine: &Routine, seed: u64, limit: u64) -> usize {
    let Some(abreast) = Abreast::of(routine) else { return 0 };
    let (played, interpreter) =
        (abreast.play(&[], (seed, 7..307), limit, f64::MAX).unwrap(), Interpreter::new(routine));
    let mut run = interpreter.start(&[], 0);
    let finished = (7..).zip(played.each()).filter_map(|(number, battle)| Some((number, battle?)));
    let each = finished.map(|(number, (steps, mut ours, results))| {
        let mut theirs = Stream::new(seed, number);
        assert_eq!(interpreter.play(&mut run, &mut theirs, limit), Ending::Finished, "battle {number}");
        assert_eq!((steps, results, ours.step()), (run.steps(), &run.results[..], theirs.step()), "battle {number}");
        assert_eq!(run.keyed.entries, []);
    });
    each.count()
}

#[test]
fn battles_played_abreast_match_the_interpreter() {
    let (mut mostly_finished, mut all) = (0, 0);
    for (seed, source) in simulated_programs() {
        let _shown = ShownOnFailure(seed, &source);
        let plain = specialise(&checked(&source).battle(None, &[]).unwrap(), Purpose::Run).unwrap();
        let folded = Folded::of(&plain, if seed % 4 == 0 { 1_000_000 } else { 0 }).map(|folded| folded.routine);
        let finished = assert_same_abreast(&folded.unwrap_or(plain), seed, if seed % 5 == 0 { 40 } else { 2000 });
        (mostly_finished, all) = (mostly_finished + usize::from(finished > 150), all + 1);
    }
    assert!(mostly_finished > all / 4, "{mostly_finished} of {all}");
}

#[test]
fn a_lane_drops_a_number_that_does_not_fit_it() {
    let edges = "[-2147483648, -2147483647, -46341, -7, -1, 0, 1, 3, 46340, 46341, 1073741824, 2147483647]";
    for sum in ["a + b", "a - b", "a * b", "a // b", "mod(a, b)", "abs(a)", "-a", "roll(a, b)", "3d1000000000"] {
        let source =
            format!("battle b() {{\nlet a = pick({edges})\nlet b = pick({edges})\ntrack sum = {sum}\nreturn win\n}}");
        let routine = specialise(&checked(&source).battle(None, &[]).unwrap(), Purpose::Run).unwrap();
        let finished: usize = (0..5).map(|seed| assert_same_abreast(&routine, seed, 100)).sum();
        assert!((400..1450).contains(&finished), "{finished} of {sum}");
    }
}

#[cfg(feature = "compiler")]
#[test]
fn compiled_code_matches_the_interpreter() {
    use tiltyard_engine::compile::{Compiled, Status};
    for (seed, source) in simulated_programs() {
        let _shown = ShownOnFailure(seed, &source);
        let routine = specialise(&checked(&source).battle(None, &[]).unwrap(), Purpose::Run).unwrap();
        let (interpreter, compiled) = (Interpreter::new(&routine), Compiled::new(&routine).unwrap());
        let (mut run, mut runner) = (interpreter.start(&[], 0), compiled.runner(&routine));
        for number in 0..5 * BATTLES {
            let (mut theirs, mut ours) = (Stream::new(seed, number), Stream::new(seed, number));
            let limit = step_limit(number % BATTLES);
            let (ending, status) = (interpreter.play(&mut run, &mut theirs, limit), runner.play(&mut ours, limit));
            match ending {
                Ending::Finished => {
                    assert_eq!(status, Status::Finished { steps: run.steps() }, "battle {number}");
                    assert_eq!((runner.results(), ours.step()), (&run.results[..], theirs.step()), "battle {number}");
                    assert_eq!(runner.keyed.entries, run.keyed.entries);
                }
                Ending::Unfinished => assert_eq!(status, Status::Unfinished, "battle {number}"),
                Ending::Failed(failure) => assert_eq!(status, Status::Failed(failure.0), "battle {number}"),
            }
        }
    }
}
