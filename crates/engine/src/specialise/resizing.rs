//! Lowers the methods that make a list longer or shorter.

use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison};
use tiltyard_lang::tree::{Expr, Kind, ListChange, Place};
use tiltyard_lang::{ListType, Span, Type};

use super::Lowering;
use super::control::Count;
use super::layout::list_of;
use super::lists::SHORT;
use super::places::View;
use crate::routine::{Cause, Mode, Slot, Test};

impl<'q> Lowering<'q> {
    pub(super) fn change_list(
        &mut self,
        method: ListChange,
        place: &'q Place,
        arguments: &'q [Expr],
        span: Span,
    ) -> Vec<Slot> {
        let indices = self.indices(place);
        let mut arguments: Vec<_> = arguments.iter().map(|argument| self.settled_value(argument)).collect();
        let (view, list) = (self.reach(place, &indices), list_of(&place.ty));
        let length = self.length(&view, list);
        match method {
            ListChange::Push | ListChange::Insert => {
                self.code.require(
                    Test::new(length, Comparison::Less, Slot::count(list.capacity)),
                    [length; 2],
                    span,
                    Cause::Full,
                );
                let item = arguments.pop().unwrap_or_default();
                if let Some(pool) = self.pools.at(&view) {
                    self.put(&pool, item[0]);
                } else {
                    let index = arguments.first().map_or(length, |index| self.make_room(&view, list, index[0], span));
                    self.set_item(&view, list, index, item.clone());
                    let longer = self.code.safely(Binary::Add, length, Slot::ONE);
                    self.write(&view, vec![longer]);
                    self.sort_if_bag(place.local, &place.path, &view);
                }
                self.feed(place, item);
                Vec::new()
            }
            ListChange::Clear => {
                let empty = vec![Slot::ZERO; place.ty.size()];
                match self.pools.at(&view) {
                    Some(pool) => self.refill(&pool, empty, &place.ty),
                    None => self.write(&view, empty),
                }
                Vec::new()
            }
            ListChange::Pop => {
                self.require_items(length, "pop", span);
                let last = self.code.safely(Binary::Subtract, length, Slot::ONE);
                let mut item = self.item_value(&view, list, last);
                self.code.settle(&mut item);
                self.set_item(&view, list, last, vec![Slot::ZERO; item.len()]);
                self.write(&view, vec![last]);
                item
            }
            ListChange::Remove => {
                self.code.require_index(arguments[0][0], length, span);
                self.remove(&view, list, arguments[0][0])
            }
            ListChange::TakeRandom => {
                if self.solving.is_some() {
                    // A live battle's lists are in their true order. This soon brings them among the solver's states.
                    self.sort_if_bag(place.local, &place.path, &view);
                }
                let index = self.draw(Draw::Pick, length, Slot::ZERO, span);
                self.remove(&view, list, index)
            }
            ListChange::TakeUnseen => {
                let index = self.unseen_index(&view, list, arguments.first().map(|index| index[0]), span);
                self.remove(&view, list, index)
            }
        }
    }

    /// Whoever imagines the future has no use for the order, and leaves the list as it is.
    pub(super) fn hidden_shuffle(&mut self, dealt: &'q Expr) -> Vec<Slot> {
        let Kind::Block(statements) = &dealt.kind else { unreachable!("a shuffle is a block") };
        let Kind::Let(items, _) = statements[0].kind else { unreachable!("a shuffle starts by keeping its list") };
        self.value(&statements[0]);
        let (list, imagines) = (list_of(&dealt.ty), self.mode(Mode::Imagines));
        let as_it_is = |lowering: &mut Self| {
            lowering.read(&lowering.frame.locals[items].shifted(usize::from(list.exact)), dealt.ty.size())
        };
        let shuffled = |lowering: &mut Self| statements[1..].iter().fold(Vec::new(), |_, each| lowering.value(each));
        self.either(Test::is_true(imagines), dealt.ty.size(), as_it_is, shuffled)
    }

    /// The index that the rules ask for, which is the last if they give none. But whoever imagines the future draws one,
    /// and sorts the list first, so that not even a seed's luck hangs on the true order.
    fn unseen_index(&mut self, view: &View, list: &ListType, asked: Option<Slot>, span: Span) -> Slot {
        let (length, imagines) = (self.length(view, list), self.mode(Mode::Imagines));
        let imagined = |lowering: &mut Self| {
            lowering.sort_in_place(view, list, &Type::Int);
            vec![lowering.draw(Draw::Pick, length, Slot::ZERO, span)]
        };
        let real = |lowering: &mut Self| {
            match asked {
                Some(index) => lowering.code.require_index(index, length, span),
                None => lowering.require_items(length, "pop", span),
            }
            vec![asked.unwrap_or_else(|| lowering.code.safely(Binary::Subtract, length, Slot::ONE))]
        };
        self.either(Test::is_true(imagines), 1, imagined, real)[0]
    }

    /// Moves the items from `index` on one place up, in a list that is not full. Gives the index back.
    fn make_room(&mut self, view: &View, list: &ListType, index: Slot, span: Span) -> Slot {
        let length = self.length(view, list);
        for (comparison, end) in [(Comparison::AtLeast, Slot::ZERO), (Comparison::AtMost, length)] {
            self.code.require(Test::new(index, comparison, end), [index, length], span, Cause::Insertion);
        }
        let moved = self.code.safely(Binary::Subtract, length, index);
        self.count(Count::below(moved), list.item.size(), &mut |lowering, count, _| {
            let gap = lowering.code.safely(Binary::Subtract, length, count);
            let before = lowering.code.safely(Binary::Subtract, gap, Slot::ONE);
            let item = lowering.item_value(view, list, before);
            lowering.set_item(view, list, gap, item);
        });
        index
    }

    /// Takes out the item at an index that has been checked.
    fn remove(&mut self, view: &View, list: &ListType, index: Slot) -> Vec<Slot> {
        match self.pools.at(view) {
            Some(pool) => self.take(&pool, view, list, index),
            None => self.close_up(view, list, index),
        }
    }

    /// Moves the items after an index one place down, and gives the one that was there.
    pub(super) fn close_up(&mut self, view: &View, list: &ListType, index: Slot) -> Vec<Slot> {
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
}
