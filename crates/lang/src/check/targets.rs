//! Finds what the name in a setting stands for: a param, a cell, a column, or a part of one.

use super::{Checker, Id};
use crate::read::Written;
use crate::suggest::{self, counted};
use crate::syntax::ast::{self, DeclarationKind, ExprKind};
use crate::tree::Effects;
use crate::{Optional, Span, Term, Type, Value};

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
    /// Whether it is one of a formula's numbers, which may become a fraction though it is written whole.
    pub is_in_formula: bool,
}

impl Target {
    pub fn whole(constant: Id, ty: Type) -> Target {
        Target {
            constant,
            path: Vec::new(),
            limited_by: (constant, 0, ty.clone()),
            ty,
            may_move: false,
            is_in_formula: false,
        }
    }

    /// The type of the values that it can be set to.
    pub fn takes(&self) -> &Type {
        if self.is_in_formula { &Type::Float } else { &self.ty }
    }

    /// A computed table's rows may come and go with a setting, and so may the items of a list that it gives a length. This
    /// differs if that has changed what the path leads to, or what fits there. `whole` is the constant, with its type.
    pub fn layout(&self, (whole, mut ty): (&Value, &Type), written: &Written) -> Vec<String> {
        let mut layout = Vec::new();
        if !written.has_computed_tables() {
            return layout;
        }
        let row =
            self.path.first().and_then(|row| whole.parts().get(*row)).filter(|_| written.is_computed(self.constant));
        if let Some(name) = row.and_then(Value::name) {
            let namesakes = whole.parts().iter().enumerate().filter(|(_, row)| row.name() == Some(name));
            let places: Vec<usize> = namesakes.map(|(at, _)| at).collect();
            layout.push(format!("{name} {places:?} {}", if places.len() > 1 { whole.parts().len() } else { 0 }));
        }
        for &at in &self.path {
            ty = match ty {
                Type::Record(record) => &record.fields[at].ty,
                Type::List(list) => {
                    // A key that is only a position says nothing of which row it is.
                    let keys = list.keys.iter().map(|keys| match keys.values.get(at) {
                        Some(key) if *key != at.to_string() => key.clone(),
                        _ => keys.values.len().to_string(),
                    });
                    layout.extend(keys);
                    &list.item
                }
                _ => return layout,
            };
        }
        let mut open = vec![ty];
        while let Some(ty) = open.pop() {
            match ty {
                Type::Record(record) => open.extend(record.fields.iter().map(|field| &field.ty)),
                Type::List(list) => {
                    layout.push(format!("{} {:?}", list.capacity, list.keys.as_ref().map(|keys| &keys.values)));
                    open.push(&list.item);
                }
                _ => {}
            }
        }
        layout
    }

    pub fn item(&self, position: usize, ty: Type) -> Target {
        Target { path: [&self.path[..], &[position]].concat(), ty, ..self.clone() }
    }
}

impl Checker<'_> {
    pub fn type_of_setting(&mut self, name: &str) -> Option<Type> {
        let span = self.scope.sources.add_given(Term::Setting, name.trim());
        Some(self.targets(span)?.first()?.takes().clone())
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
        if matches!(&record.ty, Type::Record(record) if record.has_own_fields()) {
            target.limited_by = (self.written.by_name[&record.ty.to_string()], position, ty);
        }
        target
    }

    fn whole_target(&mut self, span: Span) -> Option<Target> {
        // A row's name may have spaces in it, so it is tried as it stands before it is parsed.
        let text = self.source(span).to_owned();
        let (cell, index) = text.split_at(text.rfind('[').filter(|_| text.ends_with(']')).unwrap_or(text.len()));
        let spaced = cell.rsplit_once('.').filter(|(row, _)| row.contains([' ', '-', '\'']) && !row.contains('['));
        let written = match spaced {
            Some((row, field)) => {
                let field = ast::Name { text: field.into(), span: span.part(row.len() + 1, cell.len()) };
                let row = ast::Expr { kind: ExprKind::Name(row.into()), span: span.part(0, row.len()) };
                let own = ast::Expr { kind: ExprKind::Field(Box::new(row), field), span: span.part(0, cell.len()) };
                match index {
                    "" => own,
                    _ => {
                        let index = self.parse(span.part(cell.len() + 1, text.len() - 1))?;
                        ast::Expr { kind: ExprKind::Index(Box::new(own), vec![index]), span }
                    }
                }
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
                let target = self.present_target(base)?;
                let (position, ty) = self.field_position(&target.ty, field)?;
                Some(self.field_target(&target, position, ty))
            }
            ExprKind::Index(base, indices) => {
                let mut target = self.present_target(base)?;
                if let (Type::Formula(_), [index]) = (&target.ty, &indices[..]) {
                    return self.number_target(&target, base, index);
                }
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

    /// The same, but inside it if it may be `none`. Reading it proves that it is not.
    fn present_target(&mut self, written: &ast::Expr) -> Option<Target> {
        let target = self.target(written)?;
        let Some(inner) = target.ty.inside().cloned() else { return Some(target) };
        self.value_of_target(written)?;
        Some(Target { may_move: true, ..target.item(Optional::VALUE, inner) })
    }

    fn value_of_target(&mut self, written: &ast::Expr) -> Option<Value> {
        let value = self.value(written, None);
        let value = self.present(value);
        self.work_out(&value, "a setting's name")
    }

    /// `Fire.damage[0]`
    fn number_target(&mut self, formula: &Target, base: &ast::Expr, index: &ast::Expr) -> Option<Target> {
        let (Value::Formula(whole), (position, _)) =
            (self.value_of_target(base)?, self.fixed(index, &Type::Int, "a setting's name")?)
        else {
            return None;
        };
        let (numbers, position) = (whole.numbers(), usize::try_from(position.word()).unwrap_or(usize::MAX));
        let Some(number) = numbers.get(position) else {
            let advice = match numbers.len() {
                0 => "dice are not numbers; to vary those of `2d6`, write it as `dice(2, 6)`".into(),
                count => format!("the first is `[0]` and the last `[{}]`; dice do not count", count - 1),
            };
            return self.error(format!("`{whole}` has {}", counted(numbers.len(), "number")), index.span, advice);
        };
        let ty = if let Value::Int(_) = number { Type::Int } else { Type::Float };
        Some(Target { may_move: true, is_in_formula: true, ..formula.item(position, ty) })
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
}
