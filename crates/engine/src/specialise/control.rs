//! Lowers statements, conditions and loops.

use tiltyard_lang::Type;
use tiltyard_lang::math::{Binary, Comparison, Word};
use tiltyard_lang::order::as_search;
use tiltyard_lang::tree::{Expr, Kind, ListRead, LocalId};

use super::builder::Join;
use super::calls::LoopExits;
use super::layout::list_of;
use super::lists::SHORT;
use super::places::View;
use super::{Lowering, Purpose};
use crate::routine::{Exit, Slot, Test};

/// A loop is unrolled if it goes round at most this often, so that its indices are constants...
const UNROLLED_TURNS: i128 = 8;
/// ...and if all the copies of its body together are no bulkier than this.
const UNROLLED_BULK: usize = 1500;
/// A battle that is simulated repays more: a small loop over a table's rows folds into their constants, and small rules
/// that can be played abreast are written out whole. That stops once the code is this large.
const QUICK_CODE: usize = 30_000;
const QUICK_TURNS: i128 = 12;
const SMALL_LOOP: usize = 500;
const SMALL_RULES: usize = 6000;

/// The whole numbers that a loop counts through.
#[derive(Clone, Copy)]
pub struct Count {
    pub low: Slot,
    pub high: Slot,
    pub inclusive: bool,
}

impl Count {
    pub fn below(high: Slot) -> Count {
        Count { low: Slot::ZERO, high, inclusive: false }
    }

    fn includes(self, number: Slot) -> Test {
        Test::new(number, if self.inclusive { Comparison::AtMost } else { Comparison::Less }, self.high)
    }
}

fn is_in_whole_numbers(expr: &Expr) -> bool {
    let mut is = true;
    expr.each_node(&mut |node| {
        is = is
            && match &node.kind {
                Kind::Call(function, _) => is_in_whole_numbers(&function.body),
                Kind::Track { key, .. } => key.is_none(),
                kind => node.ty != Type::Float || matches!(kind, Kind::Constant(_)),
            }
    });
    is
}

impl<'q> Lowering<'q> {
    pub(super) fn statement(&mut self, expr: &'q Expr) {
        match &expr.kind {
            Kind::Let(local, value) => {
                let value = if self.frame.function.locals[*local].changeable {
                    self.value(value)
                } else {
                    self.settled_value(value)
                };
                self.bind(*local, value.clone());
                self.start_pool(*local, &value);
                self.start_team(*local, &value);
                self.sort_if_bag(*local, &[], &self.frame.locals[*local].clone());
            }
            Kind::Assign(place, op, value) => self.assign(place, *op, value, expr.span),
            Kind::While(condition, body) => {
                let head = self.code.loop_head();
                let (yes, mut done) = self.condition(condition);
                self.code.meet(yes);
                self.step();
                let outer = self.open_loop.replace(expr.span);
                self.turn(body, &mut done);
                self.open_loop = outer;
                self.code.end(Exit::Jump(head));
                self.code.meet(done);
            }
            Kind::ForRange { counter, low, high, inclusive, body } => {
                let (low, high) = self.pair(low, high);
                self.count(Count { low, high, inclusive: *inclusive }, body.bulk, &mut |lowering, number, done| {
                    lowering.bind(*counter, vec![number]);
                    lowering.step();
                    lowering.turn(body, done);
                });
            }
            Kind::ForList { item, list, body, takes_steps } => {
                self.fuse(*item, list, body).unwrap_or_else(|| self.for_list(*item, list, body, *takes_steps))
            }
            Kind::Break | Kind::Continue => {
                if let Some(exits) = self.frame.loops.last_mut() {
                    let join = if matches!(expr.kind, Kind::Break) { &mut exits.breaks } else { &mut exits.continues };
                    self.code.arrive(join, Vec::new());
                }
            }
            Kind::Return(value) => self.give_back(value),
            Kind::Log(log, values) => self.log(log, values),
            Kind::Track { track, key, adds, value } => self.track(*track, key.as_deref(), *adds, value, expr.span),
            _ => unreachable!("a claim's own statements are never specialised"),
        }
    }

