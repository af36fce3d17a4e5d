//! Error codes, their messages, and the guard that keeps a panic from reaching the host.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::json;
use tiltyard::ErrorKind;

use crate::give_handle;
use crate::value::TiltyardValue;

/// How a call went. Later releases may add more kinds of failure.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(i32)]
#[expect(clippy::enum_variant_names, reason = "C has no namespaces")]
pub enum TiltyardStatus {
    TiltyardOk = 0,
    /// The pack's files cannot be read, or have a mistake in them.
    TiltyardPackError = 1,
    /// What was asked for is wrong or past a limit: a name, a path, an argument, a setting or the dice.
    TiltyardInputError = 2,
    /// The rules met an error while they ran, such as a division by zero.
    TiltyardRulesError = 3,
    TiltyardCancelled = 4,
    /// A fault in Tiltyard itself. Every handle is still good.
    TiltyardInternalError = 5,
}

pub struct Failure(TiltyardStatus, String, Option<Box<tiltyard::Error>>);

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
    static CAUSE: RefCell<Option<Box<tiltyard::Error>>> = RefCell::default();
}

impl Failure {
    pub fn input(title: String) -> Failure {
        Failure(TiltyardStatus::TiltyardInputError, format!("error: {title}"), None)
    }
}

impl From<tiltyard::Error> for Failure {
    fn from(error: tiltyard::Error) -> Failure {
        let status = match error.kind() {
            ErrorKind::Pack => TiltyardStatus::TiltyardPackError,
            ErrorKind::Rules => TiltyardStatus::TiltyardRulesError,
            ErrorKind::Cancelled => TiltyardStatus::TiltyardCancelled,
            _ => TiltyardStatus::TiltyardInputError,
        };
        Failure(status, error.to_string(), Some(Box::new(error)))
    }
}

pub fn guarded(work: impl FnOnce() -> Result<(), Failure>) -> TiltyardStatus {
    // No handle is changed until the work that could panic is over.
    let Failure(status, message, cause) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return TiltyardStatus::TiltyardOk,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let why = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let message = format!("error: Tiltyard has a fault; please report it: {}", why.unwrap_or("no reason"));
            Failure(TiltyardStatus::TiltyardInternalError, message, None)
        }
    };
    // A thread that is ending has nowhere to keep it.
    _ = MESSAGE.try_with(|kept| kept.replace(CString::new(message.replace('\0', "\\0")).unwrap_or_default()));
    _ = CAUSE.try_with(|kept| kept.replace(cause));
    status
}

/// Why this thread's last failed call failed, with the marked source. It lasts until another fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_message() -> *const c_char {
    MESSAGE.try_with(|kept| kept.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Gives the same failure as a record: its `title`, the `file`, `line` and `column` that it marks, which may be null, and
/// the `events` that came before an error in the rules.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_failure(out: Option<&mut MaybeUninit<*mut TiltyardValue>>) -> TiltyardStatus {
    give_handle(out, || {
        let message = MESSAGE.with_borrow(|kept| kept.to_string_lossy().into_owned());
        let (place, events) = CAUSE.with_borrow(|it| it.as_ref().map(|it| (it.place(), json!(it.events())))).unzip();
        let place = place.flatten();
        Ok(TiltyardValue::from(json!({
            "title": message.lines().next().unwrap_or_default().trim_start_matches("error: "),
            "file": place.as_ref().map(|it| &it.file),
            "line": place.as_ref().map(|it| it.line),
            "column": place.as_ref().map(|it| it.column),
            "events": events.unwrap_or(json!([])),
        })))
    })
}
