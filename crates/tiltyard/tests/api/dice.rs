//! The dice stream is a promise. These values come from a separate implementation of `docs/dice.md`, and must never change.

use tiltyard::{Dice, PlayOptions, Value};
use tiltyard_engine::dice::Stream;

use crate::pack;

const VECTORS: [(u64, u64, [u64; 3]); 4] = [
    (0, 0, [0x09f20f3715c35652, 0xe1e86ca5f6ba8050, 0x928f38961a1b3822]),
    (7, 0, [0xa63d01b85b794919, 0x1797a106de38031c, 0x772743b917280bec]),
    (7, 1, [0xca7cb28310e41a72, 0x01141c647783f17f, 0xf074ea6d43fc3378]),
    (u64::MAX, u64::MAX, [0x886ccbcf5d8712aa, 0xa3ea8f22487d3678, 0x473074284602524c]),
];

fn drawn(expression: &str) -> Value {
    pack("")
        .expression(expression)
        .unwrap()
        .play(&PlayOptions::new(Dice::Seeded { seed: 7, number: 0 }))
        .unwrap()
        .value
        .unwrap()
}

#[test]
fn the_stream_gives_its_test_vectors_and_the_docs_list_them() {
    let docs = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/dice.md")).unwrap();
    for (seed, number, steps) in VECTORS {
        let mut stream = Stream::new(seed, number);
        assert_eq!(steps.map(|_| stream.step()), steps);
        assert!(
            docs.contains(&format!(
                "| {seed} | {number} | `{:016x}` `{:016x}` `{:016x}` |",
                steps[0], steps[1], steps[2]
            ))
        );
    }
}

#[test]
fn each_kind_of_draw_reads_its_step_as_documented() {
    let all = "[roll(0, 1000), 3d6, if chance(50%) { 1 } else { 0 }, pick([10, 20, 30]), pick([0, 1, 2, 3], [1, 3.9, 0.1, 5]), uniform(2, 5)]";
    assert_eq!(drawn(all), Value::List([650.0, 8.0, 0.0, 30.0, 2.0, 4.818325464123984].map(Value::Float).into()));
}

#[test]
fn a_draw_takes_a_step_even_if_it_is_certain_or_unused_but_no_dice_take_none() {
    let whole = "roll(-9223372036854775807 - 1, 9223372036854775807)";
    let step = |count: usize| Value::Int(i64::MIN.wrapping_add(VECTORS[1].2[count] as i64));
    assert_eq!(drawn(&format!("dice(0, 6) + {whole}")), step(0));
    assert_eq!(drawn(&format!("if chance(0) {{ 0 }} else {{ {whole} }}")), step(1));
    assert_eq!(drawn(&format!("[1d1, pick([4]), {whole}][2]")), step(2));
}
