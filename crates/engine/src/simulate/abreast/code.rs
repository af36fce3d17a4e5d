//! Turns a routine into instructions that work on *rows*, each of which has a number for every lane.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison, Unary, Word};

use crate::dice::grains_below;
use crate::optimise::loops::Loops;
use crate::optimise::straightened;
use crate::routine::{Block, BlockId, Exit, Op, Register, Routine, Slot, Test};
use crate::simulate::rehearsal::cycles;

pub type Row = usize;

/// Each lane's count of steps.
pub const STEPS: Row = 0;
/// More than this would not stay in the processor's cache.
const MOST_ROWS: usize = 1500;
const MOST_DICE: Word = 32;
/// In words of 32 bits.
const MOST_PACKED: usize = 16;
/// About what a branch costs in compiled code, in cycles, with its wrong guesses.
const BRANCH: f64 = 5.0;

pub struct Code {
    pub blocks: Vec<LaneBlock>,
    /// What each row starts with in every lane.
    pub rows: Vec<i32>,
    /// Each of the routine's inputs that a lane reads, with its row.
    pub inputs: Vec<(usize, Row)>,
    pub results: usize,
}

pub struct LaneBlock {
    pub instructions: Vec<Instruction>,
    pub way: Way,
    /// The head of the inner loop that it goes round, if it does. Those lanes go round at once, and the others wait.
    pub repeats: Option<BlockId>,
    /// What it costs for one battle in compiled code, in cycles.
    pub cost_alone: f64,
}

pub enum Way {
    Jump(BlockId),
    Branch(Condition, [BlockId; 2]),
    Return(Vec<Row>),
    Drop,
}

/// `a == b`, or else `a < b`.
#[derive(Clone, Copy)]
pub struct Condition {
    pub is_equality: bool,
    pub a: Row,
    pub b: Row,
}

pub enum Instruction {
    /// `keeps` says whether the lanes that are elsewhere still need what the row holds.
    Set {
        to: Row,
        value: Value,
        keeps: bool,
    },
    Store {
        into: Vec<Row>,
        index: Row,
        value: Row,
    },
    /// Finds the least and the greatest index that any lane has, for the loads and stores that follow.
    Span(Row),
    Require(Condition, bool),
    Steps(Row),
}

pub enum Value {
    Copy(Row),
    /// Adding, subtracting, multiplying, dividing, and the least or the greatest.
    Binary(Binary, Row, Row),
    /// One that is known to fit.
    SmallSum(Row, Row),
    Select(Condition, [Row; 2]),
    Load(Row, Vec<Row>),
    /// The table is padded to a power of two.
    Fetch(Row, Vec<i32>),
    /// A small table, with so many bits for each entry. Vectors shift much faster than they read from memory.
    Unpack(Row, u32, Vec<i32>),
    /// Draws a number below this one.
    Below(Row),
    /// Draws whether a fraction has fewer grains than this.
    Chance(u64),
    Alias(Arc<[Word]>),
}

struct Writer {
    rows: Vec<i32>,
    /// The constants, and the registers that are live from one block to another.
    lasting: FxHashMap<Slot, Row>,
    is_lasting: FxHashSet<Register>,
    /// The rows that every block may use, and what the present one has in the first so many.
    scratch: Vec<Row>,
    temporaries: FxHashMap<Register, Row>,
    used: usize,
    spanned: Option<Row>,
    /// For the rows that are known to be small: the most that their size can be.
    sizes: FxHashMap<Row, u32>,
    instructions: Vec<Instruction>,
}

impl Code {
    pub fn of(routine: &Routine) -> Option<Code> {
        let (routine, live) = (routine.size() < 10 * MOST_ROWS).then(|| straightened(routine).ok())??;
        let loops = Loops::of(&routine.blocks);
        let mut writer = Writer {
            rows: vec![0],
            lasting: FxHashMap::default(),
            is_lasting: (0..routine.blocks.len()).flat_map(|id| live.at(id)).copied().collect(),
            scratch: Vec::new(),
            temporaries: FxHashMap::default(),
            used: 0,
            spanned: None,
            sizes: FxHashMap::default(),
            instructions: Vec::new(),
        };
        let block = |(id, block): (BlockId, &Block)| {
            let way = writer.block(block);
            let instructions = std::mem::take(&mut writer.instructions);
            let is_inner = |head: &BlockId| *head <= id && loops.around(*head).is_some();
            let branches = f64::from(matches!(block.exit, Exit::Branch { .. }));
            LaneBlock {
                instructions: if way.is_some() { instructions } else { Vec::new() },
                way: way.unwrap_or(Way::Drop),
                repeats: block.exit.successors().filter(is_inner).min(),
                cost_alone: block.ops.iter().map(cycles).sum::<f64>() + BRANCH * branches,
            }
        };
        let blocks = routine.blocks.iter().enumerate().map(block).collect();
        let results = routine.result.size() + routine.tracks.len();
        let row = |input: Register| Some((input as usize, *writer.lasting.get(&Slot::Register(input))?));
        let inputs = routine.given.clone().filter_map(row).collect();
        (writer.rows.len() + results <= MOST_ROWS).then_some(Code { blocks, rows: writer.rows, inputs, results })
    }
}

