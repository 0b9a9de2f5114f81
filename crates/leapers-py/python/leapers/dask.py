"""Distances on a raster that is larger than memory, as a Dask array. It needs `pip install leapers[dask]`.

Each task computes one ordinary field, on a chunk with a halo as wide as the piece's reach. Only a chunk's *frame* is
kept between tasks: its halo, and the band of the same width inside its edges. A chunk runs again when a neighbor has
shortened a distance in its frame. Once none does, each chunk of the result follows from its costs and its frame.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import dask.array
import numpy as np
from dask.base import compute
from dask.delayed import delayed
from numpy.typing import ArrayLike, NDArray

import leapers
from leapers import _convert
from leapers._piece import PieceLike, convert_piece

__all__ = ["compute_distances"]

_Position = tuple[int, ...]


@dataclass(frozen=True)
class _Query:
    piece: leapers.Piece
    within: float | None
    spacing: ArrayLike | None
    shape: tuple[int, ...]
    reach: int
    dtype: np.dtype[Any]

    @property
    def unreached(self) -> float:
        """The distance of an unreached square in the result."""
        return np.inf if self.dtype.kind == "f" else -1

    @property
    def infinity(self) -> Any:
        """The distance of an unreached square in a frame."""
        return np.inf if self.dtype.kind == "f" else np.iinfo(self.dtype).max


class _Chunk:
    """A chunk's location and frame. It is no dataclass, because Dask would copy one field by field."""

    def __init__(self, query: _Query, bounds: tuple[tuple[int, int], ...], starts: NDArray[np.int64]) -> None:
        self.query = query
        self.first, self.end = np.array(bounds).T
        self.window_first = np.maximum(self.first - query.reach, 0)
        self.window_end = np.minimum(self.end + query.reach, query.shape)
        self.starts = starts[((starts >= self.first) & (starts < self.end)).all(axis=1)]
        self.costs: NDArray[Any] = np.empty(0)
        # Empty until the chunk first runs or receives a distance.
        self.distances: NDArray[Any] = np.empty(0, query.dtype)

    def allocate_distances(self) -> NDArray[Any]:
        """The distances of the frame, which begin as unreached."""
        if not len(self.distances):
            self.distances = np.full(len(self.costs), self.query.infinity, self.query.dtype)
        return self.distances

    def list_frame(self) -> NDArray[np.int64]:
        """The row-major index in the raster of each square of the frame, in ascending order."""
        rows, columns = map(np.arange, self.window_first, self.window_end)
        inner_first, inner_end = self.first + self.query.reach, self.end - self.query.reach
        is_inner_row = (rows >= inner_first[0]) & (rows < inner_end[0])
        outer_columns = columns[(columns < inner_first[1]) | (columns >= inner_end[1])]
        parts = [(rows[~is_inner_row], columns), (rows[is_inner_row], outer_columns)]
        indices = [np.add.outer(rows * self.query.shape[1], columns).ravel() for rows, columns in parts]
        return np.sort(np.concatenate(indices), kind="stable")

    def locate_frame(self, origin: NDArray[np.int64]) -> NDArray[np.int64]:
        """The squares of the frame, relative to `origin`."""
        squares: NDArray[np.int64] = np.stack(np.divmod(self.list_frame(), self.query.shape[1]), axis=1)
        return squares - origin

    @property
    def own_slices(self) -> tuple[slice, ...]:
        """The chunk within its window."""
        return tuple(map(slice, self.first - self.window_first, self.end - self.window_first))


