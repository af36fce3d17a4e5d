//! A checked pack, and the questions that can be put to it.

use std::sync::Arc;

use crate::check::{Checker, Dial, Scope};
use crate::read::{ReadFile, Written, read};
use crate::syntax::ast::{Declaration, DeclarationKind};
use crate::tree::{Function, RowNames};
use crate::{EnumType, RecordType, Report, Sources, Span, Type, Value};

#[derive(Debug)]
pub struct Program {
    written: Arc<Written>,
    scope: Scope,
    warnings: Report,
    tables: Vec<Table>,
}

/// A table whose rows have names.
#[derive(Debug)]
pub struct Table {
    pub names: Arc<RowNames>,
    pub record: Arc<RecordType>,
    pub rows: Vec<Value>,
}

/// A claim, whose text is its function's name.
#[derive(Debug)]
pub struct Claim {
    pub span: Span,
    pub query: Query,
}

/// One argument of a battle.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    /// Whether it is written as `[int]`, in which case only the item of `ty` counts.
    pub any_length: bool,
}

/// Something to run: a battle with its arguments, or any other expression.
#[derive(Debug)]
pub struct Query {
    pub function: Arc<Function>,
    /// All the pack's tracks. [`Function::tracks`] says which of them this query can write.
    pub tracks: Arc<Vec<Track>>,
    pub sources: Sources,
}

#[derive(Clone, Debug)]
pub struct Track {
    pub name: String,
    /// `Float` if anything in the pack writes a float to it, and otherwise `Int`.
    pub ty: Type,
    /// The type of its keys, if it keeps a number for each.
    pub key: Option<Type>,
}

/// A battle, as it is offered to a user.
#[derive(Clone, Debug)]
pub struct Battle {
    pub name: String,
    /// Each as it is declared, such as `a: Fighter`.
    pub arguments: Vec<String>,
    pub help: String,
}

impl Program {
    /// Checks a pack, given the names of its `.tilt` files in order.
    pub fn check(rules: &[&str], read_file: ReadFile) -> Result<Program, Report> {
        let (written, sources) = read(rules, read_file)?;
        Program::check_written(Arc::new(written), Scope::new(sources))
    }

    fn check_written(written: Arc<Written>, scope: Scope) -> Result<Program, Report> {
        let mut checker = Checker::new(&written, scope);
        checker.everything();
        let (scope, warnings) = checker.finish();
        if warnings.has_errors() {
            return Err(warnings);
        }
        let tables = (0..written.declarations.len()).filter_map(|id| {
            let (names, (rows, ty)) = (scope.row_names(id)?.clone(), scope.constant(id)?);
            let Type::Record(record) = &ty.as_list()?.item else { return None };
            Some(Table { names, record: record.clone(), rows: rows.parts().to_vec() })
        });
        Ok(Program { tables: tables.collect(), written, scope, warnings })
    }

    /// The same pack with some numbers changed, each given as `NAME=VALUE`.
    ///
    /// The pack is checked afresh with the new numbers, so that whatever is derived from them follows.
    pub fn with_settings(&self, settings: &[&str]) -> Result<Program, Report> {
        let ((), scope) = self.ask(|checker| {
            settings.iter().for_each(|setting| checker.setting(setting));
            Some(())
        })?;
        Program::check_written(self.written.clone(), scope.restarted(&self.written))
    }

    /// The same pack with these dials turned, and the `NAME=VALUE` that says so for each.
    pub fn with_values(&self, values: &[(&Dial, Value)]) -> Result<(Program, Vec<String>), Report> {
        let mut scope = self.scope.restarted(&self.written);
        let settings = values.iter().map(|(dial, value)| {
            let setting = format!("{}={}", dial.name, self.argument(value));
            scope.turn(dial, value.clone(), &setting);
            setting
        });
        let settings = settings.collect();
        Ok((Program::check_written(self.written.clone(), scope)?, settings))
    }

    /// The param or the cell of this name, or each cell of a column. `origin` says in messages where the name came from.
    pub fn dials(&self, origin: &str, name: &str) -> Result<Vec<Dial>, Report> {
        Ok(self.ask(|checker| checker.dials(self, origin, name))?.0)
    }

    /// Every param, const and cell.
    pub fn all_dials(&self) -> Vec<Dial> {
        self.dials_among(&|_, _| true)
    }

    /// The same, but of a table with named rows only the rows that are wanted.
    pub fn dials_among(&self, is_wanted: &dyn Fn(&Table, usize) -> bool) -> Vec<Dial> {
        self.ask(|checker| checker.all_dials(self, is_wanted)).map(|(dials, _)| dials).unwrap_or_default()
    }

    /// The value of an expression that draws nothing.
    pub fn fixed_value(&self, origin: &str, text: &str, ty: &Type) -> Result<Value, Report> {
        Ok(self.ask(|checker| checker.fixed_value(origin, text, ty))?.0)
    }

    /// The name and the arguments of the named battle, or of the first.
    pub fn parameters(&self, battle: Option<&str>) -> Result<(String, Vec<Parameter>), Report> {
        Ok(self.ask(|checker| checker.battle_parameters(battle))?.0)
    }

