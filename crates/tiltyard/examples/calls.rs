//! Times what a game does each frame. `docs/performance.md` has the figures.

use std::hint::black_box;
use std::time::Instant;

use tiltyard::{Error, Pack, PlayOptions, Value};

#[derive(serde::Serialize)]
struct Monster {
    name: &'static str,
    hp: u32,
    atk: u32,
}

/// Prints the best of five runs.
fn time<T>(what: &str, times: u64, work: impl Fn(u64) -> Result<T, Error>) -> Result<(), Error> {
    let mut best = f64::INFINITY;
    for _ in 0..5 {
        let start = Instant::now();
        (0..times).try_for_each(|count| work(count).map(black_box).map(drop))?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    println!("{:9.2} µs  {what}", best * 1e6 / times as f64);
    Ok(())
}

fn main() -> Result<(), Error> {
    let pack = Pack::load("duel")?;
    let (damage, strike, duel) = (pack.function("damage")?, pack.function("strike")?, pack.function("duel")?);
    let rows = [Value::from("Warrior"), Value::from("Wizard")];
    let own = || Ok::<_, Error>([Value::of(&Monster { name: "Ogre", hp: 200, atk: 40 })?, "Warrior".into()]);
    time("load the duel", 200, |_| Pack::load("duel"))?;
    time("find a function", 2000, |_| pack.function("damage"))?;
    time("call `damage` with two rows", 200_000, |_| damage.call(&rows))?;
    time("call `damage` with a struct of the host's", 200_000, |_| damage.call(&own()?))?;
    time("play `strike`, with its event", 50_000, |seed| strike.play(&rows, &PlayOptions::seeded(seed)))?;
    time("play `duel`, with its ten or so events", 10_000, |seed| duel.play(&rows, &PlayOptions::seeded(seed)))
}
