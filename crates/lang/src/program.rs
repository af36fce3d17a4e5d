//! A checked pack, and the questions that can be put to it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::changes::Changes;
use crate::check::{Checker, Dial, Scope};
use crate::read::{ReadFile, Written, read, read_contents};
use crate::stored::{Contents, Origin};
use crate::syntax::ast::{Declaration, DeclarationKind};
use crate::tree::{Bounds, Effects, Function};
use crate::{
    Argument, Diagnostic, EnumType, Formula, Report, Setting, Sources, Span, Table, Term, Type, Value, Vocabulary,
    Wishes, stack,
};

#[derive(Clone)]
pub struct Program {
    written: Arc<Written>,
    scope: Scope,
    warnings: Report,
    tables: Vec<Table>,
    /// What checking it took, in the units of [`crate::limits::WORK`].
    pub work: u64,
    pub(crate) changes: OnceLock<Changes>,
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
    /// Its declared range.
    pub bounds: Option<Arc<Bounds>>,
}

/// Something to run: a battle with its arguments, or any other expression.
pub struct Query {
    pub function: Arc<Function>,
    /// All the pack's tracks. [`Function::tracks`] says which of them this query can write.
    pub tracks: Arc<Vec<Track>>,
    pub sources: Sources,
    pub wishes: Wishes,
}

#[derive(Clone, Debug)]
pub struct Track {
    pub name: String,
    /// `Float` if anything in the pack writes a float to it, and otherwise `Int`.
    pub ty: Type,
    /// The type of its keys, if it keeps a number for each.
    pub key: Option<Type>,
    /// Whether anything writes to it with a plain `=`.
    pub is_set: bool,
}

/// A battle, as it is offered to a user.
#[derive(Clone, Debug)]
pub struct Battle {
    pub name: String,
    /// Each as it is declared, such as `a: Fighter`.
    pub arguments: Vec<String>,
    pub help: String,
}

/// These two leave out their trees, which would take a deep stack to print, and far longer than anybody would read.
impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Program").field("battles", &self.battles()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Query").field("name", &self.function.name).finish_non_exhaustive()
    }
}

impl Query {
    fn new(function: Arc<Function>, scope: &Scope) -> Query {
        Query { function, tracks: scope.tracks.clone(), sources: scope.sources.clone(), wishes: Wishes::default() }
    }

    /// Whether a player has a say in it.
    pub fn has_choices(&self) -> bool {
        self.function.body.effects.has(Effects::CHOOSES)
    }

    /// Whether all that it does is to call a battle.
    pub fn is_one_battle(&self) -> bool {
        matches!(&self.function.body.kind, crate::tree::Kind::Call(battle, _) if battle.result == Type::outcome())
    }
}

impl Program {
    /// Checks a pack, given the names of its `.tilt` files in order.
    pub fn check(rules: &[&str], read_file: ReadFile) -> Result<Program, Report> {
        Program::check_from(Origin::Author, rules, read_file)
    }

    pub fn check_from(origin: Origin, rules: &[&str], read_file: ReadFile) -> Result<Program, Report> {
        let (written, sources) = stack::to_check(|| read(rules, origin, read_file))?;
        Program::check_written(Arc::new(written), Scope::new(sources))
    }

    /// Checks a pack that was stored.
    pub fn check_contents(origin: Origin, contents: &Contents) -> Result<Program, Report> {
        let (written, sources) = stack::to_check(|| read_contents(contents, origin))?;
        Program::check_written(Arc::new(written), Scope::new(sources))
    }

    /// Its rules, and its sheets' values as they were read, before any setting.
    pub fn contents(&self) -> Result<Contents, Report> {
        let rules = self.rules().map(|(name, text)| (name.into(), text.into())).collect();
        Ok(Contents { rules, sheets: self.ask(|checker| checker.stored_sheets())?.0 })
    }

    pub fn vocabulary(&self) -> Vocabulary {
        self.scope.sources.vocabulary
    }

    /// Later messages about it, and about packs that are made from it, use these words.
    pub fn set_vocabulary(&mut self, vocabulary: Vocabulary) {
        self.scope.sources.vocabulary = vocabulary;
    }

