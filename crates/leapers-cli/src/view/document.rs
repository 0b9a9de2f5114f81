//! Everything that the page shows and that undo restores.

use std::sync::Arc;

use leapers::{Board, Endpoint, Move, Piece, Search, Size, Square};
use leapers_formats::Notation;
use leapers_formats::geo::Georeference;
use leapers_formats::read::BoardFile;
use serde_json::{Value, json};

use super::export::{FileArguments, format_command, list_savable_files};
use super::input::Contest;
use crate::error::{Error, Result};
use crate::layer::LayerKind;

pub const MAX_SQUARE_COUNT: i64 = 1 << 26;
/// The maximum starts, and the maximum goals.
pub const MAX_ENDPOINT_COUNT: usize = 1000;

/// Cloning shares the large arrays.
#[derive(Clone)]
pub struct Document {
    pub search: Search,
    pub size: Size,
    /// One byte for each square, 1 for water.
    pub water: Option<Arc<Vec<u8>>>,
    pub georeference: Option<Georeference>,
    /// Neither is empty, and the starts are open.
    pub starts: Vec<Square>,
    pub goals: Vec<Square>,
    /// `None` shows the board alone.
    pub layer: Option<LayerKind>,
    pub is_bridge: bool,
    pub is_smooth: bool,
    pub is_chess: bool,
    /// Whether a file or the user has selected the piece.
    pub is_piece_chosen: bool,
    pub files: FileArguments,
    pub contest: Option<Contest>,
    /// Documents with equal values have the same board, piece, starts and layer.
    pub layer_revision: u64,
}

impl Document {
    /// It has no endpoints until [`Document::set_endpoints`].
    pub fn new(search: Search, file: BoardFile, files: FileArguments, contest: Option<Contest>) -> Result<Self> {
        Ok(Self {
            size: check_size(search.board().size())?,
            search,
            water: file.water.map(Arc::new),
            georeference: file.georeference,
            starts: Vec::new(),
            goals: Vec::new(),
            layer: Some(LayerKind::Distances),
            is_bridge: contest.as_ref().is_some_and(|contest| contest.is_bridge),
            is_smooth: false,
            is_chess: contest.as_ref().is_some_and(Contest::has_chess_names),
            is_piece_chosen: true,
            files,
            contest,
            layer_revision: 0,
        })
    }

    pub fn board(&self) -> &Board {
        self.search.board()
    }

    /// Its piece, for a board without an elevation.
    pub fn get_piece_without_slopes(&self) -> Result<Piece> {
        let text = self.search.piece().to_string();
        let parts: Vec<_> =
            text.split("; ").filter(|part| !part.starts_with("max-") && !part.starts_with("slope-")).collect();
        Ok(parts.join("; ").parse()?)
    }

    pub fn is_water(&self, square: Square) -> bool {
        self.water.as_ref().is_some_and(|water| water[self.size.index(square)] != 0)
    }

    pub fn notation(&self) -> Notation {
        if self.is_chess && self.size.cols <= 26 { Notation::Chess { rows: self.size.rows } } else { Notation::Numbers }
    }

    /// In place of an empty list, it selects a square of the start's component, or else of the largest one.
    pub fn set_endpoints(&mut self, starts: Vec<Square>, goals: Vec<Square>) -> Result<()> {
        let size = self.size;
        for (end, squares) in [(Endpoint::Start, &starts), (Endpoint::Goal, &goals)] {
            if let Some(&square) = squares.iter().find(|&&square| !size.contains(square)) {
                return Err(leapers::Error::OffBoard { end, square, size }.into());
            } else if squares.len() > MAX_ENDPOINT_COUNT {
                let count = squares.len();
                return Err(Error::Usage(format!(
                    "found {count} {end}s, past the page's limit of {MAX_ENDPOINT_COUNT}"
                )));
            }
        }
        if let Some(&start) = starts.iter().find(|&&start| !self.board().is_open(start)) {
            return Err(leapers::Error::StartOnWall(start).into());
        }
        (self.starts, self.goals) = (starts, goals);
        if !self.starts.is_empty() && !self.goals.is_empty() {
            return Ok(());
        }
        // One-way moves have no components, and then any open square serves.
        let components = self.search.label_components().ok();
        let get_label = |square| components.as_ref().map_or(0, |components| components.labels()[size.index(square)]);
        let square_count = size.count_squares()?;
        // A chessboard's a1 is at the bottom left.
        let get_square = |index| match size.square(index) {
            Square { row, col } if self.is_chess => Square::new(size.rows - 1, 0) + Move::new(-row, col),
            square => square,
        };
        let list_open_squares =
            |stride| (0..square_count).step_by(stride).map(get_square).filter(|&square| self.board().is_open(square));
        let label = self.starts.first().map(|&start| get_label(start)).or_else(|| {
            let mut labels: Vec<_> = list_open_squares((square_count >> 12) | 1).map(get_label).collect();
            labels.sort_unstable();
            labels.chunk_by(PartialEq::eq).max_by_key(|run| run.len()).map(|run| run[0])
        });
        let is_candidate = |&square: &Square| label.is_none_or(|label| get_label(square) == label);
        let endpoints = list_open_squares(1).find(is_candidate).zip(list_open_squares(1).rfind(is_candidate));
        let (first, last) = endpoints.ok_or_else(|| Error::Usage("the board has no open square".into()))?;
        let goal = if self.starts.contains(&last) { first } else { last };
        self.starts.extend(self.starts.is_empty().then_some(first));
        self.goals.extend(self.goals.is_empty().then_some(goal));
        Ok(())
    }

    /// The `DocumentState` of `page/types.js`, without the session's members.
    pub fn to_json(&self) -> Value {
        let (command, unsaved_files) = format_command(self);
        json!({
            "rowCount": self.size.rows,
            "columnCount": self.size.cols,
            "piece": self.search.piece().to_string(),
            "wrap": self.board().wrap().map(|wrap| wrap.to_string()),
            "starts": self.starts.iter().map(to_pair).collect::<Vec<_>>(),
            "goals": self.goals.iter().map(to_pair).collect::<Vec<_>>(),
            "layer": self.layer,
            "isBridge": self.is_bridge,
            "isSmooth": self.is_smooth,
            "isChess": self.notation() != Notation::Numbers,
            "hasCosts": self.board().costs().is_some(),
            "hasElevation": self.board().has_elevation(),
            "savableFiles": list_savable_files(self),
            "hasWater": self.water.is_some(),
            "command": command,
            "unsavedFiles": unsaved_files,
            "contest": self.contest.as_ref().map(Contest::to_json),
        })
    }
}

pub fn to_pair(square: &Square) -> [i64; 2] {
    [square.row, square.col]
}

pub fn check_size(size: Option<Size>) -> Result<Size> {
    let limit = format!("the page's limit of {MAX_SQUARE_COUNT} squares, which is 8192x8192");
    match size {
        Some(size) if size.rows.saturating_mul(size.cols) <= MAX_SQUARE_COUNT => Ok(size),
        Some(size) => Err(Error::Usage(format!("a board of {size} is past {limit}"))),
        None => Err(Error::Usage(format!("an infinite board is past {limit}: give a size, such as 101x101"))),
    }
}
