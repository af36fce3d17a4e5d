//! Visits the expressions inside an expression.

use super::{Argument, Expr, Kind, Offer, Options, Place, Step};

/// Visits the expressions directly inside one, for both shared and mutable borrows.
macro_rules! each_part {
    ($kind:expr, $visit:ident) => {{
        use Kind::*;
        macro_rules! indices {
            ($path:expr) => {
                for step in $path {
                    if let Step::Index(index) = step {
                        $visit(index);
                    }
                }
            };
        }
        match $kind {
            Constant(_) | Open(_) | Local(_) | Break | Continue | Fail(_) => {}
            Field(a, _) | RowNamed(_, a) | Widen(a) | Unary(_, a) | Not(a) | Within(_, a) | Repeat(a) => $visit(a),
            Let(_, a) | Return(a) | Track { key: None, value: a, .. } | Expect(a) | Pick(a, None) => $visit(a),
            Shuffle { dealt: a, .. } | Watch { key: None, body: a, .. } => $visit(a),
            Index(a, b)
            | Binary(_, a, b)
            | Equal(a, b)
            | And(a, b)
            | Or(a, b)
            | Draw(_, a, b)
            | While(a, b)
            | Pick(a, Some(b))
            | Track { key: Some(a), value: b, .. }
            | Watch { key: Some(a), body: b, .. }
            | ForList { list: a, body: b, .. } => [a, b].into_iter().for_each(|part| $visit(part)),
            ForRange { low, high, body, .. } => [low, high, body].into_iter().for_each(|part| $visit(part)),
            List(parts) | Read(_, parts) | Block(parts) | Log(_, parts) | Measure(_, parts) => {
                parts.into_iter().for_each($visit)
            }
            Record { given, .. } => given.into_iter().for_each(|(_, part)| $visit(part)),
            With(base, given) => {
                $visit(base);
                given.into_iter().for_each(|(_, part)| $visit(part));
            }
            Change(_, Place { path, .. }, parts) => {
                indices!(path);
                parts.into_iter().for_each($visit);
            }
            Assign(Place { path, .. }, _, value) => {
                indices!(path);
                $visit(value);
            }
            Call(_, arguments) => arguments.into_iter().for_each(|argument| match argument {
                Argument::Copy(value) => $visit(value),
                Argument::Shared(Place { path, .. }) => indices!(path),
            }),
            If(branches, otherwise) => {
                branches.into_iter().flat_map(|(a, b)| [a, b]).for_each(&mut *$visit);
                $visit(otherwise);
            }
            Choose(_, offers) => offers.into_iter().for_each(|Offer { side, options, rating }| {
                $visit(side);
                match options {
                    Options::List(list) => $visit(list),
                    Options::Range { low, high, .. } => [low, high].into_iter().for_each(&mut *$visit),
                }
                rating.into_iter().for_each(|(_, rating)| $visit(rating));
            }),
            PlayedBy { players, goal, measure } => {
                players.into_iter().chain(goal).chain([measure]).for_each(|part| $visit(part))
            }
        }
    }};
}

impl Kind {
    /// Visits the expressions directly inside this one.
    pub fn each_part<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        each_part!(self, visit)
    }

    pub(crate) fn each_part_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        each_part!(self, visit)
    }
}

impl Expr {
    /// Visits every place that it changes.
    pub fn each_change<'a>(&'a self, visit: &mut dyn FnMut(&'a Place)) {
        match &self.kind {
            Kind::Assign(place, ..) | Kind::Change(_, place, _) => visit(place),
            Kind::Call(_, arguments) => arguments.iter().filter_map(Argument::shared).for_each(&mut *visit),
            _ => {}
        }
        self.kind.each_part(&mut |part| part.each_change(visit));
    }

    /// Visits it and every expression inside it, but not the functions that it calls.
    pub fn each_node<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.kind.each_part(&mut |part| part.each_node(visit));
    }
}
