//! Derived values as compact, compressed bytes.

use std::cell::RefCell;
use std::io;

use pressbox_core::model::{Event, Listing, Match, Outline};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;
use zstd::bulk::{Compressor, Decompressor};

/// Words that most matches have. One match is too small a frame to learn them from.
const DICTIONARY: &[u8] = include_bytes!("../data/blob-words.txt");

/// A value shorter than this, such as a bare result, would hardly shrink. It is kept as it is, behind `UNPACKED`, its
/// length and its checksum.
const WORTH_PACKING: usize = 400;
/// A value of this length has all the words itself, and the dictionary only slows it.
const LONG: usize = 8 << 10;
/// No zstd frame starts with this.
const UNPACKED: u8 = 0;
const UNPACKED_HEAD: usize = 7;

fn packer(level: i32, dictionary: &[u8]) -> RefCell<Compressor<'static>> {
    let mut packer = Compressor::default();
    _ = packer
        .set_dictionary(level, dictionary)
        .and_then(|()| packer.include_checksum(true));
    RefCell::new(packer)
}

thread_local! {
    // Setting these up costs more than packing one match.
    static PLAIN_PACKER: RefCell<Compressor<'static>> = packer(1, &[]);
    static PACKER: RefCell<Compressor<'static>> = packer(-1, DICTIONARY);
    static LONG_PACKER: RefCell<Compressor<'static>> = packer(-1, &[]);
    static UNPACKER: RefCell<Decompressor<'static>> = RefCell::new(Decompressor::with_dictionary(DICTIONARY).unwrap_or_default());
}

/// A frame that any zstd can read, as a stored report's must be.
pub fn compress_plainly(bytes: &[u8]) -> io::Result<Vec<u8>> {
    PLAIN_PACKER.with_borrow_mut(|packer| packer.compress(bytes))
}

fn compress(bytes: &[u8]) -> io::Result<Vec<u8>> {
    match bytes.len() {
        ..WORTH_PACKING => Ok([&unpacked_head(bytes), bytes].concat()),
        WORTH_PACKING..LONG => PACKER.with_borrow_mut(|packer| packer.compress(bytes)),
        LONG.. => LONG_PACKER.with_borrow_mut(|packer| packer.compress(bytes)),
    }
}

fn unpacked_head(bytes: &[u8]) -> [u8; UNPACKED_HEAD] {
    let [low, high] = (bytes.len() as u16).to_le_bytes();
    let [a, b, c, d, ..] = xxh3_64(bytes).to_le_bytes();
    [UNPACKED, low, high, a, b, c, d]
}

fn length_of_first_frame(packed: &[u8]) -> Option<usize> {
    let length = match *packed {
        [UNPACKED, low, high, ..] => UNPACKED_HEAD + usize::from(u16::from_le_bytes([low, high])),
        _ => zstd::zstd_safe::find_frame_compressed_size(packed).ok()?,
    };
    (length <= packed.len()).then_some(length)
}

pub fn decompress(bytes: &[u8]) -> io::Result<Vec<u8>> {
    if let Some((head @ [UNPACKED, ..], rest)) = bytes.split_first_chunk::<UNPACKED_HEAD>() {
        let is_whole = *head == unpacked_head(rest);
        return (is_whole.then(|| rest.to_vec())).ok_or(io::ErrorKind::InvalidData.into());
    }
    let size = zstd::zstd_safe::get_frame_content_size(bytes)
        .ok()
        .flatten()
        .filter(|&size| size < 1 << 31);
    UNPACKER.with_borrow_mut(|unpacker| {
        unpacker.decompress(bytes, size.ok_or(io::ErrorKind::InvalidData)? as usize)
    })
}

fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_extend(value, Vec::with_capacity(1000)).map_err(io::Error::other)
}

pub fn pack(value: &impl Serialize) -> io::Result<Vec<u8>> {
    compress(&encode(value)?)
}

/// For a value that is mostly prose, which the dictionary does little for and only slows.
pub fn pack_prose(value: &impl Serialize) -> io::Result<Vec<u8>> {
    compress_plainly(&encode(value)?)
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard::from_bytes(&decompress(bytes)?).map_err(io::Error::other)
}

/// A match in two frames, so that an event can be read without the rest: first its outline, the size of each event,
/// and the key events; then the run of play, which is most of the bytes and is seldom asked for.
pub(super) fn pack_match(game: &Match) -> io::Result<Vec<u8>> {
    let (mut parts, mut sizes) = (
        [Vec::new(), Vec::new()],
        Vec::with_capacity(game.events.len()),
    );
    for event in &game.events {
        let is_play = event.kind.listing() == Listing::Plays;
        let part = &mut parts[usize::from(is_play)];
        let start = part.len();
        *part = postcard::to_extend(event, std::mem::take(part)).map_err(io::Error::other)?;
        sizes.push((is_play, part.len() - start));
    }
    let [key_events, plays] = parts;
    let mut first = encode(&(game.outline(), sizes))?;
    first.extend(key_events);
    let mut packed = compress(&first)?;
    if !plays.is_empty() {
        packed.extend(compress(&plays)?);
    }
    Ok(packed)
}

/// A match's outline, and its events at `places`, or all of them.
pub(super) fn unpack_match(
    packed: &[u8],
    places: Option<&[usize]>,
) -> io::Result<(Outline, Vec<Event>)> {
    let length = length_of_first_frame(packed).ok_or(io::ErrorKind::InvalidData)?;
    let first = decompress(&packed[..length])?;
    let ((outline, sizes), key_events): ((Outline, Vec<(bool, usize)>), _) =
        postcard::take_from_bytes(&first).map_err(io::Error::other)?;
    let mut ends = [0, 0];
    let start = |(is_play, size): (bool, usize)| {
        ends[usize::from(is_play)] += size;
        (is_play, ends[usize::from(is_play)] - size)
    };
    let mut wanted: Vec<(bool, usize)> = sizes.into_iter().map(start).collect();
    if let Some(places) = places {
        let chosen = places.iter().map(|&place| wanted.get(place).copied());
        wanted = chosen
            .collect::<Option<_>>()
            .ok_or(io::ErrorKind::InvalidData)?;
    }
    let plays = if wanted.iter().any(|&(is_play, _)| is_play) {
        decompress(&packed[length..])?
    } else {
        Vec::new()
    };
    let event = |(is_play, start): (bool, usize)| {
        postcard::from_bytes(&[key_events, &plays][usize::from(is_play)][start..])
    };
    Ok((
        outline,
        wanted
            .into_iter()
            .map(event)
            .collect::<Result<_, _>>()
            .map_err(io::Error::other)?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_of_any_length_comes_back_whole_or_not_at_all() {
        for length in [0, WORTH_PACKING - 1, WORTH_PACKING, LONG] {
            let bytes: Vec<u8> = (0..length).map(|at| (at * at % 251) as u8).collect();
            let mut packed = compress(&bytes).unwrap();
            assert_eq!(decompress(&packed).unwrap(), bytes);
            assert_eq!(length_of_first_frame(&packed.repeat(2)), Some(packed.len()));
            *packed.last_mut().unwrap() ^= 1;
            assert!(decompress(&packed).is_err(), "{length}");
        }
    }
}
