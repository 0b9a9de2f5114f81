//! SVG.

use std::fmt::{Display, from_fn};
use std::io::Write;

use leapers::Size;

use super::layout::{Layout, MARGIN};
use super::palette::{self, BACKGROUND, Palette, PaletteIndex};
use super::shape::{FONTS, Shape};
use super::{Scene, overlay};
use crate::{Error, Result, memory};

/// Bytes for the text of one square, including its vector's spare capacity.
const BUFFER_BYTES_PER_SQUARE: usize = 32;

const MAX_SQUARE_COUNT: i64 = 250_000;

/// Fails if `size` exceeds `MAX_SQUARE_COUNT`, above which viewers cannot open the file.
pub fn check_size(size: Size) -> Result<()> {
    if size.rows.saturating_mul(size.cols) <= MAX_SQUARE_COUNT {
        return Ok(());
    }
    Err(Error::input("SVG", format!("a picture of {size} exceeds the limit of 250,000 squares: write a PNG instead")))
}

pub fn write_scene(out: &mut impl Write, scene: &Scene) -> Result<()> {
    check_size(scene.size)?;
    memory::check_available(scene.size.count_squares()? * BUFFER_BYTES_PER_SQUARE)?;
    let (layout, palette) = (Layout::new(scene, 1000, MAX_SQUARE_COUNT), scene.palette());
    let Layout { width, height, row_axis, column_axis, .. } = layout;
    // Viewers refuse a very long picture, but scale one whose stated size is small.
    let scale_divisor = (width.max(height) + 15_999) / 16_000;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {width} {height}" font-family="monospace" text-anchor="middle">"#,
        (width / scale_divisor).max(1),
        (height / scale_divisor).max(1),
    )?;
    write_shape(out, palette, Shape::Box { corner: (0, 0), width, height, color: BACKGROUND })?;

    let mut paths = vec![Vec::new(); 256];
    let mut colors = vec![0; scene.size.cols as usize];
    for row in 0..scene.size.rows {
        scene.fill_row_colors(row, 0, &mut colors);
        let mut column = 0;
        for run in colors.chunk_by(PaletteIndex::eq) {
            write!(paths[usize::from(run[0])], "M{column} {row}.5h{}", run.len())?;
            column += run.len();
        }
    }
    let (x_scale, y_scale) =
        (f64::from(column_axis.zoom) / column_axis.stride as f64, f64::from(row_axis.zoom) / row_axis.stride as f64);
    writeln!(
        out,
        r#"<g transform="translate({MARGIN} {MARGIN}) scale({x_scale} {y_scale})" shape-rendering="crispEdges">"#
    )?;
    for (path, color) in paths.iter().zip(0..=PaletteIndex::MAX).filter(|(path, _)| !path.is_empty()) {
        writeln!(out, r#"<path stroke="{}" d="{}"/>"#, format_hex(palette, color), String::from_utf8_lossy(path))?;
    }
    writeln!(out, "</g>")?;

    let mut result = Ok(());
    overlay::draw_overlay(scene, layout, |shape| {
        if result.is_ok() {
            result = write_shape(out, palette, shape);
        }
    });
    Ok(result.and_then(|()| writeln!(out, "</svg>"))?)
}

fn write_shape(out: &mut impl Write, palette: Palette, shape: Shape) -> std::io::Result<()> {
    match shape {
        Shape::Box { corner: (x, y), width, height, color } => {
            writeln!(
                out,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{}"/>"#,
                format_hex(palette, color)
            )
        }
        Shape::Line { from: (x1, y1), to: (x2, y2), width, color } => {
            writeln!(
                out,
                r#"<path d="M{x1} {y1}L{x2} {y2}" stroke-width="{width}" stroke="{}"/>"#,
                format_hex(palette, color)
            )
        }
        Shape::Triangle { corners: [(x1, y1), (x2, y2), (x3, y3)], color } => {
            writeln!(out, r#"<polygon points="{x1},{y1} {x2},{y2} {x3},{y3}" fill="{}"/>"#, format_hex(palette, color))
        }
        Shape::Disk { center: (x, y), diameter, color } => {
            writeln!(
                out,
                r#"<circle cx="{x}" cy="{y}" r="{}" fill="{}"/>"#,
                f64::from(diameter) / 2.0,
                format_hex(palette, color)
            )
        }
        Shape::Ring { center: (x, y), radius, width, is_round, color } => {
            let (x, y, side, rounding) = (x - radius, y - radius, 2 * radius, if is_round { radius } else { 0 });
            writeln!(
                out,
                r#"<rect x="{x}" y="{y}" width="{side}" height="{side}" rx="{rounding}" fill="none" stroke-width="{width}" stroke="{}"/>"#,
                format_hex(palette, color)
            )
        }
        Shape::Text { center: (x, y), text, font, zoom, color } => {
            let size = FONTS[font].0 * zoom * 5 / 3;
            let text =
                text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ");
            writeln!(
                out,
                r#"<text x="{x}" y="{}" font-size="{size}" fill="{}">{text}</text>"#,
                y + size * 3 / 8,
                format_hex(palette, color)
            )
        }
    }
}

fn format_hex(palette: Palette, color: PaletteIndex) -> impl Display {
    let [red, green, blue] = palette::to_rgb(palette, color);
    from_fn(move |f| write!(f, "#{red:02x}{green:02x}{blue:02x}"))
}
