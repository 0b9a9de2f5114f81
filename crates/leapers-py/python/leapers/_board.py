"""A board that is prepared once, for many queries."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leapers import _convert, _files, _leapers, _terrain
from leapers._files import File, LoadOption
from leapers._piece import PieceLike

Square = tuple[int, ...]
Markers = Square | tuple[Square, ...] | None


class Board:
    """A 2-D or 3-D board that keeps its packed walls, validated costs and scratch memory.

    Threads may share one. It copies its arguments, so later changes to an array do not affect it; use `set`. `cost`
    becomes the default of every query, and with `cost` alone, every square is open unless it costs inf. On a 2-D
    board, `wrap` joins the left edge to the right ("cols"), the top to the bottom ("rows"), or both ("both").

    Terrain, of which a volume has only `spacing` and `zero_cost`:

    - `spacing` is the step from row to row and from column to column, by which Euclidean lengths are measured.
    - `elevation` is each square's height, for a piece with `slope_cost`, `max_climb` or `max_drop`. NaN is a wall.
    - `zero_cost` says what a cost of 0 means: "wall" or "free".
    - `links` lists extra one-way moves as (from, to, cost), and `blocked_moves` forbidden ones as (from, to).
    - `transform` is rasterio's, and sets map coordinates and the spacing. With `geographic`, it is in degrees, and
      lengths are great-circle metres.

    >>> import leapers
    >>> board = leapers.Board([[1, 0, 1], [1, 1, 1]])
    >>> leapers.distance(board, (0, 0), (0, 2), "wazir")
    4
    >>> leapers.distance(leapers.Board(board, wrap="cols"), (0, 0), (0, 2), "wazir")
    1
    """

    def __init__(
        self,
        board: BoardLike = None,
        *,
        cost: ArrayLike | None = None,
        wrap: str | None = None,
        spacing: ArrayLike | None = None,
        elevation: ArrayLike | None = None,
        zero_cost: str | None = None,
        links: Iterable[_terrain.LinkLike] | None = None,
        blocked_moves: ArrayLike | None = None,
        transform: Iterable[float] | None = None,
        geographic: bool = False,
    ) -> None:
        if not isinstance(wrap, str | None):
            raise TypeError(f'wrap: found a {type(wrap).__name__}, expected "rows", "cols" or "both"')
        if geographic and transform is None:
            raise ValueError("geographic: found no transform, expected one in degrees")
        if elevation is None and zero_cost is None:
            native = _leapers.Board.from_arguments(board, cost)
        else:
            native = _convert_layers(board, cost, elevation, zero_cost)
        native = native.copy() if wrap is None else native.with_wrap(wrap)
        native = native if transform is None else _terrain.apply_transform(native, transform, bool(geographic))
        native = native if spacing is None else _terrain.apply_spacing(native, spacing)
        native = native if links is None else _terrain.apply_links(native, links)
        native = native if blocked_moves is None else _terrain.apply_blocked_moves(native, blocked_moves)
        self._native: _leapers.Board = native
        # The arrays that its properties have created since the last edit.
        self._array_cache: dict[str, Any] = {}

    @classmethod
    def load(
        cls,
        file: File | None = None,
        wall: LoadOption = None,
        *,
        open: LoadOption = None,
        spaces: str | None = None,
        cost: File | None = None,
        elevation: File | None = None,
        nodata: float | None = None,
        band: int | None = None,
        zero_cost: str | None = None,
    ) -> Board:
        """Reads a board, its costs and its elevation, each from a path or an open file. One of the three is enough.

        A board is a character map, a grid, a pond, npy, an image, a Moving AI or ROS map, a GeoTIFF or an ESRI ASCII
        grid. `wall` lists its walls, and the rest are open; `open` is its complement. They list characters for a
        character map, and otherwise values and ranges, such as "54..83,90". `spaces` is "open" or "ignore".

        `cost` and `elevation` are text, npy or rasters. A raster sets map coordinates and marks the piece "terrain".
        Its nodata is a wall, and so is the value `nodata`. `band` selects one of several bands, from 1.

        >>> import io, leapers
        >>> board = leapers.Board.load(io.StringIO("S.#\\n~.G"))
        >>> board.start, board.goal, leapers.distance(board, piece="knight")
        ((0, 0), (1, 2), 1)
        """
        files = {"file": file, "elevation": elevation, "cost": cost}
        options = {"wall": wall, "open": open, "spaces": spaces, "zero_cost": zero_cost}
        board = cls("inf")
        board._native = _files.read_board(files, options, nodata, band)
        return board

    def set(self, squares: ArrayLike, *, open: ArrayLike | None = None, cost: ArrayLike | None = None) -> None:
        """Opens or closes squares, or changes their costs. `squares` is one square, an (n, 2) array or a mask.

        Each of `open` and `cost` is one value, one for each square or, with a mask, an array of its shape. An error
        changes nothing. It takes time proportional to `squares`. A running query sees the board as it was before.

        >>> import leapers
        >>> board = leapers.Board((1, 3))
        >>> board.set((0, 1), open=False)
        >>> board.open.tolist()
        [[True, False, True]]
        """
        if open is None and cost is None:
            raise TypeError("there is nothing to set: give open= or cost=")
        self._native.set_squares(squares, open, cost)
        self._array_cache = {}

    def build_index(self, piece: PieceLike | None = None) -> None:
        """Precomputes data that speeds up later `path`, `distance` and `pair_distances` calls with `piece`.

        It takes the time of 25 to 60 fields, and at most 64 bytes a square. A path may then be another of the same
        distance. `set` discards the index, and a pickle omits it. After a `MemoryError`, the board works without it.

        >>> import leapers
        >>> board = leapers.Board([[1, 0, 1], [1, 1, 1]])
        >>> board.build_index("octile")
        >>> leapers.distance(board, (0, 0), (0, 2), "octile")
        4.0
        """
        _leapers.build_index(self._native, piece)

    def find_square(self, x: ArrayLike, y: ArrayLike, *, snap: float | None = None) -> Any:
        """The square at map coordinates, as a tuple or, for arrays of coordinates, as an (n, 2) array.

        With `snap`, a point on a wall moves to the nearest open square within that many map units, or metres on a
        longitude-latitude grid. A point outside the board is an error.

        >>> board = Board((2, 3), transform=(10, 0, 500, 0, -10, 90))
        >>> board.find_square(521, 89), board.get_coordinates((0, 2)).tolist()
        ((0, 2), [525.0, 85.0])
        """
        if snap is not None and not _convert.convert_number(snap, "snap") >= 0:
            raise ValueError(f"snap: found {snap}, expected a distance, 0 or more")
        points = _terrain.convert_coordinates(x, y)
        squares = self._native.find_squares(points, snap).reshape(points.shape)
        return tuple(map(int, squares)) if squares.ndim == 1 else squares

    def get_coordinates(self, squares: ArrayLike) -> NDArray[np.float64]:
        """The x and y of the centers of `squares`: an array of two for one square, and otherwise an (n, 2) array."""
        coordinates, is_single = self._native.compute_centers(squares)
        return coordinates if is_single else coordinates.reshape(-1, 2)

    @property
    def shape(self) -> tuple[int, ...] | None:
        """(rows, columns), (layers, rows, columns), or None for the infinite board."""
        return self._native.get_shape()

    @property
    def wrap(self) -> str | None:
        """The axes that wrap: "rows", "cols", "both" or None."""
        return self._native.get_wrap()

    @property
    def start(self) -> Markers:
        """What its file marks as the start: None, a square, or a tuple of several."""
        return _convert_markers(self._native.get_markers(False))

    @property
    def goal(self) -> Markers:
        """What its file marks as the goal."""
        return _convert_markers(self._native.get_markers(True))

    @property
    def piece(self) -> str | None:
        """The piece that its file marks, or None."""
        return self._native.get_marked_piece()

    @property
    def open(self) -> NDArray[np.bool_]:
        """True where a piece may land. It is read-only, and `set` does not change one that you hold."""
        mask: NDArray[np.bool_] = self._get_cached_array("open", lambda: self._native.get_mask().view(np.bool_))
        return mask

    @property
    def cost(self) -> NDArray[Any] | None:
        """Its costs, or None. It is read-only, like `open`."""
        costs: NDArray[Any] | None = self._get_cached_array("cost", self._native.get_costs)
        return costs

    @property
    def elevation(self) -> NDArray[np.float64] | None:
        """Its heights, or None. It is read-only, like `open`."""
        heights: NDArray[np.float64] | None = self._get_cached_array("elevation", self._native.get_heights)
        return heights

    @property
    def spacing(self) -> tuple[float, ...] | None:
        """Its step along each axis. None if it has none, or if it is a longitude-latitude grid."""
        return tuple(self._native.get_spacing(True)) or None

    @property
    def zero_cost(self) -> str | None:
        """What a cost of 0 means: "wall", "free" or None."""
        return self._native.get_zero_cost()

    @property
    def links(self) -> list[tuple[Square, Square, int | float]]:
        """Each of its links, as (from, to, cost)."""
        return self._native.get_links()

    @property
    def blocked_moves(self) -> list[tuple[Square, Square]]:
        """Each of its blocked moves, as (from, to)."""
        return self._native.get_blocked_moves()

    @property
    def transform(self) -> tuple[float, ...] | None:
        """Its map coordinates as the (a, b, c, d, e, f) of `affine.Affine`, or None."""
        georeference = self._native.get_georeference()
        return None if georeference is None else tuple(georeference[0])

    @property
    def water(self) -> NDArray[np.bool_]:
        """True where its file marks water, which is a wall to all but `bridge`. It is read-only, like `open`."""
        water = self._native.get_water()
        mask: NDArray[np.bool_] = self._get_cached_array(
            "water", lambda: np.frombuffer(water, np.bool_) & ~self._get_land() if water else np.zeros_like(self.open)
        )
        return mask

    def __repr__(self) -> str:
        walls, wrap = " with walls" if self._native.has_walls() else "", f", wrap={self.wrap!r}" if self.wrap else ""
        return f"<leapers.Board {self.shape or 'inf'}{walls}{wrap}>"

    def __reduce__(self) -> tuple[Any, ...]:
        snapshot = Board(self)
        names = ("start", "goal", "piece", "cost", "wrap", "elevation", "zero_cost", "links", "blocked_moves")
        state = {name: getattr(snapshot, name) for name in names}
        state |= {
            "spacing": snapshot._native.get_spacing(False) or None,
            "_georeference": snapshot._native.get_georeference(),
            "_water": snapshot._native.get_water(),
            "_loaded": snapshot._native.has_file(),
            "_region": snapshot._native.get_region(),
        }
        snapshot._native = snapshot._native.without_costs()
        return Board, (snapshot.open if snapshot._native.has_walls() else snapshot.shape or "inf",), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Earlier releases had fewer keys.
        if state.get("links"):
            # An end of a link may have become a wall since the link was added.
            self._native = Board(self.shape, links=state["links"])._native.with_mask(self.open.view(np.uint8))
        board = Board(self, cost=state.get("cost"), wrap=state.get("wrap"), zero_cost=state.get("zero_cost"))
        board = Board(board, elevation=state.get("elevation"), blocked_moves=state.get("blocked_moves") or None)
        self._native = board._native
        self._array_cache = {}
        if state.get("_region"):
            self._native = self._native.with_region(state["_region"])
        if state["_loaded"] or state["start"] or state["goal"] or state["piece"]:
            starts, goals = (_convert.convert_points(state[name] or [], name) for name in ("start", "goal"))
            self._native = self._native.with_markers(starts, goals, state["piece"], state["_water"])
        if state.get("_georeference"):
            self._native = self._native.with_georeference(state["_georeference"])
        if state.get("spacing"):
            self._native = self._native.with_spacing(state["spacing"])

    def _get_land(self) -> NDArray[np.bool_]:
        """The open squares, flattened, without the water of a Moving AI map."""
        region = self._native.get_region()
        return self.open.ravel() & ~np.frombuffer(region, np.bool_) if region else self.open.ravel()

    def _get_cached_array(self, name: str, create_array: Callable[[], NDArray[Any] | None]) -> Any:
        cache = self._array_cache
        if name not in cache:
            values = create_array()
            if values is not None:
                values = values.reshape(self._native.get_array_shape())
                values.flags.writeable = False
            cache[name] = values
        return cache[name]


BoardLike = ArrayLike | Board | None


class MissingArgumentError(TypeError, ValueError):
    """An omitted argument is a TypeError, and a file without the marker for it is a ValueError."""


def is_shape(board: Any) -> TypeGuard[Sequence[Any]]:
    return isinstance(board, (tuple, list)) and len(board) in (2, 3) and not hasattr(board[0], "__len__")


def is_3d_array(board: BoardLike) -> bool:
    return not isinstance(board, Board | str | None) and _count_dimensions(board) == 3


def convert_board(
    board: BoardLike | _leapers.Board, cost: ArrayLike | None, is_borrowed: bool = False
) -> _leapers.Board:
    """The native board for these arguments. Without `cost`, a `Board` returns its own, which has its caches.

    If `cost` `is_borrowed`, it may not be copied, so the board must serve only the current call.
    """
    costs, unmasked = (None, None) if cost is None else _convert.convert_costs(cost)
    if isinstance(board, Board):
        native = board._native
    elif isinstance(board, _leapers.Board):
        native = board
    elif isinstance(board, str):
        if board != "inf":
            raise ValueError(f'board: found {board!r}, expected "inf"; give a size as (8, 8), a file to Board.load')
        native = _leapers.Board.from_shape(None)
    elif board is None:
        if costs is None:
            raise MissingArgumentError("there is no board: give one, or cost=")
        if costs.ndim not in (2, 3):
            raise ValueError(f"cost: found the shape {costs.shape}, expected 2 or 3 dimensions")
        native = _leapers.Board.from_shape(costs.shape)
    elif is_shape(board):
        native = _leapers.Board.from_shape(_convert.convert_point(board, "board", len(board)))
    else:
        native = _leapers.Board.from_mask(_convert.convert_mask(board, "board", 3 if is_3d_array(board) else 2))
    if costs is None:
        return native
    _convert.check_shape(costs, native.get_array_shape(), "cost")
    native = native if unmasked is None else native.without_costs().with_mask(unmasked)
    return native.with_borrowed_costs(costs) if is_borrowed else native.with_costs(costs)


def _convert_layers(
    board: BoardLike, cost: ArrayLike | None, elevation: ArrayLike | None, zero_cost: str | None
) -> _leapers.Board:
    """As `convert_board`. The elevation's walls and `zero_cost` come first, since they decide which costs are valid."""
    if not isinstance(zero_cost, str | None):
        raise TypeError(f'zero_cost: found a {type(zero_cost).__name__}, expected "wall" or "free"')
    heights = None if elevation is None else _terrain.convert_elevation(elevation)
    if board is None and heights is not None:
        board = heights.shape
    elif board is None and cost is not None:
        board = _convert.split_mask(cost, "cost")[0].shape if _count_dimensions(cost) in (2, 3) else None
    native = convert_board(board, cost if board is None else None)
    if heights is not None:
        _convert.check_shape(heights, native.get_array_shape(), "elevation")
        native = native.with_elevation(heights)
    if zero_cost is not None:
        native = native.with_zero_cost(zero_cost)
        cost = board.cost if cost is None and isinstance(board, Board) else cost
    return convert_board(native, cost)


def _convert_markers(squares: NDArray[np.int64]) -> Markers:
    markers = tuple((row, col) for row, col in squares.tolist())
    return markers[0] if len(markers) == 1 else markers or None


def _count_dimensions(value: Any) -> int:
    """`np.ndim`, without converting nested lists to an array."""
    return 1 + _count_dimensions(value[0]) if isinstance(value, (tuple, list)) and value else int(np.ndim(value))
