//! Finds out whether the rules could tell which member of a team stands where. If they cannot, the team is *anonymous*,
//! and [`super::teams`] may sort it.
//!
//! They cannot if they only count the members, add them up, do the same to each, or take one at random. An index that
//! was picked at random is a *handle*. It may only index its own team, and the team keeps still until its last use.

use rustc_hash::FxHashMap;
use tiltyard_lang::Type;
use tiltyard_lang::order::{is_order_free, only_compares, tracks_in_order};
use tiltyard_lang::tree::{Argument, Effects, Expr, Function, Kind, ListRead, LocalId, Options, Place, Step, TrackId};

use super::bags::address;
use super::fusion::surely_ends;
use super::layout::list_of;

#[derive(Default)]
pub struct Anonymity {
    /// As for [`super::bags::Bags::of`].
    pub rounded: Option<TrackId>,
    pub rates: bool,
    /// For each function's variable that is anonymous there: whether the function may leave it unsorted.
    known: FxHashMap<(usize, LocalId), Option<bool>>,
    /// The statements that may have changed some of their function's teams, and after which no handle is held.
    pub sorts_after: FxHashMap<usize, Vec<LocalId>>,
}

/// Goes through one function, for one team. Its methods say whether all that they were given keeps the team anonymous.
struct Search<'s> {
    found: &'s mut Anonymity,
    function: &'s Function,
    team: LocalId,
    /// The variables that hold a handle, and those that hold a list of them.
    handles: Vec<LocalId>,
    is_held: bool,
    is_unsorted: bool,
}

impl Anonymity {
    pub fn holds_for(&mut self, function: &Function, team: LocalId) -> bool {
        self.leaves_unsorted(function, team).is_some()
    }

    fn leaves_unsorted(&mut self, function: &Function, team: LocalId) -> Option<bool> {
        if let Some(known) = self.known.get(&(address(function), team)) {
            return *known;
        }
        let mut search = Search::new(self, function, team);
        let answer = search.allows(&function.body).then_some(search.is_unsorted);
        *self.known.entry((address(function), team)).or_insert(answer)
    }
}

fn is_local(expr: &Expr, local: LocalId) -> bool {
    matches!(expr.unwidened().kind, Kind::Local(own) if own == local)
}

impl<'s> Search<'s> {
    fn new(found: &'s mut Anonymity, function: &'s Function, team: LocalId) -> Self {
        Search { found, function, team, handles: Vec::new(), is_held: false, is_unsorted: false }
    }

    fn holding(&mut self, look: impl FnOnce(&mut Self) -> bool) -> bool {
        let was_held = std::mem::replace(&mut self.is_held, true);
        let is_allowed = look(self);
        self.is_held = was_held;
        is_allowed
    }

    fn allows(&mut self, expr: &Expr) -> bool {
        let team = self.team;
        match &expr.kind {
            Kind::Log(..) => true,
            Kind::Local(local) => *local != team && !self.handles.contains(local),
            Kind::Block(statements) => self.block(statements),
            Kind::Index(list, index) if is_local(list, team) => self.is_handle(index),
            Kind::Let(copy, value) if is_local(value, team) => self.found.holds_for(self.function, *copy),
            Kind::Assign(place, _, value) if place.local == team => {
                self.holding(|it| it.place(place) && it.allows(value))
            }
            Kind::Change(_, place, arguments) if place.local == team => {
                self.holding(|it| it.place(place) && arguments.iter().all(|argument| it.allows(argument)))
            }
            Kind::Call(function, arguments) => {
                let is_member = |place: &Place| place.local == team && !place.path.is_empty();
                match arguments.iter().filter_map(Argument::shared).any(is_member) {
                    true => self.holding(|it| it.call(function, arguments)),
                    false => self.call(function, arguments),
                }
            }
            Kind::Read(ListRead::Len, parts) if self.are_handles(&parts[0]) => true,
            Kind::Read(method, parts) if self.are_members(&parts[0]) => {
                use ListRead::{Count, Len, Max, Min, Sorted, Sum};
                // Floats round differently in another order, and 0 has two of them.
                let is_whole = list_of(&parts[0].ty).item != Type::Float;
                (matches!(method, Len | Count) || is_whole && matches!(method, Sum | Min | Max | Sorted))
                    && parts[1..].iter().all(|sought| !sought.effects.has(Effects::CHANGES) && self.allows(sought))
            }
            Kind::Pick(list, None) if self.are_members(list) => true,
            Kind::ForList { item, list, body, .. } if self.are_members(list) => {
                self.takes_any_order(*item, body) && self.allows(body)
            }
            Kind::ForList { item, list, body, .. } if self.are_handles(list) => self.each_place(*item, body),
            Kind::ForRange { counter, low, high, inclusive, body } if self.is_indexed_by(*counter, body) => {
                let last = list_of(&self.function.locals[team].ty).capacity as i64 - i64::from(*inclusive);
                let is = |end: &Expr, number| matches!(&end.kind, Kind::Constant(value) if value.word() == number);
                let is_length = matches!(&high.kind, Kind::Read(ListRead::Len, of) if is_local(&of[0], team));
                let is_exact = list_of(&self.function.locals[team].ty).exact;
                is(low, 0) && (is_exact && is(high, last) || is_length && !inclusive) && self.each_place(*counter, body)
            }
            kind => {
                let mut is_allowed = true;
                kind.each_part(&mut |part| is_allowed = is_allowed && self.allows(part));
                is_allowed
            }
        }
    }

