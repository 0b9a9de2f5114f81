"""Errors name their location and cause, and their hints lead to the correct result."""

import io
import re

import numpy as np
import pytest
from PIL import Image

import leapers
from leapers import Board, Piece, batch_distances, distance, distances, field


def capture_error_message(call, *arguments, **options):
    with pytest.raises((ValueError, TypeError)) as raised:
        call(*arguments, **options)
    return str(raised.value)


def load_board(text, **options):
    return Board.load(io.StringIO(text), **options)


@pytest.mark.parametrize("count", range(4))
def test_the_result_of_nonzero_is_rejected_at_every_length(count):
    mask = np.zeros((4, 4), bool)
    mask[[0, 2, 3][:count], [1, 3, 0][:count]] = True
    for call in (
        lambda squares: distances((4, 4), squares),
        lambda squares: field((4, 4), goal=squares).distances,
        lambda squares: leapers.path((4, 4), (0, 0), squares),
        lambda squares: leapers.pair_distances((4, 4), squares, (0, 0)),
        lambda squares: batch_distances((4, 4), squares),
        lambda squares: Board((4, 4)).set(squares, open=False),
        field((4, 4), (0, 0)).step,
    ):
        assert "pass the mask itself; or np.column_stack(arrays)" in capture_error_message(call, np.nonzero(mask))
        assert np.array_equal(call(mask), call(np.column_stack(np.nonzero(mask))))
    assert np.array_equal(distances((4, 4), mask) == 0, mask)
    assert "pass the mask" in capture_error_message(distances, (1, 4, 4), np.nonzero(mask[None]))


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_the_error_for_a_grayscale_array_lists_its_values(dtype):
    grayscale = np.array([[254, 205, 254, 0]], dtype)
    message = capture_error_message(distances, grayscale, (0, 0))
    assert re.search(r"values 0(\.0)?, 205(\.0)?, 254", message) and "np.isin(array, [...])" in message
    assert not re.search(r"(!=|>) 0", message)
    assert distances(np.isin(grayscale, [254]), (0, 0), "king").tolist() == [[0, -1, -1, -1]]


def test_a_grey_image_file_has_walls_where_it_is_unknown(tmp_path):
    Image.fromarray(np.array([[254, 205, 0]], np.uint8)).save(tmp_path / "map.png")
    board = Board.load(tmp_path / "map.png")
    assert (board.open.tolist(), board.piece) == ([[1, 0, 0]], "wazir")
    for options in {"wall": 0}, {"wall": np.uint8(0)}, {"open": "200..255"}:
        assert Board.load(tmp_path / "map.png", **options).open.tolist() == [[1, 1, 0]]
    (tmp_path / "map.yaml").write_text("image: map.png\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n")
    board = Board.load(tmp_path / "map.yaml")
    assert (board.open.tolist(), board.piece) == ([[1, 0, 0]], "octile")


@pytest.mark.parametrize("query", [distances, field, batch_distances, leapers.pair_distances])
def test_an_npy_maze_in_which_1_is_a_wall_gets_a_hint(tmp_path, query):
    np.save(tmp_path / "maze.npy", [[0, 1], [0, 0]])
    goals = {"goals": (1, 1)} if query is leapers.pair_distances else {}
    assert re.search(
        r'on a wall.*wall="1"',
        capture_error_message(query, Board.load(tmp_path / "maze.npy"), (0, 0), piece="wazir", **goals),
    )
    assert distance(Board.load(tmp_path / "maze.npy", wall="1"), (0, 0), (1, 1), "wazir") == 2


def test_an_error_includes_the_file_name(tmp_path):
    (tmp_path / "my--wall.txt").write_text("..\n.")
    assert "my--wall.txt, line 2" in capture_error_message(Board.load, tmp_path / "my--wall.txt")


def test_ambiguous_spaces_need_an_option():
    assert 'spaces="ignore"' in capture_error_message(load_board, "S ~ ~ G")
    assert leapers.bridge(load_board("S ~ ~ G", spaces="ignore"), piece="wazir").jumps == 3
    assert 'spaces="open"' in capture_error_message(load_board, "S# \n## \nG# ")
    assert distance(load_board("S# \n## \nG# ", spaces="open"), piece="knight") == 2


def test_a_moving_ai_map_marks_octile():
    board = load_board("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")
    assert distance(board, (0, 0), (0, 2)) == 4.0


