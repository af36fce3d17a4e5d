//! Gives every name its meaning and every expression its type, and works out the constants.
//!
//! Declarations may come in any order, so each is checked when it is first needed and then remembered; one that is
//! needed while it is being checked depends on itself. After a mistake the checker carries on with a stand-in of type
//! `Unknown`, which fits everywhere, so that it reports every mistake once.

mod budget;
mod builtins;
mod calls;
mod cells;
mod charts;
mod choices;
mod claims;
mod combinations;
mod constants;
mod control;
mod copies;
mod dials;
mod dice;
mod each;
mod expressions;
mod formula_flow;
mod formulas;
mod functions;
mod given;
mod keys;
mod left_behind;
mod lists;
mod logs;
mod loops;
mod matching;
mod mentions;
mod methods;
mod metrics;
mod names;
mod operators;
mod optionals;
mod outside;
mod records;
mod remade;
mod rows;
mod settings;
mod slices;
mod statements;
mod stored;
mod tables;
mod targets;
mod types;
mod uses;
mod watches;

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::read::Written;
use crate::syntax::ast::{Declaration, DeclarationKind, Name};
use crate::tree::{Expr, Function, Kind, Local, LocalId, RowNames, TrackId};
use crate::{Diagnostic, EnumType, Report, Severity, Sources, Span, Track, Type, Value, limits};
pub use combinations::Combinations;
pub use dials::Dial;
pub(crate) use mentions::{CURSOR, Expected, Mention, Mentions, Thing};
pub(crate) use methods::is_method;
use uses::User;

/// How each of the built-in functions is called, and then each of a list's methods.
pub(crate) fn usages() -> [Vec<&'static str>; 2] {
    [[&builtins::USAGES[..], &claims::USAGES].concat(), methods::USAGES.into()]
}

/// A declaration's position in the pack.
type Id = usize;

#[derive(Clone, Debug)]
enum Progress<T> {
    Started,
    /// `None` if it had a mistake, which has been reported.
    Done(Option<T>),
}

impl<T> Progress<T> {
    fn done(&self) -> Option<&T> {
        match self {
            Progress::Done(result) => result.as_ref(),
            Progress::Started => None,
        }
    }
}

type Memory<K, T> = FxHashMap<K, Progress<T>>;

/// All that has been found out about a pack.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub sources: Sources,
    pub tracks: Arc<Vec<Track>>,
    pub claims: Vec<(Span, Arc<Function>)>,
    settings: Arc<settings::Settings>,
    types: Memory<Id, Type>,
    constants: Memory<Id, constants::Constant>,
    row_names: Memory<Id, Arc<RowNames>>,
    /// By table, the keys of a list that has an item for each of its rows.
    row_keys: Memory<Id, Arc<EnumType>>,
    flow: Arc<formula_flow::Flow>,
    formulas: Arc<formulas::Checked>,
    signatures: Memory<Id, Arc<functions::Signature>>,
    /// By declaration, and by the lengths of the lists that it is given.
    functions: Memory<(Id, Vec<functions::Length>), Arc<Function>>,
    /// By record and field.
    defaults: Memory<(Id, usize), Arc<Function>>,
    /// By record and field, by function and argument, or by param.
    limits: Memory<(Id, usize), outside::Limit>,
    /// By record and field, the names of the rows that give it a value of their own.
    owners: FxHashMap<(Id, usize), Value>,
    users: Arc<uses::Users>,
}

impl Scope {
    pub fn new(sources: Sources) -> Scope {
        Scope { sources, ..Scope::default() }
    }

    pub(crate) fn checked_functions(&self) -> impl Iterator<Item = &Arc<Function>> {
        self.functions.values().filter_map(Progress::done)
    }

    /// Keeps the settings and forgets all that might depend on them. The names in a sheet cannot.
    pub(crate) fn restarted(&self, written: &Written) -> Scope {
        let mut row_names = self.row_names.clone();
        row_names.retain(|id, _| written.sheets.contains_key(id));
        Scope { settings: self.settings.clone(), row_names, ..Scope::new(self.sources.clone()) }
    }

