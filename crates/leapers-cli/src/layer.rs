//! The arrays that `map` can write or draw.

use std::io::{Seek, Write};
use std::sync::Arc;

use clap::ValueEnum;
use leapers::{Board, Components, Distance, DynField, PathCounts, Search, Size, Sources, Square, match_dynamic};
use leapers_formats::Result;
use leapers_formats::geo::Georeference;
use leapers_formats::picture::Heatmap;
use leapers_formats::write::{ArrayFormat, ArrayHeader, Printer, convert_to_int64, geotiff, write_array, write_counts};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LayerKind {
    Distances,
    Nearest,
    Counts,
    Components,
}

pub enum Layer {
    Distances(DynField),
    Nearest { labels: Vec<i32>, origin: Square, size: Size },
    Counts(PathCounts),
    Components(Arc<Components>),
}

impl Layer {
    /// Components do not depend on `sources`.
    pub fn compute(kind: LayerKind, search: &Search, sources: Sources) -> Result<Self> {
        let compute_field = || DynField::compute(search, sources);
        Ok(match kind {
            LayerKind::Distances => Self::Distances(compute_field()?),
            LayerKind::Nearest => match_dynamic!(compute_field()?, field => {
                let (square_count, mut labels) = (field.size().count_squares()?, Vec::new());
                labels.try_reserve_exact(square_count)?;
                labels.resize(square_count, 0);
                field.nearest_into(&mut labels)?;
                Self::Nearest { labels, origin: field.origin(), size: field.size() }
            }),
            LayerKind::Counts => Self::Counts(match_dynamic!(compute_field()?, field => field.count_paths())?),
            LayerKind::Components => Self::Components(search.label_components()?),
        })
    }

    pub fn create_heatmap(&self) -> Result<Heatmap<'_>> {
        match self {
            Self::Distances(field) => Heatmap::new(field),
            Self::Nearest { labels, origin, size } => Ok(Heatmap::from_labels(labels, *origin, *size, "nearest")),
            Self::Counts(counts) => Heatmap::from_counts(counts),
            Self::Components(components) => {
                Ok(Heatmap::from_labels(components.labels(), Square::default(), components.size(), "component"))
            }
        }
    }

    pub fn write_geotiff(&self, out: &mut (impl Write + Seek), georeference: Option<&Georeference>) -> Result<()> {
        match self {
            Self::Distances(field) => match_dynamic!(field, field => {
                geotiff::write_array(out, field.size(), &field.to_slice()?, Distance::UNREACHED, georeference)
            }),
            Self::Nearest { labels, size, .. } => geotiff::write_array(out, *size, labels, -1, georeference),
            Self::Counts(counts) => {
                geotiff::write_array(out, counts.size(), &convert_to_int64(counts)?, 0, georeference)
            }
            Self::Components(components) => {
                geotiff::write_array(out, components.size(), components.labels(), -1, georeference)
            }
        }
    }

    pub fn write_values(&self, out: &mut Printer, format: ArrayFormat, board: &Board) -> Result<()> {
        let create_header =
            |name, origin, size| ArrayHeader { name, size, origin: board.size().is_none().then_some(origin) };
        match self {
            Self::Distances(field) => match_dynamic!(field, field => {
                write_array(out, format, create_header("distances", field.origin(), field.size()), &field.to_slice()?)
            }),
            Self::Nearest { labels, origin, size } => {
                write_array(out, format, create_header("nearest", *origin, *size), labels)
            }
            Self::Counts(counts) => {
                write_counts(out, format, create_header("counts", counts.origin(), counts.size()), counts)
            }
            Self::Components(components) => write_array(
                out,
                format,
                create_header("components", Square::default(), components.size()),
                components.labels(),
            ),
        }
    }
}
