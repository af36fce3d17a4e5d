//! The interpreter: plays one battle, with its log. It needs no executable memory, so any game can ship it.

mod code;

use std::sync::Arc;

use tiltyard_lang::draws::{DiceSource, are_valid_weights};
use tiltyard_lang::fault::Fault;
use tiltyard_lang::math::{Word, float};
use tiltyard_lang::tree::{Kept, Log};
use tiltyard_lang::{Span, Value, limits};

use crate::Routine;
use crate::keyed::Keyed;
use code::{At, Code, Instruction};

/// The step limit, unless another is asked for.
pub const MAX_STEPS: u64 = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Finished,
    Unfinished,
    Failed(Box<(Span, Fault)>),
}

#[derive(Clone, Debug)]
pub struct Event {
    pub log: Arc<Log>,
    pub values: Vec<Value>,
    /// The track `rounds` or `turns` at the time, or 0.
    pub round: i64,
}

/// A routine made ready to be played. Many [`Player`]s can share one.
#[derive(Debug)]
pub struct Interpreter<'r> {
    routine: &'r Routine,
    code: Code,
}

/// Plays battles one after another, and holds what the last one left.
pub struct Player<'i> {
    routine: &'i Routine,
    code: &'i Code,
    registers: Vec<Word>,
    /// The result's words, then one for each track.
    pub results: Vec<Word>,
    pub keyed: Keyed,
    pub events: Vec<Event>,
    /// How many events came after those that there was room for.
    pub events_left_out: u64,
    pub steps: u64,
}

impl<'r> Interpreter<'r> {
    pub fn new(routine: &'r Routine) -> Self {
        Interpreter { routine, code: Code::of(routine) }
    }

    pub fn player(&self) -> Player<'_> {
        let (routine, code) = (self.routine, &self.code);
        Player {
            routine,
            code,
            registers: code.registers.clone(),
            results: Vec::new(),
            keyed: Keyed::of(routine),
            events: Vec::new(),
            events_left_out: 0,
            steps: 0,
        }
    }
}

