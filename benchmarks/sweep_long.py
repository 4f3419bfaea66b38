"""Long series: how the exact sweep grows, and where approximate neighbours start to pay."""

import argparse
import tracemalloc
from functools import partial

import numpy as np

import chaoswf as cw
from benchmarks.scipy_sweep import scipy_sweep
from benchmarks.side_by_side import best_times, print_header, print_row
from chaoswf.neighbours.approximate import ApproximateLibrary
from chaoswf.neighbours.embedding import delay_vectors, even_lags
from chaoswf.neighbours.tree import Library

ORIGINS, K, TAU = 5000, 16, 5
SERIES = {
    "Lorenz": partial(cw.simulate, "lorenz"),
    "Mackey-Glass 100, 10 % noise": partial(cw.simulate, "mackey_glass", delay=100, noise=0.1),
    "White noise": partial(cw.simulate, "white_noise"),
}


def growth():
    print_header("Series", "m", "Points", "SciPy, s", "chaoswf, s", "Ratio", "Peak MB")
    for name, m in [("Lorenz", 5), ("Mackey-Glass 100, 10 % noise", 20)]:
        for length in (20_000, 200_000, 1_000_000):
            x = SERIES[name](length)
            grid = {"m": [m], "tau": [TAU], "k": [K], "q": [0], "horizon": 200, "test": ORIGINS}
            sweep = partial(cw.sweep, x, **grid, threads=1)
            tracemalloc.start()
            sweep()
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            (theirs, ours), _ = best_times(partial(scipy_sweep, x, **grid), sweep, repeats=1)
            cells = f"{theirs:.2f}", f"{ours:.3f}", f"{theirs / ours:.1f}", f"{peak:.0f}"
            print_row(name, m, f"{length:,}", *cells)


def crossover():
    print_header(
        "Series", "m", "Points", "Exact: build, s", "µs a query", "Approximate: build, s",
        "µs a query", "Recall", "Origins to break even",
    )  # fmt: skip
    mackey_glass = "Mackey-Glass 100, 10 % noise"
    build_and_query(ApproximateLibrary, SERIES["White noise"](2 * ORIGINS), 3)  # Compiles.
    for name, m, length in [
        (mackey_glass, 20, 200_000),
        (mackey_glass, 60, 200_000),
        ("White noise", 20, 200_000),
        (mackey_glass, 20, 1_000_000),
    ]:
        x = SERIES[name](length)
        _, *exact = build_and_query(Library, x, m)
        graph, *near = build_and_query(ApproximateLibrary, x, m)
        saving = exact[1] - near[1]
        print_row(
            name, m, f"{length:,}", f"{exact[0]:.2f}", f"{1e6 * exact[1]:.0f}", f"{near[0]:.0f}",
            f"{1e6 * near[1]:.0f}", f"{graph.recall(np.arange(length - ORIGINS, length), K):.2f}",
            f"{round((near[0] - exact[0]) / saving, -3):,.0f}" if saving > 0 else "never",
        )  # fmt: skip


def build_and_query(search, x, m):
    lags, stop = even_lags(m, TAU), len(x) - ORIGINS
    (build,), (library,) = best_times(
        partial(search, x, lags, np.arange(lags[-1], stop)), repeats=1
    )
    vectors = delay_vectors(x, np.arange(stop, len(x)), lags)
    (queries,), _ = best_times(partial(library.nearest, vectors, K), repeats=2)
    return library, build, queries / ORIGINS


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["growth", "crossover"])
    cw.sweep(cw.simulate("henon", 200), m=2, horizon=1)  # Compiling is not timed.
    {"growth": growth, "crossover": crossover}[parser.parse_args().part]()
