//! Follows the lists through the rules, with every call written out and with [`Mark`]s in place of values. This is
//! abstract interpretation: both arms of an `if` run, and a loop runs until its marks stop changing.

use std::sync::Arc;

use super::marks::{self, Mark, field_of, join, of_any_item, slots, width};
use super::{Path, Uses};
use crate::math::Word;
use crate::tree::{Argument, Effects, Expr, Function, Kind, Offer, Options, Place, Step};
use crate::{Span, Type, stack};

/// In nodes and marks visited.
const WORK: usize = 50_000_000;

/// The marks of every variable of the open calls, and of the values that are being held. `None` where no run can get.
pub type State = Option<Vec<Mark>>;

/// Where a place's marks start in the state.
#[derive(Clone)]
pub struct Cells {
    /// There are several if that hangs on an index.
    pub starts: Vec<usize>,
    /// Whether they are those of this place alone, so that what is assigned to it replaces them.
    pub are_its_own: bool,
}

pub struct Frame<'f> {
    function: &'f Function,
    locals: Vec<Cells>,
    /// The value of each variable that is plainly an index.
    pub indices: Vec<Option<Word>>,
    /// For each open loop, the states at its `break`s and at its `continue`s.
    pub loops: Vec<[State; 2]>,
    /// The order that a list is given by being pushed to here.
    pub poured: Mark,
    returned: State,
    result: Vec<Mark>,
}

pub struct Flow<'f> {
    pub state: State,
    frames: Vec<Frame<'f>>,
    path: Path,
    /// The places that copy a shuffled list. One's position here is its member of a set.
    copyings: Vec<Span>,
    pub uses: Uses,
    work: usize,
}

/// `None` if it is too much work.
pub fn uses(function: &Function) -> Option<Uses> {
    let (frames, path, copyings, uses) = Default::default();
    let mut flow = Flow { state: Some(Vec::new()), frames, path, copyings, uses, work: 0 };
    let result = flow.enter(function, Vec::new(), Vec::new());
    flow.look(&result, function.body.span);
    (flow.work <= WORK).then_some(flow.uses)
}

/// The list that a [`Kind::Shuffle`] is given.
pub fn shuffled_items(dealt: &Expr) -> &Expr {
    match &dealt.kind {
        Kind::Block(statements) if let Kind::Let(_, items) = &statements[0].kind => items,
        _ => unreachable!("a shuffle starts by keeping its list"),
    }
}

/// Joins a state into another, which keeps its length.
pub fn merge(into: &mut State, other: State) {
    match (into.as_mut(), other) {
        (Some(marks), Some(other)) => {
            marks.truncate(other.len());
            join(marks, &other);
        }
        (None, other) => *into = other,
        (_, None) => {}
    }
}

