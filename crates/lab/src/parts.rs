//! A part of the first argument or of the pack, and the pack and the question as they would be with it changed.
//!
//! A part of the first argument changes for that side alone, so that it can be weighed against its own mirror. A param or a
//! cell that is named changes in the whole pack.
//!
//! Rules may know a row by its whole value, as `hand.count(Strike)` does. So a part of a row is changed in the row itself,
//! and every copy of it follows. The other side is then given its old values back, unless the rules compare such rows, to
//! which its copy would be a stranger.

use std::sync::Arc;

use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::{Argument, Dial, Optional, Parameter, Program, RecordType, Type, Value, limits};

use crate::lineup::Question;
use crate::seating::Seating;
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Part {
    pub name: String,
    pub value: Value,
    pub ty: Type,
    holder: Holder,
}

#[derive(Clone)]
enum Holder {
    /// Inside the first argument, by the positions that lead to it, and the row that it lies in, if any.
    Unit(Vec<usize>, Option<Row>),
    Pack(Dial),
}

#[derive(Clone)]
struct Row {
    name: String,
    cell: Dial,
    /// Whether it is a part of the unit, and not the whole.
    is_inside: bool,
    is_compared: bool,
}

/// A pack and a question with some parts changed.
pub(crate) struct Changed<'q> {
    pub pack: Pack,
    pub question: Question<'q>,
    /// Whether another argument has changed too.
    pub is_shared: bool,
}

/// The first argument, if it draws nothing.
pub(crate) struct Unit<'u> {
    program: &'u Program,
    question: &'u Question<'u>,
    pub parameter: &'u Parameter,
    value: Value,
}

/// Where a part lies in the unit.
pub(crate) struct Place {
    pub name: String,
    /// The positions that lead to it, outermost first.
    pub path: Vec<usize>,
    ty: Type,
}

type Test<'t> = &'t dyn Fn(&Value, &Type) -> bool;

/// Adds each part of a value that is wanted, and does not look inside those.
fn find(value: &Value, Place { name, path, ty }: Place, is_wanted: Test, found: &mut Vec<Place>) {
    let inside = |name: String, at: usize, ty: &Type| Place { name, path: [&path[..], &[at]].concat(), ty: ty.clone() };
    if let Some(inner) = ty.inside() {
        let find = |value| find(value, inside(name.clone(), Optional::VALUE, inner), is_wanted, found);
        return value.present().into_iter().for_each(find);
    } else if is_wanted(value, &ty) {
        return found.push(Place { name: name.trim_start_matches('.').into(), path, ty });
    }
    for (at, part) in value.parts().iter().enumerate().filter(|_| !ty.is_dice()) {
        let place = match &ty {
            Type::Record(record) => inside(format!("{name}.{}", record.fields[at].name), at, &record.fields[at].ty),
            Type::List(list) => inside(format!("{name}[{}]", list.key(at)), at, &list.item),
            _ => continue,
        };
        find(part, place, is_wanted, found);
    }
}

fn part_at<'v>(whole: &'v Value, path: &[usize]) -> Option<&'v Value> {
    path.iter().try_fold(whole, |value, at| value.parts().get(*at))
}

/// With room for any length, if it takes that.
fn type_of(parameter: &Parameter) -> Type {
    let open = parameter.ty.as_list().filter(|_| parameter.any_length);
    open.map_or(parameter.ty.clone(), |list| Type::list(list.item.clone(), limits::LIST_CAPACITY, false))
}

/// The value of an argument that draws nothing.
fn value_of(program: &Program, given: &Argument, parameter: &Parameter) -> Option<Value> {
    program.fixed_value(None, given, &type_of(parameter)).ok()
}

impl<'u> Unit<'u> {
    pub fn of(pack: &'u Pack, question: &'u Question) -> Option<Unit<'u>> {
        let (program, seating) = (pack.program(), question.seating.as_ref()?);
        let parameter = &seating.parameters[seating.subject?];
        let value = value_of(program, &seating.arguments[seating.subject?], parameter)?;
        Some(Unit { program, question, parameter, value })
    }

    /// Outermost first.
    pub fn places(&self, is_wanted: Test) -> Vec<Place> {
        let (mut found, ty) = (Vec::new(), type_of(self.parameter));
        let name = if ty.as_list().is_some() { self.parameter.name.clone() } else { String::new() };
        find(&self.value, Place { name, path: Vec::new(), ty }, is_wanted, &mut found);
        found.sort_by_key(|place| place.path.len());
        found
    }

    /// Whether the battle or the metric compares records of this type.
    fn compares(&self, record: &RecordType) -> bool {
        self.question.seating.iter().any(|seating| {
            let (battle, arguments) = (seating.battle.as_str(), seating.arguments_of(0));
            let metric = self.question.metric.map(|metric| self.program.metric(Some((battle, &arguments)), metric));
            let queries = [self.program.battle(Some(battle), &arguments)].into_iter().chain(metric);
            queries.flatten().any(|query| query.function.compares(record))
        })
    }

    pub fn part(&self, Place { name, path, ty }: &Place) -> Option<Part> {
        let row = (0..path.len()).rev().find_map(|depth| {
            let copy @ Value::Record(record, _) = part_at(&self.value, &path[..depth])? else { return None };
            let is_compared = record.has_own_fields().then(|| self.compares(record))?;
            let cell = self.program.dial_in(copy, &path[depth..], is_compared)?;
            let name = record.name_field().map_or(record.name.clone(), |_| copy.to_string());
            Some(Row { name, cell, is_inside: depth > 0, is_compared })
        });
        let value = part_at(&self.value, path)?.clone();
        Some(Part { name: name.clone(), value, ty: ty.clone(), holder: Holder::Unit(path.clone(), row) })
    }
}

