//! The cursor over the tokens, and how it picks itself up after a mistake.

use super::ast::{Declaration, Expr, Name, TypeName};
use super::lexer::{Kind, Token, is_operator, lex};
use crate::{Diagnostic, Span, limits, stack};

/// A mistake was reported, and the caller should skip ahead.
pub struct Reported;

pub type Parsed<T> = Result<T, Reported>;

/// The only words that cannot name a variable or a declaration. This list may never grow.
pub const RESERVED: [&str; 18] = [
    "and", "break", "continue", "else", "false", "fn", "for", "if", "in", "let", "loop", "match", "not", "or",
    "return", "true", "var", "while",
];

/// In `((a + b + ...) + c + ...)`, few levels are open at once, yet `a` ends up under every `+`. A tree that reaches past
/// this is deeper than the checker allows, and is refused before it is too deep even to be freed.
const MOST_REACH: usize = limits::DEPTH + 2 * limits::NESTING;

/// A line that is wrongly read as the rest of the one before it fails within so many tokens, or not for that reason.
const RUN_ON_TOKENS: usize = 16;

/// Whether a text can stand in the rules as one name.
pub fn is_name(text: &str) -> bool {
    let is_word = text.starts_with(char::is_alphabetic) && text.chars().all(|it| it.is_alphanumeric() || it == '_');
    is_word && !RESERVED.contains(&text)
}

/// What some tokens turned out to be, by where they start.
#[derive(Default)]
pub struct Roles {
    /// The first token of each operand, so that a `-` there is a sign, and a bracket is no call or index.
    pub operands: rustc_hash::FxHashSet<u32>,
    /// What follows each `item =>`, and where that ends.
    pub lambdas: rustc_hash::FxHashMap<u32, u32>,
}

pub struct Parser<'a, 'd> {
    text: &'a str,
    /// Where that starts in its file.
    offset: u32,
    tokens: Vec<Token<'a>>,
    at: usize,
    pub depth: usize,
    /// How far down the part that is being parsed reaches, at most. An operator after it pushes all of it further down.
    reach: usize,
    pub in_claim: bool,
    pub shrunk: Vec<String>,
    /// Whether a part of the present declaration has been skipped.
    pub is_damaged: bool,
    /// Whether it has ended with blocks still open, which has been reported.
    pub is_cut_short: bool,
    /// Only for the formatter.
    pub roles: Option<Roles>,
    pub diagnostics: &'d mut Vec<Diagnostic>,
}

pub fn parse_file(text: &str, span: Span, diagnostics: &mut Vec<Diagnostic>) -> Vec<Declaration> {
    Parser::new(text, span, diagnostics).declarations()
}

pub fn parse_expression(text: &str, span: Span, diagnostics: &mut Vec<Diagnostic>) -> Option<Expr> {
    Parser::new(text, span, diagnostics).lone_expression().ok()
}

/// For the text of a type that has been parsed before.
pub fn parse_type(text: &str, span: Span) -> Option<TypeName> {
    Parser::new(text, span, &mut Vec::new()).type_name().ok()
}

impl<'a, 'd> Parser<'a, 'd> {
    pub fn new(text: &'a str, span: Span, diagnostics: &'d mut Vec<Diagnostic>) -> Self {
        let tokens = lex(text, span, diagnostics);
        Parser {
            text,
            offset: span.start,
            tokens,
            at: 0,
            depth: 0,
            reach: 0,
            in_claim: false,
            shrunk: Vec::new(),
            is_damaged: false,
            is_cut_short: false,
            roles: None,
            diagnostics,
        }
    }

