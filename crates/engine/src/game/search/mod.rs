//! The player `search:N`: Monte Carlo tree search, with N look-aheads for each pick.
//!
//! A look-ahead takes one of the options and plays the battle to its end with dice of its own ([`future`]). Near the
//! start it makes both sides' picks by what earlier look-aheads have learnt ([`tree`]), and after that by the ratings.
//!
//! Only the last pick counts, so the look-aheads are shared out by sequential halving (Karnin, Koren and Somekh): all the
//! options are tried equally often, the worse half is dropped, and so on. Each option meets the same dice, so luck
//! cancels. Where both sides pick at once, every pair of options is tried, and the pick is drawn from the mix that cannot
//! be exploited in that table ([`matrix_game`]).

mod future;
mod matrix_game;
mod tree;

use std::cmp::Ordering;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::computer::sloppiness;
use super::{Game, Offer, Players, Table};
use crate::dice::{Stream, weighted_index};
use future::Future;

pub struct Search<'g> {
    pub future: Future<'g>,
}

/// An option, with the sums of its look-aheads' worth to the side that picks and of their steps.
#[derive(Clone, Copy)]
struct Candidate {
    position: usize,
    worth: f64,
    steps: u64,
}

/// Sums that are nearer than this share of their size are equal but for rounding.
const TIE: f64 = 1e-12;

/// The positions of up to so many options: the favourite, and then the others in a random order.
fn some_options(offer: &Offer, most: usize, dice: &mut Stream) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..offer.indices.len()).collect();
    for at in 0..positions.len().min(most) {
        let random = at + dice.below(positions.len() - at);
        positions.swap(at, offer.favourite.filter(|_| at == 0).unwrap_or(random));
    }
    positions.truncate(most);
    positions
}

/// What the first side's gain is worth to this side.
fn sign(side: usize) -> f64 {
    if side == 0 { 1.0 } else { -1.0 }
}

impl<'g> Search<'g> {
    pub fn new(game: &'g Game, players: Players, cancel: Option<Arc<AtomicBool>>) -> Self {
        Search { future: Future::new(game, players, cancel) }
    }

    pub fn pick(&mut self, game: &Game, table: &Table, look_aheads: u32, dice: &mut Stream) -> usize {
        self.future.start_from(game, table, dice.step());
        let (offers, own) = table.offers();
        match self.future.players.thinks(&offers[1 - own]) {
            true => self.mix(offers, own, look_aheads as usize, dice),
            false => self.halve(offers, own, look_aheads as usize, dice),
        }
    }

    fn halve(&mut self, offers: &[Offer; 2], own: usize, mut left: usize, dice: &mut Stream) -> usize {
        let (offer, other) = (&offers[own], &offers[1 - own]);
        let options = some_options(offer, (left / 2).max(left.min(2)), dice).into_iter();
        let mut candidates: Vec<_> = options.map(|position| Candidate { position, worth: 0.0, steps: 0 }).collect();
        let mut tried = 0;
        while candidates.len() > 1 && left >= candidates.len() {
            let rounds = candidates.len().next_power_of_two().ilog2() as usize;
            for _ in 0..(left / rounds / candidates.len()).max(1) {
                let mut picks = [self.future.players.without_thought(other, dice).unwrap_or(0); 2];
                for candidate in &mut candidates {
                    picks[own] = candidate.position;
                    let (gain, steps) = self.future.look_ahead(offers, picks, tried);
                    (candidate.worth, candidate.steps) =
                        (candidate.worth + sign(offer.side) * gain, candidate.steps + steps);
                }
                (left, tried) = (left - candidates.len(), tried + 1);
                if self.future.is_cancelled() {
                    return 0;
                }
            }
            self.rank(&mut candidates, offer, tried);
            candidates.truncate(candidates.len().div_ceil(2));
        }
        candidates[0].position
    }

    /// Puts the best first. Of those that are as good as each other, that is the one that ends the battle soonest. But
    /// where every look-ahead was lost, the rating is the best hope.
    fn rank(&self, candidates: &mut [Candidate], offer: &Offer, tried: u64) {
        let size = candidates.iter().map(|it| it.worth.abs()).fold(f64::MIN_POSITIVE, f64::max);
        let is_favourite = |it: &Candidate| Some(it.position) == offer.favourite;
        let is_lost = |it: &Candidate| self.future.players.goal.is_none() && it.worth == -(tried as f64);
        let worth = |it: &Candidate| (it.worth / size / TIE).round();
        candidates.sort_by(|a, b| {
            let hope = if is_lost(a) { is_favourite(b).cmp(&is_favourite(a)) } else { Ordering::Equal };
            worth(b).partial_cmp(&worth(a)).unwrap_or(Ordering::Equal).then(hope).then(a.steps.cmp(&b.steps))
        });
    }

    fn mix(&mut self, offers: &[Offer; 2], own: usize, look_aheads: usize, dice: &mut Stream) -> usize {
        let fewer = offers.iter().map(|offer| offer.indices.len()).fold(look_aheads.isqrt(), usize::min);
        let [rows, columns] = offers.each_ref().map(|offer| some_options(offer, look_aheads / fewer, dice));
        let (rows, columns) = match rows.len() <= columns.len() {
            true => (&rows[..fewer], &columns[..]),
            false => (&rows[..], &columns[..fewer]),
        };
        let mut gains = vec![0.0; rows.len() * columns.len()];
        for tried in 0..(look_aheads / gains.len()) as u64 {
            for (cell, gain) in gains.iter_mut().enumerate() {
                *gain += self
                    .future
                    .look_ahead(offers, [rows[cell / columns.len()], columns[cell % columns.len()]], tried)
                    .0;
            }
            if self.future.is_cancelled() {
                return 0;
            }
        }
        let slips = self.future.players.sides.map(sloppiness);
        self.future.work += matrix_game::work(gains.len());
        let mixes = matrix_game::mixes(&gains, columns.len(), slips);
        [rows, columns][own][weighted_index(&mixes[own], dice.fraction())]
    }
}
