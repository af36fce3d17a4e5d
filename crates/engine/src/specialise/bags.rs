//! Finds the lists whose order nothing ever looks at, so that the solver can keep them sorted.
//!
//! Five cards can be dealt from twenty in 1,860,480 orders, but they make only 15,504 hands. If a hand is only ever
//! counted, added up or drawn from, sorting it changes no probability, and equal hands merge.
//!
//! Lists live in homes: a variable, a record's field, or a function's result. A home is ordered if something reads or
//! changes it by index, compares it or loops over it in a way that could tell, or if its list can flow into another
//! home that is. Whole numbers are taken to add up alike in any order, which they do unless a part of the sum overflows.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tiltyard_lang::order::{is_order_free, tracks_in_order};
use tiltyard_lang::tree::{
    Argument, Effects, Expr, Function, Kind, ListChange, ListRead, LocalId, Offer, Options, Place, Step, TrackId,
};
use tiltyard_lang::{ListType, Type};

use super::fusion::producer;
use super::layout::{field_of, list_of};
use super::pools::is_face;

/// Functions and records are known by their addresses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Home {
    Local(usize, LocalId),
    Field(usize, usize),
    Result(usize),
    /// Wherever order matters.
    Ordered,
    /// Wherever it does not.
    Unordered,
}

#[derive(Default)]
pub struct Bags {
    ordered: FxHashSet<Home>,
    /// Those that dice fill, and those that their lists flow into.
    rolled: FxHashSet<Home>,
    /// Whether anything draws from a list. If not, only pools are sorted: any other sort keeps even unread fields live.
    draws_items: bool,
    /// Whether [`super::pools`] and [`super::fusion`] apply. They do not in a game, whose routine is played too.
    pub has_pools: bool,
}

/// A pool's code grows with its room.
pub const LARGEST_POOL: usize = 128;

struct Search<'q> {
    function: &'q Function,
    seen: FxHashSet<usize>,
    /// For each home, those whose lists flow into it.
    sources: FxHashMap<Home, Vec<Home>>,
    found: Bags,
    /// Whether the innermost loop around the present code draws.
    is_rolling: bool,
    rounded: Option<TrackId>,
    /// Whether either side follows its ratings.
    rates: bool,
}

pub fn address<T>(thing: &T) -> usize {
    std::ptr::from_ref(thing).addr()
}

fn field_home(record: &Type, field: usize) -> Home {
    match record {
        Type::Record(record) => Home::Field(Arc::as_ptr(record).addr(), field),
        _ => Home::Ordered,
    }
}

/// A place's home and its type. An item of a list has no home of its own.
fn home_of<'f>(function: &'f Function, local: LocalId, path: &[Step]) -> (Home, &'f Type) {
    path.iter().fold((Home::Local(address(function), local), &function.locals[local].ty), |(_, ty), step| match step {
        Step::Field(field) => (field_home(ty, *field), field_of(ty, *field).1),
        Step::Index(_) => (Home::Ordered, &list_of(ty).item),
    })
}

impl Bags {
    /// `rounded` is a track of floats whose total is wanted to the last bit, which depends on the order of its parts.
    pub fn of(query: &Function, rounded: Option<TrackId>, rates: [bool; 2], has_pools: bool) -> Bags {
        let ((seen, sources), rates) = (Default::default(), rates.contains(&true));
        let found = Bags { has_pools, ..Bags::default() };
        let mut search = Search { function: query, seen, sources, found, is_rolling: false, rounded, rates };
        search.visit(&query.body, Home::Ordered);
        search.compared(&query.result);
        let ordered = reached(vec![Home::Ordered], &search.sources);
        let mut targets: FxHashMap<Home, Vec<Home>> = FxHashMap::default();
        for (into, sources) in &search.sources {
            sources
                .iter()
                .filter(|from| !ordered.contains(from))
                .for_each(|from| targets.entry(*from).or_default().push(*into));
        }
        Bags { ordered, rolled: reached(search.found.rolled.drain().collect(), &targets), ..search.found }
    }