    /// The value of one of a block's statements.
    pub(super) fn line(&mut self, statement: &'q Expr) -> Vec<Slot> {
        let is_fill = self.pools.empty.take().and_then(|pool| self.fill(&pool, statement)).is_some();
        let mut value = if is_fill { Vec::new() } else { self.value(statement) };
        self.pools.empty.take_if(|_| !matches!(statement.kind, Kind::Let(..)));
        self.sort_teams(statement, &mut value);
        value
    }

    /// Gives the paths on which a condition holds, and those on which it does not.
    pub(super) fn condition(&mut self, expr: &'q Expr) -> (Join, Join) {
        let (mut yes, mut no) = (Join::default(), Join::default());
        let test = match &expr.kind {
            _ if !self.code.is_reachable() => return (yes, no),
            Kind::Not(inner) => {
                (no, yes) = self.condition(inner);
                return (yes, no);
            }
            Kind::And(a, b) => {
                let (so_far, failed) = self.condition(a);
                self.code.meet(so_far);
                (yes, no) = self.condition(b);
                self.code.forward(failed, &mut no);
                return (yes, no);
            }
            Kind::Or(a, b) => {
                let (passed, not_yet) = self.condition(a);
                self.code.meet(not_yet);
                (yes, no) = self.condition(b);
                self.code.forward(passed, &mut yes);
                return (yes, no);
            }
            Kind::Call(function, arguments) => return self.call_condition(function, arguments, expr.span),
            Kind::Block(statements) if expr.ty == Type::Bool => {
                let Some((last, first)) = statements.split_last() else { return (yes, no) };
                let visible = self.pauses.shown.len();
                first.iter().for_each(|statement| drop(self.line(statement)));
                let sides = self.condition(last);
                self.pauses.shown.truncate(visible);
                return sides;
            }
            Kind::Binary(Binary::Compare(comparison), a, b) => {
                let (a, b) = self.pair(a, b);
                Test::new(a, *comparison, b)
            }
            _ => Test::is_true(self.word(expr)),
        };
        self.code.branch(test, &mut yes, &mut no);
        (yes, no)
    }