fn look_up(index: Row, table: &[Word]) -> Option<Value> {
    let mut table: Vec<i32> = table.iter().map(|word| i32::try_from(*word).ok()).collect::<Option<_>>()?;
    let bits = (32 - table.iter().fold(1, |all, entry| all | entry).leading_zeros()).next_power_of_two();
    let words = table.chunks(32 / bits as usize);
    if bits < 32 && words.len() <= MOST_PACKED {
        let packed = words.map(|entries| entries.iter().rev().fold(0, |word, entry| word << bits | entry));
        return Some(Value::Unpack(index, bits, packed.collect()));
    }
    table.resize(table.len().next_power_of_two(), 0);
    Some(Value::Fetch(index, table))
}

/// Its methods give `None` for what a lane cannot do.
impl Writer {
    fn block(&mut self, block: &Block) -> Option<Way> {
        (self.temporaries, self.used, self.spanned, self.sizes) = Default::default();
        let mut steps = 0;
        for op in &block.ops {
            match op {
                Op::Steps { count: Slot::Constant(count), .. } => steps += count,
                _ => self.op(op)?,
            }
        }
        if steps > 0 {
            let steps = self.row(Slot::Constant(steps))?;
            self.instructions.push(Instruction::Steps(steps));
        }
        Some(match &block.exit {
            Exit::Jump(next) => Way::Jump(*next),
            &Exit::Branch { test, yes, no } => {
                let (condition, ways) = self.choice(test, [yes, no])?;
                Way::Branch(condition, ways)
            }
            Exit::Return(slots) => Way::Return(self.rows_of(slots)?),
            Exit::Never => Way::Drop,
        })
    }

    fn row(&mut self, slot: Slot) -> Option<Row> {
        if let Some(register) = slot.register().filter(|register| !self.is_lasting.contains(register)) {
            let row = self.temporaries.get(&register).copied().unwrap_or_else(|| self.spare());
            return Some(*self.temporaries.entry(register).or_insert(row));
        }
        let start = i32::try_from(slot.constant().unwrap_or(0)).ok()?;
        let row = *self.lasting.entry(slot).or_insert_with(|| {
            self.rows.push(start);
            self.rows.len() - 1
        });
        self.sizes.extend(slot.constant().map(|_| (row, start.unsigned_abs())));
        Some(row)
    }

    fn rows_of(&mut self, slots: &[Slot]) -> Option<Vec<Row>> {
        slots.iter().map(|slot| self.row(*slot)).collect()
    }

    fn spare(&mut self) -> Row {
        if self.used == self.scratch.len() {
            self.scratch.push(self.rows.len());
            self.rows.push(0);
        }
        self.used += 1;
        self.scratch[self.used - 1]
    }

    fn add(&mut self, value: Value) -> Row {
        let to = self.spare();
        self.set(to, value, false);
        to
    }

    fn set(&mut self, to: Row, mut value: Value, keeps: bool) {
        let size_of = |row: Row| self.sizes.get(&row).copied();
        let size = match value {
            Value::Copy(from) | Value::Below(from) => size_of(from),
            Value::Select(_, [yes, no]) => size_of(yes).zip(size_of(no)).map(|(yes, no)| yes.max(no)),
            Value::Unpack(_, bits, _) => Some(1 << bits),
            Value::Binary(Binary::Add, a, b) => {
                let sum = size_of(a).zip(size_of(b)).map(|(a, b)| a.saturating_add(b)).filter(|sum| *sum < 1 << 31);
                sum.inspect(|_| value = Value::SmallSum(a, b))
            }
            _ => None,
        };
        self.sizes.remove(&to);
        self.sizes.extend(size.map(|size| (to, size)));
        self.spanned.take_if(|index| *index == to);
        self.instructions.push(Instruction::Set { to, value, keeps });
    }

    /// A test as a condition, with what follows if that holds and if it does not.
    fn choice<T>(&mut self, test: Test, [yes, no]: [T; 2]) -> Option<(Condition, [T; 2])> {
        use Comparison::*;
        let (a, b) = if matches!(test.comparison, Greater | AtMost) { (test.b, test.a) } else { (test.a, test.b) };
        let condition =
            Condition { is_equality: matches!(test.comparison, Equal | NotEqual), a: self.row(a)?, b: self.row(b)? };
        Some((condition, if matches!(test.comparison, Equal | Less | Greater) { [yes, no] } else { [no, yes] }))
    }

