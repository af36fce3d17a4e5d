//! `tiltyard play`

use tiltyard::{Dice, OddsOptions, PlayOptions, Played, Replay};

use super::Done;
use crate::arguments::Play;
use crate::failure::Failure;
use crate::show::{self, faint};

#[derive(serde::Serialize)]
struct Json<'a> {
    seed: Option<String>,
    number: Option<u64>,
    #[serde(flatten)]
    played: &'a Played,
}

pub fn run(play: &Play) -> Result<Done, Failure> {
    let call = play.battle.call(&play.common)?;
    let words = play.battle.play_words(&play.common);
    let seed = play.seed.unwrap_or_else(super::new_seed);
    let number = match &play.until {
        Some(condition) => {
            let mut search = OddsOptions::default();
            (search.seed, search.max_steps) = (seed, play.limit.max_steps);
            call.find(condition, play.number, &search).map_err(|error| Failure::with_command(error, &words))?
        }
        None => play.number,
    };
    let mut options =
        PlayOptions::new(play.dice.clone().map_or(Dice::Seeded { seed, number }, |script| Dice::Scripted(script.0)));
    options.max_steps = play.limit.max_steps;
    let failure = |error: tiltyard::Error| {
        // What led up to an error is what the designer needs to see.
        if !error.events().is_empty() && !play.common.json {
            show::message(&show::log::events(error.events(), 0, true));
        }
        if play.dice.is_some() { error.into() } else { Failure::with_command(error, &words) }
    };
    let played = match &play.record {
        Some(path) => {
            let (replay, played) = Replay::record(&call, &options).map_err(failure)?;
            crate::files::record(path, &replay)?;
            played
        }
        None => call.play(&options).map_err(failure)?,
    };

    let is_seeded = play.dice.is_none();
    if play.common.json {
        return Ok(Done::json(&Json {
            seed: is_seeded.then(|| seed.to_string()),
            number: is_seeded.then_some(number),
            played: &played,
        }));
    }
    let mut text = show::log::battle(&played, &play.battle.arguments);
    if is_seeded {
        let number = if number == 0 { String::new() } else { format!(" --number {number}") };
        text += &format!("\n{}\n", faint(&format!("Play it again with --seed {seed}{number}")));
    }
    play.record.iter().for_each(|path| text += &format!("{}\n", faint(&format!("Recorded in {}", path.display()))));
    Ok(Done::text(text))
}