    /// A number to measure, in the light of a battle with these arguments if there is one.
    pub fn metric(&self, battle: Option<(&str, &[&str])>, text: &str) -> Result<Query, Report> {
        self.query(|checker| checker.metric_query(battle, text))
    }

    fn ask<T>(&self, question: impl FnOnce(&mut Checker) -> Option<T>) -> Result<(T, Scope), Report> {
        let mut checker = Checker::new(&self.written, self.scope.clone());
        let answer = question(&mut checker);
        let (scope, report) = checker.finish();
        answer.filter(|_| !report.has_errors()).map(|answer| (answer, scope)).ok_or(report)
    }

    fn query(&self, question: impl FnOnce(&mut Checker) -> Option<Function>) -> Result<Query, Report> {
        let (function, scope) = self.ask(question)?;
        Ok(Query { function: Arc::new(function), tracks: scope.tracks, sources: scope.sources })
    }

    /// A call of the named battle, or of the first. Each argument is an expression or a row's name.
    pub fn battle(&self, name: Option<&str>, arguments: &[&str]) -> Result<Query, Report> {
        self.query(|checker| checker.battle_query(name, arguments))
    }

    /// The positions of a function's arguments that take a list of any length.
    pub fn open_lists(&self, name: &str) -> Result<Vec<usize>, Report> {
        Ok(self.ask(|checker| checker.open_lists(name))?.0)
    }

    /// A function or a battle, whose arguments are still to be given, for these lengths of its open lists.
    pub fn function(&self, name: &str, lengths: &[usize]) -> Result<Query, Report> {
        let (function, scope) = self.ask(|checker| checker.declared_function(name, lengths))?;
        Ok(Query { function, tracks: scope.tracks, sources: scope.sources })
    }

    pub fn expression(&self, text: &str) -> Result<Query, Report> {
        self.query(|checker| checker.expression_query(text))
    }

    /// A test of some named values, which are the query's arguments. `origin` says in messages where it came from.
    pub fn condition(&self, origin: &str, text: &str, given: &[(&str, Type)]) -> Result<Query, Report> {
        self.query(|checker| checker.condition_query(origin, text, given))
    }

    pub fn warnings(&self) -> &Report {
        &self.warnings
    }

    pub fn battles(&self) -> Vec<Battle> {
        let sources = &self.scope.sources;
        let battles = self.written.declarations.iter().filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Function(function) if function.is_battle => Some(Battle {
                name: declaration.name.text.clone(),
                arguments: function
                    .parameters
                    .iter()
                    .map(|p| sources.text(p.name.span.to(p.ty.span())).into())
                    .collect(),
                help: sources.comment_above(declaration.name.span),
            }),
            _ => None,
        });
        battles.collect()
    }

    pub fn claims(&self) -> Vec<Claim> {
        let Scope { claims, tracks, sources, .. } = &self.scope;
        let query = |function: &Arc<Function>| Query {
            function: function.clone(),
            tracks: tracks.clone(),
            sources: sources.clone(),
        };
        claims.iter().map(|(span, function)| Claim { span: *span, query: query(function) }).collect()
    }

    pub fn claim_texts(&self) -> Vec<&str> {
        self.scope.claims.iter().map(|(_, claim)| claim.name.as_str()).collect()
    }

    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// The name and the text of each `.tilt` file.
    pub fn rules(&self) -> impl Iterator<Item = (&str, &str)> {
        self.written.rules.iter().map(|span| (self.sources().name(*span), self.sources().text(*span)))
    }

    /// The file of each table and chart that has one, and its cells as they were understood: the headings, then the rows.
    pub fn sheets(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = Vec<&str>>)> {
        (0..self.written.declarations.len()).filter_map(|id| self.written.sheets.get(&id)).map(|sheet| {
            let rows = [&sheet.headings].into_iter().chain(&sheet.rows);
            (self.sources().name(sheet.headings[0].span), rows.map(|row| row.iter().map(|cell| &*cell.text).collect()))
        })
    }

    /// Each function and battle by name, with its text.
    pub fn functions(&self) -> Vec<(&str, &str)> {
        let functions = self.written.declarations.iter().filter_map(|Declaration { name, kind, .. }| match kind {
            DeclarationKind::Function(function) => {
                Some((name.text.as_str(), self.sources().text(name.span.to(function.body.span))))
            }
            _ => None,
        });
        functions.collect()
    }

    pub(crate) fn written(&self) -> &Written {
        &self.written
    }

    pub(crate) fn scope(&self) -> &Scope {
        &self.scope
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.scope.sources
    }

    pub(crate) fn type_of_constant(&self, id: usize) -> &Type {
        self.scope.constant(id).map_or(&Type::Unknown, |(_, ty)| ty)
    }

    /// Whether a declaration or an enum's value has this name, which then hides a row's.
    pub(crate) fn declares(&self, name: &str) -> bool {
        self.written.by_name.contains_key(name) || self.written.enums_by_value.contains_key(name)
    }

    /// The enum that names a chart's rows or columns.
    pub(crate) fn enum_named(&self, name: &str) -> Arc<EnumType> {
        match self.written.by_name.get(name).and_then(|id| self.scope.declared_type(*id)) {
            Some(Type::Enum(of)) => of.clone(),
            _ => EnumType::outcome(),
        }
    }
}
