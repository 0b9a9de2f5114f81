//! Bidirectional breadth-first search: one search from the sources and one from the goals, until they intersect.
//!
//! The search with fewer visited squares advances, so an enclosed endpoint terminates the query early. Only dirty tiles
//! are reloaded for the next query, so its cost is proportional to the squares explored.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::dense::{TileBits, has_any_bit, load_tile};
use super::hybrid::{Discovered, Hybrid};
use super::layout::{BitIndex, Layout, TILE_ROWS};
use super::level_planes::LevelPlanes;
use crate::base::memory::{Grow, try_filled};
use crate::base::{Rectangle, Result, Square};
use crate::graph::trace_unit_path;
use crate::grid::{Board, STRIP};
use crate::movement::Piece;
use crate::runtime::{Algorithm, Context};

/// Two searches are in a corridor if their levels have at most so many squares on average.
const MAX_CORRIDOR_WIDTH: usize = 2;
/// A field costs about as much as the two searches do for one in so many of the board's squares, in a corridor.
const FIELD_COST_DIVISOR: usize = 64;
const MIN_CORRIDOR_LENGTH: usize = 1024;

pub(super) struct Bidirectional {
    /// From the sources, and from the goals.
    searches: [Hybrid; 2],
    /// Allocated by the first query that needs them.
    level_planes: Vec<LevelPlanes>,
    dirty: DirtyTiles,
}

pub(super) enum SearchEnd {
    Met(Meeting),
    NoPath,
    /// The searches are in a long corridor, where one field is faster.
    Corridor,
}

/// A square on a shortest path.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    square: Square,
    /// Its distance from the sources, and to the goals.
    levels: [u32; 2],
}

impl Meeting {
    pub fn distance(self) -> u32 {
        self.levels[0] + self.levels[1]
    }
}

/// The tiles in which either search has visited a square.
struct DirtyTiles {
    is_dirty: Vec<bool>,
    tiles: Vec<u32>,
    /// False after an interrupted search, which may have modified tiles that are not in `tiles`.
    is_complete: bool,
}

impl Bidirectional {
    pub fn new(board: &Board, piece: &Piece) -> Result<Self> {
        let searches = [Hybrid::new(board, piece)?, Hybrid::new(board, &piece.to_reversed())?];
        let is_dirty = try_filled(searches[0].unvisited.layout.word_count.div_ceil(TILE_ROWS), false)?;
        let mut tiles = Vec::new();
        tiles.try_reserve_more(is_dirty.len())?;
        Ok(Self { searches, level_planes: Vec::new(), dirty: DirtyTiles { is_dirty, tiles, is_complete: true } })
    }

    /// `endpoints` is `[sources, goals]`, all open squares of `board`. [`Self::trace_path`] needs `records_levels`.
    pub fn run(
        &mut self,
        context: &mut Context,
        board: &Board,
        endpoints: [&[Square]; 2],
        max_distance: u32,
        records_levels: bool,
    ) -> Result<SearchEnd> {
        context.record(Algorithm::Bidirectional);
        while records_levels && self.level_planes.len() < 2 {
            self.level_planes.push(LevelPlanes::new(self.layout())?);
        }
        self.reset(context.simd, board);
        self.dirty.is_complete = false;
        let end = self.run_searches(context, endpoints, max_distance, records_levels)?;
        self.dirty.is_complete = true;
        Ok(match end {
            SearchEnd::Met(meeting) if meeting.distance() > max_distance => SearchEnd::NoPath,
            end => end,
        })
    }

    /// The path through `meeting` between the last query's only source and goal. Every move must have an opposite.
    pub fn trace_path(
        &self,
        context: &mut Context,
        board: &Board,
        endpoints: [Square; 2],
        meeting: Meeting,
    ) -> Result<Vec<Square>> {
        context.record(Algorithm::HalfPaths);
        let mut trace_half = |side: usize| {
            let (unvisited, planes) = (&self.searches[side].unvisited, &self.level_planes[side]);
            let (layout, words) = (unvisited.layout, &*unvisited.words);
            let has_level = |square: Square, level: i64| {
                board.is_open(square) && {
                    let bit_index = layout.get_bit_index(square);
                    !test_bit(words, bit_index) & planes.has_level(bit_index, level as u32)
                }
            };
            let ends = [endpoints[side], meeting.square];
            trace_unit_path(context, unvisited.piece.rules(), ends, meeting.levels[side].into(), has_level)
        };
        let (mut path, second_half) = (trace_half(0)?, trace_half(1)?);
        path.reverse();
        path.try_reserve_more(second_half.len())?;
        path.extend(&second_half[1..]);
        Ok(path)
    }

    fn layout(&self) -> Layout {
        self.searches[0].unvisited.layout
    }

    /// A rectangle that contains every square that the last query visited, and therefore every shortest path.
    pub fn bounds(&self) -> Option<Rectangle> {
        let layout = self.layout();
        let strip_ranges = self.dirty.tiles.iter().flat_map(|&tile| layout.split_by_strip(get_word_range(tile)));
        Rectangle::enclose(strip_ranges.flat_map(|(strip, rows)| {
            let last_column = layout.size.cols.min(((strip + 1) * STRIP) as i64) - 1;
            [Square::new(rows.start as i64, (strip * STRIP) as i64), Square::new(rows.end as i64 - 1, last_column)]
        }))
    }

    /// Makes the next query reload the tile of `square`, whose wall may have changed.
    pub fn invalidate(&mut self, square: Square) {
        self.dirty.mark_tile((self.layout().get_bit_index(square) / 32) as usize / TILE_ROWS);
    }

