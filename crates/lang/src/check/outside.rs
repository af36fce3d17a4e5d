//! What comes from outside the rules: arguments, expressions to evaluate, and the declared ranges that bind them.

use std::sync::Arc;

use super::budget::GUESS;
use super::{Checker, Id};
use crate::fault::Fault;
use crate::suggest::{self, counted};
use crate::syntax::ast::{self, DeclarationKind, ExprKind};
use crate::syntax::parse_expression;
use crate::tree::{Argument, Bounds, Effects, Expr, Function, Kind, RowNames};
use crate::{Diagnostic, Formula, Span, Term, Type, Value, limits};

/// The `in ...` of a field, an argument or a param.
#[derive(Clone, Debug)]
pub enum Limit {
    None,
    Range(Arc<Bounds>),
    Names(Arc<RowNames>),
}

impl Limit {
    pub fn bounds(self) -> Option<Arc<Bounds>> {
        if let Limit::Range(bounds) = self { Some(bounds) } else { None }
    }

    /// With each name spelt as its table spells it.
    pub fn respelt(&self, value: Value) -> Value {
        match (self, &value) {
            (Limit::Names(_), Value::Record(record, _)) if record.is_optional() => match value.present() {
                Some(name) => Type::Record(record.clone()).holding(self.respelt(name.clone())),
                None => value,
            },
            (Limit::Names(rows), Value::Text(name)) => {
                rows.meant_by(name).map_or(value, |row| Value::Text(rows.names[row].clone()))
            }
            (Limit::Names(_), Value::List(items)) => {
                Value::list(items.iter().map(|item| self.respelt(item.clone())).collect())
            }
            _ => value,
        }
    }

    /// What is wrong with a value, or with any item of it.
    pub fn fault(&self, value: &Value) -> Option<Fault> {
        let value = value.present()?;
        match (self, value) {
            (Limit::None, _) => None,
            (_, Value::List(items)) => items.iter().find_map(|item| self.fault(item)),
            (Limit::Range(bounds), _) => (!bounds.contains(value)).then(|| Fault::out_of_bounds(bounds, value)),
            (Limit::Names(rows), Value::Text(name)) if !name.is_empty() && !rows.positions.contains_key(name) => {
                Some(no_such_row(rows, name))
            }
            _ => None,
        }
    }
}

fn no_such_row(rows: &RowNames, name: &str) -> Fault {
    let fault = Fault::no_row(rows, name);
    match rows.named(name) {
        [] => Fault { hint: suggest::hint(name, rows.names.iter().map(|name| &**name)), ..fault },
        _ => fault,
    }
}

