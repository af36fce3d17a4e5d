//! The `tiltyard` program. The Python package has it too.

use std::process::ExitCode;

/// A small battle is solved in tens of microseconds, a quarter of which the system's allocator would take.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    tiltyard_cli::main(std::env::args_os().collect()).into()
}
