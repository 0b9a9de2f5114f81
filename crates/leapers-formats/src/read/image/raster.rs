//! Decodes an image file to pixels with 8 bits per channel.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageReader};
use leapers::Size;

use crate::read::{Options, Source};
use crate::{Error, Result, memory};

/// How the file stored its pixels.
#[derive(Clone, Copy)]
pub(in crate::read) struct Encoding {
    pub is_lossy: bool,
    pub is_16_bit: bool,
}

pub(in crate::read) struct Raster {
    pub size: Size,
    pub encoding: Encoding,
    /// 1 for gray, 2 for gray and alpha, 3 for RGB, or 4 for RGBA.
    channel_count: usize,
    /// Interleaved channels, in row-major order.
    samples: Vec<u8>,
}

impl Raster {
    /// Decodes `source`, and applies its Exif orientation.
    pub fn decode(source: &Source, options: &Options) -> Result<Self> {
        let make_input_error = |message: String| Error::input(&source.name, message);
        let make_decode_error =
            |cause: ImageError| make_input_error(format!("found an image that cannot be decoded: {cause}"));
        let format = super::detect_format(source)
            .ok_or_else(|| make_input_error("expected a PNG, BMP, GIF, JPEG, PBM, PGM or PPM image".into()))?;
        if format == ImageFormat::Jpeg && is_truncated(&source.bytes) {
            return Err(make_input_error("found a truncated JPEG image: copy it again, or save it as PNG".into()));
        }
        let mut decoder = ImageReader::with_format(Cursor::new(&source.bytes[..]), format)
            .into_decoder()
            .map_err(make_decode_error)?;
        let ((width, height), color_type) = (decoder.dimensions(), decoder.color_type());
        let pixel_count = options.count_squares(&source.name, Size { rows: height.into(), cols: width.into() })?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);

        let mut samples = memory::allocate_zeroed(pixel_count.saturating_mul(color_type.bytes_per_pixel().into()))?;
        if format != ImageFormat::Png || orientation != Orientation::NoTransforms {
            // These decoders, and a rotation, allocate copies and cannot report a failure.
            memory::check_available(samples.len().saturating_mul(3))?;
        }
        decoder.read_image(&mut samples).map_err(make_decode_error)?;
        let is_16_bit = color_type.bytes_per_pixel() > color_type.channel_count();
        if is_16_bit {
            reduce_chunks(&mut samples, |bytes| ((u32::from(u16::from_ne_bytes(bytes)) + 128) / 257) as u8);
        }
        let channel_count = color_type.channel_count().into();
        let image = match channel_count {
            1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma8),
            2 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLumaA8),
            3 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb8),
            _ => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba8),
        };
        let mut image = image.expect("`samples` has `channel_count` bytes for each pixel");
        image.apply_orientation(orientation);
        let size = Size { rows: image.height().into(), cols: image.width().into() };
        let encoding = Encoding { is_lossy: format == ImageFormat::Jpeg, is_16_bit };
        Ok(Self { size, encoding, channel_count, samples: image.into_bytes() })
    }

    /// Converts each RGBA pixel to one byte, in place.
    pub fn map_pixels(self, convert: impl Fn([u8; 4]) -> u8) -> Vec<u8> {
        let mut samples = self.samples;
        match self.channel_count {
            1 => {
                let table: [u8; 256] =
                    std::array::from_fn(|level| convert([level as u8, level as u8, level as u8, 255]));
                if !table.into_iter().eq(0..=255) {
                    samples.iter_mut().for_each(|level| *level = table[usize::from(*level)]);
                }
            }
            2 => reduce_chunks(&mut samples, |[level, alpha]| convert([level, level, level, alpha])),
            3 => reduce_chunks(&mut samples, |[red, green, blue]| convert([red, green, blue, 255])),
            _ => reduce_chunks(&mut samples, convert),
        }
        samples.shrink_to_fit();
        samples
    }

    /// Whether red, green and blue differ in any pixel.
    pub fn has_color(&self) -> bool {
        fn has_colored_pixel<const N: usize>(samples: &[u8]) -> bool {
            // The inner loop has no early exit, so that it vectorizes.
            samples.as_chunks::<N>().0.chunks(4096).any(|block| {
                block.iter().fold(0, |bits, pixel| bits | (pixel[0] ^ pixel[1]) | (pixel[1] ^ pixel[2])) != 0
            })
        }
        match self.channel_count {
            3 => has_colored_pixel::<3>(&self.samples),
            4 => has_colored_pixel::<4>(&self.samples),
            _ => false,
        }
    }

    /// The RGBA pixel at a row-major `index`.
    #[inline]
    pub fn pixel(&self, index: usize) -> [u8; 4] {
        match self.samples[index * self.channel_count..][..self.channel_count] {
            [level] => [level, level, level, 255],
            [level, alpha] => [level, level, level, alpha],
            [red, green, blue] => [red, green, blue, 255],
            [red, green, blue, alpha] => [red, green, blue, alpha],
            _ => unreachable!("`channel_count` is from 1 to 4"),
        }
    }
}

/// Composites one channel's `sample` over a white background.
#[inline(always)]
pub(super) fn blend_with_white(sample: u8, alpha: u8) -> u8 {
    255 - ((u32::from(255 - sample) * u32::from(alpha) + 127) / 255) as u8
}

/// Whether no end-of-image marker follows the last scan. The decoder would fill the missing rows with gray.
fn is_truncated(jpeg: &[u8]) -> bool {
    let [scan, end] = [b"\xff\xda", b"\xff\xd9"].map(|marker| memchr::memmem::rfind(jpeg, marker));
    end < scan
}

/// Replaces every `N` bytes by one, in place.
fn reduce_chunks<const N: usize>(bytes: &mut Vec<u8>, reduce: impl Fn([u8; N]) -> u8) {
    let length = bytes.len() / N;
    for index in 0..length {
        bytes[index] = reduce(bytes.as_chunks().0[index]);
    }
    bytes.truncate(length);
}
