"""Board edits and pickles."""

import io
import pickle

import numpy as np
import pytest

import leapers
from leapers import Board, Piece


@pytest.mark.parametrize("piece", ["king", "knight", "octile", "rook"])
@pytest.mark.parametrize("wrap", [None, "both"])
@pytest.mark.parametrize("costs", [[], [1, 2, 300, 70_000], [0.5, 3, np.inf]])
def test_an_edited_board_matches_a_new_board(costs, wrap, piece):
    rng, shape = np.random.default_rng(1), (20, 37)
    board, mask, cost = Board(shape, wrap=wrap), np.ones(shape, bool), None
    for iteration in range(25):
        squares = rng.choice(np.argwhere(np.ones(shape))[1:], 8, replace=False)
        if costs and iteration % 2:
            values = rng.choice(costs, 8)
            cost = np.ones(shape, values.dtype) if cost is None else cost
            cost[tuple(squares.T)] = values
            board.set(squares, cost=values)
        else:
            # A square that costs inf cannot be opened.
            flags = (rng.random(8) < 0.3) & (cost is None or cost[tuple(squares.T)] < np.inf)
            mask[tuple(squares.T)] = flags
            board.set(squares, open=flags)
        if iteration % 10 == 9:
            board = pickle.loads(pickle.dumps(board))
        new_board, goal = Board(mask, cost=cost, wrap=wrap), rng.integers(0, shape)
        assert np.array_equal(board.open, new_board.open) and np.array_equal(board.cost, new_board.cost)
        assert np.array_equal(leapers.distances(board, (0, 0), piece), leapers.distances(new_board, (0, 0), piece))
        assert leapers.distance(board, (0, 0), goal, piece) == leapers.distance(new_board, (0, 0), goal, piece)


def test_set_takes_a_square_or_a_mask():
    board = Board((1, 4))
    previous_mask, copy = board.open, Board(board)
    board.set((0, 0), open=False)
    board.set(np.array([[False, True, True, False]]), open=[[1, 0, 1, 0]], cost=[[9, 8, 7, 6]])
    assert (board.open.tolist(), board.cost.tolist()) == ([[0, 0, 1, 1]], [[1, 8, 7, 1]])
    assert previous_mask.all() and copy.open.all() and copy.cost is None
    assert not (board.open.flags.writeable or board.cost.flags.writeable or board.water.flags.writeable)


@pytest.mark.parametrize(
    ("squares", "values"),
    [
        ([(0, 0), (0, 9)], {"open": False}),
        ([(0, 0), (0, 1)], {"cost": [5, 0]}),
        ([(0, 0), (0, 1)], {"cost": [5.5, np.nan]}),
        ([(0, 0), (0, 1)], {"cost": [5, 5, 5]}),
        ([(0, 0), (0, 2)], {"open": [False, True]}),
        (None, {"open": False}),
        ((0, 0), {}),
    ],
)
def test_a_rejected_edit_changes_nothing(squares, values):
    board = Board(Board.load(io.StringIO("S.#")), cost=[[1, 2, 0]])
    with pytest.raises((ValueError, TypeError)):
        board.set(squares, **values)
    assert board.cost.dtype.kind == "i" and (board.open.tolist(), board.cost.tolist()) == ([[1, 1, 0]], [[1, 2, 0]])


def test_a_board_copies_its_costs_and_a_query_may_replace_them():
    cost = np.array([[1, 2, 3]])
    board = Board(cost=cost)
    cost[:] = 9
    assert leapers.distance(board, (0, 0), (0, 2), "king", cost=cost) == 18
    assert leapers.distance(board, (0, 0), (0, 2), "king") == 5
    board.set((0, 1), cost=np.inf)
    assert leapers.distance(board, (0, 0), (0, 2), "king") is None
    assert leapers.distance(board, (0, 0), (0, 2), "king", cost=cost) == 18


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickle_preserves_markers_costs_wrap_and_edits(protocol):
    board = Board(Board.load(io.StringIO("S~~#.G")), cost=[[1, 2, 3, 0, 5, 6]], wrap="cols")
    board.set([(0, 1), (0, 4)], open=True, cost=[2.5, np.inf])
    copy = pickle.loads(pickle.dumps(board, protocol))
    assert (copy.start, copy.goal, copy.piece, copy.wrap) == ((0, 0), (0, 5), None, "cols")
    assert (copy.open.tolist(), copy.water.tolist()) == ([[1, 1, 0, 0, 0, 1]], [[0, 0, 1, 0, 0, 0]])
    assert copy.cost.tolist() == [[1, 2.5, 3, 0, np.inf, 6]] and leapers.distance(copy, piece="king") == 6
    copy.set((0, 4), cost=1)
    assert copy.open[0, 4] and not board.open[0, 4]


