//! Times a live battle, which is always interpreted. The benchmark runs this.
//!
//! Usage: `live PACK ARG...`. Prints the microseconds of a step, of a copy, and of a start.

use std::hint::black_box;
use std::time::Instant;

use tiltyard::{Battle, Error, Pack, PlayOptions};

const BATTLES: u64 = 2_000;

/// `work` says how many things it has done.
fn microseconds_each(work: impl FnOnce() -> Result<usize, Error>) -> Result<f64, Error> {
    let began = Instant::now();
    work().map(|count| began.elapsed().as_secs_f64() * 1e6 / count as f64)
}

/// Takes random options to its end, and gives how many.
fn play_out(mut battle: Battle, rng: &mut fastrand::Rng) -> Result<usize, Error> {
    while let Some(option) = battle.waiting().and_then(|waiting| rng.choice(&waiting.options)).cloned() {
        black_box(battle.choose(option)?);
    }
    Ok(battle.picks())
}

fn main() -> Result<(), Error> {
    tiltyard::allow_machine_code(true);
    let words: Vec<String> = std::env::args().skip(1).collect();
    let (call, mut rng) = (Pack::load(&words[0])?.battle(None, &words[1..])?, fastrand::Rng::with_seed(1));
    let mut best = [f64::INFINITY; 3];
    for _ in 0..10 {
        let mut battles = Vec::new();
        let start = microseconds_each(|| {
            battles = (0..BATTLES).map(|seed| call.start(&PlayOptions::seeded(seed))).collect::<Result<_, _>>()?;
            Ok(battles.len())
        })?;
        let copy = microseconds_each(|| {
            battles.iter().for_each(|battle| drop(black_box(battle.clone())));
            Ok(battles.len())
        })?;
        let step = microseconds_each(|| battles.into_iter().map(|battle| play_out(battle, &mut rng)).sum())?;
        best = [best[0].min(step), best[1].min(copy), best[2].min(start)];
    }
    println!("{:.2} {:.2} {:.2}", best[0], best[1], best[2]);
    Ok(())
}