    fn block(&mut self, statements: &[Expr]) -> bool {
        let (was_held, mut held_until) = (self.is_held, 0);
        let mut may_stay_unsorted = std::mem::take(&mut self.is_unsorted);
        for (at, statement) in statements.iter().enumerate() {
            self.is_held = was_held || at < held_until;
            match &statement.kind {
                Kind::Let(local, value)
                    if !self.function.locals[*local].changeable
                        && (self.is_handle(value) || self.are_handles(value)) =>
                {
                    self.handles.push(*local);
                    let last_use = statements.iter().rposition(|later| later.mentions(*local));
                    held_until = held_until.max(1 + last_use.unwrap_or(at));
                }
                _ if !self.allows(statement) => return false,
                _ => {}
            }
            may_stay_unsorted |= self.is_unsorted && statement.effects.has(Effects::LEAVES);
            if !was_held && at + 1 >= held_until && std::mem::take(&mut self.is_unsorted) {
                self.found.sorts_after.entry(address(statement)).or_default().push(self.team);
            }
        }
        (self.is_held, self.is_unsorted) = (was_held, self.is_unsorted || may_stay_unsorted);
        true
    }

    /// A place that is changed.
    fn place(&mut self, place: &Place) -> bool {
        let is_ours = place.local == self.team;
        self.is_unsorted |= is_ours;
        (!is_ours || matches!(place.path.first(), Some(Step::Index(index)) if self.is_handle(index)))
            && place.indices().skip(usize::from(is_ours)).all(|index| self.allows(index))
    }

    fn call(&mut self, function: &Function, arguments: &[Argument]) -> bool {
        arguments.iter().enumerate().all(|(theirs, argument)| match argument {
            Argument::Copy(value) if is_local(value, self.team) => self.found.holds_for(function, theirs),
            Argument::Copy(value) => self.allows(value),
            Argument::Shared(place) if place.local == self.team && place.path.is_empty() => {
                let leaves_unsorted = self.found.leaves_unsorted(function, theirs);
                self.is_unsorted |= leaves_unsorted == Some(true);
                leaves_unsorted.is_some() && !self.is_held
            }
            Argument::Shared(place) => self.place(place),
        })
    }