@pytest.mark.parametrize("dimension_count", [2, 3])
@pytest.mark.parametrize("invalid_cost", [0, -3, 0.0, -0.5, np.nan, -np.inf, 2**31])
def test_the_hint_for_an_invalid_cost_works(invalid_cost, dimension_count):
    cost, start = np.array([[2, 2], [invalid_cost, 2]], ndmin=dimension_count), (0,) * dimension_count
    piece = "4-way" if dimension_count == 2 else "6-way"
    message = capture_error_message(distances, None, start, piece, cost=cost)
    assert ("(1,0)" if dimension_count == 2 else "(0, 1, 0)") in message
    if invalid_cost == 2**31:
        assert "cost.astype(float)" in message
        assert distances(None, start, piece, cost=cost.astype(float)).ravel().tolist() == [0, 2, 2**31, 4]
    elif invalid_cost == 0:
        assert 'Board(cost=cost, zero_cost="wall")' in message
        assert distances(Board(cost=cost, zero_cost="wall"), start, piece).ravel()[3] == 4
    elif isinstance(invalid_cost, int):
        assert "give the board as `cost > 0`" in message
        assert distances(cost > 0, start, piece, cost=cost).ravel().tolist() == [0, 2, -1, 4]
    else:
        assert "np.where(cost > 0, cost, np.inf)" in message
        costs_with_walls = np.where(cost > 0, cost, np.inf)
        assert distances(None, start, piece, cost=costs_with_walls).ravel().tolist() == [0, 2, np.inf, 4]


ROW_SHAPE, LONG_PIECE = (1, 3), Piece("wazir", lengths=[2**62])
WALLED_BOARD = Board([[1, 0]], cost=[[1, 0]])


@pytest.mark.parametrize(
    ("invalid_call", "hint", "corrected_call", "expected"),
    [
        (
            lambda: distances("inf", (0, 0), within=1),
            'field("inf"',
            lambda: field("inf", (0, 0), within=1).origin,
            (-2, -2),
        ),
        (lambda: field("inf", (0, 0)), "small `within`", lambda: field("inf", (0, 0), within=1)[1, 2], 1),
        (
            lambda: field(ROW_SHAPE, "king", goal=(0, 0)),
            "piece=",
            lambda: field(ROW_SHAPE, piece="king", goal=(0, 0))[0, 2],
            2,
        ),
        (
            lambda: field(ROW_SHAPE, (0, 0), goal=(0, 0)),
            "use path",
            lambda: leapers.path(ROW_SHAPE, (0, 0), (0, 0)),
            [(0, 0)],
        ),
        (
            lambda: distances(ROW_SHAPE, {(0, 0)}),
            "list(...)",
            lambda: distances(ROW_SHAPE, list({(0, 0)})),
            [[0, -1, -1]],
        ),
        (
            lambda: distances(ROW_SHAPE, [[1, 0, 0]]),
            "bools",
            lambda: distances(ROW_SHAPE, [[True, False, False]]),
            [[0, -1, -1]],
        ),
        (lambda: Board([[0.5, 2]]), "cost=", lambda: Board(cost=[[0.5, 2]]).open, [[1, 1]]),
        (lambda: leapers.moves((1, 2)), '"1,2" for the leaper, or [(1, 2)]', lambda: leapers.moves([(1, 2)]), [[1, 2]]),
        (
            lambda: distances(ROW_SHAPE, (0, 0), initial=-1),
            "a float",
            lambda: distances(ROW_SHAPE, (0, 0), initial=-1.0)[0, 0],
            -1,
        ),
        (
            lambda: distance(ROW_SHAPE, (0, 0), (0, 2), LONG_PIECE),
            "as floats",
            lambda: distance(ROW_SHAPE, (0, 0), (0, 2), Piece(LONG_PIECE, lengths=[2.0**62])),
            2.0**63,
        ),
        (
            lambda: Board(WALLED_BOARD).set((0, 1), open=True),
            "give it one as it is opened",
            lambda: (board := Board(WALLED_BOARD)).set((0, 1), open=True, cost=2) or board.open,
            [[1, 1]],
        ),
        (
            lambda: leapers.count_paths((2, 3), (0, 0), (1, 2), "octile"),
            "use integer lengths",
            lambda: leapers.count_paths((2, 3), (0, 0), (1, 2), Piece("octile", lengths=(2, 3))),
            2,
        ),
    ],
)
def test_hints_lead_to_the_expected_result(invalid_call, hint, corrected_call, expected):
    assert hint in capture_error_message(invalid_call)
    assert np.array_equal(corrected_call(), expected)


