//! One battle that is under way: a plain value, which can be copied and played on.

use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::math::Word;
use tiltyard_lang::tree::Local;
use tiltyard_lang::{Type, Value, limits};

use super::Game;
use super::resumable::{ANSWER, FROM, NO_PAUSE, Use};
use crate::Routine;
use crate::dice::Stream;
use crate::play::{Ending, Interpreter, Run};
use crate::routine::Reason;
use crate::routine::paused::{self, Offer, Paused};

/// Each of its methods must be given the game that started it.
#[derive(Clone, Debug)]
pub struct Table {
    using: Use,
    pub run: Run,
    pub max_steps: u64,
    /// `None` while it waits for a player.
    pub ending: Option<Ending>,
    /// A choice that only one side makes has no options in its second.
    offers: [Offer; 2],
    /// Which of those is waited for.
    menu: usize,
    /// The indices that have been picked at this pause. No player may look at them.
    picked: [u32; 2],
    /// How many picks have been made in all.
    pub picks: u64,
    /// The last pause that showed the battle's variables, and their words.
    shown: (usize, Vec<Word>),
    /// Where the players' own dice come from. It tells nothing of the battle's.
    players_seed: u64,
}

/// Far more than a step of any real battle does on average.
const OPERATIONS_IN_A_STEP: u64 = 1_000;
/// A battle is long after this many picks, or one for each [`STEPS_FOR_A_PICK`] of its limit if that is more.
const MANY_PICKS: u64 = 10_000;
const STEPS_FOR_A_PICK: u64 = 100;

impl Game {
    /// Plays up to the first choice. `stream` is the battle's dice as they start, or any that will do as the players' seed.
    pub fn start(&self, has_log: bool, stream: &Stream, dice: &mut dyn DiceSource, max_steps: u64) -> Table {
        let mut table = self.table(if has_log { Use::Logged } else { Use::Quiet }, stream, max_steps);
        table.run.ports().0[FROM] = NO_PAUSE;
        table.play_on(self, dice);
        table
    }

    fn table(&self, using: Use, stream: &Stream, max_steps: u64) -> Table {
        let (run, players_seed) = (self.resumable(using).interpreter.start(&[], max_steps), !stream.state);
        let (offers, shown) = Default::default();
        Table { using, run, max_steps, ending: None, offers, menu: 0, picked: [0; 2], picks: 0, shown, players_seed }
    }
}

impl Table {
    pub fn interpreter<'g>(&self, game: &'g Game) -> &'g Interpreter<Routine> {
        &game.resumable(self.using).interpreter
    }

    pub(super) fn paused<'t>(&'t self, game: &'t Game) -> Paused<'t> {
        game.resumable(self.using).paused(&self.run.results).expect("only a battle that waits is asked")
    }

    /// What the side that is waited for may choose from.
    pub fn offer(&self) -> Option<&Offer> {
        self.ending.is_none().then(|| &self.offers[self.menu])
    }

    /// Both sides' offers, and which is waited for.
    pub fn offers(&self) -> (&[Offer; 2], usize) {
        (&self.offers, self.menu)
    }

    /// A search takes so long that it must give up a battle that never ends well before the step limit.
    pub fn is_long(&self) -> bool {
        self.picks >= MANY_PICKS.max(self.max_steps / STEPS_FOR_A_PICK)
    }

    /// Whether the battle plays on once this side has picked.
    pub fn is_last_pick(&self) -> bool {
        self.menu == 1 || self.offers[1].indices.len() < 2
    }

    /// The name of the choice that is waited for, and the round, or 0.
    pub fn choice<'t>(&'t self, game: &'t Game) -> (&'t str, i64) {
        let paused = self.paused(game);
        let Reason::Choice(name) = &paused.pause.reason else { unreachable!("it waits only at a choice") };
        (name, paused.values[0])
    }

    /// That of the options of the side that is waited for.
    pub fn option_type<'t>(&'t self, game: &'t Game) -> &'t Type {
        &self.paused(game).pause.menus[self.menu].option
    }

    /// The options of one of the offers, for a battle that has its log.
    pub fn options(&self, game: &Game, menu: usize) -> Vec<Value> {
        let paused = self.paused(game);
        self.offers[menu].indices.iter().map(|&index| paused.option(game.routine(), menu, index)).collect()
    }

    /// The battle's own variables as they were at the last choice, or at its end.
    pub fn variables<'g>(&self, game: &'g Game) -> Vec<(&'g Local, Value)> {
        match &self.shown {
            (_, words) if words.is_empty() => Vec::new(),
            (pause, words) => paused::variables(game.routine(), &game.routine().pauses[*pause], words),
        }
    }

    /// The dice of the player who is waited for. They depend on nothing but the seed and the count of picks.
    pub fn players_dice(&self) -> Stream {
        Stream::new(self.players_seed, self.picks)
    }

    /// Takes the option at this position in [`Table::offer`], and plays on once every side has picked.
    pub fn pick(&mut self, game: &Game, position: usize, dice: &mut dyn DiceSource) {
        self.picked[self.menu] = self.offers[self.menu].indices[position];
        self.picks += 1;
        if !self.is_last_pick() {
            self.menu = 1;
            return;
        }
        self.feed(game);
        self.play_on(game, dice);
    }

    fn feed(&mut self, game: &Game) {
        let (resumable, (given, results)) = (game.resumable(self.using), self.run.ports());
        resumable.feed(given, &resumable.paused(results).expect("it stands at a pause"));
        given[ANSWER] = paused::answer(std::mem::take(&mut self.picked));
    }

    fn play_on(&mut self, game: &Game, dice: &mut dyn DiceSource) {
        let resumable = game.resumable(self.using);
        let operations = self.max_steps.saturating_mul(OPERATIONS_IN_A_STEP).max(limits::WORK);
        self.ending = loop {
            self.run.again(self.run.steps_left());
            let ending = resumable.interpreter.go_on(&mut self.run, dice, operations).unwrap_or(Ending::Unfinished);
            let Some(paused) = (ending == Ending::Finished).then(|| resumable.paused(&self.run.results)).flatten()
            else {
                break Some(ending);
            };
            if !paused.shown().is_empty() {
                self.shown.0 = paused.number;
                paused.shown().clone_into(&mut self.shown.1);
            }
            self.offers.iter_mut().for_each(|offer| offer.indices.clear());
            (0..paused.pause.menus.len()).for_each(|menu| paused.read_offer(menu, &mut self.offers[menu]));
            match self.offers.iter().position(|offer| offer.indices.len() > 1) {
                Some(menu) => {
                    self.menu = menu;
                    break None;
                }
                None => self.feed(game),
            }
        };
    }

    /// The same battle as a player can imagine it, from where it waits: with no hidden order and no pick that is held.
    pub fn imagined(&self, game: &Game, stream: &Stream) -> Table {
        let (paused, resumable) = (self.paused(game), game.resumable(Use::Imagined));
        let mut table = game.table(Use::Imagined, stream, self.max_steps);
        table.run.results = resumable.results_at(&paused);
        table.run.keyed = self.run.keyed.clone();
        table.run.again(self.run.steps_left());
        table.menu = usize::from(self.offers[0].indices.len() < 2);
        Table { offers: self.offers.clone(), ..table }
    }
}
