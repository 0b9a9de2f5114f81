//! Every rule of movement, implemented from its definition. It shares no code with `graph`. The fuzz target includes
//! this file, so it uses only the public API.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use crate::{BigUint, Board, Costs, Lengths, Move, Number, Pay, Piece, Size, Square, Wrap};

pub const PRESET_NAMES: &[&str] = &[
    "4-way",
    "8-way",
    "ferz",
    "octile",
    "hex",
    "knight",
    "0,3",
    "2,5",
    "horse",
    "rook",
    "bishop",
    "queen",
    "nightrider",
];
/// The number of leading `PRESET_NAMES` that move only to adjacent squares.
pub const UNIT_REACH_PRESET_COUNT: usize = 5;

type Offset = (i64, i64);
/// For each square's index, the minimum cost of a move to each other square.
pub type AdjacencyList = Vec<BTreeMap<usize, f64>>;

#[derive(Clone, Debug)]
pub struct WallSpec {
    pub size: Size,
    pub wall_percent: u8,
    /// Values below 100, repeated in row-major order. Those in the top `wall_percent` are walls.
    pub percentiles: Vec<u8>,
}

/// Each `pattern` repeats in row-major order. An element is a percentile, of which the highest select `outlier`, and a
/// fraction of `max_cost`.
#[derive(Clone, Debug)]
pub enum CostSpec {
    None,
    Integer { max_cost: i64, outlier: i64, pattern: Vec<(u8, f64)> },
    Float { max_cost: i64, outlier: f64, outlier_percent: u8, pattern: Vec<(u8, f64)> },
}

#[derive(Clone, Debug)]
pub struct BoardSpec {
    pub walls: WallSpec,
    pub costs: CostSpec,
    pub wrap: Option<Wrap>,
    pub has_regions: bool,
}