def test_boards_too_large_for_arrays_pickle():
    assert pickle.loads(pickle.dumps(Board("inf"))).shape is None
    torus = pickle.loads(pickle.dumps(Board((10**9, 10**9), wrap="both")))
    assert leapers.distance(torus, (0, 0), (10**9 - 1, 0), "king") == 1


# Version 0.1.0 wrote these under NumPy 1.23, whose arrays NumPy 1 and 2 both read.
VERSION_0_1_PICKLES = {
    "inf": (
        b"\x80\x02cleapers._board\nBoard\nq\x00X\x03\x00\x00\x00infq\x01\x85q\x02Rq\x03}q\x04(X\x05\x00\x00\x00star"
        b"tq\x05NX\x04\x00\x00\x00goalq\x06NX\x05\x00\x00\x00pieceq\x07NX\x06\x00\x00\x00_waterq\x08NX\x07\x00\x00"
        b"\x00_loadedq\t\x89ub."
    ),
    "shape": (
        b"\x80\x02cleapers._board\nBoard\nq\x00K\x02K\x03\x86q\x01\x85q\x02Rq\x03}q\x04(X\x05\x00\x00\x00startq\x05"
        b"NX\x04\x00\x00\x00goalq\x06NX\x05\x00\x00\x00pieceq\x07NX\x06\x00\x00\x00_waterq\x08NX\x07\x00\x00\x00_lo"
        b"adedq\t\x89ub."
    ),
    "walls": (
        b"\x80\x02cleapers._board\nBoard\nq\x00cnumpy.core.multiarray\n_reconstruct\nq\x01cnumpy\nndarray\nq\x02K"
        b"\x00\x85q\x03c_codecs\nencode\nq\x04X\x01\x00\x00\x00bq\x05X\x06\x00\x00\x00latin1q\x06\x86q\x07Rq\x08"
        b"\x87q\tRq\n(K\x01K\x01K\x03\x86q\x0bcnumpy\ndtype\nq\x0cX\x02\x00\x00\x00b1q\r\x89\x88\x87q\x0eRq\x0f(K"
        b"\x03X\x01\x00\x00\x00|q\x10NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tq\x11b\x89h\x04X\x03\x00\x00\x00"
        b"\x01\x00\x01q\x12h\x06\x86q\x13Rq\x14tq\x15b\x85q\x16Rq\x17}q\x18(X\x05\x00\x00\x00startq\x19NX\x04\x00"
        b"\x00\x00goalq\x1aNX\x05\x00\x00\x00pieceq\x1bNX\x06\x00\x00\x00_waterq\x1cNX\x07\x00\x00\x00_loadedq\x1d"
        b"\x89ub."
    ),
    "pond": (
        b"\x80\x02cleapers._board\nBoard\nq\x00cnumpy.core.multiarray\n_reconstruct\nq\x01cnumpy\nndarray\nq\x02K"
        b"\x00\x85q\x03c_codecs\nencode\nq\x04X\x01\x00\x00\x00bq\x05X\x06\x00\x00\x00latin1q\x06\x86q\x07Rq\x08"
        b"\x87q\tRq\n(K\x01K\x01K\x05\x86q\x0bcnumpy\ndtype\nq\x0cX\x02\x00\x00\x00b1q\r\x89\x88\x87q\x0eRq\x0f(K"
        b"\x03X\x01\x00\x00\x00|q\x10NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tq\x11b\x89h\x04X\x05\x00\x00\x00"
        b"\x01\x00\x00\x01\x01q\x12h\x06\x86q\x13Rq\x14tq\x15b\x85q\x16Rq\x17}q\x18(X\x05\x00\x00\x00startq\x19K"
        b"\x00K\x00\x86q\x1aX\x04\x00\x00\x00goalq\x1bK\x00K\x04\x86q\x1cX\x05\x00\x00\x00pieceq\x1dX\x03\x00\x00"
        b'\x000,2q\x1eX\x06\x00\x00\x00_waterq\x1fh\x04X\x05\x00\x00\x00\x00\x00\x01\x00\x00q h\x06\x86q!Rq"X\x07'
        b"\x00\x00\x00_loadedq#\x88ub."
    ),
    "starts": (
        b"\x80\x02cleapers._board\nBoard\nq\x00cnumpy.core.multiarray\n_reconstruct\nq\x01cnumpy\nndarray\nq\x02K"
        b"\x00\x85q\x03c_codecs\nencode\nq\x04X\x01\x00\x00\x00bq\x05X\x06\x00\x00\x00latin1q\x06\x86q\x07Rq\x08"
        b"\x87q\tRq\n(K\x01K\x02K\x03\x86q\x0bcnumpy\ndtype\nq\x0cX\x02\x00\x00\x00b1q\r\x89\x88\x87q\x0eRq\x0f(K"
        b"\x03X\x01\x00\x00\x00|q\x10NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tq\x11b\x89h\x04X\x06\x00\x00\x00"
        b"\x01\x00\x01\x00\x01\x01q\x12h\x06\x86q\x13Rq\x14tq\x15b\x85q\x16Rq\x17}q\x18(X\x05\x00\x00\x00startq\x19"
        b"K\x00K\x00\x86q\x1aK\x00K\x02\x86q\x1b\x86q\x1cX\x04\x00\x00\x00goalq\x1dK\x01K\x02\x86q\x1eX\x05\x00\x00"
        b'\x00pieceq\x1fNX\x06\x00\x00\x00_waterq h\x04X\x06\x00\x00\x00\x00\x00\x00\x01\x00\x00q!h\x06\x86q"Rq#X'
        b"\x07\x00\x00\x00_loadedq$\x88ub."
    ),
}


