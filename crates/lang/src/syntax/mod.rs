//! Text to a syntax tree. Nothing here knows what a name means.

pub mod ast;
mod declarations;
mod expressions;
mod format;
mod highlight;
mod lexer;
mod parser;
mod scan;
mod spelt;
mod statements;

pub(crate) use declarations::KEYWORDS;
pub use format::formatted;
pub use highlight::{Shade, highlighted};
pub use lexer::{Number, are_same_rules, bare_rules, parse_number};
pub(crate) use parser::RESERVED;
pub use parser::{is_name, parse_expression, parse_file, parse_type};
pub use scan::{free_names, numbers_in, open_brackets, words_and_texts};
pub use spelt::number_literal;
pub(crate) use spelt::text_literal;
