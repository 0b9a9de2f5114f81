//! What a picture shows, whatever its format.

use std::ops::Range;
use std::rc::Rc;

use leapers::{Board, DistanceType, Endpoint, Move, Number, Piece, Size, Square, Wrap};

use super::Heatmap;
use super::palette::{ADDED_PAD, BACKGROUND, GRADIENT_LENGTH, OPEN, Palette, PaletteIndex, UNREACHED, WALL, WATER};
use super::relief::Relief;
use crate::read::Margin;
use crate::{Notation, Result, memory};

/// A field that stores at most 1 / `MIN_SPARSITY` of the visible squares is drawn square by square.
const MIN_SPARSITY: i64 = 64;
/// A board without walls or distances is not cropped up to this side length.
const MAX_EMPTY_BOARD_SIDE: i64 = 64;
/// A field on a longer board is cropped to the reached squares, if they cover a small part of it. Past this
/// side, a square gets only one pixel, and SVG may reject the whole board.
const MAX_UNCROPPED_SIDE: i64 = 500;

/// A table of moves can be a long name.
const MAX_PIECE_NAME_LENGTH: usize = 36;

/// What to show on a board. Every field is optional.
#[derive(Clone, Copy, Default)]
pub struct SceneOptions<'a> {
    /// One byte per square of the board, 1 for water.
    pub water: Option<&'a [u8]>,
    pub heatmap: Option<&'a Heatmap<'a>>,
    pub starts: &'a [Square],
    pub goals: &'a [Square],
    /// Empty if there is none.
    pub path: &'a [Square],
    pub piece: Option<&'a Piece>,
    /// What the legend says after the piece's name, such as `walking`.
    pub piece_options: &'a [String],
    /// The path's distance, unless that counts its jumps.
    pub distance: Option<Number>,
    /// How captions and axis labels name squares.
    pub notation: Notation,
    /// The margin of a maze image, which is drawn as background although its squares are walls.
    pub margin: Option<&'a Margin>,
}

impl<'a> SceneOptions<'a> {
    /// With a field, and with its sources marked as starts or as goals.
    pub fn with_field(self, heatmap: &'a Heatmap<'a>, sources: &'a [Square], endpoint: Endpoint) -> Self {
        match endpoint {
            Endpoint::Start => Self { heatmap: Some(heatmap), starts: sources, ..self },
            Endpoint::Goal => Self { heatmap: Some(heatmap), goals: sources, ..self },
        }
    }
}

#[derive(Clone)]
pub struct Scene<'a> {
    pub(super) board: &'a Board,
    pub(super) options: SceneOptions<'a>,
    /// The rectangle of the board that is shown.
    pub(super) origin: Square,
    pub(super) size: Size,
    /// One byte per square of that rectangle, 0 for a wall, if the board has walls.
    open: Option<Rc<Vec<u8>>>,
    /// An elevation is shaded unless there is a heatmap.
    relief: Option<Relief>,
}

impl<'a> Scene<'a> {
    /// Crops a large board to the bounding box of the reached squares, endpoints and path, if that is much smaller.
    pub fn new(board: &'a Board, mut options: SceneOptions<'a>) -> Result<Self> {
        if board.size().is_none_or(|size| size.cols > 26) {
            options.notation = Notation::Numbers;
        }
        let reached_bounds = options.heatmap.and_then(|heatmap| heatmap.reached_bounds);
        let marked_squares = [options.starts, options.goals, options.path].into_iter().flatten();
        let (origin, content_size) =
            compute_padded_bounds(marked_squares.chain(reached_bounds.iter().flatten()), board.size());
        let get_longer_side = |size: Size| size.rows.max(size.cols);
        let has_both_endpoints = !options.starts.is_empty() && !options.goals.is_empty();
        let uncropped_size = board.size().filter(|&size| match options.heatmap {
            _ if has_both_endpoints && (board.has_walls() || board.has_elevation() || board.wrap().is_some()) => true,
            Some(_) => {
                get_longer_side(size) <= MAX_UNCROPPED_SIDE || get_longer_side(content_size) > get_longer_side(size) / 4
            }
            None => board.has_walls() || get_longer_side(size) <= MAX_EMPTY_BOARD_SIDE,
        });
        let (origin, size) = uncropped_size.map_or((origin, content_size), |size| (Square::default(), size));
        Self::from_rectangle(board, options, origin, size)
    }

    pub(super) fn from_rectangle(
        board: &'a Board,
        options: SceneOptions<'a>,
        origin: Square,
        size: Size,
    ) -> Result<Self> {
        let open = board.has_walls().then(|| build_open_mask(board, origin, size)).transpose()?.map(Rc::new);
        let relief = board
            .size()
            .filter(|_| board.has_elevation() && options.heatmap.is_none())
            .map(|size| Relief::new(board, size));
        Ok(Self { board, options, origin, size, open, relief })
    }

