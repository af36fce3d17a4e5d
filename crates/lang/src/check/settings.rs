//! `--set`: changing a param, a table's cell or column, or a chart's cell without touching the files.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Checker, Id};
use crate::syntax::ast::{self, DeclarationKind, ExprKind};
use crate::{Span, Type, Value, suggest};

#[derive(Clone, Debug)]
pub struct Setting {
    pub target: Target,
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// In the order given.
    all: Vec<Setting>,
    /// Positions in `all`, by constant and by row.
    by_row: FxHashMap<(Id, usize), Vec<usize>>,
}

impl Settings {
    pub fn add(&mut self, setting: Setting) {
        if let Some(row) = setting.target.path.first() {
            self.by_row.entry((setting.target.constant, *row)).or_default().push(self.all.len());
        }
        self.all.push(setting);
    }

    fn of_row(&self, table: Id, row: usize) -> impl Iterator<Item = &Setting> {
        self.by_row.get(&(table, row)).into_iter().flatten().map(|at| &self.all[*at])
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
}

impl Target {
    pub fn whole(constant: Id, ty: Type) -> Target {
        Target { constant, path: Vec::new(), limited_by: (constant, 0, ty.clone()), ty }
    }

    pub fn item(&self, position: usize, ty: Type) -> Target {
        Target { path: [&self.path[..], &[position]].concat(), ty, ..self.clone() }
    }
}

impl Checker<'_> {
    /// Takes in one `NAME=VALUE`. The value is worked out in the pack as it stands before any of the new settings.
    pub fn setting(&mut self, text: &str) {
        let whole = self.scope.sources.add("--set", text);
        let setting = self.apart(|checker| {
            checker.afford(1, whole)?;
            let Some(equals) = text.find('=') else {
                return checker.error("a setting needs a name and a value", whole, "as in `Warrior.atk=30`");
            };
            let [name, span] = [whole.part(0, equals), whole.part(equals + 1, text.len())]
                .map(|part| checker.scope.sources.trimmed(part));
            let targets = checker.targets(name)?;
            let value = checker.outside_value(span, &targets.first()?.ty)?;
            let value = checker.work_out(&value, "a setting")?;
            Some(targets.into_iter().map(move |target| Setting { value: value.clone(), target, span }))
        });
        for setting in setting.into_iter().flatten() {
            self.spend(super::budget::NODE);
            Arc::make_mut(&mut self.scope.settings).add(setting);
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
                        let label = "to go through its values, give `matrix` a `_` in its place and `--rows 1..10`";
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
    pub(super) fn changed_cells(&self, table: Id, row: usize) -> Vec<(usize, Value)> {
        let cells = self.scope.settings.of_row(table, row).filter(|setting| setting.target.path.len() == 2);
        cells.map(|setting| (setting.target.path[1], setting.value.clone())).collect()
    }

    pub(super) fn has_settings_inside_cells(&self, table: Id, row: usize) -> bool {
        self.scope.settings.of_row(table, row).any(|setting| setting.target.path.len() > 2)
    }

    /// Changes the parts of a cell that are set, such as the items of a list, and says whether any are.
    pub(super) fn change_inside_cell(&self, table: Id, cell: [usize; 2], value: &mut Value) -> bool {
        let inside = self
            .scope
            .settings
            .of_row(table, cell[0])
            .filter(|it| it.target.path.len() > 2 && it.target.path[..2] == cell);
        let changed = inside.filter_map(|setting| {
            let mut path = setting.target.path[2..].iter();
            path.try_fold(&mut *value, |part, &at| part.parts_mut().get_mut(at))
                .map(|part| *part = setting.value.clone())
        });
        changed.count() > 0
    }

    pub(super) fn apply_settings(&mut self, constant: Id, value: &mut Value) {
        let mut lost = Vec::new();
        self.spend(self.scope.settings.all.len() / 4);
        for setting in self.scope.settings.all.iter().filter(|setting| setting.target.constant == constant) {
            match setting.target.path.iter().try_fold(&mut *value, |part, &position| part.parts_mut().get_mut(position))
            {
                Some(part) => *part = setting.value.clone(),
                None => lost.push(setting.span),
            }
        }
        for span in lost {
            self.complain("this item is gone", span, "another setting made its list shorter");
        }
    }

    /// Comes last, because a range may itself depend on a param that was set.
    pub(super) fn admit_settings(&mut self) {
        for Setting { target: Target { limited_by: (id, field, ty), .. }, value, span } in
            &self.scope.settings.clone().all
        {
            if let Some(limit) = self.limit(*id, *field, ty) {
                self.admit(&limit, value, *span);
            }
        }
    }
}
