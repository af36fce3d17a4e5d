//! Any bytes as rules, and as an expression: a pack or a message, and never a panic. What parses is formatted once and for all.
#![no_main]

use tiltyard::Pack;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A second file that does not parse keeps the checker out of it.
    let error = Pack::from_files([("a.tilt", bytes), ("b.tilt", b")")]).unwrap_err();
    assert!(error.to_string().starts_with("error: "));
    match tiltyard_lang::formatted("a.tilt", bytes) {
        Ok(once) => assert_eq!(tiltyard_lang::formatted("a.tilt", &once).unwrap(), once),
        Err(report) => assert!(!report.render(false).contains("a fault in Tiltyard")),
    }
    let text = String::from_utf8_lossy(bytes);
    for line in text.lines().take(20) {
        assert_eq!(tiltyard_lang::highlighted(line).into_iter().map(|(_, part)| part).collect::<String>(), line);
    }
});
