//! Lays rules out in the one usual way.
//!
//! A line's end means something in Tilt, and its author knows best where a long line should break. So every token stays on
//! its line, and only the blanks around it change.

use super::lexer::{Kind, Token, lex};
use super::parser::{Parser, Roles};
use crate::encoding::{decode, with_newlines};
use crate::{Diagnostic, Report, Sources, Span, stack};

const INDENT: &str = "  ";
/// The words that start the heading of a block.
const HEADINGS: [&str; 6] = ["if", "else", "while", "for", "loop", "match"];

/// An open bracket, or the file itself.
#[derive(Default)]
struct Level<'t> {
    bracket: &'t str,
    /// The indents of the bracket that closes it, and of its items.
    outer: usize,
    inner: usize,
    /// The indent of the line on which its present item, or the heading of a block, began.
    item: usize,
    is_in_heading: bool,
    /// Whether a `=>` here is a method's or a choice's, and so no formula.
    has_plain_lambdas: bool,
}

#[derive(Default)]
struct Line<'t> {
    indent: usize,
    code: String,
    comment: &'t str,
}

struct Layout<'t> {
    text: &'t str,
    roles: Roles,
    levels: Vec<Level<'t>>,
    lines: Vec<Line<'t>>,
    /// The tokens so far, without the ends of lines.
    placed: Vec<Token<'t>>,
    has_statement_ended: bool,
}

/// A file's bytes when it is laid out, in its own encoding and with its own line ends. It must parse.
pub fn formatted(name: &str, bytes: &[u8]) -> Result<Vec<u8>, Report> {
    let (mut sources, mut mistakes) = (Sources::default(), Vec::new());
    let refusal = |why: &str| Diagnostic::error(format!("cannot format `{name}`")).note(why);
    let refused = |why| Report::new(&Sources::default(), vec![refusal(why)]);
    if bytes.len() > crate::limits::RULES {
        return Err(refused(&format!("it is too large: the limit is {} MB", crate::limits::RULES >> 20)));
    }
    let decoded = decode(bytes).map_err(|_| refused("it is not text, or is damaged; save it as UTF-8"))?;
    let text = with_newlines(&decoded.text);
    let roles = roles_in(&text, sources.add(name, &text), &mut mistakes);
    if !mistakes.is_empty() {
        return Err(Report::new(&sources, mistakes));
    }
    let newline = if text.split('\n').next().is_some_and(|line| line.ends_with('\r')) { "\r\n" } else { "\n" };
    let new = Layout::of(&text, roles).written(newline);
    if !meaning(&new).eq(meaning(&text)) {
        return Err(refused("that would change what it means, which is a fault in Tiltyard; please report it"));
    }
    decoded.encoded(&new).ok_or_else(|| refused("it could not be written back in its encoding; save it as UTF-8"))
}

fn roles_in(text: &str, span: Span, mistakes: &mut Vec<Diagnostic>) -> Roles {
    let mut parser = Parser::new(text, span, mistakes);
    parser.roles = Some(Roles::default());
    stack::to_check(|| drop(parser.declarations()));
    parser.roles.unwrap_or_default()
}

/// The tokens, with the ends of all lines but the last.
fn meaning(text: &str) -> impl Iterator<Item = &str> {
    let mut tokens = lex(text, Span::default(), &mut Vec::new());
    while tokens.pop_if(|last| last.text.is_empty()).is_some() {}
    tokens.into_iter().map(|token| token.text)
}

fn is_closer(text: &str) -> bool {
    matches!(text, ")" | "]" | "}")
}

impl<'t> Layout<'t> {
    fn of(text: &'t str, roles: Roles) -> Layout<'t> {
        let (levels, lines) = (vec![Level::default()], vec![Line::default()]);
        let mut layout = Layout { text, roles, levels, lines, placed: Vec::new(), has_statement_ended: true };
        let mut done = 0;
        for mut token in lex(text, Span::default(), &mut Vec::new()) {
            if token.kind == Kind::End || (token.span.start as usize) < done {
                continue;
            } else if token.kind == Kind::LineEnd {
                layout.has_statement_ended = true;
                continue;
            }
            // Formulas are equal if their texts are, so one stays as it is.
            if let Some(&end) =
                layout.roles.lambdas.get(&token.span.start).filter(|_| !layout.level().has_plain_lambdas)
            {
                token = Token { kind: Kind::Text, text: &text[token.span.start as usize..end as usize], ..token };
            }
            let indent = layout.indent_of(&token);
            let comments = if is_closer(token.text) { layout.level().inner } else { indent };
            layout.pass(&text[done..token.span.start as usize], comments);
            layout.place(token, indent);
            done = token.span.start as usize + token.text.len();
        }
        layout.pass(&layout.text[done..], 0);
        layout
    }

    fn level(&self) -> &Level<'t> {
        self.levels.last().expect("the file's own level is never closed")
    }