    fn check_written(written: Arc<Written>, scope: Scope) -> Result<Program, Report> {
        Program::checked(written, scope, |checker| {
            checker.everything();
            checker.unused_columns();
        })
    }

    fn checked(written: Arc<Written>, scope: Scope, check: impl Fn(&mut Checker)) -> Result<Program, Report> {
        let (checker, ()) = Checker::complete(&written, &scope, check);
        let (work, (scope, warnings)) = (checker.work(), checker.finish());
        if warnings.has_errors() {
            return Err(warnings);
        }
        let tables = written.tables.iter().filter_map(|&id| {
            let (names, (rows, ty)) = (scope.row_names(id)?.clone(), scope.constant(id)?);
            let (item, is_computed) = (ty.as_list()?.item.clone(), written.is_computed(id));
            Some(Table { names, item, rows: rows.parts().to_vec(), is_computed })
        });
        let mut tables: Vec<Table> = tables.collect();
        tables.sort_by_key(|table| (!table.has_names(), table.is_computed));
        Ok(Program { tables, written, scope, warnings, work, changes: OnceLock::new() })
    }

    /// The same pack with some numbers changed. The settings apply in order.
    ///
    /// The pack is checked afresh with the new numbers, so that whatever is derived from them follows.
    pub fn with_settings(&self, settings: &[Setting]) -> Result<Program, Report> {
        let ((), scope) = self.ask(|checker| {
            checker.settings(settings);
            Some(())
        })?;
        Program::check_written(self.written.clone(), scope.restarted(&self.written))
    }

    /// The same pack with these dials turned, and the `NAME=VALUE` that says so for each.
    pub fn with_values(&self, values: &[(&Dial, Value)]) -> Result<(Program, Vec<String>), Report> {
        let settings: Vec<_> =
            values.iter().map(|(dial, value)| format!("{}={}", dial.name, self.argument(value))).collect();
        let turned = |mut scope: Scope| {
            let each = values.iter().zip(&settings);
            each.for_each(|((dial, value), setting)| scope.turn(self, dial, value.clone(), setting));
            scope
        };
        // A new formula changes every call that it can reach.
        let keeps_formulas =
            values.iter().all(|(dial, value)| !dial.is_in_formula() && self.new_formulas(value, &dial.ty).is_empty());
        let kept = keeps_formulas.then(|| self.scope.without(values.iter().map(|(dial, _)| dial.constant()))).flatten();
        let program = match kept.map(|kept| Program::checked(self.written.clone(), turned(kept), |it| it.everything()))
        {
            Some(Ok(program)) => Program { warnings: self.warnings.clone(), ..program },
            _ => Program::check_written(self.written.clone(), turned(self.scope.restarted(&self.written)))?,
        };
        Ok((program, settings))
    }

    /// The param or the cell of this name, or each cell of a column. `term` says in messages where the name came from.
    pub fn dials(&self, term: Term, name: &str) -> Result<Vec<Dial>, Report> {
        Ok(self.ask(|checker| checker.dials(self, term, name))?.0)
    }

    /// The type of the values that a setting of this name takes.
    pub fn type_of_setting(&self, name: &str) -> Result<Type, Report> {
        Ok(self.ask(|checker| checker.type_of_setting(name))?.0)
    }

    /// The number at `path` in the named row that a record is a copy of, or with `looks_everywhere` in any constant.
    pub fn dial_in(&self, copy: &Value, path: &[usize], looks_everywhere: bool) -> Option<Dial> {
        Some(self.ask(|checker| checker.dial_in(self, copy, path, looks_everywhere)).ok()?.0)
    }

    /// Every param, const and cell.
    pub fn all_dials(&self) -> Vec<Dial> {
        self.dials_among(&|_, _| true)
    }

    /// The same, but of a table with named rows only the rows that are wanted.
    pub fn dials_among(&self, is_wanted: &dyn Fn(&Table, usize) -> bool) -> Vec<Dial> {
        self.ask(|checker| checker.all_dials(self, is_wanted)).map(|(dials, _)| dials).unwrap_or_default()
    }

