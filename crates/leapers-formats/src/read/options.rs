//! The options that control how a board file is read.

use std::path::Path;
use std::str::FromStr;

use leapers::{Size, ZeroCost};

use super::Source;
use crate::error::quote;
use crate::{Error, Interface, Result};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// The characters, or the values and ranges, that are walls. The rest are open.
    pub wall: Option<&'a str>,
    /// The complement of `wall`.
    pub open: Option<&'a str>,
    pub spaces: Option<Spaces>,
    /// A value that is a wall in a raster, among costs and among heights.
    pub nodata: Option<f64>,
    /// The band of a raster that has several, from 1.
    pub band: Option<usize>,
    pub zero_cost: Option<ZeroCost>,
    /// The characters whose squares are recorded for [`super::BoardFile::find_character`].
    pub markers: &'a [char],
    /// The file's directory. A ROS map's image path is relative to it, or else to the working directory.
    pub directory: Option<&'a Path>,
    /// If set, the only files that a ROS map may name, or a raster may have beside it. Nothing is then read from the file system.
    pub attachments: Option<&'a [Source<'a>]>,
    /// A lower limit than the core's. A compressed file that exceeds it is refused before it is decoded.
    pub max_square_count: Option<i64>,
    pub interface: Interface,
}

impl Options<'_> {
    /// The number of squares of a board of `size`. Fails if that is past a limit.
    pub fn count_squares(&self, file_name: &str, size: Size) -> Result<usize> {
        let square_count = leapers::Board::open(size.rows, size.cols).and_then(|_| size.count_squares());
        match self.max_square_count.filter(|&limit| size.rows.saturating_mul(size.cols) > limit) {
            Some(limit) => {
                Err(Error::input(file_name, format!("a board of {size} is past the limit of {limit} squares")))
            }
            None => square_count.map_err(|cause| Error::input(file_name, cause)),
        }
    }

    /// The file beside `source` whose name has `extension`, in lower or upper case, if there is one.
    pub(super) fn read_sidecar(&self, source: &Source, extension: &str) -> Result<Option<Source<'_>>> {
        let paths =
            [extension, &extension.to_uppercase()].map(|extension| Path::new(&source.name).with_extension(extension));
        let Some(attachments) = self.attachments else {
            return paths.iter().find(|path| path.is_file()).map(|path| Source::from_file(path)).transpose();
        };
        Ok(attachments
            .iter()
            .find(|attachment| paths.iter().any(|path| path == Path::new(&attachment.name)))
            .map(Source::borrow))
    }

    /// The name and the text of whichever of `wall` and `open` is given.
    pub(super) fn value_list(&self) -> Option<(&'static str, &str)> {
        self.wall.map(|wall| ("wall", wall)).or(self.open.map(|open| ("open", open)))
    }

    pub(super) fn is_in_list(&self, character: char) -> bool {
        self.value_list().is_some_and(|(_, list)| list.contains(character))
    }

    /// Fails if `spaces` is given for `format`, which is not a character map.
    pub(super) fn check_no_spaces(&self, file_name: &str, format: &str) -> Result<()> {
        let option = self.interface.format_option("spaces");
        let message = format!("found {format}, but {option} applies only to a character map: omit it");
        if self.spaces.is_some() { Err(Error::input(file_name, message)) } else { Ok(()) }
    }

    /// Fails if walls are listed for `format`, which defines its own.
    pub(super) fn check_no_list(&self, file: &str, format: &str) -> Result<()> {
        let Some((name, _)) = self.value_list() else { return Ok(()) };
        let option = self.interface.format_option(name);
        Err(Error::input(file, format!("found {format}, whose walls are fixed: omit {option}")))
    }
}

/// How to interpret the spaces in a character map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spaces {
    Open,
    Ignore,
}

impl FromStr for Spaces {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "open" => Ok(Self::Open),
            "ignore" => Ok(Self::Ignore),
            _ => Err(format!("found {}, expected open or ignore", quote(text))),
        }
    }
}
