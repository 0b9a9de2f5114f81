"""Benchmarks of `leapers.path` against the fastest A* package. No time includes the preparation of the board."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import nano_astar
import numpy as np
import pyastar2d
from numpy.random import Generator
from w9_pathfinding import pf
from w9_pathfinding.envs import DiagonalMovement, Grid

import baselines
import boards
import leapers
from baselines import Array
from rule_baselines import Square
from timing import Benchmark

PathFinder = Callable[[Square, Square], Any]
PAIR_COUNT, MAX_NEAR_DISTANCE = 12, 20


def _build_baseline_finders(mask: Array, cost: Array | None, piece: str) -> dict[str, PathFinder]:
    weights = np.where(mask, 1 if cost is None else cost, -1)
    if piece == "octile":
        grid = Grid(
            weights.tolist(),
            diagonal_movement=DiagonalMovement.only_when_no_obstacle,
            diagonal_movement_cost_multiplier=2**0.5,
        )
        name, finder = "nano-astar", partial(nano_astar.astar, (~mask).astype(np.uint8))
    else:
        grid = Grid(weights.tolist(), diagonal_movement=DiagonalMovement.always)
        float_weights = np.where(mask, weights, np.inf).astype(np.float32)
        name, finder = "pyastar2d", partial(pyastar2d.astar_path, float_weights, allow_diagonal=True)
    forward_finder, bidirectional_finder = (
        partial(_find_path_xy, pf.AStar(grid)),
        partial(_find_path_xy, pf.BiAStar(grid)),
    )
    return {name: finder, "w9-pathfinding": forward_finder, "w9-pathfinding, bidirectional": bidirectional_finder}


def _find_path_xy(finder: Any, start: Square, goal: Square) -> Any:
    return finder.find_path(start[::-1], goal[::-1])


def _compute_path_cost(path: Array, cost: Array | None, piece: str) -> float:
    lengths = np.hypot(*np.diff(path, axis=0).T) if piece == "octile" else np.ones(len(path) - 1)
    return float(lengths.sum() if cost is None else lengths @ cost[tuple(path[1:].T)])


def _find_paths(finder: PathFinder, pairs: list[tuple[Square, Square]]) -> list[Any]:
    return [finder(start, goal) for start, goal in pairs]


def _sample_pairs(rng: Generator, mask: Array, is_near: bool) -> list[tuple[Square, Square]]:
    """Returns pairs of connected endpoints. If `is_near`, they are at most `MAX_NEAR_DISTANCE` king moves apart."""
    is_connected = leapers.distances(mask, boards.select_starts(rng, mask, "wazir"), "wazir") >= 0
    starts, goals = boards.sample_open_squares(rng, is_connected, 2 * PAIR_COUNT).reshape(2, -1, 2)
    if is_near:
        walking_king = leapers.Piece("king", walk=True)
        goals = np.array(
            [rng.choice(leapers.field(mask, start, walking_king, within=MAX_NEAR_DISTANCE).squares) for start in starts]
        )
    return [
        (tuple(start), tuple(goal))
        for start, goal in zip(starts.tolist(), goals.tolist(), strict=True)
        if start != goal
    ]


def _verify_paths(
    actual: PathFinder,
    finders: dict[str, PathFinder],
    pairs: list[tuple[Square, Square]],
    cost: Array | None,
    piece: str,
) -> bool:
    actual_distances = [_compute_path_cost(path, cost, piece) for path in _find_paths(actual, pairs)]
    expected_paths = _find_paths(finders["w9-pathfinding"], pairs)
    expected_distances = [_compute_path_cost(np.fliplr(path), cost, piece) for path in expected_paths]
    return all(map(math.isclose, actual_distances, expected_distances))


def _verify_indexed_distances(
    plain: leapers.Board, indexed: leapers.Board, pairs: list[tuple[Square, Square]], piece: str
) -> bool:
    expected, actual = ([leapers.distance(board, *pair, piece) for pair in pairs] for board in (plain, indexed))
    return bool(np.allclose(np.array(actual, float), np.array(expected, float), rtol=1e-12, equal_nan=True))


def _generate_index_benchmarks(rng: Generator, board_name: str, category: str, mask: Array) -> Iterator[Benchmark]:
    for rule, piece, cost in (
        ("octile", "octile", None),
        ("knight", "knight", None),
        ("4-way", "4-way", None),
        ("king with integer costs", "king", rng.integers(1, 10, mask.shape)),
    ):
        plain, indexed = leapers.Board(mask, cost=cost), leapers.Board(mask, cost=cost)
        indexed.build_index(piece)
        pairs = _sample_pairs(rng, mask, is_near=False)
        yield Benchmark(
            f"`path` with an index, {rule}; {category}",
            board_name,
            partial(_find_paths, partial(leapers.path, indexed, piece=piece), pairs),
            {"no index": partial(_find_paths, partial(leapers.path, plain, piece=piece), pairs)},
            partial(_verify_indexed_distances, plain, indexed, pairs, piece),
            baseline_scale=1 / len(pairs),
            actual_scale=1 / len(pairs),
        )


def _create_corridor_benchmark() -> Benchmark:
    mask = np.ones((1000, 1000), bool)
    mask[1::2], mask[1::4, -1], mask[3::4, 0] = False, True, True
    start, goal, moves = (0, 0), (998, 0), leapers.moves("4-way")
    actual = partial(leapers.path, leapers.Board(mask), start, goal, "4-way")
    baseline = partial(baselines.find_numba_path, mask, start, goal, moves)
    verify_result = partial(baselines.verify_equal, baseline, actual)
    return Benchmark("`path` along one winding corridor", "1000²", actual, {"numba": baseline}, verify_result)


def generate_benchmarks(rng: Generator, map_files: list[Path], include_baselines: bool) -> Iterator[Benchmark]:
    cases = [
        (map_file.stem, boards.classify_map(map_file), leapers.Board.load(map_file).open.copy())
        for map_file in map_files
    ]
    cases += [
        (f"{side}², 10% walls", "random walls", boards.generate_random_walls(rng, side, side, 0.1))
        for side in (64, 2000)
    ]
    for board_name, category, mask in cases:
        for rule, piece, cost in (
            ("no costs", "king", None),
            ("integer costs", "king", rng.integers(1, 10, mask.shape)),
            ("octile", "octile", None),
        ):
            finders = _build_baseline_finders(mask, cost, piece) if include_baselines else {}
            actual: PathFinder = partial(leapers.path, leapers.Board(mask, cost=cost), piece=piece)
            for is_near in False, True:
                pairs = _sample_pairs(rng, mask, is_near)
                yield Benchmark(
                    f"`path` within {MAX_NEAR_DISTANCE} steps, {rule}" if is_near else f"`path`, {rule}; {category}",
                    board_name,
                    partial(_find_paths, actual, pairs),
                    {name: partial(_find_paths, finder, pairs) for name, finder in finders.items()},
                    partial(_verify_paths, actual, finders, pairs, cost, piece),
                    baseline_scale=1 / len(pairs),
                    actual_scale=1 / len(pairs),
                )
    yield _create_corridor_benchmark()
    # These are last, so that `--compare`, which omits them, draws the same cases for a version without `build_index`.
    for board_name, category, mask in cases if include_baselines else []:
        yield from _generate_index_benchmarks(rng, board_name, category, mask)
