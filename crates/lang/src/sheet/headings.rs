//! Which heading each field takes, and what is to be said of the fields and the headings that are left over.

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::{Column, Shape, Wanted};
use super::{Cell, Format};
use crate::spelling::{folded, simplified, unpunctuated};
use crate::stored::Origin;
use crate::syntax::text_literal;
use crate::{Diagnostic, Severity, limits, suggest};

/// The wanted headings, each by the ways in which it may be spelt.
pub struct Spellings {
    /// For each of [`Spellings::of`], the positions among the wanted columns.
    known: [FxHashMap<String, Vec<usize>>; 3],
    takes_punctuation: bool,
}

/// For a field, how near the best heading is, which one it is, and another that is just as near.
#[derive(Clone, Copy)]
pub struct Match {
    distance: usize,
    pub heading: usize,
    pub rival: Option<usize>,
}

impl Spellings {
    pub fn new<'h>(wanted: impl Iterator<Item = &'h str>, takes_punctuation: bool) -> Spellings {
        let mut spellings = Spellings { known: Default::default(), takes_punctuation };
        for (position, heading) in wanted.enumerate() {
            for (spelling, known) in spellings.of(heading).into_iter().zip(&mut spellings.known) {
                spelling.into_iter().for_each(|spelling| known.entry(spelling).or_default().push(position));
            }
        }
        spellings
    }

    /// As it stands, in any case or spacing, and without its punctuation. A `#` may be meant to leave it out.
    fn of(&self, heading: &str) -> [Option<String>; 3] {
        let letters = (self.takes_punctuation && !heading.starts_with('#')).then(|| unpunctuated(heading));
        [Some(heading.into()), Some(simplified(heading)), letters.filter(|letters| !letters.is_empty())]
    }

    /// The fields that a heading could be for, each with the first of its spellings that fits, counting from 0.
    pub fn fields_for(&self, heading: &str) -> Vec<(usize, usize)> {
        let mut found: Vec<(usize, usize)> = Vec::new();
        for (distance, (spelling, known)) in self.of(heading).into_iter().zip(&self.known).enumerate() {
            for &field in spelling.and_then(|spelling| known.get(&spelling)).into_iter().flatten() {
                found.extend(found.iter().all(|(known, _)| *known != field).then_some((field, distance)));
            }
        }
        found
    }

    /// For each of so many fields.
    pub fn matches<'h>(&self, fields: usize, headings: impl Iterator<Item = &'h str>) -> Vec<Option<Match>> {
        let mut matches = vec![None; fields];
        for (heading, text) in headings.enumerate() {
            for (field, distance) in self.fields_for(text) {
                Match::offer(&mut matches[field], heading, distance);
            }
        }
        matches
    }
}

impl Match {
    pub fn offer(best: &mut Option<Match>, heading: usize, distance: usize) {
        match best {
            Some(best) if distance == best.distance => _ = best.rival.get_or_insert(heading),
            Some(best) if distance > best.distance => {}
            _ => *best = Some(Match { distance, heading, rival: None }),
        }
    }
}

/// What is wrong with a table's columns, or worth a warning, and the headings that are merely not used.
#[derive(Default)]
pub struct Review {
    pub remarks: Vec<Diagnostic>,
    pub unused: Vec<Box<str>>,
}

impl Review {
    pub fn has_errors(&self) -> bool {
        self.remarks.iter().any(|remark| remark.severity == Severity::Error)
    }
}

pub fn twice(second: &Cell, first: &Cell) -> Diagnostic {
    let diagnostic = Diagnostic::error(format!("there are two named `{}`", second.text));
    diagnostic.at(second.span, "give this one another name").at(first.span, "the first is here")
}