def test_pickles_of_version_0_1_load():
    boards = {name: pickle.loads(data) for name, data in VERSION_0_1_PICKLES.items()}
    assert all(board.cost is None and board.wrap is None for board in boards.values())
    assert (boards["inf"].shape, boards["shape"].shape, boards["shape"].start) == (None, (2, 3), None)
    assert boards["walls"].open.tolist() == [[True, False, True]]
    pond, starts = boards["pond"], boards["starts"]
    assert (pond.start, pond.goal, pond.piece, pond.water.tolist()) == ((0, 0), (0, 4), "0,2", [[0, 0, 1, 0, 0]])
    assert leapers.bridge(pond).path.tolist() == [[0, 0], [0, 2], [0, 4]]
    assert starts.start == ((0, 0), (0, 2))
    assert leapers.distances(starts, piece="king").tolist() == [[0, -1, 0], [-1, 1, 1]]
    pond.set((0, 2), open=True)
    assert leapers.distance(pond) == 2


# Version 0.2.0 wrote these. Its `numpy._core` is changed to `numpy.core`, which NumPy 1 and 2 both read.
VERSION_0_2_PICKLES = {
    "board": (
        b"\x80\x02cleapers._board\nBoard\nq\x00cnumpy.core.multiarray\n_reconstruct\nq\x01cnumpy\nndarray\nq\x02K"
        b"\x00\x85q\x03c_codecs\nencode\nq\x04X\x01\x00\x00\x00bq\x05X\x06\x00\x00\x00latin1q\x06\x86q\x07Rq\x08"
        b"\x87q\tRq\n(K\x01K\x01K\x05\x86q\x0bcnumpy\ndtype\nq\x0cX\x02\x00\x00\x00b1q\r\x89\x88\x87q\x0eRq\x0f(K"
        b"\x03X\x01\x00\x00\x00|q\x10NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tq\x11b\x89h\x04X\x05\x00\x00\x00"
        b"\x01\x00\x00\x01\x01q\x12h\x06\x86q\x13Rq\x14tq\x15b\x85q\x16Rq\x17}q\x18(X\x05\x00\x00\x00startq\x19K"
        b"\x00K\x00\x86q\x1aX\x04\x00\x00\x00goalq\x1bK\x00K\x04\x86q\x1cX\x05\x00\x00\x00pieceq\x1dNX\x04\x00"
        b'\x00\x00costq\x1eh\x01h\x02K\x00\x85q\x1fh\x08\x87q Rq!(K\x01K\x01K\x05\x86q"h\x0cX\x02\x00\x00\x00f8q#'
        b"\x89\x88\x87q$Rq%(K\x03X\x01\x00\x00\x00<q&NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tq'b\x89h\x04X)"
        b"\x00\x00\x00\x00\x00\x00\x00\x00\x00\xc3\xb0?\x00\x00\x00\x00\x00\x00\x00@\x00\x00\x00\x00\x00\x00\x00"
        b"\x00\x00\x00\x00\x00\x00\x00\x04@\x00\x00\x00\x00\x00\x00\x18@q(h\x06\x86q)Rq*tq+bX\x04\x00\x00\x00wrap"
        b"q,X\x04\x00\x00\x00colsq-X\x06\x00\x00\x00_waterq.h\x04X\x05\x00\x00\x00\x00\x01\x00\x00\x00q/h\x06\x86"
        b"q0Rq1X\x07\x00\x00\x00_loadedq2\x88ub."
    ),
    "piece": (
        b"\x80\x02cleapers._piece\n_restored\nq\x00(X\x04\x00\x00\x00kingq\x01K\x02K\x03\x86q\x02\x88X\x04\x00"
        b"\x00\x00meanq\x03tq\x04Rq\x05."
    ),
    "volume_piece": (
        b"\x80\x02cleapers._piece\n_restored\nq\x00(K\x00K\x00K\x01\x87q\x01K\x01K\x00K\x00\x87q\x02\x86q\x03G?"
        b"\xf8\x00\x00\x00\x00\x00\x00K\x02\x86q\x04\x89X\x07\x00\x00\x00landingq\x05tq\x06Rq\x07."
    ),
    "bridge": (
        b"\x80\x02cleapers._routes\nBridge\nq\x00)\x81q\x01}q\x02(X\x05\x00\x00\x00addedq\x03K\x00X\x05\x00\x00"
        b"\x00jumpsq\x04K\x01X\x06\x00\x00\x00routesq\x05K\x01X\n\x00\x00\x00placementsq\x06K\x01X\x04\x00\x00"
        b"\x00pathq\x07cnumpy.core.multiarray\n_reconstruct\nq\x08cnumpy\nndarray\nq\tK\x00\x85q\nc_codecs\nencod"
        b"e\nq\x0bX\x01\x00\x00\x00bq\x0cX\x06\x00\x00\x00latin1q\r\x86q\x0eRq\x0f\x87q\x10Rq\x11(K\x01K\x02K\x02"
        b"\x86q\x12cnumpy\ndtype\nq\x13X\x02\x00\x00\x00i8q\x14\x89\x88\x87q\x15Rq\x16(K\x03X\x01\x00\x00\x00<q"
        b"\x17NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tq\x18b\x89h\x0bX \x00\x00\x00\x00\x00\x00\x00\x00\x00"
        b"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00"
        b"\x00q\x19h\r\x86q\x1aRq\x1btq\x1cbub."
    ),
}


