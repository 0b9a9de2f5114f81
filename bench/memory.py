"""Prints the peak memory of each kind of query, in bytes a square, with its input and its result. It needs Linux."""

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import leapers

SIDE = 5000
STARTS = [(100, 200), (3000, 4000)]
QUERIES: dict[str, Callable[[NDArray[Any]], object]] = {
    "`distances`, a knight among walls": lambda mask: leapers.distances(mask, STARTS, "knight"),
    "`distances`, `octile` among walls": lambda mask: leapers.distances(mask, STARTS, "octile"),
    "`distances`, `terrain`": lambda cost: leapers.distances(None, STARTS, "terrain", cost=cost),
    "`distances`, `terrain-16`": lambda cost: leapers.distances(None, STARTS, "terrain-16", cost=cost),
    "`field`, `terrain`": lambda cost: leapers.field(None, STARTS, "terrain", cost=cost),
    "its `nearest`": lambda cost: leapers.field(None, STARTS, "terrain", cost=cost).nearest,
    "`path`, `terrain`": lambda cost: leapers.path(None, (0, 0), (SIDE - 1, SIDE - 1), "terrain", cost=cost),
    "`distances`, Tobler's function": lambda heights: leapers.distances(
        leapers.Board(elevation=heights), STARTS, leapers.Piece("terrain", slope_cost="tobler")
    ),
    "`label_components`, `4-way`": lambda mask: leapers.label_components(mask, "4-way"),
}


def read_memory(key: str) -> int:
    return 1024 * int(re.findall(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def measure_query(name: str) -> float:
    """The input is a bool mask or, for terrain, an array of float32."""
    initial_bytes, rng = read_memory("VmRSS"), np.random.default_rng(1)
    values = np.empty((SIDE, SIDE), np.float32 if "terrain" in name or "Tobler" in name or "nearest" in name else bool)
    for row in values:
        row[:] = rng.random(SIDE) > 0.1 if values.dtype == bool else 1 + 0.1 * rng.random(SIDE)
    values[tuple(np.transpose(STARTS))] = 1
    QUERIES[name](values)
    return (read_memory("VmHWM") - initial_bytes) / values.size


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(f"| {sys.argv[1]} | {measure_query(sys.argv[1]):.1f} |")
    else:
        for query_name in QUERIES:
            subprocess.run([sys.executable, __file__, query_name], check=True)
