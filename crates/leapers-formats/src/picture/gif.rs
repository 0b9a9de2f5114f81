//! Animated GIF: each frame reveals the next range of distances.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::canvas::Canvas;
use super::layout::Layout;
use super::palette::{GRADIENT_LENGTH, PaletteIndex, TRANSPARENT, UNREACHED};
use super::{Palette, Scene, overlay};
use crate::Result;

const MAX_FRAME_COUNT: u8 = 40;

pub fn write_scene(out: &mut impl Write, scene: &Scene) -> Result<()> {
    let layout = Layout::new(scene, 480, 800);
    let mut canvas = Canvas::new(scene, &layout)?;
    // A pixel's frame follows from its palette index on a scale that does not cycle.
    let acyclic_heatmap = scene.options.heatmap.map(|heatmap| heatmap.clone().with_cycle(None));
    let mut acyclic_scene = scene.clone();
    acyclic_scene.options.heatmap = acyclic_heatmap.as_ref();
    let mut frames = Canvas::new(&acyclic_scene, &layout)?.pixels;
    let (frame_by_color, last_frame) = assign_frames(&acyclic_scene);
    frames.iter_mut().for_each(|color| *color = frame_by_color[usize::from(*color)]);
    overlay::draw_overlay(scene, layout, |shape| canvas.draw_shape(shape));
    Ok(encode_frames(out, scene.palette(), &canvas, &frames, last_frame).map_err(|error| match error {
        EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    })?)
}

/// The frame that reveals each palette index, and the last frame.
fn assign_frames(scene: &Scene) -> ([u8; 256], u8) {
    let Some(heatmap) = scene.options.heatmap else { return ([0; 256], 0) };
    let range = heatmap.scale_range().1 - heatmap.min;
    let last_frame =
        if heatmap.is_integer || range == 0.0 { (range as u8).min(MAX_FRAME_COUNT - 1) } else { MAX_FRAME_COUNT - 1 };
    let get_max_color =
        |index: u8| heatmap.map_color(heatmap.min + range * f64::from(index) / f64::from(last_frame.max(1)));
    let find_frame = |color: PaletteIndex| {
        if color < GRADIENT_LENGTH {
            (0..last_frame).find(|&index| color <= get_max_color(index)).unwrap_or(last_frame)
        } else {
            0
        }
    };
    (std::array::from_fn(|color| find_frame(color as PaletteIndex)), last_frame)
}

/// Reveals each pixel of `final_canvas` in the frame that `frames` gives for it.
fn encode_frames(
    out: &mut impl Write,
    palette: Palette,
    final_canvas: &Canvas,
    frames: &[u8],
    last_frame: u8,
) -> Result<(), EncodingError> {
    let (width, height) = (final_canvas.width, final_canvas.height);
    let mut encoder = Encoder::new(out, width as u16, height as u16, &palette.to_rgb_bytes())?;
    encoder.set_repeat(Repeat::Infinite)?;
    let mut pixels = Vec::new();
    for (index, [left, top, right, bottom]) in (0..=last_frame).zip(compute_extents(frames, width)) {
        let placeholder = if index == 0 { UNREACHED } else { TRANSPARENT };
        pixels.clear();
        for run in (top..=bottom).map(|y| y * width + left..=y * width + right) {
            let pairs = frames[run.clone()].iter().zip(&final_canvas.pixels[run]);
            pixels.extend(pairs.map(|(&frame, &color)| if frame == index { color } else { placeholder }));
        }
        encoder.write_frame(&Frame {
            left: left as u16,
            top: top as u16,
            width: (right + 1 - left) as u16,
            height: (bottom + 1 - top) as u16,
            buffer: pixels[..].into(),
            transparent: Some(TRANSPARENT),
            dispose: DisposalMethod::Keep,
            delay: if index == last_frame { 200 } else { (320 / u16::from(last_frame)).min(50) },
            ..Frame::default()
        })?;
    }
    encoder.into_inner().map(drop)
}

/// For each frame, the left, top, right and bottom of its pixels. Encoding time is linear in that area.
fn compute_extents(frames: &[u8], width: usize) -> impl Iterator<Item = [usize; 4]> {
    let mut extents = [None; MAX_FRAME_COUNT as usize];
    for (y, line) in frames.chunks(width).enumerate() {
        let mut x = 0;
        for run in line.chunk_by(u8::eq) {
            let extent = &mut extents[usize::from(run[0])];
            let [left, top, right, _] = extent.unwrap_or([x, y, x, y]);
            *extent = Some([left.min(x), top, right.max(x + run.len() - 1), y]);
            x += run.len();
        }
    }
    extents.into_iter().map(Option::unwrap_or_default)
}
