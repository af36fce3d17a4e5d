//! Best play in the four games with choices, each by a table that is written for it alone: the floor for a solver.
//! Usage: best_by_hand MODEL SIZE. Prints the first side's edge and seconds.
//! A position that can come round again is worked out over and over until it stops moving, which proves no bound.
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::{array::from_fn, env, time::Instant};

const STILL: f64 = 1e-13;

fn pig(target: usize) -> f64 {
    // The chance to win at the start of one's turn, by one's own score and the other's.
    let mut wins = vec![vec![0.5; target]; target];
    let mut with_points = vec![1.0; target + 7];
    for total in (0..2 * target - 1).rev() {
        for low in total.saturating_sub(target - 1)..=total / 2 {
            let mut moved = 1.0;
            while moved > STILL {
                moved = 0.0;
                for (mine, theirs) in [(low, total - low), (total - low, low)] {
                    let bust = 1.0 - wins[theirs][mine];
                    with_points[target - mine..].fill(1.0);
                    for points in (0..target - mine).rev() {
                        let again = (bust + with_points[points + 2..points + 7].iter().sum::<f64>()) / 6.0;
                        with_points[points] =
                            if points == 0 { again } else { again.max(1.0 - wins[theirs][mine + points]) };
                    }
                    moved = (with_points[0] - wins[mine][theirs]).abs().max(moved);
                    wins[mine][theirs] = with_points[0];
                }
            }
        }
    }
    2.0 * wins[0][0] - 1.0
}

/// The chance of each sum of two dice, from 2.
fn two_dice(sides: usize) -> Vec<f64> {
    (2..=2 * sides).map(|sum| (sum - 1).min(2 * sides + 1 - sum) as f64 / (sides * sides) as f64).collect()
}

/// The chance to win, for each cooldown: at the start of a round, and before the ogre's light blow and his heavy one.
#[derive(Clone, Copy)]
struct Moments {
    start: [f64; 3],
    blow: [[f64; 3]; 2],
}

fn boss(hp: usize) -> f64 {
    const ROOM: usize = 18;
    let (heavy, smash, width) = (two_dice(6), two_dice(8), ROOM + 2 * hp + 1);
    let all = |chance| Moments { start: [chance; 3], blow: [[chance; 3]; 2] };
    let (mut table, mut with_fewer) = (Vec::new(), Vec::<Moments>::new());
    for potions in 0..3 {
        table = Vec::from_iter((0..(ROOM + hp + 1) * width).map(|at| all(f64::from(at % width <= ROOM))));
        for (hero, ogre) in (1..=hp).flat_map(|hero| (1..=2 * hp).map(move |ogre| (hero, ogre))) {
            let at = (ROOM + hero) * width + ROOM + ogre;
            let hurt = |by: usize, cooldown: usize| table[at - by * width].start[cooldown];
            let light: [f64; 3] = from_fn(|it| (1..=4).map(|by| 0.175 * hurt(by, it)).sum());
            let crushed: [f64; 3] = from_fn(|it| (6..).zip(&heavy).map(|(by, chance)| chance * hurt(by, it)).sum());
            let guarded = [hurt(4, 0), hurt(4, 1)];
            let struck: [[f64; 2]; 2] =
                from_fn(|up| from_fn(|it| (3..=8).map(|by| 0.15 * table[at - by].blow[up][it]).sum()));
            let smashed: [f64; 2] =
                from_fn(|up| (4..).zip(&smash).map(|(by, it)| 0.6 * it * table[at - by].blow[up][2]).sum());
            let drunk = if potions > 0 { with_fewer[at + (hp / 5).min(hp - hero) * width].blow } else { [[0.0; 3]; 2] };
            let (mut own, mut before) = (Moments { start: [0.0; 3], blow: [light, crushed] }, -1.0);
            while own.start[0] - before > STILL {
                before = own.start[0];
                for cooldown in [1usize, 2, 0] {
                    let next = cooldown.saturating_sub(1);
                    let best = |up: usize| {
                        let smash = if cooldown == 0 { smashed[up] + 0.4 * own.blow[up][2] } else { 0.0 };
                        let guard = if up == 1 {
                            guarded[next]
                        } else if cooldown > 0 {
                            own.start[next]
                        } else {
                            0.0
                        };
                        (struck[up][next] + 0.1 * own.blow[up][next]).max(smash).max(guard).max(drunk[up][next])
                    };
                    own.start[cooldown] = 0.7 * best(0) + 0.3 * best(1);
                    own.blow[0][cooldown] = light[cooldown] + 0.3 * own.start[cooldown];
                }
            }
            table[at] = own;
        }
        with_fewer.clone_from(&table);
    }
    2.0 * table[table.len() - 1].start[0] - 1.0
}

