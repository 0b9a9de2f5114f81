//! The dense step: breadth-first search on tiles of 32 x 32 bits, in time linear in the number of active tiles.
//!
//! A *round* visits each active tile. In the scalar algorithm, a visit *pulls*:
//!
//! ```text
//! discovered = unvisited[tile] & (OR over the moves of: the frontier, shifted by the move)
//! ```
//!
//! All visits of a round read the same state, and their results are committed afterward. A round is one level, or
//! several with a [`Stencil`]. Without a stencil, the tiles may be split by [color](super::colors).

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::active::ActiveTiles;
use super::bits::{TileBits, has_any_bit, load_tile, store_tile};
use super::colors::{Color, SplitTiles, get_color, to_split_index, to_unsplit_index};
use super::pull::Pull;
use super::stencil::{self, RoundLevels, Stencil};
use crate::base::Result;
use crate::base::memory::{Buffer, Grow};
use crate::solver::bfs::layout::{BitIndex, Layout, TILE_ROWS};
use crate::solver::bfs::sparse::SparseStep;
use crate::solver::bfs::unvisited::{Entry, Unvisited};

/// Nanoseconds per stencil visit with AVX2. Every CPU uses this value, since it decides where two searches meet.
const STENCIL_VISIT_COST: usize = 90;
/// Nanoseconds per pull visit, and per move of that visit.
const PULL_COST: usize = 8;
const MOVE_COST: usize = 2;

/// The result of the last round: tile indices, the discovered squares of each and, with a stencil, their levels.
#[derive(Clone, Copy)]
pub(crate) struct DiscoveredTiles<'a> {
    pub tiles: &'a [u32],
    pub squares: &'a [TileBits],
    pub levels: &'a [RoundLevels],
    /// Whether the tiles are split by color.
    pub is_split: bool,
}

/// A tile's unvisited squares, and its part of the frontier.
pub(crate) struct TileState([[u32; TILE_ROWS]; 2]);

/// The tables that advance a frontier from unsplit tiles, or from tiles of one color.
struct Transition {
    pull: Pull,
    active_set: ActiveTiles,
}

pub(crate) struct DenseStep {
    stencil: Option<Stencil>,
    /// One per color if tiles are split, otherwise one.
    transitions: Vec<Transition>,
    split_tiles: Option<SplitTiles>,
    /// The frontier's color if tiles are split, otherwise 0.
    color: Color,
    /// A bitmap with the layout of the unvisited set. It is zero outside `tiles`.
    frontier: Buffer<u32>,
    active: Vec<u32>,
    /// The tiles in which the last round discovered squares, in memory order. `squares` and `levels` are parallel
    /// arrays.
    tiles: Vec<u32>,
    squares: Vec<TileBits>,
    levels: Vec<RoundLevels>,
}

impl DenseStep {
    /// `is_split` requires no `stencil`, a piece that changes color on every move, and a single-color frontier.
    pub fn new(unvisited: &Unvisited, stencil: Option<Stencil>, is_split: bool) -> Result<Self> {
        let layout = unvisited.layout;
        let moves = if stencil.is_some() { &stencil::HALO_CORNERS } else { unvisited.piece.moves() };
        let colors: &[_] = if is_split { &[Some(0), Some(1)] } else { &[None] };
        let build_transition = |&source_color| {
            Ok(Transition {
                pull: Pull::new(layout, moves, source_color),
                active_set: ActiveTiles::new(layout, moves, source_color)?,
            })
        };
        Ok(Self {
            stencil,
            transitions: colors.iter().map(build_transition).collect::<Result<_>>()?,
            split_tiles: is_split.then(|| SplitTiles::new(layout)).transpose()?,
            color: 0,
            frontier: Buffer::zeroed(layout.word_count)?,
            active: Vec::new(),
            tiles: Vec::new(),
            squares: Vec::new(),
            levels: Vec::new(),
        })
    }

    pub fn is_split(&self) -> bool {
        self.split_tiles.is_some()
    }

