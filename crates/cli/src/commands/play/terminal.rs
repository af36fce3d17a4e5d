//! A battle that a person plays in the terminal.

use std::io::{self, BufRead, IsTerminal, Write};

use tiltyard::tools::live;
use tiltyard::{Battle, Call, Event, OddsOptions, PlayOptions, Players, Replay, Waiting};

use super::prompt::{self, Entry};
use crate::arguments::Play;
use crate::commands::Done;
use crate::failure::{self, Failure};
use crate::show::{self, bold, faint, printable};

struct Game<'g> {
    play: &'g Play,
    players: &'g Players,
    /// For each side, whether a person may be asked for it.
    people: [bool; 2],
    battle: Battle,
    /// How many picks had been made before each of a person's.
    asked_at: Vec<usize>,
    /// The round of the last heading.
    headed: Option<i64>,
}

/// How it was left.
#[derive(PartialEq)]
enum Leaving {
    Over,
    Quit,
    NoInput,
}

/// After so many picks in a row by the computer, nobody is still watching.
const MOST_IN_A_ROW: usize = 10_000;

pub fn run(play: &Play, call: &Call, options: &PlayOptions) -> Result<Done, Failure> {
    let players = &options.players.clone().unwrap_or_default();
    let with_command = |error| Failure::with_command(error, &play.words());
    let battle = call.start(options).map_err(with_command)?;
    let mut asked = OddsOptions::default();
    asked.players = players.clone();
    let played_by = live::played_by(&battle, &asked)?;
    let choosers = call.choosers()?;
    let people = [0, 1].map(|side| players.humans()[side] && choosers[side]);
    let mut game = Game { play, players, people, battle, asked_at: Vec::new(), headed: None };
    let opening = game.battle.played().events;
    let (heading, gap) = (bold(&printable(&call.to_string())), if opening.is_empty() { "" } else { "\n" });
    game.say(&format!("{heading}\n{}{gap}", show::players(&played_by.lines())));
    game.tell(&opening);
    let leaving = game.go_on();
    game.record()?;

    let (mut so_far, mut played) = (game.battle.options(), game.battle.played());
    (so_far.players, played.played_by) = (Some(players.clone()), Some(played_by));
    let again = format!("This goes on from there:\n  {}\n", printable(&failure::command(&play.words(), &so_far)));
    match leaving? {
        Leaving::NoInput => {
            let recorded = play.record.iter().map(|path| format!("; what was played is in {}", path.display()));
            let advice = format!("give a line for each choice, or `quit`{}", recorded.collect::<String>());
            let failure = Failure::new("the input ended before the battle did", advice);
            Err(Failure { text: format!("{}\n\n{}", failure.text, again.trim_end()) })
        }
        leaving => Ok(play.done(options, &played, || {
            let ending = show::log::ending(&played, &play.battle.arguments);
            format!("\n{ending}{}", if leaving == Leaving::Quit { again } else { prompt::verdict(&played, people) })
        })),
    }
}

impl Game<'_> {
    /// With `--json`, standard output is for the result alone.
    fn say(&self, text: &str) {
        let write = |out: &mut dyn Write| out.write_all(text.as_bytes()).and_then(|()| out.flush());
        // If nobody is reading, the input will soon end too.
        _ = if self.play.common.json { write(&mut anstream::stderr()) } else { write(&mut anstream::stdout()) };
    }

    fn tell(&mut self, events: &[Event]) {
        let text = show::log::after_round(events, &mut self.headed);
        self.say(&text);
    }

    fn record(&self) -> Result<(), Failure> {
        self.play.record.iter().try_for_each(|path| crate::files::record(path, &Replay::of(&self.battle)?))
    }

    fn go_on(&mut self) -> Result<Leaving, Failure> {
        while let Some(waiting) = self.battle.waiting().cloned() {
            let option = if self.people[waiting.side as usize] {
                // Ctrl-C then loses nothing.
                self.record()?;
                match self.ask(&waiting)? {
                    Ok(Some(position)) => waiting.options[position].clone(),
                    Ok(None) => continue,
                    Err(leaving) => return Ok(leaving),
                }
            } else if self.battle.picks() - self.asked_at.last().unwrap_or(&0) > MOST_IN_A_ROW {
                return Ok(Leaving::Over);
            } else {
                self.battle.suggest(self.players)?
            };
            let events =
                self.battle.choose(option).map_err(|error| Failure::with_command(error, &self.play.words()))?;
            self.tell(&events);
        }
        Ok(Leaving::Over)
    }

    /// Gives the position of the option that is taken, or none after an undo.
    fn ask(&mut self, waiting: &Waiting) -> Result<Result<Option<usize>, Leaving>, Failure> {
        self.say(&prompt::question(&live::summary(&self.battle, true), waiting, self.people));
        loop {
            self.say("> ");
            let Some(line) = self.line()? else { return Ok(Err(Leaving::NoInput)) };
            match prompt::entry(&line, waiting) {
                Entry::Option(position) => {
                    self.hide_entry(waiting);
                    self.asked_at.push(self.battle.picks());
                    return Ok(Ok(Some(position)));
                }
                Entry::Undo => match self.asked_at.pop() {
                    Some(picks) => {
                        while self.battle.picks() > picks && self.battle.undo() {}
                        self.say(&format!("{}\n", faint("Taken back.")));
                        self.headed = None;
                        return Ok(Ok(None));
                    }
                    None => self.say("There is nothing to take back.\n"),
                },
                Entry::Hint => self.hint(waiting),
                Entry::Quit => return Ok(Err(Leaving::Quit)),
                Entry::Wrong(why) => self.say(&format!("{}\n", printable(&why))),
            }
        }
    }

    /// `None` once the input has ended.
    fn line(&self) -> Result<Option<String>, Failure> {
        let mut bytes = Vec::new();
        // No entry is this long, and a file that has no lines must not fill the memory.
        let read = io::Read::take(io::stdin().lock(), 1 << 16).read_until(b'\n', &mut bytes);
        let count = read.map_err(|error| Failure::new("cannot read the input", error))?;
        let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
        if count == 0 || !io::stdin().is_terminal() {
            self.say(&format!("{}\n", printable(&line.chars().take(80).collect::<String>())));
        }
        Ok((count > 0).then_some(line))
    }

    /// Where two people share the keyboard, the second must not see what the first has picked.
    fn hide_entry(&self, waiting: &Waiting) {
        if self.people == [true; 2] && waiting.other_options.len() > 1 && io::stdin().is_terminal() {
            self.say(&format!("\x1b[A\x1b[2K> {}\n", faint("(hidden)")));
        }
    }

    fn hint(&self, waiting: &Waiting) {
        let mut options = OddsOptions::default();
        options.players = live::advisers(self.players);
        // An error that lies ahead is no reason to end the game.
        self.say(&match self.battle.advice(&options) {
            Ok(advice) => prompt::hint(&advice, waiting),
            Err(error) => {
                format!("There is no hint, since the rules can meet an error: {}.\n", printable(error.title()))
            }
        });
    }
}
