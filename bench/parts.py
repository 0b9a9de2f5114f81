"""The parts of the benchmark suite, by the names that `--only` accepts."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator

import commands
import fields
import paths
import queries
import rules
import terrain
import workloads
from timing import Benchmark

RUST_PART = "rust"
SECTION_TITLES = {
    **dict.fromkeys(["open", "walls", "maps", "others"], "Fields"),
    **dict.fromkeys(["lengths", "terrain", "rules"], "Lengths and costs"),
    **dict.fromkeys(["slopes", "threads"], "Terrain and threads"),
    "paths": "Paths",
    "uses": "Field members, batches and volumes",
    RUST_PART: "Rust",
    **dict.fromkeys(["queries", "commands"], "Other calls and commands"),
}


def generate_benchmarks(
    part_name: str, seed: int, map_files: list[Path], programs: dict[str, Path | None], include_baselines: bool = True
) -> Iterator[Benchmark]:
    """Yields the benchmarks of any part but `RUST_PART`. Without `include_baselines`, only `actual` may be run."""
    generators: dict[str, Callable[[Generator], Iterator[Benchmark]]] = {
        "open": lambda rng: fields.generate_benchmarks(rng, "Open boards", fields.generate_open_cases(rng)),
        "walls": lambda rng: fields.generate_benchmarks(rng, "Random walls", fields.generate_wall_cases(rng)),
        "maps": lambda rng: fields.generate_benchmarks(
            rng, "Game, city and room maps", fields.load_map_cases(map_files)
        ),
        "others": lambda rng: fields.generate_benchmarks(
            rng, "Mazes, strips and other boards", fields.generate_other_cases(rng)
        ),
        "lengths": lambda rng: rules.generate_length_benchmarks(rng, map_files),
        "terrain": rules.generate_terrain_benchmarks,
        "rules": lambda rng: itertools.chain(rules.generate_rule_benchmarks(rng), rules.generate_rider_benchmarks()),
        "slopes": terrain.generate_benchmarks,
        "threads": terrain.generate_thread_benchmarks,
        "paths": lambda rng: paths.generate_benchmarks(rng, map_files, include_baselines),
        "uses": lambda rng: workloads.generate_benchmarks(rng, map_files, include_baselines),
        "queries": lambda rng: itertools.chain(
            queries.generate_benchmarks(rng), queries.generate_scaling_benchmarks(rng)
        ),
        "commands": lambda rng: commands.generate_benchmarks(rng, programs),
    }
    return generators[part_name](np.random.default_rng(seed))
