//! Lowers `choose` and `choose_both`.
//!
//! A player who follows the ratings, or who chooses at random, becomes plain code: a loop that keeps the best option, or a
//! draw. So such a battle is solved and simulated just as a script is. A game's routine has that code too, for its
//! look-aheads, and beside it a pause.

use std::sync::Arc;

use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison};
use tiltyard_lang::tree::{Effects, Expr, Offer, Options};
use tiltyard_lang::{ListType, Span, Type, limits};

use super::Lowering;
use super::builder::Join;
use super::control::Count;
use super::layout::list_of;
use super::places::View;
use crate::routine::{Cause, Menu, Mode, Pause, Reason, Slot, Test};

/// An offer, worked out.
struct Offered<'q> {
    offer: &'q Offer,
    side: Slot,
    /// Of its options, equal ones included.
    count: Slot,
    items: Items<'q>,
    is_distinct: bool,
}

enum Items<'q> {
    List(View, &'q ListType),
    /// The numbers from this one on.
    From(Slot),
}

const UNRATED: Slot = Slot::Constant(-1);

impl<'q> Lowering<'q> {
    pub(super) fn choose(&mut self, name: &Arc<str>, offers: &'q [Offer], span: Span) -> Vec<Slot> {
        let changes = |offer: &Offer| match &offer.options {
            Options::List(list) => list.effects.has(Effects::CHANGES),
            Options::Range { low, high, .. } => (low.effects | high.effects).has(Effects::CHANGES),
        };
        let offered = |(at, offer)| self.offered(offer, name, offers[at + 1..].iter().any(changes), span);
        let all: Vec<Offered> = offers.iter().enumerate().map(offered).collect();
        if !self.code.is_reachable() {
            return Vec::new();
        }
        let asks = self.mode(Mode::Asks);
        let rated: Vec<[Slot; 2]> = all.iter().map(|offered| self.rated(offered, asks)).collect();
        let by_itself = |lowering: &mut Self| {
            let each = all.iter().zip(&rated).map(|(offered, &[rates, favourite])| {
                let at_random = |lowering: &mut Self| vec![lowering.random_index(offered, span)];
                lowering.either(Test::is_true(rates), 1, |_| vec![favourite], at_random)[0]
            });
            each.collect()
        };
        let indices = self.either(Test::is_true(asks), all.len(), |it| it.asked(name, &all, &rated), by_itself);
        all.iter().zip(indices).flat_map(|(offered, index)| self.option(offered, index)).collect()
    }

