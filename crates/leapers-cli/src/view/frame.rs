//! The visible part of a document's results, with at most one sample for each pixel.

use leapers::{Size, Square};
use leapers_formats::picture::{ColorGrid, Palette, Relief};
use serde::Deserialize;
use serde_json::{Value, json};

use super::document::{Document, to_pair};
use super::results::{LayerResult, PathResult, format_number};
use crate::error::{Error, Result};

const MAX_SAMPLE_COUNT: i64 = 1 << 24;
const MAX_LABEL_COUNT: i64 = 1 << 13;
/// The maximum links that are drawn, and the maximum blocked moves.
const MAX_EDGE_COUNT: usize = 4000;
const LABEL_DIGIT_COUNT: usize = 3;
/// The color of the latest level of a replay. The palette does not use it.
pub const FRONTIER: u8 = u8::MAX;

/// The `FrameRequest` of `page/types.js`: every `step`-th square of a rectangle, which is clipped to the board.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameRequest {
    row: u32,
    column: u32,
    row_count: u32,
    column_count: u32,
    step: u32,
    has_labels: bool,
    /// In a replay, the frontier's distances are above the first value and up to the second. Larger ones are hidden.
    frontier: Option<[f64; 2]>,
    /// That of the planes that the page has. They are not sent again.
    planes_key: Option<String>,
}

/// Returns the header, and two planes with a byte for each sample: its palette index, and how much its cost or its slope darkens it.
pub fn render_frame(
    document: &Document,
    layer: &LayerResult,
    path: &PathResult,
    request: FrameRequest,
) -> Result<(Value, Vec<u8>)> {
    let (size, step) = (document.size, i64::from(request.step.max(1)));
    let first = Square::new(i64::from(request.row).min(size.rows - 1), i64::from(request.column).min(size.cols - 1));
    let count_samples = |requested: u32, available: i64| (i64::from(requested).clamp(1, available) + step - 1) / step;
    let samples = Size {
        rows: count_samples(request.row_count, size.rows - first.row),
        cols: count_samples(request.column_count, size.cols - first.col),
    };
    let sample_count = samples.rows * samples.cols;
    if sample_count > MAX_SAMPLE_COUNT {
        return Err(Error::Usage(format!("a frame of {samples} is past the limit of {MAX_SAMPLE_COUNT} samples")));
    }
    let list_squares = || {
        (0..samples.rows).flat_map(move |row| {
            (0..samples.cols).map(move |column| Square::new(first.row + row * step, first.col + column * step))
        })
    };
    let get_color = |square| {
        let color = layer.grid.colors[size.index(square)];
        let Some([low, high]) = request.frontier.filter(|_| color != ColorGrid::WALL && color != ColorGrid::WATER)
        else {
            return color;
        };
        match layer.get_distance(square).map(|distance| distance.to_f64()) {
            Some(distance) if distance <= low => color,
            Some(distance) if distance <= high => FRONTIER,
            _ => ColorGrid::OPEN,
        }
    };
    let planes_key = format!("{} {first} {samples} {step} {:?}", document.layer_revision, request.frontier);
    let (board, has_planes, mut planes) =
        (document.board(), request.planes_key.as_ref() != Some(&planes_key), Vec::new());
    let get_cost = |square| board.costs()?.get(square).filter(|_| board.is_open(square));
    if has_planes {
        planes.reserve(2 * sample_count as usize);
        list_squares().for_each(|square| planes.push(get_color(square)));
    }
    if let Some([min_cost, max_cost]) = board.costs().map(|costs| costs.bounds()).filter(|_| has_planes) {
        // A square may be free.
        let min_cost = if min_cost > 0.0 { min_cost } else { max_cost / 100.0 };
        let scale = f32::from(u8::MAX) / ((max_cost / min_cost) as f32).ln();
        list_squares().for_each(|square| {
            planes.push(get_cost(square).map_or(0, |cost| (((cost.to_f64() / min_cost) as f32).ln() * scale) as u8))
        });
    } else if has_planes && board.has_elevation() && layer.grid.palette != Palette::Relief {
        let relief = Relief::new(board, size);
        list_squares().for_each(|square| {
            planes.push(if board.is_open(square) { relief.compute_shade(board, square) } else { 0 })
        });
    }
    let is_visible = |&[from, to]: &[Square; 2]| !clip_path(&[from, to], first, samples, step).is_empty();
    let list_edges = |edges: &mut dyn Iterator<Item = [Square; 2]>| -> Vec<_> {
        edges.filter(is_visible).take(MAX_EDGE_COUNT).map(|ends| ends.each_ref().map(to_pair)).collect()
    };

    let has_labels = request.has_labels && step == 1 && sample_count <= MAX_LABEL_COUNT;
    let format_label =
        |square| layer.format_value(square, LABEL_DIGIT_COUNT).filter(|_| get_color(square) != ColorGrid::OPEN);
    let format_cost = |square| get_cost(square).filter(|cost| cost.to_f64() != 1.0).map(|cost| format_number(cost, 2));
    let scale = layer.grid.scale.as_ref();
    let header = json!({
        "window": { "row": first.row, "column": first.col, "rowCount": samples.rows, "columnCount": samples.cols, "step": step },
        "planesKey": planes_key,
        "palette": format!("{:?}", layer.grid.palette),
        "links": list_edges(&mut board.links().iter().map(|link| [link.from, link.to])),
        "blockedMoves": list_edges(&mut board.blocked_moves()),
        "labels": has_labels.then(|| list_squares().map(format_label).collect::<Vec<_>>()),
        "costLabels": has_labels.then(|| list_squares().map(format_cost).collect::<Vec<_>>()),
        "scale": scale.map(|scale| json!({ "unit": scale.unit, "range": scale.range, "outliers": scale.outliers })),
        "layerError": layer.error,
        "answer": path.answer,
        "polylines": clip_path(path.squares(), first, samples, step),
        "addedPads": path.squares().iter().filter(|&&square| document.is_bridge && document.is_water(square)).map(to_pair).collect::<Vec<_>>(),
    });
    Ok((header, planes))
}

