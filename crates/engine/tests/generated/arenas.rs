//! Writes small games that go round and round: a few rooms, each with a choice that may lead to any room or to an end.
//!
//! Many can be stalled, by one side or by both. The twin reads the [`Arena`] itself, and the solver reads its Tilt.

use std::fmt::Write;

use fastrand::Rng;

pub struct Arena {
    pub rooms: Vec<Room>,
    /// Each side's at the start. Whoever runs out has lost.
    pub lives: [usize; 2],
}

pub struct Room {
    /// How many options each side has, and the one that it rates highest.
    pub sizes: [usize; 2],
    pub favourites: [Option<usize>; 2],
    /// For each of the first side's options and each of the second's.
    pub cells: Vec<Vec<Vec<Way>>>,
}

pub struct Way {
    pub weight: i64,
    pub to: To,
    /// It is only found where the battle may end, so that nobody can run it up for ever.
    pub gold: i64,
}

#[derive(Clone, Copy)]
pub enum To {
    Room(usize),
    /// The same, once this side has lost a life.
    Hurt(usize, usize),
    /// With this edge.
    End(i64),
}

impl Arena {
    pub fn of(seed: u64) -> Arena {
        let mut rng = Rng::with_seed(seed);
        let (count, may_be_at_once, has_lives) = (rng.usize(1..=4), seed.is_multiple_of(4), seed % 8 == 1);
        let (ends_in, lives) = (rng.u32(2..7), [(); 2].map(|()| if has_lives { rng.usize(2..=3) } else { 1 }));
        let mut room = || {
            let mut sizes = [1; 2];
            sizes[rng.usize(..2)] = rng.choice([1, 2, 2, 2, 3]).unwrap();
            sizes = if may_be_at_once && rng.bool() { [rng.usize(2..=3), 2] } else { sizes };
            let is_rated = rng.bool();
            let favourites = sizes.map(|size| is_rated.then(|| rng.usize(..size)));
            let cells =
                (0..sizes[0]).map(|_| (0..sizes[1]).map(|_| ways(&mut rng, count, ends_in, has_lives)).collect());
            Room { sizes, favourites, cells: cells.collect() }
        };
        Arena { rooms: (0..count).map(|_| room()).collect(), lives }
    }

    pub fn is_in_turn(&self) -> bool {
        self.rooms.iter().all(|room| room.sizes.contains(&1))
    }

    /// Each choice is named by its room's number.
    pub fn in_tilt(&self) -> String {
        let [a, b] = self.lives;
        let mut text = format!("battle fight() {{\nvar room = 0\nvar lives = [{a}, {b}]\nloop {{\ntrack gold += 0\n");
        for (number, room) in self.rooms.iter().enumerate() {
            let ranges = room.sizes.map(|size| format!("0..{}", size - 1));
            let ratings = room.favourites.map(|it| it.map_or(String::new(), |it| format!(", n => -abs(n - {it})")));
            let picks = match room.sizes.iter().position(|size| *size == 1).map(|other| 1 - other) {
                Some(side) => {
                    let name = ["first", "second"][side];
                    format!("let cell = choose({name}, \"{number}\", {}{})", ranges[side], ratings[side])
                }
                None => format!(
                    "let picks = choose_both(\"{number}\", {}{})\nlet cell = picks.first * {} + picks.second",
                    ranges.join(", "),
                    ratings.concat(),
                    room.sizes[1]
                ),
            };
            writeln!(text, "if room == {number} {{\n{picks}").unwrap();
            for (cell, ways) in room.cells.iter().flatten().enumerate() {
                let (total, mut below) = (ways.iter().map(|way| way.weight).sum::<i64>(), 0);
                writeln!(text, "if cell == {cell} {{\nlet roll = 1d{total}").unwrap();
                for way in ways {
                    below += way.weight;
                    writeln!(text, "if roll <= {below} {{\ntrack gold += {}\n{}\n}}", way.gold, way.to.in_tilt())
                        .unwrap();
                }
                text += "}\n";
            }
            text += "}\n";
        }
        text + "}\n}\n"
    }
}

fn ways(rng: &mut Rng, rooms: usize, ends_in: u32, has_lives: bool) -> Vec<Way> {
    let count = rng.choice([1, 1, 2, 3]).unwrap();
    let mut way = || {
        let to = match rng.u32(..ends_in) {
            0 if has_lives && rng.u32(..4) > 0 => To::Hurt(rng.usize(..2), rng.usize(..rooms)),
            0 => To::End(rng.choice([1, 1, -1, -1, 0]).unwrap()),
            _ => To::Room(rng.usize(..rooms)),
        };
        Way { weight: rng.choice([1, 1, 2, 3, 5, 900]).unwrap(), to, gold: rng.i64(-3..=5) }
    };
    let mut ways: Vec<Way> = (0..count).map(|_| way()).collect();
    if ways.iter().all(|way| matches!(way.to, To::Room(_))) {
        ways.iter_mut().for_each(|way| way.gold = 0);
    }
    ways
}

impl To {
    fn in_tilt(self) -> String {
        match self {
            To::Room(room) => format!("room = {room}\ncontinue"),
            To::Hurt(side, room) => {
                let end = To::End([-1, 1][side]).in_tilt();
                format!("lives[{side}] -= 1\nif lives[{side}] == 0 {{ {end} }}\n{}", To::Room(room).in_tilt())
            }
            To::End(edge) => format!("return {}", ["loss", "draw", "win"][(edge + 1) as usize]),
        }
    }
}
