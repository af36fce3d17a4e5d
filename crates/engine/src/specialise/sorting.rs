//! Lowers the ways of putting a list in order. All of them are stable.

use tiltyard_lang::math::{Binary, Comparison, Word, word};
use tiltyard_lang::tree::{LocalId, Step};
use tiltyard_lang::{ListType, Type};

use super::Lowering;
use super::builder::Join;
use super::control::Count;
use super::layout::{joined, split};
use super::places::View;
use crate::routine::{Exit, Mode, Slot, Test};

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

    /// Unlike `>`, it tells apart floats that differ at all, since a sort needs its answers to agree with one another.
    pub(super) fn is_greater(&mut self, a: Slot, b: Slot, ty: &Type) -> Slot {
        if *ty != Type::Float {
            return self.code.safely(Binary::Compare(Comparison::Greater), a, b);
        }
        let least = self.code.safely(Binary::FloatMin, a, b);
        self.code.safely(Binary::Compare(Comparison::NotEqual), least, a)
    }

    /// An insertion sort. Items are compared word by word, and each word as a `word_type`.
    pub(super) fn sort_in_place(&mut self, view: &View, list: &ListType, word_type: &Type) {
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
                    let is_greater = lowering.is_greater(a, b, word_type);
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

    /// As [`tiltyard_lang::decimal::least_equals`].
    fn least_equals(&mut self, keys: &View, list: &ListType) -> View {
        let length = self.length(keys, list);
        let leasts = self.scratch(&joined(length, vec![Slot::ZERO; list.capacity], list));
        self.each_item(keys, list, &mut |lowering, index, key| {
            let least = lowering.fold(keys, list, key[0], &mut |lowering, least, other| {
                let is_equal = lowering.equal(other, &key, &list.item);
                let equal = lowering.code.select(Test::is_true(is_equal), other[0], key[0]);
                lowering.code.safely(Binary::FloatMin, least, equal)
            });
            lowering.set_item(&leasts, list, index, least);
        });
        leasts
    }

    /// The indices that would sort a list of keys. Each goes straight to its rank, so nothing branches on the keys.
    pub(super) fn order(&mut self, keys: &View, list: &ListType) -> Vec<Slot> {
        let leasts = (list.item == Type::Float).then(|| self.least_equals(keys, list));
        let keys = leasts.as_ref().unwrap_or(keys);
        let (indices, length) = (ListType { item: Type::Int, ..list.clone() }, self.length(keys, list));
        let order = joined(length, vec![Slot::ZERO; list.capacity], &indices);
        let (size, order) = (order.len(), self.scratch(&order));
        self.each_item(keys, list, &mut |lowering, index, key| {
            let rank = lowering.code.variable(Slot::ZERO);
            lowering.each_item(keys, list, &mut |lowering, other_index, other| {
                let is_after = lowering.is_greater(other[0], key[0], &list.item);
                let if_earlier = lowering.code.safely(Binary::Compare(Comparison::Equal), is_after, Slot::ZERO);
                let if_later = lowering.is_greater(key[0], other[0], &list.item);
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
        if let Some(list) = self.bags.bag_at(self.frame.function, local, path).filter(|_| self.pools.at(view).is_none())
        {
            self.has_bags = true;
            let sort = |lowering: &mut Self| lowering.sort_in_place(view, list, &Type::Int);
            if self.solving.is_some() { self.in_mode(Mode::Imagines, sort) } else { sort(self) }
        }
    }
}