    pub fn lone_expression(&mut self) -> Parsed<Expr> {
        let expr = self.expression()?;
        self.skip_line_ends();
        if self.peek().kind == Kind::End { Ok(expr) } else { self.expected("the end of the expression") }
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    pub fn note_operand(&mut self) {
        let start = self.peek().span.start;
        self.roles.iter_mut().for_each(|roles| _ = roles.operands.insert(start));
    }

    pub fn sees(&self, text: &str) -> bool {
        self.peek().text == text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        self.at += usize::from(seen);
        seen
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    /// Parses what follows `text`, if `text` comes next.
    pub fn after<T>(&mut self, text: &str, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.eat(text) { parse(self).map(Some) } else { Ok(None) }
    }

    pub fn skip_line_ends(&mut self) {
        while self.peek().kind == Kind::LineEnd {
            self.at += 1;
        }
    }

    pub fn fail<T>(&mut self, mut diagnostic: Diagnostic) -> Parsed<T> {
        let is_unmarked = |last: &Token| diagnostic.labels.iter().all(|(span, _)| *span != last.span);
        if let Some(last) = self.unfinished_line().filter(is_unmarked) {
            let label =
                format!("a line that ends in `{}` runs on into the next; if it should not, finish it", last.text);
            diagnostic = diagnostic.at(last.span, label);
        }
        self.diagnostics.push(diagnostic);
        Err(Reported)
    }

    /// The operator that ends the line before this one, if this one is not indented as its second half would be.
    fn unfinished_line(&self) -> Option<Token<'a>> {
        let before = |token: &Token| &self.text[..(token.span.start - self.offset) as usize];
        let indent = |token: &Token| {
            let line = before(token).rsplit('\n').next().unwrap_or_default();
            line.len() - line.trim_start().len()
        };
        let is_line_break =
            |[last, first]: &&[Token; 2]| before(first).get(before(last).len()..).is_some_and(|it| it.contains('\n'));
        let [last, first] = self.tokens[..=self.at].array_windows().rev().take(RUN_ON_TOKENS).find(is_line_break)?;
        (is_operator(last) && indent(first) <= indent(last)).then_some(*last)
    }

    pub fn unexpected(&self, wanted: &str) -> Parsed<Diagnostic> {
        let token = self.peek();
        let found = match token.kind {
            Kind::Broken => return Err(Reported),
            Kind::LineEnd => "the end of the line".into(),
            Kind::End => "nothing more".into(),
            Kind::Text => "text".into(),
            _ => format!("`{}`", token.text),
        };
        let before = |count: usize| self.at.checked_sub(count).map(|at| self.tokens[at]);
        let is_decimal_comma = |tokens: [Option<Token>; 3]| {
            matches!(tokens, [Some(whole), Some(comma), Some(fraction)] if comma.text == ","
                && matches!((whole.kind, fraction.kind), (Kind::Number(_), Kind::Number(_)))
                && whole.span.end + 1 == fraction.span.start)
        };
        let follows_percent =
            before(1).is_some_and(|last| matches!(last.kind, Kind::Number(_)) && last.text.ends_with('%'));
        let hint = match token.text {
            _ if is_decimal_comma([before(1), Some(token), Some(self.ahead(1))])
                || is_decimal_comma([before(2), before(1), Some(token)]) =>
            {
                "write a fraction with a point, as in `0.5`, and thousands as in `1_200`"
            }
            _ if follows_percent
                && (token.text == "(" || matches!(token.kind, Kind::Number(_)) || self.sees_name()) =>
            {
                "for a remainder, write `mod(a, b)`; for a share of something, `25% * it`"
            }
            ";" if wanted.ends_with("`]`") || wanted.ends_with("`)`") => "items have commas between them",
            ";" => "remove it: a line end is enough",
            "?" => "write `if condition { a } else { b }`",
            "=" => "to compare, write `==`",
            "=>" => "`=>` follows names, as in `filter(item => ...)` or `(a, b) => ...`",
            "|" => "for a test of each item, write `item => ...`; for either of two conditions, `or`",
            "//" => "a comment starts with `#`",
            "elseif" | "elif" => "write `else if`",
            "." if matches!(self.ahead(1).kind, Kind::Number(_)) => "a number starts with a digit, as in `0.5`",
            word if word.strip_prefix('d').is_some_and(|sides| sides.parse::<u32>().is_ok()) => {
                "for a count that is worked out, write `dice(count, sides)`"
            }
            "then" | "do" => "a block goes in braces: `{ ... }`",
            _ => "",
        };
        Ok(Diagnostic::error(format!("expected {wanted}, but found {found}")).at(token.span, hint))
    }

    pub fn expected<T>(&mut self, wanted: &str) -> Parsed<T> {
        let diagnostic = self.unexpected(wanted)?;
        self.fail(diagnostic)
    }

    /// Takes the bracket that closes the one at `open`.
    pub fn close(&mut self, bracket: &str, open: Span, wanted: &str) -> Parsed<()> {
        if self.eat(bracket) {
            return Ok(());
        }
        let diagnostic = self.unexpected(wanted)?.at(open, "this is still open");
        self.fail(diagnostic)
    }

    /// Any word, as a field's name may be.
    pub fn word(&mut self, wanted: &str) -> Parsed<Name> {
        if self.peek().kind != Kind::Word {
            return self.expected(wanted);
        }
        let token = self.advance();
        Ok(Name { text: token.text.into(), span: token.span })
    }

    pub fn sees_name(&self) -> bool {
        self.peek().kind == Kind::Word && !RESERVED.contains(&self.peek().text)
    }

    pub fn name(&mut self) -> Parsed<Name> {
        let token = self.peek();
        if token.kind == Kind::Word && !self.sees_name() {
            let title = format!("`{}` is one of Tilt's own words", token.text);
            return self.fail(Diagnostic::error(title).at(token.span, "choose another name"));
        }
        self.word("a name")
    }

    /// Goes one level deeper. Whoever started the nesting puts `depth` back.
    pub fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        self.reach = self.depth.max(self.reach + 1);
        if self.depth <= limits::NESTING && self.reach <= MOST_REACH {
            return Ok(());
        }
        let label = format!("the limit is {} levels; give some parts a name with `let`", limits::NESTING);
        self.fail(Diagnostic::error("this is nested too deeply").at(self.peek().span, label))
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (depth, reach) = (self.depth, std::mem::take(&mut self.reach));
        let parsed = self.deepen().and_then(|()| stack::to_check(|| parse(self)));
        // What has been refused is thrown away, and must not have its neighbours refused too.
        (self.depth, self.reach) = (depth, if parsed.is_ok() { reach.max(self.reach) } else { reach });
        parsed
    }