def compute_distances(
    cost: dask.array.Array,
    start: ArrayLike,
    piece: PieceLike,
    *,
    within: float | None = None,
    spacing: ArrayLike | None = None,
) -> dask.array.Array:
    """`leapers.distances` for a chunked `cost`, with inf or a mask for walls, as a Dask array with the same chunks.

    `start` is one square, an (n, 2) array or a mask. The call runs the search on the current scheduler, and keeps only
    the edges of the chunks. Computing a chunk of the result takes one more field. Every task reads its chunk of `cost`,
    so store or persist a `cost` that is slow to compute. Riders, and pieces that need an elevation, are refused.

    >>> cost = dask.array.ones((2, 4), chunks=2)
    >>> compute_distances(cost, (0, 0), "4-way").compute().tolist()
    [[0.0, 1.0, 2.0, 3.0], [1.0, 2.0, 3.0, 4.0]]
    """
    query, starts = _validate_arguments(cost, start, piece, within, spacing)
    bounds = [list(pairwise(np.cumsum((0, *sizes)).tolist())) for sizes in cost.chunks]
    chunks: dict[_Position, _Chunk] = {
        (row, column): _Chunk(query, (bounds[0][row], bounds[1][column]), starts)
        for row, column in np.ndindex(cost.numblocks)
    }
    blocks = cost.to_delayed()
    _load_frame_costs(chunks, blocks)

    # For each chunk that must run, the least distance that it has received.
    keys: dict[_Position, Any] = {position: 0 for position, chunk in chunks.items() if len(chunk.starts)}
    for position in keys:
        chunks[position].allocate_distances()
    reached = set(keys)
    while keys:
        # A chunk waits for a nearer neighbor, which is likely to shorten its distances.
        batch = [position for position in keys if _is_nearest(position, keys)]
        frames = _run_tasks(_compute_frame, chunks, blocks, batch)
        for position, frame in zip(batch, frames, strict=True):
            chunks[position].distances = np.array(frame)
            del keys[position]
        for position, frame in zip(batch, frames, strict=True):
            for neighbor, own_indices, indices in _list_overlaps(chunks, position):
                distances = chunks[neighbor].allocate_distances()
                if len(shorter := (values := frame[own_indices])[values < distances[indices]]):
                    distances[indices] = np.minimum(distances[indices], values)
                    keys[neighbor] = min(keys.get(neighbor, query.infinity), shorter.min())
                    reached.add(neighbor)

    result_blocks: list[list[dask.array.Array]] = [[] for _ in bounds[0]]
    for position, chunk in chunks.items():
        shape = tuple((chunk.end - chunk.first).tolist())
        if position in reached:
            block = dask.array.from_delayed(delayed(_compute_block)(blocks[position], chunk), shape, query.dtype)
        else:
            block = dask.array.full(shape, query.unreached, dtype=query.dtype, chunks=-1)
        result_blocks[position[0]].append(block)
    return dask.array.block(result_blocks)


def _validate_arguments(
    cost: dask.array.Array, start: ArrayLike, piece: PieceLike, within: float | None, spacing: ArrayLike | None
) -> tuple[_Query, NDArray[np.int64]]:
    if not isinstance(cost, dask.array.Array):
        raise TypeError(f"cost: found a {type(cost).__name__}, expected a Dask array; for others, use distances")
    if cost.ndim != 2 or not all(size > 0 for sizes in cost.chunks for size in sizes):
        raise ValueError(f"cost: found the chunks {cost.chunks}, expected two axes of known sizes above 0")
    if cost.dtype.kind not in "iuf":
        raise TypeError(f"cost: found the dtype {cost.dtype}, expected integers or floats; use cost.astype(float)")
    # A board of one square checks the other arguments.
    board = leapers.Board(cost=np.ones((1, 1), cost.dtype), spacing=spacing)
    dtype = leapers.distances(board, (0, 0), piece, within=within).dtype
    if convert_piece(piece).is_rider():
        raise ValueError("piece: found a rider, whose moves cross any number of chunks; use distances")
    reach = int(np.abs(leapers.moves(piece)).max(initial=0))
    # A short chunk at the end of an axis has no neighbor beyond it.
    min_side = min((size for sizes in cost.chunks for size in sizes[1:-1]), default=2 * reach)
    if min_side < reach:
        raise ValueError(
            f"piece: found a move of {reach} squares, expected at most a chunk's {min_side}; use cost.rechunk"
        )
    starts, _, _ = _convert.convert_squares(start, cost.shape, "start")
    for square in starts[((starts < 0) | (starts >= cost.shape)).any(axis=1)]:
        raise ValueError(f"the start {tuple(square.tolist())} is off the raster of shape {cost.shape}")
    return _Query(leapers.Piece(piece), within, spacing, cost.shape, reach, dtype), starts


def _run_tasks(function: Any, chunks: dict[_Position, _Chunk], blocks: Any, positions: list[_Position]) -> Any:
    return compute(*(delayed(function)(blocks[position], chunks[position]) for position in positions))