/// The worth of a 3 by 3 table, and how often its best mixes lead to the last two cells of its diagonal.
fn matrix_game(cells: &[[f64; 3]; 3]) -> (f64, f64) {
    let secured = |mix: [f64; 3], cell: &dyn Fn(usize, usize) -> f64| {
        (0..3).map(|other| (0..3).map(|own| mix[own] * cell(own, other)).sum()).fold(f64::MAX, f64::min)
    };
    // A best mix is pure, or makes two or three of the other side's options equal.
    let best = |count: usize, cell: &dyn Fn(usize, usize) -> f64| {
        let gap = |other: usize| -> [f64; 3] { from_fn(|own| cell(own, other) - cell(own, (other + 1) % 3)) };
        let cross = |a: [f64; 3], b: [f64; 3]| -> [f64; 3] {
            let normal: [f64; 3] = from_fn(|it| a[(it + 1) % 3] * b[(it + 2) % 3] - a[(it + 2) % 3] * b[(it + 1) % 3]);
            normal.map(|part| part / normal.iter().sum::<f64>())
        };
        let unit = |at: usize| -> [f64; 3] { from_fn(|it| f64::from(it == at)) };
        let is_valid = |mix: &[f64; 3]| mix.iter().all(|share| *share >= 0.0);
        let pairs = (0..9).map(|at| cross(gap(at / 3), unit(at % 3))).chain((0..3).map(unit));
        let mixes = [cross(gap(0), gap(1))].into_iter().chain(pairs).take(count).filter(is_valid);
        mixes.map(|mix| (secured(mix, cell), mix)).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let both = |count| best(count, &|own, other| cells[own][other]).zip(best(count, &|own, other| -cells[other][own]));
    let ((worth, rows), (_, columns)) = both(1).or_else(|| both(usize::MAX)).unwrap();
    (worth, rows[1] * columns[1] + rows[2] * columns[2])
}

fn standoff(hp: usize) -> f64 {
    const ROOM: usize = 5;
    let ended = |monk: usize, brute: usize| f64::from(monk > ROOM) - f64::from(brute > ROOM);
    let mut edges =
        Vec::from_iter((0..=ROOM + hp).map(|monk| Vec::from_iter((0..=ROOM + hp).map(|it| ended(monk, it)))));
    for (monk, brute) in (ROOM + 1..=ROOM + hp).flat_map(|monk| (ROOM + 1..=ROOM + hp).map(move |it| (monk, it))) {
        let after = |own: usize, theirs: usize| edges[monk - own][brute - theirs];
        let mean = |count: usize, each: &dyn Fn(usize) -> f64| (1..=count).map(each).sum::<f64>() / count as f64;
        let mut cells = [
            [after(1, 1), mean(4, &|by| after(0, by + 1)), mean(4, &|by| after(by, 0))],
            [after(3, 0), 0.0, after(0, 4)],
            [after(0, 2), mean(6, &|by| after(by, 0)), 0.0],
        ];
        let mut edge = after(1, 1);
        loop {
            (cells[1][1], cells[2][2]) = (edge, edge);
            let (worth, stays) = matrix_game(&cells);
            if (worth - edge).abs() < STILL / 100.0 {
                break;
            }
            edge += (worth - edge) / (1.0 - stays).max(0.01);
        }
        edges[monk][brute] = edge;
    }
    edges[ROOM + hp][ROOM + hp]
}

#[derive(Default)]
struct Multiplied(u64);

impl Hasher for Multiplied {
    fn write(&mut self, _: &[u8]) {
        unreachable!("every key is one word")
    }
    fn write_u64(&mut self, key: u64) {
        self.0 = key.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }
    fn finish(&self) -> u64 {
        self.0
    }
}

/// How many there are of strike, guard, bash and flex.
type Cards = [i32; 4];
const DECK: Cards = [5, 4, 1, 2];
const COSTS: Cards = [1, 1, 2, 0];

#[derive(Clone, Copy, Default)]
struct Turn {
    hp: i32,
    enemy: i32,
    attack: i32,
    exposed: i32,
    pile: Cards,
    hand: Cards,
    energy: i32,
    block: i32,
    strength: i32,
}

#[derive(Default)]
struct Spire(HashMap<u64, f64, BuildHasherDefault<Multiplied>>);

impl Spire {
    fn remembered(&mut self, turn: &Turn, work: impl FnOnce(&mut Spire) -> f64) -> f64 {
        let cards = turn.pile.iter().chain(&turn.hand).map(|count| (*count, 3));
        let numbers = [(turn.hp, 8), (turn.enemy, 9), (turn.attack, 7), (turn.exposed, 2), (turn.energy, 3)];
        let all = cards.chain(numbers).chain([(turn.block, 4), (turn.strength, 3)]);
        let key = all.fold(0, |key, (number, bits)| key << bits | number as u64);
        self.0.get(&key).copied().unwrap_or_else(|| {
            let chance = work(self);
            *self.0.entry(key).or_insert(chance)
        })
    }

    /// A turn whose hand is still to be drawn is marked by an energy of 4.
    fn draw(&mut self, mut turn: Turn) -> f64 {
        let ways = |of: i32, count: i32| (0..count).map(|at| f64::from(of - at) / f64::from(at + 1)).product::<f64>();
        if turn.pile.iter().sum::<i32>() < 5 {
            (turn.hand, turn.pile) = (turn.pile, from_fn(|card| DECK[card] - turn.pile[card]));
        }
        self.remembered(&turn, |spire| {
            let (pile, wanted, mut sum, mut all) = (turn.pile, 5 - turn.hand.iter().sum::<i32>(), 0.0, 0.0);
            for (bash, flex) in (0..=pile[2]).flat_map(|bash| (0..=pile[3]).map(move |flex| (bash, flex))) {
                let rest = wanted - bash - flex;
                for guard in (rest - pile[0]).max(0)..=pile[1].min(rest) {
                    let drawn = [rest - guard, guard, bash, flex];
                    let weight: f64 = (0..4).map(|card| ways(pile[card], drawn[card])).product();
                    let (pile, hand) = (from_fn(|it| pile[it] - drawn[it]), from_fn(|it| turn.hand[it] + drawn[it]));
                    (sum, all) = (sum + weight * spire.play(Turn { pile, hand, energy: 3, ..turn }), all + weight);
                }
            }
            sum / all
        })
    }

    fn play(&mut self, turn: Turn) -> f64 {
        self.remembered(&turn, |spire| {
            let (hp, exposed) = (turn.hp - (turn.attack - turn.block).max(0), (turn.exposed - 1).max(0));
            let next =
                Turn { hp, exposed, attack: turn.attack + 2, hand: [0; 4], energy: 4, block: 0, strength: 0, ..turn };
            let mut best: f64 = 0.0;
            for card in (0..4).filter(|&card| turn.hand[card] > 0 && COSTS[card] <= turn.energy) {
                let mut next = Turn { energy: turn.energy - COSTS[card], ..turn };
                next.hand[card] -= 1;
                let blow = |size: i32| (size + turn.strength) * if turn.exposed > 0 { 3 } else { 2 } / 2;
                match card {
                    0 => next.enemy -= blow(6),
                    1 => next.block += 5,
                    2 => (next.enemy, next.exposed) = (turn.enemy - blow(8), 2),
                    _ => next.strength += 2,
                }
                best = best.max(if next.enemy > 0 { spire.play(next) } else { 1.0 });
                if best == 1.0 {
                    return best;
                }
            }
            best.max(if hp > 0 { spire.draw(next) } else { 0.0 })
        })
    }
}

fn spire(hp: i32) -> f64 {
    2.0 * Spire::default().draw(Turn { hp, enemy: 2 * hp + 20, attack: 7, pile: DECK, energy: 4, ..Turn::default() })
        - 1.0
}

fn main() {
    let args: Vec<String> = env::args().collect();
    let (size, began) = (args[2].parse().unwrap(), Instant::now());
    let edge = match args[1].as_str() {
        "pig" => pig(size),
        "boss" => boss(size),
        "standoff" => standoff(size),
        "spire" => spire(size as i32),
        other => panic!("no model {other}"),
    };
    println!("{edge:.12} {:.4}", began.elapsed().as_secs_f64());
}
