//! Plays one look-ahead: through the tree for as long as it knows the positions, and by the ratings from there.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tiltyard_lang::math::Word;
use tiltyard_lang::{Player, Span};

use super::tree::Tree;
use crate::dice::Stream;
use crate::game::machine::{Halt, Machine};
use crate::game::resumable::{ANSWER, ASKS, KEPT, RATES, Resumable, Use};
use crate::game::{Game, Offer, Players, Table};
use crate::keyed::Keyed;
use crate::routine::Reason;
use crate::routine::paused::answer;

pub struct Future<'g> {
    pub players: Players,
    resumable: &'g Resumable,
    machine: Machine<'g>,
    tree: Tree,
    /// What the machine is given to go on from the real battle, and the goal's keys there.
    root: (Vec<Word>, Keyed),
    seed: u64,
    /// For the picks inside the tree.
    dice: Stream,
    offers: [Offer; 2],
    /// The steps after which a look-ahead is given up, and the most that one which ended has taken.
    horizon: u64,
    longest: u64,
    /// What one that is given up, or that meets an error, counts as for the first side.
    unknown: f64,
    /// Whose pick it is.
    side: usize,
    cancel: Option<Arc<AtomicBool>>,
    /// In steps of a simple battle.
    pub work: u64,
    pub error: Option<Span>,
}

/// The horizon starts as this, or as one step in [`SHARE_OF_THE_LIMIT`] of the battle's limit if that is more.
const HORIZON: u64 = 20_000;
const SHARE_OF_THE_LIMIT: u64 = 50;
/// Once a look-ahead has been given up, others are likely to be, so they get only this many times the longest that ended.
const PATIENCE: u64 = 4;
const LEAST_HORIZON: u64 = 200;
/// What it costs to start a look-ahead, or to stop it for a pick.
const PAUSE_WORK: u64 = 6;

impl<'g> Future<'g> {
    pub fn new(game: &'g Game, players: Players, cancel: Option<Arc<AtomicBool>>) -> Self {
        let resumable = game.resumable(Use::LookAhead(players.goal.map(|goal| goal.track)));
        Future {
            players,
            resumable,
            machine: Machine::new(resumable),
            tree: Tree::default(),
            root: (Vec::new(), Keyed::of(resumable.routine())),
            seed: 0,
            dice: Stream::new(0, 0),
            offers: Default::default(),
            horizon: 0,
            longest: 0,
            unknown: 0.0,
            side: 0,
            cancel,
            work: 0,
            error: None,
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(|cancel| cancel.load(Relaxed))
    }

    /// Forgets all that it has learnt.
    pub fn start_from(&mut self, game: &Game, table: &Table, seed: u64) {
        let (given, keyed) = &mut self.root;
        given.resize(self.resumable.routine().given.len().max(KEPT), 0);
        self.resumable.feed(given, &table.paused(game));
        given[ASKS] = 1;
        (0..2).for_each(|side| given[RATES + side] = (self.players.sides[side] != Player::Random).into());
        keyed.clear();
        for &((track, key), number) in &table.run.keyed.entries {
            if self.players.goal.is_some_and(|goal| goal.track == track as usize) {
                _ = keyed.record(track, key, false, number);
            }
        }
        self.tree.clear();
        (self.seed, self.dice, self.longest) = (seed, Stream::new(!seed, 0), 0);
        self.horizon = HORIZON.max(table.max_steps / SHARE_OF_THE_LIMIT).min(table.run.steps_left());
        (self.unknown, self.side) = (0.0, table.offer().map_or(0, |offer| offer.side));
    }

    /// Plays on after these picks, with the dice of this number. Gives the first side's gain, and the steps.
    pub fn look_ahead(&mut self, offers: &[Offer; 2], picks: [usize; 2], number: u64) -> (f64, u64) {
        let (given, keyed) = &self.root;
        self.machine.keyed().copy_entries(keyed);
        let ports = self.machine.ports().0;
        ports[..given.len()].copy_from_slice(given);
        ports[ANSWER] = answer([0, 1].map(|at| offers[at].indices.get(picks[at]).copied().unwrap_or(0)));
        let (ended, horizon) = (self.play(&mut Stream::new(self.seed, number)), self.horizon);
        let (gain, steps) = match ended {
            Ok((gain, steps_left)) => {
                let is_worst = self.longest == 0 || super::sign(self.side) * (gain - self.unknown) < 0.0;
                // A battle that never ends is a draw. It has no amount on a track, so there it must not look good.
                self.unknown = if self.players.goal.is_some() && is_worst { gain } else { self.unknown };
                self.longest = self.longest.max(horizon - steps_left).max(1);
                (gain, horizon - steps_left)
            }
            Err(Halt::Failed(span)) => {
                self.error.get_or_insert(span);
                (self.unknown, self.longest)
            }
            Err(Halt::Unfinished) => {
                self.horizon = horizon.min(LEAST_HORIZON.max(PATIENCE * self.longest));
                (self.unknown, horizon)
            }
        };
        self.tree.learn(gain);
        let work = steps * self.resumable.warmth.step_cost + PAUSE_WORK;
        self.work += work;
        self.machine.warm(work);
        (gain, steps)
    }

    /// Gives the gain, and the steps that were left.
    fn play(&mut self, dice: &mut Stream) -> Result<(f64, u64), Halt> {
        let (resumable, mut steps_left) = (self.resumable, self.horizon);
        loop {
            steps_left = self.machine.run(dice, steps_left)?;
            let goal = self.players.goal.map(|goal| (goal, &resumable.routine().tracks[goal.track].ty));
            let so_far = goal.map_or(0.0, |(goal, ty)| goal.amount(ty, 0, self.machine.keyed()));
            let (given, results) = self.machine.ports();
            let paused = resumable.paused(results).expect("a look-ahead ends at a pause");
            let indices = match (&paused.pause.reason, goal) {
                (Reason::Choice(_), _) => {
                    self.offers[1].indices.clear();
                    (0..paused.pause.menus.len()).for_each(|menu| paused.read_offer(menu, &mut self.offers[menu]));
                    let key = || paused.key(so_far.to_bits() as Word);
                    let (picks, is_known) = self.tree.picks(key, &self.offers, &self.players, &mut self.dice);
                    given[ASKS] = is_known.into();
                    self.work += PAUSE_WORK + paused.kept.len() as u64 / 16;
                    [0, 1].map(|at| self.offers[at].indices.get(picks[at]).copied().unwrap_or(0))
                }
                (_, None) => return Ok(([1.0, -1.0, 0.0][paused.values[0] as usize], steps_left)),
                (Reason::AllOver, Some((goal, ty))) => {
                    let word = paused.values[1 + goal.track];
                    return Ok((goal.amount(ty, word, self.machine.keyed()), steps_left));
                }
                (Reason::BattleOver, Some(_)) => [0; 2],
            };
            resumable.feed(given, &paused);
            given[ANSWER] = answer(indices);
        }
    }
}
