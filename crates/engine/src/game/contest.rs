//! Whole battles between computer players, for a simulation.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tiltyard_lang::Span;
use tiltyard_lang::math::Word;

use super::{BestPlay, Computer, Game, Players, Table};
use crate::dice::Stream;
use crate::keyed::{Key, Keyed};
use crate::play::Ending;

/// With no `from`, a battle is the very one that its seed and its number play with a log.
#[derive(Clone, Debug)]
pub struct Contest {
    pub game: Arc<Game>,
    pub players: Players,
    /// For the sides that are `best` or `sloppy`. Its game is this one.
    pub best: Option<Arc<BestPlay>>,
    /// A battle that waits, whose futures are to be played.
    pub from: Option<Table>,
    /// The option that the side which is waited for there takes.
    pub first_pick: Option<usize>,
    /// Makes this key's track hold its number alone.
    pub chosen: Option<Key>,
    pub cancel: Option<Arc<AtomicBool>>,
}

/// What it costs to stop for a pick, in steps of a simple battle.
const PICK_WORK: u64 = 20;

/// The words of the result and of the tracks, and the tracks that have keys.
pub type Finished = (Vec<Word>, Keyed);

impl Contest {
    pub fn new(game: Arc<Game>, players: Players) -> Contest {
        Contest { game, players, best: None, from: None, first_pick: None, chosen: None, cancel: None }
    }

    /// Whether a side that has a say searches.
    pub fn is_searched(&self) -> bool {
        (0..2).any(|side| self.players.searches(side) && self.game.choosers()[side])
    }

    pub fn computer(&self) -> Computer<'_> {
        match &self.best {
            Some(best) => Computer::knowing(best, self.players, self.cancel.clone()),
            None => Computer::new(&self.game, self.players, self.cancel.clone()),
        }
    }

    /// Plays one battle, and gives its work too. If it or a look-ahead meets an error in the rules, gives its place.
    pub fn play(
        &self,
        computer: &mut Computer,
        dice: &mut Stream,
        max_steps: u64,
    ) -> Result<(Option<Finished>, u64), Span> {
        let (game, start) = (&*self.game, dice.clone());
        let mut table = match &self.from {
            Some(from) => from.imagined(game, &start),
            None => game.start(false, &start, dice, max_steps),
        };
        let (steps_before, mut first_pick) = (self.from.as_ref().map_or(0, |it| it.run.steps()), self.first_pick);
        while table.ending.is_none() && !computer.gives_up(&table) && computer.error_ahead().is_none() {
            let is_waited_for = self.from.as_ref().is_some_and(|from| from.offers().1 == table.offers().1);
            let pick = first_pick.take_if(|_| is_waited_for).unwrap_or_else(|| computer.pick(&table));
            table.pick(game, pick, dice);
        }
        let work = table.run.steps() - steps_before + PICK_WORK * table.picks + computer.take_work();
        computer.error_ahead().map_or(Ok(()), Err)?;
        match table.ending {
            Some(Ending::Failed(failure)) => Err(failure.0),
            Some(Ending::Unfinished) | None => Ok((None, work)),
            Some(Ending::Finished) => {
                let (mut words, keyed, routine) = (table.run.results, table.run.keyed, game.routine());
                words.truncate(routine.result.size() + routine.tracks.len());
                if let Some(key) = self.chosen {
                    let entry = keyed.entries.iter().find(|(other, _)| *other == key);
                    words[routine.result.size() + key.0 as usize] = entry.map_or(0, |(_, word)| *word);
                }
                Ok((Some((words, keyed)), work))
            }
        }
    }
}
