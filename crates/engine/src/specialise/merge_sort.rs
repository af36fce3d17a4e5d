//! Sorts a long list in n log n steps. It branches on every key, so the solver keeps to the plainer sorts.

use tiltyard_lang::math::{Binary, Comparison};
use tiltyard_lang::{ListType, Type};

use super::Lowering;
use super::builder::Join;
use super::layout::joined;
use super::places::View;
use crate::routine::{Exit, Slot, Test};

/// A list with room for more than this is long.
const LONG: usize = 48;

impl Lowering<'_> {
    pub(super) fn merges(&self, list: &ListType) -> bool {
        list.capacity > LONG && !self.purpose.is_solved()
    }

    /// Goes round while `a < b`. Each is a variable, or does not change.
    fn while_less(&mut self, a: Slot, b: Slot, body: &mut dyn FnMut(&mut Self, &mut Join)) {
        let (head, mut done) = (self.code.loop_head(), Join::default());
        self.code.guard(Test::new(a, Comparison::Less, b), &mut done);
        body(self, &mut done);
        self.code.end(Exit::Jump(head));
        self.code.meet(done);
    }

    fn advance(&mut self, variable: Slot, by: Slot) {
        let next = self.code.safely(Binary::Add, variable, by);
        self.code.assign(variable, next);
    }

    /// A list as long as `like`, of items of this type that are all zeros.
    fn zeros(&mut self, like: &View, list: &ListType, item: Type) -> (View, ListType) {
        let (length, size) = (self.length(like, list), item.size());
        let list = ListType { item, keys: None, ..list.clone() };
        (self.scratch(&joined(length, vec![Slot::ZERO; list.capacity * size], &list)), list)
    }

    /// A stable sort by each item's first word, which is a `key`. Sorted runs of 1, 2, 4 and so on are merged in pairs.
    pub(super) fn merge_sort(&mut self, items: &View, list: &ListType, key: &Type) {
        let (length, (merged, _)) = (self.length(items, list), self.zeros(items, list, list.item.clone()));
        let width = self.code.variable(Slot::ONE);
        self.while_less(width, length, &mut |lowering, _| {
            let next = lowering.code.variable(Slot::ZERO);
            lowering.while_less(next, length, &mut |lowering, _| {
                let mut after = |start| {
                    let end = lowering.code.safely(Binary::Add, start, width);
                    lowering.code.safely(Binary::Min, end, length)
                };
                let middle = after(next);
                let end = after(middle);
                let [left, right] = [next, middle].map(|start| lowering.code.variable(start));
                lowering.while_less(next, end, &mut |lowering, _| {
                    let [mut takes_left, mut takes_right, mut taken]: [Join; 3] = Default::default();
                    lowering.code.guard(Test::new(right, Comparison::Less, end), &mut takes_left);
                    lowering.code.guard(Test::new(left, Comparison::Less, middle), &mut takes_right);
                    let [a, b] = [left, right].map(|at| lowering.item_value(items, list, at)[0]);
                    let is_greater = lowering.is_greater(a, b, key);
                    lowering.code.branch(Test::is_true(is_greater), &mut takes_right, &mut takes_left);
                    for (paths, from) in [(takes_left, left), (takes_right, right)] {
                        lowering.code.meet(paths);
                        let item = lowering.item_value(items, list, from);
                        lowering.set_item(&merged, list, next, item);
                        lowering.advance(from, Slot::ONE);
                        lowering.code.arrive(&mut taken, Vec::new());
                    }
                    lowering.code.meet(taken);
                    lowering.advance(next, Slot::ONE);
                });
            });
            lowering.each_item(&merged, list, &mut |lowering, index, item| lowering.set_item(items, list, index, item));
            lowering.advance(width, width);
        });
    }

    /// As [`Lowering::order`].
    pub(super) fn merged_order(&mut self, keys: &View, list: &ListType) -> Vec<Slot> {
        // Each is a key and its index.
        let (pairs, of_pairs) = self.zeros(keys, list, Type::list(Type::Int, 2, true));
        self.each_item(keys, list, &mut |lowering, index, key| {
            lowering.set_item(&pairs, &of_pairs, index, vec![key[0], index]);
        });
        self.merge_sort(&pairs, &of_pairs, &list.item);
        let pairs = if list.item == Type::Float { self.by_least_equals(&pairs, &of_pairs) } else { pairs };
        let (order, of_indices) = self.zeros(keys, list, Type::Int);
        self.each_item(&pairs, &of_pairs, &mut |lowering, index, pair| {
            lowering.set_item(&order, &of_indices, index, vec![pair[1]]);
        });
        self.read(&order, list.capacity + usize::from(!list.exact))
    }

    /// Sorts sorted pairs afresh, so that floats which are equal on paper keep the order that they came in.
    fn by_least_equals(&mut self, sorted: &View, list: &ListType) -> View {
        let ((again, _), least) = (self.zeros(sorted, list, list.item.clone()), self.code.variable(Slot::ZERO));
        self.each_item(sorted, list, &mut |lowering, index, pair| {
            lowering.while_less(least, index, &mut |lowering, found| {
                let other = lowering.item_value(sorted, list, least)[0];
                let is_equal = lowering.equal(&[other], &pair[..1], &Type::Float);
                lowering.code.guard(Test::is_true(is_equal).negated(), found);
                lowering.advance(least, Slot::ONE);
            });
            let key = lowering.item_value(sorted, list, least)[0];
            lowering.set_item(&again, list, pair[1], vec![key, pair[1]]);
        });
        self.merge_sort(&again, list, &Type::Float);
        again
    }
}