    fn select(&mut self, test: Test, yes: Slot, no: Slot) -> Option<Value> {
        let rows = [self.row(yes)?, self.row(no)?];
        self.choice(test, rows).map(|(condition, rows)| Value::Select(condition, rows))
    }

    fn span(&mut self, index: Slot) -> Option<Row> {
        let index = self.row(index)?;
        self.instructions.extend((self.spanned.replace(index) != Some(index)).then_some(Instruction::Span(index)));
        Some(index)
    }

    fn op(&mut self, op: &Op) -> Option<()> {
        use Binary::{Add, Compare, FloorDivide, Max, Min, Mod, Multiply, Subtract};
        let value = match *op {
            Op::Move { from, .. } => Value::Copy(self.row(from)?),
            Op::Unary { op: op @ (Unary::Negate | Unary::Abs), a, .. } => {
                let (a, zero) = (self.row(a)?, self.row(Slot::ZERO)?);
                let opposite = Value::Binary(Subtract, zero, a);
                if op == Unary::Abs { Value::Binary(Max, self.add(opposite), a) } else { opposite }
            }
            Op::Binary { op: Compare(comparison), a, b, .. } => {
                self.select(Test::new(a, comparison, b), Slot::ONE, Slot::ZERO)?
            }
            Op::Binary { op: op @ (Add | Subtract | Multiply | FloorDivide | Min | Max), a, b, .. } => {
                Value::Binary(op, self.row(a)?, self.row(b)?)
            }
            Op::Binary { op: Mod, a, b, .. } => {
                let (a, b) = (self.row(a)?, self.row(b)?);
                let quotient = self.add(Value::Binary(FloorDivide, a, b));
                Value::Binary(Subtract, a, self.add(Value::Binary(Multiply, quotient, b)))
            }
            Op::Select { test, yes, no, .. } => self.select(test, yes, no)?,
            Op::Load { index, ref from, .. } => Value::Load(self.span(index)?, self.rows_of(from)?),
            Op::Fetch { index, ref from, .. } => look_up(self.row(index)?, from)?,
            Op::Draw { draw, a, b, .. } => self.draw(draw, a, b)?,
            Op::Alias { ref entries, .. } => Value::Alias(entries.clone()),
            _ => return self.effect(op),
        };
        let register = op.target()?;
        let (to, keeps) = (self.row(Slot::Register(register))?, self.is_lasting.contains(&register));
        self.set(to, value, keeps);
        Some(())
    }

    fn effect(&mut self, op: &Op) -> Option<()> {
        let instruction = match *op {
            Op::Store { ref into, index, value } => {
                let (index, value) = (self.span(index)?, self.row(value)?);
                let into =
                    into.iter().map(|&register| self.row(Slot::Register(register))).collect::<Option<Vec<_>>>()?;
                // The index or the value may be one of the items, and must stay as it was until all are written.
                let [index, value] =
                    [index, value].map(|row| if into.contains(&row) { self.add(Value::Copy(row)) } else { row });
                self.spanned.take_if(|index| into.contains(index));
                self.sizes.retain(|row, _| !into.contains(row));
                Instruction::Store { into, index, value }
            }
            Op::Require { test, .. } => {
                let (condition, [must_hold, _]) = self.choice(test, [true, false])?;
                Instruction::Require(condition, must_hold)
            }
            Op::Steps { count, .. } => Instruction::Steps(self.row(count)?),
            _ => return None,
        };
        self.instructions.push(instruction);
        Some(())
    }

    fn draw(&mut self, draw: Draw, a: Slot, b: Slot) -> Option<Value> {
        Some(match (draw, a.constant()) {
            (Draw::Chance, Some(bits)) if draw.is_valid(bits, 0) => Value::Chance(grains_below(bits)),
            (Draw::Pick, _) => Value::Below(self.row(a)?),
            (Draw::Roll, _) => {
                let (low, high, one) = (self.row(a)?, self.row(b)?, self.row(Slot::ONE)?);
                let width = self.add(Value::Binary(Binary::Subtract, high, low));
                let count = self.add(Value::Binary(Binary::Add, width, one));
                Value::Binary(Binary::Add, low, self.add(Value::Below(count)))
            }
            // Each die gives 1 more than a number below its sides, so the total starts at the count.
            (Draw::Dice, Some(count @ 1..=MOST_DICE)) => {
                let (mut total, sides) = (self.row(a)?, self.row(b)?);
                for _ in 1..count {
                    let die = self.add(Value::Below(sides));
                    total = self.add(Value::Binary(Binary::Add, total, die));
                }
                Value::Binary(Binary::Add, total, self.add(Value::Below(sides)))
            }
            _ => return None,
        })
    }
}
