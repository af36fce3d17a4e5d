//! However deep the rules nest, a host's thread needs only a small stack. A failure here aborts all the tests.

use tiltyard::{Effort, Pack, PlayOptions, Replay, Value};

use crate::with_effort;

fn on_small_stacks(work: impl Fn() + Sync) {
    for size in [128 << 10, 256 << 10, 1100 << 10] {
        std::thread::scope(|scope| std::thread::Builder::new().stack_size(size).spawn_scoped(scope, &work).map(drop))
            .unwrap();
    }
}

/// A line for each number from `count` down to 1, with `@` as that number and `^` as the one below.
fn chain(count: usize, line: &str) -> String {
    (1..=count).rev().map(|n| line.replace('@', &n.to_string()).replace('^', &(n - 1).to_string()) + "\n").collect()
}

/// Each makes a function `top`, which nests the deeper the larger the number is.
const SHAPES: [fn(usize) -> String; 10] = [
    |n| {
        format!(
            "fn top() -> int {{ return f{n}() }}\n{}fn f0() -> int {{ return 1d2 }}",
            chain(n, "fn f@() -> int { return f^() }")
        )
    },
    |n| {
        format!(
            "fn f0() -> int {{ 1d2 }}\n{}fn top() -> int {{ f{n}() }}",
            chain(n, "fn f@() -> int { [1].map(x => f^()).sum() }")
        )
    },
    |n| format!("fn top() -> int {{ return c{n} * 1d2 }}\n{}const c0 = 1", chain(n, "const c@ = c^")),
    |n| {
        format!(
            "fn top() -> int {{ return R{n}().x * 1d2 }}\n{}record R0 {{ x: int = 1 }}",
            chain(n, "record R@ { x: int = R^().x }")
        )
    },
    |n| format!("fn top() -> int {{ return {}1d2{} }}", "(".repeat(n), ")".repeat(n)),
    |n| format!("fn top() -> int {{ return {}1d2{} }}", "max(0, ".repeat(n), ")".repeat(n)),
    |n| format!("fn top() -> int {{ return (((1d2{0}){0}){0}){0} }}", " + 0".repeat(n)),
    |n| format!("fn top() -> int {{\n{}return 1d2\n{}return 0\n}}", "if 1d2 > 0 {\n".repeat(n), "}\n".repeat(n)),
    |n| {
        let loops = chain(n, "fn f@() { loop {\nf^()\nif chance(100%) { break }\n} }");
        format!("fn top() -> int {{\nf{n}()\nreturn 1d2\n}}\n{loops}fn f0() {{ track n += 1d2 }}")
    },
    |n| {
        let (open, close) = ("[".repeat(n), "]".repeat(n));
        format!(
            "fn top() -> int {{\nlet a = {open}1d2{close}\nlog x \"{{a}} {{a == a}}\"\nreturn a{}\n}}",
            "[0]".repeat(n)
        )
    },
];

fn load(shape: fn(usize) -> String, size: usize) -> Result<Pack, tiltyard::Error> {
    let battle = "\nparam p = 1\nbattle b() { return if top() == p { win } else { loss } }";
    Pack::from_files([("a.tilt", shape(size) + battle)])
}

#[test]
fn rules_at_the_limits_give_their_answers() {
    for shape in SHAPES {
        let runs = |size: &usize| load(shape, *size).and_then(|pack| pack.battle(None, &[""; 0])).is_ok();
        let largest = (1..700).collect::<Vec<_>>().partition_point(runs);
        assert!(largest > 30, "{}", load(shape, largest + 1).unwrap_err());
        on_small_stacks(|| {
            assert!(load(shape, 5000).unwrap_err().to_string().contains("the limit is"));
            let pack = load(shape, largest).unwrap().with_settings(&["p=2"]).unwrap();
            let (call, function) = (pack.battle(None, &[""; 0]).unwrap(), pack.function("b").unwrap());
            assert!(format!("{pack:?} {call:?} {function:?}").contains("Pack"));
            assert_eq!(call.odds(&with_effort(Effort::Exact)).unwrap().outcomes.win, 0.5);
            assert!((call.odds(&with_effort(Effort::Simulate(2000))).unwrap().outcomes.win - 0.5).abs() < 0.05);
            assert_eq!(pack.expression("top()").unwrap().distribution(&Default::default()).unwrap().mean, Some(1.5));
            let (replay, played) = Replay::record(&call, &PlayOptions::seeded(1)).unwrap();
            assert!(replay.verify().unwrap().is_ok());
            drop((pack, call));
            assert_eq!(function.play(&[], &PlayOptions::seeded(1)).unwrap().outcome, played.outcome);
        });
    }
}

#[test]
fn a_deep_function_is_called_with_a_deep_value() {
    let (functions, records) =
        (chain(140, "fn f@(r: R30) -> R30 { return f^(r) }"), chain(30, "record R@ { r: R^ = R^() }"));
    let rules = format!("{functions}fn f0(r: R30) -> R30 {{ return r }}\n{records}record R0 {{ x: int = 1 }}");
    let value = (0..30).fold(Value::record([("x", 7.into())]), |inner, _| Value::record([("r", inner)]));
    on_small_stacks(|| {
        let function = crate::pack(&rules).function("f140").unwrap();
        assert_eq!(function.call(std::slice::from_ref(&value)).unwrap(), value);
    });
}

#[test]
fn a_tree_that_is_far_deeper_than_its_brackets_is_refused() {
    for link in [" + 1", ".a", " not in a and b"] {
        let sum = (0..95).fold("a".to_owned(), |inner, _| format!("({inner}{})", link.repeat(45)));
        on_small_stacks(|| {
            let error = Pack::from_files([("a.tilt", format!("fn f() {{ {sum} = 1 }}"))]).unwrap_err();
            assert!(error.to_string().contains("nested too deeply"), "{error}");
            assert!(crate::pack("").expression(&sum).is_err());
        });
    }
}
