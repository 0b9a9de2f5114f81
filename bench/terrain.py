"""Benchmarks of terrain against SciPy's Dijkstra search on a graph that is already built, and of threads."""

import math
import os
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import dijkstra

import boards
import leapers
from baselines import Array
from rules import GEOMETRIC_KING, TERRAIN_START, generate_smooth_costs
from timing import Benchmark

SHAPE = 900, 1100
SPACING = 30.0, 20.0


def build_graph(cost: Array, piece: str, heights: Array | None = None) -> csr_array:
    """The graph of `piece` on a board without walls and with `SPACING`. With `heights`, Tobler's function applies."""
    indices, edges = np.arange(cost.size).reshape(cost.shape), []
    for move in leapers.moves(piece):
        origins = np.argwhere(np.ones(cost.shape - np.abs(move), bool)) + np.maximum(-move, 0)
        # A knight's line also crosses the two squares around its midpoint.
        offsets = [0 * move, move] + ([move // 2, move - move // 2] if np.abs(move).max() == 2 else [])
        squares, length = [tuple((origins + offset).T) for offset in offsets], math.hypot(*(move * SPACING))
        weights = length * np.mean([cost[square] for square in squares], axis=0)
        if heights is not None:
            weights *= 0.6 * np.exp(3.5 * np.abs((heights[squares[1]] - heights[squares[0]]) / length + 0.05))
        edges.append((weights, indices[squares[0]], indices[squares[1]]))
    weights, origin_indices, target_indices = map(np.concatenate, zip(*edges, strict=True))
    return coo_array((weights, (origin_indices, target_indices))).tocsr()


def _are_close(actual: Callable[[], Array], expected: Callable[[], Array]) -> bool:
    return np.allclose(actual().ravel(), expected(), 1e-10, 0)


def generate_benchmarks(rng: Generator) -> Iterator[Benchmark]:
    cost, heights = generate_smooth_costs(rng, SHAPE, 10), generate_smooth_costs(rng, SHAPE, 800)
    for name, piece_name, elevation in [
        ("`terrain`", "terrain", None),
        ("`terrain-16`", "terrain-16", None),
        ("`terrain` with Tobler's function", "terrain", heights),
    ]:
        piece = leapers.Piece(piece_name, slope_cost=None if elevation is None else "tobler")
        actual = partial(
            leapers.distances, leapers.Board(cost=cost, spacing=SPACING, elevation=elevation), TERRAIN_START, piece
        )
        baseline = partial(
            dijkstra, build_graph(cost, piece_name, elevation), indices=np.ravel_multi_index(TERRAIN_START, SHAPE)
        )
        yield Benchmark(name, "about 1000²", actual, {"scipy": baseline}, partial(_are_close, actual, baseline))

    for wall_density in 0, 0.05:
        mask = boards.generate_random_walls(rng, *SHAPE, wall_density)
        mask[TERRAIN_START] = True
        board = leapers.Board(mask, cost=cost)
        baseline = partial(leapers.distances, board, TERRAIN_START, GEOMETRIC_KING)
        for rule in "none", "one", "both":
            piece = leapers.Piece("terrain", cut_corners=rule)
            actual = partial(leapers.distances, leapers.Board(board, spacing=SPACING), TERRAIN_START, piece)
            yield Benchmark(
                "`terrain` with spacing and each corner rule",
                f"{rule}; {wall_density:.0%} walls",
                actual,
                {"a leaping king": baseline},
            )

    squares = rng.integers(0, min(SHAPE) - 2, (10, 2))
    for piece_name, board in (
        ("terrain", leapers.Board(cost=cost)),
        ("4-way", leapers.Board(mask)),
        ("knight", leapers.Board(mask)),
    ):
        ends = boards.sample_open_squares(rng, mask, 10).tolist()
        links = [(start, end, 50) for start, end in zip(ends[:5], ends[5:], strict=True)]
        blocked_moves = np.stack([squares, squares + leapers.moves(piece_name)[-1]], axis=1)
        baseline = partial(leapers.distances, board, TERRAIN_START, piece_name)
        for name, variant in (
            ("links", leapers.Board(board, links=links)),
            ("blocked moves", leapers.Board(board, blocked_moves=blocked_moves)),
        ):
            actual = partial(leapers.distances, variant, TERRAIN_START, piece_name)
            group = f"A few links or blocked moves, {'`terrain`' if piece_name == 'terrain' else 'no costs'}"
            yield Benchmark(group, f"{piece_name}; {name}", actual, {"the same without": baseline})


def _compute_field(thread_count: int, board: Array | None, piece: str, cost: Array | None) -> Array:
    os.environ["LEAPERS_THREADS"] = str(thread_count)
    try:
        return leapers.distances(board, (2500, 3100), piece, cost=cost)
    finally:
        del os.environ["LEAPERS_THREADS"]


def generate_thread_benchmarks(rng: Generator) -> Iterator[Benchmark]:
    mask = boards.generate_random_walls(rng, 6000, 6000, 0.25)
    mask[2498:2503, 3098:3103] = True
    cost = np.pad(generate_smooth_costs(rng, (2000, 2000), 10).astype(np.float32), 2000, "reflect")
    for name, arguments in {
        "float terrain": (None, "terrain", cost),
        "`terrain-16`": (None, "terrain-16", cost),
        "a knight among 25% walls": (mask, "knight", None),
    }.items():
        baseline, actual = partial(_compute_field, 1, *arguments), partial(_compute_field, 2, *arguments)
        is_equal = np.array_equal(baseline(), actual())
        yield Benchmark(
            f"Two threads at 6000², {name}", "6000²", actual, {"one thread": baseline}, partial(bool, is_equal)
        )