impl Shape<'_> {
    pub fn spellings(&self) -> Spellings {
        Spellings::new(self.columns.iter().map(Wanted::heading), self.rows.is_none() && self.origin == Origin::Author)
    }

    /// The position among `columns` of each field's own. Fails where a field could have either of two.
    pub fn fields_in(&self, columns: &[Column]) -> Result<Vec<Option<usize>>, Diagnostic> {
        let matches = self.spellings().matches(self.columns.len(), columns.iter().map(|it| &*it.heading.text));
        let is_taken = |at: usize| matches.iter().flatten().any(|found| found.heading == at);
        let field = |(wanted, found): (&Wanted, &Option<Match>)| match found {
            Some(Match { distance: 2, heading, rival: Some(rival) }) if !is_taken(*rival) => {
                let [first, second] = [heading, rival].map(|at| &columns[*at].heading);
                let advice = format!("say which, as in `{}: ... from {}`", wanted.name, text_literal(&first.text));
                let title = format!("both `{}` and `{}` could be `{}`", first.text, second.text, wanted.name);
                Err(Diagnostic::error(title).at(second.span, advice).at(wanted.span, ""))
            }
            found => Ok(found.map(|found| found.heading)),
        };
        self.columns.iter().zip(&matches).map(field).collect()
    }

    /// `unheaded` has a stand-in for each column that has something in it, but no heading.
    pub fn review(&self, headings: &[Cell], unheaded: &[Cell], fields: &[Option<usize>], format: Format) -> Review {
        let mut review = Review::default();
        let column = if format == Format::Json { "key" } else { "column" };
        for name in self.sheet.without.iter().filter(|name| self.columns.iter().all(|it| it.name != name.text)) {
            let hint = suggest::hint(&name.text, self.columns.iter().map(|wanted| wanted.name));
            let title = format!("`{}` has no field `{}`", self.record, name.text);
            review.remarks.push(Diagnostic::error(title).at(name.span, hint));
        }
        let is_excused = |it: &Wanted| !it.is_required && self.sheet.without.iter().any(|name| name.text == it.name);
        let absent = self.columns.iter().zip(fields).filter(|(_, at)| at.is_none()).map(|(wanted, _)| wanted);
        let mut missing: Vec<&Wanted> = absent.filter(|wanted| !is_excused(wanted)).collect();

        let used: FxHashSet<usize> = fields.iter().flatten().copied().collect();
        let taken: FxHashMap<String, usize> = used.iter().map(|at| (simplified(&headings[*at].text), *at)).collect();
        let ignored: FxHashSet<String> = self.sheet.ignore.named.iter().map(|name| simplified(&name.text)).collect();
        let is_a_letter = |text: &str| text.len() <= 2 && self.may_go_by_letters();
        let mut left_over: Vec<&Cell> = Vec::new();
        for (_, heading) in headings.iter().enumerate().filter(|(at, _)| !used.contains(at)) {
            let Cell { text, span, .. } = heading;
            if review.remarks.len() > limits::MISTAKES {
                break;
            } else if let Some(&first) = taken.get(&simplified(text)).filter(|_| format != Format::Json) {
                review.remarks.push(twice(heading, &headings[first]));
            } else if text.starts_with("# ") || &**text == "#" || ignored.contains(&simplified(text)) {
                // The designer has said that it is not for the rules.
            } else if let Some(at) =
                meant_by(text, &missing).filter(|_| left_over.len() < MOST_COMPARED && !is_a_letter(text))
            {
                let (meant, quoted) = (missing.remove(at), text_literal(text));
                let title = format!("the {column} `{text}` matches no field of `{}`", self.record);
                let error = Diagnostic::error(title).at(*span, format!("did you mean `{}`?", meant.heading()));
                review.remarks.push(
                    error
                        .note(format!("if so, correct it, or write `from {quoted}` after the type of `{}`", meant.name))
                        .note(format!("if not, end the table's line in the rules with `ignore {quoted}`")),
                );
            } else {
                left_over.push(heading);
            }
        }
        left_over.extend(unheaded.iter().filter(|it| !ignored.contains(&simplified(&it.text))));

        let (required, defaulted): (Vec<&Wanted>, Vec<&Wanted>) = missing.iter().partition(|it| it.is_required);
        review.remarks.extend(required.iter().map(|wanted| no_column(wanted, headings, column)));
        match (left_over.first(), defaulted.iter().find_map(|wanted| wanted.column)) {
            _ if review.has_errors() => {}
            (Some(first), _) if !defaulted.is_empty() => {
                let names = suggest::listed(left_over.iter().map(|heading| &*heading.text));
                let (s, es) = if left_over.len() == 1 { ("", "es") } else { ("s", "") };
                let warning =
                    Diagnostic::warning(format!("the {column}{s} {names} match{es} no field of `{}`", self.record));
                let advice = format!("to read it, write `from {}` after a field's type", text_literal(&first.text));
                review.remarks.push(fall_back(warning.at(first.span, advice), &defaulted, column));
            }
            // A field that names its column has surely been meant to have one.
            (_, Some(named)) => {
                let warning =
                    Diagnostic::warning(format!("`{}` has no {column} `{}`", self.sheet.file.text, named.text));
                review.remarks.push(fall_back(warning.at(named.span, "check its spelling"), &defaulted, column));
            }
            _ if self.sheet.ignore.others => {}
            _ => review.unused = left_over.iter().map(|heading| heading.text.clone()).collect(),
        }
        review
    }
}

/// Of the headings that are left over, so many are held against the fields that have none.
const MOST_COMPARED: usize = 1000;

fn fall_back(warning: Diagnostic, defaulted: &[&Wanted], column: &str) -> Diagnostic {
    let names = || defaulted.iter().map(|wanted| wanted.name);
    let without = names().collect::<Vec<_>>().join(", ");
    warning
        .note(format!("there is no {column} for {}, so every row gets the default", suggest::listed(names())))
        .note(format!("if that is meant, end the table's line in the rules with `without {without}`"))
}

fn no_column(wanted: &Wanted, headings: &[Cell], column: &str) -> Diagnostic {
    let diagnostic = Diagnostic::error(format!("this sheet has no {column} `{}`", wanted.heading()));
    let is_its = |heading: &&Cell| simplified(heading.text.trim_start_matches('#')) == simplified(wanted.heading());
    let diagnostic = match (headings.iter().find(is_its), headings) {
        (Some(heading), _) => diagnostic.at(heading.span, "take the `#` away, which leaves this column out"),
        (None, [first, .., last] | [first @ last]) => {
            diagnostic.at(first.span.to(last.span), format!("add the {column}"))
        }
        (None, []) => diagnostic,
    };
    diagnostic.at(wanted.span, format!("or give this field a default, or name its {column} with `from \"...\"`"))
}

/// The field that a heading is a slip for, or that it names along with a unit or the like, as `HP (max)` does.
pub fn meant_by(heading: &str, fields: &[&Wanted]) -> Option<usize> {
    let simple: Vec<String> = fields.iter().map(|field| simplified(field.heading())).collect();
    let bare = folded(heading.split(['(', '[', '/']).next().unwrap_or_default());
    let bare: String = bare.chars().filter(|letter| letter.is_alphanumeric()).collect();
    let near = suggest::nearest(&simplified(heading), simple.iter().map(String::as_str)).unwrap_or(&bare);
    simple.iter().position(|field| field == near)
}