    fn line(&mut self) -> &mut Line<'t> {
        self.lines.last_mut().expect("there is a line from the start")
    }

    /// Goes through what stands between two tokens.
    fn pass(&mut self, gap: &'t str, indent: usize) {
        for (count, part) in gap.split('\n').enumerate() {
            if count > 0 {
                self.lines.push(Line { indent, ..Line::default() });
            }
            self.line().comment = part.find('#').map_or("", |at| part[at..].trim_end());
        }
    }

    fn starts_item(&self) -> bool {
        let (last, is_in_file) = (self.placed.last().map_or("", |it| it.text), self.levels.len() == 1);
        matches!(last, "(" | "[" | "{") || if last == "," { !is_in_file } else { self.has_statement_ended }
    }

    /// For a token that starts a line.
    fn indent_of(&self, token: &Token) -> usize {
        let level = self.level();
        match token.text {
            closer if is_closer(closer) => level.outer,
            "{" => level.item,
            _ if self.starts_item() => level.inner,
            "else" => level.item,
            // It must not look like the block's first statement.
            _ => level.item + 1 + usize::from(level.is_in_heading),
        }
    }

    fn has_space_before(&self, token: &Token) -> bool {
        let Some(last) = self.placed.last() else { return false };
        let is_operand = |it: &Token| self.roles.operands.contains(&it.span.start);
        match (last.text, token.text) {
            ("(" | "[" | "." | ".." | "..<", _) | (_, ")" | "]" | "," | ":" | ";" | "." | "?") | ("{", "}") => false,
            ("-", _) if is_operand(last) => false,
            (_, ".." | "..<") => last.text == ";",
            (_, "(" | "[") => is_operand(token) || (last.kind == Kind::Symbol && !is_closer(last.text)),
            _ => true,
        }
    }

    fn place(&mut self, token: Token<'t>, indent: usize) {
        let (has_space, starts_item) = (self.has_space_before(&token), self.starts_item());
        let line = self.line();
        match line.code.is_empty() {
            true => line.indent = indent,
            false => line.code.extend(has_space.then_some(' ')),
        }
        line.code += token.text;
        let (indent, is_first) = (line.indent, line.code.len() == token.text.len());
        let [owner, last] =
            [2, 1].map(|back| self.placed.len().checked_sub(back).map_or("", |at| self.placed[at].text));
        let level = self.levels.last_mut().expect("the file's own level is never closed");
        let is_heading = HEADINGS.contains(&token.text) && last != ".";
        if (starts_item || is_heading) && !is_closer(token.text) && token.text != "{" {
            (level.item, level.is_in_heading) = (indent, is_heading && (starts_item || is_first));
        }
        match token.text {
            "(" | "[" | "{" => {
                let outer = if token.text == "{" { level.item } else { indent };
                level.is_in_heading &= token.text != "{";
                let has_plain_lambdas = token.text == "("
                    && if owner == "." {
                        crate::check::is_method(last)
                    } else {
                        matches!(last, "choose" | "choose_both")
                    };
                let (bracket, inner) = (token.text, outer + 1);
                self.levels.push(Level { bracket, outer, inner, item: inner, is_in_heading: false, has_plain_lambdas });
            }
            closer if is_closer(closer) => _ = self.levels.pop_if(|level| !level.bracket.is_empty()),
            _ => {}
        }
        self.placed.push(token);
        self.has_statement_ended = false;
    }

    fn written(mut self, newline: &str) -> String {
        let is_blank = |line: &Line| line.code.is_empty() && line.comment.is_empty();
        self.lines.dedup_by(|line, before| is_blank(line) && is_blank(before));
        let is_wanted = |at: usize| {
            let mut around = [at.checked_sub(1), Some(at + 1)].map(|at| self.lines.get(at?)).into_iter();
            let [before, after] = [around.next().flatten(), around.next().flatten()];
            before.is_some_and(|it| !it.code.ends_with(['(', '[', '{']))
                && after.is_some_and(|it| !it.code.starts_with([')', ']', '}']))
        };
        let lines = (0..self.lines.len()).filter(|at| !is_blank(&self.lines[*at]) || is_wanted(*at));
        let lines: Vec<&Line> = lines.map(|at| &self.lines[at]).collect();
        let has_both = |line: &Line| !line.code.is_empty() && !line.comment.is_empty();
        let width = |line: &Line| INDENT.len() * line.indent + line.code.chars().count();
        let mut text = String::new();
        // The comments at the ends of neighbouring lines stand under one another.
        for group in lines.chunk_by(|a, b| has_both(a) && has_both(b)) {
            let widest = group.iter().map(|line| width(line)).max().unwrap_or(0);
            for line in group {
                let indent = INDENT.repeat(if is_blank(line) { 0 } else { line.indent });
                let gap = " ".repeat(if has_both(line) { (widest - width(line)).min(100) + 2 } else { 0 });
                text.extend([&indent, &line.code, &gap, line.comment, newline]);
            }
        }
        text
    }
}
