//! Reads and writes parts of values, also parts that an index chooses only when the battle runs.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use tiltyard_lang::fault::Fault;
use tiltyard_lang::math::Binary;
use tiltyard_lang::tree::{Effects, Expr, Kind, Place, Step};
use tiltyard_lang::{ListType, Optional, Span, Type};

use super::Lowering;
use super::layout::{field_of, list_of};
use crate::routine::{Cause, Op, Slot, Test};

/// A part of a value. For `team[i].hp`, `starts` says where each unit begins, `choice` is `i`, and `offset` is that of `hp`.
#[derive(Clone)]
pub struct View {
    slots: Arc<[Slot]>,
    offset: usize,
    starts: Option<Arc<[usize]>>,
    choice: Slot,
}

impl View {
    pub fn of(slots: impl Into<Arc<[Slot]>>) -> View {
        View { slots: slots.into(), offset: 0, starts: None, choice: Slot::ZERO }
    }

    pub fn shifted(&self, by: usize) -> View {
        View { offset: self.offset + by, ..self.clone() }
    }

    /// Its first slot, unless an index is still to choose that.
    pub fn first(&self) -> Option<Slot> {
        self.slots.get(self.offset).copied().filter(|_| self.starts.is_none())
    }

    /// Every slot that the word at `at` might be.
    fn candidates(&self, at: usize) -> impl Iterator<Item = Slot> {
        self.starts.as_deref().unwrap_or(&[0]).iter().map(move |start| self.slots[start + self.offset + at])
    }

    /// Every slot that writing `size` words might change.
    pub fn reach(&self, size: usize) -> impl Iterator<Item = Slot> {
        (0..size).flat_map(|at| self.candidates(at))
    }
}

impl<'q> Lowering<'q> {
    pub(super) fn read(&mut self, view: &View, size: usize) -> Vec<Slot> {
        self.code.spend(size / 16);
        match view.starts {
            _ if !self.code.is_reachable() => vec![Slot::ZERO; size],
            None => view.slots[view.offset..][..size].to_vec(),
            Some(_) => (0..size).map(|at| self.code.load(view.choice, view.candidates(at).collect())).collect(),
        }
    }

    pub(super) fn write(&mut self, view: &View, mut value: Vec<Slot>) {
        if !self.code.is_reachable() {
            return;
        }
        if value.len() > 1 {
            // As in `xs = xs.reversed()`, the new value may be read from the very slots that it overwrites.
            let overwritten: FxHashSet<Slot> = view.reach(value.len()).collect();
            for (at, slot) in value.iter_mut().enumerate() {
                if overwritten.contains(slot) && !view.candidates(at).eq([*slot]) {
                    *slot = self.code.settled(*slot);
                }
            }
        }
        for (at, value) in value.into_iter().enumerate() {
            if view.starts.is_none() {
                self.code.assign(view.slots[view.offset + at], value);
                continue;
            }
            let into: Vec<_> = view.candidates(at).filter_map(Slot::register).collect();
            self.code.spend(into.len() / 16);
            self.code.emit(Op::Store { into, index: view.choice, value });
        }
    }

    pub(super) fn length(&mut self, view: &View, list: &ListType) -> Slot {
        if list.exact {
            return Slot::count(list.capacity);
        }
        let length = self.read(view, 1)[0];
        self.code.bounded(length, Some(list.capacity as i64))
    }

    /// The item at an index that has been checked.
    pub(super) fn item(&mut self, view: &View, list: &ListType, index: Slot) -> View {
        let (items, size) = (view.shifted(usize::from(!list.exact)), list.item.size());
        match index.constant().map(|index| index as usize) {
            Some(position) if position < list.capacity => items.shifted(position * size),
            None if list.capacity > 0 && self.code.is_reachable() => {
                let outer = items.starts.as_deref().unwrap_or(&[0]);
                let starts =
                    outer.iter().flat_map(|start| (0..list.capacity).map(move |position| start + position * size));
                let (starts, mut choice) = (Some(starts.collect()), self.code.settled(index));
                if items.starts.is_some() {
                    let first = self.code.safely(Binary::Multiply, items.choice, Slot::count(list.capacity));
                    choice = self.code.safely(Binary::Add, first, choice);
                }
                View { starts, choice, ..items }
            }
            // The check is sure to fail, so this is never used.
            _ => View::of((0..size).map(|_| self.code.variable(Slot::ZERO)).collect::<Vec<_>>()),
        }
    }

