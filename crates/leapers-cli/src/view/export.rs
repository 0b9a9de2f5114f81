//! Writes a document as files, and as the command that gives its answer.

use std::io::{Cursor, Write};

use leapers::{Number, Square};
use leapers_formats::geo::Georeference;
use leapers_formats::write::{Printer, geotiff, text};

use super::document::Document;
use crate::error::{Error, Result};

pub const LAYER_FILE: &str = "layer.tif";
pub const PATH_FILE: &str = "path.geojson";

/// The command's arguments for the files that the document was read from. An edit to that part removes them.
#[derive(Clone, Default)]
pub struct FileArguments {
    pub board: Option<Vec<String>>,
    pub cost: Option<Vec<String>>,
    /// Those for the rest of the terrain, which the page does not edit.
    pub terrain: Vec<String>,
}

/// The georeference that a saved board or its costs must keep, since it sets the lengths.
fn find_raster_georeference(document: &Document) -> Option<&Georeference> {
    document.georeference.as_ref().filter(|georeference| georeference.sets_lengths)
}

/// The names under which the board and its costs are saved.
pub fn get_file_names(document: &Document) -> [&'static str; 2] {
    if find_raster_georeference(document).is_some() { ["board.tif", "costs.tif"] } else { ["board.txt", "costs.csv"] }
}

/// The names of the files that the page can save, each of which is also a route.
pub fn list_savable_files(document: &Document) -> Vec<&'static str> {
    let ([board_file, cost_file], has_coordinates) =
        (get_file_names(document), document.georeference.is_some() && !document.is_bridge);
    let files = [
        (board_file, true),
        (cost_file, document.board().costs().is_some()),
        (LAYER_FILE, has_coordinates && document.layer.is_some()),
        (PATH_FILE, has_coordinates),
    ];
    files.into_iter().filter_map(|(name, is_savable)| is_savable.then_some(name)).collect()
}

/// Returns the command, quoted for a POSIX shell, and the names of the files that must be saved for it.
pub fn format_command(document: &Document) -> (String, Vec<&'static str>) {
    let (board, mut unsaved_files, [board_file, cost_file]) = (document.board(), Vec::new(), get_file_names(document));
    let mut arguments: Vec<String> = vec!["leapers".into(), if document.is_bridge { "bridge" } else { "path" }.into()];
    // A contest input other than a pond has an open board, and `path` cannot read it.
    match &document.files.board {
        _ if !board.without_costs().has_walls() && document.water.is_none() && document.georeference.is_none() => {
            arguments.push(document.size.to_string())
        }
        Some(file_arguments) => arguments.extend_from_slice(file_arguments),
        None => {
            unsaved_files.push(board_file);
            arguments.push(board_file.into());
        }
    }
    match &document.files.cost {
        Some(file_arguments) => arguments.extend_from_slice(file_arguments),
        None if board.costs().is_some() => {
            unsaved_files.push(cost_file);
            arguments.extend(["--cost".into(), cost_file.into()]);
        }
        None => {}
    }
    arguments.extend_from_slice(&document.files.terrain);
    arguments.extend(list_piece_arguments(&document.search.piece().to_string()));
    arguments.extend(board.wrap().into_iter().flat_map(|wrap| ["--wrap".into(), wrap.to_string()]));
    for (option, squares) in [("--from", &document.starts), ("--to", &document.goals)] {
        arguments.extend(
            squares.iter().flat_map(|&square| [option.into(), document.notation().format_square(square).to_string()]),
        );
    }
    arguments.extend(document.is_smooth.then(|| "--smooth".into()));
    (arguments.iter().map(|argument| quote_argument(argument)).collect::<Vec<_>>().join(" "), unsaved_files)
}

