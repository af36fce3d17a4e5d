//! Runs the `tiltyard` program as a user would.

mod choices;
mod commands;
mod docs;
mod editors;
mod files;
mod games;
#[cfg(unix)]
mod interrupts;
mod lab;

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

struct Ran {
    status: i32,
    out: String,
    messages: String,
}

/// Runs a command line in a folder. It starts with `tiltyard`, or with `printf 'INPUT' | tiltyard`.
fn run(folder: &Path, line: &str) -> Ran {
    let words = shlex::split(line).unwrap();
    let (input, words) = if words[0] == "printf" { (&*words[1], &words[3..]) } else { ("", &words[..]) };
    assert_eq!(words[0], "tiltyard");
    let mut typed = tempfile::tempfile().unwrap();
    typed.write_all(input.replace("\\n", "\n").as_bytes()).and_then(|()| typed.rewind()).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_tiltyard"))
        .args(&words[1..])
        .current_dir(folder)
        .env_remove("CLICOLOR_FORCE")
        .stdin(typed)
        .output()
        .unwrap();
    let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, messages }
}

/// Puts the examples that the help and the docs use into a folder, as a checkout has them.
fn copy_examples(folder: &Path) {
    for example in ["examples/pig", "examples/party"] {
        std::fs::create_dir_all(folder.join(example)).unwrap();
        for file in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(example)).unwrap() {
            let file = file.unwrap();
            std::fs::copy(file.path(), folder.join(example).join(file.file_name())).unwrap();
        }
    }
}
