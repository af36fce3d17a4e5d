//! No input hangs the program or fills the memory.

use tiltyard::{OddsOptions, Outcome, Pack, PlayOptions};

use crate::pack;

/// The line for each `@` from 1, with `^` as the number before.
fn each(count: usize, line: &str) -> String {
    (1..=count).map(|n| line.replace('@', &n.to_string()).replace('^', &(n - 1).to_string())).collect()
}

fn refusal(rules: &str, sheet: &str) -> String {
    Pack::from_files([("a.tilt", rules), ("a.csv", sheet)]).expect_err(&rules[..20]).to_string()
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
fn work_that_takes_no_steps_is_limited_too() {
    let doubling = each(40, "record R@ { x: int = R^().x + R^().x }\n");
    for (rules, words) in [
        (format!("record R0 {{ x: int = 1 }}\n{doubling}const c = R40()"), "takes too long to check"),
        ("const a = [1; 10000]\nconst c = a.map(x => a.sorted()[0])".into(), "takes too long to check"),
        (format!("const a = [[1; 10000]; 10]\n{}", each(200, "const c@ = a\n")), "20,000,000 numbers in all"),
        (format!("record R {{\n{}}}", each(1001, "f@: int\n")), "too many fields"),
        (format!("fn f({}) {{}}", each(1001, "a@: int, ")), "too many arguments"),
        (format!("fn f() {{ log a \"{}\" }}", each(1001, "{@}")), "too many values"),
        (each(10_001, "const c@ = 1\n"), "too many declarations"),
    ] {
        let message = refusal(&rules, "");
        assert!(message.contains(words) && message.matches("error: ").count() == 1, "{message}");
    }
}

#[test]
fn list_methods_take_steps_once_they_nest_far_enough() {
    let outcome = |length: usize| {
        let count = "a.count(x => a.all(y => a.all(z => x + y + z < 9)))";
        let pack = pack(&format!("battle b() {{\nlet a = [1d2; {length}]\ntrack n = {count}\nreturn win\n}}"));
        let mut options = PlayOptions::seeded(1);
        options.max_steps = 1000;
        pack.battle(None, &[] as &[&str]).unwrap().play(&options).unwrap().outcome
    };
    assert_eq!([outcome(100), outcome(101)], [Some(Outcome::Win), Some(Outcome::Unfinished)]);
}

#[test]
fn checking_stops_after_a_hundred_mistakes() {
    let message = refusal(&each(5000, "const c@ = unknown@\n"), "");
    assert!(message.ends_with("... and at least 81 more. Mend these first."), "{message}");
    assert!(refusal(&format!("fn f() {{ {} }}", "log a \"{\" ".repeat(100_000)), "").len() < 20_000);
}

#[test]
fn a_sheet_s_cells_are_limited_in_length_and_in_what_they_stand_for() {
    let table = |field: &str| format!("record R {{ hp: int, {field} }}\ntable rows: R from \"a.csv\"");
    assert!(refusal(&table("notes: text"), &format!("hp,notes\n1,{}", "x".repeat(200_000))).contains("128 KB"));
    assert!(
        refusal(&table("xs: [int; 10000] = [hp; 10000]"), &format!("hp\n{}", each(3000, "@\n")))
            .contains("the limit is")
    );
}

#[test]
fn a_log_is_cut_short_by_its_size_in_every_way_of_playing() {
    let pack =
        pack(&format!("battle b() {{\nfor n in 1..80 {{ log a \"{}\" }}\nreturn win\n}}", "x".repeat(1_000_000)));
    let options = PlayOptions::seeded(1);
    for played in
        [pack.battle(None, &[] as &[&str]).unwrap().play(&options), pack.function("b").unwrap().play(&[], &options)]
    {
        assert_eq!(played.map(|played| (played.events.len(), played.events_left_out)).unwrap(), (50, 30));
    }
}

#[test]
fn the_empty_room_in_a_list_costs_no_work() {
    let rules = "record R { hp: int, items: [int; ..1000] = [] }\ntable rs: R from \"a.csv\"\nconst it = rs.count(r => r in rs)";
    let sheet = format!("hp\n{}", each(500, "@\n"));
    assert_eq!(crate::sheets::read(rules, "a.csv", sheet.as_bytes()).unwrap().0, 500);
}
