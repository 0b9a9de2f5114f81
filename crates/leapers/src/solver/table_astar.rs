//! A* on arrays and the table of legal moves. With the landmarks of an index, it is the ALT algorithm.
//!
//! Of squares in one bucket it expands the latest, so where the bound is exact it goes straight to the goal. The bounds
//! are not consistent, so a square may be expanded again.

use fearless_simd::dispatch;

use super::bucket_queue::BucketQueue;
use super::interface::{Job, Outcome, PathData, SearchResult, Solver};
use crate::base::memory::{Grow, try_collect, try_zeroed};
use crate::base::{DistanceType, MAX_EXACT_FLOAT, Move, Number, Result, Size, Square};
use crate::graph::{Features, Goals, Graph, LowerBound, OutputKind, Target, Workspace};
use crate::index::landmarks::LandmarkBound;
use crate::index::{GROUP_SIZE, MoveTable, PathIndex};
use crate::runtime::{Algorithm, Context};

/// Squares that a field reaches in the time that this search expands one.
const WORK_PER_SQUARE: usize = 8;
/// The minimum and the maximum buckets for each typical edge cost. Within those, a bucket spans the minimum edge cost.
const BUCKETS_PER_EDGE: [f64; 2] = [2.0, 16.0];

/// Expansions for each square of the board, past which it falls back whatever its budget.
const MAX_EXPANSIONS_PER_SQUARE: u64 = 2;

/// Its budget is in expanded squares for each unit of the start's lower bound.
pub(crate) struct TableAStar;

impl Solver for TableAStar {
    fn algorithm(&self) -> Algorithm {
        Algorithm::TableAStar
    }

    fn supported_features(&self) -> Features {
        (Features::LOCAL | Features::FLOAT_DISTANCES)
            - Features::TERRAIN_COSTS
            - Features::REGIONS
            - Features::UNBOUNDED
    }

    fn find_path(&self, context: &mut Context, job: Job, goals: Goals) -> Result<Outcome<Option<SearchResult>>> {
        let (graph, sources, is_float) = (job.graph, job.sources, job.sources.distance_type == DistanceType::Float);
        let (index, table) = (graph.cache.get::<PathIndex>(), &*MoveTable::get(context, graph)?);
        let is_exact =
            if is_float { !sources.may_overflow(graph) } else { sources.max_distance(graph) < MAX_EXACT_FLOAT };
        if !(is_exact && table.is_complete) {
            return Ok(Outcome::Fallback);
        }
        let size = graph.board.field_size()?;
        let [start, goal] = [sources.squares[0], goals.squares[0]].map(|square| size.index(square));
        graph.cache.with_workspace(|workspace: &mut AStarWorkspace| {
            workspace.reset(size.count_squares()?)?;
            let search = AStarQuery {
                table,
                landmark_bound: index.as_ref().map(|index| index.landmarks.create_bound(goal)),
                target: Target::new(graph, sources, Goals { output_kind: OutputKind::Distance, ..goals }),
                buckets: Buckets::new(graph, goals.squares[0] - sources.squares[0]),
                size,
                endpoints: [start, goal],
                budget: job.budget,
            };
            let outcome = match graph.board.costs() {
                None => dispatch!(context.simd, _ => search.run(context, workspace, |length, _, _| length)),
                Some(costs) => {
                    let get_cost = |index| costs.grid().get_float(index);
                    let compute_cost = |length, from, to| graph.cost_mode.compute_cost(length, from, to, get_cost);
                    dispatch!(context.simd, _ => search.run(context, workspace, compute_cost))
                }
            }?;
            let Outcome::Solved(()) = outcome else { return Ok(Outcome::Fallback) };
            let Some(label) = Some(workspace.labels[goal]).filter(|&label| label != 0) else {
                return Ok(Outcome::Solved(None));
            };
            let distance =
                if is_float { Number::Float(to_distance(label)) } else { Number::Integer(to_distance(label) as i64) };
            let mut path_data = None;
            if goals.output_kind == OutputKind::Path {
                let find_parent = |&index: &usize| {
                    let rule = usize::from(workspace.parent_rules[index]);
                    (index != start)
                        .then(|| index.wrapping_add_signed(-table.groups[rule / GROUP_SIZE].offsets[rule % GROUP_SIZE]))
                };
                let mut squares =
                    try_collect(std::iter::successors(Some(goal), find_parent).map(|index| size.square(index)))?;
                squares.reverse();
                path_data = Some(PathData::Squares(squares));
            }
            Ok(Outcome::Solved(Some(SearchResult { distance, path_data })))
        })
    }
}

