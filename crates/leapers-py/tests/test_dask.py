import pickle

import dask.array
import numpy as np
import pytest
from dask.distributed import Client

import leapers
from leapers.dask import compute_distances


@pytest.fixture(scope="module")
def cluster():
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None, set_as_default=False) as client:
        yield client


def assert_equals_in_memory_field(cost, chunks, start, piece, within=None, spacing=None):
    chunked_cost = dask.array.from_array(cost, chunks)
    result = compute_distances(chunked_cost, start, piece, within=within, spacing=spacing)
    expected = leapers.distances(leapers.Board(cost=cost, spacing=spacing), start, piece, within=within)
    assert (result.chunks, result.dtype) == (chunked_cost.chunks, expected.dtype)
    np.testing.assert_array_equal(result.compute(), expected)


@pytest.mark.parametrize("piece", ["4-way", "terrain", "terrain-16", "zebra", [(0, 1), (1, -2)], "0,0"])
@pytest.mark.parametrize("seed", range(4))
def test_random_rasters_match_the_field_in_memory(piece, seed):
    rng = np.random.default_rng(seed)
    cost = np.where(rng.random((31, 43)) < 0.25, np.inf, rng.uniform(1, 9, (31, 43))).astype(np.float32)
    cost = rng.integers(1, 9, cost.shape) if seed == 3 else cost
    starts = rng.permutation(np.argwhere(np.isfinite(cost)))[: seed + 1]
    chunks = ((1, 3, 12, 14, 1), (20, 3, 20)) if seed == 2 else (10, 14)
    spacing = (2, 3) if "terrain" in piece else None
    assert_equals_in_memory_field(cost, chunks, starts, piece, 90 if seed == 1 else None, spacing)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_masked_costs_are_walls_and_a_mask_gives_the_starts(dtype):
    rng = np.random.default_rng(1)
    cost = np.ma.masked_equal(rng.integers(0, 5, (20, 30)).astype(dtype), 0)
    assert_equals_in_memory_field(cost, 7, ~cost.mask & (rng.random(cost.shape) < 0.01), "king")


def test_only_an_overflow_of_a_final_distance_is_an_error():
    cost = np.ones((6, 6))
    cost[:5, 1:3] = 1e308
    assert_equals_in_memory_field(cost, 3, (0, 0), "4-way")
    cost = np.ones((9, 9))
    cost[7:, 7:] = 1e308
    with pytest.raises(ValueError, match=r"relative to the square \(5, 5\), the distance at \(3,3\)"):
        compute_distances(dask.array.from_array(cost, 3), (0, 0), "4-way").compute()


def test_the_graph_holds_no_frame_of_an_unreached_chunk():
    result = compute_distances(dask.array.ones((2000, 2000), chunks=200), (0, 0), "terrain", within=5)
    assert len(pickle.dumps(result)) < 300_000
    assert result[0, 3:8].compute().tolist() == [3, 4, 5, np.inf, np.inf]


def test_a_cluster_solves_terrain_and_a_maze_that_crosses_each_chunk_many_times(cluster):
    maze = np.ones((15, 24))
    maze[1::2] = np.inf
    maze[1::4, -1] = maze[3::4, 0] = 1
    with dask.config.set(scheduler=cluster):
        assert_equals_in_memory_field(maze, (8, 8), (0, 0), "terrain")
        assert_equals_in_memory_field(np.random.default_rng(1).uniform(1, 9, (300, 400)), 128, (9, 9), "terrain")


@pytest.mark.parametrize(
    ("value", "start", "piece", "message"),
    [
        (1, (0, 0), "rook", "rider"),
        (1, (0, 0), "1,5", "rechunk"),
        (1, (0, 0), leapers.Piece("terrain", max_climb=1), "elevation"),
        (1, (12, 0), "king", r"\(12, 0\) is off"),
        (np.inf, (9, 5), "king", r"\(9, 5\) is on a wall"),
        (np.nan, (0, 0), "king", r"nan at \(9, 5\)"),
    ],
)
def test_what_chunks_cannot_serve_is_refused(value, start, piece, message):
    cost = np.ones((12, 12))
    cost[9, 5] = value
    with pytest.raises(ValueError, match=message):
        compute_distances(dask.array.from_array(cost, 4), start, piece)
