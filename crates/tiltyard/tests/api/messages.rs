//! What a designer reads when something is wrong. A new case is one file dropped into `messages/`.
//!
//! In a case, a line `--- NAME` starts a sheet, and a line `#> ARGUMENTS` asks for the odds of the first battle, with
//! `|` between arguments. One that has `=` in it is a setting. Review changes with `cargo insta review`.

use tiltyard::{Error, OddsOptions, Pack};

fn messages(case: &str) -> Result<Vec<String>, Error> {
    let sheets = case.split("\n--- ").skip(1).map(|sheet| sheet.split_once('\n').unwrap());
    let pack = Pack::from_files(sheets.chain([("rules.tilt", case.split("\n--- ").next().unwrap())]))?;
    let questions = case.lines().filter_map(|line| line.strip_prefix("#>")).map(|line| {
        let (settings, arguments): (Vec<&str>, Vec<&str>) =
            line.split('|').map(str::trim).filter(|word| !word.is_empty()).partition(|word| word.contains('='));
        let answer =
            pack.with_settings(&settings).and_then(|pack| pack.battle(None, &arguments)?.odds(&OddsOptions::default()));
        answer.expect_err(line).to_string()
    });
    Ok(pack.warnings(false).into_iter().chain(questions).collect())
}

#[test]
fn each_case_gives_its_messages() {
    insta::glob!("messages/*.tilt", |path| {
        let case = std::fs::read_to_string(path).unwrap();
        let messages = messages(&case).map_or_else(|error| error.to_string(), |messages| messages.join("\n\n"));
        insta::with_settings!({snapshot_path => "messages", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!("case", format!("{case}\n========\n\n{messages}"));
        });
    });
}

#[test]
fn no_damage_to_a_pack_makes_it_panic() {
    let files = tiltyard_packs::PACKS[0].files;
    let pieces = [
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        "\"",
        "\n",
        ",",
        ".",
        "..",
        "é",
        "\\",
        "0",
        "-",
        " var ",
        " in ",
        " if ",
        "=",
        "#",
        "%",
        "\r",
        " fighters ",
        " a ",
        " [] ",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut loaded = 0;
    for _ in 0..3000 {
        let mut files: Vec<(&str, String)> = files.iter().map(|(name, text)| (*name, text.to_string())).collect();
        let text = &mut files[usize::from(rng.u8(..4) == 0)].1;
        for _ in 0..rng.usize(1..4) {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + rng.usize(..8));
            text.replace_range(start..end, if rng.bool() { "" } else { pieces[rng.usize(..pieces.len())] });
        }
        match Pack::from_files(files) {
            Ok(_) => loaded += 1,
            Err(error) => {
                assert!(error.to_string().starts_with("error: ") && error.to_string().contains("┌─"), "{error}")
            }
        }
    }
    assert!((100..2900).contains(&loaded));
}

#[test]
fn a_habit_from_another_language_gets_its_hint() {
    for (rules, hint) in [
        ("param a = 20 // b", "this `//` divides"),
        ("fn f(a: int) -> int {\nreturn a + 1  // b\n}", "this `//` divides"),
        ("param a = [b,\nb\n// b\n]", "this `//` divides"),
        ("param d = 100 // 3\nparam a = (20 // b)\nparam c = b // b\nfn f() -> int {\nreturn 9 // b\n}", ""),
        ("param a = 3 // per round", "a comment starts with `#`"),
        ("param a = 3 // percent", "a comment starts with `#`"),
        ("param a = 3 // don't", "a comment starts with `#`"),
        ("param a = true // b", "a comment starts with `#`"),
        ("param a = 7% 3", "`mod(a, b)`"),
        ("param a = 7%(3)", "`mod(a, b)`"),
        ("param a = \"a”", "a straight quote"),
        ("param a = true & false", "write `and`"),
        ("param a = [1;2;3]", "commas between them"),
        ("param a = 0,5", "with a point"),
        ("record R { a: float = 0,5 }", "with a point"),
    ] {
        let pack = Pack::from_files([("a.tilt", format!("param b = 2\n{rules}"))]);
        let said = pack.map_or_else(|error| error.to_string(), |pack| pack.warnings(false).unwrap_or_default());
        assert!(said.contains(hint) && said.is_empty() == hint.is_empty(), "{rules}: {said}");
    }
}
