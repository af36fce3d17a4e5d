//! Runs the `tiltyard` program as a user would.

mod commands;
mod docs;
mod games;
mod lab;

use std::path::Path;
use std::process::Command;

struct Ran {
    status: i32,
    out: String,
    messages: String,
}

/// Runs a command line, which starts with `tiltyard`, in a folder.
fn run(folder: &Path, line: &str) -> Ran {
    let words = shlex::split(line).unwrap();
    assert_eq!(words[0], "tiltyard");
    let output = Command::new(env!("CARGO_BIN_EXE_tiltyard"))
        .args(&words[1..])
        .current_dir(folder)
        .env_remove("CLICOLOR_FORCE")
        .output()
        .unwrap();
    let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, messages }
}
