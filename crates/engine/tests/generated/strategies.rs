//! Best play's plain twin where positions come round again: it tries every way of playing an arena, in exact fractions.
//!
//! Against a fixed opponent, and in any game of turns, some best way of playing always takes the same option in a room.
//! So there are few to try, and each makes a chain that is solved as equations.

use num_traits::{One, Zero};
use tiltyard_lang::Player;

use crate::arenas::{Arena, To, Way};
use crate::enumerate::Fraction;
use crate::matrix_game::{Mix, eliminate, ways_to_play};

/// A mix for each room.
pub type Strategy = Vec<Mix>;

/// What a way brings at once, for its gold and for the edge with which it ends the battle, if it does.
pub type Gain<'g> = &'g dyn Fn(i64, Option<i64>) -> i64;

pub fn strategies(arena: &Arena, side: usize, player: Player) -> Vec<Strategy> {
    arena.rooms.iter().fold(vec![Vec::new()], |so_far, room| {
        let ways = ways_to_play(player, room.sizes[side], room.favourites[side]);
        so_far
            .iter()
            .flat_map(|before| ways.iter().map(|way| [&before[..], std::slice::from_ref(way)].concat()))
            .collect()
    })
}

/// The mean total from each room. `if_hurt` has the same for where each side has lost a life, unless that was its last.
pub fn totals(arena: &Arena, sides: [&Strategy; 2], gain: Gain, if_hurt: &[Option<Vec<Fraction>>; 2]) -> Vec<Fraction> {
    let (count, whole) = (arena.rooms.len(), |number: i64| Fraction::from_integer(number.into()));
    let mut rows = vec![vec![Fraction::zero(); count + 1]; count];
    for (at, (room, row)) in arena.rooms.iter().zip(&mut rows).enumerate() {
        row[at] = Fraction::one();
        let shares = sides[0][at].iter().flat_map(|first| sides[1][at].iter().map(move |second| first * second));
        for (share, ways) in shares.zip(room.cells.iter().flatten()).filter(|(share, _)| !share.is_zero()) {
            let share = share / whole(ways.iter().map(|way| way.weight).sum());
            for &Way { weight, to, gold } in ways {
                let chance = &share * whole(weight);
                let gained = match to {
                    To::Room(next) => {
                        row[next] -= &chance;
                        whole(gain(gold, None))
                    }
                    To::Hurt(side, next) => match &if_hurt[side] {
                        Some(totals) => whole(gain(gold, None)) + &totals[next],
                        None => whole(gain(gold, Some([-1, 1][side]))),
                    },
                    To::End(edge) => whole(gain(gold, Some(edge))),
                };
                row[count] += chance * gained;
            }
        }
    }
    // A room that has no equation left is one of some that are never left. Nothing is gained there.
    for at in 0..count {
        if rows[at][at].is_zero() {
            rows[at].fill(Fraction::zero());
            rows[at][at] = Fraction::one();
        }
        eliminate(&mut rows, at, at);
    }
    rows.into_iter().map(|mut row| row.swap_remove(count)).collect()
}

/// What a game of turns is worth from each room, with so many lives.
pub fn worths(arena: &Arena, players: [Player; 2], gain: Gain, lives: [usize; 2]) -> Vec<Fraction> {
    let [firsts, seconds] = [0, 1].map(|side| strategies(arena, side, players[side]));
    let by_room = |pick: fn(Fraction, Fraction) -> Fraction| {
        move |a: Vec<Fraction>, b: Vec<Fraction>| Vec::from_iter(a.into_iter().zip(b).map(|(a, b)| pick(a, b)))
    };
    let mut known = vec![vec![None; lives[1] + 1]; lives[0] + 1];
    for (a, b) in (1..=lives[0]).flat_map(|a| (1..=lives[1]).map(move |b| (a, b))) {
        let if_hurt = [known[a - 1][b].clone(), known[a][b - 1].clone()];
        let at_worst = |first| {
            seconds.iter().map(|second| totals(arena, [first, second], gain, &if_hurt)).reduce(by_room(Ord::min))
        };
        known[a][b] = firsts.iter().filter_map(at_worst).reduce(by_room(Ord::max));
    }
    known[lives[0]][lives[1]].take().unwrap()
}