    /// The value of something that draws nothing. With no `term`, messages call it an argument.
    pub fn fixed_value(&self, term: Option<Term>, given: &Argument, ty: &Type) -> Result<Value, Report> {
        Ok(self.ask(|checker| checker.fixed_value(term, given, ty))?.0)
    }

    /// The name and the arguments of the named battle, or of the first.
    pub fn parameters(&self, battle: Option<&str>) -> Result<(String, Vec<Parameter>), Report> {
        Ok(self.ask(|checker| checker.battle_parameters(battle))?.0)
    }

    /// A number to measure, in the light of a battle with these arguments if there is one.
    pub fn metric(&self, battle: Option<(&str, &[Argument])>, text: &str) -> Result<Query, Report> {
        self.query(|checker| checker.metric_query(battle, text))
    }

    /// A claim that such a number comes out so. It goes by `name`.
    pub fn target(&self, battle: Option<(&str, &[Argument])>, name: &str, condition: &str) -> Result<Claim, Report> {
        let query = self.query(|checker| checker.target_query(battle, name, condition))?;
        Ok(Claim { span: query.function.body.span, query })
    }

    /// Whether a condition holds of the pack's numbers, and of a battle's arguments by their names.
    pub fn holds(&self, battle: Option<(&str, &[Argument])>, condition: &str) -> Result<bool, Report> {
        Ok(self.ask(|checker| checker.holds(battle, condition))?.0)
    }

    /// The items of a list that draws nothing, each as a value of this type.
    pub fn fixed_items(&self, term: Term, list: &str, item: &Type) -> Result<Vec<Value>, Report> {
        Ok(self.ask(|checker| checker.fixed_items(term, list, item))?.0)
    }

    fn ask<T>(&self, question: impl Fn(&mut Checker) -> Option<T>) -> Result<(T, Scope), Report> {
        let (checker, answer) = Checker::complete(&self.written, &self.scope, question);
        let (scope, report) = checker.finish();
        answer.filter(|_| !report.has_errors()).map(|answer| (answer, scope)).ok_or(report)
    }

    fn query(&self, question: impl Fn(&mut Checker) -> Option<Function>) -> Result<Query, Report> {
        let (function, scope) = self.ask(question)?;
        Ok(Query::new(Arc::new(function), &scope))
    }

    /// A call of the named battle, or of the [default](Self::default_battle).
    pub fn battle(&self, name: Option<&str>, arguments: &[Argument]) -> Result<Query, Report> {
        let call = |name: Option<&str>| self.query(|checker| checker.battle_query(name, arguments));
        match name {
            Some(_) => call(name),
            None => call(self.default_battle(|name| call(Some(name)).is_ok())?).map_err(|mut report| {
                report.diagnostics.iter_mut().take(1).for_each(|it| it.notes.extend(self.other_battles()));
                report
            }),
        }
    }

    /// The first battle of each file that has one.
    pub fn first_battles(&self) -> Vec<&str> {
        let mut battles: Vec<_> = self.written.declarations.iter().filter(|it| it.is_battle()).collect();
        battles.dedup_by_key(|battle| battle.name.span.file);
        battles.into_iter().map(|battle| battle.name.text.as_str()).collect()
    }

    /// The battle that is meant where none is named. That is the first, but which file comes first is an accident of
    /// their names. So of the first in each file, it is the only one that `fits` what was asked.
    pub fn default_battle(&self, fits: impl Fn(&str) -> bool) -> Result<Option<&str>, Report> {
        let all = self.first_battles();
        let fitting: Vec<&str> = all.iter().copied().filter(|name| all.len() > 1 && fits(name)).collect();
        let [first, second, ..] = fitting[..] else { return Ok(fitting.first().or(all.first()).copied()) };
        let at = |name: &str| self.written.declarations[self.written.by_name[name]].name.span;
        let error = Diagnostic::error(format!("this could mean the battle `{first}`, or `{second}`"))
            .at(at(first), "this is the first in its file")
            .at(at(second), "and so is this")
            .note(format!("say which, as with {}", self.vocabulary().giving(Term::Battle, first)));
        Err(Report::new(self.sources(), vec![error]))
    }

