//! Parses blocks and the statements in them.

use super::ast::*;
use super::lexer::{Kind, Token, closing_brace};
use super::parser::{Parsed, Parser};
use crate::Diagnostic;

impl Parser<'_, '_> {
    pub fn block(&mut self) -> Parsed<Block> {
        let start = self.peek().span;
        let statements = self.braced(false, Self::statement)?;
        Ok(Block { statements, span: self.since(start) })
    }

    pub fn statement(&mut self) -> Parsed<Statement> {
        let (first, second) = (self.peek(), self.ahead(1));
        let word_follows = second.kind == Kind::Word && !matches!(second.text, "and" | "or" | "in");
        let is_keyword = match first.text {
            "let" | "var" | "while" | "loop" | "for" | "break" | "continue" | "return" => true,
            "log" => word_follows || second.kind == Kind::Text,
            "track" => word_follows,
            "expect" => self.in_claim || word_follows,
            _ => false,
        };
        let kind = if is_keyword { self.keyword_statement()? } else { self.plain_statement()? };
        Ok(Statement { kind, span: self.since(first.span) })
    }

    fn keyword_statement(&mut self) -> Parsed<StatementKind> {
        let keyword = self.advance().text;
        Ok(match keyword {
            "let" | "var" => {
                let name = self.name()?;
                let ty = self.after(":", Self::type_name)?;
                if !self.eat("=") {
                    return self.expected("`=` and a first value");
                }
                StatementKind::Let { name, changeable: keyword == "var", ty, value: self.expression()? }
            }
            "while" => StatementKind::While(Some(self.expression()?), self.block()?),
            "loop" => StatementKind::While(None, self.block()?),
            "for" => {
                let (changeable, name) = (self.eat("var"), self.name()?);
                if self.sees(",") {
                    let diagnostic = Diagnostic::error("a loop has one variable");
                    return self
                        .fail(diagnostic.at(self.peek().span, "for positions, write `for i in list.indices()`"));
                }
                self.expect("in")?;
                StatementKind::For { name, changeable, over: self.expression()?, body: self.block()? }
            }
            "break" => StatementKind::Break,
            "continue" => StatementKind::Continue,
            "return" if matches!(self.peek().text, "" | "}" | ",") => StatementKind::Return(None),
            "return" => StatementKind::Return(Some(self.expression()?)),
            "log" => self.log()?,
            "track" => {
                let name = self.word("the track's name")?;
                let key =
                    self.after("[", |parser| parser.expression().and_then(|key| parser.expect("]").map(|()| key)))?;
                let Some(op) = self.assignment() else { return self.expected("`+=` or `=`") };
                StatementKind::Track { name, key, op, value: self.expression()? }
            }
            _ => StatementKind::Expect(self.expression()?),
        })
    }

    fn plain_statement(&mut self) -> Parsed<StatementKind> {
        let target = self.expression()?;
        if let Some(op) = self.assignment() {
            return Ok(StatementKind::Assign { target, op, value: self.expression()? });
        }
        if let Some(word) = target.as_name().filter(|_| self.peek().kind == Kind::Word) {
            let meant = match word {
                "elseif" | "elif" => Some("else if"),
                "local" | "int" | "float" | "bool" | "text" => Some("var"),
                "const" => Some("let"),
                _ => crate::suggest::nearest(
                    word,
                    ["let", "var", "while", "for", "return", "log", "track", "expect", "match"],
                ),
            };
            if let Some(meant) = meant {
                let diagnostic = Diagnostic::error(format!("a statement cannot start with `{word}`"));
                return self.fail(diagnostic.at(target.span, format!("did you mean `{meant}`?")));
            }
        }
        Ok(StatementKind::Expr(target))
    }

    fn assignment(&mut self) -> Option<Option<Operator>> {
        let op = match self.peek().text {
            "=" => None,
            "+=" => Some(Operator::Add),
            "-=" => Some(Operator::Subtract),
            "*=" => Some(Operator::Multiply),
            "/=" => Some(Operator::Divide),
            _ => return None,
        };
        self.advance();
        Some(op)
    }

    fn log(&mut self) -> Parsed<StatementKind> {
        let kind = self.word("the kind of event, as in `log hit \"...\"`")?;
        let named = if self.sees("(") { Some(self.arguments()?) } else { None };
        if self.peek().kind != Kind::Text {
            return self.expected("the event's text in quotes");
        }
        let token = self.advance();
        let (words, values) = self.pieces(token, true)?;
        Ok(StatementKind::Log { kind, named, words, values })
    }

    pub fn text(&mut self, wanted: &str) -> Parsed<Name> {
        if self.peek().kind != Kind::Text {
            return self.expected(wanted);
        }
        let token = self.advance();
        Ok(Name { text: self.pieces(token, false)?.0.concat(), span: token.span })
    }

    /// Takes a quoted text apart into its words and, in a log, the values between them.
    fn pieces(&mut self, token: Token, has_values: bool) -> Parsed<(Vec<String>, Vec<Expr>)> {
        let (mut words, mut values) = (Vec::new(), Vec::new());
        let mut piece = String::new();
        let (mut at, end) = (1, token.text.len() - 1);
        while let Some(letter) = token.text[at..end].chars().next() {
            let rest = &token.text[at..end];
            let (letter, length) = match (letter, rest.as_bytes().get(1)) {
                ('\\', Some(b'n')) => ('\n', 2),
                ('\\', Some(b't')) => ('\t', 2),
                ('\\', Some(&plain @ (b'"' | b'\\' | b'{' | b'}'))) => (plain.into(), 2),
                ('\\', _) => {
                    let diagnostic = Diagnostic::error("this backslash has no meaning");
                    return self.fail(diagnostic.at(token.span.part(at, at + 1), "for a backslash, write two"));
                }
                ('{', Some(b'{')) | ('}', Some(b'}')) if has_values => (letter, 2),
                ('{', _) if has_values => {
                    let Some(close) = closing_brace(rest) else {
                        let diagnostic = Diagnostic::error("this `{` is never closed");
                        return self.fail(diagnostic.at(token.span.part(at, at + 1), "for a plain brace, write `{{`"));
                    };
                    let mut inner = Parser::new(&rest[1..close], token.span.part(at + 1, at + close), self.diagnostics);
                    inner.depth = self.depth;
                    values.push(inner.lone_expression()?);
                    words.push(std::mem::take(&mut piece));
                    at += close + 1;
                    continue;
                }
                _ => (letter, letter.len_utf8()),
            };
            piece.push(letter);
            at += length;
        }
        words.push(piece);
        Ok((words, values))
    }
}