/// The runs of moves that may cross the window, without the squares that share a sample with the one before.
fn clip_path(path: &[Square], first: Square, samples: Size, step: i64) -> Vec<Vec<[i64; 2]>> {
    let to_sample =
        |square: Square| [(square.row - first.row).div_euclid(step), (square.col - first.col).div_euclid(step)];
    let is_visible = |from: &Square, to: &Square| {
        let (from, to) = (to_sample(*from), to_sample(*to));
        let overlaps = |axis: usize, count: i64| from[axis].max(to[axis]) >= -1 && from[axis].min(to[axis]) <= count;
        overlaps(0, samples.rows) && overlaps(1, samples.cols)
    };
    let thin_run = |run: &[Square]| {
        let mut squares = run.to_vec();
        squares.dedup_by_key(|square| to_sample(*square));
        squares.iter().map(to_pair).collect()
    };
    path.chunk_by(is_visible).filter(|run| run.len() > 1).map(thin_run).collect()
}

/// The `SquareInfo` of `page/types.js`.
pub fn describe_square(document: &Document, layer: &LayerResult, square: Square) -> Result<Value> {
    const DIGIT_COUNT: usize = 12;
    let (board, size) = (document.board(), document.size);
    size.contains(square).ok_or(leapers::Error::NoSuchSquare { square, size })?;
    let cost = board.costs().and_then(|costs| costs.get(square)).filter(|_| board.is_open(square));
    Ok(json!({
        "isOpen": board.is_open(square),
        "isWater": document.is_water(square),
        "cost": cost.map(|cost| format_number(cost, DIGIT_COUNT / 2)),
        "height": board.get_height(square).filter(|_| board.is_open(square)).map(|height| format_number(height.into(), DIGIT_COUNT / 2)),
        "point": document.georeference.as_ref().map(|georeference| georeference.compute_center(square).map(|value| format_number(value.into(), 8))),
        "distance": layer.get_distance(square).map(|distance| format_number(distance, DIGIT_COUNT / 2)),
        "value": layer.format_value(square, DIGIT_COUNT),
    }))
}
