"""Every feature through every interface, beside its baseline, with OMP_NUM_THREADS=1.

A warm row times the call alone. Every other row times a whole process, with its imports.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.feature_calls import CALLS, EPOCHS, GRID, HORIZON, package, tested_points
from benchmarks.side_by_side import print_header, print_row
from chaoswf.study.locations import SNAKEFILE

LENGTHS = (500, 20_000, 200_000)
BASELINES = {
    "simulate": "SciPy's odeint",
    "read": "pandas",
    "diagnose": "nolds",
    "sweep": "SciPy",
    "auto": "reservoirpy",
    "ar": "statsmodels",
    "identify": "SciPy's leastsq",
    "track": "statsmodels",
    "rnn": "PyTorch",
}
# nolds holds a matrix of all distances.
LONGEST_FOR_BASELINE = {"diagnose": 20_000}
_LISTS = " ".join(f"--{axis} {','.join(map(str, GRID[axis]))}" for axis in ("m", "tau", "k", "q"))
COMMANDS = {
    "diagnose": "diagnose {path} --column x",
    "sweep": f"sweep {{path}} --column x {_LISTS} --horizon {HORIZON} --test {{test}}",
    "auto": f"forecast {{path}} --column x --horizon {HORIZON}",
    "ar": f"forecast {{path}} --column x --horizon {HORIZON} --model ar",
    "identify": "identify {path} --input u --output y",
    "rnn": "forecast {path} --column x --horizon 14 --model rnn --set m=4 --set tau=14"
    f" --set epochs={EPOCHS}",
}
TARGETS = {
    "simulate": "results/series/rossler.nc",
    "diagnose": "results/diagnostics/x.nc",
    "sweep": "results/cubes/x.nc",
    "identify": "results/transfer/y.nc",
}


def write_table(path, length, seed):
    """A noisy Rössler series x, and the output y of a transfer function with the input u."""
    cw = package()
    u, noise = np.random.default_rng(seed).normal(size=(2, length))
    y = cw.TransferFunction([1, -1.4, 0.6], [0.7, -0.2], 3).response(u) + 0.4 * noise
    x = cw.simulate("rossler", length, seed=seed, noise=0.02)
    pd.DataFrame({"x": x, "u": u, "y": y}).round(6).to_csv(path, index=False)


def workflow(feature, path, length):
    folder = Path(tempfile.mkdtemp(dir=path.parent))
    split = {"test": tested_points(length), "horizon": HORIZON}
    config = {
        "realisations": 1,
        "series": [
            {"name": "rossler", "system": "rossler", "length": length},
            {"name": "x", "file": str(path), "column": "x", **split},
        ],
        "sweeps": [{"name": "x", "series": "x"} | {a: GRID[a] for a in ("m", "tau", "k", "q")}],
        "transfer": [{"name": "y", "file": str(path), "input": "u", "output": "y"}],
    }
    (folder / "study.json").write_text(json.dumps(config))
    places = "-s", SNAKEFILE, "-d", folder, "--configfile", folder / "study.json"
    return ["snakemake", TARGETS[feature], "--cores", "1", *places]


def ways(feature):
    """For each row, the module and arguments that run the feature on a file of some length."""

    def call(side, *flags):
        return lambda path, _: ["benchmarks.feature_calls", feature, side, path, *flags]

    def command(path, length):
        return ["chaoswf", *COMMANDS[feature].format(path=path, test=tested_points(length)).split()]

    yield "Python, warm", call("ours", "--warm")
    yield f"*{BASELINES[feature]}, warm*", call("baseline", "--warm")
    yield "Python script", call("ours")
    yield f"*{BASELINES[feature]}, script*", call("baseline")
    if feature in COMMANDS:
        yield "Command", command
    if feature in TARGETS:
        yield "Workflow", lambda path, length: workflow(feature, path, length)


def run(arguments, cache):
    """Seconds, and the peak memory in MB of the largest process."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "OMP_NUM_THREADS": "1"}
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", *arguments], env=environment, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        printed = output.read()
    if status:
        sys.exit(f"{' '.join(map(str, arguments))} failed:\n{printed}")
    return float(printed.split()[-1]) if "--warm" in arguments else seconds, usage.ru_maxrss / 1024


def measure(feature, paths, folder):
    cache = folder / "cache"
    for name, way in ways(feature):
        first_use, is_baseline = "", name.startswith("*")
        if not is_baseline and "warm" not in name:
            cache = tempfile.mkdtemp(dir=folder)
            first_use = f"{run(way(paths[LENGTHS[0]], LENGTHS[0]), cache)[0]:.1f}"
        longest = LONGEST_FOR_BASELINE.get(feature, np.inf) if is_baseline else np.inf
        costs = [run(way(path, n), cache) for n, path in paths.items() if n <= longest]
        times = [f"{seconds:.2g}" if seconds < 10 else f"{seconds:.0f}" for seconds, _ in costs]
        times += [""] * (len(paths) - len(times))
        print_row(f"`{feature}`", name, first_use, *times, f"{costs[-1][1]:,.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", help=f"any of {', '.join(CALLS)}; by default all")
    parser.add_argument("--seed", type=int, default=31)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        paths = {length: Path(name, f"{length}.csv") for length in LENGTHS}
        # A child's peak memory starts from its parent's size, so this process must stay small.
        with ProcessPoolExecutor(1) as writer:
            for length, path in paths.items():
                writer.submit(write_table, path, length, options.seed).result()
        sizes = (f"{length:,} points, s" for length in LENGTHS)
        print_header("Feature", "Through", "First use, s", *sizes, "Peak MB")
        for feature in options.features or CALLS:
            measure(feature, paths, Path(name))


if __name__ == "__main__":
    main()
