//! A routine that takes inputs matches the tree evaluator, and plays the same however often it is stopped and copied.

use std::sync::Arc;

use fastrand::Rng;
use tiltyard_engine::dice::Stream;
use tiltyard_engine::play::{Ending, Interpreter};
use tiltyard_engine::{Options, Purpose, specialise_with};
use tiltyard_lang::evaluate::{Evaluator, Halt, Reported};
use tiltyard_lang::{Query, Type, Value};

use crate::programs::{Flavour, program};
use crate::{ShownOnFailure, checked, seeds};

const STEPS: u64 = 300;

/// Two of its texts are in every program, and two in none.
fn value(ty: &Type, random: &mut Rng) -> Value {
    match ty {
        Type::Int => Value::Int(random.i64(-3..9)),
        Type::Float => Value::Float(f64::from(random.i8(-5..20)) / 10.0),
        Type::Bool => Value::Bool(random.bool()),
        Type::Text => Value::Text(random.choice(["Imp", "Orc", "Yeti", "Zoë"]).unwrap().into()),
        Type::Enum(of) => Value::Enum(of.clone(), random.usize(..of.values.len())),
        Type::Record(of) => {
            Value::Record(of.clone(), Arc::new(of.fields.iter().map(|it| value(&it.ty, random)).collect()))
        }
        Type::List(list) => {
            let length = if list.exact { list.capacity } else { random.usize(..=list.capacity) };
            Value::list((0..length).map(|_| value(&list.item, random)).collect())
        }
        _ => unreachable!("no argument has this type"),
    }
}

/// Says whether it finished, and how often it was stopped.
fn compare(query: &Query, interpreter: &Interpreter<tiltyard_engine::Routine>, random: &mut Rng) -> (bool, u32) {
    let function = &query.function;
    let inputs: Vec<Value> = function.locals[..function.arguments].iter().map(|it| value(&it.ty, random)).collect();
    let (mut ours, mut logged) = (Stream::new(random.u64(..), 0), Vec::new());
    let mut theirs = ours.clone();
    let mut listener = |report| logged.extend(if let Reported::Log(_, values) = report { Some(values) } else { None });
    // Calling the function takes a step.
    let mut tree = Evaluator::new(STEPS - 1, Some(&mut theirs));
    tree.listener = Some(&mut listener);
    tree.reads_log = true;
    let expected = tree.enter(&function.body, function.locals.len(), inputs.clone());

    let (mut run, mut stops) = (interpreter.start(&inputs, STEPS), 0);
    let ending = loop {
        match interpreter.go_on(&mut run, &mut ours, random.u64(..20)) {
            Some(ending) => break ending,
            None if stops < 200 => (run, stops) = (run.clone(), stops + 1),
            None => {}
        }
    };
    // The tree does not add up the tracks, so it plays on where one overflows.
    if matches!(&ending, Ending::Failed(it) if query.sources.text(it.0).starts_with("track")) {
        return (false, stops);
    }
    assert_eq!(interpreter.events(&run).map(crate::values_of).collect::<Vec<_>>(), logged, "{inputs:?}");
    match expected {
        Ok((result, locals)) => {
            assert_eq!((&ending, ours.step()), (&Ending::Finished, theirs.step()), "{inputs:?}");
            assert!(function.result == Type::Nothing || interpreter.result(&run) == result, "{inputs:?}");
            let changed = function.locals.iter().zip(locals).take(function.arguments).filter(|(it, _)| it.changeable);
            assert!(interpreter.changed(&run).eq(changed.map(|(it, left)| (it.name.as_str(), left))), "{inputs:?}");
        }
        Err(Halt::Fault(span, fault)) => assert_eq!(ending, Ending::Failed(Box::new((span, fault))), "{inputs:?}"),
        Err(_) => assert_eq!(ending, Ending::Unfinished, "{inputs:?}"),
    }
    (ending == Ending::Finished, stops)
}

#[test]
fn a_function_with_inputs_matches_the_tree_wherever_it_is_stopped() {
    let (mut finished, mut stops, mut with_changes) = (0, 0, 0);
    for seed in seeds(300) {
        let source = program(seed, Flavour::Wild);
        let (_shown, program, mut random) = (ShownOnFailure(seed, &source), checked(&source), Rng::with_seed(seed));
        for (name, _) in program.functions() {
            let lengths: Vec<usize> = program.open_lists(name).unwrap().iter().map(|_| random.usize(1..12)).collect();
            let query = program.function(name, &lengths, &[]).unwrap();
            let options = Options { takes_inputs: true, is_unoptimised: seed % 5 == 0, ..Options::default() };
            let interpreter = Interpreter::new(specialise_with(&query, Purpose::Log, options).unwrap());
            with_changes += usize::from(interpreter.routine().inputs.iter().any(|input| input.changeable));
            for (has_finished, stopped) in (0..6).map(|_| compare(&query, &interpreter, &mut random)) {
                (finished, stops) = (finished + u32::from(has_finished), stops + stopped);
            }
        }
    }
    assert!(finished > 3000 && stops > 3000 && with_changes > 50, "{finished} {stops} {with_changes}");
}

#[test]
fn long_lists_are_sorted_as_the_tree_sorts_them() {
    let program = checked(
        "record Pair { a: int, b: float }
        fn ints(xs: [int]) { log it \"{xs.sorted()} {xs.indices().sorted_by(i => -xs[i])}\" }
        fn floats(xs: [float; ..90]) { log it \"{xs.sorted()} {xs.indices().sorted_by(i => xs[i] * (i + 1) / (i + 1))}\" }
        fn pairs(xs: [Pair; ..70]) { log it \"{xs.sorted_by(x => x.a)} {xs.sorted_by(x => x.b * 0.1 * x.a)}\" }",
    );
    let mut random = Rng::with_seed(1);
    for (name, lengths) in [("ints", &[49][..]), ("ints", &[64]), ("ints", &[201]), ("floats", &[]), ("pairs", &[])] {
        let (query, options) =
            (program.function(name, lengths, &[]).unwrap(), Options { takes_inputs: true, ..Options::default() });
        let interpreter = Interpreter::new(specialise_with(&query, Purpose::Log, options).unwrap());
        assert!((0..100).all(|_| compare(&query, &interpreter, &mut random).0));
    }
}
