//! The search itself, for any source of jumps.

use super::queue::NodeQueue;
use super::steps::{StepLengths, compute_min_detour};
use crate::base::memory::{Grow, try_zeroed};
use crate::base::{Result, Size};
use crate::index::jumps::{Direction, Jump, JumpSource, Vector, has_forced_turn};
use crate::index::landmarks::LandmarkBound;
use crate::runtime::Context;
use crate::solver::interface::Outcome;

/// The search falls back at this key, two million steps, so that no sum overflows.
const MAX_KEY: u64 = 1 << 62;
/// A diagonal is suspended once its key exceeds the current one by this fraction of the distance left.
const SUSPEND_DIVISOR: u64 = 8;
/// The search falls back at this many nodes for each square, which keeps the worst case linear.
const MAX_NODES_PER_SQUARE: usize = 2;
/// Squares that a field reaches in the time that one node takes to expand.
const WORK_PER_NODE: usize = 16;
/// Nodes before the first check of whether the goal is enclosed, and for each square that a check may visit.
const FIRST_CHECK_NODE_COUNT: usize = 2048;
const NODES_PER_CHECKED_SQUARE: usize = 64;

#[derive(Default)]
pub(super) struct SearchState {
    /// A node never changes. A shorter path to its square adds another.
    nodes: Vec<Node>,
    /// For each square, the complement of its shortest distance as a jump point, so that 0 is unreached.
    inverted_distances: Vec<u64>,
    queue: NodeQueue,
    /// The result. Each is joined to the next by diagonal steps and then straight ones.
    pub waypoints: Vec<Vector>,
}

impl SearchState {
    pub fn reset(&mut self, size: Size) -> Result<()> {
        if self.inverted_distances.is_empty() {
            self.inverted_distances = try_zeroed(size.count_squares()?)?;
        }
        self.nodes.drain(..).for_each(|node| self.inverted_distances[size.index(node.square.into())] = 0);
        self.queue.clear();
        self.waypoints.clear();
        Ok(())
    }
}

/// A jump point or, if `direction` is diagonal, a suspended diagonal.
#[derive(Clone, Copy)]
struct Node {
    distance: u64,
    key: u64,
    square: Vector,
    parent: u32,
    next_in_bucket: u32,
    direction: Direction,
}

pub(super) struct JumpSearch<'a, J> {
    jumps: &'a J,
    landmark_bound: Option<LandmarkBound<'a>>,
    keys_per_distance: f64,
    lengths: StepLengths,
    size: Size,
    goal: Vector,
    state: &'a mut SearchState,
    /// A key's bucket is its excess over `start_key`, shifted right by `bucket_shift`. No detour fits a bucket.
    start_key: u64,
    bucket_shift: u32,
    /// The node that is being expanded, and the key at which its diagonals are suspended.
    parent: u32,
    suspend_key: u64,
    /// The shortest distance to the goal so far, and the last node of that path.
    best_distance: u64,
    best_parent: u32,
}

impl<'a, J: JumpSource> JumpSearch<'a, J> {
    #[inline(always)]
    pub fn new(
        jumps: &'a J,
        landmark_bound: Option<LandmarkBound<'a>>,
        lengths: StepLengths,
        size: Size,
        goal: Vector,
        state: &'a mut SearchState,
    ) -> Self {
        let keys_per_distance = lengths.straight_key as f64 / lengths.lengths[0].to_f64();
        Self {
            jumps,
            landmark_bound,
            keys_per_distance,
            lengths,
            size,
            goal,
            state,
            start_key: 0,
            bucket_shift: compute_min_detour(lengths.straight_key, lengths.diagonal_key).max(1).ilog2(),
            parent: 0,
            suspend_key: 0,
            best_distance: u64::MAX,
            best_parent: 0,
        }
    }

    /// Returns whether there is a path, whose waypoints it then leaves in the state. `is_goal_enclosed` may visit the
    /// number of squares that it is passed.
    #[inline(always)]
    pub fn run(
        mut self,
        context: &mut Context,
        start: Vector,
        is_goal_enclosed: impl Fn(usize) -> Result<bool>,
    ) -> Result<Outcome<bool>> {
        let mut next_check = FIRST_CHECK_NODE_COUNT;
        let (key, direction) = (self.estimate(start), Direction::STRAIGHT[0]);
        self.state.nodes.try_push(Node { distance: 0, key, square: start, parent: 0, next_in_bucket: 0, direction })?;
        self.state.inverted_distances[self.size.index(start.into())] = !0;
        self.start_key = key;
        self.set_suspend_key(key, 0);
        self.expand_start(start)?;
        while let Some((bucket, node_index)) = self.state.queue.find_min_bucket() {
            let Node { distance, key, square, next_in_bucket, direction, .. } = self.state.nodes[node_index as usize];
            self.state.queue.remove_head(next_in_bucket);
            if key >= self.best_distance {
                if bucket > self.get_bucket(self.best_distance) {
                    break;
                }
                continue;
            }
            if key > MAX_KEY || self.state.nodes.len() > MAX_NODES_PER_SQUARE * self.state.inverted_distances.len() {
                return Ok(Outcome::Fallback);
            }
            if self.state.nodes.len() > next_check {
                if is_goal_enclosed(next_check / NODES_PER_CHECKED_SQUARE)? {
                    return Ok(Outcome::Solved(false));
                }
                next_check = next_check.saturating_mul(4);
            }
            self.parent = node_index;
            self.set_suspend_key(key, distance);
            if !direction.is_straight() {
                self.scan_diagonal(square, distance, direction)?;
            } else if self.state.inverted_distances[self.size.index(square.into())] == !distance {
                let is_open_ahead = self.scan_straight(square, distance, direction)?;
                for side in direction.list_perpendicular() {
                    if has_forced_turn(self.jumps, square, direction, side)
                        && (!self.lengths.has_diagonals || self.scan_straight(square, distance, side)? && is_open_ahead)
                    {
                        self.scan_diagonal(square, distance, direction.combine(side))?;
                    }
                }
            }
            context.advance(WORK_PER_NODE)?;
        }
        if self.best_distance == u64::MAX {
            return Ok(Outcome::Solved(false));
        }
        let SearchState { nodes, waypoints, .. } = self.state;
        waypoints.try_push(self.goal)?;
        let mut ancestors =
            std::iter::successors(Some(self.best_parent), |&index| (index > 0).then(|| nodes[index as usize].parent));
        ancestors.try_for_each(|index| waypoints.try_push(nodes[index as usize].square))?;
        waypoints.reverse();
        Ok(Outcome::Solved(true))
    }

