import math
import pickle

import numpy as np
import pytest

import leapers
from leapers import Board, Piece


def test_tobler_fields_differ_by_direction():
    board = Board(elevation=[[0, 3]], spacing=(1, 30))
    piece = Piece("terrain", slope_cost="tobler")
    assert leapers.field(board, (0, 0), piece)[0, 1] == pytest.approx(18 * math.exp(3.5 * 0.15), rel=1e-14)
    assert leapers.field(board, piece=piece, goal=(0, 0))[0, 1] == pytest.approx(18 * math.exp(3.5 * 0.05), rel=1e-14)


@pytest.mark.parametrize(
    "elevation",
    [
        [[0, 1, np.nan], [0, 2, 2]],
        np.ma.masked_equal(np.array([[0, 1, 9], [0, 2, 2]], np.int16), 9),
        np.asfortranarray(np.array([[0, 1, np.nan], [0, 2, 2]], np.float32)),
    ],
)
def test_missing_heights_are_walls(elevation):
    distances = leapers.distances(Board(elevation=elevation), (0, 0), Piece("4-way", max_climb=1))
    assert (distances.dtype, distances.tolist()) == (np.int32, [[0, 1, -1], [1, 2, 3]])


def test_an_option_overrides_that_of_the_name():
    board = [[1, 0], [0, 1]]
    assert leapers.distance(board, (0, 0), (1, 1), "terrain") is None
    for piece in [Piece("terrain", cut_corners="both"), Piece("octile", walk=False)]:
        assert leapers.distance(board, (0, 0), (1, 1), piece) == math.sqrt(2)
    assert Piece(Piece("terrain", cut_corners="both"), walk=False) == Piece("terrain", walk=False)
    assert leapers.distance(None, (0, 0), (0, 1), Piece("terrain", pay="landing"), cost=[[1, 3]]) == 3


def test_zero_cost_applies_to_queries_and_edits():
    board = Board(cost=[[1, 0, 2]], zero_cost="free")
    assert leapers.distances(board, (0, 0), "4-way").tolist() == [[0, 0, 2]]
    assert leapers.distances(board, (0, 0), "4-way", cost=[[1, 3, 0]]).tolist() == [[0, 3, 3]]
    assert leapers.distances(Board(board, zero_cost="wall"), (0, 0), "4-way").tolist() == [[0, -1, -1]]
    board.set((0, 2), cost=0)
    assert leapers.distance(board, (0, 0), (0, 2), "4-way") == 0


def test_a_volume_has_spacing():
    board = pickle.loads(pickle.dumps(Board((2, 2, 2), spacing=(2, 3, 6))))
    assert leapers.distance(board, (0, 0, 0), (1, 1, 1), Piece("26-way", lengths="euclidean")) == 7


def test_a_pickle_keeps_all_terrain():
    rng = np.random.default_rng(1)
    board = Board(
        cost=rng.integers(0, 5, (6, 7)),
        zero_cost="free",
        elevation=rng.random((6, 7)),
        transform=(2, 0, 10, 0, -3, 20),
        spacing=(2, 5),
        links=[((0, 0), (5, 6), 0.5), ((1, 1), (4, 4), 1)],
        blocked_moves=[((0, 0), (0, 1))],
    )
    board.set((4, 4), open=False)
    piece = Piece("terrain-16", cut_corners="both", max_climb=0.7, max_drop=0.8, slope_cost=[(-1, 2), (1, 3)])
    restored_board, restored_piece = pickle.loads(pickle.dumps((board, piece)))
    assert restored_piece == piece == eval(repr(piece))
    for name in ("spacing", "zero_cost", "links", "blocked_moves", "transform", "open", "cost", "elevation"):
        np.testing.assert_equal(getattr(restored_board, name), getattr(board, name))
    expected = leapers.distances(board, (0, 0), piece)
    assert expected[5, 6] == 0.5
    np.testing.assert_array_equal(leapers.distances(restored_board, (0, 0), restored_piece), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Board([[1, 0]], links=[((0, 0), (0, 1), 1)]), r"link 0.*\(0,1\) is a wall"),
        (lambda: Board((2, 2), links=[((0, 0), (0, 1))]), r"links\[0\]: found"),
        (lambda: Board((2, 2), blocked_moves=[(0, 0)]), "blocked_moves: found the shape"),
        (lambda: Board((2, 2), elevation=[[1, 2]]), r"elevation: found the shape \(1, 2\)"),
        (lambda: Board((2, 2), spacing=(1, -1)), "-1"),
        (lambda: Board((2, 2), spacing=3), "expected 2 numbers"),
        (lambda: Board((2, 2), zero_cost="open"), "wall or free"),
        (lambda: Board((2, 2), geographic=True), "no transform"),
        (lambda: Board((2, 2), transform=(5, 1, 0, 9, 0, -1)), "Affine.from_gdal"),
        (lambda: Board((2, 2, 2), links=[((0, 0), (0, 1), 1)]), "links: found a 3-D board"),
        (lambda: Board(cost=[[1, 0]]), 'zero_cost="wall".*zero_cost="free"'),
        (lambda: Piece("terrain", slope_cost=[(1, 1), (0, 1)]), "the slope 0 after 1"),
        (lambda: Piece("king", slope_cost="tobler"), "Euclidean"),
        (lambda: Piece("king", max_climb=-1), "max_climb"),
        (lambda: leapers.distances(Board(elevation=[[1, 2]]), (0, 0), "terrain"), "`elevation` needs"),
        (lambda: leapers.smooth_path(Board(elevation=[[1, 2]]), [(0, 0)]), "elevation"),
        (lambda: leapers.count_paths(Board(cost=[[1, 0]], zero_cost="free"), (0, 0), (0, 1), "king"), r"\(0,1\)"),
        (lambda: leapers.label_components(Board((1, 3), blocked_moves=[((0, 0), (0, 1))]), "king"), "blocked_moves"),
    ],
)
def test_invalid_terrain_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("dtype", ["f4", "f8", "u1", "u2", "i4"])
def test_large_costs_are_read_in_place_unless_they_are_the_output(dtype):
    cost = np.random.default_rng(2).integers(1, 9, (300, 310)).astype(dtype)
    expected = leapers.distances(Board(cost=cost), (5, 5), "terrain")
    np.testing.assert_array_equal(leapers.distances(None, (5, 5), "terrain", cost=cost), expected)
    cost = cost.astype(float)
    np.testing.assert_array_equal(leapers.distances(None, (5, 5), "terrain", cost=cost, out=cost), expected)
    with pytest.raises(ValueError, match=r"the cost 0 at \(5,5\)"):
        leapers.distances(None, (0, 0), "terrain", cost=expected.clip(max=9).astype(dtype))
