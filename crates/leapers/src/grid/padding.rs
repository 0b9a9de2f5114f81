//! Separates the layers of a volume by rows of wall.

use std::sync::Arc;

use bytemuck::Pod;

use super::bitmap::Bitmap;
use super::board::{Board, CostLayer};
use super::cost_grid::match_grid;
use super::costs::Costs;
use super::layers::Layers;
use crate::base::memory::Buffer;
use crate::base::{Result, Size};

impl Board {
    /// Adds rows of wall after every `row_count` rows, so that each layer takes `pitch` rows. It has no wrap or regions.
    pub(crate) fn pad_layers(&self, row_count: i64, pitch: i64) -> Result<Self> {
        let stacked_size = self.field_size()?;
        let size = Size { rows: stacked_size.rows / row_count * pitch, ..stacked_size };
        let row_counts = [row_count as usize, pitch as usize];
        // A bitmap's strips each have a word for each row, so its words are also a sequence of layers.
        let pad_bitmap = |bitmap: &Bitmap| {
            let (mut padded, word_count) = (Bitmap::empty(size)?, stacked_size.rows as usize * size.strip_count());
            copy_layers(&bitmap.words()[..word_count], padded.words_mut(), row_counts, 0);
            Ok(Arc::new(padded))
        };
        let pad_open = |open: Option<&Bitmap>| -> Result<_> {
            open.map_or_else(|| pad_bitmap(&Bitmap::full(stacked_size)?), pad_bitmap).map(Some)
        };
        let mut board = Self::open(size.rows, size.cols)?;
        (board.open, board.layers) = (pad_open(self.bitmap())?, Some(Layers { pitch, first_row: 0 }));
        board.terrain = self.terrain.clone();
        let Some(CostLayer { costs, base_open }) = &self.cost_layer else { return Ok(board) };
        // The padding has the minimum cost, which keeps the bounds valid.
        let (lengths, [min_cost, _]) = (row_counts.map(|count| count * size.cols as usize), costs.bounds);
        let grid =
            Arc::new(match_grid!(&*costs.grid, values, wrap => wrap(pad_costs(values, lengths, min_cost as _)?)));
        let [passable, valid] =
            [&costs.passable, &costs.valid].map(|bitmap| bitmap.as_deref().map(pad_bitmap).transpose());
        let costs = Costs { size, grid, bounds: costs.bounds, passable: passable?, valid: valid? };
        board.cost_layer = Some(CostLayer { costs, base_open: pad_open(base_open.as_deref())? });
        Ok(board)
    }
}

fn pad_costs<T: Pod>(costs: &[T], lengths: [usize; 2], padding: T) -> Result<Buffer<T>> {
    let mut padded = Buffer::zeroed(costs.len() / lengths[0] * lengths[1])?;
    copy_layers(costs, &mut padded, lengths, padding);
    Ok(padded)
}

/// The two lengths are those of a layer in `values` and in `out`.
fn copy_layers<T: Copy>(values: &[T], out: &mut [T], [length, padded_length]: [usize; 2], padding: T) {
    for (layer, out) in values.chunks(length).zip(out.chunks_mut(padded_length)) {
        out[..length].copy_from_slice(layer);
        out[length..].fill(padding);
    }
}
