"""Reads the files of `Board.load`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import IO

import numpy as np

from leapers import _convert, _leapers

File = str | os.PathLike[str] | IO[str] | IO[bytes]
LoadOption = str | float | None


def read_board(
    files: dict[str, File | None], options: dict[str, LoadOption], nodata: float | None, band: int | None
) -> _leapers.Board:
    """`files` has the board, the elevation and the cost. `options` has wall, open, spaces and zero_cost."""
    for option, value in options.items():
        if isinstance(value, bool) or not isinstance(value, LoadOption | int | np.integer | np.floating):
            raise TypeError(f"{option}: found a {type(value).__name__}, expected a str or a number")
    if band is not None and not 1 <= _convert.convert_integer(band, "band") < 2**16:
        raise ValueError(f"band: found {band}, expected a band's number, from 1")
    sources = [None if file is None else _read_source(file, name) for name, file in files.items()]
    return _leapers.Board.read_files(
        sources,
        Path(sources[0][0]).parent if sources[0] else None,
        [None if value is None else str(value) for value in options.values()],
        None if nodata is None else _convert.convert_number(nodata, "nodata"),
        band,
    )


def _read_source(file: File, argument_name: str) -> tuple[str, bytes]:
    """The file's name and its content."""
    if isinstance(file, (str, os.PathLike)):
        name, data = os.fspath(file), Path(file).read_bytes()
    elif hasattr(file, "read"):
        content = file.read()
        if not isinstance(content, str | bytes | bytearray):
            raise TypeError(f"{argument_name}: found a {type(file).__name__}, expected a path, such as its `name`")
        name, data = str(getattr(file, "name", "file")), content.encode() if isinstance(content, str) else content
    else:
        raise TypeError(f"{argument_name}: found a {type(file).__name__}, expected a path or an open file")
    return name.encode(errors="replace").decode(), data
