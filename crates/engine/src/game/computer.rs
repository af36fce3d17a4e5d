//! The computer's players.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tiltyard_lang::{ONLY_PLAYS, Player, Span};

use super::search::Search;
use super::{BestPlay, Game, Offer, Table};
use crate::dice::{Stream, weighted_index};
use crate::goal::Goal;

/// Who plays, and for what. A side that is not `random` or `rated` is taken to play as well as it can.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Players {
    pub sides: [Player; 2],
    /// With none, the first side wants wins less losses.
    pub goal: Option<Goal>,
}

/// Makes the picks of one battle after another. A pick depends only on where the battle stands and on its seed.
pub struct Computer<'g> {
    game: &'g Game,
    players: Players,
    cancel: Option<Arc<AtomicBool>>,
    search: Option<Search<'g>>,
    /// For the sides that are `best` or `sloppy`. Its game is this one.
    best: Option<&'g BestPlay>,
}

/// What plays in place of a player that is not solved.
pub const STAND_IN: u32 = 300;

impl Players {
    pub fn searches(&self, side: usize) -> bool {
        matches!(self.sides[side], Player::Search { .. })
    }

    /// The pick of a side that does not think, or of one that slips this time.
    #[inline]
    pub(super) fn without_thought(&self, offer: &Offer, dice: &mut Stream) -> Option<usize> {
        let is_random = match self.sides[offer.side] {
            _ if offer.indices.len() < 2 => return Some(0),
            Player::Rated if offer.favourite.is_some() => return offer.favourite,
            Player::Rated | Player::Random => true,
            player => sloppiness(player) > 0.0 && dice.fraction() < sloppiness(player),
        };
        is_random.then(|| dice.below(offer.indices.len()))
    }

    pub(super) fn thinks(&self, offer: &Offer) -> bool {
        offer.indices.len() > 1 && !matches!(self.sides[offer.side], Player::Random | Player::Rated)
    }
}

pub(super) fn sloppiness(player: Player) -> f64 {
    match player {
        Player::Sloppy(sloppiness) | Player::Search { sloppiness, .. } => sloppiness,
        _ => 0.0,
    }
}

impl<'g> Computer<'g> {
    /// Once `cancel` is set, its picks are quick and mean nothing.
    pub fn new(game: &'g Game, players: Players, cancel: Option<Arc<AtomicBool>>) -> Self {
        Computer { game, players, cancel, search: None, best: None }
    }

    pub fn knowing(best: &'g BestPlay, players: Players, cancel: Option<Arc<AtomicBool>>) -> Self {
        Computer { best: Some(best), ..Computer::new(best.game(), players, cancel) }
    }

    /// The position of its pick in what the battle offers.
    pub fn pick(&mut self, table: &Table) -> usize {
        let (offer, mut dice) = (table.offer().expect("only a battle that waits is asked"), table.players_dice());
        self.players.without_thought(offer, &mut dice).unwrap_or_else(|| {
            let look_aheads = match self.players.sides[offer.side] {
                Player::Search { look_aheads, .. } => look_aheads,
                _ => match self
                    .best
                    .filter(|_| !ONLY_PLAYS)
                    .and_then(|best| best.options(table, self.cancel.clone()).ok())
                {
                    Some(options) if options.is_empty() => return offer.favourite.unwrap_or(0),
                    Some(options) => {
                        let shares: Vec<f64> = options.iter().map(|option| option.share).collect();
                        return options[weighted_index(&shares, dice.fraction())].position;
                    }
                    // The battle has been played to where best play never goes, and that is too large to solve.
                    None => STAND_IN,
                },
            };
            let search = self.search.get_or_insert_with(|| Search::new(self.game, self.players, self.cancel.clone()));
            search.pick(self.game, table, look_aheads, &mut dice)
        })
    }

    /// Whether the battle has gone on for too long for the side that is waited for to keep searching.
    pub fn gives_up(&self, table: &Table) -> bool {
        table.is_long() && table.offer().is_some_and(|offer| self.players.thinks(offer))
    }

    /// The work of its searches since this was last asked, in steps of a simple battle.
    pub fn take_work(&mut self) -> u64 {
        self.search.as_mut().map_or(0, |search| std::mem::take(&mut search.future.work))
    }

    /// Where a look-ahead has met an error in the rules, if one has.
    pub fn error_ahead(&self) -> Option<Span> {
        self.search.as_ref()?.future.error
    }
}
