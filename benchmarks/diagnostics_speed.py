"""`cw.diagnose` against nolds 0.6.2 and NeuroKit2 on one core, and its cost on a million points.

The peers must be installed, and they need about 10 GB. They are handed the delay and dimension.
"""

import argparse
import resource
import time
from functools import partial

from threadpoolctl import threadpool_limits

import chaoswf as cw
from benchmarks.side_by_side import best_times, print_header, print_row

DT, TAU, M, THEILER = 0.01, 17, 3, 120


def ours(x):
    result = cw.diagnose(x, DT)
    return result.lyapunov.item(), result.correlation_dimension.item()


def with_nolds(x):
    import nolds

    exponent = nolds.lyap_r(x, emb_dim=M, lag=TAU, min_tsep=THEILER, tau=DT, fit="poly")
    return exponent, nolds.corr_dim(x, emb_dim=M, lag=TAU, fit="poly")


def with_neurokit(x):
    import neurokit2 as nk

    nk.complexity_delay(x)
    nk.complexity_dimension(x, delay=TAU, dimension_max=12, method="fnn")
    exponent = nk.complexity_lyapunov(x, delay=TAU, dimension=M, separation=THEILER)[0]
    return exponent / DT, nk.fractal_correlation(x, delay=TAU, dimension=M)[0]


def long_series():
    print_header("A million points of", "Seconds", "Peak memory of the process so far, MB")
    for system in ("lorenz", "white_noise"):
        x, start = cw.simulate(system, 1_000_000), time.perf_counter()
        cw.diagnose(x)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print_row(system, f"{time.perf_counter() - start:.1f}", f"{megabytes:.0f}")


def against_peers(length):
    x = cw.simulate("lorenz", length)
    contenders = {
        "chaoswf: every measure": (ours, 3),
        "nolds: exponent, dimension": (with_nolds, 1),
        "NeuroKit2: delay, false neighbours, exponent, dimension": (with_neurokit, 1),
    }
    print_header("Lorenz", "Seconds", "Ratio", "Exponent (0.906)", "Dimension (2.05)")
    times = []
    for name, (run, repeats) in contenders.items():
        run(x[:1500])  # Imports and compilation are not timed.
        (seconds,), (values,) = best_times(partial(run, x), repeats=repeats)
        times.append(seconds)
        print_row(
            name, f"{seconds:.2f}", f"{seconds / times[0]:.0f}x", *(f"{v:.3f}" for v in values)
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=int, default=20000, help="of the series for the peers")
    length = parser.parse_args().length
    with threadpool_limits(1):
        ours(cw.simulate("lorenz", 1500))
        long_series()  # First, while the peers have not raised the process's peak.
        against_peers(length)


if __name__ == "__main__":
    main()
