//! A live battle that is saved and loaded at every choice, or played wrongly and taken back, is the one that never stopped.

use fastrand::Rng;
use tiltyard::{Battle, Error, Pack, PlayOptions, Replay};

use crate::hidden::{is_accepted, shuffled_game};
use crate::programs::{Flavour, game};
use crate::{ShownOnFailure, seeds};

const MOST_PICKS: usize = 12;

#[track_caller]
fn assert_same(a: &Battle, b: &Battle) {
    assert_eq!((a.waiting(), a.outcome(), a.state(), a.played()), (b.waiting(), b.outcome(), b.state(), b.played()));
}

fn told<T>(result: Result<T, Error>) -> Result<T, String> {
    result.map_err(|error| error.to_string())
}

#[test]
fn saving_at_every_choice_is_never_stopping() {
    let (mut saves, mut ended) = (0, 0);
    let shuffled = seeds(40).map(|seed| (seed, shuffled_game(seed))).filter(|(_, source)| is_accepted(source));
    for (seed, source) in seeds(120).map(|seed| (seed, game(seed, Flavour::Wild))).chain(shuffled) {
        let _shown = ShownOnFailure(seed, &source);
        let [pack, other] = [(); 2].map(|()| Pack::from_files([("test.tilt", source.as_str())]).unwrap());
        let (call, mut rng) = (pack.battle(None, &[] as &[&str]).unwrap(), Rng::with_seed(seed));
        for number in 0..3 {
            let mut options = PlayOptions::seeded(seed + number);
            options.max_steps = 300;
            let Ok(mut steady) = call.start(&options) else { continue };
            let mut saved = steady.save().unwrap();
            while let Some(waiting) = steady.waiting().filter(|_| steady.picks() < MOST_PICKS).cloned() {
                let mut loaded = other.resume(&saved).unwrap();
                let [slip, option] = [(); 2].map(|()| rng.choice(&waiting.options).unwrap().clone());
                assert!(loaded.choose(slip).is_err() || loaded.undo());
                assert_same(&loaded, &steady);
                let events = told(steady.choose(option.clone()));
                assert_eq!(told(loaded.choose(option)), events);
                assert_same(&loaded, &steady);
                (saved, saves) = (loaded.save().unwrap(), saves + 1);
                if events.is_err() {
                    break;
                }
            }
            assert_eq!(steady.save().unwrap(), saved);
            let replay = Replay::from_json(&Replay::of(&steady).unwrap().to_json()).unwrap();
            assert_eq!(replay.verify().unwrap().unwrap().events, steady.played().events);
            if steady.outcome().is_some() {
                let whole = call.play(&steady.options()).unwrap();
                assert_eq!((whole.outcome, whole.events), (steady.outcome(), steady.played().events));
                ended += 1;
            }
        }
    }
    assert!(saves > ended && ended > 0, "{saves} saves, and {ended} battles ended");
}
