//! `Imp.remade(level: 5)`: a copy whose derived fields are worked out again.
//!
//! A record is only its values, so it does not remember which of them came from defaults. A field counts as derived
//! if it holds just what its default gives, unless the row that the record is named after gave it that value itself.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Checker, Id, Progress, int, truth};
use crate::syntax::ast::{self, DeclarationKind, ExprKind, Rows, TypeName};
use crate::tree::{Argument, Effects, Expr, Function, Kind, ListRead, Local};
use crate::{RecordType, Span, Type, Value, limits};

/// No function of a pack can have this name.
pub(super) const REMAKER: &str = ".remade";

/// What the text of a record says about where its fields came from.
#[derive(Default)]
pub(super) struct Making<'w> {
    /// The fields that are given by name, in the record's own making and in each `with` or `remade` after it.
    /// Each has its value, if that was written.
    given: Vec<(&'w str, Option<&'w ast::Expr>)>,
    /// Whether it starts with the record's name and not with a row, so that no other field has a value of its own.
    is_new: bool,
}

impl<'w> Making<'w> {
    pub fn of(mut written: &'w ast::Expr, record: &RecordType) -> Self {
        let mut given = Vec::new();
        let named = |field: &'w ast::Argument| Some((field.label.as_ref()?.text.as_str(), Some(&field.value)));
        loop {
            match &written.kind {
                ExprKind::Method(base, name, fields) if matches!(name.text.as_str(), "with" | "remade") => {
                    given.extend(fields.iter().filter_map(named));
                    written = base;
                }
                ExprKind::Call(name, fields) if name.text == record.name => {
                    given.extend(fields.iter().filter_map(named));
                    return Making { given, is_new: true };
                }
                _ => return Making { given, is_new: false },
            }
        }
    }

    /// A new record that is given these fields.
    pub fn of_fields(names: impl Iterator<Item = &'w str>) -> Self {
        Making { given: names.map(|name| (name, None)).collect(), is_new: true }
    }

    fn gives(&self, field: &str) -> bool {
        self.given.iter().any(|(name, _)| *name == field)
    }

    fn value_of(&self, field: &str) -> Option<&'w ast::Expr> {
        self.given.iter().find(|(name, _)| *name == field)?.1
    }
}

/// The text that a written row's last `name:` gives, if it is plain to see.
pub(super) fn name_given(row: &ast::Expr) -> Option<(&str, Span)> {
    let (ExprKind::Call(_, fields) | ExprKind::Method(_, _, fields)) = &row.kind else { return None };
    let name = &fields.iter().find(|field| field.label.as_ref().is_some_and(|label| label.text == "name"))?.value;
    if let ExprKind::Text(text) = &name.kind { Some((text, name.span)) } else { None }
}

