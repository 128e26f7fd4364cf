//! Derived values as compact, compressed bytes.

use std::cell::RefCell;
use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;
use zstd::bulk::{Compressor, Decompressor};

use crate::model::{Event, Match, Outline};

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

/// A match as its outline, the length of each event, and then the events, so that one can be read without the rest.
pub(super) fn pack_match(game: &Match) -> io::Result<Vec<u8>> {
    let pack = || {
        let (mut events, mut lengths) = (Vec::with_capacity(16 << 10), Vec::with_capacity(game.events.len()));
        for event in &game.events {
            let start = events.len();
            events = postcard::to_extend(event, events)?;
            lengths.push(events.len() - start);
        }
        Ok([postcard::to_stdvec(&(game.outline(), lengths))?, events].concat())
    };
    compress(&pack().map_err(io::Error::other::<postcard::Error>)?)
}

/// A match whose events are still bytes.
pub(super) struct Opened {
    pub outline: Outline,
    bytes: Vec<u8>,
    starts: Vec<usize>,
}

impl Opened {
    pub fn new(packed: &[u8]) -> io::Result<Opened> {
        let bytes = decompress(packed)?;
        let ((outline, mut starts), events): ((Outline, Vec<usize>), _) =
            postcard::take_from_bytes(&bytes).map_err(io::Error::other)?;
        starts.iter_mut().fold(bytes.len() - events.len(), |start, length| start + std::mem::replace(length, start));
        Ok(Opened { outline, bytes, starts })
    }

    pub fn places(&self) -> std::ops::Range<usize> {
        0..self.starts.len()
    }

    pub fn event(&self, place: usize) -> io::Result<Event> {
        let bytes = self.starts.get(place).and_then(|&start| self.bytes.get(start..));
        postcard::from_bytes(bytes.ok_or(io::ErrorKind::InvalidData)?).map_err(io::Error::other)
    }
}