    /// The value and the type of a param, a const, a table or a chart.
    pub fn constant(&self, id: Id) -> Option<(&Value, &Type)> {
        self.constants.get(&id)?.done().map(|constant| (&constant.value, &constant.ty))
    }

    pub fn declared_type(&self, id: Id) -> Option<&Type> {
        self.types.get(&id)?.done()
    }

    pub fn default_of(&self, record: Id, field: usize) -> Option<&Arc<Function>> {
        self.defaults.get(&(record, field))?.done()
    }

    pub fn all_functions(&self) -> impl Iterator<Item = &Function> {
        self.functions.values().filter_map(|function| Some(&**function.done()?))
    }

    /// What is wrong with a value from outside for a record's field or a function's argument.
    pub fn fault_in(&self, record: Id, field: usize, value: &Value) -> Option<crate::fault::Fault> {
        self.limits.get(&(record, field))?.done()?.fault(value)
    }

    pub fn row_names(&self, id: Id) -> Option<&Arc<RowNames>> {
        self.row_names.get(&id)?.done()
    }

    /// The table and the position of the named row that is this very record.
    fn row_equal_to(&self, record: &Value, written: &Written) -> Option<(Id, usize)> {
        let position = |id: Id| crate::table::position_of(record, self.row_names(id)?, self.constant(id)?.0.parts());
        let rows = written.tables.iter().filter_map(|&id| Some((id, position(id)?)));
        rows.min_by_key(|(id, _)| written.is_computed(*id))
    }
}

/// The function, claim or constant that is being checked.
#[derive(Default)]
struct Body<'a> {
    user: User,
    locals: Vec<Local>,
    /// The variables in reach, innermost last.
    visible: Vec<LocalId>,
    /// What `return` must give, where it is allowed.
    result: Option<Type>,
    /// For each loop that is open, whether it has a `break`.
    loops: Vec<bool>,
    /// How often the `=>` that is being checked can run, times those around it. 0 outside any.
    method_turns: usize,
    tracks: Vec<TrackId>,
    shrunk: &'a [String],
    /// The whole numbers that a fixed variable can hold, where that is plain to see.
    ranges: FxHashMap<LocalId, (i64, i64)>,
    /// What the variable of each `for var` stands for: `list[index]`.
    aliases: FxHashMap<LocalId, Expr>,
    copies: copies::Copies,
    is_claim: bool,
    /// The same, but also inside what the claim measures, and not in a metric.
    is_in_claim: bool,
    /// Whether it is a metric, or the condition of an `expect`, so that an `expect` has no place in it.
    refuses_expect: bool,
    /// In a metric, the call of the battle that a bare `win` or `rounds` is measured in.
    battle: Option<Expr>,
    /// Set inside the part of a measure that may read tracks.
    watching: Option<watches::Watching>,
    /// Whether it came from the command line or a host, so that declared ranges apply.
    is_outside: bool,
    /// Whether it has a mistake or uses something that has, so that it must not be run.
    is_broken: bool,
}

pub struct Checker<'a> {
    written: &'a Written,
    scope: Scope,
    body: Body<'a>,
    diagnostics: Vec<Diagnostic>,
    depth: usize,
    /// The functions that are being checked, outermost first.
    calling: Vec<Id>,
    /// The formulas that are being checked, each with the length that `calling` had.
    open_formulas: Vec<(Span, usize)>,
    budget: budget::Budget,
    /// Set while a function that nothing calls is checked with lists of no particular length.
    ignores_lengths: bool,
    /// Only while a whole pack is checked: the uses that have been met.
    users: Option<uses::Users>,
    /// Only for an editor.
    pub(crate) mentions: Option<Box<Mentions>>,
}

