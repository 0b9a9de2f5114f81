//! The moves of a piece of reach 1: three from each line to the next, in each of four directions.

use super::lanes::Lane;
use crate::base::Move;
use crate::graph::{EdgeCostMode, Graph};
use crate::movement::{BlockingRule, CutCorners};

/// The axis whose lines are a tile's rows, so that its sweeps are vertical.
pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 1;

/// The properties that the kernel branches on. It is specialized for common stencils, which removes the branches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stencil {
    pub diagonals: Diagonals,
    pub clearance: Clearance,
    /// `None` without costs.
    pub cost_mode: Option<EdgeCostMode>,
}

/// What a diagonal move requires of the two squares beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clearance {
    None,
    /// Both are open.
    Strict,
    /// As `TileData::cut_corners` says, which spares the test in a tile where it blocks no move.
    PerTile,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Diagonals {
    /// There are only the four straight moves, of one length.
    None,
    /// The straight moves have one length, and the diagonals have another that is no shorter. Float lanes also allow
    /// a straight length for each axis.
    Uniform,
    /// Each move may have any length, or be absent.
    Arbitrary,
}

#[derive(Clone, Copy)]
pub(super) struct Moves<L> {
    pub stencil: Stencil,
    pub cut_corners: CutCorners,
    /// Indexed by axis, direction (0 backward, 1 forward) and lane offset + 1. [`Lane::INFINITY`] for an absent move.
    /// Halved for [`EdgeCostMode::Mean`].
    pub lengths: [[[L; 3]; 2]; 2],
}

impl<L: Lane> Moves<L> {
    pub fn new(graph: &Graph) -> Self {
        let cost_mode = graph.board.costs().map(|_| graph.cost_mode);
        let mut matrix = [[L::INFINITY; 3]; 3];
        for rule in graph.piece.rules() {
            let Move { rows, cols } = rule.jump;
            let factor = if cost_mode == Some(EdgeCostMode::Mean) { 0.5 } else { 1.0 };
            matrix[(rows + 1) as usize][(cols + 1) as usize] = L::from_f64(rule.length.to_f64() * factor);
        }
        let lengths = [[matrix[0], matrix[2]], [matrix.map(|row| row[0]), matrix.map(|row| row[2])]];
        let [diagonal, straight, _] = matrix[0];
        let straights = [straight, if L::IS_FLOAT { matrix[1][0] } else { straight }];
        let is_symmetric = lengths
            .iter()
            .zip(straights)
            .all(|(triples, straight)| straight < L::INFINITY && *triples == [[diagonal, straight, diagonal]; 2]);
        let diagonals = match is_symmetric {
            true if diagonal == L::INFINITY => Diagonals::None,
            true if diagonal >= straight => Diagonals::Uniform,
            _ => Diagonals::Arbitrary,
        };
        let cut_corners = graph
            .piece
            .rules()
            .iter()
            .find_map(|rule| if let BlockingRule::Walk(corners) = rule.blocking { Some(corners) } else { None });
        let cut_corners = cut_corners.unwrap_or(CutCorners::Both);
        let clearance = match cut_corners {
            CutCorners::Both => Clearance::None,
            CutCorners::None if !L::IS_FLOAT || cost_mode.is_none() => Clearance::Strict,
            _ => Clearance::PerTile,
        };
        Self { stencil: Stencil { diagonals, clearance, cost_mode }, cut_corners, lengths }
    }
}
