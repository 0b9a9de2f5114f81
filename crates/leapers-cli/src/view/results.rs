//! The results that the page draws: a layer, which does not depend on the goals, and a path.

use std::io::Cursor;

use leapers::{BigUint, DistanceType, DynField, Number, Path, Search, Square, match_dynamic};
use leapers_formats::geo::Georeference;
use leapers_formats::picture::{ColorGrid, SceneOptions};
use leapers_formats::write::geojson;
use serde_json::{Value, json};

use super::document::Document;
use crate::error::{Error, Result};
use crate::layer::{Layer, LayerKind};

/// The maximum squares for the layer of counts, each of which may take hundreds of bytes.
const MAX_COUNT_LAYER_SQUARES: i64 = 1 << 20;
/// The maximum squares for counting the paths to the goal.
const MAX_COUNTED_SQUARES: i64 = 1 << 22;
/// A longer count is shown in scientific notation.
const MAX_DIGIT_COUNT: usize = 24;

pub struct LayerResult {
    /// The distances from the starts, whatever the layer is.
    field: DynField,
    layer: Option<Layer>,
    pub grid: ColorGrid,
    /// Why the layer cannot be shown.
    pub error: Option<String>,
}

pub struct PathResult {
    path: Option<Path>,
    /// The `Answer` of `page/types.js`.
    pub answer: Value,
}

impl LayerResult {
    /// `search` is that of `document`, with a callback that cancels it.
    pub fn compute(document: &Document, search: &Search) -> Result<Self> {
        let field = DynField::compute(search, (&document.starts).into())?;
        let compute_layer = |kind| match kind {
            LayerKind::Distances => Ok(Layer::Distances(field.clone())),
            LayerKind::Counts if document.size.rows * document.size.cols > MAX_COUNT_LAYER_SQUARES => {
                Err(Error::Usage(format!(
                    "the page shows counts for at most {MAX_COUNT_LAYER_SQUARES} squares: use leapers map --layer counts"
                )))
            }
            kind => Ok(Layer::compute(kind, search, (&document.starts).into())?),
        };
        // The distances ignore added pads, so they would contradict a bridge.
        let layer_kind = document.layer.filter(|&kind| !document.is_bridge || kind == LayerKind::Components);
        let (layer, error) = match layer_kind.map(compute_layer).transpose() {
            Ok(layer) => (layer, None),
            Err(error) if error.is_cancellation() => return Err(error),
            Err(error) => (None, Some(error.to_string())),
        };
        let heatmap = layer.as_ref().map(Layer::create_heatmap).transpose()?;
        let (water, piece) = (document.water.as_ref().map(|water| &water[..]), Some(search.piece()));
        let grid = ColorGrid::new(
            search.board(),
            SceneOptions { water, piece, heatmap: heatmap.as_ref(), ..Default::default() },
        )?;
        drop(heatmap);
        Ok(Self { field, layer, grid, error })
    }

    pub fn encode_geotiff(&self, georeference: &Georeference) -> Result<Vec<u8>> {
        let (layer, mut out) = (
            self.layer.as_ref().ok_or_else(|| Error::Usage(self.error.clone().unwrap_or_default()))?,
            Cursor::default(),
        );
        Ok(layer.write_geotiff(&mut out, Some(georeference)).map(|()| out.into_inner())?)
    }

    pub fn get_distance(&self, square: Square) -> Option<Number> {
        match_dynamic!(&self.field, field => field.get(square).map(Into::into))
    }

    /// Calls `visit` with the distance of each reached square.
    pub fn visit_distances(&self, mut visit: impl FnMut(f64)) {
        match_dynamic!(&self.field, field => field.iter().for_each(|(_, distance)| visit(Number::from(distance).to_f64())));
    }

    /// The layer's value at `square`, abbreviated to about `max_digit_count` digits.
    pub fn format_value(&self, square: Square, max_digit_count: usize) -> Option<String> {
        let format_label = |label: i32| (label >= 0).then(|| label.to_string());
        match self.layer.as_ref()? {
            Layer::Distances(_) => self.get_distance(square).map(|distance| format_number(distance, max_digit_count)),
            Layer::Nearest { labels, size, .. } => format_label(labels[size.index(square)]),
            Layer::Counts(counts) => Some(counts.get(square))
                .filter(|count| count.bits() > 0)
                .map(|count| format_count(&count, max_digit_count)),
            Layer::Components(components) => format_label(components.labels()[components.size().index(square)]),
        }
    }
}

