//! The limits that keep any input from hanging the program or using up its memory. `docs/language.md` lists them.

/// Brackets, blocks and operators inside one another, in one declaration.
pub const NESTING: usize = 200;
/// The same, counted on through every function and constant that a declaration uses.
pub const DEPTH: usize = 600;
/// Lists and records inside one another.
pub const TYPE_DEPTH: usize = 32;
/// Items in a list. A table may have more rows.
pub const LIST_CAPACITY: usize = 10_000;
/// Numbers in one record or list. A table may hold more.
pub const VALUE_SIZE: usize = 100_000;
/// Dice in one roll. Dice are not steps, so the step limit would not end a roll of a trillion.
pub const DICE: i64 = 10_000;
/// Steps to work out all the constants, defaults and tables of a pack.
pub const CONSTANT_STEPS: u64 = 10_000_000;
/// Versions of functions, since one that takes a list of any length is checked once for each length.
pub const FUNCTION_VERSIONS: usize = 10_000;
/// Messages shown at once.
pub const MESSAGES: usize = 20;