    pub fn discovered(&self) -> DiscoveredTiles<'_> {
        let count = self.tiles.len();
        let levels = if self.stencil.is_some() { &self.levels[..count] } else { &[] };
        DiscoveredTiles { tiles: &self.tiles, squares: &self.squares[..count], levels, is_split: self.is_split() }
    }

    /// In nanoseconds.
    pub fn estimate_visit_cost(&self) -> usize {
        match self.stencil {
            Some(_) => STENCIL_VISIT_COST,
            None => PULL_COST + MOVE_COST * self.transitions[0].pull.move_count(),
        }
    }

    /// Moves the frontier from `sparse` into the bitmap.
    pub fn import_frontier(&mut self, sparse: &mut SparseStep, layout: Layout) -> Result<()> {
        let is_split = self.is_split();
        if is_split && let Some(first) = sparse.frontier().first() {
            self.color = get_color(layout.get_square(first.bit_index()));
        }
        let frontier = &mut *self.frontier;
        for entry in sparse.frontier() {
            let bit_index = if is_split { to_split_index(layout, entry.bit_index()) } else { entry.bit_index() };
            let word = (bit_index / 32) as usize;
            if frontier[word / TILE_ROWS * TILE_ROWS..][..TILE_ROWS].iter().fold(0, |bits, word| bits | word) == 0 {
                self.tiles.try_push((word / TILE_ROWS) as u32)?;
            }
            frontier[word] |= 1 << (bit_index % 32);
        }
        self.tiles.sort_unstable();
        sparse.clear();
        Ok(())
    }

    /// Moves the frontier from the bitmap into `sparse`.
    pub fn export_frontier(
        &mut self,
        simd_level: Level,
        sparse: &mut SparseStep,
        unvisited: &mut Unvisited,
    ) -> Result<()> {
        for &tile in &self.tiles {
            let bits: TileBits = bytemuck::pod_read_unaligned(bytemuck::cast_slice(
                &self.frontier[tile as usize * TILE_ROWS..][..TILE_ROWS],
            ));
            for bit_index in
                bits.iter_ones().map(|bit_index| BitIndex::from(tile) * (32 * TILE_ROWS) as BitIndex + bit_index)
            {
                sparse.push(Entry::new(if self.is_split() {
                    to_unsplit_index(unvisited.layout, bit_index)
                } else {
                    bit_index
                }))?;
            }
        }
        self.stop(simd_level, unvisited);
        Ok(())
    }

    /// Sets the frontier's color, for a search that has skipped levels.
    pub fn set_color(&mut self, color: Color) {
        self.color = color;
    }

    pub fn copy_tile(&self, unvisited: &Unvisited, tile: u32) -> TileState {
        TileState([&unvisited.words, &self.frontier].map(|words| words.as_chunks().0[tile as usize]))
    }

    /// Overwrites the tile at `strip` and `row` with one from a search whose tiles are split if this one's are.
    pub fn replace_tile(
        &mut self,
        unvisited: &mut Unvisited,
        strip: usize,
        row: usize,
        TileState([words, frontier]): &TileState,
    ) -> Result<()> {
        let tile = unvisited.layout.get_tile_index(strip, row);
        if let Some(split_tiles) = &mut self.split_tiles {
            split_tiles.split_pair(&mut unvisited.words, tile as u32, strip % 2);
        }
        (unvisited.words.as_chunks_mut().0[tile], self.frontier.as_chunks_mut().0[tile]) = (*words, *frontier);
        if let Err(index) = self.tiles.binary_search(&(tile as u32)) {
            self.tiles.try_reserve_more(1)?;
            self.tiles.insert(index, tile as u32);
        }
        Ok(())
    }

    /// Clears the frontier, and merges the split tiles of `unvisited`.
    pub fn stop(&mut self, simd_level: Level, unvisited: &mut Unvisited) {
        self.clear_frontier();
        if let Some(split_tiles) = &mut self.split_tiles {
            dispatch!(simd_level, _ => split_tiles.merge_all(&mut unvisited.words));
        }
    }

    #[inline(always)]
    fn clear_frontier(&mut self) {
        let frontier = &mut *self.frontier;
        for tile in self.tiles.drain(..) {
            frontier[tile as usize * TILE_ROWS..][..TILE_ROWS].fill(0);
        }
    }

    /// Returns the estimated cost in nanoseconds and the number of squares discovered.
    pub fn run_round(&mut self, simd_level: Level, unvisited: &mut Unvisited) -> Result<(i64, usize)> {
        dispatch!(simd_level, simd => {
            let active_set = &mut self.transitions[self.color].active_set;
            let (visit_count, scan_cost) =
                active_set.collect_active(simd, &self.frontier, &self.tiles, &mut self.active)?;
            self.tiles.try_reserve_more(visit_count)?;
            self.squares.try_grow_to(visit_count, TileBits::default())?;
            if self.stencil.is_some() {
                self.levels.try_grow_to(visit_count, RoundLevels::default())?;
            }
            let source_color = self.color;
            if let Some(split_tiles) = &mut self.split_tiles {
                self.color ^= 1;
                let words = &mut *unvisited.words;
                for &tile in &self.active[..visit_count] {
                    split_tiles.split_pair(words, tile, self.color);
                }
            }
            let discovered_count = self.visit_active(simd, unvisited, source_color, visit_count);
            self.clear_frontier();
            self.tiles.extend(&self.active[..discovered_count]);
            let cost = visit_count as i64 * self.estimate_visit_cost() as i64 + scan_cost as i64;
            Ok((cost, self.commit_round(simd, unvisited)))
        })
    }

    /// Visits `active[..visit_count]`, compacts the tiles with discovered squares to the front, and returns their
    /// count.
    #[inline(always)]
    fn visit_active<S: Simd>(
        &mut self,
        simd: S,
        unvisited: &Unvisited,
        source_color: Color,
        visit_count: usize,
    ) -> usize {
        let (frontier, unvisited_words, layout) = (&*self.frontier, &*unvisited.words, unvisited.layout);
        let (pull, mut discovered_count) = (&self.transitions[source_color].pull, 0);
        for index in 0..visit_count {
            let tile = self.active[index];
            let word_index = tile as usize * TILE_ROWS;
            let mut discovered = load_tile(simd, &unvisited_words[word_index..]);
            if !has_any_bit(discovered) {
                continue;
            }
            if let Some(stencil) = self.stencil {
                discovered = stencil.visit_tile(
                    simd,
                    frontier,
                    unvisited_words,
                    word_index,
                    layout.pitch,
                    &mut self.levels[discovered_count],
                );
            } else {
                let targets = pull.compute_targets(simd, &frontier[word_index - layout.origin..]);
                discovered = [discovered[0] & targets[0], discovered[1] & targets[1]];
            }
            store_tile(discovered, &mut self.squares[discovered_count].0);
            self.active[discovered_count] = tile;
            discovered_count += usize::from(has_any_bit(discovered));
        }
        discovered_count
    }

    /// Marks the discovered squares as visited, makes them the frontier, and returns their count.
    #[inline(always)]
    fn commit_round<S: Simd>(&mut self, simd: S, unvisited: &mut Unvisited) -> usize {
        let (frontier, unvisited_words) = (&mut *self.frontier, &mut *unvisited.words);
        let mut counts = u32x16::splat(simd, 0);
        for (index, &tile) in self.tiles.iter().enumerate() {
            let word_index = tile as usize * TILE_ROWS;
            let (discovered, previous) =
                (load_tile(simd, &self.squares[index].0), load_tile(simd, &unvisited_words[word_index..]));
            store_tile([previous[0] ^ discovered[0], previous[1] ^ discovered[1]], &mut unvisited_words[word_index..]);
            let last_level =
                if self.stencil.is_some() { load_tile(simd, &self.levels[index].last_level.0) } else { discovered };
            store_tile(last_level, &mut frontier[word_index..]);
            counts += discovered[0].count_ones() + discovered[1].count_ones();
        }
        counts.reduce_sum() as usize
    }
}
