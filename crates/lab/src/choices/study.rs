//! One battle with one pair of players, solved if it can be.

use std::sync::Arc;

use tiltyard::tools::measure::{Pace, Subject};
use tiltyard::{Call, Pack};
use tiltyard_engine::dice::Stream;
use tiltyard_engine::game::{BestPlay, Computer, Contest, Table};
use tiltyard_engine::play::Ending;
use tiltyard_engine::solve::best::Label;
use tiltyard_lang::{Player, Query, Wishes};

use crate::{Lab, Result};

pub struct Study<'s> {
    pub lab: &'s Lab,
    pub pack: &'s Pack,
    pub call: &'s Call,
    pub trial: Arc<Query>,
    pub subject: Subject,
}

/// A battle that is looked through is left after this many picks, since it may never end.
const MOST_PICKS: usize = 2_000;
/// About what a pick costs that needs no search, in steps of a simple battle.
const PICK_WORK: u64 = 100;

fn with_players(trial: &Query, players: [Player; 2]) -> Arc<Query> {
    let (function, tracks, sources) = (trial.function.clone(), trial.tracks.clone(), trial.sources.clone());
    Arc::new(Query { function, tracks, sources, wishes: Wishes { players: Some(players), goal: None } })
}

impl<'s> Study<'s> {
    pub fn new(
        lab: &'s Lab,
        pack: &'s Pack,
        (call, trial): (&'s Call, &Query),
        players: [Player; 2],
    ) -> Result<Study<'s>> {
        let trial = with_players(trial, players);
        Ok(Study { subject: lab.subject(pack, &trial, Some(Pace::Alone))?, lab, pack, call, trial })
    }

    pub fn contest(&self) -> &Contest {
        self.subject.contest().expect("a side that chooses plays its best")
    }

    /// `None` if a side searches.
    pub fn solution(&self) -> Option<&BestPlay> {
        self.contest().best.as_deref().filter(|_| !self.contest().is_searched())
    }

    /// The same battle with those who really play it, but for one side.
    pub fn trial_with(&self, side: usize, player: Player) -> Arc<Query> {
        let mut players = self.contest().players.sides;
        players[side] = player;
        with_players(&self.trial, players)
    }

    /// The options of the side that a battle waits for.
    pub fn labels(&self, table: &Table) -> Vec<Label> {
        let (game, (offers, menu)) = (&self.contest().game, table.offers());
        let choice = table.choice(game).0.into();
        table.options(game, menu).iter().map(|option| Label::of(&choice, offers[menu].side, option)).collect()
    }

    /// Plays one of the seed's battles, and gives whether it ended, and its work. `pick` is told the picks so far, and makes the next.
    pub fn play(&self, number: u64, pick: &mut dyn FnMut(&mut Computer, &Table, &[usize]) -> usize) -> (bool, u64) {
        let (game, mut dice) = (&self.contest().game, Stream::new(self.lab.seed(), number));
        let (mut computer, mut picks) = (self.contest().computer(), Vec::new());
        let mut table = game.start(true, &dice.clone(), &mut dice, self.lab.options.max_steps);
        while table.ending.is_none() && picks.len() < MOST_PICKS && self.lab.go_on().is_ok() {
            picks.push(pick(&mut computer, &table, &picks));
            table.pick(game, picks[picks.len() - 1], &mut dice);
        }
        (table.ending == Some(Ending::Finished), table.run.steps() + PICK_WORK * table.picks + computer.take_work())
    }

    /// Has `battle` play the seed's battles in turn for about a second, and gives what it makes of each.
    pub fn sample<T: Send>(&self, task: &str, battle: impl Fn(u64) -> (T, u64) + Sync) -> Result<Vec<T>> {
        const MOST_BATTLES: u64 = 2_000;
        const FIRST_BATTLES: usize = 16;
        const WORK: u64 = 60_000_000;
        let mut first = self.lab.all(task, FIRST_BATTLES, |number| Ok(battle(number as u64)))?;
        let each = first.iter().map(|(_, work)| work).sum::<u64>() / FIRST_BATTLES as u64;
        let asked = self.lab.asked_battles().map(|battles| battles.min(50 * MOST_BATTLES));
        let more = (asked.unwrap_or((WORK / each.max(1)).min(MOST_BATTLES)) as usize).saturating_sub(FIRST_BATTLES);
        first.extend(self.lab.all(task, more, |number| Ok(battle((FIRST_BATTLES + number) as u64)))?);
        Ok(first.into_iter().map(|(found, _)| found).collect())
    }
}
