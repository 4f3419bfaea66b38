"""Timing contenders in turn, and printing the result."""

import time


def best_times(*contenders, repeats=3):
    """Each contender's least wall time in seconds, and its last result.

    They take turns, so that a slow spell of the machine falls on all of them.
    """
    times, results = [float("inf")] * len(contenders), [None] * len(contenders)
    for _ in range(repeats):
        for i, contender in enumerate(contenders):
            start = time.perf_counter()
            results[i] = contender()
            times[i] = min(times[i], time.perf_counter() - start)
    return times, results


def print_header(*columns):
    print()
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
