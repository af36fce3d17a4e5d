//! Parses expressions, by climbing the levels of the operators.

use super::ast::*;
use super::lexer::{Kind, Number};
use super::parser::{Parsed, Parser};
use crate::math::Comparison;
use crate::{Diagnostic, Span};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Any,
    Or,
    And,
    Not,
    Compare,
    Range,
    Sum,
    Product,
}

/// The methods that take items out of a list.
const SHRINKING: [&str; 4] = ["remove", "pop", "clear", "take_random"];

fn operator(text: &str) -> Option<(Level, Operator)> {
    let compare = |comparison| (Level::Compare, Operator::Compare(comparison));
    Some(match text {
        "or" => (Level::Or, Operator::Or),
        "and" => (Level::And, Operator::And),
        "==" => compare(Comparison::Equal),
        "!=" => compare(Comparison::NotEqual),
        "<" => compare(Comparison::Less),
        "<=" => compare(Comparison::AtMost),
        ">" => compare(Comparison::Greater),
        ">=" => compare(Comparison::AtLeast),
        "in" => (Level::Compare, Operator::In),
        "+" => (Level::Sum, Operator::Add),
        "-" => (Level::Sum, Operator::Subtract),
        "*" => (Level::Product, Operator::Multiply),
        "/" => (Level::Product, Operator::Divide),
        "//" => (Level::Product, Operator::FloorDivide),
        _ => return None,
    })
}