impl<'f> Flow<'f> {
    pub fn frame(&mut self) -> &mut Frame<'f> {
        self.frames.last_mut().expect("the function that is followed has a frame")
    }

    pub fn height(&self) -> usize {
        self.state.as_ref().map_or(0, Vec::len)
    }

    /// Keeps some marks in the state, where a choice or a take can reach them, until [`Flow::release`].
    pub fn hold(&mut self, marks: Vec<Mark>) -> Cells {
        let start = self.height();
        self.state.iter_mut().for_each(|state| state.extend(&marks));
        Cells { starts: vec![start], are_its_own: true }
    }

    pub fn release(&mut self, height: usize) {
        self.state.iter_mut().for_each(|state| state.truncate(height));
    }

    pub fn read(&self, cells: &Cells, ty: &Type) -> Vec<Mark> {
        let mut marks = vec![Mark::default(); width(ty)];
        self.state.iter().for_each(|state| cells.starts.iter().for_each(|&start| join(&mut marks, &state[start..])));
        marks
    }

    pub fn write(&mut self, cells: &Cells, marks: &[Mark]) {
        let Some(state) = &mut self.state else { return };
        for &start in &cells.starts {
            match cells.are_its_own {
                true => state[start..][..marks.len()].copy_from_slice(marks),
                false => join(&mut state[start..], marks),
            }
        }
    }

    pub fn bind(&mut self, local: usize, marks: &[Mark], index: Option<Word>) {
        let frame = self.frame();
        frame.indices[local] = index.filter(|_| !frame.function.locals[local].changeable);
        let cells = frame.locals[local].clone();
        self.write(&cells, marks);
    }

    /// Notes that these lists' order is used, and not just taken from.
    pub fn look(&mut self, marks: &[Mark], span: Span) {
        for mark in marks.iter().filter(|mark| mark.shuffles != 0) {
            self.uses.looks.entry(span).or_default().join(*mark);
        }
    }

    pub fn path_to(&self, span: Span) -> Path {
        self.path.iter().copied().chain([span]).collect()
    }

    pub fn index(&mut self, expr: &Expr) -> Option<Word> {
        match &expr.kind {
            Kind::Constant(value) if matches!(expr.ty, Type::Int | Type::Enum(_)) => Some(value.word()),
            Kind::Local(local) => self.frame().indices[*local],
            _ => None,
        }
    }

    /// The marks of an expression, or of the variable that it is a part of, with no copy made.
    pub fn cells(&mut self, expr: &'f Expr) -> Cells {
        match &expr.kind {
            Kind::Local(local) => self.frame().locals[*local].clone(),
            Kind::Field(record, field) => shifted(self.cells(record), field_of(&record.ty, *field).0),
            Kind::Index(list, index) => {
                let cells = self.cells(list);
                self.item(cells, &list.ty, index, expr.span)
            }
            _ => {
                let marks = self.value(expr);
                self.hold(marks)
            }
        }
    }

    pub fn place(&mut self, place: &'f Place) -> Cells {
        let frame = self.frame();
        let (mut cells, mut ty) = (frame.locals[place.local].clone(), &frame.function.locals[place.local].ty);
        for step in &place.path {
            (cells, ty) = match (step, ty) {
                (Step::Field(field), _) => (shifted(cells, field_of(ty, *field).0), field_of(ty, *field).1),
                (Step::Index(index), Type::List(list)) => (self.item(cells, ty, index, place.span), &list.item),
                _ => unreachable!("only a list has items"),
            };
        }
        cells
    }

    fn item(&mut self, cells: Cells, ty: &Type, index: &'f Expr, span: Span) -> Cells {
        self.value(index);
        let marks = self.read(&cells, ty);
        self.look(&marks[..1], span);
        let Type::List(list) = ty else { unreachable!("only a list has items") };
        let (size, is_short) = (width(&list.item), list.capacity <= marks::FEW);
        let known = self.index(index).filter(|at| is_short && (0..list.capacity as Word).contains(at));
        let range = known.map_or(0..if size == 0 { 0 } else { slots(list) }, |at| at as usize..at as usize + 1);
        let starts = cells.starts.iter().flat_map(|start| range.clone().map(move |at| start + 1 + at * size));
        Cells { starts: starts.collect(), are_its_own: cells.are_its_own && known.is_some() }
    }

    /// The member of a set that stands for the copying at this place.
    pub fn copying(&mut self, span: Span) -> marks::Set {
        let known = self.copyings.iter().position(|other| *other == span).unwrap_or(self.copyings.len());
        self.copyings.extend((known == self.copyings.len()).then_some(span));
        marks::only(known)
    }

    pub fn copy(&mut self, cells: &Cells, ty: &Type, span: Span) -> Vec<Mark> {
        let mut marks = self.read(cells, ty);
        for (at, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| mark.shuffles != 0) {
            let copying = self.copying(span);
            mark.copy_of |= copying;
            for state in self.state.iter_mut() {
                cells.starts.iter().for_each(|start| state[start + at].original_of |= copying);
            }
        }
        marks
    }

    pub fn value(&mut self, expr: &'f Expr) -> Vec<Mark> {
        let (size, height) = (width(&expr.ty), self.height());
        self.work += 1 + size + if matches!(expr.kind, Kind::If(..) | Kind::Choose(..)) { height } else { 0 };
        self.state.take_if(|_| self.work > WORK);
        let mut marks =
            if self.state.is_some() { stack::to_descend(expr.depth, || self.by_kind(expr)) } else { Vec::new() };
        self.release(height);
        marks.resize(size, Mark::default());
        marks
    }

    /// The marks of several values, once the last has been worked out.
    pub fn values(&mut self, exprs: impl IntoIterator<Item = &'f Expr>) -> Vec<Vec<Mark>> {
        let mut held = Vec::new();
        for expr in exprs {
            let marks = self.value(expr);
            held.push((self.hold(marks), &expr.ty));
        }
        held.iter().map(|(cells, ty)| self.read(cells, ty)).collect()
    }

    fn by_kind(&mut self, expr: &'f Expr) -> Vec<Mark> {
        let (span, ty) = (expr.span, &expr.ty);
        match &expr.kind {
            Kind::Constant(value) if width(ty) > 0 => {
                self.work += ty.size() / 8;
                return marks::of_constant(value, ty);
            }
            Kind::Local(_) | Kind::Field(..) | Kind::Index(..) => {
                let cells = self.cells(expr);
                return self.copy(&cells, ty, span);
            }
            Kind::Widen(narrow) => return marks::widened(&self.value(narrow), &narrow.ty, ty),
            Kind::Record { given, defaults } => return self.record(None, given, defaults, expr),
            Kind::With(base, given) => return self.record(Some(base), given, &[], expr),
            Kind::Call(function, arguments) => return self.call(function, arguments, span),
            Kind::Choose(_, offers) => return self.choose(offers),
            Kind::Block(statements) => return statements.iter().fold(Vec::new(), |_, statement| self.value(statement)),
            Kind::If(branches, otherwise) => return self.branches(branches, otherwise, ty),
            Kind::List(_)
            | Kind::Repeat(_)
            | Kind::Read(..)
            | Kind::Change(..)
            | Kind::Pick(..)
            | Kind::Shuffle { .. } => {
                return self.list_work(expr);
            }
            Kind::While(..) | Kind::ForRange { .. } | Kind::ForList { .. } => self.looped(expr),
            Kind::And(a, b) | Kind::Or(a, b) => {
                self.value(a);
                let skipped = self.state.clone();
                self.value(b);
                merge(&mut self.state, skipped);
            }
            Kind::Let(local, value) => {
                let (marks, index) = (self.value(value), self.index(value));
                self.bind(*local, &marks, index);
            }
            Kind::Assign(place, _, value) => {
                let (cells, marks) = (self.place(place), self.value(value));
                self.write(&cells, &marks);
            }
            Kind::Break | Kind::Continue => {
                let (state, which) = (self.state.take(), usize::from(matches!(expr.kind, Kind::Continue)));
                self.frame()
                    .loops
                    .last_mut()
                    .into_iter()
                    .zip([state])
                    .for_each(|(it, state)| merge(&mut it[which], state));
            }
            Kind::Return(value) => self.give_back(value),
            // What a log shows is for people, and no player reads it.
            Kind::Log(..) => {}
            kind => {
                let mut parts = Vec::new();
                kind.each_part(&mut |part| parts.push(part));
                let compared = self.values(parts).concat();
                self.look(&compared, span);
            }
        }
        Vec::new()
    }

    fn branches(&mut self, branches: &'f [(Expr, Expr)], otherwise: &'f Expr, ty: &Type) -> Vec<Mark> {
        let (mut after, mut marks) = (None, vec![Mark::default(); width(ty)]);
        for (condition, branch) in branches {
            self.value(condition);
            let skipped = self.state.clone();
            join(&mut marks, &self.value(branch));
            merge(&mut after, std::mem::replace(&mut self.state, skipped));
        }
        join(&mut marks, &self.value(otherwise));
        merge(&mut self.state, after);
        marks
    }

    fn record(
        &mut self,
        base: Option<&'f Expr>,
        given: &'f [(usize, Expr)],
        defaults: &'f [(usize, Arc<Function>)],
        expr: &Expr,
    ) -> Vec<Mark> {
        let marks = base.map_or_else(|| vec![Mark::default(); width(&expr.ty)], |base| self.value(base));
        let record = self.hold(marks);
        let cells_of = |field: usize| shifted(record.clone(), field_of(&expr.ty, field).0);
        for (field, value) in given {
            let marks = self.value(value);
            self.write(&cells_of(*field), &marks);
        }
        self.path.push(expr.span);
        for (field, default) in defaults {
            let marks = self.enter(default, (0..default.arguments).map(cells_of).collect(), Vec::new());
            self.write(&cells_of(*field), &marks);
        }
        self.path.pop();
        self.read(&record, &expr.ty)
    }

    fn call(&mut self, function: &'f Function, arguments: &'f [Argument], span: Span) -> Vec<Mark> {
        let (mut given, mut indices, mut matters) = (Vec::new(), Vec::new(), width(&function.result) > 0);
        for argument in arguments {
            match argument {
                Argument::Copy(value) => {
                    let marks = self.value(value);
                    matters |= marks.iter().any(|mark| mark.shuffles != 0);
                    given.push(self.hold(marks));
                    indices.push(self.index(value));
                }
                Argument::Shared(place) => {
                    matters |= width(&place.ty) > 0;
                    given.push(self.place(place));
                    indices.push(None);
                }
            }
        }
        if !matters && !function.body.effects.has(Effects::CHOOSES | Effects::SHUFFLES) {
            return Vec::new();
        }
        self.path.push(span);
        let result = self.enter(function, given, indices);
        self.path.pop();
        result
    }

    /// Runs a function whose first variables are these.
    fn enter(&mut self, function: &'f Function, mut locals: Vec<Cells>, mut indices: Vec<Option<Word>>) -> Vec<Mark> {
        let height = self.height();
        for local in &function.locals[locals.len()..] {
            locals.push(self.hold(vec![Mark::default(); width(&local.ty)]));
        }
        self.work += locals.len() + self.height();
        indices.resize(locals.len(), None);
        indices.iter_mut().zip(&function.locals).for_each(|(index, local)| _ = index.take_if(|_| local.changeable));
        let (result, poured) = (vec![Mark::default(); width(&function.result)], Mark::default());
        self.frames.push(Frame { function, locals, indices, loops: Vec::new(), poured, returned: None, result });
        self.give_back(&function.body);
        self.state = self.frame().returned.take();
        self.note_variables();
        self.release(height);
        self.frames.pop().map(|frame| frame.result).unwrap_or_default()
    }

    fn give_back(&mut self, value: &'f Expr) {
        let (marks, state) = (self.value(value), self.state.take());
        let frame = self.frame();
        join(&mut frame.result, &marks);
        merge(&mut frame.returned, state);
    }

    /// The battle is the function that is followed, or one that it calls.
    fn note_variables(&mut self) {
        for frame in self.frames.iter().take(2) {
            for (local, cells) in frame.function.locals.iter().zip(&frame.locals).filter(|it| !it.0.name.is_empty()) {
                let marks = self.read(cells, &local.ty);
                if marks.iter().any(|mark| mark.shuffles != 0) {
                    join(self.uses.variables.entry(local.span).or_insert_with(|| marks.clone()), &marks);
                }
            }
        }
    }

    fn choose(&mut self, offers: &'f [Offer]) -> Vec<Mark> {
        let mut lists = Vec::new();
        for Offer { side, options, .. } in offers {
            self.value(side);
            match options {
                Options::List(list) => {
                    let marks = self.value(list);
                    self.look(&marks, list.span);
                    lists.push(Some((self.hold(marks), &list.ty)));
                }
                Options::Range { low, high, .. } => {
                    self.values([low, high]);
                    lists.push(None);
                }
            }
        }
        let option = |flow: &Flow, list: &Option<(Cells, &Type)>| {
            list.as_ref().map(|(cells, ty)| of_any_item(&flow.read(cells, ty), ty)).unwrap_or_default()
        };
        for ((local, rating), list) in
            offers.iter().zip(&lists).filter_map(|(it, list)| Some((it.rating.as_ref()?, list)))
        {
            self.repeat(&mut |flow| {
                flow.may_leave();
                flow.bind(*local, &option(flow, list), None);
                flow.value(rating);
            });
        }
        self.state.iter_mut().flatten().for_each(|mark| mark.before_a_choice = mark.shuffles);
        self.note_variables();
        lists.iter().flat_map(|list| option(self, list)).collect()
    }
}

fn shifted(mut cells: Cells, by: usize) -> Cells {
    cells.starts.iter_mut().for_each(|start| *start += by);
    cells
}
