//! How soon the allocator gives back what is freed.

use std::ffi::c_long;

use mimalloc::sys::mi_option_purge_delay;

/// While this lives, it does so at once. Otherwise a growing segment keeps every smaller buffer that it has had.
pub(super) struct Thrift(c_long);

impl Thrift {
    pub(super) fn begin() -> Thrift {
        let usual = mimalloc::option_get(mi_option_purge_delay);
        mimalloc::option_set(mi_option_purge_delay, 0);
        Thrift(usual)
    }
}

impl Drop for Thrift {
    fn drop(&mut self) {
        mimalloc::option_set(mi_option_purge_delay, self.0);
    }
}
