//! What `bindings/js` needs besides the C interface, since JavaScript can neither allocate here nor point to a function.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use crate::function::TiltyardRoll;
use crate::give_handle;
use crate::pack::items;
use crate::status::TiltyardStatus;
use crate::value::TiltyardValue;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn roll(low: i64, high: i64) -> i64;
    /// Is told why the module is about to trap.
    safe fn panicked(text: *const u8, length: usize);
}

/// Called once. It gives the `roll` that asks the host.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_web_start() -> TiltyardRoll {
    extern "C" fn ask_host(_: *mut c_void, low: i64, high: i64) -> i64 {
        roll(low, high)
    }
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        panicked(text.as_ptr(), text.len());
    }));
    Some(ask_host)
}

/// Zeroed words, so that they suit anything that the interface points to, and end any text with a NUL.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_web_allocate(words: usize) -> *mut u32 {
    Box::into_raw(vec![0_u32; words].into_boxed_slice()).cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_web_free(first: *mut u32, words: usize) {
    // SAFETY: the package gives back just what `tiltyard_web_allocate` gave, once.
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(first, words)) });
}

/// Gives a list of the files that some rules take their sheets from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_web_sheets(
    rules: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || {
        // SAFETY: the package gives `length` bytes.
        let names = tiltyard::tools::files::sheets_named(unsafe { items(rules, length, "rules") }?);
        Ok(serde_json::Value::from(names).into())
    })
}