impl Checker<'_> {
    /// The limit on a record's field or a function's argument, or on a param as its field 0. On a list it binds each item.
    pub(super) fn limit(&mut self, id: Id, field: usize, ty: &Type) -> Option<Limit> {
        let declaration = self.declaration(id);
        let (name, written) = match &declaration.kind {
            DeclarationKind::Record(fields) => (&fields[field].name, &fields[field].limit),
            DeclarationKind::Function(function) => {
                (&function.parameters[field].name, &function.parameters[field].limit)
            }
            DeclarationKind::Constant { limit, .. } => (&declaration.name, limit),
            _ => return Some(Limit::None),
        };
        let Some(written) = written else { return Some(Limit::None) };
        let mut item = ty;
        while let Some(list) = item.as_list() {
            item = &list.item;
        }
        let item = item.present();
        self.once(
            |scope| &mut scope.limits,
            (id, (id, field)),
            written.span,
            |checker| match (&written.kind, item) {
                (_, Type::Unknown) => None,
                (ExprKind::Range { low, high, inclusive }, Type::Int | Type::Float) => {
                    let (low, high) = (checker.fixed(low, item, "a range"), checker.fixed(high, item, "a range"));
                    let bounds = Bounds { name: name.text.clone(), low: low?.0, high: high?.0, inclusive: *inclusive };
                    if !bounds.contains(&bounds.low) {
                        return checker.error(
                            format!("the range {bounds} is empty"),
                            written.span,
                            "the low end comes first",
                        );
                    }
                    Some(Limit::Range(Arc::new(bounds)))
                }
                (ExprKind::Name(table), Type::Text) => match checker.declared(table) {
                    Some((id, ast::Declaration { kind: DeclarationKind::Table { .. }, .. })) => {
                        checker.mention_declaration(id, written.span);
                        checker.row_names(id, written.span).map(Limit::Names)
                    }
                    _ => {
                        let tables = checker.named_tables(None, written.span);
                        let hint = suggest::hint(table, tables.iter().map(|(_, rows)| rows.table.as_str()));
                        checker.error(format!("there is no table `{table}`"), written.span, hint)
                    }
                },
                _ => {
                    let title = format!("this cannot limit {}", item.described());
                    checker.error(
                        title,
                        written.span,
                        "a number takes a range, as in `in 1..100`, and text takes a table's name",
                    )
                }
            },
        )
    }

    /// Reports a value that is outside its limit.
    pub(super) fn admit(&mut self, limit: &Limit, value: &Value, span: Span) -> Option<()> {
        let Some(fault) = limit.fault(value) else { return Some(()) };
        if let Limit::Names(rows) = limit {
            self.spend(GUESS * rows.names.len());
        }
        self.refuse(fault.at(span))
    }

    pub(super) fn no_such_row<T>(&mut self, rows: &RowNames, name: &str, span: Span) -> Option<T> {
        self.spend(GUESS * rows.names.len());
        self.refuse(no_such_row(rows, name).at(span))
    }

    pub(super) fn admitted_argument(&mut self, function: Id, position: usize, value: Expr) -> Expr {
        let (ty, span) = (value.ty.clone(), value.span);
        self.admitted(function, position, value).unwrap_or_else(|| self.stand_in(ty, span))
    }

    /// A field's value from outside, checked now if it is fixed, and otherwise each time that it is drawn.
    pub(super) fn admitted(&mut self, record: Id, field: usize, value: Expr) -> Option<Expr> {
        let (ty, span) = (value.ty.clone(), value.span);
        match self.limit(record, field, &ty)? {
            Limit::None => Some(value),
            limit if value.is_constant() => {
                let fixed = self.work_out(&value, "an argument")?;
                self.admit(&limit, &fixed, span).map(|()| value)
            }
            Limit::Range(bounds) if ty.is_number() => Some(self.made(Kind::Within(bounds, Box::new(value)), ty, span)),
            _ => {
                self.error("this is checked against its `in ...`, so it must be fixed here", span, "give plain values")
            }
        }
    }

    pub(super) fn parse(&mut self, span: Span) -> Option<ast::Expr> {
        let known = self.diagnostics.len();
        let expr = parse_expression(self.scope.sources.text(span), span, &mut self.diagnostics);
        self.body.is_outside = true;
        self.body.is_broken |= self.diagnostics.len() > known;
        expr.filter(|_| self.diagnostics.len() == known)
    }

    pub fn battle_query(&mut self, name: Option<&str>, arguments: &[crate::Argument]) -> Option<Function> {
        let id = self.chosen_battle(name)?;
        let call = self.battle_call(id, arguments)?;
        self.finish_function(&self.declaration(id).name.text, 0, call)
    }

    fn named_function(&mut self, name: &str) -> Option<(Id, Span)> {
        let span = self.scope.sources.add("function", name);
        let functions = || self.declarations().filter(|(_, it)| matches!(it.kind, DeclarationKind::Function(_)));
        let Some((id, declaration)) = functions().find(|(_, it)| it.name.text == name) else {
            let hint = suggest::hint(name, functions().map(|(_, it)| it.name.text.as_str()));
            return self.error(format!("this pack has no function `{name}`"), span, hint);
        };
        Some((id, declaration.name.span))
    }

    /// The positions of a function's arguments that take a list of any length.
    pub fn open_lists(&mut self, name: &str) -> Option<Vec<usize>> {
        let (id, span) = self.named_function(name)?;
        let parameters = &self.signature(id, span)?.parameters;
        Some((0..parameters.len()).filter(|&at| parameters[at].any_length).collect())
    }

    /// A function or a battle for a host to call, with a length for each of its [`Self::open_lists`], and with formulas
    /// of the host's own.
    pub fn declared_function(&mut self, name: &str, lengths: &[usize], formulas: &[Formula]) -> Option<Arc<Function>> {
        let (id, span) = self.named_function(name)?;
        for formula in formulas {
            let text = self.scope.sources.add("formula", &formula.to_string());
            self.meet(formula, text);
        }
        if lengths.iter().any(|length| *length > limits::LIST_CAPACITY) {
            let label = format!("the limit is {} items", suggest::grouped(limits::LIST_CAPACITY as u64));
            return self.error(format!("a list that was given to `{name}` is too long"), span, label);
        }
        self.function(id, lengths.iter().map(|length| (*length, true)).collect(), span)
    }

    /// A battle's name, and the name and the type of each of its arguments.
    pub fn battle_parameters(&mut self, name: Option<&str>) -> Option<(String, Vec<crate::Parameter>)> {
        let id = self.chosen_battle(name)?;
        let name = &self.declaration(id).name;
        let signature = self.signature(id, name.span)?;
        let parameters = (0..).zip(&signature.parameters).map(|(position, it)| crate::Parameter {
            name: it.name.clone(),
            ty: it.ty.clone(),
            any_length: it.any_length,
            bounds: self.limit(id, position, &it.ty).and_then(Limit::bounds),
        });
        Some((name.text.clone(), parameters.collect()))
    }

    pub(super) fn battle_call(&mut self, id: Id, arguments: &[crate::Argument]) -> Option<Expr> {
        let name = &self.declaration(id).name;
        let signature = self.signature(id, name.span)?;
        if arguments.len() != signature.parameters.len() {
            let title = format!(
                "`{}` takes {}, but was given {}",
                name.text,
                counted(signature.parameters.len(), "argument"),
                arguments.len()
            );
            let mut diagnostic = Diagnostic::error(title).at(name.span, "");
            let tables = signature.parameters.first().map(|first| self.named_tables(Some(&first.ty), name.span));
            let rows: Vec<&str> =
                tables.iter().flatten().flat_map(|(_, rows)| rows.names.iter().map(|name| &**name)).collect();
            if !rows.is_empty() {
                diagnostic = diagnostic.note(format!("the rows to choose from are {}", suggest::listed(rows)));
            }
            if arguments.len() > signature.parameters.len() {
                diagnostic = diagnostic.note("a name or an expression with spaces in it needs quotes around it");
            }
            return self.refuse(diagnostic);
        }
        let mut given = Vec::new();
        for ((count, argument), parameter) in (1..).zip(arguments).zip(&signature.parameters) {
            let value = self.argument(count, argument, parameter);
            given.extend(value.map(|value| self.admitted_argument(id, count - 1, value)));
        }
        if self.body.is_broken {
            return None;
        }
        Some(self.finish_call(id, &signature, given.into_iter().map(Argument::Copy).collect(), name.span))
    }

    pub(super) fn chosen_battle(&mut self, name: Option<&str>) -> Option<Id> {
        let battles: Vec<_> = self.declarations().filter(|(_, declaration)| declaration.is_battle()).collect();
        let chosen = battles.iter().find(|(_, battle)| name.is_none_or(|name| battle.name.text == name));
        match (chosen, name) {
            (Some((id, _)), _) => Some(*id),
            (None, Some(name)) => {
                let span = self.scope.sources.add_given(Term::Battle, name);
                let hint = suggest::hint(name, battles.iter().map(|(_, battle)| battle.name.text.as_str()));
                self.error(format!("there is no battle `{name}`"), span, hint)
            }
            (None, None) => {
                let note = "declare one, as in `battle fight() { return win }`, or use `eval` to run a function";
                self.refuse(Diagnostic::error("this pack has no battle").note(note))
            }
        }
    }

    pub fn expression_query(&mut self, text: &str) -> Option<Function> {
        let span = self.scope.sources.add("expression", text);
        let written = self.parse(span)?;
        let body = self.value(&written, None);
        self.finish_function(text, 0, body)
    }

    pub fn condition_query(&mut self, text: &str, given: &[(&str, Type)]) -> Option<Function> {
        let span = self.scope.sources.add_given(Term::Condition, text);
        let written = self.parse(span)?;
        for (name, ty) in given {
            self.add_local(name, ty.clone(), false, span);
        }
        let body = self.expr_as(&written, &Type::Bool);
        if body.effects.has(Effects::DRAWS) {
            return self.error("this condition cannot draw", span, "it looks at a battle that is over");
        }
        self.finish_function(text, given.len(), body)
    }
}
