//! Labels the connected components of a graph whose edges can all be reversed.

mod flood;
mod runs;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::runs::Connectivity;
use crate::base::memory::Buffer;
use crate::base::{Error, Result};
use crate::graph::{Features, Graph};
use crate::index::Components;
use crate::movement::Rule;
use crate::runtime::{Algorithm, Context};

pub(crate) fn label_components(context: &mut Context, graph: &Graph) -> Result<Arc<Components>> {
    graph.cache.get_or_build(|| {
        let size = graph.board.field_size()?;
        graph.find_one_way_rule().map_or(Ok(()), |rule| Err(Error::OneWayRule(rule)))?;
        // Lengths, costs and rides change distances, but not which squares are connected, unless a slope depends on them.
        let piece = graph.piece.to_unweighted(graph.features.contains(Features::CLEARANCE));
        check_reversible(piece.rules())?;
        let piece = if graph.features.contains(Features::SLOPE_COSTS) { &graph.piece } else { &piece };
        let graph = &Graph::new(&graph.board.to_unweighted(), piece);
        let mut labels = Buffer::zeroed(size.count_squares()?)?;
        let count = match Connectivity::detect(graph).filter(|_| context.should_use(Algorithm::RunLabels, true)) {
            Some(connectivity) => runs::label_runs(context, &graph.board, connectivity, &mut labels)?,
            None => flood::flood_components(context, graph, &mut labels)?,
        };
        Ok(Components { size, labels, count })
    })
}

fn check_reversible(rules: &[Rule]) -> Result<()> {
    let rule_set: FxHashSet<&Rule> = rules.iter().collect();
    let one_way_rule = rules.iter().find(|rule| !rule_set.contains(&rule.to_reversed()));
    one_way_rule.map_or(Ok(()), |rule| Err(Error::OneWayMove(rule.jump)))
}
