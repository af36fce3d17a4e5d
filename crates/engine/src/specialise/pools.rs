//! Keeps a pool of dice for the solver, in such a way that only what the rules ask of it stays in the state.
//!
//! A pool is a [bag](super::bags) of whole numbers, symbols or rows that were rolled. It is held three times over: falling, rising and as
//! its total. A die is put in its place without branches, so that each place hangs only on those before it. If the rules
//! read just the best three of twelve d10, the optimiser then finds all else dead, and 293,930 states become 220.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiltyard_lang::math::{Binary, Comparison, Word};
use tiltyard_lang::tree::{ListRead, LocalId};
use tiltyard_lang::{ListType, Span, Type};

use super::Lowering;
use super::layout::{joined, list_of, split};
use super::places::View;
use crate::routine::{Op, Register, Slot, Test};

/// So many dice as a pool can hold, each no larger than this, add up without overflow. The total counts no die as more.
const MODEST: Word = 1 << 55;

/// A variable's own registers are its `length` and `falling`. The unused places are zero.
pub struct Pool {
    pub length: Slot,
    pub falling: Vec<Slot>,
    pub rising: Vec<Slot>,
    pub total: Slot,
}

#[derive(Default)]
pub struct Pools {
    /// By their lengths.
    variables: FxHashMap<Slot, Arc<Pool>>,
    /// Those and their copies, by the first item of either order.
    values: FxHashMap<Slot, Arc<Pool>>,
    /// The registers through which dice go into pools.
    pub entries: Vec<Register>,
    /// The one that the last statement has started with no dice.
    pub empty: Option<Arc<Pool>>,
}

/// A row that is kept as its number is a record of one word.
pub fn is_face(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Bool | Type::Enum(_) | Type::Text | Type::Record(_)) && ty.size() == 1
}

impl Pools {
    fn add(&mut self, pool: Pool) -> Arc<Pool> {
        let pool = Arc::new(pool);
        self.values.extend([pool.falling[0], pool.rising[0]].map(|first| (first, pool.clone())));
        pool
    }

    pub fn at(&self, view: &View) -> Option<Arc<Pool>> {
        self.variables.get(&view.first()?).cloned()
    }

    /// The pool that a value is, in one order or the other. The value may have been given more room.
    fn holding(&self, value: &[Slot], ty: &Type) -> Option<Arc<Pool>> {
        let (length, items) = split(value, ty.as_list().filter(|list| is_face(&list.item))?);
        let pool = self.values.get(items.first()?)?;
        let is_whole = length == pool.length || length == Slot::count(pool.falling.len());
        (is_whole && (items.starts_with(&pool.falling) || items.starts_with(&pool.rising))).then(|| pool.clone())
    }
}

