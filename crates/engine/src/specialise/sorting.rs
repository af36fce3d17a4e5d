//! Lowers the ways of putting a list in order. All of them are stable.

use tiltyard_lang::math::{Binary, Comparison, Word, word};
use tiltyard_lang::tree::{LocalId, Step};
use tiltyard_lang::{ListType, Type};

use super::Lowering;
use super::builder::Join;
use super::control::Count;
use super::layout::{joined, split};
use super::places::View;
use crate::routine::{Exit, Slot, Test};

impl Lowering<'_> {
    pub(super) fn sorted_by_network(&mut self, value: &[Slot], list: &ListType) -> Vec<Slot> {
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

    /// An insertion sort. Items are compared word by word, and `greater` compares two words.
    pub(super) fn sort_in_place(&mut self, view: &View, list: &ListType, greater: Binary) {
        let length = self.length(view, list);
        // It is too bulky to be worth unrolling.
        self.count(Count { low: Slot::ONE, high: length, inclusive: false }, usize::MAX, &mut |lowering, index, _| {
            let mut item = lowering.item_value(view, list, index);
            lowering.code.settle(&mut item);
            let gap = lowering.code.variable(index);
            let (head, mut found, mut moves) = (lowering.code.loop_head(), Join::default(), Join::default());
            lowering.code.guard(Test::new(gap, Comparison::Greater, Slot::ZERO), &mut found);
            let before = lowering.code.safely(Binary::Subtract, gap, Slot::ONE);
            let other = lowering.item_value(view, list, before);
            for (theirs, ours) in other.iter().zip(&item) {
                for (a, b, decided) in [(*theirs, *ours, &mut moves), (*ours, *theirs, &mut found)] {
                    let is_greater = lowering.code.safely(greater, a, b);
                    lowering.code.guard(Test::is_true(is_greater).negated(), decided);
                }
            }
            lowering.code.arrive(&mut found, Vec::new());
            lowering.code.meet(moves);
            lowering.set_item(view, list, gap, other);
            lowering.code.assign(gap, before);
            lowering.code.end(Exit::Jump(head));
            lowering.code.meet(found);
            lowering.set_item(view, list, gap, item);
        });
    }

    /// The indices that would sort a list of keys. Each goes straight to its rank, so nothing branches on the keys.
    pub(super) fn order(&mut self, keys: &View, list: &ListType) -> Vec<Slot> {
        let (indices, length) = (ListType { item: Type::Int, ..list.clone() }, self.length(keys, list));
        let order = joined(length, vec![Slot::ZERO; list.capacity], &indices);
        let (size, order) = (order.len(), self.scratch(&order));
        self.each_item(keys, list, &mut |lowering, index, key| {
            let rank = lowering.code.variable(Slot::ZERO);
            lowering.each_item(keys, list, &mut |lowering, other_index, other| {
                let [if_earlier, if_later] = [Comparison::AtMost, Comparison::Less].map(|comparison| {
                    lowering.code.safely(Binary::Compare(comparison).on(&list.item), other[0], key[0])
                });
                let goes_first =
                    lowering.code.select(Test::new(other_index, Comparison::Less, index), if_earlier, if_later);
                let higher = lowering.code.safely(Binary::Add, rank, goes_first);
                lowering.code.assign(rank, higher);
            });
            lowering.set_item(&order, &indices, rank, vec![index]);
        });
        self.read(&order, size)
    }

    /// Sorts a list that has just changed, if nothing ever looks at its order: see [`super::bags`].
    pub(super) fn sort_if_bag(&mut self, local: LocalId, path: &[Step], view: &View) {
        if let Some(list) = self.bags.bag_at(self.frame.function, local, path) {
            self.has_bags = true;
            self.sort_in_place(view, list, Binary::Compare(Comparison::Greater));
        }
    }
}