impl Player<'_> {
    pub fn play<D: DiceSource + ?Sized>(&mut self, dice: &mut D, max_steps: u64) -> Ending {
        self.events.clear();
        self.keyed.clear();
        (self.events_left_out, self.steps) = (0, max_steps);
        let (routine, code) = (self.routine, self.code);
        let (instructions, registers) = (&code.instructions[..], &mut self.registers[..]);
        let (mut steps_left, mut log_steps_left) = (max_steps, max_steps.saturating_add(limits::CONSTANT_STEPS));
        let (mut next, mut kept) = (0, Kept::default());

        macro_rules! at {
            ($register:expr) => {
                registers[$register as usize]
            };
        }
        macro_rules! list {
            ($first:expr, $count:expr) => {
                code.lists[$first as usize..][..$count as usize].iter().map(|&register: &At| at!(register))
            };
        }
        macro_rules! or_fail {
            ($result:expr, $values:expr) => {
                match $result {
                    Some(result) => result,
                    None => return failed(routine, code, next, Ok(&$values)),
                }
            };
        }
        macro_rules! answer {
            ($result:expr) => {
                match $result {
                    Ok(answer) => answer,
                    Err(why) => return failed(routine, code, next, Err(why)),
                }
            };
        }
        macro_rules! count_down {
            ($left:ident, $count:expr) => {
                match $left.checked_sub(at!($count) as u64) {
                    Some(left) => $left = left,
                    None => return Ending::Unfinished,
                }
            };
        }

        loop {
            let instruction = &instructions[next];
            next += 1;
            match *instruction {
                Instruction::Move { to, from } => at!(to) = at!(from),
                Instruction::Add { to, a, b } => at!(to) = or_fail!(at!(a).checked_add(at!(b)), [at!(a), at!(b)]),
                Instruction::Subtract { to, a, b } => at!(to) = or_fail!(at!(a).checked_sub(at!(b)), [at!(a), at!(b)]),
                Instruction::Min { to, a, b } => at!(to) = at!(a).min(at!(b)),
                Instruction::Max { to, a, b } => at!(to) = at!(a).max(at!(b)),
                Instruction::Unary { op, to, a } => at!(to) = or_fail!(op.apply(at!(a)), [at!(a)]),
                Instruction::Binary { op, to, a, b } => at!(to) = or_fail!(op.apply(at!(a), at!(b)), [at!(a), at!(b)]),
                Instruction::Select { comparison, to, a, b, yes, no } => {
                    at!(to) = at!(if comparison.holds(at!(a), at!(b)) { yes } else { no });
                }
                Instruction::Load { to, index, list } => at!(to) = at!(code.lists[list as usize + at!(index) as usize]),
                Instruction::Fetch { to, index, table } => at!(to) = code.tables[table as usize][at!(index) as usize],
                Instruction::Store { list, index, value } => {
                    at!(code.lists[list as usize + at!(index) as usize]) = at!(value)
                }
                Instruction::Draw { draw, to, a, b } => {
                    let (a, b) = (at!(a), at!(b));
                    or_fail!(draw.is_valid(a, b).then_some(()), [a, b]);
                    at!(to) = answer!(draw.take(a, b, dice));
                }
                Instruction::Weighted { to, count, list } => {
                    let weights: Vec<f64> = list!(list, at!(count)).map(float).collect();
                    or_fail!(are_valid_weights(&weights).then_some(()), list!(list, at!(count)).collect::<Vec<_>>());
                    at!(to) = answer!(dice.weighted(&weights)) as Word;
                }
                Instruction::Alias { to, table } => {
                    let random = answer!(dice.roll(Word::MIN, Word::MAX)).abs_diff(Word::MIN);
                    at!(to) = crate::alias::pick(&code.tables[table as usize], random) as Word;
                }
                Instruction::Require { comparison, a, b, list } => {
                    or_fail!(comparison.holds(at!(a), at!(b)).then_some(()), list!(list, 2).collect::<Vec<_>>());
                }
                Instruction::Track { track, key, value, adds } => {
                    if let Err(old) = self.keyed.record(track, at!(key), adds, at!(value)) {
                        return failed(routine, code, next, Ok(&[old, at!(value)]));
                    }
                }
                Instruction::Steps(count) => count_down!(steps_left, count),
                Instruction::LogSteps(count) => count_down!(log_steps_left, count),
                Instruction::Log { .. } if kept.is_full() => self.events_left_out += 1,
                Instruction::Log { log, round, list, count } => {
                    let event = event(routine, log, at!(round), &list!(list, count).collect::<Vec<_>>());
                    kept.add(&event.log, &event.values);
                    self.events.push(event);
                }
                Instruction::Jump(to) => next = to as usize,
                Instruction::JumpIfLess { a, b, to } => jump_if(at!(a) < at!(b), &mut next, to),
                Instruction::JumpIfAtMost { a, b, to } => jump_if(at!(a) <= at!(b), &mut next, to),
                Instruction::JumpIfEqual { a, b, to } => jump_if(at!(a) == at!(b), &mut next, to),
                Instruction::JumpIfNotEqual { a, b, to } => jump_if(at!(a) != at!(b), &mut next, to),
                Instruction::Return { list, count } => {
                    self.results.clear();
                    self.results.extend(list!(list, count));
                    self.keyed.add_totals(&mut self.results[routine.result.size()..]);
                    self.steps = max_steps - steps_left;
                    return Ending::Finished;
                }
                Instruction::Never => return Ending::Unfinished,
            }
        }
    }

    /// What the last battle gave, if it finished.
    pub fn result(&self) -> Value {
        self.routine.value(&self.results, &self.routine.result)
    }

    /// The tracks of the last battle, if it finished. One that has keys gives their total.
    pub fn tracks(&self) -> Vec<Value> {
        self.routine
            .values(&self.results[self.routine.result.size()..], self.routine.tracks.iter().map(|track| &track.ty))
    }
}

#[inline(always)]
fn jump_if(holds: bool, next: &mut usize, to: At) {
    if holds {
        *next = to as usize;
    }
}

#[inline(never)]
fn event(routine: &Routine, log: u32, round: Word, words: &[Word]) -> Event {
    let site = &routine.logs[log as usize];
    Event { log: site.log.clone(), values: routine.values(words, site.types.iter()), round }
}

/// The instruction before `next` failed: on these values, or because the dice would not answer.
#[cold]
fn failed(routine: &Routine, code: &Code, next: usize, cause: Result<&[Word], String>) -> Ending {
    let site = code.sites[next - 1].expect("an op with no site was proved not to fail");
    let fault = cause.map_or_else(Fault::dice, |values| routine.fault(site, values));
    Ending::Failed(Box::new((routine.sites[site as usize].span, fault)))
}
