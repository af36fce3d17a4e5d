//! Tiltyard as a C library. `include/tiltyard.h` is generated from this crate, and `docs/embedding.md` is the guide.
#![expect(unsafe_code, reason = "C's pointers and its unmangled names")]

mod battle;
mod function;
mod options;
mod pack;
mod status;
#[cfg(test)]
mod tests;
mod value;
/// cbindgen:ignore
#[cfg(target_family = "wasm")]
mod web;

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use status::{Failure, TiltyardStatus, guarded};

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Lets long simulations and searches run as machine code, in the whole process. That is several times as fast, and changes
/// no result. It needs executable memory, so it is off until this asks for it.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_allow_machine_code(is_allowed: bool) {
    tiltyard::allow_machine_code(is_allowed);
}

fn needed<T>(pointer: Option<T>, name: &str) -> Result<T, Failure> {
    pointer.ok_or_else(|| Failure::input(format!("`{name}` is NULL")))
}

/// `pointer` is NULL, or points to text that ends in a NUL and outlives the call.
unsafe fn text<'t>(pointer: *const c_char, name: &str) -> Result<&'t str, Failure> {
    needed((!pointer.is_null()).then_some(()), name)?;
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| Failure::input(format!("`{name}` is not UTF-8")))
}

/// Gives the host what `make` makes, or else the type's zero.
fn give<T: Default>(out: Option<&mut MaybeUninit<T>>, make: impl FnOnce() -> Result<T, Failure>) -> TiltyardStatus {
    guarded(|| {
        let out = needed(out, "out")?.write(T::default());
        *out = make()?;
        Ok(())
    })
}

/// Gives the host a handle to what `make` makes, or else NULL.
fn give_handle<T>(out: Option<&mut MaybeUninit<*mut T>>, make: impl FnOnce() -> Result<T, Failure>) -> TiltyardStatus {
    give(out, || Ok(Box::into_raw(Box::new(make()?))))
}