impl<'a> Checker<'a> {
    fn new(written: &'a Written, scope: Scope) -> Self {
        Checker {
            written,
            scope,
            body: Body::default(),
            diagnostics: Vec::new(),
            depth: 0,
            calling: Vec::new(),
            open_formulas: Vec::new(),
            budget: budget::Budget::default(),
            ignores_lengths: false,
            users: None,
            mentions: None,
        }
    }

    /// Does `work`, and checks the formulas that it meets. It starts again if any came too late for a call of it.
    pub(crate) fn complete<T>(written: &'a Written, scope: &Scope, work: impl Fn(&mut Self) -> T) -> (Self, T) {
        let mut checker = Checker::new(written, scope.clone());
        loop {
            let result = crate::stack::to_check(|| (work(&mut checker), checker.check_formulas()).0);
            if !checker.has_missed_formulas() {
                return (checker, result);
            }
            let (sources, flow) = (checker.scope.sources, Arc::new(checker.scope.flow.with_no_calls()));
            let (functions, defaults, formulas) = Default::default();
            let again = Scope { sources, flow, functions, defaults, formulas, ..scope.clone() };
            let work_left = checker.budget.work;
            checker = Checker::new(written, again);
            checker.budget.work = work_left;
        }
    }

    /// What it has done, in the units of [`limits::WORK`].
    pub fn work(&self) -> u64 {
        limits::WORK - self.budget.work
    }

    pub fn finish(mut self) -> (Scope, Report) {
        for (used, users) in self.users.into_iter().flatten() {
            if !self.scope.users.get(&used).is_some_and(|known| known.is_superset(&users)) {
                Arc::make_mut(&mut self.scope.users).entry(used).or_default().extend(users);
            }
        }
        let report = Report::new(&self.scope.sources, self.diagnostics);
        (self.scope, report)
    }

    pub fn everything(&mut self) {
        let declarations = &self.written.declarations;
        (self.users, self.body.user) = (Some(Default::default()), User::Pack);
        // While the function that makes a table is checked, its rows cannot be asked for, so the table goes first.
        for &id in self.written.tables.iter().filter(|id| self.written.is_computed(**id)) {
            self.constant(id, declarations[id].name.span);
            self.row_names(id, declarations[id].name.span);
        }
        for (id, declaration) in declarations.iter().enumerate() {
            let span = declaration.name.span;
            if let Some((first, _)) = self.declared(&declaration.name.text).filter(|(first, _)| *first != id)
                && !matches!(declaration.kind, DeclarationKind::Claim(_))
            {
                self.report_twice(&declaration.name, declarations[first].name.span);
                continue;
            }
            match &declaration.kind {
                DeclarationKind::Enum(_) => drop(self.declared_type(id, span)),
                DeclarationKind::Record(fields) => self.whole_record(id, fields),
                DeclarationKind::Function(_) => self.function_of_fixed_lengths(id),
                DeclarationKind::Claim(body) => self.claim(declaration, body),
                _ => drop(self.constant(id, span)),
            }
        }
        self.check_formulas();
        self.uncalled_functions();
        self.admit_settings();
    }

    pub fn unused_columns(&mut self) {
        let sheets: Vec<_> = self.written.all_sheets().collect();
        crate::sheet::unused_columns(&sheets, &self.scope.sources).into_iter().for_each(|it| self.report(it));
    }