    fn is_handle(&mut self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Local(local) => self.handles.contains(local) && expr.ty.as_list().is_none(),
            Kind::Pick(list, None) => self.are_handles(list),
            // A player with no rating to follow picks at random.
            Kind::Choose(_, offers) if let [offer] = &offers[..] => {
                matches!(&offer.options, Options::List(list) if self.are_handles(list))
                    && !(self.found.rates && offer.rating.is_some())
                    && self.only_looks(&offer.side)
            }
            Kind::Call(function, arguments) if let [only] = function.body.statements() => {
                let result = if let Kind::Return(value) = &only.kind { value } else { only };
                matches!(&arguments[..], [Argument::Copy(value)] if is_local(value, self.team))
                    && Search::new(self.found, function, 0).is_handle(result)
            }
            _ => false,
        }
    }

    fn are_handles(&mut self, list: &Expr) -> bool {
        match (&list.unwidened().kind, list.unwidened().as_filter()) {
            (Kind::Local(local), _) => self.handles.contains(local) && list.ty.as_list().is_some(),
            (Kind::Read(ListRead::Indices, of), _) => is_local(&of[0], self.team),
            (_, Some(filter)) if self.are_handles(filter.list) => {
                self.handles.push(filter.item);
                self.only_looks(filter.test)
            }
            _ => false,
        }
    }

    /// Whether a list is the team, or was made from it member by member.
    fn are_members(&mut self, list: &Expr) -> bool {
        let list = list.unwidened();
        let made = list.as_filter().map(|filter| (filter.list, filter.test)).or_else(|| list.as_map());
        is_local(list, self.team) || made.is_some_and(|(from, each)| self.are_members(from) && self.only_looks(each))
    }

    fn only_looks(&mut self, expr: &Expr) -> bool {
        !expr.effects.has(Effects::ACTS) && surely_ends(expr) && self.allows(expr)
    }

    fn is_indexed_by(&self, counter: LocalId, body: &Expr) -> bool {
        let mut is = false;
        body.each_node(&mut |node| is |= self.is_member_at(counter, node));
        body.each_change(&mut |place| is |= self.is_place_at(counter, place));
        is
    }

    fn is_member_at(&self, handle: LocalId, expr: &Expr) -> bool {
        matches!(&expr.kind, Kind::Index(list, index) if is_local(list, self.team) && is_local(index, handle))
    }

    fn is_place_at(&self, handle: LocalId, place: &Place) -> bool {
        place.local == self.team && matches!(place.path.first(), Some(Step::Index(index)) if is_local(index, handle))
    }

    /// A loop over the team's places.
    fn each_place(&mut self, handle: LocalId, body: &Expr) -> bool {
        self.handles.push(handle);
        (self.takes_any_order(handle, body) || self.treats_each_alone(handle, body))
            && self.holding(|it| it.allows(body))
    }

    fn takes_any_order(&self, item: LocalId, body: &Expr) -> bool {
        let mut filled = Vec::new();
        let is_free = is_order_free(body, &mut filled) && filled.is_empty() && surely_ends(body);
        is_free && !tracks_in_order(body, self.found.rounded) || self.only_counts(item, body)
    }

    /// Whether a loop does the very same for each member that passes a test, and nothing for the others.
    fn only_counts(&self, item: LocalId, body: &Expr) -> bool {
        let Some((Expr { kind: Kind::If(branches, otherwise), .. }, rest)) = body.statements().split_first() else {
            return !body.mentions(item);
        };
        let [(test, then)] = &branches[..] else { return !body.mentions(item) };
        let mut is_steady = only_compares(test, &|node| self.is_member_at(item, node));
        body.each_change(&mut |place| is_steady &= !test.mentions(place.local));
        let skips = matches!(then.statements(), [Expr { kind: Kind::Continue, .. }]);
        let has_idle_side = otherwise.is_constant() && (skips || rest.is_empty());
        !body.mentions(item) || is_steady && has_idle_side && !rest.iter().chain([then]).any(|it| it.mentions(item))
    }

    /// Whether a loop's body sees and changes only the one member, besides its own variables.
    fn treats_each_alone(&self, handle: LocalId, body: &Expr) -> bool {
        let (mut own, mut is_alone, mut uses) = (Vec::new(), true, 0);
        body.each_node(&mut |node| {
            uses += i32::from(matches!(node.kind, Kind::Local(local) if local == self.team));
            uses -= i32::from(self.is_member_at(handle, node));
            match node.kind {
                Kind::Let(local, _) => own.push(local),
                Kind::Break | Kind::Return(_) => is_alone = false,
                _ => {}
            }
        });
        body.each_change(&mut |place| is_alone &= own.contains(&place.local) || self.is_place_at(handle, place));
        is_alone && uses == 0 && surely_ends(body) && !tracks_in_order(body, self.found.rounded)
    }
}
