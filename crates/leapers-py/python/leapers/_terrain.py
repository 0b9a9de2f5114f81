"""Validates the terrain arguments of a `Board`, and applies them to a native board."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leapers import _convert, _leapers

LinkLike = tuple[Sequence[int], Sequence[int], float]


def convert_elevation(value: ArrayLike) -> NDArray[Any]:
    """Floats in C order, with NaN for each masked square."""
    values, is_masked = _convert.split_mask(value, "elevation")
    if values.dtype.kind not in "iuf":
        raise TypeError(f"elevation: found {values.dtype} values, expected integers or floats")
    if values.ndim != 2:
        raise ValueError(f"elevation: found the shape {values.shape}, expected 2 dimensions")
    dtype = np.float32 if np.can_cast(values.dtype, np.float32) else np.float64
    heights = _convert.make_contiguous(values, dtype)
    return heights if is_masked is None else np.ascontiguousarray(np.where(is_masked, dtype(np.nan), heights))


def apply_spacing(native: _leapers.Board, spacing: ArrayLike) -> _leapers.Board:
    axis_count = len(native.get_shape() or (0, 0))
    steps = _convert.convert_array(spacing, "spacing")
    if steps.shape != (axis_count,):
        names = "(row_step, column_step)" if axis_count == 2 else "(layer_step, row_step, column_step)"
        raise ValueError(f"spacing: found {spacing!r}, expected {axis_count} numbers: {names}")
    return native.with_spacing([float(_convert.convert_number(step, "spacing")) for step in steps])


def apply_links(native: _leapers.Board, links: Iterable[LinkLike]) -> _leapers.Board:
    _check_is_plane(native, "links")
    converted_links = []
    for index, link in enumerate(links):
        name = f"links[{index}]"
        if not hasattr(link, "__len__") or len(link) != 3:
            raise ValueError(f"{name}: found {link!r}, expected (from, to, cost), such as ((0, 0), (5, 5), 2)")
        start, end = (_convert.convert_point(square, name, 2) for square in link[:2])
        converted_links.append((start, end, _convert.convert_number(link[2], name)))
    return native.with_links(converted_links)


def apply_blocked_moves(native: _leapers.Board, blocked_moves: ArrayLike) -> _leapers.Board:
    _check_is_plane(native, "blocked_moves")
    moves = _convert.convert_array(
        list(blocked_moves) if isinstance(blocked_moves, set) else blocked_moves, "blocked_moves"
    )
    if moves.shape != (0,) and moves.shape[1:] != (2, 2):
        raise ValueError(
            f"blocked_moves: found the shape {moves.shape}, expected pairs of squares, such as [((0, 0), (0, 1))]"
        )
    return native.with_blocked_moves(_convert.convert_points(moves.reshape(-1, 2), "blocked_moves"))


def apply_transform(native: _leapers.Board, transform: Iterable[float], is_geographic: bool) -> _leapers.Board:
    # An `affine.Affine` also has its constant third row.
    values = [float(_convert.convert_number(value, "transform")) for value in transform]
    if len(values) < 6 or values[6:] not in ([], [0, 0, 1]):
        raise ValueError(f"transform: found {len(values)} numbers, expected an Affine, or its (a, b, c, d, e, f)")
    return native.with_georeference((values[:6], is_geographic, True, ([], [], "")))


def convert_coordinates(x: ArrayLike, y: ArrayLike) -> NDArray[np.float64]:
    """An array whose last axis holds x and y."""
    x_values, y_values = _convert.convert_array(x, "x"), _convert.convert_array(y, "y")
    if x_values.dtype.kind not in "iuf" or y_values.dtype.kind not in "iuf":
        raise TypeError(f"x and y: found {x_values.dtype} and {y_values.dtype} values, expected numbers")
    if x_values.shape != y_values.shape:
        raise ValueError(f"x and y: found the shapes {x_values.shape} and {y_values.shape}, expected equal ones")
    return np.ascontiguousarray(np.stack([x_values, y_values], axis=-1), np.float64)


def _check_is_plane(native: _leapers.Board, argument_name: str) -> None:
    if len(native.get_shape() or ()) == 3:
        raise ValueError(f"{argument_name}: found a 3-D board, expected a 2-D one")
