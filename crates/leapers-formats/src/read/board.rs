//! Selects a board file's format and calls its reader.
//!
//! Magic bytes decide first, then the extension, then the content. A character map is last, since any text can be one.

use super::body::Body;
use super::extension::Extension;
use super::size_header::SizeHeader;
use super::table::Table;
use super::{BoardFile, Options, Source, characters, grid, image, moving_ai, npy, pond, raster_file, ros, unsupported};
use crate::{Error, Result};

/// Reads a board in any supported format.
pub fn read_board(source: &Source, options: &Options) -> Result<BoardFile> {
    if options.wall.is_some() && options.open.is_some() {
        let [wall, open] = ["wall", "open"].map(|name| options.interface.format_option(name));
        return Err(Error::Argument(format!("give {wall} or {open}, not both: each is the complement of the other")));
    }
    if raster_file::is_raster(source) {
        options.check_no_spaces(&source.name, "a raster")?;
        return raster_file::read_raster_board(source, options);
    }
    if npy::is_array(source) {
        options.check_no_spaces(&source.name, "an npy file")?;
        return npy::read_array_board(source, options);
    }
    if image::detect_format(source).is_some() {
        options.check_no_spaces(&source.name, "an image")?;
        return image::read_image(source, options);
    }
    if Extension::from_name(&source.name) == Extension::Yaml {
        return ros::read_map(&source.decode_text(), options);
    }
    let text = unsupported::decode_supported_text(source)?;
    let body = Body::new(&text);
    let first_token = body.rows().next().and_then(|row| row.tokens().next()).map(|token| token.text);
    match (text.extension, first_token) {
        (_, None) => Err(text.make_end_of_file_error("a board")),
        (Extension::Scenario, _) | (Extension::Other, Some("version")) => {
            Err(text.make_error(0, "found a scenario, which holds pairs: the board is the .map that it names"))
        }
        (Extension::Other, Some("type")) => moving_ai::read_map(&text, options),
        (Extension::Other, _) if ros::is_map(&text.content) => ros::read_map(&text, options),
        _ if options.is_in_list('#') => read_rows(body, options),
        _ => read_rows(body.without_comments_around_numbers(), options),
    }
}

/// Reads the formats that have no keyword: a pond, a grid or a character map.
fn read_rows(body: Body, options: &Options) -> Result<BoardFile> {
    if options.value_list().is_none() && pond::is_pond(body) {
        options.check_no_spaces(body.text.name, "a pond")?;
        return pond::read_pond(body, options.interface);
    }
    let mut table = Table::new(body);
    let header = SizeHeader::detect(&mut table);
    if let Some(header) = header {
        header.check_limit(body.text)?;
        table = Table::new(body.without_first_row());
    }
    let file = match grid::is_grid(&mut table, options) {
        true => grid::read_grid(table, options, header.is_some())?,
        false => characters::read_map(table.body, options)?,
    };
    if let Some(header) = header {
        header.check_size(body.text, file.board.field_size()?)?;
    }
    Ok(file)
}