def _load_frame_costs(chunks: dict[_Position, _Chunk], blocks: Any) -> None:
    """Reads each chunk once, so that no later task needs a neighbor's block."""
    for chunk, costs in zip(chunks.values(), _run_tasks(_read_frame_costs, chunks, blocks, list(chunks)), strict=True):
        chunk.costs = np.array(costs)
    for position, chunk in chunks.items():
        for neighbor, own_indices, indices in _list_overlaps(chunks, position):
            costs = chunks[neighbor].costs
            costs[indices] = np.maximum(costs[indices], chunk.costs[own_indices])


def _list_overlaps(
    chunks: dict[_Position, _Chunk], position: _Position
) -> list[tuple[_Position, NDArray[np.intp], NDArray[np.intp]]]:
    """Each neighbor, with the indices of their common squares in the frame of `position`, and in its own."""
    frame, overlaps = chunks[position].list_frame(), []
    for neighbor in product(*(range(index - 1, index + 2) for index in position)):
        if neighbor != position and neighbor in chunks and len(frame):
            other_frame = chunks[neighbor].list_frame()
            indices = np.searchsorted(other_frame, frame).clip(max=len(other_frame) - 1)
            own_indices = np.flatnonzero(other_frame[indices] == frame)
            overlaps.append((neighbor, own_indices, indices[own_indices]))
    return overlaps


def _is_nearest(position: _Position, keys: dict[_Position, Any]) -> bool:
    row, column = position
    neighbors = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return all(keys[position] <= keys[neighbor] for neighbor in neighbors if neighbor in keys)


def _read_frame_costs(block: NDArray[Any], chunk: _Chunk) -> NDArray[Any]:
    """Validates the chunk. Returns the costs of its frame, with 0 in the halo and for masked squares."""
    mask, block = np.ma.getmask(block), np.ma.filled(block, 0)
    max_cost = np.inf if block.dtype.kind == "f" else 2**31 - 1
    are_all_valid = block.min() > 0 and block.max() <= max_cost
    for square in () if are_all_valid else np.argwhere(~((block > 0) & (block <= max_cost) | mask)):
        found = f"{block[tuple(square)]} at {tuple((square + chunk.first).tolist())}"
        raise ValueError(
            f"cost: found {found}, expected an integer from 1 to 2^31 - 1, or a float above 0; a wall is inf"
        )
    for square in chunk.starts[np.isin(block[tuple((chunk.starts - chunk.first).T)], (0, np.inf))]:
        raise ValueError(f"the start {tuple(square.tolist())} is on a wall")
    squares = chunk.locate_frame(chunk.first)
    is_own = ((squares >= 0) & (squares < block.shape)).all(axis=1)
    costs = np.zeros(len(squares), block.dtype)
    costs[is_own] = block[tuple(squares[is_own].T)]
    return costs


def _compute_window(block: NDArray[Any], chunk: _Chunk, within: float | None) -> NDArray[Any]:
    """The field on the chunk and its halo."""
    query, squares = chunk.query, chunk.locate_frame(chunk.window_first)
    is_reached = chunk.distances < query.infinity
    costs = np.empty(chunk.window_end - chunk.window_first, block.dtype)
    costs[chunk.own_slices] = np.ma.filled(block, 0)
    costs[tuple(squares.T)] = chunk.costs
    starts = np.concatenate([chunk.starts - chunk.window_first, squares[is_reached]])
    initial = np.concatenate([np.zeros(len(chunk.starts), query.dtype), chunk.distances[is_reached]])
    board = leapers.Board(costs.shape, spacing=query.spacing)
    masked_costs = costs if costs.min() > 0 else np.ma.masked_equal(costs, 0, copy=False)
    return leapers.distances(board, starts, query.piece, within=within, cost=masked_costs, initial=initial)


def _compute_frame(block: NDArray[Any], chunk: _Chunk) -> NDArray[Any]:
    query = chunk.query
    # The limit drops an overflow, which a path through other chunks may yet avoid.
    max_distance = np.finfo(query.dtype).max if query.dtype.kind == "f" else query.infinity - 1
    window = _compute_window(block, chunk, max_distance if query.within is None else query.within)
    distances = window[tuple(chunk.locate_frame(chunk.window_first).T)]
    return np.asarray(np.where(distances < 0, query.infinity, distances))


def _compute_block(block: NDArray[Any], chunk: _Chunk) -> NDArray[Any]:
    try:
        return np.asarray(_compute_window(block, chunk, chunk.query.within)[chunk.own_slices])
    except ValueError as error:
        raise ValueError(f"relative to the square {tuple(chunk.window_first.tolist())}, {error}") from None
