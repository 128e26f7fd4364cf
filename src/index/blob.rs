//! Derived values as compact, compressed bytes.

use std::cell::RefCell;
use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;
use zstd::bulk::{Compressor, Decompressor};

thread_local! {
    // Setting these up costs more than packing one match.
    static PACKER: RefCell<Compressor<'static>> = RefCell::new({
        let mut packer = Compressor::default();
        _ = packer.set_compression_level(1).and_then(|()| packer.include_checksum(true));
        packer
    });
    static UNPACKER: RefCell<Decompressor<'static>> = RefCell::default();
}

pub(crate) fn compress(bytes: &[u8]) -> io::Result<Vec<u8>> {
    PACKER.with_borrow_mut(|packer| packer.compress(bytes))
}

pub(crate) fn decompress(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let size = zstd::zstd_safe::get_frame_content_size(bytes).ok().flatten().filter(|&size| size < 1 << 31);
    UNPACKER.with_borrow_mut(|unpacker| unpacker.decompress(bytes, size.ok_or(io::ErrorKind::InvalidData)? as usize))
}

pub(crate) fn pack(value: &impl Serialize) -> io::Result<Vec<u8>> {
    compress(&postcard::to_extend(value, Vec::with_capacity(16 << 10)).map_err(io::Error::other)?)
}

pub(crate) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard::from_bytes(&decompress(bytes)?).map_err(io::Error::other)
}
