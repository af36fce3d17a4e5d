//! What a C program cannot bring about or see. `tests/guards.c` has the rest.

use std::ffi::CStr;

use crate::status::{TiltyardStatus, guarded, tiltyard_message};

#[test]
fn a_panic_becomes_a_status_and_a_message() {
    assert_eq!(guarded(|| panic!("lost count of {}", 3)), TiltyardStatus::TiltyardInternalError);
    // SAFETY: the message lasts until another call fails.
    let message = unsafe { CStr::from_ptr(tiltyard_message()) }.to_str().unwrap();
    assert!(message.ends_with("lost count of 3"), "{message}");
}

#[test]
fn the_header_is_up_to_date() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let builder = cbindgen::Builder::new().with_config(cbindgen::Config::from_root_or_default(folder));
    let (mut header, path) = (Vec::new(), folder.join("include/tiltyard.h"));
    builder.with_src(folder.join("src/lib.rs")).generate().unwrap().write(&mut header);
    if std::env::var_os("TILTYARD_UPDATE").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    assert!(std::fs::read(path).unwrap() == header, "TILTYARD_UPDATE=1 rewrites the header");
}
