//! What each thing that can be done with a list does to its [`Mark`]s.

use super::flow::{Cells, Flow, shuffled_items};
use super::marks::{self, Mark, of_any_item, of_list, width};
use crate::math::Binary;
use crate::tree::{Expr, Kind, ListChange, ListRead, Place};
use crate::{Span, Value};

impl<'f> Flow<'f> {
    pub fn list_work(&mut self, expr: &'f Expr) -> Vec<Mark> {
        let (span, ty) = (expr.span, &expr.ty);
        match &expr.kind {
            Kind::List(items) => marks::of_items(items.len(), self.values(items).into_iter(), ty),
            Kind::Repeat(item) => {
                let mut item = self.value(item);
                for mark in item.iter_mut().filter(|mark| mark.shuffles != 0) {
                    let copying = self.copying(span);
                    mark.join(Mark { original_of: copying, copy_of: copying, ..Mark::default() });
                }
                of_list(Mark::default(), &item, ty)
            }
            Kind::Shuffle { dealt, .. } => {
                let (items, path) = (shuffled_items(dealt), self.path_to(span));
                let item = of_any_item(&self.value(items), &items.ty);
                let all = &mut self.uses.shuffles;
                let known = all.iter().position(|other| *other == path).unwrap_or(all.len());
                all.extend((known == all.len()).then_some(path));
                of_list(Mark { shuffles: marks::only(known), ..Mark::default() }, &item, ty)
            }
            Kind::Pick(list, weights) => {
                let values = self.values(std::iter::once(&**list).chain(weights.as_deref()));
                values.iter().filter(|_| weights.is_some()).for_each(|marks| self.look(&marks[..1], span));
                of_any_item(&values[0], &list.ty)
            }
            Kind::Read(method, parts) => self.read_list(*method, parts, expr),
            Kind::Change(method, place, arguments) => self.change_list(*method, place, arguments, span),
            _ => unreachable!("nothing else works on a list"),
        }
    }

    fn read_list(&mut self, method: ListRead, parts: &'f [Expr], expr: &Expr) -> Vec<Mark> {
        let (cells, ty) = (self.cells(&parts[0]), &parts[0].ty);
        let (sought, marks) = (self.values(&parts[1..]).concat(), self.read(&cells, ty));
        match method {
            ListRead::Reversed => {
                let copy = self.copy(&cells, ty, expr.span);
                return of_list(copy[0], &of_any_item(&copy, ty), &expr.ty);
            }
            ListRead::IndexOf | ListRead::Order => self.look(&[marks, sought].concat(), expr.span),
            ListRead::Count => self.look(&[&marks[1..], &sought].concat(), expr.span),
            ListRead::Len | ListRead::Sum | ListRead::Min | ListRead::Max | ListRead::Sorted | ListRead::Indices => {}
        }
        vec![Mark::KNOWN; width(&expr.ty)]
    }

    fn change_list(&mut self, method: ListChange, place: &'f Place, arguments: &'f [Expr], span: Span) -> Vec<Mark> {
        let (cells, given, ty) = (self.place(place), self.values(arguments), &place.ty);
        let marks = self.read(&cells, ty);
        let (mut own, mut item) = (marks[0], of_any_item(&marks, ty));
        match method {
            ListChange::Clear => (own, item) = (Mark::default(), vec![Mark::default(); item.len()]),
            ListChange::Push | ListChange::Insert => {
                own.join(Mark { is_partly_known: true, ..self.frame().poured });
                marks::join(&mut item, &given[given.len() - 1]);
            }
            ListChange::Remove if !is_an_end(&arguments[0], place) => self.look(&[own], span),
            ListChange::Pop | ListChange::Remove | ListChange::TakeUnseen => {
                self.take(&cells, span);
                own = self.read(&cells, ty)[0];
            }
            ListChange::TakeRandom => {}
        }
        // Where it may be one of several lists, each of them keeps its own order.
        let is_unchanged = !cells.are_its_own && !matches!(method, ListChange::Push | ListChange::Insert);
        self.write(&cells, &of_list(if is_unchanged { Mark::default() } else { own }, &item, ty));
        item
    }

    /// What is taken from a list tells of every copy of it.
    fn take(&mut self, cells: &Cells, span: Span) {
        let path = self.path_to(span);
        let Some(state) = &mut self.state else { return };
        for &start in &cells.starts {
            let taken = state[start];
            self.uses.takes.entry(path.clone()).or_default().join(taken);
            // The items of a long list share their marks, so there a list may be its own twin.
            let is_shared = !cells.are_its_own && cells.starts.len() == 1;
            let others = state.iter_mut().enumerate().filter(|(at, _)| *at != start || is_shared);
            others.for_each(|(_, other)| other.is_partly_known |= other.is_twin_of(&taken));
        }
    }
}

/// Whether an index is `0`, or `list.len() - 1`.
fn is_an_end(index: &Expr, list: &Place) -> bool {
    match &index.kind {
        Kind::Constant(Value::Int(0)) => true,
        Kind::Binary(Binary::Subtract, length, one) => {
            matches!(one.kind, Kind::Constant(Value::Int(1)))
                && matches!(&length.kind, Kind::Read(ListRead::Len, of) if list.is_read_by(&of[0]))
        }
        _ => false,
    }
}
