//! Lets the solver run `for face in roll_pool() { ... }` one die at a time, as each is pushed. The list is then dead, where
//! it would have multiplied the states by all its orders.
//!
//! This mixes the draws of the function with those of the loop, so it keeps the odds but not a seed's battle.

use tiltyard_lang::tree::{Argument, Effects, Expr, Function, Kind, LocalId, Place};

use super::Lowering;
use super::calls::Frame;
use super::places::View;
use crate::routine::Slot;

/// Beyond this bulk, it is not looked into whether something ends.
const LOOKED_INTO: usize = 2000;

/// A `for` loop, in the function that called the present one, which takes each item as it is pushed.
pub struct Consumer<'q> {
    frame: Frame<'q>,
    filled: LocalId,
    item: LocalId,
    body: &'q Expr,
}

/// The call that makes a loop's list, and the variable that it fills, if neither could tell that they take turns.
pub fn producer<'q>(list: &'q Expr, body: &Expr) -> Option<(&'q Function, &'q [Argument], LocalId)> {
    let Kind::Call(function, arguments) = &list.kind else { return None };
    let effects = function.body.effects;
    let is_unnoticed = effects.has(Effects::DRAWS)
        && !effects.has(Effects::REPORTS | Effects::CHOOSES | Effects::SHUFFLES)
        && !body.effects.has(Effects::LEAVES | Effects::CHOOSES)
        && arguments.iter().all(|argument| argument.shared().is_none())
        && surely_ends(&function.body)
        && surely_ends(body);
    Some((&**function, &arguments[..], function.filled_list().filter(|_| is_unnoticed)?))
}

pub fn surely_ends(expr: &Expr) -> bool {
    let mut ends = expr.bulk <= LOOKED_INTO;
    expr.each_node(&mut |node| {
        ends = ends
            && match &node.kind {
                Kind::While(..) => false,
                Kind::Call(function, _) => surely_ends(&function.body),
                Kind::Record { defaults, .. } => defaults.iter().all(|(_, default)| surely_ends(&default.body)),
                _ => true,
            };
    });
    ends
}

impl<'q> Lowering<'q> {
    /// Lowers a `for` loop into the function that makes its list, if it can.
    pub(super) fn fuse(&mut self, item: LocalId, list: &'q Expr, body: &'q Expr) -> Option<()> {
        let (function, arguments, filled) = self.bags.has_pools.then(|| producer(list, body))??;
        let frame = self.enter(function, arguments, list.span);
        // The loop may change the variables that they were read from.
        for (local, argument) in function.locals[..function.arguments].iter().enumerate() {
            let mut value = self.read(&self.frame.locals[local].clone(), argument.ty.size());
            self.code.settle(&mut value);
            self.frame.locals[local] = View::of(value);
        }
        self.frame.consumer = Some(Box::new(Consumer { frame, filled, item, body }));
        self.give_back(&function.body);
        let caller = self.frame.consumer.take().expect("a frame keeps its consumer").frame;
        self.leave(caller);
        self.has_bags = true;
        Some(())
    }

    /// Gives an item that has just been pushed to the loop that waits for it, if there is one.
    pub(super) fn feed(&mut self, list: &Place, item: Vec<Slot>) {
        let Some(mut consumer) = self.frame.consumer.take_if(|consumer| consumer.filled == list.local) else { return };
        std::mem::swap(&mut self.frame, &mut consumer.frame);
        self.bind(consumer.item, item);
        self.value(consumer.body);
        std::mem::swap(&mut self.frame, &mut consumer.frame);
        self.frame.consumer = Some(consumer);
    }
}