impl Part {
    pub fn of_dial(dial: Dial) -> Part {
        Part { name: dial.name.clone(), value: dial.value.clone(), ty: dial.ty.clone(), holder: Holder::Pack(dial) }
    }

    pub fn is_of_the_unit(&self) -> bool {
        matches!(self.holder, Holder::Unit(..))
    }

    /// The name of the unit's row that it lies in.
    pub fn row(&self) -> Option<&str> {
        let Holder::Unit(_, Some(row)) = &self.holder else { return None };
        Some(&row.name)
    }

    /// Such as `Strike.damage`, if it lies in a row that the unit holds.
    pub fn cell(&self) -> Option<String> {
        let Holder::Unit(_, Some(row)) = &self.holder else { return None };
        row.is_inside.then(|| row.cell.name.clone())
    }

    /// The one that changes it. What is in no row leaves the pack as it is.
    pub fn dial(&self) -> Option<&Dial> {
        match &self.holder {
            Holder::Pack(dial) | Holder::Unit(_, Some(Row { cell: dial, .. })) => Some(dial),
            Holder::Unit(_, None) => None,
        }
    }
}

pub(crate) fn changed_pack(pack: &Pack, changes: &[(&Part, Value)]) -> Result<Pack> {
    let turned: Vec<_> = changes.iter().filter_map(|(part, value)| Some((part.dial()?, value.clone()))).collect();
    Ok(if turned.is_empty() { pack.clone() } else { pack.with_dials(&turned)? })
}

/// The same, with the question to put to it.
pub(crate) fn changed<'q>(pack: &Pack, question: &Question<'q>, changes: &[(&Part, Value)]) -> Result<Changed<'q>> {
    let (edited, mut question, mut is_shared) = (changed_pack(pack, changes)?, question.clone(), false);
    let lost = || Error::plain("the arguments have no value with this change", "give them as plain rows or values");
    let (program, mut rows) = (edited.program(), Vec::new());
    for (part, value) in changes {
        let Holder::Unit(path, row) = &part.holder else { continue };
        let (at, seating) = question.seating.as_mut().and_then(|it| Some((it.subject?, it))).ok_or_else(lost)?;
        let (given, parameter) = (&seating.arguments[at], &seating.parameters[at]);
        let unit = value_of(program, given, parameter).ok_or_else(lost)?;
        seating.arguments[at] = match parameter.ty.as_list() {
            _ if part_at(&unit, path) == Some(value) => given.clone(),
            Some(_) => program.following_argument(&with_part(&unit, path, value)),
            None => given.remade(path, value),
        };
        rows.extend(row);
    }
    if let Some(seating) = question.seating.as_mut().filter(|_| changes.iter().any(|(part, _)| part.is_of_the_unit())) {
        if !rows.is_empty() {
            let may_spare = rows.iter().all(|row| !row.is_compared);
            is_shared = !spare_the_others(pack.program(), program, seating, may_spare).ok_or_else(lost)?;
        }
        edited.call(Some(&seating.battle), &seating.arguments_of(0))?;
    }
    Ok(Changed { pack: edited, question, is_shared })
}

fn with_part(whole: &Value, path: &[usize], part: &Value) -> Value {
    let Some((&at, rest)) = path.split_first() else { return part.clone() };
    let mut parts = whole.parts().to_vec();
    parts[at] = with_part(&parts[at], rest, part);
    if let Value::Record(record, _) = whole {
        Value::Record(record.clone(), Arc::new(parts))
    } else {
        Value::list(parts)
    }
}

/// Gives all arguments but the first their old values back, if it may, and says whether they all have them.
fn spare_the_others(old: &Program, new: &Program, seating: &mut Seating, may_spare: bool) -> Option<bool> {
    let (mut are_spared, subject) = (true, seating.subject);
    for position in (0..seating.arguments.len()).filter(|position| Some(*position) != subject) {
        let [before, after] =
            [old, new].map(|it| it.argument_fingerprints(&seating.battle, position, seating.values_at(position)).ok());
        let (parameter, pairs) = (seating.parameters[position].clone(), before?.into_iter().zip(after?));
        for (given, _) in seating.values_at_mut(position).iter_mut().zip(pairs).filter(|(_, (a, b))| a != b) {
            match may_spare.then(|| value_of(old, given, &parameter)).flatten() {
                Some(value) => *given = new.fixed_argument(&value),
                None => are_spared = false,
            }
        }
    }
    Some(are_spared)
}
