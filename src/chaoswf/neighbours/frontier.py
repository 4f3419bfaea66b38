"""The part of the tree that one query has opened, with its distances in the coordinates so far.

A squared distance at m is that at m - 1 plus one term, and so is the distance to a box. A search
over several dimensions therefore keeps its frontier, and opens only what each new one calls for.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chaoswf.arrays import Integers, aligned
from chaoswf.compiled import step
from chaoswf.lanes import (
    LANES,
    bits,
    compress,
    count,
    least,
    load,
    lowest_bit,
    spread,
    store,
    where,
)
from chaoswf.neighbours.boxes import INFINITY, Tree

# The largest limit. It admits every point, but no unused lane.
UNBOUNDED = np.finfo(np.float32).max


class Frontier(NamedTuple):
    leaves: Integers  # the open leaves
    distances: NDArray[np.float32]  # (open leaf, lane): squared, to each point
    nodes: Integers  # the open nodes
    bounds: NDArray[np.float32]  # (open node, lane): squared, to each box; infinite once opened
    minima: NDArray[np.float32]  # (row, lane): the least distance in the leaves dealt to each row
    query: NDArray[np.float32]


def empty_frontier(tree: Tree, k: int) -> Frontier:
    # With four minima for each neighbour, few neighbours hide behind one another.
    rows = 1 << (-(-4 * k // LANES) - 1).bit_length()
    return Frontier(
        leaves=np.empty(len(tree.points), np.int64),
        distances=aligned((len(tree.points), LANES), np.float32),
        nodes=np.empty(len(tree.boxes), np.int64),
        bounds=aligned((len(tree.boxes), LANES), np.float32),
        minima=aligned((rows, LANES), np.float32),
        query=np.empty(tree.points.shape[1], np.float32),
    )


@step
def open_root(tree: Tree, frontier: Frontier) -> None:
    frontier.nodes[0] = len(tree.boxes) - 1
    store(frontier.bounds, 0, spread(np.float32(0)))


@step
def extend(tree: Tree, frontier: Frontier, leaves: int, nodes: int, start: int, stop: int) -> None:
    """Add the coordinates from `start` to `stop` to every distance and bound."""
    for row in range(len(frontier.minima)):
        store(frontier.minima, row * LANES, spread(INFINITY))
    for c in range(start, stop - 1):
        for slot in range(leaves):
            _extend_leaf(tree, frontier, slot, load(frontier.distances, slot * LANES), c, c + 1)
    for slot in range(leaves):
        so_far = load(frontier.distances, slot * LANES)
        _note_minima(frontier, slot, _extend_leaf(tree, frontier, slot, so_far, stop - 1, stop))
    for c in range(start, stop):
        for slot in range(nodes):
            _extend_node(tree, frontier, slot, load(frontier.bounds, slot * LANES), c, c + 1)


@step
def _extend_leaf(
    tree: Tree, frontier: Frontier, slot: int, total: Any, start: int, stop: int
) -> Any:
    first = frontier.leaves[np.uint64(slot)] * len(frontier.query)
    for c in range(start, stop):
        gap = load(tree.points, (first + c) * LANES) - frontier.query[np.uint64(c)]
        total += gap * gap
    store(frontier.distances, slot * LANES, total)
    return total


@step
def _extend_node(
    tree: Tree, frontier: Frontier, slot: int, total: Any, start: int, stop: int
) -> None:
    first = frontier.nodes[np.uint64(slot)] * len(frontier.query)
    for c in range(start, stop):
        value, at = frontier.query[np.uint64(c)], (first + c) * 2 * LANES
        gap = max(min(load(tree.boxes, at + LANES), value), load(tree.boxes, at)) - value
        total += gap * gap
    store(frontier.bounds, slot * LANES, total)


@step
def _note_minima(frontier: Frontier, slot: int, distances: Any) -> None:
    at = (slot & (len(frontier.minima) - 1)) * LANES
    store(frontier.minima, at, min(load(frontier.minima, at), distances))


@step
def nearest_closed(frontier: Frontier, nodes: int) -> Any:
    """The least distance at which a point outside the open leaves could lie."""
    nearest = spread(INFINITY)
    for slot in range(nodes):
        nearest = min(nearest, load(frontier.bounds, slot * LANES))
    return least(nearest)


@step
def open_within(
    tree: Tree, frontier: Frontier, leaves: int, nodes: int, m: int, reach: Any, excluded: Any
) -> tuple[int, int]:
    """Open every box within reach. Times in the closed range `excluded` are never neighbours."""
    zero, first_new = spread(np.float32(0)), leaves
    slot = 0
    while slot < nodes:
        bounds = load(frontier.bounds, slot * LANES)
        lanes = bits(bounds <= reach)
        store(frontier.bounds, slot * LANES, where(bounds <= reach, INFINITY, bounds))
        while lanes:
            child = tree.first_child[np.uint64(frontier.nodes[np.uint64(slot)])] + lowest_bit(lanes)
            lanes &= lanes - 1
            if child < len(tree.points):
                frontier.leaves[np.uint64(leaves)] = child
                leaves += 1
            else:
                frontier.nodes[np.uint64(nodes)] = child - len(tree.points)
                _extend_node(tree, frontier, nodes, zero, 0, m)
                nodes += 1
        slot += 1
    for slot in range(first_new, leaves):
        total = zero
        if excluded[0] <= excluded[1]:
            times = load(tree.times, frontier.leaves[np.uint64(slot)] * LANES)
            total = where((times >= excluded[0]) & (times <= excluded[1]), INFINITY, zero)
        _note_minima(frontier, slot, _extend_leaf(tree, frontier, slot, total, 0, m))
    return leaves, nodes


@step
def bound_kth(frontier: Frontier, leaves: int, k: int, ceiling: Any) -> Any:
    """A distance within which k points lie, and not many more; `ceiling` is one already known.

    It bisects the bit patterns, which are in the order of the values and near their logarithms.
    """
    rows = min(leaves, len(frontier.minima))
    if _count_within(frontier, rows, ceiling) < k:
        return ceiling
    lowest, highest = spread(INFINITY), spread(np.float32(0))
    for row in range(rows):
        minima = load(frontier.minima, row * LANES)
        lowest, highest = min(lowest, minima), max(highest, where(minima <= ceiling, minima, 0))
    low = np.int64(np.float32(least(lowest)).view(np.int32)) - 1
    high = np.int64(np.float32(abs(least(0 - highest))).view(np.int32))
    while high - low > 1:
        middle = (low + high) >> 1
        within = _count_within(frontier, rows, np.int32(middle).view(np.float32))
        low, high = (middle, high) if within < k else (low, middle)
        if np.uint64(within - k) <= np.uint64(k >> 3):
            break
    return np.int32(high).view(np.float32)


@step
def _count_within(frontier: Frontier, rows: int, limit: Any) -> int:
    within = 0
    for row in range(rows):
        within += count(load(frontier.minima, row * LANES) <= limit)
    return within


@step
def collect(tree: Tree, frontier: Frontier, leaves: int, limit: Any, survivors: Any) -> int:
    """List the times of the open points within the limit, with no branch to mispredict."""
    found = 0
    for slot in range(leaves):
        near = load(frontier.distances, slot * LANES) <= limit
        times = load(tree.times, frontier.leaves[np.uint64(slot)] * LANES)
        store(survivors, found, compress(times, near))
        found += count(near)
    return found
