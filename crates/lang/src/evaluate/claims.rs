//! What a claim adds to the plain rules: measures, `expect`, and numbers that are known only to within an interval.
//!
//! The evaluator never looks inside such a number. It hands every sum and comparison that meets one to a [`Referee`].

use std::sync::Arc;

use super::{Evaluator, Flow, Halt, Jump, binary, extent, fail};
use crate::fault::Fault;
use crate::math::{Binary, Comparison, Unary, Word};
use crate::tree::{Argument, Effects, Expr, Function, Kind, ListRead, LocalId, Measure};
use crate::{Ask, Player, Span, Trial, Type, Value, Wishes, limits};

/// A measured number takes this much more time and memory than a plain one.
const MEASURED_WORK: usize = 64;

/// An open loop's variable, and its value in this turn.
pub type Turn = (LocalId, Value);

/// Runs an `expect`'s condition, as often as it is asked to. All the runs but each first share one budget of steps.
pub type Condition<'c> = &'c mut dyn FnMut(&mut dyn Referee) -> Result<bool, Halt>;

pub struct Compared<'c> {
    pub comparison: Comparison,
    /// Two numbers, each with its place in the source.
    pub sides: [(&'c Value, Span); 2],
    pub turns: &'c [Turn],
}

pub trait Referee {
    /// A number, or for odds a list of the win, the loss, the draw, the stalemate and the score.
    fn measure(&mut self, trial: Trial, ask: Ask) -> Result<Value, Halt>;
    fn unary(&mut self, op: Unary, a: &Value, span: Span) -> Result<Value, Halt>;
    fn binary(&mut self, op: Binary, a: &Value, b: &Value, span: Span) -> Result<Value, Halt>;
    /// Is also shown the comparisons of plain numbers that the claim itself makes, so that it can explain them.
    fn compare(&mut self, compared: Compared) -> Result<bool, Halt>;
    /// One plain value for a measured number, where nothing else will do, as for an index.
    fn settle(&mut self, number: &Value, span: Span) -> Result<f64, Halt>;
    fn expect(&mut self, span: Span, turns: &[Turn], condition: Condition) -> Result<(), Halt>;
}

pub(super) struct Running<'a> {
    function: &'a Function,
    referee: &'a mut dyn Referee,
    turns: Vec<Turn>,
    /// Steps and work.
    spare: (u64, u64),
}

/// Runs a claim or a metric within so many steps. Also gives the loops that were open if it halted.
pub fn run_claim(function: &Function, referee: &mut dyn Referee, steps: u64) -> (Result<Value, Halt>, Vec<Turn>) {
    let claim = Some(Running { function, referee, turns: Vec::new(), spare: (steps, limits::WORK) });
    let mut evaluator = Evaluator { claim, work_left: limits::WORK, ..Evaluator::new(steps, None) };
    (evaluator.run(function, Vec::new()), std::mem::take(&mut evaluator.running().turns))
}

