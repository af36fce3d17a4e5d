//! Runs the examples in the README and the docs, each page in a folder of its own.
//!
//! A block whose fence names a file is written to that file, and a `tilt` block with no name must be well formed. In a
//! `console` block, each `$` line is run and must print the lines below it, or start with them if they end in `...`.

use std::fs;
use std::path::Path;

use crate::run;

/// A block's lines as they should be.
fn checked_block(folder: &Path, fence: &str, block: &str) -> String {
    match fence.split_once(' ') {
        Some((_, name)) => {
            fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            fs::write(folder.join(name), block).unwrap();
        }
        None if fence == "tilt" => {
            fs::write(folder.join("example.tilt"), block).unwrap();
            assert_eq!(run(folder, "tiltyard check example.tilt").messages, "", "{block}");
        }
        None if fence == "console" => {
            let commands = format!("\n{block}").split("\n$ ").skip(1).map(String::from).collect::<Vec<_>>();
            return commands.iter().map(|command| transcript(folder, command)).collect();
        }
        None => {}
    }
    block.into()
}

fn transcript(folder: &Path, command: &str) -> String {
    let (line, shown) = command.split_once('\n').unwrap_or((command, ""));
    let ran = run(folder, line);
    let printed = ran.messages + &ran.out;
    let is_excerpt = shown.trim_end().strip_suffix("...").is_some_and(|start| printed.starts_with(start));
    format!("$ {line}\n{}\n", if is_excerpt { shown } else { &printed }.trim_end())
}

#[test]
fn every_example_prints_what_the_docs_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    for page in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), tempfile::tempdir().unwrap());
        crate::copy_examples(folder.path());
        let parts =
            text.split("```").enumerate().map(|(count, part)| match part.split_once('\n').filter(|_| count % 2 == 1) {
                Some((fence, block)) => format!("{fence}\n{}", checked_block(folder.path(), fence, block)),
                None => part.into(),
            });
        let expected = parts.collect::<Vec<_>>().join("```");
        if std::env::var_os("TILTYARD_UPDATE").is_some() {
            fs::write(&page, expected).unwrap();
            continue;
        }
        let wrong = text.lines().zip(expected.lines()).find(|(shown, printed)| shown != printed);
        assert!(text == expected, "{} is out of date at {wrong:?}; TILTYARD_UPDATE=1 rewrites it", page.display());
    }
}