/// A label is the complement of a distance's bits, so that a shorter distance is greater, and 0 is unreached.
#[inline(always)]
fn to_label(distance: f64) -> u64 {
    !distance.to_bits()
}

#[inline(always)]
fn to_distance(label: u64) -> f64 {
    f64::from_bits(!label)
}

/// A square's index, and its label when it was queued.
type Entry = (u32, u64);

#[derive(Default)]
struct AStarWorkspace {
    labels: Vec<u64>,
    /// For each reached square, the index of the rule that last improved it.
    parent_rules: Vec<u8>,
    /// The indices whose labels are not 0.
    reached: Vec<u32>,
    queue: Option<BucketQueue<Entry>>,
    current_bucket: Vec<Entry>,
}

impl Workspace for AStarWorkspace {}

impl AStarWorkspace {
    fn reset(&mut self, square_count: usize) -> Result<()> {
        if self.labels.is_empty() {
            (self.labels, self.parent_rules) = (try_zeroed(square_count)?, try_zeroed(square_count)?);
        }
        self.reached.drain(..).for_each(|index| self.labels[index as usize] = 0);
        self.current_bucket.clear();
        self.queue.iter_mut().for_each(BucketQueue::clear);
        Ok(())
    }
}

/// A key's bucket is `key * scale + shift`, rounded down.
#[derive(Clone, Copy)]
struct Buckets {
    scale: f64,
    shift: f64,
    /// 1 if the distances of all paths have one parity, and otherwise 0.
    parity_gap: f64,
}

impl Buckets {
    /// In an unweighted graph, keys are rounded up to the distances that a path with `displacement` can have.
    fn new(graph: &Graph, displacement: Move) -> Self {
        const ALMOST_ONE: f64 = 1.0 - 1e-6;
        let get_parity = |jump: &Move| (jump.rows + jump.cols).rem_euclid(2) as f64;
        if !graph.has_only(Features::UNWEIGHTED) {
            let [min_scale, max_scale] =
                BUCKETS_PER_EDGE.map(|count| count / graph.typical_edge_cost().max(f64::MIN_POSITIVE));
            let scale = graph.edge_cost_bounds()[0].recip().max(min_scale).min(max_scale).min(f64::MAX);
            Self { scale, shift: 0.0, parity_gap: 0.0 }
        } else if graph.piece.moves().iter().all(|jump| get_parity(jump) == 1.0) {
            Self { scale: 0.5, shift: ALMOST_ONE - get_parity(&displacement) / 2.0, parity_gap: 1.0 }
        } else {
            Self { scale: 1.0, shift: ALMOST_ONE, parity_gap: 0.0 }
        }
    }
}

struct AStarQuery<'a> {
    table: &'a MoveTable,
    landmark_bound: Option<LandmarkBound<'a>>,
    target: Target,
    buckets: Buckets,
    size: Size,
    endpoints: [usize; 2],
    budget: u64,
}