impl Parser<'_, '_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        if !self.sees_lambda() {
            return self.tighter_than(Level::Any);
        }
        let start = self.peek().span;
        self.note_operand();
        let names = if self.sees("(") { self.bracketed("(", ")", Self::name)? } else { vec![self.name()?] };
        self.advance();
        let body = self.nested(Self::expression)?;
        self.roles.iter_mut().for_each(|roles| _ = roles.lambdas.insert(body.span.start, body.span.end));
        Ok(self.made(ExprKind::Lambda(names, Box::new(body)), start))
    }

    fn sees_lambda(&self) -> bool {
        if !self.sees("(") {
            return self.sees_name() && self.ahead(1).text == "=>";
        }
        let names = (1..).take_while(|at| self.ahead(*at).kind == Kind::Word || self.ahead(*at).text == ",").count();
        self.ahead(names + 1).text == ")" && self.ahead(names + 2).text == "=>"
    }

    /// A range, or anything that binds as tightly.
    pub fn range(&mut self) -> Parsed<Expr> {
        self.tighter_than(Level::Compare)
    }

    fn made(&self, kind: ExprKind, start: Span) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    fn tighter_than(&mut self, floor: Level) -> Parsed<Expr> {
        self.nested(|parser| parser.climb(floor))
    }

    fn climb(&mut self, floor: Level) -> Parsed<Expr> {
        let start = self.peek().span;
        let mut left = self.prefixed()?;
        let mut compared = false;
        loop {
            let token = self.peek();
            let negated = token.text == "not" && self.ahead(1).text == "in";
            let kind = match operator(if negated { "in" } else { token.text }) {
                Some((Level::Compare, _)) if compared => {
                    let diagnostic = Diagnostic::error("comparisons cannot be chained");
                    return self.fail(diagnostic.at(token.span, "write `a < b and b < c`, or `b in a..c`"));
                }
                Some((level, op)) if level > floor => {
                    compared = level == Level::Compare;
                    self.eat("not");
                    self.advance();
                    let kind = ExprKind::Binary(op, Box::new(left), Box::new(self.tighter_than(level)?));
                    if negated { ExprKind::Not(Box::new(self.made(kind, start))) } else { kind }
                }
                None if matches!(token.text, ".." | "..<") && Level::Range > floor => {
                    self.advance();
                    let high = Box::new(self.tighter_than(Level::Range)?);
                    ExprKind::Range { low: Box::new(left), high, inclusive: token.text == ".." }
                }
                _ => return Ok(left),
            };
            left = self.made(kind, start);
            self.deepen()?;
        }
    }

    fn prefixed(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        self.note_operand();
        let kind = if self.eat("not") {
            ExprKind::Not(Box::new(self.tighter_than(Level::Not)?))
        } else if self.eat("-") {
            match self.tighter_than(Level::Product)? {
                Expr { kind: ExprKind::Int(number), .. } => ExprKind::Int(-number),
                Expr { kind: ExprKind::Float(number), .. } => ExprKind::Float(-number),
                other => ExprKind::Negate(Box::new(other)),
            }
        } else {
            return self.suffixed();
        };
        Ok(self.made(kind, start))
    }

    fn suffixed(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let mut expr = self.atom()?;
        loop {
            let kind = if self.sees("[") {
                ExprKind::Index(Box::new(expr), self.bracketed("[", "]", Self::expression)?)
            } else if self.sees("(") && matches!(expr.kind, ExprKind::Index(..)) {
                ExprKind::Apply(Box::new(expr), self.arguments()?)
            } else if self.eat(".") {
                let name = self.word("the name of a field or a method")?;
                if !self.sees("(") {
                    ExprKind::Field(Box::new(expr), name)
                } else {
                    if SHRINKING.contains(&name.text.as_str()) {
                        self.shrunk.extend(expr.as_name().map(String::from));
                    }
                    ExprKind::Method(Box::new(expr), name, self.arguments()?)
                }
            } else {
                return Ok(expr);
            };
            expr = self.made(kind, start);
            self.deepen()?;
        }
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let token = self.peek();
        let literal = match token.kind {
            Kind::Number(Number::Int(number)) => Some(ExprKind::Int(number)),
            Kind::Number(Number::Float(number)) => Some(ExprKind::Float(number)),
            Kind::Dice(count, sides) => Some(ExprKind::Dice(count, sides)),
            _ if matches!(token.text, "true" | "false") => Some(ExprKind::Bool(token.text == "true")),
            _ => None,
        };
        let kind = if let Some(literal) = literal {
            self.advance();
            literal
        } else if token.kind == Kind::Text {
            ExprKind::Text(self.text("text")?.text)
        } else if self.sees_name() {
            let name = self.name()?;
            if self.sees("(") { ExprKind::Call(name, self.arguments()?) } else { ExprKind::Name(name.text) }
        } else if self.eat("(") {
            let inner = self.expression()?;
            self.close(")", token.span, "`)`")?;
            inner.kind
        } else if self.eat("[") {
            self.list(token.span)?
        } else if self.eat("if") {
            self.branches()?
        } else if self.eat("match") {
            ExprKind::Match(Box::new(self.expression()?), self.braced(true, Self::arm)?)
        } else {
            return self.expected("a value");
        };
        Ok(self.made(kind, token.span))
    }

    pub(super) fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        self.bracketed("(", ")", |parser| {
            let mut label = None;
            if parser.peek().kind == Kind::Word && parser.ahead(1).text == ":" {
                label = Some(parser.word("a name")?);
                parser.advance();
            } else if parser.sees("var") {
                let diagnostic = Diagnostic::error("`var` is written where the function is declared, not in the call");
                return parser.fail(diagnostic.at(parser.peek().span, "remove it"));
            }
            Ok(Argument { label, value: parser.expression()? })
        })
    }

    fn list(&mut self, open: Span) -> Parsed<ExprKind> {
        let mut items = Vec::new();
        while !self.sees("]") {
            let item = self.expression()?;
            if items.is_empty() && self.eat(";") {
                let count = self.expression()?;
                self.close("]", open, "`]`")?;
                return Ok(ExprKind::Repeat(Box::new(item), Box::new(count)));
            }
            items.push(item);
            if !self.eat(",") {
                break;
            }
        }
        self.close("]", open, "`,` or `]`")?;
        Ok(ExprKind::List(items))
    }

    fn branches(&mut self) -> Parsed<ExprKind> {
        let mut branches = Vec::new();
        loop {
            branches.push((self.expression()?, self.block()?));
            if !self.eat("else") {
                return Ok(ExprKind::If(branches, None));
            }
            if !self.eat("if") {
                return Ok(ExprKind::If(branches, Some(self.block()?)));
            }
        }
    }

    fn arm(&mut self) -> Parsed<Arm> {
        let mut patterns = vec![self.range()?];
        while self.eat("|") {
            patterns.push(self.range()?);
        }
        self.expect("=>")?;
        if self.sees("{") {
            return Ok(Arm { patterns, body: self.block()? });
        }
        let statement = self.statement()?;
        Ok(Arm { patterns, body: Block { span: statement.span, statements: vec![statement] } })
    }
}