    fn offered(&mut self, offer: &'q Offer, name: &Arc<str>, may_be_changed: bool, span: Span) -> Offered<'q> {
        let side = self.settled_value(&offer.side)[0];
        let (items, count, is_distinct) = match &offer.options {
            Options::List(items) => {
                let view = if may_be_changed { View::of(self.settled_value(items)) } else { self.view(items) };
                let (list, is_distinct) = (list_of(&items.ty), self.frame.function.has_distinct_items(items));
                let count = self.length(&view, list);
                let has_any = Test::new(count, Comparison::Greater, Slot::ZERO);
                self.code.require(has_any, [Slot::ZERO; 2], span, Cause::NoOptions(name.clone()));
                if list.capacity > limits::OPTIONS as usize {
                    let is_few = Test::new(count, Comparison::AtMost, Slot::Constant(limits::OPTIONS));
                    self.code.require(is_few, [Slot::ONE, count], span, Cause::ManyOptions(name.clone()));
                }
                (Items::List(view, list), count, is_distinct || list.capacity == 1)
            }
            Options::Range { low, high, inclusive } => {
                let (low, count) = self.range_of_options([low, high], *inclusive, name, span);
                (Items::From(low), count, true)
            }
        };
        Offered { offer, side, count, items, is_distinct }
    }

    /// Gives the first number, and how many there are.
    fn range_of_options(&mut self, ends: [&'q Expr; 2], inclusive: bool, name: &Arc<str>, span: Span) -> (Slot, Slot) {
        let [low, high] = ends.map(|end| self.settled_value(end)[0]);
        let has_any = Test::new(low, if inclusive { Comparison::AtMost } else { Comparison::Less }, high);
        self.code.require(has_any, [Slot::ZERO; 2], span, Cause::NoOptions(name.clone()));
        // The ends may be too far apart to subtract, and the limit may lie past the largest int.
        let reach = limits::OPTIONS - i64::from(inclusive);
        let start = self.code.safely(Binary::Min, low, Slot::Constant(i64::MAX - reach));
        let limit = self.code.safely(Binary::Add, start, Slot::Constant(reach));
        self.code.require(
            Test::new(high, Comparison::AtMost, limit),
            [low, high],
            span,
            Cause::ManyOptions(name.clone()),
        );
        let width = self.code.safely(Binary::Subtract, high, low);
        (low, self.code.safely(Binary::Add, width, Slot::Constant(inclusive.into())))
    }

    fn option(&mut self, offered: &Offered, index: Slot) -> Vec<Slot> {
        match &offered.items {
            Items::List(view, list) => self.item_value(view, list, index),
            Items::From(low) => vec![self.code.safely(Binary::Add, *low, index)],
        }
    }

    /// Whether the side follows its rating, and the index that this gives if anybody wants it.
    fn rated(&mut self, offered: &Offered<'q>, asks: Slot) -> [Slot; 2] {
        let Some((local, rating)) = &offered.offer.rating else { return [Slot::ZERO, UNRATED] };
        let [first, second] = [0, 1].map(|side| self.mode(Mode::Rates(side)));
        let rates = self.code.select(Test::is_true(offered.side), second, first);
        let (mut is_wanted, best) = (self.code.safely(Binary::Max, rates, asks), self.code.variable(Slot::ZERO));
        if self.solving.is_some() {
            let [first, second] = self.rates.map(|rates| Slot::Constant(rates.into()));
            let (is_rated, solves) =
                (self.code.select(Test::is_true(offered.side), second, first), self.mode(Mode::Solves));
            is_wanted = self.code.select(Test::is_true(solves), is_rated, is_wanted);
        }
        let mut skipped = Join::default();
        self.code.guard(Test::is_true(is_wanted), &mut skipped);
        self.code.guard(Test::new(offered.count, Comparison::Greater, Slot::ONE), &mut skipped);
        let most = self.code.variable(Slot::ZERO);
        self.count(Count::below(offered.count), rating.bulk, &mut |lowering, index, _| {
            let option = lowering.option(offered, index);
            lowering.bind(*local, option);
            let worth = lowering.word(rating);
            let is_higher = lowering.code.safely(Binary::Compare(Comparison::Greater).on(&rating.ty), worth, most);
            let is_best = lowering.code.select(Test::is_true(index), is_higher, Slot::ONE);
            for (variable, new) in [(best, index), (most, worth)] {
                let kept = lowering.code.select(Test::is_true(is_best), new, variable);
                lowering.code.assign(variable, kept);
            }
        });
        self.code.rejoin(skipped);
        [rates, best]
    }

    /// With one option it draws nothing.
    fn random_index(&mut self, offered: &Offered, span: Span) -> Slot {
        let draw = |lowering: &mut Self, count: Slot| {
            let drawn = |lowering: &mut Self| vec![lowering.draw(Draw::Pick, count, Slot::ZERO, span)];
            lowering.either(Test::new(count, Comparison::Greater, Slot::ONE), 1, drawn, |_| vec![Slot::ZERO])[0]
        };
        let (Items::List(view, list), false) = (&offered.items, offered.is_distinct) else {
            return draw(self, offered.count);
        };
        let indices = ListType { item: Type::Int, capacity: list.capacity, exact: true, keys: None };
        let (firsts, found) = (self.scratch(&vec![Slot::ZERO; list.capacity]), self.code.variable(Slot::ZERO));
        self.each_item(view, list, &mut |lowering, index, item| {
            let is_repeat = lowering.is_among_first(view, list, index, &item);
            lowering.set_item(&firsts, &indices, found, vec![index]);
            let more = lowering.code.safely(Binary::Add, found, Slot::ONE);
            let more = lowering.code.select(Test::is_true(is_repeat), found, more);
            lowering.code.assign(found, more);
        });
        let drawn = draw(self, found);
        self.item_value(&firsts, &indices, drawn)[0]
    }

    /// Whether one of a list's first so many items equals this one.
    fn is_among_first(&mut self, view: &View, list: &ListType, count: Slot, item: &[Slot]) -> Slot {
        let is_among = self.code.variable(Slot::ZERO);
        // A row starts with its name, which settles most comparisons.
        let starts_with_name = matches!(&list.item, Type::Record(record) if record.fields[0].ty == Type::Text);
        self.count(Count::below(count), list.item.size(), &mut |lowering, index, _| {
            let (other, mut differs) = (lowering.item(view, list, index), Join::default());
            if starts_with_name {
                let name = lowering.read(&other, 1)[0];
                lowering.code.guard(Test::new(name, Comparison::Equal, item[0]), &mut differs);
            }
            let other = lowering.read(&other, item.len());
            let is_same = lowering.equal(&other, item, &list.item);
            let is_any = lowering.code.safely(Binary::Max, is_among, is_same);
            lowering.code.assign(is_among, is_any);
            lowering.code.rejoin(differs);
        });
        is_among
    }

    /// Pauses, unless no side has a second option. Gives each side's index.
    fn asked(&mut self, name: &Arc<str>, all: &[Offered], rated: &[[Slot; 2]]) -> Vec<Slot> {
        let most = all.iter().fold(Slot::ONE, |most, offered| self.code.safely(Binary::Max, most, offered.count));
        let pause = |lowering: &mut Self| {
            let each = all.iter().zip(rated).flat_map(|(it, [_, favourite])| [it.side, it.count, *favourite]);
            let tracks = lowering.tracks.iter().flatten().copied().filter(|_| lowering.solving.is_some());
            let head = [lowering.round()].into_iter().chain(each).chain(tracks).collect();
            let menus = all.iter().map(|offered| lowering.menu(offered)).collect();
            let answer = lowering.pause(Reason::Choice(name.clone()), head, menus);
            match all {
                [_] => vec![answer],
                _ => [Binary::Mod, Binary::FloorDivide]
                    .map(|op| lowering.code.safely(op, answer, Slot::Constant(Pause::BASE)))
                    .into(),
            }
        };
        self.either(Test::new(most, Comparison::Greater, Slot::ONE), all.len(), pause, |_| vec![Slot::ZERO; all.len()])
    }

    fn menu(&mut self, offered: &Offered) -> (Menu, Vec<Slot>) {
        let (capacity, options) = match &offered.items {
            Items::List(view, list) => {
                let items = view.shifted(usize::from(!list.exact));
                (Some(list.capacity), self.read(&items, list.capacity * list.item.size()))
            }
            Items::From(low) => (None, vec![*low]),
        };
        (Menu { option: offered.offer.option_type().clone(), capacity, is_distinct: offered.is_distinct }, options)
    }
}
