"""Pieces, and their options."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leapers import _convert, _leapers

Table = tuple[tuple[int, ...], ...]
Lengths = str | tuple[int | float, ...] | None


class Piece:
    """A piece with options. It is valid as any `piece` argument.

    `lengths` is "euclidean", or numbers above 0: for a named piece one for each size of move, the shortest first, and
    for a table one for each move. With `walk`, every square that a move's line touches must be open; where the line
    passes through a corner, `cut_corners` says whether "none", "one" or "both" of the squares beside it may be walls.
    A move costs its length times the cost of the square that it lands on or, with `pay="mean"`, times the mean cost of
    its two ends or, if it walks, of its line.

    On a board with an elevation, a move may end at most `max_climb` above its start, and `max_drop` below it.
    `slope_cost` multiplies its cost: "tobler" for seconds of hiking, or a list of (slope, factor) to interpolate.

    An option that is given replaces that of the name, or of an inner `Piece`.

    >>> import leapers
    >>> leapers.distances((2, 3), (0, 0), Piece("king", lengths=(2, 3))).tolist()
    [[0, 2, 4], [2, 3, 5]]
    """

    __slots__ = ("_moves", "_native", "_options")

    def __init__(
        self,
        piece: PieceLike,
        *,
        lengths: str | Iterable[int | float] | None = None,
        walk: bool | None = None,
        pay: str | None = None,
        cut_corners: str | None = None,
        max_climb: float | None = None,
        max_drop: float | None = None,
        slope_cost: str | ArrayLike | None = None,
    ) -> None:
        if not isinstance(walk, bool | np.bool_ | None):
            raise TypeError(f"walk: found a {type(walk).__name__}, expected True or False")
        options = {
            "lengths": _convert_lengths(lengths),
            "walk": None if walk is None else bool(walk),
            "pay": _check_word(pay, "pay", ("landing", "mean")),
            "cut_corners": _check_word(cut_corners, "cut_corners", ("none", "one", "both")),
            "max_climb": None if max_climb is None else _convert.convert_number(max_climb, "max_climb"),
            "max_drop": None if max_drop is None else _convert.convert_number(max_drop, "max_drop"),
            "slope_cost": _convert_slope_cost(slope_cost),
        }
        self._moves: str | Table
        if isinstance(piece, Piece):
            inner_options = piece._options | ({"cut_corners": None} if options["walk"] is False else {})
            options = {name: inner_options.get(name) if value is None else value for name, value in options.items()}
            self._moves = piece._moves
        else:
            self._moves = piece if isinstance(piece, str) else tuple(map(tuple, _convert_table(piece).tolist()))
        self._native: _leapers.Piece = convert_piece(self._moves).with_options(options)
        self._options: dict[str, Any] = {name: value for name, value in options.items() if value is not None}

    def __repr__(self) -> str:
        arguments = "".join(f", {name}={value!r}" for name, value in self._options.items())
        return f"leapers.Piece({self._moves if isinstance(self._moves, str) else list(self._moves)!r}{arguments})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Piece) and self._native == other._native

    def __hash__(self) -> int:
        return hash(self._native)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_piece, (self._moves, self._options)


PieceLike = str | ArrayLike | Piece


def moves(piece: PieceLike) -> NDArray[np.int64]:
    """A piece's moves as an (n, 2) array, sorted, without repeats and without (0, 0). A rider's are its single jumps.

    A piece that is only for volumes, such as "6-way", gives an (n, 3) array.

    >>> moves("ferz").tolist()
    [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    """
    return convert_piece(piece).list_moves()


def convert_piece(piece: PieceLike) -> _leapers.Piece:
    if isinstance(piece, str):
        return _leapers.Piece.from_name(piece)
    return piece._native if isinstance(piece, Piece) else _leapers.Piece.from_moves(_convert_table(piece))


def _restore_piece(moves: str | Table, options: dict[str, Any]) -> Piece:
    """Pickles refer to this function, so it cannot be renamed."""
    return Piece(moves, **options)


def _restored(moves: str | Table, lengths: Lengths, walk: bool, pay: str) -> Piece:
    """Pickles of version 0.2 refer to this function. There, `walk=False` left the piece's own rule."""
    return Piece(moves, lengths=lengths, walk=walk or None, pay=None if pay == "landing" else pay)


def _check_word(value: Any, argument_name: str, words: tuple[str, ...]) -> str | None:
    expected = ", ".join(f'"{word}"' for word in words[:-1]) + f' or "{words[-1]}"'
    if not isinstance(value, str | None):
        raise TypeError(f"{argument_name}: found a {type(value).__name__}, expected {expected}")
    if value is not None and value not in words:
        raise ValueError(f"{argument_name}: found {value!r}, expected {expected}")
    return value


def _convert_slope_cost(value: Any) -> str | list[tuple[float, ...]] | None:
    expected = 'expected "tobler", or a list of (slope, factor)'
    if value is None or isinstance(value, str):
        if value not in (None, "tobler"):
            raise ValueError(f"slope_cost: found {value!r}, {expected}")
        return value
    table = _convert.convert_array(value, "slope_cost")
    if table.dtype.kind not in "iuf":
        raise TypeError(f"slope_cost: found {table.dtype} values, {expected}")
    if table.shape[1:] != (2,):
        raise ValueError(f"slope_cost: found the shape {table.shape}, {expected}")
    return list(map(tuple, table.astype(float).tolist()))


def _convert_table(piece: ArrayLike) -> NDArray[np.int64]:
    shape = _convert.convert_array(piece, "piece").shape
    table = _convert.convert_points(
        list(piece) if isinstance(piece, tuple) else piece, "piece", 3 if shape[-1:] == (3,) else 2
    )
    if shape in ((2,), (3,)):
        components = table[0].tolist()
        name = ",".join(map(str, components))
        move = tuple(components)
        raise ValueError(f'piece: {move} is ambiguous; write "{name}" for the leaper, or [{move}] for one move')
    return table


def _convert_lengths(lengths: Any) -> Lengths:
    if lengths is None or (isinstance(lengths, str) and lengths.lower() == "euclidean"):
        return None if lengths is None else "euclidean"
    if isinstance(lengths, str):
        raise ValueError(f'lengths: found {lengths!r}, expected "euclidean", or numbers such as (2, 3)')
    if isinstance(lengths, (set, frozenset, dict, bytes)):
        raise TypeError(f"lengths: found a {type(lengths).__name__}, expected numbers in order, such as (2, 3)")
    return tuple(
        _convert.convert_number(length, "lengths") for length in (lengths if np.iterable(lengths) else [lengths])
    )