    pub(super) fn palette(&self) -> Palette {
        match self.options.heatmap {
            Some(heatmap) if heatmap.is_categorical => Palette::Labels,
            None if self.relief.is_some() => Palette::Relief,
            _ => Palette::Distances,
        }
    }

    /// The quantity that the distances measure.
    pub fn distance_unit(&self) -> &'static str {
        match self.options.piece.map(Piece::distance_type) {
            _ if let Some(quantity) = self.options.heatmap.and_then(|heatmap| heatmap.quantity) => quantity,
            _ if self.board.costs().is_some()
                || self.options.piece.is_some_and(|piece| piece.slope_cost().is_some()) =>
            {
                "cost"
            }
            Some(DistanceType::Integer | DistanceType::Float) => "length",
            _ if !self.board.links().is_empty() => "length",
            _ if self.options.heatmap.is_some_and(|heatmap| !heatmap.is_integer) => "distance",
            _ => "jumps",
        }
    }

    /// The caption that names the piece and its options.
    pub(super) fn format_piece(&self) -> Option<String> {
        let name = self.options.piece.map(Piece::name)?;
        let prefix: String = name.chars().take(MAX_PIECE_NAME_LENGTH).collect();
        let caption = format!("piece: {prefix}{}", if prefix.len() < name.len() { "..." } else { "" });
        Some([&[caption], self.options.piece_options].concat().join(", "))
    }

    /// The caption for the starts or for the goals, if there are any.
    pub(super) fn format_endpoints(&self, endpoint: Endpoint) -> Option<String> {
        match if endpoint == Endpoint::Start { self.options.starts } else { self.options.goals } {
            [] => None,
            &[square] => Some(format!("{endpoint} {}", self.format_square(square))),
            squares => Some(format!("{} {endpoint}s", squares.len())),
        }
    }

    pub(super) fn format_square(&self, square: Square) -> String {
        match self.options.notation {
            Notation::Numbers => square.to_string(),
            notation => notation.format_square(square).to_string(),
        }
    }

    /// The names of the visible rows, and of the visible columns.
    pub(super) fn format_axis_names(&self) -> [Vec<String>; 2] {
        let rows = self.origin.row..self.origin.row + self.size.rows;
        let columns = self.origin.col..self.origin.col + self.size.cols;
        match self.options.notation {
            Notation::Numbers => [rows, columns].map(|range| range.map(|index| index.to_string()).collect()),
            Notation::Chess { rows: rank_count } => [
                rows.map(|row| (rank_count - row).to_string()).collect(),
                columns.map(|column| char::from(b'a' + column as u8).into()).collect(),
            ],
        }
    }

    /// Whether the top edge joins the bottom, and the left the right.
    pub(super) fn wrapped_axes(&self) -> [bool; 2] {
        [Wrap::Rows, Wrap::Cols].map(|axis| self.board.wrap().is_some_and(|wrap| wrap == axis || wrap == Wrap::Both))
    }

    /// The palette indices of a row's squares from `first_column` on. Both are relative to `origin`.
    pub(super) fn fill_row_colors(&self, row: i64, first_column: i64, colors: &mut [PaletteIndex]) {
        let first = self.origin + Move::new(row, first_column);
        colors.fill(self.base_color());
        if let Some(heatmap) = self.options.heatmap {
            heatmap.fill_colors(first, colors);
        } else if let Some(relief) = self.relief {
            colors
                .iter_mut()
                .zip(0..)
                .for_each(|(color, offset)| *color = relief.compute_shade(self.board, first + Move::new(0, offset)));
        }
        if let Some(open) = &self.open {
            for (color, &open) in colors.iter_mut().zip(&open[self.size.index(Square::new(row, first_column))..]) {
                *color = if open == 0 { WALL } else { *color };
            }
        }
        if let Some(&Margin { maze_corners: [top_left, bottom_right], .. }) = self.options.margin {
            let to_index = |column: i64| (column - first.col).clamp(0, colors.len() as i64) as usize;
            let maze = match (top_left.row..=bottom_right.row).contains(&first.row) {
                true => to_index(top_left.col)..to_index(bottom_right.col + 1),
                false => 0..0,
            };
            colors[..maze.start].fill(BACKGROUND);
            colors[maze.end..].fill(BACKGROUND);
        }
        if let Some((water, size)) = self.options.water.zip(self.board.size()) {
            for (color, &is_water) in colors.iter_mut().zip(&water[size.index(first)..]) {
                // Water that a search has reached keeps the color of its distance.
                *color = if is_water != 0 && [WALL, self.base_color()].contains(color) { WATER } else { *color };
            }
        }
    }

    /// The palette index of an open square that has no distance.
    pub(super) fn base_color(&self) -> PaletteIndex {
        if self.options.heatmap.is_some() { UNREACHED } else { OPEN }
    }

    /// Whether all but a few reached squares have `base_color`, so that drawing need not iterate over the board.
    pub(super) fn is_sparse(&self) -> bool {
        let max_stored_count = self.size.rows.saturating_mul(self.size.cols) / MIN_SPARSITY;
        self.options.heatmap.is_none_or(|heatmap| heatmap.stored_count as i64 <= max_stored_count)
            && !self.board.has_walls()
            && self.relief.is_none()
    }

    /// Calls `visit` with the column and the palette index of each reached square in `rows`, relative to `origin`.
    pub(super) fn visit_sparse_colors(&self, rows: Range<i64>, mut visit: impl FnMut(i64, PaletteIndex)) {
        if let Some(heatmap) = self.options.heatmap {
            let rows = self.origin.row + rows.start..self.origin.row + rows.end;
            heatmap.visit_colors(rows, |square, color| visit(square.col - self.origin.col, color));
        }
    }

    /// Converts board coordinates to coordinates relative to `origin`.
    pub(super) fn to_local(&self, square: Square) -> Square {
        Square::default() + (square - self.origin)
    }

    /// The squares of the path that are on water.
    pub(super) fn added_pads(&self) -> impl Iterator<Item = Square> {
        let water = self.options.water.zip(self.board.size());
        let is_water = move |square: &Square| water.is_some_and(|(water, size)| water[size.index(*square)] != 0);
        self.options.path.iter().copied().filter(is_water).filter(|&square| !self.board.is_open(square))
    }

    /// The square, text and palette index of each label: a distance or, without a field, an index on the path.
    pub(super) fn labels(&self) -> impl Iterator<Item = (Square, String, PaletteIndex)> {
        let distances = self.options.heatmap.iter().flat_map(|heatmap| {
            let squares = (0..(self.size.rows * self.size.cols) as usize).map(|index| self.size.square(index));
            let squares = squares.map(|local| self.origin + (local - Square::default()));
            squares.filter_map(|square| {
                heatmap
                    .get_distance(square)
                    .map(|distance| (square, heatmap.format_distance(distance), heatmap.map_color(distance)))
            })
        });
        let path = if self.options.heatmap.is_none() { self.options.path } else { &[] };
        let map_color =
            |index: usize| (index * usize::from(GRADIENT_LENGTH - 1) / (path.len() - 1).max(1)) as PaletteIndex;
        distances
            .chain(path.iter().enumerate().map(move |(index, &square)| (square, index.to_string(), map_color(index))))
    }

    pub(super) fn max_label_length(&self) -> usize {
        match self.options.heatmap {
            Some(heatmap) => heatmap.format_distance(heatmap.max).len().max(heatmap.format_distance(heatmap.min).len()),
            None => self.options.path.len().saturating_sub(1).to_string().len(),
        }
    }

    /// The palette indices outside the color scale that a legend explains.
    pub(super) fn legend_keys(&self) -> Vec<(PaletteIndex, &'static str)> {
        let SceneOptions { water, heatmap, .. } = self.options;
        let has_wall = match water.zip(self.board.size()) {
            Some((water, size)) => {
                (0..water.len()).any(|index| water[index] == 0 && !self.board.is_open(size.square(index)))
            }
            None => self.board.has_walls(),
        };
        [
            (heatmap.is_some(), UNREACHED, "unreached"),
            (heatmap.is_none() && self.relief.is_none(), OPEN, if water.is_some() { "pad" } else { "open" }),
            (has_wall, WALL, "wall"),
            (water.is_some(), WATER, "water"),
            (self.added_pads().next().is_some(), ADDED_PAD, "added pad"),
        ]
        .into_iter()
        .filter_map(|(is_visible, color, name)| is_visible.then_some((color, name)))
        .collect()
    }
}

