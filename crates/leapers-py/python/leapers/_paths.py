"""Queries between starts and goals. The package's docstring describes boards, pieces and distances."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leapers import _convert, _leapers
from leapers._board import Board, BoardLike, MissingArgumentError, convert_board
from leapers._piece import PieceLike


@dataclass(frozen=True, eq=False)
class Bridge:
    """The result of `bridge`."""

    added: int
    """The fewest pads to add."""
    jumps: int
    """The fewest jumps among the paths that add `added` pads."""
    routes: int
    """The number of paths with `added` pads and `jumps` jumps."""
    placements: int
    """The number of sets of `added` water squares that make the goal reachable, by any number of jumps."""
    path: NDArray[np.int64]
    """One of those paths."""


def path(
    board: BoardLike,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    piece: PieceLike | None = None,
    *,
    cost: ArrayLike | None = None,
    initial: ArrayLike | None = None,
) -> NDArray[np.int64] | None:
    """A shortest path, as an array of its squares with both endpoints, or None if there is no path.

    With several starts or goals, it joins the nearest pair. Of equally short paths, it prefers a straight one.

    >>> path((3, 3), (0, 0), (0, 2)).tolist()
    [[0, 0], [2, 1], [0, 2]]
    """
    return _leapers.path(board, start, goal, piece, cost, initial)


def smooth_path(board: BoardLike, path: ArrayLike) -> NDArray[np.int64]:
    """Waypoints of `path`: a subsequence with both ends, from which none can be dropped.

    Every square that the segment between two waypoints touches is open, as for `walk`. A board with costs is an error,
    and so is a path that leaps over a wall or cuts its corner.

    >>> smooth_path([[1, 1, 1], [0, 0, 1]], [(0, 0), (0, 1), (0, 2), (1, 2)]).tolist()
    [[0, 0], [0, 2], [1, 2]]
    """
    return _leapers.smooth_path(board, path)


def distance(
    board: BoardLike,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    piece: PieceLike | None = None,
    *,
    cost: ArrayLike | None = None,
    initial: ArrayLike | None = None,
) -> int | float | None:
    """The distance of `path`: its move count, length or cost. None if there is no path.

    >>> distance("inf", (0, 0), (10**18, 0))
    500000000000000000
    """
    return _leapers.distance(board, start, goal, piece, cost, initial)


def pair_distances(
    board: BoardLike,
    starts: ArrayLike | None = None,
    goals: ArrayLike | None = None,
    piece: PieceLike | None = None,
    *,
    cost: ArrayLike | None = None,
) -> NDArray[Any]:
    """The distance from each start to its goal, on all cores: int64 with -1 for no path, or float64 with inf.

    `starts` and `goals` are (n, 2) arrays. Either may be one square, which is broadcast to every pair.

    >>> pair_distances((3, 3), (0, 0), [(2, 2), (1, 1)]).tolist()
    [4, -1]
    """
    return _leapers.pair_distances(board, starts, goals, piece, cost)


def compute_distance_matrix(
    board: BoardLike, sites: ArrayLike, piece: PieceLike | None = None, *, cost: ArrayLike | None = None
) -> NDArray[Any]:
    """An (n, n) array whose element [i, j] is the distance from site i to site j, typed as by `pair_distances`.

    `sites` is an (n, 2) array or a mask. If every move has an opposite of the same cost, it is exactly symmetric.

    >>> compute_distance_matrix((3, 3), [(0, 0), (2, 2), (1, 1)]).tolist()
    [[0, 4, -1], [4, 0, -1], [-1, -1, 0]]
    """
    distances, site_count = _leapers.compute_distance_matrix(board, sites, piece, cost)
    return distances.reshape(site_count, site_count)


def count_paths(
    board: BoardLike,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    piece: PieceLike | None = None,
    *,
    cost: ArrayLike | None = None,
) -> int:
    """The exact number of shortest paths, or 0 if there is no path. Any lengths and costs must be integers.

    >>> count_paths((103, 103), (0, 0), (102, 102))
    28453041475240576740
    """
    return _leapers.count_paths(board, start, goal, piece, cost)


def bridge(
    board: BoardLike,
    water: ArrayLike | None = None,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    piece: PieceLike | None = None,
) -> Bridge | None:
    """The fewest pads to lay on water so that the goal can be reached, or None if no number would do.

    `board` is true on the pads, and `water` on the water; the rest is rock. Every move must be an unweighted
    leap, and have its opposite.

    >>> result = bridge([[1, 0], [0, 1]], [[0, 1], [1, 0]], (0, 0), (1, 1), "wazir")
    >>> result.added, result.jumps, result.routes, result.placements
    (1, 2, 2, 2)
    """
    native = convert_board(board, None)
    if len(native.get_shape() or ()) == 3:
        raise ValueError("bridge: found a 3-D board, expected a 2-D one")
    if water is None:
        if not (isinstance(board, Board) and native.has_file()):
            raise MissingArgumentError("there is no water: give that argument, or load a board whose file marks it")
        water = board.water
    water_mask = _convert.convert_mask(water, "water")
    _convert.check_shape(water_mask, native.get_array_shape(), "water")
    result = _leapers.bridge(native, water_mask, start, goal, piece)
    return Bridge(*result) if result else None
