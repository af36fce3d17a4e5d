//! Runs the instructions. Each is a plain loop over the lanes with no branch in it, which the compiler makes into a few
//! vector instructions. That takes everything here to be inlined into [`play`].

use std::ops::Range;

use multiversion::target::match_target;
use tiltyard_lang::math::{Binary, Word};

use super::Played;
use super::code::{Code, Condition, Instruction, LaneBlock, Row, STEPS, Value, Way};
use crate::alias;
use crate::dice::{FLIP, STEP, Stream};

const WIDTH: usize = 128;
/// Where a lane is that has no battle.
const FREE: i32 = -1;
/// A battle with more steps than this is dropped, so that one without end does not hold up its lane.
const MOST_STEPS: u64 = 50_000;
/// The last few battles are dropped too.
const FEWEST_LANES: usize = WIDTH / 16;
/// Costs are counted in passes over the lanes. It may fall so far behind playing alone before it gives up.
const PATIENCE: f64 = 20_000.0;
const FOR_A_DRAW: usize = 7;
const FOR_A_LOOK_UP: usize = 5;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes<T = i32>([T; WIDTH]);

struct Machine {
    rows: Vec<Lanes>,
    dice: Lanes<u64>,
    /// The block that each lane has come to.
    at: Lanes,
    /// -1 in the lanes that count in the present block, and 0 in the others. To drop a lane, make it 0.
    mask: Lanes,
    span: Range<usize>,
    most_steps: i32,
    passes: usize,
}

/// A value for each lane. Unlike `array::from_fn` with a closure, this is sure to be inlined.
macro_rules! each {
    ($lane:ident => $value:expr) => {{
        let mut all = Lanes([Default::default(); WIDTH]);
        for $lane in 0..WIDTH {
            all.0[$lane] = $value;
        }
        all
    }};
}

#[inline(always)]
fn mask_of(holds: bool) -> i32 {
    -i32::from(holds)
}

#[inline(always)]
fn blend(mask: i32, yes: i32, no: i32) -> i32 {
    yes & mask | no & !mask
}

/// A bit for each lane that is not 0.
#[inline(always)]
fn bits_of(mask: &Lanes) -> u128 {
    let mut all = 0;
    for (word, lanes) in mask.0.as_chunks::<32>().0.iter().enumerate() {
        let bits = (0..32).fold(0, |bits, lane| bits | lanes[lane] & 1 << lane);
        all |= u128::from(bits as u32) << (32 * word);
    }
    all
}

