//! PNG, with a palette.

use std::io::{self, Write};

use png::{ColorType, Compression, Encoder, EncodingError};

use super::canvas::Canvas;
use super::layout::Layout;
use super::{Scene, overlay};
use crate::{Result, memory};

/// Bytes per pixel that the encoder may allocate: a code of up to 12 bits in a vector that doubles, then a raw copy.
const ENCODER_BYTES_PER_PIXEL: usize = 4;

pub fn write_scene(out: &mut impl Write, scene: &Scene) -> Result<()> {
    let layout = Layout::new(scene, 1000, 4096);
    let mut canvas = Canvas::new(scene, &layout)?;
    overlay::draw_overlay(scene, layout, |shape| canvas.draw_shape(shape));

    // One-shot compression is faster than streaming, which passes every code through a chunk writer.
    memory::check_available(canvas.pixels.len() * ENCODER_BYTES_PER_PIXEL)?;
    let mut encoder = Encoder::new(out, canvas.width as u32, canvas.height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(scene.palette().to_rgb_bytes());
    encoder.set_compression(Compression::Fastest);
    let result = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&canvas.pixels)?;
        writer.finish()
    });
    Ok(result.map_err(|error| match error {
        EncodingError::IoError(cause) => cause,
        other => io::Error::other(other),
    })?)
}
