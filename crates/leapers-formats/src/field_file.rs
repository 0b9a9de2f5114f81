//! A field as a file in any format, for a caller that has no options.

use std::io::{Cursor, Write};

use leapers::{Board, Distance, DynField, Endpoint, Piece, Square, match_dynamic};

use crate::geo::Georeference;
use crate::picture::{Heatmap, Scene, SceneOptions, gif, png, svg};
use crate::write::{ArrayFormat, ArrayHeader, Printer, geotiff, write_array};
use crate::{Error, Result};

pub struct FieldFile<'a> {
    pub field: &'a DynField,
    pub board: &'a Board,
    pub piece: &'a Piece,
    /// A picture marks them as starts or as goals, as `endpoint` says.
    pub sources: &'a [Square],
    pub endpoint: Endpoint,
    pub georeference: Option<&'a Georeference>,
}

impl FieldFile<'_> {
    /// The content of a file with `extension`, which is in lower case and begins with its dot. If the field covers a
    /// small part of a large board, a picture takes time and memory proportional to that part.
    pub fn encode(&self, extension: &str) -> Result<Vec<u8>> {
        let mut out = Cursor::new(Vec::new());
        match extension {
            ".txt" => self.write_values(&mut out, ArrayFormat::Table(b' ')),
            ".csv" => self.write_values(&mut out, ArrayFormat::Table(b',')),
            ".json" => self.write_values(&mut out, ArrayFormat::Json),
            ".npy" => self.write_values(&mut out, ArrayFormat::Npy),
            ".tif" | ".tiff" => match_dynamic!(self.field, field => {
                geotiff::write_array(&mut out, field.size(), &field.to_slice()?, Distance::UNREACHED, self.georeference)
            }),
            ".png" => self.draw_scene(|scene| png::write_scene(&mut out, scene)),
            ".svg" => self.draw_scene(|scene| svg::write_scene(&mut out, scene)),
            ".gif" => self.draw_scene(|scene| gif::write_scene(&mut out, scene)),
            _ => Err(Error::Argument(format!(
                "found the extension {extension:?}, expected one of .txt, .csv, .json, .npy, .tif, .png, .svg and .gif"
            ))),
        }?;
        Ok(out.into_inner())
    }

    fn write_values(&self, out: &mut dyn Write, format: ArrayFormat) -> Result<()> {
        let mut printer = Printer::new(out);
        match_dynamic!(self.field, field => {
            let origin = self.board.size().is_none().then(|| field.origin());
            write_array(&mut printer, format, ArrayHeader { name: "distances", size: field.size(), origin }, &field.to_slice()?)
        })?;
        Ok(printer.flush()?)
    }

    fn draw_scene(&self, write_scene: impl FnOnce(&Scene) -> Result<()>) -> Result<()> {
        let (heatmap, options) =
            (Heatmap::new(self.field)?, SceneOptions { piece: Some(self.piece), ..SceneOptions::default() });
        write_scene(&Scene::new(self.board, options.with_field(&heatmap, self.sources, self.endpoint))?)
    }
}
