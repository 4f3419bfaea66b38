"""The time and memory that `cw.forecast` takes as the series grows."""

import resource
from functools import partial

import chaoswf as cw
from benchmarks.side_by_side import best_times, print_header, print_row

LENGTHS = (100, 1000, 3000, 20_000, 1_000_000)


def main():
    x = cw.simulate("lorenz", LENGTHS[-1], noise=0.01)
    cw.forecast(x[:200], 10)  # Loads the compiled code.
    print_header("Points", "`auto`, 100 steps (s)", "`ar` (s)", "Peak memory so far (MB)")
    for length in LENGTHS:
        contenders = [partial(cw.forecast, x[:length], 100, model=name) for name in ("auto", "ar")]
        times, _ = best_times(*contenders, repeats=1)
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print_row(f"{length:,}", *(f"{seconds:.2f}" for seconds in times), f"{memory:.0f}")


if __name__ == "__main__":
    main()