def test_pickles_of_version_0_2_load():
    board, piece, volume_piece, bridge = map(pickle.loads, VERSION_0_2_PICKLES.values())
    assert (board.start, board.goal, board.wrap, board.cost.tolist()) == ((0, 0), (0, 4), "cols", [[1, 2, 0, 2.5, 6]])
    assert (board.open.tolist(), board.water.tolist()) == ([[1, 0, 0, 1, 1]], [[0, 1, 0, 0, 0]])
    assert piece == Piece("king", lengths=(2, 3), walk=True, pay="mean") and leapers.distance(board, piece=piece) == 7
    assert volume_piece == Piece([(0, 0, 1), (1, 0, 0)], lengths=(1.5, 2))
    assert isinstance(bridge, leapers.Bridge) and bridge.path.tolist() == [[0, 0], [0, 1]]
    assert pickle.dumps(piece, 2).startswith(b"\x80\x02cleapers._piece\n_restore_piece\n")


@pytest.mark.parametrize("shape", [(256, 256), (301, 263), (3, 30_000), (30_001, 3)])
@pytest.mark.parametrize("dtype", [bool, np.int64])
def test_a_large_mask_in_fortran_order_is_read_correctly(shape, dtype):
    mask = np.random.default_rng(1).random(shape) < 0.7
    assert np.array_equal(leapers.Board(np.asfortranarray(mask, dtype)).open, mask)
