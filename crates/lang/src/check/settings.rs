//! Settings: changing a param, a table's cell or column, or a chart's cell without touching the files.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::remade::Making;
use super::{Checker, Id, Scope};
use crate::stored::is_as_first_released;
use crate::syntax::ast::{self, DeclarationKind, ExprKind};
use crate::tree::{Effects, Expr};
use crate::{Given, Setting, Span, Term, Type, Value, limits, suggest};

/// A setting that has been worked out, for one of its targets.
#[derive(Clone, Debug)]
pub struct Applied {
    pub target: Target,
    pub value: Value,
    /// The table and the position of each row, if the value only names rows. Like a cell, it then follows their changes.
    pub rows: Option<Vec<(Id, usize)>>,
    pub span: Span,
}

impl Scope {
    /// The rows that a value is, or is a list of.
    pub(super) fn rows_named_by(&self, value: &Value) -> Option<Vec<(Id, usize)>> {
        let row = |value: &Value| {
            let name = matches!(value, Value::Record(..)).then(|| value.to_string())?;
            let rows =
                self.row_names.keys().filter_map(|id| Some((*id, *self.row_names(*id)?.positions.get(name.as_str())?)));
            rows.filter(|(id, row)| self.constant(*id).is_some_and(|(all, _)| all.parts()[*row] == *value)).min()
        };
        match value {
            _ if is_as_first_released() => None,
            Value::List(items) => items.iter().map(row).collect(),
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

#[derive(Clone, Debug)]
pub struct Target {
    pub constant: Id,
    /// The positions of the items and fields that lead to it inside the constant.
    pub path: Vec<usize>,
    pub ty: Type,
    /// The param or the field whose `in ...` binds it, with that one's type.
    pub limited_by: (Id, usize, Type),
    /// Whether an index on the way to it reads a param or a table.
    pub may_move: bool,
}

impl Target {
    pub fn whole(constant: Id, ty: Type) -> Target {
        Target { constant, path: Vec::new(), limited_by: (constant, 0, ty.clone()), ty, may_move: false }
    }

    pub fn item(&self, position: usize, ty: Type) -> Target {
        Target { path: [&self.path[..], &[position]].concat(), ty, ..self.clone() }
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
                self.scope = self.scope.restarted(self.written);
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
        let written = self.given_value(&setting.value, span, &targets.first()?.ty)?;
        let value = self.work_out(&written, "a setting")?;
        let is_plain = !written.effects.has(Effects::TUNABLE) && !targets[0].may_move;
        let rows = self.scope.rows_named_by(&value).filter(|_| makes_no_record(&setting.value, self.source(span)));
        let applied =
            targets.into_iter().map(|target| Applied { value: value.clone(), rows: rows.clone(), target, span });
        Some((applied.collect(), is_plain))
    }

    /// With any rows that it names as they are now.
    fn value_of_setting(&mut self, Applied { value, rows, span, .. }: &Applied) -> Value {
        let now = rows.iter().flatten().map(|row| Some(self.row_value(*row, *span)?.value)).collect::<Option<Vec<_>>>();
        match (now.filter(|now| !now.is_empty()), value) {
            (Some(rows), Value::List(_)) => Value::list(rows),
            (Some(mut rows), _) => rows.remove(0),
            (None, _) => value.clone(),
        }
    }

    /// The one param or cell that is named at `span`, or each cell of a column such as `fighters.hp`.
    pub(super) fn targets(&mut self, span: Span) -> Option<Vec<Target>> {
        let text = self.source(span).to_owned();
        let (table, field) = text.split_once('.').unwrap_or_default();
        let Some((id, ast::Declaration { kind: DeclarationKind::Table { .. }, .. })) = self.declared(table) else {
            return Some(vec![self.whole_target(span)?]);
        };
        let whole = Target::whole(id, self.constant(id, span)?.ty);
        let list = whole.ty.as_list()?;
        let name = ast::Name { text: field.into(), span: span.part(table.len() + 1, text.len()) };
        let (position, ty) = self.field_position(&list.item, &name)?;
        if field == "name" {
            return self.error("a row's name cannot be set", span, "change it in the table");
        }
        if list.capacity == 0 {
            return self.error(format!("`{table}` has no rows"), span, "so this column has no cells");
        }
        let rows = (0..list.capacity).map(|row| whole.item(row, list.item.clone()));
        Some(rows.map(|row| self.field_target(&row, position, ty.clone())).collect())
    }

    pub(super) fn field_target(&self, record: &Target, position: usize, ty: Type) -> Target {
        let mut target = record.item(position, ty.clone());
        if !record.ty.is_dice() {
            target.limited_by = (self.written.by_name[&record.ty.to_string()], position, ty);
        }
        target
    }

    fn whole_target(&mut self, span: Span) -> Option<Target> {
        // A row's name may have spaces in it, so it is tried as it stands before it is parsed.
        let text = self.source(span).to_owned();
        let spaced = text.rsplit_once('.').filter(|(row, _)| row.contains([' ', '-', '\'']) && !row.contains('['));
        let written = match spaced {
            Some((row, field)) => {
                let field = ast::Name { text: field.into(), span: span.part(row.len() + 1, text.len()) };
                let row = ast::Expr { kind: ExprKind::Name(row.into()), span: span.part(0, row.len()) };
                ast::Expr { kind: ExprKind::Field(Box::new(row), field), span }
            }
            None => self.parse(span)?,
        };
        let target = self.target(&written)?;
        let is_row = matches!(&self.declaration(target.constant).kind, DeclarationKind::Table { .. });
        match (&target.path[..], &target.ty) {
            ([], _) if !matches!(self.declaration(target.constant).kind, DeclarationKind::Constant { .. }) => self
                .error(
                    format!("`{text}` has many cells"),
                    span,
                    "name a cell or a column, as in `Warrior.atk`, `fighters.atk` or `effect[fire, water]`",
                ),
            ([_], Type::Record(record)) if is_row => {
                let field = &record.fields[record.fields.len() - 1].name;
                self.error(
                    format!("`{text}` is a whole row"),
                    span,
                    format!("name one of its fields, as in `{text}.{field}`"),
                )
            }
            ([_, _], Type::Text) if is_row && text.ends_with(".name") => {
                self.error("a row's name cannot be set", span, "change it in the table")
            }
            _ => Some(target),
        }
    }

    fn target(&mut self, written: &ast::Expr) -> Option<Target> {
        match &written.kind {
            ExprKind::Name(name) => self.named_target(name, written.span),
            ExprKind::Field(base, field) => {
                let target = self.target(base)?;
                let (position, ty) = self.field_position(&target.ty, field)?;
                Some(self.field_target(&target, position, ty))
            }
            ExprKind::Index(base, indices) => {
                let mut target = self.target(base)?;
                // Reading the item proves that its indices are in range.
                let item = self.value(written, None);
                self.work_out(&item, "a setting's name")?;
                let (mut expr, at) = (&item, target.path.len());
                for _ in indices {
                    let crate::tree::Kind::Index(list, index) = &expr.kind else { return None };
                    target.path.insert(at, self.work_out(index, "a setting's name")?.word() as usize);
                    target.may_move |= index.effects.has(Effects::TUNABLE);
                    expr = list;
                }
                Some(Target { ty: item.ty, ..target })
            }
            _ => self.error("this cannot be set", written.span, "name a param, or a cell such as `Warrior.atk`"),
        }
    }

    fn named_target(&mut self, name: &str, span: Span) -> Option<Target> {
        let is_tunable = |kind: &DeclarationKind| {
            matches!(
                kind,
                DeclarationKind::Constant { is_param: true, .. }
                    | DeclarationKind::Table { .. }
                    | DeclarationKind::Chart { .. }
            )
        };
        let (constant, path, ty) = match self.declared(name) {
            Some((id, declaration)) if is_tunable(&declaration.kind) => (id, Vec::new(), self.constant(id, span)?.ty),
            Some((_, declaration)) => {
                return self.error(
                    format!("`{name}` is {}, so it cannot be set", declaration.noun()),
                    span,
                    "only a `param` or a cell can",
                );
            }
            None => {
                let Some((table, row)) = self.row_named(name, None, span) else {
                    let takes_it = |it: &ast::FunctionDeclaration| {
                        it.is_battle && it.parameters.iter().any(|it| it.name.text == name)
                    };
                    if self
                        .declarations()
                        .any(|(_, it)| matches!(&it.kind, DeclarationKind::Function(it) if takes_it(it)))
                    {
                        let label = format!(
                            "to go through its values, give `matrix` a `_` in its place and {}",
                            self.scope.sources.vocabulary.giving(Term::Rows, "1..10")
                        );
                        return self.error(format!("`{name}` is a battle's argument, not a param"), span, label);
                    }
                    let tables = self.named_tables(None, span);
                    let rows = tables.iter().flat_map(|(_, rows)| rows.names.iter().map(|name| &**name));
                    let tunable = self.declarations().filter(|(_, declaration)| is_tunable(&declaration.kind));
                    let hint =
                        suggest::hint(name, tunable.map(|(_, declaration)| declaration.name.text.as_str()).chain(rows));
                    return self.error(format!("there is no param or row `{name}`"), span, hint);
                };
                (table, vec![row], self.row_value((table, row), span)?.ty)
            }
        };
        Some(Target { path, ..Target::whole(constant, ty) })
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

    pub(super) fn apply_settings(&mut self, constant: Id, value: &mut Value) {
        let settings = self.scope.settings.clone();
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
            let Some(mut part) = value.parts().get(position).cloned() else {
                self.complain("this item is gone", settings[0].span, "another setting made its list shorter");
                continue;
            };
            self.change(&mut part, settings, depth + 1, None);
            changed.push((position, part));
        }
        match &*value {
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
