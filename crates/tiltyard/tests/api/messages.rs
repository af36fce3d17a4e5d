//! What a designer reads when something is wrong. A new case is one file dropped into `messages/`.
//!
//! In a case, a line `--- NAME` starts a sheet, and a line `#> ARGUMENTS` asks for the odds of the first battle, with
//! `|` between arguments. One that has `=` in it is a setting. Review changes with `cargo insta review`.

use tiltyard::{Error, OddsOptions, Pack};

use crate::pack;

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
fn input_past_a_limit_is_refused_and_the_limit_is_named() {
    let battle = |body: String| format!("battle b() {{\n{body}\nreturn win\n}}");
    let chain = |count: usize, line: fn(usize) -> String| (1..count).rev().map(line).collect::<String>();
    for source in [
        battle(format!("let x = {}1{}", "(".repeat(100_000), ")".repeat(100_000))),
        battle(format!("let x = 1{}", " + 1".repeat(100_000))),
        battle(format!("let x = {}1", "-".repeat(100_000))),
        battle("if true { ".repeat(50_000)),
        battle("let x = [0; 4_000_000_000]".into()),
        battle("let x = [[0; 10_000]; 10_000]".into()),
        battle("let x = 20_000d6".into()),
        battle(format!("let a0 = 1\n{}", (1..100).map(|n| format!("let a{n} = [a{}]\n", n - 1)).collect::<String>())),
        battle("f39()".into())
            + "\nfn f0() { track n += 1d6 }\n"
            + &chain(40, |n| format!("fn f{n}() {{\nf{0}()\nf{0}()\n}}\n", n - 1)),
        battle("f4999()".into()) + "\nfn f0() {}\n" + &chain(5000, |n| format!("fn f{n}() {{ f{}() }}\n", n - 1)),
        battle(String::new()) + "\nconst c0 = 1\n" + &chain(5000, |n| format!("const c{n} = c{}\n", n - 1)),
        battle(String::new()) + "\nconst c = f()\nfn f() -> int { loop {} }",
    ] {
        let answer = Pack::from_files([("a.tilt", source.as_str())])
            .and_then(|pack| pack.battle(None, &[] as &[&str])?.odds(&OddsOptions::default()));
        let message = answer.expect_err(&source[..40]).to_string();
        assert!(message.contains("the limit is") && message.len() < 20_000, "{message:.2000}");
    }
}

#[test]
fn rules_just_inside_the_depth_limits_run() {
    let functions: String = (1..115).map(|n| format!("fn f{n}() -> int {{ return f{}() + 1 }}\n", n - 1)).collect();
    let source = format!(
        "fn f0() -> int {{ return 1d2 }}\n{functions}fn g() -> int {{ return {}1{} }}",
        "(1 + ".repeat(90),
        ")".repeat(90)
    );
    let distribution = pack(&source).expression("f114() + g()").unwrap().distribution(&OddsOptions::default()).unwrap();
    assert_eq!(distribution.mean, Some(206.5));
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
