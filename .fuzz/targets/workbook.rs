//! Any bytes as a workbook. Unless they are an archive already, `--- NAME` starts each of its files, since no change to
//! an archive gets past its checksums.
#![no_main]

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

fn zipped(text: &str) -> Option<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in text.split("\n--- ").filter_map(|file| file.split_once('\n')) {
        zip.start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored)).ok()?;
        zip.write_all(text.as_bytes()).ok()?;
    }
    Some(zip.finish().ok()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let rules = b"record Unit { name: text, max_hp: int, crit: float = 0 }\ntable units: Unit from \"u.xlsx\"";
    let book = str::from_utf8(bytes).ok().and_then(zipped).unwrap_or(bytes.into());
    match tiltyard::Pack::from_files([("a.tilt", &rules[..]), ("u.xlsx", &book)]) {
        Ok(pack) => drop(pack.warnings(false)),
        Err(error) => assert!(error.to_string().contains("u.xlsx")),
    }
});