    pub(super) fn checked_item(&mut self, view: &View, list: &ListType, index: Slot, span: Span) -> View {
        let length = self.length(view, list);
        self.code.require_index(index, length, span);
        self.item(view, list, index)
    }

    fn field(&mut self, view: &View, (record, field): (&Type, usize), span: Span) -> View {
        if record.may_lack(field) {
            let is_there = Test::is_true(self.read(view, 1)[Optional::IS_THERE]);
            self.code.require(is_there, [Slot::ZERO; 2], span, Cause::Fixed(Arc::new(Fault::none())));
        }
        view.shifted(field_of(record, field).0)
    }

    /// An expression's value without reading more of it than is asked for.
    pub(super) fn view(&mut self, expr: &'q Expr) -> View {
        match &expr.kind {
            _ if !self.code.is_reachable() => View::of([]),
            Kind::Constant(value) => View::of(self.constants.slots(value, &expr.ty)),
            Kind::Open(number) => View::of(self.open[*number].clone()),
            Kind::Local(local) => self.frame.locals[*local].clone(),
            Kind::Field(record, field) => {
                let view = self.view(record);
                self.field(&view, (&record.ty, *field), record.span)
            }
            Kind::Index(list, index) => {
                if let Some(row) = self.first_with_key(list, index) {
                    return row;
                }
                let view = if index.effects.has(Effects::CHANGES) {
                    View::of(self.settled_value(list))
                } else {
                    self.view(list)
                };
                let position = self.word(index);
                self.checked_item(&view, list_of(&list.ty), position, index.span)
            }
            _ => View::of(self.value(expr)),
        }
    }

    pub(super) fn indices(&mut self, place: &'q Place) -> Vec<Slot> {
        place.indices().flat_map(|index| self.settled_value(index)).collect()
    }

    /// Checks a place's indices, and finds it.
    pub(super) fn reach(&mut self, place: &Place, indices: &[Slot]) -> View {
        let function = self.frame.function;
        let (mut view, mut ty) = (self.frame.locals[place.local].clone(), &function.locals[place.local].ty);
        let mut indices = indices.iter();
        for step in &place.path {
            (view, ty) = match step {
                Step::Field(field) => (self.field(&view, (ty, *field), place.span), field_of(ty, *field).1),
                Step::Index(written) => {
                    let index = indices.next().copied().unwrap_or(Slot::ZERO);
                    (self.checked_item(&view, list_of(ty), index, written.span), &list_of(ty).item)
                }
            };
        }
        view
    }

    pub(super) fn assign(&mut self, place: &'q Place, op: Option<Binary>, value: &'q Expr, span: Span) {
        let indices = self.indices(place);
        let Some(op) = op else {
            let value = self.value(value);
            let view = self.reach(place, &indices);
            if let Some(pool) = self.pools.at(&view) {
                return self.refill(&pool, value, &place.ty);
            }
            self.write(&view, value);
            return self.sort_if_bag(place.local, &place.path, &view);
        };
        let changes = value.effects.has(Effects::CHANGES);
        let mut view = self.reach(place, &indices);
        let mut old = self.read(&view, 1)[0];
        if changes {
            old = self.code.settled(old);
        }
        let operand = self.word(value);
        let new = self.code.binary(op, old, operand, span);
        if changes {
            view = self.reach(place, &indices);
        }
        self.write(&view, vec![new]);
    }
}
