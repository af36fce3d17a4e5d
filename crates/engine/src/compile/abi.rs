//! How compiled code is called, and what it calls back.

use tiltyard_lang::math::Word;

use crate::keyed::Keyed;

/// Takes the frame, and gives [`FINISHED`], [`UNFINISHED`] or the site that failed.
pub type Entry = unsafe extern "C" fn(*mut Word) -> i64;

pub const FINISHED: i64 = -1;
pub const UNFINISHED: i64 = -2;

/// Records a number for a key, and says whether that went well.
///
/// # Safety
/// `keyed` must be the only way to reach a live [`Keyed`].
pub unsafe extern "C" fn record(keyed: *mut Keyed, track: Word, key: Word, adds: Word, value: Word) -> Word {
    // SAFETY: the compiled code passes the address that its runner has just put in the frame, and does not use meanwhile.
    let keyed = unsafe { &mut *keyed };
    keyed.record(track as u32, key, adds != 0, value).is_ok().into()
}
