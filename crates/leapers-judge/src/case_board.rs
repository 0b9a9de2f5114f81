//! One case of a contest input as a board, so that it can be drawn.

use leapers::{Board, Size, Square};
use leapers_formats::read::{BoardFile, Pond, Text};
use leapers_formats::{Error, Result};

use crate::case::{self, Case};

/// A case that breaks its problem's constraints is solved only up to this many squares.
const MAX_UNCONSTRAINED_SQUARES: i64 = 10_000;

pub struct CaseBoard {
    /// It marks the piece, the start and, if the problem has one, the goal.
    pub file: BoardFile,
    /// Whether the problem adds pads on water.
    pub is_bridge: bool,
}

/// The result of [`Problem::read_case`](crate::Problem::read_case).
pub struct SolvedCase {
    pub board: CaseBoard,
    pub case_count: usize,
    /// Whether the case satisfies the problem's constraints.
    pub is_valid: bool,
    /// The judge's output for this case. `None` if it is both invalid and large.
    pub output: Option<String>,
}

impl CaseBoard {
    pub(crate) fn from_open_board(size: Size, [a, b]: [i64; 2], start: Square, goal: Option<Square>) -> Result<Self> {
        let mut file = BoardFile::from(Board::open(size.rows, size.cols)?);
        (file.starts, file.goals) = (vec![start].into(), Vec::from_iter(goal).into());
        file.piece = Some(if [a.min(b), a.max(b)] == [1, 2] { "knight".into() } else { format!("{a},{b}") });
        Ok(Self { file, is_bridge: false })
    }

    /// `leaper` is `None` for the knight.
    pub(crate) fn from_pond(pond: &Pond, leaper: Option<[i64; 2]>, is_bridge: bool) -> Result<Self> {
        Ok(Self { file: pond.to_board_file(leaper)?, is_bridge })
    }
}

pub(crate) fn read_case<C: Case>(text: &Text, index: usize) -> Result<SolvedCase> {
    let cases = case::read_file::<C>(text)?;
    let case_count = cases.len();
    let make_error = || Error::Argument(format!("the input has {case_count} cases, so there is no case {}", index + 1));
    let case = cases.get(index).ok_or_else(make_error)?;
    let (board, is_valid) = (case.to_board()?, case.is_valid());
    let is_small = board.file.board.field_size().is_ok_and(|size| size.rows * size.cols <= MAX_UNCONSTRAINED_SQUARES);
    let output = (is_valid || is_small).then(|| case::format_output(std::slice::from_ref(case))).transpose()?;
    Ok(SolvedCase { board, case_count, is_valid, output })
}
