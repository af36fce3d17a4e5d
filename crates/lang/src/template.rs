//! One tree for many queries that differ only in their constants, such as the points of a sweep.
//!
//! Turning a dial checks the pack again, so each setting has a tree of its own, in which all that follows from the dial
//! has been worked out. Those trees mostly have one *shape*. A *template* is that shape, with each constant that differs
//! among some sample members left *open*. Any query of that shape whose other constants agree is a member too.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::numbering::{self, Numbers};
use crate::tree::{Expr, Function, Kind};
use crate::{Query, Type, Value, fingerprint, stack};

/// A function taken apart. Its constants and its callees are in the order of a walk through its body.
#[derive(Debug, Default)]
pub(crate) struct Parts {
    /// A fingerprint of all the rest.
    pub shape: u128,
    pub constants: Vec<Value>,
    pub callees: Vec<Arc<Function>>,
}

/// A query's functions, each once.
#[derive(Clone)]
pub struct Outline {
    /// The same for two queries only if they differ in nothing but the values of their constants.
    pub shape: u128,
    functions: Vec<Arc<Function>>,
}

pub struct Template {
    /// With its rows numbered, as for a simulation.
    pub function: Arc<Function>,
    /// The type of each open constant.
    pub open: Vec<Type>,
    first: Outline,
    /// For each constant of each function, whether it is open.
    are_open: Vec<Vec<bool>>,
    numbers: Numbers,
}

impl Outline {
    pub fn of(query: &Query) -> Outline {
        let (mut functions, mut shapes) = (vec![query.function.clone()], Vec::new());
        let mut places = FxHashMap::default();
        while let Some(function) = functions.get(shapes.len()).cloned() {
            let place = |callee: &Arc<Function>| {
                *places.entry(Arc::as_ptr(callee)).or_insert_with(|| {
                    functions.push(callee.clone());
                    functions.len() - 1
                })
            };
            shapes.push((function.parts().shape, function.parts().callees.iter().map(place).collect::<Vec<_>>()));
        }
        let tracks = query.function.tracks.iter().map(|&track| &query.tracks[track]);
        let tracks: Vec<_> = tracks.map(|track| (&track.name, track.ty == Type::Float, track.is_set)).collect();
        Outline { shape: fingerprint::of((shapes, tracks)), functions }
    }
}

/// Unlike `==`, it tells 0 from -0, and does not look inside what the two share.
fn are_identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Record(_, a) | Value::List(a), Value::Record(_, b) | Value::List(b)) => {
            Arc::ptr_eq(a, b) || a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| are_identical(a, b))
        }
        (Value::Text(a), Value::Text(b)) => a == b,
        (Value::Formula(a), Value::Formula(b)) => a.text == b.text,
        _ => std::mem::discriminant(a) == std::mem::discriminant(b) && a.word() == b.word(),
    }
}

impl Template {
    /// The members have one shape, and there is at least one. The last `spare` of them stand for all those that are not
    /// here: if they still bring new rows of some type, so would the others, and those rows are not numbered.
    pub fn of(members: &[Outline], spare: usize) -> Template {
        let first = members[0].clone();
        let are_open = first.functions.iter().enumerate().map(|(place, own)| {
            let others = || members.iter().map(move |it| &it.functions[place]).filter(|it| !Arc::ptr_eq(it, own));
            let constants = own.parts().constants.iter().enumerate();
            constants.map(|(at, own)| others().any(|other| !are_identical(own, &other.parts().constants[at]))).collect()
        });
        let are_open: Vec<Vec<bool>> = are_open.collect();
        let mut opener = Opener { first: &first, are_open: &are_open, done: FxHashMap::default(), types: Vec::new() };
        opener.types.resize(are_open.iter().flatten().filter(|is_open| **is_open).count(), Type::Unknown);
        let (function, types) = (opener.function(&first.functions[0]), opener.types);
        let given: Vec<Vec<(&Value, &Type)>> =
            members.iter().map(|member| open_values(member, &are_open).zip(&types).collect()).collect();
        let (function, open, numbers) = numbering::with_open(&function, &types, given.split_at(members.len() - spare));
        Template { function, open, first, are_open, numbers }
    }

    /// The value of each open constant in a query, if that is a member.
    pub fn values_in(&self, query: &Outline) -> Option<Vec<Value>> {
        let agrees = |((own, other), are_open): ((&Arc<Function>, &Arc<Function>), &Vec<bool>)| {
            let mut pairs = own.parts().constants.iter().zip(&other.parts().constants).zip(are_open);
            Arc::ptr_eq(own, other) || pairs.all(|((own, other), is_open)| *is_open || are_identical(own, other))
        };
        let mut functions = self.first.functions.iter().zip(&query.functions).zip(&self.are_open);
        let is_member = query.shape == self.first.shape && functions.all(agrees);
        is_member.then(|| open_values(query, &self.are_open).map(|value| self.numbers.value(value)).collect())?
    }
}

fn open_values<'v>(member: &'v Outline, are_open: &'v [Vec<bool>]) -> impl Iterator<Item = &'v Value> {
    let constants = member.functions.iter().flat_map(|function| &function.parts().constants);
    constants.zip(are_open.iter().flatten()).filter(|(_, is_open)| **is_open).map(|(value, _)| value)
}

/// Copies the first member's tree, with a [`Kind::Open`] for each constant that is.
struct Opener<'o> {
    first: &'o Outline,
    are_open: &'o [Vec<bool>],
    done: FxHashMap<*const Function, Arc<Function>>,
    types: Vec<Type>,
}

impl Opener<'_> {
    fn function(&mut self, function: &Arc<Function>) -> Arc<Function> {
        if let Some(known) = self.done.get(&Arc::as_ptr(function)) {
            return known.clone();
        }
        let place = self.first.functions.iter().take_while(|it| !Arc::ptr_eq(it, function)).count();
        let earlier = self.are_open[..place].iter().flatten().filter(|is_open| **is_open).count();
        let (mut body, mut numbers) = (stack::to_run(function.body.depth, || function.body.clone()), earlier..);
        let are_open = self.are_open;
        self.open(&mut body, &mut are_open[place].iter().map(|is_open| is_open.then(|| numbers.next()).flatten()));
        let new = Arc::new(function.with_body(body));
        self.done.insert(Arc::as_ptr(function), new.clone());
        new
    }

    /// `numbers` has one for each constant that is open, and `None` for each other.
    fn open(&mut self, expr: &mut Expr, numbers: &mut dyn Iterator<Item = Option<usize>>) {
        match &mut expr.kind {
            Kind::Constant(_) if let Some(number) = numbers.next().flatten() => {
                (self.types[number], expr.kind) = (expr.ty.clone(), Kind::Open(number));
            }
            Kind::Record { defaults, .. } => defaults.iter_mut().for_each(|(_, it)| *it = self.function(it)),
            Kind::Call(callee, _) => *callee = self.function(callee),
            _ => {}
        }
        stack::to_descend(expr.depth, || expr.kind.each_part_mut(&mut |part| self.open(part, numbers)));
    }
}
