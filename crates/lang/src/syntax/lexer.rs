//! Text to tokens. There are no keywords here: the parser decides by its place what a word is, so that new keywords
//! never take a name away from a designer.

use crate::{Diagnostic, Span, limits};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number(Number),
    Dice(i64, i64),
    Text,
    Symbol,
    LineEnd,
    /// Already reported.
    Broken,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Float(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// Whether it stands at the very start of a line.
    pub starts_line: bool,
}

/// Longest first, so that the first match is the right one.
const SYMBOLS: [&str; 32] = [
    "..<", "..", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "=>", "->", "//", "+", "-", "*", "/", "<", ">", "=",
    "(", ")", "[", "]", "{", "}", ",", ":", ";", ".", "|", "?",
];

/// Spellings from other languages, and what Tilt has for them.
const HABITS: [(&str, &str); 22] = [
    ("===", "write `==`"),
    ("!==", "write `!=`"),
    ("<>", "write `!=`"),
    (":=", "write `let name = value`, or `var` if it will change"),
    ("++", "write `+= 1`"),
    ("/*", "a comment starts with `#`, and ends with its line"),
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("~=", "write `!=`"),
    ("..=", "write `..`, which includes both ends"),
    ("**", "write `pow(a, b)`"),
    ("^", "write `pow(a, b)`"),
    ("%", "for a remainder, write `mod(a, b)`; a percentage has no space, as in `25%`"),
    ("'", "text goes in double quotes: \"Warrior\""),
    ("“", "use straight quotes: \""),
    ("”", "use straight quotes: \""),
    ("„", "use straight quotes: \""),
    ("‘", "text goes in straight double quotes: \"Warrior\""),
    ("’", "text goes in straight double quotes: \"Warrior\""),
    ("−", "use a plain minus: -"),
    ("–", "use a plain minus: -"),
    ("×", "write `*`"),
];

struct Lexer<'a, 'd> {
    text: &'a str,
    span: Span,
    at: usize,
    tokens: Vec<Token<'a>>,
    open: Vec<&'a str>,
    /// Each is a mistake that the parser will report, and took a search to the end of its line.
    unclosed_logs: usize,
    diagnostics: &'d mut Vec<Diagnostic>,
}

/// The tokens of `text`, which stands at `span`. A line end is a token only where it ends a statement.
pub fn lex<'a>(text: &'a str, span: Span, diagnostics: &mut Vec<Diagnostic>) -> Vec<Token<'a>> {
    let mut lexer = Lexer { text, span, at: 0, tokens: Vec::new(), open: Vec::new(), unclosed_logs: 0, diagnostics };
    while let Some(first) = lexer.rest().chars().next().filter(|_| lexer.diagnostics.len() <= limits::MISTAKES) {
        let rest = lexer.rest();
        match first {
            '\n' => lexer.line_end(),
            '#' => lexer.at += rest.find('\n').unwrap_or(rest.len()),
            '"' => lexer.quoted(),
            '0'..='9' => lexer.number(),
            _ if first.is_whitespace() || crate::spelling::is_invisible(first) => lexer.at += first.len_utf8(),
            _ if is_word_part(first) => lexer.push(Kind::Word, word_length(rest)),
            _ => lexer.symbol(first),
        }
    }
    let end = text.trim_end().len();
    lexer.tokens.push(Token { kind: Kind::End, text: "", span: span.part(end, end), starts_line: true });
    lexer.tokens
}

/// Whether two texts differ only in their spacing and comments.
pub fn are_same_rules(a: &str, b: &str) -> bool {
    let words = |text| {
        lex(text, Span::default(), &mut Vec::new()).into_iter().map(|token| token.text).filter(|it| !it.is_empty())
    };
    words(a).eq(words(b))
}

/// The rules without their comments and their layout. A saved battle knows its rules by this, so it must stay as it is.
pub fn bare_rules(text: &str) -> String {
    let tokens = lex(text, Span::default(), &mut Vec::new());
    let words = tokens.iter().filter(|token| !token.text.is_empty());
    words.map(|token| token.text).collect::<Vec<_>>().join(" ")
}

/// Whether a line that ends with it goes on in the next.
pub fn is_operator(token: &Token) -> bool {
    match token.kind {
        Kind::Symbol => !matches!(token.text, ")" | "]" | "}" | "{" | "," | ";" | ":" | "." | "?"),
        _ => matches!(token.text, "and" | "or" | "not" | "in"),
    }
}

fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || unicode_normalization::char::is_combining_mark(letter)
}

fn word_length(text: &str) -> usize {
    text.find(|letter| !is_word_part(letter)).unwrap_or(text.len())
}

/// A whole text as one number: `12`, `1_000`, `0.05`, `1e-9` or `5.2%`, with no sign.
pub fn parse_number(text: &str) -> Option<Number> {
    let digits = text.replace('_', "");
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return digits.parse().ok().map(Number::Int);
    }
    // Moving the decimal point in the text makes 5.2% exactly 0.052, which dividing by 100 would not.
    let digits = digits.strip_suffix('%').map_or(digits.clone(), |percent| format!("{percent}e-2"));
    digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Number::Float)
}

