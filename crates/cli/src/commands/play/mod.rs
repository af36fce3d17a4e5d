//! `tiltyard play`

mod prompt;
mod terminal;

use tiltyard::{Dice, OddsOptions, PlayOptions, Played, PlayedBy, Replay};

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
    let (call, players) = (play.battle.call(&play.common)?, play.who.players()?);
    let seed = play.seed.unwrap_or_else(super::new_seed);
    let number = match &play.until {
        Some(condition) => {
            let mut search = OddsOptions::default();
            (search.seed, search.max_steps) = (seed, play.limit.max_steps);
            search.players = players.clone().unwrap_or_default();
            call.find(condition, play.number, &search).map_err(|error| Failure::with_command(error, &play.words()))?
        }
        None => play.number,
    };
    let mut options =
        PlayOptions::new(play.dice.clone().map_or(Dice::Seeded { seed, number }, |script| Dice::Scripted(script.0)));
    (options.max_steps, options.choices) = (play.limit.max_steps, super::scripted(play.choices.as_deref()));
    options.players = players;
    if call.has_choices() && options.players.as_ref().is_some_and(|players| players.humans().contains(&true)) {
        return terminal::run(play, &call, &options);
    }
    let failure = |error: tiltyard::Error| {
        // What led up to an error is what the designer needs to see.
        if !error.events().is_empty() && !play.common.json {
            show::message(&show::log::events(error.events(), 0, true));
        }
        if play.dice.is_some() { error.into() } else { Failure::with_command(error, &play.words()) }
    };
    let played = match &play.record {
        Some(path) => {
            let (replay, played) = Replay::record(&call, &options).map_err(failure)?;
            crate::files::record(path, &replay)?;
            played
        }
        None => call.play(&options).map_err(failure)?,
    };
    let players = show::players(&Vec::from_iter(played.played_by.iter().flat_map(PlayedBy::lines)));
    Ok(play.done(&options, &played, || show::paragraphs([players, show::log::battle(&played, &play.battle.arguments)])))
}

impl Play {
    fn words(&self) -> Vec<String> {
        self.battle.play_words(&self.common)
    }

    fn done(&self, options: &PlayOptions, played: &Played, text: impl FnOnce() -> String) -> Done {
        let seeded = if let Dice::Seeded { seed, number } = options.dice { Some((seed, number)) } else { None };
        if self.common.json {
            let (seed, number) = seeded.map(|(seed, number)| (seed.to_string(), number)).unzip();
            return Done::json(&Json { seed, number, played });
        }
        let mut text = text();
        if let Some((seed, number)) = seeded.filter(|_| played.outcome.is_some()) {
            let number = if number == 0 { String::new() } else { format!(" --number {number}") };
            text += &format!("\n{}\n", faint(&format!("Play it again with --seed {seed}{number}")));
        }
        self.record.iter().for_each(|path| text += &format!("{}\n", faint(&format!("Recorded in {}", path.display()))));
        Done::text(text)
    }
}