#[inline(always)]
fn listed(mut lanes: u128) -> impl Iterator<Item = usize> {
    (0..lanes.count_ones()).map(move |_| {
        let lane = lanes.trailing_zeros() as usize % WIDTH;
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

/// [`Stream::step`] for a state that has been moved on, in halves, since vectors have no wider product.
#[inline(always)]
fn mixed(state: u64) -> u64 {
    let halves = |word: u64| (word >> 32, word & 0xffff_ffff);
    let ((a, b), (c, d)) = (halves(state), halves(state ^ FLIP));
    let (carry, lowest) = halves(b.wrapping_mul(d));
    let (first, middle) = halves(a.wrapping_mul(d).wrapping_add(carry));
    let (second, middle) = halves(b.wrapping_mul(c).wrapping_add(middle));
    (middle << 32 | lowest) ^ a.wrapping_mul(c).wrapping_add(first).wrapping_add(second)
}

/// Fills in the battles that it finishes, and says whether that was quicker than playing them alone.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn play(
    (code, rows): (&Code, &[i32]),
    battles: (u64, Range<u64>),
    max_steps: u64,
    slowness: f64,
    played: &mut Played,
) -> bool {
    let in_a_vector = match_target! { "x86_64+avx512f" => 16, "x86_64+avx2" => 8, "aarch64+neon" => 4, _ => 2, };
    // A build that is not optimised has no vectors.
    let in_a_vector = if cfg!(debug_assertions) { 1 } else { in_a_vector };
    let cycles_in_a_pass = 10.0 + 2.2 * (WIDTH / in_a_vector) as f64;
    let mut machine = Machine {
        rows: rows.iter().map(|&start| Lanes([start; WIDTH])).collect(),
        dice: Lanes([0; WIDTH]),
        at: Lanes([FREE; WIDTH]),
        mask: Lanes([0; WIDTH]),
        span: 0..0,
        most_steps: max_steps.min(MOST_STEPS) as i32,
        passes: 0,
    };
    let (seed, numbers) = battles;
    let (mut next, mut battle_in, mut finished, mut cycles_alone) = (0, [0; WIDTH], 0, 0.0);
    let count = (numbers.end - numbers.start) as usize;
    loop {
        let free = bits_of(&each!(lane => mask_of(machine.at.0[lane] == FREE)));
        let busy = free.count_zeros() as usize;
        if busy <= FEWEST_LANES && next == count {
            return true;
        }
        // What was done for a dropped battle is done again.
        let (ended, is_tail) = (next - busy, next == count);
        let useful = (finished + WIDTH / 4) as f64 / (ended + WIDTH / 4) as f64;
        let worth = useful * slowness / cycles_in_a_pass;
        for lane in listed(free).take(count - next) {
            machine.dice.0[lane] = Stream::new(seed, numbers.start + next as u64).state;
            (machine.at.0[lane], machine.rows[STEPS].0[lane], battle_in[lane]) = (0, 0, next);
            next += 1;
        }
        let mut id = 0;
        while let Some(block) = code.blocks.get(id) {
            let lanes = machine.enter(id);
            if lanes > 0 {
                cycles_alone += f64::from(lanes) * block.cost_alone;
                machine.run(block);
                machine.leave(id, &block.way);
            }
            if let Way::Return(results) = &block.way
                && lanes > 0
            {
                for lane in listed(bits_of(&machine.mask)) {
                    let own = &mut played.words[battle_in[lane] * played.width..][..played.width];
                    (own[0], own[1]) = (machine.rows[STEPS].0[lane].into(), machine.dice.0[lane] as Word);
                    own[2..].iter_mut().zip(results).for_each(|(word, &row)| *word = machine.rows[row].0[lane].into());
                    finished += 1;
                }
            }
            let again = block.repeats.filter(|&head| lanes > 0 && machine.count_at(head) > 0);
            id = again.unwrap_or(id + 1);
            if (again.is_some() || id == code.blocks.len()) && machine.passes as f64 > PATIENCE + cycles_alone * worth {
                return is_tail;
            }
        }
    }
}

impl Machine {
    #[inline(always)]
    fn count_at(&self, block: usize) -> i32 {
        self.at.0.iter().fold(0, |count, &at| count.wrapping_add(i32::from(at == block as i32)))
    }

    /// Makes the lanes at a block count, and says how many they are.
    #[inline(always)]
    fn enter(&mut self, block: usize) -> i32 {
        self.passes += 1;
        let mut count = 0i32;
        for (at, mask) in self.at.0.iter().zip(&mut self.mask.0) {
            *mask = mask_of(*at == block as i32);
            count = count.wrapping_sub(*mask);
        }
        count
    }

    #[inline(always)]
    fn holds(&self, Condition { is_equality, a, b }: Condition) -> Lanes {
        let (a, b) = (&self.rows[a].0, &self.rows[b].0);
        if is_equality { each!(lane => mask_of(a[lane] == b[lane])) } else { each!(lane => mask_of(a[lane] < b[lane])) }
    }

    #[inline(always)]
    fn run(&mut self, block: &LaneBlock) {
        self.passes += block.instructions.len();
        for instruction in &block.instructions {
            match *instruction {
                Instruction::Set { to, ref value, keeps } => self.set(to, value, keeps),
                Instruction::Store { ref into, index, value } => {
                    self.passes += self.span.len();
                    for (at, &to) in into.iter().enumerate().take(self.span.end).skip(self.span.start) {
                        let (index, value, old) = (&self.rows[index].0, &self.rows[value].0, &self.rows[to].0);
                        self.rows[to] = each!(lane => blend(self.mask.0[lane] & mask_of(index[lane] == at as i32), value[lane], old[lane]));
                    }
                }
                Instruction::Span(index) => {
                    let lanes = || self.rows[index].0.iter().zip(&self.mask.0);
                    let least = lanes().fold(u32::MAX, |least, (index, mask)| least.min((index | !mask) as u32));
                    let greatest = lanes().fold(0, |greatest: u32, (index, mask)| greatest.max((index & mask) as u32));
                    self.span = least as usize..greatest as usize + 1;
                }
                Instruction::Require(condition, must_hold) => {
                    let (holds, flip) = (self.holds(condition), mask_of(!must_hold));
                    self.mask = each!(lane => self.mask.0[lane] & (holds.0[lane] ^ flip));
                }
                Instruction::Steps(count) => {
                    let (steps, count) = (&self.rows[STEPS].0, &self.rows[count].0);
                    let steps: Lanes = each!(lane => steps[lane].wrapping_add(count[lane] & self.mask.0[lane]));
                    self.mask =
                        each!(lane => self.mask.0[lane] & mask_of(steps.0[lane] as u32 <= self.most_steps as u32));
                    self.rows[STEPS] = steps;
                }
            }
        }
    }

    /// Sends the lanes at a block on their way. Those that were dropped in it are then free.
    #[inline(always)]
    fn leave(&mut self, block: usize, way: &Way) {
        self.passes += 1;
        macro_rules! go {
            ($lane:ident => $next:expr) => {
                self.at = each!($lane => blend(mask_of(self.at.0[$lane] == block as i32), $next | !self.mask.0[$lane], self.at.0[$lane]))
            };
        }
        match *way {
            Way::Jump(next) => go!(lane => next as i32),
            Way::Branch(Condition { is_equality, a, b }, [yes, no]) => {
                let (a, b, yes, no) = (&self.rows[a].0, &self.rows[b].0, yes as i32, no as i32);
                match is_equality {
                    true => go!(lane => blend(mask_of(a[lane] == b[lane]), yes, no)),
                    false => go!(lane => blend(mask_of(a[lane] < b[lane]), yes, no)),
                }
            }
            Way::Return(_) | Way::Drop => go!(lane => FREE),
        }
    }

    /// Each kind of value is written where it is worked out, so that it never leaves the vector registers.
    #[inline(always)]
    fn set(&mut self, to: Row, value: &Value, keeps: bool) {
        macro_rules! write {
            ($lane:ident => $value:expr) => {{
                let new: Lanes = each!($lane => $value);
                let old = &mut self.rows[to];
                if keeps { *old = each!(lane => blend(self.mask.0[lane], new.0[lane], old.0[lane])) } else { *old = new }
            }};
        }
        macro_rules! unless {
            ($lane:ident => $is_wrong:expr) => {
                self.mask = each!($lane => self.mask.0[$lane] & !mask_of($is_wrong))
            };
        }
        match *value {
            Value::Copy(from) => write!(lane => self.rows[from].0[lane]),
            Value::SmallSum(a, b) => write!(lane => self.rows[a].0[lane].wrapping_add(self.rows[b].0[lane])),
            Value::Binary(op, a, b) => {
                let (a, b) = (&self.rows[a].0, &self.rows[b].0);
                match op {
                    Binary::Add => {
                        let sum: Lanes = each!(lane => a[lane].wrapping_add(b[lane]));
                        unless!(lane => (a[lane] ^ sum.0[lane]) & (b[lane] ^ sum.0[lane]) < 0);
                        write!(lane => sum.0[lane])
                    }
                    Binary::Subtract => {
                        let rest: Lanes = each!(lane => a[lane].wrapping_sub(b[lane]));
                        unless!(lane => (a[lane] ^ b[lane]) & (a[lane] ^ rest.0[lane]) < 0);
                        write!(lane => rest.0[lane])
                    }
                    Binary::Multiply => {
                        unless!(lane => (a[lane] as f32 * b[lane] as f32).abs() > 2e9);
                        write!(lane => a[lane].wrapping_mul(b[lane]))
                    }
                    Binary::FloorDivide => {
                        self.passes += FOR_A_LOOK_UP;
                        unless!(lane => (b[lane] == 0) | (a[lane] == i32::MIN));
                        // A float has digits enough for this, and adding this much leaves a whole one in its low bits.
                        let whole = (3u64 << 51) as f64;
                        write!(lane => ((f64::from(a[lane]) / f64::from(b[lane])).floor() + whole).to_bits() as i32)
                    }
                    Binary::Min => write!(lane => a[lane].min(b[lane])),
                    _ => write!(lane => a[lane].max(b[lane])),
                }
            }
            Value::Select(Condition { is_equality, a, b }, [yes, no]) => {
                let (a, b, yes, no) = (&self.rows[a].0, &self.rows[b].0, &self.rows[yes].0, &self.rows[no].0);
                match is_equality {
                    true => write!(lane => blend(mask_of(a[lane] == b[lane]), yes[lane], no[lane])),
                    false => write!(lane => blend(mask_of(a[lane] < b[lane]), yes[lane], no[lane])),
                }
            }
            Value::Load(index, ref from) => {
                let (index, mut found) = (&self.rows[index].0, Lanes([0; WIDTH]));
                self.passes += self.span.len();
                for (at, &item) in from.iter().enumerate().take(self.span.end).skip(self.span.start) {
                    let item = &self.rows[item].0;
                    found = each!(lane => blend(mask_of(index[lane] == at as i32), item[lane], found.0[lane]));
                }
                write!(lane => found.0[lane])
            }
            Value::Fetch(index, ref table) => {
                self.passes += FOR_A_LOOK_UP;
                let (index, last) = (&self.rows[index].0, table.len().checked_sub(1).expect("a table is never empty"));
                write!(lane => table[index[lane] as usize & last])
            }
            Value::Unpack(index, bits, ref words) => {
                self.passes += words.len() / 2;
                let first: Lanes = each!(lane => self.rows[index].0[lane] << bits.ilog2());
                let mut found = Lanes([words[0]; WIDTH]);
                for (at, &word) in words.iter().enumerate().skip(1) {
                    found = each!(lane => blend(mask_of(first.0[lane] >= 32 * at as i32), word, found.0[lane]));
                }
                write!(lane => found.0[lane].wrapping_shr(first.0[lane] as u32) & ((1 << bits) - 1))
            }
            Value::Below(count) => {
                self.step();
                let count = &self.rows[count].0;
                unless!(lane => count[lane] <= 0);
                write!(lane => {
                    let (random, count) = (mixed(self.dice.0[lane]), u64::from(count[lane] as u32));
                    ((random >> 32).wrapping_mul(count).wrapping_add((random & 0xffff_ffff).wrapping_mul(count) >> 32) >> 32) as i32
                })
            }
            Value::Chance(grains) => {
                self.step();
                write!(lane => i32::from(mixed(self.dice.0[lane]) >> 11 < grains))
            }
            Value::Alias(ref entries) => {
                self.step();
                self.passes += 2 * FOR_A_LOOK_UP;
                let random: Lanes<u64> = each!(lane => mixed(self.dice.0[lane]));
                write!(lane => alias::pick(entries, random.0[lane]) as i32)
            }
        }
    }

    /// Moves the dice on, in the lanes that count.
    #[inline(always)]
    fn step(&mut self) {
        self.passes += FOR_A_DRAW;
        self.dice = each!(lane => self.dice.0[lane].wrapping_add(STEP & i64::from(self.mask.0[lane]) as u64));
    }
}
