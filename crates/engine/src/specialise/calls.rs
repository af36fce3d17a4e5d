//! Writes a call out in place. A `var` argument is the caller's own registers, so nothing is copied back.

use rustc_hash::FxHashSet;
use tiltyard_lang::math::{Binary, Comparison};
use tiltyard_lang::tree::{Argument, Effects, Expr, Function, LocalId, Place};
use tiltyard_lang::{Span, Type};

use super::builder::Join;
use super::fusion::Consumer;
use super::places::View;
use super::{Lowering, Purpose};
use crate::routine::{Cause, Op, Reason, Slot, Test, Variable};

pub struct Frame<'q> {
    pub function: &'q Function,
    pub locals: Vec<View>,
    pub loops: Vec<LoopExits>,
    pub consumer: Option<Box<Consumer<'q>>>,
    returns: Returns,
    /// Whether it is a game's outermost function that gives an outcome, which is what its players play for.
    is_battle: bool,
}

#[derive(Default)]
pub struct LoopExits {
    pub breaks: Join,
    pub continues: Join,
}

enum Returns {
    Value(Join),
    /// The call is a condition, so each `return` goes straight to one of its two sides.
    Sides(Join, Join),
}

impl<'q> Frame<'q> {
    pub fn new(function: &'q Function) -> Self {
        let locals = vec![View::of([]); function.locals.len()];
        let returns = Returns::Value(Join::default());
        Frame { function, locals, loops: Vec::new(), consumer: None, returns, is_battle: false }
    }
}

impl<'q> Lowering<'q> {
    /// Gives a variable its first value.
    pub(super) fn bind(&mut self, local: LocalId, mut value: Vec<Slot>) {
        let declared = &self.frame.function.locals[local];
        if declared.changeable {
            value.iter_mut().for_each(|slot| *slot = self.code.variable(*slot));
        }
        let slots: std::sync::Arc<[Slot]> = value.into();
        if (self.purpose.is_solved() || self.solving.is_some())
            && !declared.name.is_empty()
            && slots.iter().any(|slot| slot.register().is_some())
        {
            let (name, ty) = (declared.name.clone(), declared.ty.clone());
            self.variables.push(Variable { name, ty, span: declared.span, slots: slots.clone() });
        }
        if self.frame.is_battle && (declared.changeable || local >= self.frame.function.arguments) {
            self.pauses.shown.push((declared, slots.clone()));
        }
        self.frame.locals[local] = View::of(slots);
    }

    pub(super) fn step(&mut self) {
        if !self.purpose.is_solved() {
            self.code.emit(Op::Steps { count: Slot::ONE, in_log: self.in_log });
        }
    }

    /// The query's own function, as if it were called with these values. Gives its result, and then its `var` arguments.
    pub(super) fn called_by_host(&mut self, inputs: Vec<Vec<Slot>>) -> [Vec<Slot>; 2] {
        let function = self.frame.function;
        self.step();
        inputs.into_iter().enumerate().for_each(|(local, value)| self.bind(local, value));
        let arguments = self.frame.locals.clone().into_iter().zip(&function.locals[..function.arguments]);
        let mut result = self.value_of_body(Frame::new(function));
        result.resize(function.result.size(), Slot::ZERO);
        let changeable = arguments.filter(|(_, local)| local.changeable);
        [result, changeable.flat_map(|(view, local)| self.read(&view, local.ty.size())).collect()]
    }

    pub(super) fn call(&mut self, function: &'q Function, arguments: &'q [Argument], span: Span) -> Vec<Slot> {
        let caller = self.enter(function, arguments, span);
        let is_battle = self.frame.is_battle;
        let value = self.value_of_body(caller);
        if is_battle {
            (self.pauses.is_in_battle, self.pauses.shown) = (false, Vec::new());
        }
        value
    }

    /// Calls a function that gives a bool, and gives the paths on which it is true and those on which it is false.
    pub(super) fn call_condition(
        &mut self,
        function: &'q Function,
        arguments: &'q [Argument],
        span: Span,
    ) -> (Join, Join) {
        let caller = self.enter(function, arguments, span);
        self.frame.returns = Returns::Sides(Join::default(), Join::default());
        self.give_back(&function.body);
        match std::mem::replace(&mut self.frame, caller).returns {
            Returns::Sides(yes, no) => (yes, no),
            Returns::Value(_) => unreachable!("a frame keeps its kind of return"),
        }
    }

