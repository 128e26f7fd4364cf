//! How soon the allocator gives back what is freed.

use std::ffi::c_long;

use mimalloc::sys::{
    mi_option_arena_purge_immediate_size, mi_option_arena_purge_min_size, mi_option_purge_delay,
    mi_option_t,
};

const SETTINGS: [(mi_option_t, c_long); 3] = [
    // In KiB. The allocator's own pages are smaller, and to give those back at once would cost indexing a tenth of its time.
    (mi_option_arena_purge_immediate_size, 600),
    (mi_option_arena_purge_min_size, 64),
    // In milliseconds.
    (mi_option_purge_delay, 25),
];

/// While this lives, a large buffer goes back at once, and a small one soon. Otherwise a growing segment keeps every
/// buffer that it has had.
pub(super) struct Thrift([(mi_option_t, c_long); SETTINGS.len()]);

impl Thrift {
    pub(super) fn begin() -> Thrift {
        Thrift(SETTINGS.map(|(option, value)| {
            let usual = mimalloc::option_get(option);
            mimalloc::option_set(option, value);
            (option, usual)
        }))
    }
}

impl Drop for Thrift {
    fn drop(&mut self) {
        for (option, usual) in self.0 {
            mimalloc::option_set(option, usual);
        }
    }
}
