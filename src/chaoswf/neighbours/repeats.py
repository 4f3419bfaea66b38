"""Dropping the repeats of a delay vector that could never be neighbours."""

from typing import Any

import numpy as np

from chaoswf.arrays import Booleans, Floats, Integers
from chaoswf.compiled import bare_kernel, step

# If this many values all differ, repeats are too rare to slow the search.
_SAMPLE = 2048
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def without_surplus_repeats(
    x: Floats, lags: Integers, times: Integers, k: int, dependable: Booleans
) -> Integers:
    """The rising `times`, less those that follow k dependable times with the same vector.

    Ties go to the earlier time, so k nearest neighbours never include them. Without this, a query
    in coarsely quantised data would have to rank a fixed share of the whole library.
    """
    sample = x[times[:: len(times) // _SAMPLE + 1]]
    if len(np.unique(sample)) == len(sample):
        return times
    slots = np.zeros((2 << len(times).bit_length(), 2), np.int32)
    kept = np.empty_like(times)
    return kept[: _keep(x.view(np.uint64), lags, lags.max(), times, k, dependable, slots, kept)]


@bare_kernel
def _keep(
    words: Any,
    lags: Integers,
    longest: int,
    times: Integers,
    k: int,
    dependable: Booleans,
    slots: Any,
    kept: Integers,
) -> int:
    """`slots` is a hash table: a time of each vector, plus 1, and its count."""
    count, last = 0, np.uint64(len(slots) - 1)
    for time in times:
        if time >= longest:
            slot = _hash(words, lags, time) & last
            while slots[slot, 0] and not _same(words, lags, time, slots[slot, 0] - 1):
                slot = (slot + np.uint64(1)) & last
            if slots[slot, 1] >= k:
                continue
            slots[slot, 0] = time + 1
            slots[slot, 1] += dependable[time]
        kept[count] = time
        count += 1
    return count


@step
def _hash(words: Any, lags: Integers, time: int) -> Any:
    mixed = np.uint64(0)
    for lag in lags:
        mixed = (mixed ^ words[np.uint64(time - lag)]) * _MIXER
        mixed ^= mixed >> np.uint64(32)
    return (mixed * _MIXER) >> np.uint64(32)


@step
def _same(words: Any, lags: Integers, time: int, other: int) -> bool:
    c = 0
    while c < len(lags) and words[time - lags[c]] == words[other - lags[c]]:
        c += 1
    return c == len(lags)
