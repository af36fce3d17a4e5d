//! What an editor asks about a pack, which may well have mistakes in it.
//!
//! The checker itself notes what each name means (`check/mentions`), so an editor never has a second idea of that.

mod built_ins;
mod completion;
mod hover;
mod messages;
mod places;
mod rename;
mod things;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use completion::{Completion, CompletionKind, MOST_ROWS};
pub use hover::Hover;
pub use messages::Message;
pub use places::{Location, Position};
pub use rename::Change;

use crate::check::{Checker, Expected, Mention, Scope, Thing};
use crate::read::{ReadFile, Written, read_all_that_can_be};
use crate::stored::Origin;
use crate::{Diagnostic, Sources, Span, stack};

type Files = BTreeMap<String, Result<Arc<[u8]>, String>>;

/// A pack that has been checked as far as it can be.
pub struct Analysis {
    rules: Vec<String>,
    /// All that it asked for.
    files: Files,
    written: Written,
    scope: Scope,
    diagnostics: Vec<Diagnostic>,
    mentions: BTreeMap<Span, Mention>,
    expected: Option<Expected>,
}

/// One of a file's declarations.
pub struct Entry {
    pub name: String,
    pub kind: CompletionKind,
    pub whole: Location,
    pub at_name: Location,
}

/// A file as text, as the pack would read it.
pub fn decoded(bytes: &[u8]) -> Option<String> {
    crate::encoding::decode(bytes).ok().map(|decoded| decoded.text)
}

impl Analysis {
    /// `rules` names the `.tilt` files, in order.
    pub fn of(rules: &[String], read_file: ReadFile) -> Analysis {
        let (names, mut files) = (rules.iter().map(String::as_str).collect::<Vec<_>>(), Files::new());
        let mut remembering = |name: &str| {
            let read = read_file(name);
            files.insert(name.into(), read.clone().map(Arc::from));
            read
        };
        let (written, unread) = stack::to_check(|| read_all_that_can_be(&names, Origin::Author, &mut remembering));
        let (mut checker, ()) = Checker::complete(&written, &Scope::new(unread.sources), |checker| {
            checker.mentions = Some(Box::default());
            if written.too_many().is_none() {
                checker.everything();
                checker.unused_columns();
            }
        });
        stack::to_check(|| checker.mention_all_formulas());
        let (mentions, (scope, checked)) = (*checker.mentions.take().unwrap_or_default(), checker.finish());
        let (diagnostics, expected) = (unread.diagnostics, mentions.expected);
        let mut analysis =
            Analysis { rules: rules.into(), files, written, scope, diagnostics, mentions: mentions.all, expected };
        analysis.mention_definitions();
        analysis.add_sure_ones(checked.diagnostics);
        analysis
    }

    /// The same pack, with these texts for some of its files.
    fn with(&self, texts: &BTreeMap<&str, String>) -> Analysis {
        Analysis::of(&self.rules, &mut |name| match (texts.get(name), self.files.get(name)) {
            (Some(text), _) => Ok(format!("\u{feff}{text}").into()),
            (None, Some(known)) => known.clone().map(|bytes| bytes.to_vec()),
            (None, None) => Err("there is no such file".into()),
        })
    }

    fn sources(&self) -> &Sources {
        &self.scope.sources
    }

    /// The names of the files that it has read, or has tried to.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Whether two of its files declare one name, as those of separate packs may.
    pub fn has_clashing_files(&self) -> bool {
        let Written { declarations, by_name, .. } = &self.written;
        let first = |name| by_name.get(name).map(|id| declarations[*id].span.file);
        declarations.iter().any(|it| first(&it.name.text).is_some_and(|file| file != it.span.file))
    }

    fn mention_at(&self, file: &str, position: Position) -> Option<(Span, &Mention)> {
        self.offsets(file, position).into_iter().find_map(|at| {
            let (span, mention) = self.mentions.range(..=Span { end: u32::MAX, ..at }).next_back()?;
            (span.file == at.file && at.start <= span.end).then_some((*span, mention))
        })
    }

    fn mentions_of<'a>(&'a self, thing: &'a Thing) -> impl Iterator<Item = Span> {
        self.mentions.iter().filter(move |(_, mention)| mention.thing == *thing).map(|(span, _)| *span)
    }

    pub fn definition(&self, file: &str, position: Position) -> Option<Location> {
        Some(self.location(self.definition_of(&self.mention_at(file, position)?.1.thing)?))
    }

    pub fn references(&self, file: &str, position: Position, with_definition: bool) -> Vec<Location> {
        let Some((_, Mention { thing, .. })) = self.mention_at(file, position) else { return Vec::new() };
        let unwanted = self.definition_of(thing).filter(|_| !with_definition);
        let mut all = self.locations(self.mentions_of(thing).filter(|span| Some(*span) != unwanted));
        all.sort();
        all.dedup();
        all
    }

    pub fn outline(&self, file: &str) -> Vec<Entry> {
        let own = || self.written.declarations.iter().filter(|it| self.sources().name(it.span) == file);
        let (wholes, names) = (self.locations(own().map(|it| it.span)), self.locations(own().map(|it| it.name.span)));
        let entries = own().zip(wholes.into_iter().zip(names));
        entries
            .map(|(it, (whole, at_name))| Entry { name: it.name.text.clone(), kind: it.into(), whole, at_name })
            .collect()
    }
}