    /// A field's default, from the slots of the fields before it.
    pub(super) fn default(&mut self, function: &'q Function, mut earlier: &[Slot]) -> Vec<Slot> {
        let caller = std::mem::replace(&mut self.frame, Frame::new(function));
        for (local, field) in function.locals[..function.arguments].iter().enumerate() {
            let (value, rest) = earlier.split_at(field.ty.size());
            self.frame.locals[local] = View::of(value);
            earlier = rest;
        }
        self.value_of_body(caller)
    }

    fn value_of_body(&mut self, caller: Frame<'q>) -> Vec<Slot> {
        self.give_back(&self.frame.function.body);
        self.leave(caller)
    }

    /// Moves back into the caller's frame, and gives what was returned.
    pub(super) fn leave(&mut self, caller: Frame<'q>) -> Vec<Slot> {
        match std::mem::replace(&mut self.frame, caller).returns {
            Returns::Value(join) => self.code.meet(join),
            Returns::Sides(..) => unreachable!("a frame keeps its kind of return"),
        }
    }

    /// Returns `value` from the present function.
    pub(super) fn give_back(&mut self, value: &'q Expr) {
        if let Returns::Sides(..) = self.frame.returns {
            let sides = self.condition(value);
            if let Returns::Sides(yes, no) = &mut self.frame.returns {
                self.code.forward(sides.0, yes);
                self.code.forward(sides.1, no);
            }
        } else {
            let value = self.value(value);
            if self.frame.is_battle {
                self.pause_at_end(Reason::BattleOver, &value, &Type::outcome());
            }
            if let Returns::Value(join) = &mut self.frame.returns {
                self.code.arrive(join, value);
            }
        }
    }

    /// Works out the arguments and moves into the callee's frame. Gives the caller's.
    pub(super) fn enter(&mut self, function: &'q Function, arguments: &'q [Argument], span: Span) -> Frame<'q> {
        let changes = |argument: &Argument| match argument {
            Argument::Copy(value) => value.effects.has(Effects::CHANGES),
            Argument::Shared(place) => place.indices().any(|index| index.effects.has(Effects::CHANGES)),
        };
        let last_change = arguments.iter().rposition(changes).unwrap_or(0);
        let mut copied: Vec<(LocalId, Vec<Slot>)> = Vec::new();
        let mut shared: Vec<(LocalId, &Place, Vec<Slot>)> = Vec::new();
        for (local, argument) in arguments.iter().enumerate() {
            match argument {
                Argument::Copy(value) if local < last_change => copied.push((local, self.settled_value(value))),
                Argument::Copy(value) => copied.push((local, self.value(value))),
                Argument::Shared(place) => shared.push((local, place, self.indices(place))),
            }
        }

        let mut callee = Frame::new(function);
        callee.is_battle = self.purpose == Purpose::Game
            && function.result == Type::outcome()
            && !std::mem::replace(&mut self.pauses.is_in_battle, true);
        let mut changeable = FxHashSet::default();
        for (count, (local, place, indices)) in shared.iter().enumerate() {
            callee.locals[*local] = self.reach(place, indices);
            if self.code.is_reachable() {
                changeable.extend(callee.locals[*local].reach(place.ty.size()));
            }
            for (_, other, others) in &shared[..count] {
                if let Some(depth) = place.overlaps_by_indices(other) {
                    self.require_distinct(&indices[..depth], &others[..depth], span);
                }
            }
        }
        self.step();
        let caller = std::mem::replace(&mut self.frame, callee);
        for (local, mut value) in copied {
            // A copy may stay in the caller's registers, unless the callee can change those.
            value
                .iter_mut()
                .filter(|slot| changeable.contains(*slot))
                .for_each(|slot| *slot = self.code.settled(*slot));
            self.bind(local, value);
        }
        caller
    }

    fn require_distinct(&mut self, a: &[Slot], b: &[Slot], span: Span) {
        let mut differs = Slot::ZERO;
        for (a, b) in a.iter().zip(b) {
            let here = self.code.safely(Binary::Compare(Comparison::NotEqual), *a, *b);
            differs = self.code.safely(Binary::Max, differs, here);
        }
        self.code.require(Test::is_true(differs), [Slot::ZERO; 2], span, Cause::Overlap);
    }
}