    fn declaration(&self, id: Id) -> &'a Declaration {
        &self.written.declarations[id]
    }

    fn declared(&self, name: &str) -> Option<(Id, &'a Declaration)> {
        self.written.by_name.get(name).map(|&id| (id, self.declaration(id)))
    }

    /// Every declaration that has a name, in order.
    fn declarations(&self) -> impl Iterator<Item = (Id, &'a Declaration)> + use<'a> {
        let written = self.written;
        written
            .declarations
            .iter()
            .enumerate()
            .filter(|(id, declaration)| written.by_name.get(&declaration.name.text) == Some(id))
    }

    /// Does `work` for declaration `id` the first time that `key` is asked for, in a body of its own.
    fn once<K: Hash + Eq + Clone, T: Clone>(
        &mut self,
        memory: fn(&mut Scope) -> &mut Memory<K, T>,
        (id, key): (Id, K),
        used_at: Span,
        work: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let result = match memory(&mut self.scope).get(&key).cloned() {
            Some(Progress::Done(result)) => result,
            Some(Progress::Started) => {
                let name = &self.declaration(id).name;
                let diagnostic = Diagnostic::error(format!("`{}` depends on itself", name.text));
                self.refuse(diagnostic.at(used_at, format!("this needs `{}`, which is not complete yet", name.text)))
            }
            None => {
                memory(&mut self.scope).insert(key.clone(), Progress::Started);
                let outer = std::mem::take(&mut self.body);
                self.body.shrunk = &self.declaration(id).shrunk;
                self.body.is_broken = self.declaration(id).is_damaged;
                let result = self.deeper(used_at, work).flatten();
                self.body = outer;
                memory(&mut self.scope).insert(key, Progress::Done(result.clone()));
                result
            }
        };
        self.body.is_broken |= result.is_none();
        result
    }

    fn deeper<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= limits::DEPTH {
            return self.refuse(too_deep(span));
        }
        // Each name is looked for among the variables in reach.
        self.afford(budget::NODE + self.body.visible.len() / 4, span)?;
        self.depth += 1;
        let result = crate::stack::to_check(|| work(self));
        self.depth -= 1;
        Some(result)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.body.is_broken |= diagnostic.severity == Severity::Error;
        // Once the checker has given up, what it has skipped would look like more mistakes.
        if !self.has_had_enough() {
            self.budget.mistakes += usize::from(diagnostic.severity == Severity::Error);
            self.diagnostics.push(diagnostic);
        }
    }

    fn refuse<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.report(diagnostic);
        None
    }

    fn error<T>(&mut self, title: impl Into<String>, span: Span, label: impl Into<String>) -> Option<T> {
        self.refuse(Diagnostic::error(title).at(span, label))
    }

    fn complain(&mut self, title: impl Into<String>, span: Span, label: impl Into<String>) {
        self.report(Diagnostic::error(title).at(span, label));
    }

    fn report_twice(&mut self, name: &Name, first: Span) {
        let diagnostic = Diagnostic::error(format!("there are two named `{}`", name.text));
        self.report(diagnostic.at(name.span, "give this one another name").at(first, "the first is here"));
    }

    fn report_repeats<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>) {
        let mut seen = FxHashMap::default();
        for name in names {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.report_twice(name, first);
            }
        }
    }

    fn made(&mut self, kind: Kind, ty: Type, span: Span) -> Expr {
        self.body.is_broken |= ty.is_unknown();
        let expr = Expr::new(kind, ty, span);
        if expr.depth <= limits::DEPTH {
            return expr;
        }
        self.report(too_deep(span));
        self.stand_in(expr.ty, span)
    }

    /// Takes the place of an expression that has a mistake.
    fn stand_in(&mut self, ty: Type, span: Span) -> Expr {
        self.body.is_broken = true;
        Expr::constant(Value::Nothing, ty, span)
    }

    fn source(&self, span: Span) -> &str {
        self.scope.sources.text(span)
    }
}

fn too_deep(span: Span) -> Diagnostic {
    let label = format!("the limit is {} levels of calls, blocks and operators", limits::DEPTH);
    Diagnostic::error("the rules are nested too deeply here").at(span, label)
}

fn int(number: i64, span: Span) -> Expr {
    Expr::constant(Value::Int(number), Type::Int, span)
}

fn truth(truth: bool, span: Span) -> Expr {
    Expr::constant(Value::Bool(truth), Type::Bool, span)
}

fn nothing(span: Span) -> Expr {
    Expr::constant(Value::Nothing, Type::Nothing, span)
}
