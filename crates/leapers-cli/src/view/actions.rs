//! The edits that the page can request.

use std::collections::BTreeSet;
use std::sync::Arc;

use leapers::{Board, Costs, Edit, Number, Piece, Search, Size, Square, Wrap};
use serde::Deserialize;

use super::document::{Document, MAX_ENDPOINT_COUNT, check_size};
use super::export::FileArguments;
use super::input;
use crate::error::{Error, Result};
use crate::layer::LayerKind;

const MAX_BRUSH_RADIUS: u8 = 16;
/// A stroke that covers more squares is refused.
const MAX_STROKE_AREA: i64 = 1 << 22;

type Pair = (i64, i64);

/// The `Action` of `page/types.js`.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Action {
    MoveStart {
        index: usize,
        square: Pair,
    },
    MoveGoal {
        index: usize,
        square: Pair,
    },
    /// Adds a start, or removes one that is not the last.
    ToggleStart {
        square: Pair,
    },
    Paint {
        brush: Brush,
        from: Pair,
        to: Pair,
        radius: u8,
        cost: String,
    },
    Resize {
        row_count: i64,
        column_count: i64,
    },
    Clear,
    SetPiece {
        piece: String,
    },
    SetWrap {
        wrap: Option<String>,
    },
    SetLayer {
        layer: Option<LayerKind>,
    },
    SetPathOptions {
        is_bridge: bool,
        is_smooth: bool,
    },
    /// Reads the contest input again. Without `problem`, it is a board file.
    SelectCase {
        problem: Option<String>,
        index: usize,
    },
    Undo,
    Redo,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Brush {
    Wall,
    Water,
    Cost,
    Erase,
}

impl Action {
    pub fn changes_layer(&self) -> bool {
        !matches!(self, Self::MoveGoal { .. })
    }

    /// Returns whether `document` has changed. The session handles undo and redo.
    pub fn apply(self, document: &mut Document) -> Result<bool> {
        if let Some(contest) = &mut document.contest {
            contest.is_edited |= !matches!(self, Self::SetLayer { .. });
        }
        match self {
            Self::MoveStart { index, square } => {
                return Ok(move_endpoint(&document.search, &mut document.starts, index, square));
            }
            Self::MoveGoal { index, square } => {
                return Ok(move_endpoint(&document.search, &mut document.goals, index, square));
            }
            Self::ToggleStart { square } => return Ok(toggle_start(document, square.into())),
            Self::Paint { brush, from, to, radius, cost } => {
                let squares = list_stroke_squares(document.size, [from.into(), to.into()], radius)?;
                return paint_squares(document, brush, squares, &cost);
            }
            Self::Resize { row_count, column_count } => {
                resize_board(document, Size { rows: row_count, cols: column_count })?
            }
            Self::Clear => {
                let board = Board::open(document.size.rows, document.size.cols)?;
                replace_board(document, board, None)?;
            }
            Self::SetPiece { piece } => {
                document.search = Search::new(document.board(), &piece.parse::<Piece>()?)?;
                document.is_piece_chosen = true;
            }
            Self::SetWrap { wrap } => {
                let board = document.board().with_wrap(wrap.map(|wrap| wrap.parse::<Wrap>()).transpose()?)?;
                document.search = Search::new(&board, document.search.piece())?;
            }
            Self::SetLayer { layer } => document.layer = layer,
            Self::SetPathOptions { is_bridge, is_smooth } => {
                (document.is_bridge, document.is_smooth) = (is_bridge, is_smooth && !is_bridge)
            }
            Self::SelectCase { problem, index } => *document = input::select_case(document, problem.as_deref(), index)?,
            Self::Undo | Self::Redo => return Ok(false),
        }
        Ok(true)
    }
}

/// An endpoint that is dragged over a wall stays where it was.
fn move_endpoint(search: &Search, squares: &mut [Square], index: usize, square: Pair) -> bool {
    let endpoint = squares.get_mut(index).filter(|_| search.board().is_open(square.into()));
    endpoint.is_some_and(|endpoint| std::mem::replace(endpoint, square.into()) != square.into())
}

fn toggle_start(document: &mut Document, square: Square) -> bool {
    let start_count = document.starts.len();
    match document.starts.iter().position(|&start| start == square) {
        Some(index) if start_count > 1 => drop(document.starts.remove(index)),
        None if document.board().is_open(square) && start_count < MAX_ENDPOINT_COUNT => document.starts.push(square),
        _ => return false,
    }
    true
}

/// The squares within `radius` rows and columns of a line of straight steps, so that no diagonal move passes through it.
fn list_stroke_squares(size: Size, [from, to]: [Square; 2], radius: u8) -> Result<BTreeSet<Square>> {
    if let Some(square) = [from, to].into_iter().find(|&square| !size.contains(square)) {
        return Err(leapers::Error::NoSuchSquare { square, size }.into());
    }
    let (radius, offset) = (i64::from(radius.min(MAX_BRUSH_RADIUS)), to - from);
    let step_count = offset.rows.abs() + offset.cols.abs();
    if step_count * (2 * radius + 1).pow(2) > MAX_STROKE_AREA {
        return Err(Error::Usage("the stroke is too long: zoom in, or paint it in parts".into()));
    }
    let centers = (0..=step_count).map(|step| {
        let row_steps = (2 * step * offset.rows.abs() + step_count) / (2 * step_count).max(1);
        Square::new(from.row + row_steps * offset.rows.signum(), from.col + (step - row_steps) * offset.cols.signum())
    });
    let list_neighborhood = |center: Square| {
        (-radius..=radius).flat_map(move |row| {
            (-radius..=radius).map(move |column| Square::new(center.row + row, center.col + column))
        })
    };
    Ok(centers.flat_map(list_neighborhood).filter(|&square| size.contains(square)).collect())
}

