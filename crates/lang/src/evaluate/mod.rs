//! Runs the checked tree as it stands, with no cleverness at all.
//!
//! The checker works out constants with it, the lab runs claims with it, and the engine's tests hold all three ways of
//! running a battle against it.

mod choices;
mod claims;
mod lists;

use std::sync::Arc;

use crate::draws::{DiceSource, Draw};
use crate::fault::Fault;
use crate::math::{Binary, Word};
use crate::tree::{Argument, Expr, Function, Kind, Log, Place, Step, TrackId};
use crate::{Optional, Span, Type, Value, Wishes, limits};
pub use choices::{Chooser, Offered};
pub use claims::{Compared, Condition, Referee, Turn, run_claim};

/// Far more than the steps of any real battle do on average.
const WORK_IN_A_STEP: u64 = 1_000;

/// Why a run ended without a value.
#[derive(Debug, PartialEq)]
pub enum Halt {
    Fault(Span, Fault),
    Unfinished,
    /// The referee ended the run, and knows why.
    Stopped,
}

enum Jump {
    Break,
    Continue,
    Return(Value),
    Halt(Halt),
}

type Flow<T = Value> = Result<T, Jump>;

fn fail<T>(span: Span, fault: Fault) -> Flow<T> {
    Err(Jump::Halt(Halt::Fault(span, fault)))
}

/// What a run reports, in order.
#[derive(Debug)]
pub enum Reported {
    Log(Arc<Log>, Vec<Value>),
    Track { track: TrackId, key: Option<Value>, adds: bool, value: Value },
}

