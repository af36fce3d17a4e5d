//! The module's one export, and what it asks of `web/worker.js`.
#![expect(unsafe_code, reason = "WebAssembly's imports and its unmangled export")]

use std::cell::RefCell;
use std::time::Duration;

use serde_json::json;
use tiltyard_pages::job::Client;

use crate::Worker;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Fills these bytes with the request.
    fn receive(bytes: *mut u8, length: usize);
    safe fn send(json: *const u8, length: usize);
    /// Since the request came.
    safe fn milliseconds() -> f64;
}

struct Page;

impl Client for Page {
    fn send(&self, message: serde_json::Value) {
        let text = message.to_string();
        send(text.as_ptr(), text.len());
    }

    fn elapsed(&self) -> Duration {
        Duration::from_millis(milliseconds() as u64)
    }
}

thread_local! {
    static WORKER: RefCell<Worker> = {
        std::panic::set_hook(Box::new(|panic| Page.send(json!({"fault": panic.to_string()}))));
        RefCell::default()
    };
}

/// Answers a request of so many bytes.
#[unsafe(no_mangle)]
pub extern "C" fn answer(length: usize) {
    let mut request = vec![0; length];
    // SAFETY: the worker writes just so many bytes.
    unsafe { receive(request.as_mut_ptr(), length) };
    WORKER.with_borrow_mut(|worker| worker.answer(&request, Page));
}