impl Lowering<'_> {
    /// Makes a pool of a variable that has just been given this first value, if it is to be one.
    pub(super) fn start_pool(&mut self, local: LocalId, value: &[Slot]) {
        let Some(list) = self.bags.pool_at(self.frame.function, local).filter(|_| self.code.is_reachable()) else {
            return;
        };
        let own = self.read(&self.frame.locals[local].clone(), 1 + list.capacity);
        let rising = (0..list.capacity).map(|_| self.code.variable(Slot::ZERO)).collect();
        let total = self.code.variable(Slot::ZERO);
        let pool = self.pools.add(Pool { length: own[0], falling: own[1..].to_vec(), rising, total });
        self.pools.variables.insert(pool.length, pool.clone());
        self.has_bags = true;
        self.refill(&pool, value.to_vec(), &self.frame.function.locals[local].ty);
        self.pools.empty = (value[0] == Slot::ZERO).then_some(pool);
    }

    /// Gives a variable's pool a new value.
    pub(super) fn refill(&mut self, pool: &Pool, mut value: Vec<Slot>, ty: &Type) {
        self.settle_with_pool(&mut value, ty);
        let Some(other) = self.pools.holding(&value, ty) else {
            let slots = pool.falling.iter().chain(&pool.rising).chain([&pool.length, &pool.total]);
            slots.for_each(|slot| self.code.assign(*slot, Slot::ZERO));
            return self.each_item(&View::of(value), list_of(ty), &mut |lowering, _, item| lowering.put(pool, item[0]));
        };
        for (own, new) in [(&pool.falling, &other.falling), (&pool.rising, &other.rising)] {
            for (at, own) in own.iter().enumerate() {
                self.code.assign(*own, new.get(at).copied().unwrap_or(Slot::ZERO));
            }
        }
        self.faces.note_copy(&other, pool.length);
        self.code.assign(pool.length, other.length);
        self.code.assign(pool.total, other.total);
    }

    /// Makes a value safe from later assignments. If it is a pool, so is the copy.
    pub(super) fn settle_with_pool(&mut self, value: &mut [Slot], ty: &Type) {
        let pool = self.pools.holding(value, ty).filter(|pool| self.pools.variables.contains_key(&pool.length));
        self.code.settle(value);
        let Some(pool) = pool else { return };
        let ((length, items), mut rising) = (split(value, list_of(ty)), pool.rising.clone());
        self.code.settle(&mut rising);
        let total = self.code.settled(pool.total);
        self.faces.note_copy(&pool, length);
        self.pools.add(Pool { length, falling: items[..rising.len()].to_vec(), rising, total });
    }

    /// Adds a die to a variable's pool that has room for it.
    pub(super) fn put(&mut self, pool: &Pool, die: Slot) {
        self.note_die(pool, die);
        let die = self.code.compute(|to| Op::Move { to, from: die });
        self.pools.entries.extend(die.register());
        for (order, stays, goes_on) in
            [(&pool.falling, Binary::Max, Binary::Min), (&pool.rising, Binary::Min, Binary::Max)]
        {
            let mut carried = die;
            for (at, &place) in order.iter().enumerate() {
                let first = self.code.safely(stays, place, carried);
                let if_new = Test::new(Slot::count(at), Comparison::Equal, pool.length);
                let if_unused = self.code.select(if_new, carried, Slot::ZERO);
                let new = self.if_used(at, pool.length, first, if_unused);
                carried = self.code.safely(goes_on, place, carried);
                self.code.assign(place, new);
            }
        }
        for (slot, more) in [(pool.total, self.modest(die)), (pool.length, Slot::ONE)] {
            let sum = self.code.safely(Binary::Add, slot, more);
            self.code.assign(slot, sum);
        }
    }

    fn modest(&mut self, die: Slot) -> Slot {
        let above = self.code.safely(Binary::Max, die, Slot::Constant(-MODEST));
        self.code.safely(Binary::Min, above, Slot::Constant(MODEST))
    }

    /// The total is the sum unless some die is huge. For ordinary dice the optimiser sees that none is.
    fn sum_of_pool(&mut self, pool: &Pool, items: &View, list: &ListType, span: Span) -> Vec<Slot> {
        let [high, low] = [(pool.falling[0], Comparison::Greater, MODEST), (pool.rising[0], Comparison::Less, -MODEST)]
            .map(|(die, comparison, end)| self.code.safely(Binary::Compare(comparison), die, Slot::Constant(end)));
        let is_huge = self.code.safely(Binary::Max, high, low);
        self.either(Test::is_true(is_huge), 1, |lowering| lowering.sum(items, list, span), |_| vec![pool.total])
    }

    /// Takes a die out of a variable's pool, by an index that has been checked.
    pub(super) fn take(&mut self, pool: &Pool, own: &View, list: &ListType, index: Slot) -> Vec<Slot> {
        let last = self.code.safely(Binary::Subtract, pool.length, Slot::ONE);
        let mirror = self.code.safely(Binary::Subtract, last, index);
        let rising = joined(self.code.variable(pool.length), pool.rising.iter().copied(), list);
        self.close_up(&View::of(rising), list, mirror);
        let die = self.close_up(own, list, index);
        let counted = self.modest(die[0]);
        let total = self.code.safely(Binary::Subtract, pool.total, counted);
        self.code.assign(pool.total, total);
        die
    }

    /// A method's result, if the list is a pool that has it at hand.
    pub(super) fn read_pool(&mut self, method: ListRead, value: &[Slot], ty: &Type, span: Span) -> Option<Vec<Slot>> {
        use ListRead::{Max, Min, Reversed, Sorted, Sum};
        self.pools.holding(value, ty).filter(|_| matches!(method, Sum | Min | Max | Sorted | Reversed))?;
        // Nothing else knows that a `var` argument can change a variable's `rising` and `total`, so they are never given out.
        let (mut value, list) = (value.to_vec(), list_of(ty));
        self.settle_with_pool(&mut value, ty);
        let (pool, (length, items)) = (self.pools.holding(&value, ty)?, split(&value, list));
        let order = match method {
            Sum => return Some(self.sum_of_pool(&pool, &View::of(&value[..]), list, span)),
            Max => &pool.falling,
            Reversed if items.starts_with(&pool.rising) => &pool.falling,
            _ => &pool.rising,
        };
        if matches!(method, Min | Max) {
            self.require_items(length, "choose from", span);
            return Some(vec![order[0]]);
        }
        self.faces.note_ordered(&pool);
        Some(joined(length, order.iter().copied(), list))
    }
}
