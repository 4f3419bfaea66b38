"""A k-d tree with sixteen points in each leaf and sixteen children in each node.

The tree holds float32 copies, a lane for each point or child. It only narrows the search down:
the neighbours themselves are chosen in double precision.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chaoswf.arrays import Floats, Integers, aligned
from chaoswf.compiled import bare_kernel, step
from chaoswf.lanes import LANES, least, load, where

INFINITY = np.float32(np.inf)
# Points looked at to choose the coordinate to split on.
_SAMPLE = 16


class Tree(NamedTuple):
    """Leaves are numbered from 0 and nodes after them, level by level, so the root is the last."""

    times: NDArray[np.int32]  # (leaf * lane)
    points: NDArray[np.float32]  # (leaf, coordinate, lane); infinite where there is none
    boxes: NDArray[np.float32]  # (node, coordinate, low or high, lane)
    first_child: Integers  # (node)


def build_tree(x: Floats, lags: Integers, gains: Floats, times: Integers) -> Tree:
    """The tree of the vectors `gains * x[t - lags]`, for each `t` of `times`."""
    leaves = -(-len(times) // LANES)
    first_child: list[int] = []
    start, stop = 0, leaves
    while stop - start > 1 or not first_child:
        first_child += range(start, stop, LANES)
        start, stop = stop, leaves + len(first_child)
    # Whatever is missing reads as infinite: gaps, the time before x starts, and unused lanes.
    margin = int(lags.max()) + 1
    values = np.full(margin + len(x), INFINITY)
    np.fmin(x, INFINITY, out=values[margin:], casting="same_kind")
    tree = Tree(
        times=aligned(leaves * LANES, np.int32),
        points=aligned((leaves, len(lags), LANES), np.float32),
        boxes=aligned((len(first_child), len(lags), 2, LANES), np.float32),
        first_child=np.array(first_child),
    )
    tree.times[: len(times)] = times
    tree.times[len(times) :] = -1
    keys, pending = np.empty(len(times), np.float32), np.empty((64, 2), np.int64)
    _fill(tree, values, margin - lags, gains.astype(np.float32), keys, pending)
    return tree


@bare_kernel
def _fill(tree: Tree, values: Any, offsets: Integers, gains: Any, keys: Any, pending: Any) -> None:
    _order(tree.times, values, offsets, gains, keys, pending)
    for leaf in range(len(tree.points)):
        for c in range(len(offsets)):
            for lane in range(LANES):
                value = values[np.uint64(tree.times[leaf * LANES + lane] + offsets[c])]
                tree.points[leaf, c, lane] = value * gains[c]
    for node in range(len(tree.boxes)):
        _enclose_children(tree, node)


@step
def _order(times: Any, values: Any, offsets: Any, gains: Any, keys: Any, pending: Any) -> None:
    """Halve the points again and again, always between whole leaves and whole nodes."""
    pending[0, 0], pending[0, 1] = 0, len(keys)
    waiting = 1
    while waiting:
        waiting -= 1
        start, stop = pending[waiting, 0], pending[waiting, 1]
        while stop - start > LANES:
            unit = LANES
            while unit * LANES < stop - start:
                unit *= LANES
            middle = start + ((stop - start + unit - 1) // unit + 1) // 2 * unit
            offset = offsets[_widest(times, start, stop, values, offsets, gains)]
            for i in range(np.uint64(start), np.uint64(stop)):
                keys[i] = values[np.uint64(times[i] + offset)]
            _partition(keys, times, start, middle, stop)
            pending[waiting, 0], pending[waiting, 1] = middle, stop
            waiting += 1
            stop = middle


@step
def _widest(times: Any, start: int, stop: int, values: Any, offsets: Any, gains: Any) -> int:
    """The coordinate of greatest variance, in a sample of the points."""
    stride = (stop - start) // _SAMPLE
    widest, greatest = 0, -1.0
    for c in range(len(offsets)):
        total, squares, present = 0.0, 0.0, 0
        for i in range(_SAMPLE):
            value = np.float64(values[np.uint64(times[np.uint64(start + i * stride)] + offsets[c])])
            if value < np.inf:
                total, squares, present = total + value, squares + value * value, present + 1
        variance = (squares - total * total / present) * gains[c] * gains[c]
        if variance > greatest:
            widest, greatest = c, variance
    return widest


@step
def _partition(keys: Any, times: Any, start: int, middle: int, stop: int) -> None:
    """Quickselect: put the smallest keys, and their times, before `middle`."""
    seed = start
    while start < middle < stop:
        # Pivots at scattered places keep a periodic or sorted series from taking quadratic time.
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        a, b = keys[start + (seed * (stop - start) >> 31)], keys[middle]
        pivot = max(min(a, b), min(max(a, b), keys[stop - 1]))
        split = _move_to_front(keys, times, start, stop, pivot, False)
        if split == start:
            start = _move_to_front(keys, times, start, stop, pivot, True)
        elif split <= middle:
            start = split
        else:
            stop = split


@step
def _move_to_front(keys: Any, times: Any, start: int, stop: int, pivot: Any, equal: bool) -> Any:
    """Move the keys below the pivot forward. Always swapping is cheaper than a branch."""
    front = np.uint64(start)
    for i in range(np.uint64(start), np.uint64(stop)):
        key, time = keys[i], times[i]
        keys[i], times[i] = keys[front], times[front]
        keys[front], times[front] = key, time
        front += np.uint64(key <= pivot if equal else key < pivot)
    return np.int64(front)


@step
def _enclose_children(tree: Tree, node: int) -> None:
    leaves, m = len(tree.points), tree.points.shape[1]
    last = node + 1 == len(tree.boxes)
    stop = leaves + node if last else tree.first_child[node + 1]
    for lane in range(LANES):
        child = tree.first_child[node] + lane
        for c in range(m):
            low, high = INFINITY, -INFINITY
            if child < min(stop, leaves):
                values = load(tree.points, (child * m + c) * LANES)
                low, high = least(values), -least(where(values < INFINITY, 0 - values, INFINITY))
            elif child < stop:
                at = ((child - leaves) * m + c) * 2 * LANES
                low, high = least(load(tree.boxes, at)), -least(0 - load(tree.boxes, at + LANES))
            tree.boxes[node, c, 0, lane], tree.boxes[node, c, 1, lane] = low, high
