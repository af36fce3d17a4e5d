//! Splits a line of Tilt into the parts that a page colours.

use super::declarations::KEYWORDS;
use super::lexer::{Kind, lex};
use super::parser::RESERVED;
use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shade {
    Plain,
    Keyword,
    /// Of a type, a row or a function.
    Name,
    Number,
    Text,
    Comment,
}

/// These are keywords only at the start of a statement.
const STATEMENTS: [&str; 3] = ["expect", "log", "track"];

/// The parts add up to the whole line.
pub fn highlighted(line: &str) -> Vec<(Shade, &str)> {
    let whole = Span { end: line.len() as u32, ..Span::default() };
    let mut tokens = lex(line, whole, &mut Vec::new());
    tokens.retain(|token| !token.text.is_empty());
    let (mut parts, mut end) = (Vec::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        let [before, after] = [at.checked_sub(1), Some(at + 1)].map(|at| at.and_then(|at| tokens.get(at)));
        let opens = before.is_none_or(|it| it.text == "{")
            && after.is_some_and(|it| matches!(it.kind, Kind::Word | Kind::Text));
        let shade = match token.kind {
            Kind::Number(_) | Kind::Dice(..) => Shade::Number,
            Kind::Text => Shade::Text,
            Kind::Word if RESERVED.contains(&token.text) => Shade::Keyword,
            Kind::Word if opens && KEYWORDS.iter().chain(&STATEMENTS).any(|word| *word == token.text) => Shade::Keyword,
            Kind::Word if token.text.starts_with(char::is_uppercase) || after.is_some_and(|it| it.text == "(") => {
                Shade::Name
            }
            _ => continue,
        };
        parts.extend([(Shade::Plain, &line[end..token.span.start as usize]), (shade, token.text)]);
        end = token.span.end as usize;
    }
    let last = tokens.last().map_or(0, |token| token.span.end as usize);
    let comment = line[last..].find('#').map_or(line.len(), |at| last + at);
    parts.extend([(Shade::Plain, &line[end..comment]), (Shade::Comment, &line[comment..])]);
    parts.retain(|(_, part)| !part.is_empty());
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_a_keyword_only_in_its_place() {
        let shaded =
            |line| highlighted(line).into_iter().filter(|(shade, _)| *shade != Shade::Plain).collect::<Vec<_>>();
        assert_eq!(
            shaded("  if track > 2d6 { log hit \"#1\" } # why"),
            [
                (Shade::Keyword, "if"),
                (Shade::Number, "2d6"),
                (Shade::Keyword, "log"),
                (Shade::Text, "\"#1\""),
                (Shade::Comment, "# why")
            ]
        );
    }

    #[test]
    fn nothing_of_any_line_is_lost() {
        let pieces = ["fn", " ", "\"", "#", "é", "(", "{", "2d", "5%", "&&", "“", "\\", "Imp", "\r", "\u{feff}", "//"];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let line: String = (0..rng.usize(..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            assert_eq!(highlighted(&line).into_iter().map(|(_, part)| part).collect::<String>(), line);
        }
    }
}
