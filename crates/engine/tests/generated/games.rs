//! A game that stops at each choice offers what the tree evaluator does, and plays the same battle.

use fastrand::Rng;
use tiltyard_engine::dice::Stream;
use tiltyard_engine::game::Game;
use tiltyard_engine::play::Ending;
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::evaluate::{Evaluator, Halt, Offered, Reported};

use crate::played::final_tracks;
use crate::programs::{Flavour, game};
use crate::{ShownOnFailure, checked, seeds, values_of};

const STEPS: u64 = 300;

#[test]
fn a_game_matches_the_tree() {
    let (mut picks, mut endings) = (0, [0; 3]);
    for seed in seeds(300) {
        let source = game(seed, Flavour::Wild);
        let _shown = ShownOnFailure(seed, &source);
        let query = checked(&source).battle(None, &[]).unwrap();
        let (game, has_log) = (Game::of(&query).unwrap(), seed % 4 != 0);
        for number in 0..8 {
            let (stream, limit) = (Stream::new(seed, number), if number == 0 { 5 } else { STEPS });
            let (mut theirs, mut ours, mut rng) = (stream.clone(), stream.clone(), Rng::with_seed(number));
            let (mut reported, mut asked) = (Vec::new(), Vec::new());
            let mut listener = |report| reported.push(report);
            let mut chooser = |name: &str, offered: &Offered, _: &mut dyn DiceSource| {
                let position = rng.usize(..offered.options.len());
                asked.push((name.to_owned(), Offered { options: offered.options.clone(), ..*offered }, position));
                position
            };
            let mut tree = Evaluator::new(limit, Some(&mut theirs));
            tree.listener = Some(&mut listener);
            tree.chooser = Some(&mut chooser);
            tree.reads_log = has_log;
            let expected = tree.run(&query.function, Vec::new());
            let steps_left = tree.steps_left;
            let Some(tracks) = final_tracks(&query, &reported) else { continue };

            let mut table = game.start(has_log, &stream, &mut ours, limit);
            for (name, offered, position) in &asked {
                let offer = table.offer().unwrap_or_else(|| panic!("battle {number}: {:?}", table.ending));
                assert_eq!(
                    (table.choice(&game).0, offer.side, offer.indices.len(), offer.favourite),
                    (name.as_str(), offered.side, offered.options.len(), offered.favourite)
                );
                assert!(!has_log || table.options(&game, table.offers().1) == offered.options);
                // The copy goes on, and what becomes of the original is nothing to it.
                let copy = table.clone();
                table.pick(&game, 0, &mut stream.clone());
                table = copy;
                table.pick(&game, *position, &mut ours);
            }
            picks += asked.len();

            let (interpreter, run, ending) = (table.interpreter(&game), &table.run, table.ending.clone().unwrap());
            let logged = reported.into_iter().filter_map(|report| match report {
                Reported::Log(_, values) => Some(values),
                Reported::Track { .. } => None,
            });
            assert_eq!(interpreter.events(run).map(values_of).collect::<Vec<_>>(), logged.collect::<Vec<_>>());
            let (kind, expected) = match expected {
                Ok(value) => {
                    assert_eq!(ending, Ending::Finished, "battle {number}");
                    let found = (interpreter.result(run), interpreter.tracks(run).collect(), run.steps(), ours.step());
                    assert_eq!(found, (value, tracks, limit - steps_left, theirs.step()), "battle {number}");
                    (0, Ending::Finished)
                }
                Err(Halt::Unfinished) => (1, Ending::Unfinished),
                Err(Halt::Fault(span, fault)) => (2, Ending::Failed(Box::new((span, fault)))),
                Err(Halt::Stopped) => unreachable!("there is no referee"),
            };
            assert_eq!(ending, expected, "battle {number}");
            endings[kind] += 1;
        }
    }
    let battles: usize = endings.iter().sum();
    assert!(picks > battles && endings.iter().all(|count| *count > battles / 40), "{picks} picks, {endings:?}");
}
