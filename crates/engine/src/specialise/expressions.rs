//! Lowers expressions that give values.

use std::sync::Arc;

use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison, Word};
use tiltyard_lang::tree::{Bounds, Effects, Expr, Kind, RowNames};
use tiltyard_lang::{Span, Type};

use super::Lowering;
use super::builder::Join;
use super::layout::{field_of, list_of, word_types};
use crate::routine::{Cause, Op, Slot, Test};

impl<'q> Lowering<'q> {
    /// An expression's slots. Some may be a variable's own, and good only until something is assigned.
    pub(super) fn value(&mut self, expr: &'q Expr) -> Vec<Slot> {
        self.code.spend(1 + expr.ty.size() / 16);
        let mut value = if self.code.is_reachable() { self.by_kind(expr) } else { Vec::new() };
        value.resize(expr.ty.size(), Slot::ZERO);
        value
    }

    pub(super) fn word(&mut self, expr: &'q Expr) -> Slot {
        self.value(expr)[0]
    }

    pub(super) fn settled_value(&mut self, expr: &'q Expr) -> Vec<Slot> {
        let mut value = self.value(expr);
        self.settle_with_pool(&mut value, &expr.ty);
        value
    }

    /// The values of several expressions, each as it was when its turn came.
    pub(super) fn values(&mut self, exprs: impl IntoIterator<Item = &'q Expr>) -> Vec<Vec<Slot>> {
        let exprs: Vec<&Expr> = exprs.into_iter().collect();
        let last_change = exprs.iter().rposition(|expr| expr.effects.has(Effects::CHANGES)).unwrap_or(0);
        let values = exprs.into_iter().enumerate();
        values
            .map(|(count, expr)| if count < last_change { self.settled_value(expr) } else { self.value(expr) })
            .collect()
    }

    pub(super) fn pair(&mut self, a: &'q Expr, b: &'q Expr) -> (Slot, Slot) {
        let values = self.values([a, b]);
        (values[0][0], values[1][0])
    }

    fn by_kind(&mut self, expr: &'q Expr) -> Vec<Slot> {
        let span = expr.span;
        match &expr.kind {
            Kind::Constant(_) | Kind::Open(_) | Kind::Local(_) | Kind::Field(..) | Kind::Index(..) => {
                let view = self.view(expr);
                self.read(&view, expr.ty.size())
            }
            Kind::RowNamed(rows, name) => vec![self.row_named(rows, name, span)],
            Kind::Fail(fault) => {
                self.code.require(Test::is_true(Slot::ZERO), [Slot::ZERO; 2], span, Cause::Fixed(fault.clone()));
                Vec::new()
            }
            Kind::Watch { track, key, body } => vec![self.watch(*track, key.as_deref(), body, &expr.ty)],
            Kind::Widen(narrow) => {
                let value = self.value(narrow);
                self.widened(&value, &narrow.ty, &expr.ty)
            }
            Kind::Unary(op, a) => {
                let a = self.word(a);
                vec![self.code.unary(*op, a, span)]
            }
            Kind::Binary(op, a, b) => {
                let (a, b) = self.pair(a, b);
                vec![self.code.binary(*op, a, b, span)]
            }
            Kind::Equal(a, b) => {
                let values = self.values([&**a, &**b]);
                vec![self.equal(&values[0], &values[1], &a.ty)]
            }
            Kind::Not(condition) => {
                let truth = self.word(condition);
                vec![self.code.safely(Binary::Compare(Comparison::Equal), truth, Slot::ZERO)]
            }
            Kind::And(..) | Kind::Or(..) => {
                let (yes, no) = self.condition(expr);
                let mut join = Join::default();
                for (paths, truth) in [(yes, Slot::ONE), (no, Slot::ZERO)] {
                    self.code.meet(paths);
                    self.code.arrive(&mut join, vec![truth]);
                }
                self.code.meet(join)
            }
            Kind::Record { given, defaults } => {
                let mut record = self.with_fields(None, given, &expr.ty);
                for (field, default) in defaults {
                    let start = field_of(&expr.ty, *field).0;
                    let value = self.default(default, &record[..start]);
                    record[start..][..value.len()].copy_from_slice(&value);
                }
                record
            }
            Kind::With(base, given) => self.with_fields(Some(base), given, &expr.ty),
            Kind::Within(bounds, value) => vec![self.within(bounds, value)],
            Kind::List(items) => self.values(items).concat(),
            Kind::Repeat(item) => self.value(item).repeat(list_of(&expr.ty).capacity),
            Kind::Read(method, parts) => self.read_list(*method, parts, span),
            Kind::Change(method, place, arguments) => self.change_list(*method, place, arguments, span),
            Kind::Draw(draw, a, b) => {
                let (a, b) = self.pair(a, b);
                vec![self.draw(*draw, a, b, span)]
            }
            Kind::Pick(list, weights) => self.pick(list, weights.as_deref(), span),
            Kind::Call(function, arguments) => self.call(function, arguments, span),
            Kind::Shuffle { dealt, is_hidden: true } => self.hidden_shuffle(dealt),
            Kind::Shuffle { dealt, .. } => self.by_kind(dealt),
            Kind::Choose(name, offers) => self.choose(name, offers, span),
            Kind::Block(statements) => {
                let visible = self.pauses.shown.len();
                let value = statements.iter().map(|statement| self.line(statement)).fold(Vec::new(), |_, last| last);
                // A battle may end with its last line, and its variables are shown after that.
                if !std::ptr::eq(expr, &self.frame.function.body) {
                    self.pauses.shown.truncate(visible);
                }
                value
            }
            Kind::If(branches, otherwise) => self.branches(branches, otherwise, expr.ty.size()),
            _ => {
                self.statement(expr);
                Vec::new()
            }
        }
    }

