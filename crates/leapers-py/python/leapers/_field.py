"""A distance field, and the shortest paths that it implies."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leapers import _leapers
from leapers._board import BoardLike, Square
from leapers._piece import Piece, PieceLike


def field(
    board: BoardLike,
    start: ArrayLike | None = None,
    piece: PieceLike | None = None,
    *,
    goal: ArrayLike | None = None,
    within: float | None = None,
    cost: ArrayLike | None = None,
    initial: ArrayLike | None = None,
) -> Field:
    """The distances from the starts or, with `goal`, the distances to the goals. Either endpoint is a *source*.

    The other arguments are as in `distances`. On "inf" it needs `within`. A source on a wall is an error, but a mask of
    goals may cover walls.

    >>> to_player = field((9, 9), piece="king", goal=(4, 4))
    >>> to_player[0, 4], to_player.step((0, 4))
    (4, (1, 4))
    """
    if start is not None and goal is not None:
        if isinstance(start, (str, Piece)):
            raise TypeError("start: found a piece; together with goal=, pass it as piece=")
        raise ValueError("found both start and goal, expected one: for a path between them, use path")
    return Field(_leapers.field(board, start, piece, goal, within, cost, initial))


class Field:
    """The result of `field`. Its members are computed on demand, and later edits to the board do not change them.

    A reached square's *path* is its shortest path to a source. With a small `within`, every member but `distances`,
    `nearest` and `count_paths` takes time proportional to the reached squares. `f[square]` is a distance, and
    `f[squares]` an array of them.
    An argument for several squares may also be a mask with the shape of `distances`.
    """

    # Indexing takes a square, so Python must not try to iterate by it.
    __iter__ = None

    def __init__(self, native: _leapers.Field) -> None:
        self._native = native

    @property
    def origin(self) -> Square:
        """The first square of `distances`. Its coordinates are 0 unless the board is infinite."""
        return self._native.get_origin()

    @cached_property
    def distances(self) -> NDArray[Any]:
        """The distance of every square or, on the infinite board, of the bounding box of the reached squares."""
        return self._native.copy_distances()

    @cached_property
    def nearest(self) -> NDArray[np.int32]:
        """For each square of `distances`, the index of the source at which its path ends, or -1."""
        return self._native.compute_nearest()

    @cached_property
    def squares(self) -> NDArray[np.int64]:
        """The reached squares in row-major order, as an (n, 2) array, or (n, 3) in a volume."""
        return self._native.list_squares()

    def __getitem__(self, squares: ArrayLike) -> Any:
        return self._native.get_distances(squares)

    def __contains__(self, square: ArrayLike) -> bool:
        """Whether `square` is reached. One off the board is not."""
        return self._native.is_reached(square)

    def step(self, squares: ArrayLike) -> Any:
        """For each square, the next on its path to a source: itself if it is unreached, or its path ends there.

        One square gives a tuple, and an array of squares gives an array of the same shape.
        """
        return self._native.find_steps(squares)

    def path(self, square: ArrayLike) -> NDArray[np.int64] | None:
        """The path of `square`, with both endpoints, from a start or to a goal. None if it is unreached."""
        return self._native.find_path(square)

    def closest(self, square: ArrayLike) -> Square | None:
        """The reached square nearest to `square` in a straight line, or None. Ties go to the minimum distance."""
        return self._native.find_closest(square)

    def count_paths(self) -> NDArray[np.object_]:
        """For each square of `distances`, the number of shortest paths between it and the sources, as a Python int.

        An unreached square has 0. Float distances are an error.

        >>> field((2, 3), (0, 0), "4-way").count_paths().tolist()
        [[1, 1, 1], [1, 2, 3]]
        """
        return self._native.count_paths()

    def save(self, file: str | os.PathLike[str]) -> None:
        """Writes the distances in the format of the file's extension: txt, csv, json, npy, tif, png, svg or gif.

        A GeoTIFF has the board's map coordinates, and nodata in the unreached squares.
        """
        path = Path(file)
        path.write_bytes(self._native.encode(path.suffix.lower()))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.distances.astype(dtype or self.distances.dtype, copy=bool(copy))

    def __repr__(self) -> str:
        return f"<leapers.Field {self._native.get_shape()} of {self._native.get_dtype_name()}>"

    def _repr_png_(self) -> bytes | None:
        return self._native.encode(".png") if len(self.origin) == 2 else None