    #[inline(always)]
    fn expand_start(&mut self, start: Vector) -> Result<()> {
        let (has_diagonals, [left, right]) = (self.lengths.has_diagonals, Direction::HORIZONTAL);
        let horizontals = [(left, self.scan_straight(start, 0, left)?), (right, self.scan_straight(start, 0, right)?)];
        for vertical in Direction::VERTICAL {
            let is_open = has_diagonals && self.scan_straight(start, 0, vertical)?;
            for (horizontal, is_side_open) in horizontals {
                if is_open && is_side_open || !has_diagonals && horizontal == left {
                    self.scan_diagonal(start, 0, vertical.combine(horizontal))?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn set_suspend_key(&mut self, key: u64, distance: u64) {
        self.suspend_key = key + (key - distance) / SUSPEND_DIVISOR + 4 * self.lengths.straight_key;
    }

    #[inline(always)]
    fn estimate(&self, square: Vector) -> u64 {
        // A closure would not be inlined, and so would not get the vector instructions.
        let landmark_key = match &self.landmark_bound {
            Some(bound) => (bound.estimate(self.size.index(square.into())) * self.keys_per_distance) as i64,
            None => 0,
        };
        (self.lengths.compute_key(self.goal - square) as i64).max(landmark_key) as u64
    }

    /// Queues the next jump point from `from`, or records a path to the goal. Returns whether the first step is open.
    #[inline(always)]
    fn scan_straight(&mut self, from: Vector, distance: u64, direction: Direction) -> Result<bool> {
        let (jump, step, to_goal) =
            (self.jumps.find_straight_jump(from, direction), direction.to_step(), self.goal - from);
        let is_goal_in_line = to_goal.row * step.column == to_goal.column * step.row;
        if is_goal_in_line && (0..=jump.step_count()).contains(&to_goal.dot(step)) {
            let distance = distance + to_goal.dot(step) as u64 * self.lengths.straight_key;
            if distance < self.best_distance {
                (self.best_distance, self.best_parent) = (distance, self.parent);
            }
        } else if jump.is_jump_point() {
            self.relax(from, distance, direction, jump)?;
        }
        Ok(jump.step_count() > 0)
    }

    #[inline(always)]
    fn relax(&mut self, from: Vector, distance: u64, direction: Direction, jump: Jump) -> Result<()> {
        let square = from + direction.to_step() * jump.step_count();
        let distance = distance + jump.step_count() as u64 * self.lengths.straight_key;
        let index = self.size.index(square.into());
        if !distance > self.state.inverted_distances[index] {
            // The node comes first, so that `reset` finds every entry after a failed allocation.
            self.enqueue(square, distance, direction)?;
            self.state.inverted_distances[index] = !distance;
        }
        Ok(())
    }

    #[inline(always)]
    fn enqueue(&mut self, square: Vector, distance: u64, direction: Direction) -> Result<()> {
        self.jumps.prefetch_jumps(square);
        let key = distance + self.estimate(square);
        let next_in_bucket = self.state.queue.push(self.get_bucket(key), self.state.nodes.len() as u32)?;
        self.state.nodes.try_push(Node { distance, key, square, parent: self.parent, next_in_bucket, direction })
    }

    #[inline(always)]
    fn get_bucket(&self, key: u64) -> usize {
        (key.saturating_sub(self.start_key) >> self.bucket_shift) as usize
    }

    /// Follows a diagonal from `square`; the squares beside its first step are open. Without diagonal moves, it follows
    /// the vertical part of `direction`.
    #[inline(always)]
    fn scan_diagonal(&mut self, mut square: Vector, mut distance: u64, direction: Direction) -> Result<()> {
        let has_diagonals = self.lengths.has_diagonals;
        let (heading, step_key, sides) = match has_diagonals {
            true => (direction, self.lengths.diagonal_key, direction.split()),
            false => (direction.split()[0], self.lengths.straight_key, Direction::HORIZONTAL),
        };
        let step = heading.to_step();
        loop {
            let (jump, to_goal) = (self.jumps.find_diagonal_jump(square, heading), self.goal - square);
            // The diagonal also stops where it crosses the goal's row or column.
            let steps_to_goal_line =
                (to_goal.row * step.row).min(if has_diagonals { to_goal.column * step.column } else { i32::MAX });
            let step_count = match jump.step_count() {
                step_count if (1..=step_count).contains(&steps_to_goal_line) => steps_to_goal_line,
                step_count if jump.is_jump_point() => step_count,
                _ => return Ok(()),
            };
            square = square + step * step_count;
            distance += step_count as u64 * step_key;
            let are_sides_open =
                self.scan_straight(square, distance, sides[0])? & self.scan_straight(square, distance, sides[1])?;
            if has_diagonals && !are_sides_open {
                return Ok(());
            }
            if distance + self.lengths.compute_key(self.goal - square) > self.suspend_key {
                return self.enqueue(square, distance, direction);
            }
        }
    }
}
