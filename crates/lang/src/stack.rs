//! Room on the stack for work that recurses as deep as the rules nest.
//!
//! A host's thread may have very little. Each function here runs its work where it is if enough is left, which takes a
//! few instructions to find out, and otherwise on a new stack of [`limits::STACK`] bytes. The sizes allow for the frames
//! of a build that is not optimised.

use crate::limits;

const KB: usize = 1 << 10;

/// For reading and checking, whose depth is not known beforehand. They ask again at each level, so this need only hold
/// one level, and a plain walk over what has been made so far.
pub fn to_check<T>(work: impl FnOnce() -> T) -> T {
    with(1024 * KB, work)
}

/// For all that the engine does with a tree of this depth.
pub fn to_run<T>(depth: usize, work: impl FnOnce() -> T) -> T {
    with(384 * KB + depth * 12 * KB, work)
}

/// For one level of a walk that asks again at each, and has so many levels below it. It asks for little, so that
/// ordinary rules stay on even a small stack. It asks for more near the top, so that a loop further down does not get a
/// new stack for each turn.
#[inline(always)]
pub fn to_descend<T>(depth: usize, work: impl FnOnce() -> T) -> T {
    /// Most nodes are this near the bottom, and the room that was made above them is enough.
    const SHALLOW: usize = 6;
    if depth <= SHALLOW { work() } else { with(64 * KB + depth * KB, work) }
}

#[cfg(not(target_family = "wasm"))]
#[inline(always)]
fn with<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(bytes, limits::STACK, work)
}

/// A WebAssembly module's stack is sized when it is linked.
#[cfg(target_family = "wasm")]
fn with<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    debug_assert!(bytes <= limits::STACK);
    work()
}