impl PathResult {
    /// A query that does not apply, such as a bridge with costs, has its error as the answer.
    pub fn compute(document: &Document, search: &Search) -> Result<Self> {
        match if document.is_bridge { find_bridge(document, search) } else { find_path(document, search) } {
            Err(error) if !error.is_cancellation() => {
                Ok(Self { path: None, answer: json!({ "error": error.to_string() }) })
            }
            result => result,
        }
    }

    /// Empty if there is no path.
    pub fn squares(&self) -> &[Square] {
        self.path.as_ref().map_or(&[], |path| &path.squares)
    }

    pub fn encode_geojson(&self, georeference: &Georeference) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        geojson::write_path(&mut bytes, self.path.as_ref(), georeference).map_err(leapers_formats::Error::Write)?;
        Ok(bytes)
    }
}

fn find_path(document: &Document, search: &Search) -> Result<PathResult> {
    document.is_smooth.then(|| search.smooth_path(&[])).transpose()?;
    let Some(mut path) = search.path(&document.starts, &document.goals)? else {
        return Ok(PathResult { path: None, answer: json!({}) });
    };
    if document.is_smooth {
        path = search.smooth_path(&path.squares)?;
    }
    let unit = match search.distance_type(None) {
        _ if search.board().costs().is_some() || search.piece().slope_cost().is_some() => Some("cost"),
        DistanceType::Unweighted if !document.is_smooth => None,
        _ => Some("length"),
    };
    let answer =
        json!({ "moveCount": path.squares.len() - 1, "distance": format_number(path.distance, 6), "unit": unit });
    Ok(PathResult { path: Some(path), answer })
}

fn find_bridge(document: &Document, search: &Search) -> Result<PathResult> {
    let (&[start], &[goal]) = (&document.starts[..], &document.goals[..]) else {
        return Err(Error::Usage("a bridge needs one start and one goal".into()));
    };
    let water =
        document.water.clone().unwrap_or_else(|| vec![0; (document.size.rows * document.size.cols) as usize].into());
    let Some(bridge) = search.bridge(&water, start, goal)? else {
        return Ok(PathResult { path: None, answer: json!({}) });
    };
    let [routes, placements] = [&bridge.routes, &bridge.placements].map(|count| format_count(count, MAX_DIGIT_COUNT));
    let answer = json!({ "moveCount": bridge.jumps, "bridge": { "added": bridge.added, "routes": routes, "placements": placements } });
    Ok(PathResult { path: Some(Path { distance: bridge.jumps.into(), squares: bridge.path }), answer })
}

/// The number of shortest paths, or `None` if they are not counted.
pub fn count_paths(document: &Document, search: &Search) -> Result<Option<String>> {
    let (&[start], &[goal]) = (&document.starts[..], &document.goals[..]) else { return Ok(None) };
    if search.distance_type(None) == DistanceType::Float
        || document.size.rows * document.size.cols > MAX_COUNTED_SQUARES
    {
        return Ok(None);
    }
    match search.count_paths(start, goal) {
        Err(leapers::Error::CountOverFreeSquares(_)) => Ok(None),
        result => Ok(result?.map(|paths| format_count(&paths.count, MAX_DIGIT_COUNT))),
    }
}

/// A float keeps its integer part, and as many decimals as fit `digit_count` digits.
pub fn format_number(number: Number, digit_count: usize) -> String {
    let Number::Float(float) = number else { return number.to_string() };
    match float.abs().log10().floor() {
        magnitude if float != 0.0 && !(-3.0..12.0).contains(&magnitude) => format!("{float:.1e}"),
        magnitude => {
            let scale = 10f64.powf((digit_count as f64 - 1.0 - magnitude.max(-3.0)).max(0.0));
            ((float * scale).round() / scale).to_string()
        }
    }
}

fn format_count(count: &BigUint, max_digit_count: usize) -> String {
    match count.to_string() {
        digits if digits.len() <= max_digit_count.max(4) => digits,
        digits => format!("{}.{}e{}", &digits[..1], &digits[1..2 + max_digit_count / 12], digits.len() - 1),
    }
}