    fn reset(&mut self, simd_level: Level, board: &Board) {
        for search in &mut self.searches {
            search.stop(simd_level);
            let unvisited = &mut search.unvisited;
            match self.dirty.is_complete {
                true => self.dirty.tiles.iter().for_each(|&tile| unvisited.reload(board, get_word_range(tile))),
                false => unvisited.reload(board, 0..unvisited.layout.word_count),
            }
        }
        self.dirty.tiles.drain(..).for_each(|tile| self.dirty.is_dirty[tile as usize] = false);
    }

    fn run_searches(
        &mut self,
        context: &mut Context,
        endpoints: [&[Square]; 2],
        max_distance: u32,
        records_levels: bool,
    ) -> Result<SearchEnd> {
        let layout = self.layout();
        let square_count = layout.size.count_squares()?;
        context.begin(square_count);
        // Of the shared squares, the one nearest to the line between the endpoints makes the path look direct.
        let (first, line) = (endpoints[0][0], endpoints[1][0] - endpoints[0][0]);
        let measure_deviation =
            |square: Square| ((square - first).rows * line.cols - (square - first).cols * line.rows).abs();
        let Self { searches, level_planes, dirty } = self;
        for round in 0usize.. {
            let side =
                if round < 2 { round } else { usize::from(searches[0].visited_count > searches[1].visited_count) };
            let [current, opposite] = searches.get_disjoint_mut([side, 1 - side]).expect("the sides differ");
            let is_long = opposite.level as usize > MIN_CORRIDOR_LENGTH.max(square_count / FIELD_COST_DIVISOR / 2);
            if round >= 2
                && is_long
                // A search whose frontier is empty counts levels without squares.
                && (opposite.level as usize..=MAX_CORRIDOR_WIDTH * opposite.level as usize).contains(&opposite.visited_count)
                && context.should_use(Algorithm::CorridorField, true)
            {
                return Ok(SearchEnd::Corridor);
            }
            let batch = if round < 2 {
                Some(current.start(endpoints[side])?)
            } else {
                current.advance(context, max_distance)?
            };
            let Some(batch) = batch else { break };
            if records_levels {
                level_planes[side].record(context.simd, &batch);
            }
            if !dirty.mark_and_intersect(context.simd, &batch, &opposite.unvisited.words) {
                continue;
            }
            let mut best = (u32::MAX, 0, first);
            visit_shared_squares(&batch, &opposite.unvisited.words, |level, bit_index| {
                if level <= best.0 {
                    let square = layout.get_square(bit_index);
                    best = best.min((level, measure_deviation(square), square));
                }
            });
            // The searches were disjoint one level earlier, so the first shared squares are at `opposite.level`.
            let mut levels = [opposite.level; 2];
            levels[side] = best.0;
            return Ok(SearchEnd::Met(Meeting { square: best.2, levels }));
        }
        Ok(SearchEnd::NoPath)
    }
}

fn get_word_range(tile: u32) -> Range<usize> {
    tile as usize * TILE_ROWS..(tile as usize + 1) * TILE_ROWS
}

impl DirtyTiles {
    #[inline(always)]
    fn mark_tile(&mut self, tile: usize) {
        if !std::mem::replace(&mut self.is_dirty[tile], true) {
            self.tiles.push(tile as u32);
        }
    }

    /// Marks the tiles of `batch`, and returns whether the opposite search has visited any of its squares.
    fn mark_and_intersect(&mut self, simd_level: Level, batch: &Discovered, opposite_bits: &[u32]) -> bool {
        let mut intersects = false;
        match batch {
            Discovered::Squares { entries, .. } => {
                for entry in *entries {
                    self.mark_tile((entry.bit_index() / 32) as usize / TILE_ROWS);
                    intersects |= !test_bit(opposite_bits, entry.bit_index());
                }
            }
            Discovered::Tiles { discovered, .. } => {
                dispatch!(simd_level, simd => for (&tile, squares) in discovered.tiles.iter().zip(discovered.squares) {
                    self.mark_tile(tile as usize);
                    let bits = load_tile(simd, &squares.0);
                    let unvisited = load_tile(simd, &opposite_bits[get_word_range(tile)]);
                    intersects |= has_any_bit([bits[0] & !unvisited[0], bits[1] & !unvisited[1]]);
                });
            }
        }
        intersects
    }
}

/// Calls `visit` with the level and the bit index of each square of `batch` that the opposite search has visited.
fn visit_shared_squares(batch: &Discovered, opposite_bits: &[u32], mut visit: impl FnMut(u32, BitIndex)) {
    match *batch {
        Discovered::Squares { base_level, entries } => {
            let shared = entries.iter().filter(|entry| !test_bit(opposite_bits, entry.bit_index()));
            shared.for_each(|entry| visit(base_level + entry.jumps(), entry.bit_index()));
        }
        Discovered::Tiles { base_level, levels_per_round, discovered } => {
            for (index, (&tile, squares)) in discovered.tiles.iter().zip(discovered.squares).enumerate() {
                let unvisited = &opposite_bits[get_word_range(tile)];
                for bit_index in TileBits(std::array::from_fn(|row| squares.0[row] & !unvisited[row])).iter_ones() {
                    let get_level_bit = |plane: u32| {
                        u32::from(test_bit(&discovered.levels[index].level_bits[plane as usize].0, bit_index)) << plane
                    };
                    let level_in_round: u32 = (0..levels_per_round.ilog2()).map(get_level_bit).sum();
                    visit(
                        base_level + 1 + level_in_round,
                        BitIndex::from(tile) * (32 * TILE_ROWS) as BitIndex + bit_index,
                    );
                }
            }
        }
    }
}

#[inline]
fn test_bit(words: &[u32], bit_index: BitIndex) -> bool {
    words[(bit_index / 32) as usize] >> (bit_index % 32) & 1 == 1
}
