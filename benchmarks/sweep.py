"""`cw.sweep` against the SciPy baseline on one core, and against itself on two."""

import argparse
from functools import partial
from statistics import geometric_mean

import numpy as np
from threadpoolctl import threadpool_limits

import chaoswf as cw
from benchmarks.scipy_sweep import scipy_sweep
from benchmarks.side_by_side import best_times, print_header, print_row

SPLIT = {"horizon": 200, "test": 5000}
MAP_ROWS = {"m": range(2, 21), "tau": [1, 5, 10, 20], "k": [16], "q": [0], **SPLIT}
DENSE = {"m": [4, 8, 11, 14], "tau": [5], "k": [16, 32, 64], "q": range(9), **SPLIT}


def cell(m, tau, k, q, **split):
    return {"m": [m], "tau": [tau], "k": [k], "q": [q], **SPLIT, **split}


def workloads(seed):
    lorenz = partial(cw.simulate, "lorenz", seed=seed)
    mackey_glass = partial(cw.simulate, "mackey_glass", 20000, seed=seed)
    main = {
        "Lorenz map, four rows": (lorenz(20000), MAP_ROWS),
        "Mackey-Glass 100 map, four rows": (mackey_glass(delay=100), MAP_ROWS),
        "Dense block, noisy Mackey-Glass 30": (mackey_glass(delay=30, noise=0.05), DENSE),
    }
    short = {"horizon": 10, "test": 100}
    coin = np.random.default_rng(seed).integers(0, 2, 20000).astype(float)
    corners = {
        "Lone cell: m = 3, k = 16": (lorenz(20000), cell(3, 17, 16, 0)),
        "Lone cell: m = 3, k = 1, H = 1": (lorenz(20000), cell(3, 17, 1, 0, horizon=1)),
        "500 points, lone cell": (lorenz(500), cell(3, 5, 8, 0, **short)),
        "500 points, 12 cells": (
            lorenz(500),
            {"m": [2, 3, 5], "tau": [1, 5], "k": [8], "q": [0, 2], **short},
        ),
        "m = 201": (mackey_glass(delay=30), cell(201, 1, 32, 0)),
        "m = 201, q = 5": (mackey_glass(delay=30), cell(201, 1, 32, 5)),
        "k = 64, q = m = 16": (mackey_glass(delay=30, noise=0.05), cell(16, 5, 64, 16)),
        "Lorenz in whole numbers, m = 3": (np.rint(lorenz(20000)), cell(3, 17, 16, 0)),
        "Lorenz in whole numbers, m = 2, tau = 1": (np.rint(lorenz(20000)), cell(2, 1, 16, 0)),
        "Coin tosses, m = 3": (coin, cell(3, 1, 16, 0)),
        "White noise, m = 12": (cw.simulate("white_noise", 20000, seed=seed), cell(12, 1, 16, 0)),
    }
    return main, corners


def compare(cases, repeats):
    """The differences on whole numbers are the baseline's: it breaks ties in no fixed way."""
    print_header("Workload", "SciPy, ms", "chaoswf, ms", "Ratio", "Largest difference")
    ratios = []
    for name, (x, grid) in cases.items():
        (theirs, ours), (expected, cube) = best_times(
            partial(scipy_sweep, x, **grid),
            partial(cw.sweep, x, **grid, threads=1),
            repeats=repeats,
        )
        ratios.append(theirs / ours)
        difference = np.nanmax(np.abs(cube.nrmse.values - expected))
        print_row(
            name,
            f"{1e3 * theirs:.1f}",
            f"{1e3 * ours:.1f}",
            f"{ratios[-1]:.1f}",
            f"{difference:.0e}",
        )
    return ratios


def scale(cases):
    print_header("Workload", "One thread, ms", "Two threads, ms", "Ratio")
    for name, (x, grid) in cases.items():
        calls = [partial(cw.sweep, x, **grid, threads=threads) for threads in (1, 2)]
        (one, two), _ = best_times(*calls, repeats=7)
        print_row(name, f"{1e3 * one:.0f}", f"{1e3 * two:.0f}", f"{one / two:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["main", "corners", "threads"])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    cases, corners = workloads(options.seed)
    cw.sweep(cw.simulate("henon", 200), m=2, q=1, horizon=1)  # Compiling is not timed.
    with threadpool_limits(1):
        if options.part in (None, "main"):
            print(f"\nGeometric mean: {geometric_mean(compare(cases, repeats=5)):.1f}")
        if options.part in (None, "corners"):
            compare(corners, repeats=5)
    if options.part in (None, "threads"):
        scale(cases)


if __name__ == "__main__":
    main()