/// Converts the text of a piece, such as `king; lengths=2,3; walk`, whose options have the names of flags.
fn list_piece_arguments(text: &str) -> Vec<String> {
    let mut parts = text.split("; ");
    let name = parts.next().unwrap_or_default();
    let (option, value) = name.strip_circumfix('[', ']').map_or(("--piece", name), |moves| ("--moves", moves));
    let options = parts.flat_map(|part| {
        format!("--{part}")
            .splitn(if part.starts_with("walk") { 1 } else { 2 }, '=')
            .map(String::from)
            .collect::<Vec<_>>()
    });
    [option.into(), value.into()].into_iter().chain(options).collect()
}

fn quote_argument(argument: &str) -> String {
    // `shlex` would quote the comma of a square, which is special only between braces.
    let is_plain =
        !argument.is_empty() && argument.bytes().all(|byte| byte.is_ascii_alphanumeric() || b",.-_/=+".contains(&byte));
    if is_plain {
        argument.into()
    } else {
        shlex::try_quote(&argument.replace('\0', "")).unwrap_or_default().into_owned()
    }
}

/// A character map with its endpoints or, if water is a region of its own, a Moving AI map. A raster stays one.
pub fn write_board(document: &Document) -> Result<Vec<u8>> {
    let (size, mask, mut bytes) = (document.size, document.board().to_mask()?, Vec::new());
    if let georeference @ Some(_) = find_raster_georeference(document) {
        let values: Vec<i32> = mask.into_iter().map(i32::from).collect();
        geotiff::write_array(&mut Cursor::new(&mut bytes), size, &values, -1, georeference)?;
        return Ok(bytes);
    }
    let is_moving_ai = document.board().has_regions();
    if is_moving_ai {
        bytes.extend(format!("type octile\nheight {}\nwidth {}\nmap\n", size.rows, size.cols).bytes());
    }
    let (header_length, [wall, water]) = (bytes.len(), if is_moving_ai { *b"@W" } else { *b"#~" });
    for (line, row) in mask.chunks(size.cols as usize).zip(0..) {
        bytes.extend(line.iter().zip(0..).map(
            |(&is_open, column)| match document.is_water(Square::new(row, column)) {
                true => water,
                false if is_open == 0 => wall,
                false => b'.',
            },
        ));
        bytes.push(b'\n');
    }
    for (marker, squares) in [(b'G', &document.goals), (b'S', &document.starts)] {
        for &square in squares.iter().filter(|&&square| !is_moving_ai && document.board().is_open(square)) {
            bytes[header_length + size.index(square) + square.row as usize] = marker;
        }
    }
    Ok(bytes)
}

/// CSV, or a GeoTIFF for a raster. Among floats a wall is `inf`, and among integers it is 1, since the board's file has the walls.
pub fn write_costs(document: &Document) -> Result<Vec<u8>> {
    let costs = document.board().costs().ok_or_else(|| Error::Usage("the board has no costs".into()))?;
    let (mask, column_count, mut bytes) = (document.board().to_mask()?, document.size.cols as usize, Vec::new());
    let get_cost = |(cost, is_open): (Number, u8)| match cost {
        Number::Float(_) if is_open == 0 => f64::INFINITY,
        _ if is_open == 0 => 1.0,
        _ => cost.to_f64(),
    };
    let values: Vec<_> = costs.iter().zip(mask).map(get_cost).collect();
    if let georeference @ Some(_) = find_raster_georeference(document) {
        geotiff::write_array(&mut Cursor::new(&mut bytes), document.size, &values, f64::INFINITY, georeference)?;
        return Ok(bytes);
    }
    let mut printer = Printer::new(&mut bytes);
    for row in values.chunks(column_count) {
        // The table writer prints infinity as -1, for an unreached square.
        match row.contains(&f64::INFINITY) {
            true => writeln!(printer, "{}", row.iter().map(f64::to_string).collect::<Vec<_>>().join(",")),
            false => text::write_table(&mut printer, row, column_count, b','),
        }
        .map_err(leapers_formats::Error::Write)?;
    }
    printer.flush().map_err(leapers_formats::Error::Write)?;
    Ok(bytes)
}
