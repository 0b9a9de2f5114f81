"""Times whole raster jobs against GRASS and xarray-spatial, and checks their results.

It needs GRASS (Debian's grass-core), GNU time, and `pip install '.[bench]' rasterio zarr distributed xarray-spatial`.
Use Python 3.12 or later: an earlier one gets a version of xarray-spatial that merges all chunks.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.transform import Affine

from baselines import Array
from rules import generate_smooth_costs
from timing import Job, check_result, time_job

LEAPERS = Path(sys.executable).with_name("leapers")
CELL_SIZE = 30


def write_raster(path: Path, values: Array) -> None:
    row_count, column_count = values.shape
    grid = {"height": row_count, "width": column_count, "transform": Affine(CELL_SIZE, 0, 0, 0, -CELL_SIZE, 0)}
    with rasterio.open(
        path, "w", count=1, dtype=values.dtype, crs="EPSG:32612", nodata=-1, compress="deflate", **grid
    ) as file:
        file.write(values, 1)


def compare_with_grass(directory: Path, cost: Array, piece: str) -> None:
    """`cost` has -1 for walls."""
    middle = len(cost) // 2
    cost[middle, middle], point = 1, f"{(middle + 0.5) * CELL_SIZE},{-(middle + 0.5) * CELL_SIZE}"
    write_raster(directory / "cost.tif", cost)
    script = (
        "r.in.gdal --q cost.tif output=cost && g.region raster=cost && "
        f"/usr/bin/time -o grass.txt -f %e r.cost --q {'-k' * (piece == 'terrain-16')} cost output=time memory=4000 "
        f"start_coordinates={point} && r.out.gdal --q --o -c time output=grass.tif"
    )
    subprocess.run(
        ["grass", "--tmp-location", "cost.tif", "--exec", "sh", "-c", script],
        cwd=directory,
        check=True,
        capture_output=True,
    )
    options = f"map --cost cost.tif --piece {piece} --cut-corners both --from-xy {point} -o time.tif".split()
    command = ["/usr/bin/time", "-o", "memory.txt", "-f", "%M", str(LEAPERS), *options]
    seconds = min(time_job(lambda: subprocess.run(command, cwd=directory, check=True)) for _ in range(3))
    with rasterio.open(directory / "time.tif") as actual, rasterio.open(directory / "grass.tif") as expected:
        check_result(
            np.allclose(actual.read(1), CELL_SIZE * expected.read(1), 1e-10, 0, True), f"{piece}, against GRASS"
        )
    grass_seconds, kilobytes = (float((directory / name).read_text()) for name in ("grass.txt", "memory.txt"))
    print(
        f"{len(cost)}² {cost.dtype}, {piece}: {seconds:.2f} s, {grass_seconds / seconds:.1f}x r.cost; "
        f"{1024 * kilobytes / cost.size:.1f} bytes a square",
        flush=True,
    )


def run_dask_benchmarks(directory: Path, pattern: Array) -> None:
    """`pattern` is a square chunk, whose reflections tile the raster."""
    import dask.array
    import xarray
    import xrspatial
    from distributed import Client, wait

    from leapers.dask import compute_distances

    def time_on_cluster(job: Callable[[], Any]) -> tuple[float, Array]:
        """The time until the result is on the cluster, which then releases it so that no later run can reuse it."""
        start_time = time.perf_counter()
        result = job().persist()
        wait(result)
        return time.perf_counter() - start_time, result.compute()

    def store_costs(name: str, chunk_count: int) -> Any:
        chunk = dask.array.from_array(pattern, pattern.shape)
        rows = [
            [chunk[:: (-1) ** row, :: (-1) ** column] for column in range(chunk_count)] for row in range(chunk_count)
        ]
        dask.array.block(rows).to_zarr(directory / name)
        return dask.array.from_zarr(directory / name)

    small_cost, large_cost, start = store_costs("small.zarr", 3), store_costs("large.zarr", 10), (2500, 3100)
    with Client(n_workers=2, threads_per_worker=1, memory_limit="3GB", dashboard_address=None):
        sources = dask.array.zeros_like(small_cost)
        sources[start] = 1
        coordinates = {name: np.arange(float(len(sources))) for name in "yx"}
        source_raster, cost_raster = (
            xarray.DataArray(array, coordinates, ["y", "x"]) for array in (sources, small_cost)
        )

        jobs: list[Job] = [
            lambda: compute_distances(small_cost, start, "terrain"),
            lambda: xrspatial.cost_distance(source_raster, cost_raster).data,
        ]
        # The first run starts the workers' imports and compilers.
        (seconds, expected), (baseline_seconds, baseline_field) = (
            min((time_on_cluster(job) for _ in range(2)), key=lambda run: run[0]) for job in jobs
        )
        check_result(np.allclose(expected, baseline_field, 1e-5), "against xarray-spatial")
        print(f"Dask at {len(sources)}²: {seconds:.1f} s, {baseline_seconds / seconds:.1f}x xarray-spatial", flush=True)

    with Client(n_workers=2, threads_per_worker=1, memory_limit="1GB", dashboard_address=None) as client:
        for name in "first.zarr", "killed.zarr":
            if name == "killed.zarr":
                threading.Timer(
                    seconds / 3, os.kill, [next(iter(client.run(os.getpid).values())), signal.SIGKILL]
                ).start()
            start_time = time.perf_counter()
            compute_distances(large_cost, start, "terrain").to_zarr(directory / name)
            seconds = time.perf_counter() - start_time
            print(f"Dask at {len(large_cost)}², Zarr to {name}: {seconds:.1f} s", flush=True)
        first, killed = (dask.array.from_zarr(directory / name) for name in ("first.zarr", "killed.zarr"))
        check_result((first == killed).all().compute(), "after a worker was killed")
        # No path to this corner is shorter for leaving the first nine chunks.
        check_result(
            np.array_equal(first[:4000, :4000].compute(), expected[:4000, :4000]), "against the smaller raster"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["grass", "dask"])
    part, rng = parser.parse_args().part, np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as name:
        if part == "dask":
            return run_dask_benchmarks(Path(name), generate_smooth_costs(rng, (2000, 2000), 10).astype(np.float32))
        noisy_cost = np.where(rng.random((500, 500)) < 0.15, -1, rng.uniform(1, 9, (500, 500)))
        for piece in "terrain", "terrain-16":
            compare_with_grass(Path(name), noisy_cost, piece)
        compare_with_grass(Path(name), generate_smooth_costs(rng, (4000, 4000), 10).astype(np.float32), "terrain")


if __name__ == "__main__":
    main()