impl<'a> Evaluator<'a> {
    fn running(&mut self) -> &mut Running<'a> {
        self.claim.as_mut().expect("the checker keeps measures inside claims")
    }

    /// Whether the claim itself is running, and not a function that it called.
    fn is_in_claim(&self) -> bool {
        self.claim.is_some() && self.depth == 1
    }

    pub(super) fn begin_turn(&mut self, local: LocalId, item: &Value) {
        if self.is_in_claim() {
            self.running().turns.push((local, item.clone()));
        }
    }

    pub(super) fn end_turn(&mut self) {
        if self.is_in_claim() {
            self.running().turns.pop();
        }
    }

    pub(super) fn expect(&mut self, condition: &Expr) -> Flow<()> {
        let Evaluator {
            claim: Some(Running { function, referee, turns, spare }), locals, steps_left, work_left, ..
        } = self
        else {
            unreachable!("the checker keeps `expect` inside claims")
        };
        let mut is_first = true;
        let mut run = |referee: &mut dyn Referee| {
            let (steps, work) = if std::mem::take(&mut is_first) {
                (&mut *steps_left, &mut *work_left)
            } else {
                (&mut spare.0, &mut spare.1)
            };
            let claim = Some(Running { function, referee, turns: turns.clone(), spare: (0, 0) });
            let mut again = Evaluator { claim, work_left: *work, ..Evaluator::new(*steps, None) };
            let result = again.enter(condition, locals.len(), locals.clone());
            (*steps, *work) = (again.steps_left, again.work_left);
            Ok(result?.0.word() != 0)
        };
        referee.expect(condition.span, turns, &mut run).map_err(Jump::Halt)
    }

    pub(super) fn played_by(&mut self, [players, goal]: [&Option<Box<Expr>>; 2], expr: &Expr) -> Flow {
        let Kind::Measure(measure, parts) = &expr.kind else { unreachable!("only a measure has players") };
        let mut wishes = Wishes::default();
        if let Some(players) = players {
            let named = Player::of_computers(&self.value(players)?.to_string());
            wishes.players = Some(named.or_else(|fault| fail(players.span, fault))?);
        }
        wishes.goal = goal.as_ref().map(|goal| self.value(goal)).transpose()?.map(|goal| goal.to_string());
        self.measure(*measure, parts, expr, wishes)
    }

    pub(super) fn measure(&mut self, measure: Measure, parts: &[Expr], expr: &Expr, wishes: Wishes) -> Flow {
        let subject = self.with_fixed_arguments(&parts[0])?;
        let function = self.running().function;
        let mut given = Vec::new();
        for local in Trial::free_locals(&subject) {
            given.push((local, self.settled(self.locals[local].clone(), &function.locals[local].ty, expr.span)?));
        }
        let trial = Trial::inside(function, subject, given, wishes);
        let detail = parts.get(1).map(|part| self.value(part).and_then(|it| self.settled(it, &part.ty, part.span)));
        let ask = match (measure, detail.transpose()?) {
            (Measure::Odds, _) => Ask::Odds,
            (Measure::Probability, _) => Ask::Probability,
            (Measure::ProbabilityAfter, _) => Ask::ProbabilityAfter,
            (Measure::Mean, _) => Ask::Mean,
            (Measure::TrackMean(track), key) => Ask::Track(track, key),
            (Measure::Percentile, share) => match share.and_then(|share| share.number()).unwrap_or_default() {
                share @ 0.0..=1.0 => Ask::Percentile(share),
                share => return fail(parts[1].span, Fault::percentile(share)),
            },
        };
        Ok(match (self.running().referee.measure(trial, ask).map_err(Jump::Halt)?, &expr.ty) {
            (Value::List(fields), Type::Record(record)) => Value::Record(record.clone(), fields),
            (number, _) => number,
        })
    }

    /// Works out the arguments of a call that do not draw, so that the same battle is the same trial in every claim.
    fn with_fixed_arguments(&mut self, subject: &Expr) -> Flow<Expr> {
        let Kind::Call(function, arguments) = &subject.kind else { return Ok(subject.clone()) };
        let mut changes = false;
        subject.kind.each_part(&mut |part| changes |= part.effects.has(Effects::CHANGES));
        let mut fixed = Vec::new();
        for argument in arguments {
            let (value, ty, span) = match argument {
                Argument::Copy(value) if !changes && !value.effects.has(Effects::ACTS) => {
                    (self.value(value)?, &value.ty, value.span)
                }
                Argument::Shared(place) if !changes && place.indices().all(|it| !it.effects.has(Effects::ACTS)) => {
                    let indices = self.indices(place)?;
                    (self.reach(place, &indices)?.clone(), &place.ty, place.span)
                }
                _ => {
                    fixed.push(argument.clone());
                    continue;
                }
            };
            fixed.push(Argument::Copy(Expr::constant(self.settled(value, ty, span)?, ty.clone(), span)));
        }
        Ok(Expr::new(Kind::Call(function.clone(), fixed), subject.ty.clone(), subject.span))
    }

    /// The value with every measured number in it made plain.
    pub(super) fn settled(&mut self, value: Value, ty: &Type, span: Span) -> Flow {
        self.spend(if self.claim.is_some() { extent(&value, ty) } else { 0 })?;
        if self.claim.is_none() || !value.is_measured() {
            return Ok(value);
        }
        let parts = value.parts().iter().cloned();
        Ok(match ty {
            Type::Record(record) => {
                let fields = parts.zip(&record.fields).map(|(part, field)| self.settled(part, &field.ty, span));
                Value::Record(record.clone(), Arc::new(fields.collect::<Flow<_>>()?))
            }
            Type::List(list) => {
                Value::list(parts.map(|part| self.settled(part, &list.item, span)).collect::<Flow<_>>()?)
            }
            _ => match self.running().referee.settle(&value, span).map_err(Jump::Halt)? {
                number if *ty == Type::Float => Value::Float(number),
                number => Value::Int(number.round() as i64),
            },
        })
    }

    pub(super) fn measured_unary(&mut self, op: Unary, a: &Value, span: Span) -> Flow {
        self.spend(MEASURED_WORK)?;
        self.running().referee.unary(op, a, span).map_err(Jump::Halt)
    }

    /// Any operation on two numbers or two values of an enum.
    pub(super) fn calculate(&mut self, op: Binary, sides: [(&Value, Span); 2], ty: &Type, span: Span) -> Flow {
        let [(a, _), (b, _)] = sides;
        let is_measured = matches!(a, Value::Measured(_)) || matches!(b, Value::Measured(_));
        match op {
            Binary::Compare(comparison) | Binary::FloatCompare(comparison)
                if is_measured || (self.is_in_claim() && a.number().is_some()) =>
            {
                self.compare(comparison, sides).map(Value::Bool)
            }
            _ if is_measured => {
                self.spend(MEASURED_WORK)?;
                self.running().referee.binary(op, a, b, span).map_err(Jump::Halt)
            }
            _ => binary(op, a.word(), b.word(), ty, span),
        }
    }

    fn compare(&mut self, comparison: Comparison, sides: [(&Value, Span); 2]) -> Flow<bool> {
        let is_measured = sides.iter().any(|(side, _)| matches!(side, Value::Measured(_)));
        self.spend(if is_measured { 2 * MEASURED_WORK } else { 8 })?;
        let Running { referee, turns, .. } = self.running();
        referee.compare(Compared { comparison, sides, turns }).map_err(Jump::Halt)
    }

    pub(super) fn are_equal(&mut self, a: &Value, b: &Value, span: Span) -> Flow<bool> {
        if self.claim.is_none() || !(a.is_measured() || b.is_measured()) {
            return Ok(a.equals(b));
        }
        if matches!(a, Value::Measured(_)) || matches!(b, Value::Measured(_)) {
            return self.compare(Comparison::Equal, [(a, span), (b, span)]);
        }
        let mut is_same = a.parts().len() == b.parts().len();
        for (a, b) in a.parts().iter().zip(b.parts()) {
            is_same = is_same && self.are_equal(a, b, span)?;
        }
        Ok(is_same)
    }

    fn is_less(&mut self, a: &Value, b: &Value, span: Span) -> Flow<bool> {
        if matches!(a, Value::Measured(_)) || matches!(b, Value::Measured(_)) {
            return self.compare(Comparison::Less, [(a, span), (b, span)]);
        }
        for (a, b) in a.parts().iter().zip(b.parts()) {
            if !self.are_equal(a, b, span)? {
                return self.is_less(a, b, span);
            }
        }
        Ok(if a.is_measured() || b.is_measured() {
            a.parts().len() < b.parts().len()
        } else {
            !a.equals(b) && a.compare(b).is_lt()
        })
    }

    /// A list's method, if it has to look at measured numbers.
    pub(super) fn read_measured_list(&mut self, method: ListRead, parts: &[Value], expr: &Expr) -> Flow<Option<Value>> {
        let looks = !matches!(method, ListRead::Len | ListRead::Reversed | ListRead::Indices);
        if self.claim.is_none() || !looks || !parts.iter().any(Value::is_measured) {
            return Ok(None);
        }
        let (items, span) = (parts[0].parts(), expr.span);
        Ok(Some(match method {
            ListRead::Sum | ListRead::Min | ListRead::Max => {
                let op = match method {
                    ListRead::Sum => Binary::Add,
                    ListRead::Min => Binary::Min,
                    _ => Binary::Max,
                };
                items[1..].iter().try_fold(items[0].clone(), |so_far, item| {
                    self.calculate(op.on(&expr.ty), [(&so_far, span), (item, span)], &expr.ty, span)
                })?
            }
            ListRead::Count | ListRead::IndexOf => {
                let same = items.iter().map(|item| self.are_equal(item, &parts[1], span)).collect::<Flow<Vec<_>>>()?;
                match (method, same.iter().position(|is_same| *is_same)) {
                    (ListRead::Count, _) => Value::Int(same.iter().filter(|is_same| **is_same).count() as i64),
                    (_, Some(index)) => Value::from_word(index as Word, &expr.ty),
                    (_, None) => return fail(span, Fault::absent(None)),
                }
            }
            _ => {
                let order = self.order(items, span)?.into_iter();
                let item =
                    |at: usize| if method == ListRead::Order { Value::Int(at as i64) } else { items[at].clone() };
                Value::list(order.map(item).collect())
            }
        }))
    }

    /// An insertion sort, since the standard one may panic if doubtful comparisons contradict each other.
    fn order(&mut self, items: &[Value], span: Span) -> Flow<Vec<usize>> {
        let mut order: Vec<usize> = Vec::new();
        for (position, item) in items.iter().enumerate() {
            let (mut low, mut high) = (0, order.len());
            while low < high {
                let middle = low.midpoint(high);
                (low, high) =
                    if self.is_less(item, &items[order[middle]], span)? { (low, middle) } else { (middle + 1, high) };
            }
            order.insert(low, position);
        }
        Ok(order)
    }
}