    /// Items between round or square brackets, with commas between them.
    pub fn bracketed<T>(
        &mut self,
        open: &str,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let start = self.peek().span;
        self.expect(open)?;
        let mut items = Vec::new();
        while !self.sees(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                break;
            }
        }
        self.close(close, start, &format!("`,` or `{close}`"))?;
        Ok(items)
    }

    /// Items between braces, with line ends (or, if allowed, commas) between them. A broken item is skipped.
    pub fn braced<T>(&mut self, commas: bool, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if self.peek().kind == Kind::LineEnd && self.ahead(1).text == "{" {
            self.skip_line_ends();
        }
        let open = self.peek().span;
        self.expect("{")?;
        let mut items = Vec::new();
        loop {
            self.skip_line_ends();
            if self.is_cut_short {
                return Ok(items);
            } else if self.sees("}") || self.peek().kind == Kind::End || self.sees_declaration() {
                self.is_cut_short = self.close("}", open, "`}`").is_err();
                return Ok(items);
            }
            let start = self.at;
            let parsed = self.nested(&mut item).and_then(|parsed| {
                items.push(parsed);
                let ended = self.is_cut_short
                    || (commas && self.eat(","))
                    || self.sees("}")
                    || matches!(self.peek().kind, Kind::LineEnd | Kind::End);
                if ended { Ok(()) } else { self.expected(if commas { "`,` or a new line" } else { "a new line" }) }
            });
            if parsed.is_err() {
                self.is_damaged = true;
                self.is_cut_short |= self.skip_statement(start).is_err();
            }
        }
    }

    /// Whether a declaration starts here, which inside a block means that a `}` is missing.
    pub fn sees_declaration(&self) -> bool {
        self.peek().starts_line
            && super::declarations::KEYWORDS.contains(&self.peek().text)
            && (self.ahead(1).kind == Kind::Text
                || (self.ahead(1).kind == Kind::Word && !RESERVED.contains(&self.ahead(1).text)))
    }

    /// Skips the rest of the statement that began at token `start`. Fails if its block never ends.
    fn skip_statement(&mut self, start: usize) -> Parsed<()> {
        let step = |token: &Token| i64::from(token.text == "{") - i64::from(token.text == "}");
        let mut braces: i64 = self.tokens[start..self.at].iter().map(step).sum();
        loop {
            let token = self.peek();
            if token.kind == Kind::End || self.sees_declaration() {
                return Err(Reported);
            }
            if braces <= 0 && (token.kind == Kind::LineEnd || token.text == "}") {
                return Ok(());
            }
            braces += step(&self.advance());
        }
    }
}
