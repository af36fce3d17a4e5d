//! The limits that keep any input from hanging the program or using up its memory. `docs/language.md` lists them.

/// Bytes in one file.
pub const FILE: usize = 32 << 20;
/// Bytes in all of a pack's files, and in all of its sheets as text, counting one for each table that reads it.
pub const PACK: usize = 64 << 20;
/// Bytes in all of a pack's `.tilt` files.
pub const RULES: usize = 4 << 20;
/// Bytes that a pack's workbooks unpack to.
pub const UNPACKED: u64 = 200 << 20;
/// Rows in all of a pack's sheets.
pub const ROWS: usize = 500_000;
/// Columns in a sheet, which is as many as Excel has.
pub const COLUMNS: usize = 16_384;
/// Cells in all of a pack's sheets.
pub const CELLS: usize = 4_000_000;
/// Bytes in one cell, which is room for the most that Excel allows.
pub const CELL: usize = 128 << 10;
/// Declarations in a pack.
pub const DECLARATIONS: usize = 10_000;
/// Fields in a record, arguments of a function, and values in a `log`.
pub const FIELDS: usize = 1_000;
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
/// Numbers in all of a pack's constants, tables and charts.
pub const CONSTANT_SIZE: usize = 20_000_000;
/// Turns of list methods inside one another. Past this the inner ones take steps, or three could run for hours.
pub const FREE_TURNS: usize = 1_000_000;
/// Dice in one roll. Dice are not steps, so the step limit would not end a roll of a trillion.
pub const DICE: i64 = 10_000;
/// Options of one choice.
pub const OPTIONS: i64 = LIST_CAPACITY as i64;
/// Steps to work out all the constants, defaults and tables of a pack.
pub const CONSTANT_STEPS: u64 = 10_000_000;
/// Operations to check a pack, or to run a claim. Steps alone would not bound that, since a list's methods take none.
pub const WORK: u64 = 200_000_000;
/// What keeping one number counts as, so that [`WORK`] bounds the memory too.
pub const WORK_TO_KEEP: usize = 8;
/// Versions of functions, since one that takes a list of any length is checked once for each length.
pub const FUNCTION_VERSIONS: usize = 10_000;
/// Mistakes after which a pack is checked no further.
pub const MISTAKES: usize = 100;
/// Events kept of one battle. One that never ends would otherwise fill the memory.
pub const EVENTS: usize = 100_000;
/// Their size in all, as [`crate::tree::Log::size`] counts it.
pub const LOG: usize = 50_000_000;
/// Bytes of stack for a thread that checks or evaluates rules, which recurses as deep as they nest.
pub const STACK: usize = 16 << 20;
/// Messages shown at once.
pub const MESSAGES: usize = 20;