    /// The type of the list at this place, if it may be sorted and that is likely to merge states.
    pub fn bag_at<'f>(&self, function: &'f Function, local: LocalId, path: &[Step]) -> Option<&'f ListType> {
        let is_worth_it = self.draws_items && !function.locals[local].name.is_empty();
        self.unordered(function, local, home_of(function, local, path)).filter(|_| is_worth_it)
    }

    /// The type of a variable, if it is to be one of the [`super::pools`].
    pub fn pool_at<'f>(&self, function: &'f Function, local: LocalId) -> Option<&'f ListType> {
        let place =
            Some(home_of(function, local, &[])).filter(|(home, _)| self.has_pools && self.rolled.contains(home))?;
        // Where cards are drawn, a hand is sorted as a bag, which costs less.
        let suits = |item: &Type| is_face(item) && !(self.draws_items && matches!(item, Type::Record(_) | Type::Text));
        self.unordered(function, local, place).filter(|list| suits(&list.item) && list.capacity <= LARGEST_POOL)
    }

    fn unordered<'f>(&self, function: &Function, local: LocalId, (home, ty): (Home, &'f Type)) -> Option<&'f ListType> {
        let is_free = function.locals[local].changeable && !self.ordered.contains(&home);
        ty.as_list().filter(|list| is_free && !list.exact && list.capacity > 1)
    }
}

fn reached(mut open: Vec<Home>, next: &FxHashMap<Home, Vec<Home>>) -> FxHashSet<Home> {
    let mut reached = FxHashSet::default();
    while let Some(home) = open.pop() {
        if reached.insert(home) {
            open.extend(next.get(&home).into_iter().flatten());
        }
    }
    reached
}

impl<'q> Search<'q> {
    fn flows(&mut self, from: Home, into: Home) {
        self.sources.entry(into).or_default().push(from);
    }

    fn local(&self, local: LocalId) -> Home {
        Home::Local(address(self.function), local)
    }

    fn place(&mut self, place: &'q Place) -> Home {
        for (depth, step) in place.path.iter().enumerate() {
            if let Step::Index(index) = step {
                self.flows(home_of(self.function, place.local, &place.path[..depth]).0, Home::Ordered);
                self.visit(index, Home::Ordered);
            }
        }
        home_of(self.function, place.local, &place.path).0
    }

    /// Comparing or showing a value looks at the order of every list inside it.
    fn compared(&mut self, ty: &Type) {
        match ty {
            Type::List(list) => self.compared(&list.item),
            Type::Record(record) if self.seen.insert(Arc::as_ptr(record).addr()) => {
                for (position, field) in record.fields.iter().enumerate() {
                    self.flows(field_home(ty, position), Home::Ordered);
                    self.compared(&field.ty);
                }
            }
            _ => {}
        }
    }

    fn function(&mut self, function: &'q Function, into: Home) {
        self.flows(Home::Result(address(function)), into);
        if self.seen.insert(address(function)) {
            let caller = (std::mem::replace(&mut self.function, function), std::mem::take(&mut self.is_rolling));
            self.visit(&function.body, Home::Result(address(function)));
            (self.function, self.is_rolling) = caller;
        }
    }

