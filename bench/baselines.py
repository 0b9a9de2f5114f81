"""Baseline distance fields, each computed by the fastest equivalent call found in its library.

Each `run_*` function takes a bool `mask` and (n, 2) arrays of `starts` and `moves`. It returns the library's result.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
import tcod.path
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order
from skimage.graph import MCP

Array = NDArray[Any]


def normalize_field(field: Array) -> Array:
    """Converts a baseline's `field` to int64, with -1 for unreachable squares."""
    return np.where(field >= 2**31 - 1, -1, field).astype(np.int64)


def verify_equal(baseline: Callable[[], Any], actual: Callable[[], Any]) -> bool:
    return np.array_equal(baseline(), actual())


def verify_field(baseline: Callable[[], Array], actual: Callable[[], Array]) -> bool:
    """Like `verify_equal`, but normalizes the baseline's field if `actual` returns integers."""
    expected_field, actual_field = baseline(), actual()
    is_float = actual_field.dtype.kind == "f"
    return np.array_equal(expected_field if is_float else normalize_field(expected_field), actual_field)


def _pad_and_flatten(mask: Array, starts: Array, moves: Array) -> tuple[Array, Array, Array, Callable[[Array], Array]]:
    """Returns the padded, flattened `mask`, the flat start indices, the flat move offsets and the inverse function."""
    max_offset = int(np.abs(moves).max())
    padded_mask = np.ascontiguousarray(np.pad(mask, max_offset))
    strides = np.array([padded_mask.shape[1], 1])

    def remove_padding(field: Array) -> Array:
        return field.reshape(padded_mask.shape)[max_offset:-max_offset, max_offset:-max_offset]

    return padded_mask.ravel(), (starts + max_offset) @ strides, (moves @ strides).astype(np.int32), remove_padding


def _run_bfs(is_open: Array, starts: Array, offsets: tuple[int, ...], field: Array, queue: Array) -> None:
    head, tail = 0, 0
    for start in starts:
        if is_open[start]:
            queue[tail], field[start], is_open[start] = start, 0, False
            tail += 1
    while head < tail:
        square = queue[head]
        head += 1
        distance = field[np.uint32(square)] + 1
        for offset in offsets:
            neighbor = np.uint32(square + offset)  # unsigned, so numba emits no negative-index check
            if is_open[neighbor]:
                is_open[neighbor] = False
                field[neighbor] = distance
                queue[tail] = neighbor
                tail += 1


_run_compiled_bfs = numba.njit(_run_bfs)


def run_numba_bfs(mask: Array, starts: Array, moves: Array) -> Array:
    is_open, starts, offsets, remove_padding = _pad_and_flatten(mask, starts, moves)
    field = np.full(is_open.size, -1, np.int32)
    _run_compiled_bfs(is_open, starts, tuple(offsets.tolist()), field, np.empty(is_open.size, np.int32))
    return remove_padding(field)


def run_scipy_bfs(mask: Array, starts: Array, moves: Array) -> Array:
    # Builds the CSR arrays directly. A move onto a wall targets node 0, a sink in the padding.
    is_open, (start,), offsets, remove_padding = _pad_and_flatten(mask, starts, moves)
    node_count, margin = is_open.size, int(np.abs(offsets).max())
    node_ids = np.zeros(node_count + 2 * margin, np.int32)
    np.multiply(np.arange(node_count, dtype=np.int32), is_open, out=node_ids[margin : margin + node_count])
    targets = np.empty((node_count, len(offsets)), np.int32)
    for move_index, offset in enumerate(offsets.tolist()):
        targets[:, move_index] = node_ids[margin + offset : margin + offset + node_count]
    targets[0] = 0
    row_pointers = np.arange(0, targets.size + 1, len(offsets), dtype=np.int32)
    graph = csr_array(
        (np.broadcast_to(1.0, targets.size), targets.ravel(), row_pointers), shape=(node_count, node_count)
    )

    # SciPy returns the traversal order but no distances, so find the end index of each BFS level.
    order, parents = breadth_first_order(graph, start, directed=True)
    position = np.empty(node_count, np.int32)
    position[order] = np.arange(order.size, dtype=np.int32)
    parent_position = position[parents[order[1:]]]
    level_ends = [0, 1]
    while level_ends[-1] < order.size:
        level_ends.append(1 + int(parent_position.searchsorted(np.int32(level_ends[-1]))))
    field = np.full(node_count, -1, np.int32)
    field[order] = np.repeat(np.arange(len(level_ends) - 1, dtype=np.int32), np.diff(level_ends))
    return remove_padding(field)


def run_tcod_dijkstra(cost: Array, starts: Array, moves: Array) -> Array:
    """`cost` is the mask, or integer landing costs with 0 for a wall."""
    max_offset = int(np.abs(moves).max())
    stencil = np.zeros((2 * max_offset + 1, 2 * max_offset + 1), np.int8)
    stencil[tuple((moves + max_offset).T)] = 1
    field: Array = tcod.path.maxarray(cost.shape, np.int32)
    field[tuple(starts.T)] = 0
    tcod.path.dijkstra2d(field, cost, edge_map=stencil, out=field)
    return field


def run_skimage_mcp(mask: Array, starts: Array, moves: Array) -> Array:
    """Correct only if every component of `moves` is at most 127 in magnitude."""
    cost = np.where(mask, 1.0, -1.0)
    cost[tuple(starts.T)] = 0
    return np.asarray(MCP(cost, offsets=moves).find_costs(starts)[0])


@numba.njit  # type: ignore[untyped-decorator]
def _search_path(is_open: Array, width: int, start: int, goal: int, offsets: tuple[int, ...]) -> Array:
    parents, queue = np.empty(is_open.size, np.int32), np.empty(is_open.size, np.int32)
    queue[0], is_open[start], head, tail = start, False, 0, 1
    while head < tail and is_open[goal]:
        square = queue[head]
        head += 1
        for offset in offsets:
            neighbor = np.uint32(square + offset)
            if is_open[neighbor]:
                queue[tail], parents[neighbor], is_open[neighbor] = neighbor, square, False
                tail += 1
    queue[0], length = goal, 1
    while queue[length - 1] != start:
        queue[length] = parents[queue[length - 1]]
        length += 1
    path = np.empty((length, 2), np.int64)
    for index in range(length):
        row, column = divmod(np.uint32(queue[length - 1 - index]), np.uint32(width))
        path[index, 0], path[index, 1] = row - 1, column - 1
    return path


def find_numba_path(mask: Array, start: tuple[int, int], goal: tuple[int, int], moves: Array) -> Array:
    """Breadth-first search with parent links, for `moves` of reach 1. `goal` must be reachable."""
    is_open, endpoints, offsets, _ = _pad_and_flatten(mask, np.array([start, goal]), moves)
    path: Array = _search_path(is_open, mask.shape[1] + 2, *endpoints.tolist(), tuple(offsets.tolist()))
    return path
