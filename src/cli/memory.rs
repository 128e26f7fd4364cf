//! How soon the allocator gives back what is freed.

use std::ffi::c_long;

use mimalloc::sys::mi_option_arena_purge_immediate_size as SMALLEST_GIVEN_BACK;

/// In KiB. The allocator's own pages are smaller, and to give those back too would cost indexing a tenth of its time.
const LARGE_BUFFER: c_long = 600;

/// While this lives, a large buffer goes back at once. Otherwise a growing segment keeps every smaller one that it has had.
pub(super) struct Thrift(c_long);

impl Thrift {
    pub(super) fn begin() -> Thrift {
        let usual = mimalloc::option_get(SMALLEST_GIVEN_BACK);
        mimalloc::option_set(SMALLEST_GIVEN_BACK, LARGE_BUFFER);
        Thrift(usual)
    }
}

impl Drop for Thrift {
    fn drop(&mut self) {
        mimalloc::option_set(SMALLEST_GIVEN_BACK, self.0);
    }
}
