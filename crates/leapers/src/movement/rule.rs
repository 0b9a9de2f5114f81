//! One move of a piece, with its length and the squares that can block it.

use std::hash::{Hash, Hasher};

use crate::base::{Move, Number};

/// What a move needs of the squares between its ends. The least restrictive is listed first, so that a piece's sorted rules put it
/// before any that it makes redundant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum BlockingRule {
    /// The jump may be repeated any number of times in one move, over open squares.
    Ride,
    /// Nothing: only the landing square matters.
    Leap,
    /// The square one step along the long side of the jump is open.
    Leg,
    /// Every square that the line between the two centers crosses is open, and so are some that it only touches.
    Walk(CutCorners),
}

/// Where a walking move's line passes exactly through a corner, how many of the two squares that it only touches may be
/// walls. It parses from `none`, `one` or `both`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CutCorners {
    /// It can slip through a diagonal line of walls, as in GRASS.
    Both,
    /// It can pass the corner of a wall, but not between two.
    One,
    /// Both squares must be open.
    #[default]
    None,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub jump: Move,
    pub length: Number,
    pub blocking: BlockingRule,
    /// The squares other than its ends that must be open, counted from where the move starts, and sorted. They lie
    /// within the rectangle of the two ends, which the solvers and the windows rely on.
    pub clearance_offsets: Vec<Move>,
    /// Of each pair of such squares, at least one must be open. They are sorted.
    pub corner_pairs: Vec<[Move; 2]>,
    /// For a walking move, the squares between its ends that its line crosses, from its start up to its middle. Each has
    /// the length inside it, relative to that inside an end. The second half of the line is their mirror image.
    pub line: Vec<(Move, f64)>,
}

impl Rule {
    pub fn new(jump: Move, length: Number, blocking: BlockingRule) -> Self {
        let (mut clearance_offsets, mut corner_pairs, mut line) = (Vec::new(), Vec::new(), Vec::new());
        match blocking {
            BlockingRule::Ride | BlockingRule::Leap => {}
            BlockingRule::Leg => clearance_offsets.push(Move::new(jump.rows / 2, jump.cols / 2)),
            BlockingRule::Walk(cut_corners) => {
                let (crossed, corners): (Vec<_>, Vec<_>) =
                    list_touched_squares(jump).partition(|&offset| measure_crossing(jump, offset) > 0);
                let end_length = measure_crossing(jump, jump) as f64;
                // A middle square is its own mirror image, so it counts twice.
                let get_weight = |offset: Move| {
                    measure_crossing(jump, offset) as f64 / end_length / if offset + offset == jump { 2.0 } else { 1.0 }
                };
                line.extend(crossed[..crossed.len().div_ceil(2)].iter().map(|&offset| (offset, get_weight(offset))));
                clearance_offsets = crossed;
                match cut_corners {
                    CutCorners::None => clearance_offsets.extend(corners),
                    CutCorners::One => corner_pairs = pair_corner_squares(jump, corners),
                    CutCorners::Both => {}
                }
                clearance_offsets.sort_unstable();
            }
        }
        debug_assert!(clearance_offsets.iter().all(|offset| offset.max_magnitudes(jump) == jump.max_magnitudes(jump)
            && offset.rows * jump.rows >= 0
            && offset.cols * jump.cols >= 0));
        let is_step = jump.squared_length() <= 1 && matches!(blocking, BlockingRule::Walk(_));
        Self {
            jump,
            length,
            blocking: if is_step { BlockingRule::Leap } else { blocking },
            clearance_offsets,
            corner_pairs,
            line,
        }
    }

    /// Whether a square other than its ends can block it.
    pub fn can_be_blocked(&self) -> bool {
        !self.clearance_offsets.is_empty() || !self.corner_pairs.is_empty()
    }

    /// The fraction of its line that is inside one of its ends.
    pub fn end_fraction(&self) -> f64 {
        0.5 / self.jump.rows.abs().max(self.jump.cols.abs()) as f64
    }

