//! Settings: changing a param, a table's cell or column, or a chart's cell without touching the files.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::remade::Making;
use super::targets::Target;
use super::{Checker, Id, Scope};
use crate::read::Written;
use crate::stored::is_as_first_released;
use crate::syntax::ast::{self, DeclarationKind};
use crate::tree::{Effects, Expr};
use crate::{Given, Setting, Span, Term, Type, Value, limits};

/// A setting that has been worked out, for one of its targets.
#[derive(Clone, Debug)]
pub struct Applied {
    pub target: Target,
    pub value: Value,
    /// The table and the position of each row, if the value only names rows. Like a cell, it then follows their changes.
    pub rows: Option<Vec<(Id, usize)>>,
    /// What its place was like, as far as another setting can change that: see [`Target::layout`].
    pub layout: Vec<String>,
    pub span: Span,
}

impl Scope {
    pub(super) fn layout_of(&self, target: &Target, written: &Written) -> Vec<String> {
        self.constant(target.constant).map(|whole| target.layout(whole, written)).unwrap_or_default()
    }

    /// The rows that a value is, or is a list of.
    pub(super) fn rows_named_by(&self, value: &Value, written: &Written) -> Option<Vec<(Id, usize)>> {
        let row = |value: &Value| self.row_equal_to(value.present()?, written);
        match value {
            _ if is_as_first_released() => None,
            Value::List(items) => {
                // A `none` stays where it is, and has no row.
                items.iter().filter(|item| item.present().is_some()).map(row).collect()
            }
            _ => Some(vec![row(value)?]),
        }
    }
}

/// Whether it has no record of its own making, which could be equal to a row by chance. `text` is how it was written.
fn makes_no_record(given: &Given, text: &str) -> bool {
    match given {
        Given::Written => !text.split('"').step_by(2).any(|unquoted| unquoted.contains('(')),
        Given::List(items) => items.iter().all(|item| makes_no_record(item, text)),
        Given::Record(_) | Given::Remade { .. } => false,
        _ => true,
    }
}

/// By constant and path. One that lies inside another was given after it.
#[derive(Clone, Debug, Default)]
pub struct Settings(BTreeMap<(Id, Vec<usize>), Applied>);

impl Settings {
    /// It takes the place of the earlier settings of its target, and of any part of that.
    pub fn add(&mut self, setting: Applied) {
        let Target { constant, path, .. } = &setting.target;
        let covered: Vec<_> = self.within(*constant, path).map(|it| (*constant, it.target.path.clone())).collect();
        covered.iter().for_each(|key| _ = self.0.remove(key));
        self.0.insert((*constant, path.clone()), setting);
    }

    /// Those of what lies at this path and of its parts, each before those inside it.
    fn within(&self, constant: Id, path: &[usize]) -> impl Iterator<Item = &Applied> {
        let from_here = self.0.range((constant, path.to_vec())..);
        from_here.take_while(move |((id, own), _)| *id == constant && own.starts_with(path)).map(|(_, it)| it)
    }
}