#[derive(Clone, Debug)]
pub enum MoveSpec {
    Presets(Vec<&'static str>),
    Table(Vec<Offset>),
}

/// A list of lengths repeats if the piece needs more.
#[derive(Clone, Debug)]
pub enum LengthSpec {
    Default,
    Euclidean,
    Integer(Vec<i64>),
    Float(Vec<f64>),
}

/// A rider ignores every field but `moves`.
#[derive(Clone, Debug)]
pub struct PieceSpec {
    pub moves: MoveSpec,
    pub lengths: LengthSpec,
    pub is_walking: bool,
    pub pays_mean: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum MoveKind {
    Leap,
    Walk,
    Horse,
    Ride,
}

#[derive(Clone, Copy, Debug)]
struct ReferenceMove {
    offset: Offset,
    length: f64,
    kind: MoveKind,
}

/// A board and a piece, with an independent description of their rules. Its integer distances are exact as floats.
#[derive(Debug)]
pub struct ReferenceGraph {
    pub size: Size,
    pub board: Board,
    pub piece: Piece,
    pub has_float_distances: bool,
    is_open: Vec<bool>,
    costs: Option<Vec<f64>>,
    /// Which of two regions each square is in. No move leaves a region.
    regions: Vec<bool>,
    wrap: Option<Wrap>,
    pays_mean: bool,
    moves: Vec<ReferenceMove>,
}

fn list_symmetric_offsets(rows: i64, columns: i64) -> Vec<Offset> {
    let sign_pairs = [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter();
    sign_pairs.flat_map(|signs| [(rows * signs.0, columns * signs.1), (columns * signs.0, rows * signs.1)]).collect()
}

fn compute_squared_length((rows, columns): Offset) -> i64 {
    rows * rows + columns * columns
}

fn compute_length(offset: Offset) -> f64 {
    (compute_squared_length(offset) as f64).sqrt()
}

fn list_preset_moves(name: &str) -> Vec<ReferenceMove> {
    let king_offsets = [list_symmetric_offsets(0, 1), list_symmetric_offsets(1, 1)].concat();
    let (offsets, kind) = match name {
        "4-way" => (list_symmetric_offsets(0, 1), MoveKind::Leap),
        "8-way" => (king_offsets, MoveKind::Leap),
        "ferz" => (list_symmetric_offsets(1, 1), MoveKind::Leap),
        "octile" => (king_offsets, MoveKind::Walk),
        "hex" => (vec![(0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)], MoveKind::Leap),
        "knight" => (list_symmetric_offsets(1, 2), MoveKind::Leap),
        "0,3" => (list_symmetric_offsets(0, 3), MoveKind::Leap),
        "2,5" => (list_symmetric_offsets(2, 5), MoveKind::Leap),
        "horse" => (list_symmetric_offsets(1, 2), MoveKind::Horse),
        "rook" => (list_symmetric_offsets(0, 1), MoveKind::Ride),
        "bishop" => (list_symmetric_offsets(1, 1), MoveKind::Ride),
        "queen" => (king_offsets, MoveKind::Ride),
        "nightrider" => (list_symmetric_offsets(1, 2), MoveKind::Ride),
        _ => unreachable!("{name} is not in PRESET_NAMES"),
    };
    let get_length = |offset| if name == "octile" { compute_length(offset) } else { 1.0 };
    offsets.into_iter().map(|offset| ReferenceMove { offset, length: get_length(offset), kind }).collect()
}

impl WallSpec {
    /// Whether each square is open, in row-major order.
    pub fn build_mask(&self) -> Vec<bool> {
        let percentiles = self.percentiles.iter().cycle().take((self.size.rows * self.size.cols) as usize);
        percentiles.map(|&percentile| percentile < 100 - self.wall_percent).collect()
    }
}

impl PieceSpec {
    pub fn build_piece(&self) -> Piece {
        self.build_rules().0
    }

    /// The piece, its moves, and whether it makes distances floats.
    fn build_rules(&self) -> (Piece, Vec<ReferenceMove>, bool) {
        let (mut piece, mut moves, mut is_float): (Piece, Vec<_>, _) = match &self.moves {
            MoveSpec::Presets(names) => (
                names.join("+").parse().unwrap(),
                names.iter().flat_map(|name| list_preset_moves(name)).collect(),
                names.contains(&"octile"),
            ),
            MoveSpec::Table(offsets) => (
                Piece::from_moves(offsets.iter().copied().map(Move::from)).unwrap(),
                offsets.iter().map(|&offset| ReferenceMove { offset, length: 1.0, kind: MoveKind::Leap }).collect(),
                false,
            ),
        };
        if moves.iter().any(|rule| rule.kind == MoveKind::Ride) {
            return (piece, moves, is_float);
        }
        let length_pattern: Vec<Number> = match &self.lengths {
            LengthSpec::Default => Vec::new(),
            LengthSpec::Euclidean => {
                moves.iter_mut().for_each(|rule| rule.length = compute_length(rule.offset));
                (piece, is_float) = (piece.with_lengths(&Lengths::Euclidean).unwrap(), true);
                Vec::new()
            }
            LengthSpec::Integer(lengths) => lengths.iter().copied().map(Number::Integer).collect(),
            LengthSpec::Float(lengths) => lengths.iter().copied().map(Number::Float).collect(),
        };
        if !length_pattern.is_empty() {
            // A table takes one length for each move, and a preset one for each distinct geometric length.
            let is_table = matches!(self.moves, MoveSpec::Table(_));
            let squared_lengths: BTreeSet<i64> = moves.iter().map(|rule| compute_squared_length(rule.offset)).collect();
            let length_count = if is_table { moves.len() } else { squared_lengths.len() };
            let lengths: Vec<Number> = length_pattern.into_iter().cycle().take(length_count).collect();
            for (index, rule) in moves.iter_mut().enumerate() {
                let rank = squared_lengths.range(..compute_squared_length(rule.offset)).count();
                rule.length = lengths[if is_table { index } else { rank }].to_f64();
            }
            is_float = matches!(lengths.first(), Some(Number::Float(_)));
            piece = piece.with_lengths(&Lengths::Each(lengths)).unwrap();
        }
        // Paying along a longer line rounds in an order of its own, so `tests/terrain.rs` checks it with a tolerance.
        let has_long_moves = moves.iter().any(|rule| compute_squared_length(rule.offset) > 2);
        if self.is_walking && !(self.pays_mean && has_long_moves) {
            moves.iter_mut().for_each(|rule| rule.kind = MoveKind::Walk);
            piece = piece.with_walking().unwrap();
        }
        if self.pays_mean {
            (piece, is_float) = (piece.with_pay(Pay::Mean).unwrap(), true);
        }
        (piece, moves, is_float)
    }
}

impl ReferenceGraph {
    /// The board has at least one open square.
    pub fn new(board_spec: &BoardSpec, piece_spec: &PieceSpec) -> Self {
        let (piece, moves, has_float_lengths) = piece_spec.build_rules();
        let (size, mut is_open) = (board_spec.walls.size, board_spec.walls.build_mask());
        let first_open_index = is_open.iter().position(|&is_open| is_open).unwrap_or(0);
        is_open[first_open_index] = true;
        let mut board = Board::from_bools(size.rows, size.cols, &is_open).unwrap();
        // Walls get invalid costs, which the board must ignore.
        let costs: Option<Vec<f64>> = match &board_spec.costs {
            CostSpec::None => None,
            CostSpec::Integer { max_cost, outlier, pattern } => {
                let get_cost = |(&is_open, &(percentile, fraction)): (&bool, &(u8, f64))| match percentile {
                    _ if !is_open => -3,
                    97.. => *outlier,
                    _ => 1 + (fraction * *max_cost as f64) as i64,
                };
                let costs: Vec<i64> = is_open.iter().zip(pattern.iter().cycle()).map(get_cost).collect();
                board = board.with_costs(&Costs::new(&board, &costs).unwrap()).unwrap();
                Some(costs.iter().map(|&cost| cost as f64).collect())
            }
            CostSpec::Float { max_cost, outlier, outlier_percent, pattern } => {
                let get_cost = |(&is_open, &(percentile, fraction)): (&bool, &(u8, f64))| match percentile {
                    _ if !is_open => f64::NAN,
                    _ if percentile >= 100 - outlier_percent => *outlier,
                    _ => 0.5 + fraction * *max_cost as f64,
                };
                let mut costs: Vec<f64> = is_open.iter().zip(pattern.iter().cycle()).map(get_cost).collect();
                costs[first_open_index] = costs[first_open_index].min(1e30);
                board = board.with_costs(&Costs::new(&board, &costs).unwrap()).unwrap();
                is_open.iter_mut().zip(&costs).for_each(|(is_open, cost)| *is_open &= cost.is_finite());
                Some(costs)
            }
        };
        let get_region = |index| board_spec.has_regions && (index / size.cols + index % size.cols / 3) % 9 < 4;
        let regions: Vec<bool> = (0..size.rows * size.cols).map(get_region).collect();
        if board_spec.has_regions {
            board = board.with_region(&regions.iter().map(|&region| region.into()).collect::<Vec<u8>>()).unwrap();
        }
        let (wrap, board) = (board_spec.wrap, board.with_wrap(board_spec.wrap).unwrap());
        let has_float_distances = has_float_lengths || matches!(board_spec.costs, CostSpec::Float { .. });
        let pays_mean = piece_spec.pays_mean && moves.iter().all(|rule| rule.kind != MoveKind::Ride);
        Self { size, board, piece, has_float_distances, is_open, costs, regions, wrap, pays_mean, moves }
    }

    pub fn list_open_squares(&self) -> Vec<Square> {
        (0..self.is_open.len()).filter(|&index| self.is_open[index]).map(|index| self.size.square(index)).collect()
    }

    /// The index of the square at an offset from `from`, if it is open and in the same region.
    fn find_accessible_index(&self, from: Square, (row_offset, column_offset): Offset) -> Option<usize> {
        let mut to = Square::new(from.row + row_offset, from.col + column_offset);
        if matches!(self.wrap, Some(Wrap::Rows | Wrap::Both)) {
            to.row = to.row.rem_euclid(self.size.rows);
        }
        if matches!(self.wrap, Some(Wrap::Cols | Wrap::Both)) {
            to.col = to.col.rem_euclid(self.size.cols);
        }
        let index = self.size.contains(to).then(|| self.size.index(to))?;
        (self.is_open[index] && self.regions[index] == self.regions[self.size.index(from)]).then_some(index)
    }

    pub fn build_edges(&self) -> AdjacencyList {
        let mut edges = vec![BTreeMap::new(); self.is_open.len()];
        for (from, successors) in edges.iter_mut().enumerate().filter(|&(from, _)| self.is_open[from]) {
            let find_index = |offset| self.find_accessible_index(self.size.square(from), offset);
            for &ReferenceMove { offset: (rows, columns), length, kind } in &self.moves {
                let bounding_box = (rows.min(0)..=rows.max(0))
                    .flat_map(|row| (columns.min(0)..=columns.max(0)).map(move |column| (row, column)));
                let mut crossed_offsets = bounding_box
                    .filter(|(row, column)| 2 * (row * columns - column * rows).abs() <= rows.abs() + columns.abs());
                let orthogonal_offset =
                    if rows.abs() > columns.abs() { (rows.signum(), 0) } else { (0, columns.signum()) };
                let max_repeat_count = match kind {
                    MoveKind::Walk if crossed_offsets.any(|offset| find_index(offset).is_none()) => 0,
                    MoveKind::Horse if find_index(orthogonal_offset).is_none() => 0,
                    MoveKind::Ride => self.size.rows * self.size.cols,
                    _ => 1,
                };
                for to in (1..=max_repeat_count)
                    .map_while(|count| find_index((rows * count, columns * count)).filter(|&to| to != from))
                {
                    let cost = match &self.costs {
                        None => length,
                        Some(costs) if self.pays_mean => length * ((costs[from] + costs[to]) / 2.0),
                        Some(costs) => length * costs[to],
                    };
                    successors
                        .entry(to)
                        .and_modify(|min_cost: &mut f64| *min_cost = min_cost.min(cost))
                        .or_insert(cost);
                }
            }
        }
        edges
    }
}

pub fn reverse_edges(edges: &AdjacencyList) -> AdjacencyList {
    let mut reversed = vec![BTreeMap::new(); edges.len()];
    for (from, successors) in edges.iter().enumerate() {
        for (&to, &cost) in successors {
            reversed[to].insert(from, cost);
        }
    }
    reversed
}

/// Dijkstra's algorithm. Each of `sources` is an index and its initial distance.
pub fn compute_distances(edges: &AdjacencyList, sources: &[(usize, f64)]) -> Vec<f64> {
    let mut distances = vec![f64::INFINITY; edges.len()];
    let mut heap: BinaryHeap<_> = sources.iter().map(|&(index, distance)| (Number::Float(-distance), index)).collect();
    while let Some((negated_distance, index)) = heap.pop() {
        let distance = 0.0 - negated_distance.to_f64();
        if distance < distances[index] {
            distances[index] = distance;
            heap.extend(edges[index].iter().map(|(&to, cost)| (Number::Float(-(distance + cost)), to)));
        }
    }
    distances
}

/// The number of shortest paths from `start` to each square. The edge costs must be integers.
pub fn count_paths(edges: &AdjacencyList, start: usize) -> Vec<BigUint> {
    let (distances, mut counts) = (compute_distances(edges, &[(start, 0.0)]), vec![BigUint::ZERO; edges.len()]);
    counts[start] = 1u32.into();
    let mut reached_indices: Vec<usize> = (0..edges.len()).filter(|&index| distances[index].is_finite()).collect();
    reached_indices.sort_by_key(|&index| Number::Float(distances[index]));
    for from in reached_indices {
        for (&to, cost) in &edges[from] {
            if distances[from] + cost == distances[to] {
                counts[to] = &counts[to] + &counts[from];
            }
        }
    }
    counts
}
