//! A board drawn in aligned, colored text. Every kind of square also has its own character.

use std::io::{Result, Write};

use anstyle::{RgbColor, Style};
use leapers::{Endpoint, Size, Square};

use super::Scene;
use super::palette::{self, ADDED_PAD, BACKGROUND, Palette, PaletteIndex, UNREACHED, WALL, WATER, select_text_color};

/// Draws the scene if it fits in `window`, which is in lines and characters. Returns whether it did.
pub fn draw_scene(out: &mut impl Write, scene: &Scene, window: Size) -> Result<bool> {
    let Size { rows, cols } = scene.size;
    if rows + 4 > window.rows || cols > window.cols {
        return Ok(false);
    }
    let [row_names, column_names] = scene.format_axis_names();
    let get_max_length = |names: &[String]| names.iter().map(String::len).max().unwrap_or(0);
    let cells = build_cells(scene);
    let (margin, min_width) = (get_max_length(&row_names), cells.iter().map(|cell| cell.1.len()).max().unwrap_or(1));
    let fits_window = |&width: &usize| margin + 1 + (width + 1) * cols as usize <= window.cols as usize;
    let Some(width) = [min_width.max(get_max_length(&column_names)), min_width].into_iter().find(fits_window) else {
        return Ok(false);
    };

    let dim_style = Style::new().dimmed();
    write!(out, "{dim_style}{:margin$} ", "")?;
    column_names.iter().try_for_each(|name| write!(out, "{:>width$} ", &name[name.len().saturating_sub(width)..]))?;
    writeln!(out, "{dim_style:#}")?;
    for (name, line) in row_names.iter().zip(cells.chunks(cols as usize)) {
        write!(out, "{dim_style}{name:>margin$}{dim_style:#} ")?;
        line.iter().try_for_each(|(color, text)| {
            write!(out, "{0}{text:>width$} {0:#}", select_style(scene.palette(), *color))
        })?;
        writeln!(out)?;
    }
    if let Some(heatmap) = scene.options.heatmap {
        let [min_label, max_label] = <[f64; 2]>::from(heatmap.scale_range()).map(|distance| {
            format!(
                "{0} {1} {0:#}",
                select_style(scene.palette(), heatmap.map_color(distance)),
                heatmap.format_distance(distance)
            )
        });
        write!(out, "{} {min_label} to {max_label}  ", scene.distance_unit())?;
        if let Some(caption) = heatmap.format_outliers() {
            write!(out, "{caption}  ")?;
        }
        if heatmap.cycle.is_some() {
            write!(out, "repeated up to {}  ", heatmap.format_distance(heatmap.max))?;
        }
    }
    for (color, name) in scene.legend_keys() {
        write!(out, "{0} {1} {0:#} {name}  ", select_style(scene.palette(), color), select_symbol(color))?;
    }
    writeln!(out)?;
    write_caption(out, scene).map(|()| true)
}

/// Writes one line that names the piece, the starts and the goals.
pub fn write_caption(out: &mut impl Write, scene: &Scene) -> Result<()> {
    let captions =
        [scene.format_piece(), scene.format_endpoints(Endpoint::Start), scene.format_endpoints(Endpoint::Goal)];
    writeln!(out, "{}", captions.into_iter().flatten().collect::<Vec<_>>().join("  "))
}

/// One line about the field of a scene that is too large to draw.
pub fn write_summary(out: &mut impl Write, scene: &Scene) -> Result<()> {
    let Some(heatmap) = scene.options.heatmap else { return Ok(()) };
    let (reached_count, max_distance) = (heatmap.count_reached(), heatmap.format_distance(heatmap.max));
    let board = scene.board.size().map_or("Infinite".into(), |size| size.to_string());
    let description = if heatmap.quantity.is_some() { "with values up to" } else { "the farthest at" };
    writeln!(
        out,
        "{board} board: {reached_count} squares reached, {description} {max_distance} ({})",
        scene.distance_unit()
    )
}

fn build_cells(scene: &Scene) -> Vec<(PaletteIndex, String)> {
    let (mut cells, mut colors) = (Vec::new(), vec![0; scene.size.cols as usize]);
    for row in 0..scene.size.rows {
        scene.fill_row_colors(row, 0, &mut colors);
        cells.extend(colors.iter().map(|&color| (color, select_symbol(color).to_owned())));
    }
    let get_index = |square: Square| scene.size.index(scene.to_local(square));
    for (square, text, color) in scene.labels() {
        cells[get_index(square)] = (color, text);
    }
    for square in scene.added_pads() {
        let (color, text) = &mut cells[get_index(square)];
        (*color, *text) = (ADDED_PAD, format!("+{text}"));
    }
    cells
}

fn select_symbol(color: PaletteIndex) -> &'static str {
    match color {
        WALL => "#",
        WATER => "~",
        UNREACHED => "-",
        ADDED_PAD => "+",
        BACKGROUND => " ",
        _ => ".",
    }
}

/// In the 256 colors that every terminal has.
fn select_style(palette: Palette, color: PaletteIndex) -> Style {
    let to_xterm = |color: PaletteIndex| {
        let [red, green, blue] = palette::to_rgb(palette, color);
        anstyle_lossy::rgb_to_xterm(RgbColor(red, green, blue))
    };
    to_xterm(select_text_color(color)).on(to_xterm(color))
}
