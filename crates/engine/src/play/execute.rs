//! The interpreter's loop.

use std::sync::Arc;

use tiltyard_lang::draws::{DiceSource, Draw, are_valid_weights};
use tiltyard_lang::fault::Fault;
use tiltyard_lang::math::{Word, float};

use super::code::{At, Code, Instruction};
use super::{Ending, Run};
use crate::Routine;

/// Gives `None` if it stopped for want of `operations`. They are counted at jumps, by how far the code ran since the last.
/// Without `CAN_STOP` the counting is compiled away, so a simulation does not pay for it.
pub fn execute<D: DiceSource + ?Sized, const CAN_STOP: bool>(
    routine: &Routine,
    code: &Code,
    run: &mut Run,
    dice: &mut D,
    operations: u64,
) -> Option<Ending> {
    let (instructions, registers) = (&code.instructions[..], &mut run.registers[..]);
    let (mut next, mut landed, mut steps_left, mut done) = (run.next, run.next, run.steps_left, 0u64);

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
                None => break failed(routine, code, &run.texts, next, Ok(&$values)),
            }
        };
    }
    macro_rules! answer {
        ($result:expr) => {
            match $result {
                Ok(answer) => answer,
                Err(why) => break failed(routine, code, &run.texts, next, Err(why)),
            }
        };
    }
    macro_rules! count_down {
        ($left:expr, $count:expr) => {
            match $left.checked_sub(at!($count) as u64) {
                Some(left) => $left = left,
                None => break Ending::Unfinished,
            }
        };
    }

    macro_rules! jump_if {
        ($holds:expr, $to:expr) => {
            if $holds {
                (done, next, landed) = (done + (next - landed) as u64, $to as usize, $to as usize);
                if CAN_STOP && done >= operations {
                    (run.next, run.steps_left) = (next, steps_left);
                    return None;
                }
            }
        };
    }

    let ending = loop {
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
                done += if draw == Draw::Dice { a as u64 } else { 0 };
                at!(to) = answer!(draw.take(a, b, dice));
            }
            Instruction::Weighted { to, count, list } => {
                done += at!(count) as u64;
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
                if let Err(old) = run.keyed.record(track, at!(key), adds, at!(value)) {
                    break failed(routine, code, &run.texts, next, Ok(&[old, at!(value)]));
                }
            }
            Instruction::Steps(count) => count_down!(steps_left, count),
            Instruction::LogSteps(count) => count_down!(run.log_steps_left, count),
            Instruction::Log { log, round, list, count } => {
                run.log.add(routine, &run.texts, log, at!(round), list!(list, count));
            }
            Instruction::Jump(to) => jump_if!(true, to),
            Instruction::JumpIfLess { a, b, to } => jump_if!(at!(a) < at!(b), to),
            Instruction::JumpIfAtMost { a, b, to } => jump_if!(at!(a) <= at!(b), to),
            Instruction::JumpIfEqual { a, b, to } => jump_if!(at!(a) == at!(b), to),
            Instruction::JumpIfNotEqual { a, b, to } => jump_if!(at!(a) != at!(b), to),
            Instruction::Return { list, count } => {
                run.results.clear();
                run.results.extend(list!(list, count));
                run.keyed.add_totals(&mut run.results[routine.result.size()..]);
                break Ending::Finished;
            }
            Instruction::Never => break Ending::Unfinished,
        }
    };
    run.steps_left = if ending == Ending::Finished { steps_left } else { 0 };
    Some(ending)
}

/// The instruction before `next` failed: on these values, or because the dice would not answer.
#[cold]
fn failed(routine: &Routine, code: &Code, texts: &[Arc<str>], next: usize, cause: Result<&[Word], String>) -> Ending {
    let site = code.sites[next - 1].expect("an op with no site was proved not to fail");
    let fault = cause.map_or_else(Fault::dice, |values| routine.fault(site, texts, values));
    Ending::Failed(Box::new((routine.sites[site as usize].span, fault)))
}