impl<'a> Lexer<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let text = &self.rest()[..length];
        let is_field = self.rest()[length..].trim_start_matches(' ').starts_with(':');
        if (text == "." || (text == "else" && !is_field)) && self.tokens.last().is_some_and(|t| t.kind == Kind::LineEnd)
        {
            self.tokens.pop();
        }
        let starts_line = self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n';
        self.tokens.push(Token { kind, text, span: self.span.part(self.at, self.at + length), starts_line });
        self.at += length;
    }

    fn broken(&mut self, length: usize, title: String, hint: &str) {
        self.diagnostics.push(Diagnostic::error(title).at(self.span.part(self.at, self.at + length), hint));
        self.push(Kind::Broken, length);
    }

    fn line_end(&mut self) {
        let goes_on = match self.tokens.as_slice() {
            [] => true,
            [.., dot, last] if dot.text == "." && last.kind == Kind::Word => false,
            [.., last] => last.kind == Kind::LineEnd || is_operator(last),
        };
        if goes_on || matches!(self.open.last(), Some(&"(" | &"[")) {
            self.at += 1;
        } else {
            self.push(Kind::LineEnd, 0);
            self.at += 1;
        }
    }

    fn symbol(&mut self, first: char) {
        let rest = self.rest();
        if let Some((habit, hint)) = HABITS.iter().find(|(habit, _)| rest.starts_with(habit)) {
            return self.broken(habit.len(), format!("Tilt has no `{habit}`"), hint);
        }
        let Some(symbol) = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) else {
            let hint = match (first, self.tokens.last().map(|token| token.kind)) {
                ('!', Some(Kind::Dice(..))) => "for a die that explodes, write a `loop` that rolls again",
                ('!', _) => "write `not`",
                ('&', _) => "write `and`",
                _ => "remove it",
            };
            return self.broken(first.len_utf8(), format!("Tilt has no `{}`", first.escape_debug()), hint);
        };
        match symbol {
            "(" | "[" | "{" => self.open.push(symbol),
            ")" | "]" if self.open.last() != Some(&"{") => drop(self.open.pop()),
            // A bracket left open ends with its block, so that it spoils no more than that block.
            "}" => while self.open.pop().is_some_and(|open| open != "{") {},
            _ => {}
        }
        self.push(Kind::Symbol, symbol.len());
    }

    fn number(&mut self) {
        let rest = self.rest();
        let digit_at = |at: usize| rest.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let mut length = word_length(rest);
        if rest[length..].starts_with('.') && digit_at(length + 1) {
            length += 1 + word_length(&rest[length + 1..]);
        }
        if rest[..length].ends_with(['e', 'E']) && rest[length..].starts_with(['-', '+']) && digit_at(length + 1) {
            length += 1 + word_length(&rest[length + 1..]);
        }
        if rest[length..].starts_with('%') && !digit_at(length + 1) {
            length += 1;
        }
        let text = &rest[..length];
        let dice = text.split_once(['d', 'D']).map(|(count, sides)| (parse_number(count), parse_number(sides)));
        match (parse_number(text), dice) {
            (Some(number), _) => self.push(Kind::Number(number), length),
            (_, Some((Some(Number::Int(count)), Some(Number::Int(sides))))) => {
                self.push(Kind::Dice(count, sides), length)
            }
            _ if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_') => {
                self.broken(length, "this number is too large".into(), "whole numbers reach about 9.2e18")
            }
            _ => self.broken(length, "this is not a number".into(), "numbers look like `12`, `0.5`, `25%` or `2d6`"),
        }
    }

    fn quoted(&mut self) {
        let is_log = matches!(self.tokens.as_slice(), [.., log, kind] if log.text == "log" && kind.kind == Kind::Word);
        let rest = self.rest();
        // In a log, a value in braces may have quotes of its own.
        let with_values = (is_log && self.unclosed_logs <= limits::MISTAKES).then(|| closing_quote(rest, true));
        self.unclosed_logs += usize::from(with_values == Some(None));
        match with_values.flatten().or_else(|| closing_quote(rest, false)) {
            Some(at) => self.push(Kind::Text, at + 1),
            None => {
                let length = rest.find('\n').unwrap_or(rest.len());
                let is_curly = rest[..length].contains(['“', '”']);
                let hint =
                    if is_curly { "end it with a straight quote: \"" } else { "end it with \" on the same line" };
                self.broken(length, "this text has no closing quote".into(), hint)
            }
        }
    }
}

fn closing_quote(line: &str, has_values: bool) -> Option<usize> {
    let mut at = 1;
    loop {
        match &line.as_bytes().get(at..)? {
            [] | [b'\n', ..] | [b'\\', b'\n', ..] => return None,
            [b'"', ..] => return Some(at),
            [b'\\', ..] | [b'{', b'{', ..] => at += 2,
            [b'{', ..] if has_values => at += closing_brace(&line[at..])? + 1,
            _ => at += 1,
        }
    }
}

/// Where the brace that opens `text` is closed, on the same line.
pub fn closing_brace(text: &str) -> Option<usize> {
    let (mut depth, mut quoted) = (0, false);
    text.bytes().take_while(|byte| *byte != b'\n').position(|byte| {
        match byte {
            b'"' => quoted = !quoted,
            b'{' if !quoted => depth += 1,
            b'}' if !quoted => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}