fn build_open_mask(board: &Board, origin: Square, size: Size) -> Result<Vec<u8>> {
    if board.size() == Some(size) {
        return Ok(board.to_mask()?);
    }
    let mut open = memory::allocate_zeroed(size.count_squares()?)?;
    for (line, row) in open.chunks_mut(size.cols as usize).zip(origin.row..) {
        line.iter_mut().zip(origin.col..).for_each(|(open, col)| *open = board.is_open(Square::new(row, col)).into());
    }
    Ok(open)
}

/// The bounding box of `squares`, padded by one square and clipped to `board`.
fn compute_padded_bounds<'a>(squares: impl Iterator<Item = &'a Square> + Clone, board: Option<Size>) -> (Square, Size) {
    let compute_range = |coordinate: fn(&Square) -> i64, side: Option<i64>| {
        let coordinates = squares.clone().map(coordinate);
        let (first, last) = (coordinates.clone().min().unwrap_or(0) - 1, coordinates.max().unwrap_or(0) + 1);
        side.map_or((first, last), |side| (first.max(0), last.min(side - 1)))
    };
    let rows = compute_range(|square| square.row, board.map(|size| size.rows));
    let cols = compute_range(|square| square.col, board.map(|size| size.cols));
    let origin = Square::new(rows.0, cols.0);
    let Move { rows, cols } = Square::new(rows.1 + 1, cols.1 + 1) - origin;
    (origin, Size { rows, cols })
}