@pytest.mark.parametrize(
    ("error", "expected_text", "call"),
    [
        (ValueError, "1 lengths, expected 2", lambda: Piece("king", lengths=[1])),
        (ValueError, "the length 0", lambda: Piece("king", lengths=(0, 1))),
        (ValueError, '"euclidean"', lambda: Piece("king", lengths="2,3")),
        (TypeError, "in order", lambda: Piece("king", lengths={2, 3})),
        (TypeError, "True or False", lambda: Piece("king", walk="no")),
        (ValueError, '"mean"', lambda: Piece("6-way", pay="both")),
        (ValueError, "rider", lambda: Piece("rook", lengths="euclidean")),
        (ValueError, "rider", lambda: Piece("rook", walk=True)),
        (ValueError, "rider", lambda: Piece("rook", pay="mean")),
        (ValueError, "rider", lambda: distance("inf", (0, 0), (1, 1), "rook")),
        (ValueError, "the limit", lambda: distance("inf", (0, 0), (10**9, 1), "octile")),
        (ValueError, "does not support", lambda: leapers.bridge([[1, 1]], [[0, 0]], (0, 0), (0, 1), "octile")),
        (ValueError, "rows, cols or both", lambda: Board(ROW_SHAPE, wrap="x")),
        (ValueError, "no board", Board),
        (ValueError, "the board's", lambda: distances(ROW_SHAPE, (0, 0), cost=[[1]])),
        (ValueError, "the board's", lambda: distances(ROW_SHAPE, np.ones((2, 2), bool))),
        (ValueError, "each of 1 squares", lambda: distances(ROW_SHAPE, (0, 0), initial=[1, 2])),
        (ValueError, "off the", lambda: field(ROW_SHAPE, (0, 0))[0, -1]),
        (TypeError, "int16", lambda: distances(ROW_SHAPE, (0, 0), out=np.empty(ROW_SHAPE, np.float32))),
        (ValueError, "shape", lambda: distances(ROW_SHAPE, (0, 0), out=np.empty((3, 1)))),
        (ValueError, "C order", lambda: distances((2, 3), (0, 0), out=np.empty((2, 3), order="F"))),
        (
            ValueError,
            "a board for each start",
            lambda: batch_distances(np.ones((2, *ROW_SHAPE), bool), [(0, 0)], "king"),
        ),
        (ValueError, "field 1 of the batch", lambda: batch_distances(ROW_SHAPE, [(0, 0), (5, 5)])),
        (ValueError, "found a 3-D board", lambda: batch_distances(Board((2, 2, 2)), [(0, 0, 0)], "6-way")),
        (ValueError, "found a 3-D board", lambda: leapers.bridge((2, 2, 2), np.zeros((2, 2, 2), bool))),
        (ValueError, "cannot wrap", lambda: Board((2, 2, 2), wrap="cols")),
        (ValueError, "(0, 0, 2) is off", lambda: Board((2, 2, 2)).set((0, 0, 2), open=False)),
        (ValueError, "the cost 0 at (1, 0, 1)", lambda: Board((2, 2, 2)).set((1, 0, 1), cost=0)),
        (
            ValueError,
            "(1, 0, 0) is on a wall",
            lambda: leapers.pair_distances([[[1]], [[0]]], (1, 0, 0), (0, 0, 0), "6-way"),
        ),
        (ValueError, "the shape (2, 0, 2)", lambda: Board((2, 0, 2))),
        (ValueError, "need a 2-D board", lambda: distances((2, 2, 2), (0, 0, 0), [(0, 1)])),
        (TypeError, "there is no start", lambda: distances((2, 2, 2))),
        (TypeError, "found a bool", lambda: distances(ROW_SHAPE, (True, False))),
        (ValueError, "3-D", lambda: distances(ROW_SHAPE, (0, 0), "6-way")),
        (ValueError, "26-way", lambda: distances((2, 2, 2), (0, 0, 0), "king")),
        (ValueError, "cannot walk", lambda: distances((2, 2, 2), (0, 0, 0), Piece("6-way", walk=True))),
        (ValueError, "(0, 2, 0) is off", lambda: distances((2, 2, 2), (0, 2, 0))),
        (ValueError, "(1, 0, 0) is on a wall", lambda: distances([[[1]], [[0]]], (1, 0, 0), "6-way")),
        (ValueError, "at (1, 1, 0)", lambda: distances((2, 2, 2), (1, 1, 0), initial=-1)),
    ],
)
def test_invalid_arguments_raise_errors(error, expected_text, call):
    with pytest.raises(error, match=re.escape(expected_text)):
        call()