    pub(super) fn branches(&mut self, branches: &'q [(Expr, Expr)], otherwise: &'q Expr, size: usize) -> Vec<Slot> {
        let mut join = Join::default();
        let mut take = |lowering: &mut Self, branch: &'q Expr| {
            let mut value = lowering.value(branch);
            value.resize(size, Slot::ZERO);
            lowering.code.arrive(&mut join, value);
        };
        for (condition, branch) in branches {
            let (yes, no) = self.condition(condition);
            self.code.meet(yes);
            take(self, branch);
            self.code.meet(no);
        }
        take(self, otherwise);
        self.code.meet(join)
    }

    /// The value of so many slots that one of two pieces of code gives.
    pub(super) fn either(
        &mut self,
        test: Test,
        size: usize,
        yes: impl FnOnce(&mut Self) -> Vec<Slot>,
        no: impl FnOnce(&mut Self) -> Vec<Slot>,
    ) -> Vec<Slot> {
        let (mut holds, mut fails, mut join) = Default::default();
        self.code.branch(test, &mut holds, &mut fails);
        self.code.meet(holds);
        let value = if self.code.is_reachable() { yes(self) } else { Vec::new() };
        self.code.arrive(&mut join, value);
        self.code.meet(fails);
        let value = if self.code.is_reachable() { no(self) } else { Vec::new() };
        self.code.arrive(&mut join, value);
        let mut value = if self.code.has_room() { self.code.meet(join) } else { Vec::new() };
        value.resize(size, Slot::ZERO);
        value
    }

    /// One time round a loop that `break` and `continue` can leave.
    fn turn(&mut self, body: &'q Expr, done: &mut Join) {
        self.frame.loops.push(LoopExits::default());
        self.value(body);
        if let Some(LoopExits { breaks, continues }) = self.frame.loops.pop() {
            self.code.forward(breaks, done);
            self.code.rejoin(continues);
        }
    }

    fn for_list(&mut self, item: LocalId, items: &'q Expr, body: &'q Expr, takes_steps: bool) {
        let (items, wants_indices) = match &items.kind {
            Kind::Read(ListRead::Indices, of) => (&of[0], true),
            _ => (items, false),
        };
        // The loop goes over a copy, which needs making only if the body could change the original.
        let mut is_at_risk = false;
        body.each_change(&mut |place| {
            is_at_risk |= !wants_indices && items.root().is_none_or(|root| root == place.local)
        });
        let is_constant = matches!(items.kind, Kind::Constant(_) | Kind::Open(_));
        let view = if is_at_risk && !is_constant { View::of(self.settled_value(items)) } else { self.view(items) };
        let list = list_of(&items.ty);
        let length = self.length(&view, list);
        // Stopping `any` or `all` early saves less on a short list than the wrong guesses cost.
        let is_quick = self.purpose == Purpose::Run && !takes_steps && list.capacity <= SHORT;
        let search = as_search(body).filter(|_| is_quick);
        self.count(Count::below(length), body.bulk, &mut |lowering, index, done| {
            let value = if wants_indices { vec![index] } else { lowering.item_value(&view, list, index) };
            lowering.bind(item, value);
            if let Some((test, found, value)) = search {
                let (passes, value, found) = (lowering.word(test), lowering.word(value), lowering.reach(found, &[]));
                let old = lowering.read(&found, 1)[0];
                let new = lowering.code.select(Test::is_true(passes), value, old);
                return lowering.write(&found, vec![new]);
            }
            if takes_steps {
                lowering.step();
            }
            lowering.turn(body, done);
        });
    }

    fn unrolls(&self, turns: i128, bulk: usize) -> bool {
        if turns > QUICK_TURNS {
            return false;
        }
        let in_all = |bulk: usize| (turns as usize * self.copies).saturating_mul(bulk);
        let whole = &self.query.function.body;
        let is_small = (turns as usize).saturating_mul(bulk) <= SMALL_LOOP;
        turns <= UNROLLED_TURNS && in_all(bulk) <= UNROLLED_BULK
            || self.purpose == Purpose::Run
                && self.code.spent() < QUICK_CODE
                && (is_small || in_all(whole.bulk) <= SMALL_RULES && is_in_whole_numbers(whole))
    }

    /// Runs `body` for each number. It is also given the way out of the loop.
    pub(super) fn count(&mut self, mut count: Count, bulk: usize, body: &mut dyn FnMut(&mut Self, Slot, &mut Join)) {
        count.high = self.code.settled(count.high);
        let (mut done, visible) = (Join::default(), self.pauses.shown.len());
        let ends = count.low.constant().zip(self.code.most(count.high));
        let turns = ends.map(|(low, most)| (i128::from(most) - i128::from(low) + i128::from(count.inclusive)).max(0));
        if let Some(((low, _), turns)) = ends.zip(turns.filter(|turns| self.unrolls(*turns, bulk))) {
            let copies = self.copies;
            self.copies *= turns.max(1) as usize;
            for number in (0..turns as Word).map(|turn| Slot::Constant(low + turn)) {
                self.code.guard(count.includes(number), &mut done);
                body(self, number, &mut done);
                self.pauses.shown.truncate(visible);
            }
            self.copies = copies;
        } else {
            // The test comes before the counter moves, so that a loop up to the largest int does not overflow.
            let counter = self.code.compute(|to| crate::routine::Op::Move { to, from: count.low });
            self.code.guard(count.includes(counter), &mut done);
            let last = self.code.safely(Binary::Subtract, count.high, Slot::Constant(Word::from(!count.inclusive)));
            let head = self.code.loop_head();
            body(self, counter, &mut done);
            self.pauses.shown.truncate(visible);
            self.code.guard(Test::new(counter, Comparison::Less, last), &mut done);
            let next = self.code.safely(Binary::Add, counter, Slot::ONE);
            self.code.assign(counter, next);
            self.code.end(Exit::Jump(head));
        }
        self.code.rejoin(done);
    }
}
