//! Lowers the methods of lists. Short lists are worked on without branches, and long ones by loops that are not steps.

use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison, Word, word};
use tiltyard_lang::tree::{Expr, ListChange, ListRead, Place};
use tiltyard_lang::{ListType, Span, Type};

use super::Lowering;
use super::builder::Join;
use super::control::Count;
use super::layout::{joined, list_of, split};
use super::places::View;
use crate::routine::{Cause, Exit, Op, Slot, Test};

const SHORT: usize = 8;

impl<'q> Lowering<'q> {
    /// `used` if the item at `position` is within `length`, and otherwise `unused`.
    pub(super) fn if_used(&mut self, position: usize, length: Slot, used: Slot, unused: Slot) -> Slot {
        self.code.select(Test::new(Slot::count(position), Comparison::Less, length), used, unused)
    }

    fn item_value(&mut self, view: &View, list: &ListType, index: Slot) -> Vec<Slot> {
        let item = self.item(view, list, index);
        self.read(&item, list.item.size())
    }

    fn set_item(&mut self, view: &View, list: &ListType, index: Slot, value: Vec<Slot>) {
        let item = self.item(view, list, index);
        self.write(&item, value);
    }

    /// A changeable copy of a value.
    fn scratch(&mut self, value: &[Slot]) -> View {
        View::of(value.iter().map(|slot| self.code.variable(*slot)).collect::<Vec<_>>())
    }

    /// Runs `body` with the index and the value of each item.
    fn each_item(&mut self, view: &View, list: &ListType, body: &mut dyn FnMut(&mut Self, Slot, Vec<Slot>)) {
        let length = self.length(view, list);
        self.count(Count::below(length), list.item.size(), &mut |lowering, index, _| {
            let item = lowering.item_value(view, list, index);
            body(lowering, index, item);
        });
    }

    /// Combines a number with each item in turn.
    fn fold(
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

    pub(super) fn read_list(&mut self, method: ListRead, parts: &'q [Expr], span: Span) -> Vec<Slot> {
        let list = list_of(&parts[0].ty);
        if method == ListRead::Len {
            let view = self.view(&parts[0]);
            return vec![self.length(&view, list)];
        }
        let values = self.values(parts);
        let (value, view) = (&values[0], View::of(&values[0][..]));
        let length = self.length(&view, list);
        match method {
            ListRead::Sum => self.fold(&view, list, Slot::ZERO, &mut |lowering, sum, item| {
                lowering.code.binary(Binary::Add.on(&list.item), sum, item[0], span)
            }),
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
            ListRead::Sorted => self.sorted_by_insertion(value, list),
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

    fn require_items(&mut self, length: Slot, action: &'static str, span: Span) {
        self.code.require(
            Test::new(length, Comparison::Greater, Slot::ZERO),
            [Slot::ZERO; 2],
            span,
            Cause::Empty(action),
        );
    }

    fn sorted_by_network(&mut self, value: &[Slot], list: &ListType) -> Vec<Slot> {
        let (length, items) = split(value, list);
        let largest = Slot::Constant(if list.item == Type::Float { word(f64::MAX) } else { Word::MAX });
        let mut items: Vec<Slot> =
            items.iter().enumerate().map(|(at, item)| self.if_used(at, length, *item, largest)).collect();
        for right in (1..items.len()).flat_map(|end| (1..=end).rev()) {
            let (a, b) = (items[right - 1], items[right]);
            items[right - 1] = self.code.safely(Binary::Min.on(&list.item), a, b);
            items[right] = self.code.safely(Binary::Max.on(&list.item), b, a);
        }
        let items: Vec<Slot> =
            items.into_iter().enumerate().map(|(at, item)| self.if_used(at, length, item, Slot::ZERO)).collect();
        joined(length, items, list)
    }

    fn sorted_by_insertion(&mut self, value: &[Slot], list: &ListType) -> Vec<Slot> {
        let sorted = self.scratch(value);
        self.each_item(&View::of(value), list, &mut |lowering, index, item| {
            let gap = lowering.code.variable(index);
            let (head, mut found) = (lowering.code.loop_head(), Join::default());
            lowering.code.guard(Test::new(gap, Comparison::Greater, Slot::ZERO), &mut found);
            let before = lowering.code.safely(Binary::Subtract, gap, Slot::ONE);
            let other = lowering.item_value(&sorted, list, before);
            let is_greater =
                lowering.code.safely(Binary::Compare(Comparison::Greater).on(&list.item), other[0], item[0]);
            lowering.code.guard(Test::is_true(is_greater), &mut found);
            lowering.set_item(&sorted, list, gap, other);
            lowering.code.assign(gap, before);
            lowering.code.end(Exit::Jump(head));
            lowering.code.meet(found);
            lowering.set_item(&sorted, list, gap, item);
        });
        self.read(&sorted, value.len())
    }

    pub(super) fn change_list(
        &mut self,
        method: ListChange,
        place: &'q Place,
        arguments: &'q [Expr],
        span: Span,
    ) -> Vec<Slot> {
        let indices = self.indices(place);
        let arguments: Vec<_> = arguments.iter().map(|argument| self.settled_value(argument)).collect();
        let (view, list) = (self.reach(place, &indices), list_of(&place.ty));
        let length = self.length(&view, list);
        match method {
            ListChange::Push => {
                self.code.require(
                    Test::new(length, Comparison::Less, Slot::count(list.capacity)),
                    [length; 2],
                    span,
                    Cause::Full,
                );
                self.set_item(&view, list, length, arguments[0].clone());
                let longer = self.code.safely(Binary::Add, length, Slot::ONE);
                self.write(&view, vec![longer]);
                Vec::new()
            }
            ListChange::Remove => {
                self.code.require_index(arguments[0][0], length, span);
                self.remove(&view, list, arguments[0][0])
            }
        }
    }

    /// Takes out the item at an index that has been checked.
    fn remove(&mut self, view: &View, list: &ListType, index: Slot) -> Vec<Slot> {
        let size = list.item.size();
        let mut removed = self.item_value(view, list, index);
        self.code.settle(&mut removed);
        let length = self.length(view, list);
        let last = self.code.safely(Binary::Subtract, length, Slot::ONE);
        if list.capacity <= SHORT {
            let items = self.read(&view.shifted(1), size * list.capacity);
            for (at, slot) in items.iter().enumerate() {
                let next = items.get(at + size).copied().unwrap_or(Slot::ZERO);
                let new = self.if_used(at / size, index, *slot, next);
                self.write(&view.shifted(1 + at), vec![new]);
            }
        } else {
            self.count(Count { low: index, high: last, inclusive: false }, size, &mut |lowering, gap, _| {
                let after = lowering.code.safely(Binary::Add, gap, Slot::ONE);
                let item = lowering.item_value(view, list, after);
                lowering.set_item(view, list, gap, item);
            });
            self.set_item(view, list, last, vec![Slot::ZERO; size]);
        }
        self.write(view, vec![last]);
        removed
    }

    pub(super) fn pick(&mut self, items: &'q Expr, weights: Option<&'q Expr>, span: Span) -> Vec<Slot> {
        let list = list_of(&items.ty);
        let Some(weights) = weights else {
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