    /// Follows an expression whose value goes `into` a home.
    fn visit(&mut self, expr: &'q Expr, into: Home) {
        match &expr.kind {
            Kind::Local(local) => self.flows(self.local(*local), into),
            Kind::Field(record, field) => {
                self.flows(field_home(&record.ty, *field), into);
                self.visit(record, Home::Unordered);
            }
            Kind::Widen(value) | Kind::Shuffle { dealt: value, .. } => self.visit(value, into),
            Kind::Block(statements) => statements.iter().enumerate().for_each(|(at, each)| {
                self.visit(each, if at + 1 == statements.len() { into } else { Home::Unordered })
            }),
            Kind::If(branches, otherwise) => branches
                .iter()
                .flat_map(|(test, branch)| [test, branch])
                .chain([&**otherwise])
                .for_each(|part| self.visit(part, into)),
            Kind::Let(local, value) => self.visit(value, self.local(*local)),
            Kind::Return(value) => self.visit(value, Home::Result(address(self.function))),
            Kind::Assign(place, _, value) => {
                let home = self.place(place);
                self.visit(value, home);
            }
            Kind::Record { given, defaults } => {
                given.iter().for_each(|(field, value)| self.visit(value, field_home(&expr.ty, *field)));
                for (field, default) in defaults {
                    (0..*field).for_each(|earlier| {
                        self.flows(field_home(&expr.ty, earlier), Home::Local(address(&**default), earlier))
                    });
                    self.function(default, field_home(&expr.ty, *field));
                }
            }
            Kind::With(base, given) => {
                self.visit(base, Home::Unordered);
                given.iter().for_each(|(field, value)| self.visit(value, field_home(&expr.ty, *field)));
            }
            Kind::Call(function, arguments) => {
                for (local, argument) in arguments.iter().enumerate() {
                    let theirs = Home::Local(address(&**function), local);
                    match argument {
                        Argument::Copy(value) => self.visit(value, theirs),
                        Argument::Shared(place) => {
                            let ours = self.place(place);
                            self.flows(ours, theirs);
                            self.flows(theirs, ours);
                        }
                    }
                }
                self.function(function, into);
            }
            // `hand.remove(hand.index_of(card))` leaves the same cards whatever their order.
            Kind::Change(ListChange::Remove, place, index)
                if let Kind::Read(ListRead::IndexOf, parts) = &index[0].kind
                    && place.is_read_by(&parts[0])
                    && !parts[1].effects.has(Effects::CHANGES) =>
            {
                self.place(place);
                self.compared(&parts[1].ty);
                self.visit(&parts[1], Home::Ordered);
            }
            Kind::Change(method, place, arguments) => {
                let home = self.place(place);
                if matches!(method, ListChange::Insert | ListChange::Remove | ListChange::Pop) {
                    self.flows(home, Home::Ordered);
                }
                self.found.draws_items |= matches!(method, ListChange::TakeRandom | ListChange::TakeUnseen);
                let varies = |item: &Expr| item.effects.has(Effects::DRAWS) || (self.is_rolling && !item.is_constant());
                if *method == ListChange::Push && varies(&arguments[0]) {
                    self.found.rolled.insert(home);
                }
                arguments.iter().for_each(|argument| self.visit(argument, Home::Ordered));
            }
            Kind::Read(method, parts) => self.read(*method, parts, into),
            Kind::Pick(list, None) => self.visit(list, Home::Unordered),
            Kind::Choose(_, offers) => offers.iter().for_each(|offer| self.offer(offer)),
            Kind::ForList { list, body, .. } => {
                let mut filled = Vec::new();
                let is_free = is_order_free(body, &mut filled) && !tracks_in_order(body, self.rounded);
                let is_fused = self.found.has_pools && producer(list, body).is_some();
                if is_fused {
                    self.visit(list, Home::Unordered);
                } else if !is_free {
                    self.visit(list, Home::Ordered);
                } else {
                    // The list has a home of its own for the loop's sake, which flows into all that the body fills.
                    let looped = Home::Result(address(&**list));
                    filled
                        .into_iter()
                        .for_each(|place| self.flows(looped, home_of(self.function, place.local, &place.path).0));
                    self.visit(list, looped);
                }
                self.turn(body, is_fused);
            }
            Kind::ForRange { low, high, body, .. } => {
                [low, high].into_iter().for_each(|end| self.visit(end, Home::Ordered));
                self.turn(body, false);
            }
            Kind::While(condition, body) => {
                self.visit(condition, Home::Ordered);
                self.turn(body, false);
            }
            Kind::Log(..) => {}
            kind => {
                if let Kind::Equal(a, _) = kind {
                    self.compared(&a.ty);
                }
                kind.each_part(&mut |part| self.visit(part, Home::Ordered));
            }
        }
    }

    /// Follows the body of a loop.
    fn turn(&mut self, body: &'q Expr, is_fused: bool) {
        let around = std::mem::replace(&mut self.is_rolling, is_fused || body.effects.has(Effects::DRAWS));
        self.visit(body, Home::Unordered);
        self.is_rolling = around;
    }

    /// Options go by their values. Only a tie between ratings goes by their order.
    fn offer(&mut self, offer: &'q Offer) {
        self.visit(&offer.side, Home::Ordered);
        self.compared(offer.option_type());
        let breaks_ties = self.rates && offer.rating.is_some();
        match &offer.options {
            Options::List(list) => self.visit(list, if breaks_ties { Home::Ordered } else { Home::Unordered }),
            Options::Range { low, high, .. } => [low, high].into_iter().for_each(|end| self.visit(end, Home::Ordered)),
        }
        offer.rating.iter().filter(|_| breaks_ties).for_each(|(_, rating)| self.visit(rating, Home::Ordered));
    }

    fn read(&mut self, method: ListRead, parts: &'q [Expr], into: Home) {
        let item = &list_of(&parts[0].ty).item;
        let home = match method {
            ListRead::Reversed => into,
            ListRead::IndexOf | ListRead::Order => Home::Ordered,
            // Floats round differently in another order.
            ListRead::Sum if *item == Type::Float => Home::Ordered,
            _ => Home::Unordered,
        };
        self.visit(&parts[0], home);
        for sought in &parts[1..] {
            self.compared(item);
            self.visit(sought, Home::Ordered);
        }
    }
}
