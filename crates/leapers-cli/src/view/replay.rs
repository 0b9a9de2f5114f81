//! The steps that the page's slider replays: squares on a small board, and levels on a large one.

use leapers::{DistanceType, Number, Search};
use serde_json::{Value, json};

use super::document::Document;
use super::results::LayerResult;
use crate::error::Result;

const MAX_TRACED_SQUARES: i64 = 1600;
/// With more levels than this, each step shows a range of distances.
const MAX_LEVEL_COUNT: usize = 1000;

/// The `Replay` of `page/types.js`.
pub fn build_replay(document: &Document, search: &Search, layer: &LayerResult) -> Result<Value> {
    let (size, is_weighted) = (document.size, search.distance_type(None) != DistanceType::Unweighted);
    if size.rows * size.cols <= MAX_TRACED_SQUARES {
        let encode_entry =
            |square, distance: Number| json!({ "index": size.index(square), "distance": distance.to_f64() });
        let expansions = search.trace(&document.starts)?.into_iter().map(|expansion| {
            let relaxed: Vec<_> =
                expansion.relaxed.iter().map(|&(square, distance)| encode_entry(square, distance)).collect();
            json!({ "current": encode_entry(expansion.square, expansion.distance), "relaxed": relaxed })
        });
        return Ok(json!({ "isWeighted": is_weighted, "expansions": expansions.collect::<Vec<_>>() }));
    }
    let mut max_distance = 0f64;
    layer.visit_distances(|distance| max_distance = max_distance.max(distance));
    let level_width = match search.distance_type(None) {
        DistanceType::Float => max_distance / (MAX_LEVEL_COUNT / 4) as f64,
        _ => (max_distance / MAX_LEVEL_COUNT as f64).ceil(),
    };
    // The margin keeps the maximum distance in the last level.
    let level_width =
        if level_width > 0.0 { level_width * if level_width.fract() == 0.0 { 1.0 } else { 1.000_001 } } else { 1.0 };
    let get_level = |distance: f64| (distance / level_width).ceil() as usize;
    let mut square_counts = vec![0u32; get_level(max_distance) + 1];
    layer.visit_distances(|distance| square_counts[get_level(distance)] += 1);
    let goal_distance = document.goals.iter().filter_map(|&goal| layer.get_distance(goal)).min();
    let goal_level = goal_distance.map(|distance| get_level(distance.to_f64()));
    Ok(
        json!({ "isWeighted": is_weighted, "levels": { "width": level_width, "squareCounts": square_counts, "goalLevel": goal_level } }),
    )
}