fn paint_squares(document: &mut Document, brush: Brush, mut squares: BTreeSet<Square>, cost: &str) -> Result<bool> {
    let parse_cost = || cost.parse::<Number>().ok().filter(|cost| cost.to_f64().is_finite());
    let cost = match brush {
        Brush::Cost => Some(
            parse_cost().ok_or_else(|| Error::Usage(format!("found the cost {cost:?}, expected a number above 0")))?,
        ),
        Brush::Erase | Brush::Water => document.board().costs().map(|_| Number::Integer(1)),
        Brush::Wall => None,
    };
    if matches!(brush, Brush::Wall | Brush::Water) {
        document.starts.iter().chain(&document.goals).for_each(|endpoint| _ = squares.remove(endpoint));
    }
    // On a Moving AI map, water is an open region of its own.
    let has_regions = document.board().has_regions();
    let is_open = matches!(brush, Brush::Cost | Brush::Erase) || brush == Brush::Water && has_regions;
    let (board, is_water) = (document.board(), brush == Brush::Water);
    let changes_kind = |&square: &Square| board.is_open(square) != is_open || document.is_water(square) != is_water;
    let cost = cost.filter(|_| is_open);
    let changes_cost = |&square: &Square| cost.is_some() && board.costs().and_then(|costs| costs.get(square)) != cost;
    let (changes_kinds, changes_costs) = (squares.iter().any(changes_kind), squares.iter().any(changes_cost));
    if !changes_kinds && !changes_costs {
        return Ok(false);
    }
    document
        .search
        .set(&squares.iter().map(|&square| Edit { square, open: Some(is_open), cost }).collect::<Vec<_>>())?;
    if squares.iter().any(|&square| document.is_water(square) != is_water) {
        let size = document.size;
        let water =
            Arc::make_mut(document.water.get_or_insert_with(|| Arc::new(vec![0; (size.rows * size.cols) as usize])));
        squares.iter().for_each(|&square| water[size.index(square)] = is_water.into());
        if has_regions {
            document.search = Search::new(&document.search.board().with_region(water)?, document.search.piece())?;
        }
    }
    let is_uniform = |costs: &Costs| costs.iter().all(|cost| cost == Number::Integer(1));
    if brush == Brush::Erase && changes_costs && document.board().costs().is_some_and(is_uniform) {
        document.search = Search::new(&document.board().without_costs(), document.search.piece())?;
    }
    // A board that is saved and opened again keeps its piece.
    document.is_piece_chosen = true;
    document.files.board.take_if(|_| changes_kinds);
    document.files.cost.take_if(|_| changes_costs);
    Ok(true)
}

/// Keeps the top left part of the board. New squares are open, and cost 1.
fn resize_board(document: &mut Document, size: Size) -> Result<()> {
    check_size(Board::open(size.rows, size.cols)?.size())?;
    if document.georeference.is_some() || !document.files.terrain.is_empty() || document.board().has_elevation() {
        return Err(Error::Usage(
            "a board with map coordinates or terrain from files cannot be resized: press Clear first".into(),
        ));
    }
    let (old_board, sizes) = (document.board().clone(), [document.size, size]);
    let mut board = Board::from_mask(size.rows, size.cols, &resize_array(&old_board.to_mask()?, sizes, 1))?;
    if let Some(costs) = old_board.costs() {
        board = board.with_costs(&match costs.as_integers() {
            Some(integers) => Costs::new(&board, &resize_array(&integers, sizes, 1)),
            None => {
                Costs::new(&board, &resize_array(&costs.iter().map(Number::to_f64).collect::<Vec<_>>(), sizes, 1.0))
            }
        }?)?;
    }
    let water = document.water.as_ref().map(|water| resize_array(water, sizes, 0));
    if let Some(water) = water.as_ref().filter(|_| old_board.has_regions()) {
        board = board.with_region(water)?;
    }
    document.size = size;
    replace_board(document, board, water)?;
    let keep_valid = |squares: &[Square]| squares.iter().copied().filter(|&square| size.contains(square)).collect();
    document.set_endpoints(keep_valid(&document.starts), keep_valid(&document.goals))
}

fn resize_array<T: Copy>(values: &[T], [old_size, size]: [Size; 2], default: T) -> Vec<T> {
    let (mut resized, width) = (vec![default; (size.rows * size.cols) as usize], size.cols.min(old_size.cols) as usize);
    for (row, old_row) in resized.chunks_mut(size.cols as usize).zip(values.chunks(old_size.cols as usize)) {
        row[..width].copy_from_slice(&old_row[..width]);
    }
    resized
}

/// Keeps the piece and the wrapping, and forgets the files and their terrain.
fn replace_board(document: &mut Document, board: Board, water: Option<Vec<u8>>) -> Result<()> {
    document.search = Search::new(&board.with_wrap(document.board().wrap())?, &document.get_piece_without_slopes()?)?;
    document.georeference = None;
    document.is_bridge &= water.is_some();
    (document.water, document.files, document.contest) = (water.map(Arc::new), FileArguments::default(), None);
    Ok(())
}