    /// A note for an error about a battle that was not named, if there are others.
    pub fn other_battles(&self) -> Option<String> {
        let names: Vec<String> = self.battles().into_iter().map(|battle| battle.name).collect();
        let (all, example) = (crate::suggest::listed(names.iter().map(String::as_str)), names.get(1)?);
        Some(format!("the battles are {all}; choose one as with {}", self.vocabulary().giving(Term::Battle, example)))
    }

    /// For each value, a number that stands for all that it is or does as one of a battle's arguments.
    pub fn argument_fingerprints(&self, battle: &str, position: usize, all: &[Argument]) -> Result<Vec<u128>, Report> {
        Ok(self.ask(|checker| checker.argument_fingerprints(battle, position, all))?.0)
    }

    /// The positions of a function's arguments that take a list of any length.
    pub fn open_lists(&self, name: &str) -> Result<Vec<usize>, Report> {
        Ok(self.ask(|checker| checker.open_lists(name))?.0)
    }

    /// A function or a battle, whose arguments are still to be given, for these lengths of its open lists. Besides the
    /// pack's own formulas, it can be given these.
    pub fn function(&self, name: &str, lengths: &[usize], formulas: &[Formula]) -> Result<Query, Report> {
        let (function, scope) = self.ask(|checker| checker.declared_function(name, lengths, formulas))?;
        Ok(Query::new(function, &scope))
    }

    pub fn expression(&self, text: &str) -> Result<Query, Report> {
        self.query(|checker| checker.expression_query(text))
    }

    /// A test of some named values, which are the query's arguments.
    pub fn condition(&self, text: &str, given: &[(&str, Type)]) -> Result<Query, Report> {
        self.query(|checker| checker.condition_query(text, given))
    }

    pub fn origin(&self) -> Origin {
        self.written.origin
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
                    .map(|p| sources.text(p.name.span.to(p.limit.as_ref().map_or(p.ty.span(), |it| it.span))).into())
                    .collect(),
                help: sources.comment_above(declaration.name.span),
            }),
            _ => None,
        });
        battles.collect()
    }

    /// Whether a player has a say in the battle of this name, or with none in anything.
    pub fn has_choices(&self, battle: Option<&str>) -> bool {
        let mut named = self.scope.checked_functions().filter(|it| battle.is_none_or(|name| it.name == name));
        named.any(|function| function.body.effects.has(Effects::CHOOSES))
    }

    pub fn claims(&self) -> Vec<Claim> {
        let claims = self.scope.claims.iter();
        claims.map(|(span, function)| Claim { span: *span, query: Query::new(function.clone(), &self.scope) }).collect()
    }

    pub fn claim_texts(&self) -> Vec<&str> {
        self.scope.claims.iter().map(|(_, claim)| claim.name.as_str()).collect()
    }

    /// Those with named rows come first.
    pub fn all_tables(&self) -> &[Table] {
        &self.tables
    }

    /// The name and the text of each `.tilt` file.
    pub fn rules(&self) -> impl Iterator<Item = (&str, &str)> {
        self.written.rules.iter().map(|span| (self.sources().name(*span), self.sources().text(*span)))
    }

    /// The file of each table and chart that has one, and its cells as they were understood: the headings, then the rows.
    pub fn sheets(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = Vec<&str>>)> {
        self.written.all_sheets().map(|sheet| {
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
    pub fn declares(&self, name: &str) -> bool {
        self.written.by_name.contains_key(name) || self.written.enums_by_value.contains_key(name)
    }

    /// The enum that names a chart's rows or columns.
    pub(crate) fn enum_named(&self, name: &str) -> Arc<EnumType> {
        match self.written.by_name.get(name).and_then(|id| self.scope.declared_type(*id)) {
            Some(Type::Enum(of)) => of.clone(),
            _ => EnumType::built_in_named(name).map_or_else(EnumType::outcome, Arc::clone),
        }
    }
}
