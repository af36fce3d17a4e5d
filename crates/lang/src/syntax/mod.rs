//! Text to a syntax tree. Nothing here knows what a name means.

pub mod ast;
mod declarations;
mod expressions;
mod lexer;
mod parser;
mod statements;

pub use lexer::{Number, parse_number};
pub use parser::{parse_expression, parse_file};