pub struct Evaluator<'a> {
    pub steps_left: u64,
    /// Running out of this is as running out of steps.
    pub work_left: u64,
    pub reads_log: bool,
    pub listener: Option<&'a mut dyn FnMut(Reported)>,
    pub chooser: Option<Chooser<'a>>,
    dice: Option<&'a mut dyn DiceSource>,
    locals: Vec<Value>,
    claim: Option<claims::Running<'a>>,
    /// For each open [`Kind::Watch`]: its track, its key, and the amount so far.
    watches: Vec<(TrackId, Option<Value>, Value)>,
    /// How many calls are open.
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(steps: u64, dice: Option<&'a mut dyn DiceSource>) -> Self {
        Evaluator {
            steps_left: steps,
            work_left: steps.saturating_mul(WORK_IN_A_STEP).max(limits::WORK),
            reads_log: false,
            listener: None,
            chooser: None,
            dice,
            locals: Vec::new(),
            claim: None,
            watches: Vec::new(),
            depth: 0,
        }
    }

    /// Runs a function's body. That is not a step by itself.
    pub fn run(&mut self, function: &Function, arguments: Vec<Value>) -> Result<Value, Halt> {
        self.enter(&function.body, function.locals.len(), arguments).map(|(value, _)| value)
    }

    /// Gives the value of `body` and the last values of its variables.
    pub fn enter(&mut self, body: &Expr, locals: usize, mut given: Vec<Value>) -> Result<(Value, Vec<Value>), Halt> {
        self.work_left = self.work_left.saturating_sub(locals as u64);
        given.resize(locals, Value::Nothing);
        let caller = std::mem::replace(&mut self.locals, given);
        self.depth += 1;
        let result = self.value(body);
        self.depth -= 1;
        let locals = std::mem::replace(&mut self.locals, caller);
        match result {
            Ok(value) | Err(Jump::Return(value)) => Ok((value, locals)),
            Err(Jump::Halt(halt)) => Err(halt),
            Err(Jump::Break | Jump::Continue) => unreachable!("the checker keeps `break` inside loops"),
        }
    }

    fn report(&mut self, reported: Reported) {
        if let Some(listener) = &mut self.listener {
            listener(reported);
        }
    }

    fn step(&mut self) -> Flow<()> {
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Jump::Halt(Halt::Unfinished))?;
        Ok(())
    }

    fn spend(&mut self, work: usize) -> Flow<()> {
        let left = std::mem::take(&mut self.work_left).checked_sub(work as u64);
        self.work_left = left.ok_or(Jump::Halt(Halt::Unfinished))?;
        Ok(())
    }

    fn word(&mut self, expr: &Expr) -> Flow<Word> {
        match self.value(expr)? {
            value @ Value::Measured(_) => Ok(self.settled(value, &expr.ty, expr.span)?.word()),
            value => Ok(value.word()),
        }
    }

    fn holds(&mut self, expr: &Expr) -> Flow<bool> {
        Ok(self.word(expr)? != 0)
    }

    fn values(&mut self, exprs: &[Expr]) -> Flow<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    #[inline(always)]
    fn value(&mut self, expr: &Expr) -> Flow {
        crate::stack::to_descend(expr.depth, || self.by_kind(expr))
    }

    fn by_kind(&mut self, expr: &Expr) -> Flow {
        let span = expr.span;
        self.spend(1)?;
        Ok(match &expr.kind {
            Kind::Constant(value) => value.clone(),
            Kind::Open(_) => unreachable!("only the engine runs a template"),
            Kind::Local(local) => self.locals[*local].clone(),
            Kind::Field(record, field) => {
                let value = self.value(record)?;
                require_present(&value, *field, record.span)?;
                value.parts()[*field].clone()
            }
            Kind::Fail(fault) => return fail(span, Fault::clone(fault)),
            Kind::Watch { track, key, body } => {
                let key = key.as_ref().map(|key| self.value(key)).transpose()?;
                self.watches.push((*track, key, Value::from_word(0, &expr.ty)));
                self.value(body)?;
                self.watches.pop().map(|(.., amount)| amount).unwrap_or_default()
            }
            Kind::Index(list, index) => {
                let (list, position) = (self.value(list)?, self.word(index)?);
                list.parts()[in_range(position, list.parts().len(), index.span)?].clone()
            }
            Kind::RowNamed(rows, name) => {
                let name = self.value(name)?.to_string();
                match rows.positions.get(name.as_str()) {
                    Some(position) => Value::Int(*position as i64),
                    None => return fail(span, Fault::no_row(rows, &name)),
                }
            }
            Kind::Widen(value) => {
                let value = self.value(value)?;
                self.spend(work_to_widen(&value, &expr.ty))?;
                value.widened(&expr.ty)
            }
            Kind::Unary(op, a) => match self.value(a)? {
                a @ Value::Measured(_) => self.measured_unary(*op, &a, span)?,
                a => match op.apply(a.word()) {
                    Some(result) => Value::from_word(result, &expr.ty),
                    None => return fail(span, Fault::unary(*op, a.word())),
                },
            },
            Kind::Binary(op, a, b) => {
                let (left, right) = (self.value(a)?, self.value(b)?);
                self.calculate(*op, [(&left, a.span), (&right, b.span)], &expr.ty, span)?
            }
            Kind::Equal(a, b) => {
                let (left, right) = (self.value(a)?, self.value(b)?);
                self.spend(extent(&left, &a.ty))?;
                Value::Bool(self.are_equal(&left, &right, span)?)
            }
            Kind::Not(a) => Value::Bool(!self.holds(a)?),
            Kind::And(a, b) => Value::Bool(self.holds(a)? && self.holds(b)?),
            Kind::Or(a, b) => Value::Bool(self.holds(a)? || self.holds(b)?),
            Kind::Record { given, defaults } => self.record(&expr.ty, given, defaults)?,
            Kind::With(base, given) => {
                let mut record = self.value(base)?;
                self.spend(work_to_make(record.parts().len()))?;
                for (field, value) in given {
                    record.parts_mut()[*field] = self.value(value)?;
                }
                record
            }
            Kind::Within(bounds, value) => match self.value(value).and_then(|it| self.settled(it, &expr.ty, span))? {
                value if bounds.contains(&value) => value,
                value => return fail(span, Fault::out_of_bounds(bounds, &value)),
            },
            Kind::List(items) => {
                self.spend(work_to_make(items.len()))?;
                Value::list(self.values(items)?)
            }
            Kind::Repeat(item) => {
                self.spend(work_to_make(capacity(&expr.ty)))?;
                Value::list(vec![self.value(item)?; capacity(&expr.ty)])
            }
            Kind::Read(method, parts) => self.read_list(*method, parts, expr)?,
            Kind::Measure(measure, parts) => self.measure(*measure, parts, expr, Wishes::default())?,
            Kind::PlayedBy { players, goal, measure } => self.played_by([players, goal], measure)?,
            Kind::Choose(name, offers) => self.choose(name, offers, expr)?,
            Kind::Shuffle { dealt, .. } => self.by_kind(dealt)?,
            Kind::Change(method, place, arguments) => self.change_list(*method, place, arguments, span)?,
            Kind::Draw(draw, a, b) => {
                let (a, b) = (self.word(a)?, self.word(b)?);
                Value::from_word(self.draw(*draw, a, b, span)?, &expr.ty)
            }
            Kind::Pick(list, weights) => self.pick(list, weights.as_deref(), span)?,
            Kind::Call(function, arguments) => self.call(function, arguments, span)?,
            Kind::Block(statements) => {
                statements.iter().try_fold(Value::Nothing, |_, statement| self.value(statement))?
            }
            Kind::If(branches, otherwise) => {
                for (condition, branch) in branches {
                    if self.holds(condition)? {
                        return self.value(branch);
                    }
                }
                self.value(otherwise)?
            }
            _ => self.statement(expr).map(|()| Value::Nothing)?,
        })
    }

    fn statement(&mut self, expr: &Expr) -> Flow<()> {
        match &expr.kind {
            Kind::Let(local, value) => self.locals[*local] = self.value(value)?,
            Kind::Assign(place, op, value) => {
                let indices = self.indices(place)?;
                let value = match op {
                    Some(op) => {
                        let (old, new) = (self.reach(place, &indices)?.clone(), self.value(value)?);
                        self.calculate(*op, [(&old, place.span), (&new, value.span)], &place.ty, expr.span)?
                    }
                    None => self.value(value)?,
                };
                *self.reach(place, &indices)? = value;
            }
            Kind::While(condition, body) => while self.holds(condition)? && self.turn(body, true)? {},
            Kind::ForRange { counter, low, high, inclusive, body } => {
                let (low, high) = (self.word(low)?, self.word(high)?);
                let numbers = (low..=high).take_while(|number| *inclusive || *number < high);
                self.each(*counter, numbers.map(Value::Int), body, true)?;
            }
            Kind::ForList { item, list, body, takes_steps } => {
                let list = self.value(list)?;
                self.each(*item, list.parts().iter().cloned(), body, *takes_steps)?;
            }
            Kind::Break => return Err(Jump::Break),
            Kind::Continue => return Err(Jump::Continue),
            Kind::Return(value) => return Err(Jump::Return(self.value(value)?)),
            Kind::Log(log, values) if self.reads_log => {
                // Reading the log must not change the battle, so its calls are not steps.
                let steps_left = std::mem::replace(&mut self.steps_left, limits::CONSTANT_STEPS);
                let work_left = std::mem::replace(&mut self.work_left, limits::WORK);
                let values = self.values(values)?;
                (self.steps_left, self.work_left) = (steps_left, work_left);
                self.report(Reported::Log(log.clone(), values));
            }
            Kind::Log(..) => {}
            Kind::Track { track, key, adds, value } => {
                let (key, value) = (key.as_ref().map(|key| self.value(key)).transpose()?, self.value(value)?);
                for (.., amount) in
                    self.watches.iter_mut().filter(|(own, of, _)| own == track && (of.is_none() || *of == key))
                {
                    let ty = if let Value::Float(_) = amount { Type::Float } else { Type::Int };
                    let (old, new) = (if *adds { amount.word() } else { 0 }, value.clone().widened(&ty).word());
                    *amount = binary(Binary::Add.on(&ty), old, new, &ty, expr.span)?;
                }
                self.report(Reported::Track { track: *track, key, adds: *adds, value });
            }
            Kind::Expect(condition) => self.expect(condition)?,
            _ => unreachable!("every other kind gives a value"),
        }
        Ok(())
    }

    /// Runs a loop's body once, and says whether the loop goes on.
    fn turn(&mut self, body: &Expr, is_step: bool) -> Flow<bool> {
        if is_step {
            self.step()?;
        }
        match self.value(body) {
            Ok(_) | Err(Jump::Continue) => Ok(true),
            Err(Jump::Break) => Ok(false),
            Err(jump) => Err(jump),
        }
    }

    fn each(&mut self, local: usize, items: impl Iterator<Item = Value>, body: &Expr, takes_steps: bool) -> Flow<()> {
        for item in items {
            self.begin_turn(local, &item);
            self.locals[local] = item;
            let goes_on = self.turn(body, takes_steps);
            if !matches!(goes_on, Err(Jump::Halt(_))) {
                self.end_turn();
            }
            if !goes_on? {
                break;
            }
        }
        Ok(())
    }

    fn indices(&mut self, place: &Place) -> Flow<Vec<Word>> {
        place.indices().map(|index| self.word(index)).collect()
    }

    fn reach(&mut self, place: &Place, indices: &[Word]) -> Flow<&mut Value> {
        let mut value = &mut self.locals[place.local];
        let mut indices = indices.iter();
        for step in &place.path {
            let position = match step {
                Step::Field(field) => require_present(value, *field, place.span).map(|()| *field)?,
                Step::Index(index) => in_range(indices.next().copied().unwrap_or(0), value.parts().len(), index.span)?,
            };
            if value.is_shared() {
                self.work_left = self.work_left.saturating_sub(work_to_make(value.parts().len()) as u64);
            }
            value = &mut value.parts_mut()[position];
        }
        Ok(value)
    }

    fn record(&mut self, ty: &Type, given: &[(usize, Expr)], defaults: &[(usize, Arc<Function>)]) -> Flow {
        let Type::Record(record) = ty else { unreachable!("only a record has fields") };
        self.spend(work_to_make(record.fields.len()))?;
        let mut fields = vec![Value::Nothing; record.fields.len()];
        for (field, value) in given {
            fields[*field] = self.value(value)?;
        }
        for (field, default) in defaults {
            fields[*field] = self.run(default, fields[..*field].to_vec()).map_err(Jump::Halt)?;
        }
        Ok(Value::Record(record.clone(), Arc::new(fields)))
    }

    fn call(&mut self, function: &Function, arguments: &[Argument], span: Span) -> Flow {
        let mut values = vec![Value::Nothing; arguments.len()];
        let mut shared: Vec<(usize, &Place, Vec<Word>)> = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            match argument {
                Argument::Copy(value) => values[position] = self.value(value)?,
                Argument::Shared(place) => shared.push((position, place, self.indices(place)?)),
            }
        }
        for (count, (position, place, indices)) in shared.iter().enumerate() {
            values[*position] = self.reach(place, indices)?.clone();
            for (_, other, others) in &shared[..count] {
                if place.overlaps_by_indices(other).is_some_and(|depth| indices[..depth] == others[..depth]) {
                    return fail(span, Fault::overlap());
                }
            }
        }
        self.step()?;
        let (result, mut locals) = self.enter(&function.body, function.locals.len(), values).map_err(Jump::Halt)?;
        for (position, place, indices) in &shared {
            *self.reach(place, indices)? = std::mem::take(&mut locals[*position]);
        }
        Ok(result)
    }

    fn ask<T>(&mut self, span: Span, ask: impl FnOnce(&mut (dyn DiceSource + 'a)) -> Result<T, String>) -> Flow<T> {
        let answer = self.dice.as_deref_mut().map_or(Err("there are no dice here".into()), ask);
        answer.or_else(|why| fail(span, Fault::dice(why)))
    }

    fn draw(&mut self, draw: Draw, a: Word, b: Word, span: Span) -> Flow<Word> {
        if !draw.is_valid(a, b) {
            return fail(span, Fault::draw(draw, a, b));
        }
        self.spend(if draw == Draw::Dice { a as usize } else { 0 })?;
        self.ask(span, |dice| draw.take(a, b, dice))
    }
}

/// For a record or a list of so many parts.
fn work_to_make(parts: usize) -> usize {
    limits::WORK_TO_KEEP * (parts + 4)
}

fn work_to_widen(value: &Value, ty: &Type) -> usize {
    match ty.as_list().filter(|list| Value::widens_as_an_item(&list.item)) {
        Some(list) => value
            .parts()
            .iter()
            .fold(work_to_make(0), |work, item| work + limits::WORK_TO_KEEP + work_to_widen(item, &list.item)),
        None if ty.is_dice() => work_to_make(3),
        None => 0,
    }
}

/// At most how many numbers there are to look at in it.
fn extent(value: &Value, ty: &Type) -> usize {
    /// Up to this size a value is taken to be full, which is quicker than looking.
    const SMALL: usize = 32;
    match ty {
        _ if ty.size() <= SMALL => ty.size(),
        Type::List(list) if list.item.size() <= SMALL => value.parts().len() * list.item.size(),
        Type::List(list) => value.parts().iter().map(|item| 1 + extent(item, &list.item)).sum(),
        Type::Record(record) => {
            value.parts().iter().zip(&record.fields).map(|(part, field)| 1 + extent(part, &field.ty)).sum()
        }
        _ => 1,
    }
}

fn capacity(ty: &Type) -> usize {
    ty.as_list().map_or(0, |list| list.capacity)
}

fn require_present(record: &Value, field: usize, span: Span) -> Flow<()> {
    if field == Optional::VALUE && record.present().is_none() { fail(span, Fault::none()) } else { Ok(()) }
}

fn in_range(index: Word, length: usize, span: Span) -> Flow<usize> {
    match usize::try_from(index) {
        Ok(position) if position < length => Ok(position),
        _ => fail(span, Fault::index(index, length as Word)),
    }
}

fn binary(op: Binary, a: Word, b: Word, ty: &Type, span: Span) -> Flow {
    op.apply(a, b).map_or_else(|| fail(span, Fault::binary(op, a, b)), |result| Ok(Value::from_word(result, ty)))
}
