//! A long sweep prints its rows as they come, and Ctrl-C keeps what is known.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::commands::folder_with;

/// It would take hours.
fn sweep(folder: &tempfile::TempDir) -> (Child, BufReader<ChildStdout>, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_tiltyard"))
        .args("sweep a.tilt --vary level=1..9000000 --simulate 1000000 --csv --plot curve.svg".split(' '))
        .current_dir(folder.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut out, mut rows) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    (0..3).for_each(|_| assert!(out.read_line(&mut rows).unwrap() > 0));
    (child, out, rows)
}

const RULES: &str = "battle game(level: int) { return if 1d20 + level > 15 { win } else { loss } }";

#[test]
fn ctrl_c_ends_a_sweep_with_whole_rows_and_no_chart() {
    let folder = folder_with(RULES);
    let (child, mut out, mut rows) = sweep(&folder);
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    out.read_to_string(&mut rows).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.signal(), Some(signal_hook::consts::SIGINT));
    assert!(String::from_utf8(ended.stderr).unwrap().contains("only what was known"));
    assert!(rows.starts_with("level,win,") && rows.ends_with("game(level)\n"), "{rows}");
    assert!(rows.lines().skip(1).zip(1..).all(|(row, level)| row.starts_with(&format!("{level},"))));
    assert!(!folder.path().join("curve.svg").exists());
}

#[test]
fn a_sweep_ends_quietly_when_its_reader_has_had_enough() {
    let folder = folder_with(RULES);
    let (child, out, _) = sweep(&folder);
    drop(out);
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
}
