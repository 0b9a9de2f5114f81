//! Images, with one square for each pixel.
//!
//! A pixel's gray level decides whether it is a wall. Without a `wall` or `open` list, two conventions of maze
//! drawings apply too: colored markers are open, and the margin around the outer wall is not.

mod frame;
mod levels;
mod markers;
mod raster;

use image::ImageFormat;
use leapers::Board;

pub use self::frame::Margin;
pub(super) use self::raster::Raster;
use super::{BoardFile, Options, Source};
use crate::Result;

pub(super) fn detect_format(source: &Source) -> Option<ImageFormat> {
    // The magic numbers of BMP and PNM are two letters, with which a character map could begin.
    image::guess_format(&source.bytes).ok().filter(|format| match format {
        ImageFormat::Png | ImageFormat::Gif | ImageFormat::Jpeg => true,
        ImageFormat::Bmp => source.bytes.iter().take(18).any(|&byte| byte == 0),
        ImageFormat::Pnm => source.bytes.get(2).is_some_and(u8::is_ascii_whitespace),
        _ => false,
    })
}

pub(super) fn read_image(source: &Source, options: &Options) -> Result<BoardFile> {
    let raster = Raster::decode(source, options)?;
    let (size, encoding) = (raster.size, raster.encoding);
    let has_list = options.value_list().is_some();
    let mut markers = if has_list { None } else { markers::find_markers(&raster)? };

    // One buffer holds the gray levels, and then the board's mask.
    let mut mask = raster.map_pixels(levels::compute_gray_level);
    let threshold = levels::select_threshold(&mask, encoding);
    let mut margin = None;
    let mut gaps = None;
    if has_list {
        levels::apply_list(&mut mask, &source.name, options, encoding)?;
    } else {
        mask.iter_mut().for_each(|level| *level = u8::from(*level >= threshold));
        markers = markers.filter(|markers| markers.has_other_walls(&mask, size));
        markers.iter().for_each(|markers| markers.open_pixels(&mut mask));
        if let Some(frame) = frame::find_frame(&mask, size) {
            (margin, gaps) = (frame.fill_margin(&mut mask, size, threshold), Some(frame.gaps));
        }
    }

    // Markers in the margin, such as arrows, only point at the gaps.
    let marker_endpoints = markers.and_then(|markers| markers.endpoints);
    let marker_endpoints =
        marker_endpoints.filter(|endpoints| endpoints.iter().all(|&square| mask[size.index(square)] != 0));
    let endpoints = marker_endpoints.or(gaps).or_else(|| frame::find_edge_gaps(&mask, size));
    let mut file = BoardFile::from(Board::from_mask(size.rows, size.cols, &mask)?);
    (file.piece, file.margin) = (Some("wazir".into()), margin);
    if let Some([start, goal]) = endpoints {
        (file.starts, file.goals) = (vec![start].into(), vec![goal].into());
    }
    Ok(file)
}
