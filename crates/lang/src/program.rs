//! A checked pack, and the questions that can be put to it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::check::{Checker, Scope};
use crate::sheet::{Sheet, read_csv};
use crate::syntax::ast::{Declaration, DeclarationKind, SheetName};
use crate::syntax::parse_file;
use crate::tree::Function;
use crate::{Diagnostic, Report, Sources, Span, Type};

/// A pack as it was written: parsed, but not yet checked.
#[derive(Debug, Default)]
pub(crate) struct Written {
    pub declarations: Vec<Declaration>,
    pub by_name: FxHashMap<String, usize>,
    pub sheets: FxHashMap<String, Sheet>,
}

#[derive(Debug)]
pub struct Program {
    written: Arc<Written>,
    scope: Scope,
    warnings: Report,
}

/// Something to run: a battle with its arguments, or any other expression.
#[derive(Debug)]
pub struct Query {
    pub function: Function,
    /// All the pack's tracks. [`Function::tracks`] says which of them this query can write.
    pub tracks: Vec<Track>,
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

/// Gives the bytes of the sheet with this name, or says why it cannot.
type ReadSheet<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

impl Program {
    /// Checks a pack, given the names and bytes of its `.tilt` files in order.
    pub fn check(rules: &[(&str, &[u8])], read_sheet: ReadSheet) -> Result<Program, Report> {
        let mut reader = Reader::default();
        for (name, bytes) in rules {
            reader.rules(name, bytes);
        }
        let declarations = std::mem::take(&mut reader.written.declarations);
        declarations.iter().filter_map(Declaration::sheet).for_each(|sheet| reader.sheet(sheet, read_sheet));
        reader.declare(declarations);
        if !reader.diagnostics.is_empty() {
            return Err(Report::new(&reader.sources, reader.diagnostics));
        }
        Program::check_written(Arc::new(reader.written), Scope::new(reader.sources))
    }

    fn check_written(written: Arc<Written>, scope: Scope) -> Result<Program, Report> {
        let mut checker = Checker::new(&written, scope);
        checker.everything();
        let (scope, warnings) = checker.finish();
        if warnings.has_errors() { Err(warnings) } else { Ok(Program { written, scope, warnings }) }
    }

    /// The same pack with some numbers changed, each given as `NAME=VALUE`.
    ///
    /// The pack is checked afresh with the new numbers, so that whatever is derived from them follows.
    pub fn with_settings(&self, settings: &[&str]) -> Result<Program, Report> {
        let ((), scope) = self.ask(|checker| {
            settings.iter().for_each(|setting| checker.setting(setting));
            Some(())
        })?;
        Program::check_written(self.written.clone(), scope.restarted())
    }

    fn ask<T>(&self, question: impl FnOnce(&mut Checker) -> Option<T>) -> Result<(T, Scope), Report> {
        let mut checker = Checker::new(&self.written, self.scope.clone());
        let answer = question(&mut checker);
        let (scope, report) = checker.finish();
        answer.filter(|_| !report.has_errors()).map(|answer| (answer, scope)).ok_or(report)
    }

    fn query(&self, question: impl FnOnce(&mut Checker) -> Option<Function>) -> Result<Query, Report> {
        let (function, scope) = self.ask(question)?;
        Ok(Query { function, tracks: scope.tracks, sources: scope.sources })
    }

    /// A call of the named battle, or of the first. Each argument is an expression or a row's name.
    pub fn battle(&self, name: Option<&str>, arguments: &[&str]) -> Result<Query, Report> {
        self.query(|checker| checker.battle_query(name, arguments))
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

    /// The text of each claim.
    pub fn claims(&self) -> Vec<&str> {
        let claims = self
            .written
            .declarations
            .iter()
            .filter(|declaration| matches!(declaration.kind, DeclarationKind::Claim(_)));
        claims.map(|claim| claim.name.text.as_str()).collect()
    }

    /// Each table that has named rows, with their names.
    pub fn rows(&self) -> Vec<Arc<crate::tree::RowNames>> {
        self.scope.all_row_names()
    }
}

#[derive(Default)]
struct Reader {
    written: Written,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
}

impl Reader {
    fn text(&mut self, name: &str, bytes: &[u8]) -> Option<(String, Span)> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let good = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let good = good.split('\0').next().unwrap_or(good);
        // Old Macs end a line with a lone return. Swapping it for a newline moves nothing.
        let good = if good.contains('\n') { good.into() } else { good.replace('\r', "\n") };
        let span = self.sources.add(name, &good);
        if good.len() < bytes.len() {
            let diagnostic = Diagnostic::error(format!("`{name}` is not UTF-8 text"));
            self.diagnostics.push(diagnostic.at(span.part(good.len(), good.len()), "from here on; save it as UTF-8"));
            return None;
        }
        Some((good, span))
    }

    fn rules(&mut self, name: &str, bytes: &[u8]) {
        if let Some((text, span)) = self.text(name, bytes) {
            self.written.declarations.extend(parse_file(&text, span, &mut self.diagnostics));
        }
    }

    fn sheet(&mut self, sheet: &SheetName, read_sheet: ReadSheet) {
        let file = &sheet.file.text;
        if self.written.sheets.contains_key(file) {
            return;
        }
        let cannot_read = |why: String| Diagnostic::error(format!("cannot read `{file}`")).at(sheet.file.span, why);
        let separator = match file.rsplit('.').next().map(str::to_lowercase).as_deref() {
            Some("csv") if sheet.tab.is_none() => b',',
            Some("tsv") if sheet.tab.is_none() => b'\t',
            _ => {
                return self
                    .diagnostics
                    .push(cannot_read("save the sheet as a .csv or .tsv file, and name that alone".into()));
            }
        };
        let bytes = match read_sheet(file) {
            Ok(bytes) => bytes,
            Err(why) => return self.diagnostics.push(cannot_read(why)),
        };
        match self.text(file, &bytes).map(|(text, span)| read_csv(&text, span, separator)) {
            Some(Ok(sheet)) => drop(self.written.sheets.insert(file.clone(), sheet)),
            Some(Err(diagnostic)) => self.diagnostics.push(diagnostic),
            None => {}
        }
    }

    fn declare(&mut self, declarations: Vec<Declaration>) {
        for (position, declaration) in declarations.iter().enumerate() {
            if !matches!(declaration.kind, DeclarationKind::Claim(_)) {
                self.written.by_name.entry(declaration.name.text.clone()).or_insert(position);
            }
        }
        self.written.declarations = declarations;
    }
}
