//! A volume that threads query and edit at once.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::embedding::{Embedding, Voxel};
use super::piece::VolumePiece;
use crate::base::memory::try_collect;
use crate::base::{Error, Result};
use crate::grid::{Board, Edit, check_step};
use crate::search::Search;
use crate::shared_board::SharedBoard;

/// Padded copies that are kept. Pieces with the same reach along the rows share one.
const MAX_PADDED_BOARDS: usize = 3;

/// A board of three dimensions. Like a [`SharedBoard`], it keeps caches, and threads may query and edit it at once.
///
/// ```
/// let volume = leapers::Volume::open([3, 3, 3])?;
/// let (search, embedding) = volume.search(&"26-way".parse()?)?;
/// let path = search.path(embedding.to_square([0, 0, 0])?, embedding.to_square([2, 2, 2])?)?.unwrap();
/// assert_eq!(embedding.to_voxel(path.squares[1]), [1, 1, 1]);
/// # Ok::<(), leapers::Error>(())
/// ```
#[derive(Debug)]
pub struct Volume {
    embedding: Embedding,
    spacing: Option<[f64; 3]>,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    stacked: Board,
    padded: Vec<(Embedding, SharedBoard)>,
}

impl Volume {
    /// A volume without walls or costs. O(1).
    ///
    /// # Errors
    /// [`Error::BadVolumeShape`] unless it has 1 to [`MAX_SQUARES`](crate::MAX_SQUARES) voxels.
    pub fn open(shape: Voxel) -> Result<Self> {
        let embedding = Embedding::new(shape, 0)?;
        let stacked = Board::open(embedding.size().rows, embedding.size().cols)?;
        Ok(Self { embedding, spacing: None, state: Mutex::new(State { stacked, padded: Vec::new() }) })
    }

    /// A volume of the same shape with the walls and costs of `stacked`, which is as [`Volume::board`]. O(1).
    ///
    /// # Errors
    /// [`Error::BadStackedBoard`] if `stacked` has another size, wraps or has regions.
    pub fn with_board(&self, stacked: Board) -> Result<Self> {
        let size = self.embedding.size();
        (stacked.size() == Some(size) && stacked.has_only_walls_and_costs()).ok_or(Error::BadStackedBoard(size))?;
        Ok(Self { state: Mutex::new(State { stacked, padded: Vec::new() }), ..*self })
    }

    /// The same volume with this step between layers, rows and columns, by which Euclidean lengths are measured.
    ///
    /// # Errors
    /// [`Error::BadSpacing`].
    pub fn with_spacing(&self, spacing: [f64; 3]) -> Result<Self> {
        spacing.into_iter().try_for_each(check_step)?;
        Ok(Self { spacing: Some(spacing), ..self.with_board(self.board())? })
    }

    /// Its voxels' size, if it has one.
    pub fn spacing(&self) -> Option<[f64; 3]> {
        self.spacing
    }

    /// Its walls and costs as they are now, on a board of layers × rows by columns. O(1).
    pub fn board(&self) -> Board {
        self.lock().stacked.clone()
    }

    /// The embedding for [`Volume::board`] and [`Volume::set`], which has no padding.
    pub fn embedding(&self) -> Embedding {
        self.embedding
    }

    /// As [`SharedBoard::search`], with the embedding for that search's squares. The first takes O(voxels).
    ///
    /// # Errors
    /// [`Error::BadVolumeShape`] if the padding makes it too large, [`Error::OutOfMemory`], and as [`Search::new`].
    pub fn search(&self, piece: &VolumePiece) -> Result<(Search, Embedding)> {
        let scaled_piece = self.spacing.map(|spacing| piece.apply_spacing(spacing)).transpose()?;
        let (embedding, piece) = scaled_piece.as_ref().unwrap_or(piece).embed(self.embedding.shape())?;
        let State { stacked, padded } = &mut *self.lock();
        if padded.iter().all(|entry| entry.0 != embedding) {
            padded.insert(0, (embedding, stacked.pad_layers(embedding.shape()[1], embedding.pitch)?.into()));
            padded.truncate(MAX_PADDED_BOARDS);
        }
        let (_, board) = padded.iter().find(|entry| entry.0 == embedding).expect("it was inserted");
        Ok((board.search(&piece)?, embedding))
    }

    /// Edits squares of [`Volume::board`]. It does not wait for running queries.
    ///
    /// # Errors
    /// As [`Board::set`].
    pub fn set(&self, edits: &[Edit]) -> Result<()> {
        let State { stacked, padded } = &mut *self.lock();
        stacked.set(edits)?;
        // A copy that has no memory for the edits is dropped, and the next search rebuilds it.
        padded.retain(|(embedding, board)| {
            let to_padded =
                |square| embedding.to_square(self.embedding.to_voxel(square)).expect("`stacked` accepted it");
            try_collect(edits.iter().map(|edit| Edit { square: to_padded(edit.square), ..*edit }))
                .and_then(|edits| board.set(&edits))
                .is_ok()
        });
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
