//! A routine that is shared among programs which differ only in their numbers plays each just as its own routine does.

use fastrand::Rng;
use tiltyard_engine::simulate::{self, Moments, Simulator, Tally};
use tiltyard_engine::{Purpose, Routine, Shared};
use tiltyard_lang::template::Outline;
use tiltyard_lang::{Program, Query, Value};

use crate::pools::pool_game;
use crate::programs::{Flavour, game, program};
use crate::rows::row_game;
use crate::teams::long_team_game;
use crate::{ShownOnFailure, checked, choosing_by_itself, rates, seeds};

/// The same program with some of these lone digits changed, if it is still one.
fn sibling(source: &str, digits: &[usize], random: &mut Rng) -> Option<Query> {
    let mut bytes = source.as_bytes().to_vec();
    for &at in digits {
        bytes[at] = if random.bool() { random.u8(b'0'..=b'6') } else { bytes[at] };
    }
    Program::check(&["test.tilt"], &mut |_| Ok(bytes.clone())).ok()?.expression("fight()").ok()
}

fn lone_digits(source: &str) -> Vec<usize> {
    let is_lone =
        |three: &[u8]| b" ([".contains(&three[0]) && three[1].is_ascii_digit() && b" ,)\n".contains(&three[2]);
    source.as_bytes().windows(3).enumerate().filter(|(_, three)| is_lone(three)).map(|(at, _)| at + 1).collect()
}

/// With values in place of the words, which differ from one routine to another.
fn in_values(tally: Tally, routine: &Routine, key: impl Fn(usize, i64) -> Option<Value>) -> Vec<String> {
    let groups = tally.groups.iter().map(|(words, group)| {
        let keyed =
            group.keyed.iter().map(|(&(track, word), it)| format!("{track} {:?} {it:?}", key(track as usize, word)));
        let mut keyed: Vec<String> = keyed.collect();
        keyed.sort();
        format!("{:?} {} {:?} {keyed:?}", routine.value(words, &routine.result), group.count, group.tracks)
    });
    // A battle that meets the step limit may draw a few more dice in one routine before that is seen.
    let work = format!("{} steps, {} unfinished", tally.steps - tally.wasted_steps, tally.unfinished);
    let mut lines: Vec<String> = groups.chain([work]).collect();
    lines.sort();
    lines
}

#[test]
fn a_shared_routine_matches_each_members_own() {
    let (mut compared, mut strangers) = (0, 0);
    let games = seeds(25).flat_map(|seed| {
        [pool_game(seed), row_game(seed), long_team_game(seed), game(seed, Flavour::Wild)].map(|it| (seed, it))
    });
    for (seed, source) in seeds(80).map(|seed| (seed, program(seed, Flavour::Wild))).chain(games) {
        let (_shown, mut random) = (ShownOnFailure(seed, &source), Rng::with_seed(seed));
        let digits = random.choose_multiple(lone_digits(&source), 1 + seed as usize % 8);
        let first = checked(&source).expression("fight()").unwrap();
        let siblings = (0..7).filter_map(|_| sibling(&source, &digits, &mut random));
        let all: Vec<(Outline, Query)> = [first].into_iter().chain(siblings).map(|it| (Outline::of(&it), it)).collect();
        // The last two are no part of the sample, and may or may not be members.
        let sample = all.iter().take(6).map(|(outline, _)| outline.clone()).filter(|it| it.shape == all[0].0.shape);
        let sample: Vec<Outline> = sample.collect();
        let shared = Shared::of(&all[0].1, &sample, (sample.len() - 1).min(seed as usize % 2), rates(seed)).unwrap();
        for (outline, query) in &all {
            let Some(inputs) = shared.inputs(outline) else {
                strangers += 1;
                continue;
            };
            // So many are played abreast.
            let (own, battles) =
                (choosing_by_itself(query, Purpose::Run, rates(seed)), if seed % 5 == 0 { 1024 } else { 24 });
            let options = simulate::Options { battles, seed, max_steps: 300, threads: 1, work: None, detail: None };
            let ours = shared.simulator(&inputs, options).play(0..battles);
            let groups = ours.iter().flat_map(|tally| tally.groups.values());
            for (track, Moments { mean, .. }) in groups.flat_map(|group| group.tracks.iter().enumerate()) {
                let within = shared.swing(|swings| swings.track(track, None)).0.within;
                assert!(within.low - 1e-6 <= *mean && *mean <= within.high + 1e-6, "{mean} is not in {within:?}");
            }
            let theirs = Simulator::new(&own, options).play(0..battles);
            let own_key = |track: usize, word| own.tracks[track].key.as_ref().map(|ty| own.value(&[word], ty));
            assert_eq!(
                ours.map(|tally| in_values(tally, shared.routine(), |track, word| shared.key(&inputs, track, word))),
                theirs.map(|tally| in_values(tally, &own, own_key))
            );
            compared += 1;
        }
    }
    assert!(compared > 3 * strangers && strangers > 0, "{compared} were members, and {strangers} were not");
}