    fn with_fields(&mut self, base: Option<&'q Expr>, given: &'q [(usize, Expr)], ty: &Type) -> Vec<Slot> {
        let mut values = self.values(base.into_iter().chain(given.iter().map(|(_, value)| value))).into_iter();
        let mut record = base.and_then(|_| values.next()).unwrap_or_else(|| vec![Slot::ZERO; ty.size()]);
        for ((field, _), value) in given.iter().zip(values) {
            record[field_of(ty, *field).0..][..value.len()].copy_from_slice(&value);
        }
        record
    }

    pub(super) fn equal(&mut self, a: &[Slot], b: &[Slot], ty: &Type) -> Slot {
        let mut types = Vec::new();
        word_types(ty, &mut types);
        let mut all = None;
        for ((a, b), ty) in a.iter().zip(b).zip(types) {
            match self.code.safely(Binary::Compare(Comparison::Equal).on(ty), *a, *b) {
                Slot::ZERO => return Slot::ZERO,
                Slot::ONE => {}
                same => all = Some(all.map_or(same, |all| self.code.safely(Binary::Min, all, same))),
            }
        }
        all.unwrap_or(Slot::ONE)
    }

    pub(super) fn draw(&mut self, draw: Draw, a: Slot, b: Slot, span: Span) -> Slot {
        let site = self.code.site(span, Cause::Draw(draw));
        self.code.compute(|to| Op::Draw { draw, to, a, b, site })
    }

    fn row_named(&mut self, rows: &Arc<RowNames>, name: &'q Expr, span: Span) -> Slot {
        let name = self.word(name);
        let words: Vec<Word> = rows.names.iter().map(|row| self.constants.text(row)).collect();
        // One past the last text stands for all those that are met later, none of which names a row.
        let mut positions = vec![Slot::Constant(-1); self.constants.texts.len() + 1];
        let unshared = words.into_iter().enumerate().filter(|(row, _)| rows.positions.contains_key(&rows.names[*row]));
        unshared.for_each(|(row, word)| positions[word as usize] = Slot::count(row));
        let index = self.code.safely(Binary::Min, name, Slot::count(positions.len() - 1));
        let row = match index.constant() {
            Some(index) => positions[index as usize],
            None => self.code.load(index, positions),
        };
        self.code.require(
            Test::new(row, Comparison::AtLeast, Slot::ZERO),
            [name, name],
            span,
            Cause::NoRow(rows.clone()),
        );
        row
    }

    fn within(&mut self, bounds: &Arc<Bounds>, expr: &'q Expr) -> Slot {
        let value = self.word(expr);
        for (comparison, end) in [(Comparison::AtLeast, &bounds.low), (bounds.top(), &bounds.high)] {
            let holds = self.code.safely(Binary::Compare(comparison).on(&expr.ty), value, Slot::Constant(end.word()));
            self.code.require(
                Test::is_true(holds),
                [value, value],
                expr.span,
                Cause::Bounds(bounds.clone(), expr.ty.clone()),
            );
        }
        value
    }
}
