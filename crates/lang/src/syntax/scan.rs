//! What a text has in it, as its tokens show.

use std::ops::Range;

use super::lexer::{Kind, Number, Token, closing_brace, lex};
use super::parser::RESERVED;
use crate::{Span, Value};

/// Each number with its place and its sign, in order. Dice are not numbers.
pub fn numbers_in(text: &str) -> Vec<(Range<usize>, Value)> {
    let tokens = lex(text, Span::default(), &mut Vec::new());
    let ends_a_value = |token: &Token| match token.kind {
        Kind::Symbol => matches!(token.text, ")" | "]" | "}"),
        Kind::Word => !RESERVED.contains(&token.text),
        Kind::LineEnd => false,
        _ => true,
    };
    let number = |(at, token): (usize, &Token)| {
        let Kind::Number(size) = token.kind else { return None };
        let sign =
            tokens[..at].split_last().filter(|(it, before)| it.text == "-" && !before.last().is_some_and(ends_a_value));
        let value = match size {
            Number::Int(size) => Value::Int(if sign.is_some() { -size } else { size }),
            Number::Float(size) => Value::Float(if sign.is_some() { -size } else { size }),
        };
        Some((sign.map_or(token, |(sign, _)| sign).span.start as usize..token.span.end as usize, value))
    };
    tokens.iter().enumerate().filter_map(number).collect()
}

/// The words that stand for values, but for those that the text itself gives a meaning to.
pub fn free_names(text: &str, span: Span) -> Vec<(&str, Span)> {
    let tokens = lex(text, span, &mut Vec::new());
    let (mut used, mut bound) = (Vec::new(), rustc_hash::FxHashSet::default());
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
        match (tokens[..at].last().map_or("", |it| it.text), tokens[at + 1].text) {
            ("let" | "var" | "for", _) | (_, "=>") => _ = bound.insert(token.text),
            (".", _) | (_, ":") => {}
            _ => used.push((token.text, token.span)),
        }
    }
    used.retain(|(name, _)| !bound.contains(name));
    used
}

/// Each word, and what stands in each pair of quotes. The words in a log's braces count too.
pub fn words_and_texts(text: &str, span: Span) -> Vec<(&str, Span)> {
    let mut found = Vec::new();
    for token in lex(text, span, &mut Vec::new()) {
        match token.kind {
            Kind::Word => found.push((token.text, token.span)),
            Kind::Text => {
                found.push((&token.text[1..token.text.len() - 1], token.span.part(1, token.text.len() - 1)));
                let mut at = 0;
                while let Some(open) = token.text[at..].find('{').map(|open| at + open) {
                    let Some(close) = closing_brace(&token.text[open..]).map(|close| open + close) else { break };
                    let inner = lex(&token.text[open..close], token.span.part(open, close), &mut Vec::new());
                    found.extend(inner.iter().filter(|it| it.kind == Kind::Word).map(|it| (it.text, it.span)));
                    at = close;
                }
            }
            _ => {}
        }
    }
    found
}

/// What would close the brackets that a line leaves open.
pub fn open_brackets(line: &str) -> String {
    let mut closers = Vec::new();
    for token in lex(line, Span::default(), &mut Vec::new()) {
        match token.text {
            "(" => closers.push(')'),
            "[" => closers.push(']'),
            "{" => closers.push('}'),
            ")" | "]" | "}" => _ = closers.pop(),
            _ => {}
        }
    }
    closers.into_iter().rev().collect()
}