impl Checker<'_> {
    pub(super) fn remade(
        &mut self,
        (base, written): (Expr, &ast::Expr),
        record: &Arc<RecordType>,
        arguments: &[ast::Argument],
        span: Span,
    ) -> Expr {
        let given = self.given_fields(record, arguments).unwrap_or_default();
        self.remade_with(base, record, given, &Making::of(written, record), span)
    }

    /// It becomes the call of a function that is written here, so that the base and each value are worked out once.
    pub(super) fn remade_with(
        &mut self,
        base: Expr,
        record: &Arc<RecordType>,
        given: Vec<(usize, Expr)>,
        making: &Making,
        span: Span,
    ) -> Expr {
        let ty = Type::Record(record.clone());
        let changed: Vec<usize> = given.iter().map(|(field, _)| *field).collect();
        let followers = self.followers(record, &changed, making, span);
        if followers.is_empty() {
            return self.made(Kind::With(Box::new(base), given), ty, span);
        }
        let mut locals = Vec::new();
        let mut local = |ty: &Type| {
            locals.push(Local { name: String::new(), ty: ty.clone(), changeable: false, span });
            (locals.len() - 1, Expr::new(Kind::Local(locals.len() - 1), ty.clone(), span))
        };
        let (_, old) = local(&ty);
        let mut fields = fields_of(&old, record);
        changed.iter().for_each(|&field| fields[field] = local(&record.fields[field].ty).1);

        let (mut statements, mut tracks) = (Vec::new(), Vec::new());
        for (field, default) in &followers {
            let own = &record.fields[*field].ty;
            let keeps = self.keeps(&old, record, (*field, default), making);
            let anew = called(default, &fields, own, span);
            let value = Expr::new(Kind::If(vec![(keeps, fields[*field].clone())], Box::new(anew)), own.clone(), span);
            let (id, kept) = local(own);
            statements.push(Expr::new(Kind::Let(id, Box::new(value)), Type::Nothing, span));
            fields[*field] = kept;
            for track in &default.tracks {
                tracks.extend((!tracks.contains(track)).then_some(*track));
            }
        }
        let new = changed.iter().chain(followers.iter().map(|(field, _)| field)).map(|&at| (at, fields[at].clone()));
        statements.push(Expr::new(Kind::With(Box::new(old), new.collect()), ty.clone(), span));
        self.include_tracks(&tracks);
        let function = Function {
            name: REMAKER.into(),
            locals,
            arguments: 1 + changed.len(),
            result: ty.clone(),
            body: Expr::new(Kind::Block(statements), ty.clone(), span),
            tracks,
            memo: Default::default(),
        };
        let arguments = [base].into_iter().chain(given.into_iter().map(|(_, value)| value)).map(Argument::Copy);
        self.made(Kind::Call(Arc::new(function), arguments.collect()), ty, span)
    }

    /// The other fields whose defaults depend on the changed ones, also through one another.
    pub(super) fn followers(
        &mut self,
        record: &RecordType,
        changed: &[usize],
        making: &Making,
        span: Span,
    ) -> Vec<(usize, Arc<Function>)> {
        let mut moves = vec![false; record.fields.len()];
        changed.iter().for_each(|&field| moves[field] = true);
        let mut followers = Vec::new();
        for (position, field) in record.fields.iter().enumerate().skip_while(|(at, _)| !changed.contains(at)) {
            let may_follow = field.has_default && !moves[position] && !making.gives(&field.name);
            let Some(default) = may_follow.then(|| self.default(record, position, span)).flatten() else { continue };
            self.spend(default.body.bulk.min(limits::FIELDS) + limits::WORK_TO_KEEP * position);
            if default.reads_argument(|earlier| moves[earlier]) {
                moves[position] = true;
                followers.push((position, default));
            }
        }
        followers
    }

    /// The test of whether `old` has a value of its own in a field.
    pub(super) fn keeps(
        &mut self,
        old: &Expr,
        record: &Arc<RecordType>,
        (field, default): (usize, &Arc<Function>),
        making: &Making,
    ) -> Expr {
        let (fields, span) = (fields_of(old, record), old.span);
        let test = |kind| Expr::new(kind, Type::Bool, span);
        let differ = |a, b| test(Kind::Not(Box::new(test(Kind::Equal(Box::new(a), Box::new(b))))));
        // A default that draws or reports cannot be run just to see what it gives.
        let is_unlike = match default.body.effects.has(Effects::DRAWS | Effects::REPORTS) {
            true => truth(false, span),
            false => differ(fields[field].clone(), called(default, &fields, &record.fields[field].ty, span)),
        };
        let owners = if making.is_new { Value::Nothing } else { self.owners(record, field, span) };
        if owners.parts().is_empty() {
            return is_unlike;
        }
        let identity = record.name_field().map_or(old, |name| &fields[name]).clone();
        let listed = Type::list(identity.ty.clone(), owners.parts().len(), true);
        let parts = vec![Expr::constant(owners, listed, span), identity];
        let count = Expr::new(Kind::Read(ListRead::Count, parts), Type::Int, span);
        test(Kind::Or(Box::new(differ(count, int(0, span))), Box::new(is_unlike)))
    }

    /// The rows that give a field a value of their own: their names, or if they have none, the rows themselves.
    ///
    /// Names are found without working out the rows, which may be what this is wanted for.
    fn owners(&mut self, record: &RecordType, field: usize, span: Span) -> Value {
        let key = (self.written.by_name[&record.name], field);
        if let Some(known) = self.scope.owners.get(&key) {
            return known.clone();
        }
        let (mut named, mut owners) = (FxHashMap::<Arc<str>, bool>::default(), Vec::new());
        for &table in &self.written.tables {
            let DeclarationKind::Table { row: TypeName::Named(of), rows } = &self.declaration(table).kind else {
                continue;
            };
            if of.text != record.name || self.written.is_computed(table) {
                continue;
            }
            let gives = self.rows_that_give(table, rows, record, field);
            self.spend(gives.len());
            if record.name_field().is_some() {
                for (name, gives) in self.plain_names(table, rows, record, span).into_iter().zip(gives) {
                    // Namesakes that disagree are told apart by their values alone.
                    name.into_iter().for_each(|name| *named.entry(name).or_insert(true) &= gives);
                }
            } else if gives.contains(&true) && self.can_be_read_now(table, rows, record) {
                let all = self.constant(table, span).map(|table| table.value).unwrap_or_default();
                owners.extend(all.parts().iter().zip(gives).filter(|(_, gives)| *gives).map(|(row, _)| row.clone()));
            }
        }
        owners.extend(named.into_iter().filter(|(_, gives)| *gives).map(|(name, _)| Value::Text(name)));
        owners.sort_by(Value::compare);
        let owners = Value::list(owners);
        self.scope.owners.extend(record.name_field().map(|_| (key, owners.clone())));
        owners
    }

    fn rows_that_give(&mut self, table: Id, rows: &Rows, record: &RecordType, field: usize) -> Vec<bool> {
        let mut gives: Vec<bool> = match (rows, self.written.sheets.get(&table)) {
            (Rows::Written(rows), _) => {
                rows.iter().map(|row| Making::of(row, record).gives(&record.fields[field].name)).collect()
            }
            (_, Some(sheet)) => {
                let column = sheet.fields[field];
                sheet.rows.iter().map(|row| column.is_some_and(|at| !self.is_blank(&row[at], record, field))).collect()
            }
            (_, None) => Vec::new(),
        };
        // Setting a cell makes it the row's own.
        self.note_use(table, super::User::Other);
        gives.iter_mut().enumerate().for_each(|(row, gives)| *gives |= self.is_set(table, [row, field]));
        gives
    }

    fn plain_names(&mut self, table: Id, rows: &Rows, record: &RecordType, span: Span) -> Vec<Option<Arc<str>>> {
        let Rows::Written(rows) = rows else {
            return self.row_names(table, span).iter().flat_map(|rows| &rows.names).cloned().map(Some).collect();
        };
        let name = |row| match &Making::of(row, record).value_of("name")?.kind {
            ExprKind::Text(name) => Some(name.as_str().into()),
            _ => None,
        };
        rows.iter().map(name).collect()
    }

    /// A table whose rows are made by functions may be waiting for the very function that is being checked.
    fn can_be_read_now(&self, table: Id, rows: &Rows, record: &RecordType) -> bool {
        match (self.scope.constants.get(&table), rows) {
            (Some(Progress::Started), _) => false,
            (_, Rows::Written(rows)) if !self.calling.is_empty() => rows.iter().all(|it| Making::of(it, record).is_new),
            _ => true,
        }
    }
}

fn fields_of(whole: &Expr, record: &RecordType) -> Vec<Expr> {
    let field = |(at, field): (usize, &crate::Field)| {
        Expr::new(Kind::Field(Box::new(whole.clone()), at), field.ty.clone(), whole.span)
    };
    record.fields.iter().enumerate().map(field).collect()
}

fn called(default: &Arc<Function>, fields: &[Expr], ty: &Type, span: Span) -> Expr {
    let earlier = fields[..default.arguments].iter().cloned().map(Argument::Copy);
    Expr::new(Kind::Call(default.clone(), earlier.collect()), ty.clone(), span)
}
