//! Lowers the methods that read a list. Short lists are worked on without branches, and long ones by loops that are not steps.

use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison};
use tiltyard_lang::tree::{Expr, ListRead};
use tiltyard_lang::{ListType, Span};

use super::Lowering;
use super::control::Count;
use super::layout::{joined, list_of, split};
use super::places::View;
use crate::routine::{Cause, Op, Slot, Test};

pub const SHORT: usize = 8;

impl<'q> Lowering<'q> {
    /// `used` if the item at `position` is within `length`, and otherwise `unused`.
    pub(super) fn if_used(&mut self, position: usize, length: Slot, used: Slot, unused: Slot) -> Slot {
        self.code.select(Test::new(Slot::count(position), Comparison::Less, length), used, unused)
    }

    pub(super) fn item_value(&mut self, view: &View, list: &ListType, index: Slot) -> Vec<Slot> {
        let item = self.item(view, list, index);
        self.read(&item, list.item.size())
    }

    pub(super) fn set_item(&mut self, view: &View, list: &ListType, index: Slot, value: Vec<Slot>) {
        let item = self.item(view, list, index);
        self.write(&item, value);
    }

    /// A changeable copy of a value.
    pub(super) fn scratch(&mut self, value: &[Slot]) -> View {
        View::of(value.iter().map(|slot| self.code.variable(*slot)).collect::<Vec<_>>())
    }

    /// Runs `body` with the index and the value of each item.
    pub(super) fn each_item(&mut self, view: &View, list: &ListType, body: &mut dyn FnMut(&mut Self, Slot, Vec<Slot>)) {
        let length = self.length(view, list);
        self.count(Count::below(length), list.item.size(), &mut |lowering, index, _| {
            let item = lowering.item_value(view, list, index);
            body(lowering, index, item);
        });
    }

    /// Combines a number with each item in turn.
    pub(super) fn fold(
        &mut self,
        view: &View,
        list: &ListType,
        first: Slot,
        next: &mut dyn FnMut(&mut Self, Slot, &[Slot]) -> Slot,
    ) -> Vec<Slot> {
        let so_far = self.code.variable(first);
        self.each_item(view, list, &mut |lowering, _, item| {
            let new = next(lowering, so_far, &item);
            lowering.code.assign(so_far, new);
        });
        vec![so_far]
    }

    pub(super) fn sum(&mut self, view: &View, list: &ListType, span: Span) -> Vec<Slot> {
        self.fold(view, list, Slot::ZERO, &mut |lowering, sum, item| {
            lowering.code.binary(Binary::Add.on(&list.item), sum, item[0], span)
        })
    }

    pub(super) fn read_list(&mut self, method: ListRead, parts: &'q [Expr], span: Span) -> Vec<Slot> {
        let list = list_of(&parts[0].ty);
        if matches!(method, ListRead::Len | ListRead::Indices) {
            let view = self.view(&parts[0]);
            let length = self.length(&view, list);
            if method == ListRead::Len {
                return vec![length];
            }
            return joined(
                length,
                (0..list.capacity).map(|at| self.if_used(at, length, Slot::count(at), Slot::ZERO)),
                list,
            );
        }
        let values = self.values(parts);
        if let Some(result) = self.read_pool(method, &values[0], &parts[0].ty, span) {
            return result;
        }
        let (value, view) = (&values[0], View::of(&values[0][..]));
        let length = self.length(&view, list);
        match method {
            ListRead::Sum => self.sum(&view, list, span),
            ListRead::Count => self.fold(&view, list, Slot::ZERO, &mut |lowering, count, item| {
                let same = lowering.equal(item, &values[1], &list.item);
                lowering.code.safely(Binary::Add, count, same)
            }),
            ListRead::Min | ListRead::Max => {
                self.require_items(length, "choose from", span);
                let op = if method == ListRead::Min { Binary::Min } else { Binary::Max }.on(&list.item);
                let first = self.item_value(&view, list, Slot::ZERO)[0];
                self.fold(&view, list, first, &mut |lowering, best, item| lowering.code.safely(op, best, item[0]))
            }
            ListRead::Sorted if list.capacity <= SHORT => self.sorted_by_network(value, list),
            ListRead::Sorted => {
                let sorted = self.scratch(value);
                match self.merges(list) {
                    true => self.merge_sort(&sorted, list, &list.item),
                    false => self.sort_in_place(&sorted, list, &list.item),
                }
                self.read(&sorted, value.len())
            }
            ListRead::Order if self.merges(list) => self.merged_order(&view, list),
            ListRead::Order => self.order(&view, list),
            ListRead::IndexOf => {
                let found = self.code.variable(Slot::Constant(-1));
                self.each_item(&view, list, &mut |lowering, index, item| {
                    let same = lowering.equal(&item, &values[1], &list.item);
                    let here = lowering.code.select(Test::is_true(same), index, found);
                    let first = lowering.code.select(Test::new(found, Comparison::Less, Slot::ZERO), here, found);
                    lowering.code.assign(found, first);
                });
                let shown = [values[1].first().copied().unwrap_or(Slot::ZERO); 2];
                self.code.require(
                    Test::new(found, Comparison::AtLeast, Slot::ZERO),
                    shown,
                    span,
                    Cause::Absent(list.item.clone()),
                );
                vec![found]
            }
            _ => {
                let reversed = self.scratch(value);
                let last = self.code.safely(Binary::Subtract, length, Slot::ONE);
                self.count(Count::below(length), list.item.size(), &mut |lowering, index, _| {
                    let mirror = lowering.code.safely(Binary::Subtract, last, index);
                    let item = lowering.item_value(&view, list, mirror);
                    lowering.set_item(&reversed, list, index, item);
                });
                self.read(&reversed, value.len())
            }
        }
    }

    pub(super) fn require_items(&mut self, length: Slot, action: &'static str, span: Span) {
        self.code.require(
            Test::new(length, Comparison::Greater, Slot::ZERO),
            [Slot::ZERO; 2],
            span,
            Cause::Empty(action),
        );
    }

    pub(super) fn pick(&mut self, items: &'q Expr, weights: Option<&'q Expr>, span: Span) -> Vec<Slot> {
        let list = list_of(&items.ty);
        let Some(weights) = weights else {
            if let Some(item) = self.pick_passing(items, span) {
                return item;
            }
            let view = self.view(items);
            let length = self.length(&view, list);
            let index = self.draw(Draw::Pick, length, Slot::ZERO, span);
            return self.item_value(&view, list, index);
        };
        let values = self.values([items, weights]);
        let (length, (count, weights)) = (split(&values[0], list).0, split(&values[1], list_of(&weights.ty)));
        self.code.require(Test::new(length, Comparison::Equal, count), [length, count], span, Cause::WeightCount);
        let site = self.code.site(span, Cause::Weights);
        let index = self.code.compute(|to| Op::Weighted { to, count, weights: weights.to_vec(), site });
        self.item_value(&View::of(&values[0][..]), list, index)
    }
}
