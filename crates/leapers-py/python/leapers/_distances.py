"""Arrays of distances. The package's docstring describes boards, pieces and distances."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leapers import _convert, _leapers
from leapers._board import BoardLike, convert_board, is_3d_array, is_shape
from leapers._piece import PieceLike


def distances(
    board: BoardLike,
    start: ArrayLike | None = None,
    piece: PieceLike | None = None,
    *,
    within: float | None = None,
    cost: ArrayLike | None = None,
    initial: ArrayLike | None = None,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """The minimum distance from any start to every square.

    `start` is one square, an (n, 2) array or a bool mask, and `initial` is the initial distance of each start.
    `cost` is what each square costs; inf is a wall. It is read in place, so no other thread may change it during the
    call. Squares whose distance is above `within` stay unreached.
    `out` is an array of int16, int32, int64 or float64 to write into and return.

    >>> distances((1, 7), [(0, 0), (0, 6)], "wazir", within=2).tolist()
    [[0, 1, 2, -1, 2, 1, 0]]
    >>> distances((1, 3), (0, 0), "king", cost=[[9, 2, 5]]).tolist()
    [[0, 2, 7]]
    """
    if isinstance(cost, np.ndarray) and not (isinstance(out, np.ndarray) and np.may_share_memory(cost, out)):
        return _leapers.distances(
            convert_board(board, cost, is_borrowed=True), start, piece, within, None, initial, out
        )
    return _leapers.distances(board, start, piece, within, cost, initial, out)


def batch_distances(
    boards: BoardLike,
    starts: ArrayLike,
    piece: PieceLike | None = None,
    *,
    within: float | None = None,
    cost: ArrayLike | None = None,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """One field for each of n starts, as an (n, rows, cols) array, on all cores.

    `boards` is one 2-D board, or an (n, rows, cols) stack with a board for each start; so is `cost`.

    >>> batch_distances((1, 3), [(0, 0), (0, 2)], "king").tolist()
    [[[0, 1, 2]], [[2, 1, 0]]]
    """
    if is_shape(boards) and len(boards) == 3:
        raise ValueError(f"boards: found the size {boards!r}, expected (rows, cols), which applies to every start")
    masks = _convert.convert_mask(boards, "boards", 3) if is_3d_array(boards) else None
    if masks is None and not is_3d_array(cost):
        return _leapers.batch_distances(boards, starts, piece, within, cost, out, (None, None))

    costs, unmasked = (None, None) if cost is None else _convert.convert_costs(cost)
    stack = np.asarray(costs) if masks is None else masks
    common_board = convert_board(stack.shape[1:] if masks is not None or boards is None else boards, None)
    board_shape = common_board.get_array_shape()
    squares, _, _ = _convert.convert_squares(starts, board_shape, "starts")
    batch_shape = (len(squares), *board_shape)
    if stack.shape != batch_shape:
        raise ValueError(f"found a stack of shape {stack.shape}, expected {batch_shape}: a board for each start")
    if costs is not None:
        _convert.check_shape(costs, batch_shape if costs.ndim == 3 else board_shape, "cost")
        common_board = common_board.without_costs()
        if unmasked is not None:
            masks = np.broadcast_to(unmasked if masks is None else np.minimum(masks, unmasked), batch_shape).copy()
        if out is not None and np.may_share_memory(costs, out):
            costs = costs.copy()
    return _leapers.batch_distances(common_board, squares, piece, within, None, out, (masks, costs))