impl Checker<'_> {
    /// Takes in each `NAME=VALUE`, worked out in the pack as the earlier ones have left it.
    pub fn settings(&mut self, settings: &[Setting]) {
        let mut is_out_of_date = false;
        for setting in settings {
            let whole = self.scope.sources.add_given(Term::Setting, &setting.text);
            let (known, mistakes) = (self.diagnostics.len(), self.budget.mistakes);
            let mut found = self.setting(setting, whole);
            // Most settings are plain values, and those are spared working the tables out again.
            if is_out_of_date && !self.has_had_enough() && found.as_ref().is_none_or(|(_, is_plain)| !is_plain) {
                self.diagnostics.truncate(known);
                (self.budget.mistakes, self.budget.size) = (mistakes, limits::CONSTANT_SIZE);
                self.spend(super::budget::NODE * self.written.declarations.len());
                self.scope = Scope { flow: self.scope.flow.clone(), ..self.scope.restarted(self.written) };
                found = self.setting(setting, whole);
            }
            for setting in found.into_iter().flat_map(|(settings, _)| settings) {
                self.spend(super::budget::NODE);
                Arc::make_mut(&mut self.scope.settings).add(setting);
                is_out_of_date = !is_as_first_released();
            }
        }
    }

    /// With whether it is the same whatever else is set.
    fn setting(&mut self, setting: &Setting, whole: Span) -> Option<(Vec<Applied>, bool)> {
        self.body = Default::default();
        self.afford(1, whole)?;
        let (Some(equals), length) = (setting.equals, setting.text.len()) else {
            return self.error("a setting needs a name and a value", whole, "as in `Warrior.atk=30`");
        };
        let [name, span] =
            [whole.part(0, equals), whole.part(equals + 1, length)].map(|part| self.scope.sources.trimmed(part));
        let targets = self.targets(name)?;
        let written = self.given_value(&setting.value, span, targets.first()?.takes())?;
        let value = self.work_out(&written, "a setting")?;
        let is_plain =
            !written.effects.has(Effects::TUNABLE) && !targets[0].may_move && !self.written.has_computed_tables();
        let rows = self
            .scope
            .rows_named_by(&value, self.written)
            .filter(|_| makes_no_record(&setting.value, self.source(span)));
        let applied = targets.into_iter().map(|target| {
            let layout = self.scope.layout_of(&target, self.written);
            Applied { value: value.clone(), rows: rows.clone(), target, layout, span }
        });
        Some((applied.collect(), is_plain))
    }

    /// With any rows that it names as they are now.
    fn value_of_setting(&mut self, Applied { value, rows, span, target, .. }: &Applied) -> Value {
        let mut rows = rows.iter().flatten();
        let mut as_now = |old: &Value, ty: &Type| {
            let Some((name, &(table, row))) = old.present().and_then(|it| Some((it.name()?, rows.next()?))) else {
                return old.clone();
            };
            // The rows of a computed table may have moved.
            let moved = self.row_names(table, *span).and_then(|names| names.positions.get(name).copied());
            match self.row_value((table, moved.unwrap_or(row)), *span) {
                Some(new) if new.value.name() == Some(name) => ty.holding(new.value),
                Some(_) => self
                    .error(format!("the row `{name}` is gone"), *span, "another setting took it away")
                    .unwrap_or(old.clone()),
                None => old.clone(),
            }
        };
        let now = match (value, target.ty.as_list()) {
            (Value::List(items), Some(list)) => {
                Value::list(items.iter().map(|item| as_now(item, &list.item)).collect())
            }
            _ => as_now(value, &target.ty),
        };
        self.meet_all(&now, &target.ty, *span);
        now
    }

    /// The fields of a table's row that are set, with their values.
    pub(super) fn changed_cells(&mut self, table: Id, row: usize) -> Vec<(usize, Value)> {
        let (row, settings) = ([row], self.scope.settings.clone());
        let cells = settings.within(table, &row).filter(|setting| setting.target.path.len() == 2);
        cells.map(|setting| (setting.target.path[1], self.value_of_setting(setting))).collect()
    }

    pub(super) fn has_settings_inside_cells(&self, table: Id, row: usize) -> bool {
        self.scope.settings.within(table, &[row]).any(|setting| setting.target.path.len() > 2)
    }

    /// Whether a cell or any part of it is set.
    pub(super) fn is_set(&self, table: Id, cell: [usize; 2]) -> bool {
        self.scope.settings.within(table, &cell).next().is_some()
    }

    /// Changes the parts of a cell that are set, such as the items of a list, and says whether any are.
    pub(super) fn change_inside_cell(&mut self, table: Id, cell: [usize; 2], value: &mut Value) -> bool {
        if self.scope.settings.0.is_empty() {
            return false;
        }
        let settings = self.scope.settings.clone();
        let all: Vec<&Applied> = settings.within(table, &cell).collect();
        let is_inside = all.iter().any(|setting| setting.target.path.len() > cell.len());
        if is_inside {
            self.change(value, &all, cell.len(), None);
        }
        is_inside
    }

    pub(super) fn apply_settings(&mut self, constant: Id, value: &mut Value, ty: &Type) {
        let settings = self.scope.settings.clone();
        let has_moved = |it: &&Applied| it.target.layout((value, ty), self.written) != it.layout;
        if let Some(moved) = settings.within(constant, &[]).find(has_moved) {
            let advice = "another setting changes which rows a table has; give that one first, or set what the rows are made from";
            return self.complain("what this sets has moved", moved.span, advice);
        }
        let written = match &self.declaration(constant).kind {
            DeclarationKind::Constant { value, .. } => Some(value),
            _ => None,
        };
        self.change(value, &settings.within(constant, &[]).collect::<Vec<_>>(), 0, written);
    }

    /// Makes the changes to a value that lies so deep in its constant. Each record on the way is remade.
    fn change(&mut self, value: &mut Value, mut settings: &[&Applied], depth: usize, mut written: Option<&ast::Expr>) {
        self.spend(settings.len());
        if let Some((whole, inside)) = settings.split_first().filter(|(first, _)| first.target.path.len() == depth) {
            (*value, settings, written) = (self.value_of_setting(whole), inside, None);
        }
        let mut changed = Vec::new();
        for settings in settings.chunk_by(|a, b| a.target.path[depth] == b.target.path[depth]) {
            let position = settings[0].target.path[depth];
            let Some(mut part) = value.present().and_then(|_| value.part(position)) else {
                self.complain("this item is gone", settings[0].span, "another setting took it away");
                continue;
            };
            self.change(&mut part, settings, depth + 1, None);
            changed.push((position, part));
        }
        match &*value {
            Value::Formula(old) if !changed.is_empty() => {
                let same = crate::Formula { ty: old.ty.clone(), text: old.text.clone() };
                let new = changed.iter().try_fold(same, |formula, (at, number)| formula.with_number(*at, number));
                new.into_iter().for_each(|new| *value = self.formula_at(new, settings[0].span));
            }
            Value::Record(record, old)
                if !is_as_first_released() && changed.iter().any(|(field, new)| old[*field] != *new) =>
            {
                let (record, span) = (record.clone(), settings[0].span);
                let base = Expr::constant(value.clone(), Type::Record(record.clone()), span);
                let given =
                    changed.into_iter().map(|(at, new)| (at, Expr::constant(new, record.fields[at].ty.clone(), span)));
                let making = written.map(|written| Making::of(written, &record)).unwrap_or_default();
                let remade = self.remade_with(base, &record, given.collect(), &making, span);
                self.work_out(&remade, "a default that a setting changes").into_iter().for_each(|new| *value = new);
            }
            _ => changed.into_iter().for_each(|(position, part)| value.parts_mut()[position] = part),
        }
    }

    /// Comes last, because a range may itself depend on a param that was set.
    pub(super) fn admit_settings(&mut self) {
        for Applied { target: Target { limited_by: (id, field, ty), .. }, value, span, .. } in
            self.scope.settings.clone().0.values()
        {
            if let Some(limit) = self.limit(*id, *field, ty) {
                self.admit(&limit, value, *span);
            }
        }
    }
}