impl AStarQuery<'_> {
    /// Leaves the goal's distance in its label. `compute_cost` takes a move's length and the indices of its ends.
    #[inline(always)]
    fn run(
        mut self,
        context: &mut Context,
        workspace: &mut AStarWorkspace,
        compute_cost: impl Fn(f64, usize, usize) -> f64,
    ) -> Result<Outcome<()>> {
        let AStarWorkspace { labels, parent_rules, reached, queue, current_bucket } = workspace;
        let (labels, queue, [start, goal]) =
            (&mut labels[..], queue.get_or_insert_with(|| BucketQueue::new(0)), self.endpoints);
        let groups: Vec<_> = self
            .table
            .groups
            .iter()
            .map(|group| (&*group.legal, group.offsets, &group.jumps, group.lengths.map(Number::to_f64)))
            .collect();
        let Buckets { scale, shift, parity_gap } = self.buckets;
        let (to_bucket, column_count) =
            (|key: f64| ((key * scale + shift) as i64).max(0) as u64, self.size.cols as u32);
        let (goal_square, geometric_bound) = (self.size.square(goal), self.target.bound);
        reached.try_push(start as u32)?;
        labels[start] = to_label(0.0);
        let landmark_bound = self.landmark_bound;
        let first_key =
            estimate_distance(&landmark_bound, geometric_bound, start, goal_square - self.size.square(start));
        let max_budget = MAX_EXPANSIONS_PER_SQUARE * labels.len() as u64;
        let mut remaining_expansions = self.budget.saturating_mul((first_key as u64).saturating_add(2)).min(max_budget);
        queue.push(to_bucket(first_key), (start as u32, labels[start]))?;
        let mut last_bucket = u64::MAX;
        while queue.pop_min_bucket(current_bucket)? {
            while let Some((from, label)) = current_bucket.pop() {
                let (from, distance) = (from as usize, to_distance(label));
                if queue.current_bucket() > last_bucket {
                    return Ok(Outcome::Solved(()));
                } else if labels[from] != label {
                    continue;
                } else if from == goal {
                    self.target.record_goal(distance);
                    last_bucket = to_bucket(self.target.cutoff - parity_gap);
                    continue;
                } else if remaining_expansions == 0 {
                    return Ok(Outcome::Fallback);
                }
                remaining_expansions -= 1;
                // An index fits 32 bits, which divide faster.
                let from_goal =
                    Square::new((from as u32 / column_count).into(), (from as u32 % column_count).into()) - goal_square;
                for (group_index, (legal, offsets, jumps, lengths)) in groups.iter().enumerate() {
                    let follow_rule = |rule: usize| {
                        let to = from.wrapping_add_signed(offsets[rule]);
                        (to, distance + compute_cost(lengths[rule], from, to))
                    };
                    // Few moves improve a square, and unpredictably, so they are filtered without branches.
                    let improving_rules = list_bits(legal[from]).fold(0, |rules, rule| {
                        let (to, candidate) = follow_rule(rule);
                        rules | u8::from(to_label(candidate) > labels[to]) << rule
                    });
                    for rule in list_bits(improving_rules) {
                        // Two rules may share a move.
                        let (to, candidate) = follow_rule(rule);
                        if to_label(candidate) <= labels[to] {
                            continue;
                        }
                        reached.try_push(to as u32)?;
                        (labels[to], parent_rules[to]) = (to_label(candidate), (group_index * GROUP_SIZE + rule) as u8);
                        let key = candidate
                            + estimate_distance(&landmark_bound, geometric_bound, to, from_goal + jumps[rule]);
                        let (bucket, entry) = (to_bucket(key), (to as u32, labels[to]));
                        if bucket <= queue.current_bucket() {
                            current_bucket.try_push(entry)
                        } else {
                            queue.push(bucket, entry)
                        }?;
                    }
                }
                context.advance(WORK_PER_SQUARE)?;
            }
        }
        Ok(Outcome::Solved(()))
    }
}

/// A lower bound on the distance to the goal, from the square with `index` and `displacement`.
#[inline(always)]
fn estimate_distance(
    landmark_bound: &Option<LandmarkBound>,
    geometric_bound: LowerBound,
    index: usize,
    displacement: Move,
) -> f64 {
    let geometric = geometric_bound.evaluate(displacement);
    let Some(bound) = landmark_bound else { return geometric };
    let landmark = bound.estimate(index);
    if landmark > geometric { landmark } else { geometric }
}

#[inline(always)]
fn list_bits(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize % GROUP_SIZE);
        bits &= bits.wrapping_sub(1);
        index
    })
}
