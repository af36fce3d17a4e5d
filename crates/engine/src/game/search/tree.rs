//! What the look-aheads of one search have learnt about the positions that they met.
//!
//! Positions are known by a hash of their registers, so two ways to one position share what is learnt. Each look-ahead
//! adds one. Where one side picks, it weighs each option's mean against how seldom it has been tried, with a liking for the
//! one that is rated highest (PUCT). Where both pick at once, each plays by its regrets, since any pick that could be
//! foreseen would be exploited.

use rustc_hash::FxHashMap;

use super::sign;
use crate::dice::Stream;
use crate::game::{Offer, Players};

#[derive(Default)]
pub struct Tree {
    by_key: FxHashMap<u64, u32>,
    nodes: Vec<Node>,
    arms: Vec<Arm>,
    /// The picks of the look-ahead that is under way.
    path: Vec<Pick>,
    /// How many look-aheads have ended, and the least and the most that they gained.
    done: u32,
    gains: (f64, f64),
}

/// A position, as one side that picks there sees it.
struct Node {
    arms: std::ops::Range<usize>,
    visits: u32,
    /// Of the worth to that side.
    sum: f64,
    /// The last look-ahead that passed it.
    last_seen: u32,
}

/// One option at a node.
#[derive(Clone, Copy, Default)]
struct Arm {
    visits: u32,
    /// Of the worth, or where both pick at once, of the regrets.
    sum: f64,
}

struct Pick {
    node: usize,
    position: usize,
    sign: f64,
    /// Where both pick at once, how likely it was.
    chance: Option<f64>,
}

/// How much an option's being seldom tried counts, as a share of the spread of the gains.
const CURIOSITY: f64 = 1.0;
/// The share of that which goes to the option that is rated highest, before the rest is shared by all.
const TRUST: f64 = 0.5;
/// Where both pick at once, how often one tries any option at all.
const WANDERING: f64 = 0.2;
/// These keep its memory under about 200 MB, and a look-ahead's time in step with its steps.
const MOST_NODES: usize = 1 << 20;
const MOST_ARMS: usize = 1 << 23;

impl Tree {
    pub fn clear(&mut self) {
        self.by_key.clear();
        self.nodes.clear();
        self.arms.clear();
        (self.done, self.gains) = (0, (f64::INFINITY, f64::NEG_INFINITY));
    }

    /// Each side's pick, and whether the look-ahead is still among positions that are known.
    #[inline]
    pub fn picks(
        &mut self,
        key: impl Fn() -> u64,
        offers: &[Offer; 2],
        players: &Players,
        dice: &mut Stream,
    ) -> ([usize; 2], bool) {
        let (is_at_once, mut is_known) = (players.thinks(&offers[1]) && players.thinks(&offers[0]), true);
        let mut picks = [0; 2];
        for (menu, offer) in offers.iter().enumerate().filter(|(_, offer)| offer.indices.len() > 1) {
            if let Some(pick) = players.without_thought(offer, dice) {
                picks[menu] = pick;
                continue;
            }
            let Some(node) = self.node(key() ^ menu as u64, offer.indices.len()) else {
                (picks[menu], is_known) = (offer.favourite.unwrap_or_else(|| dice.below(offer.indices.len())), false);
                continue;
            };
            is_known &= self.nodes[node].visits > 0;
            let (position, chance) = match is_at_once {
                true => self.by_regrets(node, offer, dice),
                false => (self.most_promising(node, offer, dice), None),
            };
            self.path.push(Pick { node, position, sign: sign(offer.side), chance });
            picks[menu] = position;
        }
        (picks, is_known)
    }

    /// `None` if there is no room for it, or if this look-ahead has gone round in a circle.
    #[inline]
    fn node(&mut self, key: u64, options: usize) -> Option<usize> {
        let (start, count) = (self.arms.len(), self.nodes.len());
        let has_room = count < MOST_NODES && start + options <= MOST_ARMS;
        let id = if has_room { *self.by_key.entry(key).or_insert(count as u32) } else { *self.by_key.get(&key)? };
        if id as usize == count {
            self.arms.resize(start + options, Arm::default());
            self.nodes.push(Node { arms: start..start + options, visits: 0, sum: 0.0, last_seen: u32::MAX });
        }
        let node = &mut self.nodes[id as usize];
        // Two positions could have one hash.
        let is_sound = node.arms.len() == options;
        (is_sound && std::mem::replace(&mut node.last_seen, self.done) != self.done).then_some(id as usize)
    }

    #[inline]
    fn most_promising(&self, node: usize, offer: &Offer, dice: &mut Stream) -> usize {
        let Node { arms, visits, sum, .. } = &self.nodes[node];
        let (arms, start) = (&self.arms[arms.clone()], offer.favourite.unwrap_or_else(|| dice.below(arms.len())));
        if *visits == 0 {
            return start;
        }
        let (mean, spread) = (sum / f64::from(*visits), self.gains.1 - self.gains.0);
        let curiosity = CURIOSITY * if spread > 0.0 { spread } else { 1.0 } * f64::from(*visits).sqrt();
        let trust = if offer.favourite.is_some() { TRUST } else { 0.0 };
        let mut best = (f64::NEG_INFINITY, start);
        let even = (1.0 - trust) / arms.len() as f64;
        for position in (start..start + arms.len()).map(|at| if at < arms.len() { at } else { at - arms.len() }) {
            let Arm { visits, sum } = arms[position];
            let liking = even + if position == start { trust } else { 0.0 };
            // The node's own mean counts as one more visit, so that one unlucky look-ahead does not bury an option.
            let promise = (sum + mean + curiosity * liking) / f64::from(visits + 1);
            best = if promise > best.0 { (promise, position) } else { best };
        }
        best.1
    }

    fn by_regrets(&self, node: usize, offer: &Offer, dice: &mut Stream) -> (usize, Option<f64>) {
        let arms = &self.arms[self.nodes[node].arms.clone()];
        let (total, even) = (arms.iter().map(|arm| arm.sum.max(0.0)).sum::<f64>(), 1.0 / arms.len() as f64);
        let chance = |position: usize| {
            let liked = offer.favourite.map_or(even, |favourite| f64::from(favourite == position));
            let share = if total > 0.0 { arms[position].sum.max(0.0) / total } else { liked };
            (1.0 - WANDERING) * share + WANDERING * even
        };
        let mut left = dice.fraction();
        let position = (0..arms.len() - 1).find(|&position| {
            left -= chance(position);
            left < 0.0
        });
        let position = position.unwrap_or(arms.len() - 1);
        (position, Some(chance(position)))
    }

    /// Ends a look-ahead in which the first side gained this much.
    pub fn learn(&mut self, gain: f64) {
        (self.done, self.gains) = (self.done + 1, (self.gains.0.min(gain), self.gains.1.max(gain)));
        for Pick { node, position, sign, chance } in self.path.drain(..) {
            let (node, worth) = (&mut self.nodes[node], sign * gain);
            let arms = &mut self.arms[node.arms.clone()];
            match chance {
                None => arms[position].sum += worth,
                Some(_) if node.visits == 0 => {}
                Some(chance) => {
                    let surprise = worth - node.sum / f64::from(node.visits);
                    arms.iter_mut().for_each(|arm| arm.sum -= surprise);
                    arms[position].sum += surprise / chance;
                }
            }
            arms[position].visits += 1;
            (node.visits, node.sum) = (node.visits + 1, node.sum + worth);
        }
    }
}
