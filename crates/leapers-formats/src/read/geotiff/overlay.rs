//! Works around two gaps in version 0.11 of the `tiff` crate, by changing the bytes that it reads.
//!
//! - Samples are numbers whatever colors they stand for, but it refuses a palette, inverts `WhiteIsZero`, and drops
//!   some bands of RGB. So every image is presented as grayscale.
//! - It rejects some valid LZW tiles (image-rs/image-tiff#395). So `weezl` expands LZW, which is presented as
//!   uncompressed.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use tiff::TiffResult;
use tiff::decoder::Limits;
use tiff::tags::{CompressionMethod, PhotometricInterpretation, Tag};
use weezl::decode::Configuration;
use weezl::{BitOrder, LzwStatus};

pub(super) type Decoder<'a> = tiff::decoder::Decoder<OverlayReader<'a>>;

/// A file in which `overlay` replaces the bytes from `overlay_offset` on.
pub(super) struct OverlayReader<'a> {
    file: Cursor<&'a [u8]>,
    overlay_offset: usize,
    overlay: Vec<u8>,
}

/// Returns a decoder for the first image, and that image's true compression.
pub(super) fn create_decoder(bytes: &[u8]) -> TiffResult<(Decoder<'_>, CompressionMethod)> {
    let open =
        |overlay_offset, overlay| Decoder::new(OverlayReader { file: Cursor::new(bytes), overlay_offset, overlay });
    let mut original = open(0, Vec::new())?;
    let compression =
        CompressionMethod::from_u16_exhaustive(original.find_tag_unsigned(Tag::Compression)?.unwrap_or(1));
    let presented_compression =
        if compression == CompressionMethod::LZW { CompressionMethod::None } else { compression };
    let replacements = [
        (Tag::Compression, presented_compression.to_u16()),
        (Tag::PhotometricInterpretation, PhotometricInterpretation::BlackIsZero.to_u16()),
    ];

    let [count_length, entry_length, value_offset] = if bytes[2..4].contains(&b'+') { [8, 20, 12] } else { [2, 12, 8] };
    let encode_short = |value: u16| if bytes[0] == b'I' { value.to_le_bytes() } else { value.to_be_bytes() };
    let first_entry = original.ifd_pointer().map_or(0, |pointer| pointer.0 as usize + count_length);
    let entry_count = original.image_ifd().directory().len();
    let mut entries: Vec<u8> = bytes.iter().skip(first_entry).take(entry_count * entry_length).copied().collect();
    for entry in entries.chunks_exact_mut(entry_length) {
        if let Some(&(_, value)) = replacements.iter().find(|(tag, _)| entry[..2] == encode_short(tag.to_u16())) {
            entry[value_offset..][..2].copy_from_slice(&encode_short(value));
        }
    }
    // No tag has more values than the file has bytes, and a parsed value takes less than this.
    const BYTES_PER_VALUE: usize = 64;
    let mut limits = Limits::unlimited();
    (limits.decoding_buffer_size, limits.ifd_value_size) = (bytes.len().saturating_mul(BYTES_PER_VALUE), bytes.len());
    Ok((open(first_entry, entries)?.with_limits(limits), compression))
}

impl OverlayReader<'_> {
    /// Fills `buffer` from the `length` bytes of LZW at `offset`, and makes it the overlay there.
    pub fn expand_lzw(&mut self, offset: usize, length: usize, mut buffer: Vec<u8>) -> io::Result<()> {
        let mut decoder =
            Configuration::with_tiff_size_switch(BitOrder::Msb, 8).with_yield_on_full_buffer(true).build();
        let (mut input, mut output) = (&self.file.get_ref()[offset..][..length], &mut buffer[..]);
        while !output.is_empty() {
            let result = decoder.decode_bytes(input, output);
            (input, output) = (&input[result.consumed_in..], &mut output[result.consumed_out..]);
            if !output.is_empty() && !matches!(result.status, Ok(LzwStatus::Ok)) {
                return Err(io::Error::other("its LZW data ends early or is invalid"));
            }
        }
        (self.overlay_offset, self.overlay) = (offset, buffer);
        Ok(())
    }
}

impl Read for OverlayReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let position = self.file.position() as usize;
        match position.checked_sub(self.overlay_offset) {
            Some(offset) if offset < self.overlay.len() => (&self.overlay[offset..])
                .read(buffer)
                .inspect(|&count| self.file.set_position((position + count) as u64)),
            Some(_) => self.file.read(buffer),
            None => (&mut self.file).take((self.overlay_offset - position) as u64).read(buffer),
        }
    }
}

impl Seek for OverlayReader<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