    pub fn is_rider(&self) -> bool {
        self.blocking == BlockingRule::Ride
    }

    /// The rule that undoes this one. It is blocked by the same squares.
    pub fn to_reversed(&self) -> Self {
        if let BlockingRule::Walk(_) = self.blocking {
            return Self::new(-self.jump, self.length, self.blocking);
        }
        let from_landing = |offset: &Move| Move::new(offset.rows - self.jump.rows, offset.cols - self.jump.cols);
        let mut clearance_offsets: Vec<Move> = self.clearance_offsets.iter().map(from_landing).collect();
        clearance_offsets.sort_unstable();
        Self { jump: -self.jump, clearance_offsets, ..self.clone() }
    }

    /// Whether it is the one of two opposite rides that stands for their axis.
    pub fn is_forward_ride(&self) -> bool {
        self.is_rider() && self.jump > Move::default()
    }

    /// Whether this rule allows all that `other` does, at no greater length.
    pub fn covers(&self, other: &Self) -> bool {
        let is_subset =
            self.clearance_offsets.iter().all(|offset| other.clearance_offsets.binary_search(offset).is_ok());
        let has_same_corners = self.corner_pairs.is_empty() || self.blocking <= other.blocking;
        // Two moves may pay for different squares.
        let has_same_line = self.line.is_empty() == other.line.is_empty();
        has_same_corners
            && has_same_line
            && self.jump == other.jump
            && (self.is_rider() || !other.is_rider())
            && self.length <= other.length
            && is_subset
    }
}

impl Rule {
    /// The other fields follow from these.
    fn identity(&self) -> (Move, Number, BlockingRule, &[Move]) {
        (self.jump, self.length, self.blocking, &self.clearance_offsets)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// The length of the line of `jump` inside the square at `offset`, in a unit that depends only on `jump`.
fn measure_crossing(jump: Move, offset: Move) -> i64 {
    let (rows, columns) = (jump.rows.abs().max(1), jump.cols.abs().max(1));
    // The line is within a square's row, or its column, for an interval of these units.
    let find_interval = |part: i64, offset: i64, scale: i64| match part {
        0 => [0, 2 * rows * columns],
        _ => [(2 * offset.abs() - 1) * scale, (2 * offset.abs() + 1) * scale],
    };
    let [first, second] = [find_interval(jump.rows, offset.rows, columns), find_interval(jump.cols, offset.cols, rows)];
    first[1].min(second[1]).min(2 * rows * columns) - first[0].max(second[0]).max(0)
}

/// Groups the squares that the line of `jump` touches only at a point, by that point.
fn pair_corner_squares(jump: Move, mut squares: Vec<Move>) -> Vec<[Move; 2]> {
    squares.sort_unstable_by_key(|&offset| (offset.rows.abs() + offset.cols.abs(), offset.rows * jump.rows.signum()));
    squares.as_chunks().0.to_vec()
}

/// The squares between the ends of `jump` that its line touches, if only at a point. Those are the (r,c) of its
/// bounding box with 2|rC - cR| <= |R| + |C|.
pub(crate) fn list_touched_squares(jump: Move) -> impl Iterator<Item = Move> {
    let (rows, cols) = (jump.rows.abs(), jump.cols.abs());
    let squares = (0..=rows).flat_map(move |row| {
        // The columns within half a square of the line, with one to spare on each side.
        let near = match rows {
            0 => 0..=cols,
            _ => ((2 * row - 1) * cols / (2 * rows) - 1).max(0)..=((2 * row + 1) * cols / (2 * rows) + 1).min(cols),
        };
        let touched = near.filter(move |col| 2 * (row * cols - col * rows).abs() <= rows + cols);
        touched.map(move |col| Move::new(row * jump.rows.signum(), col * jump.cols.signum()))
    });
    squares.filter(move |&square| square != Move::default() && square != jump)
}
